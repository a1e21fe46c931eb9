//! What nearly every file uses. It holds nothing from above `base`, so that it hides no import.

pub(crate) use holdfast_battle::{Dice, Fixed, Invalid, Key, Side, within};
pub(crate) use serde::{Deserialize, Serialize};
pub(crate) use serde_json::{Value, json};
pub(crate) use utoipa::ToSchema;

pub(crate) use crate::base::{
    Amount, ArmyId, Counts, FortId, HouseId, LeaderId, LordId, MatchId, Name, ProvinceId, ShortMap,
    SiteId, Span, Subject, Table, VillageId, WorldTime,
};
