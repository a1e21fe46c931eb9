//! Coming against a fort: storming it, cutting it off, and relieving it.

use holdfast_battle::fort::{self, Body, Setup};

use super::battle;
use crate::model::forts::{Event, Stronghold, Timer, besieger, besiegers, morale};
use crate::model::march::Errand;
use crate::model::waits::Wait;
use crate::model::{self, Audience, Post, Refusal};
use crate::prelude::*;
use crate::rules::march::{self, Departure, marching_order};
use crate::rules::reply::Sent;
use crate::rules::{Decision, LordOrder, hunger};

/// A fort with nobody in it goes with its province.
pub(crate) fn follow_the_province(d: &mut Decision, province: ProvinceId, lord: LordId) {
    if let Some(fort) = d.world.provinces[province].fort
        && d.world.commanding_fort(province).is_none()
        && d.world.forts[fort].lord != lord
    {
        seize(d, fort, lord);
    }
}

marching_order! {
    /// Sends an army to storm a hostile fort on arrival, or at once if it is there.
    struct Storm {
        fort: Name,
    }
}

marching_order! {
    /// Sends an army to cut off a hostile fort until its garrison surrenders.
    struct Starve {
        fort: Name,
    }
}

impl LordOrder<Sent> for Storm {
    fn decide(&self, d: &mut Decision, lord: LordId) -> Result<Sent, Refusal> {
        invest(d, lord, &self.departure(), &self.fort, true)
    }
}

impl LordOrder<Sent> for Starve {
    fn decide(&self, d: &mut Decision, lord: LordId) -> Result<Sent, Refusal> {
        invest(d, lord, &self.departure(), &self.fort, false)
    }
}

fn invest(
    d: &mut Decision,
    lord: LordId,
    by: &Departure,
    name: &Name,
    storm: bool,
) -> Result<Sent, Refusal> {
    let marcher = d.gather(lord, by)?;
    d.check_can_fight(marcher.army)?;
    let fort = d.world.fort_named(name)?;
    d.world.check_may_attack(Some(lord), d.world.forts[fort].lord, d.now)?;

    let (army, errand) = (marcher.army, Errand::Invest { fort, storm });
    let standing = d.world.armies.get(army).filter(|it| it.errand == errand && by.route.is_none());
    let camped = standing.and_then(|it| Some(it.camp.as_ref()?.since));
    let sent = d.set_out(marcher, errand, d.world.forts[fort].province)?;
    // Told to do what it is doing, it keeps its camp, and with that its place and its month.
    if let Some(since) = camped {
        d.book(Event::Encamped { army, since });
    }
    Ok(sent)
}

/// An army has reached the fort that it was sent against.
pub(crate) fn arrive(d: &mut Decision, army: ArmyId, fort: FortId, storms: bool) {
    let (world, place) = (d.world, Stronghold::Fort(fort));
    if storms || !world.troops.contains(Post::Fort(fort)) {
        return storm(d, army, fort);
    }
    if world.armies[army].camp.is_some() {
        return;
    }
    d.book(Event::Encamped { army, since: d.now });
    let is_first = besiegers(world, place).iter().all(|other| world.armies[*other].camp.is_none());
    if is_first || world.timers.due(Timer::MonthEnds(place)).is_none() {
        d.emit(
            [world.armies[army].lord, Some(world.forts[fort].lord)],
            Event::Invested { fort, army },
        );
        hunger::cut_off(d, place);
    }
}

/// An army that was not sent against the enemy's fort in its way storms it, to get past.
pub(crate) fn bar_the_way(d: &mut Decision, id: ArmyId) -> bool {
    let army = &d.world.armies[id];
    let Some((fort, holder)) = d.world.commanding_fort(army.province) else { return false };
    let is_sent = matches!(army.errand, Errand::Invest { fort: target, .. } if target == fort);
    let barred =
        !is_sent && d.gives_battle(id) && d.world.are_at_war(army.lord, Some(holder), d.now);
    if barred {
        storm(d, id, fort);
    }
    barred
}

/// An army that comes to a friend's fort which is cut off fights the besieger in the open.
pub(crate) fn relieve(d: &mut Decision, id: ArmyId) -> bool {
    let (world, army) = (d.world, &d.world.armies[id]);
    let fort = world.provinces[army.province].fort;
    let fort = fort.filter(|fort| !world.are_hostile(army.lord, Some(world.forts[*fort].lord)));
    let Some(fort) = fort.filter(|_| d.gives_battle(id)) else { return false };
    let besieger = besieger(world, Stronghold::Fort(fort));
    let Some(foe) =
        besieger.filter(|foe| d.world.are_at_war(army.lord, world.armies[*foe].lord, d.now))
    else {
        return false;
    };
    let setup = Setup {
        attacker: battle::draw_up(d, id),
        defender: battle::draw_up(d, foe),
        ..Setup::default()
    };
    let (fought, outcome) =
        battle::fight(d, "relief", fort.into(), [id, foe].map(Post::Army), setup);
    d.record_for_kills(fought);
    if outcome.winner == Side::Attacker {
        d.retreat(foe, army.came_from.map(|from| (Side::Defender, from)));
        hunger::feed(d, Stronghold::Fort(fort));
        d.then(model::march::Timer::Arrives(id));
    } else {
        d.rest(id, Wait::Beaten);
        d.retreat(id, army.came_from.map(|from| (Side::Attacker, from)));
        d.carry_on(foe);
    }
    true
}

/// Fights for a fort. Whoever wins it takes its province too; raiders only burn it.
pub(super) fn storm(d: &mut Decision, id: ArmyId, target: FortId) {
    let (army, fort) = (&d.world.armies[id], &d.world.forts[target]);
    let (winner, stands) = if d.troops(Post::Fort(target)).is_empty() {
        (Side::Attacker, fort.kind.is_some())
    } else {
        fight_for(d, id, target)
    };
    d.note_attack(id);
    if winner == Side::Defender {
        d.rest(id, Wait::Beaten);
    }
    let conqueror = army.lord.filter(|_| winner == Side::Attacker);
    if winner == Side::Attacker {
        march::flee(d, Post::Fort(target), conqueror);
    } else if !stands {
        march::leave_the_walls(d, Post::Fort(target));
    }
    match conqueror {
        Some(lord) if stands => seize(d, target, lord),
        _ if !stands || winner == Side::Attacker => raze(d, target),
        _ => {}
    }
    if let Some(lord) = conqueror.filter(|_| d.world.provinces[fort.province].villages.is_empty()) {
        d.conquer(fort.province, lord);
    }
    let marcher = d.marcher(id);
    match (winner, army.errand, d.way(&marcher, army.province)) {
        (Side::Defender, ..) => d.retreat(id, army.came_from.map(|from| (Side::Attacker, from))),
        (_, Errand::Invest { fort, .. }, Some(here)) if fort == target && stands => {
            d.send(&marcher, Errand::Garrison(fort), here, Some("the_fort_is_taken"));
        }
        _ => d.carry_on(id),
    }
}

/// Returns the winner, and whether the fort still stands.
fn fight_for(d: &mut Decision, army: ArmyId, id: FortId) -> (Side, bool) {
    let (fort, post) = (&d.world.forts[id], Post::Fort(id));
    let (toughness, inside) = (fort.toughness(d.rules), d.troops(post).counts());
    let garrison = |(unit, men)| Body {
        upgrades: fort.upgrades,
        ..battle::body_of(d, Some(fort.lord), &unit, men)
    };
    let walls = fort::Fort {
        kind: fort.kind.clone(),
        toughness: Some(toughness),
        artillery: fort.artillery.pairs().map(|(piece, count)| (piece, count as u32)).collect(),
        garrison: inside.pairs().map(garrison).next(),
        months_starved: d.world.months_starved(Stronghold::Fort(id)),
        ..fort::Fort::default()
    };
    let starved = morale(d.world, Stronghold::Fort(id)) == 0;
    let setup = Setup { attacker: battle::draw_up(d, army), fort: Some(walls), ..Setup::default() };
    let occasion = if starved { "surrender" } else { "storm" };
    let (fought, outcome) = battle::fight(d, occasion, id.into(), [Post::Army(army), post], setup);
    d.record_for_kills(fought);
    let left = outcome.fort.map_or(toughness, |walls| walls.toughness);
    if left < toughness {
        d.emit(fort.lord, Event::Damaged { fort: id, damage: fort.damage + toughness - left });
    }
    (outcome.winner, left > Fixed::ZERO)
}

/// A fort changes hands, and the work on it is lost. One that was never built is gone.
fn seize(d: &mut Decision, fort: FortId, by: LordId) {
    if d.world.forts[fort].kind.is_none() {
        return raze(d, fort);
    }
    d.emit(Audience::Everyone, Event::Seized { fort, by });
    stand_down(d, fort);
}

fn raze(d: &mut Decision, fort: FortId) {
    d.emit(Audience::Everyone, Event::Razed { fort });
    stand_down(d, fort);
}

/// Stops a fort's timers, and has those who were cutting it off think again.
fn stand_down(d: &mut Decision, fort: FortId) {
    let world = d.world;
    d.stir(world.forts[fort].province);
    d.cancel(Timer::WorkDone(fort));
    d.cancel(Timer::MonthEnds(Stronghold::Fort(fort)));
    besiegers(world, Stronghold::Fort(fort)).into_iter().for_each(|army| d.carry_on(army));
}
