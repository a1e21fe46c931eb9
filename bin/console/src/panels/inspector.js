// The operator's inspector: any value of the world, and why it is what it is.

import { keep, linked } from "../desk/link.js";
import { lordSheet, rename } from "../desk/lords.js";
import { explain, viewsOf } from "../desk/value.js";
import { whenForm } from "../desk/when.js";
import { button, h } from "../page/dom.js";
import { live } from "../page/live.js";
import { messageOf } from "../page/sheet.js";
import { figure, title } from "../page/words.js";
import { pathOf } from "../shard/api.js";
import { actions, nothing } from "./parts.js";
import { watch } from "./reports.js";

/** @import { Session } from "../shard/session.js" */

const PAGE = 300;
const BRANCHES = [
  "lords",
  "villages",
  "armies",
  "sites",
  "forts",
  "provinces",
  "houses",
  "matches",
  "battles",
  "tournament",
  "season",
  "rules",
];

/**
 * What is at a path. The long lists at the top come from the map, and not from reading all that they hold.
 * @param {Session} session
 * @param {string[]} path
 */
async function valueAt(session, path) {
  const list = path.length ? new Map(Object.entries(session.names())).get(path.join("/")) : BRANCHES;
  return list ? Object.fromEntries(list.map((name) => [name, undefined])) : session.read(`state/${pathOf(path)}`);
}

/** @param {unknown} value */
function brief(value) {
  if (value === undefined) return "›";
  if (value === null || typeof value !== "object") return typeof value === "number" ? figure(value) : String(value);
  const size = Object.keys(value).length;
  return `${size} ${size === 1 ? "entry" : "entries"} ›`;
}

/** @param {Session} session */
export function inspectorPanel(session) {
  const partsOf = (/** @type {string} */ text) =>
    text
      .split("/")
      .map((part) => part.trim())
      .filter(Boolean);
  let [path, most] = [partsOf(linked("path") ?? ""), PAGE];
  const typed = h("input", {
    "aria-label": "Path",
    placeholder: "A path, such as lords/alice/gold",
    value: path.join("/"),
  });
  const body = h("div");
  /** @param {string[]} to */
  const open = (to) => {
    [path, most] = [to, PAGE];
    typed.value = to.join("/");
    refresh(true);
  };
  /** @param {string[]} at @param {unknown} value */
  const entry = (at, value, label = at.at(-1)) => {
    const isLeaf = value === null || (value !== undefined && typeof value !== "object");
    const content = [h("bdi", {}, label), h("bdi", { class: isLeaf ? "value" : "quiet" }, brief(value))];
    return button(content, () => (isLeaf ? explain(session, at) : open(at)), {
      class: "entry",
      title: isLeaf ? "Why?" : null,
    });
  };
  const showMore = () => {
    most += PAGE;
    refresh(true);
  };
  const refresh = live(body, async () => {
    const here = path;
    keep({ path: here.join("/") });
    const crumbs = ["world", ...here].map((part, n) => [
      n > 0 && " / ",
      button(h("bdi", {}, part), () => open(here.slice(0, n)), { class: "link" }),
    ]);
    const top = [
      h("p", { class: "crumbs" }, crumbs),
      here.length > 1 &&
        !here.includes("*") &&
        actions(
          viewsOf(session, here).map((view) =>
            button(view === "why" ? "Why?" : title(view), () => explain(session, here, { view }), { class: "small" }),
          ),
          deeds(session, here),
        ),
    ];
    try {
      const value = await valueAt(session, here);
      if (value === null || typeof value !== "object") return [top, entry(here, value)];
      const all = Object.entries(value);
      const rest = all.length > most && button(`${figure(all.length - most)} more`, showMore, { class: "more" });
      // What a `*` matches is listed by its whole path.
      const below = (/** @type {string} */ key) => (here.includes("*") ? key.split("/") : [...here, key]);
      return [top, all.slice(0, most).map(([key, inner]) => entry(below(key), inner, key)), rest];
    } catch (error) {
      return [top, nothing(messageOf(error))];
    }
  });
  typed.addEventListener("keydown", (event) => event.key === "Enter" && open(partsOf(typed.value)));
  session.on("inspect", open);
  return { element: h("div", { class: "inspector" }, whenForm(session), typed, body), refresh };
}

/** What the operator can do to a whole thing. @param {Session} session @param {string[]} path */
function deeds(session, [collection, name, ...below]) {
  if (name === undefined || below.length) return [];
  const kind = collection === "villages" ? "village" : collection === "houses" && "house";
  return [
    collection === "lords" && button("Manage", () => lordSheet(session, name), { class: "small" }),
    kind && button("Rename", () => rename(session, kind, name), { class: "small" }),
    collection === "battles" && button("Watch", () => watch(session, Number(name)), { class: "small" }),
  ];
}
