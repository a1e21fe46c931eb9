//! CSV that a spreadsheet can open without running what a player wrote.

use std::borrow::Cow;

use serde_json::Value;

/// One line, without its end. Null is an empty cell, and a list or a table is its JSON.
pub(crate) fn line(cells: &[Value]) -> String {
    let cell = |value: &Value| match value {
        Value::Null => String::new(),
        Value::Bool(_) | Value::Number(_) => value.to_string(),
        Value::String(text) => quoted(&inert(text)),
        Value::Array(_) | Value::Object(_) => quoted(&value.to_string()),
    };
    cells.iter().map(cell).collect::<Vec<_>>().join(",")
}

/// Text that could start a formula gets an apostrophe before it. So does text that has one, so
/// that taking one off always gives the text back.
fn inert(text: &str) -> Cow<'_, str> {
    const STARTS: [char; 9] = ['=', '+', '-', '@', '＝', '＋', '－', '＠', '\''];
    if text.trim_start().starts_with(STARTS) { format!("'{text}").into() } else { text.into() }
}

/// Spreadsheets in many languages part cells at a semicolon.
fn quoted(text: &str) -> String {
    if text.contains([',', ';', '"', '\t', '\r', '\n']) {
        format!("\"{}\"", text.replace('"', "\"\""))
    } else {
        text.to_owned()
    }
}

#[cfg(test)]
mod tests {
    use serde_json::json;

    #[test]
    fn text_stays_text_and_numbers_stay_numbers() {
        let cells = json!(["=1+1", " @x", "-2", -2, null, "a,\"b\"", "'c", { "wood": 1 }, "Zoë"]);
        assert_eq!(
            super::line(cells.as_array().unwrap()),
            r#"'=1+1,' @x,'-2,-2,,"a,""b""",''c,"{""wood"":1}",Zoë"#
        );
    }
}
