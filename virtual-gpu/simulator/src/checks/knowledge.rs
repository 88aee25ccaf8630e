//! A vector clock for up to millions of threads.
//!
//! It is a tree whose nodes are shared between copies. So handing a clock on through a lock or a
//! barrier costs as much as has changed, and not as much as there are threads.

use std::rc::Rc;

const BITS: u32 = 4;
const WIDTH: usize = 1 << BITS;

#[derive(Clone)]
enum Node {
    Leaf([u32; WIDTH]),
    Inner([Knowledge; WIDTH]),
}

/// For each key, the time up to which its accesses are known to have happened. All clocks that
/// meet have the same `depth`, which [`Self::depth_for`] gives.
#[derive(Clone, Default)]
pub struct Knowledge(Option<Rc<Node>>);

fn digit(key: u32, level: u32) -> usize {
    (key >> (level * BITS)) as usize % WIDTH
}

impl Knowledge {
    /// The levels above the leaves that `keys` different keys need.
    pub fn depth_for(keys: u64) -> u32 {
        (keys.saturating_sub(1).max(1).ilog2() / BITS).min(u32::BITS / BITS - 1)
    }

    pub fn is_empty(&self) -> bool {
        self.0.is_none()
    }

    pub fn get(&self, key: u32, depth: u32) -> u32 {
        match self.0.as_deref() {
            None => 0,
            Some(Node::Leaf(times)) => times[digit(key, 0)],
            Some(Node::Inner(children)) => children[digit(key, depth)].get(key, depth - 1),
        }
    }

    pub fn raise(&mut self, key: u32, time: u32, depth: u32) {
        let empty = || match depth {
            0 => Rc::new(Node::Leaf([0; WIDTH])),
            _ => Rc::new(Node::Inner(Default::default())),
        };
        match Rc::make_mut(self.0.get_or_insert_with(empty)) {
            Node::Leaf(times) => times[digit(key, 0)] = time.max(times[digit(key, 0)]),
            Node::Inner(children) => children[digit(key, depth)].raise(key, time, depth - 1),
        }
    }

    fn is_same(&self, other: &Self) -> bool {
        self.0.as_ref().map(Rc::as_ptr) == other.0.as_ref().map(Rc::as_ptr)
    }

    /// Adds all that `other` knows.
    pub fn join(&mut self, other: &Self) {
        if !other.is_empty() && !self.is_same(other) {
            *self = self.joined(other);
        }
    }

    /// Where one side knows all that the other does, its node is kept, so that nodes stay shared.
    fn joined(&self, other: &Self) -> Self {
        let node = match (self.0.as_deref(), other.0.as_deref()) {
            _ if self.is_same(other) => return other.clone(),
            (Some(Node::Leaf(own)), Some(Node::Leaf(theirs))) => {
                match std::array::from_fn(|index| own[index].max(theirs[index])) {
                    times if times == *theirs => return other.clone(),
                    times if times == *own => return self.clone(),
                    times => Node::Leaf(times),
                }
            }
            (Some(Node::Inner(own)), Some(Node::Inner(theirs))) => {
                let children = std::array::from_fn(|index| own[index].joined(&theirs[index]));
                let equal = |side: &[Self]| side.iter().zip(&children).all(|(a, b)| a.is_same(b));
                match () {
                    () if equal(theirs) => return other.clone(),
                    () if equal(own) => return self.clone(),
                    () => Node::Inner(children),
                }
            }
            (None, _) => return other.clone(),
            _ => return self.clone(),
        };
        Self(Some(Rc::new(node)))
    }
}

#[cfg(test)]
mod tests {
    use super::Knowledge;

    #[test]
    fn clocks_agree_with_plain_vectors() {
        const KEYS: usize = 300;
        let (depth, mut random) = (
            Knowledge::depth_for(KEYS as u64),
            fastrand::Rng::with_seed(1),
        );
        let mut clocks = vec![(Knowledge::default(), [0; KEYS]); 5];
        for _ in 0..1000 {
            let (other, key, time) = (
                clocks[random.usize(..5)].clone(),
                random.usize(..KEYS),
                random.u32(1..99),
            );
            let (clock, plain) = &mut clocks[random.usize(..5)];
            if random.bool() {
                clock.raise(key as u32, time, depth);
                plain[key] = plain[key].max(time);
            } else {
                clock.join(&other.0);
                *plain = std::array::from_fn(|key| plain[key].max(other.1[key]));
            }
            assert_eq!(
                std::array::from_fn(|key| clock.get(key as u32, depth)),
                *plain
            );
        }
    }
}
