//! Runs of pages. One word tells which of a group's 64 pages are in use.
//!
//! The atomics here only settle who owns a page. The fences in `allocate` and `free` order the
//! accesses to its contents.

use core::num::NonZero;

use super::layout::{GROUP, Heap};
use crate::arch::{Gpu, LaneMask, Target};
use crate::sync::wait_with_backoff;

fn low_bits(count: u32) -> u64 {
    LaneMask::first(count).0
}

/// The bits at which `count` clear bits in a row start.
fn room_for(count: u32, used: u64) -> u64 {
    let (mut starts, mut length) = (!used, 1);
    while length < count {
        let more = length.min(count - length);
        starts &= starts >> more;
        length += more;
    }
    starts
}

impl Heap {
    /// Takes `count` pages in a row, and returns the first. `home` picks where the search starts.
    pub(super) fn take_pages(self, count: u32, home: u32) -> Option<u32> {
        if count > GROUP {
            return Target::one_lane_at_a_time(|| self.take_groups(count));
        }
        // Searches start in the lowest quarter, to leave whole groups for large runs.
        let home = home.wrapping_add(Target::lane().wrapping_mul(0x85eb_ca6b));
        let start = ((u64::from(home) * u64::from(self.groups / 4)) >> 32) as u32;
        (start..start + self.groups).find_map(|group| {
            let group = if group < self.groups {
                group
            } else {
                group - self.groups
            };
            self.take_in_group(group, count, home % GROUP)
        })
    }

    fn take_in_group(self, group: u32, count: u32, preferred: u32) -> Option<u32> {
        let word = self.used_pages(group);
        let mut used = word.load();
        loop {
            let room = room_for(count, used);
            // Each warp prefers another place in the group, or those that search together would all
            // compete for the same pages. Only short runs do so, because it fragments the group.
            let spread = if count <= GROUP / 8 {
                room & !low_bits(preferred)
            } else {
                0
            };
            let first = NonZero::new(spread)
                .or(NonZero::new(room))?
                .trailing_zeros();
            let wanted = low_bits(count) << first;
            used = word.set_bits(wanted);
            if used & wanted == 0 {
                return Some(group * GROUP + first);
            }
            word.clear_bits(wanted & !used);
        }
    }

    /// Takes a run that starts at a group, as high in the heap as there is room.
    fn take_groups(self, count: u32) -> Option<u32> {
        // Two searches at once could each spoil the other's run, and both fail.
        let lock = self.large_run_lock();
        wait_with_backoff(2048, || lock.compare_and_swap(0, 1) == 0);
        let needed = count.div_ceil(GROUP);
        let mut free_above = 0;
        let found = (0..self.groups).rev().find(|&group| {
            free_above = if self.used_pages(group).load() == 0 {
                free_above + 1
            } else {
                0
            };
            free_above >= needed && self.try_groups(group, count)
        });
        lock.store(0);
        found.map(|group| group * GROUP)
    }

    fn try_groups(self, first: u32, count: u32) -> bool {
        let lost = (0..count.div_ceil(GROUP)).find(|&index| {
            let wanted = low_bits(count - index * GROUP);
            self.used_pages(first + index).compare_and_swap(0, wanted) != 0
        });
        if let Some(taken) = lost {
            self.give_back_pages(first * GROUP, taken * GROUP);
        }
        lost.is_none()
    }

    #[inline(always)]
    pub(super) fn give_back_pages(self, first: u32, count: u32) {
        for index in 0..count.div_ceil(GROUP) {
            let bits = low_bits(count - index * GROUP) << (first % GROUP);
            self.used_pages(first / GROUP + index).clear_bits(bits);
        }
    }
}
