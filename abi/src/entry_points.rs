//! The runtime's entry points that code which edits IR must know, and their arguments' positions.
//!
//! A name that ends in `_` is completed by the loop variable's type: one of [`LOOP_TYPES`].

/// The suffixes for a loop variable of 4 or 8 bytes, signed or unsigned.
pub const LOOP_TYPES: [&str; 4] = ["4", "4u", "8", "8u"];

/// Starts the name of every entry point that is not a routine of the OpenMP API.
pub const PREFIX: &str = "__kmpc_";

/// The first call of a kernel. It returns [`RUN_BODY`] on the threads that run the user's code.
pub const TARGET_INIT: &str = "__kmpc_target_init";
/// See [`TARGET_INIT`].
pub const RUN_BODY: i32 = -1;
/// The last call of a kernel.
pub const TARGET_DEINIT: &str = "__kmpc_target_deinit";

/// Gives memory that other threads can reach, for a globalized variable.
pub const ALLOC_SHARED: &str = "__kmpc_alloc_shared";
/// Frees what [`ALLOC_SHARED`] gave.
pub const FREE_SHARED: &str = "__kmpc_free_shared";
/// Gives memory from an allocator, or stops the kernel.
pub const ALIGNED_ALLOC: &str = "__kmpc_aligned_alloc";
/// Frees what [`ALIGNED_ALLOC`] gave.
pub const FREE: &str = "__kmpc_free";
/// The handle `omp_default_mem_alloc`.
pub const DEFAULT_ALLOCATOR: u64 = 1;
/// Gives a generic kernel's worker the variables that its region shares.
pub const GET_SHARED_VARIABLES: &str = "__kmpc_get_shared_variables";

/// The thread's number among all that its team was launched with.
pub const HARDWARE_THREAD: &str = "__kmpc_get_hardware_thread_id_in_block";
/// The threads that each team was launched with.
pub const HARDWARE_THREADS: &str = "__kmpc_get_hardware_num_threads_in_block";
/// A barrier that every thread of the team reaches at the same instruction.
pub const ALIGNED_BARRIER: &str = "__kmpc_barrier_simple_spmd";
/// A barrier for the threads of the innermost parallel region.
pub const BARRIER: &str = "__kmpc_barrier";
/// Opens a `critical` region. Its third argument is the lock.
pub const CRITICAL: &str = "__kmpc_critical";
/// Closes it.
pub const END_CRITICAL: &str = "__kmpc_end_critical";
/// Gives the device's address for the host's address of a function or of a virtual table.
pub const INDIRECT_LOOKUP: &str = "__llvm_omp_indirect_call_lookup";
/// Gives a generic kernel's worker the region to run, or null when the kernel ends.
pub const NEXT_REGION: &str = "__kmpc_kernel_parallel";
/// The entry points to which openmp-opt may add calls.
pub const ADDED_BY_OPENMP_OPT: [&str; 7] = [
    HARDWARE_THREAD,
    HARDWARE_THREADS,
    ALIGNED_BARRIER,
    "__kmpc_barrier_simple_generic",
    "__kmpc_get_warp_size",
    NEXT_REGION,
    "__kmpc_kernel_end_parallel",
];
/// Opens a `master` region.
pub const MASTER: &str = "__kmpc_master";

/// Opens a parallel region on a device.
pub mod parallel {
    /// Its name.
    pub const NAME: &str = "__kmpc_parallel_60";
    /// The `if` clause's value.
    pub const CONDITION: u32 = 2;
    /// The `num_threads` clause's value, or -1.
    pub const NUM_THREADS: u32 = 3;
    /// The outlined region.
    pub const BODY: u32 = 5;
    /// What a generic kernel's workers call, or null.
    pub const WRAPPER: u32 = 6;
    /// The array of the body's arguments.
    pub const SHARED_VARIABLES: u32 = 7;
    /// That array's length.
    pub const COUNT: u32 = 8;
    /// The number of its parameters.
    pub const PARAMETERS: usize = 10;
    /// The first of the parameters of [`BODY`] that come from that array.
    pub const BODY_VARIABLES: u32 = 2;
}

/// Narrows clang's loop to the iterations of one thread or team.
pub mod static_init {
    /// The name for a worksharing loop. On the host, it serves `distribute` too.
    pub const FOR: &str = "__kmpc_for_static_init_";
    /// The name for `distribute` on a device.
    pub const DISTRIBUTE: &str = "__kmpc_distribute_static_init_";
    /// One of [`crate::schedule`].
    pub const SCHEDULE: u32 = 2;
    /// The address of a flag that says who runs the last iteration.
    pub const IS_LAST: u32 = 3;
    /// The address of the first iteration.
    pub const LOWER: u32 = 4;
    /// The address of the last iteration.
    pub const UPPER: u32 = 5;
    /// The address of the distance from one chunk to the next.
    pub const STRIDE: u32 = 6;
    /// The size of a chunk.
    pub const CHUNK: u32 = 8;
}

/// Hands out a loop's chunks as threads ask for them.
pub mod dispatch {
    /// Gives the value by which a thread names itself to the others.
    pub const THREAD: &str = "__kmpc_global_thread_num";
    /// Starts the loop.
    pub const INIT: &str = "__kmpc_dispatch_init_";
    /// Gives the next chunk, or returns 0.
    pub const NEXT: &str = "__kmpc_dispatch_next_";
}

/// Runs flang's loop, whose body is a function.
pub mod static_loop {
    /// The name for a worksharing loop.
    pub const FOR: &str = "__kmpc_for_static_loop_";
    /// The name for `distribute`.
    pub const DISTRIBUTE: &str = "__kmpc_distribute_static_loop_";
    /// The name for `distribute parallel do`.
    pub const DISTRIBUTE_FOR: &str = "__kmpc_distribute_for_static_loop_";
    /// The function that takes an iteration's number and [`VARIABLES`].
    pub const BODY: u32 = 1;
    /// The structure of what the body uses.
    pub const VARIABLES: u32 = 2;
    /// The number of iterations.
    pub const ITERATIONS: u32 = 3;
    /// The size of a chunk of [`DISTRIBUTE`], or 0.
    pub const DISTRIBUTE_CHUNK: u32 = 4;
    /// The sizes of a team's chunk and a thread's in [`DISTRIBUTE_FOR`], or 0.
    pub const DISTRIBUTE_FOR_CHUNKS: [u32; 2] = [5, 6];
}

/// Reduces over the threads of a parallel region.
pub mod parallel_reduce {
    /// Its name.
    pub const NAME: &str = "__kmpc_nvptx_parallel_reduce_nowait_v2";
    /// The array of the variables' addresses.
    pub const LIST: u32 = 2;
}

/// Reduces over teams.
pub mod teams_reduce {
    use crate::Release;

    /// Its name.
    pub const fn name(release: Release) -> &'static str {
        match release {
            Release::Llvm22 => "__kmpc_nvptx_teams_reduce_nowait_v2",
            Release::Llvm23 => "__kmpc_gpu_xteam_reduce_nowait",
        }
    }

    /// The array of the variables' addresses.
    pub const fn list(release: Release) -> u32 {
        match release {
            Release::Llvm22 => 4,
            Release::Llvm23 => 1,
        }
    }

    /// In LLVM 22, the records in the launch's buffer.
    pub const RECORDS: u32 = 2;
}

/// How the names of the functions start that the compiler writes for a reduction.
pub mod reduction_callbacks {
    /// All of them.
    pub const PREFIX: &str = "_omp_reduction_";
    /// Moves the variables between lanes, and combines them.
    pub const SHUFFLE: &str = "_omp_reduction_shuffle";
    /// Copies the variables to a team's record.
    pub const TO_RECORD: &str = "_omp_reduction_list_to_global_copy";
    /// Copies a team's record to the variables.
    pub const FROM_RECORD: &str = "_omp_reduction_global_to_list_copy";
    /// Not the start, but part of the name of clang's function that combines two lists of variables.
    pub const COMBINER: &str = "$reduction$reduction_func";
    /// The entry point with which [`SHUFFLE`] moves four bytes or fewer.
    pub const SHUFFLE_INT32: &str = "__kmpc_shuffle_int32";
    /// The one with which it moves eight.
    pub const SHUFFLE_INT64: &str = "__kmpc_shuffle_int64";
}

/// libomp's entry points, which the host's version of a region calls.
pub mod host {
    /// Opens a `teams` region.
    pub const FORK_TEAMS: &str = "__kmpc_fork_teams";
    /// Opens a parallel region.
    pub const FORK_CALL: &str = "__kmpc_fork_call";
    /// The outlined region, in a call of either.
    pub const FORK_BODY: u32 = 2;
    /// Starts the names of those that reduce.
    pub const REDUCE: &str = "__kmpc_reduce";
    /// Starts the names of those that pass on a `num_threads` or `num_teams` clause.
    pub const PUSH_NUM: &str = "__kmpc_push_num_";
    /// Passes on a `num_threads` clause.
    pub const PUSH_NUM_THREADS: &str = "__kmpc_push_num_threads";
}

/// Carries out `target update`, on the host.
pub mod target_update {
    /// Starts its name, with and without `nowait`.
    pub const PREFIX: &str = "__tgt_target_data_update_";
    /// The array of the items' sizes. For a strided section the size is its number of dimensions.
    pub const SIZES: u32 = 5;
    /// Stands in the name of the structure that gives a dimension's offset, count and stride.
    pub const DIMENSION: &str = "struct.descriptor_dim";
}

/// What the function of a `declare mapper` calls, on the host. It has the parameters of `PUSH`: the
/// list of components, and an item's base, address, bytes, map type and name.
pub mod mapper {
    /// Adds a component to the list.
    pub const PUSH: &str = "__tgt_push_mapper_component";
    /// Gives the list's length.
    pub const COUNT: &str = "__tgt_mapper_num_components";
}

/// Launches a kernel, on the host.
pub mod target_kernel {
    /// Its name.
    pub const NAME: &str = "__tgt_target_kernel";
    /// The number of teams, or 0.
    pub const TEAMS: u32 = 2;
    /// The number of threads, or 0.
    pub const THREADS: u32 = 3;
    /// The variable whose address stands for the region.
    pub const REGION_ID: u32 = 4;
    /// The structure that LLVM calls `KernelArgsTy`.
    pub const ARGUMENTS: u32 = 5;

    /// The offset in [`ARGUMENTS`] of the number of mapped items, an `i32`.
    pub const COUNT_OFFSET: usize = 4;
    /// The offsets there of the arrays of their addresses, sizes, map types and names.
    pub const MAP_OFFSETS: [usize; 4] = [16, 24, 32, 40];

    /// The positions of the fields of [`ARGUMENTS`].
    pub mod field {
        /// The structure's version.
        pub const VERSION: u32 = 0;
        /// The iterations of the region's loop, or 0.
        pub const TRIP_COUNT: u32 = 8;
        /// The teams along each axis.
        pub const TEAMS: u32 = 10;
        /// The threads along each axis.
        pub const THREADS: u32 = 11;
    }
}

/// Maps, unmaps or updates data, on the host.
pub mod target_data {
    /// Starts the name of each.
    pub const PREFIX: &str = "__tgt_target_data_";
    /// The device's number, or -1 for the default. [`super::target_kernel`] has it here too.
    pub const DEVICE: u32 = 1;
    /// The number of items.
    pub const COUNT: u32 = 2;
    /// The arrays of their addresses, sizes, map types and names.
    pub const MAPS: [u32; 4] = [4, 5, 6, 7];
}

/// Makes and starts a task.
pub mod task {
    /// Makes one, given among other things the function that runs it.
    pub const ALLOCATE: &str = "__kmpc_omp_task_alloc";
    /// That function.
    pub const ROUTINE: u32 = 5;
    /// Like [`ALLOCATE`], for a `target` construct.
    pub const ALLOCATE_FOR_TARGET: &str = "__kmpc_omp_target_task_alloc";
    /// Lets one run, now or later.
    pub const START: &str = "__kmpc_omp_task";
    /// The same, once its dependences are met.
    pub const START_WITH_DEPENDENCES: &str = "__kmpc_omp_task_with_deps";
    /// Runs a `taskloop`.
    pub const LOOP: &str = "__kmpc_taskloop";
    /// The same, with the `strict` modifier.
    pub const STRICT_LOOP: &str = "__kmpc_taskloop_5";
    /// The task, in a call of any of those four.
    pub const TASK: u32 = 2;
    /// The number of its dependences.
    pub const DEPENDENCE_COUNT: u32 = 3;
    /// The array of them.
    pub const DEPENDENCES: u32 = 4;
}
