// Laying out a castle and its garrison.

import { heightOf, outline, plot, tileAt, tilesOf } from "../art/masonry.js";
import { clamp, polygon } from "../art/pen.js";
import { choices } from "../orders/fields.js";
import { orderForm } from "../orders/form.js";
import { fill, h } from "../page/dom.js";
import { sheet } from "../page/sheet.js";
import { Stage } from "../page/stage.js";
import { covers, drawCastle, pieceOf, surroundings } from "./plan.js";
import { TOOLS } from "./tools.js";

/** @import { Pen, Point } from "../page/stage.js" */
/** @import { Session } from "../shard/session.js" */
/** @import { Castle } from "./plan.js" */
/** @import { Area, Tool } from "./tools.js" */

/**
 * Shows a castle that is not the viewer's to change.
 * @param {Session} session
 * @param {string} name
 * @param {Castle} castle
 */
export function showCastle(session, name, castle) {
  const ground = plot(castle.size);
  const draw = (/** @type {Pen} */ pen) => {
    ground.draw(pen);
    drawCastle(pen, session.rules, castle);
  };
  sheet(name, "wide", new Stage("The castle", ground.box, { draw }, surroundings(castle)).element);
}

/** @param {Session} session @param {string} village */
export async function castleEditor(session, village) {
  const editor = new Editor(session, village, await session.state("villages", village));
  const { signal } = sheet(`The castle of ${village}`, "wide", editor.element);
  session.on("realm", () => editor.reread(), signal);
}

class Editor {
  /** What the pointer is over or dragging across. @type {Area | null} */
  under = null;
  /** @type {Tool | undefined} */
  tool;
  changed = () => {};

  /** @param {Session} session @param {string} village @param {Castle} seen */
  constructor(session, village, seen) {
    this.session = session;
    this.village = village;
    this.seen = seen;
    this.ground = plot(seen.size);
    /** @type {Stage} */
    this.stage = new Stage(
      "The castle's plot",
      this.ground.box,
      {
        draw: (pen) => this.draw(pen),
        hover: (at) => this.point(at && this.area(at, at), false),
        tap: (at) => this.point(this.area(at, at), true),
        drag: (from, to, done) => Boolean(this.tool?.drags) && this.point(this.area(from, to), done),
      },
      surroundings(seen),
    );
    this.mode = choices(
      Object.keys(TOOLS).map((key) => ({ key })),
      "build",
    );
    this.mode.element.className = "modes";
    this.mode.element.addEventListener("input", () => this.pickUp());
    this.bench = h("div", { class: "toolbox" });
    this.element = h("div", { class: "workbench" }, this.stage.element, this.bench);
    this.pickUp();
  }

  /** Takes up the chosen tool, with an empty draft. */
  pickUp() {
    const { session, village, seen } = this;
    this.tool = TOOLS[this.mode.read()]({ session, village, seen, changed: () => this.changed() });
    const form = orderForm(session, this.tool.form, () => this.reread().then(() => this.pickUp()));
    this.changed = () => {
      form.changed();
      this.stage.redraw();
    };
    fill(this.bench, this.mode.element, form.element);
    this.stage.redraw();
  }

  async reread() {
    const seen = await this.session.state("villages", this.village);
    if (seen?.pieces) this.seen = seen;
    this.stage.redraw();
  }

  /**
   * The tile meant by a point: the ground when building, and otherwise the top of a piece there.
   * @param {Point} at
   * @returns {Point}
   */
  tile([x, y]) {
    const pieces = this.mode.read() === "build" ? [] : this.seen.pieces.filter(({ status }) => status !== "destroyed");
    const tops = pieces
      .map((placed) => pieceOf(this.session.rules, placed))
      .map((piece) => ({ piece, tile: tileAt([x, y + heightOf(piece)]) }));
    const [hit] = tops
      .filter(({ piece, tile }) => covers(piece, tile))
      .sort((a, b) => heightOf(b.piece) - heightOf(a.piece));
    const [east, south] = hit?.tile ?? tileAt([x, y]);
    return [clamp(east, 0, this.seen.size - 1), clamp(south, 0, this.seen.size - 1)];
  }

  /** @param {Point} from @param {Point} to @returns {Area} */
  area(from, to) {
    const [a, b] = [this.tile(from), this.tile(to)];
    return [
      [Math.min(a[0], b[0]), Math.min(a[1], b[1])],
      [Math.max(a[0], b[0]), Math.max(a[1], b[1])],
    ];
  }

  /** @param {Area | null} area @param {boolean} isDone */
  point(area, isDone) {
    this.under = isDone ? null : area;
    if (area && isDone) {
      this.tool?.use(area);
      this.changed();
    }
    this.stage.redraw();
    return true;
  }

  /** @param {Pen} pen */
  draw(pen) {
    const { size } = this.seen;
    this.ground.draw(pen);
    for (let n = 0; n < size; n += 2) {
      for (const strip of [outline([n, 0], [n, size - 1]), outline([0, n], [size - 1, n])])
        polygon(pen, strip, undefined, "#1d241620", 0.6);
    }
    const castle = this.tool?.drafted(this.seen, this.under) ?? this.seen;
    drawCastle(pen, this.session.rules, castle);
    // What is drafted may lie behind something tall.
    for (const placed of castle.pieces.filter(({ status }) => status === "drafted")) {
      for (const tile of tilesOf(pieceOf(this.session.rules, placed)))
        polygon(pen, outline(tile), undefined, "#f0c75ab0", 0.8);
    }
    const marked = this.tool?.marked?.();
    if (marked) polygon(pen, outline(...marked), "#f0c75a50", "#f0c75a", 1.5);
    if (this.under) polygon(pen, outline(...this.under), undefined, "#fff", 1.2);
  }
}
