//! Buildings, work, research, cards and carts as a scenario lists them.

use std::collections::BTreeMap;

use holdfast_battle::castle::{Placement, Tile};
use utoipa::openapi::{ObjectBuilder, Type};

use super::Stated;
use super::lords::StatedLord;
use super::villages::StatedVillage;
use crate::base::variants;
use crate::model::Purse;
use crate::model::castles::{Castle, Piece};
use crate::model::economy::carts::Cart;
use crate::model::economy::job::{Job, Queue, Task};
use crate::model::economy::{cards, research};
use crate::prelude::*;
use crate::rules::Decision;
use crate::rules::castles::plan;
use crate::rules::economy::{buildings, carts, works};
use crate::ruleset::{Price, Ruleset};

/// Fits a scenario's job to `castle`. A repair makes its pieces whole.
fn state_job(
    d: &mut Decision,
    village: VillageId,
    castle: &mut Castle,
    job: Job,
) -> Result<Job, Invalid> {
    for &at in &job.tiles {
        let is_meant = |piece: &Piece| piece.at == at && piece.kind == job.kind;
        if job.task == Task::Place {
            let placed = plan(d, village, castle, &Placement::new(job.kind.clone(), at));
            placed.map_err(|fault| Invalid::new("tiles", fault.message))?;
        } else if !castle.pieces.iter().any(is_meant) {
            return Err(Invalid::new("tiles", format!("there is no {} at {at}", job.kind)));
        }
    }
    Ok(Job { hp: d.rules.full_hp(&job.kind), ..job })
}

/// A building that is out of work, beside those in `buildings`.
#[derive(Debug, Deserialize, ToSchema)]
#[serde(deny_unknown_fields)]
pub(crate) struct StatedDamage {
    building: Key,
    until: WorldTime,
}

/// Work that has been paid for. Each queue begins with its first job as the scenario starts.
#[derive(Debug, Deserialize, ToSchema)]
#[serde(deny_unknown_fields)]
pub(crate) struct StatedJob {
    #[schema(schema_with = tasks)]
    task: Task,
    /// The unit, building, topic or piece.
    kind: Key,
    /// Of soldiers or buildings; 1 if absent.
    count: Option<u64>,
    /// Where each piece stands.
    #[serde(default)]
    tiles: Vec<Tile>,
    /// How long each one takes; the ruleset's time if absent.
    each: Option<Span>,
    /// What it cost; the ruleset's cost if absent.
    paid: Option<Counts>,
}

fn tasks() -> ObjectBuilder {
    let names = variants::<Task>().iter().copied();
    ObjectBuilder::new().schema_type(Type::String).enum_values(Some(names))
}

/// A cart between two villages.
#[derive(Debug, Deserialize, ToSchema)]
#[serde(deny_unknown_fields)]
pub(crate) struct StatedCart {
    from: Name,
    to: Name,
    goods: Counts,
    arrives: WorldTime,
    #[serde(default)]
    returning: bool,
}

pub(super) fn place_stated(d: &mut Decision, stated: &Stated) -> Result<(), Invalid> {
    stated.lords.each("lords", |name, stated| {
        place_lord(d, d.world.lord_named(name).map_err(|r| r.at(""))?, stated)
    })?;
    stated.villages.each("villages", |name, stated| {
        place_village(d, d.world.village_named(name).map_err(|r| r.at(""))?, stated)
    })
}

fn place_lord(d: &mut Decision, lord: LordId, stated: &StatedLord) -> Result<(), Invalid> {
    for topic in &stated.research {
        d.rules.research.named("research", topic)?;
        d.book(research::Event::Learned { lord, topic: topic.clone() });
    }
    for (card, until) in &stated.cards {
        d.rules.cards.named(&format!("cards.{card}"), card)?;
        d.book(cards::Event::Played { lord, card: card.clone(), until: *until });
    }
    for (cart, number) in stated.carts.iter().zip(1..) {
        let key = |field| format!("carts.{}.{field}", number - 1);
        let from = d.world.village_named(&cart.from).map_err(|r| r.at(&key("from")))?;
        let to = d.world.village_named(&cart.to).map_err(|r| r.at(&key("to")))?;
        d.rules.check_goods(&key("goods"), &cart.goods)?;
        let arrives = to_come(d, &key("arrives"), cart.arrives)?;
        d.transfer(Purse::Outside, Purse::Cart(lord, number), cart.goods.clone(), "start");
        carts::set_off(d, lord, Cart { number, from, to, arrives, returning: cart.returning });
    }
    Ok(())
}

fn to_come(d: &Decision, key: &str, time: WorldTime) -> Result<WorldTime, Invalid> {
    within(key, time, d.now..=d.now + Span::LONGEST).map(|()| time)
}

fn place_village(d: &mut Decision, id: VillageId, stated: &StatedVillage) -> Result<(), Invalid> {
    let mut standing = stated.buildings.clone();
    d.rules.buildings.check_counts("buildings", &standing)?;
    let mut damaged = Vec::new();
    for (n, StatedDamage { building, until }) in stated.damaged.iter().enumerate() {
        d.rules
            .buildings
            .named("building", building)
            .map_err(|f| f.under(format_args!("damaged.{n}")))?;
        damaged.push((building.clone(), to_come(d, &format!("damaged.{n}.until"), *until)?));
        standing.add(building, 1);
    }
    buildings::erect(d, id, d.world.villages[id].lord, &standing);
    if !damaged.is_empty() {
        buildings::put_out(d, id, Counts::default(), damaged);
    }
    place_jobs(d, id, &stated.jobs)
}

fn place_jobs(d: &mut Decision, village: VillageId, stated: &[StatedJob]) -> Result<(), Invalid> {
    within("jobs (in all)", stated.len(), 0..=1000)?;
    let mut castle = d.world.castles[village].clone();
    let mut queues: BTreeMap<Queue, Vec<Job>> = BTreeMap::new();
    for (n, stated) in stated.iter().enumerate() {
        let job = job_of(d.rules, stated).and_then(|job| match job.task.queue() {
            Queue::Castle => state_job(d, village, &mut castle, job),
            _ => Ok(job),
        });
        let job = job.map_err(|fault| fault.under(format_args!("jobs.{n}")))?;
        queues.entry(job.task.queue()).or_default().push(job);
    }
    let mut first = 1;
    for jobs in queues.into_values() {
        let count = jobs.len() as u64;
        works::line_up(d, village, jobs, first, d.now);
        first += count;
    }
    Ok(())
}

fn job_of(rules: &Ruleset, stated: &StatedJob) -> Result<Job, Invalid> {
    let (task, kind) = (stated.task, &stated.kind);
    let mut count = stated.count.unwrap_or(1);
    let (price, most): (Option<&Price>, u64) = match task {
        Task::Recruit => {
            rules.check_muster("kind", &Counts::one(kind.clone(), count))?;
            (rules.units.get(kind).and_then(|unit| unit.recruit.as_ref()), u64::MAX)
        }
        Task::Build => (rules.buildings.get(kind).and_then(|b| b.build.as_ref()), 1000),
        Task::Research => (Some(&rules.research.named("kind", kind)?.study), 1),
        Task::Place | Task::Repair => {
            count = stated.tiles.len() as u64;
            within("tiles (in all)", count, 1..=4096)?;
            (Some(rules.masonry.price(kind)), u64::MAX)
        }
    };
    within("count", count, 1..=most)?;
    let unpriced = || Invalid::new("kind", format!("the rules have no such job for {kind:?}"));
    let price = price.ok_or_else(unpriced)?;
    let each = stated.each.unwrap_or(price.time);
    within("each", each, Span::from_millis(1)..=Span::DAY.times(365))?;
    let paid = stated.paid.clone().unwrap_or_else(|| price.cost.times(count));
    rules.check_goods("paid", &paid)?;
    Ok(Job { tiles: stated.tiles.clone(), ..Job::new(task, kind, count, each, paid) })
}
