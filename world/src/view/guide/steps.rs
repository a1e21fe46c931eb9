//! A newcomer's way to their first raid. Nothing is remembered: each step is read off the world.

use super::wording::{listed, words};
use crate::model::Post;
use crate::model::battles::Battle;
use crate::model::economy::job::Queue;
use crate::model::march::{Errand, Target};
use crate::prelude::*;
use crate::view::View;

/// A lord with this many battles behind them needs no guide, and their reports are not read.
const SEASONED: usize = 8;
/// How many provinces away a first target is looked for.
const REACH: u32 = 3;

/// One thing for a newcomer to do.
#[derive(Clone, Debug, Default, Serialize, ToSchema)]
#[schema(as = CounselStep)]
pub(super) struct Step {
    title: String,
    /// Why, and how.
    text: String,
    done: bool,
    /// It is to be shown even to a lord who wants no guide.
    vital: bool,
    /// The part of its order that is settled. The lord chooses the rest.
    #[schema(required)]
    order: Option<Draft>,
    /// When what it waits for will come.
    #[schema(required)]
    ready: Option<WorldTime>,
    /// The battle to watch.
    #[schema(required)]
    battle: Option<u64>,
}

/// The start of an order.
#[derive(Clone, Debug, Default, Serialize, ToSchema)]
#[schema(as = OrderDraft)]
struct Draft {
    command: &'static str,
    #[serde(skip_serializing_if = "Option::is_none")]
    village: Option<String>,
    #[serde(skip_serializing_if = "Option::is_none")]
    from: Option<String>,
    #[serde(skip_serializing_if = "Option::is_none")]
    target: Option<String>,
}

fn step(title: impl Into<String>, text: impl Into<String>) -> Step {
    Step { title: title.into(), text: text.into(), ..Step::default() }
}

pub(super) fn of(view: &View, id: LordId) -> Vec<Step> {
    let lord = &view.world.lords[id];
    if let Some(result) = view.world.season_text().filter(|_| view.world.is_over()) {
        return vec![Step { vital: true, ..step("The season is over", result + ".") }];
    }
    let Some(&village) = lord.villages.first() else {
        return vec![Step { vital: true, ..evicted(view.world.may_resettle(id)) }];
    };
    if lord.reports.len() >= SEASONED || view.world.leaves.get(id).is_some() {
        return Vec::new();
    }
    let mut battles =
        lord.reports.iter().rev().filter_map(|number| Some((view.battles)(*number)?.battle));
    let is_own_raid = |it: &Battle| &*it.occasion == "raid" && it.attacker.lord() == Some(id);
    match battles.find(is_own_raid) {
        Some(raid) if lord.reports.front() == Some(&raid.number) => vec![look_back(&raid)],
        Some(_) => Vec::new(),
        None => Newcomer { view, lord: id, village }.steps(),
    }
}

fn evicted(may_resettle: bool) -> Step {
    if !may_resettle {
        let text = "You have lost your last village, and have no new start left. Only an army that \
            captures a village can bring you back.";
        return step("You have no village", text);
    }
    let text = "You have lost your last village. You can found another, and keep your Renown, \
        research and armies.";
    let order = Some(Draft { command: "resettle", ..Draft::default() });
    Step { order, ..step("Start again", text) }
}

fn look_back(raid: &Battle) -> Step {
    let lesson = if raid.winner() == Side::Attacker {
        format!("It earned you {} Renown. Stronger foes are worth more.", raid.attacker.renown)
    } else {
        "It failed. Scout before the next, and send enough men to make the odds good.".into()
    };
    let text = format!("{lesson} From here the way is your own: the rule book has the rest.");
    Step { battle: Some(raid.number), ..step("Watch your first raid", text) }
}

struct Newcomer<'a> {
    view: &'a View<'a>,
    lord: LordId,
    village: VillageId,
}

impl Newcomer<'_> {
    /// Scouts go first, since the village's work can be ordered while they ride.
    fn steps(&self) -> Vec<Step> {
        let site = self.first_target();
        let steps =
            [site.and_then(|site| self.scout(site)), Some(self.build()), Some(self.recruit())];
        let mut steps = Vec::from_iter(steps.into_iter().flatten());
        let raid = self.raid(site);
        // One who has marched out without them is not held back.
        steps.retain(|step| {
            step.done || self.on_errand(|it| matches!(it, Errand::Raid(_))).is_none()
        });
        steps.push(raid);
        steps
    }

    /// The nearby site that the lord has begun to scout, or else the nearest of the weakest kind.
    fn first_target(&self) -> Option<SiteId> {
        let world = self.view.world;
        let home = world.villages[self.village].province;
        let near = world.map.nearby(home, REACH);
        let sites = near.iter().flat_map(|(province, _)| &world.provinces[*province].sites);
        let kind = |site: &SiteId| &world.rules.sites[&world.sites[*site].kind];
        sites.copied().filter(|site| kind(site).layout.is_some()).min_by_key(|site| {
            let far = world.map.distance(home, world.sites[*site].province);
            (!self.has_scouted(*site), world.rules.worth(&kind(site).fullest_garrison()), far)
        })
    }

    fn has_scouted(&self, site: SiteId) -> bool {
        self.view.world.scout_report(self.lord, Target::Site(site)).is_some()
            || self.scouts_bound_for(site).is_some()
    }

    fn scouts_bound_for(&self, site: SiteId) -> Option<ArmyId> {
        self.on_errand(|errand| errand == Errand::Scout(Target::Site(site)))
    }

    fn on_errand(&self, is_wanted: impl Fn(Errand) -> bool) -> Option<ArmyId> {
        let world = self.view.world;
        world.lords[self.lord].armies.iter().copied().find(|id| is_wanted(world.armies[*id].errand))
    }

    fn at_home(&self) -> Counts {
        self.view.world.garrison(self.village, self.view.now).counts()
    }

    fn is_at_work(&self, queue: Queue) -> bool {
        self.view.world.under_way(self.village, queue, self.view.now).next().is_some()
    }

    fn order(&self, command: &'static str, site: Option<SiteId>) -> Option<Draft> {
        let (home, target) =
            (Some(self.view.called(self.village)), site.map(|it| self.view.called(it)));
        let (village, from) = if target.is_some() { (None, home) } else { (home, None) };
        Some(Draft { command, village, from, target })
    }

    fn scout(&self, site: SiteId) -> Option<Step> {
        let (world, done) = (self.view.world, self.has_scouted(site));
        let text = format!(
            "This {} is an easy first mark. A scout will count its defenders, and you will then see \
            the odds before you attack.",
            words(&world.sites[site].kind)
        );
        let step = step(format!("Scout {}", self.view.called(site)), text);
        let can_go = self.at_home().get(&world.rules.scouting.unit) > 0;
        (done || can_go).then(|| Step { done, order: self.order("scout", Some(site)), ..step })
    }

    fn build(&self) -> Step {
        let world = self.view.world;
        let planned = world.planned_buildings(self.village, self.view.now);
        let has_more = !planned.less(&world.rules.start.buildings).is_empty();
        let text = "Buildings make the gold and goods that pay for everything else. Work goes on \
            while you are away.";
        Step {
            done: has_more || self.is_at_work(Queue::Building),
            order: self.order("build", None),
            ..step("Put up a building", text)
        }
    }

    fn recruit(&self) -> Step {
        let world = self.view.world;
        let armies = world.lords[self.lord].armies.iter();
        let away: u64 = armies.map(|army| world.troops_at(Post::Army(*army)).men()).sum();
        let has_more = self.at_home().total() + away > world.rules.start.troops.total();
        let text = "More men win with fewer losses, and guard the village while others are out. Each \
            costs pay and food every day.";
        Step {
            done: has_more || self.is_at_work(Queue::Training),
            order: self.order("recruit", None),
            ..step("Recruit soldiers", text)
        }
    }

    fn raid(&self, site: Option<SiteId>) -> Step {
        let (view, world) = (self.view, self.view.world);
        let arrival = |army| Some(world.arrival(army, view.now));
        if let Some(army) = self.on_errand(|errand| matches!(errand, Errand::Raid(_))) {
            let text = "Your army fights as soon as it arrives, and then brings its loot home.";
            return Step { ready: arrival(army), ..step("Wait for the battle", text) };
        }
        let Some(site) = site else {
            return step("Make your first raid", "Find a den or a camp on the map, and raid it.");
        };
        let title = format!("Raid {}", view.called(site));
        if !self.at_home().iter().any(|(unit, _)| world.rules.is_commander(unit)) {
            let text =
                "No army sets out without a commander, and you have none at home. Recruit one.";
            return Step { order: self.order("recruit", None), ..step(title, text) };
        }
        let report = world.scout_report(self.lord, Target::Site(site));
        let found = report.map(|it| format!("Your scouts found {}. ", listed(&it.troops)));
        let renown = world.rules.sites[&world.sites[site].kind].renown.0;
        let mut text = found.unwrap_or_default()
            + &format!(
                "Send soldiers with a commander. Clearing it earns {renown} Renown and its hoard."
            );
        let ready = self.scouts_bound_for(site).and_then(arrival);
        if ready.is_some() {
            text += " To know the odds, wait for your scouts.";
        }
        Step { order: self.order("raid", Some(site)), ready, ..step(title, text) }
    }
}
