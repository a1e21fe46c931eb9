// Numbers, times and ruleset keys as people read them.

const SECOND = 1000;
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
export const twoDigits = (count) => String(Math.floor(count)).padStart(2, "0");

/** A world time, such as "3d 04:05". @param {number} ms */
export const moment = (ms) =>
  `${Math.floor(ms / DAY)}d ${twoDigits((ms % DAY) / HOUR)}:${twoDigits((ms % HOUR) / MINUTE)}`;

/** Seconds as a stopwatch shows them. @param {number} seconds */
export const stopwatch = (seconds) => `${Math.floor(seconds / 60)}:${twoDigits(seconds % 60)}`;

/** The keys of what comes in ones, unlike most goods. @type {Set<string>} */
const countable = new Set();

/** Learns from a ruleset which of its keys have a plural. @param {any} rules */
export function learnNouns({ units, buildings, pieces, forts, goods }) {
  const weapons = Object.keys(goods).filter((good) => goods[good].class === "weapon");
  for (const key of [units, buildings, pieces, forts.artillery].flatMap(Object.keys).concat(weapons))
    countable.add(key);
}

/** How a key's ending changes in the plural. The first that fits is taken. @type {[RegExp, string][]} */
const PLURALS = [
  [/([^s]s|militia|(caval|infant|artille)ry|oil|armour)$/, "$&"],
  [/(?<!hu|sha)man$/, "men"],
  [/lf$/, "lves"],
  [/(?<![aeiou])y$/, "ies"],
  [/(s|x|ch|sh)$/, "$&es"],
  [/$/, "s"],
];

/** A key as it reads after that count. @param {number} count @param {string} key */
export function noun(count, key) {
  const plural = Math.abs(count) !== 1 && countable.has(key) && PLURALS.find(([ending]) => ending.test(key));
  return words(plural ? key.replace(...plural) : key);
}

/** "20 swordsmen", or "20 wood". @param {number} count @param {string} key */
export const counted = (count, key) => `${figure(count)} ${noun(count, key)}`;

/** "20 swordsmen, 1 captain", leaving out what there is none of. @param {Record<string, number>} counts */
export const listed = (counts) =>
  Object.entries(counts)
    .filter(([, count]) => count)
    .map(([key, count]) => counted(count, key))
    .join(", ");
