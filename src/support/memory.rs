//! The memory that the process has really allocated, and what happens when the system has no more.

use std::alloc::{GlobalAlloc, Layout, System};
use std::cell::Cell;
use std::io::Write;
use std::sync::OnceLock;
use std::sync::atomic::{AtomicBool, AtomicIsize, Ordering::Relaxed};

use memmap2::MmapMut;

use super::error::{Error, Result};

/// Each thread counts locally, and adds to the shared counter once per this many bytes. The
/// counting allocators of other crates contend for one counter on every allocation.
const STEP: isize = 16 << 10;
/// What the system's allocator adds to a block, roughly.
const OVERHEAD: isize = 16;
/// Less than this is not worth asking the system about.
const SMALL: usize = 1 << 20;

static ALLOCATED: AtomicIsize = AtomicIsize::new(0);
static COUNTING: AtomicBool = AtomicBool::new(false);
static ON_REFUSAL: OnceLock<fn() -> bool> = OnceLock::new();

thread_local! {
    static UNREPORTED: Cell<isize> = const { Cell::new(0) };
}

/// The bytes in use. It means nothing unless [`is_counted`].
#[inline]
pub(crate) fn allocated() -> i64 {
    ALLOCATED.load(Relaxed) as i64
}

/// Whether [`CountingAllocator`] is the program's.
pub(crate) fn is_counted() -> bool {
    // The first block of this size is reported at once.
    drop(std::hint::black_box(Vec::<u8>::with_capacity(2 * STEP as usize)));
    COUNTING.load(Relaxed)
}

/// Counts memory that bypasses the allocator, such as a mapping. A negative number frees it.
pub(crate) fn add(bytes: isize) {
    ALLOCATED.fetch_add(bytes, Relaxed);
}

#[inline]
fn count(bytes: isize) {
    let mut unreported = UNREPORTED.get() + bytes;
    if unreported.abs() >= STEP {
        add(std::mem::take(&mut unreported));
        COUNTING.store(true, Relaxed);
    }
    UNREPORTED.set(unreported);
}

#[inline]
fn counted(allocate: impl Fn() -> *mut u8, bytes: isize) -> *mut u8 {
    let mut block = allocate();
    while block.is_null() {
        refused();
        block = allocate();
    }
    count(bytes);
    block
}

/// Rust would abort here, which looks like a crash. An allocator may not unwind.
#[cold]
fn refused() {
    if !ON_REFUSAL.get().is_some_and(|try_again| try_again()) {
        let _ = std::io::stderr().write_all(b"error: the system refused more memory\n");
        std::process::exit(3)
    }
}

/// Lets a program outlive an allocation that fails. `handler` runs on that thread, must allocate
/// nothing, and says whether to try again.
pub fn on_refusal(handler: fn() -> bool) {
    ON_REFUSAL.get_or_init(|| handler);
}

/// The error for an allocation that has failed, or would.
pub fn refusal() -> Error {
    Error::limit("the system refused more memory")
}

/// Fails if the system would not give so many more bytes now.
pub fn require_room(bytes: usize) -> Result<()> {
    let has_room = bytes < SMALL || address_limit().is_none() || MmapMut::map_anon(bytes).is_ok();
    if has_room { Ok(()) } else { Err(refusal()) }
}

/// What `ulimit -v` allows. Without that limit, allocations do not fail: the process is killed.
fn address_limit() -> Option<usize> {
    #[cfg(unix)]
    let soft = rlimit::Resource::AS.get_soft().ok().filter(|&most| most != rlimit::INFINITY);
    #[cfg(not(unix))]
    let soft = None::<u64>;
    soft?.try_into().ok()
}

/// Address space that is held back under `ulimit -v`, so that work which runs out has room to stop.
/// It is never touched, so it takes no real memory.
#[derive(Default)]
pub struct Reserve(Option<MmapMut>);

impl Reserve {
    /// About a third of what is left, which lets a large list double once more, and at most `most`.
    pub fn take(most: usize) -> Self {
        let sizes = std::iter::successors(address_limit(), |size| Some(size / 4 * 3));
        let left = sizes.take_while(|&size| size > SMALL).find(|&it| MmapMut::map_anon(it).is_ok());
        Self(left.and_then(|left| MmapMut::map_anon(most.min(left / 3)).ok()))
    }

    /// Gives it to the system. Says whether there was any.
    pub fn release(&mut self) -> bool {
        self.0.take().is_some()
    }
}

/// The allocator of the `cgames` binary. Not part of the library's interface.
pub struct CountingAllocator;

// SAFETY: every call goes to the system's allocator unchanged, and counting allocates nothing.
unsafe impl GlobalAlloc for CountingAllocator {
    #[inline]
    unsafe fn alloc(&self, layout: Layout) -> *mut u8 {
        // SAFETY: the caller's promises are passed on.
        counted(|| unsafe { System.alloc(layout) }, layout.size() as isize + OVERHEAD)
    }

    #[inline]
    unsafe fn alloc_zeroed(&self, layout: Layout) -> *mut u8 {
        // SAFETY: as above.
        counted(|| unsafe { System.alloc_zeroed(layout) }, layout.size() as isize + OVERHEAD)
    }

    #[inline]
    unsafe fn realloc(&self, block: *mut u8, layout: Layout, size: usize) -> *mut u8 {
        counted(
            // SAFETY: as above. A block that could not grow is still whole.
            || unsafe { System.realloc(block, layout, size) },
            size as isize - layout.size() as isize,
        )
    }

    #[inline]
    unsafe fn dealloc(&self, block: *mut u8, layout: Layout) {
        count(-(layout.size() as isize) - OVERHEAD);
        // SAFETY: as above.
        unsafe { System.dealloc(block, layout) }
    }
}
