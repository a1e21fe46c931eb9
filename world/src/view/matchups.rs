//! Two kinds of soldier set against each other at equal cost, on the grounds that the game has.

use holdfast_battle::castle::{self, Role};
use holdfast_battle::{field, fort};

use crate::model::Troops;
use crate::model::battles::{Engine, Setup};
use crate::model::castles::{Castle, groups};
use crate::prelude::*;
use crate::ruleset::Ruleset;

/// The most men that a side of a bout may have.
const MOST_MEN: f64 = 100_000.0;

/// A unit, with what one of them costs in gold. Goods count at the market's prices.
#[derive(Clone, Debug, PartialEq, Serialize)]
pub struct Contender {
    /// Its name.
    pub unit: Key,
    /// To recruit.
    pub price: f64,
    /// For a day.
    pub upkeep: f64,
}

/// One battle between equal outlays on two units.
pub struct Bout<'a> {
    /// The attacker and the defender.
    pub units: [&'a Contender; 2],
    /// The days of upkeep that count towards their cost.
    pub days: u32,
    /// About how much gold each side spends.
    pub budget: f64,
    /// Chooses the ground: an engine's grounds are taken by turns.
    pub turn: usize,
}

impl Contender {
    /// The units that a lord can recruit to stand in the line: not commanders, engines or scouts.
    pub fn soldiers(rules: &Ruleset) -> Vec<Key> {
        let has_other_work =
            |name| matches!(rules.castle.role(name), Some(Role::Commander | Role::Siege));
        let recruited = rules.units.iter().filter(|(_, unit)| unit.recruit.is_some());
        let soldiers = recruited.filter(|(name, unit)| !unit.march.scout && !has_other_work(name));
        soldiers.map(|(name, _)| name.clone()).collect()
    }

    /// Refuses a unit whose cost cannot be reckoned, and a commander.
    pub fn new(rules: &Ruleset, name: &Key) -> Result<Contender, Invalid> {
        let unknown = || Invalid::unknown("", "unit", name, rules.units.keys());
        let (name, unit) = rules.units.get_key_value(name).ok_or_else(unknown)?;
        let refuse = |why: &str| Invalid::new("", format!("{name} {why}"));
        if rules.is_commander(name) {
            return Err(refuse("is a commander, and each side is given one"));
        }
        let recruit = unit.recruit.as_ref().ok_or_else(|| refuse("cannot be recruited"))?;
        let in_gold = |goods| {
            let unpriced = |good| refuse(&format!("costs {good}, which is not in market.prices"));
            rules.in_gold(goods).map(Fixed::to_f64).map_err(unpriced)
        };
        let (price, upkeep) = (in_gold(&recruit.cost)?, in_gold(&unit.upkeep)?);
        if price == 0.0 {
            return Err(refuse("costs nothing to recruit"));
        }
        Ok(Contender { unit: name.clone(), price, upkeep })
    }

    /// The price of one, with its upkeep for `days`.
    pub fn cost(&self, days: u32) -> f64 {
        self.price + self.upkeep * f64::from(days)
    }
}

impl Bout<'_> {
    /// The engines that armies fight in.
    pub const ENGINES: [Engine; 3] = [Engine::Castle, Engine::Field, Engine::Fort];

    /// The battle, unless one of the units does not fight in `engine`.
    pub fn setup(&self, rules: &Ruleset, engine: Engine) -> Option<Setup> {
        match engine {
            Engine::Castle => self.at_a_castle(rules).map(Setup::Castle),
            Engine::Field => self.in_the_field(rules).map(Setup::Field),
            Engine::Fort => Some(Setup::Fort(self.at_a_fort(rules))),
            Engine::Skirmish => None,
        }
    }

    /// The dearer side buys whole men, and the other spends what that came to.
    fn men(&self, budget: f64) -> [u32; 2] {
        let costs = self.units.map(|unit| unit.cost(self.days));
        let (cheaper, dearer) = (costs[0].min(costs[1]), costs[0].max(costs[1]));
        let spent = (budget.min(MOST_MEN * cheaper) / dearer).round().max(1.0) * dearer;
        costs.map(|cost| (spent / cost).round().min(MOST_MEN) as u32)
    }

    /// A new lord's castle and a siege camp. Nobody can take either without a commander.
    fn at_a_castle(&self, rules: &Ruleset) -> Option<castle::Setup> {
        self.units.iter().try_for_each(|it| rules.castle.unit(&it.unit).map(drop))?;
        let (commander, men) = (commander(rules)?, self.men(self.budget));
        let [attackers, defenders] = [0, 1].map(|side| {
            let soldiers = (self.units[side].unit.clone(), men[side].into());
            Counts::from_iter([soldiers, (commander.clone(), 1)])
        });
        let layout = [&rules.start.layout, &rules.siege.camp][self.turn % 2];
        let castle = Castle::from_layout(rules, layout, &defenders);
        let troops = match self.turn % 2 {
            0 => castle.manned_by(rules, defenders),
            _ => groups(rules, defenders, &castle.stations),
        };
        let from =
            [castle::Edge::West, castle::Edge::South, castle::Edge::East, castle::Edge::North];
        Some(castle::Setup {
            size: castle.size,
            pieces: castle.standing(),
            defender: castle::Defender { troops, ..Default::default() },
            attacker: castle::Attacker {
                from: from[self.turn / 2 % from.len()],
                troops: groups(rules, attackers, &[]),
                ..Default::default()
            },
        })
    }

    /// Each terrain in clear weather, with raw companies under a novice.
    fn in_the_field(&self, rules: &Ruleset) -> Option<field::Setup> {
        use field::Terrain::{Forest, Hills, Mixed, Plains};
        self.units.iter().try_for_each(|it| rules.field.unit(&it.unit).map(drop))?;
        let men = self.men(self.budget);
        let [attacker, defender] = [0, 1].map(|side| {
            let size = rules.field.company_size();
            let troops = Troops::raw(&self.units[side].unit, men[side].into(), size);
            let leader = Some(field::Leader::default());
            field::Army { leader, ..rules.field_army(&troops, WorldTime::ZERO) }
        });
        let terrain = [Plains, Hills, Forest, Mixed][self.turn % 4];
        Some(field::Setup { terrain, attacker, defender, ..Default::default() })
    }

    /// In the open, and against the weakest fort. There both spend no more than fills it.
    fn at_a_fort(&self, rules: &Ruleset) -> fort::Setup {
        let weakest = rules.forts.kinds.keys().min_by_key(|kind| rules.fort_toughness(kind));
        let kind = weakest.filter(|_| self.turn % 2 == 1);
        let full = f64::from(rules.forts.garrison) * self.units[1].cost(self.days);
        let men = self.men(if kind.is_some() { self.budget.min(full) } else { self.budget });
        let [attackers, defenders] =
            [0, 1].map(|side| fort::Body::of(self.units[side].unit.clone(), men[side]));
        let army = |body| fort::Army { units: vec![body], ..Default::default() };
        let setup = fort::Setup { attacker: army(attackers), ..Default::default() };
        match kind.cloned() {
            None => fort::Setup { defender: army(defenders), ..setup },
            kind => {
                let fort = fort::Fort { kind, garrison: Some(defenders), ..Default::default() };
                fort::Setup { fort: Some(fort), ..setup }
            }
        }
    }
}

/// The cheapest commander that a lord can recruit, or failing that any.
fn commander(rules: &Ruleset) -> Option<&Key> {
    let commanders = rules.units.iter().filter(|(name, _)| rules.is_commander(name));
    let priced = commanders.map(|(name, unit)| {
        let price = unit.recruit.as_ref().and_then(|price| rules.in_gold(&price.cost).ok());
        (price.is_none(), price, name)
    });
    priced.min().map(|(.., name)| name)
}
