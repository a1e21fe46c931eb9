//! Lords whom the computer plays. A bot wakes, goes through its habits, and sends ordinary orders.
//!
//! A bot remembers nothing, and a habit sees the world only as its lord [knows](Known) it.

mod campaigning;
mod defending;
mod forts;
mod houses;
mod known;
mod matches;
mod officers;
mod raiding;
mod ransoming;
mod realm;
mod reckoning;
mod steward;
mod warring;

pub(crate) use self::known::Known;
use self::known::OwnVillage;
use crate::model::lords::Lord;
use crate::prelude::*;
use crate::ruleset::{BotRules, Ruleset};

/// A habit gives its orders through [`Bot::order`]. They are carried out before the next habit
/// looks at the world.
pub(crate) type Habit = fn(&mut Bot);

/// Every habit with the name of its dice, most urgent first.
pub(crate) const HABITS: &[(&str, Habit)] = &[
    ("resettle", realm::start_again),
    ("defend", defending::defend),
    ("watch", defending::watch_sieges),
    ("levy", steward::levy),
    ("join", warring::join_columns),
    ("meet", campaigning::meet_invaders),
    ("command", campaigning::command_armies),
    ("besiege", warring::attack_a_neighbour),
    ("land", campaigning::take_land),
    ("raid", raiding::raid_sites),
    ("ransom", ransoming::trade_prisoners),
    ("review", officers::review_troops),
    ("forts", forts::tend_forts),
    ("house", houses::seek_allies),
    ("band", houses::band_together),
    ("match", matches::seek_matches),
    ("tournament", realm::enter_tournaments),
    ("play_cards", steward::play_cards),
    ("provision", steward::provision),
    ("trade", steward::trade),
    ("economise", steward::economise),
    ("dismiss", steward::dismiss),
    ("down_tools", steward::down_tools),
    ("repair", steward::repair),
    ("build", steward::build),
    ("recruit", steward::recruit),
    ("station", steward::station),
    ("research", steward::research),
    ("fortify", steward::fortify),
    ("cart", steward::cart),
];

/// One bot, awake, going through one habit.
pub(crate) struct Bot<'w> {
    known: Known<'w>,
    rules: &'w Ruleset,
    /// The `[bots]` table, as its style has it.
    style: &'w BotRules,
    now: WorldTime,
    lord: &'w Lord,
    habit: &'static str,
    dice: Option<Dice>,
    orders: Vec<Value>,
}

/// The orders that one habit has a lord give now, written without `by`.
pub(crate) fn plan(known: Known, (name, habit): (&'static str, Habit)) -> Vec<Value> {
    let (rules, now, lord) = (known.rules(), known.now, known.lord());
    let style = known.style();
    let mut bot =
        Bot { known, rules, style, now, lord, habit: name, dice: None, orders: Vec::new() };
    if lord.ban.is_none() {
        habit(&mut bot);
    }
    bot.orders
}

impl<'w> Bot<'w> {
    fn order(&mut self, order: Value) {
        self.orders.push(order);
    }

    fn dice(&mut self) -> &mut Dice {
        self.dice.get_or_insert_with(|| self.known.dice(self.habit))
    }

    /// Whether something with that chance happens.
    fn chances(&mut self, chance: Fixed) -> bool {
        self.dice().chance(chance)
    }

    /// One of `choices`, by lot.
    fn pick<T: Copy>(&mut self, choices: impl Iterator<Item = T>) -> Option<T> {
        self.dice().pick(&choices.collect::<Vec<_>>()).copied()
    }

    /// The villages within a bot's reach of `village`, nearest first, that one included.
    fn villages_near(&self, village: OwnVillage) -> Vec<VillageId> {
        self.known.villages_near(village.province(), self.style.reach)
    }

    /// Whether `other` is so far ahead in villages that the bot would band against them.
    fn is_a_leader(&self, other: LordId) -> bool {
        let lead = self.style.leader_lead as usize;
        lead > 0 && self.known.villages_of(other) >= self.lord.villages.len() + lead
    }

    /// The greatest hostile leader who holds one of `villages`.
    fn leader_among(&self, villages: &[VillageId]) -> Option<LordId> {
        let lords = villages.iter().map(|village| self.known.lord_of(*village));
        let leaders = lords.filter(|lord| self.is_a_leader(*lord) && self.known.may_attack(*lord));
        leaders.max_by_key(|lord| (self.known.villages_of(*lord), *lord))
    }

    /// Its villages that are near enough to send men to `province`.
    fn villages_to_muster(&self, province: ProvinceId) -> Vec<OwnVillage<'w>> {
        let reach = self.style.muster_reach;
        let near = self.known.villages_near(province, reach);
        self.known.villages().filter(|own| reach == 0 || near.contains(&own.id())).collect()
    }

    /// The troops that a village can send to war and still keep its guard: none without a
    /// commander, under threat, or while too many armies are out.
    fn spare_troops(&self, village: OwnVillage) -> Option<Counts> {
        let most_armies = self.lord.villages.len() as u64 * u64::from(self.style.armies);
        if self.lord.armies.len() as u64 >= most_armies || village.is_threatened() {
            return None;
        }
        self.all_but_the_guard(village)
    }

    /// Its spare troops with all its commanders but one, since an assault is lost with the last.
    fn storming_party(&self, village: OwnVillage) -> Option<Counts> {
        let mut party = self.spare_troops(village)?;
        village.leaders().iter().skip(2).for_each(|leader| party.add(&leader.unit, 1));
        Some(party)
    }

    /// A village's troops, less its guard, under one commander.
    fn all_but_the_guard(&self, village: OwnVillage) -> Option<Counts> {
        let home = village.garrison();
        let commander = &home.leaders.first()?.unit;
        let mut spare = home.counts().map(|unit, men| match self.rules.units.get(unit) {
            Some(stats) if stats.march.scout || stats.march.map_move == 0 => 0,
            _ if self.rules.is_commander(unit) => 0,
            _ => men - self.style.home_guard.floor_of(men),
        });
        spare.add(commander, 1);
        Some(spare)
    }
}
