// Orders about who serves how: promotions, titles and regiments.

import { bookOf } from "../guide/book.js";
import { words } from "../page/words.js";
import { amounts } from "./fields.js";
import { chooseSheet, orderSheet } from "./form.js";

/** @import { Session } from "../shard/session.js" */

/**
 * @param {Session} session
 * @param {Record<string, string | number>} who The order's army or village, and its leader or company.
 * @param {{ name?: string, unit: string, promotions: string[] }} seen
 */
export async function promote(session, who, { name, unit, promotions }) {
  const { field, units } = session.rules;
  const suits = (/** @type {string} */ key) =>
    name || !field.promotions[key].classes?.length || field.promotions[key].classes.includes(units[unit].field?.class);
  const entries = (await bookOf(session)).entries(name ? "leader_promotions" : "promotions");
  chooseSheet(session, `Promote ${name ?? `the ${words(unit)} company`}`, {
    entries: entries.filter(({ key }) => !promotions.includes(key) && suits(key)),
    order: (promotion) => ({ command: "promote", ...who, promotion }),
    verb: "Promote",
  });
}

/** @param {Session} session @param {Record<string, string>} post @param {{ name: string, titles: string[] }} leader */
export async function grantTitle(session, post, { name, titles }) {
  chooseSheet(session, `A title for ${name}`, {
    entries: (await bookOf(session)).entries("titles").filter(({ key }) => !titles.includes(key)),
    order: (title) => ({ command: "grant_title", ...post, leader: name, title }),
    verb: "Grant",
  });
}

/** @param {Session} session @param {Record<string, string>} post */
export async function formRegiments(session, post) {
  const kinds = (await bookOf(session)).entries("regiments");
  const wanted = amounts(
    kinds.map(({ key, text, facts }) => ({
      key,
      note: "",
      more: [text, ...facts.map((fact) => ` ${fact.join(": ")}.`)],
    })),
    1,
  );
  const read = () => {
    // No army has this many, and the shard says which companies are lacking.
    const each = Object.entries(wanted.read()).map(([key, length]) =>
      Array.from({ length: Math.min(length, 100) }, () => key),
    );
    return wanted.isEmpty() ? "Choose the regiments." : { command: "arrange", ...post, regiments: each.flat() };
  };
  orderSheet(session, "Form regiments", { fields: [wanted.element], read, verb: "Form" });
}
