// The buttons that act on a lord, a place or an army.

import { deploy } from "../castle/deploy.js";
import { castleEditor, showCastle } from "../castle/editor.js";
import { digIn, formUp, merge, split } from "../orders/army.js";
import { sendOut } from "../orders/campaign.js";
import { challenge, foundHouse, invite, takeLeave } from "../orders/dealings.js";
import { confirm } from "../orders/form.js";
import { buildFort, drill, upgradeFort, withdraw } from "../orders/forts.js";
import { dismiss, playCard, recruit, sally, sendCart, trade, undertake } from "../orders/village.js";
import { button, h } from "../page/dom.js";
import { sheet } from "../page/sheet.js";
import { title } from "../page/words.js";
import { showEstate } from "./estate.js";
import { showRoster } from "./roster.js";

/** @import { Errand } from "../orders/campaign.js" */
/** @import { Session, Subject } from "../shard/session.js" */
/** @typedef {[string, () => unknown] | false} Deed A label, and what it opens. */

/** @param {Deed[]} all */
export const deedButtons = (all) =>
  all.filter((deed) => Array.isArray(deed)).map(([label, act]) => button(label, act, { class: "small" }));

/**
 * What can be done with a subject, given what is seen of it. The rarer orders are behind one button.
 * @param {Session} session
 * @param {Subject} subject
 * @param {any} seen
 */
export function deeds(session, subject, seen) {
  const { collection, name } = subject;
  const isOwn = session.lord !== null && seen.lord === session.lord;
  const castle = seen.pieces ? seen : seen.scouted;
  const [usual, rarer] = !session.canCommand
    ? [isOwn ? views(session, subject) : [], []]
    : isOwn
      ? ownDeeds(session, subject, seen)
      : [foreign(session, subject, seen), []];
  const more = () => {
    const onclick = (/** @type {any} */ event) => event.target.closest("button") && close();
    const { close } = sheet(
      name,
      "narrow",
      h("div", { class: "fields" }, h("div", { class: "choices", onclick }, deedButtons(rarer))),
    );
  };
  return deedButtons([
    ...usual,
    rarer.some(Boolean) && ["More", more],
    castle?.pieces && !(isOwn && session.canCommand) && ["View castle", () => showCastle(session, name, castle)],
    session.isOperator && collection === "lords" && session.as !== name && ["View as", () => session.viewAs(name)],
  ]);
}

/**
 * @param {Session} session
 * @param {Errand[]} errands
 * @param {{ from?: Subject, target?: Subject }} known
 * @returns {Deed[]}
 */
const errandsFor = (session, errands, known) =>
  errands.map((errand) => [title(errand), () => sendOut(session, errand, known)]);

/**
 * An order that needs nothing more from the lord.
 * @param {Session} session @param {string} label @param {Record<string, unknown>} order
 * @returns {Deed}
 */
export const whole = (session, label, order, heading = label) => [label, () => confirm(session, heading, order, label)];

/** The sheets that show more of a holding. @param {Session} session @param {Subject} subject @returns {Deed[]} */
const views = (session, subject) => [
  subject.collection === "villages" && ["Estate", () => showEstate(session, subject)],
  subject.collection !== "forts" && ["Troops", () => showRoster(session, subject)],
];

/**
 * The orders for one of the lord's holdings: the usual ones, and the rarer.
 * @param {Session} session @param {Subject} subject @param {any} seen
 * @returns {[Deed[], Deed[]]}
 */
export function ownDeeds(session, subject, seen) {
  const { collection, name } = subject;
  /** @param {string} label @param {Record<string, unknown>} order */
  const simple = (label, order) => whole(session, label, order, `${label}: ${name}`);
  const send = (/** @type {Errand[]} */ ...errands) => errandsFor(session, errands, { from: subject });
  const atForts = [
    ...(session.own("forts").length ? send("garrison") : []),
    ...(session.realm.forts.length > session.own("forts").length ? send("storm", "starve") : []),
  ];
  if (collection === "armies") {
    const [army, isBesieging] = [name, seen.camped && seen.siege !== null];
    return [
      [
        isBesieging && ["Deploy", () => deploy(session, army)],
        seen.siege &&
          (seen.siege.hold
            ? simple("Assault", { command: "assault", army })
            : simple("Hold", { command: "hold", army })),
        seen.errand !== "home" && simple("Recall", { command: "recall", army }),
        ...send("march", "raid", "siege"),
        ["Split", () => split(session, army, seen)],
        ["Merge", () => merge(session, army, seen)],
        ...views(session, subject),
      ],
      [
        seen.leg && simple("Forced march", { command: "forced_march", army }),
        ["Dig in", () => digIn(session, army, seen)],
        ["Form up", () => formUp(session, army, seen)],
        ...atForts,
      ],
    ];
  }
  if (collection === "forts") {
    const isIdle = seen.work === null;
    const isDamaged = seen.toughness < session.rules.fort.kinds[seen.kind]?.toughness;
    return [
      [
        ...errandsFor(session, ["garrison"], { target: subject }),
        isIdle && isDamaged && simple("Repair", { command: "upgrade_fort", fort: name }),
        isIdle && ["Rebuild", () => upgradeFort(session, name, seen, "kind")],
        isIdle && ["Arm", () => upgradeFort(session, name, seen, "artillery")],
        isIdle && seen.garrisoned && ["Drill", () => drill(session, name)],
        seen.garrisoned && ["Withdraw", () => withdraw(session, name, seen)],
      ],
      [],
    ];
  }
  return [
    [
      seen.besieged && ["Sally", () => sally(session, name, seen)],
      ["Recruit", () => recruit(session, name)],
      ["Build", () => undertake(session, "build", name)],
      ["Research", () => undertake(session, "research", name)],
      ["Castle", () => castleEditor(session, name)],
      seen.repair && simple("Repair", { command: "repair", village: name }),
      ...send("scout", "raid"),
      ...views(session, subject),
    ],
    [
      ...send("march", "siege"),
      ...atForts,
      ["Trade", () => trade(session, name)],
      ["Send a cart", () => sendCart(session, name)],
      ["Play a card", () => playCard(session, name)],
      ["Dismiss", () => dismiss(session, name, seen)],
    ],
  ];
}

/** The orders that are given to no holding. @param {Session} session @param {any} lord @param {any} tournament @returns {Deed[]} */
export function lordsDeeds(session, lord, tournament, hasLeave = false) {
  return [
    !lord.villages.length && whole(session, "Start again", { command: "resettle" }),
    ["Challenge", () => challenge(session, {})],
    ["Build a fort", () => buildFort(session)],
    tournament && whole(session, "Enter the tournament", { command: "enter_tournament" }),
    lord.house ? ["Invite", () => invite(session)] : ["Found a house", () => foundHouse(session)],
    lord.house && whole(session, "Leave the house", { command: "leave_house" }),
    lord.leave
      ? whole(session, "End your leave", { command: "end_leave" })
      : hasLeave && ["Take leave", () => takeLeave(session)],
  ];
}

/** @param {Session} session @param {Subject} target @param {any} seen @returns {Deed[]} */
function foreign(session, target, seen) {
  const { collection, name } = target;
  if (collection === "lords") return [name !== session.lord && ["Challenge", () => challenge(session, { lord: name })]];
  if (collection === "villages") return errandsFor(session, ["scout", "raid", "siege"], { target });
  if ("gold_a_day" in seen)
    return [seen.holder !== session.lord && ["Challenge", () => challenge(session, { mine: name, lord: seen.holder })]];
  if (collection === "sites") return errandsFor(session, ["scout", "raid"], { target });
  if (collection === "forts") return errandsFor(session, ["storm", "starve"], { target });
  const province = collection === "provinces" ? name : seen.province;
  const hasRoom = seen.owner === session.lord && !seen.fort && !seen.villages.length;
  return [
    ...errandsFor(session, ["march"], { target: { collection: "provinces", name: province } }),
    hasRoom && ["Build a fort", () => buildFort(session, province)],
  ];
}
