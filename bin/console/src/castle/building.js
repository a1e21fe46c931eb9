// The tool that draws new pieces.

import { clamp } from "../art/pen.js";
import { choices, priced } from "../orders/fields.js";
import { button, h } from "../page/dom.js";
import { listed } from "../page/words.js";
import { actions } from "../panels/parts.js";
import { covers, picture, pieceOf } from "./plan.js";

/** @import { Point } from "../page/stage.js" */
/** @import { Area, Tool, Workbench } from "./workbench.js" */
/** @import { Placed } from "./plan.js" */
/** @typedef {{ kind: string, area: Area }} Stroke */

/** The tiles round a rectangle, side by side, so that one drag walls a yard. @param {Area} area @returns {Point[]} */
function rim([[left, top], [right, bottom]]) {
  /** @param {number} from @param {number} to */
  const range = (from, to) => Array.from({ length: Math.max(to - from + 1, 0) }, (_, n) => from + n);
  const column = (/** @type {number} */ x, inset = 1) => range(top + inset, bottom - inset).map((y) => [x, y]);
  const row = (/** @type {number} */ y) => range(left, right).map((x) => [x, y]);
  const [rows, columns] = [[...new Set([top, bottom])], [...new Set([left, right])]];
  const tiles = left === right ? column(left, 0) : [...rows.flatMap(row), ...columns.flatMap((x) => column(x))];
  return /** @type {Point[]} */ (tiles);
}

/** The entries of an order, in which each straight run of like small pieces is one job. @param {Placed[]} pieces */
function runsOf(pieces) {
  /** @type {{ kind: string, at: Point, to: Point }[]} */
  const runs = [];
  for (const { kind, at } of pieces) {
    const run = runs.at(-1);
    const goesOn = (/** @type {number} */ axis) =>
      run?.kind === kind &&
      at[axis] === run.to[axis] + 1 &&
      [run.at, run.to].every((it) => it[1 - axis] === at[1 - axis]);
    if (run && [0, 1].some(goesOn)) run.to = at;
    else runs.push({ kind, at, to: at });
  }
  return runs;
}

/** @param {Workbench} bench @param {string} village @param {string[]} offered @returns {Tool} */
export function building(bench, village, offered) {
  const { rules } = bench.session;
  const option = (/** @type {string} */ key) => {
    const { slots } = rules.pieces[key];
    const note = `${priced(rules.masonry.pieces[key])}${slots ? `\nPlaces for ${slots}` : ""}`;
    return { key, picture: picture(rules, key), note };
  };
  const kinds = choices(offered.map(option), offered[0]);
  /** @type {Stroke[]} */
  const strokes = [];
  const isLarge = (/** @type {string} */ kind) => rules.pieces[kind]?.size > 1;

  /** A large piece is centred on the tile. @param {Stroke} stroke @returns {Point[]} */
  const tilesOf = ({ kind, area }) => {
    const { size } = rules.pieces[kind];
    const [x, y] = area[0].map((start) => clamp(start - Math.floor((size - 1) / 2), 0, bench.positions.size - size));
    return isLarge(kind) ? [[x, y]] : rim(area);
  };
  /** The castle after some strokes. A line skips what is in its way, and a gate or tower takes the place of walls. */
  const after = (/** @type {Stroke[]} */ strokes) =>
    strokes.reduce((pieces, stroke) => {
      const tiles = tilesOf(stroke);
      const isTaken = (/** @type {Point} */ tile) => pieces.some((it) => covers(pieceOf(rules, it), tile));
      const added = tiles
        .filter((tile) => tiles.length === 1 || !isTaken(tile))
        .map((at) => ({ kind: stroke.kind, at, status: "drafted" }));
      const inWalls = added.map((it) => pieceOf(rules, it)).filter(({ kind }) => kind === "gate" || kind === "tower");
      const givesWay = (/** @type {Placed} */ it) =>
        pieceOf(rules, it).kind === "wall" && inWalls.some((piece) => covers(piece, it.at));
      return [...pieces.filter((it) => !givesWay(it)), ...added];
    }, bench.plot.pieces);
  const drafted = () => after(strokes).filter(({ status }) => status === "drafted");
  /** @param {Area | null} area */
  const strokeOver = (area) => (area && kinds.read() ? [{ kind: kinds.read(), area }] : []);

  return {
    form: {
      fields: [
        h(
          "p",
          { class: "quiet" },
          "Tap to place a piece. Drag for a line, or round a yard. Gates and towers go into walls.",
        ),
        actions(button("Undo", () => strokes.pop() && bench.changed())),
        kinds.element,
      ],
      read() {
        const pieces = runsOf(drafted());
        return pieces.length ? { command: "place", village, pieces, replace: true } : "Nothing is drawn yet.";
      },
      verb: "Build",
    },
    drags: true,
    isOnGround: () => !isLarge(kinds.read()),
    loss() {
      /** @type {Record<string, number>} */
      const counts = {};
      for (const { kind } of drafted()) counts[kind] = (counts[kind] ?? 0) + 1;
      return listed(counts) !== "" && `You have drawn ${listed(counts)}, and not ordered the work.`;
    },
    use(area) {
      strokes.push(...strokeOver(area));
      bench.changed();
    },
    pieces: (under) => after([...strokes, ...strokeOver(under)]),
  };
}
