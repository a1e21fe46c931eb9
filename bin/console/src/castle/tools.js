// The tools of the castle editor. Each keeps a draft, which becomes one order.

import { choices, field, portrait, priced } from "../orders/fields.js";
import { button, h } from "../page/dom.js";
import { actions } from "../panels/parts.js";
import { picture } from "./plan.js";

/** @import { Form } from "../orders/form.js" */
/** @import { Point } from "../page/stage.js" */
/** @import { Session } from "../shard/session.js" */
/** @import { Castle, Placed, Station } from "./plan.js" */
/** @typedef {[Point, Point]} Area Its north-west and south-east tiles. */
/** @typedef {{ session: Session, village: string, seen: any, changed: () => void }} Bench */

/**
 * @typedef {object} Tool
 * @property {Form} form
 * @property {(area: Area) => void} use Called with a tapped tile, or a dragged rectangle.
 * @property {boolean} drags
 * @property {(castle: Castle, under: Area | null) => Castle} drafted The castle as it would be.
 * @property {() => Area | null} [marked]
 */

/** @param {string} text */
const advice = (text) => h("p", { class: "quiet" }, text);

/** A rectangle of small pieces is hollow, so that one drag walls a yard. @param {Area} area @returns {Area[]} */
function rim([[left, top], [right, bottom]]) {
  if (right - left < 2 || bottom - top < 2)
    return [
      [
        [left, top],
        [right, bottom],
      ],
    ];
  return [
    [
      [left, top],
      [right, top],
    ],
    [
      [left, bottom],
      [right, bottom],
    ],
    [
      [left, top + 1],
      [left, bottom - 1],
    ],
    [
      [right, top + 1],
      [right, bottom - 1],
    ],
  ];
}

/** @param {{ kind: string, at: Point, to: Point }} run @returns {Placed[]} */
function spread({ kind, at, to }) {
  const [wide, deep] = [to[0] - at[0] + 1, to[1] - at[1] + 1];
  return Array.from({ length: wide * deep }, (_, n) => ({
    kind,
    at: [at[0] + (n % wide), at[1] + Math.floor(n / wide)],
    status: "drafted",
  }));
}

/** @param {Bench} bench @returns {Tool} */
function build({ session: { rules }, village, seen, changed }) {
  /** @type {string[]} */
  const offered = seen.offers.place;
  const kinds = choices(
    offered.map((key) => ({ key, picture: picture(rules, key), note: priced(rules.masonry.pieces[key]) })),
    offered[0],
  );
  /** @type {{ kind: string, at: Point, to: Point }[][]} */
  const strokes = [];
  /** @param {Area} area */
  const stroke = (area) => {
    const kind = kinds.read();
    if (!kind) return [];
    return rules.pieces[kind].size > 1
      ? [{ kind, at: area[0], to: area[0] }]
      : rim(area).map(([at, to]) => ({ kind, at, to }));
  };
  const undo = () => strokes.pop() && changed();
  return {
    form: {
      fields: [
        advice("Tap to place a piece. Drag for a line, or round a yard."),
        kinds.element,
        actions(button("Undo", undo)),
      ],
      read: () => (strokes.length ? { command: "place", village, pieces: strokes.flat() } : "Nothing is drawn yet."),
      verb: "Build",
    },
    drags: true,
    use: (area) => strokes.push(stroke(area)),
    drafted: (castle, under) => ({
      ...castle,
      pieces: [...castle.pieces, ...[...strokes.flat(), ...(under ? stroke(under) : [])].flatMap(spread)],
    }),
  };
}

/** @param {Bench} bench @returns {Tool} */
function garrison({ session, village, seen, changed }) {
  const units = Object.keys(seen.troops);
  const unit = choices(
    units.map((key) => ({ key, picture: portrait(session, key), note: `${seen.troops[key]} at home` })),
    units[0],
  );
  const count = h("input", { type: "number", min: 1, value: 4 });
  /** Stations stand when their men are away, but an order may name only men who are at home. @type {Station[]} */
  let stations = [];
  /** @param {Station} wanted */
  const post = ({ unit, count, at }) => {
    const free =
      (seen.troops[unit] ?? 0) -
      stations.reduce((sum, station) => sum + (station.unit === unit ? station.count : 0), 0);
    if (Math.min(count, free) > 0) stations.push({ unit, count: Math.min(count, free), at });
  };
  seen.stations.forEach(post);
  const clear = () => {
    stations = [];
    changed();
  };
  return {
    form: {
      fields: [
        advice("Tap to post men, and tap a post to clear it. The rest muster by the keep."),
        unit.element,
        field("Men to a post", count),
        actions(button("Clear every post", clear)),
      ],
      read: () => ({ command: "station", village, troops: stations }),
      verb: "Station",
    },
    drags: false,
    use([at]) {
      const others = stations.filter((station) => `${station.at}` !== `${at}`);
      if (others.length < stations.length) stations = others;
      else post({ unit: unit.read(), count: count.valueAsNumber, at });
    },
    drafted: (castle) => ({ ...castle, stations }),
  };
}

/**
 * A tool for an order that names a rectangle.
 * @param {string} command
 * @param {string} verb
 * @param {string} hint
 * @param {boolean} needsArea
 */
function onArea(command, verb, hint, needsArea) {
  /** @param {Bench} bench @returns {Tool} */
  return ({ village }) => {
    /** @type {Area | null} */
    let marked = null;
    return {
      form: {
        fields: [advice(hint)],
        read: () =>
          marked || !needsArea ? { command, village, at: marked?.[0], to: marked?.[1] } : "Nothing is marked yet.",
        verb,
      },
      drags: true,
      use: (area) => (marked = area),
      drafted: (castle) => castle,
      marked: () => marked,
    };
  };
}

/** @type {Record<string, (bench: Bench) => Tool>} */
export const TOOLS = {
  build,
  garrison,
  repair: onArea("repair", "Repair", "Everything is mended, unless you tap a piece or drag over some.", false),
  demolish: onArea("demolish", "Demolish", "Tap a piece, or drag over some. Nothing is refunded.", true),
};
