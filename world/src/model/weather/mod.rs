//! Weather, seasons and snow. They follow from the seed and the time, so they cost no records.

mod sky;
mod snowfall;

use holdfast_battle::field::Weather;

use self::sky::Sky;
use crate::model::provinces::Province;
use crate::model::{Force, World};
use crate::prelude::*;

impl World {
    /// The weather of a province: what a scenario fixed, or else the sky's, or else clear.
    pub(crate) fn weather(&self, province: ProvinceId, time: WorldTime) -> Weather {
        let fixed = self.provinces[province].weather;
        fixed.or_else(|| Some(self.sky()?.weather(province, time))).unwrap_or_default()
    }

    /// Whether that is winter weather, which for most of the year needs no look at the sky.
    pub(crate) fn is_wintry(&self, province: ProvinceId, time: WorldTime) -> bool {
        let may_be = self.provinces[province].weather.is_some()
            || self.sky().is_some_and(|sky| sky.may_have_snowed(time));
        may_be && self.weather(province, time) == Weather::Winter
    }

    pub(crate) fn has_snow(&self, id: ProvinceId, time: WorldTime) -> bool {
        self.snow_at(time)(id, &self.provinces[id])
    }

    /// Says of any number of provinces whether they lie under snow at `time`.
    pub(crate) fn snow_at(&self, time: WorldTime) -> impl Fn(ProvinceId, &Province) -> bool {
        let sky = self.sky().filter(|sky| sky.may_have_snowed(time));
        move |id, province| {
            let fallen = || sky.as_ref().is_some_and(|sky| snowfall::lies(self, sky, id, time));
            province.snowbound || province.weather.map_or_else(fallen, |it| it == Weather::Winter)
        }
    }

    pub(crate) fn sky(&self) -> Option<Sky<'_>> {
        let (rules, time, seed) = (&self.rules.weather, &self.rules.time, self.sky_seed);
        let sky = Sky { rules, map: &self.map, seed, turn: time.turn, month: time.month };
        self.forces.contains(&Force::Weather).then_some(sky)
    }
}
