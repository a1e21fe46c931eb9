// The operator's timeline: any moment from the founding to the present.

import { button, fill, h } from "../page/dom.js";
import { iconButton } from "../page/icons.js";
import { figure } from "../page/words.js";

/** @import { Session } from "../shard/session.js" */

/** @param {Session} session */
export function timeline(session) {
  const slider = h("input", { type: "range", min: 0, step: "any", "aria-label": "Timeline" });
  const typed = h("input", { "aria-label": "Go to a moment", placeholder: "3d4h, or a record", class: "moment" });
  const record = h("span", { class: "quiet record" });
  const present = button("Live", () => session.travel(null));
  /** @param {number} by */
  const step = (by) => session.travel(`${Math.min(Math.max(session.realm.seq + by, 1), session.clock.seq)}`);
  let isHeld = false;

  const show = () => {
    const isLive = session.at === null;
    present.ariaPressed = `${isLive}`;
    fill(record, `record ${figure(session.realm.seq)}`);
    // The scale keeps still under the hand.
    if (isHeld) return;
    slider.max = `${Math.max(session.clock.time, 1)}`;
    slider.value = isLive ? slider.max : `${session.at?.endsWith("ms") ? parseInt(session.at) : session.realm.time}`;
  };
  slider.addEventListener("pointerdown", () => (isHeld = true));
  for (const end of ["pointerup", "pointercancel"]) addEventListener(end, () => (isHeld = false));
  slider.addEventListener("input", () => {
    const time = Math.round(slider.valueAsNumber);
    session.travel(time >= Number(slider.max) ? null : `${time}ms`);
  });
  typed.addEventListener("keydown", (event) => event.key === "Enter" && session.travel(typed.value.trim() || null));
  session.on("clock", show);
  session.on("lens", show);
  show();
  const [back, on] = [
    iconButton("back", "One record back", () => step(-1)),
    iconButton("step", "One record on", () => step(1)),
  ];
  return h("footer", { class: "timeline" }, back, on, slider, record, typed, present);
}
