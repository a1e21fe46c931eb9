//! Steps that expect only what does not hang on the dice.

use holdfast_world::Reply;
use rayon::prelude::*;
use serde_json::{Map, Value, json};

use super::Draft;
use super::steps::Step;
use crate::expect::Expectation;

/// How many other seeds are tried. What happens under one seed in a hundred is then seen six times
/// in seven.
pub(super) const SEEDS_TRIED: u64 = 200;

/// They are far from those that `test --seeds` takes, which so remains a check.
const FIRST_SEED: u64 = 1 << 40;

/// What came of one step under one seed: the code that refused its order, and each expected value.
type Seen = (Option<String>, Vec<Value>);

/// Keeps each value that is the same under every seed, gives a number that varies a range, and
/// drops the rest.
pub(super) fn loosen(draft: &Draft, steps: &mut [Step]) -> Result<(), String> {
    let seeds = (0..=SEEDS_TRIED).into_par_iter().map(|n| (n > 0).then_some(FIRST_SEED + n));
    let runs = seeds.map(|seed| play(draft, steps, seed)).collect::<Result<Vec<_>, _>>()?;
    for (number, step) in steps.iter_mut().enumerate() {
        let seen: Vec<&Seen> = runs.iter().map(|run| &run[number]).collect();
        step.may_refuse = seen.iter().any(|(refused, _)| *refused != step.refused);
        let loosened = step.expect.keys().enumerate().filter_map(|(place, path)| {
            let values: Vec<&Value> = seen.iter().map(|(_, values)| &values[place]).collect();
            Some((path.clone(), covering(&values)?))
        });
        step.expect = loosened.collect::<Map<_, _>>();
    }
    Ok(())
}

fn play(draft: &Draft, steps: &[Step], seed: Option<u64>) -> Result<Vec<Seen>, String> {
    let mut stage = draft.found(seed)?;
    let take = |step: &Step| {
        let reply = step.send.clone().map(|order| stage.send(order));
        stage.wait(step.wait).map_err(|invalid| invalid.to_string())?;
        let value = |path: &String| stage.look(path, None).ok().and_then(Result::ok);
        let refused = reply.as_ref().and_then(Reply::refusal).map(|it| it.code().to_owned());
        Ok((refused, step.expect.keys().map(|path| value(path).unwrap_or_default()).collect()))
    };
    steps.iter().map(take).collect()
}

/// An expectation that all of `values` meet. A range reaches a quarter of their spread past them,
/// for the seeds that were not tried.
fn covering(values: &[&Value]) -> Option<Value> {
    if values.iter().all(|value| *value == values[0]) {
        return Some(Expectation::exactly(values[0]));
    }
    let numbers = values.iter().map(|value| value.as_f64()).collect::<Option<Vec<_>>>()?;
    let least = numbers.iter().copied().reduce(f64::min)?;
    let most = numbers.iter().copied().reduce(f64::max)?;
    let margin = (most - least) / 4.0;
    let floor = if least < 0.0 { f64::MIN } else { 0.0 };
    let (min, max) = ((least - margin).floor().max(floor), (most + margin).ceil());
    Some(json!({ "min": min as i64, "max": max as i64 }))
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn what_varies_becomes_a_range_or_nothing() {
        let cover = |values: Value| covering(&Vec::from_iter(values.as_array().unwrap()));
        assert_eq!(cover(json!(["bob", "bob"])), Some(json!("bob")));
        assert_eq!(cover(json!([null, null])), Some(json!({ "exists": false })));
        assert_eq!(cover(json!([10, 18, 12])), Some(json!({ "min": 8, "max": 20 })));
        assert_eq!(cover(json!([0, 3])), Some(json!({ "min": 0, "max": 4 })));
        assert_eq!(cover(json!(["bob", "alice"])), None);
        assert_eq!(cover(json!([3, null])), None);
    }
}
