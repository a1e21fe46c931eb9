//! Forts on the map. A garrisoned one commands its province: an enemy must storm it or starve it.

mod battle;
mod events;
mod habit;
mod manning;
mod rules;
mod starving;
mod storming;
mod works;

use holdfast_battle::fort::Upgrades;

pub(crate) use self::battle::{FormUp, Formations};
pub(crate) use self::events::{Event, Timer};
pub(crate) use self::habit::tend_forts;
pub(crate) use self::manning::{Garrison, Withdraw, man};
pub(crate) use self::rules::FortRules;
pub(crate) use self::starving::{Stronghold, cut_off, describe_hunger, starve_afresh};
pub(crate) use self::storming::{Starve, Storm, arrive, bar_the_way, relieve};
use self::works::Work;
pub(crate) use self::works::{BuildFort, Drill, UpgradeFort};
use crate::founding::Stated;
use crate::names::Space;
use crate::prelude::*;

/// Its garrison is at [`Post::Fort`].
#[derive(Clone, Debug, Serialize, Deserialize)]
pub(crate) struct Fort {
    pub name: Name,
    pub lord: LordId,
    pub province: ProvinceId,
    /// None until it is first built.
    kind: Option<Key>,
    /// Toughness that it has lost.
    damage: Fixed,
    artillery: Counts,
    /// What drill has added to its garrison.
    upgrades: Upgrades,
    work: Option<Work>,
}

impl World {
    /// The lord whose garrisoned fort commands `province`, with that fort.
    pub(crate) fn commanding_fort(&self, province: ProvinceId) -> Option<(FortId, LordId)> {
        let fort = self.provinces[province].fort?;
        self.troops.contains(Post::Fort(fort)).then(|| (fort, self.forts[fort].lord))
    }

    fn fort_named(&self, name: &str) -> Result<FortId, Refusal> {
        match self.names.find(Space::Places, name) {
            Some(Subject::Fort(fort)) => Ok(fort),
            _ => Err(self.unknown(Space::Places, "fort", name)),
        }
    }

    fn own_fort(&self, lord: LordId, name: &str) -> Result<(FortId, &Fort), Refusal> {
        match self.fort_named(name)? {
            fort if self.forts[fort].lord == lord => Ok((fort, &self.forts[fort])),
            _ => Err(Refusal::new("not_yours", format!("{name} is not your fort"))),
        }
    }
}

impl Fort {
    /// What is left of its Toughness. New rules can weaken its kind, but not bring it down.
    fn toughness(&self, rules: &Ruleset) -> Fixed {
        let whole = self.kind.as_ref().map(|kind| rules.fort_toughness(kind));
        whole.map_or(Fixed::ZERO, |whole| (whole - self.damage).max(Fixed::from_millionths(1)))
    }
}

/// A fort with nobody in it goes with its province.
pub(crate) fn follow_the_province(d: &mut Decision, province: ProvinceId, lord: LordId) {
    if let Some(fort) = d.world.provinces[province].fort
        && d.world.commanding_fort(province).is_none()
        && d.world.forts[fort].lord != lord
    {
        storming::seize(d, fort, lord);
    }
}

pub(crate) fn view(view: &View, id: FortId) -> Value {
    let (world, fort) = (view.world, &view.world.forts[id]);
    let mut seen = json!({
        "lord": view.name(fort.lord),
        "province": view.name(fort.province),
        "kind": fort.kind,
        "garrisoned": world.troops.contains(Post::Fort(id)),
        "besieged": starving::besieger(world, Stronghold::Fort(id)).is_some(),
    });
    if view.is_own(fort.lord) {
        seen["toughness"] = json!(fort.toughness(&world.rules));
        seen["artillery"] = json!(fort.artillery);
        seen["troops"] = json!(world.troops_at(Post::Fort(id)).counts());
        seen["upgrades"] = json!(fort.upgrades);
        let done = world.timers.due(Timer::WorkDone(id));
        seen["work"] =
            json!(fort.work.as_ref().map(|work| json!({ "on": work.to_string(), "done": done })));
        describe_hunger(view, Stronghold::Fort(id), &mut seen);
    }
    seen
}

#[derive(Debug, Deserialize)]
#[serde(deny_unknown_fields)]
pub(crate) struct StatedFort {
    lord: Name,
    province: Name,
    kind: Key,
    #[serde(default)]
    artillery: Counts,
    /// One kind of unit.
    #[serde(default)]
    troops: Counts,
}

pub(crate) fn place_stated(d: &mut Decision, stated: &Stated) -> Result<(), Invalid> {
    let mut fortified = std::collections::BTreeSet::new();
    stated.forts.each("forts", |name, StatedFort { lord, province, kind, artillery, troops }| {
        d.world.check_free(Space::Places, name).map_err(|refusal| refusal.at(""))?;
        let lord = d.world.lord_named(lord).map_err(|refusal| refusal.at("lord"))?;
        let province =
            d.world.province_named(province).map_err(|refusal| refusal.at("province"))?;
        if !fortified.insert(province) {
            return Err(Invalid::new("province", "a province holds one fort"));
        }
        d.rules.forts.price_of_kind(kind)?;
        d.rules.check_units("troops", troops)?;
        within("troops (kinds)", troops.iter().count(), 0..=1)?;
        within("troops (men)", troops.total(), 0..=d.rules.forts.garrison.into())?;
        let fort = d.introduce(FortId, name);
        d.book(Event::Begun { fort, name: name.clone(), lord, province });
        d.book(Event::Finished { fort, work: Work::Build(kind.clone()) });
        for (piece, count) in artillery.iter() {
            let most = d.rules.forts.price_of_artillery(piece)?.most;
            within(format_args!("artillery.{piece}"), count, 0..=most.into())?;
            (0..count)
                .for_each(|_| d.book(Event::Finished { fort, work: Work::Arm(piece.clone()) }));
        }
        d.raise(Post::Fort(fort), troops);
        Ok(())
    })
}

/// Each fort is listed by its lord and its province, and holds one kind of unit.
pub(crate) fn check(world: &World) -> Result<(), String> {
    for (id, fort) in world.forts.iter() {
        if world.provinces[fort.province].fort != Some(id)
            || !world.lords[fort.lord].forts.contains(&id)
        {
            return Err(format!("{} is missing from its province or its lord", fort.name));
        }
        if world.troops_at(Post::Fort(id)).counts().iter().count()
            > usize::from(fort.kind.is_some())
        {
            return Err(format!("{} holds more than it can", fort.name));
        }
        if fort.work.is_some() != world.timers.due(Timer::WorkDone(id)).is_some() {
            return Err(format!("{} has work and a timer that disagree", fort.name));
        }
    }
    Ok(())
}
