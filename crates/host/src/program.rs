//! Loading kernels onto a device, and launching them.

use std::collections::BTreeSet;
use std::fmt;
use std::sync::PoisonError;

use devicertl_image::Image;
use devicertl_kernel::Kernel;
use devicertl_kernel::abi::{
    ENTRY_SUFFIX, FEATURES_PROPERTY, HOST_FEATURES_PROPERTY, Identity, SIGNATURE_PROPERTY,
};

use crate::arguments::Packed;
use crate::backend::{Loaded, Outcome};
use crate::console::Receiver;
use crate::reduction::{self, Reductions};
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
    device: Device,
    image: Image<'static>,
    loaded: Box<dyn Loaded>,
    receiver: Receiver,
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
        let loaded = self.backend()?.load(image)?;
        let receiver = Receiver::connect(self, &*loaded)?;
        Ok(Program {
            device: self,
            image: image.clone(),
            loaded,
            receiver,
        })
    }
}

impl Program {
    /// Runs `kernel` on every thread of `shape`, waits for it, and prints what it printed.
    ///
    /// `arguments` is a tuple: see [`Argument`](crate::Argument). Launches on one device take turns.
    pub fn launch<P>(
        &self,
        kernel: Kernel<P>,
        shape: Shape,
        arguments: impl Arguments<P>,
    ) -> Result<()> {
        let kernel = kernel(&());
        let name = kernel.name();
        self.check(&kernel)?;
        if !shape.is_possible() {
            return Err(Error::BadShape { shape });
        }
        let entry = format!("{name}{ENTRY_SUFFIX}");

        let device = self.device;
        let mut workspaces = reduction::workspaces(device)
            .lock()
            .unwrap_or_else(PoisonError::into_inner);
        device.backend()?;
        let reductions = Reductions::new(&mut workspaces, shape.teams);
        let mut packed = Packed {
            device,
            words: Vec::new(),
            reductions,
        };
        arguments.pack(&mut packed)?;
        // SAFETY: the signatures match, so the words are what the kernel reads. The buffers that
        // they point to are on this device, and are borrowed until this function returns.
        let outcome = unsafe { self.loaded.launch(&entry, shape, &packed.words)? };
        // SAFETY: the kernel has ended, and the lock keeps out other launches.
        let panic = unsafe { self.receiver.drain(name) };

        match outcome {
            Outcome::Stopped {
                reason,
                spoils_device,
            } => {
                let error = panic.unwrap_or(Error::Fault {
                    kernel: name,
                    reason,
                });
                if spoils_device {
                    device.spoil(&error);
                }
                Err(error)
            }
            Outcome::Ended => match panic {
                Some(panic) => Err(panic),
                // SAFETY: the kernel has ended, and `arguments` borrowed the results for this call.
                None if unsafe { packed.reductions.finish() } => Ok(()),
                None => Err(Error::UnfinishedReduction { kernel: name }),
            },
        }
    }

    /// Checks that the image has the kernel as the host's build knows it.
    fn check<P>(&self, identity: &Identity<P>) -> Result<()> {
        let property = |prefix, name| self.image.properties.get(&*format!("{prefix}{name}"));
        let (kernel, library) = (identity.name(), identity.module.split("::").next());
        if let Some(built) = property(FEATURES_PROPERTY, library.unwrap_or_default()) {
            let set = |list: &'static str| list.split_terminator(',').collect::<BTreeSet<_>>();
            let exempt = set(property(HOST_FEATURES_PROPERTY, "").unwrap_or(&""));
            let differing = &(&set(identity.features) - &exempt) ^ &set(built);
            if let Some(feature) = differing.first() {
                return Err(Error::DifferentFeatures { kernel, feature });
            }
        }
        let signature = property(SIGNATURE_PROPERTY, kernel).and_then(|text| text.parse().ok());
        (signature == Some(identity.signature()))
            .then_some(())
            .ok_or(Error::NoSuchKernel { kernel })
    }
}

impl fmt::Debug for Program {
    fn fmt(&self, formatter: &mut fmt::Formatter) -> fmt::Result {
        write!(
            formatter,
            "Program({} on {})",
            self.image.arch(),
            self.device.info()
        )
    }
}
