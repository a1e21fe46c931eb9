// The top of a lord's own tab: what calls for their attention, and a newcomer's next step.

import { sendOut } from "../orders/campaign.js";
import { confirm } from "../orders/form.js";
import { recruit, undertake } from "../orders/village.js";
import { button, h } from "../page/dom.js";
import { scrollToAffair } from "../panels/affairs.js";
import { actions, until } from "../panels/parts.js";
import { watch } from "../panels/reports.js";
import { isDanger, when } from "./counsel.js";

/** @import { Session } from "../shard/session.js" */
/** @import { Alert, Counsel } from "./counsel.js" */

/** @param {Session} session @param {Counsel} counsel */
export function briefing(session, counsel) {
  return [...counsel.advice.alerts.map((alert) => warning(session, counsel, alert)), nextStep(session, counsel)];
}

/** @param {Session} session @param {Counsel} counsel @param {Alert} alert */
function warning(session, counsel, alert) {
  const { title, text, about, battle } = alert;
  const small = { class: "small" };
  const show = () => (isDanger(alert) ? session.select(about, true) : scrollToAffair(about));
  const replay = () => watch(session, battle ?? 0).then(() => counsel.dismissBattles());
  return h(
    "article",
    { class: `alert ${isDanger(alert) ? "danger" : ""}`, "aria-label": title },
    h("h3", {}, title),
    h("p", {}, text, " ", h("span", { class: "quiet" }, when(session, alert))),
    actions(
      !battle && button(isDanger(alert) ? "Show" : "Answer", show, small),
      battle && [button("Watch", replay, small), button("Dismiss", () => counsel.dismissBattles(), small)],
    ),
  );
}

/**
 * How a step's order is opened, by its command.
 * @type {Record<string, [string, (session: Session, order: Record<string, string>) => unknown]>}
 */
const OPENERS = {
  scout: ["Send a scout", (session, order) => sendOut(session, "scout", aimed(order))],
  raid: ["Plan the raid", (session, order) => sendOut(session, "raid", aimed(order))],
  build: ["Choose a building", (session, { village }) => undertake(session, "build", village)],
  recruit: ["Choose soldiers", (session, { village }) => recruit(session, village)],
  resettle: ["Start again", (session, order) => confirm(session, "Start again", order, "Start again")],
};

/** @param {Record<string, string>} order */
const aimed = ({ from, target }) => ({
  from: { collection: "villages", name: from },
  target: { collection: "sites", name: target },
});

/** @param {Session} session @param {Counsel} counsel */
function nextStep(session, counsel) {
  const { goal, steps } = counsel.advice;
  const place = steps.findIndex(({ done }) => !done);
  if (place < 0 || !session.canCommand) return null;
  const { title, text, vital, order, ready, battle } = steps[place];
  if (!vital && counsel.recall("guide")) return null;
  const hide = () => {
    counsel.remember("guide", "hidden");
    counsel.changed();
  };
  const main = { class: "main" };
  return h(
    "article",
    { class: "step", "aria-label": "Next step" },
    steps.length > 1 && !steps.some(({ done }) => done) && h("p", { class: "goal" }, goal),
    h("h3", {}, title, steps.length > 1 && h("small", {}, `Step ${place + 1} of ${steps.length}`)),
    h("p", {}, text, ready !== null && h("span", { class: "quiet" }, ` They arrive ${until(session, ready)}.`)),
    actions(
      order && button(OPENERS[order.command][0], () => OPENERS[order.command][1](session, order), main),
      battle && button("Watch the raid", () => watch(session, battle).then(() => counsel.dismissBattles()), main),
      !vital && button("Hide the guide", hide, { class: "link quiet" }),
    ),
  );
}
