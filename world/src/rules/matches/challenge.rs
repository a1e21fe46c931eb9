//! Offering, accepting and declining a match.

use holdfast_battle::skirmish;

use super::{mines, play};
use crate::model::matches::{Event, Match, Terms, Timer};
use crate::model::names::{Space, suffixed, untagged};
use crate::model::{Purse, Refusal, World};
use crate::prelude::*;
use crate::rules::reply::{self, Cost};
use crate::rules::{Decision, LordOrder};
use crate::ruleset::GOLD;

/// Challenges a hostile lord to a hex skirmish. A challenge for a mine that they hold cannot be
/// declined and begins at once; any other waits for their answer.
#[derive(Debug, Deserialize, ToSchema)]
#[serde(deny_unknown_fields)]
pub(crate) struct Challenge {
    lord: Name,
    /// The gold that each side puts up.
    #[serde(default)]
    stake: Amount,
    /// A gold mine that they hold, or that nobody does.
    mine: Option<Name>,
    /// What to call the match. One is made up if this is absent.
    name: Option<Name>,
}

impl LordOrder<(Cost, reply::Match)> for Challenge {
    fn decide(&self, d: &mut Decision, lord: LordId) -> Result<(Cost, reply::Match), Refusal> {
        let (world, rival) = (d.world, d.world.lord_named(&self.lord)?);
        d.world.check_may_attack(Some(lord), rival, d.now)?;
        check_not_busy(world, lord)?;
        let mine =
            self.mine.as_ref().map(|name| mines::contestable(world, d.now, [lord, rival], name));
        let mine = mine.transpose()?;
        let is_held = mine.is_some_and(|mine| world.holding(mine).holder.is_some());
        within("stake", self.stake.0, 0..=d.rules.matches.most_stake.0)?;
        let stakes = match (is_held, self.stake.0) {
            (true, 0) => [d.rules.matches.mine_fee.0, 0],
            (true, _) => {
                return Err(Refusal::invalid("stake: a held mine has a fee, and no stake"));
            }
            (false, 0) if mine.is_none() => return Err(Refusal::invalid("give a stake or a mine")),
            (false, stake) => [stake, stake],
        };
        let paid = d.pay(Purse::Treasury(lord), &Counts::one(GOLD, stakes[0]), "stake")?;
        let lords = [lord, rival];
        let name = d.name_in_secret(lord, Space::Matches, self.name.as_ref(), || {
            usual_name(world, lords)
        })?;
        let terms = Terms { name, lords, stakes, mine };
        let id = d.introduce(MatchId, &terms.name);
        d.emit(terms.lords, Event::Offered { id, terms: terms.clone() });
        d.forfeit_protection(lord);
        if is_held {
            play::begin(d, id, &terms);
        } else {
            d.after(d.rules.matches.answer_within, Timer::Deadline(id));
        }
        Ok((paid, reply::Match(untagged(&terms.name).to_owned())))
    }
}

/// Refuses a lord one more match. Challenges that they have not answered do not count, or anyone
/// could keep them from playing.
fn check_not_busy(world: &World, lord: LordId) -> Result<(), Refusal> {
    let matches = world.lords[lord].matches.iter().map(|id| &world.matches[*id]);
    let taken_on = matches.filter(|it| it.game.is_some() || it.terms.lords[0] == lord).count();
    if taken_on >= world.rules.matches.at_once as usize {
        let message = format!("{} can be in no more matches just now", world.lords[lord].name);
        return Err(Refusal::new("busy", message));
    }
    Ok(())
}

/// Such as `alice v bob`.
fn usual_name(world: &World, lords: [LordId; 2]) -> Name {
    let [first, second] = lords.map(|lord| &world.lords[lord].name);
    suffixed(first, &format!("v {}", second.chars().take(18).collect::<String>().trim_end()))
}

fn offer<'w>(d: &Decision<'w>, lord: LordId, name: &Name) -> Result<(MatchId, &'w Terms), Refusal> {
    match d.world.own_match(lord, name)? {
        (id, Match { terms, game: None }) => Ok((id, terms)),
        _ => Err(Refusal::invalid(format!("{name} has begun"))),
    }
}

/// Accepts a challenge, and puts up your stake.
#[derive(Debug, Deserialize, ToSchema)]
#[serde(deny_unknown_fields)]
pub(crate) struct AcceptChallenge {
    r#match: Name,
}

impl LordOrder<Cost> for AcceptChallenge {
    fn decide(&self, d: &mut Decision, lord: LordId) -> Result<Cost, Refusal> {
        let (id, terms) = offer(d, lord, &self.r#match)?;
        if terms.side_of(lord) == Side::Attacker {
            return Err(Refusal::new("not_yours", "you cannot accept your own challenge"));
        }
        check_not_busy(d.world, lord)?;
        let paid = d.pay(Purse::Treasury(lord), &Counts::one(GOLD, terms.stakes[1]), "stake")?;
        for (other, offered) in d.world.matches.iter().filter(|_| terms.mine.is_some()) {
            if other != id && offered.terms.mine == terms.mine {
                call_off(d, other, "called_off");
            }
        }
        play::begin(d, id, terms);
        Ok(paid)
    }
}

/// Declines a challenge, or withdraws your own. The stake goes back.
#[derive(Debug, Deserialize, ToSchema)]
#[serde(deny_unknown_fields)]
pub(crate) struct DeclineChallenge {
    r#match: Name,
}

impl LordOrder for DeclineChallenge {
    fn decide(&self, d: &mut Decision, lord: LordId) -> Result<(), Refusal> {
        let (id, terms) = offer(d, lord, &self.r#match)?;
        call_off(d, id, if terms.lords[0] == lord { "withdrawn" } else { "declined" });
        Ok(())
    }
}

/// Ends a match with no winner, and returns what has been staked.
pub(crate) fn call_off(d: &mut Decision, id: MatchId, reason: &str) {
    let Match { terms, game } = &d.world.matches[id];
    let staked = terms.lords.into_iter().zip(terms.stakes).take(if game.is_some() { 2 } else { 1 });
    for (lord, stake) in staked {
        d.transfer(
            Purse::Outside,
            Purse::Treasury(lord),
            Counts::one(GOLD, stake),
            "stake_returned",
        );
    }
    d.cancel(Timer::Deadline(id));
    d.emit(terms.lords, Event::Closed { id, reason: Key::new(reason) });
}

/// A match is fought again from its moves, so its rules cannot change in the middle.
pub(crate) fn call_off_all(d: &mut Decision) {
    d.world.matches.keys().for_each(|id| call_off(d, id, "called_off"));
}

/// Calls off each match whose moves would not bring it to its present position by these rules.
pub(crate) fn call_off_outdated(d: &mut Decision) {
    let (world, rules) = (d.world, &d.rules.skirmish);
    for (id, game) in world.matches.iter().filter_map(|(id, it)| Some((id, it.game.as_ref()?))) {
        let replayed = skirmish::Match::new(rules, &Default::default(), game.seed).ok().and_then(
            |mut position| {
                let mut moves = game.moves.iter().cloned();
                moves.all(|play| position.play(rules, game.seed, play).is_ok()).then_some(position)
            },
        );
        if replayed.as_ref() != Some(&game.position) {
            call_off(d, id, "called_off");
        }
    }
}
