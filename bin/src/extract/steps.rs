//! A draft's orders and a story's turns, as a scenario's steps.

use std::collections::BTreeMap;

use holdfast_world::{Path, Reply, Span, WorldTime};
use serde_json::{Map, Value, json};

use super::story::Turn;
use super::{Draft, Story};
use crate::expect::Expectation;

/// Of a long story, only the last turns are expected.
const MOST_TURNS_SHOWN: usize = 4;
/// The most sentences that tell of one turn.
const MOST_TOLD: usize = 2;
/// A part of the value that is longer than this, as JSON, is expected only at the end.
const LONGEST_ON_THE_WAY: usize = 100;

/// A step sends, then waits, then expects.
#[derive(Default)]
pub(super) struct Step {
    pub send: Option<Value>,
    pub refused: Option<String>,
    pub may_refuse: bool,
    pub wait: Span,
    pub expect: Map<String, Value>,
    /// What happened in the log when the wait was over.
    pub told: Vec<String>,
}

/// The steps that send the draft's orders, which had those `replies`, and expect what `story` says.
pub(super) fn of(draft: &Draft, replies: &[Reply], story: Option<&Story>) -> Vec<Step> {
    let mut instants: BTreeMap<WorldTime, (Vec<Step>, Step)> = BTreeMap::new();
    for (place, (time, order)) in draft.orders.iter().enumerate() {
        let refused = replies.get(place).and_then(Reply::refusal).map(|it| it.code().to_owned());
        let step = Step { send: Some(order.clone()), refused, ..Step::default() };
        instants.entry(*time).or_default().0.push(step);
    }
    instants.entry(draft.end).or_default();
    for (time, check) in story.map(|story| checks(story, draft.end)).unwrap_or_default() {
        instants.entry(time).or_default().1 = check;
    }
    let (mut steps, mut now) = (Vec::<Step>::new(), draft.start);
    for (time, (orders, Step { expect, told, .. })) in instants {
        if time > now {
            let last = open_step(&mut steps);
            last.wait = last.wait + time.since(now);
        }
        now = time;
        steps.extend(orders);
        if !expect.is_empty() {
            let last = open_step(&mut steps);
            (last.expect, last.told) = (expect, told);
        }
    }
    steps
}

/// The last step, or a new one if that has done its expecting.
fn open_step(steps: &mut Vec<Step>) -> &mut Step {
    if steps.last().is_none_or(|last| !last.expect.is_empty()) {
        steps.push(Step::default());
    }
    steps.last_mut().expect("there is a step")
}

/// What to expect after the story's last turns, and at the `end`.
fn checks(story: &Story, end: WorldTime) -> BTreeMap<WorldTime, Step> {
    let instants: Vec<&[Turn]> = story.turns.chunk_by(|a, b| a.time == b.time).collect();
    let (mut checks, mut known) = (BTreeMap::<WorldTime, Step>::new(), &story.first);
    for (place, turns) in instants.iter().enumerate() {
        let Turn { time, value, .. } = &turns[turns.len() - 1];
        let has_battle = turns.iter().any(|turn| !turn.battles.is_empty());
        // That an order does what it says is no news.
        let is_news = has_battle || turns.iter().any(|turn| !turn.is_order);
        if is_news && (has_battle || place + MOST_TURNS_SHOWN >= instants.len()) {
            let mut expect = changes(&story.path, known, value);
            expect.retain(|_, value| value.to_string().len() <= LONGEST_ON_THE_WAY);
            checks.insert(*time, Step { expect, told: told(turns), ..Step::default() });
        }
        known = value;
    }
    let moved = Some(changes(&story.path, &story.first, &story.last)).filter(|it| !it.is_empty());
    checks.entry(end).or_default().expect =
        moved.unwrap_or_else(|| changes(&story.path, &Value::Null, &story.last));
    checks
}

/// The battles of an instant, or else the last of its news.
fn told(turns: &[Turn]) -> Vec<String> {
    let battles: Vec<&String> = turns.iter().flat_map(|turn| &turn.battles).collect();
    let news = turns.iter().flat_map(|turn| &turn.told).collect();
    let all = if battles.is_empty() { news } else { battles };
    let last = all[all.len().saturating_sub(MOST_TOLD)..].iter();
    last.map(|sentence| format!("{sentence}, at {}", turns[0].time)).collect()
}

/// What to expect of `path` when it goes from `known` to `value`.
fn changes(path: &Path, known: &Value, value: &Value) -> Map<String, Value> {
    match value {
        Value::Object(table) if !table.is_empty() => {
            let changed = table.iter().filter(|(key, value)| known[key.as_str()] != **value);
            let before = known.as_object().into_iter().flatten();
            // A count that has run out is left out of its table, and reads 0.
            let spent = before.filter(|(key, it)| it.is_number() && !table.contains_key(*key));
            let expected = |(key, it)| (format!("{path}/{key}"), Expectation::exactly(it));
            let nought = json!(0);
            changed.chain(spent.map(|(key, _)| (key, &nought))).map(expected).collect()
        }
        value => Map::from_iter([(path.to_string(), Expectation::exactly(value))]),
    }
}

impl Step {
    /// Its keys in a scenario.
    pub fn written(&self) -> Value {
        json!({
            "send": self.send,
            "refused": self.refused.as_ref().filter(|_| !self.may_refuse),
            "may_refuse": self.may_refuse.then_some(true),
            "wait": (self.wait != Span::ZERO).then(|| self.wait.to_string()),
            "expect": Some(&self.expect).filter(|expect| !expect.is_empty()),
        })
    }
}
