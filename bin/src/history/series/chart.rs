//! A series as a picture: in the terminal, and as SVG.

use std::fmt::Write;

use serde_json::Value;

use super::Series;
use crate::history::{Error, Result};

const ROWS: usize = 6;
const COLUMNS: usize = 60;
const EIGHTHS: [char; 9] = [' ', '▁', '▂', '▃', '▄', '▅', '▆', '▇', '█'];

/// The picture's size, and the plot's left, top, right and bottom within it.
const SIZE: [f64; 2] = [800.0, 400.0];
const PLOT: [f64; 4] = [100.0, 50.0, 760.0, 360.0];
const COLOURS: [&str; 8] =
    ["#2f6690", "#c8553d", "#588157", "#d4a017", "#7b5ea7", "#3a9ca6", "#a0522d", "#6c757d"];

/// The least and the greatest of some numbers, with 0 among them.
fn extent<'a>(values: impl Iterator<Item = &'a &'a Value>) -> Option<(f64, f64)> {
    let mut numbers = values.filter_map(|value| value.as_f64()).peekable();
    numbers.peek()?;
    let (least, most) = numbers.fold((0.0f64, 0.0f64), |(a, b), n| (a.min(n), b.max(n)));
    Some((least, if most > least { most } else { least + 1.0 }))
}

/// A bar for each value, or for the greatest of several where there are many. Texts have no chart.
pub(super) fn in_blocks(times: &[String], values: &[&Value]) -> String {
    let Some((least, most)) = extent(values.iter()) else { return String::new() };
    let greatest = |some: &[&Value]| some.iter().filter_map(|it| it.as_f64()).reduce(f64::max);
    let bars: Vec<_> = values.chunks(values.len().div_ceil(COLUMNS)).map(greatest).collect();
    let (thickness, labels) =
        ((COLUMNS / bars.len()).min(4), [most, least].map(|it| it.to_string()));
    let (margin, mut chart) = (labels[0].len().max(labels[1].len()), String::new());
    for row in (0..ROWS).rev() {
        let block = |bar: &Option<f64>| {
            let height = |number| 1.0 + (number - least) / (most - least) * (ROWS * 8 - 1) as f64;
            let eighths = bar.map_or(0, |number| height(number).round() as usize);
            std::iter::repeat_n(EIGHTHS[eighths.saturating_sub(row * 8).min(8)], thickness)
        };
        let label = [(ROWS - 1, &*labels[0]), (0, &*labels[1])].into_iter().find(|it| it.0 == row);
        let (label, blocks) =
            (label.map_or("", |it| it.1), String::from_iter(bars.iter().flat_map(block)));
        let _ = writeln!(chart, "  {label:>margin$} │{}", blocks.trim_end());
    }
    if let [first, .., last] = times {
        let rest = (bars.len() * thickness).saturating_sub(first.len() + 1);
        let _ = writeln!(chart, "  {:margin$}  {first} {last:>rest$}", "");
    }
    chart
}

impl Series {
    /// A line for each of its paths that holds numbers. It is an error if none does.
    pub fn svg(&self) -> Result<String> {
        self.svg_under(&format!("{}{}", if self.is_sum { "The sum of " } else { "" }, self.path))
    }

    pub(crate) fn svg_under(&self, title: &str) -> Result<String> {
        let mut columns = self.columns();
        columns.retain(|(_, values)| values.iter().any(|value| value.is_number()));
        let Some((least, most)) = extent(columns.iter().flat_map(|(_, values)| values)) else {
            return Err(Error::Invalid(format!("{} holds no numbers to draw", self.path)));
        };
        let ([width, height], [left, top, right, bottom]) = (SIZE, PLOT);
        let last = self.samples.len() - 1;
        let x = |place: usize| left + (right - left) * place as f64 / last.max(1) as f64;
        let y = |number: f64| bottom - (bottom - top) * (number - least) / (most - least);
        let text = |x: f64, y: f64, more: &str, words: &str| {
            format!(r#"<text x="{x:.1}" y="{y:.1}" {more}>{}</text>"#, escaped(words))
        };

        // With more lines than colours, each has its name where the pointer rests on it.
        let named = if (2..=COLOURS.len()).contains(&columns.len()) { columns.len() } else { 0 };
        let height = height + 18.0 * named as f64;
        let mut svg = vec![
            format!(
                r#"<svg xmlns="http://www.w3.org/2000/svg" viewBox="0 0 {width} {height}" font-family="sans-serif" font-size="12">"#
            ),
            format!(r#"<rect width="{width}" height="{height}" fill="white"/>"#),
            text(left, top - 20.0, r#"font-size="16""#, title),
        ];
        let rough = (most - least) / 5.0;
        let power = 10f64.powf(rough.log10().floor());
        let step = [1.0, 2.0, 5.0].map(|it| it * power).into_iter().find(|it| *it >= rough);
        let step = step.unwrap_or(10.0 * power);
        let digits = (-step.log10().floor()).max(0.0) as usize;
        for line in (least / step).ceil() as i64..=(most / step).floor() as i64 {
            let (number, at) = (line as f64 * step, y(line as f64 * step));
            svg.push(format!(r##"<path d="M{left} {at:.1}H{right}" stroke="#ddd"/>"##));
            svg.push(text(
                left - 8.0,
                at + 4.0,
                r#"text-anchor="end""#,
                &format!("{number:.digits$}"),
            ));
        }
        for place in (0..=last).step_by(last.div_ceil(6).max(1)) {
            let time = self.samples[place].time.to_string();
            svg.push(text(x(place), bottom + 20.0, r#"text-anchor="middle""#, &time));
        }
        for (number, (path, values)) in columns.iter().enumerate() {
            let (colour, mut strokes) = (COLOURS[number % COLOURS.len()], String::new());
            for (place, value) in values.iter().enumerate() {
                let Some(value) = value.as_f64() else { continue };
                let (x, y) = (x(place), y(value));
                // A line starts with a stroke of no length, so that a lone value shows as a dot.
                let _ = match place > 0 && values[place - 1].is_number() {
                    true => write!(strokes, "L{x:.1} {y:.1}"),
                    false => write!(strokes, "M{x:.1} {y:.1}h0"),
                };
            }
            svg.push(format!(
                r#"<path d="{strokes}" fill="none" stroke="{colour}" stroke-width="2" stroke-linecap="round" stroke-linejoin="round"><title>{}</title></path>"#,
                escaped(path)
            ));
            if number < named {
                let fill = format!(r#"fill="{colour}""#);
                svg.push(text(left, SIZE[1] + 18.0 * number as f64, &fill, path));
            }
        }
        Ok(svg.join("\n") + "\n</svg>\n")
    }
}

/// Text as XML, which has no way to write a control character.
pub(crate) fn escaped(text: &str) -> String {
    let text = text.replace('&', "&amp;").replace('<', "&lt;").replace('>', "&gt;");
    text.replace(char::is_control, "\u{fffd}")
}
