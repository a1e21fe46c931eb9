//! A failure at every step, followed by the process's death or by a power cut.

use std::collections::BTreeSet;
use std::fs;
use std::path::Path;
use std::sync::Arc;

use holdfast_persistence::{
    Draft, Error, Log, Options, Reader, Result, SimulatedDisk, Snapshots, Step, holds_log,
};
use tempfile::TempDir;

use crate::model::*;

pub fn options(disk: &Arc<SimulatedDisk>) -> Options {
    Options::on(disk.clone()).with_volume_bytes(8_000)
}

fn found_on(folder: &Path, disk: &Arc<SimulatedDisk>, commits: u64) -> Result<()> {
    let mut draft = Draft::begin(folder, options(disk))?;
    (0..commits).try_for_each(|n| draft.commit(&commit_of(&items(n))).map(drop))?;
    draft.publish().map(drop)
}

/// Runs `work` with a failure at its first step, then its second, and so on until it gets through.
/// `check` is given what `work` returned, after each kind of crash. Returns the steps that failed.
pub fn at_every_step<T>(
    prepare: impl Fn(&Path, &Arc<SimulatedDisk>),
    work: impl Fn(&Path, &Arc<SimulatedDisk>) -> T,
    check: impl Fn(&Path, &Arc<SimulatedDisk>, T),
) -> BTreeSet<Step> {
    let mut failed = BTreeSet::new();
    for steps in 0.. {
        let mut failure = None;
        for power_cut in [false, true] {
            let root = TempDir::new().unwrap();
            let folder = root.path().join("world");
            let disk = Arc::new(SimulatedDisk::new(root.path()).unwrap());
            prepare(&folder, &disk);
            disk.fail_after(steps);
            let outcome = work(&folder, &disk);
            failure = disk.failed_at();
            if power_cut {
                disk.power_cut().unwrap()
            } else {
                disk.revive()
            }
            println!("{failure:?} after {steps} steps, power cut: {power_cut}");
            check(&folder, &disk, outcome);
        }
        let Some(step) = failure else { break };
        failed.insert(step);
    }
    failed
}

pub fn reopened(folder: &Path, disk: &Arc<SimulatedDisk>) -> Vec<Item> {
    contents(&Log::open(folder, options(disk)).unwrap().reader().unwrap())
}

/// Opens a log of two commits and adds three, across two volumes. Returns how many it has.
fn commit_more(folder: &Path, disk: &Arc<SimulatedDisk>) -> u64 {
    let Ok(mut log) = Log::open(folder, options(disk)) else { return 2 };
    let failed = (2..5).find(|&n| log.commit(&commit_of(&items(n))).is_err());
    if failed.is_some() {
        assert!(matches!(log.commit(&commit_of(&items(9))), Err(Error::Stopped)));
    }
    failed.unwrap_or(5)
}

#[test]
fn every_acknowledged_commit_survives_and_no_commit_is_torn() {
    let failed = at_every_step(
        |folder, disk| found_on(folder, disk, 2).unwrap(),
        commit_more,
        |folder, disk, acknowledged| {
            let found = reopened(folder, disk);
            assert!(found == first(acknowledged) || found == first(acknowledged + 1));
        },
    );
    use Step::*;
    assert_eq!(
        failed,
        [OpenSled, Insert, Flush, Write, SyncFile, SyncFolder, Rename, Remove].into()
    );
}

/// The process dies at the failure, and the power is cut only after another has carried on.
#[test]
fn pages_that_a_failed_sync_left_unwritten_are_written_again() {
    let big = |time| vec![(Some(time), (0..20_000u32).map(|n| (n % 251) as u8).collect())];
    let options = |disk: &Arc<SimulatedDisk>| Options::on(disk.clone());
    let mut failed_syncs = 0;
    for (steps, lost) in (0..9).flat_map(|steps| [(steps, "log/sled"), (steps, "log/mirror")]) {
        let folder = found(1);
        let disk = Arc::new(SimulatedDisk::new(folder.path()).unwrap());
        let mut log = Log::open(folder.path(), options(&disk)).unwrap();
        disk.fail_after(steps);
        let _ = log.commit(&commit_of(&big(1))).and_then(|_| log.close());
        if disk.failed_at() != Some(Step::SyncFile) {
            continue;
        }
        failed_syncs += 1;
        disk.revive();
        let mut log = Log::open(folder.path(), options(&disk)).unwrap();
        log.commit(&commit_of(&big(2))).unwrap();
        let acknowledged = contents(&log.reader().unwrap());
        log.close().unwrap();
        disk.power_cut().unwrap();
        fs::remove_dir_all(folder.path().join(lost)).unwrap();
        assert!(reopened(folder.path(), &disk) == acknowledged, "{steps} steps, without {lost}");
    }
    // Of the commit; then on closing, of sled, the head and the mirror.
    assert_eq!(failed_syncs, 2 * 4);
}

#[test]
fn without_the_sync_a_power_cut_loses_acknowledged_commits() {
    for (skip_syncs, survivors) in [(false, 2), (true, 1)] {
        let folder = found(1);
        let disk = Arc::new(SimulatedDisk::new(folder.path()).unwrap());
        let mut log = Log::open(folder.path(), options(&disk)).unwrap();
        disk.skip_syncs(skip_syncs);
        log.commit(&commit_of(&items(1))).unwrap();
        disk.fail_after(0);
        drop(log);
        disk.power_cut().unwrap();
        assert!(contents(&Reader::open(folder.path()).unwrap()) == first(survivors));
    }
}

#[test]
fn founding_is_all_or_nothing() {
    let failed = at_every_step(
        |_, _| {},
        |folder, disk| found_on(folder, disk, 2).is_ok(),
        |folder, disk, acknowledged| {
            if !holds_log(folder) {
                assert!(!acknowledged);
                found_on(folder, disk, 2).unwrap();
            }
            assert!(reopened(folder, disk) == first(2));
        },
    );
    assert!(failed.contains(&Step::Rename));
}

#[test]
fn mending_can_be_interrupted_anywhere() {
    for hurt in ["log/sled/000001/db", "log/mirror/000001.seg", "log/sealed/000001.vol"] {
        // The fourth commit opens a second volume.
        let commits = if hurt.ends_with("vol") { 5 } else { 3 };
        let failed = at_every_step(
            |folder, disk| {
                found_on(folder, disk, commits).unwrap();
                fs::write(folder.join(hurt), "rubbish").unwrap();
                disk.settle().unwrap();
            },
            |folder, disk| drop(Log::open(folder, options(disk))),
            |folder, disk, ()| assert!(reopened(folder, disk) == first(commits)),
        );
        assert!(failed.contains(&Step::Rename));
    }
}

#[test]
fn a_snapshot_is_whole_or_absent() {
    let failed = at_every_step(
        |folder, disk| found_on(folder, disk, 1).unwrap(),
        |folder, disk| {
            let hash = Reader::open(folder).unwrap().end().hash;
            Snapshots::on(folder, disk.clone()).write(1, hash, &[9; 500]).is_ok()
        },
        |folder, _, written| {
            let snapshots = Snapshots::of(folder);
            if written || !snapshots.list().unwrap().is_empty() {
                let snapshot = snapshots.read(1, &Reader::open(folder).unwrap()).unwrap();
                assert_eq!(snapshot.unwrap().bytes, [9; 500]);
            }
        },
    );
    assert_eq!(failed, [Step::Write, Step::SyncFile, Step::SyncFolder, Step::Rename].into());
}
