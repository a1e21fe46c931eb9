// Drawing up a besieging army, on the castle as it was scouted.

import { moment } from "../page/words.js";
import { Parade, readPositions } from "./parade.js";
import { posting } from "./posting.js";
import { openWorkbench } from "./workbench.js";

/** @import { Session } from "../shard/session.js" */

/** @param {Session} session @param {string} army */
export async function deploy(session, army) {
  const target = await session.state("armies", army, "target");
  const report = target && (await session.state("villages", target, "scouted"));
  const pieces = report?.pieces ?? [];
  const foes = report && new Parade(session.rules, pieces, await readPositions(session, { place: target }), "defender");
  const read = async () => {
    const siege = await session.state("armies", army, "siege");
    if (!siege) throw new Error(`${army} is no longer on a siege.`);
    return { pieces, foes, posts: siege.deployment };
  };
  const known = report
    ? `This is ${target} as your scouts saw it at ${moment(report.time)}, without its traps.`
    : `You have not scouted ${target}, so its castle is not shown.`;
  const advice = `${known} Tap in the red band to post men, and tap them to clear their post. The rest form up as shown.`;
  await openWorkbench(session, `Deploy ${army}`, {
    who: { army },
    read,
    tools: { deploy: (bench) => posting(bench, { order: { command: "deploy", army }, verb: "Deploy", advice }) },
  });
}
