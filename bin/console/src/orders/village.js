// What a village can be told to do with its men and its goods.

import { bookOf } from "../guide/book.js";
import { rulesButton } from "../guide/chapter.js";
import { h, select } from "../page/dom.js";
import { figure, title, words } from "../page/words.js";
import { chips, facts } from "../panels/parts.js";
import { amounts, choices, field, portrait, priced, troopCounts } from "./fields.js";
import { chooseSheet, orderSheet } from "./form.js";

/** @import { Entry } from "../guide/book.js" */
/** @import { Session } from "../shard/session.js" */

/** A village and its lord, what it has to spend, and a line that shows it. @param {Session} session @param {string} village */
async function survey(session, village) {
  const [seen, lord, book] = await Promise.all([
    session.state("villages", village),
    session.state("lords", session.lord ?? ""),
    bookOf(session),
  ]);
  /** @type {Record<string, number>} */
  const means = { gold: lord.gold, ...seen.stores };
  return { seen, lord, book, means, purse: facts([["You have", chips(means)]]) };
}

/** What a village cannot have yet, and what each still needs. @param {Entry[]} entries @param {any} seen @param {any} lord */
function withheld(entries, seen, lord) {
  const lines = entries.flatMap(({ key, needs }) => {
    const unmet = needs.filter((need) => !seen.buildings[need] && !lord.research.includes(need));
    return unmet.length ? h("p", {}, `${title(key)} needs ${unmet.map(words).join(" and ")}.`) : [];
  });
  return lines.length > 0 && h("details", { class: "quiet" }, h("summary", {}, "Others, and what they need"), lines);
}

/** The facts that tell one unit from another. @param {Entry} unit */
const inBrief = ({ facts }) => facts.slice(0, 3).map(([label, value]) => ` ${label} ${value}.`);

/** @param {Session} session @param {string} village */
export async function recruit(session, village) {
  const { seen, lord, book, purse } = await survey(session, village);
  const units = book.entries("units");
  const row = (/** @type {Entry} */ unit) => ({
    key: unit.key,
    picture: portrait(session, unit.key),
    note: h("span", { class: "price" }, priced(unit)),
    more: [unit.text, ...inBrief(unit)],
  });
  const troops = amounts(units.filter(({ key }) => seen.offers.recruit.includes(key)).map(row));
  const read = () =>
    troops.isEmpty() ? "Choose whom to train." : { command: "recruit", village, troops: troops.read() };
  const fields = [purse, troops.element, withheld(units, seen, lord), rulesButton(session, "Soldiers")];
  orderSheet(session, `Recruit in ${village}`, { fields, read, verb: "Recruit" });
}

/** For each command: the rule book's list, and the order's field. */
const WORKS = { build: ["buildings", "building"], research: ["research", "topic"] };

/** @param {Session} session @param {"build" | "research"} command @param {string} village */
export async function undertake(session, command, village) {
  const [list, key] = WORKS[command];
  const { seen, lord, book, means, purse } = await survey(session, village);
  chooseSheet(session, `${title(command)} in ${village}`, {
    entries: book.entries(list).filter(({ key }) => seen.offers[command].includes(key)),
    order: (chosen) => ({ command, village, [key]: chosen }),
    verb: title(command),
    means,
    above: purse,
    below: withheld(book.entries(list), seen, lord),
  });
}

/** @param {Session} session @param {string} village */
export async function playCard(session, village) {
  const { lord, book, means, purse } = await survey(session, village);
  chooseSheet(session, "Play a card", {
    entries: book.entries("cards").filter(({ key }) => !(key in lord.cards)),
    order: (card) => ({ command: "play_card", village, card }),
    verb: "Play",
    means,
    above: purse,
  });
}

/** @param {Session} session @param {string} village @param {any} seen */
export function dismiss(session, village, seen) {
  const troops = troopCounts(session, seen.troops);
  const read = () => (troops.isEmpty() ? "Choose who goes." : { command: "dismiss", village, troops: troops.read() });
  orderSheet(session, `Dismiss from ${village}`, { fields: [troops.element], read, verb: "Dismiss" });
}

/** @param {Session} session @param {string} village @param {any} seen */
export function sally(session, village, seen) {
  const troops = troopCounts(session, seen.troops, "at home", seen.troops);
  const camps = session.realm.armies.filter(({ camped, target }) => camped && target === village);
  const against = select(camps.map(({ name }) => name));
  const read = () =>
    troops.isEmpty()
      ? "Choose who goes."
      : { command: "sally", village, troops: troops.read(), against: against.value || undefined };
  const fields = [camps.length > 0 && field("Against", against), troops.element];
  orderSheet(session, `Sally from ${village}`, { fields, read, verb: "Sally" });
}

/** @param {Session} session @param {string} village */
export async function trade(session, village) {
  const { seen, book, purse } = await survey(session, village);
  const goods = book.entries("goods").map(({ key, text }) => ({ key, note: text }));
  const held = goods.map((good) => ({ ...good, most: seen.stores[good.key] })).filter(({ most }) => most);
  const sides = { sell: amounts(held), buy: amounts(goods, 100) };
  const way = choices([{ key: "sell" }, { key: "buy" }], "sell");
  const rows = h("div", { class: "muster" }, sides.sell.element);
  const chosen = () => (way.read() === "sell" ? sides.sell : sides.buy);
  way.element.addEventListener("input", () => rows.replaceChildren(...chosen().element));
  const read = () =>
    chosen().isEmpty() ? `Choose what to ${way.read()}.` : { command: "trade", village, [way.read()]: chosen().read() };
  orderSheet(session, `Trade in ${village}`, { fields: [purse, way.element, rows], read, verb: "Trade" });
}

/** @param {Session} session @param {string} from */
export async function sendCart(session, from) {
  const { lord, means } = await survey(session, from);
  const friends = lord.house ? await session.state("houses", lord.house, "members") : [session.lord];
  const villages = session.realm.villages.filter((it) => it.name !== from && friends.includes(session.lordOf(it)));
  const to = select(villages.map((it) => [it.name, `${it.name} · ${session.lordOf(it)}`]));
  const goods = amounts(
    Object.entries(means).flatMap(([key, most]) => (most ? { key, most, note: `${figure(most)} to hand` } : [])),
  );
  const read = () => {
    if (!to.value) return "A cart goes to another village of yours, or of your house, and there is none.";
    return goods.isEmpty() ? "Choose what it carries." : { command: "cart", from, to: to.value, goods: goods.read() };
  };
  const room = facts([
    ["Carts free", lord.free_carts],
    ["Each takes", figure(session.rules.carts.load)],
  ]);
  const fields = to.value ? [field("To", to), room, goods.element] : [];
  orderSheet(session, `A cart from ${from}`, { fields, read, verb: "Send" });
}
