//! The ids that events carry. An id is never used twice.

use std::fmt;

use serde::de::Error as _;
use serde::{Deserialize, Deserializer, Serialize, Serializer};

use crate::base::Numbered;

/// Defines ids that are numbers in binary formats and `"army/3"` in text ones.
macro_rules! ids {
    ($($(#[$doc:meta])* $id:ident $word:literal;)*) => {$(
        $(#[$doc])*
        #[derive(Clone, Copy, Debug, Default, PartialEq, Eq, PartialOrd, Ord, Hash)]
        pub struct $id(pub(crate) u32);

        impl Numbered for $id {
            fn number(self) -> u128 {
                self.0.into()
            }
        }

        impl fmt::Display for $id {
            fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
                write!(f, "{}/{}", $word, self.0)
            }
        }

        impl Serialize for $id {
            fn serialize<S: Serializer>(&self, serializer: S) -> Result<S::Ok, S::Error> {
                if serializer.is_human_readable() {
                    serializer.collect_str(self)
                } else {
                    serializer.serialize_newtype_struct(stringify!($id), &self.0)
                }
            }
        }

        impl<'de> Deserialize<'de> for $id {
            fn deserialize<D: Deserializer<'de>>(deserializer: D) -> Result<$id, D::Error> {
                /// The stored form, under the name by which a reader can tell the kind of id.
                #[derive(Deserialize)]
                struct $id(u32);
                if deserializer.is_human_readable() {
                    read_id(deserializer, $word).map(Self)
                } else {
                    $id::deserialize(deserializer).map(|stored| Self(stored.0))
                }
            }
        }
    )*};
}

ids! {
    /// A lord.
    LordId "lord";
    /// A province: its place in the map.
    ProvinceId "province";
    /// A village.
    VillageId "village";
    /// A den, camp, old-realm castle or mine.
    SiteId "site";
    /// An army.
    ArmyId "army";
    /// A fort.
    FortId "fort";
    /// A commander.
    LeaderId "leader";
    /// A house.
    HouseId "house";
    /// A skirmish between two lords.
    MatchId "match";
}

fn read_id<'de, D: Deserializer<'de>>(deserializer: D, word: &str) -> Result<u32, D::Error> {
    let text = String::deserialize(deserializer)?;
    let number = text.strip_prefix(word).and_then(|rest| rest.strip_prefix('/')?.parse().ok());
    number.ok_or_else(|| D::Error::custom(format!("{text:?} is not an id such as \"{word}/1\"")))
}

impl ProvinceId {
    pub(crate) fn index(self) -> usize {
        self.0 as usize
    }
}

/// Defines [`Subject`] from its kinds: variant, id and the first part of its path.
macro_rules! subjects {
    ($($variant:ident($id:ident) $collection:literal;)*) => {
        /// Something with a name and a path, that a record can be about.
        #[derive(Clone, Copy, Debug, PartialEq, Eq, PartialOrd, Ord, Hash, Serialize, Deserialize)]
        #[serde(rename_all = "snake_case")]
        #[non_exhaustive]
        pub enum Subject {
            $(#[doc = concat!("One of the `", $collection, "`.")] $variant($id),)*
        }

        impl Subject {
            /// The first part of this subject's path, such as `armies`.
            pub fn collection(self) -> &'static str {
                match self { $(Subject::$variant(_) => $collection,)* }
            }

            /// Whether `word` is the first part of some subjects' paths, in any letter case.
            pub fn is_collection(word: &str) -> bool {
                [$($collection),*].iter().any(|collection| collection.eq_ignore_ascii_case(word))
            }

            pub(crate) fn number(self) -> u32 {
                match self { $(Subject::$variant(id) => id.0,)* }
            }

            /// The subject whose id is of the type called `id_type`, if that is a subject's id.
            #[inline(always)]
            pub(crate) fn maker(id_type: &str) -> Option<fn(u32) -> Subject> {
                match id_type {
                    $(stringify!($id) => Some(|number| Subject::$variant($id(number))),)*
                    _ => None,
                }
            }
        }

        impl fmt::Display for Subject {
            fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
                match self { $(Subject::$variant(id) => id.fmt(f),)* }
            }
        }

        $(impl From<$id> for Subject {
            fn from(id: $id) -> Subject {
                Subject::$variant(id)
            }
        }

        impl From<&$id> for Subject {
            fn from(id: &$id) -> Subject {
                Subject::$variant(*id)
            }
        })*
    };
}

subjects! {
    Lord(LordId) "lords";
    Province(ProvinceId) "provinces";
    Village(VillageId) "villages";
    Site(SiteId) "sites";
    Army(ArmyId) "armies";
    Fort(FortId) "forts";
    House(HouseId) "houses";
    Match(MatchId) "matches";
}
