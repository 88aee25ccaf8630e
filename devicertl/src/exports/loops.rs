//! Worksharing loops, for each type of loop variable.

use core::ffi::c_void;

use super::{Location, Region, slice};
use crate::mapping::Rank;
use crate::state::team;
use crate::workshare::Range;
use crate::workshare::dispatch::{self, Next};
use crate::workshare::doacross::{self, Dimension};
use crate::workshare::schedule::Schedule;
use crate::workshare::static_loop::{self, Bounds};

/// Declares the entry points for one type of loop variable. `$bits` is the unsigned type of its
/// width, which carries it whether or not it is `$signed`, and `$step` is the signed type of that
/// width.
macro_rules! loops {
    (
        $bits:ty, $step:ty, $signed:literal:
        $for_init:ident $distribute_init:ident $dispatch_init:ident $dispatch_next:ident $dispatch_fini:ident
        $for_loop:ident $distribute_loop:ident $distribute_for_loop:ident
    ) => {
        export! { inline:
            fn $for_init(
                _: Location, region: Region, schedule: i32, has_last: &mut i32,
                lower: &mut $bits, upper: &mut $bits, stride: &mut $bits, step: $bits, chunk: $step,
            ) {
                let rank = static_loop::rank_under(schedule, doacross::rank(region.rank()));
                let schedule = Schedule::decode(schedule, chunk.into());
                static_loop::narrow(&mut Bounds { has_last, lower, upper, stride }, step, $signed, schedule, rank);
            }

            fn $distribute_init(
                _: Location, _: Region, schedule: i32, has_last: &mut i32,
                lower: &mut $bits, upper: &mut $bits, stride: &mut $bits, step: $bits, chunk: $step,
            ) {
                let schedule = Schedule::decode(schedule, chunk.into());
                static_loop::distribute(&mut Bounds { has_last, lower, upper, stride }, step, $signed, schedule);
            }

            fn $dispatch_init(_: Location, region: Region, schedule: i32, lower: $bits, upper: $bits, step: $bits, chunk: $step) {
                dispatch::start(region, Range::new(lower, upper, step, $signed), Schedule::decode(schedule, chunk.into()));
            }

            fn $dispatch_next(
                _: Location, region: Region, last: *mut i32, from: &mut $bits, to: &mut $bits, stride: Option<&mut $bits>,
            ) -> i32 {
                let (lower, upper, step, has_last) = match dispatch::next(region) {
                    Next::Chunk { lower, upper, step, has_last } => (lower, upper, step, has_last),
                    // This chunk is empty, because compiled loops count up.
                    Next::NotYet => (1, 0, 1, false),
                    Next::Finished => return 0,
                };
                (*last, *from, *to) = (has_last.into(), lower, upper);
                stride.into_iter().for_each(|stride| *stride = step);
                1
            }

            fn $for_loop(
                _: Location, body: LoopBody<$bits>, argument: *mut c_void, count: $bits, _threads: $bits, chunk: $bits, _once: i8,
            ) {
                static_loop::for_each(loops!(@count count, $step, $signed), team::rank(), chunk, |index| body(index, argument));
            }

            fn $distribute_loop(_: Location, body: LoopBody<$bits>, argument: *mut c_void, count: $bits, chunk: $bits, _once: i8) {
                static_loop::for_each(loops!(@count count, $step, $signed), Rank::in_grid(), chunk, |index| body(index, argument));
            }

            fn $distribute_for_loop(
                _: Location, body: LoopBody<$bits>, argument: *mut c_void, count: $bits, _threads: $bits,
                team_chunk: $bits, thread_chunk: $bits, _once: i8,
            ) {
                let (teams, threads) = ((Rank::in_grid(), team_chunk), (team::rank(), thread_chunk));
                static_loop::for_each_in_grid(loops!(@count count, $step, $signed), teams, threads, |index| body(index, argument));
            }
        }

        export! {
            /// Ends an iteration of an ordered loop. The turn passes on when the next chunk is
            /// asked for.
            fn $dispatch_fini(_: Location, _: Region) {}
        }
    };
    (@count $count:ident, $step:ty, $signed:literal) => {
        if $signed && ($count as $step) < 0 { 0 } else { $count }
    };
}

/// flang's loop body takes the iteration and its captured variables.
type LoopBody<U> = unsafe extern "C" fn(U, *mut c_void);

loops! { u32, i32, true:
    __kmpc_for_static_init_4 __kmpc_distribute_static_init_4
    __kmpc_dispatch_init_4 __kmpc_dispatch_next_4 __kmpc_dispatch_fini_4
    __kmpc_for_static_loop_4 __kmpc_distribute_static_loop_4 __kmpc_distribute_for_static_loop_4
}
loops! { u32, i32, false:
    __kmpc_for_static_init_4u __kmpc_distribute_static_init_4u
    __kmpc_dispatch_init_4u __kmpc_dispatch_next_4u __kmpc_dispatch_fini_4u
    __kmpc_for_static_loop_4u __kmpc_distribute_static_loop_4u __kmpc_distribute_for_static_loop_4u
}
loops! { u64, i64, true:
    __kmpc_for_static_init_8 __kmpc_distribute_static_init_8
    __kmpc_dispatch_init_8 __kmpc_dispatch_next_8 __kmpc_dispatch_fini_8
    __kmpc_for_static_loop_8 __kmpc_distribute_static_loop_8 __kmpc_distribute_for_static_loop_8
}
loops! { u64, i64, false:
    __kmpc_for_static_init_8u __kmpc_distribute_static_init_8u
    __kmpc_dispatch_init_8u __kmpc_dispatch_next_8u __kmpc_dispatch_fini_8u
    __kmpc_for_static_loop_8u __kmpc_distribute_static_loop_8u __kmpc_distribute_for_static_loop_8u
}

export! {
    /// These have nothing to do. A static loop keeps no state, and a thread leaves any other loop
    /// when it finds no more chunks.
    fn __kmpc_for_static_fini(_: Location, _: Region) {}
    fn __kmpc_distribute_static_fini(_: Location, _: Region) {}
    fn __kmpc_dispatch_deinit(_: Location, _: Region) {}

    fn __kmpc_ordered(_: Location, _: Region) { dispatch::enter_ordered() }
    /// The turn passes on when the next chunk is asked for.
    fn __kmpc_end_ordered(_: Location, _: Region) {}

    fn __kmpc_doacross_init(_: Location, _: Region, count: i32, dimensions: *const Dimension) {
        doacross::start(slice(dimensions, count));
    }
    fn __kmpc_doacross_wait(_: Location, _: Region, iteration: *const i64) { doacross::wait(iteration) }
    fn __kmpc_doacross_post(_: Location, _: Region, iteration: *const i64) { doacross::post(iteration) }
    fn __kmpc_doacross_fini(_: Location, _: Region) { doacross::finish() }
}
