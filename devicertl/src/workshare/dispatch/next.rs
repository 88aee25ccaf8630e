//! What a thread is told when it asks for its next chunk.

use crate::workshare::range::{Count, Range};

/// The answer to a thread that asks for work.
pub enum Next<U> {
    /// The iterations from `lower` to `upper` inclusive.
    Chunk {
        lower: U,
        upper: U,
        step: U,
        has_last: bool,
    },
    /// The thread has nothing to run now, but must ask again.
    NotYet,
    Finished,
}

impl<U: Count> Next<U> {
    #[inline(always)]
    pub(super) fn chunk(range: Range<U>, (start, end): (U, U)) -> Self {
        let (lower, upper) = (range.value(start), range.value(end));
        Self::Chunk {
            lower,
            upper,
            step: range.step,
            has_last: end == range.last,
        }
    }
}
