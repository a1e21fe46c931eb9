// Where gold, goods, men or Renown came from and went.

import { button, h } from "../page/dom.js";
import { figure, moment, noun, title } from "../page/words.js";
import { actions, nothing } from "../panels/parts.js";
import { pathOf } from "../shard/api.js";
import { overPeriod, signed } from "./amounts.js";
import { stamp } from "./records.js";

/** @import { Session } from "../shard/session.js" */
/** @import { Period } from "./amounts.js" */
/** @import { Question } from "./value.js" */
/**
 * @typedef {{ opening: number, closing: number, by_reason: Record<string, number>,
 *   by_counterparty: Record<string, number> }} Sums
 */
/**
 * @typedef {{ seq: number | null, time: number, path: string, amount: number, balance: number, reason: string,
 *   counterparty: string | null, counterparty_lord: string | null }} Entry
 */

const PAGE = 200;
/** Values that say how a store changes or what it can hold, and so lead to its ledger. */
const OF_A_STORE = ["rates", "production", "upkeep", "room"];

/** The path of the ledger that accounts for a value or a thing, if one does. @param {Session} session @param {string[]} path */
export function ledgerOf({ kinds: { ledgers } }, path) {
  const [top, name, key, ...below] = path;
  if (name === undefined || !Object.hasOwn(ledgers, top)) return null;
  if (key === undefined) return path;
  if (OF_A_STORE.includes(key) && ["lords", "villages"].includes(top))
    return top === "lords" ? [top, name, "gold"] : below[0] === "gold" ? null : [top, name, "stores", ...below];
  if (key === "men") return [top, name, "troops"];
  // Prisoners are shown by whose they are, and booked only by unit.
  if (key === "prisoners") return [top, name, key, ...below.slice(2)];
  return ledgers[top].includes(key) && below.length <= 1 ? path : null;
}

/** @param {Question} question */
export function ledgerView(question) {
  const { session, as } = question;
  /** For a period, the records after which its later pages open. @type {WeakMap<Period, number[]>} */
  const turned = new WeakMap();
  return overPeriod(question, session.kinds.ledgers[question.path[0]], async (period, redraw) => {
    const { start, to } = period;
    const pages = turned.get(period) ?? [];
    const turn = (/** @type {number[]} */ pages) => () => {
      turned.set(period, pages);
      redraw();
    };
    const from = pages.at(-1) ?? (start ? `${start}ms` : null);
    const query = { from, to, as, by: "counterparty", entries: true, limit: PAGE };
    const ledger = await session.api.get(`ledger/${pathOf(ledgerOf(session, period.path) ?? [])}`, query);
    /** @type {Entry[]} */
    const entries = ledger.entries;
    // The last record's movements may have been cut short, so the next page opens before it.
    const next = Math.max((entries.findLast(({ seq }) => seq)?.seq ?? 0) - 1, ledger.from.seq + 1);
    /** @type {[string, Sums][]} */
    const accounts = ledger.accounts ? Object.entries(ledger.accounts) : [[ledger.path, ledger]];
    return [
      h("p", { class: "quiet" }, `From ${moment(ledger.from.time)} to ${moment(ledger.to.time)}`),
      accounts.length > 0 && sums(accounts, "by_reason", title),
      Object.keys(ledger.by_counterparty).some((party) => party !== "/nobody") && [
        h("h3", {}, "With whom"),
        sums(accounts, "by_counterparty", (party) => (party.startsWith("/") ? title(party.slice(1)) : party)),
      ],
      h("h3", {}, "Movements"),
      entries.length
        ? h(
            "table",
            { class: "movements" },
            entries.map((entry) => movement(session, entry, accounts.length > 1)),
          )
        : nothing("Nothing moved in this time."),
      actions(
        pages.length > 0 && button("Earlier", turn(pages.slice(0, -1))),
        ledger.entries_left_out > 0 && button(`${figure(ledger.entries_left_out)} later`, turn([...pages, next])),
      ),
    ];
  });
}

/** The good or unit of an account. @param {string} path */
const itemOf = (path) => path.slice(path.lastIndexOf("/") + 1);

/**
 * A column for each account, from its opening to its closing.
 * @param {[string, Sums][]} accounts @param {"by_reason" | "by_counterparty"} by @param {(key: string) => string} label
 */
function sums(accounts, by, label) {
  const row = (/** @type {string} */ name, /** @type {(sums: Sums) => string} */ cell, total = false) =>
    h(
      "tr",
      { class: total ? "total" : null },
      h("th", {}, name),
      accounts.map(([, sums]) => h("td", {}, cell(sums))),
    );
  const keys = new Set(accounts.flatMap(([, sums]) => Object.keys(sums[by])));
  const table = h(
    "table",
    { class: "sums" },
    h(
      "tr",
      {},
      h("td"),
      accounts.map(([path]) => h("th", { scope: "col" }, title(itemOf(path)))),
    ),
    row("Opening", ({ opening }) => figure(opening), true),
    [...keys].map((key) => row(label(key), (sums) => (Object.hasOwn(sums[by], key) ? signed(sums[by][key]) : ""))),
    row("Closing", ({ closing }) => figure(closing), true),
  );
  return h("div", { class: "scrolls" }, table);
}

/** @param {Session} session @param {Entry} entry @param {boolean} isOneOfMany */
function movement(session, entry, isOneOfMany) {
  const { path, amount, balance, reason, counterparty, counterparty_lord } = entry;
  const others = [...new Set([counterparty && itemOf(counterparty), counterparty_lord])].filter(Boolean);
  return h(
    "tr",
    {},
    h("td", { class: "quiet" }, stamp(session, entry)),
    h("td", {}, title(reason), others.length > 0 && h("bdi", { class: "quiet" }, ` ${others.join(", ")}`)),
    h("td", { class: amount < 0 ? "bad" : "good" }, signed(amount), isOneOfMany && ` ${noun(amount, itemOf(path))}`),
    h("td", { class: "quiet" }, figure(balance)),
  );
}
