// The tabs beside the map. Only the one that is open reads from the shard.

import { keep, linked } from "../desk/link.js";
import { deskPanel } from "../desk/panel.js";
import { sieve } from "../desk/sieve.js";
import { rulesPanel } from "../guide/chapter.js";
import { Counsel } from "../guide/counsel.js";
import { button, fill, h } from "../page/dom.js";
import { icon } from "../page/icons.js";
import { ordersPanel } from "../orders/catalogue.js";
import { card } from "./card.js";
import { feedPanel } from "./feed.js";
import { holdingsPanel } from "./holdings.js";
import { inspectorPanel } from "./inspector.js";
import { reportsPanel } from "./reports.js";
import { standingsPanel } from "./standings.js";

/** @import { Icon } from "../page/icons.js" */
/** @import { Session } from "../shard/session.js" */
/**
 * @typedef {object} Panel
 * @property {HTMLElement} element
 * @property {(urgently?: boolean) => void} refresh
 * @property {boolean} [showsOthers] It changes without any news for the lord, so it is read whenever the map is.
 */

/** @param {Session} session */
export function sidebar(session) {
  const counsel = new Counsel(session);
  /** @type {[string, Icon, Panel, () => boolean][]} */
  const tabs = [
    ["Realm", "keep", holdingsPanel(session, counsel), () => session.lord !== null],
    ["Feed", "feed", feedPanel(session, sieve(session, "news")), () => true],
    ["Standings", "crown", standingsPanel(session), () => true],
    ["Battles", "swords", reportsPanel(session, sieve(session, "battles")), () => true],
    ["Inspect", "lens", inspectorPanel(session), () => session.isOperator],
    ["Desk", "key", deskPanel(session), () => session.isOperator],
    ["Orders", "quill", ordersPanel(session), () => true],
    ["Rules", "book", rulesPanel(session), () => true],
  ];
  const bar = h("nav", { role: "tablist" });
  const body = h("div", { class: "panel", role: "tabpanel" });
  const buttons = tabs.map(([name, picture]) =>
    button([icon(picture), name, counsel.badges[name]], () => open(name), { role: "tab" }),
  );
  const selected = card(session);
  // On a phone the card lies over the panel.
  bar.addEventListener("click", () => getComputedStyle(selected).position === "static" && session.select(null));
  let [current] = tabs;
  /** The next reading of the world is one that the user is waiting for. */
  let isAwaited = false;

  /** @param {string} wanted */
  function open(wanted) {
    const offered = tabs.filter((tab) => tab[3]());
    current = offered.find(([name]) => name === wanted) ?? offered[0];
    tabs.forEach((tab, n) =>
      Object.assign(buttons[n], { hidden: !offered.includes(tab), ariaSelected: `${tab === current}` }),
    );
    keep({ tab: current === offered[0] ? null : current[0] });
    if (!body.contains(current[2].element)) fill(body, current[2].element);
    current[2].refresh(true);
    if (current[0] === "Battles") counsel.dismissBattles();
  }

  session.on("lens", () => (isAwaited = true));
  session.on("realm", () => {
    if (isAwaited) open(current[0]);
    else if (!session.isQuiet || current[2].showsOthers) current[2].refresh();
    isAwaited = false;
  });
  session.on("inspect", () => open("Inspect"));
  fill(bar, buttons);
  open(linked("tab") ?? "Realm");
  return h("aside", {}, bar, body, selected);
}
