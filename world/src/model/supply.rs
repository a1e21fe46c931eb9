//! How many companies a province feeds for each side, and which go without.

use std::cmp::Reverse;
use std::collections::{BTreeMap, BTreeSet, VecDeque};

use crate::model::{Post, World};
use crate::prelude::*;

/// The conditions under which supply is worked out.
#[derive(Clone, Copy)]
pub(crate) struct Outlook<'a> {
    pub time: WorldTime,
    pub winter: bool,
    /// Otherwise every army outside its homeland is taken to be cut off, and none to be hidden.
    pub trust_lines: bool,
    /// Whether an army is reckoned with in tracing a line. A lord's view knows only those in sight.
    pub is_known: &'a dyn Fn(ArmyId) -> bool,
}

/// One company's claim. In sorted order, the first are fed first.
#[derive(PartialEq, Eq, PartialOrd, Ord)]
struct Mouth {
    initiative: i32,
    xp: Reverse<u32>,
    /// Of equals, those who have been longest in the province.
    arrival: usize,
    place: usize,
    army: ArmyId,
    /// For how many men it eats.
    eats: u64,
}

/// The companies that go without in `province`: the place of each in its army, and for how many men.
pub(crate) fn unfed(
    world: &World,
    province: ProvinceId,
    outlook: Outlook,
) -> BTreeMap<ArmyId, Vec<(usize, u64)>> {
    let sides = sides(world, province);
    let owner = world.provinces[province].owner;
    let is_owners = |lord: LordId| owner.is_some_and(|owner| world.are_friends(owner, lord));
    // An invader who went short for a hidden army could count it.
    let counts = |mouth: &&Mouth| !outlook.trust_lines || world.is_in_the_open(mouth.army);
    let owners = sides.iter().find(|(lord, _)| is_owners(*lord));
    let owners =
        owners.map_or(0, |(_, side)| side.iter().filter(counts).map(|mouth| mouth.eats).sum());
    let mut unfed = BTreeMap::<_, Vec<_>>::new();
    for (lord, mut mouths) in sides {
        let taken = if is_owners(lord) { 0 } else { owners };
        let men =
            value(world, province, lord, outlook) * u64::from(world.rules.field.company_size());
        let mut left = men.saturating_sub(taken);
        if mouths.iter().map(|mouth| mouth.eats).sum::<u64>() > left {
            mouths.sort_unstable();
        }
        for mouth in mouths {
            if mouth.eats > left {
                unfed.entry(mouth.army).or_default().push((mouth.place, mouth.eats - left));
            }
            left = left.saturating_sub(mouth.eats);
        }
    }
    unfed
}

/// The companies in a province, with allies together. Raiders live off the land, and only
/// companies that fight in the field are counted.
fn sides(world: &World, province: ProvinceId) -> Vec<(LordId, Vec<Mouth>)> {
    let (field, mut sides) = (&world.rules.field, Vec::<(LordId, Vec<Mouth>)>::new());
    for (arrival, &army) in world.provinces[province].armies.iter().enumerate() {
        let Some(lord) = world.armies[army].lord else { continue };
        let companies = world.troops_at(Post::Army(army)).companies.iter().enumerate();
        let mouths = companies.filter_map(|(place, company)| {
            let initiative = field.initiative(field.unit(&company.unit)?.class);
            let eats =
                if world.rules.supply.counts_men { company.men } else { field.company_size() };
            Some(Mouth {
                initiative,
                xp: Reverse(company.xp),
                arrival,
                place,
                army,
                eats: eats.into(),
            })
        });
        match sides.iter_mut().find(|(other, _)| world.are_friends(lord, *other)) {
            Some((_, side)) => side.extend(mouths),
            None => sides.push((lord, mouths.collect())),
        }
    }
    sides
}

/// The companies that a province feeds for `lord`'s side. It is rounded down once.
pub(crate) fn value(world: &World, id: ProvinceId, lord: LordId, outlook: Outlook) -> u64 {
    let rules = &world.rules.supply;
    let land = match world.provinces[id].owner {
        Some(owner) if !world.are_friends(owner, lord) => rules.enemy_land,
        Some(_) if !world.is_newly_conquered(id, outlook.time) => rules.own_land,
        _ => Fixed::ONE,
    };
    let supplied =
        is_homeland(world, id, lord) || (outlook.trust_lines && has_line(world, id, lord, outlook));
    let when = |applies, factor| if applies { factor } else { Fixed::ONE };
    let factors = [land, when(outlook.winter, rules.winter), when(!supplied, rules.cut_off)];
    let product: i128 = factors.iter().map(|factor| i128::from(factor.millionths())).product();
    let baseline = i128::from(rules.baseline[world.map.land(id).terrain]);
    (baseline * product / i128::from(Fixed::SCALE).pow(3)) as u64
}

fn is_homeland(world: &World, province: ProvinceId, lord: LordId) -> bool {
    let mut holders = world.provinces[province].villages.iter().map(|id| world.villages[*id].lord);
    holders.any(|holder| world.are_friends(lord, holder) && !world.is_away(holder))
}

/// Whether supplies can come from a village of `lord`'s side, through provinces that each either
/// hold an army of that side, or are its land with no enemy in them.
pub(crate) fn has_line(world: &World, from: ProvinceId, lord: LordId, outlook: Outlook) -> bool {
    let carries = |id: ProvinceId| {
        let province = &world.provinces[id];
        let is_found = |army: &&ArmyId| world.is_in_the_open(**army) && (outlook.is_known)(**army);
        let mut sides =
            province.armies.iter().filter(is_found).map(|army| world.armies[*army].lord);
        let is_held = sides.clone().any(|side| !world.are_hostile(Some(lord), side));
        let is_cut = sides.any(|side| world.are_at_war(Some(lord), side, outlook.time));
        let is_friendly = province.owner.is_some_and(|owner| world.are_friends(owner, lord));
        is_held || (!is_cut && (is_friendly || is_homeland(world, id, lord)))
    };
    let (mut seen, mut next) = (BTreeSet::from([from]), VecDeque::from([from]));
    for _ in 0..world.rules.supply.longest_line {
        let Some(here) = next.pop_front() else { break };
        if is_homeland(world, here, lord) {
            return true;
        }
        let neighbours = world.map.land(here).links.iter().map(|link| link.to);
        next.extend(neighbours.filter(|to| seen.insert(*to) && carries(*to)));
    }
    false
}

#[derive(Clone, Debug, PartialEq, Serialize, Deserialize)]
#[serde(rename_all = "snake_case")]
pub(crate) enum Event {
    WentHungry { army: ArmyId, province: ProvinceId, companies: u32, dead: Counts },
}

#[derive(Clone, Debug, PartialEq, Eq, PartialOrd, Ord, Hash, Serialize, Deserialize)]
#[serde(rename_all = "snake_case")]
pub(crate) enum Timer {
    TurnEnds(ProvinceId),
}

impl Event {
    pub fn apply(&self, _: &mut World) {}
}
