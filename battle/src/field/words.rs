//! The closed vocabularies of the field rules.

use std::fmt;

use serde::{Deserialize, Serialize};
use utoipa::ToSchema;

macro_rules! words {
    (
        $(#[$meta:meta])* $name:ident as $schema:ident
        { $($(#[$doc:meta])* $variant:ident = $word:literal,)+ }
    ) => {
        $(#[$meta])*
        #[derive(Clone, Copy, Debug, PartialEq, Eq, PartialOrd, Ord, Serialize, Deserialize)]
        #[derive(ToSchema)]
        #[schema(as = $schema, rename_all = "snake_case")]
        pub enum $name {
            $($(#[$doc])* #[serde(rename = $word)] $variant,)+
        }

        impl fmt::Display for $name {
            fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
                f.pad(match self { $($name::$variant => $word,)+ })
            }
        }
    };
}

words! {
    /// The arm that a unit belongs to.
    Class as FieldClass {
        /// Foot soldiers.
        Infantry = "infantry",
        /// Bowmen.
        Archer = "archer",
        /// Horsemen.
        Cavalry = "cavalry",
    }
}

words! {
    /// The ground that a battle is fought on.
    #[derive(Default)]
    Terrain as FieldTerrain {
        /// Open ground, which favours cavalry.
        #[default]
        Plains = "plains",
        /// High ground, which favours defending infantry.
        Hills = "hills",
        /// Woods, which favour defending archers.
        Forest = "forest",
        /// Broken ground.
        Mixed = "mixed",
    }
}

words! {
    /// The weather over a battle.
    #[derive(Default)]
    Weather as FieldWeather {
        /// Hinders nobody.
        #[default]
        Clear = "clear",
        /// Hinders archers.
        Windy = "windy",
        /// Hinders everyone.
        Storming = "storming",
        /// Hinders everyone most.
        Winter = "winter",
    }
}

words! {
    /// The state of a company, from best to worst.
    Condition as FieldCondition {
        /// Fighting at full effect.
        Ready = "ready",
        /// Fighting at a penalty.
        Disrupted = "disrupted",
        /// Still on the field, but no longer striking.
        Routed = "routed",
        /// Gone from the field, with its men.
        Fled = "fled",
        /// Taken whole, having fled with nowhere to go.
        Captured = "captured",
        /// Out of men.
        Destroyed = "destroyed",
    }
}

impl Condition {
    pub(super) fn fights(self) -> bool {
        self < Condition::Routed
    }

    pub(super) fn on_field(self) -> bool {
        self <= Condition::Routed
    }

    /// The condition after a failed morale check.
    pub(super) fn worsened(self) -> Condition {
        match self {
            Condition::Ready => Condition::Disrupted,
            Condition::Disrupted => Condition::Routed,
            Condition::Routed => Condition::Fled,
            gone => gone,
        }
    }
}
