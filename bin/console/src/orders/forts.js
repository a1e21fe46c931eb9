// Building, arming and manning forts.

import { bookOf } from "../guide/book.js";
import { rulesButton } from "../guide/chapter.js";
import { select } from "../page/dom.js";
import { standingIn } from "./army.js";
import { field, newName } from "./fields.js";
import { chooseSheet, orderSheet } from "./form.js";

/** @import { Session } from "../shard/session.js" */

/** The village that pays for a fort's work. @param {Session} session */
function payer(session) {
  const villages = session.own("villages").map(({ name }) => name);
  const from = select([["", "The nearest village"], ...villages], "");
  return { element: villages.length > 1 && field("Paid for by", from), read: () => from.value || undefined };
}

/** @param {Session} session @param {string} [where] A province; with none, the lord chooses among their own. */
export async function buildFort(session, where) {
  const { realm, atlas } = session;
  const taken = new Set([...realm.villages, ...realm.forts].map(({ province }) => province));
  const free = atlas.names.filter((_, n) => realm.lords[realm.owners[n] ?? -1] === session.lord && !taken.has(n));
  const [province, name, from] = [select(where ? [where] : free, where), newName(), payer(session)];
  if (!province.value) {
    const read = () => "You hold no province with room for a fort. An army takes one by standing in it.";
    return orderSheet(session, "Build a fort", { fields: [rulesButton(session, "Forts")], read, verb: "Build" });
  }
  chooseSheet(session, "Build a fort", {
    entries: (await bookOf(session)).entries("forts"),
    order: (kind) => ({
      command: "build_fort",
      province: province.value,
      kind,
      name: name.value.trim() || undefined,
      from: from.read(),
    }),
    verb: "Build",
    above: field("In", province),
    below: [field("Name of the fort", name), from.element, rulesButton(session, "Forts")],
  });
}

/** @param {Session} session @param {string} fort @param {any} seen @param {"kind" | "artillery"} work */
export async function upgradeFort(session, fort, seen, work) {
  const [book, from, { kinds }] = [await bookOf(session), payer(session), session.rules.fort];
  const stronger = book.entries("forts").filter(({ key }) => kinds[key].toughness > kinds[seen.kind].toughness);
  const verb = work === "kind" ? "Rebuild" : "Arm";
  chooseSheet(session, `${verb} ${fort}`, {
    entries: work === "kind" ? stronger : book.entries("artillery"),
    order: (key) => ({ command: "upgrade_fort", fort, [work]: key, from: from.read() }),
    verb,
    below: from.element,
  });
}

/** @param {Session} session @param {string} fort */
export async function drill(session, fort) {
  chooseSheet(session, `Drill at ${fort}`, {
    entries: (await bookOf(session)).entries("drills"),
    order: (stat) => ({ command: "drill", fort, stat }),
    verb: "Drill",
  });
}

/** @param {Session} session @param {string} fort @param {any} seen */
export function withdraw(session, fort, { province }) {
  const army = select(standingIn(session, province).map(({ name }) => name));
  const read = () =>
    army.value
      ? { command: "withdraw", fort, army: army.value }
      : `An army must stand in ${province} to take the garrison in. March one there first.`;
  orderSheet(session, `Withdraw from ${fort}`, {
    fields: army.value ? [field("Into", army)] : [],
    read,
    verb: "Withdraw",
  });
}
