//! Full volumes, as they are sealed, converted, hurt and mended.

use std::fs;
use std::io;
use std::path::Path;
use std::sync::atomic::{AtomicBool, Ordering::Relaxed};
use std::sync::{Arc, Mutex};

use holdfast_persistence::{
    Commit, Disk, Draft, Error, Log, Options, Part, Progress, Reader, Step, salvage, scrub,
};
use tempfile::TempDir;

use crate::crashes::{at_every_step, options, reopened};
use crate::model::*;

const COPIES: [&str; 2] = ["log/sealed/000001.vol", "log/mirror/000001.vol"];

fn names(folder: &Path) -> Vec<String> {
    let mut names: Vec<_> = (fs::read_dir(folder).into_iter().flatten())
        .map(|entry| entry.unwrap().file_name().into_string().unwrap())
        .collect();
    names.sort();
    names
}

/// Every volume before the newest is two equal files and a stamp, and nothing else is left.
fn assert_sealed(folder: &Path) -> usize {
    let [sealed, mirror, sled] = ["sealed", "mirror", "sled"].map(|it| folder.join("log").join(it));
    let volumes = names(&sealed);
    for name in &volumes {
        assert!(fs::read(sealed.join(name)).unwrap() == fs::read(mirror.join(name)).unwrap());
    }
    let newest = format!("{:06}", volumes.len() + 1);
    let is_old = |name: &String| !name.starts_with(&newest) && !name.ends_with(".stamp");
    assert_eq!(names(&mirror).into_iter().filter(is_old).collect::<Vec<_>>(), volumes);
    assert_eq!(names(&sled), [newest]);
    volumes.len()
}

fn format_of(folder: &Path) -> u8 {
    fs::read(folder.join("log/head")).unwrap()[4]
}

/// One sealed volume of 200 records that do not compress, each in a commit of its own.
fn noisy() -> (TempDir, Vec<Item>) {
    let folder = tempfile::tempdir().unwrap();
    let mut noise = blake3::Hasher::new().finalize_xof();
    let mut record = |time| {
        let mut bytes = vec![0; 2000];
        noise.fill(&mut bytes);
        (Some(time), bytes)
    };
    let items: Vec<_> = (0..201).map(&mut record).collect();
    // A block takes 73 + 2 + 1 or 2 + 2,000 bytes, so 199 fall short of this and 200 pass it.
    let mut draft = Draft::begin(folder.path(), small().with_volume_bytes(415_000)).unwrap();
    items.chunks(1).for_each(|item| _ = draft.commit(&commit_of(item)).unwrap());
    draft.publish().unwrap();
    (folder, items)
}

#[test]
fn a_full_volume_becomes_two_small_files_that_read_as_it_did() {
    let [sealed, plain] = [found(50), found_with(50, small().in_format(1))];
    assert_eq!(assert_sealed(sealed.path()) + 1, names(&plain.path().join("log/sled")).len());
    let size = |folder: &TempDir, name| folder.path().join(name).metadata().unwrap().len();
    assert!(size(&sealed, COPIES[0]) * 10 < size(&plain, "log/mirror/000001.seg"));

    let [sealed, plain] = [&sealed, &plain].map(|folder| Reader::open(folder.path()).unwrap());
    assert_eq!(sealed.notes().unwrap(), plain.notes().unwrap());
    assert_eq!(sealed.check_chain().unwrap(), plain.end().hash);
    let boundaries = |reader: &Reader| {
        let mut scan = reader.scan(..).unwrap();
        let next = || scan.next_entry().unwrap().is_some().then(|| scan.is_between_commits());
        std::iter::from_fn(next).collect::<Vec<_>>()
    };
    assert_eq!(boundaries(&sealed), boundaries(&plain));
}

#[test]
fn a_reader_carries_on_while_its_volumes_are_sealed_under_it() {
    let folder = found(8);
    let (mut stale, mut log) = (Reader::open(folder.path()).unwrap(), open(&folder));
    let mut begun = stale.scan(..).unwrap();
    begun.next_record().unwrap();
    (8..60).for_each(|n| _ = log.commit(&commit_of(&items(n))).unwrap());
    log.close().unwrap();
    assert!(assert_sealed(folder.path()) > 2);

    let rest = std::iter::from_fn(|| begun.next_record().unwrap().map(drop)).count();
    assert_eq!(rest as u64 + 1, records_in(&first(8)));
    assert!(contents(&stale) == first(8));
    assert!(stale.refresh().unwrap());
    assert!(contents(&stale) == first(60));
}

#[test]
fn sealing_is_off_the_committing_thread_and_one_that_fails_stops_nothing() {
    #[derive(Debug)]
    struct Picky(AtomicBool, Mutex<Vec<String>>);
    impl Disk for Picky {
        fn rename(&self, from: &Path, to: &Path) -> io::Result<()> {
            if to.extension().is_some_and(|extension| extension == "vol") {
                self.1.lock().unwrap().extend(std::thread::current().name().map(String::from));
                if self.0.swap(false, Relaxed) {
                    return Err(io::ErrorKind::StorageFull.into());
                }
            }
            fs::rename(from, to)
        }
    }
    let (folder, disk) = (found(1), Arc::new(Picky(true.into(), Mutex::default())));
    let mut options = small();
    options.disk = disk.clone();
    let mut log = Log::open(folder.path(), options).unwrap();
    (1..40).for_each(|n| _ = log.commit(&commit_of(&items(n))).unwrap());
    log.close().unwrap();
    // The one that failed, and two for each volume.
    let renames = 1 + 2 * assert_sealed(folder.path());
    assert_eq!(*disk.1.lock().unwrap(), vec!["log-sealer"; renames]);
}

#[test]
fn a_database_outlasts_a_sealed_file_that_does_not_read_back() {
    #[derive(Debug)]
    struct Garbling;
    impl Disk for Garbling {
        fn rename(&self, from: &Path, to: &Path) -> io::Result<()> {
            fs::rename(from, to).inspect(|()| {
                if to.ends_with(COPIES[1]) {
                    flip(to, 300);
                }
            })
        }
    }
    let folder = found_with(20, small().in_format(1));
    let error = Log::open(folder.path(), Options::on(Arc::new(Garbling))).unwrap_err();
    assert!(matches!(error, Error::Io { action: "read back", .. }), "{error}");
    assert!(folder.path().join("log/sled/000001/db").exists());
    assert!(contents(&open(&folder).reader().unwrap()) == first(20));
    assert_sealed(folder.path());
}

#[test]
fn format_1_is_read_as_it_lies_and_converted_only_by_a_writer() {
    #[derive(Debug, Default)]
    struct Reports(Mutex<Vec<String>>);
    impl Progress for Reports {
        fn report(&self, job: &'static str, done: u64, all: u64) {
            self.0.lock().unwrap().push(format!("{} {done}/{all}", job.split(' ').next().unwrap()));
        }
    }
    let folder = found_with(30, small().in_format(1));
    fs::remove_file(folder.path().join("log/head")).unwrap();
    scrub(folder.path()).unwrap();
    let before = Reader::open(folder.path()).unwrap();
    assert_eq!((format_of(folder.path()), names(&folder.path().join("log/sealed"))), (1, vec![]));

    // One copy of each volume is enough.
    decay(&folder.path().join("log/mirror/000001.seg"), 9000);
    fs::remove_dir_all(folder.path().join("log/sled/000002")).unwrap();
    let (mut options, reports) = (small(), Arc::<Reports>::default());
    options.progress = Some(reports.clone());
    let log = Log::open(folder.path(), options).unwrap();
    assert_eq!((log.end(), format_of(folder.path())), (before.end(), 2));
    assert_eq!(assert_sealed(folder.path()), 2);
    assert_eq!(
        *reports.0.lock().unwrap(),
        ["checking 2/3", "checking 3/3", "sealing 0/2", "sealing 1/2", "sealing 2/2"]
    );
    assert!(contents(&before) == first(30) && contents(&log.reader().unwrap()) == first(30));
}

#[test]
fn conversion_can_be_interrupted_anywhere() {
    let failed = at_every_step(
        |folder, disk| {
            let mut draft = Draft::begin(folder, options(disk).in_format(1)).unwrap();
            (0..7).for_each(|n| _ = draft.commit(&commit_of(&items(n))).unwrap());
            draft.publish().unwrap();
        },
        |folder, disk| drop(Log::open(folder, options(disk))),
        |folder, disk, ()| {
            assert!(format_of(folder) == 2 || names(&folder.join("log/sealed")).is_empty());
            assert!(reopened(folder, disk) == first(7));
            assert_eq!((assert_sealed(folder), folder.join("damaged").exists()), (2, false));
        },
    );
    assert!(failed.is_superset(&[Step::Write, Step::Rename, Step::Remove].into()));
}

/// As when a power cut undoes a removal, or half a folder is put back from a backup.
#[test]
fn either_form_of_a_volume_stands_in_for_the_other() {
    for spoils_sealed in [false, true] {
        let folder = found_with(20, small().in_format(1));
        let segment = folder.path().join("log/mirror/000001.seg");
        let plain = fs::read(&segment).unwrap();
        drop(open(&folder));
        fs::write(&segment, &plain[..if spoils_sealed { plain.len() } else { 500 }]).unwrap();
        COPIES.iter().filter(|_| spoils_sealed).for_each(|it| cut(&folder.path().join(it), 200));
        assert!(contents(&open(&folder).reader().unwrap()) == first(20));
        assert_sealed(folder.path());
    }
}

#[test]
fn a_flip_in_any_part_of_either_copy_is_mended() {
    let folder = found(18);
    let whole = fs::read(folder.path().join(COPIES[0])).unwrap();
    for (at, copy) in (0..whole.len()).step_by(13).zip(COPIES.iter().cycle()) {
        let path = folder.path().join(copy);
        decay(&path, at);
        assert!(contents(&Reader::open(folder.path()).unwrap()) == first(18));
        if *copy == COPIES[1] {
            assert_eq!(scrub(folder.path()).unwrap()[0].part, Part::Sealed);
        }
        assert!(fs::read(&path).unwrap() == whole, "byte {at} of {copy}");
    }
}

#[test]
fn sealed_copies_hurt_in_different_places_mend_each_other() {
    let (folder, items) = noisy();
    // In the lead, in one frame, and far apart.
    for places in [[20, 90], [200_000, 200_001], [350_000, 5000]] {
        COPIES.iter().zip(places).for_each(|(copy, at)| flip(&folder.path().join(copy), at));
        let log = open(&folder);
        assert_eq!(log.mends().iter().filter(|mend| mend.set_aside.is_some()).count(), 2);
        assert!(contents(&log.reader().unwrap()) == items);
    }
}

#[test]
fn a_sealed_volume_of_another_log_or_number_is_not_taken_for_this_one() {
    let (folder, (other, _)) = (found(30), noisy());
    for stranger in [other.path().join(COPIES[0]), folder.path().join("log/sealed/000002.vol")] {
        fs::copy(stranger, folder.path().join(COPIES[0])).unwrap();
        assert!(contents(&Reader::open(folder.path()).unwrap()) == first(30));
    }
}

#[test]
fn a_database_outlasts_a_lone_sealed_file_that_is_damaged_or_of_another_log() {
    for lone in [b"rubbish".to_vec(), fs::read(noisy().0.path().join(COPIES[1])).unwrap()] {
        let folder = found_with(20, small().in_format(1));
        fs::write(folder.path().join(COPIES[1]), &lone).unwrap();
        assert!(contents(&open(&folder).reader().unwrap()) == first(20));
        assert_sealed(folder.path());
        assert!(fs::read(folder.path().join("damaged/1-000001.vol")).unwrap() == lone);
    }
}

#[test]
fn a_sealed_volume_of_a_later_format_is_not_taken_for_damage_even_with_no_head() {
    let (folder, new) = (found(18), tempfile::tempdir().unwrap());
    fs::remove_file(folder.path().join("log/head")).unwrap();
    for copy in COPIES {
        fs::write(folder.path().join(copy), b"HFSV\x03\0\0\0anything").unwrap();
    }
    for error in [
        Log::open(folder.path(), small()).err(),
        Reader::open(folder.path()).err(),
        salvage(folder.path(), new.path(), small()).err(),
    ] {
        assert!(matches!(error, Some(Error::NewerFormat { found: 3, .. })), "{error:?}");
    }
    assert!(!folder.path().join("damaged").exists());
}

#[test]
fn with_both_sealed_copies_hurt_alike_all_before_that_frame_is_salvaged() {
    let hurts: [fn(&Path); 2] = [|path| flip(path, 300_000), |path| cut(path, 300_000)];
    for hurt in hurts {
        let ((folder, items), new) = (noisy(), tempfile::tempdir().unwrap());
        COPIES.iter().for_each(|copy| hurt(&folder.path().join(copy)));
        let salvaged = salvage(folder.path(), new.path(), small()).unwrap();
        // 150 records come before the hurt, less the dictionary's room and the hurt frame's.
        assert!((100..150).contains(&salvaged.kept) && salvaged.known == 201, "{salvaged:?}");
        assert!(contents(&Reader::open(new.path()).unwrap()) == items[..salvaged.kept as usize]);
        let error = Log::open(folder.path(), small()).unwrap_err();
        assert!(matches!(error, Error::Lost { last_good, .. } if last_good == salvaged.kept));
    }
}

#[test]
fn losing_both_copies_of_a_sealed_volume_is_noticed() {
    let folder = found(30);
    COPIES.iter().for_each(|copy| fs::remove_file(folder.path().join(copy)).unwrap());
    assert!(matches!(Log::open(folder.path(), small()), Err(Error::Lost { last_good: 0, .. })));
}

#[test]
fn a_huge_record_and_a_volume_of_notes_are_sealed_too() {
    let (folder, huge) = (found(1), vec![7; 3_000_000]);
    let mut log = open(&folder);
    log.commit(Commit::new().record(0, &huge)).unwrap();
    (0..3).for_each(|_| _ = log.commit(Commit::new().note(&[1; 30_000])).unwrap());
    log.close().unwrap();
    assert_eq!(assert_sealed(folder.path()), 2);
    let reader = Reader::open(folder.path()).unwrap();
    assert!(reader.get(2).unwrap() == huge);
    assert_eq!((reader.notes().unwrap().len(), reader.seq_at(0).unwrap()), (1 + 3, 2));
}
