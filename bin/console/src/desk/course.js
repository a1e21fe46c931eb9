// How a value has gone over time: a chart of numbers, or else a list of its changes.

import { lordDye } from "../map/heraldry.js";
import { h } from "../page/dom.js";
import { DAY, HOUR, MINUTE, span, title } from "../page/words.js";
import { nothing } from "../panels/parts.js";
import { pathOf } from "../shard/api.js";
import { amounts, overPeriod } from "./amounts.js";
import { lineChart } from "./chart.js";
import { stamp } from "./records.js";
import { plain } from "./why.js";

/** @import { Question } from "./value.js" */

const MOST_SAMPLES = 200;
/** Times between samples. The shard's index has the amounts at whole hours and days. */
const STEPS = [MINUTE, 5 * MINUTE, 15 * MINUTE, HOUR, 3 * HOUR, 6 * HOUR, 12 * HOUR];
/** What is charted of a whole thing. @type {Record<string, string[]>} */
const CHARTED = {
  lords: ["gold", "renown"],
  villages: ["stores", "troops"],
  armies: ["troops", "loot"],
  forts: ["troops"],
  sites: ["troops"],
};

/** @param {string[]} path */
export const hasCourse = (path) =>
  path.length > 2 ? path[0] !== "battles" : path.length === 2 && Object.hasOwn(CHARTED, path[0]);

/** @param {Question} question */
export function courseView(question) {
  const { session, as, why } = question;
  return overPeriod(question, CHARTED[question.path[0]], async ({ path, start, end, to }) => {
    const isIndexed = path[0] !== "armies" && end - start >= DAY;
    const least = Math.max((end - start) / MOST_SAMPLES, isIndexed ? HOUR : 0);
    const step = STEPS.find((step) => step >= least) ?? Math.ceil(least / DAY) * DAY;
    const first = start - (start % step);
    const query = { from: first ? `${first}ms` : null, to, as, every: `${step}ms` };
    /** @type {{ time: number, value: any }[]} */
    const samples = await session.api.get(`series/${pathOf(path)}`, query);
    const last = path.slice(question.path.length).reduce((value, key) => value?.[key], why.value);
    if (end > (samples.at(-1)?.time ?? -1)) samples.push({ time: end, value: last });
    const isHeld = samples.map(({ value }) => value != null);
    const lived = samples.slice(isHeld.indexOf(true), isHeld.lastIndexOf(true) + 1);
    const held = lived.map(({ value }) => value).filter((value) => value != null);
    const note = h("p", { class: "quiet" }, `Read every ${span(step)}. What came and went in between is not shown.`);
    if (!held.length) return [nothing("It had no value at any of these times."), note];

    const isNumber = held.every((value) => typeof value === "number");
    if (!isNumber && !held.every(amounts)) {
      const changes = lived.filter(
        ({ value }, n) => !n || JSON.stringify(value) !== JSON.stringify(lived[n - 1].value),
      );
      const row = (/** @type {{ time: number, value: unknown }} */ { time, value }) =>
        h("tr", {}, h("td", {}, stamp(session, { time })), h("td", {}, plain(value) || "changed"));
      return [h("table", { class: "movements" }, changes.map(row)), note];
    }
    const keys = isNumber ? path.slice(-1) : Object.keys(Object.assign({}, ...held));
    const lines = keys.map((key, n) => ({
      name: title(key),
      colour: isNumber ? "var(--gold)" : lordDye(n),
      values: lived.map(({ value }) => (value == null ? null : isNumber ? value : (value[key] ?? 0))),
    }));
    const times = lived.map(({ time }) => time);
    return [lineChart(session, `${title(path[path.length - 1])} over time`, times, lines), note];
  });
}
