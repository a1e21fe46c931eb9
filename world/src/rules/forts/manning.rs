//! Putting a garrison in a fort, and taking it out.

use crate::model::forts::Event;
use crate::model::{self, march::Stance};
use crate::model::{Post, Refusal};
use crate::prelude::*;
use crate::rules::economy::desertion;
use crate::rules::march::marching_order;
use crate::rules::reply::Sent;
use crate::rules::{Decision, LordOrder, war};

marching_order! {
    /// Sends an army to a friendly fort, to relieve it if need be and to leave one kind of unit in
    /// it: the garrison's, or else the army's most numerous. The rest go home.
    struct Garrison {
        fort: Name,
    }
}

impl LordOrder<Sent> for Garrison {
    fn decide(&self, d: &mut Decision, lord: LordId) -> Result<Sent, Refusal> {
        let marcher = d.gather(lord, &self.departure())?;
        d.send_to_garrison(marcher, d.world.fort_named(&self.fort)?)
    }
}

/// An army at a friendly fort leaves what it can of one kind there, and goes home.
pub(crate) fn man(d: &mut Decision, army: ArmyId, id: FortId) {
    let (fort, inside) = (&d.world.forts[id], d.troops(Post::Fort(id)).counts());
    let is_open =
        fort.kind.is_some() && (!inside.is_empty() || d.world.may_form_garrison(fort.lord));
    let brought = d.troops(Post::Army(army)).counts();
    let able = brought.iter().filter(|(unit, _)| is_open && d.rules.can_garrison(unit));
    let able = able.filter(|(unit, _)| inside.is_empty() || inside.get(unit) > 0);
    let room = u64::from(d.rules.forts.garrison).saturating_sub(inside.total());
    if let Some((unit, men)) = able.max_by_key(|(_, men)| *men).filter(|_| room > 0) {
        let men = Counts::one(unit.clone(), men.min(room));
        let staying = d.troops_mut(Post::Army(army)).take(&men);
        d.reinforce(Post::Fort(id), staying);
        d.pass_waits(army, id);
        desertion::join_the_hungry(d, Post::Army(army), Post::Fort(id), &men);
        d.emit([d.world.armies[army].lord, Some(fort.lord)], Event::Manned { fort: id, army, men });
    }
    d.send_home(army, false, "its_errand_is_done");
}

/// Takes a fort's garrison into an army of yours that stands in its province. Its drill is lost.
#[derive(Debug, Deserialize, ToSchema)]
#[serde(deny_unknown_fields)]
pub(crate) struct Withdraw {
    fort: Name,
    army: Name,
}

impl LordOrder for Withdraw {
    fn decide(&self, d: &mut Decision, lord: LordId) -> Result<(), Refusal> {
        let ((id, fort), army) =
            (d.world.own_fort(lord, &self.fort)?, d.world.own_army(lord, &self.army)?);
        if d.world.armies[army].province != fort.province || d.world.armies[army].leg.is_some() {
            return Err(Refusal::invalid(format!(
                "{} is not standing at {}",
                self.army, self.fort
            )));
        }
        if d.troops(Post::Fort(id)).is_empty() {
            return Err(Refusal::new(
                "not_enough_troops",
                format!("{} has no garrison", self.fort),
            ));
        }
        let men = d.troops(Post::Fort(id)).counts();
        d.transfer_troops(Post::Fort(id), Post::Army(army));
        d.emit(lord, Event::Withdrawn { fort: id, army });
        // The garrison has not paid for the army's hasty works, nor for its pace.
        let stance =
            Stance { dug: 0, forced_until: WorldTime::ZERO, ..d.world.armies[army].stance };
        d.book(model::war::Event::Stance { army, stance });
        war::take_in(d, army, Post::Fort(id), &men);
        d.stir(fort.province);
        Ok(())
    }
}
