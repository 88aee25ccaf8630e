//! The images and kernels that libomptarget has loaded.

use alloc::boxed::Box;
use alloc::collections::BTreeMap;
use alloc::ffi::CString;
use alloc::string::String;
use alloc::vec::Vec;

use devicertl_abi::launch_hint::LaunchHint;
use devicertl_abi::symbols::{HOST_ALLOCATORS, UNKNOWN_STACK_SUFFIX};
use spin::Once;

use super::gpu::Gpu;
use super::shape::{Facts, Shape};
use super::{cubin, stack};
use crate::allocators::Table;
use crate::construct::Construct;
use crate::cuda::{self, Address, Function, Result};
use crate::settings::settings;
use crate::system::Mutex;

static MODULES: Mutex<Vec<&'static Module>> = Mutex::new(Vec::new());
static KERNELS: Mutex<BTreeMap<Function, &'static Kernel>> = Mutex::new(BTreeMap::new());

/// An image on one GPU.
pub struct Module {
    handle: cuda::Module,
    pub gpu: &'static Gpu,
    recursive_kernels: Vec<Vec<u8>>,
    allocators: Option<Table>,
}

fn variable(module: cuda::Module, name: String) -> Option<Address> {
    let (name, mut address) = (CString::new(name).ok()?, 0);
    // SAFETY: the name is a C string.
    unsafe { cuda::cuModuleGetGlobal_v2(&mut address, &mut 0, module, name.as_ptr()) }.ok()?;
    Some(address)
}

impl Module {
    /// # Safety
    /// The driver has loaded `image` as `handle`.
    pub unsafe fn add(handle: cuda::Module, gpu: &'static Gpu, image: *const u8) {
        let module = Self {
            handle,
            gpu,
            // SAFETY: libomptarget gives the driver whole ELF files.
            recursive_kernels: unsafe { cubin::kernels_with_unknown_stack(image) }
                .unwrap_or_default(),
            allocators: variable(handle, HOST_ALLOCATORS.into()).map(Table::at),
        };
        MODULES.lock().push(Box::leak(Box::new(module)));
    }

    /// The address of the variable with this symbol.
    pub fn variable(&self, name: String) -> Option<Address> {
        variable(self.handle, name)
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
            || (self
                .module
                .variable(self.name.clone() + UNKNOWN_STACK_SUFFIX))
            .is_some()
    }

    /// The teams and threads for the current construct, unless libomptarget's choice stands.
    pub fn shape(&self) -> Option<Shape> {
        let arguments = Construct::current()?.arguments;
        if arguments.teams[0] != 0 || arguments.threads[0] != 0 || settings().has_shape {
            return None;
        }
        let facts = self.shapes.call_once(|| {
            let hint = self
                .module
                .variable(self.name.clone() + LaunchHint::SUFFIX)?;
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
