//! Happens-before among the threads of one launch.
//!
//! Each team has a time, which moves on whenever one of its threads passes on what it has done. An
//! access happens before another thread's if that thread knows of its own thread, or of its whole
//! team, up to the access's time. The rules are those of the C++ memory model, with PTX's scopes.

use std::collections::HashMap;

use devicertl_virtual_abi::check::{ACQUIRES, READS, RELEASES, WITHIN_TEAM, WRITES};

use crate::checks::knowledge::Knowledge;

/// The indices of the two scopes in the arrays below.
const TEAM: usize = 0;
const DEVICE: usize = 1;

/// What has been released through each atomic variable, by its address.
pub type Released = HashMap<usize, Knowledge>;

/// How threads are numbered across a launch. The number after a team's last thread stands for the team.
#[derive(Clone, Copy)]
pub struct Numbering {
    shift: u32,
    threads: u32,
    depth: u32,
}

impl Numbering {
    pub fn new(teams: u64, threads: usize) -> Self {
        let shift = threads.ilog2() + 1;
        Self {
            shift,
            threads: threads as u32,
            depth: Knowledge::depth_for(teams << shift),
        }
    }

    /// The team of the thread with this number, and its index there.
    pub fn split(self, number: u32) -> (u32, u32) {
        (number >> self.shift, number & ((1 << self.shift) - 1))
    }

    fn team_of(self, number: u32) -> u32 {
        (number >> self.shift << self.shift) + self.threads
    }
}

#[derive(Clone, Default)]
struct Thread {
    known: Knowledge,
    /// For each scope, what it knew at its last release fence, and the time of that fence.
    fenced: [Option<(Knowledge, u32)>; 2],
    /// For each scope, what its relaxed reads have seen. An acquire fence makes that known.
    seen: [Knowledge; 2],
}

/// The clocks of one team.
pub struct Clocks {
    numbering: Numbering,
    /// The number of thread 0.
    first: u32,
    pub time: u32,
    /// The time of the last barrier that the whole team passed.
    last_barrier: u32,
    threads: Vec<Thread>,
    /// What each of AMD's wavefronts knows, by its first thread.
    wavefronts: HashMap<usize, Knowledge>,
    /// What its threads have released to one another.
    released: Released,
}

impl Clocks {
    pub fn new(numbering: Numbering, team: u64) -> Self {
        Self {
            numbering,
            first: (team << numbering.shift) as u32,
            time: 1,
            last_barrier: 0,
            threads: vec![Thread::default(); numbering.threads as usize],
            wavefronts: HashMap::new(),
            released: Released::new(),
        }
    }

    /// The number across the launch of one of the team's threads.
    pub fn number(&self, thread: usize) -> u32 {
        self.first + thread as u32
    }

    pub fn is_own(&self, number: u32) -> bool {
        number.wrapping_sub(self.first) < self.numbering.threads
    }

    /// Whether what the thread `other` did at `time` happens before what `thread` does now.
    #[inline]
    pub fn knows(&self, thread: usize, other: u32, time: u32) -> bool {
        let (known, depth) = (&self.threads[thread].known, self.numbering.depth);
        other == self.number(thread)
            || (self.is_own(other) && time <= self.last_barrier)
            || known.get(self.numbering.team_of(other), depth) >= time
            || known.get(other, depth) >= time
    }

    /// Gives the time, and moves it on.
    fn tick(&mut self) -> u32 {
        let now = self.time;
        self.time = now.saturating_add(1);
        now
    }

    /// A barrier for the whole team.
    pub fn barrier(&mut self) {
        let mut all = Knowledge::default();
        self.threads
            .iter()
            .for_each(|thread| all.join(&thread.known));
        self.last_barrier = self.tick();
        all.raise(
            self.numbering.team_of(self.first),
            self.last_barrier,
            self.numbering.depth,
        );
        for thread in &mut self.threads {
            (thread.known, thread.fenced[TEAM]) = (all.clone(), None);
        }
    }

    /// A barrier for some `threads`. Those of a `wavefront` also learn what its other lanes knew when
    /// they last met, since they share one stream of instructions.
    pub fn meet(&mut self, threads: &[usize], wavefront: Option<usize>) {
        let mut all = wavefront
            .and_then(|first| self.wavefronts.remove(&first))
            .unwrap_or_default();
        let now = self.tick();
        threads
            .iter()
            .for_each(|&thread| all.join(&self.threads[thread].known));
        threads
            .iter()
            .for_each(|&thread| all.raise(self.number(thread), now, self.numbering.depth));
        threads
            .iter()
            .for_each(|&thread| self.threads[thread].known = all.clone());
        self.wavefronts.extend(wavefront.map(|first| (first, all)));
    }

    pub fn fence(&mut self, thread: usize, flags: u64) {
        let (now, own) = (self.tick(), &mut self.threads[thread]);
        if flags & ACQUIRES != 0 {
            scopes(flags).for_each(|scope| own.known.join(&std::mem::take(&mut own.seen[scope])));
        }
        if flags & RELEASES != 0 {
            scopes(flags).for_each(|scope| own.fenced[scope] = Some((own.known.clone(), now)));
        }
    }

    /// An atomic access. `device` has what all teams have released.
    pub fn atomic(&mut self, thread: usize, address: usize, flags: u64, device: &mut Released) {
        let (number, depth) = (self.number(thread), self.numbering.depth);
        let now = (flags & RELEASES != 0).then(|| self.tick());
        let (own, variables) = (&mut self.threads[thread], [&mut self.released, device]);
        for scope in scopes(flags).filter(|_| flags & READS != 0) {
            match variables[scope].get(&address) {
                Some(released) if flags & ACQUIRES != 0 => own.known.join(released),
                Some(released) => own.seen[scope].join(released),
                None => {}
            }
        }
        for scope in scopes(flags).filter(|_| flags & WRITES != 0) {
            let fenced = own.fenced[scope]
                .as_ref()
                .map(|(known, time)| (known, *time));
            if let Some((known, time)) = now.map(|now| (&own.known, now)).or(fenced) {
                let released = variables[scope].entry(address).or_default();
                released.join(known);
                if released.get(number, depth) < time {
                    released.raise(number, time, depth);
                }
            }
        }
    }
}

/// The scopes that an operation has an effect in.
fn scopes(flags: u64) -> std::ops::RangeInclusive<usize> {
    TEAM..=if flags & WITHIN_TEAM != 0 {
        TEAM
    } else {
        DEVICE
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    /// Whether a write by thread 0 of team 0 is known to thread 1 of `team` after a flag has been
    /// passed with relaxed atomics between these fences.
    fn is_passed(team: usize, release: Option<u64>, acquire: Option<u64>) -> bool {
        let (numbering, mut device) = (Numbering::new(2, 64), Released::new());
        let mut teams = [0, 1].map(|team| Clocks::new(numbering, team));
        let written = teams[0].time;
        release.inspect(|scope| teams[0].fence(0, RELEASES | scope));
        teams[0].atomic(0, 8, WRITES, &mut device);
        teams[team].atomic(1, 8, READS, &mut device);
        acquire.inspect(|scope| teams[team].fence(1, ACQUIRES | scope));
        teams[team].knows(1, 0, written)
    }

    #[test]
    fn a_flag_needs_both_fences_with_a_scope_that_holds_both_threads() {
        let (narrow, wide) = (Some(WITHIN_TEAM), Some(0));
        assert!(is_passed(0, narrow, narrow) && is_passed(1, wide, wide));
        assert!(!is_passed(0, None, wide) && !is_passed(0, wide, None));
        assert!(!is_passed(1, narrow, wide) && !is_passed(1, wide, narrow));
    }
}
