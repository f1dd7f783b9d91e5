//! Large zeroed arrays, on huge pages where the system has them.

use std::marker::PhantomData;
use std::ops::{Deref, DerefMut};
use std::sync::atomic::{AtomicI32, AtomicPtr, AtomicU64, Ordering::Relaxed};

use bytemuck::Pod;
use memmap2::MmapMut;

use super::error::{Error, Remedy, Result};
use super::{memory, text};

/// Tables are accessed at random, so with small pages most time goes to page faults and TLB misses.
pub(crate) struct Pages<T>(MmapMut, PhantomData<T>);

impl<T: Pod> Pages<T> {
    pub(crate) fn zeroed(length: usize) -> Result<Self> {
        let bytes = length.saturating_mul(size_of::<T>());
        let pages = MmapMut::map_anon(bytes).map_err(|error| {
            Error::limit(format!(
                "the system refused {} of memory: {error}",
                text::bytes(bytes as f64)
            ))
            .with_remedy(Remedy::LessMemory)
        })?;
        // Only a hint: without huge pages the work is slower, and no different.
        #[cfg(target_os = "linux")]
        let _ = pages.advise(memmap2::Advice::HugePage);
        memory::add(pages.len() as isize);
        Ok(Self(pages, PhantomData))
    }
}

/// Zeroed words that threads share.
pub(crate) struct AtomicPages {
    start: AtomicPtr<AtomicU64>,
    length: usize,
    /// Owns the memory, and is never read.
    _pages: Pages<u64>,
}

impl AtomicPages {
    pub(crate) fn zeroed(length: usize) -> Result<Self> {
        let mut pages = Pages::<u64>::zeroed(length)?;
        Ok(Self { start: AtomicPtr::new(pages.as_mut_ptr().cast()), length, _pages: pages })
    }
}

impl Deref for AtomicPages {
    type Target = [AtomicU64];

    #[inline]
    fn deref(&self) -> &[AtomicU64] {
        // SAFETY: the two types of word have one size and representation. A mapping begins on a page
        // and so is aligned for either, it does not move, and nothing else refers to its words.
        unsafe { std::slice::from_raw_parts(self.start.load(Relaxed), self.length) }
    }
}

/// Lends some numbers to several threads.
pub(crate) fn atomic(numbers: &mut [i32]) -> &[AtomicI32] {
    const { assert!(align_of::<i32>() == align_of::<AtomicI32>()) };
    // SAFETY: the two types have one size, alignment and representation, and the borrow is exclusive.
    unsafe { std::slice::from_raw_parts(numbers.as_mut_ptr().cast(), numbers.len()) }
}

/// Prefetches a cache line.
#[inline(always)]
pub(crate) fn prefetch<T>(_value: &T) {
    #[cfg(target_arch = "x86_64")]
    // SAFETY: every x86-64 processor has the instruction, and it neither reads nor writes.
    unsafe {
        use std::arch::x86_64::{_MM_HINT_T1, _mm_prefetch};
        _mm_prefetch::<_MM_HINT_T1>(std::ptr::from_ref(_value).cast());
    }
}

impl<T> Drop for Pages<T> {
    fn drop(&mut self) {
        memory::add(-(self.0.len() as isize));
    }
}

impl<T: Pod> Deref for Pages<T> {
    type Target = [T];

    #[inline]
    fn deref(&self) -> &[T] {
        bytemuck::cast_slice(&self.0)
    }
}

impl<T: Pod> DerefMut for Pages<T> {
    #[inline]
    fn deref_mut(&mut self) -> &mut [T] {
        bytemuck::cast_slice_mut(&mut self.0)
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn what_threads_write_to_shared_pages_is_in_the_words() {
        let pages = AtomicPages::zeroed(1001).unwrap();
        pages[1000].store(5, Relaxed);
        std::thread::scope(|scope| {
            for _ in 0..3 {
                scope.spawn(|| {
                    pages.iter().zip(0..).for_each(|(word, at)| _ = word.fetch_add(at, Relaxed))
                });
            }
        });
        let words = [0, 7, 1000].map(|at| pages[at].load(Relaxed));
        assert_eq!((pages.len(), words), (1001, [0, 21, 3005]));
    }
}
