// Finding a lord, a place or an army by part of its name. The operator finds whatever has ever had one.

import { MOST_NAMES, lookUpAsTyped } from "../desk/names.js";
import { explain } from "../desk/value.js";
import { button, fill, h } from "../page/dom.js";
import { moment } from "../page/words.js";

/** @import { Named } from "../desk/names.js" */
/** @import { Session, Subject } from "../shard/session.js" */

const MOST_FOUND = 8;

/** @type {Record<string, string>} */
export const SINGULAR = {
  lords: "lord",
  villages: "village",
  armies: "army",
  sites: "site",
  forts: "fort",
  provinces: "province",
  houses: "house",
  matches: "match",
  battles: "battle",
};

/** @param {Session} session @param {string} typed @returns {Subject[]} */
function search(session, typed) {
  const all = Object.entries(session.names()).flatMap(([collection, names]) =>
    names.map((name) => ({ collection, name })),
  );
  const place = (/** @type {Subject} */ { name }) => name.toLowerCase().indexOf(typed.toLowerCase());
  return all
    .filter((subject) => place(subject) >= 0)
    .sort((a, b) => place(a) - place(b) || a.name.length - b.name.length)
    .slice(0, MOST_FOUND);
}

/** What to say under that many of all that has existed. @param {number} count */
const remark = (count) =>
  count ? count >= MOST_NAMES && "There may be more: type more of the name." : "Nothing has had such a name.";

/** @param {Session} session */
export function finder(session) {
  const input = h("input", { type: "search", placeholder: "Find…", "aria-label": "Find on the map" });
  const found = h("div", { class: "found" });
  /** @param {Named} named */
  const choose = async ({ collection, name, gone }) => {
    input.value = "";
    // A phone's keyboard would hide the card.
    input.blur();
    fill(found);
    if (collection === "lords" || session.find({ collection, name })) return session.select({ collection, name }, true);
    // Its whole life can be told only from its end.
    if (session.at !== null && (!gone || gone.seq > session.realm.seq)) session.travel(null);
    explain(session, [collection, name]);
  };
  /** @param {Named} named */
  const entry = (named) => {
    const { collection, name, formerly, gone } = named;
    const about = [SINGULAR[collection], gone && `gone ${moment(gone.time)}`, formerly && `was ${formerly}`];
    const content = [h("bdi", {}, name), " ", h("bdi", { class: "quiet" }, about.filter(Boolean).join(", "))];
    return button(content, () => choose(named));
  };
  /** What is on the map, and under it the rest. @param {Named[] | Error | null} ever Null until the shard has said. */
  const show = (ever) => {
    const typed = input.value.trim();
    const battle = session.isOperator && typed.match(/^(?:battle\s*)?(\d+)$/i)?.[1];
    const near = [
      ...(typed ? search(session, typed) : []),
      ...(battle ? [{ collection: "battles", name: battle }] : []),
    ];
    const isNew = (/** @type {Named} */ named) =>
      !near.some(({ collection, name }) => collection === named.collection && name === named.name);
    const all = [...near, ...(Array.isArray(ever) ? ever.filter(isNew) : [])];
    const note = ever instanceof Error ? ever.message : ever && remark(all.length);
    fill(found, all.map(entry), note && h("p", { class: "quiet" }, note));
  };
  input.addEventListener("input", () => show(null));
  if (session.isOperator) lookUpAsTyped(session, input, show);
  input.addEventListener("keydown", (event) => {
    if (event.key !== "Enter") return;
    // Or the same key would press whatever has the focus next.
    event.preventDefault();
    found.querySelector("button")?.click();
  });
  return h("div", { class: "finder" }, input, found);
}
