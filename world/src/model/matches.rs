//! Hex skirmishes between lords, and the gold mines that they are played for.

use holdfast_battle::skirmish::{self, Step};

use crate::model::World;
use crate::model::names::Space;
use crate::model::waits::Wait;
use crate::prelude::*;

/// What a match is between and for.
#[derive(Clone, Debug, PartialEq, Serialize, Deserialize)]
pub(crate) struct Terms {
    pub name: Name,
    /// The challenger, who moves first, and the challenged.
    pub lords: [LordId; 2],
    /// The gold that each puts up. The winner takes both.
    pub stakes: [u64; 2],
    pub mine: Option<SiteId>,
}

impl Terms {
    pub fn side_of(&self, lord: LordId) -> Side {
        if self.lords[0] == lord { Side::Attacker } else { Side::Defender }
    }
}

#[derive(Clone, Debug, Serialize, Deserialize)]
pub(crate) struct Match {
    pub terms: Terms,
    /// None until the challenge is accepted.
    pub game: Option<Game>,
}

#[derive(Clone, Debug, Serialize, Deserialize)]
pub(crate) struct Game {
    pub seed: u64,
    pub position: skirmish::Match,
    pub moves: Vec<skirmish::Move>,
}

/// Every match is listed by both its lords, and has a clock running.
pub(crate) fn check(world: &World) -> Result<(), String> {
    for (id, Match { terms, .. }) in world.matches.iter() {
        let listed = terms.lords.iter().all(|lord| world.lords[*lord].matches.contains(&id));
        if !listed || (world.timers.due(Timer::Deadline(id)).is_none() && !world.is_in_cascade()) {
            return Err(format!("the match {} is unlisted, or has no clock", terms.name));
        }
    }
    Ok(())
}

#[derive(Clone, Debug, PartialEq, Eq, PartialOrd, Ord, Hash, Serialize, Deserialize)]
#[serde(rename_all = "snake_case")]
pub(crate) enum Timer {
    /// A challenge lapses, or the computer finishes the turn.
    Deadline(MatchId),
    MinePays(SiteId),
}

#[derive(Clone, Debug, PartialEq, Serialize, Deserialize)]
#[serde(rename_all = "snake_case")]
pub(crate) enum Event {
    Offered { id: MatchId, terms: Terms },
    Begun { id: MatchId, seed: u64, position: Box<skirmish::Match> },
    Moved { id: MatchId, lord: LordId, by_computer: bool, steps: Vec<Step> },
    Closed { id: MatchId, reason: Key },
    MineHeld { mine: SiteId, holder: LordId, truce_until: WorldTime },
}

impl Event {
    pub fn apply(&self, world: &mut World) {
        match self {
            Event::Offered { id, terms } => {
                world.names.insert(&terms.name, id);
                terms.lords.iter().for_each(|l| world.lords.update(*l, |l| l.matches.push(*id)));
                world.matches.insert(*id, Match { terms: terms.clone(), game: None });
                if let Some(mine) = terms.mine {
                    world.mines.or_default(mine).contested = true;
                }
            }
            Event::Begun { id, seed, position } => world.matches.update(*id, |begun| {
                begun.game =
                    Some(Game { seed: *seed, position: (**position).clone(), moves: vec![] });
            }),
            Event::Moved { id, steps, .. } => {
                let game = world.matches.get_mut(*id).and_then(|played| played.game.as_mut());
                let Some(game) = game else { return };
                steps.iter().for_each(|step| game.position.apply(step));
                game.moves.extend(steps.iter().map(|step| step.play.clone()));
            }
            Event::Closed { id, .. } => {
                let Some(closed) = world.matches.remove(*id) else { return };
                world.names.remove(Space::Matches, &closed.terms.name);
                for lord in closed.terms.lords {
                    world.lords.update(lord, |lord| lord.matches.retain(|other| other != id));
                }
                if let Some(mine) = closed.terms.mine {
                    world.mines.or_default(mine).contested = false;
                }
            }
            Event::MineHeld { mine, holder, truce_until } => {
                let holding = world.mines.or_default(*mine);
                (holding.holder, holding.truce_until) = (Some(*holder), *truce_until);
            }
        }
    }
}

#[derive(Clone, Copy, Debug, Default, Serialize, Deserialize)]
pub(crate) struct Holding {
    pub holder: Option<LordId>,
    pub truce_until: WorldTime,
    /// No rule reads this: see [`World::is_played_for`].
    pub contested: bool,
}

impl World {
    pub(crate) fn holding(&self, mine: SiteId) -> Holding {
        self.mines.get(mine).copied().unwrap_or_default()
    }

    /// Whether a match for a mine has begun, and is not over.
    pub(crate) fn is_played_for(&self, mine: SiteId) -> bool {
        self.matches.iter().any(|(_, it)| it.terms.mine == Some(mine) && it.game.is_some())
    }

    /// When `lord`, or anyone at all, may next play for a mine.
    pub(crate) fn truce(&self, mine: SiteId, lord: Option<LordId>) -> WorldTime {
        let own = lord.map(|lord| self.wait(lord, Wait::Mine(mine)));
        self.holding(mine).truce_until.max(own.unwrap_or_default())
    }

    /// The gold that a site pays its holder each day, if it is a mine.
    pub(crate) fn mine_pay(&self, site: SiteId) -> Option<u64> {
        self.rules.sites[&self.sites.get(site)?.kind].gold_a_day.map(|gold| gold.0)
    }
}
