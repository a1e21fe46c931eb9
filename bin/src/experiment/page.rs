//! A report with its curves, as one web page that needs no other file.

use serde_json::{Value, json};

use super::paired::Paired;
use super::report::{Finding, Report};
use crate::history::{Sample, Series, escaped};

const STYLE: &str = "\
body { font: 15px/1.5 system-ui, sans-serif; max-width: 80rem; margin: 2rem auto; padding: 0 1rem }
table { border-collapse: collapse; font-variant-numeric: tabular-nums }
th, td { padding: .15rem .8rem; border-bottom: 1px solid #ddd; text-align: right }
th:first-child, td:first-child { text-align: left }
h2 { font-size: 1.1rem; margin: 2rem 0 0 }
section div { display: flex; flex-wrap: wrap; align-items: start }
svg { flex: 1 1 26rem; max-width: 50rem }";

impl Report {
    pub fn html(&self) -> String {
        let cells = |tag: &str, row: &[String]| {
            String::from_iter(row.iter().map(|cell| format!("<{tag}>{}</{tag}>", escaped(cell))))
        };
        let rows = self.rows();
        let mut page = vec![
            r#"<!doctype html><html lang="en"><meta charset="utf-8">"#.to_owned(),
            r#"<meta name="viewport" content="width=device-width, initial-scale=1">"#.to_owned(),
            format!("<title>Holdfast experiment</title><style>{STYLE}</style>"),
            format!("<h1>{}</h1>", escaped(&self.headline())),
            format!("<table><tr>{}</tr>", cells("th", &rows[0])),
        ];
        for (place, row) in rows[1..].iter().enumerate() {
            let (name, figures) = (escaped(&row[0]), cells("td", &row[1..]));
            page.push(format!(r##"<tr><td><a href="#m{place}">{name}</a></td>{figures}</tr>"##));
        }
        page.push("</table>".into());
        let remarks = self.remarks().join("\n");
        page.extend(remarks.lines().map(|remark| format!("<p>{}</p>", escaped(remark))));
        for (place, finding) in self.shown().enumerate() {
            let (name, charts) = (escaped(&finding.name), self.charts(finding));
            page.push(format!(
                r#"<section id="m{place}"><h2>{name}</h2><div>{charts}</div></section>"#
            ));
        }
        page.join("\n") + "\n</html>\n"
    }

    fn charts(&self, finding: &Finding) -> String {
        let chart = |title: &str, lines: fn(&Paired) -> Value| {
            let sample = |(&time, paired)| Sample { time, value: lines(paired) };
            let samples = self.times.iter().zip(&finding.curve).map(sample).collect();
            let series = Series { path: String::new(), is_sum: false, samples };
            series.svg_under(title).expect("a mean is a number")
        };
        if !self.has_two_sides {
            return chart("The mean over the seeds", |it| json!({ "Mean": it.b }));
        }
        let difference = |paired: &Paired| {
            let [low, high] = [0, 1].map(|end| paired.interval_95.map(|ends| ends[end]));
            json!({ "B - A": paired.difference, "At least (95%)": low, "At most (95%)": high })
        };
        chart("The mean over the seeds", |it| json!({ "A": it.a, "B": it.b }))
            + &chart("The difference", difference)
    }
}
