//! A body of troops: companies and their commanders.

use crate::prelude::*;

/// Men of one unit: at least one, and at most the ruleset's `field.hierarchy.company`.
#[derive(Clone, Debug, Default, PartialEq, Serialize, Deserialize)]
pub(crate) struct Company {
    pub unit: Key,
    pub men: u32,
    pub xp: u32,
    pub promotions: Vec<Key>,
    /// Points of morale below its usual level, as of `shaken_at`.
    pub morale_lost: u32,
    pub shaken_at: WorldTime,
}

/// One commander.
#[derive(Clone, Debug, PartialEq, Serialize, Deserialize)]
pub(crate) struct Leader {
    pub id: LeaderId,
    pub name: Name,
    pub unit: Key,
    pub xp: u32,
    pub attributes: Vec<Key>,
    pub promotions: Vec<Key>,
    pub titles: Vec<Key>,
    /// Having disobeyed, he refuses until then whatever he objects to.
    pub defiant_until: WorldTime,
}

/// The companies at one post, in regiment order, and their commanders, the first in command.
#[derive(Clone, Debug, Default, PartialEq, Serialize, Deserialize)]
pub(crate) struct Troops {
    pub companies: Vec<Company>,
    pub leaders: Vec<Leader>,
}

impl Troops {
    /// New soldiers of one unit, in companies of `size` and one of the rest.
    pub fn raw(unit: &Key, count: u64, size: u32) -> Troops {
        let company = |first: u64| {
            let men = (count - first).min(size.into()) as u32;
            Company { unit: unit.clone(), men, ..Company::default() }
        };
        let companies = (0..count).step_by(size as usize).map(company).collect();
        Troops { companies, leaders: Vec::new() }
    }

    pub fn is_empty(&self) -> bool {
        self.companies.is_empty() && self.leaders.is_empty()
    }

    /// Each company's unit and men, then each commander as one man.
    pub fn bodies(&self) -> impl Iterator<Item = (&Key, u64)> {
        let companies = self.companies.iter().map(|c| (&c.unit, u64::from(c.men)));
        companies.chain(self.leaders.iter().map(|leader| (&leader.unit, 1)))
    }

    pub fn counts(&self) -> Counts {
        let mut counts = Counts::default();
        self.bodies().for_each(|(unit, men)| counts.add(unit, men));
        counts
    }

    pub fn men(&self) -> u64 {
        self.bodies().map(|(_, men)| men).sum()
    }

    /// Takes out up to `wanted`, from the first companies and commanders.
    pub fn take(&mut self, wanted: &Counts) -> Troops {
        let mut taken = Troops::default();
        let mut so_far = Counts::default();
        let mut share = |unit: &Key, men: u32| {
            let men = (wanted.get(unit) - so_far.get(unit)).min(men.into());
            so_far.add(unit, men);
            men as u32
        };
        for company in &mut self.companies {
            let men = share(&company.unit, company.men);
            if men > 0 {
                company.men -= men;
                taken.companies.push(Company { men, ..company.clone() });
            }
        }
        self.companies.retain(|company| company.men > 0);
        taken.leaders = self.leaders.extract_if(.., |leader| share(&leader.unit, 1) > 0).collect();
        taken
    }

    /// Takes out up to `wanted`, from the last companies and the most junior commanders.
    pub fn take_from_rear(&mut self, wanted: &Counts) -> Troops {
        self.reverse();
        let mut taken = self.take(wanted);
        self.reverse();
        taken.reverse();
        taken
    }

    fn reverse(&mut self) {
        self.companies.reverse();
        self.leaders.reverse();
    }

    /// Adds `others` behind these, each company as it is.
    pub fn append(&mut self, mut others: Troops) {
        self.companies.append(&mut others.companies);
        self.leaders.append(&mut others.leaders);
    }

    /// Adds `others`, filling up companies to `size`, so that years of losses do not
    /// leave a host of tiny ones. Men join only a company with their own promotions. It then has the morale of
    /// whichever part has `lost` more.
    pub fn absorb(&mut self, mut others: Troops, size: u32, lost: &dyn Fn(&Company) -> u32) {
        self.leaders.append(&mut others.leaders);
        for mut arriving in others.companies {
            if arriving.men < size {
                self.companies
                    .iter_mut()
                    .for_each(|company| company.fill_from(&mut arriving, size, lost));
            }
            if arriving.men > 0 {
                self.companies.push(arriving);
            }
        }
    }
}

impl Company {
    fn fill_from(&mut self, other: &mut Company, size: u32, lost: &dyn Fn(&Company) -> u32) {
        let joining = other.men.min(size.saturating_sub(self.men));
        if joining == 0 || self.unit != other.unit || self.promotions != other.promotions {
            return;
        }
        let pooled =
            u64::from(self.xp) * u64::from(self.men) + u64::from(other.xp) * u64::from(joining);
        self.men += joining;
        other.men -= joining;
        self.xp = (pooled / u64::from(self.men)) as u32;
        if (lost(other), other.shaken_at) > (lost(self), self.shaken_at) {
            (self.shaken_at, self.morale_lost) = (other.shaken_at, other.morale_lost);
        }
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    fn militia(companies: &[(u32, u32)]) -> Troops {
        let company =
            |&(men, xp)| Company { unit: "militia".into(), men, xp, ..Company::default() };
        Troops { companies: companies.iter().map(company).collect(), leaders: Vec::new() }
    }

    #[test]
    fn taking_splits_the_last_company_it_needs() {
        let mut home = militia(&[(100, 9), (60, 3)]);
        let taken = home.take(&Counts::one("militia".into(), 130));
        assert_eq!((taken, home), (militia(&[(100, 9), (30, 3)]), militia(&[(30, 3)])));
    }

    #[test]
    fn recruits_dilute_the_company_they_fill() {
        let mut home = militia(&[(75, 20)]);
        home.absorb(militia(&[(40, 0)]), 100, &|_| 0);
        assert_eq!(home, militia(&[(100, 15), (15, 0)]));
    }
}
