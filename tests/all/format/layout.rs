//! A snapshot is positional, so its shape may change only with `STATE_LAYOUT`.

use std::fs;

use holdfast::world::{STATE_LAYOUT, Snapshot};

use super::{breaks, shape};
use crate::binary::in_repository;

#[test]
fn a_snapshot_keeps_the_shape_of_its_layout() {
    let file = in_repository("tests/golden/layout.txt");
    let text = fs::read_to_string(&file).unwrap();
    let (number, outline) = text.split_once('\n').unwrap();
    let number: u8 = number.strip_prefix("layout ").unwrap().parse().unwrap();
    let (frozen, now) = (shape::read(outline), shape::of::<Snapshot>());
    let broken = breaks(&frozen, &now);
    assert!(
        STATE_LAYOUT > number || (STATE_LAYOUT == number && broken.is_empty()),
        "snapshots of layout {number} would be misread, so raise STATE_LAYOUT:\n{:#?}",
        &broken[..broken.len().min(10)]
    );
    if std::env::var_os("HOLDFAST_FREEZE").is_some() {
        return fs::write(file, format!("layout {STATE_LAYOUT}\n{}", shape::write(&now))).unwrap();
    }
    assert!(STATE_LAYOUT == number && frozen == now, "pin the layout with HOLDFAST_FREEZE=1");
}
