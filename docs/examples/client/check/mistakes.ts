// What the generated types must refuse. `tsc` fails if a marked line compiles.

import type { components } from "../holdfast.js";

type Schemas = components["schemas"];

export const orders: Schemas["Order"][] = [
  // @ts-expect-error A tile is two numbers.
  { command: "place", village: "Ashford", pieces: [{ kind: "palisade", at: "5,5" }] },
  // @ts-expect-error A post needs a unit.
  { command: "station", village: "Ashford", troops: [{ at: [15, 15] }] },
  // @ts-expect-error A post has no such field.
  { command: "deploy", army: "host", troops: [{ unit: "ram", at: [0, 15], men: 2 }] },
  // @ts-expect-error A formation is a name.
  { command: "form_up", army: "host", formations: { swordsman: 3 } },
  // @ts-expect-error The rules have no such table.
  { command: "set_rules", rules: { unitz: {} } },
  // @ts-expect-error There is no such timer.
  { command: "skip_timer", timer: { realm: { last: "tournament" } } },
];

/** A time in a reply is only ever a number. */
export const times = (clock: Schemas["Clock"], reply: Schemas["Reply"]): number => clock.time - (reply.arrives ?? 0);
