//! AMD GPUs, whose wavefronts of 32 or 64 lanes run in lockstep.

use core::ffi::{c_char, c_void};
use core::intrinsics::{AtomicOrdering, atomic_fence};

use super::{Axis, Device, Gpu, LaneMask, Scope, Team, Word, rpc};

#[allow(improper_ctypes, reason = "`Word` is passed as the integer in it")]
unsafe extern "C" {
    #[link_name = "llvm.amdgcn.workitem.id.x"]
    safe fn workitem_x() -> u32;
    #[link_name = "llvm.amdgcn.workitem.id.y"]
    safe fn workitem_y() -> u32;
    #[link_name = "llvm.amdgcn.workitem.id.z"]
    safe fn workitem_z() -> u32;
    #[link_name = "llvm.amdgcn.workgroup.id.x"]
    safe fn workgroup_x() -> u32;
    #[link_name = "llvm.amdgcn.workgroup.id.y"]
    safe fn workgroup_y() -> u32;
    #[link_name = "llvm.amdgcn.workgroup.id.z"]
    safe fn workgroup_z() -> u32;
    #[link_name = "__devicertl_generic.llvm.amdgcn.implicitarg.ptr"]
    safe fn implicit_arguments() -> &'static ImplicitArguments;
    #[link_name = "llvm.amdgcn.wavefrontsize"]
    safe fn wavefront_size() -> u32;
    #[link_name = "llvm.amdgcn.mbcnt.lo"]
    safe fn count_low_lanes_below(lanes: u32, add: u32) -> u32;
    #[link_name = "llvm.amdgcn.mbcnt.hi"]
    safe fn count_high_lanes_below(lanes: u32, add: u32) -> u32;
    #[link_name = "llvm.amdgcn.ballot.i64"]
    safe fn ballot(vote: bool) -> u64;
    #[link_name = "llvm.amdgcn.ds.bpermute"]
    safe fn ds_bpermute(byte_offset: u32, word: Word) -> Word;
    #[link_name = "llvm.amdgcn.readlane.i32"]
    safe fn readlane(word: Word, lane: u32) -> Word;
    #[link_name = "llvm.amdgcn.wave.barrier"]
    safe fn wave_barrier();
    #[link_name = "llvm.amdgcn.s.barrier"]
    safe fn s_barrier();
    #[link_name = "llvm.amdgcn.is.private"]
    safe fn is_private(address: *const c_void) -> bool;
    #[link_name = "llvm.amdgcn.s.sleep"]
    safe fn s_sleep(times_64_clocks: u32);
    #[link_name = "llvm.amdgcn.s.sendmsg"]
    safe fn s_sendmsg(message: u32, payload: u32);
    #[link_name = "llvm.readsteadycounter"]
    safe fn steady_counter() -> u64;
}

/// The start of the hidden kernel arguments, in code objects of version 5 and later.
#[repr(C)]
struct ImplicitArguments {
    block_count: [u32; 3],
    group_size: [u16; 3],
}
static_assertions::const_assert_eq!(core::mem::offset_of!(ImplicitArguments, group_size), 12);

/// Keeps the compiler from moving memory accesses across a point where lanes meet.
#[inline(never)]
#[unsafe(link_section = ".devicertl.scope.warp")]
fn wavefront_fence() {
    // SAFETY: a fence has no condition.
    unsafe { atomic_fence::<{ AtomicOrdering::AcqRel }>() }
}

/// The AMDGPU back end.
pub struct Amdgpu;

impl Gpu for Amdgpu {
    const LOCKSTEP: bool = true;
    const MAX_WARP_WIDTH: u32 = 64;
    const MAX_STACK_BYTES: usize = 256 << 10;

    fn thread_id(axis: Axis) -> u32 {
        axis.pick([workitem_x(), workitem_y(), workitem_z()])
    }

    fn thread_count(axis: Axis) -> u32 {
        u32::from(*axis.pick(implicit_arguments().group_size.each_ref()))
    }

    fn team_id(axis: Axis) -> u32 {
        axis.pick([workgroup_x(), workgroup_y(), workgroup_z()])
    }

    fn team_count(axis: Axis) -> u32 {
        *axis.pick(implicit_arguments().block_count.each_ref())
    }

    fn warp_width() -> u32 {
        wavefront_size()
    }

    fn lane() -> u32 {
        count_high_lanes_below(u32::MAX, count_low_lanes_below(u32::MAX, 0))
    }

    fn active_lanes() -> LaneMask {
        LaneMask(ballot(true))
    }

    fn ballot(lanes: LaneMask, vote: bool) -> LaneMask {
        LaneMask(ballot(vote)) & lanes
    }

    fn shuffle(_lanes: LaneMask, word: Word, from: u32) -> Word {
        ds_bpermute(from << 2, word)
    }

    fn broadcast(_lanes: LaneMask, word: Word, from: u32) -> Word {
        // Unlike a shuffle, `readlane` bypasses the LDS hardware, and gives a scalar register.
        readlane(word, from)
    }

    fn shuffle_down(lanes: LaneMask, word: Word, distance: u32, last: u32) -> Word {
        let from = Self::lane() + distance;
        Self::shuffle(lanes, word, if from <= last { from } else { Self::lane() })
    }

    fn sync_lanes(_lanes: LaneMask) {
        wavefront_fence();
        wave_barrier();
        wavefront_fence();
    }

    #[inline(never)]
    #[unsafe(link_section = ".devicertl.aligned_barrier")]
    fn aligned_barrier() {
        Self::barrier();
    }

    fn barrier() {
        // `s_barrier` only waits. The fences hand each thread's accesses to the rest of the team.
        Team::release();
        s_barrier();
        Team::acquire();
    }

    fn counted_barrier(_threads: u32) -> bool {
        false
    }

    fn prepare_relay() {
        // On gfx9 a team's release does not wait for stores to device memory, and a device's
        // release waits only for those of its own wavefront. Ours could still be on their way to
        // L2.
        Device::release();
    }

    fn is_private(address: *const c_void) -> bool {
        is_private(address)
    }

    fn pause(nanoseconds: u32) {
        // The instruction takes a constant. One unit is about 40 ns.
        match nanoseconds {
            0..128 => s_sleep(1),
            128..1024 => s_sleep(8),
            _ => s_sleep(64),
        }
    }

    fn clock() -> u64 {
        steady_counter()
    }

    fn clock_rate(reported: u64) -> u64 {
        // An old HSA runtime cannot tell the plugin. Most GPUs count at 100 MHz.
        if reported == 0 { 100_000_000 } else { reported }
    }

    fn interrupt_host(event: u32) {
        const INTERRUPT: u32 = 1;
        s_sendmsg(INTERRUPT, event);
    }

    fn trap() -> ! {
        core::intrinsics::abort()
    }

    unsafe fn vprintf(format: *const c_char, arguments: *const c_void) -> i32 {
        // SAFETY: the same contract.
        unsafe { rpc::vprintf::<Self>(format, arguments) }
    }

    unsafe fn host_call(function: *const c_void, data: *const c_void, bytes: usize) -> u64 {
        // SAFETY: the same contract.
        unsafe { rpc::host_call::<Self>(function, data, bytes) }
    }
}
