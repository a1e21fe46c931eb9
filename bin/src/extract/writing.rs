//! A finished draft as TOML, with its story in comments.

use serde_json::{Value, json};

use super::steps::{self, Step};
use super::{Draft, Error, Story, Strictness, loose};
use crate::files::to_toml;

/// The draft's world and orders, expecting nothing but a sound world.
pub(super) fn plain(draft: &Draft) -> String {
    let played = crate::panics::catch(|| draft.play()).ok().and_then(Result::ok);
    let replies = played.map(|played| played.replies).unwrap_or_default();
    let steps = written(&steps::of(draft, &replies, None));
    // A file with no steps is only a world, and no test.
    world(draft) + if steps.is_empty() { "\n[[steps]]\n" } else { &steps }
}

/// The draft, expecting what `story` says at its turns and at the end.
pub(super) fn with_story(
    draft: &Draft,
    story: &Story,
    strictness: Strictness,
) -> Result<String, Error> {
    let replies = draft.play().map_err(Error::NotRepeatable)?.replies;
    let mut steps = steps::of(draft, &replies, Some(story));
    let Story { path, .. } = story;
    let mut title =
        comment(&format!("What became of {path} from {} to {}.", draft.start, draft.end));
    if strictness == Strictness::Loose {
        loose::loosen(draft, &mut steps).map_err(Error::NotRepeatable)?;
        if steps.iter().all(|step| step.expect.is_empty()) {
            let why = format!("all that became of {path} hangs on the dice: ask without --loose");
            return Err(Error::Asked(why));
        }
        let seeds = loose::SEEDS_TRIED;
        title += &comment(&format!("It expects only what also held with {seeds} other seeds."));
    }
    Ok(title + &world(draft) + &written(&steps))
}

fn world(draft: &Draft) -> String {
    let mut keys = draft.keys.clone();
    keys["rules"] = draft.rules.changes();
    let mut state = holdfast_world::text::take(&mut keys, "state");
    if let Some(Value::Object(parts)) = &mut state {
        // What follows a long part would need a section of its own too.
        let mut by_length = Vec::from_iter(std::mem::take(parts));
        by_length.sort_by_key(|(_, part)| part.to_string().len());
        parts.extend(by_length);
    }
    keys["state"] = state.into();
    if let Value::Object(keys) = &mut keys {
        keys.retain(|_, value| *value != json!({}) && *value != json!([]));
    }
    to_toml(&keys)
}

fn written(steps: &[Step]) -> String {
    let write = |step: &Step| {
        let comments: String = step.told.iter().map(|sentence| comment(sentence)).collect();
        format!("\n{comments}{}", to_toml(&json!({ "steps": [step.written()] })))
    };
    steps.iter().map(write).collect()
}

fn comment(text: &str) -> String {
    format!("# {}\n", text.replace(char::is_control, " "))
}
