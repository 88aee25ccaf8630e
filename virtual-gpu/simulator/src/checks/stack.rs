//! What is known of the variables on one thread's stack.

use std::ops::Range;

use devicertl_virtual_abi::Span;
use devicertl_virtual_abi::check::RED_ZONE_BYTES;

use crate::checks::object::{APART, RED_ZONE, UNWRITTEN, WORD_BYTES};

#[derive(Clone, Default)]
pub struct Stack {
    /// The state of each word, from the top of the stack down. Those of no variable are `APART`.
    states: Vec<u32>,
    /// The live variables, and the sites that declare them.
    variables: Vec<(Span, u32)>,
}

/// The indices of the words that `bytes` at `address` touch, on the stack that ends at `top`.
#[inline]
fn indices(top: usize, address: usize, bytes: usize) -> Range<usize> {
    top.saturating_sub(address + bytes) / WORD_BYTES..(top - address).div_ceil(WORD_BYTES)
}

impl Stack {
    pub fn declare(&mut self, top: usize, variable: Span, site: u32) {
        let zone = RED_ZONE_BYTES as usize;
        let whole = indices(top, variable.start - zone, variable.length + 2 * zone);
        if self.states.len() < whole.end {
            self.states.resize(whole.end, APART);
        }
        self.states[whole].fill(RED_ZONE);
        self.states[indices(top, variable.start, variable.length)].fill(UNWRITTEN);
        self.variables.push((variable, site));
    }

    /// Where its states lie, until the next variable is declared or released.
    pub fn states_span(&self) -> Span {
        Span {
            start: self.states.as_ptr() as usize,
            length: size_of_val(&*self.states),
        }
    }

    pub fn clear(&mut self) {
        self.states.clear();
        self.variables.clear();
    }

    /// Forgets the variables below `address`.
    pub fn release(&mut self, top: usize, address: usize) {
        self.states.truncate((top - address) / WORD_BYTES);
        while self
            .variables
            .pop_if(|(variable, _)| variable.start < address)
            .is_some()
        {}
    }

    /// The states of the words that an access touches, from the highest address.
    #[inline]
    pub fn states(&mut self, top: usize, address: usize, bytes: usize) -> &mut [u32] {
        self.states
            .get_mut(indices(top, address, bytes))
            .unwrap_or_default()
    }

    /// The variable that is nearest to `address`, and the site that declares it.
    pub fn nearest(&self, address: usize) -> Option<(Span, u32)> {
        let distance = |(it, _): &(Span, u32)| {
            it.start.saturating_sub(address) + address.saturating_sub(it.start + it.length)
        };
        self.variables.iter().copied().min_by_key(distance)
    }
}
