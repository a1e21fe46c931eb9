//! One side on the field: drawn up from its set-up, and counted afterwards.

use std::cmp::Reverse;

use super::bonus::Bonus;
use super::rules::{check_earned, check_names};
use super::tuning::{Regiment, Weapon};
use super::{
    Army, Class, Company, CompanyOutcome, Condition, Lineup, MOST_COMPANIES, Muster, Rules,
    SideOutcome, Standing,
};
use crate::{Invalid, Key, Side, within};

/// One side during a battle.
pub(super) struct Host<'a> {
    pub army: &'a Army,
    pub standing: Option<Standing>,
    pub troops: Vec<Troop<'a>>,
    /// The companies that wait to be rallied, in the order in which they first failed a check.
    /// Those past command were never ready, so they never join it.
    pub shaken: Vec<usize>,
}

/// One company during a battle.
pub(super) struct Troop<'a> {
    pub company: &'a Company,
    pub class: Class,
    pub weapon: &'a Weapon,
    pub armour: i64,
    pub initiative: i32,
    /// Everything that changes how it fights, by the name of its source.
    pub bonuses: Vec<(&'a Key, &'a Bonus)>,
    pub now: Strength,
    /// Its strength when the current tier began.
    pub before: Strength,
    pub morale: u32,
    fresh_morale: u32,
    pub tokens: u32,
    pub free_passes: u32,
    pub has_struck: bool,
    pub killed: u32,
    pub captured: u32,
}

#[derive(Clone, Copy)]
pub(super) struct Strength {
    pub men: u32,
    pub condition: Condition,
}

impl Rules {
    /// Checks a company's unit and men, and that its promotions suit it and are earned.
    pub fn check_company(&self, company: &Company) -> Result<(), Invalid> {
        let unit = &company.unit;
        if self.unit(unit).is_none() {
            return Err(Invalid::unknown("unit", "field unit", unit, self.units.keys()));
        }
        within("men", company.men.unwrap_or(1), 1..=self.company_size())?;
        within("count", company.count, 1..=MOST_COMPANIES)?;
        if company.promotions.is_empty() {
            return Ok(());
        }
        let what = format!("{unit} promotion");
        check_names("promotions", &what, &company.promotions, || {
            self.promotions(unit).chain(self.topics(unit))
        })?;
        let level = self.level(company.xp);
        let mut earned = company.promotions.clone();
        earned.retain(|name| self.research(name, unit).is_none());
        check_earned(&earned, level.name, level.rank)
    }

    /// How an army would be drawn up for battle.
    pub fn lineup(&self, army: &Army) -> Result<Lineup, Invalid> {
        Ok(Host::draw_up(self, army, Side::Defender)?.lineup(self))
    }

    fn check_army(&self, army: &Army, side: Side) -> Result<(), Invalid> {
        for (place, company) in army.companies.iter().enumerate() {
            let checked = self.check_company(company);
            checked.map_err(|fault| fault.under(format_args!("companies.{place}")))?;
        }
        let count: u64 = army.companies.iter().map(|company| u64::from(company.count)).sum();
        if count > MOST_COMPANIES.into() {
            let message = format!("{count} companies are too many: give at most {MOST_COMPANIES}");
            return Err(Invalid::new("companies", message));
        }
        if side == Side::Attacker && army.fortification > 0 {
            let message = "only the side that is attacked can be dug in: put it under [defender]";
            return Err(Invalid::new("fortification", message));
        }
        within("fortification", army.fortification, 0..=self.most_fortification())?;
        let Some(leader) = &army.leader else { return Ok(()) };
        self.check_leader(leader).map_err(|fault| fault.under("leader"))
    }
}

impl<'a> Host<'a> {
    pub fn draw_up(rules: &'a Rules, army: &'a Army, side: Side) -> Result<Host<'a>, Invalid> {
        rules.check_army(army, side).map_err(|fault| fault.under(side))?;
        let repeated = |company: &'a Company| std::iter::repeat_n(company, company.count as usize);
        let companies = || army.companies.iter().flat_map(repeated);
        let classes: Vec<Class> = companies().map(|it| rules.units[&it.unit].class).collect();
        let size = rules.tuning.hierarchy.regiment as usize;
        let regiments = rules.configure(&classes).flat_map(|it| std::iter::repeat_n(it, size));
        let mut troops = Vec::with_capacity(classes.len());
        troops.extend(companies().zip(regiments).map(|(it, of)| Troop::new(rules, army, it, of)));
        let standing = army.leader.as_ref().map(|leader| rules.standing(leader));
        let mut host = Host { army, standing, troops, shaken: Vec::new() };
        host.disrupt_past_command(host.command(rules) as usize);
        Ok(host)
    }

    fn command(&self, rules: &Rules) -> u32 {
        let leaderless = rules.tuning.leaders.leaderless_command;
        self.standing.as_ref().map_or(leaderless, |standing| standing.command)
    }

    fn disrupt_past_command(&mut self, command: usize) {
        if self.troops.len() <= command {
            return;
        }
        let mut by_seniority: Vec<&mut Troop> = self.troops.iter_mut().collect();
        by_seniority.sort_by_key(|troop| Reverse(troop.company.xp));
        for troop in by_seniority.into_iter().skip(command) {
            troop.now.condition = Condition::Disrupted;
        }
    }

    /// The companies that an enemy can aim at: each regiment's front, or its rear once the front
    /// has left the field.
    pub fn exposed(&self, rules: &Rules, into: &mut Vec<usize>) {
        let sizes = &rules.tuning.hierarchy;
        let (size, front) = (sizes.regiment as usize, sizes.front as usize);
        into.clear();
        for (number, regiment) in self.troops.chunks(size).enumerate() {
            let on_field = |slot: &usize| regiment[*slot].before.condition.on_field();
            let screened = (0..regiment.len().min(front)).any(|slot| on_field(&slot));
            let reach = regiment.len().min(if screened { front } else { size });
            into.extend((0..reach).filter(on_field).map(|slot| number * size + slot));
        }
    }

    pub fn unrouted_men(&self) -> u64 {
        let fighting = self.troops.iter().filter(|troop| troop.now.condition.fights());
        fighting.map(|troop| u64::from(troop.now.men)).sum()
    }

    pub fn lineup(&self, rules: &Rules) -> Lineup {
        let classes: Vec<Class> = self.troops.iter().map(|troop| troop.class).collect();
        let name = self.army.leader.as_ref().map(|leader| leader.name.clone());
        Lineup {
            formation: rules.hierarchy(classes.len() as u32).name.to_owned(),
            leader: name.zip(self.standing.clone()),
            command: self.command(rules),
            fortification: self.army.fortification,
            cornered: self.army.cornered,
            regiments: rules.regiments(&classes),
            companies: (0..).zip(&self.troops).map(|(at, it)| it.muster(rules, at)).collect(),
        }
    }

    /// What became of this side, its survivors having earned `xp`.
    pub fn outcome(&self, xp: u32) -> SideOutcome {
        let killed = self.troops.iter().map(|troop| troop.killed).sum();
        let captured = self.troops.iter().map(|troop| troop.captured).sum();
        SideOutcome {
            lost: killed + captured,
            killed,
            captured,
            leader_xp: self.army.leader.as_ref().map(|leader| leader.xp.saturating_add(xp)),
            companies: self.troops.iter().map(|troop| troop.outcome(xp)).collect(),
        }
    }
}

impl<'a> Troop<'a> {
    fn new(
        rules: &'a Rules,
        army: &'a Army,
        company: &'a Company,
        regiment: Option<(&'a Key, &'a Regiment)>,
    ) -> Troop<'a> {
        let tuning = &rules.tuning;
        let unit = &rules.units[&company.unit];
        let mut bonuses = vec![(&company.unit, &unit.bonus)];
        let traits = army.leader.iter().flat_map(|leader| rules.traits(leader));
        let shared = (regiment.into_iter().map(|(name, it)| (name, &it.all, &it.only)))
            .chain(traits.map(|(name, it)| (name, &it.all, &it.only)));
        for (name, all, only) in shared {
            bonuses.extend([(name, all), (name, only.of(unit.class))]);
        }
        for name in &company.promotions {
            let researched = rules.research(name, &company.unit);
            bonuses.push((name, researched.unwrap_or_else(|| &tuning.promotions[name].bonus)));
        }

        let total = |part: fn(&Bonus) -> i32| bonuses.iter().map(|(_, it)| part(it)).sum::<i32>();
        let worn = tuning.armours[&unit.armour] + if unit.shield { tuning.shield } else { 0 };
        let fresh_morale =
            rules.level(company.xp).morale.saturating_add_signed(total(|it| it.morale));
        let men = company.men.unwrap_or(rules.company_size());
        let strength = Strength { men, condition: Condition::Ready };
        Troop {
            company,
            class: unit.class,
            weapon: &tuning.weapons[&unit.weapon],
            armour: i64::from(worn) + i64::from(total(|it| it.armour)),
            initiative: rules.initiative(unit.class) + total(|it| it.initiative),
            now: strength,
            before: strength,
            morale: fresh_morale.saturating_sub(company.morale_lost),
            fresh_morale,
            tokens: 0,
            free_passes: total(|it| it.free_passes).max(0) as u32,
            has_struck: false,
            killed: 0,
            captured: 0,
            bonuses,
        }
    }

    /// One kind of bonus, summed over all its sources.
    pub fn total(&self, part: impl Fn(&Bonus) -> i32) -> i64 {
        self.bonuses.iter().map(|(_, bonus)| i64::from(part(bonus))).sum()
    }

    pub fn has(&self, gift: impl Fn(&Bonus) -> bool) -> bool {
        self.bonuses.iter().any(|(_, bonus)| gift(bonus))
    }

    fn muster(&self, rules: &Rules, place: u32) -> Muster {
        let (regiment, slot) = rules.slot(place);
        Muster {
            unit: self.company.unit.clone(),
            class: self.class,
            regiment,
            slot,
            men: self.now.men,
            level: rules.level(self.company.xp).name.clone(),
            morale: self.morale,
            condition: self.now.condition,
            promotions: self.company.promotions.clone(),
        }
    }

    fn outcome(&self, earned: u32) -> CompanyOutcome {
        CompanyOutcome {
            unit: self.company.unit.clone(),
            men: self.now.men,
            killed: self.killed,
            captured: self.captured,
            morale: self.morale,
            morale_lost: self.fresh_morale.saturating_sub(self.morale),
            condition: self.now.condition,
            xp: self.company.xp.saturating_add(if self.now.men > 0 { earned } else { 0 }),
        }
    }
}
