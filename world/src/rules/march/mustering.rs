//! The army that an order sends out.

use crate::model::march::{Event, Home, Leg};
use crate::model::names::{Space, suffixed};
use crate::model::waits::Wait;
use crate::model::{Post, Refusal, Troops};
use crate::prelude::*;
use crate::rules::Decision;

/// The most provinces in a route that an order names.
const LONGEST_ROUTE: usize = 1000;

/// Who an order sends out, and how.
pub(crate) struct Departure<'a> {
    pub from: Option<&'a Name>,
    pub troops: Option<&'a Counts>,
    pub name: Option<&'a Name>,
    pub army: Option<&'a Name>,
    pub route: Option<&'a [Name]>,
    pub sneak: bool,
}

/// An army about to be given an errand. It may have been mustered by this very decision.
pub(crate) struct Marcher {
    pub army: ArmyId,
    pub lord: Option<LordId>,
    pub province: ProvinceId,
    pub leg: Option<Leg>,
    /// The way that its order names.
    pub route: Option<Vec<ProvinceId>>,
    pub sneaking: bool,
}

impl Decision<'_> {
    /// The army that an order sends out: one that it names, or one mustered now.
    pub fn gather(&mut self, lord: LordId, order: &Departure) -> Result<Marcher, Refusal> {
        let mut marcher = match *order {
            Departure { army: Some(name), from: None, troops: None, name: None, .. } => {
                self.marcher(self.world.own_army(lord, name)?)
            }
            Departure { army: None, from: Some(from), troops: Some(troops), name, .. } => {
                self.muster_from(lord, self.world.own_village(lord, from)?, troops, name)?
            }
            _ => return Err(Refusal::invalid("give either \"from\" and \"troops\", or \"army\"")),
        };
        let troops = self.troops(Post::Army(marcher.army));
        if troops.leaders.is_empty() && !self.rules.are_scouts(troops) {
            return Err(Refusal::new(
                "no_commander",
                "an army needs a commander, such as a captain",
            ));
        }
        if order.sneak && !self.rules.gait(troops).stealth {
            return Err(Refusal::invalid(
                "sneak: only an army in which all are stealthy can sneak",
            ));
        }
        if let Some(route) = order.route {
            within("route (provinces)", route.len(), 0..=LONGEST_ROUTE)?;
            let provinces = route.iter().map(|name| self.world.province_named(name));
            marcher.route = Some(provinces.collect::<Result<_, _>>()?);
        }
        Ok(Marcher { sneaking: order.sneak, ..marcher })
    }

    /// An army that was out when this decision began.
    pub fn marcher(&self, id: ArmyId) -> Marcher {
        let army = &self.world.armies[id];
        let (lord, province, leg, sneaking) = (army.lord, army.province, army.leg, army.sneaking);
        Marcher { army: id, lord, province, leg, route: None, sneaking }
    }

    fn muster_from(
        &mut self,
        lord: LordId,
        from: VillageId,
        men: &Counts,
        name: Option<&Name>,
    ) -> Result<Marcher, Refusal> {
        let village = &self.world.villages[from];
        let troops = self.detach(Post::Village(from), men)?;
        if self.world.besiegers(from).next().is_some() && !self.rules.are_scouts(&troops) {
            let message = format!("{} is under siege: sally to break it first", village.name);
            return Err(Refusal::new("besieged", message));
        }
        let name = self.name_army(lord, &village.name, name)?;
        // A forced march leaves its mark on the companies that made it, and the rest need not wait.
        let (forced, turn) = (self.wait(from, Wait::ForcedMarch), self.rules.time.turn);
        let were_forced =
            troops.companies.iter().any(|it| it.morale_lost > 0 && it.shaken_at + turn >= forced);
        let marcher =
            self.muster(&name, Some(lord), Some(Home::Village(from)), village.province, troops);
        if were_forced {
            self.wait_until(marcher.army, Wait::ForcedMarch, forced);
        }
        self.pass_rests(from.into(), marcher.army.into());
        Ok(marcher)
    }

    /// The name that an order gives a new army of `lord`, or one made up from `origin`.
    pub fn name_army(
        &mut self,
        lord: LordId,
        origin: &str,
        given: Option<&Name>,
    ) -> Result<Name, Refusal> {
        let number = self.world.lords[lord].armies_raised + 1;
        self.name_in_secret(lord, Space::Armies, given, || {
            suffixed(origin, &format!("host {number}"))
        })
    }

    /// Makes `troops` an army that stands in `province`. Its name must be free.
    pub fn muster(
        &mut self,
        name: &Name,
        lord: Option<LordId>,
        home: Option<Home>,
        province: ProvinceId,
        troops: Troops,
    ) -> Marcher {
        let army = self.introduce(ArmyId, name);
        let men = troops.counts();
        *self.troops_mut(Post::Army(army)) = troops;
        self.emit(lord, Event::Mustered { army, name: name.clone(), lord, home, province, men });
        Marcher { army, lord, province, leg: None, route: None, sneaking: false }
    }
}
