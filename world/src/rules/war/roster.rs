//! Orders about who serves how: regiments, command, promotions and titles.

use holdfast_battle::field::Class;

use crate::model::troops::{Company, Leader};
use crate::model::war::Event;
use crate::model::{Post, Purse, Refusal, Troops};
use crate::prelude::*;
use crate::rules::reply::Cost;
use crate::rules::{Decision, LordOrder};
use crate::ruleset::{GOLD, Ruleset};

/// The troops that an order names.
fn post(
    d: &Decision,
    lord: LordId,
    army: Option<&Name>,
    village: Option<&Name>,
) -> Result<Post, Refusal> {
    match (army, village) {
        (Some(army), None) => d.world.own_army(lord, army).map(Post::Army),
        (None, Some(village)) => d.world.own_village(lord, village).map(Post::Village),
        _ => Err(Refusal::invalid("give either \"army\" or \"village\"")),
    }
}

fn company_at(troops: &Troops, key: &str, place: u32) -> Result<usize, Refusal> {
    let count = troops.companies.len();
    if place as usize >= count {
        let message = format!("{key}: there is no company {place}: there are {count}, from 0");
        return Err(Refusal::invalid(message));
    }
    Ok(place as usize)
}

fn leader_named(troops: &Troops, name: &Name) -> Result<usize, Refusal> {
    let names = || troops.leaders.iter().map(|leader| leader.name.as_str());
    let found = names().position(|known| Name::same(known, name));
    found.ok_or_else(|| Refusal::unknown("leader there called", name, names()))
}

/// Takes out the companies at `places`, in that order.
pub(super) fn pull_companies(troops: &mut Troops, places: &[u32]) -> Result<Vec<Company>, Refusal> {
    let mut pulled = Vec::new();
    for &place in places {
        let place = company_at(troops, "companies", place)?;
        if troops.companies[place].men == 0 {
            return Err(Refusal::invalid(format!("companies: {place} is listed twice")));
        }
        pulled.push(std::mem::take(&mut troops.companies[place]));
    }
    troops.companies.retain(|company| company.men > 0);
    Ok(pulled)
}

pub(super) fn pull_leader(troops: &mut Troops, name: &Name) -> Result<Leader, Refusal> {
    Ok(troops.leaders.remove(leader_named(troops, name)?))
}

/// Puts companies into regiment slots, and chooses who commands. Companies fill regiments in the
/// order of their list, slots A to F.
#[derive(Debug, Deserialize, ToSchema)]
#[serde(deny_unknown_fields)]
pub(crate) struct Arrange {
    army: Option<Name>,
    /// A garrison, instead of `army`.
    village: Option<Name>,
    /// The companies to put first, by their present places in the list, from 0.
    #[serde(default)]
    companies: Vec<u32>,
    /// Configurations to form, such as `balanced`, instead of `companies`.
    #[serde(default)]
    regiments: Vec<Key>,
    /// The leader to take command.
    commander: Option<Name>,
}

impl LordOrder for Arrange {
    fn decide(&self, d: &mut Decision, lord: LordId) -> Result<(), Refusal> {
        let post = post(d, lord, self.army.as_ref(), self.village.as_ref())?;
        let (rules, troops) = (d.rules, d.troops_mut(post));
        let places = match (&self.companies[..], &self.regiments[..]) {
            ([], []) if self.commander.is_none() => {
                return Err(Refusal::invalid("give \"companies\", \"regiments\" or \"commander\""));
            }
            (companies, []) => companies.to_vec(),
            ([], regiments) => form_regiments(rules, troops, regiments)?,
            _ => return Err(Refusal::invalid("give \"companies\" or \"regiments\", not both")),
        };
        let first = pull_companies(troops, &places)?;
        troops.companies.splice(..0, first);
        if let Some(name) = &self.commander {
            let commander = pull_leader(troops, name)?;
            troops.leaders.insert(0, commander);
        }
        d.emit(lord, Event::Arranged { at: post.subject() });
        Ok(())
    }
}

/// The places of the companies that fill `regiments`: for each slot, the first left of its class.
pub(crate) fn form_regiments(
    rules: &Ruleset,
    troops: &Troops,
    regiments: &[Key],
) -> Result<Vec<u32>, Refusal> {
    let class = |place: usize| rules.field.unit(&troops.companies[place].unit).map(|u| u.class);
    let mut free: Vec<usize> = rules.battle_line(troops).collect();
    let mut places = Vec::new();
    for wanted in regiments {
        let known = || rules.field.configurations().map(|(name, _)| name);
        let found = rules.field.configurations().find(|(name, _)| *name == wanted);
        let (_, slots): (_, &[Class]) =
            found.ok_or_else(|| Invalid::unknown("regiments", "regiment", wanted, known()))?;
        for slot in slots {
            let Some(next) = free.iter().position(|place| class(*place) == Some(*slot)) else {
                let message =
                    format!("there are too few {slot} companies left for {}", wanted.words());
                return Err(Refusal::new("not_enough_troops", message));
            };
            places.push(free.remove(next) as u32);
        }
    }
    Ok(places)
}

/// Chooses a promotion that a company or a leader has earned.
#[derive(Debug, Deserialize, ToSchema)]
#[serde(deny_unknown_fields)]
pub(crate) struct Promote {
    army: Option<Name>,
    /// A garrison, instead of `army`.
    village: Option<Name>,
    /// A company, by its place in the list, from 0.
    company: Option<u32>,
    /// A leader, instead of `company`.
    leader: Option<Name>,
    promotion: Key,
}

impl LordOrder for Promote {
    fn decide(&self, d: &mut Decision, lord: LordId) -> Result<(), Refusal> {
        let post = post(d, lord, self.army.as_ref(), self.village.as_ref())?;
        let (rules, troops, promotion) = (d.rules, d.troops_mut(post), &self.promotion);
        let (who, due, open, held): (_, _, Vec<&Key>, _) = match (self.company, &self.leader) {
            (Some(place), None) => {
                let place = company_at(troops, "company", place)?;
                let company = &mut troops.companies[place];
                let open = rules.field.promotions(&company.unit).collect();
                let who = format!("company {place} ({})", company.unit);
                (who, rules.promotions_due(company), open, &mut company.promotions)
            }
            (None, Some(name)) => {
                let place = leader_named(troops, name)?;
                let leader = &mut troops.leaders[place];
                let open = rules.field.leader_promotions().collect();
                let due = rules.leader_promotions_due(leader);
                (leader.name.to_string(), due, open, &mut leader.promotions)
            }
            _ => return Err(Refusal::invalid("give either \"company\" or \"leader\"")),
        };
        let called = if self.company.is_some() { who.replace('_', " ") } else { who.clone() };
        if !open.contains(&promotion) {
            let what = format!("promotion for {called}");
            return Err(Invalid::unknown("promotion", &what, promotion, open).into());
        }
        if held.contains(promotion) {
            return Err(Refusal::invalid(format!("{called} has {} already", promotion.words())));
        }
        if due == 0 {
            let message = format!("{called} has no promotion due: one comes with each level");
            return Err(Refusal::new("not_earned", message));
        }
        held.push(promotion.clone());
        d.emit(lord, Event::Promoted { at: post.subject(), who, promotion: promotion.clone() });
        Ok(())
    }
}

/// Grants a leader a title, for gold. Whichever of your leaders had it loses it.
#[derive(Debug, Deserialize, ToSchema)]
#[serde(deny_unknown_fields)]
pub(crate) struct GrantTitle {
    army: Option<Name>,
    /// A garrison, instead of `army`.
    village: Option<Name>,
    leader: Name,
    title: Key,
}

impl LordOrder<Cost> for GrantTitle {
    fn decide(&self, d: &mut Decision, lord: LordId) -> Result<Cost, Refusal> {
        let post = post(d, lord, self.army.as_ref(), self.village.as_ref())?;
        let (title, place) = (&self.title, leader_named(d.troops(post), &self.leader)?);
        if !d.rules.field.titles().any(|known| known == title) {
            return Err(Invalid::unknown("title", "title", title, d.rules.field.titles()).into());
        }
        if d.troops(post).leaders[place].titles.contains(title) {
            return Err(Refusal::invalid(format!("{} is {} already", self.leader, title.words())));
        }
        let paid =
            d.pay(Purse::Treasury(lord), &Counts::one(GOLD, d.rules.war.title_cost.0), "title")?;
        for holder in d.world.posts_with_title(lord, title) {
            let leaders = d.troops_mut(holder).leaders.iter_mut();
            leaders.for_each(|leader| leader.titles.retain(|held| held != title));
        }
        let leader = &mut d.troops_mut(post).leaders[place];
        leader.titles.push(title.clone());
        let leader = leader.name.clone();
        d.emit(lord, Event::Titled { at: post.subject(), leader, title: title.clone() });
        Ok(paid)
    }
}
