// Who leads, and how their Renown has grown.

import { button, h, svg } from "../page/dom.js";
import { live } from "../page/live.js";
import { figure, span, words } from "../page/words.js";
import { actions, link, nothing } from "./parts.js";

/** @import { Session } from "../shard/session.js" */
/** @typedef {{ times: number[], lords: { name: string, renown: (number | null)[] }[] }} History */

const [PAGE, CHARTED] = [50, 8];
const [WIDTH, HEIGHT, LEFT, BELOW, ABOVE] = [360, 190, 44, 20, 8];

/** @param {Session} session */
export function standingsPanel(session) {
  const element = h("div", { class: "standings" });
  let offset = 0;
  /** @param {number} by */
  const turn = (by) => {
    offset += by;
    refresh(true);
  };
  const render = async () => {
    const { total, lords } = await session.read("standings", { limit: PAGE, offset });
    if (!lords.length) return [nothing("There are no lords yet.")];
    const charted = new Set(lords.slice(0, CHARTED).map((/** @type {any} */ lord) => lord.name));
    if (session.lord) charted.add(session.lord);
    const history = await session.api.get("renown", { lords: [...charted].join("/") });
    const columns = h(
      "tr",
      {},
      ["", "Lord", "Villages", "Renown"].map((name) => h("th", {}, name)),
    );
    return [
      h("h3", {}, "Renown over time"),
      chart(session, history),
      h(
        "table",
        {},
        h("thead", {}, columns),
        h(
          "tbody",
          {},
          lords.map((/** @type {any} */ lord) => row(session, lord)),
        ),
      ),
      actions(
        offset > 0 && button("Higher", () => turn(-PAGE)),
        offset + PAGE < total && button("Lower", () => turn(PAGE)),
      ),
    ];
  };
  const refresh = live(element, render, 3000);
  return { element, refresh, showsOthers: true };
}

/**
 * @param {Session} session
 * @param {{ place: number, name: string, renown: number, villages: number, rank: string | null }} lord
 */
function row(session, { place, name, renown, villages, rank }) {
  const who = [link(session, "lords", name), rank && h("small", { class: "quiet" }, ` ${words(rank)}`)];
  return h(
    "tr",
    { class: name === session.lord ? "own" : null },
    [place, who, villages, figure(renown)].map((cell) => h("td", {}, cell)),
  );
}

/** A round step of about a quarter of `most`. @param {number} most */
function stepFor(most) {
  const power = 10 ** Math.floor(Math.log10(most / 4));
  return power * ([1, 2, 5].find((times) => times * power >= most / 4) ?? 10);
}

/** @param {Session} session @param {History} history */
function chart(session, { times, lords }) {
  const most = Math.max(4, ...lords.flatMap(({ renown }) => renown.map((amount) => amount ?? 0)));
  const [step, last] = [stepFor(most), times.at(-1) || 1];
  const steps = Math.ceil(most / step);
  const x = (/** @type {number} */ time) => LEFT + (time / last) * (WIDTH - LEFT - 6);
  const y = (/** @type {number} */ renown) => HEIGHT - BELOW - (renown / (steps * step)) * (HEIGHT - BELOW - ABOVE);
  const rules = Array.from({ length: steps + 1 }, (_, n) => [
    svg("line", { x1: LEFT, x2: WIDTH, y1: y(n * step), y2: y(n * step) }),
    svg(
      "text",
      { x: LEFT - 6, y: y(n * step) + 4, "text-anchor": "end" },
      (n * step).toLocaleString("en", { notation: "compact" }),
    ),
  ]);
  const dates = ["start", "middle", "end"].map((anchor, n) =>
    svg("text", { x: x((last * n) / 2), y: HEIGHT - 4, "text-anchor": anchor }, n ? span((last * n) / 2) : "0"),
  );
  const lines = lords.toReversed().map(({ name, renown }) => {
    const points = renown.flatMap((amount, n) =>
      amount === null ? [] : `${x(times[n]).toFixed(1)},${y(amount).toFixed(1)}`,
    );
    return svg(
      "polyline",
      { points: points.join(" "), stroke: session.dye(name), class: name === session.lord ? "own" : null },
      svg("title", {}, name),
    );
  });
  const viewed =
    session.at !== null &&
    svg("line", { class: "viewed", x1: x(session.now()), x2: x(session.now()), y1: 0, y2: y(0) });
  return svg(
    "svg",
    { class: "chart", viewBox: `0 0 ${WIDTH} ${HEIGHT}`, role: "img", "aria-label": "Renown over time" },
    rules,
    dates,
    lines,
    viewed,
  );
}
