//! Virtual GPUs, which run in this process.

use std::mem::MaybeUninit;
use std::ptr::{self, NonNull};

use devicertl_image::Image;
use devicertl_simulator::{self as simulator, Model, Settings};

use super::interface::{Backend, Found, Loaded, Outcome, Place};
use crate::{DeviceInfo, Error, Result, Shape};

/// Starts a virtual GPU.
pub fn virtual_gpu(model: Model) -> Result<Found> {
    let device =
        simulator::Device::new(model, Settings::from_env().map_err(refusal)?).map_err(refusal)?;
    let code = if model.is_lockstep() {
        "AMDGPU"
    } else {
        "NVPTX"
    };
    let info = DeviceInfo {
        index: None,
        uid: model.name().into(),
        name: format!("Virtual GPU for {code} code"),
        vendor: "devicertl".into(),
        arch: model.name().into(),
        memory_bytes: device.memory_bytes() as u64,
        warp_width: model.width(),
        compute_units: Model::MULTIPROCESSORS,
    };
    Ok((info, Box::new(device)))
}

fn refusal(error: simulator::Error) -> Error {
    Error::Driver(error.to_string())
}

fn at(address: usize) -> *mut u8 {
    ptr::with_exposed_provenance_mut(address)
}

impl Backend for simulator::Device {
    fn allocate(&self, bytes: usize, place: Place) -> Result<Option<usize>> {
        let memory = match place {
            Place::Device => self.allocate(bytes),
            Place::Host => self.allocate_host(bytes),
        };
        match memory {
            Ok(start) => Ok(Some(start.expose_provenance().get())),
            Err(simulator::Error::OutOfMemory(_)) => Ok(None),
            Err(error) => Err(refusal(error)),
        }
    }

    unsafe fn free(&self, address: usize) {
        let start = NonNull::new(at(address)).expect("no allocation is null");
        self.free(start).expect("it was allocated here");
    }

    unsafe fn zero(&self, address: usize, bytes: usize) -> Result<()> {
        // SAFETY: as the caller promises; the host can address all of this device's memory.
        unsafe { at(address).write_bytes(0, bytes) };
        Ok(())
    }

    unsafe fn write(&self, to: usize, from: *const u8, bytes: usize) -> Result<()> {
        // SAFETY: likewise.
        unsafe { at(to).copy_from_nonoverlapping(from, bytes) };
        Ok(())
    }

    unsafe fn read(&self, to: *mut u8, from: usize, bytes: usize) -> Result<()> {
        // SAFETY: likewise.
        unsafe { at(from).copy_to_nonoverlapping(to, bytes) };
        Ok(())
    }

    fn load(&'static self, image: &Image<'static>) -> Result<Box<dyn Loaded>> {
        Ok(Box::new(
            simulator::Device::load(self, image.code).map_err(refusal)?,
        ))
    }
}

impl Loaded for simulator::Image {
    fn variable(&self, name: &str) -> Result<usize> {
        let variable = self
            .global(name)
            .ok_or_else(|| Error::Driver(format!("the image lacks `{name}`")))?;
        Ok(variable.cast::<u8>().expose_provenance().get())
    }

    unsafe fn launch(
        &self,
        kernel: &str,
        shape: Shape,
        words: &[MaybeUninit<u64>],
    ) -> Result<Outcome> {
        let shape = simulator::Shape {
            teams: [shape.teams as u32, 1, 1],
            threads: [shape.threads as u32, 1, 1],
            dynamic_shared_bytes: 0,
        };
        let kernel = self.kernel(kernel).map_err(refusal)?;
        // SAFETY: as the caller promises. The simulator only copies the bytes, padding and all.
        match unsafe {
            kernel.launch(
                &shape,
                std::slice::from_raw_parts(words.as_ptr().cast(), size_of_val(words)),
            )
        } {
            Ok(()) => Ok(Outcome::Ended),
            Err(simulator::Error::Fault(fault)) => Ok(Outcome::Stopped {
                reason: fault.to_string(),
                spoils_device: false,
            }),
            Err(error) => Err(refusal(error)),
        }
    }
}
