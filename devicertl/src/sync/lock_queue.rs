//! Ticket queues in team-shared memory, which keep contention for a lock inside the team.
//!
//! Only the thread at the head of a queue competes for the lock's word in device memory. Once it
//! has the lock, the queue's members pass it from one to the next without giving the word back.

use super::Atomic;
use crate::arch::{Gpu, Scope, Target, Team};
use crate::mapping::per_file;
use crate::mapping::storage::team_cell;

/// The locks that one team can queue for at once. Threads that find a queue in use by another lock
/// compete for their lock's word directly.
const QUEUES: usize = 4;
/// The hand-overs after which a team gives the lock back, so that other teams do not starve.
const LONGEST_STREAK: u32 = 256;
/// A queue's key is the lock's address, shifted up to leave room for a count of members.
const MEMBER_BITS: u32 = 11;

#[repr(C, align(16))]
pub struct Queue {
    key_and_members: Atomic<u64, Team>,
    next_ticket: Atomic<u32, Team>,
    /// The low 16 bits are the ticket that is being served. The high 16 bits count the members that
    /// have held the lock since the team took it, and are 0 while the team does not have it.
    turn: Atomic<u32, Team>,
}
const STREAK: u32 = 1 << 16;

team_cell!(queues: [Queue; QUEUES]);

/// # Safety
/// One thread calls it, before the kernel's first barrier.
pub unsafe fn reset() {
    for index in 0..QUEUES as u32 {
        let empty = Queue {
            key_and_members: Atomic::new(0),
            next_ticket: Atomic::new(0),
            turn: Atomic::new(0),
        };
        // SAFETY: no other thread reads the queues before that barrier.
        unsafe { queues().at(index).set(empty) }
    }
}

fn members(word: u64) -> u64 {
    word % (1 << MEMBER_BITS)
}

impl Queue {
    fn for_lock(lock: usize) -> Option<(&'static Self, u64)> {
        let index = (lock >> 3 ^ lock >> 5) as u32;
        // SAFETY: only `reset` sets the queues, and the kernel has called it.
        per_file::is_set_up()
            .then(|| unsafe { (queues().at(index).shared(), (lock as u64) << MEMBER_BITS) })
    }

    /// Joins the queue for `lock`, unless another lock is using it.
    pub fn join(lock: usize) -> Option<&'static Self> {
        let (queue, key) = Self::for_lock(lock)?;
        let joined = queue.key_and_members.update(|word| match members(word) {
            0 => Some(key + 1),
            count => (word - count == key).then_some(word + 1),
        });
        joined.map(|_| queue)
    }

    /// Waits for this member's turn, and calls `take` unless the previous member handed the lock
    /// on.
    pub fn wait(&self, take: impl FnOnce()) {
        let ticket = self.next_ticket.add(1);
        let turn = loop {
            let turn = self.turn.load();
            match ticket.wrapping_sub(turn) % STREAK {
                0 => break turn,
                // Until the team has the lock, spinning would only slow the team that does.
                _ if turn < STREAK => Target::pause(256),
                1..4 => {}
                ahead => Target::pause(ahead * 16),
            }
        };
        // Takes in the previous member's critical section.
        Team::acquire();
        if turn < STREAK {
            take();
            self.turn.store(turn + STREAK);
        }
    }

    /// Ends the caller's hold on `lock`, and calls `give_back` unless the next member gets it.
    pub fn leave(lock: usize, give_back: impl FnOnce()) {
        let queue = Self::for_lock(lock).filter(|(queue, key)| {
            let word = queue.key_and_members.load();
            members(word) > 0 && word - members(word) == *key
        });
        // A later member may be the one to give the lock back.
        Target::prepare_relay();
        // Publishes the critical section to the next member. It also orders the read of the turn
        // after that of the key: otherwise the turn could be that of the queue's previous lock.
        Team::acquire_and_release();
        // A holder that did not come through the queue finds that the team has not got the lock.
        let held = queue
            .map(|(queue, _)| (queue, queue.turn.load()))
            .filter(|&(_, turn)| turn >= STREAK);
        let hands_on = held.is_some_and(|(queue, turn)| {
            let others_wait = queue.next_ticket.load().wrapping_sub(turn) % STREAK > 1;
            let hands_on = others_wait && turn / STREAK < LONGEST_STREAK;
            let streak = if hands_on { turn / STREAK + 1 } else { 0 };
            queue.turn.store(streak * STREAK + (turn + 1) % STREAK);
            queue.key_and_members.subtract(1);
            hands_on
        });
        if !hands_on {
            give_back();
        }
    }
}
