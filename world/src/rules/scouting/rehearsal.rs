//! A battle made up from a scout report, for working out odds.

use holdfast_battle::castle::{self, Attacker, Defender, Edge};

use crate::model::battles::Setup;
use crate::model::castles::{edge_facing, groups};
use crate::model::{Post, Refusal, World};
use crate::prelude::*;
use crate::text;

#[derive(Deserialize)]
#[serde(deny_unknown_fields)]
struct Question {
    target: Name,
    /// Who would attack: these troops...
    troops: Option<Counts>,
    /// ...from this village, or the capital; or else this army.
    from: Option<Name>,
    army: Option<Name>,
}

impl World {
    /// The attack that `question` asks about, as far as `lord`'s latest scout report shows it: no
    /// traps, and none of the defender's bonuses. `question` has a `target`, and either `army` or
    /// `troops` and perhaps `from`.
    #[doc(hidden)]
    pub fn rehearsal(
        &self,
        now: WorldTime,
        lord: LordId,
        question: &Value,
    ) -> Result<Setup, Refusal> {
        let question: Question = text::read(question)?;
        let (target, province) = self.target_named(&question.target)?;
        let unscouted = || Refusal::new("not_scouted", format!("scout {} first", question.target));
        let report = self.scout_report(lord, target).ok_or_else(unscouted)?;
        let (men, home) = match question {
            Question { troops: Some(troops), from, army: None, .. } => {
                self.rules.check_muster("troops", &troops)?;
                let from = from.map(|name| self.own_village(lord, &name)).transpose()?;
                (troops, from.or(self.lords[lord].villages.first().copied()).map(Subject::from))
            }
            Question { troops: None, from: None, army: Some(name), .. } => {
                let army = self.own_army(lord, &name)?;
                (
                    self.troops_at(Post::Army(army)).counts(),
                    self.armies[army].home.map(Subject::from),
                )
            }
            _ => return Err(Refusal::invalid("give either \"troops\" or \"army\"")),
        };
        let home = home.and_then(|home| self.province_of(home));
        let attacker = Attacker {
            from: home.map_or(Edge::default(), |home| edge_facing(self, province, home)),
            bonuses: self.battle_bonuses(lord, Side::Attacker, now.max(self.time)),
            troops: groups(&self.rules, men, &[]),
        };
        let defender = Defender { troops: report.groups.clone(), ..Defender::default() };
        let setup =
            castle::Setup { size: report.size, pieces: report.pieces.clone(), defender, attacker };
        setup.check(&self.rules.castle)?;
        Ok(Setup::Castle(setup))
    }
}
