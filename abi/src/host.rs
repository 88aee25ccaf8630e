//! What compiled host code passes to libomptarget and libomp, and how libomptarget reaches CUDA.

use core::ffi::{CStr, c_char, c_void};

use static_assertions::const_assert_eq;

use crate::Release;

/// An array that a program gives by its two ends.
#[repr(C)]
pub struct Range<T>(pub *const T, pub *const T);

impl<T> Range<T> {
    /// The elements.
    ///
    /// # Safety
    /// The two pointers are equal, or are the ends of a live array.
    pub unsafe fn get(&self) -> &[T] {
        if self.0 == self.1 {
            return &[];
        }
        // SAFETY: as the caller promises.
        unsafe { core::slice::from_raw_parts(self.0, self.1.offset_from_unsigned(self.0)) }
    }
}

/// The device code of a program or a shared library: `__tgt_bin_desc`.
#[repr(C)]
pub struct Descriptor {
    /// The length of [`Self::images`].
    pub image_count: i32,
    /// One image for each kind of GPU.
    pub images: *const Image,
    /// The kernels and variables that the images share with the host.
    pub entries: Range<Entry>,
}

/// `__tgt_device_image`.
#[repr(C)]
pub struct Image {
    /// An ELF file, or bitcode.
    pub bytes: Range<u8>,
    /// The same as [`Descriptor::entries`].
    pub entries: Range<Entry>,
}

/// A kernel, a variable or a `requires` directive: LLVM's `offloading::EntryTy`.
#[repr(C)]
pub struct Entry {
    _header: [u32; 3],
    /// What kind of entry it is.
    pub flags: u32,
    /// A variable's address on the host, or the address that stands for a kernel.
    pub address: *const c_void,
    /// Its symbol in the images.
    pub name: *const c_char,
    /// A variable's size, or 0 for a kernel.
    pub bytes: u64,
    /// The clauses of a `requires` directive.
    pub data: u64,
    _auxiliary: usize,
}
const_assert_eq!(size_of::<Entry>(), 56);

impl Entry {
    /// Whether it is the directive `requires unified_shared_memory`.
    pub fn requires_unified_memory(&self) -> bool {
        const REQUIRES: u32 = 0x10;
        const UNIFIED_SHARED_MEMORY: u64 = 0x8;
        self.flags & REQUIRES != 0 && self.data & UNIFIED_SHARED_MEMORY != 0
    }
}

/// The start of a Fortran array's descriptor, as flang lays it out: `CFI_cdesc_t`.
#[repr(C)]
pub struct ArrayDescriptor {
    /// The array's address.
    pub base: usize,
    _element_bytes: usize,
    version: i32,
    _rank_and_type: [u8; 2],
    attribute: u8,
}

impl ArrayDescriptor {
    /// The size of the largest descriptor, of rank 15.
    pub const MOST_BYTES: usize = 400;
    const VERSION: i32 = 20_240_719;

    /// Whether these bytes are the descriptor of an `allocatable` array.
    pub fn is_allocatable(&self) -> bool {
        const ALLOCATABLE: u8 = 2;
        self.version == Self::VERSION && self.attribute == ALLOCATABLE
    }

    /// Whether they are that of an array that is neither `allocatable` nor a `pointer`.
    pub fn is_unchangeable(&self) -> bool {
        self.version == Self::VERSION && self.attribute == 0
    }
}

/// The function that holds a target region, and the region's line, from its kernel's symbol.
pub fn place_of_kernel(symbol: &str) -> Option<(&str, u32)> {
    // Two numbers stand for the file.
    let rest = symbol
        .strip_prefix(crate::symbols::KERNEL_PREFIX)?
        .splitn(3, '_');
    let (function, line) = rest.last()?.rsplit_once("_l")?;
    // A further region on the same line has its count after the line.
    Some((function, line.split('_').next()?.parse().ok()?))
}

/// The arguments of a target region: `__tgt_kernel_arguments`.
#[derive(Clone, Copy)]
#[repr(C)]
pub struct KernelArguments {
    /// See [`Self::version_of`].
    pub version: u32,
    /// The length of each array.
    pub count: u32,
    /// Where each variable starts, or the pointer that is to be attached.
    pub bases: *const usize,
    /// Where the part that is mapped starts.
    pub starts: *const usize,
    /// The bytes that are mapped.
    pub sizes: *const i64,
    /// The bits of [`map_type`].
    pub types: *const u64,
    /// Null, or for each `;name;file;line;column;;`.
    pub names: *const *const c_char,
    /// Null, or for each its user-defined mapper.
    pub mappers: *const usize,
    /// The iterations of the region's loop, or 0.
    pub trip_count: u64,
    /// [`Self::NOWAIT`], and bits for other languages.
    pub flags: u64,
    /// The `num_teams` clause, or 0.
    pub teams: [u32; 3],
    /// The `thread_limit` clause, or 0.
    pub threads: [u32; 3],
    /// Team-shared memory beyond the kernel's own.
    pub dynamic_shared_bytes: u32,
}
const_assert_eq!(size_of::<KernelArguments>(), 104);

impl KernelArguments {
    /// Lets libomptarget return before the kernel ends, and poll for it from the current task.
    pub const NOWAIT: u64 = 1;

    /// The version that a release's compilers write. All have this layout, but from LLVM 23 the
    /// arrays end with an item for the launch environment.
    pub const fn version_of(release: Release) -> u32 {
        match release {
            Release::Llvm22 => 3,
            Release::Llvm23 => 5,
        }
    }

    /// The release whose compilers write this version.
    pub fn release_of(version: u32) -> Option<Release> {
        (Release::ALL.into_iter()).find(|&release| Self::version_of(release) == version)
    }
}

/// The device number that stands for the default device.
pub const DEFAULT_DEVICE: i64 = -1;

/// The bits of a map type.
pub mod map_type {
    /// Copy to the device, if the data is not present.
    pub const TO: u64 = 0x1;
    /// Copy to the host, if the last reference ends.
    pub const FROM: u64 = 0x2;
    /// Copy whether or not the data is present.
    pub const ALWAYS: u64 = 0x4;
    /// End the mapping, whatever its reference count.
    pub const DELETE: u64 = 0x8;
    /// Map what a pointer points to, and attach the pointer.
    pub const POINTER_AND_OBJECT: u64 = 0x10;
    /// It is one of the kernel's parameters.
    pub const PARAMETER: u64 = 0x20;
    /// A private copy, which is never present.
    pub const PRIVATE: u64 = 0x80;
    /// A value that is passed as it is.
    pub const LITERAL: u64 = 0x100;
    /// No clause names it.
    pub const IMPLICIT: u64 = 0x200;
    /// Attach a pointer, and map nothing.
    pub const ATTACH: u64 = 0x4000;
    /// The entry describes a strided section, and is not the data.
    pub const NON_CONTIGUOUS: u64 = 0x1000_0000_0000;
    /// The position, from 1, of the structure that this is a member of.
    pub const MEMBER_OF: u64 = 0xffff << 48;
}

/// A task's body, or its destructors. It takes libomp's number for the thread.
pub type TaskRoutine = unsafe extern "C" fn(i32, *mut Task) -> i32;

/// `kmp_task_t`. The task's private variables follow it.
#[repr(C)]
pub struct Task {
    /// The addresses of its shared variables.
    pub shareds: *mut c_void,
    /// Its body.
    pub routine: TaskRoutine,
    /// Where an untied task resumes.
    pub part: i32,
    /// Set if the task has the flag [`Self::HAS_DESTRUCTORS`].
    pub destructors: Option<TaskRoutine>,
    /// Its priority, if it has one.
    pub priority: usize,
}
const_assert_eq!(size_of::<Task>(), 40);

impl Task {
    /// The flag of a task that stays on one thread.
    pub const TIED: i32 = 0x1;
    /// The flag of a task whose private variables must be destroyed.
    pub const HAS_DESTRUCTORS: i32 = 0x8;
}

/// An item of a `depend` clause: `kmp_depend_info`.
#[derive(Clone, Copy)]
#[repr(C)]
pub struct Dependence {
    /// What it names.
    pub address: usize,
    /// The size of that, which libomp ignores.
    pub bytes: usize,
    /// The type of dependence.
    pub kind: u8,
}
const_assert_eq!(size_of::<Dependence>(), 24);

impl Dependence {
    /// The kind `in`.
    pub const IN: u8 = 0x1;
    /// The kinds `out` and `inout`.
    pub const INOUT: u8 = 0x3;
    /// The address that stands for `omp_all_memory`.
    pub const ALL_MEMORY: usize = usize::MAX;
}

/// Gives a macro the entry points that the launch library stands in front of, with their types.
#[macro_export]
macro_rules! wrapped_entry_points {
    ($then:ident) => {
        $then! {
            __tgt_register_lib(descriptor: *const Descriptor);
            __tgt_target_kernel(
                ident: *const Ident, device: i64, teams: i32, threads: i32, region: usize,
                arguments: *mut KernelArguments
            ) -> i32;
            __tgt_target_data_begin_mapper(
                ident: *const Ident, device: i64, count: u32, bases: *const usize,
                starts: *const usize, sizes: *const i64, types: *const u64,
                names: *const *const c_char, mappers: *const usize
            );
            __tgt_target_data_end_mapper(
                ident: *const Ident, device: i64, count: u32, bases: *const usize,
                starts: *const usize, sizes: *const i64, types: *const u64,
                names: *const *const c_char, mappers: *const usize
            );
            __tgt_target_data_update_mapper(
                ident: *const Ident, device: i64, count: u32, bases: *const usize,
                starts: *const usize, sizes: *const i64, types: *const u64,
                names: *const *const c_char, mappers: *const usize
            );
            // These three have four more parameters, which libomptarget ignores.
            __tgt_target_data_begin_nowait_mapper(
                ident: *const Ident, device: i64, count: u32, bases: *const usize,
                starts: *const usize, sizes: *const i64, types: *const u64,
                names: *const *const c_char, mappers: *const usize
            );
            __tgt_target_data_end_nowait_mapper(
                ident: *const Ident, device: i64, count: u32, bases: *const usize,
                starts: *const usize, sizes: *const i64, types: *const u64,
                names: *const *const c_char, mappers: *const usize
            );
            __tgt_target_data_update_nowait_mapper(
                ident: *const Ident, device: i64, count: u32, bases: *const usize,
                starts: *const usize, sizes: *const i64, types: *const u64,
                names: *const *const c_char, mappers: *const usize
            );
            __kmpc_omp_target_task_alloc(
                ident: *const Ident, thread: i32, flags: i32, task_bytes: usize,
                shared_bytes: usize, routine: TaskRoutine, device: i64
            ) -> *mut Task;
            __kmpc_omp_task(ident: *const Ident, thread: i32, task: *mut Task) -> i32;
            __kmpc_omp_task_with_deps(
                ident: *const Ident, thread: i32, task: *mut Task, count: i32,
                list: *mut Dependence, unaliased_count: i32, unaliased: *mut Dependence
            ) -> i32;
            __kmpc_omp_wait_deps(
                ident: *const Ident, thread: i32, count: i32, list: *mut Dependence,
                unaliased_count: i32, unaliased: *mut Dependence
            );
            __kmpc_omp_taskwait_deps_51(
                ident: *const Ident, thread: i32, count: i32, list: *mut Dependence,
                unaliased_count: i32, unaliased: *mut Dependence, nowait: i32
            );
            __kmpc_omp_taskwait(ident: *const Ident, thread: i32) -> i32;
            __kmpc_end_taskgroup(ident: *const Ident, thread: i32);
            __kmpc_barrier(ident: *const Ident, thread: i32);
            __kmpc_copyprivate(
                ident: *const Ident, thread: i32, bytes: usize, data: usize, copy: usize,
                is_source: i32
            );
            omp_init_allocator(space: usize, count: i32, traits: *const Trait) -> u64;
            omp_init_allocator_(space: &usize, count: &i32, traits: *const Trait) -> u64;
            omp_destroy_allocator(allocator: u64);
        }
    };
}

macro_rules! names {
    ($($name:ident $parameters:tt $(-> $result:ty)?;)*) => { &[$(stringify!($name)),*] };
}

/// The names in [`wrapped_entry_points`], each of which a link needs a `--wrap` for.
pub const WRAPPED: &[&str] = wrapped_entry_points!(names);

/// Entry points that wait for tasks, or order them. A call that the launch library does not see
/// could not wait for a region that is queued on a device.
pub const ORDERING_ENTRY_POINTS: &[&CStr] = &[
    c"__kmpc_omp_task_with_deps",
    c"__kmpc_omp_wait_deps",
    c"__kmpc_omp_taskwait_deps_51",
    c"__kmpc_omp_taskwait",
    c"__kmpc_end_taskgroup",
    c"__kmpc_barrier",
    c"__kmpc_copyprivate",
    c"__tgt_interop_init",
    c"__tgt_interop_get",
    c"omp_target_memcpy_async",
    c"omp_target_memcpy_rect_async",
    c"omp_target_memset_async",
    c"GOMP_barrier",
    c"GOMP_loop_end",
    c"GOMP_sections_end",
    c"GOMP_task",
    c"GOMP_taskgroup_end",
    c"GOMP_taskwait",
    c"GOMP_taskwait_depend",
];

/// The name under which libomptarget loads the CUDA driver.
pub const CUDA_DRIVER: &CStr = c"libcuda.so";

/// The driver's functions, in the order of the table in which libomptarget keeps their addresses.
/// Each release has only one of the two that launch a kernel.
pub const CUDA_TABLE: &str = "\
    cuInit cuCtxGetDevice cuDeviceGet cuDeviceGetAttribute cuDeviceGetCount cuFuncGetAttribute \
    cuFuncSetAttribute cuDeviceGetName cuDeviceGetUuid cuDeviceTotalMem_v2 cuDriverGetVersion \
    cuGetErrorString cuLaunchKernel cuLaunchKernelEx cuLaunchHostFunc cuMemAlloc_v2 \
    cuMemAllocHost_v2 cuMemAllocManaged cuMemAllocAsync cuMemcpyDtoDAsync_v2 cuMemcpyDtoH_v2 cuMemcpyDtoHAsync_v2 \
    cuMemcpyHtoD_v2 cuMemcpyHtoDAsync_v2 cuMemsetD8Async cuMemsetD16Async cuMemsetD32Async \
    cuMemsetD2D8Async cuMemsetD2D16Async cuMemsetD2D32Async cuMemFree_v2 cuMemFreeHost \
    cuMemFreeAsync cuModuleGetFunction cuModuleGetGlobal_v2 cuModuleUnload cuStreamCreate \
    cuStreamDestroy_v2 cuStreamSynchronize cuStreamQuery cuStreamAddCallback cuCtxSetCurrent \
    cuDevicePrimaryCtxRelease_v2 cuDevicePrimaryCtxGetState cuDevicePrimaryCtxSetFlags_v2 \
    cuDevicePrimaryCtxRetain cuModuleLoadDataEx cuOccupancyMaxPotentialBlockSize \
    cuFuncGetParamInfo cuDeviceCanAccessPeer cuCtxEnablePeerAccess cuMemcpyPeerAsync \
    cuCtxGetLimit cuCtxSetLimit cuEventCreate cuEventRecord cuEventQuery cuStreamWaitEvent \
    cuEventSynchronize cuEventDestroy";

/// The variable that gives the size of the largest block that libomptarget keeps for reuse.
pub const POOL_THRESHOLD_VARIABLE: &CStr = c"LIBOMPTARGET_MEMORY_MANAGER_THRESHOLD";
/// The variable that gives the size of a GPU thread's stack.
pub const STACK_SIZE_VARIABLE: &CStr = c"LIBOMPTARGET_STACK_SIZE";
