//! The table of commands. A new order is a type that implements [`LordOrder`] or
//! [`OperatorOrder`], and one line in [`COMMANDS`].

use std::collections::BTreeMap;
use std::fmt::Debug;
use std::sync::{Arc, LazyLock};

use serde::de::DeserializeOwned;
use utoipa::openapi::{RefOr, Schema};

use crate::prelude::*;
use crate::rules::economy::{buildings, cancel, cards, carts, market, research, training};
use crate::rules::{
    self, LordOrder, OperatorOrder, castles, forts, houses, leave, lords, march, matches, raid,
    realm, scouting, season, siege, war,
};
use crate::text::Fields;

/// Every command, by the name that orders give.
pub(crate) const COMMANDS: &[Command] = &[
    lord::<training::Recruit>("recruit"),
    lord::<training::Dismiss>("dismiss"),
    lord::<buildings::Build>("build"),
    lord::<castles::Demolish>("demolish"),
    lord::<castles::Place>("place"),
    lord::<castles::Repair>("repair"),
    lord::<castles::Station>("station"),
    lord::<research::Research>("research"),
    lord::<cancel::Cancel>("cancel"),
    lord::<cards::PlayCard>("play_card"),
    lord::<market::Trade>("trade"),
    lord::<carts::SendCart>("cart"),
    lord::<march::March>("march"),
    lord::<march::Recall>("recall"),
    lord::<raid::Raid>("raid"),
    lord::<siege::Siege>("siege"),
    lord::<siege::Deploy>("deploy"),
    lord::<siege::Hold>("hold"),
    lord::<siege::Assault>("assault"),
    lord::<siege::Sally>("sally"),
    lord::<forts::BuildFort>("build_fort"),
    lord::<forts::UpgradeFort>("upgrade_fort"),
    lord::<forts::Garrison>("garrison"),
    lord::<forts::Withdraw>("withdraw"),
    lord::<forts::Drill>("drill"),
    lord::<forts::FormUp>("form_up"),
    lord::<forts::Storm>("storm"),
    lord::<forts::Starve>("starve"),
    lord::<scouting::Scout>("scout"),
    lord::<houses::FoundHouse>("found_house"),
    lord::<houses::Invite>("invite"),
    lord::<houses::JoinHouse>("join_house"),
    lord::<houses::LeaveHouse>("leave_house"),
    lord::<houses::Expel>("expel"),
    lord::<matches::Challenge>("challenge"),
    lord::<matches::AcceptChallenge>("accept_challenge"),
    lord::<matches::DeclineChallenge>("decline_challenge"),
    lord::<matches::Play>("play"),
    lord::<matches::Resign>("resign"),
    lord::<realm::EnterTournament>("enter_tournament"),
    lord::<lords::Resettle>("resettle"),
    lord::<leave::TakeLeave>("take_leave"),
    lord::<leave::EndLeave>("end_leave"),
    lord::<war::Split>("split"),
    lord::<war::Merge>("merge"),
    lord::<war::Arrange>("arrange"),
    lord::<war::Promote>("promote"),
    lord::<war::GrantTitle>("grant_title"),
    lord::<war::ForcedMarch>("forced_march"),
    lord::<war::DigIn>("dig_in"),
    lord::<war::OfferRansom>("offer_ransom"),
    lord::<war::AcceptRansom>("accept_ransom"),
    lord::<war::DeclineRansom>("decline_ransom"),
    lord::<war::WithdrawRansom>("withdraw_ransom"),
    lord::<war::ReleasePrisoners>("release_prisoners"),
    // The operator's.
    operator::<lords::Join>("join"),
    operator::<rules::operator::Grant>("grant"),
    operator::<rules::operator::Ban>("ban"),
    operator::<rules::operator::Unban>("unban"),
    operator::<rules::operator::Rename>("rename"),
    operator::<rules::operator::HandToBot>("hand_to_bot"),
    operator::<rules::operator::HandBack>("hand_back"),
    operator::<rules::operator::SetRules>("set_rules"),
    operator::<season::ExtendSeason>("extend_season"),
    operator::<season::EndSeason>("end_season"),
    operator::<realm::RealmEvent>("realm_event"),
    operator::<rules::operator::NewToken>("new_token"),
    operator::<rules::operator::RevokeTokens>("revoke_tokens"),
    operator::<rules::operator::NewOperatorToken>("new_operator_token"),
    operator::<rules::operator::SetSpeed>("set_speed"),
    operator::<rules::operator::Pause>("pause"),
    operator::<rules::operator::Resume>("resume"),
    operator::<rules::operator::SkipTimer>("skip_timer"),
];

#[derive(Clone, Debug)]
pub(crate) enum Parsed {
    Lord(Arc<dyn LordOrder>),
    Operator(Arc<dyn OperatorOrder>),
}

/// Schemas by name, as OpenAPI lists its components.
type Components = Vec<(String, RefOr<Schema>)>;

/// One kind of order.
#[derive(Debug)]
pub struct Command {
    name: &'static str,
    for_operator: bool,
    pub(super) parse: fn(&Fields) -> Result<Parsed, Invalid>,
    schema: fn(&mut Components) -> RefOr<Schema>,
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
        let mut components = Vec::new();
        let schema = json!((self.schema)(&mut components));
        (schema, components.into_iter().map(|(name, schema)| (name, json!(schema))).collect())
    }
}

const fn lord<T>(name: &'static str) -> Command
where
    T: LordOrder + DeserializeOwned + ToSchema + 'static,
{
    let parse = |fields: &Fields| Ok(Parsed::Lord(Arc::new(fields.read::<T>()?)));
    Command { name, for_operator: false, parse, schema: schema_of::<T> }
}

const fn operator<T>(name: &'static str) -> Command
where
    T: OperatorOrder + DeserializeOwned + ToSchema + 'static,
{
    let parse = |fields: &Fields| Ok(Parsed::Operator(Arc::new(fields.read::<T>()?)));
    Command { name, for_operator: true, parse, schema: schema_of::<T> }
}

fn schema_of<T: ToSchema>(components: &mut Components) -> RefOr<Schema> {
    T::schemas(components);
    T::schema()
}
