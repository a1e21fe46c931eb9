// Numbers, times and ruleset keys as people read them.

export const SECOND = 1000;
export const MINUTE = 60 * SECOND;
export const HOUR = 60 * MINUTE;
export const DAY = 24 * HOUR;

/** `stone_wall` is "stone wall". @param {string} key */
export const words = (key) => key.replaceAll("_", " ");

/** `stone_wall` is "Stone wall". @param {string} key */
export const title = (key) => words(key.charAt(0).toUpperCase() + key.slice(1));

/** @param {number} amount */
export const figure = (amount) => amount.toLocaleString("en", { maximumFractionDigits: 2 });

/** The two largest parts of a length of time, such as "1d 2h". @param {number} ms */
export function span(ms) {
  /** @type {[number, string][]} */
  const parts = [
    [ms / DAY, "d"],
    [(ms % DAY) / HOUR, "h"],
    [(ms % HOUR) / MINUTE, "m"],
    [(ms % MINUTE) / SECOND, "s"],
  ];
  const first = parts.findIndex(([count]) => count >= 1);
  if (first < 0) return "0s";
  const shown = parts.slice(first, first + 2).filter(([count]) => count >= 1);
  return shown.map(([count, unit]) => Math.floor(count) + unit).join(" ");
}

/** @param {number} count */
const twoDigits = (count) => String(Math.floor(count)).padStart(2, "0");

/** A world time, such as "3d 04:05". @param {number} ms */
export const moment = (ms) =>
  `${Math.floor(ms / DAY)}d ${twoDigits((ms % DAY) / HOUR)}:${twoDigits((ms % HOUR) / MINUTE)}`;

/** Seconds as a stopwatch shows them. @param {number} seconds */
export const stopwatch = (seconds) => `${Math.floor(seconds / 60)}:${twoDigits(seconds % 60)}`;

/** "20 swordsman, 1 captain", leaving out what there is none of. @param {Record<string, number>} counts */
export const listed = (counts) =>
  Object.entries(counts)
    .filter(([, count]) => count)
    .map(([key, count]) => `${figure(count)} ${words(key)}`)
    .join(", ");
