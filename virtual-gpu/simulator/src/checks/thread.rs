//! Checks what one thread does with memory.

use std::sync::Arc;

use devicertl_virtual_abi::Span;
use devicertl_virtual_abi::check::{READS, WRITES};

use crate::checks::advice::{self, Parties, Use};
use crate::checks::clocks::{Clocks, Numbering};
use crate::checks::history::{Access, Accessor, Race};
use crate::checks::object::*;
use crate::checks::objects::Objects;
use crate::checks::stack::Stack;
use crate::fault::{FaultKind, Problem};
use crate::reports::finding::Finding;
use crate::reports::site::Site;
use crate::reports::source::Source;
use crate::state::lane::Lane;
use crate::state::launch::Launch;
use crate::state::memory::PAGE_BYTES;

/// What is known of a team in flight.
pub struct TeamState {
    pub clocks: Clocks,
    pub stacks: Vec<Stack>,
    /// For each thread, whether it is in a lock routine now. `None` if it has never been.
    pub is_locking: Vec<Option<bool>>,
    /// The program's own team-shared variables.
    pub shared: Vec<Object>,
}

/// Among the flags of an access: it is atomic.
pub const ATOMIC: u64 = 1 << 8;
/// It is part of a copy, which may well take stale bytes along that nothing will use.
const COPIES: u64 = 1 << 9;

/// The running thread.
pub struct Thread<'a> {
    pub launch: &'a Launch<'a>,
    pub shared: Span,
    pub numbering: Numbering,
    pub has_acquired: bool,
    pub team: &'a mut TeamState,
    pub objects: &'a mut Objects,
    pub thread: usize,
    pub lane: &'a Lane,
}

/// The object whose block holds `address`, among a team's `shared` variables and the device's `objects`.
#[inline]
fn find<'a>(
    shared: &'a mut [Object],
    objects: &'a mut Objects,
    address: usize,
) -> Option<&'a mut Object> {
    shared
        .iter_mut()
        .find(|it| it.span.contains(address))
        .or_else(|| objects.at(address))
}

impl Thread<'_> {
    pub fn site(&self, number: u32) -> &Site {
        &self.objects.sites[number as usize]
    }

    fn shared_site(&self, number: u32) -> Option<Arc<Site>> {
        Some(self.objects.sites[number as usize].clone())
    }

    pub fn who(&self, number: u32) -> String {
        let (team, thread) = self.numbering.split(number);
        format!("thread {thread} of team {team}")
    }

    pub fn using(&self, site: u32, verb: &str) -> Use<'_> {
        Use {
            site: self.site(site),
            text: format!(
                "{verb} by {}",
                self.who(self.team.clocks.number(self.thread))
            ),
        }
    }

    /// The object that has just been found at `address`.
    fn object(&self, address: usize) -> &Object {
        let shared = self.team.shared.iter().find(|it| it.span.contains(address));
        shared
            .or_else(|| self.objects.get(address))
            .expect("it was found before")
    }

    /// Prints a finding, unless one with this kind and these sites has been printed.
    #[cold]
    pub fn report(
        &mut self,
        key: (&'static str, u32, u32),
        describe: impl FnOnce(&Self) -> Finding,
    ) {
        self.objects.findings += 1;
        if self.objects.reported.insert(key) {
            let calls = Source::new(self.launch.image).calls(self.lane);
            Finding {
                calls,
                ..describe(self)
            }
            .print();
        }
    }

    /// Checks an access, which writes a value with that `taint` if it writes. Gives the taint of
    /// what it reads. Site 0 is code that is not checked, whose writes only initialise.
    #[inline(always)]
    pub fn access(
        &mut self,
        site: u32,
        address: usize,
        bytes: usize,
        flags: u64,
        taint: u32,
    ) -> Result<u32, Problem> {
        if bytes == 0 && flags & WRITES != 0 {
            return Ok(0);
        }
        if self.lane.stack.contains(address) {
            return self.access_stack(site, address, bytes.max(1), flags, taint);
        }
        // Most of a team's memory is the runtime's.
        let is_in = |it: &Object| it.span.contains(address);
        if self.shared.contains(address) && !self.team.shared.iter().any(is_in) {
            return Ok(0);
        }
        self.access_object(site, address, bytes, flags, taint)
    }

    #[inline(never)]
    fn access_object(
        &mut self,
        site: u32,
        address: usize,
        bytes: usize,
        flags: u64,
        taint: u32,
    ) -> Result<u32, Problem> {
        let Some(object) = find(&mut self.team.shared, self.objects, address) else {
            return self.access_host(site, address, bytes, flags, taint);
        };
        // The host's pages are objects only by convention, so an access may go on into the next.
        let bytes = match object.kind {
            Kind::HostPage => bytes.min(PAGE_BYTES - address % PAGE_BYTES),
            _ => bytes,
        };
        let Some(offset) = object.offset_of(address, bytes) else {
            return if site == 0 || self.forget_if_reused(address) {
                Ok(0)
            } else {
                Err(advice::outside(
                    self.object(address),
                    self.using(site, plain_verb(flags)),
                    address,
                ))
            };
        };
        let words = words(offset, bytes);
        let read = if flags & READS != 0 {
            taint_of(&object.states[words.clone()], site)
        } else {
            0
        };
        let is_stale = site != 0
            && flags & (READS | WRITES | COPIES) == READS
            && is_stale(object, self.launch.number, offset, bytes);
        let is_first_change =
            flags & WRITES != 0 && object.written.is_empty() && object.host.is_some();
        if flags & WRITES != 0 {
            object.write(words, state_after_write(offset, bytes, taint.max(read)));
            object.last_write = if site == 0 { object.last_write } else { site };
        }
        let by = Accessor {
            launch: self.launch.number,
            task: self.launch.task,
            has_acquired: self.has_acquired,
            clocks: &self.team.clocks,
            thread: self.thread,
        };
        let access = Access::new(
            by.clocks,
            by.thread,
            site,
            flags & WRITES != 0,
            flags & ATOMIC != 0,
        );
        let race = (site != 0)
            .then(|| {
                object
                    .history
                    .record(&by, access, offset, bytes, object.span.length)
            })
            .flatten();

        if is_first_change {
            self.objects.changed.push(address);
        }
        if is_stale {
            self.report(("stale-map", site, 0), |it| {
                advice::stale_on_device(it.object(address), it.using(site, "read"))
            });
        }
        if let Some(race) = race.filter(|race| !self.is_repeated_for_team(access, race)) {
            self.report(("race", site, race.earlier.site()), |it| {
                let who = if race.is_in_another_launch {
                    "another region".into()
                } else {
                    it.who(race.earlier.thread)
                };
                let earlier = Use {
                    site: it.site(race.earlier.site()),
                    text: format!("{} earlier by {who}", verb(race.earlier)),
                };
                let is_across_teams = !it.team.clocks.is_own(race.earlier.thread);
                let parties = match it.team.is_locking[it.thread] {
                    _ if race.is_in_another_launch => Parties::Regions,
                    Some(_) if is_across_teams => Parties::TeamsWithLocks,
                    _ => Parties::Threads,
                };
                let both_write = access.writes() && race.earlier.writes();
                let later = it.using(site, verb(access));
                advice::race(it.object(address), later, earlier, both_write, parties)
            });
        }
        Ok(read)
    }

    /// Forgets a freed object at `address` whose memory has since gone to something that is no object,
    /// such as a launch's packets or a library's `malloc`. Tells whether there was one.
    fn forget_if_reused(&mut self, address: usize) -> bool {
        let freed = self
            .objects
            .get(address)
            .filter(|it| it.is_freed)
            .map(|it| it.block);
        let reused = freed.filter(|_| self.launch.device.memory.allocation_at(address).is_some());
        reused.inspect(|&block| self.objects.clear(block)).is_some()
    }

    /// In SPMD mode the compiler has every thread make the writes that the source has one thread make.
    fn is_repeated_for_team(&self, access: Access, race: &Race) -> bool {
        let is_same_write =
            access.writes() && race.earlier.writes() && access.site() == race.earlier.site();
        let is_in_team = !race.is_in_another_launch && self.team.clocks.is_own(race.earlier.thread);
        is_same_write && is_in_team && self.site(access.site()).is_for_team
    }

    #[inline(always)]
    fn access_stack(
        &mut self,
        site: u32,
        address: usize,
        bytes: usize,
        flags: u64,
        taint: u32,
    ) -> Result<u32, Problem> {
        let stack = &mut self.team.stacks[self.thread];
        let states = stack.states(self.lane.top(), address, bytes.min(self.lane.stack.length));
        if site != 0 && states.contains(&RED_ZONE) {
            return Err(self.beside_variable(site, address, flags));
        }
        let read = if flags & READS != 0 && !states.is_empty() {
            taint_of(states, site)
        } else {
            0
        };
        if flags & WRITES != 0 {
            let new = state_after_write(address, bytes, taint.max(read));
            states
                .iter_mut()
                .filter(|state| !matches!(**state, APART | RED_ZONE))
                .for_each(|state| *state = new);
        }
        Ok(read)
    }

    #[cold]
    fn beside_variable(&self, site: u32, address: usize, flags: u64) -> Problem {
        let (variable, declared) = self.team.stacks[self.thread]
            .nearest(address)
            .unwrap_or_default();
        let object = Object::new(variable, Kind::Local, self.shared_site(declared), UNWRITTEN);
        advice::outside(&object, self.using(site, plain_verb(flags)), address)
    }

    /// With unified shared memory, each page of the host's that kernels use becomes an object.
    fn access_host(
        &mut self,
        site: u32,
        address: usize,
        bytes: usize,
        flags: u64,
        taint: u32,
    ) -> Result<u32, Problem> {
        let memory = &self.launch.device.memory;
        let is_the_hosts =
            memory.shared_with_host().contains(address) && !memory.span().contains(address);
        if site == 0 || !is_the_hosts || memory.is_in_an_image(address) {
            return Ok(0);
        }
        let page = Span {
            start: address / PAGE_BYTES * PAGE_BYTES,
            length: PAGE_BYTES,
        };
        self.objects
            .add(Object::new(page, Kind::HostPage, None, APART));
        self.access(site, address, bytes, flags, taint)
    }

    /// The states of a range, from its start, if it is whole words of one variable.
    fn with_states<T>(
        &mut self,
        address: usize,
        bytes: usize,
        work: impl FnOnce(&mut dyn Iterator<Item = &mut u32>) -> T,
    ) -> Option<T> {
        if self.lane.stack.contains(address) {
            let states = self.team.stacks[self.thread].states(self.lane.top(), address, bytes);
            return address
                .is_multiple_of(WORD_BYTES)
                .then(|| work(&mut states.iter_mut().rev()));
        }
        let object = find(&mut self.team.shared, self.objects, address)?;
        let offset = object
            .offset_of(address, bytes)
            .filter(|it| it.is_multiple_of(WORD_BYTES))?;
        Some(work(&mut object.states[words(offset, bytes)].iter_mut()))
    }

    /// Bytes that are not initialised may be copied, and the copies are not initialised either.
    pub fn copy(&mut self, site: u32, to: usize, from: usize, bytes: usize) -> Result<(), Problem> {
        if bytes == 0 {
            return Ok(());
        }
        self.access(site, from, bytes, READS | COPIES, 0)?;
        let whole = bytes / WORD_BYTES * WORD_BYTES;
        let is_unset = |(_, state): &(usize, u32)| *state == UNWRITTEN || *state >= FIRST_SITE;
        let unset = self.with_states(from, whole, |states| {
            Vec::from_iter(states.map(|it| *it).enumerate().filter(is_unset))
        });
        // A structure that is assigned to itself, as flang's descriptors are, does not change.
        if to != from {
            self.access(site, to, bytes, WRITES, 0)?;
        }
        let mut unset = unset.into_iter().flatten().peekable();
        if unset.peek().is_some() {
            self.with_states(to, whole, |states| {
                for (index, state) in states.enumerate() {
                    if let Some((_, old)) = unset
                        .next_if(|(at, _)| *at == index)
                        .filter(|_| *state == WRITTEN)
                    {
                        *state = old;
                    }
                }
            });
        }
        Ok(())
    }

    pub fn allocate(
        &mut self,
        site: u32,
        bytes: usize,
        alignment: usize,
        kind: Kind,
    ) -> Result<usize, Problem> {
        let made = self.shared_site(site);
        let start = self
            .objects
            .allocate(&self.launch.device.memory, bytes, alignment, kind, made);
        start
            .map(|start| start.addr().get())
            .map_err(|error| Problem::new(FaultKind::Trap, error.to_string()))
    }

    pub fn adopt(
        &mut self,
        site: u32,
        real: usize,
        bytes: usize,
        contents: usize,
    ) -> Result<usize, Problem> {
        let old = self.objects.get(contents).map(|it| it.span);
        // The team's own memory must stay the team's.
        let block = match real == 0 || self.shared.contains(real) {
            true => real,
            false => self.allocate(
                site,
                bytes,
                1 << real.trailing_zeros().clamp(8, 20),
                Kind::Block { real },
            )?,
        };
        if block != 0 && contents != 0 {
            let (from, kept) = old.map_or((real, bytes), |old| (old.start, old.length.min(bytes)));
            // SAFETY: both blocks are live and that large. Unless the old block was the simulator's,
            // the real allocator has put the contents into its own.
            unsafe { (block as *mut u8).copy_from(from as *const u8, kept) };
            match old {
                Some(_) => self.copy(site, block, from, kept)?,
                None => _ = self.access(0, block, kept, WRITES, 0)?,
            }
        }
        if old.is_some() && (real != 0 || bytes == 0) {
            self.disown(site, contents, false)?;
        }
        Ok(block)
    }

    pub fn disown(&mut self, site: u32, address: usize, only_asks: bool) -> Result<usize, Problem> {
        self.forget_if_reused(address);
        let real = match self.objects.get(address) {
            None => return Ok(address),
            Some(object) => match object.kind {
                _ if object.is_freed || object.span.start != address => None,
                Kind::Block { real } => Some(real),
                Kind::Local => Some(0),
                _ => None,
            },
        };
        let real =
            real.ok_or_else(|| advice::bad_free(self.object(address), self.using(site, "freed")))?;
        if !only_asks {
            let site = self.shared_site(site);
            self.objects.free(&self.launch.device.memory, address, site);
        }
        Ok(real)
    }
}

fn plain_verb(flags: u64) -> &'static str {
    if flags & WRITES != 0 {
        "written"
    } else {
        "read"
    }
}

fn verb(access: Access) -> &'static str {
    match (access.writes(), access.is_atomic()) {
        (false, false) => "read",
        (true, false) => "written",
        (false, true) => "read atomically",
        (true, true) => "updated atomically",
    }
}

/// Whether the host has changed bytes since they were last copied.
#[inline]
fn is_stale(object: &mut Object, launch: u64, offset: usize, bytes: usize) -> bool {
    let Some(host) = &object.host else {
        return false;
    };
    if host.is_present_in != Some(launch) {
        let is_present = object.host_span().is_some();
        object.host.take_if(|_| !is_present);
        object
            .host
            .iter_mut()
            .for_each(|host| host.is_present_in = Some(launch));
    }
    let is_copy = object.states[words(offset, bytes)]
        .iter()
        .all(|&state| state == COPIED);
    // SAFETY: the object is live, and the host had its copy when this launch first used the object.
    is_copy && unsafe { object.differs(offset..offset + bytes) }
}
