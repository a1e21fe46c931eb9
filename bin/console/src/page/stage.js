// A canvas that pans and zooms by mouse, touch and keyboard.

import { h } from "./dom.js";
import { iconButton } from "./icons.js";

/** @typedef {[number, number]} Point */
/** @typedef {{ left: number, top: number, right: number, bottom: number }} Box */
/** @typedef {CanvasRenderingContext2D} Pen */

/**
 * @typedef {object} Play What is on a stage. Points are in its own coordinates.
 * @property {(pen: Pen, stage: Stage) => boolean | void} draw Says whether it is still moving.
 * @property {(at: Point) => void} [tap]
 * @property {(at: Point | null) => void} [hover]
 * @property {(from: Point, to: Point, done: boolean) => boolean} [drag] Says whether it took the drag.
 * @property {(zoom: number) => number} [closest] The most zoom, given that which shows it whole.
 */

/** A press that strays further than this many pixels is a drag. */
const SLOP = 6;

/** The box round some points. @param {Point[]} points @returns {Box} */
export function boxAround(points, margin = 0) {
  const box = { left: Infinity, top: Infinity, right: -Infinity, bottom: -Infinity };
  for (const [x, y] of points.length ? points : [[0, 0]]) {
    box.left = Math.min(box.left, x - margin);
    box.top = Math.min(box.top, y - margin);
    box.right = Math.max(box.right, x + margin);
    box.bottom = Math.max(box.bottom, y + margin);
  }
  return box;
}

export class Stage {
  x = 0;
  y = 0;
  zoom = 1;
  width = 0;
  height = 0;
  #frame = 0;
  /** Until the camera is moved, resizing frames the first view again. */
  #moved = false;
  /** @type {Map<number, Point>} */
  #fingers = new Map();
  /** @type {{ at: Point, strayed: boolean } | null} */
  #press = null;

  /**
   * @param {string} label What it shows, for screen readers.
   * @param {Box} bounds All that there is to see.
   * @param {Play} play
   * @param {Box} first What to show at first.
   */
  constructor(label, bounds, play, first = bounds) {
    this.bounds = bounds;
    this.play = play;
    this.canvas = h("canvas", { role: "img", "aria-label": label, tabindex: 0 });
    const tools = h(
      "div",
      { class: "zoom" },
      iconButton("plus", "Zoom in", () => this.zoomBy(1.5)),
      iconButton("minus", "Zoom out", () => this.zoomBy(1 / 1.5)),
      iconButton("fit", "Show everything", () => this.frame(this.bounds)),
    );
    this.element = h("div", { class: "stage" }, this.canvas, tools);
    this.#listen();
    new ResizeObserver(() => this.#resize(first)).observe(this.element);
  }

  /** Draws again before the next frame. */
  redraw() {
    this.#frame ||= requestAnimationFrame(() => this.#draw());
  }

  /** Shows all of `box`. @param {Box} box */
  frame(box) {
    this.look([(box.left + box.right) / 2, (box.top + box.bottom) / 2], this.#zoomFor(box));
  }

  /** Moves the camera. @param {Point} at */
  look([x, y], zoom = this.zoom) {
    const { left, top, right, bottom } = this.bounds;
    this.zoom = this.#allowed(zoom);
    this.x = Math.min(Math.max(x, left), right);
    this.y = Math.min(Math.max(y, top), bottom);
    this.#moved = true;
    this.redraw();
  }

  /** @param {number} factor @param {Point} pixel The one that stays where it is. */
  zoomBy(factor, pixel = [this.width / 2, this.height / 2]) {
    const [x, y] = this.under(pixel);
    const zoom = this.#allowed(this.zoom * factor);
    const kept = this.zoom / zoom;
    this.look([x + (this.x - x) * kept, y + (this.y - y) * kept], zoom);
  }

  /** What is under a pixel. @param {Point} pixel @returns {Point} */
  under([x, y]) {
    return [this.x + (x - this.width / 2) / this.zoom, this.y + (y - this.height / 2) / this.zoom];
  }

  /** The pixel that shows a point. @param {Point} at @returns {Point} */
  pixel([x, y]) {
    return [(x - this.x) * this.zoom + this.width / 2, (y - this.y) * this.zoom + this.height / 2];
  }

  /** What can be seen, with a margin in pixels. */
  visible(margin = 0) {
    const corners = [this.under([0, 0]), this.under([this.width, this.height])];
    return boxAround(corners, margin / this.zoom);
  }

  /** @param {Box} box */
  #zoomFor({ left, top, right, bottom }) {
    return Math.min(this.width / (right - left), this.height / (bottom - top)) || 1;
  }

  /** @param {number} zoom */
  #allowed(zoom) {
    const whole = this.#zoomFor(this.bounds);
    const closest = this.play.closest?.(whole) ?? Math.max(5, whole);
    return Math.min(Math.max(zoom, whole * 0.8), closest);
  }

  /** @param {Box} first */
  #resize(first) {
    const { clientWidth, clientHeight } = this.element;
    if (!clientWidth || !clientHeight) return;
    [this.width, this.height] = [clientWidth, clientHeight];
    this.canvas.width = Math.round(clientWidth * devicePixelRatio);
    this.canvas.height = Math.round(clientHeight * devicePixelRatio);
    if (!this.#moved) {
      this.frame(first);
      this.#moved = false;
    }
    this.#draw();
  }

  #draw() {
    cancelAnimationFrame(this.#frame);
    this.#frame = 0;
    const pen = this.canvas.getContext("2d");
    if (!pen || !this.width || !this.canvas.isConnected) return;
    const density = this.canvas.width / this.width;
    const [x, y] = this.pixel([0, 0]);
    pen.reset();
    pen.setTransform(this.zoom * density, 0, 0, this.zoom * density, x * density, y * density);
    pen.lineCap = pen.lineJoin = "round";
    if (this.play.draw(pen, this)) this.redraw();
  }

  #listen() {
    const { canvas } = this;
    canvas.addEventListener("pointerdown", (event) => {
      canvas.setPointerCapture(event.pointerId);
      this.#fingers.set(event.pointerId, pixelOf(event));
      const plain = this.#fingers.size === 1 && event.button === 0;
      this.#press = plain ? { at: pixelOf(event), strayed: false } : null;
    });
    canvas.addEventListener("pointermove", (event) => this.#slide(event));
    canvas.addEventListener("pointerup", (event) => this.#lift(event));
    canvas.addEventListener("pointercancel", (event) => this.#fingers.delete(event.pointerId));
    canvas.addEventListener("pointerleave", () => this.play.hover?.(null));
    canvas.addEventListener("keydown", (event) => this.#key(event));
    const wheel = (/** @type {WheelEvent} */ event) => {
      event.preventDefault();
      this.zoomBy(Math.exp(-event.deltaY * (event.deltaMode ? 0.05 : 0.002)), pixelOf(event));
    };
    canvas.addEventListener("wheel", wheel, { passive: false });
  }

  /** @param {PointerEvent} event */
  #slide(event) {
    const [now, before] = [pixelOf(event), this.#fingers.get(event.pointerId)];
    if (!before) return this.play.hover?.(this.under(now));
    const press = this.#press;
    if (press && !(press.strayed ||= distance(press.at, now) > SLOP)) return;
    const other = [...this.#fingers].find(([id]) => id !== event.pointerId)?.[1];
    this.#fingers.set(event.pointerId, now);
    if (press && this.play.drag?.(this.under(press.at), this.under(now), false)) return;
    if (other) this.zoomBy(distance(other, now) / (distance(other, before) || 1), other);
    const pace = this.zoom * this.#fingers.size;
    this.look([this.x - (now[0] - before[0]) / pace, this.y - (now[1] - before[1]) / pace]);
  }

  /** @param {PointerEvent} event */
  #lift(event) {
    const [press, at] = [this.#press, this.under(pixelOf(event))];
    this.#fingers.delete(event.pointerId);
    this.#press = null;
    if (press?.strayed) this.play.drag?.(this.under(press.at), at, true);
    else if (press) this.play.tap?.(at);
  }

  /** @param {KeyboardEvent} event */
  #key(event) {
    if (event.ctrlKey || event.metaKey || event.altKey) return;
    /** @type {Record<string, Point>} */
    const steps = { ArrowLeft: [-1, 0], ArrowRight: [1, 0], ArrowUp: [0, -1], ArrowDown: [0, 1] };
    const [step, stride] = [steps[event.key], 60 / this.zoom];
    if (step) this.look([this.x + step[0] * stride, this.y + step[1] * stride]);
    else if (event.key === "+" || event.key === "=") this.zoomBy(1.3);
    else if (event.key === "-") this.zoomBy(1 / 1.3);
    else return;
    event.preventDefault();
  }
}

/** @param {MouseEvent} event @returns {Point} */
const pixelOf = (event) => [event.offsetX, event.offsetY];

/** @param {Point} a @param {Point} b */
export const distance = (a, b) => Math.hypot(a[0] - b[0], a[1] - b[1]);
