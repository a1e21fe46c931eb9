// The operator's inspector: any value of the world, and why it is what it is.

import { button, h } from "../page/dom.js";
import { live } from "../page/live.js";
import { sheet } from "../page/sheet.js";
import { figure, moment } from "../page/words.js";
import { pathOf } from "../shard/api.js";
import { actions, facts, nothing } from "./parts.js";
import { watch } from "./reports.js";

/** @import { Session } from "../shard/session.js" */
/** @typedef {{ seq: number, time: number, text: string, sentences: string[], battles: number[] }} Told */

const MOST_LISTED = 300;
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
  "rules",
];

/**
 * What is at a path. The long lists at the top come from the map, and not from reading all that they hold.
 * @param {Session} session
 * @param {string[]} path
 */
async function valueAt(session, path) {
  const { realm, atlas } = session;
  const unread = (/** @type {(string | { name: string })[]} */ list) =>
    Object.fromEntries(list.map((entry) => [typeof entry === "string" ? entry : entry.name, undefined]));
  const lists = new Map(
    Object.entries({
      lords: realm.lords,
      villages: realm.villages,
      armies: realm.armies,
      sites: realm.sites,
      forts: realm.forts,
      provinces: atlas.names,
    }),
  );
  const list = path.length ? lists.get(path.join("/")) : BRANCHES;
  return list ? unread(list) : session.read(`state/${pathOf(path)}`);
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
  /** @type {string[]} */
  let path = [];
  const typed = h("input", { "aria-label": "Path", placeholder: "A path, such as lords/alice/gold" });
  const body = h("div");
  /** @param {string[]} to */
  const open = (to) => {
    path = to;
    typed.value = to.join("/");
    refresh(true);
  };
  /** @param {string[]} at @param {unknown} value */
  const entry = (at, value) => {
    const isLeaf = value === null || (value !== undefined && typeof value !== "object");
    const content = [h("bdi", {}, at.at(-1)), h("bdi", { class: isLeaf ? "value" : "quiet" }, brief(value))];
    return button(content, () => (isLeaf ? explain(session, at) : open(at)), {
      class: "entry",
      title: isLeaf ? "Why?" : null,
    });
  };
  const refresh = live(body, async () => {
    const here = path;
    const crumbs = ["world", ...here].map((part, n) => [
      n > 0 && " / ",
      button(h("bdi", {}, part), () => open(here.slice(0, n)), { class: "link" }),
    ]);
    const top = [
      h("p", { class: "crumbs" }, crumbs),
      here.length > 1 && actions(button("Why?", () => explain(session, here), { class: "small" })),
    ];
    try {
      const value = await valueAt(session, here);
      if (value === null || typeof value !== "object") return [top, entry(here, value)];
      const all = Object.entries(value);
      const rest =
        all.length > MOST_LISTED && nothing(`${figure(all.length - MOST_LISTED)} more: type a name in the path.`);
      return [top, all.slice(0, MOST_LISTED).map(([key, inner]) => entry([...here, key], inner)), rest];
    } catch (error) {
      return [top, nothing(/** @type {Error} */ (error).message)];
    }
  });
  typed.addEventListener("keydown", (event) => event.key === "Enter" && open(typed.value.split("/").filter(Boolean)));
  session.on("inspect", open);
  return { element: h("div", { class: "inspector" }, typed, body), refresh };
}

/**
 * Shows the record that last changed a value, and the chain behind it.
 * @param {Session} session
 * @param {string[]} path
 */
async function explain(session, path) {
  const why = await session.api.get(`why/${pathOf(path)}`, { at: session.at });
  const shown = (/** @type {unknown} */ value) => (value == null ? "nothing" : brief(value).replace(" ›", ""));
  /** @param {Told} record */
  const item = ({ seq, time, text, sentences, battles }) => {
    const go = () => {
      close();
      session.travel(`${seq}`);
    };
    return h(
      "li",
      {},
      button(`Record ${figure(seq)} · ${moment(time)}`, go, { class: "link", title: "Go to this moment" }),
      h("p", {}, text),
      sentences.slice(0, 8).map((sentence) => h("p", { class: "quiet" }, sentence)),
      actions(
        battles.map((battle) => button(`Watch battle ${battle}`, () => watch(session, battle), { class: "small" })),
      ),
    );
  };
  const content = h(
    "div",
    { class: "why" },
    facts([
      ["Value", shown(why.value)],
      ["Last change", `${shown(why.before)} → ${shown(why.after)}`],
    ]),
    why.course.length > 0 && [
      h("h3", {}, "Since then it has run on a course set by"),
      h("ol", {}, why.course.map(item)),
    ],
    h("h3", {}, "What changed it, and what led to that"),
    h("ol", {}, why.chain.map(item)),
    why.chain_goes_on && h("p", { class: "quiet" }, `The chain goes on at record ${figure(why.chain_goes_on)}.`),
  );
  /** @type {{ close: () => void }} */
  const { close } = sheet(`Why: ${path.join(" / ")}`, "narrow", content);
}
