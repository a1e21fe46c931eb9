// Things that fly, burn and fade. Each is a function of time alone, so that scrubbing is exact.

import { TURN, between, faded, label, line, oval, polygon, scatter } from "./pen.js";
import { distance } from "../page/stage.js";

/** @import { Pen, Point } from "../page/stage.js" */
/** @typedef {"arrow" | "ballista" | "stone" | "pitch" | "spell"} Missile */

/** How high each flies, as a share of how far. */
const ARCS = { arrow: 0.16, ballista: 0.04, stone: 0.38, pitch: 0.3, spell: 0.08 };

/** @param {Pen} pen @param {Missile} kind @param {Point} from @param {Point} to @param {number} share */
export function drawMissile(pen, kind, from, to, share, glow = "#ff9a2e") {
  const far = distance(from, to) || 1;
  /** @param {number} part @returns {Point} */
  const along = (part) => {
    const [x, y] = between(from, to, part);
    return [x, y - 4 * ARCS[kind] * far * part * (1 - part)];
  };
  const [head, tail] = [along(share), along(share - (kind === "arrow" ? 8 : 14) / far)];
  if (kind === "arrow" || kind === "ballista") {
    const width = kind === "arrow" ? 0.9 : 1.8;
    line(pen, [tail, head], "#2a2014", width + 0.7);
    line(pen, [tail, head], "#f3e7c6", width);
  } else if (kind === "stone") {
    line(pen, [tail, head], "#ffffff30", 3);
    oval(pen, head, 3, 3, "#a5a49d", "#33302a", 0.8);
  } else {
    faded(pen, 0.5, () => line(pen, [tail, head], glow, 4));
    oval(pen, head, 3, 3, "#fff6d0", glow, 2);
  }
}

/** Burning ground. @param {Pen} pen @param {Point} at @param {number} radius @param {number} seconds */
export function drawFire(pen, [x, y], radius, seconds) {
  oval(pen, [x, y], radius, radius / 2, "#ff7a1a40");
  for (let tongue = 0; tongue < 5 + radius / 3; tongue++) {
    const [angle, far] = [scatter(tongue, 1) * TURN, Math.sqrt(scatter(tongue, 2)) * radius * 0.85];
    const [left, top] = [x + Math.cos(angle) * far, y + (Math.sin(angle) * far) / 2];
    const flicker = Math.sin(seconds * 11 + tongue * 2.4);
    const high = 9 + 3 * flicker + 5 * scatter(tongue, 3);
    polygon(
      pen,
      [
        [left - 3, top], [left - 2.4, top - high / 2], [left + flicker * 1.5, top - high], [left + 3, top - high / 3],
        [left + 2, top + 1],
      ],
      "#f2641bdd",
    );
    polygon(pen, [[left - 1.5, top], [left + flicker, top - high * 0.6], [left + 1.5, top]], "#ffd964");
  }
}

/**
 * A cloud that spreads and thins as `share` goes to 1.
 * @param {Pen} pen
 * @param {Point} at
 * @param {number} radius
 * @param {number} share
 */
export function drawDust(pen, [x, y], radius, share, colour = "#d9cdb4") {
  faded(pen, 0.7 * (1 - share), () => {
    for (let puff = 0; puff < 7; puff++) {
      const [angle, far] = [puff * 0.9, radius * Math.sqrt(share) * (0.5 + scatter(puff) / 2)];
      const size = radius * (0.25 + share * 0.3);
      oval(
        pen,
        [x + Math.cos(angle) * far, y + (Math.sin(angle) * far) / 2 - share * radius * 0.6],
        size,
        size,
        colour,
      );
    }
  });
}

/**
 * Words that rise and fade.
 * @param {Pen} pen
 * @param {string} text
 * @param {Point} at
 * @param {number} share
 * @param {string} colour
 */
export function drawCry(pen, text, [x, y], share, colour, size = 12) {
  if (share < 0 || share >= 1) return;
  faded(pen, 3 * (1 - share), () => label(pen, text, [x, y - share * size * 1.4], size, colour));
}
