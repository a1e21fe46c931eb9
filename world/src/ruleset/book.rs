//! The tables of a ruleset, each read into its own type.

use std::collections::BTreeMap;

use holdfast_battle::{castle, field, fort, skirmish};
use serde::de::DeserializeOwned;

use super::catalogue::Catalogue;
use super::schemas::TableSchema;
use super::units::Unit;
use super::{
    Ruleset, bots, economy, forts, goods, masonry, raids, realm, research, season, sites, villages,
    war, weather,
};
use crate::map::{GeneratorRules, MovementRules};
use crate::prelude::*;
use crate::text;

/// Defines [`Book`] from the world's tables. Each type has `check(&self, &Ruleset)`, whose errors
/// have keys within that table.
macro_rules! tables {
    ($($table:ident: $rules:ty,)*) => {
        /// What a [`Ruleset`] holds.
        pub struct Book {
            pub(super) json: Value,
            /// The ruleset as it is stored.
            pub(super) text: String,
            pub(super) edition: u32,
            pub(crate) units: BTreeMap<Key, Unit>,
            pub(crate) movement: MovementRules,
            pub(crate) generator: GeneratorRules,
            pub(crate) castle: castle::Rules,
            pub(crate) field: field::Rules,
            pub(crate) fort: fort::Rules,
            pub(crate) skirmish: skirmish::Rules,
            /// Each of `bots.styles`, merged over `[bots]`.
            pub(crate) styles: Vec<(Key, bots::BotRules)>,
            $(pub(crate) $table: $rules,)*
        }

        impl Book {
            pub(super) fn read(json: Value, text: String) -> Result<Book, Invalid> {
                refuse_other_tables(&json)?;
                let units: BTreeMap<Key, Unit> = table(&json, "units")?;
                Ok(Book {
                    edition: table(&json, "edition")?,
                    movement: table(&json, "movement")?,
                    generator: table(&json, "generator")?,
                    castle: castle::Rules::new(
                        table(&json, "castle")?,
                        blocks(&units, |unit| &unit.castle),
                        table(&json, "pieces")?,
                        table(&json, "layouts")?,
                    )?,
                    field: research::in_the_field(
                        field::Rules::new(table(&json, "field")?, blocks(&units, |u| &u.field))?,
                        &table(&json, "research")?,
                        &units,
                    ),
                    fort: fort::Rules::new(table(&json, "fort")?, fort_blocks(&json, &units)?)?,
                    skirmish: skirmish::Rules::new(table(&json, "skirmish")?)?,
                    $($table: table(&json, stringify!($table))?,)*
                    styles: bots::styles(&json["bots"]).map_err(|fault| fault.under("bots"))?,
                    units,
                    json,
                    text,
                })
            }
        }

        /// Every key at the top of a ruleset.
        pub(super) const TABLES: &[TableSchema] = &[
            TableSchema::of::<u32>("edition"),
            TableSchema::of::<Catalogue<Unit>>("units"),
            TableSchema::of::<MovementRules>("movement"),
            TableSchema::of::<GeneratorRules>("generator"),
            TableSchema::of::<Catalogue<castle::Piece>>("pieces"),
            TableSchema::of::<Catalogue<castle::Layout>>("layouts"),
            TableSchema::of::<castle::Tuning>("castle"),
            TableSchema::of::<field::Tuning>("field"),
            TableSchema::of::<fort::Tuning>("fort"),
            TableSchema::of::<skirmish::Tuning>("skirmish"),
            $(TableSchema::of::<$rules>(stringify!($table)),)*
        ];

        impl Ruleset {
            pub(super) fn check(&self) -> Result<(), Invalid> {
                if self.castle.layout(&masonry::BARE_KEEP).is_none() {
                    let message = "a village with no castle of its own has this: it cannot be removed";
                    return Err(Invalid::new("layouts.bare_keep", message));
                }
                self.movement.check()?;
                self.generator.check()?;
                skirmish::Match::new(&self.skirmish, &Default::default(), 0)?;
                for (name, unit) in &self.units {
                    unit.check(self).map_err(|fault| fault.under(format_args!("units.{name}")))?;
                }
                $(self.$table.check(self).map_err(|fault| fault.under(stringify!($table)))?;)*
                Ok(())
            }
        }
    };
}

tables! {
    time: TimeRules,
    goods: goods::Goods,
    village: villages::VillageRules,
    buildings: villages::BuildingKinds,
    upkeep: villages::UpkeepRules,
    market: economy::MarketRules,
    carts: economy::CartRules,
    research: research::Topics,
    cards: economy::Cards,
    masonry: masonry::MasonryRules,
    start: villages::StartRules,
    sites: sites::SiteKinds,
    raid: raids::RaidRules,
    siege: raids::SiegeRules,
    weather: weather::WeatherRules,
    supply: war::SupplyRules,
    forts: forts::FortRules,
    lords: realm::LordRules,
    houses: realm::HouseRules,
    scouting: war::ScoutRules,
    matches: realm::MatchRules,
    realm: realm::RealmRules,
    season: season::SeasonRules,
    leave: season::LeaveRules,
    war: war::WarRules,
    bots: bots::BotRules,
}

/// The `[time]` table.
#[derive(Clone, Debug, Deserialize, ToSchema)]
#[serde(deny_unknown_fields)]
pub(crate) struct TimeRules {
    pub turn: Span,
    pub month: Span,
}

impl TimeRules {
    pub fn check(&self, _: &Ruleset) -> Result<(), Invalid> {
        within("turn", self.turn, Span::SECOND..=Span::DAY.times(365))?;
        within("month", self.month, Span::SECOND..=Span::DAY.times(365))
    }
}

fn table<T: DeserializeOwned>(json: &Value, name: &str) -> Result<T, Invalid> {
    text::read(&json[name]).map_err(|fault| fault.under(name))
}

fn blocks<T: Clone>(units: &BTreeMap<Key, Unit>, of: fn(&Unit) -> &Option<T>) -> BTreeMap<Key, T> {
    units.iter().filter_map(|(name, unit)| Some((name.clone(), of(unit).clone()?))).collect()
}

/// Any army can come to a fort, so every unit has a block for it.
fn fort_blocks(
    json: &Value,
    units: &BTreeMap<Key, Unit>,
) -> Result<BTreeMap<Key, fort::Unit>, Invalid> {
    let other = table::<forts::FortRules>(json, "forts")?.other_units;
    Ok(units.iter().map(|(name, unit)| (name.clone(), unit.fort.unwrap_or(other))).collect())
}

fn refuse_other_tables(json: &Value) -> Result<(), Invalid> {
    let known: Vec<&str> = TABLES.iter().map(|table| table.name).collect();
    let mut written = json.as_object().into_iter().flat_map(|tables| tables.keys());
    match written.find(|key| !known.contains(&key.as_str())) {
        Some(key) => Err(Invalid::unknown(key.as_str(), "key", key, known)),
        None => Ok(()),
    }
}
