//! The orders `march` and `recall`, and the fields that every order to set out shares.

use super::{Marcher, routing};
use crate::model::march::{Errand, Event, Home};
use crate::model::{Post, Refusal};
use crate::prelude::*;
use crate::rules::reply::{Arrives, Route, Sent};
use crate::rules::{Decision, LordOrder};

/// Defines an order that sends out an army: its own fields, and those that say who goes and how.
macro_rules! marching_order {
    ($(#[$doc:meta])* struct $order:ident { $($fields:tt)* }) => {
        $(#[$doc])*
        #[derive(Debug, Deserialize, ToSchema)]
        #[serde(deny_unknown_fields)]
        pub(crate) struct $order {
            /// The village to muster a new army from.
            from: Option<Name>,
            /// Who goes, with `from`.
            troops: Option<Counts>,
            /// What to call the new army. One is made up if this is absent.
            name: Option<Name>,
            /// An army that is already out, instead of `from`.
            army: Option<Name>,
            $($fields)*
            /// Each province to enter, in order. The quickest way if absent.
            route: Option<Vec<Name>>,
            /// Pass hostile armies without attacking. Everyone in the army must be stealthy.
            #[serde(default)]
            sneak: bool,
        }

        impl $order {
            fn departure(&self) -> $crate::rules::march::Departure<'_> {
                $crate::rules::march::Departure {
                    from: self.from.as_ref(),
                    troops: self.troops.as_ref(),
                    name: self.name.as_ref(),
                    army: self.army.as_ref(),
                    route: self.route.as_deref(),
                    sneak: self.sneak,
                }
            }
        }
    };
}

pub(crate) use marching_order;

marching_order! {
    /// Sends an army to stand in a province, or into a friendly village or fort.
    struct March {
        /// A province, or a friendly village or fort.
        to: Name,
    }
}

impl LordOrder<Sent> for March {
    fn decide(&self, d: &mut Decision, lord: LordId) -> Result<Sent, Refusal> {
        let party = d.gather(lord, &self.departure())?;
        let (errand, province) = match d.world.place_named(&self.to)? {
            Subject::Province(province) => (Errand::Stand, province),
            Subject::Village(id) if d.world.are_friends(lord, d.world.villages[id].lord) => {
                d.world.check_not_away(d.world.villages[id].lord)?;
                (Errand::Enter(id), d.world.villages[id].province)
            }
            Subject::Fort(fort) => return d.send_to_garrison(party, fort),
            _ => {
                let to = &self.to;
                let message =
                    format!("{to} is not yours to enter: raid it, or march to its province");
                return Err(Refusal::new("not_yours", message));
            }
        };
        d.set_out(party, errand, province)
    }
}

/// Turns an army round where it is, and sends it home.
#[derive(Debug, Deserialize, ToSchema)]
#[serde(deny_unknown_fields)]
pub(crate) struct Recall {
    army: Name,
}

impl LordOrder<(Option<Route>, Arrives)> for Recall {
    fn decide(&self, d: &mut Decision, lord: LordId) -> Result<(Option<Route>, Arrives), Refusal> {
        let id = d.world.own_army(lord, &self.army)?;
        let army = &d.world.armies[id];
        if matches!(army.errand, Errand::Home { .. }) {
            return Ok((None, Arrives(d.world.arrival(id, d.now))));
        }
        let nearest = || d.world.nearest_village(lord, army.province, None).map(Home::Village);
        let Some(home) = army.home.or_else(nearest) else {
            return Err(Refusal::new(
                "no_route",
                format!("{} has no home to go to", army.called()),
            ));
        };
        if army.home.is_none() {
            d.emit(lord, Event::Rehomed { army: id, home: Some(home) });
        }
        let way = d.way_home(id, home).ok_or_else(|| routing::no_route(army.called()))?;
        let reply = (Some(d.route_of(&way)), Arrives(way.arrives));
        d.direct(id, Errand::Home { beaten: false }, way, None);
        Ok(reply)
    }
}

impl Decision<'_> {
    pub fn send_to_garrison(&mut self, marcher: Marcher, id: FortId) -> Result<Sent, Refusal> {
        let (world, fort) = (self.world, &self.world.forts[id]);
        if world.are_hostile(marcher.lord, Some(fort.lord)) {
            let message = format!("{} is not yours to enter: storm it or starve it", fort.name);
            return Err(Refusal::new("not_yours", message));
        }
        world.check_not_away(fort.lord)?;
        if !world.troops.contains(Post::Fort(id)) && !world.may_form_garrison(fort.lord) {
            let limit = self.rules.fort.tuning().unit_limit;
            let message = format!("a lord has at most {limit} garrisons: drill those instead");
            return Err(Refusal::new("too_many_units", message));
        }
        self.set_out(marcher, Errand::Garrison(id), fort.province)
    }
}
