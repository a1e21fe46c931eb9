// The buttons that act on a lord, a place or an army.

import { castleEditor, showCastle } from "../castle/editor.js";
import { sendOut } from "../orders/campaign.js";
import { anyOrder } from "../orders/catalogue.js";
import { confirm } from "../orders/form.js";
import { recruit, undertake } from "../orders/village.js";
import { button } from "../page/dom.js";
import { title } from "../page/words.js";

/** @import { Errand } from "../orders/campaign.js" */
/** @import { Session, Subject } from "../shard/session.js" */
/** @typedef {[string, () => unknown] | false} Deed */

/**
 * What can be done with a subject, given what is seen of it.
 * @param {Session} session
 * @param {Subject} subject
 * @param {any} seen
 */
export function deeds(session, subject, seen) {
  const { collection, name } = subject;
  const isOwn = session.lord !== null && seen.lord === session.lord;
  const castle = seen.pieces ? seen : seen.scouted;
  /** @type {Deed[]} */
  const all = [
    ...(session.canCommand ? (isOwn ? own(session, subject, seen) : foreign(session, subject, seen)) : []),
    castle?.pieces && !(isOwn && session.canCommand) && ["View castle", () => showCastle(session, name, castle)],
    session.isOperator && collection === "lords" && session.as !== name && ["View as", () => session.viewAs(name)],
  ];
  return all.filter((deed) => Array.isArray(deed)).map(([label, act]) => button(label, act, { class: "small" }));
}

/**
 * @param {Session} session
 * @param {Errand[]} errands
 * @param {{ from?: Subject, target?: Subject }} known
 * @returns {Deed[]}
 */
const errandsFor = (session, errands, known) =>
  errands.map((errand) => [title(errand), () => sendOut(session, errand, known)]);

/** @param {Session} session @param {string} command @param {Record<string, string>} given @returns {Deed} */
const prefilled = (session, command, given) => [title(command), () => anyOrder(session, command, given)];

/** @param {Session} session @param {Subject} subject @param {any} seen @returns {Deed[]} */
function own(session, subject, seen) {
  const { collection, name } = subject;
  /** @param {string} command @param {object} fields @returns {Deed} */
  const simple = (command, fields) => [
    title(command),
    () => confirm(session, `${title(command)}: ${name}`, { command, ...fields }),
  ];
  const errands = errandsFor(session, ["march", "raid", "siege"], { from: subject });
  if (collection === "armies") {
    const siege = seen.camped && seen.siege && simple(seen.siege.hold ? "assault" : "hold", { army: name });
    return [seen.errand !== "home" && simple("recall", { army: name }), siege, ...errands];
  }
  if (collection === "forts") {
    const orders = ["upgrade_fort", "drill", "withdraw"].map((command) => prefilled(session, command, { fort: name }));
    return [...errandsFor(session, ["garrison"], { target: subject }), ...orders];
  }
  return [
    ...errands,
    ["Recruit", () => recruit(session, name)],
    ["Build", () => undertake(session, "build", name)],
    ["Research", () => undertake(session, "research", name)],
    ["Castle", () => castleEditor(session, name)],
    Boolean(seen.repair) && simple("repair", { village: name }),
    seen.besieged && prefilled(session, "sally", { village: name }),
  ];
}

/** @param {Session} session @param {Subject} target @param {any} seen @returns {Deed[]} */
function foreign(session, target, seen) {
  const { collection, name } = target;
  if (collection === "lords") return [name !== session.lord && prefilled(session, "challenge", { lord: name })];
  if (collection === "villages") return errandsFor(session, ["raid", "siege", "scout"], { target });
  if ("gold_a_day" in seen)
    return [seen.holder !== session.lord && prefilled(session, "challenge", { mine: name, lord: seen.holder ?? "" })];
  if (collection === "sites") return errandsFor(session, ["raid", "scout"], { target });
  if (collection === "forts") return errandsFor(session, ["storm", "starve"], { target });
  const province = collection === "provinces" ? name : seen.province;
  const fortify =
    seen.owner === session.lord &&
    !seen.fort &&
    prefilled(session, "build_fort", { province, kind: Object.keys(session.rules.fort.kinds)[0] });
  return [...errandsFor(session, ["march"], { target: { collection: "provinces", name: province } }), fortify];
}
