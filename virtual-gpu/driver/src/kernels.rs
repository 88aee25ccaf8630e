//! Loading images, and launching their kernels.

use std::ffi::{CStr, c_char, c_int, c_uint, c_void};
use std::slice::from_raw_parts;
use std::sync::{Mutex, PoisonError};

use devicertl_simulator::{Image, Kernel, Shape};
use object::LittleEndian;
use object::elf::FileHeader64;

use crate::export::api;
use crate::mappings;
use crate::program::device;
use crate::status::Status;

const MAX_THREADS_ATTRIBUTE: c_int = 0;
const SHARED_BYTES_ATTRIBUTE: c_int = 1;

/// The keys in `cuLaunchKernel`'s list of extras.
const END: usize = 0;
const BUFFER: usize = 1;
const BUFFER_SIZE: usize = 2;

/// An image, which owns the kernels that have been asked for.
struct Module {
    image: Image,
    #[allow(clippy::vec_box)] // A kernel's address is its handle.
    kernels: Mutex<Vec<Box<Kernel>>>,
}

/// The start of a `CUlaunchConfig`. libomptarget's one attribute matters only to kernel languages.
#[repr(C)]
struct Configuration {
    teams: [u32; 3],
    threads: [u32; 3],
    dynamic_shared_bytes: u32,
}

/// The ELF file at `start`, which ends with its section headers.
unsafe fn elf_at<'a>(start: *const u8) -> &'a [u8] {
    // SAFETY: the caller gives such a file.
    unsafe {
        let header = start.cast::<FileHeader64<LittleEndian>>().read_unaligned();
        let [count, each] =
            [header.e_shnum, header.e_shentsize].map(|n| usize::from(n.get(LittleEndian)));
        from_raw_parts(
            start,
            header.e_shoff.get(LittleEndian) as usize + count * each,
        )
    }
}

/// Packs the arguments of a launch, which come one by one, or already packed among the extras.
unsafe fn pack(
    kernel: &Kernel,
    separate: *const *const u8,
    mut extras: *const [usize; 2],
) -> Vec<u8> {
    // SAFETY: the caller passes these as `cuLaunchKernel` takes them.
    unsafe {
        if !separate.is_null() {
            let mut packed = vec![0; kernel.argument_bytes()];
            for (index, parameter) in kernel.parameters().iter().enumerate() {
                let value = from_raw_parts(*separate.add(index), parameter.size);
                packed[parameter.offset..][..parameter.size].copy_from_slice(value);
            }
            return packed;
        }
        let (mut start, mut length) = (0, 0);
        while !extras.is_null() && *extras.cast::<usize>() != END {
            match *extras {
                [BUFFER, address] => start = address,
                [BUFFER_SIZE, address] => length = *(address as *const usize),
                _ => {}
            }
            extras = extras.add(1);
        }
        if start == 0 {
            Vec::new()
        } else {
            from_raw_parts(start as *const u8, length).to_vec()
        }
    }
}

api! {
    fn cuModuleLoadDataEx(
        module: *mut *mut Module, start: *const u8, _: c_uint, _: *mut c_void, _: *mut c_void,
    ) {
        let image = device()?.load(elf_at(start))?;
        mappings::link_globals(device()?, &image);
        *module = Box::into_raw(Box::new(Module { image, kernels: Mutex::default() }));
    }
    fn cuModuleUnload(module: *mut Module) { drop(Box::from_raw(module)); }
    fn cuModuleGetGlobal_v2(
        start: *mut *mut u8, bytes: *mut usize, module: &Module, name: *const c_char,
    ) {
        let global = module.image.global(&CStr::from_ptr(name).to_string_lossy()).ok_or(Status::NotFound)?;
        (*start, *bytes) = (global.as_ptr().cast(), global.len());
    }
    fn cuModuleGetFunction(handle: *mut *const Kernel, module: &Module, name: *const c_char) {
        let kernel = Box::new(module.image.kernel(&CStr::from_ptr(name).to_string_lossy())?);
        *handle = &raw const *kernel;
        module.kernels.lock().unwrap_or_else(PoisonError::into_inner).push(kernel);
    }

    fn cuFuncGetAttribute(value: *mut u32, attribute: c_int, kernel: &Kernel) {
        *value = match attribute {
            MAX_THREADS_ATTRIBUTE => Shape::MAX_THREADS,
            SHARED_BYTES_ATTRIBUTE => kernel.static_shared_bytes() as u32,
            _ => Err(Status::NotSupported)?,
        };
    }
    // The plugin asks leave to use much dynamic shared memory, which every kernel here has.
    fn cuFuncSetAttribute(_: &Kernel, _: c_int, _: c_int) {}
    fn cuFuncGetParamInfo(kernel: &Kernel, index: usize, offset: *mut usize, size: *mut usize) {
        let parameter = kernel.parameters().get(index).ok_or(Status::InvalidValue)?;
        (*offset, *size) = (parameter.offset, parameter.size);
    }
    fn cuOccupancyMaxPotentialBlockSize(
        teams: *mut u32, threads: *mut u32, _: &Kernel, _: *const c_void, _: usize, _: c_int,
    ) {
        (*teams, *threads) = (devicertl_simulator::Model::MULTIPROCESSORS, Shape::MAX_THREADS);
    }

    fn cuLaunchKernel(
        kernel: &Kernel,
        teams_x: u32, teams_y: u32, teams_z: u32,
        threads_x: u32, threads_y: u32, threads_z: u32,
        dynamic_shared_bytes: u32, _: *mut c_void, separate: *const *const u8, extras: *const [usize; 2],
    ) {
        let (teams, threads) = ([teams_x, teams_y, teams_z], [threads_x, threads_y, threads_z]);
        launch(kernel, &Configuration { teams, threads, dynamic_shared_bytes }, &pack(kernel, separate, extras))?;
    }
    fn cuLaunchKernelEx(
        configuration: &Configuration, kernel: &Kernel, separate: *const *const u8, extras: *const [usize; 2],
    ) {
        launch(kernel, configuration, &pack(kernel, separate, extras))?;
    }
}

/// # Safety
/// As for [`Kernel::launch`].
unsafe fn launch(
    kernel: &Kernel,
    configuration: &Configuration,
    arguments: &[u8],
) -> Result<(), Status> {
    let shape = Shape {
        teams: configuration.teams,
        threads: configuration.threads,
        dynamic_shared_bytes: configuration.dynamic_shared_bytes,
    };
    mappings::link(device()?);
    // SAFETY: as the caller promises.
    Ok(unsafe { kernel.launch(&shape, arguments) }?)
}
