//! Two worlds that differ only in what a lord cannot see give that lord the same views, previews and
//! refusals, record numbers aside.

use holdfast_battle::Dice;
use holdfast_world::{LordId, Path, text};
use serde_json::{Value, json};

use super::table::{Table, difference, word};
use super::tricks::Tricks;
use super::{COLLUDERS, Probe, VICTIMS};
use crate::soak::{Fault, Result};

/// Has a victim do what the rules keep from others: gain troops and gold, send out hidden armies,
/// stand in the open out of sight, and make challenges.
pub(super) fn draw(table: &Table, dice: &mut Dice) -> Probe {
    let viewer = COLLUDERS[dice.below(4) as usize / 3];
    let [rival, third] = if dice.below(3) == 0 { [VICTIMS[1], VICTIMS[0]] } else { VICTIMS };
    let mut hidden = Vec::new();
    let house = |lord| table.get(&["lords", lord, "house"]);
    let is_hostile = house(viewer).is_null() || house(viewer) != house(rival);
    let villages = table.names(&["villages"], Some(("lords", rival)));
    if let Some(from) = dice.pick(&villages).filter(|_| is_hostile) {
        let band = json!({ "ranger": dice.between(1, 3000), "warden": 1 });
        let here = table.get(&["villages", from, "province"]);
        let march = |troops: &Value, sneak: bool, name: Option<&str>| json!({ "by": rival, "command": "march", "from": from, "to": here, "troops": troops, "sneak": sneak, "name": name });
        let challenge = |key: &str, prize: Value| json!({ "by": rival, "command": "challenge", "lord": third, key: prize });
        hidden.push(json!({ "command": "grant", "lord": rival, "village": from, "gold": 500, "troops": band }));
        let is_watched = table.get(&["provinces", word(&here), "owner"]) == viewer
            || table
                .names(&["armies"], Some(("lords", viewer)))
                .iter()
                .any(|army| table.get(&["armies", army, "province"]) == here);
        hidden.push(march(
            &band,
            is_watched || dice.below(2) == 0,
            (dice.below(2) == 0).then_some("shade"),
        ));
        hidden.push(march(&json!({ "scout": 1 }), false, None));
        hidden.extend((0..dice.below(4)).map(|_| challenge("stake", 1.into())));
        if table.get(&["sites", "Mine", "holder"]).is_null() {
            hidden.push(challenge("mine", "Mine".into()));
        }
    }
    let mut tricks = Tricks::new(table, dice);
    let mut asked = Vec::from_iter((0..6).filter_map(|_| tricks.blindly(viewer)).flatten());
    for lord in VICTIMS {
        asked.push(json!({ "by": viewer, "command": "challenge", "lord": lord, "stake": 1 }));
        asked.push(json!({ "by": viewer, "command": "challenge", "lord": lord, "mine": "Mine" }));
    }
    asked.retain(|order| order["by"] == viewer);
    Probe::Secrecy { viewer, hidden, asked }
}

pub(super) fn check(
    table: &Table,
    viewer: &str,
    hidden: &[Value],
    asked: &[Value],
) -> Result<bool> {
    let lord = table.game.world().lord_named(viewer)?;
    let mut other = table.fork();
    let replies = Vec::from_iter(hidden.iter().map(|order| other.send(order)));
    // What the lord is told of, such as the end of a rival's protection, is no secret.
    let is_told = other.records.iter().any(|record| record.describe(Some(lord)).is_some());
    if hidden.is_empty() || is_told || other.has_fought() {
        return Ok(false);
    }
    let names =
        replies.iter().filter_map(|reply| reply["army"].as_str().or(reply["match"].as_str()));
    let names = Vec::from_iter(names);
    let [one, other] = [table, &other].map(|table| {
        let mut known = seen(table, lord);
        for order in asked {
            known["previews"][order.to_string()] = table.preview(order);
        }
        for name in &names {
            known["guesses"][name] = guess(table, viewer, lord, name);
        }
        known
    });
    match difference(&one, &other) {
        Some(difference) => Err(Fault(format!("{viewer} can tell two worlds apart: {difference}"))),
        None => Ok(true),
    }
}

fn seen(table: &Table, lord: LordId) -> Value {
    let view = table.view().seen_by(Some(lord));
    let mut realm = json!(view.realm());
    text::take(&mut realm, "seq");
    json!({ "view": view.get(&Path::default()).ok(), "realm": realm })
}

/// All that a lord learns by using `name`: in paths, in orders, and for an army and a match of their own.
fn guess(table: &Table, viewer: &str, lord: LordId, name: &str) -> Value {
    let home = table.names(&["villages"], Some(("lords", viewer))).into_iter().next();
    let here = table.get(&["villages", home.as_deref().unwrap_or_default(), "province"]);
    let partner = COLLUDERS[usize::from(COLLUDERS[0] == viewer)];
    let orders = [
        json!({ "command": "recall", "army": name }),
        json!({ "command": "resign", "match": name }),
        json!({ "command": "march", "from": home, "to": here, "troops": { "scout": 1 }, "name": name }),
        json!({ "command": "march", "from": home, "to": here, "troops": { "scout": 1 }, "name": name }),
        json!({ "command": "forced_march", "army": name }),
        json!({ "command": "challenge", "lord": partner, "stake": 1, "name": name }),
        json!({ "command": "resign", "match": name }),
    ];
    let (mut table, mut learnt) = (table.fork(), json!({}));
    for (mut order, step) in orders.into_iter().zip(1..) {
        order["by"] = viewer.into();
        let mut reply = table.send(&order);
        text::take(&mut reply, "seq");
        let view = table.view().seen_by(Some(lord));
        let look =
            |path: [&str; 2]| json!(view.get(&Path::from_iter(path)).map_err(|e| e.to_string()));
        let (army, played) = (look(["armies", name]), look(["matches", name]));
        let key = format!("{step} {}", word(&order["command"]));
        learnt[key] = json!({ "reply": reply, "army": army, "match": played });
    }
    let told = table.records.iter().flat_map(|record| record.sentences(Some(lord)));
    learnt["told"] = told.collect();
    learnt["lord"] =
        json!(table.view().seen_by(Some(lord)).get(&Path::from_iter(["lords", viewer])).ok());
    learnt
}
