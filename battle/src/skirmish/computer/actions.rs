//! What an attack or an ability is worth to the computer.

use super::{POINT, Score, VICTORY, prize};
use crate::Fixed;
use crate::skirmish::tuning::{Ability, Effect};
use crate::skirmish::{Hex, Match, Move, Piece, Rules, UnitId};

/// The best thing that `piece` can do from where it is imagined to stand.
pub fn best(game: &Match, rules: &Rules, piece: &Piece) -> Option<(Score, Move)> {
    let score = |action: &Move| match action {
        Move::Use { ability, at, .. } => {
            let ability = &rules.abilities[ability];
            worth(game, rules, piece, ability, *at) - price(game, rules, piece, ability)
        }
        Move::Attack { at, .. } => worth(game, rules, piece, Ability::BASIC, *at),
        _ => 0,
    };
    let scored = game.actions(rules, piece).into_iter().map(|action| (score(&action), action));
    scored.max_by_key(|(score, _)| *score)
}

/// The target that `action` cannot fail to kill, if there is one.
pub fn sure_kill(game: &Match, rules: &Rules, piece: &Piece, action: &Move) -> Option<UnitId> {
    let (ability, at) = match action {
        Move::Use { ability, at, .. } => (&rules.abilities[ability], *at),
        Move::Attack { at, .. } => (Ability::BASIC, *at),
        _ => return None,
    };
    let target = game.enemy_at(piece.side, at).filter(|_| ability.effect == Effect::Strike)?;
    let odds = game.odds(rules, piece, target, ability.damage, ability.is_spell());
    (odds.miss == Fixed::ZERO && odds.damage >= target.hp).then_some(target.id)
}

/// What is given up by using an ability now instead of later.
fn price(game: &Match, rules: &Rules, piece: &Piece, ability: &Ability) -> Score {
    let saving_for_more =
        piece.abilities.keys().filter_map(|name| rules.abilities.get(name)).any(|other| {
            let wanted = other.effect == Effect::Summon
                || other.effect == Effect::Revive && game.best_body(piece.side).is_some();
            wanted && other.mana > ability.mana
        });
    let mana = Score::from(ability.mana) * if saving_for_more { POINT } else { POINT / 3 };
    mana + Score::from(ability.recharge) * POINT / 5 + Score::from(ability.once) * 5 * POINT
}

fn worth(game: &Match, rules: &Rules, piece: &Piece, ability: &Ability, at: Hex) -> Score {
    match ability.effect {
        Effect::Strike => strike(game, rules, piece, ability, at),
        Effect::Taunt => taunt(game, piece),
        Effect::Heal => game.patient(piece, at).map_or(0, |patient| {
            Score::from(u32::from(ability.hp).min(patient.max_hp - patient.hp)) * POINT
        }),
        Effect::Revive => game.best_body(piece.side).map_or(0, |body| prize(body) + 4 * POINT),
        Effect::Summon => 10 * POINT,
    }
}

fn strike(game: &Match, rules: &Rules, piece: &Piece, ability: &Ability, at: Hex) -> Score {
    let Some(target) = game.unit_at(at) else { return 0 };
    let odds = game.odds(rules, piece, target, ability.damage, ability.is_spell());
    let mut score = wound(game, target, odds.damage);
    let left = target.hp.saturating_sub(odds.damage);
    for (harm, present) in [(ability.bleeding, target.bleeding), (ability.poison, target.poison)] {
        if let Some(harm) = harm.filter(|_| present.is_none()) {
            let damage = (u32::from(harm.damage) * u32::from(harm.turns)).min(left);
            score += share(harm.chance, Score::from(damage) * POINT);
        }
    }
    let mut kills = usize::from(left == 0);
    if ability.splash > Fixed::ZERO {
        for enemy in game.enemies_beside(piece.side, at) {
            let damage = game.odds(rules, piece, enemy, ability.splash, true).damage;
            score += wound(game, enemy, damage);
            kills += usize::from(damage >= enemy.hp);
        }
    }
    if left == 0 && kills == game.army(target.side).count() {
        score += VICTORY;
    }
    share(Fixed::ONE - odds.miss, score)
}

/// Damage counts for more on the wounded, the costly, and those at either castle.
fn wound(game: &Match, target: &Piece, damage: u32) -> Score {
    let dealt = Score::from(damage.min(target.hp));
    let progress = prize(target) * dealt / Score::from(target.hp);
    let kill = if damage >= target.hp { prize(target) / 2 } else { 0 };
    let score = dealt * POINT + progress / 2 + kill;
    match game.board.castles.map(|castle| castle.distance(target.at)).into_iter().min() {
        Some(0) => score * 2,
        Some(1) => score * 5 / 4,
        _ => score,
    }
}

/// A taunt spares the frailer friends whom those enemies could otherwise reach.
fn taunt(game: &Match, piece: &Piece) -> Score {
    let spared = |enemy: &Piece| {
        let frail = |friend: &Piece| {
            friend.id != piece.id
                && (friend.defense < piece.defense || friend.hp < piece.hp)
                && friend.at.distance(enemy.at) <= enemy.movement.into()
        };
        if game.army(piece.side).any(frail) { 3 * POINT } else { 0 }
    };
    game.enemies_beside(piece.side, piece.at)
        .filter(|enemy| enemy.taunted_by.is_none())
        .map(spared)
        .sum()
}

fn share(chance: Fixed, score: Score) -> Score {
    chance.floor_of(score.unsigned_abs()) as Score
}
