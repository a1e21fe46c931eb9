// Narrowing the feed or the battles by words and kind, and for the operator by lord and army.

import { button, h } from "../page/dom.js";
import { title, words } from "../page/words.js";
import { keep, linked } from "./link.js";
import { suggesting } from "./names.js";

/** @import { Query } from "../shard/api.js" */
/** @import { Session } from "../shard/session.js" */

/** Milliseconds for which a search goes on through the past before it shows what it has. */
const PATIENCE = 3000;

/** @param {Session} session @param {"news" | "battles"} list */
export function sieve(session, list) {
  const partOf = (/** @type {string} */ key) => `${list}.${key}`;
  const box = (/** @type {string} */ key, /** @type {string} */ label) =>
    h("input", { type: "search", placeholder: label, "aria-label": label, value: linked(partOf(key)) });
  const kind = h("select", { "aria-label": "Kind" }, kindOptions(session.kinds[list], linked(partOf("kind"))));
  /** @type {Record<string, HTMLInputElement | HTMLSelectElement>} */
  const controls = { text: box("text", "Search for words"), kind };
  const named = Object.entries(session.isOperator ? { lord: "lords", army: "armies" } : {}).map(([key, collection]) =>
    suggesting(session, (controls[key] = box(key, title(key))), collection),
  );

  /** What is being asked for. It follows the controls only once they are done with. @type {Query} */
  let wanted = {};
  const take = () => {
    wanted = Object.fromEntries(Object.entries(controls).map(([key, { value }]) => [key, value.trim() || null]));
    keep(Object.fromEntries(Object.keys(controls).map((key) => [partOf(key), controls[key].value.trim()])));
    clear.hidden = !Object.values(wanted).some(Boolean);
  };
  const apply = () => {
    take();
    element.dispatchEvent(new Event("input"));
  };
  const empty = () => {
    for (const control of Object.values(controls)) control.value = "";
    apply();
  };
  const oninput = (/** @type {InputEvent} */ event) => {
    event.stopPropagation();
    // The cross in a search box empties it with no `change`.
    if (!(/** @type {HTMLInputElement} */ (event.target).value)) apply();
  };
  const clear = button("Clear", empty);
  const fields = h("div", { oninput, onchange: apply }, controls.text, kind, ...named, clear);
  /** @type {HTMLElement} */
  const element = h("search", { class: "sieve" }, fields);
  take();

  /** The shard reads only so far for one request. @param {string} route @param {Query} query */
  const search = async (route, query) => {
    const [began, entries] = [performance.now(), route === "reports" ? "reports" : "records"];
    const asked = { ...query, ...wanted, at: session.at, as: session.as };
    const page = await session.api.get(route, asked);
    const lacking = () => Number(query.limit) - page[entries].length;
    while (page.before !== null && lacking() > 0 && performance.now() - began < PATIENCE) {
      const earlier = await session.api.get(route, { ...asked, before: page.before, limit: lacking() });
      page[entries].push(...earlier[entries]);
      page.before = earlier.before;
    }
    return page;
  };
  return {
    element,
    key: () => JSON.stringify(wanted),
    /** @param {string} route @param {Query} query */
    read: (route, query) => (clear.hidden ? null : search(route, query)),
  };
}

/** Each family, such as `march`, with its kinds under it. @param {string[]} kinds @param {string | null} chosen */
function kindOptions(kinds, chosen) {
  const option = (/** @type {string} */ value, /** @type {string} */ label) =>
    h("option", { value, selected: value === chosen }, label);
  const families = kinds.filter((kind) => !kind.includes("."));
  const groups = families.map((family) => {
    const own = kinds.filter((kind) => kind.startsWith(`${family}.`));
    const options = own.map((kind) => option(kind, `${title(family)}: ${words(kind.slice(family.length + 1))}`));
    return own.length > 1 && h("optgroup", { label: title(family) }, options);
  });
  return [option("", "Any kind"), ...families.map((family) => option(family, title(family))), ...groups];
}
