//! The operations that a lane gets an answer to at once.

use std::mem::offset_of;

use devicertl_virtual_abi::{Model, Op, Registers, Span};

use crate::checks::address;
use crate::fault::{FaultKind, Problem};
use crate::services::packets::Packets;
use crate::services::print;
use crate::state::lane::Lane;
use crate::state::memory::PAGE_BYTES;
use crate::state::processor::Processor;
use crate::state::shape::coordinate;

/// The running lane, which stands at a call of the simulator.
pub struct Request<'a, 'b> {
    pub processor: &'a mut Processor<'b>,
    pub team: u64,
    /// Its index in its team.
    pub thread: usize,
    /// Its index in its warp.
    pub index: usize,
    pub lane: &'a mut Lane,
}

impl Request<'_, '_> {
    /// Answers the running lane.
    #[inline(always)]
    pub fn serve(self, registers: &mut Registers) -> Result<u64, Problem> {
        let (launch, lane) = (self.processor.launch, &*self.lane);
        let [a, b, c, _] = lane.arguments;
        let (thread, bit) = (self.thread as u64, 1_u64 << self.index);
        let is_shared = || self.processor.shared.contains(a as usize);
        let is_private = || lane.stack.contains(a as usize);
        Ok(match lane.op {
            Op::ThreadId => coordinate(thread, launch.shape.threads, a as usize),
            Op::TeamSize => launch.shape.threads[a as usize].into(),
            Op::TeamId => coordinate(self.team, launch.shape.teams, a as usize),
            Op::GridSize => launch.shape.teams[a as usize].into(),
            Op::LaneId => self.index as u64,
            Op::WarpId => thread / u64::from(launch.model.width()),
            Op::Width => launch.model.width().into(),
            Op::LaneMask => {
                let parts = [bit - 1, bit, !(bit | (bit - 1))];
                (0..3)
                    .filter(|part| a >> part & 1 != 0)
                    .map(|part| parts[part])
                    .sum()
            }
            Op::CountLanesBelow => c + u64::from((b << a & (bit - 1)).count_ones()),
            Op::Multiprocessor => self.team % u64::from(Model::MULTIPROCESSORS),
            Op::Multiprocessors => Model::MULTIPROCESSORS.into(),
            Op::LaunchId => launch.number,
            Op::DynamicSharedBytes => launch.shape.dynamic_shared_bytes.into(),
            Op::DispatchPacket => (launch.packets + offset_of!(Packets, dispatch)) as u64,
            Op::ImplicitArguments => (launch.packets + offset_of!(Packets, implicit)) as u64,
            Op::IsShared => is_shared().into(),
            Op::IsPrivate => is_private().into(),
            Op::IsGlobal => (!is_shared() && !is_private()).into(),
            op if op as u32 > Op::Signal as u32 => {
                let session = self.processor.session.as_mut();
                let answer = session.map_or(Ok(0), |it| it.serve(self.thread, self.lane));
                registers.stack_states = self.lane.stack_states;
                return answer;
            }
            op => return self.serve_rare(registers, op, a as usize, b as usize),
        })
    }

    #[cold]
    fn serve_rare(
        self,
        registers: &mut Registers,
        op: Op,
        a: usize,
        b: usize,
    ) -> Result<u64, Problem> {
        let device = self.processor.launch.device;
        let low_bits = self.lane.arguments[2] as usize;
        registers.changed |= u64::from(!matches!(op, Op::Read | Op::Write));
        match op {
            Op::Read | Op::Write if b == 0 => Ok(0),
            Op::Read | Op::Write if a & low_bits != 0 => {
                // A wild pointer is often misaligned too, which is the lesser news.
                address::check(self.processor.launch, registers, a)?;
                address::check_alignment(a, low_bits).map(|()| 0)
            }
            Op::Read => address::check(self.processor.launch, registers, a).map(|()| 0),
            Op::Write => {
                let recurrence = &mut self.lane.recurrence;
                if registers.is_watched != 0
                    && !recurrence.include(Span {
                        start: a,
                        length: b,
                    })
                {
                    (registers.changed, registers.is_watched) = (1, 0);
                }
                address::check(self.processor.launch, registers, a).map(|()| 0)
            }
            Op::Print => {
                self.processor.has_printed = true;
                print::vprintf(a, b, &|address| {
                    address::check(self.processor.launch, registers, address)
                })
            }
            Op::Allocate => Ok(device.malloc(a) as u64),
            Op::Free if a == 0 => Ok(0),
            Op::Free => device.free_malloced(a).map(|()| 0).map_err(|error| {
                Problem::new(
                    FaultKind::BadAddress,
                    format!("cannot free memory: {error}"),
                )
            }),
            Op::Trap => Err(Problem::new(FaultKind::Trap, "the kernel stopped itself")),
            Op::Unreachable => Err(Problem::new(
                FaultKind::Trap,
                "the thread reached code that the compiler took to be unreachable",
            )),
            Op::StackOverflow => Err(Problem::new(
                FaultKind::StackOverflow,
                format!(
                    "the thread needs more than its {} bytes (LIBOMPTARGET_STACK_SIZE raises that)",
                    registers.stack.length / PAGE_BYTES * PAGE_BYTES
                ),
            )),
            Op::Signal => Err(match a as i32 {
                libc::SIGFPE => Problem::new(
                    FaultKind::Trap,
                    "an integer division by zero, or one that overflows",
                ),
                libc::SIGILL => Problem::new(FaultKind::Trap, "an illegal instruction"),
                // The processor names no address if it is not a possible one.
                _ if b == 0 => {
                    Problem::new(FaultKind::BadAddress, "a null, wild or misaligned pointer")
                }
                _ => Problem::new(
                    FaultKind::BadAddress,
                    format!("{b:#x} cannot be used in this way"),
                ),
            }),
            _ => unreachable!("{op:?} is a turning point"),
        }
    }
}
