//! The handles through which a host uses an image and launches its kernels.

use std::ptr::NonNull;
use std::sync::Arc;

use devicertl_abi::environment::Mode;
use devicertl_virtual_abi::{DESCRIPTION_SUFFIX, ENTRY_SUFFIX};

use crate::checks::object::Kind;
use crate::error::Error;
use crate::scheduler::run;
use crate::services::packets::Packets;
use crate::state::image::Loaded;
use crate::state::launch::Launch;
use crate::state::memory::{Region, lock};
use crate::state::shape::Shape;

/// The kernel that runs the constructors of an image's global variables.
const CONSTRUCTORS: &str = "nvptx$device$init";

/// Code and variables on a device. They are unloaded with the last clone and kernel.
#[derive(Clone)]
pub struct Image(pub(crate) Arc<Loaded>);

/// Where one of a kernel's arguments lies among the packed ones.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub struct Parameter {
    /// Its first byte.
    pub offset: usize,
    /// Its number of bytes.
    pub size: usize,
}

/// A function that can be launched.
#[derive(Clone)]
pub struct Kernel {
    image: Image,
    name: String,
    entry: usize,
    mode: Mode,
    shared_bytes: u32,
    parameters: Vec<Parameter>,
}

impl Image {
    /// The variable of this name.
    pub fn global(&self, name: &str) -> Option<NonNull<[u8]>> {
        let place = self.0.symbols.get(name)?;
        Some(NonNull::slice_from_raw_parts(
            NonNull::new(place.start as *mut u8)?,
            place.length,
        ))
    }

    /// The kernel of this name.
    pub fn kernel(&self, name: &str) -> Result<Kernel, Error> {
        let find = |suffix| self.0.symbols.get(&format!("{name}{suffix}"));
        let (entry, description) = (find(ENTRY_SUFFIX).zip(find(DESCRIPTION_SUFFIX)))
            .ok_or_else(|| Error::NoKernel(name.into()))?;
        let count = description.length / size_of::<u32>();
        // SAFETY: a description is an array of `u32` that nothing writes.
        let numbers = unsafe { std::slice::from_raw_parts(description.start as *const u32, count) };
        let parameter = |pair: &[u32]| Parameter {
            offset: pair[0] as usize,
            size: pair[1] as usize,
        };
        Ok(Kernel {
            image: self.clone(),
            name: name.into(),
            entry: entry.start,
            mode: Mode(numbers[0] as u8),
            shared_bytes: numbers[1],
            parameters: numbers[2..].chunks(2).map(parameter).collect(),
        })
    }
}

impl Kernel {
    /// Runs the kernel to its end. `arguments` are laid out as [`Kernel::parameters`] says.
    ///
    /// # Safety
    /// The arguments must be valid for the kernel, and the kernel sound: it runs in this process.
    pub unsafe fn launch(&self, shape: &Shape, arguments: &[u8]) -> Result<(), Error> {
        shape
            .check(self.shared_bytes, self.image.0.device.model)
            .map_err(Error::BadLaunch)?;
        if arguments.len() < self.argument_bytes() {
            let (needed, given) = (self.argument_bytes(), arguments.len());
            return Err(Error::BadLaunch(format!(
                "it takes {needed} bytes of arguments, not {given}"
            )));
        }
        let image = &*self.image.0;
        let block = image
            .device
            .memory
            .allocate(Region::Device, size_of::<Packets>() + arguments.len())?;
        // SAFETY: the block is aligned, and has room for both.
        unsafe {
            block
                .cast()
                .write(Packets::new(shape, image.static_shared_bytes));
            let given = NonNull::from(arguments).cast();
            block
                .add(size_of::<Packets>())
                .copy_from(given, arguments.len());
        }
        let launch = Launch::new(
            image,
            &self.name,
            self.entry,
            self.mode,
            *shape,
            block.as_ptr() as usize,
        );
        run::launch(&launch);
        if let Some(objects) = image.device.objects.get() {
            match image.checked {
                None => lock(objects).give_up_on(|_| true),
                // Each side constructs its own copy of a global variable.
                Some(_) if self.name == CONSTRUCTORS => {
                    lock(objects).give_up_on(|it| it.kind == Kind::Global && !it.written.is_empty())
                }
                Some(_) => {}
            }
        }
        image.device.memory.free(block.as_ptr() as usize)?;
        launch.error.into_inner().map_or(Ok(()), Err)
    }

    /// The layout of its packed arguments.
    pub fn parameters(&self) -> &[Parameter] {
        &self.parameters
    }

    /// The size of its packed arguments.
    pub fn argument_bytes(&self) -> usize {
        self.parameters
            .last()
            .map_or(0, |last| last.offset + last.size)
    }

    /// The team-shared memory that its variables take.
    pub fn static_shared_bytes(&self) -> usize {
        self.shared_bytes as usize
    }
}

impl std::fmt::Debug for Image {
    fn fmt(&self, formatter: &mut std::fmt::Formatter) -> std::fmt::Result {
        write!(formatter, "Image({})", self.0.device.model)
    }
}

impl std::fmt::Debug for Kernel {
    fn fmt(&self, formatter: &mut std::fmt::Formatter) -> std::fmt::Result {
        write!(formatter, "Kernel({})", self.name)
    }
}
