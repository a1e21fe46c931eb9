// Finding what is happening at a time.

/**
 * The last entry that has begun by `time`, in a list that is in order of `start`.
 * @template {{ start: number }} Entry
 * @param {Entry[]} entries @param {number} time @returns {number} Its index, or -1.
 */
export function lastBegun(entries, time) {
  let [low, high] = [0, entries.length];
  while (low < high) {
    const middle = (low + high) >>> 1;
    if (entries[middle].start <= time) low = middle + 1;
    else high = middle;
  }
  return low - 1;
}

/**
 * The beats of a battle that is fought in turns, laid end to end.
 * @template Beat
 */
export class Beats {
  /** @type {{ start: number, seconds: number, beat: Beat }[]} */
  #entries = [];
  duration = 0;

  /** @param {number} seconds @param {Beat} beat */
  add(seconds, beat) {
    this.#entries.push({ start: this.duration, seconds, beat });
    this.duration += seconds;
  }

  /** The beat at a time, and the share of it that has passed. @param {number} time @returns {[Beat, number]} */
  at(time) {
    const { start, seconds, beat } = this.#entries[Math.max(lastBegun(this.#entries, time), 0)];
    return [beat, Math.min((time - start) / seconds, 1)];
  }
}
