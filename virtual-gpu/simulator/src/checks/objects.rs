//! The objects on a device that runs checked code, and what the host does to them.

use std::collections::{BTreeMap, HashMap, HashSet};
use std::ptr::NonNull;
use std::sync::Arc;

use devicertl_virtual_abi::{GRANULE_BYTES, Span};

use crate::checks::history::History;
use crate::checks::host_memory::{self, Flaw};
use crate::checks::object::*;
use crate::error::Error;
use crate::reports::site::Site;
use crate::state::memory::{Memory, PAGE_BYTES, Region};

/// A buffer's red zones are as large as the buffer, within these limits. They take no real memory.
const MIN_RED_ZONE_BYTES: usize = 4 << 10;
const MAX_RED_ZONE_BYTES: usize = 16 << 20;

pub struct Objects {
    /// By the start of their blocks. A freed object stays until its memory is used again.
    all: BTreeMap<usize, Object>,
    /// The sites of every image, by their numbers.
    pub sites: Vec<Arc<Site>>,
    /// The addresses of the mapped objects that kernels have written since the host last heard of that.
    pub changed: Vec<usize>,
    /// The kinds and the sites of the findings so far, so that a repeat costs little.
    pub reported: HashSet<(&'static str, u32, u32)>,
    pub findings: u64,
}

impl Default for Objects {
    fn default() -> Self {
        Self {
            all: BTreeMap::new(),
            sites: vec![Arc::default(); FIRST_SITE as usize],
            changed: Vec::new(),
            reported: HashSet::new(),
            findings: 0,
        }
    }
}

impl Objects {
    /// The object whose block holds `address`.
    #[inline]
    pub fn at(&mut self, address: usize) -> Option<&mut Object> {
        let (_, object) = self.all.range_mut(..=address).next_back()?;
        object.block.contains(address).then_some(object)
    }

    /// The same, only to look at.
    pub fn get(&self, address: usize) -> Option<&Object> {
        let (_, object) = self.all.range(..=address).next_back()?;
        object.block.contains(address).then_some(object)
    }

    /// The live object that holds all of a range, and the range's offset there.
    pub fn holding(&mut self, address: usize, bytes: usize) -> Option<(&mut Object, usize)> {
        let object = self.at(address)?;
        let offset = object.offset_of(address, bytes)?;
        Some((object, offset))
    }

    /// Removes the objects whose blocks overlap `span`.
    pub fn clear(&mut self, span: Span) {
        while let Some((&start, old)) = self.all.range(..span.start + span.length).next_back()
            && start + old.block.length > span.start
        {
            self.all.remove(&start);
        }
    }

    pub fn add(&mut self, object: Object) -> &mut Object {
        self.clear(object.block);
        self.all
            .entry(object.block.start)
            .insert_entry(object)
            .into_mut()
    }

    /// A new, uninitialised object between red zones.
    pub fn allocate(
        &mut self,
        memory: &Memory,
        bytes: usize,
        alignment: usize,
        kind: Kind,
        made: Option<Arc<Site>>,
    ) -> Result<NonNull<u8>, Error> {
        let zone = match kind {
            Kind::Buffer => bytes
                .clamp(MIN_RED_ZONE_BYTES, MAX_RED_ZONE_BYTES)
                .next_multiple_of(PAGE_BYTES),
            _ => GRANULE_BYTES,
        };
        let length = bytes.saturating_add(2 * zone + alignment.saturating_sub(GRANULE_BYTES));
        let block = memory
            .reserve(Region::Device, length)
            .map_err(|_| Error::OutOfMemory(bytes))?;
        let span = Span {
            start: (block.addr().get() + zone).next_multiple_of(alignment),
            length: bytes,
        };
        // SAFETY: the object lies in the new block.
        let start = unsafe { block.add(span.start - block.addr().get()) };
        // SAFETY: likewise.
        unsafe { Memory::spoil(start, bytes) };
        let block = Span {
            start: block.addr().get(),
            length,
        };
        self.add(Object {
            block,
            ..Object::new(span, kind, made, UNWRITTEN)
        });
        Ok(start)
    }

    /// Frees the object that starts at `address`, if there is one.
    pub fn free(&mut self, memory: &Memory, address: usize, site: Option<Arc<Site>>) -> Option<()> {
        self.tell_host(address);
        let object = self
            .at(address)
            .filter(|it| it.span.start == address && !it.is_freed)?;
        memory.free(object.block.start).ok()?;
        (object.is_freed, object.freed) = (true, site);
        (object.states, object.history) = (Vec::new(), History::default());
        Some(())
    }

    /// Notes that the device's `address` has been mapped for `host`, at `site`.
    ///
    /// # Safety
    /// `host` can be read.
    pub unsafe fn link(&mut self, address: usize, host: Span, site: Arc<Site>) -> Option<()> {
        let (object, offset) = self
            .holding(address, host.length)
            .filter(|(it, _)| it.host.is_none())?;
        object.host = Some(HostCopy {
            start: host.start.wrapping_sub(offset),
            mapped: offset..offset + host.length,
            is_present_in: None,
        });
        object.made = Some(site);
        // libomptarget has put the device's addresses into the pointers that it attached.
        // SAFETY: the object is live, and the caller vouches for the host's copy.
        let has_pointers = unsafe { object.differs(offset..offset + host.length) };
        for index in words(offset, host.length).take_while(|_| has_pointers) {
            // SAFETY: the object is live, and the caller vouches for the host's copy.
            if object.states[index] == COPIED && unsafe { differing_bytes(object, index) } != 0 {
                let pointer = index / 2 * 2;
                object
                    .states
                    .iter_mut()
                    .skip(pointer)
                    .take(2)
                    .for_each(|state| *state = APART);
            }
        }
        Some(())
    }

    /// Notes a copy from the host's `from`.
    pub fn copied_to_device(&mut self, to: usize, from: usize, bytes: usize) -> Option<()> {
        let (object, offset) = self.holding(to, bytes)?;
        let is_its_copy = object
            .host
            .as_ref()
            .is_none_or(|host| host.start.wrapping_add(offset) == from);
        object.states[words(offset, bytes)].fill(if is_its_copy { COPIED } else { APART });
        if object.host.is_some() && is_its_copy {
            // The host's values have won, so they are not stale.
            host_memory::host_writes(from, bytes);
        }
        Some(())
    }

    /// Notes a copy to the host's `to`.
    ///
    /// # Safety
    /// The copy has been made.
    pub unsafe fn copied_to_host(&mut self, to: usize, from: usize, bytes: usize) -> Option<()> {
        host_memory::host_writes(to, bytes);
        let (object, offset) = self.holding(from, bytes)?;
        let is_its_copy = object
            .host
            .as_ref()
            .is_some_and(|host| host.start.wrapping_add(offset) == to);
        let mut flawed = Vec::new();
        for (index, state) in object.states[words(offset, bytes)].iter_mut().enumerate() {
            match *state {
                WRITTEN | NEWER if is_its_copy => *state = COPIED,
                UNWRITTEN | FIRST_SITE.. if offset.is_multiple_of(WORD_BYTES) => {
                    flawed.push((to + index * WORD_BYTES, *state))
                }
                _ => {}
            }
        }
        let (mapped, mut flaws) = (object.made.clone().unwrap_or_default(), HashMap::new());
        for run in flawed.chunk_by(|a, b| a.1 == b.1) {
            flaws
                .entry(run[0].1)
                .or_insert_with_key(|&state| match state {
                    UNWRITTEN => Flaw::NeverWritten {
                        mapped: mapped.clone(),
                    },
                    taint => Flaw::Tainted {
                        origin: self.sites[taint as usize].clone(),
                    },
                });
        }
        let marks = flawed
            .iter()
            .map(|(address, state)| (*address, 0b1111, &flaws[state]));
        // SAFETY: the copy has just written the span.
        unsafe {
            host_memory::mark(
                Span {
                    start: to,
                    length: bytes,
                },
                marks,
            )
        };
        Some(())
    }

    /// Notes a copy within the device, or a fill if there is no `from`.
    pub fn copied_on_device(&mut self, to: usize, from: Option<usize>, bytes: usize) -> Option<()> {
        let is_even = |offset: usize| (offset | bytes).is_multiple_of(WORD_BYTES);
        let source = from
            .and_then(|from| self.holding(from, bytes))
            .filter(|&(_, offset)| is_even(offset));
        let states = source.map(|(object, offset)| object.states[words(offset, bytes)].to_vec());
        let (object, offset) = self.holding(to, bytes)?;
        let target = &mut object.states[words(offset, bytes)];
        target.fill(APART);
        for (state, old) in target.iter_mut().zip(states.into_iter().flatten()) {
            if is_even(offset) && (old == UNWRITTEN || old >= FIRST_SITE) {
                *state = old;
            }
        }
        Some(())
    }

    /// Marks the host's copies of what kernels have changed as stale.
    pub fn tell_host_of_all(&mut self) {
        std::mem::take(&mut self.changed)
            .into_iter()
            .for_each(|address| _ = self.tell_host(address));
    }

    fn tell_host(&mut self, address: usize) -> Option<()> {
        let object = self
            .at(address)
            .filter(|it| !it.is_freed && !it.written.is_empty())?;
        let (span, start) = (object.host_span()?, object.host.as_ref()?.start);
        let written_words = std::mem::take(&mut object.written);
        let mut stale = vec![0; written_words.len()];
        for (index, bytes) in written_words.clone().zip(&mut stale) {
            if object.states[index] == WRITTEN {
                object.states[index] = NEWER;
                let word = start.wrapping_add(index * WORD_BYTES);
                // SAFETY: the object is live, and the host still has its copy.
                *bytes = unsafe { differing_bytes(object, index) };
                if *bytes == 0 && span.contains(word) {
                    host_memory::host_writes(word, 1);
                }
            }
        }
        let stale = written_words.zip(stale).filter(|&(_, bytes)| bytes != 0);
        let (mapped, written) = (object.made.clone().unwrap_or_default(), object.last_write);
        let flaw = Flaw::Stale {
            mapped,
            written: self.sites[written as usize].clone(),
        };
        // SAFETY: the host still has its copy, and only words in it can differ.
        unsafe {
            host_memory::mark(
                span,
                stale.map(|(index, bytes)| (start.wrapping_add(index * WORD_BYTES), bytes, &flaw)),
            )
        };
        Some(())
    }

    /// Takes the objects for which `is_affected` holds to be initialised and up to date, since code
    /// that is not checked may write them.
    pub fn give_up_on(&mut self, is_affected: impl Fn(&Object) -> bool) {
        self.all
            .values_mut()
            .filter(|it| is_affected(it))
            .for_each(|it| it.states.fill(APART));
    }
}

/// A bit for each byte of the word `index` in which the host's copy differs.
///
/// # Safety
/// The object is not freed, and the host still has its copy.
unsafe fn differing_bytes(object: &Object, index: usize) -> u8 {
    let range = index * WORD_BYTES..object.span.length.min((index + 1) * WORD_BYTES);
    // SAFETY: as the caller promises.
    let Some([own, host]) = (unsafe { object.both_copies(range) }) else {
        return 0;
    };
    own.iter()
        .zip(host)
        .rev()
        .fold(0, |bits, (a, b)| bits << 1 | u8::from(a != b))
}
