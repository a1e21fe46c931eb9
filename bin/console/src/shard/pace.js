// Asking the shard no more often than is useful.

/** @param {number} ms */
export const sleep = (ms) => new Promise((resolve) => setTimeout(resolve, ms));

/**
 * Runs `work` when asked, one run at a time, and once more afterwards if asked meanwhile. Between
 * runs it rests for `rest` milliseconds or as long as the run took, so a slow shard is asked less.
 * Asking with `true` cuts the rest short.
 * @param {() => Promise<unknown>} work It must handle its own errors.
 * @param {number} rest
 */
export function paced(work, rest) {
  let [isWanted, isUrgent, isRunning] = [false, false, false];
  let wake = () => {};
  const run = async () => {
    isRunning = true;
    while (isWanted) {
      isWanted = isUrgent = false;
      const began = performance.now();
      await work();
      await new Promise((resolve) => {
        wake = () => resolve(undefined);
        setTimeout(wake, isUrgent ? 0 : Math.max(rest, performance.now() - began));
      });
    }
    isRunning = false;
  };
  return (urgently = false) => {
    isWanted = true;
    isUrgent ||= urgently;
    if (!isRunning) run();
    else if (urgently) wake();
  };
}
