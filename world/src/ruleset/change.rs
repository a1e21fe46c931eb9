//! Changing the rules of a running world.

use holdfast_battle::castle;

use crate::prelude::*;

/// What `set_rules` does to work under way, for its reply and for the news.
const UNDER_WAY: &str = "marches, sieges and queued work keep their times and prices; battles \
    from now on use the new rules; skirmishes are called off and their stakes returned";

/// What each subject does when the rules have changed. They see the old rules: to see the new
/// ones, set a follow-up.
const ON_NEW_RULES: &[fn(&mut Decision)] = &[
    crate::matches::call_off_all,
    crate::economy::accounts::review_all,
    crate::supply::look_everywhere,
];

/// Merges `rules` over those in force. Marches, sieges and queued work keep their times and
/// prices; battles from now on use the new rules; skirmishes are called off.
#[derive(Debug, Deserialize, ToSchema)]
#[serde(deny_unknown_fields)]
pub(crate) struct SetRules {
    /// The keys to change, shaped as the ruleset is.
    #[schema(value_type = Object)]
    rules: Value,
}

impl OperatorOrder for SetRules {
    fn decide(&self, d: &mut Decision) -> Result<(), Refusal> {
        let rules = d.rules.merged(&self.rules).map_err(|fault| fault.under("rules"))?;
        check_castles(d.world, &rules)?;
        d.emit(Audience::Everyone, Event::Changed { rules });
        ON_NEW_RULES.iter().for_each(|adjust| adjust(d));
        d.reply("under_way", crate::order::reply::Detail::Text(UNDER_WAY.into()));
        Ok(())
    }
}

/// A piece cannot change its size or kind under a castle that has it.
fn check_castles(world: &World, rules: &Ruleset) -> Result<(), Refusal> {
    let shape = |piece: &castle::Piece| (piece.kind, piece.size);
    for (village, castle) in world.castles.iter() {
        for kind in castle.pieces.iter().map(|piece| &piece.kind) {
            if rules.castle.piece(kind).map(shape) != world.rules.castle.piece(kind).map(shape) {
                let name = &world.villages[village].name;
                let advice = format!("{name} has one, so add a new piece instead of reshaping it");
                return Err(Invalid::new(format!("rules.pieces.{kind}"), advice).into());
            }
        }
        if let Err(fault) = castle.lay_out(rules, &[]) {
            let name = &world.villages[village].name;
            return Err(Invalid::new("rules", format!("at {name}, {}", fault.message)).into());
        }
    }
    Ok(())
}

#[derive(Clone, Debug, PartialEq, Serialize, Deserialize)]
#[serde(rename_all = "snake_case")]
pub(crate) enum Event {
    Changed { rules: Ruleset },
}

impl Event {
    pub fn apply(&self, world: &mut World) {
        let Event::Changed { rules } = self;
        world.rules = rules.clone();
    }

    pub fn tell(&self, _: &Cast) -> Option<String> {
        Some(format!("The rules have changed: {UNDER_WAY}"))
    }
}
