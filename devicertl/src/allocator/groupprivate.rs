//! Each team's block for the `dyn_groupprivate` clause, which LLVM has from release 23.

use core::ptr::with_exposed_provenance_mut;

use devicertl_abi::environment::{Fallback, LaunchEnvironment23};

use super::spaces::{DEFAULT_SPACE, NULL_SPACE, Space, TEAM_SHARED_SPACE};
use crate::environment::DYNAMIC_SHARED;
use crate::mapping::Rank;
use crate::state::launch;

/// This team's block.
pub struct Block {
    /// A number, because LLVM takes a pointer that is either null or team-shared for team-shared, and on
    /// NVIDIA null does not survive that conversion.
    start: usize,
    pub bytes: usize,
    pub space: Space,
}

impl Block {
    /// Without the clause, or with `fallback(null)` and too large a size, it is null and empty.
    pub fn of_this_team() -> Self {
        let environment = launch::environment().cast::<LaunchEnvironment23>();
        let (mut start, mut bytes, mut space) = (0, 0, NULL_SPACE);
        if !matches!(environment.addr(), 0 | usize::MAX) {
            // SAFETY: the host allocated it, and nothing changes these fields.
            let (fallback, blocks) = unsafe {
                bytes = (*environment).block_bytes as usize;
                ((*environment).fallback, (*environment).fallback_blocks)
            };
            if fallback == Fallback::DEVICE_MEMORY {
                start = blocks.expose_provenance() + bytes * Rank::in_grid().index as usize;
                space = DEFAULT_SPACE;
            } else if bytes != 0 {
                (start, space) = (
                    (&raw mut DYNAMIC_SHARED).expose_provenance(),
                    TEAM_SHARED_SPACE,
                );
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
        self.address_if(self.space != NULL_SPACE, offset)
    }

    /// The same, or null if the block is not in team-shared memory.
    pub fn team_shared_at(&self, offset: usize) -> *mut u8 {
        self.address_if(self.space == TEAM_SHARED_SPACE, offset)
    }

    fn address_if(&self, exists: bool, offset: usize) -> *mut u8 {
        with_exposed_provenance_mut(if exists {
            self.start.wrapping_add(offset)
        } else {
            0
        })
    }
}
