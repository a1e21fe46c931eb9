//! Where everyone starts.

use super::*;

pub(super) fn both_sides<'a>(
    rules: &'a Rules,
    setup: &'a Setup,
    ground: &Ground,
) -> Vec<Soldier<'a>> {
    let mut defenders = Muster::new(rules, ground, Side::Defender, &setup.defender.troops);
    defenders.station();
    for (group, troops) in setup.defender.troops.iter().enumerate() {
        if troops.at.is_none() {
            let by_the_keep = (i32::from(ground.keep.x) - 1, i32::from(ground.keep.y) - 1);
            defenders.place_group(group, by_the_keep);
        }
    }
    let mut attackers = Muster::new(rules, ground, Side::Attacker, &setup.attacker.troops);
    attackers.station();
    for row in 0..rules.tuning().deployment.rows.len() {
        attackers.form_row(row, setup.attacker.from);
    }
    let soldiers = defenders.soldiers.into_iter().chain(attackers.soldiers);
    soldiers.map(|soldier| Soldier { hp: full_hp(setup, &soldier), ..soldier }).collect()
}

struct Muster<'a, 'g> {
    rules: &'a Rules,
    ground: &'g Ground<'g>,
    side: Side,
    troops: &'a [Troops],
    soldiers: Vec<Soldier<'a>>,
    crowd: Vec<u32>,
    manned: Vec<u32>,
    places_left: u64,
    commanders_to_come: u64,
}

impl<'a, 'g> Muster<'a, 'g> {
    fn new(rules: &'a Rules, ground: &'g Ground<'g>, side: Side, troops: &'a [Troops]) -> Self {
        let commanders = troops.iter().filter(|t| rules.role(&t.unit) == Some(Role::Commander));
        let mut muster = Muster {
            rules,
            ground,
            side,
            troops,
            soldiers: Vec::new(),
            crowd: vec![0; (ground.size * ground.size) as usize],
            manned: vec![0; ground.pieces.len()],
            places_left: 0,
            commanders_to_come: commanders.map(|troops| troops.count).sum(),
        };
        let tiles = ground.tiles().filter(|&tile| muster.has_room(tile)).count() as u64;
        muster.places_left = tiles * u64::from(rules.tuning().deployment.per_tile);
        muster
    }

    fn index(&self, tile: Tile) -> usize {
        usize::from(tile.y) * self.ground.size as usize + usize::from(tile.x)
    }

    fn has_room(&self, tile: Tile) -> bool {
        let deployment = &self.rules.tuning().deployment;
        let (x, y, last) = (u32::from(tile.x), u32::from(tile.y), self.ground.size - 1);
        let in_zone = x.min(y).min(last - x).min(last - y) < deployment.depth;
        (in_zone || self.side == Side::Defender)
            && self.ground.is_open(tile, Side::Attacker)
            && self.crowd[self.index(tile)] < deployment.per_tile
    }

    fn station(&mut self) {
        for (group, troops) in self.troops.iter().enumerate() {
            if let Some(at) = troops.at {
                self.place_group(group, (at.x.into(), at.y.into()));
            }
        }
    }

    fn place_group(&mut self, group: usize, anchor: (i32, i32)) {
        for _ in 0..self.troops[group].count {
            if !self.place(group, anchor) {
                break;
            }
        }
    }

    fn form_row(&mut self, row: usize, edge: Edge) {
        let rank = &self.rules.tuning().deployment.rows[row];
        let mut units = BTreeMap::<&Key, Vec<usize>>::new();
        for (group, troops) in self.troops.iter().enumerate() {
            if troops.at.is_none() && rank.roles.contains(&self.rules.units()[&troops.unit].role) {
                units.entry(&troops.unit).or_default().push(group);
            }
        }
        let (troops, per_squad) = (self.troops, u64::from(rank.group));
        let squads_of = |groups: &Vec<usize>| {
            groups.iter().map(|&group| troops[group].count).sum::<u64>().div_ceil(per_squad)
        };
        let squads = units.values().map(squads_of).sum();
        let mut first_squad = 0;
        for groups in units.values() {
            let men = groups.iter().flat_map(|&group| (0..troops[group].count).map(move |_| group));
            for (man, group) in (0..).zip(men) {
                let anchor = self.squad_anchor(edge, row, first_squad + man / per_squad, squads);
                if !self.place(group, anchor) {
                    break;
                }
            }
            first_squad += squads_of(groups);
        }
    }

    fn squad_anchor(&self, edge: Edge, row: usize, squad: u64, squads: u64) -> (i32, i32) {
        let (size, spacing) = (self.ground.size, self.rules.tuning().deployment.spacing);
        let batch = u64::from(size.div_ceil(spacing));
        let (i, n) = ((squad % batch) as i32, batch.min(squads - squad / batch * batch) as i32);
        let along = (size as i32 + spacing as i32 * (2 * i - n + 1)) / 2;
        let (near, far) = (row as i32, size as i32 - 1 - row as i32);
        match edge {
            Edge::North => (along, near),
            Edge::East => (far, along),
            Edge::South => (along, far),
            Edge::West => (near, along),
        }
    }

    /// Places one soldier, unless he must stay in reserve.
    fn place(&mut self, group: usize, anchor: (i32, i32)) -> bool {
        let name = &self.troops[group].unit;
        let unit = &self.rules.units()[name];
        let commander = unit.role == Role::Commander;
        let kept_for_others = if commander { 0 } else { self.commanders_to_come };
        let (tile, on) = if let Some((tile, piece)) = self.free_slot(unit, anchor) {
            self.manned[piece] += 1;
            (tile, Some(piece))
        } else if self.places_left > kept_for_others {
            let tile = self.nearest_room(anchor);
            let index = self.index(tile);
            self.crowd[index] += 1;
            self.places_left -= 1;
            (tile, None)
        } else {
            return false;
        };
        self.commanders_to_come -= u64::from(commander);
        self.soldiers.push(Soldier {
            side: self.side,
            group,
            name,
            unit,
            home: tile,
            on,
            tile,
            hp: exact(unit.hp),
            next_turn: 0,
            walking_to: None,
            filling: 0,
            holding: 0,
        });
        true
    }

    fn free_slot(&self, unit: &Unit, (x, y): (i32, i32)) -> Option<(Tile, usize)> {
        let tile = self.ground.tile(x, y)?;
        let piece = self.ground.piece_on(tile)?;
        let free = self.manned[piece] < self.ground.pieces[piece].stats.slots;
        (self.side == Side::Defender && unit.mans_walls && free).then_some((tile, piece))
    }

    fn nearest_room(&self, (x, y): (i32, i32)) -> Tile {
        let ring = |r: i32| {
            let square = (-r..=r).flat_map(move |dy| (-r..=r).map(move |dx| (dx, dy)));
            square.filter(move |(dx, dy)| dx.abs().max(dy.abs()) == r)
        };
        let mut tiles =
            (0..).flat_map(ring).filter_map(|(dx, dy)| self.ground.tile(x + dx, y + dy));
        tiles.find(|&tile| self.has_room(tile)).expect("a place is left")
    }
}
