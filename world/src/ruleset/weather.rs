//! The ruleset's `[weather]` table.

use holdfast_battle::field::Weather;

use super::Ruleset;
use crate::prelude::*;

/// How weather comes and goes.
#[derive(Clone, Debug, Deserialize, ToSchema)]
#[serde(deny_unknown_fields)]
pub(crate) struct WeatherRules {
    /// Turns between changes of weather.
    pub spell_turns: u32,
    /// The chance that a spell brings new weather instead of a neighbour's last.
    pub new_front: Fixed,
    /// Spells after which weather has always changed.
    pub longest_front: u32,
    /// Spells for which snow lies after winter weather has passed.
    pub snow_lingers: u32,
    /// The year, from the founding.
    pub seasons: Vec<Season>,
}

/// A time of year, with a weight for each weather that a new front may bring.
#[derive(Clone, Debug, Default, Deserialize, ToSchema)]
#[serde(deny_unknown_fields, default)]
#[schema(as = TimeOfYear)]
pub(crate) struct Season {
    /// What it is called.
    pub name: Key,
    /// How long it lasts.
    pub months: u32,
    clear: u32,
    windy: u32,
    storming: u32,
    winter: u32,
}

impl Season {
    fn weights(&self) -> [(Weather, u64); 4] {
        [
            (Weather::Clear, self.clear.into()),
            (Weather::Windy, self.windy.into()),
            (Weather::Storming, self.storming.into()),
            (Weather::Winter, self.winter.into()),
        ]
    }

    fn total_weight(&self) -> u64 {
        self.weights().iter().map(|(_, weight)| weight).sum()
    }

    pub fn can_snow(&self) -> bool {
        self.winter > 0
    }

    /// The weather that a random `word` brings in this season.
    pub fn draw(&self, word: u64) -> Weather {
        let mut place = word % self.total_weight();
        for (weather, weight) in self.weights() {
            if place < weight {
                return weather;
            }
            place -= weight;
        }
        Weather::Clear
    }
}

impl WeatherRules {
    pub(crate) fn check(&self, _: &Ruleset) -> Result<(), Invalid> {
        within("spell_turns", self.spell_turns, 1..=10_000)?;
        within("new_front", self.new_front, Fixed::ZERO..=Fixed::ONE)?;
        within("longest_front", self.longest_front, 1..=100)?;
        within("snow_lingers", self.snow_lingers, 0..=10)?;
        if !(1..=24).contains(&self.seasons.len()) {
            return Err(Invalid::new("seasons", "a year needs 1 to 24 seasons"));
        }
        for (place, season) in self.seasons.iter().enumerate() {
            within(format_args!("seasons.{place}.months"), season.months, 1..=10_000)?;
            if season.total_weight() == 0 {
                let message = "give a weight to one of clear, windy, storming and winter";
                return Err(Invalid::new(format!("seasons.{place}"), message));
            }
        }
        Ok(())
    }

    /// The season once `months` whole months have passed.
    pub fn season(&self, months: u64) -> &Season {
        let year: u64 = self.seasons.iter().map(|season| u64::from(season.months)).sum();
        let mut month = months % year;
        for season in &self.seasons {
            match month.checked_sub(season.months.into()) {
                Some(later) => month = later,
                None => return season,
            }
        }
        &self.seasons[0]
    }
}
