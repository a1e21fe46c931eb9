// Asking when a condition held, and going there.

import { field } from "../orders/fields.js";
import { button, fill, h } from "../page/dom.js";
import { messageOf } from "../page/sheet.js";
import { figure, moment } from "../page/words.js";
import { nothing } from "../panels/parts.js";
import { keep, linked } from "./link.js";
import { recordItem } from "./records.js";
import { switches } from "./switches.js";
import { plain } from "./why.js";

/** @import { Session } from "../shard/session.js" */
/** @typedef {{ seq: number, time: number }} Point */

const PAGE = 50;
const HINT = "Such as armies/*/troops/swordsman < 10, or lords/alice/gold > lords/bob/gold. Join with and, or, not.";

/** @param {Session} session */
export function whenForm(session) {
  const condition = h("input", { required: true, value: linked("find"), autocapitalize: "off", spellcheck: "false" });
  const which = switches(["first", "last", "every_time"], linked("which"));
  const [send, answer] = [h("button", { class: "main" }, "Find when"), h("div", { "aria-live": "polite" })];

  /** Goes to where it held, and shows the value there. @param {string} path @param {Point} point */
  const jump = (path, { seq, time }) =>
    button([h("bdi", {}, path), h("span", { class: "value" }, `${moment(time)} ›`)], () => go(path, { seq, time }), {
      class: "entry",
      title: "Go there",
    });
  /** @param {string} path @param {Point} point */
  const go = async (path, { seq, time }) => {
    // A stock may cross a line between two records, and several records may share one time.
    const record = await session.api.get("moment", { at: seq });
    session.travel(record.time === time ? `${seq}` : `${time}ms`);
    const parts = path.split("/");
    if (parts.length > 1 && Object.hasOwn(session.realm, parts[0]))
      session.select({ collection: parts[0], name: parts[1] });
    session.tell("inspect", parts.length > 2 ? parts.slice(0, -1) : parts);
  };
  /** @param {{ path: string, from: Point, to: Point, holds_at_end: boolean }[]} periods @param {number} most */
  const showAll = (periods, most) => {
    const entries = periods
      .slice(0, most)
      .map(({ path, from, to, holds_at_end }) => [
        jump(path, from),
        h("small", { class: "quiet" }, holds_at_end ? "It still holds." : `Until ${moment(to.time)}.`),
      ]);
    const more = () => showAll(periods, most + PAGE);
    fill(
      answer,
      ...entries,
      periods.length > most && button(`${figure(periods.length - most)} more`, more, { class: "more" }),
    );
  };
  /** @param {any} found */
  const showOne = (found) =>
    fill(
      answer,
      jump(found.path, found),
      Object.entries(found.values).map(([path, value]) =>
        h("p", { class: "quiet" }, `${path}: ${plain(value) || "…"}`),
      ),
      h("p", { class: "quiet" }, found.holds_at_end ? "It holds now." : "It no longer holds."),
      found.record && h("ol", { class: "records" }, recordItem(session, found.record)),
    );

  const search = async () => {
    keep({ find: condition.value, which: which.read() });
    const [last, all] = ["last", "every_time"].map((key) => which.read() === key);
    fill(answer, nothing("Searching…"));
    send.disabled = true;
    try {
      const found = await session.api.get("find", { condition: condition.value, last, all, as: session.as });
      if (found === null || found.length === 0) fill(answer, nothing("It has never held."));
      else if (all) showAll(found, PAGE);
      else showOne(found);
    } catch (error) {
      fill(answer, h("p", { class: "bad" }, messageOf(error)));
    }
    send.disabled = false;
  };
  const onsubmit = (/** @type {SubmitEvent} */ event) => {
    event.preventDefault();
    search();
  };
  const form = h(
    "form",
    { class: "stack", onsubmit },
    field("Condition", condition, HINT),
    h("div", { class: "row" }, which.element, send),
  );
  const isLinked = session.isOperator && condition.value !== "";
  if (isLinked) search();
  return h("details", { class: "when-form", open: isLinked }, h("summary", {}, "When did it happen?"), form, answer);
}
