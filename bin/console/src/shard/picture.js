// Keeping the realm up to date by asking only for what has changed, where somebody is looking.

/** @import { Atlas } from "../map/atlas.js" */
/** @import { Box } from "../page/stage.js" */
/** @import { Army, Clock, Place, Realm } from "./session.js" */

/**
 * @typedef {{ province: number, owner: number | null, weather: string, snow: boolean, villages: Place[],
 *   forts: Place[], sites: Place[] }} Province
 */
/**
 * @typedef {{ seq: number, time: number, season: string | null, rules: number, lords: Record<string, string>,
 *   provinces: Province[], armies: Army[], clock: Clock }} Part
 */

export class Picture {
  #atlas;
  /** For each province, the record as of which it is known. */
  #knownAt;

  /** @param {Atlas} atlas @param {Realm} realm The whole of it. */
  constructor(atlas, realm) {
    this.#atlas = atlas;
    this.realm = realm;
    this.#knownAt = new Float64Array(atlas.names.length).fill(realm.seq);
  }

  /**
   * Brings a box of the map up to date, or with none all of it.
   * @param {Box | null} box
   * @param {(query: { since: number, within?: string }) => Promise<Part>} read
   */
  async update(box, read) {
    const sides = box && this.#sidesOf(box);
    const provinces = sides ? this.#provincesIn(sides) : [...this.#knownAt.keys()];
    const since = provinces.reduce((least, province) => Math.min(least, this.#knownAt[province]), this.realm.seq);
    const part = await read({ since, within: sides?.join(",") });
    for (const province of provinces) this.#knownAt[province] = part.seq;
    this.realm = merged(this.realm, part);
    return part;
  }

  /** West, north, east and south, in whole numbers and on the map. @param {Box} box */
  #sidesOf({ left, top, right, bottom }) {
    const { bounds } = this.#atlas;
    const [west, east] = [left, right].map((x) => Math.round(Math.min(Math.max(x, bounds.left), bounds.right)));
    const [north, south] = [top, bottom].map((y) => Math.round(Math.min(Math.max(y, bounds.top), bounds.bottom)));
    return [west, north, east, south];
  }

  /** @param {number[]} sides */
  #provincesIn([left, top, right, bottom]) {
    return this.#atlas.near({ left, top, right, bottom }, 0).filter((province) => {
      const [x, y] = this.#atlas.middles[province];
      return x >= left && x <= right && y >= top && y <= bottom;
    });
  }
}

/** A new realm, since whoever drew the old one compares the two. @param {Realm} old @param {Part} part */
function merged(old, { seq, time, season, armies, lords, provinces }) {
  const realm = { ...old, seq, time, season, armies, lords: Object.assign([...old.lords], lords) };
  if (!provinces.length) return realm;
  const changed = new Set(provinces.map(({ province }) => province));
  [realm.owners, realm.weather] = [[...old.owners], [...old.weather]];
  realm.snow = old.snow.filter((province) => !changed.has(province));
  for (const { province, owner, weather, snow } of provinces) {
    [realm.owners[province], realm.weather[province]] = [owner, weather];
    if (snow) realm.snow.push(province);
  }
  for (const collection of /** @type {const} */ (["villages", "forts", "sites"])) {
    // What was there before keeps its place in the list.
    const now = new Map(provinces.flatMap((province) => province[collection]).map((place) => [place.name, place]));
    const kept = old[collection].flatMap((place) => {
      const fresh = now.get(place.name);
      now.delete(place.name);
      return fresh ?? (changed.has(place.province) ? [] : place);
    });
    realm[collection] = [...kept, ...now.values()];
  }
  return realm;
}
