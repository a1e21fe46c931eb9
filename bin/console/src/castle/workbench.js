// A castle's plot with tools beside it. Each tool keeps a draft, which becomes one order.

import { heightOf, outline, plot, tileAt, tilesOf } from "../art/masonry.js";
import { clamp, polygon } from "../art/pen.js";
import { choices } from "../orders/fields.js";
import { orderForm } from "../orders/form.js";
import { fill, h } from "../page/dom.js";
import { messageOf, sheet } from "../page/sheet.js";
import { Stage } from "../page/stage.js";
import { paced } from "../shard/pace.js";
import { Parade, readPositions } from "./parade.js";
import { covers, drawCastle, pieceOf, surroundings } from "./plan.js";

/** @import { Form } from "../orders/form.js" */
/** @import { Pen, Point } from "../page/stage.js" */
/** @import { Session } from "../shard/session.js" */
/** @import { Positions, Post } from "./parade.js" */
/** @import { Placed } from "./plan.js" */
/** @typedef {[Point, Point]} Area Its north-west and south-east tiles. */
/** @typedef {{ pieces: Placed[], posts: Post[], foes?: Parade }} Plot What is there now. */

/**
 * @typedef {object} Tool
 * @property {Form} form
 * @property {(area: Area, post?: Post) => void} use Called with a tapped tile and the post whose men are drawn there,
 *   or with a dragged rectangle.
 * @property {boolean} [drags]
 * @property {() => boolean} [isOnGround] Whether a point means the ground there, and not a piece that hides it.
 * @property {() => string | false} [loss] What discarding its draft would lose.
 * @property {(under: Area | null) => Placed[]} [pieces] The pieces as they would be.
 * @property {() => Post[]} [posts] The posts as they would be.
 * @property {() => Area | null} [marked]
 * @property {() => void} [show] Called when the positions have been read.
 */

/**
 * @typedef {object} Work
 * @property {{ place: string } | { army: string }} who Whose men are drawn up.
 * @property {() => Promise<Plot>} read
 * @property {Record<string, (bench: Workbench) => Tool>} tools
 */

/** @param {Session} session @param {string} heading @param {Work} work */
export async function openWorkbench(session, heading, work) {
  const bench = new Workbench(session, work, ...(await Promise.all([work.read(), readPositions(session, work.who)])));
  const { signal, guard } = sheet(heading, "wide", bench.element);
  guard(() => [...bench.inHand.values()].flatMap((tool) => tool.loss?.() || []).join(" "));
  session.on("realm", () => bench.reread(), signal);
}

export class Workbench {
  /** What the pointer is over or dragging across. @type {Area | null} */
  under = null;
  /** The post whose men it is over. @type {number | undefined} */
  pointedAt;
  /** The tools that have been taken up, which keep their drafts. @type {Map<string, Tool>} */
  inHand = new Map();
  #tellForm = () => {};
  #isStale = false;
  #read = paced(() => this.#readAgain(), 150);

  /** @param {Session} session @param {Work} work @param {Plot} seen @param {Positions} positions */
  constructor(session, work, seen, positions) {
    this.session = session;
    this.work = work;
    this.plot = seen;
    this.positions = positions;
    this.parade = this.#drawUp();
    this.ground = plot(positions.size);
    /** @type {Stage} */
    this.stage = new Stage(
      "The castle's plot",
      this.ground.box,
      {
        draw: (pen) => this.#draw(pen),
        hover: (at) => this.#point(at, at, false),
        tap: (at) => this.#point(at, at, true),
        drag: (from, to, done) => Boolean(this.tool.drags) && this.#point(from, to, done),
      },
      positions.depth ? this.ground.box : surroundings({ ...seen, size: positions.size }),
    );
    const names = Object.keys(work.tools);
    this.mode = choices(
      names.map((key) => ({ key })),
      names[0],
    );
    Object.assign(this.mode.element, { className: "modes", hidden: names.length === 1 });
    this.mode.element.addEventListener("input", () => this.#pickUp());
    this.trouble = h("p", { class: "caption bad" });
    this.stage.element.append(this.trouble);
    this.box = h("div", { class: "toolbox" });
    this.element = h("div", { class: "workbench" }, this.stage.element, this.box);
    this.#pickUp();
  }

  /** @returns {Tool} */
  get tool() {
    const name = this.mode.read();
    const tool = this.inHand.get(name) ?? this.work.tools[name](this);
    this.inHand.set(name, tool);
    return tool;
  }

  /** Says that the draft has changed. */
  changed() {
    this.#tellForm();
    if (this.tool.posts) this.#read(true);
    this.stage.redraw();
  }

  reread() {
    this.#isStale = true;
    this.#read();
  }

  #pickUp() {
    const name = this.mode.read();
    const form = orderForm(this.session, this.tool.form, async () => {
      this.plot = await this.work.read();
      this.inHand.delete(name);
      this.#pickUp();
    });
    this.#tellForm = form.changed;
    fill(this.box, this.mode.element, form.element);
    this.tool.show?.();
    this.#read(true);
    this.stage.redraw();
  }

  async #readAgain() {
    try {
      if (this.#isStale) [this.#isStale, this.plot] = [false, await this.work.read()];
      this.positions = await readPositions(this.session, this.work.who, this.tool.posts?.());
      this.parade = this.#drawUp();
      this.tool.show?.();
      fill(this.trouble);
    } catch (error) {
      fill(this.trouble, messageOf(error));
    }
    this.stage.redraw();
  }

  #drawUp() {
    const side = "army" in this.work.who ? "attacker" : "defender";
    return new Parade(this.session.rules, this.plot.pieces, this.positions, side);
  }

  /** The tile that a point means: that of the top or face of a piece drawn there, or else the ground. @param {Point} at */
  #tile([x, y]) {
    const isOnGround = this.tool.isOnGround?.() ?? Boolean(this.positions.depth);
    const pieces = (isOnGround ? [] : (this.tool.pieces?.(null) ?? this.plot.pieces))
      .filter(({ status }) => status !== "destroyed")
      .map((placed) => pieceOf(this.session.rules, placed));
    const isHit = (/** @type {number} */ up) =>
      pieces.some((it) => heightOf(it) >= up && covers(it, tileAt([x, y + up])));
    let up = Math.max(0, ...pieces.map(heightOf));
    while (up > 0 && !isHit(up)) up--;
    return tileAt([x, y + up]).map((along) => clamp(along, 0, this.positions.size - 1));
  }

  /** @param {Point | null} from @param {Point | null} to @param {boolean} isDone */
  #point(from, to, isDone) {
    [this.under, this.pointedAt] = [null, undefined];
    if (from && to) {
      const [a, b] = [this.#tile(from), this.#tile(to)];
      const area = /** @type {Area} */ ([Math.min, Math.max].map((end) => [end(a[0], b[0]), end(a[1], b[1])]));
      const [x, y] = tileAt(to);
      const isOnPiece = b[0] + b[1] > x + y && x >= 0 && y >= 0;
      const post = this.tool.posts && this.parade.postAt(to, this.stage.zoom, isOnPiece ? b[0] + b[1] : -Infinity);
      if (!isDone) [this.under, this.pointedAt] = [post === undefined ? area : null, post];
      else if (post !== undefined) this.tool.use(area, this.positions.posts[post]);
      else this.tool.use(area);
    }
    this.stage.redraw();
    return true;
  }

  /** @param {Pen} pen */
  #draw(pen) {
    const [{ size, depth }, { rules }, { tool }] = [this.positions, this.session, this];
    const last = size - 1;
    this.ground.draw(pen);
    for (let n = 0; n < size; n += 2) {
      for (const strip of [outline([n, 0], [n, last]), outline([0, n], [last, n])])
        polygon(pen, strip, undefined, "#1d241620", 0.6);
    }
    if (depth) drawEdge(pen, last, depth);
    const pieces = tool.pieces?.(this.under) ?? this.plot.pieces;
    drawCastle(pen, rules, pieces, [...this.parade.uprights(pen), ...(this.plot.foes?.uprights(pen) ?? [])]);
    // What is drafted may lie behind something tall.
    for (const placed of pieces.filter(({ status }) => status === "drafted")) {
      for (const tile of tilesOf(pieceOf(rules, placed))) polygon(pen, outline(tile), undefined, "#f0c75ab0", 0.8);
    }
    if (tool.posts) {
      this.parade.drawPosts(pen, this.pointedAt);
      this.parade.drawPlaces(pen);
    }
    const marked = tool.marked?.();
    if (marked) polygon(pen, outline(...marked), "#f0c75a50", "#f0c75a", 1.5);
    if (this.under) polygon(pen, outline(...this.under), undefined, "#fff", 1.2);
  }
}

/** Tints the band in which attackers start. @param {Pen} pen @param {number} last @param {number} depth */
function drawEdge(pen, last, depth) {
  const [outer, inner] = [outline([0, 0], [last, last]), outline([depth, depth], [last - depth, last - depth])];
  polygon(pen, [...outer, outer[0], inner[0], ...inner.toReversed()], "#d0203070");
}
