//! Copies of the elements of one array into another.

use super::array::Array;
use super::derived::{self, Action};
use crate::bytes;

/// Copies the bits of each element of `from`, or of a scalar, into `to`. They may overlap if they
/// have the same step: the copy then runs in the direction that reads each element first.
#[inline(never)]
pub fn copy_bits(to: &Array, from: &Array) {
    let (count, bytes) = (to.count(), to.element_type().bytes);
    let is_dense = |array: &Array| array.step() == Some(bytes as isize);
    if is_dense(to) && is_dense(from) && from.element_type().bytes == bytes && from.count() == count
    {
        // SAFETY: both have that many bytes, side by side.
        return unsafe { bytes::copy(to.base(), from.base(), count * bytes) };
    }
    let backwards = to
        .step()
        .is_some_and(|step| (to.base() > from.base()) == (step > 0));
    for done in 0..count {
        let number = if backwards { count - 1 - done } else { done };
        to.at(number).assign(from.at(number));
    }
}

/// Copies `from`, with its allocatable components, into `to`, which holds nothing yet.
pub fn copy_values(to: &Array, from: &Array) {
    copy_bits(to, from);
    own_components(to);
}

/// Gives each element, whose bits were copied from elsewhere, allocatable components of its own.
pub fn own_components(array: &Array) {
    // SAFETY: the elements are copies of whole objects, and nothing is destroyed.
    unsafe { derived::apply(Action::Duplicate, array) };
}
