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

/**
 * @typedef {object} Standing How a battle stands.
 * @property {Record<Side, [number, number]>} strength Each side's soldiers, and the most it has had.
 * @property {string} stage Such as "Round 2".
 * @property {string} [caption]
 */

/**
 * @typedef {object} Battle
 * @property {any} replay As its `engine` writes it.
 * @property {Partial<Record<Side, string>>} [names]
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
  constructor({ replay, names = {}, report }) {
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
    this.hosts = SIDES.map((side) => new Host(side, nameOf(side)));
    this.verdict = verdict(replay.outcome, nameOf);
    this.stage.element.append(this.verdict, this.caption);
    this.element = h(
      "div",
      { class: "replay", onkeydown: (event) => this.key(event) },
      h("div", { class: "hosts" }, this.hosts[0].element, this.heading, this.hosts[1].element),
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
    const isOver = this.time >= duration;
    this.playing &&= !isOver;
    this.scene.draw(pen, this.time);

    const { strength, stage, caption = "" } = this.scene.standing(this.time);
    SIDES.forEach((side, index) => this.hosts[index].show(...strength[side]));
    fill(this.heading, stage);
    fill(this.caption, isOver ? null : caption || null);
    fill(this.clock, `${stopwatch(this.time)} / ${stopwatch(duration)}`);
    this.scrubber.valueAsNumber = this.time;
    this.verdict.hidden = !isOver;
    if (isOver) relabel(this.toggle, "again", "Watch again");
    else relabel(this.toggle, this.playing ? "pause" : "play", this.playing ? "Pause" : "Play");
    return this.playing;
  }
}

/** One side's name and strength. */
class Host {
  /** @param {Side} side @param {string} name */
  constructor(side, name) {
    this.count = h("b");
    this.bar = h("i");
    const bar = h("div", { class: "bar" }, this.bar);
    this.element = h("div", { class: `host ${side}` }, h("bdi", {}, name), this.count, bar);
  }

  /** @param {number} left @param {number} most */
  show(left, most) {
    fill(this.count, figure(left));
    this.bar.style.width = `${(100 * left) / (most || 1)}%`;
  }
}

/**
 * @param {{ winner: Side, ending: string } & Record<Side, { lost: number }>} outcome
 * @param {(side: Side) => string} nameOf
 */
function verdict(outcome, nameOf) {
  const losses = SIDES.map((side) => `${nameOf(side)} lost ${figure(outcome[side].lost)}`);
  return h(
    "div",
    { class: `verdict ${outcome.winner}`, role: "status", hidden: true },
    h("h2", {}, h("bdi", {}, nameOf(outcome.winner)), " wins"),
    h("p", {}, ENDINGS[outcome.ending] ?? words(outcome.ending)),
    h("p", { class: "quiet" }, losses.join(" · ")),
  );
}
