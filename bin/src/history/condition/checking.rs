//! Settling what a condition means in one world, and refusing one that could never hold there.

use holdfast_battle::nearest;
use holdfast_world::text::{Name, quoted};
use holdfast_world::{Path, Subject, Vocabulary, World};
use serde_json::Value;

use super::test::{Operand, Operator, Test, spelled};
use super::{Condition, Formula};
use crate::history::error::hint;
use crate::history::scene::{ANY, is_pattern};
use crate::history::telling::brief;
use crate::history::{Error, History, Result, Scene, Viewpoint};
use crate::index::{ChangeKinds, Topic};

/// The latest battles stand for all, when the keys of a report are checked.
const BATTLES_TRIED: u64 = 200;

impl History {
    /// What `condition` means here. It is one test if that reading names things that there have been.
    pub(in crate::history) fn formula(&self, condition: &Condition) -> Result<Formula> {
        let (mut formula, renamings) = (self.reading_of(condition)?, self.renamings()?);
        // Values are read with hindsight, so a name that is sought must be the latest too.
        let anywhere = (!renamings.is_empty()).then(World::default);
        for Test { path, operand, .. } in &mut formula.tests {
            if let (Some(world), Operand::Value(sought, _)) = (&anywhere, &*operand)
                && let Some(Vocabulary::Names(collections)) =
                    world.view(world.time()).vocabulary(path)
                && let Some(latest) =
                    collections.iter().find_map(|it| renamings.latest(it, &spelled(sought)))
            {
                *operand = Operand::value(latest.as_str().into());
            }
        }
        Ok(formula)
    }

    fn reading_of(&self, condition: &Condition) -> Result<Formula> {
        let Condition { formula, single, .. } = condition;
        if let Some(single) = single {
            let is_contested = |text: &String| text.contains([' ', '\t', '(', ')', '"', '\'']);
            let mut names: Vec<String> = single.path.parts().to_vec();
            if let Operand::Value(Value::String(name), _) = &single.operand {
                // Text to be looked for is no name, and cannot be meant otherwise if it fits no formula.
                names.extend(
                    (formula.is_ok() || single.operator != Operator::Contains)
                        .then(|| name.clone()),
                );
            }
            let mut are_names = true;
            for name in names.iter().filter(|name| is_contested(name)) {
                are_names = are_names && self.was_ever_named(None, name)?;
            }
            if are_names {
                return Ok(Formula::of(single.clone()));
            }
        }
        formula.clone().map_err(Error::Invalid)
    }

    /// Whether any subject, or one of `collections`, has ever had `name`.
    pub(in crate::history) fn was_ever_named(
        &self,
        collections: Option<&[&str]>,
        name: &str,
    ) -> Result<bool> {
        let fits = |it: Subject| collections.is_none_or(|own| own.contains(&it.collection()));
        for seq in self.mentions(Topic::named(name), ChangeKinds::ANY, 1..=u64::MAX).rev() {
            if self.record(seq?)?.subjects().any(|(it, own)| fits(it) && Name::same(own, name)) {
                return Ok(true);
            }
        }
        // A province is named in no record until something happens there.
        let may_be_province = collections.is_none_or(|own| own.contains(&"provinces"));
        Ok(may_be_province && self.world_at(self.last_seq())?.subject("provinces", name).is_some())
    }
}

impl Viewpoint {
    /// Refuses a formula that is mistyped, going by the world in `scene` and the names of all time.
    pub(in crate::history) fn refuse_misfit(&self, formula: &Formula, scene: &Scene) -> Result<()> {
        for test in &formula.tests {
            let mut examples = Vec::new();
            for path in test.paths() {
                examples.push(self.example(path, scene)?);
            }
            for (path, value) in examples.iter().flatten() {
                refuse_other_kind(test, path, value)?;
            }
            if let Some(Some((path, value))) = examples.first()
                && !value.is_null()
                && let Some(Some((other_path, other))) = examples.get(1)
                && !other.is_null()
                && test.operator != Operator::Contains
                && std::mem::discriminant(value) != std::mem::discriminant(other)
            {
                let (value, other) = (brief(Some(value)), brief(Some(other)));
                let why = format!("{path} is {value} and {other_path} is {other}");
                return Err(Error::Invalid(format!("{why}, which can never be the same")));
            }
            let is_text = matches!(examples.first(), Some(Some((_, Value::String(_)))));
            // In a text, `contains` looks for a part of a word.
            if test.operator != Operator::Contains || !(is_text || is_single(&test.path)) {
                self.refuse_other_word(test, scene)?;
            }
        }
        Ok(())
    }

    /// A value that `path` stands for, other than null if there is one. A mistyped path is refused.
    pub(in crate::history) fn example(
        &self,
        path: &Path,
        scene: &Scene,
    ) -> Result<Option<(Path, Value)>> {
        let (view, parts) = (scene.view(), path.parts());
        self.refuse_other_key(path, scene.world())?;
        let things: Vec<String> = match parts {
            [top, name, ..] if name == ANY && Name::same(top, "battles") => {
                let count = scene.world().battle_count();
                (1..=count).rev().take(BATTLES_TRIED as usize).map(|it| it.to_string()).collect()
            }
            [top, name, ..] if name == ANY && Subject::is_collection(top) => {
                view.keys(&Path::from_iter([top]))?
            }
            _ => parts.get(1).cloned().into_iter().collect(),
        };
        let with = |thing: &String| parts[..1].iter().chain([thing]).chain(&parts[2..]).collect();
        let whole = (parts.len() < 2).then(|| path.clone());
        let (mut example, mut slip) = (None, None);
        for path in things.iter().map(with).chain(whole) {
            let found = match (scene.get(&path), is_pattern(&path)) {
                (Ok(Value::Object(table)), true) => table
                    .into_iter()
                    .flat_map(|(at, value)| Some((at.parse().ok()?, value)))
                    .collect(),
                (Ok(value), _) => vec![(path, value)],
                (Err(Error::Path(_)), _) => {
                    slip = slip.or_else(|| self.refuse_slip_under(scene, &path).err());
                    continue;
                }
                (Err(error), _) => return Err(error),
            };
            for (path, value) in found {
                if !value.is_null() {
                    return Ok(Some((path, value)));
                }
                example = Some((path, value));
            }
        }
        slip.filter(|_| example.is_none()).map_or(Ok(example), Err)
    }

    /// Refuses `path` if it is mistyped where each `*` stands for the first thing that it can.
    fn refuse_slip_under(&self, scene: &Scene, path: &Path) -> Result<()> {
        let mut filled = Path::default();
        for part in path.parts() {
            let first = (part == ANY).then(|| scene.keys(&filled).ok()?.into_iter().next());
            let Some(part) = first.unwrap_or(Some(part.clone())) else { break };
            filled = filled.join(part);
        }
        self.refuse_slip(scene.world(), &filled)
    }

    /// Refuses a key that no subject of that kind has, and a count of something that there is not.
    pub(in crate::history) fn refuse_other_key(&self, path: &Path, world: &World) -> Result<()> {
        let [top, name, key, ..] = path.parts() else { return Ok(()) };
        let mut keys: Vec<&str> = World::keys_of(top).concat();
        let is_of_subjects = !keys.is_empty();
        keys.extend(self.lord.map(|_| "scouted"));
        if is_of_subjects && key != ANY && !keys.iter().any(|known| Name::same(known, key)) {
            return Err(mistyped(&format!("{top}/{name}"), key, keys));
        }
        let (last, above) = path.parts().split_last().unwrap_or((key, &[]));
        let counted = world.view(world.time()).countable(path.parts());
        if last != ANY && !counted.is_empty() && !counted.iter().any(|it| Name::same(it, last)) {
            // The pieces of a skirmish are counted too, and are no units.
            let is_of_a_unit = is_of_subjects || nearest(last, &counted).is_some();
            return if is_of_a_unit {
                Err(mistyped(&above.join("/"), last, counted))
            } else {
                Ok(())
            };
        }
        Ok(())
    }

    fn refuse_other_word(&self, test: &Test, scene: &Scene) -> Result<()> {
        let Operand::Value(operand, _) = &test.operand else { return Ok(()) };
        let is_unary = matches!(test.operator, Operator::Exists | Operator::Missing);
        if is_unary || operand.is_null() || operand.is_array() || operand.is_object() {
            return Ok(());
        }
        // The key that a `*` stands for holds a count, and not a word.
        if test.path.parts().last().is_some_and(|last| last == ANY) && operand.is_number() {
            return Ok(());
        }
        let (word, history) = (spelled(operand), &self.history);
        let has_word = |words: &[String]| words.iter().any(|known| Name::same(known, &word));
        let known = match scene.view().vocabulary(&test.path) {
            None => return Ok(()),
            Some(Vocabulary::Words(words)) if has_word(&words) => return Ok(()),
            Some(Vocabulary::Words(words)) => {
                for seq in history.mentions(Topic::rules(), ChangeKinds::ANY, 1..=u64::MAX) {
                    let world = history.world_at(seq?)?;
                    let then = world.view(world.time()).vocabulary(&test.path);
                    if matches!(then, Some(Vocabulary::Words(words)) if has_word(&words)) {
                        return Ok(());
                    }
                }
                words
            }
            Some(Vocabulary::Names(collections)) => {
                // Whether there has been an army of some name is not a lord's to know.
                let is_secret = collections.iter().any(|it| ["armies", "matches"].contains(it));
                if is_secret && self.lord.is_some()
                    || history.was_ever_named(Some(collections), &word)?
                {
                    return Ok(());
                }
                let names = collections.iter().map(|it| scene.keys(&Path::from_iter([*it])));
                names.collect::<Result<Vec<_>>>()?.concat()
            }
        };
        let hint = match nearest(&word, &known) {
            None if (1..=12).contains(&known.len()) => {
                format!("; it is one of {}", known.join(", "))
            }
            near => hint(near),
        };
        let verb = if test.operator == Operator::Contains { "contain" } else { "be" };
        Err(Error::Invalid(format!("{} can never {verb} {}{hint}", test.path, quoted(&word))))
    }
}

/// Whether the last key of `path` is one that holds a single name, or none.
fn is_single(path: &Path) -> bool {
    let single = ["house", "owner", "lord", "holder", "target", "home", "fort", "mine", "turn"];
    path.parts().last().is_some_and(|key| single.iter().any(|it| Name::same(it, key)))
}

fn mistyped<N: AsRef<str>>(above: &str, key: &str, known: Vec<N>) -> Error {
    let why = format!("{above} has no {}{}", quoted(key), hint(nearest(key, known)));
    holdfast_world::PathError::Mistyped(why).into()
}

/// Refuses a test that no value like the one at `path` could pass, or could fail.
fn refuse_other_kind(test: &Test, path: &Path, value: &Value) -> Result<()> {
    let (operator, said) = (test.operator, brief(Some(value)));
    let is_operand = test.paths().nth(1).is_some() && operator == Operator::Contains;
    let why = match (value, &test.operand) {
        (Value::Null, _) => return Ok(()),
        _ if is_operand || matches!(operator, Operator::Exists | Operator::Missing) => {
            return Ok(());
        }
        _ if operator.orders() && !value.is_number() => "and < and > need a number".into(),
        (Value::Number(_) | Value::Bool(_), _) if operator == Operator::Contains => {
            "and `contains` needs a list, a table or a text".into()
        }
        (_, Operand::Path(_) | Operand::Value(Value::Null, _)) => return Ok(()),
        _ if operator == Operator::Contains => return Ok(()),
        (Value::Number(_), Operand::Value(word, None)) => {
            format!("and {} is no number", quoted(&spelled(word)))
        }
        (Value::Bool(_), Operand::Value(word, _)) if !word.is_boolean() => {
            format!("and can never be {}; write true or false", quoted(&spelled(word)))
        }
        (Value::Array(_) | Value::Object(_), Operand::Value(word, _))
            if std::mem::discriminant(value) != std::mem::discriminant(word) =>
        {
            format!("and can never be {}; try `contains`", quoted(&spelled(word)))
        }
        _ => return Ok(()),
    };
    Err(Error::Invalid(format!("{path} is {said}, {why}")))
}
