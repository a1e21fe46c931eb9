//! The numbers that shape a generated map.

use holdfast_battle::{Fixed, Invalid, within};
use serde::{Deserialize, Serialize};
use utoipa::ToSchema;

use crate::map::{PerTerrain, Terrain};

/// The ruleset's `[generator]` table.
#[derive(Clone, Debug, PartialEq, Serialize, Deserialize, ToSchema)]
#[serde(deny_unknown_fields)]
#[non_exhaustive]
pub struct GeneratorRules {
    /// The size of the map, sea included, for each seat.
    pub provinces_per_seat: u32,
    /// The land that a seat may have. Any other is cleared to the first of these.
    pub seat_terrains: Vec<Terrain>,
    /// Every seat but the first has an earlier one within this many steps.
    pub rival_steps: u32,
    /// Seats for later players, as a share of the founding lords.
    pub spare_seat_share: Fixed,
    /// There are never fewer spare seats.
    pub least_spare_seats: u32,
    /// The relative weight of each terrain.
    pub terrain: PerTerrain<u32>,
    /// Roughly how many provinces a region of one terrain is across.
    pub region_width: u32,
    /// The chance of a road from a seat to its nearest earlier seat, to the next nearest, and so on.
    pub road_chances: Vec<Fixed>,
    /// The chance that a river rises in a highland province.
    pub spring_chance: Fixed,
    /// The chance that a seat's camp is of outlaws and not bandits.
    pub outlaw_camp_chance: Fixed,
    /// Old-realm castles for each seat, as room allows.
    pub old_castles_per_seat: Fixed,
    /// Gold mines for each seat, as room allows.
    pub gold_mines_per_seat: Fixed,
}

impl GeneratorRules {
    /// Refuses values from which no map, or too vast a one, would come. Keys start with `generator.`.
    pub fn check(&self) -> Result<(), Invalid> {
        let faults = self
            .check_room()
            .and_then(|()| self.check_terrain())
            .and_then(|()| self.check_shares());
        faults.map_err(|fault| fault.under("generator"))
    }

    /// How many lords a world founded with `lords` can ever hold.
    pub fn seats_for(&self, lords: u32) -> u32 {
        let spare = u32::try_from(self.spare_seat_share.ceil_of(lords.into())).unwrap_or(u32::MAX);
        lords.saturating_add(spare.max(self.least_spare_seats))
    }

    fn check_room(&self) -> Result<(), Invalid> {
        within("provinces_per_seat", self.provinces_per_seat, 4..=12)?;
        within("rival_steps", self.rival_steps, 2..=6)?;
        within("least_spare_seats", self.least_spare_seats, 1..=super::MAX_LORDS)
    }

    fn check_terrain(&self) -> Result<(), Invalid> {
        within("region_width", self.region_width, 1..=100)?;
        for terrain in Terrain::ALL {
            within(format_args!("terrain.{terrain}"), self.terrain[terrain], 0..=1_000_000)?;
        }
        if self.terrain[Terrain::Sea] * 2 >= self.total_weight() {
            return Err(Invalid::new(
                "terrain",
                "the other terrains must together weigh more than sea",
            ));
        }
        if self.seat_terrains.is_empty() || self.seat_terrains.contains(&Terrain::Sea) {
            return Err(Invalid::new("seat_terrains", "list at least one terrain, and not sea"));
        }
        Ok(())
    }

    fn check_shares(&self) -> Result<(), Invalid> {
        let share = |key: &str, value| within(key, value, Fixed::ZERO..=Fixed::ONE);
        for (index, &chance) in self.road_chances.iter().enumerate() {
            share(&format!("road_chances.{index}"), chance)?;
        }
        share("spare_seat_share", self.spare_seat_share)?;
        share("spring_chance", self.spring_chance)?;
        share("outlaw_camp_chance", self.outlaw_camp_chance)?;
        share("old_castles_per_seat", self.old_castles_per_seat)?;
        share("gold_mines_per_seat", self.gold_mines_per_seat)
    }

    pub(super) fn total_weight(&self) -> u32 {
        Terrain::ALL.into_iter().map(|terrain| self.terrain[terrain]).sum()
    }
}
