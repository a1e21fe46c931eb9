// Small pieces that the panels share.

import { button, h } from "../page/dom.js";
import { figure, noun, span, title } from "../page/words.js";

/** @import { Child } from "../page/dom.js" */
/** @import { Session } from "../shard/session.js" */

/** A name that finds its owner on the map. @param {Session} session @param {string} collection @param {string} name */
export function link(session, collection, name) {
  const swatch = collection === "lords" && h("i", { class: "swatch", style: `background: ${session.dye(name)}` });
  return button([swatch, h("bdi", {}, name)], () => session.select({ collection, name }, true), { class: "link" });
}

/** Labelled values. One with nothing to show is left out. @param {[string, Child][]} entries */
export function facts(entries) {
  const shown = entries.filter(([, value]) => value || value === 0);
  return h(
    "dl",
    { class: "facts" },
    shown.map(([name, value]) => [h("dt", {}, name), h("dd", {}, value)]),
  );
}

/**
 * Amounts of goods or troops.
 * @param {Record<string, number> | null | undefined} counts
 * @param {(key: string, label: Child) => HTMLElement} chip
 */
export function chips(counts, chip = (_, label) => h("span", {}, label)) {
  const held = Object.entries(counts ?? {}).filter(([, count]) => count);
  return (
    held.length > 0 &&
    h(
      "span",
      { class: "chips" },
      held.map(([key, count]) => chip(key, [h("b", {}, figure(count)), " ", title(noun(count, key))])),
    )
  );
}

/** How long until a world time. @param {Session} session @param {number | null | undefined} time */
export const until = (session, time) => time != null && `in ${span(time - session.now())}`;

/** An article with a heading. @param {Child} heading @param {Child[]} content */
export const titled = (heading, ...content) => h("article", {}, h("h3", {}, heading), ...content);

/** @param {string} text */
export const nothing = (text) => h("p", { class: "quiet empty" }, text);

/** @param {Child[]} buttons */
export const actions = (...buttons) => h("div", { class: "actions" }, ...buttons);
