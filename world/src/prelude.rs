//! What nearly every subject uses.

pub(crate) use holdfast_battle::{Dice, Fixed, Invalid, Key, Side, within};
pub(crate) use serde::{Deserialize, Serialize};
pub(crate) use serde_json::{Value, json};
pub(crate) use utoipa::ToSchema;

pub(crate) use crate::counts::{Amount, Counts};
pub(crate) use crate::decision::Decision;
pub(crate) use crate::founding::Force;
pub(crate) use crate::goods::Purse;
pub(crate) use crate::ids::*;
pub(crate) use crate::log::cast::Cast;
pub(crate) use crate::log::dispatch::{AnyEvent, AnyTimer};
pub(crate) use crate::log::record::Audience;
pub(crate) use crate::order::commands::{LordOrder, OperatorOrder};
pub(crate) use crate::order::refusal::Refusal;
pub(crate) use crate::ruleset::Ruleset;
pub(crate) use crate::short_map::ShortMap;
pub(crate) use crate::state::World;
pub(crate) use crate::table::Table;
pub(crate) use crate::text::Name;
pub(crate) use crate::time::{Span, WorldTime};
pub(crate) use crate::troops::{Post, Troops};
pub(crate) use crate::view::View;
