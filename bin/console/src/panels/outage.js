// The warning that what is shown is no longer live. It lies over any sheet.

import { fill, h } from "../page/dom.js";
import { moment } from "../page/words.js";

/** @import { Session } from "../shard/session.js" */

/** @param {Session} session */
export function outageWarning(session) {
  const warning = h("p", { class: "outage", role: "alert", popover: "manual" });
  session.on("connection", () => {
    const { outage } = session.connection;
    fill(warning, outage && [h("b", {}, outage), ` You see the world as of ${moment(session.now())}. Trying again…`]);
    warning.togglePopover(Boolean(outage));
  });
  return warning;
}
