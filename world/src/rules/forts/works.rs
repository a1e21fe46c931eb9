//! Building, improving and repairing forts, and drilling their garrisons. One job at a time.

use crate::model::forts::{Event, Fort, Stat, Stronghold, Timer, Work, besieger};
use crate::model::names::{Space, suffixed};
use crate::model::{Audience, Post, Purse, Refusal, World};
use crate::prelude::*;
use crate::rules::reply::{self, Cost, Done};
use crate::rules::{Decision, LordOrder};
use crate::ruleset::{FortPrice, Ruleset};

/// The most that drill can add to one stat.
const MOST_DRILL: u32 = 100;

type Started = (Cost, Done);

/// Builds a fort in a province that you hold, where no village is or is to be.
#[derive(Debug, Deserialize, ToSchema)]
#[serde(deny_unknown_fields)]
pub(crate) struct BuildFort {
    province: Name,
    /// Such as `stockade`.
    kind: Key,
    /// One is made up if this is absent.
    name: Option<Name>,
    /// The village that pays; your nearest if absent.
    from: Option<Name>,
}

/// Why `lord` cannot build a fort in a province, if they cannot.
pub(crate) fn check_ground(world: &World, lord: LordId, id: ProvinceId) -> Result<(), Refusal> {
    let (province, name) = (&world.provinces[id], &world.map.land(id).name);
    if province.owner != Some(lord) {
        return Err(Refusal::new("not_yours", format!("you do not hold {name}")));
    }
    if province.fort.is_some() || province.is_seat || !province.villages.is_empty() {
        return Err(Refusal::invalid(format!(
            "{name} has a fort or a village, or is kept for one"
        )));
    }
    Ok(())
}

impl LordOrder<(reply::Fort, Started)> for BuildFort {
    fn decide(&self, d: &mut Decision, lord: LordId) -> Result<(reply::Fort, Started), Refusal> {
        let (world, province) = (d.world, d.world.province_named(&self.province)?);
        check_ground(world, lord, province)?;
        let price = d.rules.forts.price_of_kind(&self.kind)?;
        let usual = || suffixed(&world.map.land(province).name, "Fort");
        let name = d.name_anew(Space::Places, self.name.as_ref(), usual)?;
        let fort = d.introduce(FortId, &name);
        let named = reply::Fort(name.clone());
        d.emit(Audience::Everyone, Event::Begun { fort, name, lord, province });
        let payer = payer(world, lord, province, self.from.as_ref())?;
        Ok((named, start(d, fort, payer, Work::Build(self.kind.clone()), price)?))
    }
}

/// Rebuilds a fort as a stronger `kind`, adds a piece of `artillery`, or with neither repairs it.
#[derive(Debug, Deserialize, ToSchema)]
#[serde(deny_unknown_fields)]
pub(crate) struct UpgradeFort {
    fort: Name,
    kind: Option<Key>,
    artillery: Option<Key>,
    /// The village that pays; your nearest if absent.
    from: Option<Name>,
}

impl LordOrder<Started> for UpgradeFort {
    fn decide(&self, d: &mut Decision, lord: LordId) -> Result<Started, Refusal> {
        let (id, fort) = idle_fort(d.world, lord, &self.fort)?;
        let (work, price) = self.work(d.rules, fort)?;
        let payer = payer(d.world, lord, fort.province, self.from.as_ref())?;
        start(d, id, payer, work, &price)
    }
}

impl UpgradeFort {
    fn work(&self, rules: &Ruleset, fort: &Fort) -> Result<(Work, FortPrice), Refusal> {
        let name = &fort.name;
        match (&self.kind, &self.artillery) {
            (Some(kind), None) => {
                let price = rules.forts.price_of_kind(kind)?;
                let present = fort.kind.as_ref().map(|present| rules.fort_toughness(present));
                if present >= Some(rules.fort_toughness(kind)) {
                    return Err(Refusal::invalid(format!(
                        "a {} is no stronger than {name} is",
                        kind.words()
                    )));
                }
                Ok((Work::Build(kind.clone()), price.clone()))
            }
            (None, Some(piece)) => match rules.forts.price_of_artillery(piece)? {
                price if fort.artillery.get(piece) < price.most.into() => {
                    Ok((Work::Arm(piece.clone()), price.clone()))
                }
                _ => Err(Refusal::invalid(format!(
                    "{name} has no room for another {}",
                    piece.words()
                ))),
            },
            (None, None) if fort.damage == Fixed::ZERO => {
                Err(Refusal::invalid(format!("{name} needs no repair: name a kind or artillery")))
            }
            (None, None) => {
                let (each, points) = (&rules.forts.repair, fort.damage.ceil_of(1));
                let price = FortPrice {
                    cost: each.cost.times(points),
                    time: each.time.times(points),
                    most: 0,
                };
                Ok((Work::Repair(fort.damage), price))
            }
            (Some(_), Some(_)) => Err(Refusal::invalid("give a kind or artillery, not both")),
        }
    }
}

/// Raises one stat of a garrison by 1. It is open only to a lord who has all the garrisons allowed.
#[derive(Debug, Deserialize, ToSchema)]
#[serde(deny_unknown_fields)]
pub(crate) struct Drill {
    fort: Name,
    stat: Stat,
}

impl LordOrder<Started> for Drill {
    fn decide(&self, d: &mut Decision, lord: LordId) -> Result<Started, Refusal> {
        let (world, (id, fort)) = (d.world, idle_fort(d.world, lord, &self.fort)?);
        if !world.troops.contains(Post::Fort(id)) || world.may_form_garrison(lord) {
            let limit = d.rules.fort.tuning().unit_limit;
            return Err(Refusal::invalid(format!(
                "drill needs a garrison here, and {limit} in all"
            )));
        }
        let drilled = [fort.upgrades.strength, fort.upgrades.toughness, fort.upgrades.morale];
        within("stat (points added)", drilled[self.stat as usize] + 1, 0..=MOST_DRILL)?;
        let payer = payer(world, lord, fort.province, None)?;
        start(d, id, payer, Work::Drill(self.stat), &d.rules.forts.drill)
    }
}

fn idle_fort<'w>(
    world: &'w World,
    lord: LordId,
    name: &str,
) -> Result<(FortId, &'w Fort), Refusal> {
    let (id, fort) = world.own_fort(lord, name)?;
    if let Some(work) = &fort.work {
        return Err(Refusal::new("busy", format!("{name} is at work on {work}")));
    }
    if besieger(world, Stronghold::Fort(id)).is_some() {
        return Err(Refusal::new("besieged", format!("{name} is cut off")));
    }
    Ok((id, fort))
}

fn payer(
    world: &World,
    lord: LordId,
    at: ProvinceId,
    from: Option<&Name>,
) -> Result<VillageId, Refusal> {
    let homeless = || Refusal::new("cannot_afford", "you have no village to pay for it");
    match from {
        Some(name) => world.own_village(lord, name),
        None => world.nearest_village(lord, at, None).ok_or_else(homeless),
    }
}

fn start(
    d: &mut Decision,
    fort: FortId,
    payer: VillageId,
    work: Work,
    price: &FortPrice,
) -> Result<Started, Refusal> {
    let paid = d.pay(Purse::Village(payer), &price.cost, "fort")?;
    d.emit(d.world.villages[payer].lord, Event::Started { fort, work });
    d.after(price.time, Timer::WorkDone(fort));
    Ok((paid, Done(d.now + price.time)))
}

pub(super) fn finish(d: &mut Decision, fort: FortId) {
    if let Some(Fort { lord, work: Some(work), .. }) = d.world.forts.get(fort) {
        d.emit(*lord, Event::Finished { fort, work: work.clone() });
    }
}
