//! Small blocks, which are equal slots of a page. When lanes of a warp allocate together, one of
//! them takes the slots for all.

use super::layout::{CLASSES, HINT_BITS, Heap, PAGE_BYTES, Page, SMALLEST_SLOT, Word};
use crate::arch::{Device, Gpu, LaneMask, Scope, Target};
use crate::sync::warp;

const CLASS_BITS: u32 = CLASSES.next_power_of_two().ilog2();

/// Some slots of one page, or none.
#[derive(Clone, Copy, Default)]
struct Grant {
    page: u32,
    slots: u32,
}

pub fn class_for(bytes: usize) -> u32 {
    usize::BITS - (bytes.saturating_sub(1) / SMALLEST_SLOT).leading_zeros()
}

fn slots_per_page(class: u32) -> u32 {
    (PAGE_BYTES / SMALLEST_SLOT) as u32 >> class
}

fn all_slots(class: u32) -> u32 {
    LaneMask::first(slots_per_page(class)).0 as u32
}

impl Heap {
    fn hint_for(self, class: u32, home: u32) -> &'static Word {
        self.hint(class << HINT_BITS | home >> (32 - HINT_BITS))
    }

    pub(super) fn take_slot(self, bytes: usize, home: u32) -> Option<*mut u8> {
        let class = class_for(bytes);
        // The lanes that want the same size class form parties, each of which fits one page.
        let lanes = Target::active_lanes();
        let alike = warp::matching(lanes, class, CLASS_BITS);
        let rank = alike.rank(Target::lane());
        let place = rank & (slots_per_page(class) - 1);
        let mut grant = Grant::default();
        if place == 0 {
            let party = (alike.count() - rank).min(slots_per_page(class));
            grant = self.take_for_party(class, party, home).unwrap_or_default();
        }
        // Takes in what the slots' last owners published. That counts only in the lane that took them.
        Device::acquire();
        // Orders the other lanes' accesses to the page after what their party's first lane has
        // seen.
        Target::sync_lanes(lanes);
        // SAFETY: the party's first lane is one of `lanes`.
        let grant = unsafe { warp::shuffle(lanes, grant, alike.nth(rank - place)) };
        let (grant, place) = match grant.slots {
            0 => (self.take_in_any_page(class, home)?, 0),
            _ => (grant, place),
        };
        let slot = LaneMask(grant.slots.into()).nth(place) as usize;
        Some(
            self.page_address(grant.page)
                .wrapping_add(slot * (SMALLEST_SLOT << class)),
        )
    }

    /// The last resort, when no page is free. It goes on from the page where it last succeeded.
    fn take_in_any_page(self, class: u32, home: u32) -> Option<Grant> {
        let (hint, pages) = (self.hint_for(class, home), self.page_count());
        let start = hint.load() as u32;
        let mut all = (start..start + pages).map(|page| page.min(page.wrapping_sub(pages)));
        let grant = all.find_map(|page| self.take_in_page(page, class, 1))?;
        // Takes in what the slot's last owner published.
        Device::acquire();
        hint.store(grant.page.into());
        Some(grant)
    }

    fn take_for_party(self, class: u32, count: u32, home: u32) -> Option<Grant> {
        let hint = (count < slots_per_page(class)).then(|| self.hint_for(class, home));
        if let Some(grant) =
            hint.and_then(|hint| self.take_in_page(hint.load() as u32, class, count))
        {
            return Some(grant);
        }
        let page = self.take_pages(1, home)?;
        let used = LaneMask::first(count).0 as u32;
        if hint.is_some() {
            // Other warps may take slots here: they too must come after the page's last owner.
            Device::acquire_and_release();
        }
        self.descriptor(page)
            .store(Page::Slots { class, used }.encode());
        hint.inspect(|hint| hint.store(page.into()));
        Some(Grant { page, slots: used })
    }

    /// Takes `count` slots of `page`, if it still holds that class and has the room.
    fn take_in_page(self, page: u32, class: u32, count: u32) -> Option<Grant> {
        let mut slots = 0;
        self.descriptor(page)
            .update(|word| match Page::decode(word) {
                Page::Slots { class: found, used } if found == class => {
                    let free = LaneMask((all_slots(class) & !used).into());
                    slots = (free & LaneMask::first(free.nth(count - 1) + 1)).0 as u32;
                    (free.count() >= count).then_some(word | u64::from(slots))
                }
                _ => None,
            })?;
        Some(Grant { page, slots })
    }

    #[inline(always)]
    pub(super) fn give_back_slot(self, page: u32, class: u32, block: *mut u8) {
        let slot = 1 << ((block.addr() % PAGE_BYTES / SMALLEST_SLOT) >> class);
        let descriptor = self.descriptor(page);
        let used = descriptor.clear_bits(slot.into()) as u32;
        crate::debug::check!(used & slot != 0, "%p was freed twice", block);
        let empty = Page::Slots { class, used: 0 }.encode();
        if used == all_slots(class) {
            self.hint_for(class, page.wrapping_mul(0x9e37_79b1))
                .store(page.into());
        } else if used == slot
            && descriptor.compare_and_swap(empty, Page::Unmarked.encode()) == empty
        {
            // Passes on what the owners of all the slots published, and the cleared descriptor.
            Device::acquire_and_release();
            self.give_back_pages(page, 1);
        }
    }
}
