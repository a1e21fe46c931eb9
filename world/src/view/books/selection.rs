//! Which accounts a path means.

use super::{Account, Holder, Holding};
use crate::model::World;
use crate::model::names::untagged;
use crate::prelude::*;
use crate::ruleset::GOLD;
use crate::text::quoted;
use crate::view::{Path, PathError};

#[derive(Clone, Copy, Debug, PartialEq)]
enum Items {
    One,
    Goods,
    Units,
}

/// A kind of path that has a ledger: what stands on either side of the name, and what it takes in.
type Shape = (&'static str, &'static str, Items, &'static [Holding]);

const SHAPES: &[Shape] = &[
    ("lords", "gold", Items::One, &[Holding::Treasury]),
    ("lords", "renown", Items::One, &[Holding::Renown]),
    ("lords", "stores", Items::Goods, &[Holding::Stores]),
    ("lords", "troops", Items::Units, &[Holding::Garrison, Holding::Army, Holding::Fort]),
    ("lords", "carts", Items::Goods, &[Holding::Carts]),
    ("lords", "prisoners", Items::Units, &[Holding::Prison]),
    ("villages", "stores", Items::Goods, &[Holding::Stores]),
    ("villages", "troops", Items::Units, &[Holding::Garrison]),
    ("armies", "loot", Items::Goods, &[Holding::Loot]),
    ("armies", "troops", Items::Units, &[Holding::Army]),
    ("forts", "troops", Items::Units, &[Holding::Fort]),
    ("sites", "troops", Items::Units, &[Holding::Site]),
];

/// Some accounts. What is none is anything.
#[derive(Clone, Debug)]
pub struct Selection {
    shape: Shape,
    name: Option<String>,
    lord: Option<String>,
    item: Option<Key>,
    is_for_lord: bool,
}

impl Selection {
    /// Each kind of path that has a ledger, as what stands on either side of the name.
    pub fn kinds() -> impl Iterator<Item = (&'static str, &'static str)> {
        SHAPES.iter().map(|shape| (shape.0, shape.1))
    }

    /// Every account that there is.
    pub fn everything() -> Selection {
        let shape = ("", "", Items::One, &Holding::ALL[..]);
        Selection { shape, name: None, lord: None, item: None, is_for_lord: false }
    }

    /// The accounts at `path`, under the rules of `world`. For a `viewer`, those are only their own.
    pub fn at(path: &Path, world: &World, viewer: Option<&Name>) -> Result<Selection, PathError> {
        let (collection, name, key, item) = match path.parts() {
            [collection, name, key] => (collection, name, key, None),
            [collection, name, key, item] => (collection, name, key, Some(item)),
            _ => return Err(no_ledger(path)),
        };
        let fits = |shape: &&Shape| {
            Name::same(shape.0, collection)
                && Name::same(shape.1, key)
                && (item.is_none() || shape.2 != Items::One)
        };
        let shape = *SHAPES.iter().find(fits).ok_or_else(|| no_ledger(path))?;
        let given = |part: &String| (part != "*").then(|| part.clone());
        let item = item.and_then(given).map(|item| known_item(world, shape, &item)).transpose()?;
        let present = world.subject(shape.0, name).and_then(|subject| world.name_of(subject));
        let name = &present.map_or_else(|| name.clone(), Name::to_string);
        let (name, lord) =
            if shape.0 == "lords" { (None, given(name)) } else { (given(name), None) };
        if let Some((viewer, lord)) = viewer.zip(lord.as_ref())
            && !Name::same(viewer, lord)
        {
            return Err(PathError::Absent(format!("{viewer} can see no books but their own")));
        }
        let lord = viewer.map(Name::to_string).or(lord);
        Ok(Selection { shape, name, lord, item, is_for_lord: viewer.is_some() })
    }

    /// The holdings that its accounts are in.
    pub fn holdings(&self) -> &'static [Holding] {
        self.shape.3
    }

    /// Whether it takes in accounts of `holder`.
    pub fn takes(&self, holder: &Holder) -> bool {
        self.holdings().contains(&holder.holding)
            && self.name.as_ref().is_none_or(|name| Name::same(name, self.called(holder)))
            && self.takes_lord_of(holder)
    }

    /// Whether it takes in any accounts of the lord of `holder`.
    pub fn takes_lord_of(&self, holder: &Holder) -> bool {
        match (&self.lord, &holder.lord) {
            (Some(wanted), Some(lord)) => Name::same(wanted, lord),
            (wanted, lord) => wanted.is_none() && (lord.is_some() || self.shape.0 != "lords"),
        }
    }

    /// Whether it takes in accounts of `item`.
    pub fn takes_item(&self, item: &Key) -> bool {
        let is_out_of_place = self.shape.1 == "gold" && *item != GOLD;
        !is_out_of_place && self.item.as_ref().is_none_or(|wanted| wanted == item)
    }

    /// Whether a movement between `own` and `other` leaves a lord's troops as they were.
    pub fn cancels(&self, own: &Holder, other: &Holder) -> bool {
        (self.shape.0, self.shape.1) == ("lords", "troops")
            && own.lord == other.lord
            && self.takes(other)
    }

    /// Whether armies bring loot to its accounts.
    pub fn takes_in_loot(&self) -> bool {
        self.holdings().iter().any(|holding| matches!(holding, Holding::Treasury | Holding::Stores))
    }

    /// Whether an army in `world` carries loot that may come to its accounts.
    pub fn awaits_loot(&self, world: &World) -> bool {
        let shape = ("lords", "", Items::Goods, &[Holding::Loot][..]);
        let carried = Selection { shape, name: None, ..self.clone() };
        let balances = world.balances(&carried, world.time);
        balances.iter().any(|(account, _)| self.takes_item(&account.item))
    }

    /// Whether its paths end in a good or a unit that it leaves open.
    pub fn has_many_items(&self) -> bool {
        self.item.is_none() && self.shape.2 != Items::One
    }

    /// The name that stands in the path of `account`.
    pub fn name_in<'a>(&self, account: &'a Account) -> &'a str {
        let lord = account.holder.lord.as_deref().filter(|_| self.shape.0 == "lords");
        lord.unwrap_or_else(|| self.called(&account.holder))
    }

    /// The path of the lord, village, army, fort or site of `holder`.
    pub fn subject_of(&self, holder: &Holder) -> String {
        [holder.holding.place().0, self.called(holder)].join("/")
    }

    /// An army's tag would tell a lord that a rival has one of that name.
    fn called<'a>(&self, holder: &'a Holder) -> &'a str {
        let is_army = matches!(holder.holding, Holding::Loot | Holding::Army);
        if self.is_for_lord && is_army { untagged(&holder.name) } else { &holder.name }
    }

    /// Its path for one name and one item.
    pub fn path_of(&self, name: &str, item: &Key) -> String {
        let (collection, key, items, _) = self.shape;
        let parts = [collection, name, key, item.as_str()];
        parts[..if items == Items::One { 3 } else { 4 }].join("/")
    }

    /// Whether what it names stands in `world`, and is the viewer's if there is one.
    pub fn is_in(&self, world: &World) -> bool {
        let name = if self.shape.0 == "lords" { &self.lord } else { &self.name };
        name.as_ref().is_none_or(|name| {
            let armies =
                world.armies.keys().filter(|_| self.shape.0 == "armies").map(Subject::Army);
            let subjects = world.subject(self.shape.0, name).into_iter().chain(armies);
            let mut holders = subjects.filter_map(|it| world.holder(self.holdings()[0], it));
            holders.any(|holder| self.takes(&holder))
        })
    }
}

fn known_item(world: &World, shape: Shape, typed: &str) -> Result<Key, PathError> {
    let (item, rules) = (Key::new(typed), &world.rules);
    let (what, known): (_, Vec<&Key>) = match shape.2 {
        Items::Units => ("unit", rules.units.keys().collect()),
        _ => ("good", rules.goods.keys().collect()),
    };
    if item == GOLD && shape.1 == "stores" {
        return Err(PathError::Mistyped("gold is in no store: ask for lords/NAME/gold".into()));
    } else if !known.contains(&&item) {
        return Err(PathError::Mistyped(Invalid::unknown("", what, typed, known).to_string()));
    }
    Ok(item)
}

fn no_ledger(path: &Path) -> PathError {
    let of_one_collection = |shapes: &[Shape]| {
        let keys: Vec<_> = shapes.iter().map(|shape| shape.1).collect();
        format!("{}/NAME/{}", shapes[0].0, keys.join("|"))
    };
    let shapes: Vec<_> = SHAPES.chunk_by(|a, b| a.0 == b.0).map(of_one_collection).collect();
    PathError::Mistyped(format!(
        "{} has no ledger: give {}. A good or a unit may follow, and * is any name",
        quoted(&path.to_string()),
        shapes.join(", ")
    ))
}
