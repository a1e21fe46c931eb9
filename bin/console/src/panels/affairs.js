// A lord's affairs with others: skirmishes, prisoners, carts, their house, the tournament and leave.

import { invite, offerTerms, release } from "../orders/dealings.js";
import { button, h } from "../page/dom.js";
import { figure, listed } from "../page/words.js";
import { playMatch } from "../skirmish/table.js";
import { numbersOf } from "./askable.js";
import { deedButtons, whole } from "./deeds.js";
import { actions, chips, facts, link, titled, until } from "./parts.js";

/** @import { Session, Subject } from "../shard/session.js" */
/** @import { Deed } from "./deeds.js" */

/** Lets an alert find the article in which it is answered. @param {HTMLElement} article @param {string} collection @param {string} name */
export function affair(article, collection, name) {
  article.dataset.affair = `${collection}/${name}`;
  return article;
}

/** @param {Subject} subject */
export function scrollToAffair({ collection, name }) {
  document.querySelector(`[data-affair="${CSS.escape(`${collection}/${name}`)}"]`)?.scrollIntoView();
}

/** @param {Session} session @param {Deed[]} deeds */
const orders = (session, ...deeds) => session.canCommand && actions(deedButtons(deeds));

/** An order that costs nothing, and so is sent unasked. @param {Session} session @param {string} label @param {Record<string, unknown>} order @returns {Deed} */
const atOnce = (session, label, order) => [label, () => session.send(session.signed(order))];

/** @param {Session} session @param {string} name @param {any} seen */
export function skirmish(session, name, { status, attacker, turn, deadline, stakes, mine }) {
  const [isOffer, isMine] = [status === "offered", attacker === session.lord];
  const board = button("Open the board", () => playMatch(session, name), {
    class: turn === session.lord ? "small main" : "small",
  });
  return titled(
    h("bdi", {}, name),
    facts([
      ["For", mine ?? `${figure(stakes[0])} gold each`],
      isOffer ? ["Lapses", until(session, deadline)] : ["To move", [turn, `, out of time ${until(session, deadline)}`]],
    ]),
    isOffer
      ? orders(
          session,
          !isMine && whole(session, "Accept", { command: "accept_challenge", match: name }, `Accept: ${name}`),
          atOnce(session, isMine ? "Withdraw" : "Decline", { command: "decline_challenge", match: name }),
        )
      : actions(board),
  );
}

/** One article for each lord with whom there are prisoners or offers. @param {Session} session @param {any} lord */
export function captives(session, lord) {
  const { counts } = numbersOf(session, { collection: "lords", name: session.lord ?? "" }, lord);
  /** @param {string} table @param {string} other */
  const prison = (table, other) => {
    const leaders = Object.hasOwn(lord[table], other) && lord[table][other].leaders.join(", ");
    return leaders !== false && [counts(table, other, "troops"), leaders && h("small", {}, "With ", leaders)];
  };
  /** @param {Record<string, number>} men @param {number} gold */
  const side = (men, gold) => listed({ ...men, gold }) || "nothing";
  /** @param {string} give @param {string} get @param {number} lapses */
  const terms = (give, get, lapses) => `You give ${give}, and get ${get}. It lapses ${until(session, lapses)}.`;
  const tables = ["prisoners", "in_captivity", "offers", "offers_made"].map(
    (key) => new Map(Object.entries(lord[key])),
  );
  return [...new Set(tables.flatMap((table) => [...table.keys()]))].map((other) => {
    const [held, lost, theirs, own] = tables.map((table) => table.get(other));
    const accept = { command: "accept_ransom", from: other, offer: theirs?.number };
    const article = titled(
      link(session, "lords", other),
      facts([
        ["You hold", prison("prisoners", other)],
        ["They hold", prison("in_captivity", other)],
        [
          "Their offer",
          theirs && terms(side(theirs.receive, theirs.ask), side(theirs.release, theirs.pay), theirs.lapses),
        ],
        ["Your offer", own && terms(side(own.release, own.pay), side(own.receive, own.ask), own.lapses)],
      ]),
      orders(
        session,
        theirs && whole(session, "Accept", accept, `Accept the offer of ${other}`),
        theirs && atOnce(session, "Decline", { command: "decline_ransom", from: other }),
        own && atOnce(session, "Withdraw", { command: "withdraw_ransom", to: other }),
        (held || lost) && ["Offer terms", () => offerTerms(session, other, held?.troops ?? {}, lost?.troops ?? {})],
        held && ["Free", () => release(session, other, held.troops)],
      ),
    );
    return affair(article, "lords", other);
  });
}

/** @param {Session} session @param {any} cart */
export const cart = (session, { from, to, goods, arrives, returning }) =>
  titled(
    [h("bdi", {}, from), " → ", h("bdi", {}, to)],
    facts([
      ["Carries", chips(goods)],
      [returning ? "Turned back, arrives" : "Arrives", until(session, arrives)],
    ]),
  );

/** @param {Session} session @param {string} name @param {any} seen */
export function house(session, name, { head, members, invited, renown }) {
  const isHead = head === session.lord && session.canCommand;
  const member = (/** @type {string} */ lord) =>
    h(
      "p",
      { class: "job" },
      h("span", {}, link(session, "lords", lord), lord === head && ", its head"),
      isHead && lord !== head && deedButtons([whole(session, "Expel", { command: "expel", lord }, `Expel ${lord}`)]),
    );
  return titled(
    h("bdi", {}, name),
    facts([
      ["Members", members.map(member)],
      ["Renown", figure(renown)],
      ["Invited", invited?.join(", ")],
    ]),
    members.includes(session.lord)
      ? orders(
          session,
          isHead && ["Invite", () => invite(session)],
          whole(session, "Leave the house", { command: "leave_house" }),
        )
      : orders(session, whole(session, "Join", { command: "join_house", house: name }, `Join ${name}`)),
  );
}

/** @param {Session} session @param {any} seen */
export const tournament = (session, { begins, places, entrants }) =>
  titled(
    "A tournament is proclaimed",
    facts([
      ["Begins", until(session, begins)],
      ["Entered", `${entrants.length} of ${places}${entrants.includes(session.lord) ? ", you among them" : ""}`],
    ]),
    orders(
      session,
      !entrants.includes(session.lord) &&
        whole(session, "Enter", { command: "enter_tournament" }, "Enter the tournament"),
    ),
  );

/** @param {Session} session @param {any} seen */
export const leave = (session, { away, begins, until: ends, may_return }) =>
  titled(
    away ? "You are on leave" : "You have given notice of leave",
    facts([
      ["Begins", !away && until(session, begins)],
      ["Ends", until(session, ends)],
      ["You may return", away && (may_return > session.now() ? until(session, may_return) : "now")],
    ]),
    orders(session, whole(session, away ? "Return" : "Withdraw the notice", { command: "end_leave" })),
  );
