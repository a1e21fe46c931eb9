//! A finished draft as TOML, with its story in comments.

use std::collections::BTreeMap;

use holdfast_world::{Path, WorldTime};
use serde_json::{Map, Value, json};

use super::{Draft, Story};
use crate::expect::Expectation;
use crate::files::to_toml;

/// Of a long story, only the last turns get steps of their own.
const MOST_TURNS_SHOWN: usize = 40;
/// A part of the value that is longer than this, as JSON, is expected only at the end.
const LONGEST_ON_THE_WAY: usize = 100;

/// What happens at one time.
#[derive(Default)]
struct Instant {
    orders: Vec<Value>,
    told: Vec<String>,
    expect: Map<String, Value>,
}

/// The draft's world and orders, expecting nothing but a sound world.
pub(super) fn plain(draft: &Draft) -> String {
    let replies = crate::panics::catch(|| draft.play())
        .ok()
        .and_then(Result::ok)
        .map(|played| played.replies);
    let steps = steps(instants(draft, &replies.unwrap_or_default()));
    // A file with no steps is only a world, and no test.
    world(draft) + if steps.is_empty() { "\n[[steps]]\n" } else { &steps }
}

/// The draft, expecting what `story` says at each of its turns and at the end.
pub(super) fn with_story(draft: &Draft, story: &Story) -> Result<String, String> {
    let mut instants = instants(draft, &draft.play()?.replies);
    let shown = &story.turns[story.turns.len().saturating_sub(MOST_TURNS_SHOWN)..];
    let mut known = story.first.clone();
    for turns in shown.chunk_by(|a, b| a.time == b.time) {
        let last = &turns[turns.len() - 1];
        let instant = instants.entry(last.time).or_default();
        instant.told = turns.iter().flat_map(|turn| turn.told.clone()).collect();
        instant.expect = expectations(&story.path, &known, &last.value);
        instant.expect.retain(|_, value| value.to_string().len() <= LONGEST_ON_THE_WAY);
        known = last.value.clone();
    }
    instants.entry(draft.end).or_default().expect =
        expectations(&story.path, &json!({}), &story.last);
    let title =
        comment(&format!("What became of {} from {} to {}.", story.path, draft.start, draft.end));
    Ok(title + &world(draft) + &steps(instants))
}

fn world(draft: &Draft) -> String {
    let mut keys = draft.keys.clone();
    keys["rules"] = draft.rules.changes();
    let state = holdfast_world::text::take(&mut keys, "state");
    keys["state"] = state.into();
    if let Value::Object(keys) = &mut keys {
        keys.retain(|_, value| *value != json!({}) && *value != json!([]));
    }
    to_toml(&keys)
}

fn instants(draft: &Draft, replies: &[holdfast_world::Reply]) -> BTreeMap<WorldTime, Instant> {
    let mut instants =
        BTreeMap::from([draft.start, draft.end].map(|time| (time, Instant::default())));
    for (place, (time, order)) in draft.orders.iter().enumerate() {
        let refused =
            replies.get(place).and_then(|reply| reply.refusal()).map(|refusal| refusal.code());
        instants
            .entry(*time)
            .or_default()
            .orders
            .push(json!({ "send": order, "refused": refused }));
    }
    instants
}

/// An instant's steps are the wait for it and its orders. The last of them does the expecting.
fn steps(instants: BTreeMap<WorldTime, Instant>) -> String {
    let (mut text, mut before) = (String::new(), None);
    for (time, Instant { orders, told, expect }) in instants {
        let wait =
            before.replace(time).map(|before| json!({ "wait": time.since(before).to_string() }));
        let mut steps: Vec<Value> = wait.into_iter().chain(orders).collect();
        if !expect.is_empty() {
            steps.extend(steps.is_empty().then(|| json!({})));
            steps.last_mut().expect("there is a step")["expect"] = expect.into();
        }
        if !steps.is_empty() {
            let comments: String = told.iter().map(|sentence| comment(sentence)).collect();
            text += &format!("\n# At {time}\n{comments}{}", to_toml(&json!({ "steps": steps })));
        }
    }
    text
}

fn comment(text: &str) -> String {
    format!("# {}\n", text.replace(char::is_control, " "))
}

/// What to expect of `path` when it goes from `known` to `value`.
fn expectations(path: &Path, known: &Value, value: &Value) -> Map<String, Value> {
    let wanted = |value: &Value| match value {
        Value::Null => json!({ "exists": false }),
        value => Expectation::exactly(value),
    };
    match value {
        Value::Object(table) if !table.is_empty() => {
            let changed = table.iter().filter(|(key, value)| known[key.as_str()] != **value);
            changed.map(|(key, value)| (path.join(key).to_string(), wanted(value))).collect()
        }
        value => Map::from_iter([(path.to_string(), wanted(value))]),
    }
}
