// Lines over world time, with a key that reads them where the pointer is.

import { fill, h, svg } from "../page/dom.js";
import { figure, moment } from "../page/words.js";
import { stamp } from "./records.js";

/** @import { Session } from "../shard/session.js" */
/** @typedef {{ name: string, colour: string, values: (number | null)[], isOwn?: boolean }} Line */

const [WIDTH, HEIGHT, LEFT, RIGHT, BELOW, ABOVE] = [360, 190, 44, 6, 20, 8];

/** A round step of about a quarter of `range`. @param {number} range */
function stepFor(range) {
  const power = 10 ** Math.floor(Math.log10(range / 4));
  return power * ([1, 2, 5].find((times) => times * power >= range / 4) ?? 10);
}

/** @param {Session} session @param {string} label @param {number[]} times In order. @param {Line[]} lines */
export function lineChart(session, label, times, lines) {
  const all = lines.flatMap(({ values }) => values.map((value) => value ?? 0));
  const [least, most] = [Math.min(0, ...all), Math.max(4, ...all)];
  const step = stepFor(most - least);
  const [low, high] = [Math.floor(least / step), Math.ceil(most / step)];
  const [first, length] = [times[0], times[times.length - 1] - times[0]];
  const x = (/** @type {number} */ time) => LEFT + ((time - first) / (length || 1)) * (WIDTH - LEFT - RIGHT);
  const y = (/** @type {number} */ value) =>
    HEIGHT - BELOW - ((value / step - low) / (high - low)) * (HEIGHT - BELOW - ABOVE);

  const rules = Array.from({ length: high - low + 1 }, (_, n) => (low + n) * step).map((value) => [
    svg("line", { x1: LEFT, x2: WIDTH, y1: y(value), y2: y(value) }),
    svg(
      "text",
      { x: LEFT - 6, y: y(value) + 4, "text-anchor": "end" },
      value.toLocaleString("en", { notation: "compact" }),
    ),
  ]);
  const dates = (length ? ["start", "middle", "end"] : ["start"]).map((anchor, n) => {
    const time = first + (length * n) / 2;
    return svg("text", { x: x(time), y: HEIGHT - 4, "text-anchor": anchor }, moment(time));
  });
  const drawn = lines.toReversed().map(({ colour, values, isOwn }) => {
    // A line breaks where there was no value, and a value alone is a dot.
    const steps = values.map((value, n) =>
      value === null ? "" : `${values[n - 1] == null ? "M" : "L"}${x(times[n]).toFixed(1)},${y(value).toFixed(1)}h0`,
    );
    return svg("path", { d: steps.join(""), style: `stroke: ${colour}`, class: isOwn ? "own" : null });
  });

  const [cursor, key] = [svg("line", { class: "viewed", y1: 0, y2: HEIGHT - BELOW }), h("figcaption")];
  /** @param {number} n */
  const read = (n) => {
    for (const end of ["x1", "x2"]) cursor.setAttribute(end, `${x(times[n])}`);
    const entries = lines.map(({ name, colour, values: { [n]: value } }) => {
      const swatch = h("i", { class: "swatch", style: `background: ${colour}` });
      return h("span", {}, swatch, h("bdi", {}, name), " ", h("b", {}, value === null ? "–" : figure(value)));
    });
    fill(key, h("time", {}, stamp(session, { time: times[n] })), entries);
  };
  const point = (/** @type {PointerEvent} */ { clientX }) => {
    const { left, width } = picture.getBoundingClientRect();
    const gaps = times.map((time) => Math.abs(x(time) - ((clientX - left) / width) * WIDTH));
    read(gaps.indexOf(Math.min(...gaps)));
  };
  const attributes = { class: "chart", viewBox: `0 0 ${WIDTH} ${HEIGHT}`, role: "img", "aria-label": label };
  /** @type {SVGSVGElement} */
  const picture = svg(
    "svg",
    { ...attributes, onpointermove: point, onpointerdown: point },
    rules,
    dates,
    drawn,
    cursor,
  );
  read(times.length - 1);
  return h("figure", { class: "lines" }, picture, key);
}
