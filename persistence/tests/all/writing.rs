use std::fs;

use holdfast_persistence::{
    ChainHash, Commit, Draft, Error, Log, Options, Reader, Snapshots, holds_log,
};

use crate::model::*;

#[test]
fn a_reopened_log_carries_on_with_nothing_to_mend() {
    let folder = found(1);
    for n in 1..30 {
        let mut log = open(&folder);
        assert_eq!(log.mends(), []);
        let end = log.commit(&commit_of(&items(n))).unwrap();
        assert_eq!(end.seq, records_in(&first(n + 1)));
    }
    assert!(contents(&Reader::open(folder.path()).unwrap()) == first(30));
}

#[test]
fn the_chain_depends_on_records_and_times_but_not_on_batching_or_notes() {
    let mut expected = [0; 32];
    for (time, bytes) in first(30) {
        let Some(time) = time else { continue };
        expected =
            blake3::keyed_hash(&expected, &[&time.to_le_bytes()[..], &bytes].concat()).into();
    }
    let whole = tempfile::tempdir().unwrap();
    let mut draft = Draft::begin(whole.path(), Options::default()).unwrap();
    let records: Vec<_> = first(30).into_iter().filter(|item| item.0.is_some()).collect();
    draft.commit(&commit_of(&records)).unwrap();
    assert_eq!(draft.publish().unwrap().hash, ChainHash(expected));
    let pieces = found(30);
    assert_eq!(Reader::open(pieces.path()).unwrap().check_chain().unwrap(), ChainHash(expected));
}

#[test]
fn the_bytes_of_a_segment_and_of_the_head_are_pinned() {
    let folder = tempfile::tempdir().unwrap();
    let mut draft = Draft::begin(folder.path(), small()).unwrap();
    draft.commit(Commit::new().record(300, b"ab").note(b"n")).unwrap();
    let hash = draft.publish().unwrap().hash;

    let block = |records: u32, flags: u8, place: [u64; 3], hash: [u8; 32], body: &[u8]| {
        let counts = [(body.len() as u32).to_le_bytes(), records.to_le_bytes()].concat();
        let rest =
            [&counts, &[flags][..], &place.map(u64::to_le_bytes).concat(), &hash, body].concat();
        [b"HFB\x01", &crc32fast::hash(&rest).to_le_bytes(), &rest[..]].concat()
    };
    // 300 is 0xac 0x02 as a varint; two headers of 73 bytes and a body of 7 make 153.
    let expected = [
        block(0, 1, [0, 0, 73], [0; 32], b""),
        block(1, 3, [1, 300, 153], hash.0, b"\x04\xac\x02ab\x03n"),
    ];
    assert_eq!(fs::read(folder.path().join("log/mirror/000001.seg")).unwrap(), expected.concat());

    let place = [1u64, 300, 153].map(u64::to_le_bytes).concat();
    let mut head = [&b"HFHD\x02\0\0\0"[..], &place, &hash.0].concat();
    head.extend(crc32fast::hash(&head).to_le_bytes());
    assert_eq!(fs::read(folder.path().join("log/head")).unwrap(), head);
}

#[test]
fn a_huge_record_is_split_so_that_sled_makes_no_blob_file() {
    let folder = found(1);
    let huge: Vec<u8> = (0..3_000_000u32).map(|n| (n % 251) as u8).collect();
    let seq = open(&folder).commit(Commit::new().record(0, &huge)).unwrap().seq;
    assert_eq!(files(&folder.path().join("log/sled/000001/blobs")).len(), 0);
    fs::remove_dir_all(folder.path().join("log/mirror")).unwrap();
    assert!(Reader::open(folder.path()).unwrap().get(seq).unwrap() == huge);
}

#[test]
fn a_commit_is_packed_into_values_of_four_kilobytes_keyed_by_its_first_record() {
    let folder = found(1);
    let thousand = vec![(Some(0), vec![7; 100]); 1000];
    open(&folder).commit(&commit_of(&thousand)).unwrap();
    let db = sled::open(folder.path().join("log/sled/000001")).unwrap();
    let sizes: Vec<_> =
        db.scan_prefix(2u64.to_be_bytes()).map(|pair| pair.unwrap().1.len()).collect();
    // A record takes 2 + 1 + 100 bytes and 39 fill a block: 26 x 73 + 103,000 = 25 x 4,096 + 2,498.
    assert_eq!(sizes, [vec![4096; 25], vec![2498]].concat());
}

#[test]
fn time_may_not_run_backwards() {
    let folder = found(3);
    let mut log = open(&folder);
    let refused = log.commit(Commit::new().record(20, b"fine").record(19, b"early"));
    assert!(matches!(refused, Err(Error::BadCommit(_))));
    log.commit(&commit_of(&items(3))).unwrap();
    assert!(contents(&log.reader().unwrap()) == first(4));
}

#[test]
fn there_is_one_writer() {
    let folder = found(1);
    let log = open(&folder);
    assert!(matches!(Log::open(folder.path(), small()), Err(Error::Locked(_))));
    drop(log);
    open(&folder).close().unwrap();
}

#[test]
fn a_log_is_founded_only_in_a_vacant_folder() {
    let taken = found(1);
    assert!(matches!(Draft::begin(taken.path(), small()), Err(Error::Exists(_))));

    let other = tempfile::tempdir().unwrap();
    drop(Draft::begin(other.path(), small()).unwrap());
    assert!(!holds_log(other.path()));
    assert!(matches!(Reader::open(other.path()), Err(Error::NoLog(_))));
    fs::write(other.path().join("letter.txt"), "mine").unwrap();
    assert!(matches!(Draft::begin(other.path(), small()), Err(Error::Occupied(_))));
}

#[test]
fn a_newer_format_is_refused() {
    let folder = found(1);
    let mut head = [&b"HFHD"[..], &3u32.to_le_bytes(), b"anything"].concat();
    head.extend(crc32fast::hash(&head).to_le_bytes());
    fs::write(folder.path().join("log/head"), head).unwrap();
    assert!(matches!(Log::open(folder.path(), small()), Err(Error::NewerFormat { found: 3, .. })));
    assert!(matches!(Reader::open(folder.path()), Err(Error::NewerFormat { found: 3, .. })));
}

#[test]
fn a_snapshot_is_read_only_if_whole_and_of_this_history() {
    let folder = found(5);
    let (reader, snapshots) = (Reader::open(folder.path()).unwrap(), Snapshots::of(folder.path()));
    let hash = reader.position(3).unwrap().hash;
    for seq in [3, 4, 900] {
        snapshots.write(seq, hash, b"state").unwrap();
    }
    assert_eq!(snapshots.list().unwrap(), [3, 4, 900]);
    let read = |seq| snapshots.read(seq, &reader).unwrap().map(|snapshot| snapshot.bytes);
    assert_eq!([read(3), read(4), read(900)], [Some(b"state".to_vec()), None, None]);
    flip(&snapshots.path(3), 42);
    assert_eq!(read(3), None);
}

#[test]
fn snapshots_store_what_changed_and_each_is_lost_only_with_its_bases() {
    let folder = found(12);
    let (reader, snapshots) = (Reader::open(folder.path()).unwrap(), Snapshots::of(folder.path()));
    let (mut state, mut states) = (vec![0; 50_000], Vec::new());
    blake3::Hasher::new().finalize_xof().fill(&mut state);
    for seq in 1..=20 {
        state.insert(seq as usize * 2000, 7);
        let size = snapshots.write(seq, reader.position(seq).unwrap().hash, &state).unwrap();
        assert!(if seq % 16 == 1 { size > 50_000 } else { size < 500 }, "{size} bytes at {seq}");
        states.push(state.clone());
    }
    let unusable = || {
        let read = |seq| snapshots.read(seq, &reader).unwrap().map(|snapshot| snapshot.bytes);
        let is_unusable = |seq: &u64| {
            read(*seq).inspect(|bytes| assert!(*bytes == states[*seq as usize - 1])).is_none()
        };
        (1..=20).filter(is_unusable).collect::<Vec<_>>()
    };
    assert_eq!(unusable(), [0; 0]);
    // Counting from 0, record 5 has the fourth, on which the next three rest.
    fs::remove_file(snapshots.path(5)).unwrap();
    assert_eq!(unusable(), [5, 6, 7, 8]);
    // Another state under the same name is no base for them.
    snapshots.write(5, reader.position(5).unwrap().hash, &states[3]).unwrap();
    assert!(snapshots.read(6, &reader).unwrap().is_none());
}

#[test]
fn a_snapshot_of_format_1_is_read_until_the_folder_is_converted() {
    let options = small().in_format(1);
    let folder = found_with(1, options.clone());
    let (reader, snapshots) = (Reader::open(folder.path()).unwrap(), Snapshots::of(folder.path()));
    Snapshots::with(folder.path(), &options).write(1, reader.end().hash, b"state").unwrap();
    assert_eq!(snapshots.read(1, &reader).unwrap().unwrap().bytes, b"state");
    drop(open(&folder));
    assert_eq!(snapshots.list().unwrap(), [0; 0]);
}
