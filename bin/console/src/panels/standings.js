// Who leads, and how their Renown has grown.

import { lineChart } from "../desk/chart.js";
import { keep, linked } from "../desk/link.js";
import { seasonSummary } from "../desk/season.js";
import { button, h } from "../page/dom.js";
import { live } from "../page/live.js";
import { figure, words } from "../page/words.js";
import { actions, link, nothing } from "./parts.js";

/** @import { Child } from "../page/dom.js" */
/** @import { Session } from "../shard/session.js" */
/** @typedef {{ times: number[], lords: { name: string, renown: (number | null)[] }[] }} History */

const [PAGE, CHARTED] = [50, 8];

/** @param {Session} session */
export function standingsPanel(session) {
  const element = h("div", { class: "standings" });
  let offset = Math.max(parseInt(linked("standings") ?? "") || 0, 0);
  /** @param {number} by */
  const turn = (by) => {
    offset = Math.max(offset + by, 0);
    refresh(true);
  };
  /** @returns {Promise<Child[]>} */
  const render = async () => {
    const { total, lords } = await session.read("standings", { limit: PAGE, offset });
    if (!total) return [nothing("There are no lords yet.")];
    if (!lords.length) {
      // There were fewer lords at the moment being viewed.
      offset = Math.floor((total - 1) / PAGE) * PAGE;
      return render();
    }
    keep({ standings: offset || null });
    const charted = new Set(lords.slice(0, CHARTED).map((/** @type {any} */ lord) => lord.name));
    if (session.lord) charted.add(session.lord);
    /** @type {[History, any]} */
    const [history, season] = await Promise.all([
      session.api.get("renown", { lords: [...charted].join("/"), at: session.at }),
      session.state("season"),
    ]);
    const lines = history.lords.map(({ name, renown }) => ({
      name,
      colour: session.dye(name),
      values: renown,
      isOwn: name === session.lord,
    }));
    const columns = h(
      "tr",
      {},
      ["", "Lord", "Villages", "Renown"].map((name) => h("th", {}, name)),
    );
    return [
      seasonSummary(season),
      h("h3", {}, "Renown over time"),
      lineChart(session, "Renown over time", history.times, lines),
      h(
        "table",
        {},
        h("thead", {}, columns),
        h(
          "tbody",
          {},
          lords.map((/** @type {any} */ lord) => row(session, lord)),
        ),
      ),
      actions(
        offset > 0 && button("Higher", () => turn(-PAGE)),
        offset + PAGE < total && button("Lower", () => turn(PAGE)),
      ),
    ];
  };
  const refresh = live(element, render, 3000);
  return { element, refresh, showsOthers: true };
}

/**
 * @param {Session} session
 * @param {{ place: number, name: string, renown: number, villages: number, rank: string | null }} lord
 */
function row(session, { place, name, renown, villages, rank }) {
  const who = [link(session, "lords", name), rank && h("small", { class: "quiet" }, ` ${words(rank)}`)];
  return h(
    "tr",
    { class: name === session.lord ? "own" : null },
    [place, who, villages, figure(renown)].map((cell) => h("td", {}, cell)),
  );
}
