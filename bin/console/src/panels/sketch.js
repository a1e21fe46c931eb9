// The few facts about a subject that a player wants at a glance.

import { h } from "../page/dom.js";
import { figure, span, title, words } from "../page/words.js";
import { numbersOf } from "./askable.js";
import { chips, facts, link, until } from "./parts.js";

/** @import { Child } from "../page/dom.js" */
/** @import { Session, Subject } from "../shard/session.js" */

/** @type {Record<string, string>} */
const ERRANDS = {
  stand: "Standing in",
  march: "Marching to",
  home: "Going home",
  raid: "Raiding",
  siege: "Besieging",
  scout: "Scouting",
  garrison: "Going to garrison",
  storm: "Storming",
  starve: "Starving",
};

/** @param {Session} session @param {string} collection @param {string[] | string | null | undefined} names */
function links(session, collection, names) {
  const all = [names ?? []].flat();
  return all.length > 0 && all.flatMap((name, n) => [n > 0 && ", ", link(session, collection, name)]);
}

/** @param {Session} session @param {any} army */
function errand(session, { errand, target, route, leg, province, arrives }) {
  const place = errand === "home" ? null : (target ?? route?.at(-1) ?? leg?.towards ?? province);
  return [
    ERRANDS[errand] ?? title(errand),
    place && [" ", h("bdi", {}, place)],
    arrives && `, there ${until(session, arrives)}`,
  ];
}

/**
 * Subjects share their keys, so one list serves for all: what is not seen is left out.
 * @param {Session} session @param {Subject} subject @param {any} seen
 * @param {string[]} omitted Labels that would say nothing new.
 */
export function sketch(session, subject, seen, omitted = []) {
  const { scouted } = seen;
  const { number, counts } = numbersOf(session, subject, seen);
  /** @param {string} key */
  const amount = (key) => typeof seen[key] === "number" && number([key], figure(seen[key]));
  const [commander] = subject.collection === "armies" ? (seen.leaders ?? []) : [];
  const cards = Object.entries(seen.cards ?? {}).map(
    ([card, end]) => `${words(card)} for ${span(end - session.now())}`,
  );
  const hungry = Object.entries(seen.runs_out ?? {}).map(([good, time]) => `${words(good)} ${until(session, time)}`);
  /** @type {[string, Child][]} */
  const entries = [
    ["Lord", links(session, "lords", seen.lord ?? seen.owner ?? seen.holder)],
    ["Renown", "renown" in seen && [amount("renown"), seen.rank && ` · ${title(seen.rank)}`]],
    ["House", seen.house],
    ["Gold", amount("gold")],
    [
      "On leave",
      seen.leave &&
        (seen.leave.away ? `Back ${until(session, seen.leave.until)}` : `Goes ${until(session, seen.leave.begins)}`),
    ],
    ["Protected", seen.protected_until && `for ${span(seen.protected_until - session.now())}`],
    [
      "Land",
      seen.terrain && [
        title(seen.terrain),
        seen.snow && ", under snow",
        seen.weather && seen.weather !== "clear" && `, ${seen.weather}`,
      ],
    ],
    ["Province", !seen.errand && links(session, "provinces", seen.province)],
    ["Errand", seen.errand && errand(session, seen)],
    ["Assault", seen.camped && seen.siege?.hold ? "Held back, to starve them" : until(session, seen.siege?.assault)],
    ["Rested", until(session, seen.rests_until)],
    ["Takes the land", until(session, seen.takes_province)],
    ["Dug in", seen.fortification > 0 && ["Level ", amount("fortification")]],
    ["Supply", seen.supply?.unfed?.length > 0 && h("span", { class: "bad" }, "Some companies go unfed here")],
    [
      "Led by",
      commander && [
        h("bdi", {}, commander.name),
        ", loyalty ",
        number(["leaders", 0, "loyalty"], commander.loyalty, commander.name),
      ],
    ],
    ["Siege", seen.besieged && h("b", { class: "bad" }, "Under siege")],
    ["Threats", seen.threats?.length > 0 && h("span", { class: "bad" }, links(session, "armies", seen.threats))],
    ["Villages", links(session, "villages", seen.villages)],
    ["Forts", links(session, "forts", seen.forts ?? seen.fort)],
    ["Toughness", amount("toughness")],
    ["Morale", (seen.besieged || seen.garrisoned) && amount("morale")],
    ["Artillery", counts("artillery")],
    ["Drill", counts("upgrades")],
    ["Work", seen.work && `${title(seen.work.on)}, done ${until(session, seen.work.done)}`],
    ["Sites", links(session, "sites", seen.sites)],
    ["Armies", links(session, "armies", seen.armies)],
    ["Pays", seen.gold_a_day && `${figure(seen.gold_a_day)} gold a day`],
    ["Scouted", scouted?.troops && `${span(session.now() - scouted.time)} ago`],
    ["Men", !seen.troops && seen.men && figure(seen.men)],
    ["Troops", counts("troops") || chips(scouted?.troops)],
    ["Stores", counts("stores") || counts("hoard") || chips(scouted?.stores)],
    ["Each day", counts("rates")],
    ["Buildings", counts("buildings")],
    ["Knows", seen.research?.map(words).join(", ")],
    ["Cards", cards.join(", ")],
    ["Loot", counts("loot")],
    ["Runs out", hungry.length > 0 && h("span", { class: "bad" }, hungry.join(", "))],
  ];
  return facts(entries.filter(([label]) => !omitted.includes(label)));
}
