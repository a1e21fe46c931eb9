//! One test of a condition, and what it makes of values.

use std::cmp::Ordering::{self, Equal, Greater, Less};

use holdfast_world::text::Name;
use holdfast_world::{Path, Span};
use serde_json::Value;

use super::Truth;
use crate::index::values::Bounds;

#[derive(Clone, Debug, PartialEq)]
pub(in crate::history) struct Test {
    pub path: Path,
    pub(super) operator: Operator,
    pub operand: Operand,
}

#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub(super) enum Operator {
    Compare(&'static [Ordering]),
    Differs,
    Contains,
    Exists,
    Missing,
}

#[derive(Clone, Debug, PartialEq)]
pub(in crate::history) enum Operand {
    /// With what it is as a number or a duration, if it is one.
    Value(Value, Option<f64>),
    Path(Path),
}

/// What a test made of its values at one instant.
#[derive(Clone, Debug, PartialEq)]
pub(in crate::history) enum Reading {
    /// A `*` in it has nothing to match.
    Void,
    Numbers(f64, f64),
    /// Whether it held, and the texts that it read. A text may pass through the one sought.
    Other(bool, [Option<String>; 2]),
}

impl Operator {
    pub fn orders(self) -> bool {
        matches!(self, Operator::Compare(fits) if fits != [Equal])
    }

    fn fits(self, order: Ordering) -> bool {
        match self {
            Operator::Compare(fits) => fits.contains(&order),
            _ => order != Equal,
        }
    }

    /// What it can come to, for any two numbers within these bounds.
    fn between(self, (least, most): (f64, f64), (other_least, other_most): (f64, f64)) -> Truth {
        let can_be = [
            (Less, least < other_most),
            (Equal, least <= other_most && other_least <= most),
            (Greater, most > other_least),
        ];
        let orders = can_be.into_iter().filter(|(_, can_be)| *can_be);
        orders.map(|(order, _)| Truth::of(self.fits(order))).fold(Truth::VOID, Truth::either)
    }
}

impl Operand {
    pub(super) fn value(value: Value) -> Operand {
        let span = || Some(value.as_str()?.parse::<Span>().ok()?.millis() as f64);
        let number = value.as_f64().or_else(span);
        Operand::Value(value, number)
    }
}

impl Test {
    pub fn paths(&self) -> impl Iterator<Item = &Path> {
        let other = if let Operand::Path(path) = &self.operand { Some(path) } else { None };
        [&self.path].into_iter().chain(other)
    }

    /// Whether it compares a number with a number, so that no other value can be meant.
    pub fn is_of_numbers(&self) -> bool {
        self.compares() && !matches!(self.operand, Operand::Value(_, None))
    }

    fn compares(&self) -> bool {
        matches!(self.operator, Operator::Compare(_) | Operator::Differs)
    }

    /// Reads the `value` at its path, and the `other` at its operand if that is a path.
    pub fn read(&self, value: Option<&Value>, other: Option<&Value>) -> Reading {
        let (operand, number) = match &self.operand {
            Operand::Value(operand, number) => (Some(operand), *number),
            Operand::Path(_) => (other, other.and_then(Value::as_f64)),
        };
        if let (Some(own), Some(number)) = (value.and_then(Value::as_f64), number)
            && self.compares()
        {
            return Reading::Numbers(own, number);
        }
        let holds = match (self.operator, value, operand) {
            (Operator::Missing, ..) => value.is_none(),
            (Operator::Exists, ..) => value.is_some(),
            (_, None, _) | (_, _, None) => false,
            (Operator::Contains, Some(value), Some(operand)) => contains(value, operand),
            (Operator::Differs, Some(value), Some(operand)) => !is_same(value, operand),
            // Only numbers have an order.
            (operator, Some(value), Some(operand)) => !operator.orders() && is_same(value, operand),
        };
        Reading::Other(holds, [value, other].map(|it| Some(it?.as_str()?.to_owned())))
    }

    pub fn truth(&self, reading: &Reading) -> Truth {
        match *reading {
            Reading::Void => Truth::VOID,
            Reading::Numbers(own, other) => self.operator.between((own, own), (other, other)),
            Reading::Other(holds, _) => Truth::of(holds),
        }
    }

    /// Whether it had one truth all the way between two readings, as each number rose or fell.
    pub fn is_steady(&self, first: &Reading, last: &Reading) -> bool {
        let span = |a: f64, b: f64| (a.min(b), a.max(b));
        match (first, last) {
            (Reading::Numbers(a, b), Reading::Numbers(c, d)) => {
                self.operator.between(span(*a, *c), span(*b, *d)) != Truth::UNKNOWN
            }
            _ => first == last,
        }
    }

    /// What it can come to for values within `own`, and `other` if its operand is a path. Either may
    /// also have been missing, unless `is_always_there`.
    pub fn within(&self, own: &Bounds, other: Option<&Bounds>, is_always_there: bool) -> Truth {
        let of = |value: Option<&Value>| self.truth(&self.read(value, None));
        let missing = if is_always_there { Truth::VOID } else { of(None) };
        let number = |bounds: &Bounds, against| {
            bounds.numbers.map_or(Truth::VOID, |own| self.operator.between(own, against))
        };
        let is_numeric = |bounds: &Bounds| bounds.others.is_empty() && !bounds.has_more;
        missing.either(match (&self.operand, other) {
            (Operand::Path(_), Some(other)) if self.operator.orders() => {
                let numbers = other.numbers.map_or(Truth::VOID, |against| number(own, against));
                let are_numeric = is_numeric(own) && is_numeric(other);
                numbers.either(if are_numeric { Truth::VOID } else { Truth::of(false) })
            }
            (Operand::Path(_), Some(other))
                if self.compares() && is_numeric(own) && is_numeric(other) =>
            {
                other.numbers.map_or(Truth::VOID, |against| number(own, against))
            }
            (Operand::Path(_), _) => Truth::UNKNOWN,
            (Operand::Value(_, against), _) => {
                let numbers = match against.filter(|_| self.compares()) {
                    Some(against) => number(own, (against, against)),
                    None => own.numbers.map_or(Truth::VOID, |(least, _)| of(Some(&least.into()))),
                };
                let more = match (own.has_more, self.operator.orders()) {
                    (false, _) => Truth::VOID,
                    (true, true) => Truth::of(false),
                    (true, false) => Truth::UNKNOWN,
                };
                own.others.iter().map(|it| of(Some(it))).fold(numbers.either(more), Truth::either)
            }
        })
    }
}

fn is_same(value: &Value, operand: &Value) -> bool {
    match value {
        Value::Number(number) => {
            matches!(Operand::value(operand.clone()), Operand::Value(_, it) if it == number.as_f64())
        }
        Value::String(text) => !operand.is_null() && Name::same(text, &spelled(operand)),
        _ => value == operand,
    }
}

fn contains(value: &Value, operand: &Value) -> bool {
    match value {
        Value::Array(items) => items.iter().any(|item| is_same(item, operand)),
        Value::Object(table) => table.keys().any(|key| Name::same(key, &spelled(operand))),
        Value::String(text) => Name::fold(text).contains(&*Name::fold(&spelled(operand))),
        _ => false,
    }
}

/// An operand as a name, for a name may look like a number.
pub(super) fn spelled(operand: &Value) -> String {
    operand.as_str().map_or_else(|| operand.to_string(), str::to_owned)
}
