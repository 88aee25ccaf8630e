//! Puts the hooks into the table through which libomptarget calls the driver.
//!
//! Nothing is changed unless the table is found whole. libomptarget then works as it does alone.

use alloc::ffi::CString;
use alloc::vec::Vec;
use core::sync::atomic::AtomicUsize;
use core::sync::atomic::Ordering::{Relaxed, Release};

use devicertl_abi::host::{CUDA_DRIVER, CUDA_TABLE};

use super::hooks::{IS_FAST, KEEPS_CLOSED, SPEEDING, WATCHING};
use crate::cuda;
use crate::system::loaded::{self, Library};

/// A release of LLVM may have a few functions more, or fewer, between those that we know.
const MOST_UNKNOWN_SLOTS: usize = 4;

/// libomptarget's table, once it has loaded the driver.
pub struct Table {
    driver: Library,
    slots: Vec<(&'static str, &'static AtomicUsize)>,
}

impl Table {
    pub fn find() -> Option<Self> {
        // Nsight Compute preloads a library, and may give libomptarget that in the driver's place.
        let drivers = [Library::named(CUDA_DRIVER)?, Library::ANY];
        drivers.into_iter().find_map(Self::of)
    }

    fn of(driver: Library) -> Option<Self> {
        let address_of = |name| driver.symbol(&CString::new(name).ok()?);
        let names = CUDA_TABLE.split(' ');
        let functions: Vec<_> = names
            .filter_map(|name| Some((name, address_of(name)?)))
            .collect();
        let &(_, first) = functions.first()?;
        let libomptarget = Library::ANY.symbol(c"__tgt_rtl_init")?;
        let slots = loaded::find(|object| {
            let mut ranges = object.contains(libomptarget).then(|| object.writable())?;
            ranges.find_map(|range| {
                let start = range.start.next_multiple_of(size_of::<usize>());
                let words = range.end.saturating_sub(start) / size_of::<usize>();
                // SAFETY: these are libomptarget's variables, and it is never unloaded.
                let words =
                    unsafe { core::slice::from_raw_parts(start as *const AtomicUsize, words) };
                let is_first = |&at: &usize| words[at].load(Relaxed) == first;
                let mut starts = (0..words.len()).filter(is_first);
                starts.find_map(|at| slots_from(&words[at..], &functions))
            })
        })?;
        Some(Self { driver, slots })
    }

    /// With `fast`, libomptarget must not have started a device yet.
    pub fn hook(self, fast: bool) {
        cuda::load(self.driver);
        IS_FAST.store(fast, Relaxed);
        let hooks = WATCHING.iter().chain(SPEEDING.iter().filter(|_| fast));
        for &(hooked, hook) in hooks {
            for (_, slot) in self.slots.iter().filter(|(name, _)| *name == hooked) {
                // This publishes the driver's functions to a thread that calls the hook.
                slot.store(hook as usize, Release);
            }
        }
    }
}

/// The slot of each function, if `words` starts with a table that has all that are to be hooked.
/// Only the order tells two functions apart whose code a linker has merged.
fn slots_from(
    mut words: &'static [AtomicUsize],
    functions: &[(&'static str, usize)],
) -> Option<Vec<(&'static str, &'static AtomicUsize)>> {
    let mut slots = Vec::new();
    for &(name, address) in functions {
        let mut near = words.iter().take(1 + MOST_UNKNOWN_SLOTS);
        if let Some(at) = near.position(|word| word.load(Relaxed) == address) {
            slots.push((name, &words[at]));
            words = &words[at + 1..];
        }
    }
    // Either of the two functions that launch will do.
    let is_same =
        |one: &str, other: &str| one.trim_end_matches("Ex") == other.trim_end_matches("Ex");
    let has_slot = |(hooked, _): &(&str, _)| slots.iter().any(|(name, _)| is_same(name, hooked));
    WATCHING
        .iter()
        .chain(SPEEDING)
        .all(has_slot)
        .then_some(slots)
}

/// Whether the speed-ups are on.
pub fn is_fast() -> bool {
    IS_FAST.load(Relaxed)
}

/// Calls `start_or_stop`, which has libomptarget start or stop its devices, and opens none for it.
pub fn keeping_gpus_closed(start_or_stop: impl FnOnce()) {
    KEEPS_CLOSED.store(true, Relaxed);
    start_or_stop();
    KEEPS_CLOSED.store(false, Relaxed);
}
