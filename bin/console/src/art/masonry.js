// The castle grid, seen from the south-east, and the pieces that stand on it.

import { INK, between, line, oval, placed, polygon, scatter, shade } from "./pen.js";
import { tent, tree } from "./scenery.js";
import { backdrop, stamp } from "./sprites.js";

/** @import { Pen, Point } from "../page/stage.js" */

/**
 * @typedef {object} Piece
 * @property {string} name
 * @property {string} kind
 * @property {Point} at Its north-west tile.
 * @property {number} size
 */

/** Half the width of a tile on the stage. */
export const TILE = 18;

/** Where the middle of a tile is drawn. @param {Point} tile @returns {Point} */
export const project = ([x, y], up = 0) => [(x - y) * TILE, ((x + y) * TILE) / 2 - up];

/** The tile that is drawn at a point. @param {Point} at @returns {Point} */
export const tileAt = ([x, y]) => [Math.round((y + x / 2) / TILE), Math.round((y - x / 2) / TILE)];

/**
 * The corners of a rectangle of tiles: north, east, south and west on the screen.
 * @param {Point} from
 * @param {Point} to
 * @returns {Point[]}
 */
export function outline([left, top], [right, bottom] = [left, top], up = 0, half = 0.5) {
  /** @type {Point[]} */
  const corners = [
    [left - half, top - half], [right + half, top - half], [right + half, bottom + half],
    [left - half, bottom + half],
  ];
  return corners.map((corner) => project(corner, up));
}

/** @param {Piece} piece @returns {Point} */
export const centreOf = ({ at, size }) => [at[0] + (size - 1) / 2, at[1] + (size - 1) / 2];

/** @param {Piece} piece @returns {Point[]} */
export const tilesOf = ({ at, size }) =>
  Array.from({ length: size * size }, (_, n) => [at[0] + (n % size), at[1] + Math.floor(n / size)]);

/**
 * How far from the middle of his tile soldier `n` is drawn. Several share a tile, so each keeps to his
 * own part of it, or of the piece that they stand on.
 * @param {number} n @param {Point} tile @param {Piece} [perch] @returns {Point}
 */
export function elbowRoom(n, tile, perch) {
  const [x, y] = perch ? centreOf(perch) : tile;
  const far = (perch ? perch.size / 2 - 0.25 : 0.42) * (0.6 + scatter(n) * 0.4);
  return [x - tile[0] + Math.cos(n * 2.4) * far, y - tile[1] + Math.sin(n * 2.4) * far];
}

/** @param {Piece} piece */
const isTimber = ({ name }) => /wood|palisade|timber/.test(name);

/** How high its top is; 0 for moats, ditches and traps. @param {Piece} piece */
export function heightOf({ name, kind, size }) {
  if (name.includes("tent")) return 1;
  /** @type {Record<string, number>} */
  const heights = { keep: 44, tower: 18 + 6 * size, gate: 27, wall: 17, oil: 15 };
  return heights[kind] ?? 0;
}

/** A plot of grass, with woods round it. @param {number} size */
export function plot(size) {
  const [, [right], [, bottom]] = outline([0, 0], [size - 1, size - 1]);
  const box = { left: -right - 50, top: -70, right: right + 50, bottom: bottom + 40 };
  const draw = backdrop(box, (pen) => {
    const rim = outline([-1, -1], [size, size]);
    slab(pen, rim, -12, "#5d4630");
    polygon(pen, rim, "#56763d");
    for (const [x, y] of tilesOf({ name: "", kind: "", at: [0, 0], size })) {
      const patch = Math.sin(x * 0.45 + Math.cos(y * 0.3) * 2) + Math.cos(y * 0.5 - x * 0.17);
      const green = shade("#739750", 0.98 + patch * 0.028 + scatter(x, y) * 0.04);
      polygon(pen, outline([x, y]), green, green, 0.6);
      const [left, top] = project([x + scatter(y, x) - 0.5, y]);
      if (scatter(x + 99, y) < 0.16)
        line(pen, [[left - 2, top - 2.5], [left, top], [left + 1.5, top - 3]], "#577a3a", 0.8);
    }
    for (let n = 0; n < 2 * size; n++) {
      const at = project(n % 2 ? [-1.1, n / 2 - 0.5] : [n / 2, -1.1]);
      if (scatter(n, size) < 0.7) placed(pen, at, 1.2 + scatter(n) * 0.9, () => tree(pen));
    }
  });
  return { box, draw };
}

/**
 * The two faces that show below a top.
 * @param {Pen} pen
 * @param {Point[]} base
 * @param {number} high
 * @param {string} colour
 */
function slab(pen, [, east, south, west], high, colour) {
  for (const [end, light] of /** @type {const} */ ([[west, 0.84], [east, 0.64]])) {
    const face = shade(colour, light);
    polygon(pen, [end, south, raised(south, high), raised(end, high)], face, face, 0.5);
  }
}

/** @param {Point} at @param {number} by @returns {Point} */
const raised = ([x, y], by) => [x, y - by];

/**
 * @param {Pen} pen
 * @param {Point} tile
 * @param {number} half
 * @param {number} foot
 * @param {number} high
 * @param {string} colour
 */
function block(pen, tile, half, foot, high, colour) {
  slab(pen, outline(tile, tile, foot, half), high, colour);
  polygon(pen, outline(tile, tile, foot + high, half), colour, colour, 0.5);
}

/** A moat, ditch or trap. @param {Pen} pen @param {Piece} piece */
export function drawGroundwork(pen, { name, kind, at }, spent = false) {
  const [x, y] = project(at);
  if (kind === "trap") {
    const pitch = name.includes("pitch");
    polygon(pen, outline(at, at, 0, 0.4), pitch ? "#211c19" : "#33261a", "#6b5334", 1.2);
    for (const dx of pitch ? [] : [-6, -2, 2, 6])
      line(pen, [[x + dx, y + 2], [x + dx, y - 4]], "#d8ccb0", 1);
  } else if (spent || kind === "ditch") {
    polygon(pen, outline(at), "#8a7048", "#8a7048", 0.5);
    polygon(pen, outline(at, at, 0, 0.33), spent ? "#96794e" : "#55412a");
  } else {
    const water = kind === "moat" ? "#35688f" : "#5592a6";
    polygon(pen, outline(at), water, water, 0.7);
    const left = x - 8 + scatter(...at) * 8;
    line(pen, [[left, y], [left + 3, y - 1], [left + 7, y]], "#ffffff48", 0.9);
  }
}

/** What is left of a piece that fell. @param {Pen} pen @param {Piece} piece */
export function drawRubble(pen, piece) {
  const colour = isTimber(piece) ? "#7d5a34" : "#a5a094";
  for (const tile of tilesOf(piece)) {
    const heap = Math.floor(scatter(...tile) * 4);
    stamp(pen, `rubble ${colour} ${heap}`, project(tile), { left: -20, top: -16, right: 20, bottom: 12 }, (pen) => {
      oval(pen, [0, 0], 15, 7.5, "#4a403455");
      for (let n = 0; n < 7; n++) {
        const size = 0.06 + scatter(n, heap) * 0.07;
        block(
          pen,
          [scatter(n, heap + 9) * 0.7 - 0.35, n / 9 - 0.35],
          size,
          0,
          size * 26,
          shade(colour, 0.8 + scatter(n) * 0.3),
        );
      }
    });
  }
}

/**
 * One tile of a standing piece. Pieces are drawn by the tile so that soldiers sort among them.
 * @param {Pen} pen @param {Piece} piece @param {Point} tile @param {number} health From 0 to 1.
 */
export function drawColumn(pen, piece, tile, health) {
  const [x, y] = [tile[0] - piece.at[0], tile[1] - piece.at[1]];
  const cracks = health > 0.85 ? 0 : health > 0.55 ? 1 : health > 0.25 ? 2 : 3;
  const key = `${piece.name} ${piece.kind} ${piece.size} ${x} ${y} ${cracks}`;
  const half = piece.name.includes("tent") ? 40 : 22;
  const box = { left: -half, top: -Math.max(heightOf(piece), half) - 34, right: half, bottom: 12 };
  stamp(pen, key, project(tile), box, (pen) => {
    const last = piece.size - 1;
    if (piece.name.includes("tent")) {
      if (x === last && y === last) placed(pen, [0, 0], 1.6 * piece.size, () => tent(pen));
    } else if (piece.kind === "wall" && isTimber(piece)) {
      stakes(pen, cracks);
    } else {
      tower(pen, piece, [x, y], cracks);
    }
  });
}

/** @param {Pen} pen @param {number} cracks */
function stakes(pen, cracks) {
  /** @type {Point[]} */
  const places = [[0, -0.34], [-0.34, 0], [0, 0], [0.34, 0], [0, 0.34]];
  places.forEach((place, n) => {
    const [x, y] = project(place);
    const high = (n * 2) % 5 < cracks ? 6 + n : 17 + scatter(n) * 3;
    polygon(
      pen,
      [[x - 3, y], [x - 3, y - high + 4], [x, y - high], [x + 3, y - high + 4], [x + 3, y], [x, y + 1.4]],
      shade("#9a7040", 0.9 + scatter(n, 4) * 0.2),
      `${INK}99`,
      0.6,
    );
    line(pen, [[x + 1.8, y - 0.5], [x + 1.8, y - high + 4.5]], "#00000026", 1.8);
  });
}

/** @param {Pen} pen @param {Piece} piece @param {Point} part Which of its tiles. @param {number} cracks */
function tower(pen, piece, [x, y], cracks) {
  const [high, last, timber] = [heightOf(piece), piece.size - 1, isTimber(piece)];
  const colour = shade(timber ? "#ab7f4a" : piece.name.startsWith("old") ? "#a9ad9c" : "#c6c0b0", 1 - cracks * 0.06);
  block(pen, [0, 0], 0.5, 0, high, colour);
  const [, east, south, west] = outline([0, 0]);
  if (y === last) face(pen, piece, west, south, x, cracks);
  if (x === last) face(pen, piece, south, east, y, cracks);
  for (const [n, dx, dy] of [[0, -1, -1], [1, 1, -1], [2, -1, 1], [3, 1, 1]]) {
    const onRim = x === (dx < 0 ? 0 : last) || y === (dy < 0 ? 0 : last);
    if (onRim && n >= cracks) block(pen, [dx * 0.37, dy * 0.37], 0.13, high, 3.6, shade(colour, 1.08));
  }
  if (piece.kind === "oil") {
    oval(pen, [0, -high - 4], 7, 6, "#2c2a29", INK);
    oval(pen, [0, -high - 7], 5.6, 2.4, "#e8891f", "#151312");
  } else if (piece.name.includes("ballista") && x === last && y === last) {
    const top = -high - 6 - (last * TILE) / 2;
    line(pen, [[0, top + 7], [0, top]], "#4d3722", 3);
    line(pen, [[-9, top + 4], [9, top - 5]], "#7b5530", 2.6);
    line(pen, [[-5, top - 8], [5, top - 4], [13, top + 3]], "#3a2a1a", 1.8);
    line(pen, [[-5, top - 8], [-5, top + 2], [13, top + 3]], "#eee", 0.5);
  }
}

/**
 * Courses, openings and cracks on one outer face.
 * @param {Pen} pen
 * @param {Piece} piece
 * @param {Point} from
 * @param {Point} to
 * @param {number} along
 * @param {number} cracks
 */
function face(pen, piece, from, to, along, cracks) {
  const high = heightOf(piece);
  /** @param {number[][]} marks Each a share of the way across, and a height. */
  const on = (marks) => marks.map(([across, up]) => raised(between(from, to, across), up));
  for (let up = 0; up < high; up += 4.3) {
    line(pen, on([[0, up], [1, up]]), "#00000022", 0.5);
    const joint = 0.2 + scatter(Math.round(up), along) * 0.6;
    if (!isTimber(piece))
      line(pen, on([[joint, up], [joint, Math.min(up + 4.3, high)]]), "#00000022", 0.5);
  }
  const isMiddle = along === Math.floor(piece.size / 2);
  if (isMiddle && (piece.kind === "gate" || piece.kind === "keep")) {
    polygon(pen, on([[0.1, 0], [0.1, 12], [0.3, 17], [0.7, 17], [0.9, 12], [0.9, 0]]), "#46311d", INK, 0.7);
    for (const bar of [0.3, 0.5, 0.7])
      line(pen, on([[bar, 0], [bar, 16]]), "#1d1a1699", 0.6);
  }
  if (high > 27)
    line(pen, on([[0.5, high - 15], [0.5, high - 9]]), "#2a251f", 1.8);
  for (let n = 0; n < cracks; n++) {
    const start = [0.45, 0.2, 0.78][n];
    const zigzag = [0, 1, 2, 3, 4].map((step) => [
      start + (scatter(step, n + along) - 0.5) * 0.3,
      high * (1 - step * (0.13 + cracks * 0.035)),
    ]);
    line(pen, on(zigzag), "#241f1a", 1);
  }
}
