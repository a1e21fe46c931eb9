//! What is logged of a match.

use holdfast_battle::skirmish::{self, Move, Step};

use super::{Game, Match, Terms};
use crate::names::Space;
use crate::prelude::*;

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

    pub fn tell(&self, cast: &Cast) -> Option<String> {
        Some(match self {
            Event::Offered { terms: Terms { name, lords, stakes, mine }, .. } => {
                let prize = mine.map_or(format!("{} gold", stakes[0]), |m| cast.name(m).into());
                let [challenger, challenged] = lords.map(|lord| cast.name(lord));
                format!("{challenger} challenges {challenged} to a skirmish for {prize}: {name}")
            }
            Event::Begun { id, .. } => format!("{} begins", cast.name(id)),
            Event::Moved { id, lord, by_computer: true, steps } => {
                let (lord, name) = (cast.name(lord), cast.name(id));
                format!("The computer makes {} of {lord}'s moves in {name}", steps.len())
            }
            Event::Moved { id, lord, steps, .. } => {
                let does = match steps.first().map(|step| &step.play) {
                    Some(Move::EndTurn) => "ends their turn",
                    Some(Move::Resign { .. }) => "resigns",
                    _ => "moves",
                };
                format!("{} {does} in {}", cast.name(lord), cast.name(id))
            }
            Event::Closed { id, reason } => {
                format!("{} is {}", cast.name(id), reason.replace('_', " "))
            }
            Event::MineHeld { mine, holder, .. } => {
                format!("{} holds {}", cast.name(holder), cast.name(mine))
            }
        })
    }
}
