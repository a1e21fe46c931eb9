// The life of one thing, newest first, with the orders that named it and were refused.

import { button, h } from "../page/dom.js";
import { messageOf } from "../page/sheet.js";
import { nothing } from "../panels/parts.js";
import { pathOf } from "../shard/api.js";
import { recordItem } from "./records.js";

/** @import { Told } from "./records.js" */
/** @import { Question } from "./value.js" */

const PAGE = 40;

/** @param {Question} question */
export function storyView({ session, path, at, as }) {
  const element = h("div", { class: "awaited" });
  /** Adds a page. @param {string | number | null} at @param {number | null} before */
  const read = async (at, before) => {
    /** @type {{ records: Told[], before: number | null, earlier_holder: number | null }} */
    const page = await session.api.get(`story/${pathOf(path.slice(0, 2))}`, { at, as, before, limit: PAGE });
    const items = page.records.map((record) => recordItem(session, record));
    element.append(items.length ? h("ol", { class: "records" }, items) : nothing("Nothing is told of it."));
    if (page.before !== null) offer("Earlier", () => read(at, page.before));
    else if (page.earlier_holder !== null) {
      element.append(h("h3", {}, "An earlier army had this name"));
      offer("Read its story", () => read(page.earlier_holder, null));
    }
  };
  /** A button that goes once what it asks for has come. @param {string} label @param {() => Promise<void>} act */
  const offer = (label, act) => {
    const press = async () => {
      more.disabled = true;
      await act().finally(() => (more.disabled = false));
      more.remove();
    };
    const more = element.appendChild(button(label, press, { class: "more" }));
  };
  read(at, null).catch((error) => element.append(h("p", { class: "bad empty" }, messageOf(error))));
  return element;
}
