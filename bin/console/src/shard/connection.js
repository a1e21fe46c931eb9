// Hearing the shard's news, and knowing when what is shown has stopped being live.

import { Refused } from "./api.js";
import { sleep } from "./pace.js";
import { Seat } from "./seats.js";

/** @import { Brief, Session } from "./session.js" */

/** Milliseconds between tries at the stream, and between looks at the feed in a tab that has no stream. */
const AGAIN = 2000;
/** A running clock that stands still for this many real milliseconds has stuck. */
const STUCK = 30_000;

export class Connection {
  /** Why what is shown may no longer be so, if it may not. */
  outage = "";
  #session;
  #take;
  #seat = new Seat(() => this.follow());
  #stream = new AbortController();
  /** The last record that has been heard of. */
  #after;
  /** The clock's last new reading, and when that came. */
  #moved = { time: -1, at: 0 };
  #isStuck = false;

  /** @param {Session} session @param {number} after @param {(records: Brief[]) => void} take Is handed the news. */
  constructor(session, after, take) {
    this.#session = session;
    this.#after = after;
    this.#take = take;
    session.api.onChange = () => this.#judge();
    session.on("clock", () => this.#watchClock());
    this.follow();
  }

  /** Listens as the lord now being viewed, resuming wherever it is broken off. */
  async follow(after = this.#after) {
    this.#after = after;
    this.#stream.abort();
    const { signal } = (this.#stream = new AbortController());
    const take = (/** @type {Brief[]} */ records) => {
      if (signal.aborted || !records.length) return;
      this.#after = records[records.length - 1].seq;
      this.#take(records);
    };
    while (!signal.aborted) {
      await this.#listen(signal, take).catch((error) => {
        // The shard has gone back to an earlier record, as when a backup is restored.
        if (error instanceof Refused) this.#after = Math.min(this.#after, this.#session.clock.seq);
      });
      await sleep(AGAIN);
    }
  }

  /** @param {AbortSignal} signal @param {(records: Brief[]) => void} take */
  async #listen(signal, take) {
    const { api, as, isOperator } = this.#session;
    const after = this.#after;
    if (this.#seat.isHeld) return api.follow({ after, as, brief: true, own: !isOperator }, signal, take);
    const { records } = await api.get("feed", { after, as, limit: 200 });
    take(records.reverse());
  }

  /** A shard whose loop hangs still answers reads, with a clock that does not move. */
  #watchClock() {
    const { time, paused, catching_up, real } = this.#session.clock;
    const at = Date.parse(real);
    if (paused || catching_up || time !== this.#moved.time) this.#moved = { time, at };
    this.#isStuck = at - this.#moved.at > STUCK;
    this.#judge();
  }

  #judge() {
    const session = this.#session;
    const waiting = session.api.overdue.size ? "The shard has not answered your order." : "";
    const stuck = this.#isStuck ? "The shard's clock has stopped." : waiting;
    const outage = session.api.isAnswering ? stuck : "The shard is not answering.";
    if (outage === this.outage) return;
    this.outage = outage;
    session.tell("connection");
    if (!outage) session.refresh(true);
  }
}
