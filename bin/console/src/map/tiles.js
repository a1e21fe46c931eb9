// The painted land, kept as square bitmaps at each scale. A frame copies the few that are in view,
// and paints missing ones only for as long as it can spare.

import { bitmap } from "../art/sprites.js";
import { boxAround } from "../page/stage.js";
import { REACH } from "./atlas.js";
import { paintLand } from "./land.js";

/** @import { Box, Pen } from "../page/stage.js" */
/** @import { Realm } from "../shard/session.js" */
/** @import { Atlas } from "./atlas.js" */
/** @import { Season } from "./land.js" */
/** @typedef {{ key: string, box: Box, scale: number }} Square */

/** Pixels along a tile's side, and tiles kept (100 MB). */
const [SIDE, MOST_KEPT] = [256, 400];
/** Milliseconds of painting in a frame, and in one before there is any land to show. */
const [BUDGET, FIRST_BUDGET] = [7, 400];

export class Tiles {
  /** Least lately drawn first. @type {Map<string, { box: Box, image: HTMLCanvasElement, isStale: boolean }>} */
  #kept = new Map();
  /** @type {Season} */
  #season = { owners: [], snow: new Set(), weather: [] };
  /** The last scale at which the view was whole. */
  #settled = 0;

  /** @param {Atlas} atlas */
  constructor(atlas) {
    this.atlas = atlas;
    const { left, top, right, bottom } = atlas.bounds;
    /** The scale of the few tiles that stand in anywhere for those not yet painted. */
    this.coarsest = 2 ** Math.floor(Math.log2((4 * SIDE) / Math.max(right - left, bottom - top)));
  }

  /** Marks the tiles whose owners or weather have changed. @param {Realm} realm */
  update({ owners, snow, weather }) {
    const [before, after] = [this.#season, { owners, snow: new Set(snow), weather }];
    const changed = this.atlas.middles
      .filter(
        (_, n) =>
          before.owners[n] !== owners[n] ||
          before.weather[n] !== weather[n] ||
          before.snow.has(n) !== after.snow.has(n),
      )
      .map((middle) => boxAround([middle], REACH + 30));
    for (const tile of this.#kept.values()) tile.isStale ||= changed.some((box) => overlap(box, tile.box));
    this.#season = after;
  }

  /** Draws what is in view, and says whether there is more to paint. @param {Pen} pen @param {Box} view */
  draw(pen, view) {
    const scale = 2 ** Math.ceil(Math.log2(pen.getTransform().a) - 0.2);
    const wanted = this.#squares(view, scale);
    const spare = this.#squares(this.atlas.bounds, this.coarsest).filter(({ key }) => !this.#kept.has(key));
    const due = [...wanted.filter(({ key }) => this.#kept.get(key)?.isStale ?? true), ...spare];
    const deadline = performance.now() + (this.#settled ? BUDGET : FIRST_BUDGET);
    while (due.length && performance.now() < deadline) this.#paint(/** @type {Square} */ (due.shift()));
    if (wanted.every(({ key }) => this.#kept.has(key))) this.#settled = scale;
    const standIns =
      this.#settled === scale ? [] : [this.coarsest, this.#settled].filter((other) => other && other <= 4 * scale);
    for (const square of [...standIns.flatMap((other) => this.#squares(view, other)), ...wanted])
      this.#copy(pen, square);
    return due.length > 0;
  }

  /** @param {Box} view @param {number} scale @returns {Square[]} */
  #squares(view, scale) {
    const [side, { bounds }, squares] = [SIDE / scale, this.atlas, /** @type {Square[]} */ ([])];
    for (
      let row = Math.floor(Math.max(view.top, bounds.top) / side);
      row * side < Math.min(view.bottom, bounds.bottom);
      row++
    ) {
      for (
        let column = Math.floor(Math.max(view.left, bounds.left) / side);
        column * side < Math.min(view.right, bounds.right);
        column++
      ) {
        const box = { left: column * side, top: row * side, right: (column + 1) * side, bottom: (row + 1) * side };
        squares.push({ key: `${scale} ${column} ${row}`, box, scale });
      }
    }
    return squares;
  }

  /** @param {Square} square */
  #paint({ key, box, scale }) {
    const image = bitmap(box, scale, (pen) => paintLand(pen, this.atlas, this.#season, box, scale));
    this.#kept.set(key, { box, image, isStale: false });
    if (this.#kept.size <= MOST_KEPT) return;
    this.#kept.delete([...this.#kept.keys()].find((old) => !old.startsWith(`${this.coarsest} `)) ?? key);
  }

  /** Copies a tile to whole pixels, so that no seam shows. @param {Pen} pen @param {Square} square */
  #copy(pen, { key, box }) {
    const tile = this.#kept.get(key);
    if (!tile) return;
    this.#kept.delete(key);
    this.#kept.set(key, tile);
    const { a: zoom, e: x, f: y } = pen.getTransform();
    const [left, right] = [box.left, box.right].map((edge) => (Math.round(edge * zoom + x) - x) / zoom);
    const [top, bottom] = [box.top, box.bottom].map((edge) => (Math.round(edge * zoom + y) - y) / zoom);
    pen.drawImage(tile.image, left, top, right - left, bottom - top);
  }
}

/** @param {Box} a @param {Box} b */
const overlap = (a, b) => a.left < b.right && b.left < a.right && a.top < b.bottom && b.top < a.bottom;
