//! One build: its architectures, and the tools and libraries found for them.

use std::cell::OnceCell;
use std::ffi::OsString;
use std::path::{Path, PathBuf};

use anyhow::{Context, Result, ensure};
use devicertl_toolchain::{Arch, Llvm, Vendor, VirtualGpu, installed_gpus};
use tempfile::TempDir;

use crate::libraries::Libraries;
use crate::options::BuildOptions;

/// Everything that a compiler call needs to know beyond the user's own arguments.
#[derive(Debug)]
pub struct Build {
    pub options: BuildOptions,
    pub archs: Vec<Arch>,
    pub llvm: Llvm,
    pub libraries: Libraries,
    /// The user's own `--cuda-path`.
    pub cuda_path: Option<PathBuf>,
    /// The user's own `--rocm-path`.
    pub rocm_path: Option<PathBuf>,
    /// Whether the link gives an object file (`-r`), which takes no shared libraries.
    pub relocatable: bool,
    scratch: OnceCell<TempDir>,
}

impl Build {
    /// Finds the compiler and the libraries, and settles the architectures.
    pub fn new(options: BuildOptions) -> Result<Self> {
        let named = options.arch().map(Arch::parse_list).transpose()?;
        let llvm = Llvm::find()?;
        let mut archs = match named {
            None if options.check => Vec::new(),
            named => named.unwrap_or_else(|| installed_gpus(&llvm)),
        };
        if archs.is_empty() {
            archs.push(Arch::Virtual(VirtualGpu::Nvidia32));
        }
        ensure!(
            !options.check || matches!(archs[..], [Arch::Virtual(_)]),
            "only the virtual GPU can check a program. Use `--arch virtual32` or `--arch virtual64`"
        );
        Ok(Self {
            options,
            archs,
            llvm,
            libraries: Libraries::locate()?,
            cuda_path: None,
            rocm_path: None,
            relocatable: false,
            scratch: OnceCell::new(),
        })
    }

    /// The architectures, for a message.
    pub fn arch_names(&self) -> String {
        let names: Vec<_> = self.archs.iter().map(ToString::to_string).collect();
        names.join(", ")
    }

    /// The virtual GPU, if that is what the build is for.
    pub fn virtual_gpu(&self) -> Option<VirtualGpu> {
        match self.archs[..] {
            [Arch::Virtual(gpu)] => Some(gpu),
            _ => None,
        }
    }

    /// Whether the build is for the virtual GPU only because no real one was found.
    pub fn fell_back(&self) -> bool {
        self.options.arch().is_none() && !self.options.check && self.virtual_gpu().is_some()
    }

    /// Says so if the build is for the virtual GPU without the user having asked.
    pub fn announce_fallback(&self) {
        if self.fell_back() {
            eprintln!(
                "devicertl: no GPU was found, so this is built for the virtual GPU \
                 (choose with --arch or DEVICERTL_ARCH)"
            );
        }
    }

    /// Whether the build is for a real GPU of this vendor.
    pub fn has_real(&self, vendor: Vendor) -> bool {
        self.virtual_gpu().is_none() && self.vendors().any(|used| used == vendor)
    }

    /// Whether a GPU needs PTX 9.0. The compilers choose 8.8 at most.
    pub fn needs_ptx_9(&self) -> bool {
        let needs_it = |arch: &Arch| ["sm_88", "sm_110", "sm_110a"].contains(&arch.cpu());
        self.archs.iter().any(needs_it)
    }

    /// The vendors whose libraries the build uses.
    pub fn vendors(&self) -> impl Iterator<Item = Vendor> {
        [Vendor::Nvidia, Vendor::Amd]
            .into_iter()
            .filter(|&vendor| self.archs.iter().any(|arch| arch.vendor() == vendor))
    }

    /// The vendor's runtime, as an archive for the device link.
    pub fn archive(&self, vendor: Vendor) -> Result<PathBuf> {
        self.libraries.archive(vendor, self.options.debug)
    }

    /// The folder that holds [`Self::archive`].
    pub fn archive_folder(&self, vendor: Vendor) -> Result<PathBuf> {
        let mut folder = self.archive(vendor)?;
        folder.pop();
        Ok(folder)
    }

    /// The plugin to load: the whole pass, or with `--no-pass` its repairs.
    pub fn pass(&self) -> Result<Option<PathBuf>> {
        self.libraries.pass(!self.options.no_pass)
    }

    /// The flag that loads the plugin for `--check`, if that is asked for.
    pub fn check_plugin(&self) -> Result<Option<OsString>> {
        let plugin = self.options.check.then(|| self.libraries.check_plugin());
        Ok(plugin
            .transpose()?
            .map(|path| joined("-fpass-plugin=", path)))
    }

    /// A folder for temporary files, which is deleted with the build.
    pub fn scratch(&self) -> Result<&Path> {
        if let Some(folder) = self.scratch.get() {
            return Ok(folder.path());
        }
        let folder = scratch_folder()?;
        Ok(self.scratch.get_or_init(|| folder).path())
    }
}

/// A new folder for temporary files.
pub fn scratch_folder() -> Result<TempDir> {
    TempDir::with_prefix("devicertl-")
        .context("cannot create a temporary folder (set TMPDIR to use another place)")
}

/// A flag with a path joined to it, such as `-L/usr/lib`.
pub fn joined(flag: &str, path: impl AsRef<Path>) -> OsString {
    let mut argument = OsString::from(flag);
    argument.push(path.as_ref());
    argument
}
