// The top bar: the world's time, who is signed in, and the operator's hold on the clock.

import { shareButton } from "../desk/link.js";
import { accountSheet, leave } from "../entry/account.js";
import { button, fill, h, select, write } from "../page/dom.js";
import { icon, iconButton, relabel } from "../page/icons.js";
import { figure, moment, title } from "../page/words.js";

/** @import { Session } from "../shard/session.js" */

const SPEEDS = [1, 10, 60, 600, 3600, 21600];

/** @param {Session} session */
export function header(session) {
  const who = h("bdi");
  const time = h("time", { "aria-label": "World time" });
  const status = h("span", { class: "status" });
  const show = () => {
    const { paused, season_over, catching_up, speed } = session.clock;
    const stopped = season_over ? "season over" : "paused";
    const pace = catching_up ? "catching up" : paused ? stopped : `${figure(speed)}×`;
    write(time, moment(session.now()));
    write(who, session.me ?? "");
    const season = session.realm.season ? `${title(session.realm.season)} · ` : "";
    write(status, session.trouble || season + (session.at === null ? pace : "the past"));
    status.className = `status ${session.trouble ? "bad" : session.at === null ? "quiet" : "past"}`;
  };
  session.on("clock", show);
  setInterval(show, 250);
  show();
  return h(
    "header",
    { class: "top" },
    h("h1", {}, icon("keep"), h("span", {}, "Holdfast")),
    h("div", { class: "when" }, time, status),
    session.isOperator && clockTools(session),
    session.isOperator
      ? lens(session)
      : [button(who, () => accountSheet(session), { class: "who", title: "Your sign-in and devices" }), shareButton()],
    iconButton("leave", "Sign out", () => leave(session)),
  );
}

/** @param {Session} session */
function clockTools(session) {
  const toggle = iconButton("pause", "Pause", () =>
    session.send({ command: session.clock.paused ? "resume" : "pause" }),
  );
  const step = iconButton("step", "Step to the next thing due", async () => {
    await session.api.post("step", {});
    await session.readClock();
    session.travel(null);
  });
  const speed = h("select", { "aria-label": "World speed" });
  speed.addEventListener("change", () => session.send({ command: "set_speed", speed: Number(speed.value) }));
  const show = () => {
    const { paused, season_over, speed: current } = session.clock;
    relabel(toggle, paused ? "play" : "pause", paused ? "Resume" : "Pause");
    toggle.disabled = season_over;
    step.disabled = !paused || season_over;
    if (speed.value === `${current}`) return;
    const speeds = [...new Set([...SPEEDS, current])].sort((a, b) => a - b);
    fill(
      speed,
      speeds.map((value) => h("option", { value, selected: value === current }, `${figure(value)}×`)),
    );
  };
  session.on("clock", show);
  show();
  return h("div", { class: "tools" }, toggle, step, speed);
}

/** Whose view the operator has. @param {Session} session */
function lens(session) {
  const holder = h("div", { class: "lens" });
  let listed = "";
  const show = () => {
    const { as, realm } = session;
    if (listed === (listed = [as, ...realm.lords].join("/"))) return;
    const lords = [...new Set([...realm.lords, ...(as ? [as] : [])])].sort((a, b) => a.localeCompare(b));
    const onchange = (/** @type {any} */ event) => session.viewAs(event.target.value || null);
    fill(holder, select([["", "Operator's view"], ...lords], as ?? "", { "aria-label": "View as", onchange }));
  };
  session.on("realm", show);
  session.on("lens", show);
  show();
  return holder;
}
