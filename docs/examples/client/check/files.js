// Holds the schemas in docs/schemas to the project's own files, and to slips that they must catch.
// Its argument is a JSON file with the keys of each file, by name.
import assert from "node:assert/strict";
import { readFileSync } from "node:fs";
import { basename } from "node:path";
import { Ajv } from "ajv";

const read = (path) => JSON.parse(readFileSync(path, "utf8"));

// Unknown keywords are errors. A condition need not repeat the type of the table that it is on.
const ajv = new Ajv({ strictTypes: false, strictTuples: false, inlineRefs: false, code: { optimize: false } });
const compile = (kind) => ajv.compile(read(new URL(`../../../schemas/${kind}.json`, import.meta.url)));
const schemas = { rules: compile("rules"), scenario: compile("scenario"), setup: compile("setup") };

function kindOf(keys) {
  if ("engine" in keys) return "setup";
  return ["steps", "provinces", "rules"].some((key) => key in keys) ? "scenario" : "rules";
}

/** Where `keys` first departs from its schema, and how. */
function faultIn(kind, keys) {
  const fits = schemas[kind];
  if (fits(keys)) return undefined;
  const { instancePath, keyword, params } = fits.errors[0];
  const key = params.additionalProperty ?? params.missingProperty;
  return `${instancePath}${key ? `/${key}` : ""}: ${keyword}`;
}

/** Taplo overflows its stack on an `allOf` that brings no `properties`. */
function checkAllOfs(schema, definitions) {
  if (typeof schema !== "object" || schema === null) return;
  if (schema.allOf && !schema.properties) {
    const parts = schema.allOf.map((part) => definitions[part.$ref?.split("/").at(-1)] ?? part);
    assert.ok(
      parts.some((part) => part.properties),
      JSON.stringify(schema),
    );
  }
  for (const part of Object.values(schema)) checkAllOfs(part, definitions);
}
for (const { schema } of Object.values(schemas)) checkAllOfs(schema, schema.definitions);

const files = Object.entries(read(process.argv[2]));
const faults = files.map(([name, keys]) => [name, faultIn(kindOf(keys), keys)]).filter(([, fault]) => fault);
// This one writes a command with a capital, to show that Holdfast reads what no editor would offer.
assert.deepEqual(
  faults.map(([name, fault]) => [basename(name), fault]),
  [["names.toml", "/steps/0/send/command: enum"]],
);

const sending = (send, more) => ({ steps: [{ send, ...more }] });
const recall = { by: "alice", command: "recall", army: "first" };
const field = { engine: "field", attacker: { companies: [] }, defender: { companies: [] } };
const keep = { kind: "keep", at: [1, 1] };

for (const [kind, keys, fault] of [
  ["rules", { unit: {} }, "/unit: additionalProperties"],
  ["rules", { units: { knight: { castle: { hpp: 1 } } } }, "/units/knight/castle/hpp: additionalProperties"],
  ["rules", { units: { knight: { carry: "5" } } }, "/units/knight/carry: type"],
  ["rules", { units: { knight: { castle: { role: "rider" } } } }, "/units/knight/castle/role: enum"],
  ["rules", { units: { ogre: { like: "knight", remove: ["field"] }, replace: "knight" } }, undefined],
  ["rules", { goods: { silk: { like: "wine" } } }, "/goods/silk/like: additionalProperties"],
  ["rules", { bots: { styles: { bold: { raech: 4 } } } }, "/bots/styles/bold/raech: additionalProperties"],
  ["rules", { cards: { luck: { bonuses: { all_atack: 1 } } } }, "/cards/luck/bonuses: pattern"],
  ["rules", { cards: { luck: { bonuses: { attack_of_knight: 1 } } } }, undefined],
  // A list is replaced whole, so a table in one needs all of its keys.
  ["rules", { layouts: { village: { pieces: [{ kind: "keep" }] } } }, "/layouts/village/pieces/0/at: required"],
  ["scenario", { lords: { alice: { glod: 1 } } }, "/lords/alice/glod: additionalProperties"],
  ["scenario", { forces: ["wether"] }, "/forces/0: enum"],
  ["scenario", { rules: { time: { turns: "1h" } } }, "/rules/time/turns: additionalProperties"],
  ["scenario", { steps: [{ expects: {} }] }, "/steps/0/expects: additionalProperties"],
  ["scenario", sending(recall), undefined],
  ["scenario", sending({ ...recall, command: "recal" }), "/steps/0/send/command: enum"],
  ["scenario", sending({ ...recall, armee: "first" }), "/steps/0/send/armee: additionalProperties"],
  ["scenario", sending({ ...recall, army: 1 }), "/steps/0/send/army: type"],
  ["scenario", sending({ ...recall, army: 1 }, { refused: false }), "/steps/0/send/army: type"],
  ["scenario", sending({ ...recall, army: 1 }, { refused: "invalid" }), undefined],
  [
    "scenario",
    sending({ command: "set_rules", rules: { tiem: {} } }),
    "/steps/0/send/rules/tiem: additionalProperties",
  ],
  ["scenario", sending({ command: "set_rules", rules: { extends: "a" } }), "/steps/0/send/rules/extends: false schema"],
  ["setup", { ...field, engine: "feild" }, "/engine: enum"],
  ["setup", { ...field, size: 32 }, "/size: additionalProperties"],
  ["setup", { ...field, river: "yes" }, "/river: type"],
  ["setup", { engine: "castle", size: 32, pieces: [{ ...keep, at: [1] }], attacker: {} }, "/pieces/0/at: minItems"],
  ["setup", { engine: "skirmish", moves: ["end_tunr"] }, "/moves/0: enum"],
]) {
  assert.equal(faultIn(kind, keys), fault, JSON.stringify(keys));
}

console.log(`${files.length} files checked`);
