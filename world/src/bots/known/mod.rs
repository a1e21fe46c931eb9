//! All that a bot can know: its lord's own affairs, what is public, and what it has scouted.
//!
//! The [`World`] is private to this folder, so a habit cannot reach the seed or a rival's secrets.
//! Add a question here only if the lord's view, or a preview, would answer it.

mod holdings;
mod realm;

use std::collections::BTreeMap;

pub(super) use self::holdings::{OwnArmy, OwnFort, OwnVillage};
pub(super) use self::realm::Foe;
use crate::model::economy::accounts::Budget;
use crate::model::economy::upkeep;
use crate::model::lords::Lord;
use crate::model::march::Target;
use crate::model::matches::Terms;
use crate::model::scouting::Report;
use crate::model::war::Offer;
use crate::model::{Post, Purse, World};
use crate::prelude::*;
use crate::ruleset::{BotRules, GOLD, Ruleset};

/// A world at one instant, as far as one lord knows it.
#[derive(Clone, Copy)]
pub(crate) struct Known<'w> {
    world: &'w World,
    pub now: WorldTime,
    id: LordId,
}

impl<'w> Known<'w> {
    pub fn new(world: &'w World, id: LordId, now: WorldTime) -> Known<'w> {
        Known { world, now, id }
    }

    pub fn id(self) -> LordId {
        self.id
    }

    pub fn lord(self) -> &'w Lord {
        &self.world.lords[self.id]
    }

    pub fn rules(self) -> &'w Ruleset {
        &self.world.rules
    }

    pub fn style(self) -> &'w BotRules {
        self.world.style_of(self.id).map_or(&self.world.rules.bots, |(_, style)| style)
    }

    /// The lord's own dice for one habit now. They say nothing of any other stream.
    pub fn dice(self, habit: &str) -> Dice {
        let names = [&self.lord().name, habit];
        Dice::new(Dice::derive_seed(self.world.seed, "bot", self.now.millis(), &names))
    }

    /// A random word that stays the same through one of the lord's moods.
    pub fn ambition(self, mood: u64) -> u64 {
        Dice::derive_seed(self.world.seed, "ambition", mood, &[&self.lord().name])
    }

    pub fn gold(self) -> u64 {
        self.world.held(Purse::Treasury(self.id), &GOLD, self.now)
    }

    /// The gold that the lord's villages bring in each day.
    pub fn income(self) -> u64 {
        self.world.production(Purse::Treasury(self.id)).get(&GOLD)
    }

    pub fn budgets(self) -> BTreeMap<Purse, Budget> {
        self.world.budgets(self.id)
    }

    /// The purses in which something runs out within `span`.
    pub fn short_within(self, span: Span) -> Vec<Purse> {
        let soon = self.world.timers.due(upkeep::Timer::RunsOut(self.id));
        if soon.is_none_or(|due| due.since(self.now) > span) {
            return Vec::new();
        }
        let budgets = self.budgets();
        let stocks = upkeep::dwindling(self.world, &budgets, self.now);
        stocks.filter_map(|(purse, _, lasts)| (lasts <= span).then_some(purse)).collect()
    }

    pub fn has_yet_to_study(self, topic: &Key) -> bool {
        self.world.has_yet_to_study(self.id, topic)
    }

    pub fn has_in_play(self, card: &Key) -> bool {
        self.world.cards_in_play(self.id, self.now).any(|(played, _)| played == card)
    }

    pub fn has_granted(self, title: &Key) -> bool {
        self.world.posts_with_title(self.id, title).next().is_some()
    }

    pub fn may_form_garrison(self) -> bool {
        self.world.may_form_garrison(self.id)
    }

    pub fn latest_report(self) -> Option<&'w Report> {
        self.world.scouted.get(self.id)?.front()
    }

    pub fn report_on(self, village: VillageId) -> Option<&'w Report> {
        self.world.scout_report(self.id, Target::Village(village))
    }

    /// The garrisons that scouts have found in what are now `other`'s villages, newest first.
    pub fn garrisons_of(self, other: LordId) -> impl Iterator<Item = &'w Counts> {
        let is_theirs = move |report: &&Report| matches!(report.target, Target::Village(village) if self.lord_of(village) == other);
        let reports = self.world.scouted.get(self.id).into_iter().flatten();
        reports.filter(is_theirs).map(|report| &report.troops)
    }

    /// The challenges that the lord has yet to answer.
    pub fn challenges(self) -> impl Iterator<Item = &'w Terms> {
        let own = self.lord().matches.iter().map(move |id| &self.world.matches[*id]);
        let open = own.filter(|offer| offer.game.is_none()).map(|offer| &offer.terms);
        open.filter(move |terms| terms.lords[1] == self.id)
    }

    /// The lords whose men this one holds.
    pub fn captives(self) -> impl Iterator<Item = LordId> {
        self.world.prisoners(self.id).map(|(owner, _)| owner)
    }

    /// The men of `other` that this lord holds, and the men of this lord that `other` does.
    pub fn prisoners_between(self, other: LordId) -> [Counts; 2] {
        [(self.id, other), (other, self.id)]
            .map(|(captor, owner)| self.world.troops_at(Post::Prison { captor, owner }).counts())
    }

    pub fn offer_from(self, other: LordId) -> Option<&'w Offer> {
        self.world.offer(other, self.id)
    }
}
