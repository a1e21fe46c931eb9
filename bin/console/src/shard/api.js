// The shard's HTTP API, and whether the shard is there to answer it.

/** @typedef {Record<string, string | number | boolean | null | undefined>} Query */

/**
 * Milliseconds that a request may wait before the shard is asked the time, and that this may take. A question over
 * history can be slow on a sound shard, so no request is given up for its own slowness.
 */
const [DOUBT, PATIENCE] = [2000, 8000];
/** A sound stream is never silent for this many milliseconds. */
const SILENCE = 40_000;
/** What a proxy answers when there is no shard behind it. The shard's own answers have a `code`. */
const GATEWAY = [502, 503, 504];

/** The shard answered, and said no. */
export class Refused extends Error {
  /** @param {number} status @param {{ code?: string, message?: string, text?: string }} body */
  constructor(status, { code, message, text }) {
    super(text ?? message ?? `The shard answered ${status}.`);
    this.status = status;
    this.code = code;
  }
}

/** The shard did not answer. */
class Unanswered extends Error {
  /** @param {unknown} [cause] */
  constructor(cause) {
    super("The shard is not answering.", { cause });
  }
}

/** Whether the same request may well succeed later. @param {unknown} error */
export const isPassing = (error) =>
  error instanceof Unanswered || (error instanceof Refused && [429, 503].includes(error.status));

/** A path into the world, as part of a URL. @param {string[]} parts */
export const pathOf = (parts) => parts.map(encodeURIComponent).join("/");

export class Api {
  isAnswering = true;
  /** The orders that have waited long for their answers, as when the shard's disk hangs. */
  overdue = new Set();
  /** Called when `isAnswering` or `overdue` changes. */
  onChange = () => {};
  #token;
  #onRevoked;
  #hasWorked = false;
  #isProbing = false;
  /** Gives up the reads that are under way, which frees their connections. */
  #reads = new AbortController();

  /**
   * @param {string | null} token With none, only what is open to all can be asked.
   * @param {(refusal: Refused) => void} onRevoked Called if a token that worked stops working.
   */
  constructor(token, onRevoked) {
    this.#token = token;
    this.#onRevoked = onRevoked;
  }

  /** Goes on with a token that has replaced this one. @param {string} token */
  adopt(token) {
    this.#token = token;
  }

  /** @param {string} route @param {Query} query @returns {Promise<any>} */
  get(route, query = {}) {
    return this.#ask(route, query, { signal: this.#reads.signal });
  }

  /**
   * What changes the world is never given up, since it may have been taken.
   * @param {string} route @param {unknown} body @param {Query} query @returns {Promise<any>}
   */
  post(route, body, query = {}) {
    const signal = ["preview", "odds", "positions"].includes(route) ? this.#reads.signal : null;
    const answer = this.#ask(route, query, { method: "POST", body: JSON.stringify(body), signal });
    if (route !== "commands") return answer;
    const late = setTimeout(() => this.overdue.add(answer) && this.onChange(), DOUBT + PATIENCE);
    return answer.finally(() => {
      clearTimeout(late);
      if (this.overdue.delete(answer)) this.onChange();
    });
  }

  /**
   * Hands over each record of the event stream, until it ends or falls silent. `EventSource` cannot send a header,
   * and would put the token in the URL.
   * @param {Query} query @param {AbortSignal} signal @param {(records: any[]) => void} take
   */
  async follow(query, signal, take) {
    const { body } = await this.#fetch("events", query, { signal: AbortSignal.any([signal, this.#reads.signal]) });
    const reader = /** @type {ReadableStream} */ (body).pipeThrough(new TextDecoderStream()).getReader();
    for (let unfinished = ""; ;) {
      const silence = setTimeout(() => reader.cancel(), SILENCE);
      const chunk = await reader.read().finally(() => clearTimeout(silence));
      if (chunk.done) return;
      const lines = (unfinished + chunk.value).split("\n");
      unfinished = lines.pop() ?? "";
      const records = lines.filter((line) => line.startsWith("data:")).map((line) => JSON.parse(line.slice(5)));
      take(records.filter((record) => record.events));
    }
  }

  /** @param {string} route @param {Query} query @param {RequestInit} request */
  async #ask(route, query, request) {
    const doubt = setInterval(() => this.#probe(), DOUBT);
    try {
      const response = await this.#fetch(route, query, request);
      return JSON.parse(await response.text().catch((cause) => this.#miss(cause)));
    } finally {
      clearInterval(doubt);
    }
  }

  /** Tells a shard that is slow over one request from one that hangs. */
  async #probe() {
    if (this.#isProbing) return;
    this.#isProbing = true;
    const giveUp = setTimeout(() => {
      this.#reads.abort();
      this.#reads = new AbortController();
    }, PATIENCE);
    await this.#fetch("time", {}, { signal: this.#reads.signal, cache: "no-store" }).catch(() => {});
    clearTimeout(giveUp);
    this.#isProbing = false;
  }

  /** @param {string} route @param {Query} query @param {RequestInit} request */
  async #fetch(route, query, request) {
    const given = Object.entries(query).filter(([, value]) => value != null);
    const search = new URLSearchParams(given.map(([key, value]) => [key, String(value)]));
    const token = this.#token;
    const headers = { "Content-Type": "application/json", ...(token !== null && { Authorization: `Bearer ${token}` }) };
    const response = await fetch(`v1/${route}${given.length ? `?${search}` : ""}`, { ...request, headers }).catch(
      // A stream is often broken off on purpose.
      (cause) => (route === "events" ? Promise.reject(cause) : this.#miss(cause)),
    );
    const refusal = response.ok ? null : new Refused(response.status, await response.json().catch(() => ({})));
    if (refusal && GATEWAY.includes(refusal.status) && !refusal.code) this.#miss();
    this.#note(true);
    if (refusal?.status === 401 && this.#hasWorked && token === this.#token) this.#onRevoked(refusal);
    if (refusal) throw refusal;
    this.#hasWorked = true;
    return response;
  }

  /** @param {unknown} [cause] @returns {never} */
  #miss(cause) {
    this.#note(false);
    throw new Unanswered(cause);
  }

  /** @param {boolean} isAnswering */
  #note(isAnswering) {
    if (isAnswering === this.isAnswering) return;
    this.isAnswering = isAnswering;
    this.onChange();
  }
}
