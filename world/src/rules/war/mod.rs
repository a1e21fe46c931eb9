//! War between the castles: armies that meet in the open, their leaders, prisoners, and land.

mod battle;
mod bump;
mod land;
mod meeting;
mod ransom;
mod regroup;
mod retreat;
mod roster;
mod stance;

pub(crate) use self::bump::bump;
pub(crate) use self::land::{begin_occupation, occupy, resume_occupation};
pub(crate) use self::meeting::meet;
pub(crate) use self::ransom::{
    AcceptRansom, DeclineRansom, OfferRansom, ReleasePrisoners, WithdrawRansom, call_off,
};
pub(crate) use self::regroup::{Merge, Split, take_in};
pub(crate) use self::roster::{Arrange, GrantTitle, Promote, form_regiments};
pub(crate) use self::stance::{DigIn, ForcedMarch};
