// Real dates in the reader's own zone, written so that the moment box takes them back.

import { twoDigits } from "../page/words.js";

/** @param {Date} at */
const dayOf = (at) => [at.getFullYear(), at.getMonth() + 1, at.getDate()].map(twoDigits).join("-");

/** @param {Date} at @param {"short" | "long"} weekday */
const weekdayOf = (at, weekday) => at.toLocaleString("en", { weekday });

/** Such as "Tue 2026-03-03 18:00". @param {string} real RFC 3339. */
export function date(real) {
  const at = new Date(real);
  return `${weekdayOf(at, "short")} ${dayOf(at)} ${at.toTimeString().slice(0, 5)}`;
}

/** The latest day to have had a name such as "tuesday" or "yesterday". @param {string} name */
function dayNamed(name) {
  for (let ago = 0; ago < 7; ago++) {
    const at = new Date();
    at.setDate(at.getDate() - ago);
    const names = [weekdayOf(at, "short"), weekdayOf(at, "long"), ["today", "yesterday"][ago]];
    if (names.some((known) => known?.toLowerCase() === name.toLowerCase())) return dayOf(at);
  }
  return null;
}

/**
 * A typed moment as the shard should read it. The shard would take a day and a time of day to be in its own zone.
 * @param {string} typed Of several with "·" between them, the first counts.
 */
export function inOwnZone(typed) {
  const text = typed.split("·")[0].trim();
  const [, name = "", dated, time = "00:00"] =
    text.match(/^([a-z]+)?,?\s*(\d{4}-\d\d-\d\d)?\s*(\d\d?:\d\d(?::\d\d)?)?$/i) ?? [];
  const day = dated ?? dayNamed(name);
  const offset = day && new Date(`${day} ${time}`).toTimeString().match(/[+-]\d{4}/);
  return offset ? `${day} ${time}${offset}` : text;
}
