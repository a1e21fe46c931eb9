// Drawings kept as bitmaps, so that a thousand soldiers cost a thousand copies.

/** @import { Box, Pen, Point } from "../page/stage.js" */

/** Pixels kept before starting again: 96 MB. */
const MOST_PIXELS = 24e6;

/** @type {Map<string, HTMLCanvasElement>} */
const kept = new Map();
let pixels = 0;

/** The bitmap pixels to a unit that look sharp with this pen. @param {Pen} pen */
function sharpness(pen) {
  return Math.min(2 ** (Math.ceil(2 * Math.log2(pen.getTransform().a)) / 2), 8);
}

/**
 * Puts a drawing at a place.
 * @param {Pen} pen
 * @param {string} key Names all that the drawing depends on.
 * @param {Point} at
 * @param {Box} box What the drawing covers, about its own origin.
 * @param {(pen: Pen) => void} draw
 */
export function stamp(pen, key, [x, y], box, draw) {
  const scale = sharpness(pen);
  const sprite = kept.get(`${key} ${scale}`) ?? keep(`${key} ${scale}`, box, scale, draw);
  pen.drawImage(sprite, x + box.left, y + box.top, sprite.width / scale, sprite.height / scale);
}

/** @param {string} key @param {Box} box @param {number} scale @param {(pen: Pen) => void} draw */
function keep(key, box, scale, draw) {
  if (pixels > MOST_PIXELS) {
    kept.clear();
    pixels = 0;
  }
  const sprite = bitmap(box, scale, draw);
  pixels += sprite.width * sprite.height;
  kept.set(key, sprite);
  return sprite;
}

/**
 * A canvas that holds `box` of a drawing.
 * @param {Box} box @param {number} scale @param {(pen: Pen) => void} draw
 */
export function bitmap({ left, top, right, bottom }, scale, draw) {
  const canvas = document.createElement("canvas");
  canvas.width = Math.ceil((right - left) * scale);
  canvas.height = Math.ceil((bottom - top) * scale);
  const pen = /** @type {Pen} */ (canvas.getContext("2d"));
  pen.setTransform(scale, 0, 0, scale, -left * scale, -top * scale);
  pen.lineCap = pen.lineJoin = "round";
  draw(pen);
  return canvas;
}

/**
 * A large drawing that does not change, as a function that draws it.
 * @param {Box} box @param {(pen: Pen) => void} draw @returns {(pen: Pen) => void}
 */
export function backdrop(box, draw) {
  const finest = Math.sqrt(8e6 / ((box.right - box.left) * (box.bottom - box.top)));
  /** @type {HTMLCanvasElement | undefined} */
  let image;
  let scale = 0;
  return (pen) => {
    const wanted = Math.min(sharpness(pen), finest);
    if (!image || wanted !== scale) image = bitmap(box, (scale = wanted), draw);
    pen.drawImage(image, box.left, box.top, image.width / scale, image.height / scale);
  };
}
