//! One step of a scenario, as it is written.

use holdfast_battle::Invalid;
use holdfast_world::Span;
use holdfast_world::text::{self, Name};
use serde::Deserialize;
use serde_json::Value;
use utoipa::ToSchema;

use crate::expect::Expectation;

/// A step sends, then waits, then expects.
#[derive(Clone, Debug)]
pub(super) struct Step {
    pub send: Option<Value>,
    pub answer: Answer,
    /// Paths into the order's reply.
    pub reply: Vec<Expectation>,
    pub wait: Span,
    pub expect: Vec<Expectation>,
    /// The lord through whose eyes `expect` looks.
    pub viewer: Option<Name>,
}

/// What should come of a step's order.
#[derive(Clone, Debug, PartialEq)]
pub(super) enum Answer {
    Accepted,
    Refused,
    RefusedWith(String),
    /// The step judges only what comes of it.
    Either,
}

/// A step sends, then waits, then expects. Each part is optional.
#[derive(Deserialize, ToSchema)]
pub(crate) struct Written {
    /// One order.
    send: Option<Value>,
    /// The code that the order must be refused with, or `true` for any.
    refused: Option<Value>,
    /// Whether the order may be either accepted or refused.
    #[serde(default)]
    may_refuse: bool,
    /// Expectations of the order's reply.
    reply: Option<Value>,
    /// How much world time passes.
    #[serde(default)]
    wait: Span,
    /// Expectations of the world.
    expect: Option<Value>,
    /// The lord through whose view `expect` looks.
    #[serde(rename = "as")]
    viewer: Option<Name>,
}

impl Step {
    pub fn read_all(written: Vec<Value>) -> Result<Vec<Step>, Invalid> {
        let read = |(place, step)| Step::read(step).map_err(|invalid| invalid.under(place));
        written.iter().enumerate().map(read).collect()
    }

    fn read(step: &Value) -> Result<Step, Invalid> {
        let Written { send, refused, may_refuse, reply, wait, expect, viewer } = text::read(step)?;
        let of_an_order = [
            ("refused", refused.is_some()),
            ("may_refuse", may_refuse),
            ("reply", reply.is_some()),
        ];
        for (key, is_given) in of_an_order {
            if is_given && send.is_none() {
                return Err(Invalid::new(key, "this step sends no order"));
            }
        }
        let answer = match refused {
            None if may_refuse => Answer::Either,
            Some(_) if may_refuse => {
                return Err(Invalid::new("may_refuse", "give this or refused, not both"));
            }
            None | Some(Value::Bool(false)) => Answer::Accepted,
            Some(Value::Bool(true)) => Answer::Refused,
            Some(Value::String(code)) => Answer::RefusedWith(code.trim().to_lowercase()),
            Some(_) => {
                return Err(Invalid::new("refused", "give a code, like \"no_route\", or true"));
            }
        };
        let expectations = |key, table: Option<Value>| match table {
            Some(table) => Expectation::read_all(&table).map_err(|invalid| invalid.under(key)),
            None => Ok(Vec::new()),
        };
        let (reply, expect) = (expectations("reply", reply)?, expectations("expect", expect)?);
        Ok(Step { send, answer, reply, wait, expect, viewer })
    }
}
