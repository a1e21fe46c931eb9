//! The table of commands. A new order is a type that implements [`LordOrder`] or
//! [`OperatorOrder`], and one line in [`COMMANDS`].

use std::collections::BTreeMap;
use std::fmt::Debug;
use std::marker::PhantomData;
use std::sync::{Arc, LazyLock};

use serde::de::DeserializeOwned;
use utoipa::openapi::{Object, RefOr, Schema};

use crate::model::Refusal;
use crate::prelude::*;
use crate::rules::economy::{buildings, cancel, cards, carts, market, research, training};
use crate::rules::reply::{Components, Details, Written};
use crate::rules::{
    self, Decision, LordOrder, OperatorOrder, castles, forts, houses, leave, lords, march, matches,
    raid, realm, scouting, season, siege, war,
};
use crate::text::Fields;

/// Every command, by the name that orders give.
pub(crate) const COMMANDS: &[Command] = &[
    lord::<training::Recruit, _>("recruit"),
    lord::<training::Dismiss, _>("dismiss"),
    lord::<buildings::Build, _>("build"),
    lord::<castles::Demolish, _>("demolish"),
    lord::<castles::Place, _>("place"),
    lord::<castles::Repair, _>("repair"),
    lord::<castles::Station, _>("station"),
    lord::<research::Research, _>("research"),
    lord::<cancel::Cancel, _>("cancel"),
    lord::<cards::PlayCard, _>("play_card"),
    lord::<market::Trade, _>("trade"),
    lord::<carts::SendCart, _>("cart"),
    lord::<march::March, _>("march"),
    lord::<march::Recall, _>("recall"),
    lord::<raid::Raid, _>("raid"),
    lord::<siege::Siege, _>("siege"),
    lord::<siege::Deploy, _>("deploy"),
    lord::<siege::Hold, _>("hold"),
    lord::<siege::Assault, _>("assault"),
    lord::<siege::Sally, _>("sally"),
    lord::<forts::BuildFort, _>("build_fort"),
    lord::<forts::UpgradeFort, _>("upgrade_fort"),
    lord::<forts::Garrison, _>("garrison"),
    lord::<forts::Withdraw, _>("withdraw"),
    lord::<forts::Drill, _>("drill"),
    lord::<forts::FormUp, _>("form_up"),
    lord::<forts::Storm, _>("storm"),
    lord::<forts::Starve, _>("starve"),
    lord::<scouting::Scout, _>("scout"),
    lord::<houses::FoundHouse, _>("found_house"),
    lord::<houses::Invite, _>("invite"),
    lord::<houses::JoinHouse, _>("join_house"),
    lord::<houses::LeaveHouse, _>("leave_house"),
    lord::<houses::Expel, _>("expel"),
    lord::<matches::Challenge, _>("challenge"),
    lord::<matches::AcceptChallenge, _>("accept_challenge"),
    lord::<matches::DeclineChallenge, _>("decline_challenge"),
    lord::<matches::Play, _>("play"),
    lord::<matches::Resign, _>("resign"),
    lord::<realm::EnterTournament, _>("enter_tournament"),
    lord::<lords::Resettle, _>("resettle"),
    lord::<leave::TakeLeave, _>("take_leave"),
    lord::<leave::EndLeave, _>("end_leave"),
    lord::<war::Split, _>("split"),
    lord::<war::Merge, _>("merge"),
    lord::<war::Arrange, _>("arrange"),
    lord::<war::Promote, _>("promote"),
    lord::<war::GrantTitle, _>("grant_title"),
    lord::<war::ForcedMarch, _>("forced_march"),
    lord::<war::DigIn, _>("dig_in"),
    lord::<war::OfferRansom, _>("offer_ransom"),
    lord::<war::AcceptRansom, _>("accept_ransom"),
    lord::<war::DeclineRansom, _>("decline_ransom"),
    lord::<war::WithdrawRansom, _>("withdraw_ransom"),
    lord::<war::ReleasePrisoners, _>("release_prisoners"),
    // The operator's.
    operator::<lords::Join, _>("join"),
    operator::<rules::operator::Grant, _>("grant"),
    operator::<rules::operator::Ban, _>("ban"),
    operator::<rules::operator::Unban, _>("unban"),
    operator::<rules::operator::Rename, _>("rename"),
    operator::<rules::operator::HandToBot, _>("hand_to_bot"),
    operator::<rules::operator::HandBack, _>("hand_back"),
    operator::<rules::operator::SetRules, _>("set_rules"),
    operator::<season::ExtendSeason, _>("extend_season"),
    operator::<season::EndSeason, _>("end_season"),
    operator::<realm::RealmEvent, _>("realm_event"),
    operator::<rules::operator::NewToken, _>("new_token"),
    operator::<rules::operator::RevokeTokens, _>("revoke_tokens"),
    operator::<rules::operator::NewOperatorToken, _>("new_operator_token"),
    operator::<rules::operator::SetSpeed, _>("set_speed"),
    operator::<rules::operator::Pause, _>("pause"),
    operator::<rules::operator::Resume, _>("resume"),
    operator::<rules::operator::SkipTimer, _>("skip_timer"),
];

#[derive(Clone, Debug)]
pub(crate) enum Parsed {
    Lord(Arc<dyn LordOrder<Written>>),
    Operator(Arc<dyn OperatorOrder<Written>>),
}

/// Gives a schema, and adds those that it refers to.
type Describe = fn(&mut Components) -> RefOr<Schema>;

/// One kind of order.
#[derive(Debug)]
pub struct Command {
    name: &'static str,
    for_operator: bool,
    pub(super) parse: fn(&Fields) -> Result<Parsed, Invalid>,
    schema: Describe,
    reply_schema: Describe,
}

impl Command {
    /// Every kind of order.
    pub fn all() -> &'static [Command] {
        COMMANDS
    }

    /// The one that `name` names, in any letter case.
    pub(crate) fn named(name: &str) -> Option<(&'static Key, &'static Command)> {
        static BY_NAME: LazyLock<BTreeMap<Key, &Command>> =
            LazyLock::new(|| COMMANDS.iter().map(|one| (Key::new(one.name), one)).collect());
        let found =
            BY_NAME.get_key_value(&Key::new(name.trim())).filter(|_| name.trim().is_ascii());
        found.map(|(key, command)| (key, *command))
    }

    /// What an order gives as its `command`.
    pub fn name(&self) -> &'static str {
        self.name
    }

    /// Whether it is the operator's to give, and no lord's.
    pub fn is_for_operator(&self) -> bool {
        self.for_operator
    }

    /// The JSON Schema of its own fields, and of the named types that those refer to.
    #[doc(hidden)]
    pub fn schema(&self) -> (Value, Vec<(String, Value)>) {
        described(self.schema)
    }

    /// The same for the fields that its reply has, beyond those of every reply, when it is accepted.
    #[doc(hidden)]
    pub fn reply_schema(&self) -> (Value, Vec<(String, Value)>) {
        described(self.reply_schema)
    }
}

const fn lord<T, R: Details>(name: &'static str) -> Command
where
    T: LordOrder<R> + DeserializeOwned + ToSchema + 'static,
{
    let parse = |fields: &Fields| Ok(Parsed::Lord(Arc::new(Replying::<T, R>::read(fields)?)));
    let (schema, reply_schema) = (schema_of::<T>, reply_schema_of::<R>);
    Command { name, for_operator: false, parse, schema, reply_schema }
}

const fn operator<T, R: Details>(name: &'static str) -> Command
where
    T: OperatorOrder<R> + DeserializeOwned + ToSchema + 'static,
{
    let parse = |fields: &Fields| Ok(Parsed::Operator(Arc::new(Replying::<T, R>::read(fields)?)));
    let (schema, reply_schema) = (schema_of::<T>, reply_schema_of::<R>);
    Command { name, for_operator: true, parse, schema, reply_schema }
}

fn described(describe: Describe) -> (Value, Vec<(String, Value)>) {
    let mut components = Vec::new();
    let schema = json!(describe(&mut components));
    (schema, components.into_iter().map(|(name, schema)| (name, json!(schema))).collect())
}

fn schema_of<T: ToSchema>(components: &mut Components) -> RefOr<Schema> {
    T::schemas(components);
    T::schema()
}

fn reply_schema_of<R: Details>(components: &mut Components) -> RefOr<Schema> {
    let mut schema = Object::new();
    R::describe(&mut schema, components, true);
    Schema::Object(schema).into()
}

/// An order whose reply is written out as it is decided, so that all orders can have one type.
#[derive(Debug)]
struct Replying<T, R>(T, PhantomData<fn() -> R>);

impl<T: DeserializeOwned, R> Replying<T, R> {
    fn read(fields: &Fields) -> Result<Self, Invalid> {
        Ok(Replying(fields.read::<T>()?, PhantomData))
    }
}

impl<T: LordOrder<R>, R: Details> LordOrder<Written> for Replying<T, R> {
    fn decide(&self, d: &mut Decision, lord: LordId) -> Result<Written, Refusal> {
        self.0.decide(d, lord).map(R::written)
    }

    fn is_open_on_leave(&self) -> bool {
        self.0.is_open_on_leave()
    }
}

impl<T: OperatorOrder<R>, R: Details> OperatorOrder<Written> for Replying<T, R> {
    fn decide(&self, d: &mut Decision) -> Result<Written, Refusal> {
        self.0.decide(d).map(R::written)
    }

    fn is_play(&self) -> bool {
        self.0.is_play()
    }
}
