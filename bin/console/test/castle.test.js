// The castle editor, and drawing up a siege.

import assert from "node:assert/strict";
import { test } from "node:test";
import { PHONE, asAlice, becomes, press, select, shows, startShard } from "./rig.js";

/** Shows the whole plot, and gives a way to tap what is drawn `up` above the middle of a tile. */
async function plotOf(sheet) {
  const canvas = sheet.getByLabel("The castle's plot");
  await press(sheet, "Show everything");
  return async (tile, up = 0) => canvas.click({ position: await canvas.evaluate(pixelOf, [tile, up]) });
}

/** It runs in the page. */
async function pixelOf({ clientWidth, clientHeight }, [tile, up]) {
  const { plot, project } = await import("/console/art/masonry.js");
  const [{ left, top, right, bottom }, [x, y]] = [plot(32).box, project(tile, up)];
  const zoom = Math.min(clientWidth / (right - left), clientHeight / (bottom - top));
  return {
    x: clientWidth / 2 + (x - (left + right) / 2) * zoom,
    y: clientHeight / 2 + (y - (top + bottom) / 2) * zoom,
  };
}

const choose = (within, name) => within.getByRole("button", { name: new RegExp(`^${name}`) }).click();

test("posted men stand where the engine puts them, and those who are away keep their posts", async (t) => {
  const shard = await startShard(t, "war.toml");
  const kept = { unit: "swordsman", count: 40, at: [6, 6] };
  await shard.send({ by: "alice", command: "station", village: "Ashford", troops: [kept] });
  const troops = { swordsman: 40, captain: 1 };
  await shard.send({ by: "alice", command: "march", from: "Ashford", to: "Cedar", troops });
  const page = await asAlice(t, shard);
  await press(await select(page, "Ashford"), "Castle");
  const editor = page.getByRole("dialog");
  await press(editor, "Garrison");
  await shows(editor, "Posted, but not here: 40 swordsman");
  const tap = await plotOf(editor);

  await choose(editor, "Archer");
  await editor.getByLabel("Men to a post").fill("6");
  // The top of the tower.
  await tap([21, 14], 30);
  await shows(editor, "The wooden tower has places for 4, so 2 archer will stand on the ground");
  await editor.getByLabel("Men to a post").fill("1");
  await tap([21, 18], 17);
  await shows(editor, "The palisade has no place for a man");

  // The last archer is drawn on the first free tile round the palisade, and not on it.
  await tap([20, 17], 9);
  await editor.getByText("The palisade has no place").waitFor({ state: "detached" });
  await press(editor, "Station");
  await becomes(() => shard.state("villages/Ashford/stations"), [kept, { unit: "archer", count: 6, at: [21, 14] }]);
});

test("a gate goes into a wall, and demolishing or discarding says first what it costs", async (t) => {
  const shard = await startShard(t, "war.toml");
  const page = await asAlice(t, shard);
  await press(await select(page, "Ashford"), "Castle");
  const editor = page.getByRole("dialog", { name: "The castle of Ashford" });
  const tap = await plotOf(editor);
  await choose(editor, "Stone gatehouse");
  await tap([21, 14], 30);
  await shows(editor, /^the stone gatehouse at \[20, 13\] overlaps the wooden tower/);
  await press(editor, "Undo");
  await tap([14, 22], 17);
  await shows(editor, "This pulls down 3 stone wall");

  await press(editor, "Demolish");
  await press(editor, "Close");
  const question = page.getByRole("dialog", { name: "Discard the draft?" });
  await shows(question, "You have drawn 1 stone gatehouse");
  await press(question, "Go back");
  await press(editor, "Build");
  await shows(editor, "This pulls down 3 stone wall");
  await press(editor.locator("footer"), "Build");
  await shows(editor, "Nothing is drawn yet");
  const pieces = await shard.state("villages/Ashford/pieces");
  const placesOf = (wanted) => pieces.filter(({ kind }) => kind === wanted).map(({ at }) => at);
  assert.deepEqual(placesOf("stone_gatehouse"), [[13, 21]]);
  assert.deepEqual(
    placesOf("stone_wall").map(([x]) => x),
    [9, 10, 11, 12, 16, 17, 18, 19],
  );

  await press(editor, "Demolish");
  const canvas = editor.getByLabel("The castle's plot");
  const [sourcePosition, targetPosition] = await Promise.all(
    [9, 10].map((x) => canvas.evaluate(pixelOf, [[x, 22], 17])),
  );
  await canvas.dragTo(canvas, { sourcePosition, targetPosition });
  await shows(editor, /2 stone wall\. Nothing is refunded.*60 stone/);
});

test("a lord on a phone deploys by tapping on the scouted castle", async (t) => {
  const shard = await startShard(t, "war.toml");
  const against = { by: "alice", from: "Ashford", target: "Bobton" };
  await shard.send({ ...against, command: "scout" });
  const troops = { swordsman: 20, ram: 2, captain: 1 };
  await shard.send({ ...against, command: "siege", hold: true, name: "host", troops });
  await shard.wait("12h");
  const page = await asAlice(t, shard, PHONE);
  await press(await select(page, "host"), "Deploy");
  const sheet = page.getByRole("dialog");
  await shows(sheet, "This is Bobton as your scouts saw it");
  const tap = await plotOf(sheet);
  await choose(sheet, "Ram");
  await tap([8, 20]);
  await shows(page, "That is outside the red band");
  await tap([15, 2]);
  await shows(sheet, "0 to post");
  await press(sheet, "Deploy");
  await becomes(() => shard.state("armies/host/siege/deployment"), [{ unit: "ram", count: 2, at: [15, 2] }]);
});
