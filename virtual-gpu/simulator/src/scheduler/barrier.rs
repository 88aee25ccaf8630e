//! A team's barriers. As in hardware, they count whole warps.

use devicertl_abi::environment::Mode;
use devicertl_virtual_abi::{Op, PLAIN_MODE};

use crate::fault::{FaultKind, Problem, Stop};
use crate::reports::source::Source;
use crate::scheduler::warp::Warp;
use crate::state::lane::{Lane, lanes_of, lowest};
use crate::state::launch::Launch;
use crate::state::memory::lock;

const BARRIERS: usize = 16;

#[derive(Default)]
pub struct Barriers {
    /// For each barrier, the warps that have reached it.
    arrived: [u64; BARRIERS],
    /// Whether the compiler has sent one thread to a barrier of its own, so that the team no longer
    /// passes barriers together.
    is_out_of_step: bool,
}

impl Barriers {
    /// Takes note if the warp `index` has reached a barrier or ended, and opens what is complete.
    pub fn update(
        &mut self,
        launch: &Launch,
        warps: &mut [Warp],
        lanes: &mut [Lane],
        index: usize,
    ) -> Result<(), Stop> {
        let warp = &mut warps[index];
        if warp.live == 0 {
            return (0..BARRIERS)
                .try_for_each(|id| self.open_if_complete(launch, warps, lanes, id));
        }
        // A wavefront arrives whichever of its lanes are active.
        if warp.at_barrier == 0 || !(launch.model.is_lockstep() || warp.at_barrier == warp.live) {
            return Ok(());
        }
        let thread = first_waiting(warp);
        let Lane {
            op,
            arguments: [id, count, ..],
            ..
        } = lanes[thread];
        let invalid = |text| Err(Problem::new(FaultKind::DivergentBarrier, text).at(thread));
        if id >= BARRIERS as u64 {
            return invalid(format!(
                "a team has {BARRIERS} barriers, so none has the number {id}"
            ));
        }
        if op == Op::CountedBarrier && (count == 0 || count % u64::from(launch.model.width()) != 0)
        {
            return invalid(format!(
                "a barrier counts whole warps, which {count} threads are not"
            ));
        }
        if waiting(warp).all(|thread| lanes[thread].arguments[0] == id) {
            warp.has_arrived = true;
            self.arrived[id as usize] |= 1 << index;
            self.open_if_complete(launch, warps, lanes, id as usize)?;
        }
        Ok(())
    }

    fn open_if_complete(
        &mut self,
        launch: &Launch,
        warps: &mut [Warp],
        lanes: &mut [Lane],
        id: usize,
    ) -> Result<(), Stop> {
        let arrived = self.arrived[id];
        if arrived == 0 {
            return Ok(());
        }
        let first = first_waiting(&warps[lowest(arrived)]);
        let Lane {
            op,
            arguments: [_, count, ..],
            ..
        } = lanes[first];
        let needed = match op {
            Op::CountedBarrier => count as u32 / launch.model.width(),
            _ => warps.iter().filter(|warp| warp.live != 0).count() as u32,
        };
        if arrived.count_ones() < needed {
            return Ok(());
        }
        if op != Op::CountedBarrier
            && !self.is_out_of_step
            && let Some(text) = misalignment(launch, warps, lanes)
        {
            // The threads furthest behind are at the barrier that the others have passed by.
            let threads = || warps.iter().flat_map(waiting);
            let behind = threads()
                .min_by_key(|&thread| lanes[thread].path())
                .unwrap_or(first);
            let company =
                threads().filter(|&thread| lanes[thread].is_at_the_place_of(&lanes[behind]));
            // When openmp-opt converts a kernel, it guards even what only one thread runs.
            self.is_out_of_step = launch.mode == Mode::GENERIC_SPMD && company.count() == 1;
            if !self.is_out_of_step {
                return Err(Problem::new(FaultKind::DivergentBarrier, text).at(behind));
            }
        }
        if matches!(op, Op::BarrierCount | Op::BarrierAll | Op::BarrierAny) {
            count_votes(op, warps, lanes);
        }
        lanes_of(std::mem::take(&mut self.arrived[id])).for_each(|index| warps[index].release());
        Ok(())
    }
}

fn first_waiting(warp: &Warp) -> usize {
    warp.threads.start + lowest(warp.at_barrier)
}

fn waiting(warp: &Warp) -> impl Iterator<Item = usize> {
    lanes_of(warp.at_barrier).map(|lane| warp.threads.start + lane)
}

/// How the threads at a barrier for the whole team break their promise of all being at one place.
///
/// In generic mode a team's threads run different code and end at different times by design.
fn misalignment(launch: &Launch, warps: &[Warp], lanes: &[Lane]) -> Option<&'static str> {
    let lockstep = launch.model.is_lockstep();
    let present = || warps.iter().filter(|warp| warp.at_barrier != 0);
    let is_aligned = |&thread: &usize| match lockstep {
        true => !launch.is_generic(),
        // A kernel that is not OpenMP's has no workers, so it makes that promise at every barrier.
        false => lanes[thread].op != Op::Barrier || launch.mode == PLAIN_MODE,
    };
    let first = present().map(first_waiting).find(is_aligned)?;
    let is_with_first = |thread: usize| {
        lanes[thread].is_at_the_place_of(&lanes[first])
            || is_one_directive(launch, &lanes[thread], &lanes[first])
    };
    let is_together = present().all(|warp| match lockstep {
        true => is_with_first(first_waiting(warp)),
        false => waiting(warp).all(is_with_first),
    });
    if !is_together {
        return Some("the threads of a team wait at different barriers");
    }
    let has_absentees = |warp: &Warp| warp.live | warp.returned != warp.at_barrier;
    (!launch.is_generic() && warps.iter().any(has_absentees))
        .then_some("only some threads of a team reach a barrier")
}

/// Whether two threads have come through different calls to one barrier of an OpenMP program.
/// Inlining may have made several instructions of it, so the source decides.
fn is_one_directive(launch: &Launch, lane: &Lane, other: &Lane) -> bool {
    let mut known = lock(&launch.image.statements);
    let [own, other] = [lane, other].map(|lane| {
        if !known.contains_key(lane.path()) {
            let innermost = Source::new(launch.image).calls(lane).into_iter().next();
            known.insert(lane.path().into(), innermost.map(|(_, site)| site));
        }
        lane.path()
    });
    launch.mode != PLAIN_MODE && known[own].is_some() && known[own] == known[other]
}

fn count_votes(op: Op, warps: &[Warp], lanes: &mut [Lane]) {
    let threads = || warps.iter().flat_map(waiting);
    let yes = threads()
        .filter(|&thread| lanes[thread].arguments[1] != 0)
        .count();
    let result = match op {
        Op::BarrierCount => yes as u64,
        Op::BarrierAll => (yes == threads().count()).into(),
        _ => (yes != 0).into(),
    };
    threads().for_each(|thread| lanes[thread].result = result);
}
