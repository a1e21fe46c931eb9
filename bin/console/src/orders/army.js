// What an army can be told to do with itself: split, merge, dig in and form up.

import { bookOf } from "../guide/book.js";
import { h, select } from "../page/dom.js";
import { figure, title } from "../page/words.js";
import { choices, field, newName, numberBox, troopCounts } from "./fields.js";
import { orderSheet } from "./form.js";

/** @import { Session } from "../shard/session.js" */

/** The lord's armies that stand in a province. @param {Session} session @param {string} province */
export function standingIn(session, province) {
  return session.own("armies").filter((army) => !army.leg && session.atlas.names[army.province] === province);
}

/** @param {Session} session @param {string} army @param {any} seen */
export function split(session, army, seen) {
  const [troops, name] = [troopCounts(session, seen.troops, "in the army"), newName()];
  const read = () =>
    troops.isEmpty()
      ? "Choose who makes up the new army."
      : { command: "split", army, troops: troops.read(), name: name.value.trim() || undefined };
  orderSheet(session, `Split ${army}`, {
    fields: [troops.element, field("Name of the new army", name)],
    read,
    verb: "Split",
  });
}

/** @param {Session} session @param {string} army @param {any} seen */
export function merge(session, army, seen) {
  const others = standingIn(session, seen.province).filter(({ name }) => name !== army);
  const into = select(others.map(({ name, men }) => [name, `${name} · ${figure(men ?? 0)} strong`]));
  const topUp = h("input", { type: "checkbox" });
  const read = () =>
    into.value
      ? { command: "merge", army, into: into.value, fill: topUp.checked }
      : `No other army of yours stands in ${seen.province}. March one there first.`;
  const fields = [field("Into", into), field("Fill up weak companies, pooling their experience", topUp)];
  orderSheet(session, `Merge ${army}`, { fields: into.value ? fields : [], read, verb: "Merge" });
}

/** @param {Session} session @param {string} army @param {any} seen */
export function digIn(session, army, seen) {
  const hasty = numberBox(seen.leg ? undefined : 1);
  const read = () => ({ command: "dig_in", army, hasty: hasty.valueAsNumber || undefined });
  const fields = seen.leg
    ? [h("p", {}, `It turns back, and holds its ground in ${seen.province}.`)]
    : [field("Levels to dig in haste", hasty)];
  orderSheet(session, `Dig in: ${army}`, { fields, read, verb: "Dig in" });
}

/** @param {Session} session @param {string} army @param {any} seen */
export async function formUp(session, army, { troops, formations: { by_unit, tactics } }) {
  const book = await bookOf(session);
  /** @type {[string, string][]} */
  const shapes = book.entries("formations").map(({ key, text }) => [key, `${title(key)}: ${text}`]);
  const units = Object.keys(troops).map((unit) => ({
    unit,
    shape: select([["", "No formation"], ...shapes], by_unit[unit]),
  }));
  const habits = Object.entries(tactics).map(([tactic, chosen]) => ({
    tactic,
    ...choices(
      book.entries(tactic).map(({ key, text }) => ({ key, note: text })),
      chosen,
    ),
  }));
  const read = () => ({
    command: "form_up",
    army,
    formations: Object.fromEntries(units.flatMap(({ unit, shape }) => (shape.value ? [[unit, shape.value]] : []))),
    tactics: Object.fromEntries(habits.map(({ tactic, read }) => [tactic, read()])),
  });
  const fields = [
    units.map(({ unit, shape }) => field(title(unit), shape)),
    habits.flatMap(({ tactic, element }) => [h("h3", {}, book.list(tactic)?.title), element]),
  ];
  orderSheet(session, `How ${army} fights at a fort`, { fields, read, verb: "Form up" });
}
