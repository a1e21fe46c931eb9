// Trees, peaks and buildings, each standing on the origin and about 20 across.

import { GOLD, INK, line, oval, polygon, shade } from "./pen.js";

/** @import { Pen } from "../page/stage.js" */

const EDGE = `${INK}90`;

/** @param {Pen} pen */
export function tree(pen, leaf = "#35602f") {
  oval(pen, [1, 0], 6, 2.2, "#00000028");
  line(pen, [[0, 0], [0, -4]], "#4d3722", 1.8);
  for (const [foot, half] of [[-3, 6], [-8, 4.6], [-12, 3.2]]) {
    polygon(pen, [[-half, foot], [0, foot - 8], [half, foot]], leaf);
    polygon(pen, [[0, foot], [0, foot - 8], [half, foot]], shade(leaf, 0.75));
  }
}

/** @param {Pen} pen */
export function peak(pen, snowy = true) {
  polygon(pen, [[-12, 0], [-1, -18], [12, 0], [2, 2]], "#a39a8a");
  polygon(pen, [[-1, -18], [12, 0], [2, 2], [3, -6], [-1, -10]], "#6f685e");
  if (snowy)
    polygon(pen, [[-1, -18], [3.4, -12], [0.5, -13], [-2, -10.5], [-5, -11.6]], "#f4f5f2");
}

/** @param {Pen} pen */
export function cottage(pen, roof = "#b0703a") {
  polygon(pen, [[-7, 0], [-7, -7], [7, -7], [7, 0]], "#eadcbc", EDGE, 0.7);
  polygon(pen, [[-9, -6.5], [-5, -13], [5, -13], [9, -6.5]], roof, EDGE, 0.7);
  polygon(pen, [[-1.5, 0], [-1.5, -4.5], [1.5, -4.5], [1.5, 0]], "#4d3722");
}

/** @param {Pen} pen */
export function tent(pen, cloth = "#d9c9a0") {
  polygon(pen, [[-10, 0], [0, -15], [10, 0]], cloth, EDGE, 0.8);
  polygon(pen, [[0, -15], [10, 0], [0, 0]], shade(cloth, 0.8));
  polygon(pen, [[-3, 0], [0, -7], [3, 0]], "#33271c");
}

/** A hole in a rock. @param {Pen} pen */
export function cave(pen, rock = "#8a8375") {
  polygon(pen, [[-11, 0], [-8, -8], [-2, -13], [6, -11], [11, 0]], rock, EDGE, 0.8);
  polygon(pen, [[-4.5, 0], [-3.5, -6], [0, -8], [3.5, -6], [4.5, 0]], "#1c1712");
}

/** @param {Pen} pen */
export function mine(pen) {
  cave(pen);
  line(pen, [[-4.5, 0], [-4, -7], [4, -7], [4.5, 0]], "#a87a44", 1.5);
  for (const x of [6, 9.5, 7.8]) oval(pen, [x, x === 7.8 ? -2.4 : 0], 2.1, 1.8, GOLD, EDGE, 0.5);
}

/**
 * A battlemented tower whose middle is at `x`.
 * @param {Pen} pen
 * @param {number} x
 * @param {number} half
 * @param {number} high
 */
export function turret(pen, x, half, high, stone = "#cfc8b8") {
  const [left, right, third] = [x - half, x + half, (2 * half) / 5];
  const notch = (/** @type {number} */ n) =>
    /** @type {[number, number][]} */ ([
      [left + n * third, -high], [left + n * third, 2.2 - high], [left + (n + 1) * third, 2.2 - high],
      [left + (n + 1) * third, -high],
    ]);
  polygon(pen, [[left, 0], [left, -high], ...notch(1), ...notch(3), [right, -high], [right, 0]], stone, INK, 0.8);
  polygon(
    pen,
    [[right - third, -0.4], [right - third, 0.4 - high], [right - 0.4, 0.4 - high], [right - 0.4, -0.4]],
    "#00000022",
  );
}

/** @param {Pen} pen */
export function castle(pen, stone = "#d6cfbe") {
  turret(pen, 0, 5, 17, stone);
  turret(pen, 0, 7, 8.5, shade(stone, 0.92));
  for (const x of [-8, 8]) turret(pen, x, 3.2, 12, stone);
  polygon(pen, [[-2.2, 0], [-2.2, -3.6], [0, -5.2], [2.2, -3.6], [2.2, 0]], "#33271c");
}

/** A flag on a pole that stands at `[x, y]`. @param {Pen} pen @param {[number, number]} at @param {string} dye */
export function flag(pen, [x, y], dye, high = 10, wave = 0) {
  const [top, long] = [y - high, high * 0.8];
  line(pen, [[x, y], [x, top]], INK, high / 12);
  polygon(
    pen,
    [
      [x, top], [x + long / 2, top + wave], [x + long, top - wave], [x + long * 0.75, top + long * 0.3],
      [x + long, top + long * 0.6 - wave], [x + long / 2, top + long * 0.6 + wave], [x, top + long * 0.6],
    ],
    dye,
    EDGE,
    0.6,
  );
}
