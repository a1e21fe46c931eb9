// A sheet about one of a lord's holdings, which keeps up with the world.

import { h } from "../page/dom.js";
import { live } from "../page/live.js";
import { sheet } from "../page/sheet.js";
import { nothing } from "./parts.js";

/** @import { Child } from "../page/dom.js" */
/** @import { Session, Subject } from "../shard/session.js" */

/**
 * @param {Session} session @param {string} heading @param {Subject} subject
 * @param {(seen: any) => Child[]} render
 */
export function holdingSheet(session, heading, { collection, name }, render) {
  const body = h("div", { class: "fields" });
  const redraw = live(body, async () => {
    const seen = await session.state(collection, name);
    return seen?.lord === session.lord ? render(seen) : [nothing("It is yours no longer.")];
  });
  const opened = sheet(heading, "narrow", body);
  session.on("realm", () => session.isQuiet || redraw(), opened.signal);
  redraw();
  return opened;
}
