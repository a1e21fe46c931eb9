// One sheet for any value or thing: why it is what it is, its ledger, its chart and its story.

import { button, fill, h } from "../page/dom.js";
import { sheet } from "../page/sheet.js";
import { moment, title, words } from "../page/words.js";
import { nothing } from "../panels/parts.js";
import { isPassing, pathOf } from "../shard/api.js";
import { courseView, hasCourse } from "./course.js";
import { ledgerOf, ledgerView } from "./ledger.js";
import { shareButton } from "./link.js";
import { storyView } from "./story.js";
import { switches } from "./switches.js";
import { whyView } from "./why.js";

/** @import { Session } from "../shard/session.js" */
/** @import { Why } from "./why.js" */
/** @typedef {{ period?: string | null, of?: string | null }} Chosen */

/**
 * @typedef {object} Question What every view of the sheet is about.
 * @property {Session} session
 * @property {string[]} path
 * @property {string | null} at
 * @property {string | null} as
 * @property {Why} why
 * @property {Chosen} chosen It is shared by the views, and by the link.
 */

/** @param {string[]} path */
function headingOf([top, name, ...rest]) {
  if (name === undefined) return title(top);
  const subject = top === "battles" ? `Battle ${name}` : name;
  return rest.length ? `${subject}: ${rest.map(words).join(", ")}` : subject;
}

/** @type {Record<string, (question: Question) => HTMLElement>} */
const VIEWS = { why: whyView, ledger: ledgerView, chart: courseView, story: storyView };

/** The views that there are of a path. @param {Session} session @param {string[]} path */
export function viewsOf(session, path) {
  const hasStory = session.isOperator && path.length > 1 && !["rules", "season", "tournament"].includes(path[0]);
  const offered = { why: true, ledger: ledgerOf(session, path), chart: hasCourse(path), story: hasStory };
  return Object.entries(offered).flatMap(([view, isOffered]) => (isOffered ? view : []));
}

/**
 * Opens the sheet, at the moment and as the lord being viewed.
 * @param {Session} session @param {string[]} path @param {Chosen & { heading?: string, view?: string | null }} options
 */
export function explain(session, path, { heading = headingOf(path), view, ...chosen } = {}) {
  const offered = viewsOf(session, path);
  const tabs = switches(offered, view);
  const [vantage, body] = [h("p", { class: "vantage" }), h("div", { class: "answer" })];
  const { at } = session;
  const when = at !== null && h("span", {}, "In the past. ");
  let as = session.as;
  /** @type {Promise<Why | Error>} */
  let asked;

  const show = async () => {
    const [awaited, draw] = [asked, VIEWS[tabs.read()]];
    fill(body, nothing("Reading…"));
    const why = await awaited;
    if (awaited !== asked || draw !== VIEWS[tabs.read()]) return;
    if (why instanceof Error) {
      const again = isPassing(why) && button("Try again", () => askAs(as), { class: "more" });
      return fill(body, h("p", { class: "bad empty" }, why.message), again);
    }
    if (when) fill(when, `At ${moment(why.at.time)}. `);
    fill(body, draw({ session, path, at, as, why, chosen }));
  };
  /** @param {string | null} lord */
  const askAs = (lord) => {
    as = lord;
    asked = session.api.get(`why/${pathOf(path)}`, { at, as }).catch((error) => error);
    const other = as === null ? session.as : null;
    fill(
      vantage,
      when,
      session.as !== null && [
        as === null
          ? `This is all that the shard knows, which may be more than ${other} does. `
          : `Only what ${as} knew. `,
        button(other === null ? "Show everything" : `Show it as ${other}`, () => askAs(other), { class: "link" }),
      ],
    );
    show();
  };
  tabs.element.addEventListener("input", show);
  const share = shareButton(() => ({ value: path.join("/"), view: tabs.read(), as, ...chosen }));
  sheet(
    heading,
    "narrow",
    h("div", { class: "value-sheet" }, h("div", { class: "row" }, tabs.element, share), vantage, body),
  );
  askAs(as);
}
