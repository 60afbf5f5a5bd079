//! The configurations found so far, in the order found, each with the run that first led to it.

use super::codec;
use super::explorer::{Recipe, Run, Target};
use super::replies::Breadth;
use hashbrown::{DefaultHashBuilder, HashTable};
use std::collections::HashMap;
use std::hash::BuildHasher;

pub type Id = u32;

/// Names a run by the configuration that it leaves from, and its place among the runs out of that.
#[derive(Clone, Copy, Debug, PartialEq, Eq, PartialOrd, Ord, Hash)]
pub struct RunId {
    pub from: Id,
    pub ordinal: u32,
}

/// A run is found again by making all the runs before it. From this ordinal on, that takes so long
/// that its recipe is kept instead.
const LATE_ORDINAL: u32 = 256;

/// How many zones of the same storage a new one is compared with. Missing one costs only work.
const COMPARED: usize = 256;

pub struct Store {
    keys: Keys,
    /// For each configuration but the first, the run that first led to it.
    parents: Vec<RunId>,
    recipes: HashMap<RunId, Recipe>,
    /// The breadth of the search, on which the ordinals depend.
    pub breadth: Breadth,
    /// The storages that have clocks, and the configurations of each.
    timed: Keys,
    families: Vec<Vec<Id>>,
    /// The work of comparing zones that no one has taken into account yet.
    pub bounds_compared: u64,
}

impl Store {
    /// The first configuration has the id 0.
    pub fn new(first: &[u8], breadth: Breadth) -> Self {
        let mut keys = Keys::default();
        keys.push(first);
        Self {
            keys,
            parents: Vec::new(),
            recipes: HashMap::new(),
            breadth,
            timed: Keys::default(),
            families: Vec::new(),
            bounds_compared: 0,
        }
    }

    pub fn len(&self) -> Id {
        self.parents.len() as Id + 1
    }

    /// Returns roughly how many bytes the store takes.
    pub fn size(&self) -> usize {
        self.keys.bytes.len()
            + self.timed.bytes.len()
            + 32 * self.parents.len()
            + 64 * self.families.len()
            + 160 * self.recipes.len()
    }

    pub fn key(&self, id: Id) -> &[u8] {
        self.keys.get(id)
    }

    pub fn id_of(&self, key: &[u8]) -> Option<Id> {
        self.keys.find(key)
    }

    pub fn parent(&self, id: Id) -> Option<RunId> {
        Some(self.parents[id.checked_sub(1)? as usize])
    }

    /// Returns the run, then the one that led to its configuration, and so on back to the first.
    pub fn runs_back_from(&self, last: RunId) -> impl Iterator<Item = RunId> {
        std::iter::successors(Some(last), |run| self.parent(run.from))
    }

    /// Keeps the recipe of a run out of `from`, and returns the run's id.
    pub fn remember(&mut self, from: Id, run: &Run) -> RunId {
        let ordinal = run.ordinal;
        let id = RunId { from, ordinal };
        self.recipes.entry(id).or_insert_with(|| run.recipe());
        id
    }

    pub fn recipe(&self, id: RunId) -> Option<&Recipe> {
        self.recipes.get(&id)
    }

    /// Returns a configuration that holds all of the target.
    pub fn find(&mut self, target: &Target) -> Option<Id> {
        self.keys
            .find(target.key)
            .or_else(|| self.wider(target, usize::MAX))
    }

    /// Returns a configuration that holds all of the target of a run, and whether it is new.
    pub fn add(&mut self, from: Id, run: &Run, target: &Target) -> (Id, bool) {
        if let Some(id) = self
            .keys
            .find(target.key)
            .or_else(|| self.wider(target, COMPARED))
        {
            return (id, false);
        }
        let id = self.keys.push(target.key);
        let ordinal = run.ordinal;
        self.parents.push(RunId { from, ordinal });
        if ordinal >= LATE_ORDINAL {
            self.remember(from, run);
        }
        if target.zone.clocks() > 0 {
            let storage = &target.key[..target.split];
            match self.timed.find(storage) {
                Some(family) => self.families[family as usize].push(id),
                None => {
                    self.timed.push(storage);
                    self.families.push(vec![id]);
                }
            }
        }
        (id, true)
    }

    fn wider(&mut self, target: &Target, most: usize) -> Option<Id> {
        if target.zone.clocks() == 0 {
            return None;
        }
        let family = &mut self.families[self.timed.find(&target.key[..target.split])? as usize];
        let is_wider = |&id: &Id| {
            let zone = &self.keys.get(id)[target.split..];
            codec::includes(zone, target.zone, &mut self.bounds_compared)
        };
        // A zone that has held one target is likely to hold the next, so it moves to where the
        // search begins.
        let back = family.iter().rev().take(most).position(is_wider)?;
        let at = family.len() - 1 - back;
        family[at..].rotate_left(1);
        family.last().copied()
    }
}

/// A set of keys, stored end to end. No key is the beginning of another.
#[derive(Default)]
struct Keys {
    bytes: Vec<u8>,
    ends: Vec<u32>,
    /// Each id with its start, which saves a look into `ends`.
    table: HashTable<(Id, u32)>,
    hasher: DefaultHashBuilder,
}

fn slice<'a>(bytes: &'a [u8], ends: &[u32], id: Id) -> &'a [u8] {
    let start = id.checked_sub(1).map_or(0, |before| ends[before as usize]);
    &bytes[start as usize..ends[id as usize] as usize]
}

impl Keys {
    fn get(&self, id: Id) -> &[u8] {
        slice(&self.bytes, &self.ends, id)
    }

    fn find(&self, key: &[u8]) -> Option<Id> {
        let is_it = |&(_, start): &(Id, u32)| self.bytes[start as usize..].starts_with(key);
        Some(self.table.find(self.hasher.hash_one(key), is_it)?.0)
    }

    /// Adds a key. The casts are safe, since the budget keeps all the bytes within a `u32`.
    fn push(&mut self, key: &[u8]) -> Id {
        let entry = (self.ends.len() as Id, self.bytes.len() as u32);
        self.bytes.extend_from_slice(key);
        self.ends.push(self.bytes.len() as u32);
        let hash = |&(id, _): &(Id, u32)| self.hasher.hash_one(slice(&self.bytes, &self.ends, id));
        self.table.insert_unique(hash(&entry), entry, hash);
        entry.0
    }
}
