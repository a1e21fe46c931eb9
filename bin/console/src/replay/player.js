// The replay viewer: a scene on a stage, with play, scrub and speed.

import { SIDES, clamp } from "../art/pen.js";
import { fill, h, select } from "../page/dom.js";
import { iconButton, relabel } from "../page/icons.js";
import { Stage } from "../page/stage.js";
import { figure, stopwatch, title, words } from "../page/words.js";
import { castleScene } from "./castle.js";
import { fieldScene } from "./field.js";
import { fortScene } from "./fort.js";
import { skirmishScene } from "./skirmish.js";

/** @import { Side } from "../art/pen.js" */
/** @import { Box, Pen } from "../page/stage.js" */

/**
 * @typedef {object} Scene A battle as a function of time, in seconds.
 * @property {number} duration
 * @property {number} pace The speed to start at.
 * @property {Box} bounds
 * @property {Box} [first] What to show at first, if not everything.
 * @property {(pen: Pen, time: number) => void} draw
 * @property {(time: number) => Standing} standing
 */

/** @typedef {{ standing: number, fled: number, lost: number, most: number }} Strength Of those who fight. */
/** @typedef {{ men: number, lost: number }} Toll All that a side brought, and all that it lost. */

/**
 * @typedef {object} Standing How a battle stands.
 * @property {Record<Side, Strength>} strength
 * @property {string} stage Such as "Round 2".
 * @property {string} [caption]
 */

/**
 * @typedef {object} Battle
 * @property {any} replay As its `engine` writes it.
 * @property {Partial<Record<Side, string>>} [names]
 * @property {Record<Side, Toll>} [tolls] By the report. Commanders, engines and reserves may not fight, and yet be taken.
 * @property {Side} [winner] By the report.
 * @property {string | Node} [report]
 */

/** @type {Record<string, (replay: any) => Scene>} */
const SCENES = { castle: castleScene, field: fieldScene, fort: fortScene, skirmish: skirmishScene };
const SPEEDS = [0.25, 0.5, 1, 2, 4, 8, 16];

/** @type {Record<string, string>} */
const ENDINGS = {
  keep_taken: "The keep was taken",
  castle_taken: "The castle was taken",
  commanders_fell: "Every attacking commander fell",
  no_commander: "The attackers had no commander",
  wiped_out: "The loser was wiped out",
  unopposed: "Nobody stood in the way",
  undefended: "Nobody held the fort",
  time_up: "Time ran out",
  broken: "The loser's line broke",
  routed: "The loser was routed",
  surrendered: "The garrison surrendered",
  resigned: "The loser resigned",
};

/** A viewer that plays for as long as it is on the page. @param {Battle} battle */
export function replayViewer(battle) {
  return new Player(battle).element;
}

class Player {
  time = 0;
  playing = !matchMedia("(prefers-reduced-motion: reduce)").matches;
  /** When the last frame was drawn. */
  drawn = 0;

  /** @param {Battle} battle */
  constructor({ replay, names = {}, tolls, winner = replay.outcome.winner, report }) {
    const { engine } = replay;
    const scene = (this.scene = SCENES[engine](replay));
    // The scrubber keeps fewer digits than a number does, and must be able to reach the end.
    scene.duration = Math.ceil(scene.duration * 100) / 100;
    const nameOf = (/** @type {Side} */ side) => names[side] ?? title(side);
    const play = { draw: (/** @type {Pen} */ pen) => this.draw(pen) };
    this.stage = new Stage(`A ${engine} battle`, scene.bounds, play, scene.first);
    this.toggle = iconButton("play", "Play", () => this.pauseOrPlay());
    /** @type {HTMLInputElement} */
    this.scrubber = h("input", {
      type: "range",
      max: scene.duration,
      step: "any",
      "aria-label": "Time in the battle",
      oninput: (event) => this.seek(event.target.valueAsNumber),
    });
    const speeds = SPEEDS.map((speed) => /** @type {[string, string]} */ ([`${speed}`, `${speed}×`]));
    this.speed = select(speeds, `${scene.pace}`, { "aria-label": "Speed" });
    this.clock = h("span", { class: "clock" });
    this.heading = h("span", { class: "round" });
    this.caption = h("p", { class: "caption" });
    this.hosts = SIDES.map((side) => new Host(side, nameOf(side), tolls?.[side]));
    const { strength } = scene.standing(scene.duration);
    const losses = this.hosts.map((host) => host.losses(strength[host.side]));
    const ending = winner === replay.outcome.winner && (ENDINGS[replay.outcome.ending] ?? words(replay.outcome.ending));
    this.verdict = h(
      "div",
      { class: `verdict ${winner}`, role: "status", hidden: true },
      h("h2", {}, h("bdi", {}, nameOf(winner)), " wins"),
      ending && h("p", {}, ending),
      losses.map((loss) => h("p", { class: "quiet loss" }, loss)),
    );
    this.stage.element.append(this.verdict, this.caption);
    this.element = h(
      "div",
      { class: "replay", onkeydown: (event) => this.key(event) },
      h("div", { class: "hosts" }, this.hosts[0].element, this.heading, this.hosts[1].element),
      replay.label && h("p", { class: "refought" }, replay.label),
      this.stage.element,
      h("div", { class: "transport" }, this.toggle, this.scrubber, this.clock, this.speed),
      report &&
        h(
          "details",
          { class: "report" },
          h("summary", {}, "Report"),
          h(typeof report === "string" ? "pre" : "div", {}, report),
        ),
    );
  }

  pauseOrPlay() {
    if (this.time >= this.scene.duration) this.time = 0;
    this.playing = !this.playing;
    this.seek(this.time);
  }

  /** @param {number} time */
  seek(time) {
    this.time = clamp(time, 0, this.scene.duration);
    this.drawn = 0;
    this.show();
    this.stage.redraw();
  }

  /** @param {KeyboardEvent} event */
  key(event) {
    if (event.target !== this.stage.canvas && event.target !== this.scrubber) return;
    if (event.key === " ") this.pauseOrPlay();
    else if (event.key === "," || event.key === ".") this.seek(this.time + (event.key === "." ? 0.25 : -0.25));
    else return;
    event.preventDefault();
  }

  /** @param {Pen} pen */
  draw(pen) {
    const [now, { duration }] = [performance.now(), this.scene];
    // A hidden tab draws nothing, and should not skip ahead when it comes back.
    const passed = this.playing && this.drawn ? Math.min(now - this.drawn, 250) / 1000 : 0;
    this.drawn = now;
    this.time = Math.min(this.time + passed * Number(this.speed.value), duration);
    this.playing &&= this.time < duration;
    this.scene.draw(pen, this.time);
    this.show();
    return this.playing;
  }

  /** Brings all that is round the picture to its time. */
  show() {
    const { duration } = this.scene;
    const isOver = this.time >= duration;
    const { strength, stage, caption = "" } = this.scene.standing(this.time);
    for (const host of this.hosts) host.show(strength[host.side], isOver);
    fill(this.heading, stage);
    fill(this.caption, isOver ? null : caption || null);
    fill(this.clock, `${stopwatch(this.time)} / ${stopwatch(duration)}`);
    this.scrubber.valueAsNumber = this.time;
    this.verdict.hidden = !isOver;
    if (isOver) relabel(this.toggle, "again", "Watch again");
    else relabel(this.toggle, this.playing ? "pause" : "play", this.playing ? "Pause" : "Play");
  }
}

/** One side's name, and an account of all its men. */
class Host {
  /** @param {Side} side @param {string} name @param {Toll} [toll] */
  constructor(side, name, toll) {
    this.side = side;
    this.name = name;
    this.toll = toll;
    this.count = h("b", { title: "On the field" });
    this.bar = h("i");
    this.others = h("small");
    const bar = h("div", { class: "bar" }, this.bar);
    this.element = h("div", { class: `host ${side}` }, h("bdi", {}, name), this.count, bar, this.others);
  }

  /** @param {Strength} strength @param {boolean} isOver */
  show({ standing, fled, lost, most }, isOver) {
    let aside = 0;
    if (this.toll) {
      most = this.toll.men;
      lost = isOver ? this.toll.lost : Math.min(lost, most);
      standing = Math.min(standing, most - lost);
      fled = Math.min(fled, most - lost - standing);
      aside = most - lost - standing - fled;
    }
    const others = Object.entries({ lost, fled, "not fighting": aside }).filter(([, count]) => count);
    fill(this.count, figure(standing));
    fill(this.others, others.map(([fate, count]) => `${figure(count)} ${fate}`).join(" · "));
    this.bar.style.width = `${(100 * standing) / (most || 1)}%`;
  }

  /** @param {Strength} last How it stood when the fighting ended. */
  losses(last) {
    const lost = this.toll?.lost ?? last.lost;
    const later = lost - last.lost;
    const when = later === lost ? ", after the fighting" : `, ${figure(later)} of them after the fighting`;
    return [h("bdi", {}, this.name), ` lost ${figure(lost)}${later > 0 ? when : ""}`];
  }
}
