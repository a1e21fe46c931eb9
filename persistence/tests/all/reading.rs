use std::fs;

use holdfast_persistence::{ChainHash, Entry, Error, Reader};

use crate::model::*;

#[test]
fn every_record_is_found_by_number_and_by_time() {
    let folder = found(50);
    let reader = Reader::open(folder.path()).unwrap();
    let mut hash = ChainHash::default();
    let records = first(50).into_iter().filter_map(|(time, bytes)| Some((time?, bytes)));
    for (seq, (time, bytes)) in (1..).zip(records) {
        hash = hash.then(time, &bytes);
        assert!(reader.get(seq).unwrap() == bytes);
        let position = reader.position(seq).unwrap();
        assert_eq!((position.seq, position.time, position.hash), (seq, time, hash));
    }
    for time in (0..520).step_by(5) {
        assert_eq!(reader.seq_at(time).unwrap(), records_in(&first(50.min(time / 10 + 1))));
    }
    for seq in [0, reader.end().seq + 1, u64::MAX] {
        assert!(matches!(reader.get(seq), Err(Error::NoSuchRecord { .. })));
    }
}

#[test]
fn a_range_has_its_records_and_the_notes_that_touch_them() {
    let folder = found(8);
    // Commits 0 to 6 end at records 1, 3, 6, 10, 11, 13 and 16; 0, 3 and 6 end with a note.
    let mut scan = Reader::open(folder.path()).unwrap().scan(11..=16).unwrap();
    let mut seen = Vec::new();
    while let Some(entry) = scan.next_entry().unwrap() {
        seen.push(match entry {
            Entry::Record(record) => record.seq.to_string(),
            Entry::Note { after, .. } => format!("after {after}"),
        });
    }
    assert_eq!(seen, ["after 10", "11", "12", "13", "14", "15", "16", "after 16"]);
}

#[test]
fn notes_are_listed_with_or_without_index_files() {
    let folder = found_with(40, small().in_format(1));
    let expected: Vec<_> = (0..40).step_by(3).map(|n| records_in(&first(n + 1))).collect();
    let places =
        |reader: Reader| reader.notes().unwrap().iter().map(|n| n.after).collect::<Vec<_>>();
    let later = Reader::open(folder.path()).unwrap();
    assert_eq!(places(Reader::open(folder.path()).unwrap()), expected);
    fs::remove_file(folder.path().join("log/mirror/000001.index")).unwrap();
    assert_eq!(places(later), expected);
}

#[test]
fn a_reader_beside_the_writer_sees_only_whole_commits() {
    let folder = found(1);
    let mut log = open(&folder);
    let ends: Vec<_> = (1..=100).map(|n| records_in(&first(n))).collect();
    let mut follower = Reader::open(folder.path()).unwrap();
    std::thread::scope(|scope| {
        let writer = scope.spawn(|| (1..100).map(|n| log.commit(&commit_of(&items(n)))).last());
        while !writer.is_finished() {
            follower.refresh().unwrap();
            assert!(ends.contains(&follower.end().seq));
            assert!(ends.contains(&Reader::open(folder.path()).unwrap().end().seq));
            std::thread::yield_now();
        }
    });
    follower.refresh().unwrap();
    assert!(contents(&follower) == first(100));
    assert!(!follower.refresh().unwrap());
}

#[test]
fn opening_and_reading_the_tail_touch_no_old_volume() {
    let folder = found(40);
    let old =
        ["log/mirror/000001.vol", "log/sealed/000001.vol"].map(|name| folder.path().join(name));
    old.iter().for_each(|path| decay(path, 300));
    let log = open(&folder);
    assert!(log.reader().unwrap().get(log.end().seq).unwrap() == items(39)[3].1);
    assert_eq!(log.mends(), []);
}
