//! Any battle ever, from the log.

use std::fmt;

use holdfast_world::battles::{Battle, Engine, Replay};
use holdfast_world::text::quoted;
use holdfast_world::{LordId, PathError, RULES_REVISION, Record, Reported, Ruleset};
use serde::{Serialize, Serializer};
use serde_json::{Value, json};
use utoipa::ToSchema;

use super::{Error, History, Result};
use crate::files;
use crate::index::{ChangeKinds, Topic};

/// A battle with the rules that it was fought under, fought again by this build.
#[derive(Clone, Debug)]
#[non_exhaustive]
pub struct PastBattle {
    /// The battle as it was logged.
    pub battle: Battle,
    /// What else came of it, the weightiest first.
    pub aftermath: Vec<String>,
    /// Its record.
    pub seq: u64,
    /// The rules in force then.
    pub rules: Ruleset,
    /// The rules revision of the build that fought it.
    pub revision: u32,
    /// What this build makes of the same set-up, rules and seed, or why it refuses them.
    pub refought: Result<Replay, String>,
}

/// All that happened in a battle, in the form of its `engine`.
#[derive(Serialize, ToSchema)]
#[schema(as = BattleReplay)]
pub(crate) struct LabelledReplay {
    #[serde(flatten)]
    replay: Replay,
    /// A warning, if this need not be what happened: it is fought again by the present build.
    #[serde(skip_serializing_if = "Option::is_none")]
    label: Option<String>,
}

impl History {
    /// Battle `number` as it was logged, if there has been one.
    pub fn battle(&self, number: u64) -> Result<Option<Battle>> {
        Ok(self.battle_with_record(number)?.map(|(_, battle)| battle))
    }

    /// The same with what came of it.
    pub(super) fn reported(&self, number: u64) -> Result<Option<Reported>> {
        Ok(self.battle_with_record(number)?.and_then(|(record, _)| record.reported(number)))
    }

    /// Battle `number`, fought again.
    pub fn refight(&self, number: u64) -> Result<PastBattle> {
        let (record, battle) = self.battle_numbered(&number.to_string())?;
        let world = self.world_at(record.seq())?;
        let rules = world.rules().clone();
        let refought = battle.setup().replay(&rules, battle.seed()).map_err(|e| e.to_string());
        let aftermath = record.reported(number).map(|it| it.aftermath(None)).unwrap_or_default();
        Ok(PastBattle {
            battle,
            aftermath,
            seq: record.seq(),
            rules,
            revision: world.revision(),
            refought,
        })
    }

    /// The battle that a part of a path names, with its record.
    pub(super) fn battle_numbered(&self, number: &str) -> Result<(Record, Battle)> {
        if let Some(found) = number.parse().map_or(Ok(None), |n| self.battle_with_record(n))? {
            return Ok(found);
        }
        let range = match self.world_at(self.last_seq())?.battle_count() {
            0 => "none has been fought".into(),
            last => format!("the log has battles 1 to {last}"),
        };
        let number = quoted(number).replace('"', "");
        Err(PathError::Absent(format!("there is no battle {number}; {range}")).into())
    }

    pub(crate) fn battle_with_record(&self, number: u64) -> Result<Option<(Record, Battle)>> {
        for seq in self.mentions(Topic::battle(number), ChangeKinds::ANY, 1..=u64::MAX).rev() {
            let record = self.record(seq?)?;
            let battle = record.battles().find(|battle| battle.number() == number).cloned();
            if let Some(battle) = battle {
                return Ok(Some((record, battle)));
            }
        }
        Ok(None)
    }
}

impl PastBattle {
    /// Whether fighting it again came to the logged outcome.
    pub fn is_alike(&self) -> bool {
        self.refought.as_ref().is_ok_and(|replay| replay.outcome() == self.battle.outcome())
    }

    /// A warning, if what this build shows of it need not be what happened.
    pub(crate) fn label(&self) -> Option<String> {
        let (then, now) = (self.revision, RULES_REVISION);
        let outcome = if self.is_alike() { "the same outcome" } else { "ANOTHER OUTCOME" };
        if then != now {
            Some(format!(
                "Fought under rules revision {then}, and again under {now} with {outcome}."
            ))
        } else {
            (!self.is_alike())
                .then(|| format!("Fought again with {outcome}: run `holdfast verify`."))
        }
    }

    /// What this build makes of it, or why it cannot be fought again.
    pub fn replay(&self) -> Result<&Replay> {
        let refused = |why| Error::Invalid(format!("this build cannot fight it again: {why}"));
        self.refought.as_ref().map_err(refused)
    }

    /// The replay as JSON, with a `label` if it has one.
    pub fn replay_json(&self) -> Result<Value> {
        self.labelled(None).map(|replay| json!(replay))
    }

    /// The replay as `viewer` may see it.
    pub(crate) fn labelled(&self, viewer: Option<LordId>) -> Result<LabelledReplay> {
        let mut replay = self.replay()?.clone();
        viewer.into_iter().for_each(|lord| self.battle.redact(&mut replay, lord));
        Ok(LabelledReplay { replay, label: self.label() })
    }

    /// The keys of a set-up file that gives this battle: its set-up, its seed, their edition, and
    /// how its rules differ from that.
    pub fn setup_file(&self) -> Value {
        let mut file = json!({ "engine": self.battle.engine(), "seed": self.battle.seed() });
        holdfast_world::text::merge(&mut file, json!(self.battle.setup()));
        file["rules"] = self.rules.changes();
        file
    }
}

impl Serialize for PastBattle {
    fn serialize<S: Serializer>(&self, serializer: S) -> Result<S::Ok, S::Error> {
        let mut whole = self.battle.report();
        whole["aftermath"] = json!(self.aftermath);
        whole["seq"] = self.seq.into();
        whole["seed"] = self.battle.seed().into();
        whole["setup"] = json!(self.battle.setup());
        whole["revision"] = self.revision.into();
        whole["refought"] = json!({
            "revision": RULES_REVISION,
            "alike": self.is_alike(),
            "label": self.label(),
            "outcome": self.refought.as_ref().ok().map(Replay::outcome),
        });
        whole.serialize(serializer)
    }
}

impl fmt::Display for PastBattle {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        let (battle, report) = (&self.battle, self.battle.report());
        writeln!(f, "{battle}.")?;
        writeln!(
            f,
            "Record {}, at {}; {} engine, seed {}.",
            self.seq,
            battle.time(),
            battle.engine(),
            battle.seed()
        )?;
        // A skirmish is fought with pieces, and not with the lords' troops.
        let has_troops = battle.engine() != Engine::Skirmish;
        for side in ["attacker", "defender"].into_iter().filter(|_| has_troops) {
            let [troops, lost] =
                ["troops", "lost_by_unit"].map(|key| super::telling::inline(&report[side][key]));
            writeln!(f, "  {side}: had {troops}, lost {lost}, Renown {}", report[side]["renown"])?;
        }
        self.aftermath.iter().try_for_each(|sentence| writeln!(f, "  {sentence}."))?;
        let alike = || "Fought again from the log, with the same outcome.".into();
        writeln!(f, "{}", self.label().unwrap_or_else(alike))?;
        write!(
            f,
            "\nIts set-up, with each side's modifiers:\n\n{}",
            files::to_toml(&json!(battle.setup()))
        )
    }
}
