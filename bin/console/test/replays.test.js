// The page that `fight --html` writes, for each engine.

import assert from "node:assert/strict";
import { join } from "node:path";
import { test } from "node:test";
import { pathToFileURL } from "node:url";
import { DESKTOP, beside, browser, holdfast, picture, scratch, scrub, visit } from "./rig.js";

/** Opens a set-up's page, paused, and gives it with the engine's own replay. */
async function watch(t, setup) {
  const file = join(scratch(), "battle.html");
  const replay = JSON.parse(
    holdfast("fight", beside(`../../../tests/cases/${setup}.toml`), "--html", file, "--report", "--json"),
  );
  return { replay, page: await visit(t, browser, pathToFileURL(file).href, { ...DESKTOP, reducedMotion: "reduce" }) };
}

const sum = (counts) => counts.reduce((total, count) => total + count, 0);
const menOf = (bodies, conditions) =>
  sum(bodies.filter(({ condition }) => conditions.includes(condition)).map(({ men }) => men));

/** For a set-up of each engine, who is on the field at the end by the engine's own account. */
const SURVIVORS = {
  "castle/bench-small": ({ soldiers }, side) =>
    soldiers.filter((soldier) => soldier.side === side && soldier.hp_left > 0).length,
  "field/regiments-odds": ({ outcome }, side) => menOf(outcome[side].companies, ["ready", "disrupted", "routed"]),
  "fort/garrison-fights-on": ({ outcome }, side) => menOf(outcome[side].units, ["standing"]),
  "skirmish/standard": ({ outcome }, side) => outcome[side].units,
};

for (const [setup, survivors] of Object.entries(SURVIVORS)) {
  test(`${setup} scrubs both ways, and ends as the engine says`, async (t) => {
    const { page, replay } = await watch(t, setup);
    const frames = [];
    for (const share of [0.31, 0.07, 0.52, 0.83, 1, 0.31]) {
      await scrub(page, share);
      frames.push(await picture(page.locator("canvas")));
    }
    assert.ok(new Set(frames).size >= 4, "the battle moves");
    assert.ok(frames[0] === frames.at(-1), "a moment looks the same from either direction");
    await scrub(page, 1);
    assert.equal(
      await page
        .getByRole("heading")
        .textContent()
        .then((text) => text.toLowerCase()),
      `${replay.outcome.winner} wins`,
    );
    for (const side of ["attacker", "defender"]) {
      assert.equal(await page.locator(`.host.${side} b`).textContent(), survivors(replay, side).toLocaleString("en"));
    }
  });
}

test("a trap is not drawn until it springs", async (t) => {
  const { page, replay } = await watch(t, "castle/traps-spring-once");
  const [sprung] = replay.events.find(([, event]) => event.trap_sprung);
  // Draws the battle with its traps, and with them moved off the plot.
  const trapsShowAt = (tick) =>
    page.evaluate(
      async ([replay, tick]) => {
        const { castleScene } = await import("replay/castle.js");
        const { bitmap } = await import("art/sprites.js");
        const moved = {
          ...replay,
          pieces: replay.pieces.map((piece) => (piece.hidden ? { ...piece, at: [999, 999] } : piece)),
        };
        const [real, bare] = [replay, moved]
          .map(castleScene)
          .map((scene) => bitmap(scene.bounds, 1, (pen) => scene.draw(pen, tick * replay.tick_seconds)));
        return real.toDataURL() !== bare.toDataURL();
      },
      [replay, tick],
    );
  assert.deepEqual([await trapsShowAt(sprung - 1), await trapsShowAt(sprung + 12)], [false, true]);
});
