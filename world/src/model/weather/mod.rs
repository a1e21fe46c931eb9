//! Weather, seasons and snow. They follow from the seed and the time, so they cost no records.

mod sky;

use holdfast_battle::field::Weather;

use self::sky::Sky;
use crate::model::{Force, World};
use crate::prelude::*;

impl World {
    /// The weather of a province: what a scenario fixed, or else the sky's, or else clear.
    pub(crate) fn weather(&self, province: ProvinceId, time: WorldTime) -> Weather {
        let fixed = self.provinces[province].weather;
        fixed.or_else(|| Some(self.sky()?.weather(province, time))).unwrap_or_default()
    }

    pub(crate) fn has_snow(&self, id: ProvinceId, time: WorldTime) -> bool {
        let province = &self.provinces[id];
        let fallen = || self.sky().is_some_and(|sky| sky.snow(id, time));
        province.snowbound || province.weather.map_or_else(fallen, |fixed| fixed == Weather::Winter)
    }

    pub(crate) fn sky(&self) -> Option<Sky<'_>> {
        let (rules, time, seed) = (&self.rules.weather, &self.rules.time, self.sky_seed);
        let sky = Sky { rules, map: &self.map, seed, turn: time.turn, month: time.month };
        self.forces.contains(&Force::Weather).then_some(sky)
    }
}
