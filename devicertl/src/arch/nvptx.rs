//! NVIDIA GPUs from Volta on, whose lanes make progress on their own.

use core::ffi::{c_char, c_void};

use super::{Axis, Gpu, LaneMask, Word};

#[allow(improper_ctypes, reason = "`Word` is passed as the integer in it")]
unsafe extern "C" {
    #[link_name = "llvm.nvvm.read.ptx.sreg.tid.x"]
    safe fn tid_x() -> u32;
    #[link_name = "llvm.nvvm.read.ptx.sreg.tid.y"]
    safe fn tid_y() -> u32;
    #[link_name = "llvm.nvvm.read.ptx.sreg.tid.z"]
    safe fn tid_z() -> u32;
    #[link_name = "llvm.nvvm.read.ptx.sreg.ntid.x"]
    safe fn ntid_x() -> u32;
    #[link_name = "llvm.nvvm.read.ptx.sreg.ntid.y"]
    safe fn ntid_y() -> u32;
    #[link_name = "llvm.nvvm.read.ptx.sreg.ntid.z"]
    safe fn ntid_z() -> u32;
    #[link_name = "llvm.nvvm.read.ptx.sreg.ctaid.x"]
    safe fn ctaid_x() -> u32;
    #[link_name = "llvm.nvvm.read.ptx.sreg.ctaid.y"]
    safe fn ctaid_y() -> u32;
    #[link_name = "llvm.nvvm.read.ptx.sreg.ctaid.z"]
    safe fn ctaid_z() -> u32;
    #[link_name = "llvm.nvvm.read.ptx.sreg.nctaid.x"]
    safe fn nctaid_x() -> u32;
    #[link_name = "llvm.nvvm.read.ptx.sreg.nctaid.y"]
    safe fn nctaid_y() -> u32;
    #[link_name = "llvm.nvvm.read.ptx.sreg.nctaid.z"]
    safe fn nctaid_z() -> u32;
    #[link_name = "llvm.nvvm.read.ptx.sreg.laneid"]
    safe fn laneid() -> u32;
    #[link_name = "llvm.nvvm.read.ptx.sreg.globaltimer"]
    safe fn globaltimer() -> u64;
    #[link_name = "llvm.nvvm.activemask"]
    safe fn activemask() -> u32;
    #[link_name = "llvm.nvvm.vote.ballot.sync"]
    safe fn vote_ballot(lanes: u32, vote: bool) -> u32;
    #[link_name = "llvm.nvvm.shfl.sync.idx.i32"]
    safe fn shfl_idx(lanes: u32, word: Word, from: u32, last: u32) -> Word;
    #[link_name = "llvm.nvvm.shfl.sync.down.i32"]
    safe fn shfl_down(lanes: u32, word: Word, distance: u32, last: u32) -> Word;
    #[link_name = "llvm.nvvm.bar.warp.sync"]
    safe fn bar_warp_sync(lanes: u32);
    #[link_name = "llvm.nvvm.barrier.cta.sync.aligned.all"]
    safe fn barrier_aligned(barrier: u32);
    #[link_name = "llvm.nvvm.barrier.cta.sync.all"]
    safe fn barrier_all(barrier: u32);
    #[link_name = "llvm.nvvm.barrier.cta.sync.count"]
    safe fn barrier_count(barrier: u32, threads: u32);
    #[link_name = "llvm.nvvm.isspacep.local"]
    safe fn isspacep_local(address: *const c_void) -> bool;
    #[link_name = "llvm.nvvm.nanosleep"]
    safe fn nanosleep(nanoseconds: u32);
    fn vprintf(format: *const c_char, arguments: *const c_void) -> i32;
}

const WIDTH: u32 = 32;
const TEAM_BARRIER: u32 = 0;
const COUNTED_BARRIER: u32 = 1;

/// The NVPTX back end.
pub struct Nvptx;

impl Gpu for Nvptx {
    const LOCKSTEP: bool = false;
    const MAX_WARP_WIDTH: u32 = WIDTH;
    const MAX_STACK_BYTES: usize = 512 << 10;

    fn thread_id(axis: Axis) -> u32 {
        axis.pick([tid_x(), tid_y(), tid_z()])
    }

    fn thread_count(axis: Axis) -> u32 {
        axis.pick([ntid_x(), ntid_y(), ntid_z()])
    }

    fn team_id(axis: Axis) -> u32 {
        axis.pick([ctaid_x(), ctaid_y(), ctaid_z()])
    }

    fn team_count(axis: Axis) -> u32 {
        axis.pick([nctaid_x(), nctaid_y(), nctaid_z()])
    }

    fn warp_width() -> u32 {
        WIDTH
    }

    fn lane() -> u32 {
        laneid()
    }

    fn active_lanes() -> LaneMask {
        // The caller's bit is already set. Setting it again keeps ptxas from assuming that all
        // lanes which later run together have the same mask. Groups with different masks can
        // reconverge, and would then hang.
        LaneMask((activemask() | 1 << (laneid() % WIDTH)).into())
    }

    fn ballot(lanes: LaneMask, vote: bool) -> LaneMask {
        LaneMask(vote_ballot(lanes.0 as u32, vote).into())
    }

    fn shuffle(lanes: LaneMask, word: Word, from: u32) -> Word {
        shfl_idx(lanes.0 as u32, word, from, WIDTH - 1)
    }

    fn shuffle_down(lanes: LaneMask, word: Word, distance: u32, last: u32) -> Word {
        shfl_down(lanes.0 as u32, word, distance, last)
    }

    fn sync_lanes(lanes: LaneMask) {
        bar_warp_sync(lanes.0 as u32);
    }

    fn aligned_barrier() {
        barrier_aligned(TEAM_BARRIER);
    }

    fn barrier() {
        barrier_all(TEAM_BARRIER);
    }

    fn counted_barrier(threads: u32) -> bool {
        let whole_warps = threads.is_multiple_of(WIDTH);
        if whole_warps {
            // The warp must arrive as one: on the H100, the barrier counts a diverged warp as
            // soon as its first lanes arrive.
            bar_warp_sync(u32::MAX);
            barrier_count(COUNTED_BARRIER, threads);
        }
        whole_warps
    }

    fn is_private(address: *const c_void) -> bool {
        isspacep_local(address)
    }

    fn pause(nanoseconds: u32) {
        nanosleep(nanoseconds);
    }

    fn clock() -> u64 {
        globaltimer()
    }

    fn clock_rate(_reported: u64) -> u64 {
        1_000_000_000
    }

    fn trap() -> ! {
        core::intrinsics::abort()
    }

    unsafe fn vprintf(format: *const c_char, arguments: *const c_void) -> i32 {
        // SAFETY: the driver's function has the same contract.
        unsafe { vprintf(format, arguments) }
    }

    unsafe fn host_call(function: *const c_void, data: *const c_void, bytes: usize) -> u64 {
        // SAFETY: the same contract.
        unsafe { super::rpc::host_call::<Self>(function, data, bytes) }
    }
}
