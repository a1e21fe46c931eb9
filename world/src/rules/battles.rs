//! The steps that every battle in the world shares: its seed, its sides, its Renown, its record.

use holdfast_battle::castle;

use crate::model::Post;
use crate::model::battles::{Battle, Event, Fight, Party};
use crate::model::names::as_told;
use crate::prelude::*;
use crate::rules::Decision;
use crate::ruleset::Ruleset;

impl Decision<'_> {
    /// The seed of a battle now between `sides`, attacker first.
    pub fn battle_seed(&self, occasion: &str, sides: [Subject; 2]) -> u64 {
        let [attacker, defender] = sides.map(|side| self.name_of(side).map_or("", Name::as_str));
        self.seed_for("battle", &[occasion, attacker, defender])
    }

    /// The troops at `post` as one side of a battle, before any losses.
    pub fn party(&self, post: Post) -> Party {
        let lord = self.world.owner_of(post.subject());
        Party {
            body: self.named(post.subject()),
            lord: lord.map(|lord| self.named(lord)),
            troops: self.troops(post).counts(),
            lost: Counts::default(),
            renown: 0,
        }
    }

    /// A lord as one side of a contest in which none of the world's soldiers fight.
    pub fn champion(&self, lord: LordId) -> Party {
        let (troops, lost) = Default::default();
        Party {
            body: self.named(lord.into()),
            lord: Some(self.named(lord)),
            troops,
            lost,
            renown: 0,
        }
    }

    /// A battle with nothing yet lost or won. Fill that in, then [`Decision::record_battle`] it.
    pub fn battle(
        &self,
        occasion: &str,
        place: Subject,
        [attacker, defender]: [Party; 2],
        seed: u64,
        fight: impl Into<Fight>,
    ) -> Battle {
        Battle {
            number: 0,
            time: self.now,
            occasion: Key::new(occasion),
            place: self.named(place),
            attacker,
            defender,
            seed,
            fight: fight.into(),
            loot: Counts::default(),
            razed: Vec::new(),
            damaged: Vec::new(),
        }
    }

    /// Fights a castle battle between the troops at `posts`, attacker first, and buries the dead.
    pub fn fight_castle(
        &mut self,
        occasion: &str,
        place: Subject,
        posts: [Post; 2],
        setup: castle::Setup,
    ) -> Battle {
        let seed = self.battle_seed(occasion, posts.map(Post::subject));
        let outcome = castle::fight(&self.rules.castle, &setup, seed);
        let outcome = outcome.expect("castles and troops are checked as they enter the world");
        let mut parties = posts.map(|post| self.party(post));
        for side in Side::BOTH {
            let dead = outcome.losses(side).lost_by_unit.clone().into_iter().collect();
            parties[side.index()].lost = self.kill(posts[side.index()], &dead, "battle");
        }
        self.battle(occasion, place, parties, seed, (setup, outcome))
    }

    /// Numbers a battle, tells both sides, and books the Renown that each party has been given.
    pub fn record_battle(&mut self, mut battle: Battle) {
        self.battles_fought += 1;
        battle.number = self.world.battle_count() + self.battles_fought;
        let renown = [&battle.attacker, &battle.defender].map(|party| (party.lord(), party.renown));
        self.emit(battle.lords(), Event::Fought(Box::new(battle)));
        for (lord, change) in renown {
            if let Some(lord) = lord {
                self.change_renown(lord, change, "battle");
            }
        }
    }

    /// Records a battle with no spoils. The attacker earns Renown for what it killed or took; the
    /// defender, if it won.
    pub fn record_for_kills(&mut self, mut battle: Battle) {
        battle.credit_kills(self.rules, Side::Attacker, 0);
        if battle.winner() == Side::Defender {
            battle.credit_kills(self.rules, Side::Defender, 0);
        }
        self.record_battle(battle);
    }

    fn named<I: Copy + Into<Subject>>(&self, id: I) -> (I, Name) {
        let name = self.name_of(id).expect("those who fight exist");
        (id, Name::new(as_told(id.into(), name)).unwrap_or_else(|_| name.clone()))
    }
}

impl Battle {
    /// Takes from the Renown that `side` is to be credited with the worth of `men`, who are among
    /// what the other side lost but are no loss to it.
    pub(crate) fn forgo(&mut self, rules: &Ruleset, side: Side, men: &Counts) {
        let lost = &self.party_mut(side.other()).lost;
        let unearned = rules.worth(lost).saturating_sub(rules.worth(&lost.less(men)));
        let party = self.party_mut(side);
        if party.lord.is_some() {
            party.renown = party.renown.saturating_sub_unsigned(unearned);
        }
    }

    /// Gives `side` the Renown for what the other side lost, and `bonus`. Raiders earn none.
    pub(crate) fn credit_kills(&mut self, rules: &Ruleset, side: Side, bonus: u64) {
        let earned = rules.worth(&self.party_mut(side.other()).lost).saturating_add(bonus);
        let party = self.party_mut(side);
        if party.lord.is_some() {
            party.renown = party.renown.saturating_add_unsigned(earned);
        }
    }
}
