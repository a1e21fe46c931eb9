// A lord's own tab: what calls for their attention, and all that they hold.

import { briefing } from "../guide/briefing.js";
import { confirm } from "../orders/form.js";
import { button, h } from "../page/dom.js";
import { live } from "../page/live.js";
import { figure, title, words } from "../page/words.js";
import { affair, captives, cart, house, leave, skirmish, tournament } from "./affairs.js";
import { deeds } from "./deeds.js";
import { actions, link, nothing, titled, until } from "./parts.js";
import { downfall } from "./reports.js";
import { sketch } from "./sketch.js";

/** @import { Counsel } from "../guide/counsel.js" */
/** @import { Session } from "../shard/session.js" */

/** Each one shown in full is a request. The rest are links to their cards. */
const MOST_IN_FULL = 12;

/** @param {string} heading @param {HTMLElement[]} articles */
const section = (heading, articles) => articles.length > 0 && [h("h2", {}, heading), ...articles];

/** @param {Session} session @param {Counsel} counsel */
export function holdingsPanel(session, counsel) {
  const [top, rest] = [h("section"), h("div")];
  const brief = live(top, async () => briefing(session, counsel), 0);
  counsel.changed = brief;
  const render = async () => {
    const name = session.lord ?? "";
    const [lord, proclaimed] = await Promise.all([session.state("lords", name), session.state("tournament")]);
    if (!lord) return [nothing("This lord has not joined yet.")];
    /** @param {string} collection @param {string[]} names @param {typeof skirmish} article */
    const each = async (collection, names, article) => {
      const seen = await Promise.all(names.slice(0, MOST_IN_FULL).map((name) => session.state(collection, name)));
      return names.map((name, n) =>
        seen[n] ? affair(article(session, name, seen[n]), collection, name) : titled(link(session, collection, name)),
      );
    };
    /** @param {string} collection */
    const holdings = (collection) =>
      each(collection, lord[collection], (_, name, seen) =>
        titled(
          link(session, collection, name),
          actions(deeds(session, { collection, name }, seen)),
          sketch(session, { collection, name }, seen, ["Lord", "Province", "Buildings"]),
          jobs(session, name, seen.jobs ?? []),
        ),
      );
    const [skirmishes, villages, armies, forts, houses] = await Promise.all([
      each("matches", lord.matches, skirmish),
      ...["villages", "armies", "forts"].map(holdings),
      each("houses", [lord.house ?? [], lord.invitations].flat(), house),
    ]);
    const carts = lord.carts.map((/** @type {any} */ seen) => cart(session, seen));
    return [
      !lord.villages.length && (await downfall(session)),
      lord.leave && leave(session, lord.leave),
      skirmishes,
      sketch(session, { collection: "lords", name }, lord, ["Villages", "Armies", "Forts", "House", "On leave"]),
      h("p", { class: "hint" }, "Tap an underlined number to ask why, and for its ledger."),
      section("Villages", villages),
      section("Armies", armies),
      section("Forts", forts),
      section("Carts", carts),
      section("Prisoners", captives(session, lord)),
      section(lord.house ? "Your house" : "Invitations", houses),
      section("The realm", proclaimed ? [tournament(session, proclaimed)] : []),
    ];
  };
  return { element: h("div", {}, top, rest), refresh: live(rest, render, 1500) };
}

/** @param {Session} session @param {string} village @param {any[]} under */
function jobs(session, village, under) {
  return under.map(({ job, task, kind, count, done, ends }) => {
    const what = `${title(task)} ${kind ? words(kind) : ""}${count > 1 ? ` (${figure(done)} of ${figure(count)})` : ""}`;
    const cancel = () => confirm(session, `Cancel: ${what}`, { command: "cancel", village, job }, "Cancel the work");
    return h(
      "p",
      { class: "job" },
      h("span", {}, what, h("span", { class: "quiet" }, `, done ${until(session, ends)}`)),
      session.canCommand && button("Cancel", cancel, { class: "small" }),
    );
  });
}
