// Sharing a browser's connections among its tabs. It opens six to a host, and a stream holds one for good.

/** How many tabs may hold a stream. */
const SEATS = 3;

/**
 * The seats go to the tabs that were last opened or focused. Tabs agree over a channel, since locks and shared
 * workers are not to be had on plain HTTP or on every phone.
 */
export class Seat {
  #name = Math.random();
  #channel = new BroadcastChannel("holdfast-streams");
  /** The tabs that have taken a seat since this one did. */
  #later = new Set();
  #onChange;

  /** @param {() => void} onChange Called when the seat is lost or won back. */
  constructor(onChange) {
    this.#onChange = onChange;
    this.#channel.onmessage = ({ data: { name, isTaking } }) =>
      this.#change(() => (isTaking ? this.#later.add(name) : this.#later.delete(name)));
    for (const event of ["focus", "pageshow"]) addEventListener(event, () => this.#take());
    addEventListener("pagehide", () => this.#channel.postMessage({ name: this.#name, isTaking: false }));
    this.#take();
  }

  get isHeld() {
    return this.#later.size < SEATS;
  }

  #take() {
    this.#channel.postMessage({ name: this.#name, isTaking: true });
    this.#change(() => this.#later.clear());
  }

  /** @param {() => unknown} change */
  #change(change) {
    const wasHeld = this.isHeld;
    change();
    if (wasHeld !== this.isHeld) this.#onChange();
  }
}
