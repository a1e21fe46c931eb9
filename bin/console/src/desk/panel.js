// The operator's desk: the lords, the invitations and the season. It is always of the present.

import { accountSheet } from "../entry/account.js";
import { button, fill, h } from "../page/dom.js";
import { invitationsPart } from "./invitations.js";
import { keep, linked } from "./link.js";
import { lordsPart } from "./lords.js";
import { seasonPart } from "./season.js";
import { switches } from "./switches.js";

/** @import { Panel } from "../panels/sidebar.js" */
/** @import { Session } from "../shard/session.js" */

/** @param {Session} session @returns {Panel} */
export function deskPanel(session) {
  /** @type {Record<string, Panel>} */
  const parts = { lords: lordsPart(session), invitations: invitationsPart(session), season: seasonPart(session) };
  const keys = Object.keys(parts);
  const tabs = switches(keys, linked("desk"));
  const [note, body] = [h("p", { class: "vantage" }), h("div")];
  const refresh = (urgently = false) => {
    const part = parts[tabs.read()];
    keep({ desk: tabs.read() === keys[0] ? null : tabs.read() });
    fill(note, (session.at !== null || session.as !== null) && "This is the operator's view of the present.");
    if (!body.contains(part.element)) fill(body, part.element);
    part.refresh(urgently);
  };
  tabs.element.addEventListener("input", () => refresh(true));
  const own = button("Your own sign-in", () => accountSheet(session), { class: "link" });
  return { element: h("div", { class: "desk stack" }, tabs.element, note, body, own), refresh };
}
