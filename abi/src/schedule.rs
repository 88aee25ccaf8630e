//! The numbers by which compiled code names a loop's schedule: libomp's `sched_type`.

/// `schedule(static, chunk)`.
pub const STATIC_CHUNKED: i32 = 33;
/// `schedule(static)`.
pub const STATIC: i32 = 34;
/// `schedule(dynamic)`.
pub const DYNAMIC: i32 = 35;
/// `schedule(guided)`.
pub const GUIDED: i32 = 36;
/// `schedule(runtime)`.
pub const RUNTIME: i32 = 37;
/// `schedule(auto)`.
pub const AUTO: i32 = 38;
/// `schedule(simd: static, chunk)`.
pub const SIMD_STATIC_CHUNKED: i32 = 45;
/// `schedule(simd: guided)`.
pub const SIMD_GUIDED: i32 = 46;
/// `schedule(simd: runtime)`.
pub const SIMD_RUNTIME: i32 = 47;
/// `dist_schedule(static, chunk)`.
pub const DISTRIBUTE_CHUNKED: i32 = 91;
/// `dist_schedule(static)`.
pub const DISTRIBUTE: i32 = 92;
/// From LLVM 23: a worksharing loop that stands for `distribute` too, so that single iterations go
/// round all threads of the grid.
pub const ROUND_THE_GRID: i32 = 93;

/// The `ordered` clause adds this to a number from [`STATIC_CHUNKED`] to [`AUTO`].
pub const ORDERED: i32 = 32;
/// The bit for the `monotonic` modifier.
pub const MONOTONIC: i32 = 1 << 29;
/// The bits for the `monotonic` and `nonmonotonic` modifiers.
pub const MODIFIERS: i32 = 3 << 29;
