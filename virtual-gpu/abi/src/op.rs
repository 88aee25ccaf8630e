//! What a lane can ask of the simulator.

/// An operation. Arguments are listed in brackets.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash)]
#[repr(u32)]
pub enum Op {
    /// The thread's index in its team (axis).
    ThreadId,
    /// The threads in a team (axis).
    TeamSize,
    /// The team's index in the grid (axis).
    TeamId,
    /// The teams in the grid (axis).
    GridSize,
    /// The thread's index in its warp.
    LaneId,
    /// The warp's index in its team.
    WarpId,
    /// The lanes in a warp.
    Width,
    /// The lanes below, at and above this one, as bits 0, 1 and 2 choose (choice).
    LaneMask,
    /// AMD's `mbcnt`: a sum, plus the lanes below this one in half of a mask (shift, half, sum).
    CountLanesBelow,
    /// The multiprocessor that runs the team.
    Multiprocessor,
    /// The multiprocessors of the device.
    Multiprocessors,
    /// The number of the launch.
    LaunchId,
    /// The bytes of dynamic shared memory.
    DynamicSharedBytes,
    /// The address of the HSA dispatch packet.
    DispatchPacket,
    /// The address of AMD's implicit kernel arguments.
    ImplicitArguments,
    /// Whether a pointer is into team-shared memory (pointer).
    IsShared,
    /// Whether a pointer is into the lane's stack (pointer).
    IsPrivate,
    /// Whether a pointer is into neither (pointer).
    IsGlobal,
    /// CUDA's `vprintf` (format, packed values).
    Print,
    /// CUDA's `malloc` (bytes).
    Allocate,
    /// CUDA's `free` (pointer).
    Free,
    /// The lane is about to read memory that it may not be able to (pointer, bytes, the bits of the
    /// pointer that must be 0).
    Read,
    /// The same for a write, or the lane is watched.
    Write,

    /// Other lanes may run.
    Turn,
    /// The lane is about to use an atomic or volatile variable (pointer).
    Poll,
    /// The lane asks to be put aside for a while.
    Sleep,
    /// The time in nanoseconds.
    Clock,
    /// The lane has used up its fuel.
    Preempt,

    /// A barrier for the whole team (barrier).
    Barrier,
    /// The same, where all threads promise to be at one place (barrier).
    AlignedBarrier,
    /// An aligned barrier that counts the threads that vote yes (barrier, vote).
    BarrierCount,
    /// An aligned barrier that tells whether all threads vote yes (barrier, vote).
    BarrierAll,
    /// An aligned barrier that tells whether any thread votes yes (barrier, vote).
    BarrierAny,
    /// A barrier for some of the team's warps (barrier, threads).
    CountedBarrier,

    /// The lanes that are here together.
    ActiveMask,
    /// `bar.warp.sync` (mask).
    SyncWarp,
    /// `shfl.sync.idx` (mask, value, lane, limits).
    ShuffleIndex,
    /// `shfl.sync.up` (mask, value, distance, limits).
    ShuffleUp,
    /// `shfl.sync.down` (mask, value, distance, limits).
    ShuffleDown,
    /// `shfl.sync.bfly` (mask, value, bits, limits).
    ShuffleButterfly,
    /// The lanes that vote yes (mask, vote). On AMD the mask is ignored: the active lanes vote.
    Ballot,
    /// Whether all lanes vote yes (mask, vote).
    VoteAll,
    /// Whether any lane votes yes (mask, vote).
    VoteAny,
    /// Whether all lanes vote alike (mask, vote).
    VoteAlike,
    /// The lanes that hold the same value (mask, value).
    MatchAny,
    /// AMD's `ds_bpermute` (four times the lane, value).
    Permute,
    /// AMD's `readlane` (value, lane).
    ReadLane,
    /// AMD's `readfirstlane` (value).
    ReadFirstLane,
    /// The thread ends early, and on AMD its whole wavefront with it.
    Exit,

    /// The thread returns from the kernel.
    Return,
    /// A trap instruction.
    Trap,
    /// The lane reached code that the compiler took to be unreachable.
    Unreachable,
    /// The lane's stack is full.
    StackOverflow,
    /// The host's processor stopped the lane (signal, address).
    Signal,

    // The rest serve `--check`. A value's taint is 0, or names the site that read it from
    // uninitialised memory.
    /// A plain read, which gives the value's taint (site, pointer, bytes).
    Load,
    /// A plain write (site, pointer, bytes, taint).
    Store,
    /// A `memcpy` or `memmove` (site, to, from, bytes).
    Copy,
    /// An atomic or volatile access was just made. Gives the taint (site, pointer, bytes, flags).
    Atomic,
    /// Code that is not checked writes memory (pointer, bytes).
    Overwrite,
    /// A fence (flags).
    Fence,
    /// A variable on the stack comes to life (site, pointer, bytes).
    Declare,
    /// The variables on the stack below an address die (pointer).
    Release,
    /// Gives memory for a globalized variable (site, bytes).
    Globalize,
    /// Gives a block with red zones to use in place of one that an allocator gave (site, the
    /// allocator's block, bytes, and 1 for zeros or else the block whose contents it takes over).
    Adopt,
    /// Frees a block that the simulator gave, and gives the allocator's (site, pointer, 1 to only ask).
    Disown,
    /// A tainted value is about to decide something (taint, site, decision).
    Decide,
    /// An access leaves the variable that its address was computed from (1, site, offset, size).
    PastTheEnd,
    /// The thread enters or leaves one of OpenMP's lock routines, which order only a team (1 to enter).
    InLockRoutine,
}

impl Op {
    /// Whether the order of lanes matters at this operation, so that others may run first.
    #[inline]
    pub fn is_turning_point(self) -> bool {
        (Self::Turn as u32..=Self::Exit as u32).contains(&(self as u32))
    }
}
