//! The four engines behind one set of types.

use std::fmt;

use holdfast_battle::{castle, field, fort, skirmish};

use crate::prelude::*;
use crate::ruleset::Ruleset;
use crate::text;

/// Defines the types here from each engine's variant and its module, which is also its name.
macro_rules! engines {
    ($($variant:ident $engine:ident),*) => {
        /// One of the sets of battle rules.
        #[derive(Clone, Copy, Debug, PartialEq, Eq, PartialOrd, Ord, Serialize, Deserialize, ToSchema)]
        #[serde(rename_all = "snake_case")]
        #[non_exhaustive]
        pub enum Engine {
            $(#[doc = concat!("The ", stringify!($engine), " engine.")] $variant,)*
        }

        impl Engine {
            /// Every engine.
            pub const ALL: &[Engine] = &[$(Engine::$variant),*];

            /// Its name in files, such as `castle`.
            pub fn name(self) -> &'static str {
                match self { $(Engine::$variant => stringify!($engine),)* }
            }
        }

        /// What a battle starts from. It serializes as the keys of a set-up file.
        #[derive(Clone, Debug, PartialEq, Serialize)]
        #[serde(tag = "engine", rename_all = "snake_case")]
        #[non_exhaustive]
        pub enum Setup {
            $(#[doc(hidden)] $variant($engine::Setup),)*
        }

        /// How a battle came out. It serializes as its engine's result.
        #[derive(Clone, Debug, PartialEq, Serialize)]
        #[serde(untagged)]
        #[non_exhaustive]
        pub enum Outcome {
            $(#[doc(hidden)] $variant($engine::Outcome),)*
        }

        /// All that happened in a battle. It serializes as its engine's replay, with `engine`.
        #[derive(Clone, Debug, PartialEq, Serialize, ToSchema)]
        #[schema(as = EngineReplay)]
        #[serde(tag = "engine", rename_all = "snake_case")]
        #[non_exhaustive]
        pub enum Replay {
            $(#[doc(hidden)] $variant(Box<$engine::Replay>),)*
        }

        /// A set-up and its outcome, as they are stored.
        #[derive(Clone, Debug, PartialEq, Serialize, Deserialize)]
        #[serde(rename_all = "snake_case")]
        pub(crate) enum Fight {
            $($variant(Box<($engine::Setup, $engine::Outcome)>),)*
        }

        impl Setup {
            /// Reads the keys of a set-up file, other than `rules`, `expect`, `seed` and `runs`.
            pub fn read(written: &Value) -> Result<Setup, Invalid> {
                #[derive(Deserialize)]
                #[serde(rename_all = "snake_case")]
                enum Written { $($variant($engine::Setup),)* }
                Ok(match text::read_tagged(written, &["engine"])? {
                    $(Written::$variant(setup) => Setup::$variant(setup),)*
                })
            }

            /// The engine that it is for.
            pub fn engine(&self) -> Engine {
                match self { $(Setup::$variant(_) => Engine::$variant,)* }
            }

            /// Fights the battle. The same rules and seed always give the same outcome.
            pub fn fight(&self, rules: &Ruleset, seed: u64) -> Result<Outcome, Invalid> {
                match self {
                    $(Setup::$variant(setup) => {
                        $engine::fight(&rules.$engine, setup, seed).map(Outcome::$variant)
                    })*
                }
            }

            /// Fights the same battle as [`Setup::fight`], and keeps all that happened.
            pub fn replay(&self, rules: &Ruleset, seed: u64) -> Result<Replay, Invalid> {
                match self {
                    $(Setup::$variant(setup) => $engine::replay(&rules.$engine, setup, seed)
                        .map(|replay| Replay::$variant(Box::new(replay))),)*
                }
            }
        }

        impl Outcome {
            /// Who won.
            pub fn winner(&self) -> Side {
                match self { $(Outcome::$variant(outcome) => outcome.winner,)* }
            }
        }

        impl Replay {
            /// How the battle came out.
            pub fn outcome(&self) -> Outcome {
                match self { $(Replay::$variant(r) => Outcome::$variant(r.outcome.clone()),)* }
            }

            /// The battle told step by step, for people.
            pub fn report(&self) -> String {
                match self { $(Replay::$variant(replay) => replay.report(),)* }
            }
        }

        impl Fight {
            pub(super) fn engine(&self) -> Engine {
                match self { $(Fight::$variant(_) => Engine::$variant,)* }
            }

            pub(super) fn setup(&self) -> Setup {
                match self { $(Fight::$variant(fought) => Setup::$variant(fought.0.clone()),)* }
            }

            pub(super) fn outcome(&self) -> Outcome {
                match self { $(Fight::$variant(fought) => Outcome::$variant(fought.1.clone()),)* }
            }

            pub(super) fn winner(&self) -> Side {
                match self { $(Fight::$variant(fought) => fought.1.winner,)* }
            }
        }

        $(impl From<($engine::Setup, $engine::Outcome)> for Fight {
            fn from(fought: ($engine::Setup, $engine::Outcome)) -> Fight {
                Fight::$variant(Box::new(fought))
            }
        })*
    };
}

engines!(Castle castle, Field field, Fort fort, Skirmish skirmish);

impl fmt::Display for Engine {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        f.pad(self.name())
    }
}
