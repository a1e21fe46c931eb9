//! Weather as a function of seed, place and time.
//!
//! In each spell every province has a random pressure. A province takes its weather from whichever
//! of itself and its neighbours has the highest: either a new front born there, or what that
//! province had in the spell before. Neighbours often share that source, so weather comes in
//! patches that grow and drift. Reading it follows the sources back to the front's birth, a few
//! steps on average, so nothing is stored.

use holdfast_battle::Fixed;
use holdfast_battle::field::Weather;

use crate::base::{ProvinceId, Span, WorldTime};
use crate::map::Map;
use crate::ruleset::{Season, WeatherRules};

pub(crate) struct Sky<'a> {
    pub rules: &'a WeatherRules,
    pub map: &'a Map,
    /// The world's weather seed.
    pub seed: u64,
    pub turn: Span,
    pub month: Span,
}

impl<'a> Sky<'a> {
    pub fn season(&self, time: WorldTime) -> &'a Season {
        self.rules.season(time.millis() / self.month.millis())
    }

    pub fn weather(&self, province: ProvinceId, time: WorldTime) -> Weather {
        self.in_spell(province, self.spell(time))
    }

    /// The weather stays the same for as long as this number does.
    pub fn spell(&self, time: WorldTime) -> u64 {
        time.millis() / self.spell_millis()
    }

    /// For most of the year no front can have brought snow anywhere.
    pub fn may_have_snowed(&self, time: WorldTime) -> bool {
        let now = self.spell(time);
        let oldest =
            now.saturating_sub((self.rules.snow_lingers + self.rules.longest_front).into());
        let months = oldest * self.spell_millis() / self.month.millis()
            ..=time.millis() / self.month.millis();
        let is_brief = months.end() - months.start() < 12;
        !is_brief || months.into_iter().any(|month| self.rules.season(month).can_snow())
    }

    pub fn snow(&self, province: ProvinceId, time: WorldTime) -> bool {
        let now = self.spell(time);
        (now.saturating_sub(self.rules.snow_lingers.into())..=now)
            .any(|spell| self.in_spell(province, spell) == Weather::Winter)
    }

    /// When the spell or the month of `time` ends, whichever is sooner.
    pub fn next_change(&self, time: WorldTime) -> WorldTime {
        let next = |length: u64| (time.millis() / length + 1) * length;
        WorldTime::from_millis(next(self.spell_millis()).min(next(self.month.millis())))
    }

    fn spell_millis(&self) -> u64 {
        self.turn.times(self.rules.spell_turns.into()).millis()
    }

    fn in_spell(&self, mut province: ProvinceId, mut spell: u64) -> Weather {
        let earliest = spell.saturating_sub(u64::from(self.rules.longest_front) - 1);
        loop {
            let (pressure, source) = self.source(province, spell);
            let word = mix(pressure);
            let is_new = ((word % Fixed::SCALE as u64) as i64) < self.rules.new_front.millionths();
            if is_new || spell == earliest {
                return self
                    .season(WorldTime::from_millis(spell * self.spell_millis()))
                    .draw(mix(word));
            }
            (province, spell) = (source, spell - 1);
        }
    }

    /// The highest pressure in and around `province`, and where it is.
    fn source(&self, province: ProvinceId, spell: u64) -> (u64, ProvinceId) {
        let start = mix(self.seed ^ mix(spell));
        // Keyed by name, so that the same land has the same weather however it is numbered.
        let pressure = |id| {
            let name = self.map.land(id).name.as_str().as_bytes();
            let stir = |state, bytes: &[u8]| {
                mix(state ^ bytes.iter().fold(0, |word, &byte| word << 8 | u64::from(byte)))
            };
            (name.chunks(8).fold(start, stir), id)
        };
        let neighbours = self.map.land(province).links.iter().map(|link| pressure(link.to));
        neighbours.fold(pressure(province), Ord::max)
    }
}

/// One step of SplitMix64. A route reads the weather of thousands of provinces, which is too many
/// to start a stream of dice for each.
fn mix(state: u64) -> u64 {
    let word = state.wrapping_add(0x9e37_79b9_7f4a_7c15);
    let word = (word ^ (word >> 30)).wrapping_mul(0xbf58_476d_1ce4_e5b9);
    let word = (word ^ (word >> 27)).wrapping_mul(0x94d0_49bb_1331_11eb);
    word ^ (word >> 31)
}

#[cfg(test)]
mod tests {
    use std::collections::BTreeMap;

    use super::*;
    use crate::base::Name;
    use crate::map::{Land, Link, Terrain};
    use crate::ruleset::Ruleset;

    const SIDE: u32 = 30;

    fn rules() -> WeatherRules {
        Ruleset::default().weather.clone()
    }

    /// A wrapped grid, with each province linked to the next one and the one below.
    fn grid() -> Map {
        let link = |to| Link { to: ProvinceId(to % (SIDE * SIDE)), road: false, river: false };
        let land = |id| Land {
            name: Name::new(&format!("Province {id}")).unwrap(),
            terrain: Terrain::Plains,
            x: 0,
            y: 0,
            links: vec![link(id + 1), link(id + SIDE)],
        };
        Map::new((0..SIDE * SIDE).map(land).collect())
    }

    fn sky<'a>(rules: &'a WeatherRules, map: &'a Map) -> Sky<'a> {
        Sky { rules, map, seed: 1, turn: Span::HOUR, month: Span::HOUR.times(6) }
    }

    fn hour(hour: u64) -> WorldTime {
        WorldTime::ZERO + Span::HOUR.times(hour)
    }

    /// The percentage of provinces, over the given hour of ten years, for which `holds`.
    fn percent(at: u64, holds: impl Fn(u32, u64) -> bool) -> u32 {
        let samples = (0..10).flat_map(|year| (0..SIDE * SIDE).map(move |id| (id, year * 72 + at)));
        samples.filter(|&(id, hour)| holds(id, hour)).count() as u32 * 10 / (SIDE * SIDE)
    }

    #[test]
    fn mixing_gives_the_published_splitmix_words() {
        assert_eq!(mix(0), 0xe220_a839_7b1d_cdaf);
        assert_eq!(mix(0x9e37_79b9_7f4a_7c15), 0x6e78_9e6a_a1b9_65f4);
    }

    /// Hours 35 and 71 end summer and winter, so every front then was born in that season.
    #[test]
    fn each_season_keeps_its_odds() {
        let (rules, map) = (rules(), grid());
        let sky = sky(&rules, &map);
        let share = |at, kind| percent(at, |id, at| sky.weather(ProvinceId(id), hour(at)) == kind);
        assert!(share(35, Weather::Clear).abs_diff(80) <= 4);
        assert!(share(71, Weather::Winter).abs_diff(45) <= 4);
        assert_eq!(percent(35, |id, at| sky.snow(ProvinceId(id), hour(at))), 0);
    }

    /// Unrelated autumn weathers agree 0.4² + 0.3² + 0.3² = 34% of the time. Neighbours share their
    /// source 2 times in 8, so they agree at least 25% + 75% x 34% = 50%. A province's weather
    /// passes to a given neighbour 1/5 x 3/4 of the time, which makes 15% + 85% x 34% = 44%.
    #[test]
    fn weather_spreads_to_neighbours_and_not_across_the_map() {
        let (rules, map) = (rules(), grid());
        let sky = sky(&rules, &map);
        let at = |id, at| sky.weather(ProvinceId(id % (SIDE * SIDE)), hour(at));
        let agree = |step, later| percent(52, |id, now| at(id, now) == at(id + step, now + later));
        assert!(agree(1, 0) >= 50 - 4);
        assert!(agree(1, 1) >= 44 - 4);
        assert!(agree(15 * SIDE + 15, 0).abs_diff(34) <= 4);
    }

    #[test]
    fn snow_lies_for_one_spell_after_winter_weather() {
        let (rules, map) = (rules(), grid());
        let sky = sky(&rules, &map);
        let mut seen = BTreeMap::new();
        for id in map.ids() {
            let wintry = [60, 61].map(|at| sky.weather(id, hour(at)) == Weather::Winter);
            seen.entry(wintry).or_insert_with(Vec::new).push(sky.snow(id, hour(61)));
        }
        assert_eq!(seen.len(), 4);
        for (wintry, snows) in seen {
            assert!(snows.iter().all(|&snow| snow == (wintry != [false, false])), "{wintry:?}");
        }
    }
}
