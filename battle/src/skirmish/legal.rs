//! Which moves may be made. Listing them and refusing one share the same checks.

use super::board::{Costs, UNREACHED};
use super::rules::CASTLE;
use super::tuning::{Ability, Effect};
use super::{Hex, Illegal, Match, Move, Piece, Rules, UnitId};
use crate::{Key, Side, nearest};

/// A reason for refusing a move. It is plain text, as most are thrown away while listing moves.
type Check<T = ()> = Result<T, &'static str>;

fn require(holds: bool, otherwise: &'static str) -> Check {
    if holds { Ok(()) } else { Err(otherwise) }
}

impl Match {
    /// Every move that the side whose turn it is may make. There are none once it is over.
    pub fn legal_moves(&self, rules: &Rules) -> Vec<Move> {
        if self.result.is_some() {
            return Vec::new();
        }
        let mut moves = Vec::new();
        for piece in self.army(self.side).filter(|piece| !piece.acted) {
            let unit = piece.id;
            let walks = self.destinations(rules, piece).0.into_iter().filter(|to| *to != piece.at);
            moves.extend(walks.map(|to| Move::Walk { unit, to }));
            moves.extend(self.actions(rules, piece));
            moves.extend(piece.taunted_by.is_none().then_some(Move::Hold { unit }));
        }
        for kind in rules.units.keys() {
            let legal = self.musters().filter(|at| self.check_recruit(rules, kind, *at).is_ok());
            moves.extend(legal.map(|at| Move::Recruit { kind: kind.clone(), at: Some(at) }));
        }
        for kind in rules.structures.keys().filter(|kind| self.check_order(rules, kind).is_ok()) {
            let legal = self.board.hexes().filter(|at| self.check_plot(rules, *at).is_ok());
            moves.extend(legal.map(|at| Move::Build { kind: kind.clone(), at }));
        }
        moves.push(Move::EndTurn);
        moves
    }

    /// Says why `play` cannot be made, if it cannot.
    pub fn check(&self, rules: &Rules, play: &Move) -> Result<(), Illegal> {
        let (what, verdict) = match play {
            _ if self.result.is_some() => return Err(Illegal("the match is over".into())),
            Move::Walk { unit, to } => ("walk there", self.check_walk(rules, *unit, *to)),
            Move::Attack { unit, at } => {
                let strike = |piece| self.check_aim(rules, piece, Ability::BASIC, *at);
                ("attack there", self.ready(*unit).and_then(strike))
            }
            Move::Use { unit, ability, at } => {
                known("ability", ability, rules.abilities.keys())?;
                let aim =
                    |piece| self.check_aim(rules, piece, self.usable(rules, piece, ability)?, *at);
                ("use that", self.ready(*unit).and_then(aim))
            }
            Move::Hold { unit } => ("hold", self.ready(*unit).and_then(untaunted)),
            Move::Recruit { kind, at } => {
                known("unit", kind, rules.units.keys())?;
                let at = at.unwrap_or(self.board.castle(self.side));
                ("recruit that", self.check_recruit(rules, kind, at))
            }
            Move::Build { kind, at } => {
                known("structure", kind, rules.structures.keys())?;
                (
                    "build that",
                    self.check_order(rules, kind).and_then(|()| self.check_plot(rules, *at)),
                )
            }
            Move::EndTurn | Move::Resign { .. } => return Ok(()),
        };
        verdict.map_err(|reason| Illegal(format!("cannot {what}: {reason}")))
    }

    /// The hexes on which `piece` may end up this turn, its own included.
    /// The costs of getting there come too, if it may walk.
    pub(super) fn destinations(&self, rules: &Rules, piece: &Piece) -> (Vec<Hex>, Option<Costs>) {
        if piece.moved || piece.taunted_by.is_some() {
            return (vec![piece.at], None);
        }
        let costs = self.walking_costs(rules, piece);
        let open = |hex: &Hex| *hex == piece.at || self.unit_at(*hex).is_none();
        let hexes = costs.reached(&self.board).filter(open).collect();
        (hexes, Some(costs))
    }

    /// Friends may be walked through, and enemies may not.
    pub(super) fn walking_costs(&self, rules: &Rules, piece: &Piece) -> Costs {
        let near = |enemy: &Hex| enemy.distance(piece.at) <= piece.movement.into();
        let enemies = self.army(piece.side.other()).map(|enemy| enemy.at);
        let in_the_way: Vec<Hex> = enemies.filter(near).collect();
        self.board.spread(piece.at, piece.movement.into(), |from, to| {
            self.board.step_cost(rules, from, to).filter(|_| !in_the_way.contains(&to))
        })
    }

    /// The attacks and abilities open to `piece`, which may be imagined on another hex.
    pub(super) fn actions(&self, rules: &Rules, piece: &Piece) -> Vec<Move> {
        let unit = piece.id;
        let mut actions = Vec::new();
        self.each_aim(rules, piece, Ability::BASIC, |at| actions.push(Move::Attack { unit, at }));
        for name in piece.abilities.keys() {
            if let Ok(ability) = self.usable(rules, piece, name) {
                self.each_aim(rules, piece, ability, |at| {
                    actions.push(Move::Use { unit, ability: name.clone(), at });
                });
            }
        }
        actions
    }

    fn each_aim(&self, rules: &Rules, piece: &Piece, ability: &Ability, mut take: impl FnMut(Hex)) {
        let mut offer = |at| {
            if self.check_aim(rules, piece, ability, at).is_ok() {
                take(at);
            }
        };
        match ability.effect {
            Effect::Strike => {
                let farthest = range(rules, piece, ability, true);
                let enemies = self.army(piece.side.other()).map(|enemy| enemy.at);
                enemies.filter(|at| u64::from(piece.at.distance(*at)) <= farthest).for_each(offer);
            }
            Effect::Taunt => offer(piece.at),
            Effect::Heal => {
                let friends = self.army(piece.side).filter(|friend| friend.id != piece.id);
                let hurt = [piece].into_iter().chain(friends).filter(|it| it.hp < it.max_hp);
                hurt.for_each(|patient| offer(patient.at));
            }
            Effect::Revive if self.fallen.iter().all(|body| body.side != piece.side) => {}
            Effect::Revive | Effect::Summon => {
                piece.at.around(piece.side).into_iter().for_each(offer)
            }
        }
    }

    fn ready(&self, unit: UnitId) -> Check<&Piece> {
        let piece = self.unit(unit).ok_or("no unit on the board has that number")?;
        require(piece.side == self.side, "that unit is the other side's")?;
        require(!piece.acted, "that unit's turn is over")?;
        Ok(piece)
    }

    fn usable<'a>(&self, rules: &'a Rules, piece: &Piece, name: &Key) -> Check<&'a Ability> {
        let (ready, ability) = (piece.abilities.get(name).zip(rules.abilities.get(name)))
            .ok_or("that unit does not have this ability")?;
        require(*ready != Piece::SPENT, "it works only once a battle")?;
        require(*ready <= self.turn, "it is still recharging")?;
        require(piece.mana.unwrap_or(0) >= ability.mana, "that unit has too little mana")?;
        Ok(ability)
    }

    fn check_walk(&self, rules: &Rules, unit: UnitId, to: Hex) -> Check {
        let piece = self.ready(unit)?;
        untaunted(piece)?;
        require(!piece.moved, "that unit has already walked this turn")?;
        require(self.is_free(rules, to), "that hex is off the map, impassable or taken")?;
        let cost = self.walking_costs(rules, piece).at(&self.board, to);
        require(cost != UNREACHED, "it is too far, too steep or blocked")
    }

    pub(super) fn check_aim(
        &self,
        rules: &Rules,
        piece: &Piece,
        ability: &Ability,
        at: Hex,
    ) -> Check {
        if ability.effect != Effect::Strike {
            untaunted(piece)?;
        }
        match ability.effect {
            Effect::Strike => {
                self.check_range(rules, piece, ability, at)?;
                let target = self.enemy_at(piece.side, at).ok_or("no enemy stands there")?;
                if piece.taunted_by == Some(target.id) { Ok(()) } else { untaunted(piece) }
            }
            Effect::Taunt => {
                require(at == piece.at, "aim it at the unit's own hex")?;
                require(
                    self.enemies_beside(piece.side, at).next().is_some(),
                    "no enemy is beside it",
                )
            }
            Effect::Heal => {
                self.check_range(rules, piece, ability, at)?;
                let friend = self.patient(piece, at).ok_or("no friend stands there")?;
                require(friend.hp < friend.max_hp, "that unit is unhurt")
            }
            Effect::Revive | Effect::Summon => {
                let dead = ability.effect == Effect::Summon || self.best_body(piece.side).is_some();
                require(dead, "nobody on this side can be revived")?;
                self.check_room(rules)?;
                let beside = piece.at.distance(at) == 1 && self.is_free(rules, at);
                require(beside, "aim it at a free hex beside the unit")
            }
        }
    }

    fn check_range(&self, rules: &Rules, piece: &Piece, ability: &Ability, at: Hex) -> Check {
        let range = range(rules, piece, ability, self.board.level(piece.at) > self.board.level(at));
        require(u64::from(piece.at.distance(at)) <= range, "it is out of range")?;
        require(self.board.tile(at).is_some(), "that hex is off the map")?;
        require(self.board.in_sight(rules, piece.at, at), "trees or high ground are in the way")
    }

    pub(super) fn check_recruit(&self, rules: &Rules, kind: &Key, at: Hex) -> Check {
        let unit = rules.units.get(kind).ok_or("there is no such unit")?;
        require(unit.trained_at.is_some(), "it can only be summoned")?;
        require(self.can_train(rules, kind), "build the structure that trains it first")?;
        require(self.recruited < rules.recruits_per_turn, "no more recruits this turn")?;
        require(self.gold(self.side) >= unit.cost.into(), "there is not enough gold")?;
        self.check_room(rules)?;
        require(self.musters().any(|muster| muster == at), "muster at your castle or barracks")?;
        require(self.enemy_at(self.side, at).is_none(), "an enemy stands on the muster point")?;
        require(self.muster_hex(rules, self.side, at).is_some(), "the muster point is crowded")
    }

    fn check_room(&self, rules: &Rules) -> Check {
        require(self.army(self.side).count() < rules.most_units.into(), "the army is at its limit")
    }

    pub(super) fn check_order(&self, rules: &Rules, kind: &Key) -> Check {
        let plan = rules.structures.get(kind).ok_or("there is no such structure")?;
        require(self.built < rules.structures_per_turn, "no more building this turn")?;
        require(self.gold(self.side) >= plan.cost.into(), "there is not enough gold")
    }

    pub(super) fn check_plot(&self, rules: &Rules, at: Hex) -> Check {
        let outpost = |piece: &Piece| {
            piece.at.distance(at) <= rules.outpost_radius.into()
                && self.board.site(piece.at).is_some()
        };
        let near = self.board.castle(self.side).distance(at) <= rules.build_radius.into()
            || self.army(self.side).any(outpost);
        require(near, "build near your castle, or beside a mine or village that you hold")?;
        require(self.is_bare(rules, at), "that hex is not bare ground")?;
        require(self.enemy_at(self.side, at).is_none(), "an enemy stands there")
    }

    /// Whether the side to move has the place that trains `kind`.
    pub(super) fn can_train(&self, rules: &Rules, kind: &Key) -> bool {
        let place = rules.units.get(kind).and_then(|unit| unit.trained_at.as_ref());
        place.is_some_and(|place| place.as_str() == CASTLE || self.owns(place))
    }

    pub(super) fn owns(&self, kind: &Key) -> bool {
        self.structures
            .iter()
            .any(|structure| structure.side == self.side && structure.kind == *kind)
    }

    /// Where the side to move may call up recruits.
    pub(super) fn musters(&self) -> impl Iterator<Item = Hex> {
        let barracks =
            self.structures.iter().filter(|built| built.side == self.side && built.muster);
        [self.board.castle(self.side)].into_iter().chain(barracks.map(|built| built.at))
    }

    /// The muster point itself if it is free, or else its foremost free neighbour.
    pub(super) fn muster_hex(&self, rules: &Rules, side: Side, muster: Hex) -> Option<Hex> {
        let steppable = |hex: &Hex| self.board.step_cost(rules, muster, *hex).is_some();
        let ring = muster.around(side).into_iter().filter(steppable);
        [muster].into_iter().chain(ring).find(|hex| self.is_free(rules, *hex))
    }

    /// The one whom `healer` would heal by aiming at `at`.
    pub(super) fn patient<'a>(&'a self, healer: &'a Piece, at: Hex) -> Option<&'a Piece> {
        let friend = self.unit_at(at).filter(|friend| friend.side == healer.side);
        if at == healer.at { Some(healer) } else { friend }
    }

    /// The most valuable of a side's dead; of equals, the last to fall.
    pub(super) fn best_body(&self, side: Side) -> Option<&Piece> {
        self.fallen
            .iter()
            .filter(|body| body.side == side)
            .max_by_key(|body| (body.cost, body.stars))
    }

    pub(super) fn is_free(&self, rules: &Rules, hex: Hex) -> bool {
        self.board.passable(rules, hex) && self.unit_at(hex).is_none()
    }

    pub(super) fn is_bare(&self, rules: &Rules, hex: Hex) -> bool {
        self.board.passable(rules, hex)
            && self.board.site(hex).is_none()
            && !self.board.castles.contains(&hex)
            && self.structure_at(hex).is_none()
    }
}

/// How far an ability reaches. Those who shoot do so farther downhill.
fn range(rules: &Rules, piece: &Piece, ability: &Ability, downhill: bool) -> u64 {
    let extra = u64::from(downhill && piece.range > 1) * u64::from(rules.combat.downhill_range);
    ability.reach.floor_of(piece.range.into()) + extra
}

fn untaunted(piece: &Piece) -> Check {
    require(piece.taunted_by.is_none(), "that unit is taunted, and must attack its taunter")
}

fn known<'a>(
    what: &str,
    name: &Key,
    names: impl Iterator<Item = &'a Key> + Clone,
) -> Result<(), Illegal> {
    if names.clone().any(|known| known == name) {
        return Ok(());
    }
    let hint = nearest(name, names).map(|near| format!("; did you mean {near:?}?"));
    Err(Illegal(format!("there is no such {what}{}", hint.unwrap_or_default())))
}
