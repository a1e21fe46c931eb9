//! The numbers by which events refer to things.

use serde::{Deserialize, Serialize};

/// A province, by its place in the map.
#[derive(Clone, Copy, Debug, PartialEq, Eq, PartialOrd, Ord, Hash, Serialize, Deserialize)]
pub struct ProvinceId(pub u32);

impl ProvinceId {
    /// Its place in a list of all provinces.
    pub fn index(self) -> usize {
        self.0 as usize
    }
}
