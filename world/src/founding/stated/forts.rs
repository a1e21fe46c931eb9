//! Forts as a scenario lists them.

use super::Stated;
use crate::model::Post;
use crate::model::forts::{Event, Work};
use crate::model::names::Space;
use crate::prelude::*;
use crate::rules::Decision;

/// A fort.
#[derive(Debug, Deserialize, ToSchema)]
#[serde(deny_unknown_fields)]
pub(crate) struct StatedFort {
    lord: Name,
    pub province: Name,
    /// One of the ruleset's `[forts.kinds]`.
    kind: Key,
    #[serde(default)]
    artillery: Counts,
    /// Its garrison, of one kind of unit.
    #[serde(default)]
    troops: Counts,
}

pub(super) fn place_stated(d: &mut Decision, stated: &Stated) -> Result<(), Invalid> {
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
