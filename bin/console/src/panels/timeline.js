// The operator's timeline: any moment from the founding to the present.

import { date, inOwnZone } from "../desk/dates.js";
import { shareButton } from "../desk/link.js";
import { button, h, write } from "../page/dom.js";
import { iconButton } from "../page/icons.js";
import { announce, messageOf } from "../page/sheet.js";
import { figure } from "../page/words.js";
import { paced } from "../shard/pace.js";

/** @import { Session } from "../shard/session.js" */

/** @param {Session} session */
export function timeline(session) {
  const slider = h("input", { type: "range", min: 0, step: "any", "aria-label": "Timeline" });
  const typed = h("input", {
    "aria-label": "Go to a moment",
    placeholder: "3d 04:00, or tuesday",
    class: "moment",
  });
  const record = h("span", { class: "quiet record" });
  const present = button("Live", () => session.travel(null));
  /** @param {number} by */
  const step = (by) => session.travel(`${Math.min(Math.max(session.realm.seq + by, 1), session.clock.seq)}`);
  let isHeld = false;
  /** The last past moment whose date was asked for. @type {{ at: string | null, real?: string | null }} */
  let dated = { at: null };

  const show = () => {
    const isLive = session.at === null;
    present.ariaPressed = `${isLive}`;
    const real = dated.at === session.at && dated.real;
    write(record, `record ${figure(session.realm.seq)}${real ? ` · ${date(real)}` : ""}`);
    // The scale keeps still under the hand.
    if (isHeld) return;
    slider.max = `${Math.max(session.clock.time, 1)}`;
    slider.value = isLive ? slider.max : `${session.at?.endsWith("ms") ? parseInt(session.at) : session.realm.time}`;
  };
  const readDate = paced(async () => {
    const { at } = session;
    if (at === dated.at) return;
    dated = { ...(at !== null && (await session.api.get("moment", { at }).catch(() => ({})))), at };
    show();
  }, 500);
  /** A moment that the shard refuses leaves the view where it is. */
  const go = async () => {
    const at = inOwnZone(typed.value);
    const isNow = ["", "now"].includes(at.toLowerCase());
    session.travel(isNow ? null : (await session.api.get("moment", { at })).at);
  };
  slider.addEventListener("pointerdown", () => (isHeld = true));
  for (const end of ["pointerup", "pointercancel"]) addEventListener(end, () => (isHeld = false));
  slider.addEventListener("input", () => {
    const time = Math.round(slider.valueAsNumber);
    session.travel(time >= Number(slider.max) ? null : `${time}ms`);
  });
  typed.addEventListener(
    "keydown",
    (event) => event.key === "Enter" && go().catch((error) => announce(messageOf(error), "bad")),
  );
  session.on("clock", show);
  session.on("lens", () => [show(), readDate()]);
  show();
  readDate();
  const [back, on] = [
    iconButton("back", "One record back", () => step(-1)),
    iconButton("step", "One record on", () => step(1)),
  ];
  return h("footer", { class: "timeline" }, slider, record, back, on, typed, present, shareButton());
}
