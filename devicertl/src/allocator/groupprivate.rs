//! Each team's block for the `dyn_groupprivate` clause, which LLVM has from release 23.

use core::ptr::null_mut;

use devicertl_abi::environment::{Fallback, LaunchEnvironment23};

use super::spaces::{DEFAULT_SPACE, NULL_SPACE, Space, TEAM_SHARED_SPACE};
use crate::environment::DYNAMIC_SHARED;
use crate::mapping::Rank;
use crate::state::launch;

/// This team's block.
pub struct Block {
    pub start: *mut u8,
    pub bytes: usize,
    pub space: Space,
}

impl Block {
    /// Without the clause, or with `fallback(null)` and too large a size, it is null and empty.
    pub fn of_this_team() -> Self {
        let environment = launch::environment().cast::<LaunchEnvironment23>();
        let (mut start, mut bytes, mut space) = (null_mut(), 0, NULL_SPACE);
        if !matches!(environment.addr(), 0 | usize::MAX) {
            // SAFETY: the host allocated it, and nothing changes these fields.
            let (fallback, blocks) = unsafe {
                bytes = (*environment).block_bytes as usize;
                ((*environment).fallback, (*environment).fallback_blocks)
            };
            if fallback == Fallback::DEVICE_MEMORY {
                start = blocks.wrapping_add(bytes * Rank::in_grid().index as usize);
                space = DEFAULT_SPACE;
            } else if bytes != 0 {
                (start, space) = ((&raw mut DYNAMIC_SHARED).cast(), TEAM_SHARED_SPACE);
            }
        }
        Self {
            start,
            bytes,
            space,
        }
    }

    /// The address at `offset`, or null if there is no block.
    pub fn at(&self, offset: usize) -> *mut u8 {
        match self.start.is_null() {
            true => null_mut(),
            false => self.start.wrapping_add(offset),
        }
    }
}
