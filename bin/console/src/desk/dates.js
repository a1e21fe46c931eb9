// Real dates in the reader's own zone, written so that the moment box takes them back.

/** @param {number} count */
const twoDigits = (count) => `${count}`.padStart(2, "0");

/** Such as "Tue 2026-03-03 18:00". @param {string} real RFC 3339. */
export function date(real) {
  const at = new Date(real);
  const day = [at.getFullYear(), at.getMonth() + 1, at.getDate()].map(twoDigits).join("-");
  return `${at.toLocaleString("en", { weekday: "short" })} ${day} ${at.toTimeString().slice(0, 5)}`;
}

/**
 * A typed moment as the shard should read it. The shard would take a time of day to be in its own zone.
 * @param {string} typed Of several with "·" between them, the first counts.
 */
export function inOwnZone(typed) {
  const text = typed.split("·")[0].trim();
  const [, named, dated, time = "00:00"] =
    text.match(/^(?:([a-z]*day|mon|tue|wed|thu|fri|sat|sun),?\s*)?(\d{4}-\d\d-\d\d)?\s*(\d\d?:\d\d(?::\d\d)?)?$/i) ??
    [];
  if (!named && !dated) return text;
  const then = dated ? new Date(`${dated} ${time}`) : new Date();
  return `${dated ?? named} ${time}${then.toTimeString().match(/[+-]\d{4}/) ?? ""}`;
}
