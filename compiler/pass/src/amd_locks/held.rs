//! How many locks a lane holds, as far as the code shows.

use std::collections::HashMap;

use devicertl_llvm::Block;

/// A count that reaches this stands for any number, so that following a loop comes to an end.
const ANY: i8 = 8;

/// Bounds on a number of locks, or on a change in it.
#[derive(Clone, Copy, PartialEq, Eq, Debug)]
pub struct Held {
    pub least: i8,
    pub most: i8,
}

impl Held {
    pub const NONE: Self = Self::exactly(0);

    pub const fn exactly(count: i8) -> Self {
        Self {
            least: count,
            most: count,
        }
    }

    pub fn either(self, other: Self) -> Self {
        Self {
            least: self.least.min(other.least),
            most: self.most.max(other.most),
        }
    }

    pub fn plus(self, change: Self) -> Self {
        let add = |a: i8, b: i8, unbounded: i8| match a == unbounded || b == unbounded {
            true => unbounded,
            false => (a + b).clamp(-ANY, ANY),
        };
        Self {
            least: add(self.least, change.least, -ANY),
            most: add(self.most, change.most, ANY),
        }
    }
}

/// What is held on entering each block that `leave` leads to from `start`, where nothing is.
pub fn spread(
    start: Block,
    mut leave: impl FnMut(Block, Held) -> Vec<(Block, Held)>,
) -> HashMap<Block, Held> {
    let mut entering = HashMap::from([(start, Held::NONE)]);
    let mut changed = vec![start];
    while let Some(block) = changed.pop() {
        for (next, held) in leave(block, entering[&block]) {
            let joined = entering.get(&next).map_or(held, |old| old.either(held));
            if entering.insert(next, joined) != Some(joined) {
                changed.push(next);
            }
        }
    }
    entering
}
