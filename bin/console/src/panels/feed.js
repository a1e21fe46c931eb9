// What is happening, newest first.

import { keep, linked } from "../desk/link.js";
import { choices } from "../orders/fields.js";
import { button, h } from "../page/dom.js";
import { moment } from "../page/words.js";
import { subjectsOf } from "../shard/session.js";
import { pager } from "./pager.js";
import { watch } from "./reports.js";

/** @import { Brief, Session } from "../shard/session.js" */
/** @import { Sieve } from "./pager.js" */
/** @typedef {{ records: Brief[], before: number | null }} Page */
/** @typedef {{ record: Brief, moves: number }} Entry A record, and how many earlier moves of its match it stands for. */

/** Entries to a page, and lines of an entry that show before it is unfolded. */
const [PAGE, LINES] = [40, 5];
/** The most records that are read for one page, however many of them are moves. */
const MOST_READ = 1000;

/** The match in which a record is only a move. @param {Brief} record */
const moveIn = ({ events }) => (events.every(({ kind }) => kind === "matches.moved") ? events[0]?.match : undefined);

/** One entry for each record, but only one for all the moves of a match. @param {Brief[]} records */
function entriesOf(records) {
  /** @type {Map<string, Entry>} */
  const playing = new Map();
  return records.flatMap((record) => {
    const match = moveIn(record);
    const latest = match === undefined ? undefined : playing.get(match);
    if (latest) latest.moves++;
    // What comes before the end of a match is not of the next one to have its name.
    for (const event of record.events) if (event.kind === "matches.closed") playing.delete(event.match ?? "");
    const entry = { record, moves: 0 };
    if (match !== undefined && !latest) playing.set(match, entry);
    return latest ? [] : [entry];
  });
}

/**
 * Reads a full page, or brings up to date one that has been read.
 * @param {(query: { limit: number, before: number | null, after?: number }) => Promise<Page>} read
 * @param {number | null} before
 * @param {Page | undefined} known
 * @returns {Promise<Page>}
 */
async function readPage(read, before, known) {
  let page = await read({ limit: PAGE, before, after: known?.records[0]?.seq });
  if (known && page.before === null) page = { records: [...page.records, ...known.records], before: known.before };
  while (page.before !== null && page.records.length < MOST_READ && entriesOf(page.records).length < PAGE / 2) {
    const more = await read({ limit: 5 * PAGE, before: page.before });
    page = { records: [...page.records, ...more.records], before: more.before };
  }
  const beyond = entriesOf(page.records)[PAGE]?.record ?? page.records[MOST_READ];
  return beyond ? { records: page.records.slice(0, page.records.indexOf(beyond)), before: beyond.seq + 1 } : page;
}

/** @param {Session} session @param {Sieve} [sieve] */
export function feedPanel(session, sieve) {
  const kinds = [{ key: "headlines" }, { key: "everything" }];
  const first = kinds.find(({ key }) => key === linked("feed")) ?? kinds[session.isOperator ? 0 : 1];
  const kind = choices(kinds, first.key);
  kind.element.addEventListener("input", () => keep({ feed: kind.read() }));
  /** @type {{ asked?: string, page?: Page }} */
  let shown = {};
  /** The records whose every line has been asked for. @type {Set<number>} */
  const unfolded = new Set();
  /** @param {number | null} before */
  const read = async (before) => {
    const route = kind.read() === "headlines" ? "headlines" : "feed";
    const asked = JSON.stringify([route, before, session.at, session.as]);
    const sifted = sieve?.read(route, { limit: PAGE, before });
    const known = shown.asked === asked && shown.page?.records.length ? shown.page : undefined;
    /** @type {Page} */
    const page = await (sifted ?? readPage((query) => session.read(route, query), before, known));
    shown = sifted ? {} : { asked, page };
    const entries = entriesOf(page.records).map((it) => entry(session, it, unfolded));
    const otherwise = sifted ? "Nothing matches." : "Nothing has happened yet.";
    return { entries: entries.length > 0 && h("ol", {}, entries), earlier: page.before, otherwise };
  };
  const { list, refresh } = pager(session, read, () => `${kind.read()} ${sieve?.key()}`);
  for (const control of [kind.element, sieve?.element]) control?.addEventListener("input", () => refresh(true));
  return { element: h("div", { class: "feed" }, kind.element, sieve?.element, list), refresh, showsOthers: true };
}

/**
 * All of one record's news, the weightiest first.
 * @param {Session} session
 * @param {Entry} entry
 * @param {Set<number>} unfolded
 */
function entry(session, { record, moves }, unfolded) {
  const [{ seq, time, events }, subjects] = [record, subjectsOf(record)];
  const lord = subjects.find(({ collection }) => collection === "lords")?.name;
  const locate = () =>
    session.select(subjects.find((subject) => subject.collection !== "lords" && session.find(subject)) ?? null, true);
  const when = session.isOperator
    ? button(moment(time), () => session.travel(`${seq}`), { class: "link", title: `Go to record ${seq}` })
    : moment(time);
  const lines = events
    .toSorted((a, b) => b.weight - a.weight)
    .map(({ text, battle, weight }) =>
      h(
        "div",
        { class: `line weight-${weight}` },
        h("p", { onclick: subjects.length > 0 && locate }, text, moves > 0 && ` (and ${moves} earlier)`),
        battle && button("Watch", () => watch(session, battle), { class: "small" }),
      ),
    );
  const rest = lines.splice(lines.length > LINES + 1 ? LINES : lines.length);
  const ontoggle = (/** @type {ToggleEvent} */ { newState }) => unfolded[newState === "open" ? "add" : "delete"](seq);
  return h(
    "li",
    { class: events.some(({ battle }) => battle) && "battle", style: lord && `border-color: ${session.dye(lord)}` },
    h("time", {}, when),
    lines,
    rest.length > 0 &&
      h("details", { open: unfolded.has(seq), ontoggle }, h("summary", {}, `${rest.length} more`), rest),
  );
}
