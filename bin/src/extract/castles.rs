//! A castle as a person would list it: by its walls, and not tile by tile.

use holdfast_battle::castle::{Placement, Tile};
use serde_json::{Value, json};

use super::Draft;

/// The villages whose pieces the draft gives in `[state]`.
pub(super) fn stated(draft: &Draft) -> Vec<String> {
    let castles = draft.keys["state"]["castles"].as_object().into_iter().flatten();
    castles
        .filter(|(_, castle)| castle["pieces"].is_array())
        .map(|(name, _)| name.clone())
        .collect()
}

/// The draft with the standing pieces of those `villages` in their listings.
pub(super) fn listed(draft: &Draft, villages: &[String]) -> Option<Draft> {
    let mut keys = draft.keys.clone();
    for village in villages {
        let castle = keys["state"]["castles"].get_mut(village)?.as_object_mut()?;
        let pieces = castle.shift_remove("pieces")?;
        let standing = pieces.as_array()?.iter().filter(|piece| piece["status"] == "built");
        let placed = standing.map(|piece| {
            let piece = json!({ "kind": piece["kind"], "at": piece["at"], "hp": piece["hp"] });
            serde_json::from_value(piece).ok()
        });
        let walls: Value = json!(in_runs(placed.collect::<Option<_>>()?));
        keys["villages"].get_mut(village)?["pieces"] = without_nulls(walls);
    }
    Some(Draft { keys, ..draft.clone() })
}

/// Like pieces that follow one another east or south become one placement. Their order is kept,
/// since it breaks ties in a battle.
fn in_runs(pieces: Vec<Placement>) -> Vec<Placement> {
    let mut runs: Vec<Placement> = Vec::new();
    for piece in pieces {
        match runs.last_mut() {
            Some(run)
                if (&run.kind, run.hp) == (&piece.kind, piece.hp) && goes_on(run, piece.at) =>
            {
                run.to = Some(piece.at);
            }
            _ => runs.push(piece),
        }
    }
    runs
}

fn goes_on(run: &Placement, next: Tile) -> bool {
    let (first, last) = (run.at, run.to.unwrap_or(run.at));
    let follows = |before: u8, after: u8| before.checked_add(1) == Some(after);
    first.y == next.y && last.y == next.y && follows(last.x, next.x)
        || first.x == next.x && last.x == next.x && follows(last.y, next.y)
}

fn without_nulls(mut rows: Value) -> Value {
    let tables = rows.as_array_mut().into_iter().flatten().filter_map(Value::as_object_mut);
    tables.for_each(|row| row.retain(|_, value| !value.is_null()));
    rows
}
