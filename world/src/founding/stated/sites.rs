//! Sites and mines as a scenario lists them.

use super::Stated;
use crate::model::names::Space;
use crate::prelude::*;
use crate::rules::Decision;
use crate::rules::matches::award;
use crate::rules::sites::{Given, appear};

pub(super) fn place_holders(d: &mut Decision, stated: &Stated) -> Result<(), Invalid> {
    stated.sites.each("sites", |name, stated| {
        let Some(holder) = &stated.holder else { return Ok(()) };
        let lord = d.world.lord_named(holder).map_err(|refusal| refusal.at("holder"))?;
        match d.world.place_named(name) {
            Ok(Subject::Site(mine)) if d.world.mine_pay(mine).is_some() => {
                award(d, mine, lord, WorldTime::ZERO);
                Ok(())
            }
            _ => Err(Invalid::new("holder", "only a mine has a holder")),
        }
    })
}

/// A den, camp, old-realm castle or mine.
#[derive(Debug, Deserialize, ToSchema)]
#[serde(deny_unknown_fields)]
pub(crate) struct StatedSite {
    /// One of the ruleset's `[sites]`.
    pub kind: Key,
    pub province: Name,
    /// Its garrison, which is rolled if absent.
    pub troops: Option<Counts>,
    /// Its goods, which are rolled if absent.
    pub hoard: Option<Counts>,
    /// The lord who holds it, if it is a mine.
    pub holder: Option<Name>,
}

pub(super) fn place_stated(d: &mut Decision, stated: &Stated) -> Result<(), Invalid> {
    stated.sites.each("sites", |name, StatedSite { kind, province, troops, hoard, .. }| {
        d.world.check_free(Space::Places, name).map_err(|r| r.at(""))?;
        let province = d.world.province_named(province).map_err(|r| r.at("province"))?;
        if !d.rules.sites.contains_key(kind) {
            return Err(Invalid::unknown("kind", "kind of site", kind, d.rules.sites.keys()));
        }
        troops.iter().try_for_each(|troops| d.rules.check_muster("troops", troops))?;
        hoard.iter().try_for_each(|hoard| d.rules.check_goods("hoard", hoard))?;
        appear(d, name, kind, province, Given { troops: troops.as_ref(), hoard: hoard.as_ref() });
        Ok(())
    })
}
