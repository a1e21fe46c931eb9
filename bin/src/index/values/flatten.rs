//! Taking the JSON of some keys apart into single values, without building it.

use std::collections::HashMap;
use std::fmt;
use std::hash::{BuildHasher, BuildHasherDefault, Hash};

use holdfast_world::Mixer;
use serde::de::{DeserializeSeed, Deserializer, MapAccess, SeqAccess, Visitor};

use super::DEPTH;
use super::stored::Range;

/// A shape with more words than this is not searched by them.
const MOST_WORDS: usize = 24;

/// Paths by number. The empty path is 0.
#[derive(Debug)]
pub(super) struct Tree(Vec<Node>);

#[derive(Debug, Default)]
struct Node {
    parent: u32,
    part: Box<str>,
    /// Names are of players' choosing, but a world has too few for a flood of them to matter.
    keys: HashMap<Box<str>, u32, BuildHasherDefault<Mixer>>,
    places: Vec<u32>,
}

impl Default for Tree {
    fn default() -> Tree {
        Tree(vec![Node::default()])
    }
}

impl Tree {
    pub fn parts(&self, mut node: u32) -> Vec<&str> {
        let mut parts = Vec::new();
        while node != 0 {
            parts.insert(0, &*self.0[node as usize].part);
            node = self.0[node as usize].parent;
        }
        parts
    }

    fn key(&mut self, parent: u32, key: &str) -> u32 {
        if let Some(node) = self.0[parent as usize].keys.get(key) {
            return *node;
        }
        let node = self.add(parent, key);
        self.0[parent as usize].keys.insert(key.into(), node);
        node
    }

    fn place(&mut self, parent: u32, place: usize) -> u32 {
        // A list is read from its start, so only the next place can be new.
        if self.0[parent as usize].places.len() == place {
            let node = self.add(parent, &place.to_string());
            self.0[parent as usize].places.push(node);
        }
        self.0[parent as usize].places[place]
    }

    fn add(&mut self, parent: u32, part: &str) -> u32 {
        self.0.push(Node { parent, part: part.into(), ..Node::default() });
        self.0.len() as u32 - 1
    }
}

/// The value at one path, with all that lies deeper than [`DEPTH`] under it.
#[derive(Clone, Copy, Debug)]
pub(super) struct Leaf {
    pub path: u32,
    /// Its shape if it is a number, and otherwise 0.
    pub shape: u32,
    /// A whole number itself, or else a hash.
    pub value: u64,
}

/// The paths and the ranges that have been met in one collection.
#[derive(Debug, Default)]
pub(super) struct Flattener {
    pub paths: Tree,
    pub shapes: Tree,
    /// By shape.
    pub ranges: Vec<Range>,
    leaves: Vec<Leaf>,
}

impl Flattener {
    /// The leaves of the table in `json`, by path. Its values are taken into the ranges.
    pub fn flatten(&mut self, json: &[u8]) -> Vec<Leaf> {
        let top = Descent { flattener: self, depth: 0, path: 0, shape: 0, key: None };
        top.deserialize(&mut serde_json::Deserializer::from_slice(json)).expect("a view is JSON");
        // The first is the table itself.
        let mut leaves: Vec<Leaf> = self.leaves.drain(..).skip(1).collect();
        leaves.sort_unstable_by_key(|leaf| leaf.path);
        leaves
    }

    pub fn range(&mut self, shape: u32) -> &mut Range {
        if self.ranges.len() <= shape as usize {
            self.ranges.resize_with(shape as usize + 1, Range::default);
        }
        &mut self.ranges[shape as usize]
    }

    /// Allows that there were any values at `path`, which is a key.
    pub fn give_up_on(&mut self, path: u32) {
        let shape = self.shapes.key(0, &self.paths.0[path as usize].part);
        self.range(shape).has_more = true;
    }

    pub fn take_in(&mut self, shape: u32, number: f64) {
        let (least, most) = self.range(shape).numbers.get_or_insert((number, number));
        (*least, *most) = (least.min(number), most.max(number));
    }
}

/// The way down to one value.
struct Descent<'a> {
    flattener: &'a mut Flattener,
    depth: usize,
    path: u32,
    /// The shape of its parent, and its own key there. A place in a list has none.
    shape: u32,
    key: Option<&'a str>,
}

fn hash(value: impl Hash) -> u64 {
    BuildHasherDefault::<Mixer>::default().hash_one(value) | 1 << 63
}

impl Descent<'_> {
    /// Tables just under a key are mostly by name, as scout reports are, so they share a shape.
    fn own_shape(&mut self, is_table: bool) -> u32 {
        let key = self.key.filter(|_| !is_table || self.depth != 2);
        if self.depth == 0 { 0 } else { self.flattener.shapes.key(self.shape, key.unwrap_or("*")) }
    }

    fn leaf(&mut self, shape: u32, value: u64) {
        match self.flattener.leaves.last_mut().filter(|_| self.depth > DEPTH) {
            Some(above) => above.value = hash((above.value, self.key, value)),
            None => self.flattener.leaves.push(Leaf { path: self.path, shape, value }),
        }
    }

    fn number(mut self, number: f64, value: u64) {
        let shape = self.own_shape(false);
        self.flattener.take_in(shape, number);
        self.leaf(shape, value);
    }

    /// A text, or else the JSON of a constant.
    fn word(mut self, word: &str, is_text: bool) {
        let shape = self.own_shape(false);
        let range = self.flattener.range(shape);
        let quotes = usize::from(is_text);
        let is_same = |known: &String| {
            known.starts_with('"') == is_text && known[quotes..known.len() - quotes] == *word
        };
        if !range.has_more && !range.words.iter().any(is_same) {
            range.words.push(if is_text {
                serde_json::json!(word).to_string()
            } else {
                word.into()
            });
            range.has_more = range.words.len() > MOST_WORDS;
        }
        self.leaf(0, hash((word, is_text)));
    }

    /// Starts on a table or a list, and gives its shape.
    fn open(&mut self, is_table: bool) -> u32 {
        let shape = self.own_shape(is_table);
        self.flattener.range(shape).has_more = true;
        self.leaf(0, hash(is_table));
        shape
    }

    fn below<'b>(&'b mut self, shape: u32, key: Option<&'b str>, place: usize) -> Descent<'b> {
        let path = match key {
            _ if self.depth >= DEPTH => self.path,
            Some(key) => self.flattener.paths.key(self.path, key),
            None => self.flattener.paths.place(self.path, place),
        };
        Descent { flattener: self.flattener, depth: self.depth + 1, path, shape, key }
    }

    /// Marks the end of a table or a list that is hashed into a leaf above it.
    fn close(mut self) {
        if self.depth > DEPTH {
            self.leaf(0, 0);
        }
    }
}

impl<'de> DeserializeSeed<'de> for Descent<'_> {
    type Value = ();

    fn deserialize<D: Deserializer<'de>>(self, deserializer: D) -> Result<(), D::Error> {
        deserializer.deserialize_any(self)
    }
}

/// A key, which is borrowed unless it has an escape.
#[derive(serde::Deserialize)]
#[serde(transparent)]
struct Key<'a>(#[serde(borrow)] std::borrow::Cow<'a, str>);

impl<'de> Visitor<'de> for Descent<'_> {
    type Value = ();

    fn expecting(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        f.write_str("JSON")
    }

    fn visit_u64<E>(self, number: u64) -> Result<(), E> {
        self.number(number as f64, number);
        Ok(())
    }

    fn visit_i64<E>(self, number: i64) -> Result<(), E> {
        self.number(number as f64, hash(number));
        Ok(())
    }

    fn visit_f64<E>(mut self, number: f64) -> Result<(), E> {
        // Reading a fraction back may be out by its last bit.
        let shape = self.own_shape(false);
        self.flattener.take_in(shape, number.next_down());
        self.number(number.next_up(), hash(number.to_bits()));
        Ok(())
    }

    fn visit_str<E>(self, text: &str) -> Result<(), E> {
        self.word(text, true);
        Ok(())
    }

    fn visit_bool<E>(self, truth: bool) -> Result<(), E> {
        self.word(if truth { "true" } else { "false" }, false);
        Ok(())
    }

    fn visit_unit<E>(self) -> Result<(), E> {
        self.word("null", false);
        Ok(())
    }

    fn visit_seq<A: SeqAccess<'de>>(mut self, mut items: A) -> Result<(), A::Error> {
        let (shape, mut place) = (self.open(false), 0);
        while items.next_element_seed(self.below(shape, None, place))?.is_some() {
            place += 1;
        }
        self.close();
        Ok(())
    }

    fn visit_map<A: MapAccess<'de>>(mut self, mut entries: A) -> Result<(), A::Error> {
        let shape = self.open(true);
        while let Some(Key(key)) = entries.next_key()? {
            entries.next_value_seed(self.below(shape, Some(&key), 0))?;
        }
        self.close();
        Ok(())
    }
}
