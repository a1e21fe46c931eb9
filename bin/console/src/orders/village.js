// What a village can be told to do: recruit, build and research.

import { h } from "../page/dom.js";
import { listed, words } from "../page/words.js";
import { chips } from "../panels/parts.js";
import { choices, priced, troopCounts } from "./fields.js";
import { orderSheet } from "./form.js";

/** @import { Session } from "../shard/session.js" */

/** A village, and a line of what it has to spend. @param {Session} session @param {string} village */
async function means(session, village) {
  const [seen, gold] = await Promise.all([
    session.state("villages", village),
    session.state("lords", session.lord ?? "", "gold"),
  ]);
  return { offers: seen.offers, purse: chips({ gold, ...seen.stores }) };
}

/**
 * What a village cannot have yet, and what each needs.
 * @param {[string, { needs?: string[] } | undefined][]} prices
 * @param {string[]} offered
 */
function withheld(prices, offered) {
  const lacking = prices.filter(([key, price]) => price?.needs?.length && !offered.includes(key));
  const line = (/** @type {[string, any]} */ [key, { needs }]) =>
    h("p", {}, `${words(key)}: ${needs.map(words).join(", ")}`);
  return (
    lacking.length > 0 &&
    h("details", { class: "quiet" }, h("summary", {}, "Others, and what they need"), lacking.map(line))
  );
}

/** @param {Session} session @param {string} village */
export async function recruit(session, village) {
  const [{ offers, purse }, { units }] = [await means(session, village), session.rules];
  const troops = troopCounts(
    session,
    offers.recruit.map((/** @type {string} */ unit) => ({ unit, note: priced(units[unit].recruit) })),
  );
  const read = () =>
    Object.keys(troops.read()).length
      ? { command: "recruit", village, troops: troops.read() }
      : "Choose whom to train.";
  const others = withheld(
    Object.entries(units).map(([key, unit]) => [key, unit.recruit]),
    offers.recruit,
  );
  orderSheet(session, `Recruit in ${village}`, { fields: [purse, troops.element, others], read, verb: "Recruit" });
}

/** For each command: the ruleset's table, the key of an entry's price, and the order's field. */
const WORKS = { build: ["buildings", "build", "building"], research: ["research", "study", "topic"] };

/** @param {Record<string, any>} entry */
function benefit({ bonuses = {}, produces = {} }) {
  const gains = Object.entries(bonuses).map(([bonus, share]) => `+${Math.round(share * 100)}% ${words(bonus)}`);
  return [...gains, listed(produces) && `makes ${listed(produces)}`].filter(Boolean).join(", ");
}

/** @param {Session} session @param {"build" | "research"} command @param {string} village */
export async function undertake(session, command, village) {
  const [table, price, key] = WORKS[command];
  const [{ offers, purse }, entries] = [await means(session, village), session.rules[table]];
  const note = (/** @type {string} */ name) =>
    [benefit(entries[name]), priced(entries[name][price])].filter(Boolean).join("\n");
  const choice = choices(offers[command].map((/** @type {string} */ name) => ({ key: name, note: note(name) })));
  const prompt = offers[command].length ? `Choose a ${key}.` : `There is no ${key} to choose just now.`;
  const read = () => (choice.read() ? { command, village, [key]: choice.read() } : prompt);
  const others = withheld(
    Object.entries(entries).map(([name, entry]) => [name, entry[price]]),
    offers[command],
  );
  const verb = command === "build" ? "Build" : "Research";
  orderSheet(session, `${verb} in ${village}`, { fields: [purse, choice.element, others], read, verb });
}
