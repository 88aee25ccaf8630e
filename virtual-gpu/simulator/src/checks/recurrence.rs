//! Whether a lane is going round in circles.
//!
//! A lane's state is its stack and whatever it writes elsewhere. While no atomic or volatile
//! variable changes, a lane that comes back to an earlier state will do so for ever.

use std::hash::{DefaultHasher, Hash, Hasher};

use devicertl_virtual_abi::Span;

/// A lane that writes more than this outside its stack is taken to be at work.
const MAX_PLACES: usize = 32;
const MAX_BYTES_IN_A_ROUND: usize = 1024;

/// The rounds for which the first state is kept.
const FIRST_PERIOD: u64 = 16;

/// What is known of a lane since the watch on it began.
#[derive(Default)]
pub struct Recurrence {
    /// A state that was seen: the end of the lane's path, and a hash of the rest.
    earlier: Option<(u32, u64)>,
    written: Vec<Span>,
    bytes_in_this_round: usize,
    pub rounds: u64,
    pub has_recurred: bool,
}

impl Recurrence {
    /// Counts `place` as part of the state. Returns false if the lane writes too much for that.
    pub fn include(&mut self, place: Span) -> bool {
        self.bytes_in_this_round = self.bytes_in_this_round.saturating_add(place.length);
        if self.bytes_in_this_round > MAX_BYTES_IN_A_ROUND || self.written.len() == MAX_PLACES {
            return false;
        }
        if !self.written.contains(&place) {
            self.written.push(place);
            (self.earlier, self.has_recurred) = (None, false);
        }
        true
    }

    /// Compares the lane's state, after a round, with an earlier one. That is taken anew ever more rarely,
    /// as in Brent's algorithm, because the lane may not have been in its cycle yet.
    pub fn watch(&mut self, path: &[u32], frames: &[usize]) {
        self.rounds += 1;
        self.bytes_in_this_round = 0;
        if self.has_recurred {
            return;
        }
        let place = path.last().copied().unwrap_or(0);
        let earlier = self.earlier;
        self.has_recurred =
            earlier.is_some_and(|(at, state)| at == place && state == self.state(frames));
        let rounds = self.rounds;
        if earlier.is_none() || (rounds >= FIRST_PERIOD && rounds.is_power_of_two()) {
            self.earlier = Some((place, self.state(frames)));
        }
    }

    fn state(&self, frames: &[usize]) -> u64 {
        let mut hasher = DefaultHasher::new();
        frames.hash(&mut hasher);
        for place in &self.written {
            for address in place.start..place.start + place.length {
                // SAFETY: the lane has written there, and its team's shared memory is in place.
                hasher.write_u8(unsafe { (address as *const u8).read_volatile() });
            }
        }
        hasher.finish()
    }
}
