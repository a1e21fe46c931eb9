//! Lords whom the computer plays. A bot wakes, goes through its habits, and sends ordinary orders.
//!
//! A bot remembers nothing, and a habit may read only what its lord's view shows: their own
//! affairs, what is public, and what they have scouted.

mod campaigning;
mod officers;
mod raiding;
mod ransoming;
mod schedule;
mod steward;
mod warring;

pub(crate) use self::schedule::Schedule;
use crate::lords::Lord;
use crate::order::Order;
use crate::prelude::*;

/// A habit gives its orders through [`Bot::order`]. They are carried out before the next habit
/// looks at the world.
pub(crate) type Habit = fn(&mut Bot);

/// Every habit with the name of its dice, most urgent first.
pub(crate) const HABITS: &[(&str, Habit)] = &[
    ("resettle", crate::lords::start_again),
    ("defend", warring::defend),
    ("meet", campaigning::meet_invaders),
    ("command", campaigning::command_armies),
    ("besiege", warring::attack_a_neighbour),
    ("land", campaigning::take_land),
    ("raid", raiding::raid_sites),
    ("ransom", ransoming::trade_prisoners),
    ("review", officers::review_troops),
    ("forts", crate::forts::tend_forts),
    ("house", crate::houses::seek_allies),
    ("match", crate::matches::seek_matches),
    ("tournament", crate::realm::enter_tournaments),
    ("play_cards", steward::play_cards),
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

/// The `[bots]` table.
#[derive(Clone, Debug, Deserialize)]
#[serde(deny_unknown_fields)]
pub(crate) struct BotRules {
    pub every: Span,
    pub steward: steward::StewardRules,
    pub reach: u32,
    pub armies: u32,
    pub home_guard: Fixed,
    pub raid_chance: Fixed,
    pub site_margin: Fixed,
    pub castle_margin: Fixed,
    pub village_margin: Fixed,
    pub war_chance: Fixed,
    pub most_villages: u32,
    pub land_chance: Fixed,
    pub land_reach: u32,
    pub meet_chance: Fixed,
    pub field_margin: Fixed,
    pub review_chance: Fixed,
    pub ransom: u32,
}

impl BotRules {
    pub fn check(&self, rules: &Ruleset) -> Result<(), Invalid> {
        self.steward.check(rules).map_err(|fault| fault.under("steward"))?;
        let (share, margin) = (Fixed::ZERO..=Fixed::ONE, Fixed::ZERO..=Fixed::whole(100));
        within("every", self.every, Span::MINUTE..=Span::LONGEST)?;
        within("reach", self.reach, 0..=10)?;
        within("home_guard", self.home_guard, share.clone())?;
        within("land_reach", self.land_reach, 0..=10)?;
        within("raid_chance", self.raid_chance, share.clone())?;
        within("land_chance", self.land_chance, share.clone())?;
        within("meet_chance", self.meet_chance, share.clone())?;
        within("review_chance", self.review_chance, share.clone())?;
        within("field_margin", self.field_margin, margin.clone())?;
        within("war_chance", self.war_chance, share)?;
        within("site_margin", self.site_margin, margin.clone())?;
        within("castle_margin", self.castle_margin, margin.clone())?;
        within("village_margin", self.village_margin, margin)
    }
}

/// One bot, awake, going through one habit.
pub(crate) struct Bot<'w> {
    pub world: &'w World,
    pub rules: &'w Ruleset,
    pub now: WorldTime,
    pub id: LordId,
    pub lord: &'w Lord,
    habit: &'static str,
    dice: Option<Dice>,
    orders: Vec<Order>,
}

/// The orders that one habit has `id` give now.
pub(crate) fn plan(
    world: &World,
    id: LordId,
    now: WorldTime,
    habit: (&'static str, Habit),
) -> Vec<Order> {
    let (rules, lord) = (&world.rules, &world.lords[id]);
    let mut bot = Bot { world, rules, now, id, lord, habit: habit.0, dice: None, orders: vec![] };
    if lord.ban.is_none() {
        habit.1(&mut bot);
    }
    bot.orders
}

impl Bot<'_> {
    /// Gives an order, written without `by`.
    pub fn order(&mut self, order: Value) {
        let order = Order::from_json(order).expect("a bot's orders are well-formed");
        self.orders.push(order.given_by(self.lord.name.clone()));
    }

    pub fn dice(&mut self) -> &mut Dice {
        let (seed, now, names) =
            (self.world.seed, self.now.millis(), [&self.lord.name, self.habit]);
        self.dice.get_or_insert_with(|| Dice::new(Dice::derive_seed(seed, "bot", now, &names)))
    }

    /// Whether something with that chance happens.
    pub fn chances(&mut self, chance: Fixed) -> bool {
        self.dice().chance(chance)
    }

    /// The villages within a bot's reach of `village`, nearest first, that one included.
    pub fn villages_near(&self, village: VillageId) -> Vec<VillageId> {
        let world = self.world;
        let nearby = world.map.nearby(world.villages[village].province, self.rules.bots.reach);
        nearby.iter().flat_map(|(near, _)| &world.provinces[*near].villages).copied().collect()
    }

    pub fn sees(&self, army: ArmyId) -> bool {
        self.world.view(self.now).seen_by(Some(self.id)).sees_army(army)
    }

    /// The troops that a village can send to war and still keep its guard: none without a
    /// commander, under threat, or while too many armies are out.
    pub fn spare_troops(&self, village: VillageId) -> Option<Counts> {
        let most_armies = self.lord.villages.len() as u64 * u64::from(self.rules.bots.armies);
        let threats = &self.world.villages[village].threats;
        if self.lord.armies.len() as u64 >= most_armies || threats.iter().any(|a| self.sees(*a)) {
            return None;
        }
        self.all_but_the_guard(village)
    }

    /// Its spare troops with all its commanders but one, since an assault is lost with the last.
    pub fn storming_party(&self, village: VillageId) -> Option<Counts> {
        let mut party = self.spare_troops(village)?;
        let leaders = &self.world.troops_at(Post::Village(village)).leaders;
        leaders.iter().skip(2).for_each(|leader| party.add(&leader.unit, 1));
        Some(party)
    }

    /// A village's troops, less its guard, under one commander.
    pub fn all_but_the_guard(&self, village: VillageId) -> Option<Counts> {
        let home = self.world.garrison(village, self.now);
        let commander = &home.leaders.first()?.unit;
        let mut spare = home.counts().map(|unit, men| match self.rules.units.get(unit) {
            Some(stats) if stats.march.scout || stats.march.map_move == 0 => 0,
            _ if self.rules.is_commander(unit) => 0,
            _ => men - self.rules.bots.home_guard.floor_of(men),
        });
        spare.add(commander, 1);
        Some(spare)
    }
}
