//! Stored worlds of every released format still open, whole. See `docs/format.md`.

mod editions;
mod freezing;
mod layout;
mod present;
mod secrets;
mod shape;
mod state;
mod worlds;

use std::collections::BTreeSet;

use holdfast::world::Record;
use serde::Deserialize;

use self::shape::Part;
use crate::binary::in_repository;

/// What has changed from `frozen` to `now`, other than by new variants. A variant that is not added
/// at the end moves the others, which shows as their loss.
fn breaks(frozen: &BTreeSet<Part>, now: &BTreeSet<Part>) -> Vec<String> {
    let is_in_new_variant = |part: &&Part| {
        let first_new = (1..=part.len()).find(|depth| !frozen.contains(&part[..*depth]));
        first_new.is_some_and(|depth| shape::variant(&part[depth - 1]).is_some())
    };
    let lost = frozen.difference(now).map(|part| format!("lost: {}", part.join(" > ")));
    let added = now.difference(frozen).filter(|part| !is_in_new_variant(part));
    lost.chain(added.map(|part| format!("added: {}", part.join(" > ")))).collect()
}

#[test]
fn records_keep_their_stored_shape() {
    let file = in_repository("tests/golden/shape.txt");
    let (frozen, now) =
        (shape::read(&std::fs::read_to_string(&file).unwrap()), shape::of::<Record>());
    let broken = breaks(&frozen, &now);
    assert!(
        broken.is_empty() || frozen.is_empty(),
        "stored worlds would be misread:\n{:#?}",
        &broken[..broken.len().min(10)]
    );
    if std::env::var_os("HOLDFAST_FREEZE").is_some() {
        return std::fs::write(file, shape::write(&now)).unwrap();
    }
    assert!(frozen == now, "there are new variants: freeze them with HOLDFAST_FREEZE=1");
}

#[test]
#[allow(dead_code)]
fn an_alias_shares_the_tag_of_its_variant() {
    #[derive(Deserialize)]
    enum Force {
        #[serde(alias = "Events", alias = "Realm")]
        RealmEvents,
        Bots(u8),
    }
    assert_eq!(
        shape::write(&shape::of::<Force>()),
        "#000 Events | Realm | RealmEvents\n#001 Bots\n u8\n"
    );
}

#[test]
#[allow(dead_code)]
fn only_a_variant_added_at_the_end_keeps_a_shape() {
    macro_rules! shape_of {
        ($($variants:tt)*) => {{
            #[derive(Deserialize)]
            enum Event { $($variants)* }
            shape::of::<Event>()
        }};
    }
    let frozen = shape_of!(Left { army: u32 }, Came);
    assert_eq!(shape::read(&shape::write(&frozen)), frozen);
    assert_eq!(breaks(&frozen, &shape_of!(Left { army: u32 }, Came, Fled(u8))), [""; 0]);
    for changed in [
        shape_of!(Came, Left { army: u32 }),
        shape_of!(Left { army: u64 }, Came),
        shape_of!(Left { army: u32, men: u32 }, Came),
        shape_of!(Left { army: u32 }, Came(bool)),
        shape_of!(Left { army: u32 }),
    ] {
        assert!(!breaks(&frozen, &changed).is_empty(), "{changed:?}");
    }
}
