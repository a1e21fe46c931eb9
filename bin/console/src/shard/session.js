// What the console knows of the shard, and through whose eyes and at what moment it is looking.

import { Atlas } from "../map/atlas.js";
import { lordDye } from "../map/heraldry.js";
import { messageOf } from "../page/sheet.js";
import { learnNouns } from "../page/words.js";
import { Refused, pathOf } from "./api.js";
import { Connection } from "./connection.js";
import { paced, sleep } from "./pace.js";
import { Picture } from "./picture.js";

/** @import { Box } from "../page/stage.js" */
/** @import { Api, Query } from "./api.js" */

/** @typedef {{ name: string, province: number, lord?: number | null, kind?: string, besieged?: boolean }} Place */
/** @typedef {{ towards: number, length: number, ends: number, turned: boolean }} Leg */
/**
 * @typedef {Place & { errand: string, target: string | null, leg: Leg | null, route: number[], arrives: number | null,
 *   camped: boolean, men: number | null }} Army
 */
/** @typedef {{ seq: number, time: number, speed: number, paused: boolean, season_over: boolean, catching_up: boolean, real: string }} Clock */
/** @typedef {{ kind: string, text: string, weight: number, battle?: number, match?: string }} News */
/** @typedef {{ seq: number, time: number, events: News[], about?: string[] }} Brief */
/** @typedef {{ collection: string, name: string }} Subject */
/** @typedef {{ news: string[], battles: string[], ledgers: Record<string, string[]> }} Kinds As `/v1/kinds` gives them. */

/**
 * @typedef {object} Realm All that the map shows. Lords and provinces are given by their index.
 * @property {number} seq
 * @property {number} time
 * @property {string[]} lords
 * @property {(number | null)[]} owners
 * @property {number[]} snow
 * @property {string[]} weather
 * @property {string | null} season
 * @property {Place[]} villages
 * @property {Place[]} sites
 * @property {Place[]} forts
 * @property {Army[]} armies
 */

/**
 * @typedef {object} Notices What listeners are told, by the name of the notice.
 * @property {void} realm The world was read again.
 * @property {void} clock
 * @property {void} connection An outage began or ended.
 * @property {void} lens The moment or the lord being viewed changed.
 * @property {Brief[]} records
 * @property {void} sent An order from this page was accepted.
 * @property {string} token The operator's token has been replaced by this one.
 * @property {Subject | null} select
 * @property {Subject} locate Asks the map to go there.
 * @property {string[]} inspect Asks the inspector to open a path.
 */

/** Milliseconds between the operator's looks at the clock, and at most between looks at the map. */
const [HEARTBEAT, STALE] = [2000, 6000];
/** With no news, panels are read again after a minute of world time or half a real one. */
const [PANELS_WORLD, PANELS_REAL] = [60_000, 30_000];
/** Milliseconds after which the whole map is read again, and not only what is in view. */
const WHOLE_AGAIN = 600_000;
/** News after which a lord may have lost a place that is out of view. */
const LOSSES = ["villages.changed_hands", "forts.seized", "forts.razed"];

/** The subjects of a record's news. @param {Brief} record @returns {Subject[]} */
export const subjectsOf = ({ about = [] }) =>
  about.map((path) => path.split("/")).map(([collection, name]) => ({ collection, name }));

export class Session {
  /** The moment being viewed, as the API spells it; null for the present. @type {string | null} */
  at = null;
  /** The lord whose view the operator has taken. @type {string | null} */
  as = null;
  /** @type {Subject | null} */
  selected = null;
  /** Why the world cannot be read just now, if it cannot. */
  trouble = "";
  /**
   * Why there is nothing to see from the moment and lord chosen, if there is not.
   * @type {{ why: string, isTooEarly: boolean } | null}
   */
  absence = null;
  /** While the operator's token is being replaced, the old one may be refused. */
  isChangingToken = false;
  /** Whether the last reading of the world was only for the map's sake: no news led to it. */
  isQuiet = false;
  /** What the map has in view. @type {Box | null} */
  #inView = null;
  /** With none, the next reading is of the whole realm. @type {Picture | null} */
  #picture;
  #hasNews = false;
  #wholeRead = performance.now();
  #panelsRead = performance.now();
  #rulesAsOf;
  #presentLords;
  #notices = new EventTarget();
  #clockRead = performance.now();
  #realmRead = performance.now();
  /** @type {Map<string, number>} */
  #lordIndex = new Map();
  /** @type {Map<string, Place>} */
  #places = new Map();
  #look = paced(() => this.#readRealm(), 700);

  /** @param {Api} api */
  static async open(api) {
    const me = await api.get("me");
    const [map, clock, realm, kinds] = await Promise.all(
      ["map", "time", "realm", "kinds"].map((route) => api.get(route)),
    );
    // These come last, so that they are no older than the realm.
    const rules = await api.get("rules");
    return new Session(api, me, new Atlas(map), clock, realm, rules, kinds);
  }

  /**
   * @param {Api} api
   * @param {{ lord: string | null, operator: boolean, banned: { message: string } | null }} me
   * @param {Atlas} atlas
   * @param {Clock} clock
   * @param {Realm} realm
   * @param {any} rules
   * @param {Kinds} kinds
   */
  constructor(api, me, atlas, clock, realm, rules, kinds) {
    this.api = api;
    this.me = me.lord;
    this.isOperator = me.operator;
    this.ban = me.banned;
    this.atlas = atlas;
    this.clock = clock;
    this.realm = realm;
    this.rules = rules;
    this.kinds = kinds;
    this.#picture = new Picture(atlas, realm);
    this.#rulesAsOf = realm.seq;
    this.#presentLords = realm.lords;
    this.#index();
    this.connection = new Connection(this, realm.seq, (records) => this.#hear(records));
    this.#beat();
  }

  /** The lord whose affairs are shown. */
  get lord() {
    return this.me ?? this.as;
  }

  /** Whether a lord's orders can be given: not in the past. */
  get canCommand() {
    return this.lord !== null && this.at === null;
  }

  /**
   * @template {keyof Notices} Name
   * @param {Name} name
   * @param {(detail: Notices[Name]) => unknown} listener
   * @param {AbortSignal} [signal]
   */
  on(name, listener, signal) {
    this.#notices.addEventListener(name, (event) => listener(/** @type {CustomEvent} */ (event).detail), { signal });
  }

  /** @template {keyof Notices} Name @param {Name} name @param {Notices[Name]} [detail] */
  tell(name, detail) {
    this.#notices.dispatchEvent(new CustomEvent(name, { detail }));
  }

  /** The shard's own time, run on from the last reading. */
  present() {
    const { time, speed, paused } = this.clock;
    return (
      time + (paused || this.connection.outage ? 0 : Math.min(performance.now() - this.#clockRead, 2 * STALE) * speed)
    );
  }

  /** The time being viewed. */
  now() {
    return this.at === null ? Math.max(this.present(), this.realm.time) : this.realm.time;
  }

  /** Reads the world again soon, or at once. */
  refresh(urgently = false) {
    this.#hasNews = true;
    this.#look(urgently);
  }

  /** Says what the map has in view. A little more than that is kept up to date. @param {Box} view */
  watch({ left, top, right, bottom }) {
    const box = this.#inView;
    const [wide, high] = [right - left, bottom - top];
    const holds = box && left >= box.left && top >= box.top && right <= box.right && bottom <= box.bottom;
    if (holds && box.right - box.left <= 3 * wide) return;
    this.#inView = { left: left - wide / 4, top: top - high / 4, right: right + wide / 4, bottom: bottom + high / 4 };
    if (box && !this.isOperator) this.#look();
  }

  /** Reads a route at the moment, and as the lord, being viewed. @param {string} route @param {Query} query */
  read(route, query = {}) {
    return this.api.get(route, { at: this.at, as: this.as, ...query });
  }

  /** The value at a path, or null if there is none to see. @param {string[]} parts */
  state(...parts) {
    return this.read(`state/${pathOf(parts)}`).catch((error) => {
      if (error instanceof Refused && error.status === 404) return null;
      throw error;
    });
  }

  /** What a lord is called now, given any name that they have had. @param {string} lord @returns {Promise<string>} */
  async presentName(lord) {
    return (await this.api.get("renown", { lords: lord })).lords[0].name;
  }

  /** Sends an order, and throws if it is refused. @param {Record<string, unknown>} order */
  async send(order) {
    const isNewToken = (this.isChangingToken = order.command === "new_operator_token");
    const reply = await this.api.post("commands", order).finally(() => (this.isChangingToken = false));
    if (isNewToken && reply.token) {
      this.api.adopt(reply.token);
      this.tell("token", reply.token);
    }
    this.tell("sent");
    // The order may have changed the clock, and stands whatever becomes of this.
    if (this.isOperator) await this.readClock().catch(() => {});
    this.refresh(true);
    return reply;
  }

  /** An order as the lord being viewed gives it. @param {Record<string, unknown>} order */
  signed(order) {
    return this.as === null ? order : { by: this.as, ...order };
  }

  /** @param {string | null} at */
  travel(at) {
    this.at = at;
    this.tell("lens");
    this.refresh(true);
  }

  /** @param {string | null} lord */
  viewAs(lord) {
    this.as = lord;
    this.connection.follow(this.clock.seq);
    this.travel(this.at);
  }

  /** Takes a moment and a lord, and waits until they have been read. @param {string | null} at @param {string | null} as */
  async startFrom(at, as) {
    [this.at, this.as, this.#hasNews] = [at, as, true];
    if (as !== null) this.connection.follow();
    await this.#readRealm();
  }

  /** @param {Subject | null} subject */
  select(subject, andLocate = false) {
    this.selected = subject;
    this.tell("select", subject);
    if (subject && andLocate) this.tell("locate", subject);
  }

  /** A lord's colour; raiders and the unowned have one between them. @param {string | null | undefined} lord */
  dye(lord) {
    return lordDye(this.#lordIndex.get(lord ?? ""));
  }

  /** @param {Place} place */
  lordOf(place) {
    return this.realm.lords[place.lord ?? -1] ?? null;
  }

  /** Where a subject is; for a lord, their first village. @param {Subject} subject @returns {Place | undefined} */
  find({ collection, name }) {
    if (collection === "lords") return this.realm.villages.find((village) => this.lordOf(village) === name);
    if (collection !== "provinces") return this.#places.get(`${collection}/${name}`);
    const province = this.atlas.names.indexOf(name);
    return province < 0 ? undefined : { name, province };
  }

  /**
   * The villages, armies or forts of the lord being viewed.
   * @template {"villages" | "armies" | "forts"} Collection
   * @param {Collection} collection @returns {Realm[Collection][number][]}
   */
  own(collection) {
    return this.realm[collection].filter((place) => this.lord !== null && this.lordOf(place) === this.lord);
  }

  /** The names of all that is on the map, by collection. @returns {Record<string, string[]>} */
  names() {
    const { lords, villages, armies, sites, forts } = this.realm;
    const places = Object.entries({ villages, armies, sites, forts });
    const named = places.map(([collection, all]) => [collection, all.map(({ name }) => name)]);
    return { lords, ...Object.fromEntries(named), provinces: this.atlas.names };
  }

  async readClock() {
    this.clock = await this.api.get("time");
    this.#clockRead = performance.now();
    this.tell("clock");
  }

  #index() {
    learnNouns(this.rules);
    this.#lordIndex = new Map(this.realm.lords.map((name, index) => [name, index]));
    this.#places.clear();
    for (const collection of /** @type {const} */ (["villages", "sites", "forts", "armies"])) {
      for (const place of this.realm[collection]) this.#places.set(`${collection}/${place.name}`, place);
    }
  }

  async #readRealm() {
    const now = (this.#realmRead = performance.now());
    const waited = now - this.#panelsRead;
    const isQuiet = !this.#hasNews && !this.trouble && waited < Math.min(PANELS_WORLD / this.clock.speed, PANELS_REAL);
    this.#hasNews = false;
    try {
      if (this.at === null && this.#picture && now - this.#wholeRead < WHOLE_AGAIN) await this.#readPart(this.#picture);
      else await this.#readWhole();
      if (!isQuiet) await this.#readLord();
      [this.trouble, this.absence, this.isQuiet] = ["", null, isQuiet];
      if (!isQuiet) this.#panelsRead = now;
      this.#index();
      this.tell("realm");
    } catch (error) {
      // The shard has gone back to an earlier record, as when a backup is restored.
      if (error instanceof Refused && error.status === 400) this.#picture = null;
      const isOfLens = error instanceof Refused && (error.status === 404 || (error.status === 400 && this.at !== null));
      const isEarly = error instanceof Refused && error.status === 429;
      this.trouble = isOfLens ? "" : isEarly ? "Waiting for the shard" : messageOf(error);
      if (isOfLens) await this.#findNothing(error);
    }
    this.tell("clock");
  }

  /** The lord's name may have changed, and they may have been banned. */
  async #readLord() {
    const { as } = this;
    if (this.at === null) this.#presentLords = this.realm.lords;
    if (!this.isOperator) ({ lord: this.me, banned: this.ban } = await this.api.get("me"));
    else if (as !== null && !this.realm.lords.includes(as)) {
      // A lord has the same index at every moment.
      const name = this.realm.lords[this.#presentLords.indexOf(await this.presentName(as))];
      if (name && as === this.as) this.as = name;
    }
  }

  /** The clock and the timeline still go to the moment, if there is one. @param {Refused} refused */
  async #findNothing({ message, status }) {
    const read = (/** @type {string} */ route, query = {}) => this.api.get(route, query).catch(() => null);
    const [point, joined] = await Promise.all([
      read("moment", { at: this.at }),
      status === 404 ? read(`state/${pathOf(["lords", `${this.as}`, "joined"])}`) : null,
    ]);
    if (point) this.realm = { ...this.realm, seq: point.seq, time: point.time };
    this.absence = { why: message, isTooEarly: joined !== null };
  }

  async #readWhole() {
    const isPresent = this.at === null;
    this.realm = await this.read("realm");
    this.#picture = isPresent ? new Picture(this.atlas, this.realm) : null;
    this.#wholeRead = performance.now();
  }

  /** The operator can find any army, wherever it is, and so watches the whole map. @param {Picture} picture */
  async #readPart(picture) {
    const part = await picture.update(this.isOperator ? null : this.#inView, (query) => this.read("realm", query));
    [this.realm, this.clock, this.#clockRead] = [picture.realm, part.clock, performance.now()];
    if (part.rules > this.#rulesAsOf) [this.rules, this.#rulesAsOf] = [await this.api.get("rules"), part.seq];
  }

  /** A lord's stream leaves out much that changes the map, so the world is also read now and then. */
  async #beat() {
    for (;;) {
      await sleep(HEARTBEAT);
      if (document.hidden) continue;
      const failed =
        this.isOperator &&
        (await this.readClock().then(
          () => false,
          () => true,
        ));
      const isStale = this.at === null && performance.now() - this.#realmRead > STALE;
      if (failed || this.trouble || isStale) this.#look();
    }
  }

  /** @param {Brief[]} records */
  #hear(records) {
    if (this.at !== null) return;
    const mayHaveLost = records.some(({ events }) => events.some(({ kind }) => LOSSES.includes(kind)));
    const isRenaming = records.some(({ events }) => events.some(({ kind }) => kind === "names.renamed"));
    if (isRenaming || (mayHaveLost && !this.isOperator)) this.#wholeRead = -Infinity;
    this.tell("records", records);
    if (document.hidden) this.#hasNews = true;
    else this.refresh();
  }
}
