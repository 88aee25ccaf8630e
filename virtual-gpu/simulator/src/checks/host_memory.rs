//! The parts of the host's memory that the host must not read: its stale copies of what a kernel
//! has changed, and what was copied back uninitialised.

use std::collections::BTreeMap;
use std::sync::atomic::{AtomicU32, AtomicUsize, Ordering::Relaxed};
use std::sync::{Arc, Mutex};

use devicertl_virtual_abi::Span;

use crate::checks::advice;
use crate::checks::object::{WORD_BYTES, words};
use crate::reports::site::Site;
use crate::state::memory::{PAGE_BYTES, lock};

/// Why a word must not be read.
#[derive(Clone, PartialEq)]
pub enum Flaw {
    Stale {
        mapped: Arc<Site>,
        written: Arc<Site>,
    },
    NeverWritten {
        mapped: Arc<Site>,
    },
    Tainted {
        origin: Arc<Site>,
    },
}

/// The flaws of one mapped section.
struct Section {
    span: Span,
    flaws: Vec<Flaw>,
    /// For each word: 0, or its value above the number of its flaw above a bit for each flawed byte.
    /// A word with another value has been written since, by code that is not checked.
    marks: Vec<u64>,
    marked: usize,
}

/// The sections, which do not overlap, by their first addresses.
static SECTIONS: Mutex<BTreeMap<usize, Section>> = Mutex::new(BTreeMap::new());
static SECTION_COUNT: AtomicUsize = AtomicUsize::new(0);
/// The sections that touch each page, by its number modulo the length. Most accesses stop here.
static PAGES: [AtomicU32; 1 << 16] = [const { AtomicU32::new(0) }; _];

fn counters(start: usize, bytes: usize) -> impl Iterator<Item = &'static AtomicU32> {
    let pages = start / PAGE_BYTES..start.saturating_add(bytes).div_ceil(PAGE_BYTES);
    pages
        .take(PAGES.len())
        .map(|page| &PAGES[page % PAGES.len()])
}

#[inline]
fn may_be_flawed(start: usize, bytes: usize) -> bool {
    SECTION_COUNT.load(Relaxed) != 0 && counters(start, bytes).any(|count| count.load(Relaxed) != 0)
}

impl Section {
    fn new(span: Span) -> Self {
        counters(span.start, span.length).for_each(|count| _ = count.fetch_add(1, Relaxed));
        SECTION_COUNT.fetch_add(1, Relaxed);
        Self {
            span,
            flaws: Vec::new(),
            marks: vec![0; span.length.div_ceil(WORD_BYTES)],
            marked: 0,
        }
    }

    fn end(&self) -> usize {
        self.span.start + self.span.length
    }
}

impl Drop for Section {
    fn drop(&mut self) {
        counters(self.span.start, self.span.length)
            .for_each(|count| _ = count.fetch_sub(1, Relaxed));
        SECTION_COUNT.fetch_sub(1, Relaxed);
    }
}

/// # Safety
/// The word at `address` is aligned and can be read.
unsafe fn word_at(address: usize) -> u64 {
    // SAFETY: as the caller promises.
    unsafe { (address as *const u32).read_volatile().into() }
}

/// Marks words of `span`, each given by its address, a bit for each flawed byte, and the flaw.
///
/// # Safety
/// `span` can be read, and the words lie in it.
pub unsafe fn mark<'a>(span: Span, flawed: impl Iterator<Item = (usize, u8, &'a Flaw)>) {
    let mut flawed = flawed.peekable();
    if !span.start.is_multiple_of(WORD_BYTES) || flawed.peek().is_none() {
        return;
    }
    let (mut sections, end) = (lock(&SECTIONS), span.start + span.length);
    let holder = sections
        .range(..=span.start)
        .next_back()
        .filter(|(_, it)| it.end() >= end);
    let start = holder.map(|(&start, _)| start).unwrap_or_else(|| {
        sections.retain(|&start, it| it.end() <= span.start || start >= end);
        span.start
    });
    let section = sections.entry(start).or_insert_with(|| Section::new(span));
    let mut last: Option<(&Flaw, usize)> = None;
    for (address, bytes, flaw) in flawed {
        let number = match last {
            Some((known, number)) if std::ptr::eq(known, flaw) => number,
            _ => section
                .flaws
                .iter()
                .position(|known| known == flaw)
                .unwrap_or_else(|| {
                    section.flaws.push(flaw.clone());
                    section.flaws.len() - 1
                }),
        };
        last = Some((flaw, number));
        let mark = &mut section.marks[(address - start) / WORD_BYTES];
        section.marked += usize::from(*mark == 0);
        // SAFETY: as the caller promises, and the span is aligned.
        *mark = unsafe { word_at(address) } << 32 | (number as u64) << 4 | u64::from(bytes);
    }
}

/// The host is about to read a scalar at the place that `site` gives.
///
/// # Safety
/// The scalar can be read.
#[inline]
pub unsafe fn host_reads(address: usize, bytes: usize, site: impl FnOnce() -> Site) {
    if !may_be_flawed(address, bytes) {
        return;
    }
    let mut sections = lock(&SECTIONS);
    let Some((&start, section)) = sections
        .range_mut(..=address)
        .next_back()
        .filter(|(_, it)| address + bytes <= it.end())
    else {
        return;
    };
    let flaw_of = |index: usize| {
        let (mark, word) = (section.marks[index], start + index * WORD_BYTES);
        let is_read = |byte: &usize| (address..address + bytes).contains(&(word + byte));
        // SAFETY: the word is aligned, so it lies in the same page as the part of it that is read.
        let is_flawed = (0..WORD_BYTES)
            .filter(is_read)
            .any(|byte| mark >> byte & 1 != 0)
            && mark >> 32 == unsafe { word_at(word) };
        is_flawed.then(|| &section.flaws[mark as u32 as usize >> 4])
    };
    let is_whole = words(address - start, bytes).all(|index| flaw_of(index).is_some());
    let finding = match words(address - start, bytes).find_map(flaw_of) {
        Some(Flaw::Stale { mapped, written }) => advice::stale_on_host(mapped, written, &site()),
        Some(Flaw::NeverWritten { mapped }) if is_whole => advice::never_written(mapped, &site()),
        Some(Flaw::Tainted { origin }) if is_whole => advice::uninitialised_result(origin, &site()),
        _ => return,
    };
    // One report for a section is enough, and later reads stay quick.
    sections.remove(&start);
    drop(sections);
    finding.print();
}

/// The host, or a copy from the device, gives memory new contents.
#[inline]
pub fn host_writes(address: usize, bytes: usize) {
    if !may_be_flawed(address, bytes) {
        return;
    }
    let (mut sections, end) = (lock(&SECTIONS), address.saturating_add(bytes));
    let mut emptied = Vec::new();
    for (&start, section) in sections
        .range_mut(..end)
        .rev()
        .take_while(|(_, it)| it.end() > address)
    {
        let first = address.max(start);
        let touched = words(first - start, end.min(section.end()) - first);
        for mark in section.marks[touched].iter_mut().filter(|mark| **mark != 0) {
            (*mark, section.marked) = (0, section.marked - 1);
        }
        emptied.extend((section.marked == 0).then_some(start));
    }
    emptied
        .iter()
        .for_each(|start| drop(sections.remove(start)));
}

/// Code that is not checked gets `address`, and may write or free what it points into.
pub fn forget(address: usize) {
    if may_be_flawed(address, 1) {
        lock(&SECTIONS).retain(|_, section| !section.span.contains(address));
    }
}
