// What is happening, newest first.

import { choices } from "../orders/fields.js";
import { button, h } from "../page/dom.js";
import { live } from "../page/live.js";
import { moment } from "../page/words.js";
import { nothing } from "./parts.js";
import { watch } from "./reports.js";

/** @import { Brief, Session } from "../shard/session.js" */
/** @typedef {{ records: Brief[], before: number | null }} Page */

const PAGE = 40;

/** A page with the news that has come since put on top. @param {Page | null | undefined} known @param {Page} newer */
function extended(known, newer) {
  if (!known || newer.before !== null) return newer;
  const records = [...newer.records, ...known.records];
  if (records.length <= PAGE) return { records, before: known.before };
  return { records: records.slice(0, PAGE), before: records[PAGE - 1].seq };
}

/** @param {Session} session */
export function feedPanel(session) {
  const list = h("div");
  const kind = choices([{ key: "headlines" }, { key: "everything" }], session.isOperator ? "headlines" : "everything");
  kind.element.addEventListener("input", () => turn(null));
  const element = h("div", { class: "feed" }, kind.element, list);
  /** Where the page being read ends; null for the latest. @type {number | null} */
  let before = null;
  /** @type {{ asked?: string, page?: Page }} */
  let shown = {};
  /** @param {number | null} to */
  const turn = (to) => {
    before = to;
    element.parentElement?.scrollTo(0, 0);
    refresh(true);
  };
  const refresh = live(list, async () => {
    const route = kind.read() === "headlines" ? "headlines" : "feed";
    const asked = JSON.stringify([route, before, session.at, session.as]);
    const known = shown.asked === asked ? shown.page : null;
    const after = known?.records[0]?.seq;
    const page = extended(known, await session.read(route, { limit: PAGE, before, after }));
    shown = { asked, page };
    const entries = page.records.map((record) => entry(session, record)).filter(Boolean);
    return [
      before !== null && button("Back to the latest", () => turn(null), { class: "more" }),
      entries.length ? h("ol", {}, entries) : nothing("Nothing has happened yet."),
      page.before !== null && button("Earlier", () => turn(page.before), { class: "more" }),
    ];
  });
  session.on("lens", () => (before = null));
  return { element, refresh, showsOthers: true };
}

/**
 * One record: its battle or else its first line, and how much more it holds.
 * @param {Session} session
 * @param {Brief} record
 */
function entry(session, { seq, time, events, about = [] }) {
  const told = events.filter(({ text }) => text);
  const lead = told.find(({ battle }) => battle) ?? told[0];
  if (!lead) return null;
  const { battle, text } = lead;
  const subjects = about.map((path) => path.split("/")).map(([collection, name]) => ({ collection, name }));
  const lord = subjects.find(({ collection }) => collection === "lords")?.name;
  const locate = () =>
    session.select(subjects.find((subject) => subject.collection !== "lords" && session.find(subject)) ?? null, true);
  const when = session.isOperator
    ? button(moment(time), () => session.travel(`${seq}`), { class: "link", title: `Go to record ${seq}` })
    : moment(time);
  return h(
    "li",
    { class: battle ? "battle" : null, style: lord && `border-color: ${session.dye(lord)}` },
    h("time", {}, when),
    h(
      "p",
      {
        onclick: locate,
        title: told
          .map((event) => event.text)
          .slice(0, 12)
          .join("\n"),
      },
      text,
    ),
    battle && button("Watch", () => watch(session, battle), { class: "small" }),
  );
}
