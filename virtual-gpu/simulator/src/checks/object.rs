//! A block of memory that the program owns, and what is known of its contents.

use std::ops::Range;
use std::sync::Arc;

use devicertl_virtual_abi::Span;
use devicertl_virtual_abi::check::SETTLED;
pub use devicertl_virtual_abi::check::WORD_BYTES;

use crate::checks::history::History;
use crate::reports::site::Site;

// Contents are described in words, each by one of these states or by a taint.

/// Nothing has written the word.
pub const UNWRITTEN: u32 = 0;
/// A kernel has written it since the host last heard of that.
pub const WRITTEN: u32 = 1;
/// A kernel has written it, and the host's copy has been marked as stale.
pub const NEWER: u32 = 2;
/// It had the same value as the host's copy after the last transfer.
pub const COPIED: u32 = 3;
/// It is initialised, and not meant to match the host's copy, as with an attached pointer.
pub const APART: u32 = 4;
/// It lies beside a variable on the stack.
pub const RED_ZONE: u32 = 5;
/// From here on, a state is a taint: the number of the site that read the value while it was `UNWRITTEN`.
pub const FIRST_SITE: u32 = 6;

const _: () = assert!(matches!(SETTLED, [WRITTEN, APART]));

/// The words that `bytes` at `offset` touch.
#[inline]
pub fn words(offset: usize, bytes: usize) -> Range<usize> {
    offset / WORD_BYTES..(offset + bytes).div_ceil(WORD_BYTES)
}

/// The taint of a value that `site` reads from words in these `states`. A value of which any part
/// is initialised counts as initialised, since the rest may be padding.
#[inline]
pub fn taint_of(states: &[u32], site: u32) -> u32 {
    match states
        .iter()
        .all(|&state| state == UNWRITTEN || state >= FIRST_SITE)
    {
        true => states
            .iter()
            .copied()
            .find(|&state| state != UNWRITTEN)
            .unwrap_or(site),
        false => 0,
    }
}

/// The state of the words that get a value with this `taint`. Part of a word cannot be tainted.
#[inline]
pub fn state_after_write(offset: usize, bytes: usize, taint: u32) -> u32 {
    if taint != 0 && (offset | bytes).is_multiple_of(WORD_BYTES) {
        taint
    } else {
        WRITTEN
    }
}

/// Where an object comes from.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Kind {
    /// The host allocated it, with `omp_target_alloc` or for a `map` clause.
    Buffer,
    /// A kernel allocated it, in place of this block of the real allocator's.
    Block { real: usize },
    /// A variable of a kernel's.
    Local,
    /// A global variable.
    Global,
    /// A page of the host's memory, which kernels use with unified shared memory.
    HostPage,
}

/// The host's copy of a mapped object.
pub struct HostCopy {
    /// The host's address for the object's first byte.
    pub start: usize,
    /// The bytes of the object that the host has a copy of.
    pub mapped: Range<usize>,
    /// The last launch during which the host was seen to still have that memory.
    pub is_present_in: Option<u64>,
}

pub struct Object {
    pub span: Span,
    /// The allocation, which has the object and its red zones.
    pub block: Span,
    pub kind: Kind,
    /// Where it was mapped, allocated or declared, with its name.
    pub made: Option<Arc<Site>>,
    pub is_freed: bool,
    pub freed: Option<Arc<Site>>,
    pub states: Vec<u32>,
    pub history: History,
    pub host: Option<HostCopy>,
    /// The words outside which none is `WRITTEN`.
    pub written: Range<usize>,
    /// The site of the latest write by a kernel.
    pub last_write: u32,
}

impl Object {
    pub fn new(span: Span, kind: Kind, made: Option<Arc<Site>>, state: u32) -> Self {
        Self {
            span,
            block: span,
            kind,
            made,
            is_freed: false,
            freed: None,
            states: vec![state; span.length.div_ceil(WORD_BYTES)],
            history: History::default(),
            host: None,
            written: 0..0,
            last_write: 0,
        }
    }

    /// The offset of an access, unless it leaves the object or the object is gone.
    #[inline]
    pub fn offset_of(&self, address: usize, bytes: usize) -> Option<usize> {
        let offset = address.wrapping_sub(self.span.start);
        (!self.is_freed && bytes <= self.span.length.checked_sub(offset)?).then_some(offset)
    }

    /// A kernel gives `words` a new state.
    #[inline]
    pub fn write(&mut self, words: Range<usize>, state: u32) {
        self.written = match self.written.is_empty() {
            true => words.clone(),
            false => self.written.start.min(words.start)..self.written.end.max(words.end),
        };
        self.states[words].fill(state);
    }

    /// The object's bytes in `range`, and the host's copy of them, if it has one.
    ///
    /// # Safety
    /// The object is not freed, and the host still has its memory.
    #[inline]
    pub unsafe fn both_copies(&self, range: Range<usize>) -> Option<[&[u8]; 2]> {
        let host = self
            .host
            .as_ref()
            .filter(|host| host.mapped.start <= range.start && range.end <= host.mapped.end)?;
        // SAFETY: the range is in the object and in the mapped part, so as the caller promises.
        let bytes = |start: usize| unsafe {
            std::slice::from_raw_parts(start.wrapping_add(range.start) as *const u8, range.len())
        };
        Some([self.span.start, host.start].map(bytes))
    }

    /// Whether the host's copy of the bytes in `range` is another.
    ///
    /// # Safety
    /// As for [`Self::both_copies`].
    #[inline]
    pub unsafe fn differs(&self, range: Range<usize>) -> bool {
        // SAFETY: as the caller promises.
        let copies = unsafe { self.both_copies(range) };
        // For one number, a call of `memcmp` would cost more than the rest of the check.
        copies.is_some_and(|[own, host]| match own.len() {
            4 | 8 => (own.as_chunks().0.iter().zip(host.as_chunks().0))
                .any(|(&own, &host)| u32::from_ne_bytes(own) != u32::from_ne_bytes(host)),
            _ => own != host,
        })
    }

    /// The host's copy, unless the host has given that memory back to the system.
    pub fn host_span(&self) -> Option<Span> {
        let host = self.host.as_ref()?;
        let span = Span {
            start: host.start.wrapping_add(host.mapped.start),
            length: host.mapped.len(),
        };
        let within_page = span.start % 4096;
        // SAFETY: on private memory this does nothing, but it fails if a page is not mapped.
        let status = unsafe {
            libc::msync(
                (span.start - within_page) as _,
                span.length + within_page,
                libc::MS_ASYNC,
            )
        };
        (status == 0).then_some(span)
    }

    /// Its name in the source, or else the one that `site` reaches it by.
    pub fn name<'a>(&'a self, site: &'a Site) -> &'a str {
        match &self.made {
            Some(made) if site.variable.is_empty() => &made.variable,
            _ => &site.variable,
        }
    }
}
