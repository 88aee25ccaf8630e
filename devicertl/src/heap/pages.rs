//! Runs of pages. One word tells which of a group's 64 pages are in use.
//!
//! The atomics here only settle who owns a page. The fences in `allocate` and `free` order the
//! accesses to its contents.

use core::num::NonZero;

use super::layout::{GROUP, HINT_BITS, Heap, PAGE_BYTES, SIGNPOST_PAGE, Word};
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

/// The pages that a run needs for `bytes`. A large run ends with a group, and must not also start
/// with one, because that group's signpost has to stay.
pub fn run_length(bytes: usize) -> u32 {
    let count = bytes.div_ceil(PAGE_BYTES) as u32;
    count + u32::from(count.is_multiple_of(GROUP))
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
        let group_at = |distance| self.wrap(start + distance);
        let rover = self.rover(home >> (32 - HINT_BITS));
        // The search looks at its start, then where the last one from there ended, then everywhere.
        let mut distance = 0;
        for step in 0..=self.groups {
            if let Some(page) = self.take_in_group(group_at(distance), count, home % GROUP) {
                if step > 0 {
                    rover.store(distance.into());
                }
                return Some(page);
            }
            distance = match step {
                0 => self.resume(rover, group_at),
                _ => self.wrap(distance + 1),
            };
        }
        None
    }

    /// `group` modulo the number of groups, given that it is less than twice that.
    fn wrap(self, group: u32) -> u32 {
        group.min(group.wrapping_sub(self.groups))
    }

    /// The distance at which to go on with a search. A rover holds the distance at which the last
    /// one succeeded, so that the groups which that passed are not read again. If they have been
    /// emptied since, the search goes back, to keep the live blocks together.
    fn resume(self, rover: &Word, group_at: impl Fn(u32) -> u32) -> u32 {
        let mut distance = rover.load() as u32;
        while distance > 0 && self.used_pages(group_at(distance / 2)).load() == 0 {
            distance /= 2;
        }
        distance
    }

    fn take_in_group(self, group: u32, count: u32, preferred: u32) -> Option<u32> {
        let word = self.used_pages(group);
        let mut used = word.load();
        loop {
            let room = room_for(count, used | 1 << SIGNPOST_PAGE);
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

    /// Takes a run that ends with a group, high in the heap.
    fn take_groups(self, count: u32) -> Option<u32> {
        // Two searches at once could each spoil the other's run, and both fail.
        let lock = self.large_run_lock();
        wait_with_backoff(2048, || lock.compare_and_swap(0, 1) == 0);
        let group_at = |distance| self.groups - 1 - distance;
        let needed = count.div_ceil(GROUP);
        let mut distance = self.resume(self.large_run_rover(), group_at);
        let mut free_above = 0;
        let found = (0..self.groups + needed).find_map(|_| {
            let (group, here) = (group_at(distance), distance);
            distance = self.wrap(distance + 1);
            free_above = match self.used_pages(group).load() {
                0 if here > 0 => free_above + 1,
                0 => 1,
                _ => 0,
            };
            let first = (group + needed) * GROUP - count;
            (free_above >= needed && self.try_groups(first, count)).then(|| {
                self.large_run_rover().store(here.into());
                first
            })
        });
        lock.store(0);
        found
    }

    fn try_groups(self, first: u32, count: u32) -> bool {
        let groups = count.div_ceil(GROUP);
        let lost = (0..groups).find(|&index| {
            let word = self.used_pages(first / GROUP + index);
            word.compare_and_swap(0, bits_of_run(first, count, index)) != 0
        });
        if let Some(taken) = lost {
            self.give_back_pages(first, count.saturating_sub((groups - taken) * GROUP));
        }
        lost.is_none()
    }

    #[inline(always)]
    pub(super) fn give_back_pages(self, first: u32, count: u32) {
        for index in 0..count.div_ceil(GROUP) {
            let bits = bits_of_run(first, count, index);
            self.used_pages(first / GROUP + index).clear_bits(bits);
        }
    }
}

/// The bits of a run in its group of that `index`. A run lies in one group, or else ends with one.
#[inline(always)]
fn bits_of_run(first: u32, count: u32, index: u32) -> u64 {
    match index {
        0 => low_bits(count) << (first % GROUP),
        _ => u64::MAX,
    }
}
