// Playing a skirmish on the hex board. The shard lists the legal moves, so no rule is known here.

import { DYE, GOLD, SIDES } from "../art/pen.js";
import { rulesButton } from "../guide/chapter.js";
import { confirm } from "../orders/form.js";
import { button, h } from "../page/dom.js";
import { live } from "../page/live.js";
import { sheet } from "../page/sheet.js";
import { Stage } from "../page/stage.js";
import { title } from "../page/words.js";
import { actions, facts, until } from "../panels/parts.js";
import { watch } from "../panels/reports.js";
import { drawBeat, secondsOf } from "../replay/skirmish.js";
import { HexBoard } from "./board.js";
import { endOf } from "./ending.js";
import { after, changesBetween, sameHex } from "./match.js";

/** @import { Pen, Point } from "../page/stage.js" */
/** @import { Beat } from "../replay/skirmish.js" */
/** @import { Session } from "../shard/session.js" */
/** @import { Ending } from "./ending.js" */
/** @import { Hex, Match } from "./match.js" */
/**
 * @typedef {{ attacker: string, defender: string, turn: string, deadline: number, game: Match, legal_moves: any[] }}
 *   Seen
 */

/**
 * @typedef {{ move: any, verb: string, unit?: number, choice?: string, at?: Hex }} Option A legal move. `choice` is
 *   its ability, recruit or structure.
 */

/** Milliseconds that a change takes to show. */
const SHOWING = 800;
/** How many of the moves that ended a match are shown one by one. */
const LAST_MOVES = 4;
/** @type {Record<string, string>} */
const MARKS = { walk: "#ffffff", attack: "#ff5a4a" };

/** @param {any} move @returns {Option} */
function optionOf(move) {
  const [verb, { unit, ability, kind, at, to }] = typeof move === "string" ? [move, {}] : Object.entries(move)[0];
  return { move, verb, unit, choice: ability ?? kind, at: at ?? to };
}

/** @param {Session} session @param {string} name */
export async function playMatch(session, name) {
  const { seq } = await session.api.get("time");
  const seen = await session.state("matches", name);
  if (!seen?.game) throw new Error(`${name} is not being played.`);
  const table = new Table(session, name, seen, seq);
  const { signal } = sheet(name, "wide", table.element);
  session.on("realm", () => table.refresh(), signal);
}

class Table {
  /** The chosen unit. @type {number | undefined} */
  unit;
  /** The chosen ability, recruit or structure. @type {string | undefined} */
  choice;
  /** The move just sent, which says who struck. @type {Option | undefined} */
  sent;
  /** @type {Ending | undefined} */
  ending;
  /** When the beat began to show, and for how many milliseconds it does. */
  shown = { at: -Infinity, lasts: SHOWING };
  /** The last moves of the match, which are still to be shown. @type {Beat[]} */
  toShow = [];

  /** @param {Session} session @param {string} name @param {Seen} seen @param {number} seq A record from before `seen`. */
  constructor(session, name, seen, seq) {
    this.seq = seq;
    this.session = session;
    this.name = name;
    this.seen = seen;
    /** @type {Beat} */
    this.beat = { before: seen.game, after: seen.game, changes: [] };
    this.board = new HexBoard(seen.game.board);
    /** @type {Stage} */
    this.stage = new Stage("The hex board", this.board.bounds, {
      draw: (pen) => this.draw(pen),
      tap: (at) => this.tap(at),
    });
    const bench = h("div", { class: "bench" });
    this.element = h("div", { class: "workbench" }, this.stage.element, bench);
    /** @type {(urgently?: boolean) => void} */
    this.refresh = live(bench, () => this.reread().then(() => this.controls()));
    this.refresh();
  }

  get options() {
    return this.ending || !this.session.canCommand ? [] : this.seen.legal_moves.map(optionOf);
  }

  /** The moves that a tap on a hex would make. */
  get aimed() {
    return this.options.filter(({ unit, choice, at }) => at && unit === this.unit && choice === this.choice);
  }

  async reread() {
    if (this.ending) return;
    const seen = await this.session.state("matches", this.name);
    // Another match may have taken its name.
    const isSame = seen?.game?.moves >= this.seen.game.moves && SIDES.every((side) => seen[side] === this.seen[side]);
    if (!isSame) return this.finish();
    if (seen.game.moves !== this.seen.game.moves) {
      const { unit, verb, choice, at } = this.sent ?? {};
      const acted = verb === "attack" || verb === "use" ? [{ acted: { unit, at, ability: choice } }] : [];
      this.beat = {
        before: this.seen.game,
        after: seen.game,
        changes: [...acted, ...changesBetween(this.seen.game, seen.game)],
      };
      [this.sent, this.shown] = [undefined, { at: performance.now(), lasts: SHOWING }];
    }
    this.seen = seen;
    this.stage.redraw();
  }

  /** The match is gone from the world, so the moves that ended it come from its replay. */
  async finish() {
    this.ending = await endOf(this.session, this.name, this.seq);
    for (const step of this.ending.steps.slice(this.seen.game.moves)) {
      const before = this.seen.game;
      this.seen.game = after(before, step);
      this.toShow.push({ before, after: this.seen.game, changes: step.changes });
    }
    [this.unit, this.toShow] = [undefined, this.toShow.slice(-LAST_MOVES)];
    this.stage.redraw();
  }

  /** @param {number | undefined} unit @param {string} [choice] */
  choose(unit, choice) {
    [this.unit, this.choice] = [unit, choice];
    this.stage.redraw();
    this.refresh(true);
  }

  /** @param {Option} option */
  async play(option) {
    // Until the shard answers, no other move is known to be legal.
    [this.seen.legal_moves, this.sent] = [[], option];
    try {
      await this.session.send(this.session.signed({ command: "play", match: this.name, move: option.move }));
    } finally {
      this.choose(option.verb === "walk" ? option.unit : undefined);
    }
  }

  /** @param {Point} at */
  tap(at) {
    const hex = this.board.hexAt(at);
    const option = this.aimed.find((option) => sameHex(option.at, hex));
    if (option) this.play(option);
    else this.choose(this.seen.game.units.find((unit) => sameHex(unit.at, hex))?.id);
  }

  /** @param {Pen} pen */
  draw(pen) {
    const now = performance.now();
    const next = now >= this.shown.at + this.shown.lasts && this.toShow.shift();
    if (next) [this.beat, this.shown] = [next, { at: now, lasts: secondsOf(next) * 1000 }];
    const share = Math.min((now - this.shown.at) / this.shown.lasts, 1);
    const chosen = this.seen.game.units.find(({ id }) => id === this.unit);
    this.board.drawGround(pen);
    for (const { verb, at } of this.aimed) if (at) this.board.highlight(pen, at, MARKS[verb] ?? "#c9a2ff");
    if (chosen) this.board.highlight(pen, chosen.at, GOLD);
    drawBeat(pen, this.board, this.beat, share);
    return share < 1 || this.toShow.length > 0;
  }

  controls() {
    const { session, seen, options } = this;
    if (this.ending) return this.result(this.ending);
    const ending = options.find(({ verb }) => verb === "end_turn");
    const resign = () => confirm(session, `Resign ${this.name}`, { command: "resign", match: this.name });
    return [
      h(
        "h3",
        {},
        `Turn ${seen.game.turn} of ${seen.game.turn_limit} · `,
        seen.turn === session.lord ? "your move" : h("bdi", {}, `${seen.turn} to move`),
      ),
      this.sides(),
      actions(
        ending && button("End turn", () => this.play(ending), { class: "main" }),
        session.canCommand && button("Resign", resign),
      ),
      ...this.chosenUnit(),
      ...["recruit", "build"].map((verb) => this.purchases(verb)),
      h("p", { class: "quiet" }, `The computer takes over this turn ${until(session, seen.deadline)}.`),
      rulesButton(session, "Skirmishes"),
    ];
  }

  sides() {
    const { units, tallies } = this.seen.game;
    return SIDES.map((side, n) => {
      const means = `${units.filter((unit) => unit.side === side).length} on the board · ${tallies[n].gold} gold`;
      return h("p", { class: `side ${side}` }, h("bdi", {}, this.seen[side]), h("b", {}, means));
    });
  }

  chosenUnit() {
    const piece = this.seen.game.units.find(({ id }) => id === this.unit);
    if (!piece) return [h("p", { class: "quiet" }, "Tap a unit, then a marked hex to walk there or strike.")];
    const own = this.options.filter(({ unit }) => unit === piece.id);
    const hold = own.find(({ verb }) => verb === "hold");
    const { hp, max_hp, attack, defense, movement, range, mana } = piece;
    return [
      h("h3", { style: `color: ${DYE[piece.side]}` }, title(piece.kind)),
      facts([
        ["Health", `${hp} of ${max_hp}`],
        ["Fights", `attack ${attack}, defence ${defense}`],
        ["Reach", `moves ${movement}, range ${range}`],
        ["Mana", mana],
      ]),
      actions(this.toggles(own), hold && button("Hold", () => this.play(hold))),
    ];
  }

  /** @param {string} verb */
  purchases(verb) {
    const prices = this.session.rules.skirmish[verb === "build" ? "structures" : "units"];
    const buttons = this.toggles(
      this.options.filter((option) => option.verb === verb),
      (kind) => ` ${prices[kind].cost}g`,
    );
    return buttons.length > 0 && [h("h3", {}, title(verb)), actions(buttons)];
  }

  /**
   * A button for each choice among some moves. A recruit with one place to muster is bought at once.
   * @param {Option[]} options
   * @param {(choice: string) => string} note
   */
  toggles(options, note = () => "") {
    return [...new Set(options.flatMap(({ choice }) => choice ?? []))].map((choice) => {
      const [first, second] = options.filter((option) => option.choice === choice);
      const isChosen = choice === this.choice;
      const press = () =>
        first.verb === "recruit" && !second ? this.play(first) : this.choose(first.unit, isChosen ? undefined : choice);
      return button(title(choice) + note(choice), press, { "aria-pressed": `${isChosen}` });
    });
  }

  /** @param {Ending} ending */
  result({ news, battle }) {
    return [
      h("h3", {}, battle ? "The match is over" : "Called off, stakes returned"),
      this.sides(),
      news.map((text) => h("p", {}, text)),
      battle && actions(button("Watch it again", () => watch(this.session, battle))),
    ];
  }
}
