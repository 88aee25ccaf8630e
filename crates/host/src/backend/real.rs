//! Real GPUs, through liboffload.

use std::ffi::CString;
use std::sync::Arc;

use devicertl_image::Image;
use devicertl_kernel::abi::STACK_PROPERTY;
use devicertl_simulator::Model;

use super::drivers::{self, Cuda};
use super::interface::{Backend, Commands, Found, Function, Loaded, Place, Side};
use super::liboffload::constants::*;
use super::liboffload::{Handle, Offload, program_lists};
use super::real_queue::{GpuQueue, Route};
use crate::info::tidy_uid;
use crate::{DeviceInfo, Error, Result};

struct Gpu {
    route: Route,
    cuda: Option<Arc<Cuda>>,
}

/// This machine's GPUs, of which there is at least one.
pub fn gpus() -> Result<Vec<Found>> {
    // Asking the drivers first spares a machine without a GPU from loading LLVM, or having it.
    let (cuda, amd) = (Cuda::start().map(Arc::new), drivers::find_amd());
    let no_gpu = || {
        let nvidia = cuda
            .as_ref()
            .err()
            .map_or("NVIDIA's driver offers none", String::as_str);
        let amd = amd
            .as_ref()
            .err()
            .map_or("AMD's driver offers none", String::as_str);
        Error::NoGpu {
            reason: format!("{nvidia}, and {amd}"),
        }
    };
    if cuda.is_err() && amd.is_err() {
        return Err(no_gpu());
    }
    let offload = Offload::start()?;
    let devices = offload.devices()?;
    let of_kind = |wanted| {
        devices
            .iter()
            .filter(move |(_, kind)| *kind == wanted)
            .map(|(device, _)| *device)
    };
    let host = of_kind(BACKEND_HOST)
        .next_back()
        .ok_or(Error::Driver("liboffload has no host device".into()))?;

    let mut gpus = Vec::new();
    for &(device, kind) in &devices {
        let name = || offload.text(device, DEVICE_PRODUCT_NAME);
        let (vendor, arch, cuda) = match (kind, &cuda) {
            (BACKEND_CUDA, Ok(cuda)) => {
                let index = of_kind(kind)
                    .take_while(|&earlier| earlier != device)
                    .count();
                let arch = cuda.arch(index).map_err(Error::Driver)?;
                (
                    "NVIDIA",
                    stand_in_for(&name()?).unwrap_or(arch),
                    Some(cuda.clone()),
                )
            }
            (BACKEND_AMDGPU, _) => ("AMD", offload.text(device, DEVICE_NAME)?, None),
            _ => continue,
        };
        let info = DeviceInfo {
            index: Some(gpus.len()),
            uid: tidy_uid(&offload.text(device, DEVICE_UID)?).into(),
            name: name()?,
            vendor: vendor.into(),
            memory_bytes: offload.get(Offload::device_info, device, DEVICE_MEMORY_BYTES)?,
            // Vega and CDNA have wavefronts of 64; code for RDNA is compiled for 32.
            warp_width: if arch.starts_with("gfx9") || arch == Model::Amd64.name() {
                64
            } else {
                32
            },
            compute_units: offload.get(Offload::device_info, device, DEVICE_COMPUTE_UNITS)?,
            arch,
        };
        let gpu = Gpu {
            route: Route {
                offload,
                device,
                host,
            },
            cuda,
        };
        gpus.push((info, Box::new(gpu) as Box<dyn Backend>));
    }
    if gpus.is_empty() {
        Err(no_gpu())
    } else {
        Ok(gpus)
    }
}

/// In an OpenMP program that was built for the virtual GPU, that stands in for NVIDIA's driver.
fn stand_in_for(device_name: &str) -> Option<String> {
    let mut models = Model::ALL.into_iter().map(Model::name);
    models
        .find(|model| device_name.ends_with(&format!("({model})")))
        .map(Into::into)
}

impl Backend for Gpu {
    fn allocate(&self, bytes: usize, place: Place) -> Result<Option<usize>> {
        let kind = match place {
            Place::Device => MEMORY_DEVICE,
            Place::Host => MEMORY_HOST,
        };
        let mut address = 0;
        // SAFETY: the device lives as long as the process.
        match unsafe {
            self.route
                .offload
                .allocate(self.route.device, kind, bytes, &mut address)
        } {
            Ok(()) => Ok(Some(address)),
            // liboffload has no code for this; it passes on the words of the driver.
            Err(Error::Driver(words))
                if words.to_lowercase().replace('_', " ").contains("out of") =>
            {
                Ok(None)
            }
            Err(error) => Err(error),
        }
    }

    unsafe fn free(&self, address: usize) {
        // SAFETY: as the caller promises. Only a lost device refuses, and its memory is gone.
        _ = unsafe { self.route.offload.free(address) };
    }

    unsafe fn copy(&self, to: Side, from: Side, bytes: usize) -> Result<()> {
        // SAFETY: as the caller promises.
        unsafe { self.route.copy(Handle::NULL, to, from, bytes) }
    }

    fn queue(&'static self) -> Result<Box<dyn Commands>> {
        Ok(Box::new(GpuQueue::new(self.route)?))
    }

    fn load(&'static self, image: &Image<'static>) -> Result<Box<dyn Loaded>> {
        let (mut handle, turn) = (Handle::NULL, program_lists());
        // SAFETY: the image is a slice.
        unsafe {
            self.route.offload.create_program(
                self.route.device,
                image.code.as_ptr(),
                image.code.len(),
                &mut handle,
            )?
        };
        drop(turn);
        let program = GpuProgram { gpu: self, handle };
        // liboffload's AMD plugin provides for such kernels by itself.
        let stack = image
            .properties
            .get(STACK_PROPERTY)
            .and_then(|bytes| bytes.parse().ok());
        if let (Some(cuda), Some(bytes)) = (&self.cuda, stack) {
            cuda.reserve_stack(bytes).map_err(Error::Driver)?;
        }
        Ok(Box::new(program))
    }
}

struct GpuProgram {
    gpu: &'static Gpu,
    handle: Handle,
}

impl GpuProgram {
    fn symbol(&self, name: &str, kind: u32) -> Result<Handle> {
        let name = CString::new(name).expect("a symbol has no NUL");
        let (mut symbol, _turn) = (Handle::NULL, program_lists());
        // SAFETY: the program is loaded, and the name is a C string.
        unsafe {
            self.gpu
                .route
                .offload
                .symbol(self.handle, name.as_ptr(), kind, &mut symbol)?
        };
        Ok(symbol)
    }
}

impl Loaded for GpuProgram {
    fn variable(&self, name: &str) -> Result<usize> {
        let symbol = self.symbol(name, SYMBOL_VARIABLE)?;
        self.gpu
            .route
            .offload
            .get(Offload::symbol_info, symbol, VARIABLE_ADDRESS)
    }

    fn kernel(&self, name: &str) -> Result<Function> {
        Ok(Box::new(self.symbol(name, SYMBOL_KERNEL)?))
    }
}

impl Drop for GpuProgram {
    fn drop(&mut self) {
        let _turn = program_lists();
        // SAFETY: a queue keeps the program until its kernels are over. Only a lost device refuses.
        _ = unsafe { self.gpu.route.offload.destroy_program(self.handle) };
    }
}
