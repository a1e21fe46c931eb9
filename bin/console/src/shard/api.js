// The shard's HTTP API.

/** @typedef {Record<string, string | number | boolean | null | undefined>} Query */

/** The shard answered, and said no. */
export class Refused extends Error {
  /** @param {number} status @param {{ code?: string, message?: string }} body */
  constructor(status, { code, message }) {
    super(message ?? `The shard answered ${status}.`);
    this.status = status;
    this.code = code;
  }
}

/** A path into the world, as part of a URL. @param {string[]} parts */
export const pathOf = (parts) => parts.map(encodeURIComponent).join("/");

export class Api {
  #token;
  #onRevoked;
  #hasWorked = false;

  /** @param {string} token @param {() => void} onRevoked Called if a token that worked stops working. */
  constructor(token, onRevoked) {
    this.#token = token;
    this.#onRevoked = onRevoked;
  }

  /** Goes on with a token that has replaced this one. @param {string} token */
  adopt(token) {
    this.#token = token;
  }

  /** @param {string} route @param {Query} query @returns {Promise<any>} */
  async get(route, query = {}) {
    return (await this.#fetch(route, query, {})).json();
  }

  /** @param {string} route @param {unknown} body @returns {Promise<any>} */
  async post(route, body) {
    return (await this.#fetch(route, {}, { method: "POST", body: JSON.stringify(body) })).json();
  }

  /**
   * Hands over each record of the event stream, until it ends. `EventSource` cannot send a header,
   * and would put the token in the URL.
   * @param {Query} query @param {AbortSignal} signal @param {(records: any[]) => void} take
   */
  async follow(query, signal, take) {
    const { body } = await this.#fetch("events", query, { signal });
    const reader = /** @type {ReadableStream} */ (body).pipeThrough(new TextDecoderStream()).getReader();
    let unfinished = "";
    for (let chunk = await reader.read(); !chunk.done; chunk = await reader.read()) {
      const lines = (unfinished + chunk.value).split("\n");
      unfinished = lines.pop() ?? "";
      const records = lines.filter((line) => line.startsWith("data:")).map((line) => JSON.parse(line.slice(5)));
      take(records.filter((record) => record.events));
    }
  }

  /** @param {string} route @param {Query} query @param {RequestInit} request */
  async #fetch(route, query, request) {
    const given = Object.entries(query).filter(([, value]) => value != null);
    const search = new URLSearchParams(given.map(([key, value]) => [key, String(value)]));
    const token = this.#token;
    const headers = { Authorization: `Bearer ${token}`, "Content-Type": "application/json" };
    const response = await fetch(`v1/${route}${given.length ? `?${search}` : ""}`, { ...request, headers }).catch(
      (cause) => {
        throw new Error("The shard cannot be reached.", { cause });
      },
    );
    if (response.status === 401 && this.#hasWorked && token === this.#token) this.#onRevoked();
    if (!response.ok) throw new Refused(response.status, await response.json().catch(() => ({})));
    this.#hasWorked = true;
    return response;
  }
}
