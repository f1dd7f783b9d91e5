//! The transposition table: proved bounds, which threads share without locks.

use std::hint::select_unpredictable;
use std::sync::atomic::{AtomicU64, Ordering::Relaxed};
use std::sync::{PoisonError, RwLock};

use rayon::prelude::*;

use super::Key;
use crate::support::error::Result;
use crate::support::pages::{AtomicPages, prefetch};

const WAYS: usize = 4;
const WORDS: usize = 2 * WAYS;
const FEWEST_BUCKETS: usize = 1 << 8;
/// When the table grows, a thread moves this many buckets at a time.
const BUCKETS_AT_A_TIME: usize = 1 << 14;
/// From this many bytes on, so many positions of earlier questions make it grow as much as one new one.
const LARGE: usize = 64 << 20;
const EARLIER_POSITIONS_FOR_ONE: u64 = 16;

/// What the player to move is proved to gain, at least and at most.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub(crate) struct Bounds {
    pub(crate) least: i32,
    pub(crate) most: i32,
}

impl Bounds {
    pub(crate) const UNKNOWN: Self = Self { least: -2047, most: 2047 };

    pub(crate) fn exactly(value: i32) -> Self {
        Self { least: value, most: value }
    }

    /// What both say.
    pub(crate) fn and(self, other: Self) -> Self {
        Self { least: self.least.max(other.least), most: self.most.min(other.most) }
    }

    /// Whether the gain reaches `target`, if these bounds tell.
    pub(crate) fn reach(self, target: i32) -> Option<bool> {
        (self.least >= target || self.most < target).then_some(self.least >= target)
    }
}

/// From the top: the key's check, 12 bits for each bound, and 8 for the work that the proof took.
/// Zero says nothing.
#[derive(Clone, Copy)]
struct Record(u64);

impl Record {
    #[inline(always)]
    fn new(key: Key, bounds: Bounds, work: u8) -> Self {
        let (least, most) =
            (bounds.least - Bounds::UNKNOWN.least, Bounds::UNKNOWN.most - bounds.most);
        Self(u64::from(key.check) << 32 | (least << 20 | most << 8) as u32 as u64 | u64::from(work))
    }

    #[inline(always)]
    fn bounds(self) -> Bounds {
        let field = |shift: u32| (self.0 >> shift & 0xfff) as i32;
        Bounds { least: Bounds::UNKNOWN.least + field(20), most: Bounds::UNKNOWN.most - field(8) }
    }

    #[inline(always)]
    fn work(self) -> u8 {
        self.0 as u8
    }
}

/// One cache line of entries. An entry is a record, and the key's index XOR that record, so that
/// halves of two different writes belong to no key (Hyatt and Mann's lockless table).
type Bucket = [AtomicU64; WORDS];

#[inline(always)]
fn read(bucket: &Bucket, way: usize) -> (Key, Record) {
    let (record, sealed) = (bucket[2 * way].load(Relaxed), bucket[2 * way + 1].load(Relaxed));
    (Key { index: sealed ^ record, check: (record >> 32) as u32 }, Record(record))
}

#[inline(always)]
fn is_same(a: Key, b: Key) -> bool {
    a.index ^ b.index | u64::from(a.check ^ b.check) == 0
}

/// It starts small, and grows up to a limit. Any number of searches of one game can use it at once.
pub(crate) struct TranspositionTable {
    /// Searches hold the lock to read for one round. It is taken to write only to grow.
    storage: RwLock<Storage>,
    /// The positions that have been searched, each of which was stored.
    stored: AtomicU64,
}

struct Storage {
    words: AtomicPages,
    most_buckets: usize,
}

/// The last growth holds the old table beside one four times its size.
fn buckets_within(bytes: u64) -> usize {
    (bytes as usize / 5 * 4 / size_of::<Bucket>()).max(FEWEST_BUCKETS)
}

impl TranspositionTable {
    pub(crate) fn new(bytes: u64) -> Result<Self> {
        let most_buckets = buckets_within(bytes);
        let mut buckets = most_buckets;
        while buckets / 4 >= FEWEST_BUCKETS {
            buckets = buckets.div_ceil(4);
        }
        let storage = Storage { words: AtomicPages::zeroed(buckets * WORDS)?, most_buckets };
        Ok(Self { storage: RwLock::new(storage), stored: AtomicU64::new(0) })
    }

    /// Sets another limit on its growth. It does not shrink.
    pub(crate) fn set_limit(&mut self, bytes: u64) {
        let storage = self.storage.get_mut().unwrap_or_else(PoisonError::into_inner);
        storage.most_buckets = buckets_within(bytes).max(storage.buckets().len());
    }

    fn read<T>(&self, read: impl FnOnce(&Storage) -> T) -> T {
        read(&self.storage.read().unwrap_or_else(PoisonError::into_inner))
    }

    /// The entries that it holds at its largest.
    pub(crate) fn capacity(&self) -> u64 {
        self.read(|storage| (storage.most_buckets * WAYS) as u64)
    }

    pub(crate) fn bytes(&self) -> usize {
        self.read(|storage| size_of_val(storage.buckets()))
    }

    pub(super) fn count_stored(&self, positions: u64) {
        self.stored.fetch_add(positions, Relaxed);
    }

    /// Lets the positions of a question that is answered count for less towards its growth. The next
    /// question needs few of them, and a large table is slow to clear and to read.
    pub(super) fn discount(&self, positions: u64) {
        if self.bytes() >= LARGE {
            self.stored.fetch_sub(positions - positions / EARLIER_POSITIONS_FOR_ONE, Relaxed);
        }
    }

    /// Grows if it is three quarters full, and gives how many more entries may come before it should
    /// again. Only its sole user may let other threads help: they could be waiting for its lock.
    pub(super) fn make_room(&self, with_help: bool) -> u64 {
        let stored = self.stored.load(Relaxed);
        loop {
            if let room @ 1.. = self.read(|storage| storage.room(stored)) {
                return room;
            }
            let mut storage = self.storage.write().unwrap_or_else(PoisonError::into_inner);
            if storage.room(stored) == 0 {
                storage.grow(with_help);
            }
        }
    }

    /// Does some work during which it keeps its size.
    pub(super) fn with_entries<T>(&self, work: impl FnOnce(Entries<'_>) -> T) -> T {
        self.read(|storage| work(Entries(storage.buckets())))
    }
}

impl Storage {
    fn buckets(&self) -> &[Bucket] {
        self.words.as_chunks().0
    }

    fn room(&self, stored: u64) -> u64 {
        match self.buckets().len() {
            buckets if buckets == self.most_buckets => u64::MAX,
            buckets => ((buckets * WAYS / 4 * 3) as u64).saturating_sub(stored),
        }
    }

    fn grow(&mut self, with_help: bool) {
        let buckets = self.buckets().len();
        let Ok(larger) = AtomicPages::zeroed((buckets * 4).min(self.most_buckets) * WORDS) else {
            // Where the system has no more to give, the table stays as it is.
            self.most_buckets = buckets;
            return;
        };
        let old = std::mem::replace(&mut self.words, larger);
        let (old, new) = (old.as_chunks::<WORDS>().0, Entries(self.buckets()));
        let move_all = |buckets: &[Bucket]| {
            let entries = buckets.iter().flat_map(|bucket| (0..WAYS).map(|way| read(bucket, way)));
            for (key, record) in entries.filter(|(_, record)| record.work() > 0) {
                new.put(key, record.bounds(), record.work());
            }
        };
        // The buckets at the ends of a share can meet those of the next in the larger table. They
        // wait, so that what is kept does not depend on the threads.
        let all_but_the_first = |share: &[Bucket]| move_all(&share[1..]);
        match with_help && buckets > BUCKETS_AT_A_TIME {
            true => old.par_chunks(BUCKETS_AT_A_TIME).for_each(all_but_the_first),
            false => old.chunks(BUCKETS_AT_A_TIME).for_each(all_but_the_first),
        }
        old.chunks(BUCKETS_AT_A_TIME).for_each(|share| move_all(&share[..1]));
    }
}

/// Threads that write at once may lose an entry, which is then proved again.
#[derive(Clone, Copy)]
pub(super) struct Entries<'a>(&'a [Bucket]);

impl<'a> Entries<'a> {
    #[inline(always)]
    fn bucket(self, key: Key) -> &'a Bucket {
        &self.0[((u128::from(key.index) * self.0.len() as u128) >> 64) as usize]
    }

    #[inline(always)]
    pub(super) fn prefetch(self, key: Key) {
        prefetch(self.bucket(key));
    }

    #[inline(always)]
    pub(super) fn get(self, key: Key) -> Bounds {
        let bucket = self.bucket(key);
        let found = (0..WAYS).fold(Record(0), |found, way| {
            let (owner, record) = read(bucket, way);
            select_unpredictable(is_same(owner, key), record, found)
        });
        found.bounds()
    }

    /// Remembers an answer. Those that took the least `work` are forgotten first.
    #[inline(always)]
    pub(super) fn store(self, key: Key, target: i32, reached: bool, work: u64) {
        let Bounds { least, most } = Bounds::UNKNOWN;
        let bounds = match reached {
            true => Bounds { least: target.clamp(least, most), most },
            false => Bounds { least, most: (target - 1).clamp(least, most) },
        };
        self.put(key, bounds, 1 + (work | 1).ilog2() as u8);
    }

    #[inline]
    fn put(self, key: Key, mut bounds: Bounds, mut work: u8) {
        let bucket = self.bucket(key);
        let mut cheapest = usize::MAX;
        for way in 0..WAYS {
            let (owner, old) = read(bucket, way);
            if is_same(owner, key) {
                (bounds, work, cheapest) = (bounds.and(old.bounds()), work.max(old.work()), way);
                break;
            }
            cheapest = cheapest.min(usize::from(old.work()) * WAYS + way);
        }
        let (way, record) = (cheapest % WAYS, Record::new(key, bounds, work).0);
        bucket[2 * way].store(record, Relaxed);
        bucket[2 * way + 1].store(key.index ^ record, Relaxed);
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn bounds_narrow_and_outlast_the_growth_of_the_table() {
        let (table, key) = (TranspositionTable::new(64 << 20).unwrap(), Key::packed);
        for number in 0..300_000 {
            table.make_room(number % 2 == 0);
            table.count_stored(2);
            table.with_entries(|entries| {
                let value = number as i32 % 41 - 20;
                entries.store(key(number), value, true, 1);
                entries.store(key(number), value + 3, false, 1);
            });
        }
        let get = |number| table.with_entries(|entries| entries.get(key(number)));
        let known = (0..300_000).filter(|&number| get(number) != Bounds::UNKNOWN);
        let is_right = |&number: &u128| {
            let least = number as i32 % 41 - 20;
            assert_eq!(get(number), Bounds { least, most: least + 2 });
        };
        assert!(known.inspect(is_right).count() > 285_000);
        assert!((300_000..600_000).all(|number| get(number) == Bounds::UNKNOWN));
    }

    #[test]
    fn halves_of_two_writes_belong_to_neither_key() {
        TranspositionTable::new(0).unwrap().with_entries(|entries| {
            let first = Key::packed(1);
            let is_beside = |&key: &Key| std::ptr::eq(entries.bucket(key), entries.bucket(first));
            let second = (2..).map(Key::packed).find(is_beside).unwrap();
            entries.store(first, 1, true, 1);
            entries.store(second, 1, false, 1);
            let bucket = entries.bucket(first);
            bucket[0].store(bucket[2].swap(bucket[0].load(Relaxed), Relaxed), Relaxed);
            assert_eq!([entries.get(first), entries.get(second)], [Bounds::UNKNOWN; 2]);
        });
    }
}
