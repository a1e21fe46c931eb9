//! A run of tests as the JUnit XML that CI services read.

use std::fmt::Write;

use super::{Summary, Test, Verdict};

impl Summary {
    /// One suite, with a case for each file.
    pub fn junit(&self) -> String {
        let Summary { failed, errors, tests, .. } = self;
        let seconds: f64 = tests.iter().map(|test| test.took.as_secs_f64()).sum();
        let totals = format!(
            r#"name="holdfast" tests="{}" failures="{failed}" errors="{errors}" time="{seconds:.3}""#,
            tests.len()
        );
        let cases: String = tests.iter().map(case).collect();
        format!(
            "<?xml version=\"1.0\" encoding=\"UTF-8\"?>\n<testsuites {totals}>\n  \
             <testsuite {totals}>\n{cases}  </testsuite>\n</testsuites>\n"
        )
    }
}

fn case(test: &Test) -> String {
    let (folder, name) = test.file.rsplit_once('/').unwrap_or((".", &test.file));
    let [folder, name, file] = [folder, name, &test.file].map(escaped);
    let seconds = test.took.as_secs_f64();
    let mut xml = format!(
        r#"    <testcase classname="{folder}" name="{name}" file="{file}" time="{seconds:.3}">"#
    );
    let _ = match &test.verdict {
        Verdict::Passed | Verdict::Skipped => Ok(()),
        Verdict::Error { message } => write!(xml, r#"<error message="{}"/>"#, escaped(message)),
        Verdict::Failed { seed, problems, .. } => {
            let subjects: Vec<&str> = problems.iter().map(|problem| &*problem.subject).collect();
            let message = escaped(&format!("with seed {seed}: {}", subjects.join(", ")));
            let told = escaped(test.problems().trim_start());
            write!(xml, r#"<failure message="{message}">{told}</failure>"#)
        }
    };
    xml + "</testcase>\n"
}

/// XML has no way at all to write most control characters.
fn escaped(text: &str) -> String {
    let is_banned = |c: char| c.is_control() && c != '\n' || matches!(c, '\u{fffe}' | '\u{ffff}');
    quick_xml::escape::escape(text.replace(is_banned, "\u{fffd}")).into_owned()
}
