//! Reductions. They are inlined, so that the callbacks are too and the variables stay in registers.

use core::ffi::c_void;
use core::mem::MaybeUninit;

use super::Location;
use crate::reduction::compiled::{self, List, ShuffleFn, Variables};
use crate::reduction::grid::{self, Buffer, Grid, RecordFn};

export! { inline:
    fn __kmpc_nvptx_parallel_reduce_nowait_v2(
        _: Location, bytes: usize, list: List, shuffle: ShuffleFn, _between_warps: *const c_void,
    ) -> i32 {
        Variables { list, bytes, shuffle }.reduce_in_region().into()
    }

    fn __kmpc_nvptx_teams_reduce_nowait_v2(
        _: Location, _buffer: *mut c_void, records: u32, bytes: usize,
        list: List, shuffle: ShuffleFn, _between_warps: *const c_void,
        write: RecordFn, _add_to_record: RecordFn, read: RecordFn, add_from_record: RecordFn,
    ) -> i32 {
        let variables = Variables { list, bytes, shuffle };
        Grid { variables, buffer: Buffer::Fixed { records }, write, read, add_from_record }.reduce().into()
    }

    fn __kmpc_gpu_xteam_reduce_nowait(
        _: Location, list: List, shuffle: ShuffleFn, _between_warps: *const c_void,
        write: RecordFn, read: RecordFn, add_from_record: RecordFn,
    ) -> i32 {
        let variables = Variables { list, bytes: grid::record_bytes() as usize, shuffle };
        Grid { variables, buffer: Buffer::ForEachTeam, write, read, add_from_record }.reduce().into()
    }

    fn __kmpc_shuffle_int32(value: MaybeUninit<u32>, offset: i16, _warp_width: i16) -> MaybeUninit<u32> {
        compiled::shuffle(value, offset)
    }

    fn __kmpc_shuffle_int64(value: MaybeUninit<u64>, offset: i16, _warp_width: i16) -> MaybeUninit<u64> {
        compiled::shuffle(value, offset)
    }
}

export! {
    /// Compiled code only passes the result back to the reduction, which finds the buffer by
    /// itself.
    fn __kmpc_reduction_get_fixed_buffer() -> *mut c_void { core::ptr::null_mut() }
}
