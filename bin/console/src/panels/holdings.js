// A lord's own affairs: villages, armies and skirmishes.

import { anyOrder } from "../orders/catalogue.js";
import { confirm } from "../orders/form.js";
import { button, h } from "../page/dom.js";
import { live } from "../page/live.js";
import { figure, title, words } from "../page/words.js";
import { playMatch } from "../skirmish/table.js";
import { deeds } from "./deeds.js";
import { actions, facts, link, nothing, until } from "./parts.js";
import { sketch } from "./sketch.js";

/** @import { Child } from "../page/dom.js" */
/** @import { Session } from "../shard/session.js" */

/** Each one shown in full is a request. The rest are links to their cards. */
const MOST_IN_FULL = 12;

/** @param {Session} session */
export function holdingsPanel(session) {
  const element = h("div");
  const render = async () => {
    const lord = session.lord && (await session.state("lords", session.lord));
    if (!lord) return [nothing("This lord has not joined yet.")];
    /** @param {string} collection @param {(name: string, seen: any) => Child[]} content */
    const section = async (collection, content) => {
      /** @type {string[]} */
      const names = lord[collection] ?? [];
      const seen = await Promise.all(names.slice(0, MOST_IN_FULL).map((name) => session.state(collection, name)));
      const articles = names.map((name, n) =>
        h("article", {}, ...(seen[n] ? content(name, seen[n]) : [link(session, collection, name)])),
      );
      return names.length > 0 && [h("h2", {}, collection === "matches" ? "Skirmishes" : title(collection)), articles];
    };
    /** @param {string} collection */
    const holding = (collection) =>
      section(collection, (name, seen) => [
        h("h3", {}, link(session, collection, name)),
        actions(deeds(session, { collection, name }, seen)),
        sketch(session, seen, ["Lord", "Province", "Each day", "Buildings"]),
        jobs(session, name, seen.jobs ?? []),
      ]);
    const sections = await Promise.all([
      section("matches", (name, seen) => match(session, name, seen)),
      holding("villages"),
      holding("armies"),
    ]);
    const isEvicted = session.canCommand && !lord.villages.length;
    return [
      sketch(session, lord, ["Villages", "Armies"]),
      lord.invitations?.length > 0 && facts([["Invited to", lord.invitations.join(", ")]]),
      isEvicted && actions(button("Start again", () => anyOrder(session, "resettle"))),
      ...sections,
    ];
  };
  return { element, refresh: live(element, render, 1500) };
}

/** @param {Session} session @param {string} village @param {any[]} under */
function jobs(session, village, under) {
  return under.map(({ job, task, kind, count, done, ends }) => {
    const what = `${title(task)} ${kind ? words(kind) : ""}${count > 1 ? ` (${figure(done)} of ${figure(count)})` : ""}`;
    const cancel =
      session.canCommand &&
      button(
        "Cancel",
        () => confirm(session, `Cancel: ${what}`, { command: "cancel", village, job }, "Cancel the work"),
        {
          class: "link quiet",
        },
      );
    return h(
      "p",
      { class: "job" },
      h("span", {}, what, h("span", { class: "quiet" }, `, done ${until(session, ends)}`)),
      cancel,
    );
  });
}

/** @param {Session} session @param {string} name @param {any} seen */
function match(session, name, { status, attacker, turn, deadline, stakes, mine }) {
  /** @param {string} label @param {string} command */
  const answer = (label, command) =>
    button(label, () => session.send(session.signed({ command, match: name })), {
      class: "small",
      disabled: !session.canCommand,
    });
  const isOffer = status === "offered";
  const isMine = attacker === session.lord;
  return [
    h("h3", {}, h("bdi", {}, name)),
    facts([
      ["For", mine ?? `${figure(stakes[0])} gold each`],
      [
        isOffer ? "Lapses" : "To move",
        isOffer ? until(session, deadline) : [turn, `, out of time ${until(session, deadline)}`],
      ],
    ]),
    isOffer
      ? actions(
          !isMine && answer("Accept", "accept_challenge"),
          answer(isMine ? "Withdraw" : "Decline", "decline_challenge"),
        )
      : actions(
          button("Open the board", () => playMatch(session, name), {
            class: turn === session.lord ? "small main" : "small",
          }),
        ),
  ];
}
