//! Virtual GPUs, which run in this process.

use std::mem::MaybeUninit;
use std::ptr::{self, NonNull};

use devicertl_image::Image;
use devicertl_simulator::{self as simulator, Direction, Model, Settings};

use super::interface::{
    Backend, Commands, Found, Function, Loaded, Marker, Place, Side, Size, Stop,
};
use crate::{DeviceInfo, Error, Result};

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

    unsafe fn copy(&self, to: Side, from: Side, bytes: usize) -> Result<()> {
        let direction = match (to.0, from.0) {
            (Place::Device, Place::Host) => Direction::ToDevice,
            (Place::Host, Place::Device) => Direction::ToHost,
            (Place::Device, Place::Device) => Direction::WithinDevice,
            (Place::Host, Place::Host) => {
                // SAFETY: as the caller promises.
                unsafe { at(to.1).copy_from(at(from.1), bytes) };
                return Ok(());
            }
        };
        // SAFETY: as the caller promises.
        unsafe { self.copy(direction, at(to.1), at(from.1), bytes) }.map_err(refusal)
    }

    fn queue(&'static self) -> Result<Box<dyn Commands>> {
        Ok(Box::new(Eager {
            device: self,
            stop: None,
        }))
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

    fn kernel(&self, name: &str) -> Result<Function> {
        Ok(Box::new(self.kernel(name).map_err(refusal)?))
    }
}

/// A queue that does its work at once. Like a GPU's, it tells of a fault only when it is waited for.
struct Eager {
    device: &'static simulator::Device,
    stop: Option<String>,
}

impl Commands for Eager {
    unsafe fn launch(
        &mut self,
        kernel: &Function,
        size: Size,
        words: &[MaybeUninit<u64>],
    ) -> Result<()> {
        let kernel: &simulator::Kernel = kernel
            .downcast_ref()
            .expect("it is a kernel of this device");
        let shape = simulator::Shape {
            teams: size.teams,
            threads: size.threads,
            dynamic_shared_bytes: size.shared_bytes,
        };
        let findings = self.device.findings();
        // SAFETY: as the caller promises. The simulator only copies the bytes, padding and all.
        let ran = unsafe {
            kernel.launch(
                &shape,
                std::slice::from_raw_parts(words.as_ptr().cast(), size_of_val(words)),
            )
        };
        let reason = match ran {
            Ok(()) if self.device.findings() == findings => return Ok(()),
            Ok(()) => "the checker has found a mistake, and written it to standard error".into(),
            Err(simulator::Error::Fault(fault)) => fault.to_string(),
            Err(error) => return Err(refusal(error)),
        };
        self.stop.get_or_insert(reason);
        Ok(())
    }

    unsafe fn copy(&mut self, to: Side, from: Side, bytes: usize) -> Result<()> {
        // SAFETY: as the caller promises.
        unsafe { Backend::copy(self.device, to, from, bytes) }
    }

    unsafe fn fill(&mut self, to: Side, pattern: &[MaybeUninit<u8>], bytes: usize) -> Result<()> {
        let (mut from, mut done) = ((Place::Host, pattern.as_ptr().expose_provenance()), 0);
        while done < bytes {
            let part = done.max(pattern.len()).min(bytes - done);
            // SAFETY: as the caller promises. After the pattern, it copies what it has filled.
            unsafe { self.copy((to.0, to.1 + done), from, part)? };
            (from, done) = (to, done + part);
        }
        Ok(())
    }

    fn record(&mut self) -> Result<Box<dyn Marker>> {
        Ok(Box::new(Passed(self.stop.clone())))
    }

    fn follow(&mut self, _: &dyn Marker) -> Result<()> {
        Ok(())
    }

    fn wait(&mut self) -> Option<Stop> {
        self.stop.take().map(|reason| Stop {
            reason,
            spoils_device: false,
        })
    }
}

/// A marker, with what stopped the work before it.
struct Passed(Option<String>);

impl Marker for Passed {
    fn is_passed(&self, _: bool) -> Result<bool> {
        self.0
            .clone()
            .map_or(Ok(true), |reason| Err(Error::Driver(reason)))
    }
}
