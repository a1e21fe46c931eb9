//! What is seen of the season's goal and end.

use super::realm;
use crate::model::World;
use crate::model::season::{Contender, Outcome, Timer};
use crate::prelude::*;
use crate::ruleset::Goal;
use crate::view::View;

/// A table of the season. In a world that has no end it is the time of year instead, as the
/// programs and scenarios of edition 1 expect.
pub(crate) fn describe(view: &View) -> Value {
    let (world, rules) = (view.world, &view.world.rules.season);
    if !has_an_end(world) {
        return realm::time_of_year(view);
    }
    let (outcome, ends) = (world.season().outcome.as_ref(), world.season_end());
    let (renown, share) = match world.goal() {
        Some(Goal::Renown(renown)) => (Some(renown), None),
        Some(Goal::Share(share)) => (None, Some(share)),
        None => (None, None),
    };
    let claim = world.season().claim.map(|who| {
        json!({ "name": view.name(who), "kind": kind(who), "wins_at": world.timers.due(Timer::Held) })
    });
    let result = outcome.map(|Outcome { reason, winner }| {
        let mut result = winner.as_ref().map_or(json!({}), |winner| contender(view, winner));
        result["reason"] = json!(reason);
        result
    });
    json!({
        "text": world.season_text(),
        "goal": {
            "text": goal_text(world),
            "victory": rules.victory,
            "contenders": rules.contenders,
            "renown": renown,
            "share": share,
            "hold": rules.hold,
        },
        "ends": ends,
        "left": ends.map(|ends| ends.since(view.now)),
        "closes": world.season_closes().filter(|_| outcome.is_none()),
        "over": outcome.is_some(),
        "leader": world.front_runner().map(|leader| contender(view, &leader)),
        "claim": claim,
        "winner": view.name_or_null(outcome.and_then(|it| Some(it.winner.as_ref()?.who))),
        "result": result,
    })
}

fn has_an_end(world: &World) -> bool {
    world.season_end().is_some() || world.rules.season.goal().is_some()
}

fn kind(who: Subject) -> &'static str {
    if matches!(who, Subject::House(_)) { "house" } else { "lord" }
}

fn contender(view: &View, Contender { who, lords, renown, villages }: &Contender) -> Value {
    json!({
        "name": view.name(*who),
        "kind": kind(*who),
        "lords": view.names(lords),
        "renown": renown,
        "villages": villages,
    })
}

fn goal_text(world: &World) -> String {
    world.rules.season.tell(world.goal(), world.season_end().is_some())
}

impl World {
    /// Where the season stands, in a sentence with no full stop, unless the world has no end.
    #[doc(hidden)]
    pub fn season_text(&self) -> Option<String> {
        has_an_end(self).then(|| match (&self.season().outcome, self.season_end()) {
            (Some(outcome), _) => {
                let name = |who: Subject| self.name_of(who).map_or("", Name::as_str);
                format!("The season ended at {}: {}", self.time.spoken(), outcome.tell(name))
            }
            (None, Some(ends)) => {
                format!("The season ends at {}. {}", ends.spoken(), goal_text(self))
            }
            (None, None) => goal_text(self),
        })
    }
}
