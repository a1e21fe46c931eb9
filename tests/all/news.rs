//! What players are told, over the golden worlds, which hold every kind of event.

use std::fs;

use holdfast::world::Record;

use crate::binary::in_repository;

fn golden_records() -> Vec<Record> {
    let folders = fs::read_dir(in_repository("tests/golden")).unwrap().map(Result::unwrap);
    let exports = folders.filter_map(|it| fs::read_to_string(it.path().join("export.jsonl")).ok());
    let records = |export: String| -> Vec<Record> {
        let lines = export.lines().filter(|line| line.starts_with(r#"{"seq""#));
        lines.map(|line| serde_json::from_str(line).unwrap()).collect()
    };
    exports.flat_map(records).collect()
}

#[test]
fn no_news_has_a_raw_key_a_job_number_or_seconds() {
    let records = golden_records();
    let mut news: Vec<String> = records.iter().flat_map(Record::news).collect();
    let is_a_lords_order = |record: &&Record| record.hearers().sender.is_some();
    news.extend(records.iter().filter(is_a_lords_order).map(Record::plain_headline));
    assert!(news.iter().any(|it| it.contains(" will research ")), "{news:?}");
    for sentence in news {
        let is_seconds = |word: &str| {
            let unit = word.trim_start_matches(|c: char| c.is_ascii_digit());
            unit != word && ["s", "ms"].contains(&unit)
        };
        let is_raw = sentence.contains('_') || sentence.contains("(job ");
        assert!(!is_raw && !sentence.split([' ', ',']).any(is_seconds), "{sentence}");
    }
}

/// The index of who hears what, and the streams, go by `hearers`.
#[test]
fn only_its_hearers_have_news_of_a_record() {
    let records = golden_records();
    let mut lords: Vec<_> = records.iter().flat_map(|record| record.hearers().lords).collect();
    lords.sort_unstable();
    lords.dedup();
    for record in records.iter().filter(|record| !record.hearers().everyone) {
        let hearers = record.hearers().lords;
        for lord in lords.iter().filter(|lord| !hearers.contains(lord)) {
            assert_eq!(record.bulletin(Some(*lord)), None);
        }
    }
}
