//! Conditions on paths, such as `lords/*/gold < 10 and not lords/*/bot == true`.

mod checking;
mod parsing;
mod test;

use std::fmt;
use std::str::FromStr;

use holdfast_world::text::Name;
use holdfast_world::{Path, Subject};

use self::test::{Operand, Operator};
pub(super) use self::test::{Reading, Test};
use super::scene::ANY;
use super::{Error, Result};

/// Tests of the values at paths, joined by `and`, `or`, `not` and brackets.
///
/// A test is `PATH OP VALUE` or `PATH OP PATH` with one of `< <= > >= == != contains`, or
/// `PATH exists`, or `PATH missing`. Where there is no value, only `missing` holds. A `*` matches
/// any name, and the same one in every path that starts alike.
#[derive(Clone, Debug, PartialEq)]
pub struct Condition {
    text: String,
    formula: Result<Formula, String>,
    /// The whole text as one test, where that is another reading. A name may hold `and` or a bracket.
    single: Option<Test>,
}

/// A condition whose meaning is settled.
#[derive(Clone, Debug, PartialEq)]
pub(super) struct Formula {
    pub tests: Vec<Test>,
    logic: Logic,
}

#[derive(Clone, Debug, PartialEq)]
enum Logic {
    /// By its place among the tests.
    Test(usize),
    Not(Box<Logic>),
    All(Vec<Logic>),
    Any(Vec<Logic>),
}

/// Whether something can be true, and whether it can be false. It can be neither where a `*` has
/// nothing to match.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub(super) struct Truth {
    pub may_hold: bool,
    pub may_fail: bool,
}

impl Truth {
    pub const UNKNOWN: Truth = Truth { may_hold: true, may_fail: true };
    pub const VOID: Truth = Truth { may_hold: false, may_fail: false };

    pub fn of(holds: bool) -> Truth {
        Truth { may_hold: holds, may_fail: !holds }
    }

    pub fn either(self, other: Truth) -> Truth {
        Truth { may_hold: self.may_hold | other.may_hold, may_fail: self.may_fail | other.may_fail }
    }
}

impl FromStr for Condition {
    type Err = Error;

    fn from_str(text: &str) -> Result<Condition> {
        let text = text.trim();
        let formula = parsing::formula(text);
        let is_other =
            |single: &Test| formula.as_ref().ok().is_none_or(|f| f.tests != [single.clone()]);
        match (parsing::single(text).filter(is_other), formula) {
            (None, Err(why)) => Err(Error::Invalid(why)),
            (single, formula) => Ok(Condition { text: text.to_owned(), formula, single }),
        }
    }
}

impl Condition {
    /// That the number at `path`, whatever its names hold, is `limit` or more; or else `limit` or less.
    pub(super) fn of_limit(path: &Path, limit: u64, is_least: bool) -> Condition {
        use std::cmp::Ordering::{Equal, Greater, Less};
        let operator = Operator::Compare(if is_least { &[Greater, Equal] } else { &[Less, Equal] });
        let test = Test { path: path.clone(), operator, operand: Operand::value(limit.into()) };
        Condition { text: path.to_string(), formula: Ok(Formula::of(test)), single: None }
    }
}

impl fmt::Display for Condition {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        f.pad(&self.text)
    }
}

impl Formula {
    fn of(test: Test) -> Formula {
        Formula { tests: vec![test], logic: Logic::Test(0) }
    }

    pub fn paths(&self) -> impl Iterator<Item = &Path> {
        self.tests.iter().flat_map(Test::paths)
    }

    /// The path that an answer names: the first with a `*`, or else the first.
    pub fn lead(&self) -> &Path {
        self.paths().find(|path| super::scene::is_pattern(path)).unwrap_or(&self.tests[0].path)
    }

    /// What each `*` follows, shortest first. Paths that start alike share a `*`.
    pub fn stars(&self) -> Vec<Path> {
        let mut stars = Vec::new();
        for path in self.paths() {
            let places = path.parts().iter().enumerate().filter(|(_, part)| *part == ANY);
            let above = |(place, _)| path.parts()[..place].iter().map(|p| Name::fold(p)).collect();
            stars.extend::<Vec<Path>>(places.map(above).collect());
        }
        stars.sort_by_key(|star| (!is_of_things(star), star.parts().len(), star.clone()));
        stars.dedup();
        stars
    }

    /// The same with each path as `fill` makes it, if it holds only where all of those have values.
    pub fn narrowed(&self, fill: impl Fn(&Path) -> Option<Path>) -> Option<Formula> {
        let is_test = |logic: &Logic| matches!(logic, Logic::Test(_));
        let needs_all =
            is_test(&self.logic) || matches!(&self.logic, Logic::All(it) if it.iter().all(is_test));
        let narrow = |test: &Test| {
            let operand = match &test.operand {
                Operand::Path(path) => Operand::Path(fill(path)?),
                value => value.clone(),
            };
            let is_fit = needs_all && test.operator != Operator::Missing;
            Some(Test { path: fill(&test.path)?, operand, ..*test }).filter(|_| is_fit)
        };
        let tests = self.tests.iter().map(narrow).collect::<Option<_>>()?;
        Some(Formula { tests, logic: self.logic.clone() })
    }

    /// What it comes to, given what each test does. Unless `is_negatable`, no `not` ever holds.
    pub fn truth(&self, is_negatable: bool, of: &impl Fn(usize) -> Truth) -> Truth {
        self.logic.truth(is_negatable, of)
    }
}

/// Whether a `*` after `above` stands for subjects or battles, which are watched one by one.
pub(super) fn is_of_things(above: &Path) -> bool {
    matches!(above.parts(), [top] if Subject::is_collection(top) || Name::same(top, "battles"))
}

impl Logic {
    fn truth(&self, is_negatable: bool, of: &impl Fn(usize) -> Truth) -> Truth {
        let each = |part: &Logic| part.truth(is_negatable, of);
        match self {
            Logic::Test(place) => of(*place),
            Logic::Not(_) if !is_negatable => Truth::VOID,
            Logic::Not(inner) => {
                let Truth { may_hold, may_fail } = each(inner);
                Truth { may_hold: may_fail, may_fail: may_hold }
            }
            Logic::All(parts) => parts.iter().map(each).fold(Truth::of(true), |a, b| Truth {
                may_hold: a.may_hold & b.may_hold,
                may_fail: a.may_fail | b.may_fail,
            }),
            Logic::Any(parts) => parts.iter().map(each).fold(Truth::of(false), |a, b| Truth {
                may_hold: a.may_hold | b.may_hold,
                may_fail: a.may_fail & b.may_fail,
            }),
        }
    }
}
