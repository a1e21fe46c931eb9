//! One field battle between two armies, and what it does to them.

use holdfast_battle::field::{self, Setup, SideOutcome};

use super::land;
use crate::model::troops::Company;
use crate::model::waits::Wait;
use crate::model::{Post, Purse, Troops};
use crate::prelude::*;
use crate::rules::{Decision, march};

/// The men whom a battle has taken out of one army.
#[derive(Default)]
struct Losses {
    killed: Counts,
    captured: Troops,
}

/// Fights in the attacker's province, and has the loser retreat. Returns the winner.
pub(super) fn fight(d: &mut Decision, attacker: ArmyId, defender: ArmyId) -> Side {
    let (armies, province) = ([attacker, defender], d.world.armies[attacker].province);
    let posts = armies.map(Post::Army);
    let parties = posts.map(|post| d.party(post));
    let setup = set_up(d, attacker, defender);
    let seed = d.battle_seed("field", armies.map(Subject::Army));
    let outcome = field::fight(&d.rules.field, &setup, seed);
    let outcome = outcome.expect("a field army holds only what the rules allow");
    let (winning, losing) = (outcome.winner.index(), outcome.winner.other().index());

    let mut losses = Side::BOTH.map(|side| write_back(d, posts[side.index()], outcome.side(side)));
    if has_lost_its_train(d, armies[losing], armies[winning]) {
        losses[losing].captured.append(std::mem::take(d.troops_mut(posts[losing])));
    }
    let mut battle = d.battle("field", province.into(), parties, seed, (setup, outcome));
    for side in Side::BOTH {
        let Losses { killed, captured } = &losses[side.index()];
        battle.party_mut(side).lost = killed.clone();
        battle.credit_kills(d.rules, side.other(), 0);
        battle.party_mut(side).lost.add_all(&captured.counts());
    }
    let (winner, lords) = (battle.winner(), battle.lords());
    let loot = shed_loot(d, armies[losing], armies[winning]);
    if winner == Side::Attacker {
        battle.loot = loot;
    }
    d.record_battle(battle);

    for (side, Losses { killed, captured }) in Side::BOTH.into_iter().zip(losses) {
        d.bury(posts[side.index()], killed, "battle");
        d.take_prisoners(posts[side.index()], captured, lords[side.other().index()]);
    }
    if winner == Side::Defender {
        d.rest(attacker, Wait::Beaten);
        land::interrupt_occupation(d, defender);
    }
    let came_from = d.world.armies[attacker].just_came_from(d.now);
    d.retreat(armies[losing], came_from.map(|from| (winner.other(), from)));
    if d.troops(posts[winning]).is_empty() {
        d.disband(armies[winning], None);
    }
    winner
}

fn set_up(d: &Decision, attacker: ArmyId, defender: ArmyId) -> Setup {
    let (world, army) = (d.world, &d.world.armies[attacker]);
    let side = |id| {
        let mut fielded = d.rules.field_army(d.troops(Post::Army(id)), d.now);
        let is_known = |topic: &&Key| world.armies[id].lord.is_some_and(|l| world.knows(l, topic));
        for company in &mut fielded.companies {
            company
                .promotions
                .extend(d.rules.field.topics(&company.unit).filter(is_known).cloned());
        }
        field::Army { cornered: d.is_cornered(id), ..fielded }
    };
    let crossed = army.just_came_from(d.now).and_then(|from| world.map.link(from, army.province));
    Setup {
        terrain: d.rules.war.battlefield[world.map.land(army.province).terrain],
        weather: d.world.weather(army.province, d.now),
        river: crossed.is_some_and(|link| link.river),
        rounds: None,
        attacker: side(attacker),
        defender: field::Army {
            fortification: world.fortification(defender, d.now),
            ..side(defender)
        },
    }
}

/// Gives each company its losses, morale and experience. Every commander learns as the first does.
fn write_back(d: &mut Decision, post: Post, outcome: &SideOutcome) -> Losses {
    let (rules, now, troops) = (d.rules, d.now, d.troops_mut(post));
    let mut losses = Losses::default();
    let line: Vec<usize> = rules.battle_line(troops).collect();
    for (place, after) in line.into_iter().zip(&outcome.companies) {
        let company = &mut troops.companies[place];
        company.shake(after.morale_lost, now);
        losses.killed.add(&company.unit, after.killed.into());
        if after.captured > 0 {
            losses.captured.companies.push(Company { men: after.captured, ..company.clone() });
        }
        company.men -= after.killed + after.captured;
        company.xp = after.xp;
    }
    troops.companies.retain(|company| company.men > 0);
    let learnt = troops.leaders.first().zip(outcome.leader_xp).map_or(0, |(was, xp)| xp - was.xp);
    for leader in &mut troops.leaders {
        leader.xp = leader.xp.saturating_add(learnt);
    }
    losses
}

/// Commanders and engines fall to the winner when no company is left to guard them, and so does a
/// whole army that cannot get away.
fn has_lost_its_train(d: &Decision, loser: ArmyId, winner: ArmyId) -> bool {
    let armed = |army| d.rules.can_give_battle(d.troops(Post::Army(army)));
    (armed(winner) && !armed(loser)) || d.is_trapped(loser)
}

/// Each side drops what it can no longer carry, and the winner picks up what it can of the loser's.
fn shed_loot(d: &mut Decision, loser: ArmyId, winner: ArmyId) -> Counts {
    let dropped = march::overload(d, loser);
    let seized = march::carry_off(d, winner, Purse::Army(loser), &dropped);
    for army in [loser, winner] {
        d.transfer(
            Purse::Army(army),
            Purse::Outside,
            march::overload(d, army),
            "left_on_the_field",
        );
    }
    seized
}
