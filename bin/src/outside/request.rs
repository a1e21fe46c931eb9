//! What an outside bot may say.

use holdfast_world::text::{self, quoted};
use holdfast_world::{Order, Refusal, Span};
use serde::Deserialize;
use serde_json::Value;

/// A bot that woke any more often could keep world time from passing.
const SHORTEST_SLEEP: Span = Span::MINUTE;

const FORMS: &str = "each line is one JSON object: an order with a \"command\", {\"get\":PATH}, \
                     {\"preview\":ORDER} or {\"done\":true}. Print anything else to stderr";

/// One line of a bot's. A malformed order is only refused, as it is from any other sender.
pub(super) enum Request {
    Order(Result<Order, Refusal>),
    Preview(Result<Order, Refusal>),
    Get(String),
    /// With how long it would sleep, if not for the usual time.
    Done(Option<Span>),
}

#[derive(Deserialize)]
#[serde(deny_unknown_fields)]
struct Written {
    get: Option<String>,
    preview: Option<Value>,
    done: Option<bool>,
    wake_in: Option<Span>,
}

impl Request {
    /// The request on a line, or why it is none.
    pub fn read(line: &str) -> Result<Request, String> {
        let nonsense = |why: &str| format!("{}: {why}{FORMS}", quoted(line));
        let Ok(json @ Value::Object(_)) = text::parse_json(line) else { return Err(nonsense("")) };
        if text::get(&json, "command").is_some() {
            return Ok(Request::Order(Order::from_json(json)));
        }
        let Written { get, preview, done, wake_in } =
            text::read(&json).map_err(|invalid| nonsense(&format!("{invalid}; ")))?;
        match (get, preview, done, wake_in) {
            (Some(path), None, None, None) => Ok(Request::Get(path)),
            (None, Some(order), None, None) => Ok(Request::Preview(Order::from_json(order))),
            (None, None, Some(true), Some(sleep)) if sleep < SHORTEST_SLEEP => {
                Err(format!("wake_in is {sleep}: give at least {SHORTEST_SLEEP}"))
            }
            (None, None, Some(true), sleep) => Ok(Request::Done(sleep)),
            _ => Err(nonsense("")),
        }
    }
}
