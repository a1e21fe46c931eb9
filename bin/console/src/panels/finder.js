// Finding a lord, a place or an army by part of its name.

import { button, fill, h } from "../page/dom.js";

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
};

/** @param {Session} session @param {string} typed @returns {Subject[]} */
function search({ realm, atlas }, typed) {
  const named = {
    lords: realm.lords,
    villages: realm.villages,
    armies: realm.armies,
    sites: realm.sites,
    forts: realm.forts,
    provinces: atlas.names,
  };
  const all = Object.entries(named).flatMap(([collection, list]) =>
    list.map((entry) => ({ collection, name: typeof entry === "string" ? entry : entry.name })),
  );
  const place = (/** @type {Subject} */ { name }) => name.toLowerCase().indexOf(typed.toLowerCase());
  return all
    .filter((subject) => place(subject) >= 0)
    .sort((a, b) => place(a) - place(b) || a.name.length - b.name.length)
    .slice(0, MOST_FOUND);
}

/** @param {Session} session */
export function finder(session) {
  const input = h("input", { type: "search", placeholder: "Find…", "aria-label": "Find on the map" });
  const found = h("div", { class: "found" });
  /** @param {Subject} subject */
  const choose = (subject) => {
    input.value = "";
    fill(found);
    session.select(subject, true);
  };
  input.addEventListener("input", () => {
    const subjects = input.value.trim() ? search(session, input.value.trim()) : [];
    fill(
      found,
      subjects.map((subject) =>
        button([h("bdi", {}, subject.name), h("span", { class: "quiet" }, SINGULAR[subject.collection])], () =>
          choose(subject),
        ),
      ),
    );
  });
  input.addEventListener("keydown", (event) => event.key === "Enter" && found.querySelector("button")?.click());
  return h("div", { class: "finder" }, input, found);
}
