// The season: its goal, the time left and the winner, and for the operator its end.

import { field } from "../orders/fields.js";
import { button, h } from "../page/dom.js";
import { live } from "../page/live.js";
import { figure, moment, span } from "../page/words.js";
import { actions, facts, nothing } from "../panels/parts.js";
import { operatorsOrder } from "./lords.js";

/** @import { Session } from "../shard/session.js" */
/** @typedef {{ name: string, renown: number, villages: number }} Contender */
/**
 * @typedef {{ ends: number | null, left: number | null, over: boolean, goal: { text: string }, text: string,
 *   leader: Contender | null, claim: { name: string, wins_at: number } | null, result: Contender | null }} Season
 */

/** In a world with no end, the shard gives the time of year in its place. @param {unknown} season */
const hasEnd = (season) => season instanceof Object;

/** Where the season stands, if it has an end. @param {Season} season */
export function seasonSummary(season) {
  if (!hasEnd(season)) return null;
  const { ends, left, over, goal, leader, claim, result } = season;
  const who = (/** @type {Contender | null} */ it) =>
    it && [h("b", {}, h("bdi", {}, it.name)), ` · Renown ${figure(it.renown)} · villages ${figure(it.villages)}`];
  return h(
    "article",
    { "aria-label": "Season" },
    h("h3", {}, over ? "The season is over" : "The season"),
    facts([
      ["Goal", goal.text],
      ["Time left", !over && left !== null && span(left)],
      [over ? "Ended" : "Ends", ends !== null && moment(ends)],
      over ? ["Winner", who(result) ?? "Nobody"] : ["Leading", who(leader)],
      ["Claim", !over && claim && `${claim.name} wins at ${moment(claim.wins_at)} if it holds`],
    ]),
  );
}

/** @param {Session} session */
export function seasonPart(session) {
  const element = h("div", { class: "awaited" });
  const extend = () => {
    const by = h("input", { value: "7d" });
    const fields = [field("By", by, "World time, such as 12h or 7d.")];
    operatorsOrder(session, "Extend", "A season that has ended goes on again.", fields, () =>
      by.value.trim() ? { command: "extend_season", for: by.value.trim() } : "Say by how long.",
    );
  };
  const end = () =>
    operatorsOrder(session, "End the season", "Whoever leads wins now, and the realm is told.", [], () => ({
      command: "end_season",
    }));
  const refresh = live(element, async () => {
    /** @type {Season} */
    const season = await session.api.get("state/season");
    if (!hasEnd(season))
      return [nothing("This world has no end. To give it one, set season.length with Orders → Set rules.")];
    return [seasonSummary(season), actions(button("Extend", extend), !season.over && button("End the season", end))];
  });
  return { element, refresh };
}
