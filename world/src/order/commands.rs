//! The table of commands. A new order is a type that implements one of the two traits here, and
//! one line in [`COMMANDS`].

use std::collections::BTreeMap;
use std::fmt::Debug;
use std::sync::{Arc, LazyLock};

use serde::de::DeserializeOwned;
use utoipa::openapi::{RefOr, Schema};

use crate::prelude::*;
use crate::text::Fields;

/// Every command, by the name that orders give.
pub(crate) const COMMANDS: &[Command] = &[
    lord::<crate::economy::training::Recruit>("recruit"),
    lord::<crate::economy::training::Dismiss>("dismiss"),
    lord::<crate::economy::buildings::Build>("build"),
    lord::<crate::economy::buildings::Demolish>("demolish"),
    lord::<crate::castles::Place>("place"),
    lord::<crate::castles::Repair>("repair"),
    lord::<crate::castles::Station>("station"),
    lord::<crate::economy::research::Research>("research"),
    lord::<crate::economy::works::Cancel>("cancel"),
    lord::<crate::economy::cards::PlayCard>("play_card"),
    lord::<crate::economy::market::Trade>("trade"),
    lord::<crate::economy::carts::SendCart>("cart"),
    lord::<crate::march::March>("march"),
    lord::<crate::march::Recall>("recall"),
    lord::<crate::raid::Raid>("raid"),
    lord::<crate::siege::Siege>("siege"),
    lord::<crate::siege::Deploy>("deploy"),
    lord::<crate::siege::Hold>("hold"),
    lord::<crate::siege::Assault>("assault"),
    lord::<crate::siege::Sally>("sally"),
    lord::<crate::forts::BuildFort>("build_fort"),
    lord::<crate::forts::UpgradeFort>("upgrade_fort"),
    lord::<crate::forts::Garrison>("garrison"),
    lord::<crate::forts::Withdraw>("withdraw"),
    lord::<crate::forts::Drill>("drill"),
    lord::<crate::forts::FormUp>("form_up"),
    lord::<crate::forts::Storm>("storm"),
    lord::<crate::forts::Starve>("starve"),
    lord::<crate::scouting::Scout>("scout"),
    lord::<crate::houses::FoundHouse>("found_house"),
    lord::<crate::houses::Invite>("invite"),
    lord::<crate::houses::JoinHouse>("join_house"),
    lord::<crate::houses::LeaveHouse>("leave_house"),
    lord::<crate::houses::Expel>("expel"),
    lord::<crate::matches::Challenge>("challenge"),
    lord::<crate::matches::AcceptChallenge>("accept_challenge"),
    lord::<crate::matches::DeclineChallenge>("decline_challenge"),
    lord::<crate::matches::Play>("play"),
    lord::<crate::matches::Resign>("resign"),
    lord::<crate::realm::EnterTournament>("enter_tournament"),
    lord::<crate::lords::Resettle>("resettle"),
    lord::<crate::war::Split>("split"),
    lord::<crate::war::Merge>("merge"),
    lord::<crate::war::Arrange>("arrange"),
    lord::<crate::war::Promote>("promote"),
    lord::<crate::war::GrantTitle>("grant_title"),
    lord::<crate::war::ForcedMarch>("forced_march"),
    lord::<crate::war::DigIn>("dig_in"),
    lord::<crate::war::OfferRansom>("offer_ransom"),
    lord::<crate::war::AcceptRansom>("accept_ransom"),
    lord::<crate::war::DeclineRansom>("decline_ransom"),
    lord::<crate::war::WithdrawRansom>("withdraw_ransom"),
    lord::<crate::war::ReleasePrisoners>("release_prisoners"),
    // The operator's.
    operator::<crate::lords::Join>("join"),
    operator::<crate::operator::Grant>("grant"),
    operator::<crate::lords::Ban>("ban"),
    operator::<crate::lords::Unban>("unban"),
    operator::<crate::ruleset::SetRules>("set_rules"),
    operator::<crate::realm::RealmEvent>("realm_event"),
    operator::<crate::operator::NewToken>("new_token"),
    operator::<crate::revocation::RevokeTokens>("revoke_tokens"),
    operator::<crate::revocation::NewOperatorToken>("new_operator_token"),
    operator::<crate::operator::SetSpeed>("set_speed"),
    operator::<crate::operator::Pause>("pause"),
    operator::<crate::operator::Resume>("resume"),
    operator::<crate::operator::SkipTimer>("skip_timer"),
];

/// An order that a lord gives. On a refusal, whatever it had emitted is dropped.
pub(crate) trait LordOrder: Debug + Send + Sync {
    fn decide(&self, d: &mut Decision, lord: LordId) -> Result<(), Refusal>;
}

/// An order that only the operator gives.
pub(crate) trait OperatorOrder: Debug + Send + Sync {
    fn decide(&self, d: &mut Decision) -> Result<(), Refusal>;
}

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
    pub(super) fn named(name: &str) -> Option<(&'static Key, &'static Command)> {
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
