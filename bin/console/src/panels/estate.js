// A village's economy: what it has, has room for, makes and eats, and its buildings.

import { bookOf } from "../guide/book.js";
import { confirm } from "../orders/form.js";
import { button, h } from "../page/dom.js";
import { figure, noun, title } from "../page/words.js";
import { numbersOf } from "./askable.js";
import { holdingSheet } from "./holding-sheet.js";
import { until } from "./parts.js";

/** @import { Book } from "../guide/book.js" */
/** @import { Session, Subject } from "../shard/session.js" */

/** @param {Session} session @param {Subject} village */
export async function showEstate(session, village) {
  const book = await bookOf(session);
  holdingSheet(session, `The estate of ${village.name}`, village, (seen) => [
    stores(session, village, seen),
    buildings(session, village, seen, book),
  ]);
}

/** @param {Session} session @param {Subject} village @param {any} seen */
function stores(session, village, seen) {
  const { number } = numbersOf(session, village, seen);
  const columns = { stores: "In store", room: "Room", production: "Made a day", upkeep: "Used a day" };
  const goods = Object.keys(seen.room).filter((good) => seen.stores[good] || good in seen.rates);
  const row = (/** @type {string} */ good) => {
    const [held, room] = [seen.stores[good] ?? 0, seen.room[good]];
    const trouble = held >= room ? "full" : good in seen.runs_out && `gone ${until(session, seen.runs_out[good])}`;
    const cells = Object.keys(columns).map((table) => number([table, good], figure(seen[table][good] ?? 0)));
    return h(
      "tr",
      {},
      h("td", {}, title(good), trouble && h("small", { class: "bad" }, ` ${trouble}`)),
      cells.map((cell) => h("td", {}, cell)),
    );
  };
  const headings = ["", ...Object.values(columns)].map((heading) => h("th", {}, heading));
  return h("table", { class: "stores" }, h("tr", {}, headings), goods.map(row));
}

/** @param {Session} session @param {Subject} village @param {any} seen @param {Book} book */
function buildings(session, village, seen, book) {
  const { number } = numbersOf(session, village, seen);
  const working = Object.entries(seen.buildings).map(([building, count]) => {
    const entry = book.entry("buildings", building);
    const order = { command: "demolish", village: village.name, building };
    const demolish = () => confirm(session, `Demolish: ${title(building)}`, order);
    return h(
      "div",
      { class: "count" },
      h(
        "span",
        {},
        number(["buildings", building], `${figure(count)} ${title(noun(count, building))}`),
        h("small", {}, entry?.text),
      ),
      session.canCommand &&
        entry?.time &&
        button("Demolish", demolish, { class: "small", "aria-label": `Demolish: ${title(building)}` }),
    );
  });
  const damaged = seen.damaged.map((/** @type {any} */ it) =>
    h("p", { class: "bad" }, `${title(it.building)}: damaged, and works again ${until(session, it.until)}`),
  );
  const plots = h("small", {}, "Free plots: ", number(["free_plots"], figure(seen.free_plots)));
  return [h("h3", {}, "Buildings", plots), ...damaged, ...working];
}
