//! Finds where a lane stands in the source.

use std::fmt::{self, Write};

use addr2line::gimli::{self, EndianSlice, LittleEndian};
use addr2line::{Context, Location};
use devicertl_virtual_abi::{ENTRY_SUFFIX, HELPER_PREFIX};
use object::{Object, ObjectSection};

use crate::reports::site::{Site, readable};
use crate::state::image::{Elf, Loaded};
use crate::state::lane::Lane;

/// Of a longer list of calls, only this many at each end are shown.
const CALLS_AT_EACH_END: usize = 6;

pub struct Source<'a> {
    image: &'a Loaded,
    lines: Option<Context<EndianSlice<'a, LittleEndian>>>,
}

impl<'a> Source<'a> {
    pub fn new(image: &'a Loaded) -> Self {
        let lines = Elf::parse(&*image.bytes).ok().and_then(|elf| {
            let section = |id: gimli::SectionId| {
                let bytes = elf
                    .section_by_name(id.name())
                    .and_then(|section| section.data().ok());
                Ok::<_, ()>(EndianSlice::new(bytes.unwrap_or_default(), LittleEndian))
            };
            Context::from_dwarf(gimli::Dwarf::load(section).ok()?).ok()
        });
        Self { image, lines }
    }

    /// Writes a line for each call that `lane` is in, from the innermost.
    pub fn write_calls(&self, out: &mut String, lane: &Lane) -> fmt::Result {
        let mut calls: Vec<_> = return_addresses(lane)
            .flat_map(|address| self.calls_at(address - 1))
            .collect();
        // The compiler wraps a region in several functions of its own, all on one line.
        calls
            .dedup_by(|outer, inner| inner.contains("_omp_outlined") && inner.starts_with(&*outer));
        if calls.len() > 2 * CALLS_AT_EACH_END + 1 {
            let hidden = CALLS_AT_EACH_END..calls.len() - CALLS_AT_EACH_END;
            let note = format!("... {} more calls", hidden.len());
            calls.splice(hidden, [note]);
        }
        calls
            .iter()
            .try_for_each(|call| write!(out, "\n    {call}"))
    }

    /// The function and the place of each call of the program's own that `lane` is in, from the
    /// innermost. The runtime's have no lines, and are left out.
    pub fn calls(&self, lane: &Lane) -> Vec<(String, Site)> {
        let mut calls = Vec::new();
        for address in return_addresses(lane).filter(|&address| self.image.span.contains(address)) {
            let offset = (address - 1 - self.image.span.start) as u64;
            let mut frames = self
                .lines
                .as_ref()
                .and_then(|lines| lines.find_frames(offset).skip_all_loads().ok());
            while let Some(frame) = frames.as_mut().and_then(|frames| frames.next().ok()?) {
                let name = frame
                    .function
                    .as_ref()
                    .and_then(|function| function.raw_name().ok());
                // The compiler's own headers wrap barriers and maths functions.
                if let Some(Location {
                    file: Some(file),
                    line: Some(line),
                    column,
                }) = frame.location
                    && !file.contains("/lib/clang/")
                {
                    let site = Site {
                        column: column.unwrap_or(0),
                        ..Site::at(file, line)
                    };
                    calls.push((readable(&name.unwrap_or_default()), site));
                }
            }
        }
        // The compiler splits a region into several functions.
        calls.dedup_by(|outer, inner| outer.0 == inner.0);
        calls.truncate(2 * CALLS_AT_EACH_END);
        calls
    }

    /// The function at `address`, after those that are inlined there.
    fn calls_at(&self, address: usize) -> Vec<String> {
        let symbol = self
            .image
            .symbols
            .iter()
            .filter(|(_, place)| place.contains(address))
            .min_by_key(|s| s.0);
        let is_the_programs =
            |name: &&String| !name.starts_with(HELPER_PREFIX) && !name.ends_with(ENTRY_SUFFIX);
        let Some(symbol) = symbol.map(|(name, _)| name).filter(is_the_programs) else {
            return Vec::new();
        };

        let offset = (address - self.image.span.start) as u64;
        let mut frames = self
            .lines
            .as_ref()
            .and_then(|lines| lines.find_frames(offset).skip_all_loads().ok());
        let mut calls = Vec::new();
        while let Some(frame) = frames.as_mut().and_then(|frames| frames.next().ok()?) {
            let name = frame
                .function
                .as_ref()
                .and_then(|function| function.raw_name().ok());
            let name = name.as_deref().unwrap_or(symbol);
            calls.push(match frame.location.map(|at| (at.file, at.line)) {
                Some((Some(file), Some(line))) => format!("at {file}:{line} in {name}"),
                _ => format!("in {name}"),
            });
        }
        if calls.is_empty() {
            calls.push(format!("in {symbol}"));
        }
        calls
    }
}

/// Follows the lane's frame pointers, for as long as they lead up its stack.
fn return_addresses(lane: &Lane) -> impl Iterator<Item = usize> {
    let words = lane.frames();
    let caller = |&frame: &usize| {
        let next = words[frame].checked_sub(lane.stack_pointer)? / size_of::<usize>();
        (next > frame && next + 1 < words.len()).then_some(next)
    };
    std::iter::successors(Some(0), caller)
        .map(|frame| words[frame + 1])
        .filter(|&address| address != 0)
}
