//! The images and kernels that libomptarget has loaded.

use alloc::boxed::Box;
use alloc::collections::BTreeMap;
use alloc::ffi::CString;
use alloc::string::String;
use alloc::vec::Vec;

use devicertl_abi::launch_hint::LaunchHint;
use devicertl_abi::parameter_uses::{self, Use};
use devicertl_abi::symbols::{
    HOST_ALLOCATORS, KERNEL_PREFIX, UNKNOWN_STACK_SUFFIX, UNKNOWN_STACKS,
};
use spin::Once;

use super::gpu::Gpu;
use super::shape::{Facts, Shape};
use super::{cubin, stack, wait};
use crate::allocators::Table;
use crate::construct::Construct;
use crate::cuda::{self, Address, Function, Result};
use crate::settings::settings;
use crate::system::Mutex;

static MODULES: Mutex<Vec<&'static Module>> = Mutex::new(Vec::new());
static KERNELS: Mutex<BTreeMap<Function, &'static Kernel>> = Mutex::new(BTreeMap::new());
/// The kernels that have been launched, by region and OpenMP's device number.
static REGIONS: Mutex<BTreeMap<(usize, i32), &'static Kernel>> = Mutex::new(BTreeMap::new());

/// An image on one GPU.
pub struct Module {
    handle: cuda::Module,
    pub gpu: &'static Gpu,
    recursive_kernels: Vec<Vec<u8>>,
    allocators: Option<Table>,
}

/// The address and size of an image's variable.
fn variable(module: cuda::Module, name: String) -> Option<(Address, usize)> {
    let (name, mut address, mut bytes) = (CString::new(name).ok()?, 0, 0);
    // SAFETY: the name is a C string.
    unsafe { cuda::cuModuleGetGlobal_v2(&mut address, &mut bytes, module, name.as_ptr()) }.ok()?;
    Some((address, bytes))
}

/// New code may lie where unloaded code did.
pub fn forget_regions() {
    REGIONS.lock().clear();
}

impl Module {
    /// # Safety
    /// The driver has loaded `image` as `handle`.
    pub unsafe fn add(handle: cuda::Module, gpu: &'static Gpu, image: *const u8) {
        // SAFETY: libomptarget gives the driver whole ELF files.
        let facts = unsafe { cubin::read(image) };
        if facts.as_ref().is_none_or(|it| it.may_print) {
            wait::expect_output();
        }
        let module = Self {
            handle,
            gpu,
            recursive_kernels: facts.map(|it| it.recursive_kernels).unwrap_or_default(),
            allocators: variable(handle, HOST_ALLOCATORS.into()).map(|(start, _)| Table::at(start)),
        };
        MODULES.lock().push(Box::leak(Box::new(module)));
    }
}

/// A kernel on one GPU.
pub struct Kernel {
    pub function: Function,
    pub module: &'static Module,
    pub name: String,
    /// From its first launch on: the size of its stack, if nothing bounds its need.
    pub stack_bytes: Once<Option<usize>>,
    /// From its first launch on: what its shapes follow from, if they are ours to choose.
    shapes: Once<Option<Facts>>,
    uses: Once<Vec<Use>>,
}

impl Kernel {
    pub fn add(function: Function, module: cuda::Module, name: String) {
        let module = MODULES
            .lock()
            .iter()
            .copied()
            .rfind(|it| it.handle == module);
        if let Some(module) = module {
            let stack_bytes = Once::new();
            let kernel = Self {
                function,
                module,
                name,
                stack_bytes,
                shapes: Once::new(),
                uses: Once::new(),
            };
            KERNELS.lock().insert(function, Box::leak(Box::new(kernel)));
        }
    }

    pub fn find(function: Function) -> Option<&'static Self> {
        KERNELS.lock().get(&function).copied()
    }

    /// Whether the linker, or the pass, found no bound on its stack.
    fn has_unknown_stack(&self) -> bool {
        let recursive = &self.module.recursive_kernels;
        recursive.iter().any(|name| name == self.name.as_bytes())
            || self.variable(UNKNOWN_STACK_SUFFIX).is_some()
            || variable(self.module.handle, UNKNOWN_STACKS.into()).is_some()
    }

    /// The address and size of the variable that the pass has named after the kernel.
    fn variable(&self, suffix: &str) -> Option<(Address, usize)> {
        variable(self.module.handle, self.name.clone() + suffix)
    }

    /// The contents of that variable.
    fn constant(&self, suffix: &str) -> Option<Vec<u8>> {
        let (address, bytes) = self.variable(suffix)?;
        let mut contents = alloc::vec![0; bytes];
        // SAFETY: the vector is as long as the variable.
        unsafe { cuda::cuMemcpyDtoH_v2(contents.as_mut_ptr(), address, bytes) }.ok()?;
        Some(contents)
    }

    pub fn of_region(region: usize, device: i32) -> Option<&'static Self> {
        REGIONS.lock().get(&(region, device)).copied()
    }

    /// What it does with each parameter, if the pass has said and the kernel has been launched.
    pub fn uses(&self) -> &[Use] {
        self.uses.get().map_or(&[], Vec::as_slice)
    }

    /// The construct that is launching it. An image's constructors are launched inside another's.
    pub fn construct(&self) -> Option<Construct> {
        Construct::current().filter(|_| self.name.starts_with(KERNEL_PREFIX))
    }

    /// Reads [`Self::uses`] at the first launch, for the later ones of the current construct.
    pub fn learn_uses(&'static self) {
        self.uses.call_once(|| {
            let bytes = self.constant(parameter_uses::SUFFIX).unwrap_or_default();
            bytes.into_iter().map(Use).collect()
        });
        let construct = self.construct();
        if let Some(key) = construct.and_then(|it| Some((it.region, it.device_number()?))) {
            REGIONS.lock().insert(key, self);
        }
    }

    /// The teams and threads for the current construct, unless libomptarget's choice stands.
    pub fn shape(&self) -> Option<Shape> {
        let arguments = Construct::current()?.arguments;
        if arguments.teams[0] != 0 || arguments.threads[0] != 0 || settings().has_shape {
            return None;
        }
        let facts = self.shapes.call_once(|| {
            let (hint, _) = self.variable(LaunchHint::SUFFIX)?;
            // The virtual GPU has no occupancy to tell, and no use for a shape.
            Facts::ask(self.module.gpu.device, self.function, hint).ok()
        });
        facts.as_ref()?.shape(arguments.trip_count)
    }

    /// Gives the device what the kernel needs, ahead of its launch on `stream`.
    pub fn prepare(&self, stream: cuda::Stream) -> Result {
        if !self.stack_bytes.is_completed() {
            let provide = || stack::provide(self.module.gpu, self.function);
            let bytes = self.has_unknown_stack().then(provide).transpose()?;
            self.stack_bytes.call_once(|| bytes);
        }
        (self.module.allocators.as_ref()).map_or(Ok(()), |table| table.update(stream))
    }
}
