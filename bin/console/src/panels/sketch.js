// The few facts about a subject that a player wants at a glance.

import { h } from "../page/dom.js";
import { figure, span, title, words } from "../page/words.js";
import { chips, facts, link, until } from "./parts.js";

/** @import { Child } from "../page/dom.js" */
/** @import { Session } from "../shard/session.js" */

/** @type {Record<string, string>} */
const ERRANDS = {
  stand: "Standing in",
  march: "Marching to",
  home: "Going home",
  raid: "Raiding",
  siege: "Besieging",
  scout: "Scouting",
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
 * @param {Session} session @param {any} seen @param {string[]} omitted Labels that would say nothing new.
 */
export function sketch(session, seen, omitted = []) {
  const { scouted } = seen;
  const hungry = Object.entries(seen.runs_out ?? {}).map(([good, time]) => `${words(good)} ${until(session, time)}`);
  /** @type {[string, Child][]} */
  const entries = [
    ["Lord", links(session, "lords", seen.lord ?? seen.owner ?? seen.holder)],
    ["Renown", "renown" in seen && [figure(seen.renown), seen.rank && ` · ${title(seen.rank)}`]],
    ["House", seen.house],
    ["Gold", "gold" in seen && figure(seen.gold)],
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
    ["Assault", until(session, seen.siege?.assault)],
    ["Siege", seen.besieged && h("b", { class: "bad" }, "Under siege")],
    ["Threats", seen.threats?.length > 0 && h("span", { class: "bad" }, links(session, "armies", seen.threats))],
    ["Villages", links(session, "villages", seen.villages)],
    ["Forts", links(session, "forts", seen.forts ?? seen.fort)],
    ["Work", seen.work && `${words(seen.work.on)}, done ${until(session, seen.work.done)}`],
    ["Sites", links(session, "sites", seen.sites)],
    ["Armies", links(session, "armies", seen.armies)],
    ["Pays", seen.gold_a_day && `${figure(seen.gold_a_day)} gold a day`],
    ["Scouted", scouted?.troops && `${span(session.now() - scouted.time)} ago`],
    ["Men", !seen.troops && seen.men && figure(seen.men)],
    ["Troops", chips(seen.troops ?? scouted?.troops)],
    ["Stores", chips(seen.stores ?? seen.hoard ?? scouted?.stores)],
    ["Each day", chips(seen.rates)],
    ["Buildings", chips(seen.buildings)],
    ["Knows", seen.research?.map(words).join(", ")],
    ["Loot", chips(seen.loot)],
    ["Runs out", hungry.length > 0 && h("span", { class: "bad" }, hungry.join(", "))],
  ];
  return facts(entries.filter(([label]) => !omitted.includes(label)));
}
