// Keeping a lord told of what calls for their attention: by a notice, by badges and in the tab's title.

import { fill, h } from "../page/dom.js";
import { announce } from "../page/sheet.js";
import { moment, span } from "../page/words.js";
import { paced } from "../shard/pace.js";

/** @import { Session, Subject } from "../shard/session.js" */
/**
 * @typedef {{ id: string, kind: string, title: string, text: string, about: Subject, timing: string, time: number |
 *   null, battle: number | null }} Alert
 */
/**
 * @typedef {{ title: string, text: string, done: boolean, vital: boolean, order: Record<string, string> | null,
 *   ready: number | null, battle: number | null }} Step
 */
/** @typedef {{ goal: string, steps: Step[], alerts: Alert[], latest_battle: number }} Advice */

/** @type {Advice} */
const SILENCE = { goal: "", steps: [], alerts: [], latest_battle: 0 };
/** Milliseconds between readings in a tab that is hidden and hears nothing. */
const WHILE_HIDDEN = 60_000;
const PLAIN_TITLE = document.title;

/** @param {Alert} alert */
export const isDanger = ({ kind }) => kind === "attack" || kind === "siege";

/** Such as "Arrives in 40m, at 0d 03:10." @param {Session} session @param {Alert} alert */
export function when(session, { timing, time, battle }) {
  if (time === null) return "";
  return battle ? `${timing} at ${moment(time)}.` : `${timing} in ${span(time - session.now())}, at ${moment(time)}.`;
}

export class Counsel {
  advice = SILENCE;
  /** By the name of the tab that wears each. @type {Record<string, HTMLElement>} */
  badges = { Realm: h("b", { class: "badge" }), Battles: h("b", { class: "badge" }) };
  /** Called when the advice has been read again. */
  changed = () => {};
  #session;
  /** The alerts of which notice has been given. @type {Set<string>} */
  #told = new Set();

  /** @param {Session} session */
  constructor(session) {
    this.#session = session;
    // The banner reports a shard that is away, and the advice stands meanwhile.
    const read = paced(() => this.#read().catch(() => {}), 700);
    // A hidden tab does not read the world, but it does hear the news.
    session.on("records", () => document.hidden && read());
    // An army that makes camp, or comes against a fort, is no news for this lord in particular.
    session.on("realm", () => (!session.isQuiet || this.advice.alerts.some(isDanger)) && read());
    setInterval(() => document.hidden && read(), WHILE_HIDDEN);
    session.on("lens", () => this.#take(SILENCE));
    read();
  }

  /** What this browser remembers for the lord being viewed. @param {"battle" | "guide"} what */
  recall(what) {
    return localStorage.getItem(`holdfast-${what}-${this.#session.lord}`);
  }

  /** @param {"battle" | "guide"} what @param {string | number} value */
  remember(what, value) {
    localStorage.setItem(`holdfast-${what}-${this.#session.lord}`, `${value}`);
  }

  /** The lord has seen their battles. */
  dismissBattles() {
    const { alerts, latest_battle } = this.advice;
    if (!alerts.some(({ battle }) => battle)) return;
    this.remember("battle", latest_battle);
    this.#take({ ...this.advice, alerts: alerts.filter(({ battle }) => !battle) });
  }

  async #read() {
    const session = this.#session;
    const { lord, at } = session;
    if (lord === null) return;
    const seen = () => Number(this.recall("battle"));
    const battles_after = session.canCommand ? seen() : null;
    /** @type {Advice} */
    const advice = await session.read("counsel", { battles_after });
    if (lord !== session.lord || at !== session.at) return;
    // Another world, or an earlier one, may be served from the same address.
    if (battles_after !== null && advice.latest_battle < battles_after) this.remember("battle", advice.latest_battle);
    this.#take({ ...advice, alerts: advice.alerts.filter(({ battle }) => !battle || battle > seen()) });
  }

  /** @param {Advice} advice */
  #take(advice) {
    const { alerts } = (this.advice = advice);
    const [first, ...others] = alerts.filter(({ id }) => !this.#told.has(id));
    this.#told = new Set(alerts.map(({ id }) => id));
    if (first && this.#session.canCommand) {
      const more = others.length ? `And ${others.length} more: see Realm.` : "";
      announce([first.text, when(this.#session, first), more].join(" ").trim(), isDanger(first) ? "bad" : "news");
    }
    const battles = alerts.filter(({ battle }) => battle).length;
    fill(this.badges.Battles, battles || null);
    fill(this.badges.Realm, alerts.length - battles || null);
    document.title = alerts.length ? `(${alerts.length}) ${alerts[0].title} · ${PLAIN_TITLE}` : PLAIN_TITLE;
    // A wide sheet hides the tabs, so its heading wears the badge.
    const dangers = alerts.filter(isDanger).length;
    document.body.style.setProperty("--dangers", dangers ? `"Under attack: ${dangers}"` : "none");
    this.changed();
  }
}
