//! A round: some lanes of one warp each run to their next turning point.

use std::arch::naked_asm;

use devicertl_virtual_abi::{Op, Registers};

use crate::fault::{Problem, Stop};
use crate::scheduler::switch::{self, HOST_STACK, LANE_STACK, ROUND, Resume};
use crate::services::requests::Request;
use crate::state::lane::{Lane, lowest};
use crate::state::processor::Processor;

/// The loop iterations that a lane may run without a turning point.
const FUEL: u64 = 1 << 14;

const _: () = assert!((Op::Return as u32) < u64::BITS);

struct Round<'a, 'b> {
    processor: &'a mut Processor<'b>,
    team: u64,
    /// The index of the warp's first thread in its team.
    first_thread: usize,
    lanes: &'a mut [Lane],
    /// The running lane.
    lane: usize,
    /// The lanes yet to run, each as a bit at its index XOR `order`.
    pending: u64,
    order: usize,
    /// A bit for each operation that a lane has stopped at.
    asked: u64,
    problem: Option<Problem>,
}

impl Processor<'_> {
    /// Runs the lanes of `mask`, which is not empty, in a random order. Tells whether all of them
    /// then ask for the same operation.
    pub fn run(
        &mut self,
        team: u64,
        first_thread: usize,
        lanes: &mut [Lane],
        mask: u64,
    ) -> Result<bool, Stop> {
        let order = if mask.is_power_of_two() {
            0
        } else {
            self.random.u8(..) as usize % 64
        };
        let registers = self.registers;
        let pending = permute(mask, order);
        let mut round = Round {
            processor: self,
            team,
            first_thread,
            lanes,
            lane: 0,
            pending,
            order,
            asked: 0,
            problem: None,
        };
        // SAFETY: the registers are this thread's. The round outlives the call, and only `step`
        // uses it meanwhile.
        unsafe {
            let first = round.next(&mut *registers);
            (*registers).is_watched = round.processor.is_watching.into();
            (*registers).reserved[ROUND] = &raw mut round as usize;
            switch::enter(registers, first);
        }
        match round.problem {
            Some(problem) => Err(problem.at(first_thread + round.lane)),
            None => Ok(round.asked.is_power_of_two()),
        }
    }

    /// Whether a lane has changed memory since this was last asked.
    pub fn take_change(&mut self) -> bool {
        // SAFETY: the registers are this thread's, and no lane is running.
        unsafe { std::mem::take(&mut (*self.registers).changed) != 0 }
    }
}

/// Moves each bit of `mask` from its index to that index XOR `order`.
fn permute(mut mask: u64, order: usize) -> u64 {
    for level in (0..6).filter(|level| order >> level & 1 != 0) {
        let distance = 1 << level;
        let lower_halves = u64::MAX / ((1 << distance) + 1);
        mask = (mask & lower_halves) << distance | (mask >> distance) & lower_halves;
    }
    mask
}

impl Round<'_, '_> {
    #[inline(always)]
    fn next(&mut self, registers: &mut Registers) -> Resume {
        if self.pending == 0 {
            return Resume {
                result: 0,
                stack_pointer: registers.reserved[HOST_STACK],
            };
        }
        self.lane = lowest(self.pending) ^ self.order;
        self.pending &= self.pending - 1;
        let lane = &self.lanes[self.lane];
        (registers.stack, registers.path_end, registers.fuel) = (lane.stack, lane.path_end, FUEL);
        registers.stack_states = lane.stack_states;
        Resume {
            result: lane.result,
            stack_pointer: lane.stack_pointer,
        }
    }

    #[inline(never)]
    fn serve_or_stop(&mut self, registers: &mut Registers) -> Resume {
        let request = Request {
            processor: self.processor,
            team: self.team,
            thread: self.first_thread + self.lane,
            index: self.lane,
            lane: &mut self.lanes[self.lane],
        };
        match request.serve(registers) {
            Ok(result) => Resume {
                result,
                stack_pointer: registers.reserved[LANE_STACK],
            },
            Err(problem) => {
                (self.problem, self.pending) = (Some(problem), 0);
                self.next(registers)
            }
        }
    }
}

/// [`Registers::simulator`]: carries on in [`step`], on the host's stack.
///
/// # Safety
/// Only a lane may call it.
#[unsafe(naked)]
pub unsafe extern "C" fn simulator(
    _: *mut Registers,
    _: Op,
    _: u64,
    _: u64,
    _: u64,
    _: u64,
) -> u64 {
    naked_asm!(
        // A debugger follows a frame to another stack only if it is a signal's.
        ".cfi_startproc; .cfi_signal_frame",
        "push rbp",
        "mov rbp, rsp",
        ".cfi_def_cfa rbp, 16; .cfi_offset rbp, -16",
        "mov [rdi + {lane}], rsp",
        "mov rsp, [rdi + {host}]",
        "call {step}",
        switch::resume!(),
        ".cfi_endproc",
        lane = const switch::slot(LANE_STACK),
        host = const switch::slot(HOST_STACK),
        step = sym step,
    )
}

/// Takes a lane's request, and says which lane goes on.
///
/// # Safety
/// Only [`simulator`] may call it.
unsafe extern "C" fn step(
    registers: &mut Registers,
    op: Op,
    a: u64,
    b: u64,
    c: u64,
    d: u64,
) -> Resume {
    // SAFETY: lanes run only within `Processor::run`, which has stored this address.
    let round = unsafe { &mut *(registers.reserved[ROUND] as *mut Round) };
    let lane = &mut round.lanes[round.lane];
    (lane.op, lane.arguments) = (op, [a, b, c, d]);
    (lane.stack_pointer, lane.path_end) = (registers.reserved[LANE_STACK], registers.path_end);
    if op.is_turning_point() || op == Op::Return {
        round.asked |= 1 << op as u32;
        round.next(registers)
    } else {
        round.serve_or_stop(registers)
    }
}

#[cfg(test)]
mod tests {
    #[test]
    fn permuting_moves_each_lane_by_xor() {
        for (lane, order) in (0..64).flat_map(|lane| (0..64).map(move |order| (lane, order))) {
            assert_eq!(super::permute(1 << lane, order), 1 << (lane ^ order));
        }
    }
}
