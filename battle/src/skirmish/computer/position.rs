//! What standing on a hex is worth to the computer.

use super::{POINT, Score, VICTORY, prize};
use crate::skirmish::board::{Costs, Walks};
use crate::skirmish::{Hex, Match, Piece, Rules, UnitId};

/// A walk counts as no longer than this, even if there is no way at all.
const FAR: u32 = 1_000;

/// What one unit's hexes are judged by.
pub struct Outlook<'a> {
    game: &'a Match,
    rules: &'a Rules,
    /// The walk from each hex to where the unit is wanted.
    to_goal: &'a Costs,
    /// Whether the side is strong enough to stop collecting gold and finish the match.
    storming: bool,
    /// The enemies who could take the castle next turn, unless this unit stays by it.
    threats: Vec<UnitId>,
}

impl<'a> Outlook<'a> {
    pub fn new(
        game: &'a Match,
        rules: &'a Rules,
        piece: &Piece,
        walks: &'a mut Walks,
    ) -> Outlook<'a> {
        let (side, home) = (piece.side, game.board.castle(piece.side));
        let strength = |side| {
            game.army(side).map(|piece| u64::from(piece.hp) + u64::from(piece.attack)).sum::<u64>()
        };
        let storming = strength(side) >= 2 * strength(side.other());
        let near = |enemy: &Piece| enemy.at.distance(home) <= enemy.movement.into();
        let guarded = game
            .army(side)
            .any(|other| other.id != piece.id && other.acted && other.at.distance(home) <= 1);
        let threats = game.army(side.other()).filter(|enemy| !guarded && near(enemy));
        let threats = threats.map(|enemy| enemy.id).collect();
        let to_goal = walks.to(&game.board, rules, goal(game, rules, piece, storming));
        Outlook { game, rules, to_goal, storming, threats }
    }

    /// The worth of `piece` ending its turn where it is imagined to stand, with `slain` dead.
    pub fn score(&self, piece: &Piece, slain: Option<UnitId>) -> Score {
        let (game, at) = (self.game, piece.at);
        let walk = self.to_goal.at(&game.board, at).min(FAR);
        let income = Score::from(game.yield_of(self.rules, at))
            * if self.storming { POINT / 4 } else { 2 * POINT };
        let ground = game.board.ground(self.rules, at);
        let footing = (Score::from(ground.defense) + Score::from(game.board.level(at))) * POINT / 8;
        let arson = game.structure_at(at).filter(|structure| structure.side != piece.side);
        let arson = arson.map_or(0, |structure| Score::from(structure.cost) * POINT);
        income + footing + arson + self.castles(piece, slain)
            - Score::from(walk) * POINT * 3 / 5
            - self.danger(piece)
    }

    fn castles(&self, piece: &Piece, slain: Option<UnitId>) -> Score {
        let game = self.game;
        if piece.at == game.board.castle(piece.side.other()) {
            let unopposed = game.enemies_beside(piece.side, piece.at).next().is_none();
            return if unopposed { VICTORY } else { 5 * POINT };
        }
        match piece.at.distance(game.board.castle(piece.side)) {
            _ if self.threats.is_empty() => 0,
            // Killing the only threat guards the castle as well as standing in it does.
            _ if self.threats == slain.as_slice() => 24 * POINT,
            0 => 24 * POINT,
            1 => 20 * POINT,
            _ => 0,
        }
    }

    /// A share of the damage that could reach the hex next turn. Melee units accept more of it.
    fn danger(&self, piece: &Piece) -> Score {
        let reaches = |enemy: &&Piece| {
            enemy.at.distance(piece.at) < u32::from(enemy.movement) + u32::from(enemy.range)
        };
        let blow = |enemy: &Piece| {
            let damage = Score::from(enemy.attack.saturating_sub(piece.defense).max(1));
            if piece.range > 1 && enemy.at.distance(piece.at) == 1 { 2 * damage } else { damage }
        };
        let damage: Score = self.game.army(piece.side.other()).filter(reaches).map(blow).sum();
        let death = if damage >= piece.hp.into() { prize(piece) } else { 0 };
        let caution = if self.storming {
            1
        } else if piece.range > 1 {
            5
        } else {
            3
        };
        (damage.min(piece.hp.into()) * POINT + death) * caution / 20
    }
}

/// Where a unit is wanted: at home if that is under attack, else on a site that it is the nearest
/// to, else at the enemy's castle.
fn goal(game: &Match, rules: &Rules, piece: &Piece, storming: bool) -> Hex {
    let (side, home) = (piece.side, game.board.castle(piece.side));
    let theirs = game.board.castle(side.other());
    let intruder = game.army(side.other()).min_by_key(|enemy| enemy.at.distance(home));
    if let Some(intruder) =
        intruder.filter(|enemy| enemy.at.distance(home) <= enemy.movement.into())
        && piece.at.distance(home) < piece.at.distance(theirs)
    {
        return intruder.at;
    }
    if storming {
        return theirs;
    }
    if game.board.site(piece.at).is_some() {
        return piece.at;
    }
    let open = |site: &Hex| {
        let rival = |friend: &Piece| {
            let posted = game.board.site(friend.at).is_some();
            let nearer =
                (friend.at.distance(*site), friend.id) < (piece.at.distance(*site), piece.id);
            friend.at == *site || nearer && !posted
        };
        game.enemy_at(side, *site).is_some() || !game.army(side).any(rival)
    };
    let appeal = |site: &Hex| {
        let worth = 2 * i64::from(game.yield_of(rules, *site));
        (worth - i64::from(piece.at.distance(*site)), game.as_seen(*site))
    };
    game.board.sites().filter(open).max_by_key(appeal).unwrap_or(theirs)
}
