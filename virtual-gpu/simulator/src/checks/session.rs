//! Takes the operations of one launch of a checked image.

use std::collections::HashMap;
use std::sync::{Mutex, MutexGuard};

use devicertl_virtual_abi::check::{ACQUIRES, Decision, READS, WITHIN_TEAM, WRITES};
use devicertl_virtual_abi::{GRANULE_BYTES, Op, Span};

use crate::checks::advice::{self, Use};
use crate::checks::clocks::{Clocks, Numbering, Released};
use crate::checks::object::{Kind, Object, UNWRITTEN};
use crate::checks::objects::Objects;
use crate::checks::stack::Stack;
use crate::checks::thread::{ATOMIC, TeamState, Thread};
use crate::fault::{FaultKind, Problem};

use crate::state::lane::Lane;
use crate::state::launch::Launch;
use crate::state::memory::lock;

/// A lane numbers its image's sites from 1. A taint that the simulator gave it has this bit too.
const DEVICE_WIDE: u64 = 1 << 32;

/// What is known of a launch.
pub struct Session<'a> {
    launch: &'a Launch<'a>,
    objects: &'a Mutex<Objects>,
    shared: Span,
    numbering: Numbering,
    released: Released,
    has_acquired: bool,
    teams: HashMap<u64, TeamState>,
    /// Those of a team that has ended. Growing new ones would be much of a short team's time.
    spare_stacks: Vec<Vec<Stack>>,
    /// The team whose turn it is. The host may use the objects between turns.
    turn: Option<(u64, TeamState, MutexGuard<'a, Objects>)>,
}

impl<'a> Session<'a> {
    /// A session, if the launch's image is checked. `shared` is where each team's own memory lies.
    pub fn new(launch: &'a Launch<'a>, shared: Span) -> Option<Self> {
        launch.image.checked.as_ref()?;
        Some(Self {
            launch,
            objects: launch.device.objects.get()?,
            shared,
            numbering: Numbering::new(launch.teams, launch.threads),
            released: Released::new(),
            has_acquired: false,
            teams: HashMap::new(),
            spare_stacks: Vec::new(),
            turn: None,
        })
    }

    pub fn begin_turn(&mut self, team: u64) {
        let state = self.teams.remove(&team).unwrap_or_else(|| {
            let variables = self
                .launch
                .image
                .checked
                .iter()
                .flat_map(|it| &it.shared_variables);
            let object = |&Span { start, length }: &Span| {
                Object::new(
                    Span {
                        start: self.shared.start + start,
                        length,
                    },
                    Kind::Local,
                    None,
                    UNWRITTEN,
                )
            };
            TeamState {
                clocks: Clocks::new(self.numbering, team),
                stacks: (self.spare_stacks.pop())
                    .unwrap_or_else(|| vec![Stack::default(); self.launch.threads]),
                is_locking: vec![None; self.launch.threads],
                shared: variables.map(object).collect(),
            }
        });
        self.turn = Some((team, state, lock(self.objects)));
    }

    pub fn end_turn(&mut self, has_ended: bool) {
        match self.turn.take() {
            Some((_, mut state, _)) if has_ended => {
                state.stacks.iter_mut().for_each(Stack::clear);
                self.spare_stacks.push(state.stacks);
            }
            Some((team, state, _)) => _ = self.teams.insert(team, state),
            None => {}
        }
    }

    /// The clocks of the team whose turn it is.
    pub fn clocks(&mut self) -> Option<&mut Clocks> {
        self.turn.as_mut().map(|(_, state, _)| &mut state.clocks)
    }

    /// Answers `thread` of the team whose turn it is.
    #[inline]
    pub fn serve(&mut self, thread: usize, lane: &mut Lane) -> Result<u64, Problem> {
        let Some((_, team, objects)) = &mut self.turn else {
            unreachable!("lanes run only during their team's turn");
        };
        let first_site = self
            .launch
            .image
            .checked
            .as_ref()
            .map_or(0, |it| it.first_site);
        let number = |word: u64| {
            if word == 0 || word >= DEVICE_WIDE {
                word as u32
            } else {
                first_site + word as u32 - 1
            }
        };
        let tagged = |taint: u32| {
            if taint == 0 {
                0
            } else {
                DEVICE_WIDE | u64::from(taint)
            }
        };
        let [a, b, c, d] = lane.arguments;
        let (site, address, bytes) = (number(a), b as usize, c as usize);
        let is_locking = team.is_locking[thread] == Some(true);
        let scope = |is_narrow| {
            if is_narrow || is_locking {
                WITHIN_TEAM
            } else {
                0
            }
        };
        let mut it = Thread {
            launch: self.launch,
            shared: self.shared,
            numbering: self.numbering,
            has_acquired: self.has_acquired,
            team,
            objects,
            thread,
            lane,
        };
        let acquires_widely = |flags| flags & (ACQUIRES | WITHIN_TEAM) == ACQUIRES;
        Ok(match lane.op {
            Op::Load => tagged(it.access(site, address, bytes, READS, 0)?),
            Op::Store => it
                .access(site, address, bytes, WRITES, number(d))
                .map(|_| 0)?,
            Op::Overwrite => it.access(0, a as usize, b as usize, WRITES, 0).map(|_| 0)?,
            Op::Copy => it.copy(site, address, c as usize, d as usize).map(|()| 0)?,
            Op::Atomic => {
                let flags = d | scope(self.shared.contains(address));
                // The access follows what it acquires, and precedes what it releases.
                it.team.clocks.atomic(
                    thread,
                    address,
                    flags & (READS | ACQUIRES | WITHIN_TEAM),
                    &mut self.released,
                );
                let taint = it.access(site, address, bytes, flags | ATOMIC, 0)?;
                it.team
                    .clocks
                    .atomic(thread, address, flags & !READS, &mut self.released);
                self.has_acquired |= acquires_widely(flags);
                tagged(taint)
            }
            Op::Fence => {
                let flags = a | scope(false);
                it.team.clocks.fence(thread, flags);
                self.has_acquired |= acquires_widely(flags);
                0
            }
            Op::InLockRoutine => {
                it.team.is_locking[thread] = Some(a != 0);
                0
            }
            Op::Declare => {
                it.team.stacks[thread].declare(
                    lane.top(),
                    Span {
                        start: address,
                        length: bytes,
                    },
                    site,
                );
                lane.stack_states = team.stacks[thread].states_span();
                0
            }
            Op::Release => {
                it.team.stacks[thread].release(lane.top(), a as usize);
                lane.stack_states = team.stacks[thread].states_span();
                0
            }
            Op::Globalize => it.allocate(site, b as usize, GRANULE_BYTES, Kind::Local)? as u64,
            Op::Adopt => it.adopt(site, address, bytes, d as usize)? as u64,
            Op::Disown => it.disown(site, address, c != 0)? as u64,
            Op::Decide => {
                it.report(("uninitialised", site, 0), |it| {
                    let access = Use {
                        site: it.site(number(b)),
                        text: format!("here, in {}", it.who(it.team.clocks.number(thread))),
                    };
                    advice::uninitialised_decision(it.site(site), access, Decision::ALL[c as usize])
                });
                0
            }
            Op::PastTheEnd => {
                let access = it.using(number(b), "used");
                let finding =
                    advice::out_of_bounds(&access.site.variable, access, c as isize, d as usize);
                return Err(Problem::found(FaultKind::OutOfBounds, finding));
            }
            op => unreachable!("{op:?} is not an operation of a checked image"),
        })
    }
}
