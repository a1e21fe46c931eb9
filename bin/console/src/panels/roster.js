// The commanders and companies of an army or a garrison.

import { bookOf } from "../guide/book.js";
import { rulesButton } from "../guide/chapter.js";
import { confirm } from "../orders/form.js";
import { formRegiments, grantTitle, promote } from "../orders/officers.js";
import { button, h } from "../page/dom.js";
import { figure, noun, title, words } from "../page/words.js";
import { numbersOf } from "./askable.js";
import { holdingSheet } from "./holding-sheet.js";
import { actions, facts, nothing, titled, until } from "./parts.js";

/** @import { Book } from "../guide/book.js" */
/** @import { Session, Subject } from "../shard/session.js" */
/** @typedef {{ session: Session, book: Book, post: Record<string, string> } & ReturnType<typeof numbersOf>} Roll */

/** @param {Session} session @param {Subject} subject */
export async function showRoster(session, subject) {
  const book = await bookOf(session);
  const post = { [subject.collection === "armies" ? "army" : "village"]: subject.name };
  holdingSheet(session, `The troops of ${subject.name}`, subject, (seen) => {
    const roll = { session, book, post, ...numbersOf(session, subject, seen) };
    const regiments = seen.regiments.filter(Boolean).map(words).join(", ");
    return [
      seen.leaders.map((/** @type {any} */ it, /** @type {number} */ place) => leader(roll, it, place)),
      seen.leaders.length ? rulesButton(session, "Commanders") : nothing("There is no commander here."),
      seen.companies.map((/** @type {any} */ it, /** @type {number} */ place) => company(roll, it, place)),
      facts([["Regiments", regiments]]),
      seen.companies.length > 1 && actions(order(session, "Form regiments", () => formRegiments(session, post))),
    ];
  });
}

/** @param {Session} session @param {string} label @param {() => unknown} open */
const order = (session, label, open) => session.canCommand && button(label, open, { class: "small" });

/** Traits by name, each with what it does. @param {Book} book @param {string} list @param {string[]} keys */
const traits = (book, list, keys) =>
  keys.length > 0 &&
  keys.map((key) => h("p", {}, title(key), " ", h("small", { class: "quiet" }, book.entry(list, key)?.text)));

/** @param {Roll} roll @param {any} leader @param {number} place */
function leader({ session, book, post, number }, leader, place) {
  const { name, unit, level, defiant_until } = leader;
  const amount = (/** @type {string} */ key) => number(["leaders", place, key], figure(leader[key]), name);
  const command = { command: "arrange", ...post, commander: name };
  return titled(
    [h("bdi", {}, name), h("small", {}, `${title(level)} ${words(unit)}${place ? "" : ", in command"}`)],
    facts([
      ["Loyalty", [amount("loyalty"), " in 100"]],
      ["Defiant", defiant_until && h("span", { class: "bad" }, `Thinks again ${until(session, defiant_until)}`)],
      ["Skill", ["Command ", amount("command"), ", rally ", amount("rally")]],
      ["Experience", amount("xp")],
      ["Nature", traits(book, "attributes", leader.attributes)],
      ["Promotions", traits(book, "leader_promotions", leader.promotions)],
      ["Titles", traits(book, "titles", leader.titles)],
    ]),
    actions(
      place > 0 &&
        order(session, "Put in command", () => confirm(session, `Put ${name} in command`, command, "Appoint")),
      leader.promotions_due > 0 && order(session, "Promote", () => promote(session, { ...post, leader: name }, leader)),
      order(session, "Grant a title", () => grantTitle(session, post, leader)),
    ),
  );
}

/** @param {Roll} roll @param {any} company @param {number} place */
function company({ session, book, post, number }, company, place) {
  const { unit, level, morale, slot, regiment } = company;
  const amount = (/** @type {string} */ key) =>
    number(["companies", place, key], figure(company[key]), `${title(unit)} company`);
  const first = { command: "arrange", ...post, companies: [place] };
  return titled(
    [
      h("span", {}, amount("men"), ` ${title(noun(company.men, unit))}`),
      h("small", {}, slot && `Regiment ${regiment + 1}, place ${slot}`),
    ],
    facts([
      [
        "Level",
        [
          title(level),
          ", experience ",
          amount("xp"),
          morale !== null && ", morale ",
          morale !== null && amount("morale"),
        ],
      ],
      ["Promotions", traits(book, "promotions", company.promotions)],
    ]),
    actions(
      company.promotions_due > 0 &&
        order(session, "Promote", () => promote(session, { ...post, company: place }, company)),
      place > 0 &&
        slot &&
        order(session, "Put first", () => confirm(session, `Put the ${words(unit)} company first`, first)),
    ),
  );
}
