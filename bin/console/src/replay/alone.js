// The page that `holdfast fight --html` writes.

import { replayViewer } from "./player.js";

const battle = JSON.parse(document.getElementById("battle")?.textContent ?? "");
document.title = `${battle.title} · Holdfast`;
document.body.append(replayViewer(battle));
