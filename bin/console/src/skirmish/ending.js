// How a match ended. The world keeps none that is over, so that is read from the news.

/** @import { Brief, Session } from "../shard/session.js" */
/** @import { Step } from "./match.js" */
/** @typedef {{ news: string[], battle?: number, steps: Step[] }} Ending With no battle, it was called off. */

/**
 * @param {Session} session
 * @param {string} name
 * @param {number} after A record at which the match was being played.
 * @returns {Promise<Ending>}
 */
export async function endOf(session, name, after) {
  // A lord knows another's match by that lord's name too, if one of their own is called the same.
  const closes = (/** @type {Brief["events"][number]} */ { kind, match }) =>
    kind === "matches.closed" && (name === match || name.startsWith(`${match} (`));
  /** @type {Brief | undefined} */
  let record;
  for (let before; before !== null;) {
    /** @type {{ records: Brief[], before: number | null }} */
    const page = await session.read("feed", { after, before, limit: 200 });
    [record, before] = [page.records.findLast(({ events }) => events.some(closes)) ?? record, page.before];
  }
  if (!record) throw new Error(`${name} is not being played.`);
  const battle = record.events.find((event) => event.battle)?.battle;
  if (!battle) {
    const own = record.events.filter((event) => event.match === undefined || closes(event));
    return { news: own.map(({ text }) => text), steps: [] };
  }
  const { steps } = await session.read(`battles/${battle}/replay`);
  return { news: record.events.filter((event) => event.match === undefined).map(({ text }) => text), battle, steps };
}
