// The shapes of the provinces. The shard gives only their middles; each is drawn as the land that
// lies nearer to its middle than to any other.

import { TURN, between, scatter } from "../art/pen.js";
import { boxAround, distance } from "../page/stage.js";

/** @import { Box, Point } from "../page/stage.js" */
/** @typedef {[number, number][]} Pairs */
/**
 * @typedef {{ names: string[], terrain: string[], x: number[], y: number[], links: Pairs, roads: Pairs, rivers: Pairs
 *   }} Survey
 */
/** @typedef {{ beyond: number, points: Point[] }} Border With the province across it, or -1 for the open sea. */
/** @typedef {{ at: Point, beyond: number }} Corner With what lies across the side that starts there. */

/** The furthest that a province reaches from its middle. Neighbours are about 100 apart. */
export const REACH = 92;
/** The side of a square of the index. */
const SQUARE = 2 * REACH;

export class Atlas {
  /** @type {Map<number, number[]>} */
  #squares = new Map();
  /** @type {Border[][]} */
  #borders = [];

  /** @param {Survey} survey */
  constructor({ names, terrain, x, y, roads, rivers }) {
    this.names = names;
    this.terrain = terrain;
    this.middles = x.map((east, province) => /** @type {Point} */ ([east, y[province]]));
    this.bounds = boxAround(this.middles, REACH + 30);
    this.roads = neighbours(roads, names.length);
    this.rivers = neighbours(rivers, names.length);
    this.middles.forEach(([east, south], province) => {
      const key = squareKey(Math.floor(east / SQUARE), Math.floor(south / SQUARE));
      this.#squares.set(key, [...(this.#squares.get(key) ?? []), province]);
    });
  }

  /** The provinces whose middles are in or near a box. @param {Box} box */
  near({ left, top, right, bottom }, margin = REACH) {
    const square = (/** @type {number} */ place) => Math.floor(place / SQUARE);
    const found = [];
    for (let row = square(top - margin); row <= square(bottom + margin); row++) {
      for (let column = square(left - margin); column <= square(right + margin); column++) {
        found.push(...(this.#squares.get(squareKey(column, row)) ?? []));
      }
    }
    return found;
  }

  /** @param {Point} at @returns {number | undefined} */
  provinceAt(at) {
    const far = (/** @type {number} */ province) => distance(this.middles[province], at);
    return this.near(boxAround([at]))
      .filter((province) => far(province) < REACH)
      .sort((a, b) => far(a) - far(b))[0];
  }

  /** A province's borders, in order round it. @param {number} province */
  borders(province) {
    return (this.#borders[province] ??= this.#survey(province));
  }

  /** @param {number} province */
  outline(province) {
    return this.borders(province).flatMap(({ points }) => points.slice(1));
  }

  /** @param {number} province @returns {Border[]} */
  #survey(province) {
    const middle = this.middles[province];
    /** @type {Corner[]} */
    let corners = Array.from({ length: 12 }, (_, n) => ({
      at: [middle[0] + Math.cos((n * TURN) / 12) * REACH, middle[1] + Math.sin((n * TURN) / 12) * REACH],
      beyond: -1,
    }));
    for (const other of this.near(boxAround([middle]), SQUARE)) {
      const far = distance(middle, this.middles[other]);
      if (far > 0 && far < SQUARE) corners = cut(corners, middle, this.middles[other], other);
    }
    return corners.map(({ at, beyond }, n) => {
      const next = corners[(n + 1) % corners.length].at;
      const steps = Math.max(Math.round(distance(at, next) / 11), 1);
      return {
        beyond,
        points: Array.from({ length: steps + 1 }, (_, step) => warped(between(at, next, step / steps))),
      };
    });
  }
}

/** @param {number} column @param {number} row */
const squareKey = (column, row) => row * 2 ** 24 + column;

/** @param {Pairs} pairs @param {number} count */
function neighbours(pairs, count) {
  const lists = Array.from({ length: count }, () => /** @type {number[]} */ ([]));
  for (const [a, b] of pairs) {
    lists[a].push(b);
    lists[b].push(a);
  }
  return lists;
}

/**
 * The part of a shape that is nearer to `own` than to `theirs`.
 * @param {Corner[]} corners
 * @param {Point} own
 * @param {Point} theirs
 * @param {number} beyond
 */
function cut(corners, own, theirs, beyond) {
  const [x, y] = between(own, theirs, 0.5);
  const over = corners.map(({ at }) => (at[0] - x) * (theirs[0] - x) + (at[1] - y) * (theirs[1] - y));
  if (over.every((far) => far <= 0)) return corners;
  return corners.flatMap((corner, n) => {
    const next = (n + 1) % corners.length;
    const isKept = over[n] <= 0;
    if (isKept === over[next] <= 0) return isKept ? [corner] : [];
    const at = between(corner.at, corners[next].at, over[n] / (over[n] - over[next]));
    return isKept ? [corner, { at, beyond }] : [{ at, beyond: corner.beyond }];
  });
}

/** Bends straight borders, the same way for the provinces on both sides. @param {Point} at @returns {Point} */
function warped([x, y]) {
  const ripple = (/** @type {number} */ a, /** @type {number} */ b) =>
    5 * Math.sin(a / 23 + 2 * Math.sin(b / 61)) + 2.2 * Math.sin(a / 8.3 + b / 13);
  return [x + ripple(y, x), y + ripple(x + 400, y)];
}

/**
 * A place in a province, about `far` from its middle.
 * @param {Point} middle
 * @param {number} province
 * @param {number} n
 * @param {number} far
 * @returns {Point}
 */
export function dotted([x, y], province, n, far) {
  const angle = n * 2.4 + scatter(province) * TURN;
  return [x + Math.cos(angle) * far, y + Math.sin(angle) * far];
}
