//! One GPU thread: its stack, and what it is waiting to do.

use std::io;

use devicertl_virtual_abi::{Op, SMALL_FRAME_BYTES, Span};

use crate::checks::recurrence::Recurrence;
use crate::state::memory::{Mapping, PAGE_BYTES};

/// Room below a stack's limit: for the frame that passes it, the host's maths library, and signals.
pub const SLACK_BYTES: usize = 4 * SMALL_FRAME_BYTES as usize;

/// The stacks of a team. Each has its slack below it and its lane's path above it.
pub struct Stacks {
    mapping: Mapping,
    pub stack_bytes: usize,
    pub count: usize,
}

impl Stacks {
    pub fn new(count: usize, stack_bytes: usize) -> io::Result<Self> {
        let length = Self::stride(stack_bytes).saturating_mul(count);
        Ok(Self {
            mapping: Mapping::new(0, length)?.sparse(),
            stack_bytes,
            count,
        })
    }

    fn stride(stack_bytes: usize) -> usize {
        // A frame takes 16 bytes or more, and 4 of the path.
        let bytes = (stack_bytes as u128 + SLACK_BYTES as u128) * 5 / 4;
        // An odd number of pages spreads the stacks over the sets of the TLB.
        let pages = (bytes / PAGE_BYTES as u128 + 3) | 1;
        usize::try_from(pages * PAGE_BYTES as u128).unwrap_or(usize::MAX)
    }

    pub fn span(&self) -> Span {
        self.mapping.0
    }

    pub fn stack(&self, index: usize) -> Span {
        // The tops lie at different offsets in their pages, or all would share a few cache sets.
        let stagger = 0x200 + index * 5 % 56 * 64;
        let length = self.stack_bytes.next_multiple_of(PAGE_BYTES) + stagger;
        Span {
            start: self.span().start + index * Self::stride(self.stack_bytes) + SLACK_BYTES,
            length,
        }
    }
}

/// A lane that is not running stands at a call of the simulator.
pub struct Lane {
    /// What it asked for.
    pub op: Op,
    pub arguments: [u64; 4],
    /// What it is told when it goes on.
    pub result: u64,
    /// All of its state lies between here and the top of its stack.
    pub stack_pointer: usize,
    pub path_end: *mut u32,
    pub stack: Span,
    /// See [`devicertl_virtual_abi::Registers::stack_states`].
    pub stack_states: Span,
    pub recurrence: Recurrence,
}

impl Lane {
    pub fn new(stack: Span, stack_pointer: usize) -> Self {
        Self {
            op: Op::Turn,
            arguments: [0; 4],
            result: 0,
            stack_pointer,
            path_end: (stack.start + stack.length) as *mut u32,
            stack,
            stack_states: Span::default(),
            recurrence: Recurrence::default(),
        }
    }

    pub fn top(&self) -> usize {
        self.stack.start + self.stack.length
    }

    /// Where it is in each function on its stack, from the kernel inwards.
    pub fn path(&self) -> &[u32] {
        let length = (self.path_end as usize - self.top()) / size_of::<u32>();
        // SAFETY: the lane has written these, in its team's mapping, and is not running.
        unsafe { std::slice::from_raw_parts(self.top() as *const u32, length) }
    }

    pub fn is_at_the_place_of(&self, other: &Self) -> bool {
        // Paths are too short for a call of `memcmp` to pay.
        let (own, other) = (self.path(), other.path());
        own.len() == other.len() && own.iter().zip(other).rev().all(|(a, b)| a == b)
    }

    /// Notes its state after a round, to see whether it repeats itself.
    pub fn watch(&mut self) {
        let mut recurrence = std::mem::take(&mut self.recurrence);
        recurrence.watch(self.path(), self.frames());
        self.recurrence = recurrence;
    }

    /// The part of its stack that is in use.
    pub fn frames(&self) -> &[usize] {
        let length = (self.top() - self.stack_pointer) / size_of::<usize>();
        // SAFETY: the range is in its team's mapping, and the lane is not running.
        unsafe { std::slice::from_raw_parts(self.stack_pointer as *const usize, length) }
    }
}

/// The lanes of a mask, from the lowest.
pub fn lanes_of(mut mask: u64) -> impl Iterator<Item = usize> {
    std::iter::from_fn(move || {
        let lane = (mask != 0).then(|| lowest(mask))?;
        mask &= mask - 1;
        Some(lane)
    })
}

pub fn lowest(mask: u64) -> usize {
    mask.trailing_zeros() as usize
}

/// The lanes of `mask` for which `test` holds.
pub fn lanes_where(mask: u64, mut test: impl FnMut(usize) -> bool) -> u64 {
    lanes_of(mask).fold(0, |found, lane| found | u64::from(test(lane)) << lane)
}
