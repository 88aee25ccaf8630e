//! Loading kernels onto a device, and launching them.

use std::fmt;
use std::sync::{Arc, Mutex};

use devicertl_kernel::Kernel;

use crate::arguments::Packed;
use crate::hazards::in_order;
use crate::memory::Allocation;
use crate::module::Module;
use crate::queue::Queue;
use crate::{Arguments, Device, Error, Result, Shape};

/// The compiled kernels, for every architecture that was built. See [`include_kernels!`](crate::include_kernels).
#[derive(Clone, Copy)]
pub struct Kernels(&'static [u8]);

impl Kernels {
    /// # Safety
    /// `devicertl-build` wrote these bytes.
    #[doc(hidden)]
    pub const unsafe fn from_bytes(bytes: &'static [u8]) -> Self {
        Self(bytes)
    }
}

/// Embeds the [`Kernels`] that this package's `build.rs` compiled with `devicertl-build`.
#[macro_export]
macro_rules! include_kernels {
    () => {
        $crate::include_kernels!(@file concat!(env!("OUT_DIR"), "/devicertl-kernels"))
    };
    (@file $file:expr) => {{
        // The section lets `devicertl inspect` find them.
        #[unsafe(link_section = ".devicertl.images")]
        static IMAGES: $crate::Aligned<{ include_bytes!($file).len() }> = $crate::Aligned(*include_bytes!($file));
        // SAFETY: that is the file which `devicertl-build` writes.
        unsafe { $crate::Kernels::from_bytes(&IMAGES.0) }
    }};
}

/// Bytes that can be read as an ELF file in place.
#[doc(hidden)]
#[repr(align(8))]
pub struct Aligned<const N: usize>(pub [u8; N]);

/// Kernels that are loaded on a device.
pub struct Program {
    module: Arc<Module>,
    /// What `scan` and `sort` keep between calls.
    pub(crate) scratch: Mutex<[Option<Allocation>; 2]>,
}

impl Device {
    /// Loads the image that fits this device. If none does, the error names both architectures.
    pub fn load(self, kernels: Kernels) -> Result<Program> {
        let images = devicertl_image::unpack(kernels.0).expect("devicertl-build packed them");
        let arch = &self.info().arch;
        let image = devicertl_image::best_fit(&images, arch).ok_or_else(|| Error::WrongArch {
            built: images.iter().map(|image| image.arch().into()).collect(),
            device: arch.clone(),
        })?;
        Ok(Program {
            module: Arc::new(Module::load(self, image)?),
            scratch: Mutex::default(),
        })
    }
}

impl Program {
    /// Runs `kernel` on every thread of `shape`, waits for it, and prints what it printed.
    ///
    /// `arguments` is a tuple: see [`Argument`](crate::Argument). Launches on one device take turns,
    /// unless they are on [`Stream`](crate::Stream)s.
    pub fn launch<P>(
        &self,
        kernel: Kernel<P>,
        shape: Shape,
        arguments: impl Arguments<P>,
    ) -> Result<()> {
        self.device()
            .in_turn(|stream| stream.launch(self, kernel, shape, arguments))
    }

    /// The device that it is loaded on.
    pub fn device(&self) -> Device {
        self.module.device
    }

    /// Puts a kernel on `queue`. It waits only for a reduction's result.
    pub(crate) fn queue<P>(
        &self,
        queue: &Arc<Queue>,
        kernel: Kernel<P>,
        shape: Shape,
        arguments: impl Arguments<P>,
    ) -> Result<()> {
        let (identity, device) = (kernel(&()), self.device());
        if queue.device != device {
            let [program, stream] = [device, queue.device].map(|it| it.info().uid.clone());
            return Err(Error::WrongStream { program, stream });
        }
        // A lost device has no kernels left, and says why.
        device.backend()?;
        let (kernel, (entry, function)) = (identity.name, self.module.find(&identity)?);
        if !shape.is_possible() {
            return Err(Error::BadShape { shape });
        }
        if shape.threads > entry.max_threads {
            return Err(Error::TooManyThreads {
                kernel,
                threads: shape.threads,
                limit: entry.max_threads,
            });
        }
        let mut packed = Packed::new(device, shape.teams);
        arguments.pack(&mut packed)?;
        let size = shape.size(entry.has_dimensions, packed.shared_bytes);
        in_order(queue, &packed.accesses, || {
            // SAFETY: the signatures match, so the words are what the kernel reads. The buffers that
            // they point to are on this device, and the hazards keep them until the kernel is over.
            self.module.submit(queue, kernel, |commands| unsafe {
                commands.launch(function, size, &packed.words)
            })
        })?;
        if packed.reductions.is_empty() {
            return Ok(());
        }
        queue.wait()?;
        // SAFETY: the kernel has ended, and `arguments` borrowed the results for this call.
        let is_finished = unsafe { packed.reductions.finish() };
        is_finished
            .then_some(())
            .ok_or(Error::UnfinishedReduction { kernel })
    }
}

impl fmt::Debug for Program {
    fn fmt(&self, formatter: &mut fmt::Formatter) -> fmt::Result {
        write!(
            formatter,
            "Program({} on {})",
            self.module.image.arch(),
            self.device().info()
        )
    }
}
