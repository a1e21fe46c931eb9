//! Companies, leaders and prisoners as a scenario lists them.

use holdfast_battle::field;

use super::Stated;
use crate::model::troops::{self, Company, Leader};
use crate::model::{Post, Troops};
use crate::prelude::*;
use crate::rules::Decision;

/// A company, or `count` like ones.
#[derive(Debug, Deserialize, ToSchema)]
#[serde(deny_unknown_fields)]
pub(crate) struct StatedCompany {
    unit: Key,
    /// In each; a full company if absent.
    men: Option<u32>,
    count: Option<u32>,
    #[serde(default)]
    xp: u32,
    #[serde(default)]
    promotions: Vec<Key>,
    #[serde(default)]
    morale_lost: u32,
}

/// A commander.
#[derive(Debug, Deserialize, ToSchema)]
#[serde(deny_unknown_fields)]
pub(crate) struct StatedLeader {
    name: Name,
    unit: Key,
    #[serde(default)]
    xp: u32,
    #[serde(default)]
    attributes: Vec<Key>,
    #[serde(default)]
    promotions: Vec<Key>,
    #[serde(default)]
    titles: Vec<Key>,
    #[serde(default)]
    defiant_until: WorldTime,
}

impl StatedCompany {
    fn read(&self, d: &Decision) -> Result<Vec<Company>, Invalid> {
        let StatedCompany { unit, xp, promotions, .. } = self;
        if !d.rules.units.contains_key(unit) {
            return Err(Invalid::unknown("unit", "unit", unit, d.rules.units.keys()));
        }
        if d.rules.is_commander(unit) {
            return Err(Invalid::new("unit", format!("{unit} is a commander: list it in leaders")));
        }
        let size = d.rules.field.company_size();
        let (men, count) = (self.men.unwrap_or(size), self.count.unwrap_or(1));
        within("men", men, 1..=size)?;
        within("count", count, 1..=field::MOST_COMPANIES)?;
        within("morale_lost", self.morale_lost, 0..=10_000)?;
        let (unit, xp, promotions) = (unit.clone(), *xp, promotions.clone());
        if !promotions.is_empty() {
            let promotions = promotions.clone();
            let fielded = field::Company { xp, promotions, ..field::Company::new(unit.clone(), 1) };
            d.rules.field.check_company(&fielded)?;
        }
        let mut company = Company { unit, men, xp, promotions, ..Company::default() };
        company.shake(self.morale_lost, d.now);
        Ok(vec![company; count as usize])
    }
}

impl StatedLeader {
    fn read(&self, d: &mut Decision) -> Result<Leader, Invalid> {
        let rules = d.rules;
        if !rules.is_commander(&self.unit) {
            let commanders = rules.units.keys().filter(|unit| rules.is_commander(unit));
            return Err(Invalid::unknown("unit", "commander", &self.unit, commanders));
        }
        let leader = Leader {
            id: LeaderId(d.fresh_id()),
            name: self.name.clone(),
            unit: self.unit.clone(),
            xp: self.xp,
            attributes: self.attributes.clone(),
            promotions: self.promotions.clone(),
            titles: self.titles.clone(),
            defiant_until: self.defiant_until,
        };
        let promotions = self.promotions.clone();
        rules.field.check_leader(&field::Leader { promotions, ..rules.field_leader(&leader) })?;
        Ok(leader)
    }
}

impl Decision<'_> {
    /// Brings these very companies and leaders into the world, ahead of any others at `post`.
    pub fn raise_stated(
        &mut self,
        post: Post,
        companies: &[StatedCompany],
        leaders: &[StatedLeader],
    ) -> Result<(), Invalid> {
        let mut raised = Troops::default();
        for (place, company) in companies.iter().enumerate() {
            let at = |fault: Invalid| fault.under(format_args!("companies.{place}"));
            raised.companies.extend(company.read(self).map_err(at)?);
            within("companies", raised.companies.len(), 0..=field::MOST_COMPANIES as usize)?;
        }
        for (place, leader) in leaders.iter().enumerate() {
            let at = |fault: Invalid| fault.under(format_args!("leaders.{place}"));
            raised.leaders.push(leader.read(self).map_err(at)?);
        }
        if !raised.is_empty() {
            let men = raised.counts();
            self.check_raising(post, &men).map_err(|refusal| refusal.at("companies"))?;
            raised.append(std::mem::take(self.troops_mut(post)));
            *self.troops_mut(post) = raised;
            self.book(troops::Event::Raised { post, men });
        }
        Ok(())
    }
}

/// Places each lord's `prisoners`: troops, by the name of their own lord.
pub(super) fn place_prisoners(d: &mut Decision, stated: &Stated) -> Result<(), Invalid> {
    stated.lords.each("lords", |name, lord| {
        let captor = d.world.lord_named(name).map_err(|r| r.at(""))?;
        lord.prisoners.each("prisoners", |name, men| {
            let owner = d.world.lord_named(name).map_err(|r| r.at(""))?;
            if owner == captor {
                return Err(Invalid::new("", "a lord's prisoners are another lord's men"));
            }
            d.rules.check_muster("troops", men)?;
            d.raise(Post::Prison { captor, owner }, men);
            Ok(())
        })
    })
}
