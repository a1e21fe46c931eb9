use std::fs;
use std::io::Write;
use std::path::Path;

use holdfast_persistence::{Error, Log, Part, Reader, salvage, scrub};
use tempfile::TempDir;

use crate::model::*;

/// Fills one volume and half of a second.
const COMMITS: u64 = 18;

fn parts(folder: &TempDir) -> Vec<Part> {
    open(folder).mends().iter().map(|mend| mend.part).collect()
}

/// Both copies are whole: they agree, and the mirror holds all that was committed.
fn assert_whole(folder: &TempDir, case: &str) {
    assert_eq!(scrub(folder.path()).unwrap(), [], "{case}");
    assert!(contents(&Reader::open(folder.path()).unwrap()) == first(COMMITS), "{case}");
}

fn hurt_each_file(hurt: fn(&Path, u64)) {
    let folder = found(COMMITS);
    let log = folder.path().join("log");
    for nth in 0..files(&log).len() {
        // sled renames files as it opens, so they are listed afresh.
        let Some(path) = files(&log).into_iter().nth(nth) else { break };
        hurt(&path, path.metadata().unwrap().len());
        let mended = parts(&folder);
        if path.extension().is_some_and(|extension| extension == "seg") {
            assert_eq!(mended, [Part::Mirror]);
        }
        if path.extension().is_some_and(|extension| extension == "vol") {
            assert_eq!(mended, [Part::Sealed]);
        }
        assert_whole(&folder, &path.display().to_string());
    }
}

#[test]
fn any_one_file_may_be_flipped() {
    hurt_each_file(|path, len| flip(path, (len / 2).min(9000) as usize));
}

#[test]
fn any_one_file_may_be_cut() {
    hurt_each_file(|path, len| cut(path, (len / 2).min(9000)));
}

#[test]
fn any_one_file_may_be_deleted() {
    hurt_each_file(|path, _| fs::remove_file(path).unwrap());
}

#[test]
fn either_whole_copy_may_be_deleted() {
    let folder = found(COMMITS);
    let (sled, mirror, sealed) = (Part::Sled, Part::Mirror, Part::Sealed);
    let cases =
        [("log/sled", &[sled][..]), ("log/sealed", &[sealed]), ("log/mirror", &[sealed, mirror])];
    for (name, mended) in cases {
        fs::remove_dir_all(folder.path().join(name)).unwrap();
        assert_eq!(parts(&folder), mended);
        assert_whole(&folder, name);
    }
}

#[test]
fn sled_never_opens_silently_shorter_or_panics() {
    let folder = found(COMMITS);
    let db = folder.path().join("log/sled/000002/db");
    let mut noticed = 0;
    for step in 0..20 {
        let used = fs::read(&db).unwrap().iter().rposition(|&byte| byte != 0).unwrap();
        decay(&db, used - used * step / 20);
        noticed += parts(&folder).len();
        assert_whole(&folder, &format!("step {step}"));
    }
    assert!(noticed > 0);
    assert_eq!(fs::read_dir(folder.path().join("damaged")).unwrap().count(), noticed);
}

#[test]
fn a_reader_mends_decay_that_it_comes_upon_even_beside_a_writer() {
    for (format, file, kept) in [(1, "mirror/000001.seg", "seg"), (2, "sealed/000001.vol", "vol")] {
        let folder = found_with(COMMITS, small().in_format(format));
        let _writer = Log::open(folder.path(), small().in_format(format)).unwrap();
        let file = folder.path().join("log").join(file);
        decay(&file, file.metadata().unwrap().len() as usize - 9);
        assert!(contents(&Reader::open(folder.path()).unwrap()) == first(COMMITS));
        assert!(folder.path().join("damaged/1-000001").with_extension(kept).exists());
    }
}

#[test]
fn a_reader_never_shows_a_cut_mirror_as_the_whole_log() {
    let folder = found(COMMITS);
    let writer = open(&folder);
    cut(&folder.path().join("log/mirror/000002.seg"), 73);
    assert!(matches!(Reader::open(folder.path()), Err(Error::MirrorDamaged { .. })));
    drop(writer);
    assert!(contents(&Reader::open(folder.path()).unwrap()) == first(COMMITS));
}

#[test]
fn a_torn_tail_is_ignored() {
    let folder = found(COMMITS);
    let writer = open(&folder);
    let segment = folder.path().join("log/mirror/000002.seg");
    fs::File::options().append(true).open(segment).unwrap().write_all(b"HFB\x01torn").unwrap();
    assert!(contents(&Reader::open(folder.path()).unwrap()) == first(COMMITS));
    drop(writer);
    assert_eq!(parts(&folder), [Part::Mirror]);
    assert_whole(&folder, "torn");
}

#[test]
fn copies_hurt_in_different_places_mend_each_other() {
    let folder = found_with(COMMITS, small().in_format(1));
    let db = sled::open(folder.path().join("log/sled/000001")).unwrap();
    db.remove(db.last().unwrap().unwrap().0).unwrap();
    db.flush().unwrap();
    drop(db);
    flip(&folder.path().join("log/mirror/000001.seg"), 100);
    assert_eq!(parts(&folder), [Part::Mirror, Part::Sled]);
    assert_whole(&folder, "both");
}

#[test]
fn with_the_mirror_gone_all_is_found_in_a_database_that_sled_cannot_open() {
    let hurts: [fn(&Path); 4] = [
        |sled| fs::remove_file(sled.join("conf")).unwrap(),
        |sled| flip(&sled.join("conf"), 20),
        |sled| fs::write(sled.join("snap.00000000000FFFFF"), "rubbish").unwrap(),
        // The header of the data file's first segment.
        |sled| flip(&sled.join("db"), 5),
    ];
    // Hundreds of values, so that sled splits its pages and shortens their keys.
    let long: Vec<Item> = (0..900).map(|n| (Some(1000), vec![n as u8; 2000])).collect();
    for hurt in hurts {
        let (folder, new) = (found(5), tempfile::tempdir().unwrap());
        open(&folder).commit(&commit_of(&long)).unwrap();
        fs::remove_dir_all(folder.path().join("log/mirror")).unwrap();
        hurt(&folder.path().join("log/sled/000001"));
        let salvaged = salvage(folder.path(), new.path(), small()).unwrap();
        assert_eq!(salvaged.kept, salvaged.known);
        assert_eq!(parts(&folder), [Part::Mirror, Part::Sled]);
        for whole in [folder, new] {
            assert!(
                contents(&Reader::open(whole.path()).unwrap()) == [first(5), long.clone()].concat()
            );
        }
    }
}

#[test]
fn with_both_copies_hurt_the_log_refuses_and_is_salvaged() {
    let hurts: [fn(&Path, u64); 2] = [|path, at| flip(path, at as usize + 9), cut];
    for (volume, commits) in [(1, 5), (2, 15)] {
        for hurt in hurts {
            let options = small().in_format(1);
            let folder = found_with(commits, options.clone());
            let segment = folder.path().join(format!("log/mirror/00000{volume}.seg"));
            let boundary = segment.metadata().unwrap().len();
            let mut log = Log::open(folder.path(), options).unwrap();
            (commits..COMMITS).for_each(|n| _ = log.commit(&commit_of(&items(n))).unwrap());
            drop(log);
            hurt(&segment, boundary);
            cut(&folder.path().join(format!("log/sled/00000{volume}/db")), 100);
            assert_refused_and_salvaged(&folder, commits);
        }
    }
}

fn assert_refused_and_salvaged(folder: &TempDir, commits: u64) {
    let all_bytes =
        || files(folder.path()).iter().map(|f| fs::read(f).unwrap()).collect::<Vec<_>>();
    let (before, good) = (all_bytes(), records_in(&first(commits)));
    for error in [Log::open(folder.path(), small()).err(), Reader::open(folder.path()).err()] {
        assert!(
            matches!(error, Some(Error::Lost { last_good, .. }) if last_good == good),
            "{error:?}"
        );
    }
    let new = tempfile::tempdir().unwrap();
    let salvaged = salvage(folder.path(), new.path(), small()).unwrap();
    assert_eq!((salvaged.kept, salvaged.known), (good, records_in(&first(COMMITS))));
    assert!(contents(&open(&new).reader().unwrap()) == first(commits));
    assert!(all_bytes() == before, "the damaged log was changed");
}

#[test]
fn losing_the_newest_volume_from_both_copies_is_noticed() {
    let folder = found(COMMITS);
    fs::remove_dir_all(folder.path().join("log/sled/000002")).unwrap();
    fs::remove_file(folder.path().join("log/mirror/000002.seg")).unwrap();
    assert!(matches!(Log::open(folder.path(), small()), Err(Error::Lost { .. })));
}
