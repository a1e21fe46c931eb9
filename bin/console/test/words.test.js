// Counts in words.

import assert from "node:assert/strict";
import { test } from "node:test";
import { learnNouns, listed } from "../src/page/words.js";

test("what comes in ones has a plural, and other goods have none", () => {
  const table = (keys) => Object.fromEntries(keys.split(" ").map((key) => [key, {}]));
  learnNouns({
    units: table("swordsman shaman wolf militia witch captain"),
    buildings: table("dairy barracks"),
    pieces: table("stone_wall boiling_oil"),
    forts: { artillery: table("ballista") },
    goods: { wood: { class: "material" }, bow: { class: "weapon" }, armour: { class: "weapon" } },
  });
  assert.equal(
    listed({ swordsman: 1200, shaman: 2, wolf: 2, militia: 2, witch: 2, captain: 1 }),
    "1,200 swordsmen, 2 shamans, 2 wolves, 2 militia, 2 witches, 1 captain",
  );
  assert.equal(
    listed({ dairy: 2, barracks: 2, stone_wall: 2, boiling_oil: 2, ballista: 2, wood: 2, bow: 2, armour: 2 }),
    "2 dairies, 2 barracks, 2 stone walls, 2 boiling oil, 2 ballistas, 2 wood, 2 bows, 2 armour",
  );
});
