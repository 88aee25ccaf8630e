//! GPU architectures, as `--arch` spells them.

use std::fmt;
use std::process::Command;
use std::str::FromStr;

use crate::error::Error;
use crate::gpu_names::{AMD, NVIDIA};
use crate::llvm::Llvm;

/// A GPU vendor, which decides the target triple and the runtime library.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash)]
pub enum Vendor {
    /// NVPTX.
    Nvidia,
    /// AMDGPU.
    Amd,
}

impl Vendor {
    /// LLVM's target triple.
    pub fn triple(self) -> &'static str {
        match self {
            Self::Nvidia => "nvptx64-nvidia-cuda",
            Self::Amd => "amdgcn-amd-amdhsa",
        }
    }
}

/// A GPU that is simulated on the CPU.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash)]
pub enum VirtualGpu {
    /// `virtual32`: the NVPTX library, on warps of 32 independent lanes.
    Nvidia32,
    /// `virtual64`: the AMDGPU library, on wavefronts of 64.
    Amd64,
    /// `virtual32-amd`: the AMDGPU library, on wavefronts of 32.
    Amd32,
}

impl VirtualGpu {
    /// Every virtual GPU.
    pub const ALL: [Self; 3] = [Self::Nvidia32, Self::Amd64, Self::Amd32];

    /// The name that `--arch` takes.
    pub fn name(self) -> &'static str {
        match self {
            Self::Nvidia32 => "virtual32",
            Self::Amd64 => "virtual64",
            Self::Amd32 => "virtual32-amd",
        }
    }
}

/// One architecture to build for.
#[derive(Clone, Debug, PartialEq, Eq, Hash)]
pub enum Arch {
    /// An NVIDIA GPU, such as `sm_90`.
    Nvidia(String),
    /// An AMD GPU, such as `gfx90a` or `gfx90a:xnack+`.
    Amd(String),
    /// The virtual GPU.
    Virtual(VirtualGpu),
}

impl Arch {
    /// The NVIDIA GPUs that can be built for.
    pub const NVIDIA: &[&str] = NVIDIA;
    /// The AMD GPUs that can be built for.
    pub const AMD: &[&str] = AMD;

    /// Parses the value of `--arch`: names separated by commas, where `native` stands for this
    /// machine's GPUs. The result is not empty and has no repeats, and a virtual GPU is alone in it.
    pub fn parse_list(list: &str) -> Result<Vec<Self>, Error> {
        let mut archs = Vec::new();
        for name in list.split(',').map(str::trim) {
            if name == "native" {
                let gpus = installed_gpus(&Llvm::find()?);
                if gpus.is_empty() {
                    return Err(Error::NoGpu);
                }
                archs.extend(gpus);
            } else {
                archs.push(name.parse()?);
            }
        }
        let archs = distinct(archs);
        match archs.iter().find(|arch| matches!(arch, Self::Virtual(_))) {
            Some(gpu) if archs.len() > 1 => Err(Error::VirtualNotAlone {
                name: gpu.to_string(),
            }),
            _ => Ok(archs),
        }
    }

    /// The vendor whose runtime library the architecture uses.
    pub fn vendor(&self) -> Vendor {
        match self {
            Self::Nvidia(_) | Self::Virtual(VirtualGpu::Nvidia32) => Vendor::Nvidia,
            Self::Amd(_) | Self::Virtual(_) => Vendor::Amd,
        }
    }

    /// The real GPU that the compiler is told to generate code for.
    pub fn cpu(&self) -> &str {
        match self {
            Self::Nvidia(name) | Self::Amd(name) => name,
            Self::Virtual(VirtualGpu::Nvidia32) => "sm_90",
            Self::Virtual(VirtualGpu::Amd64) => "gfx90a",
            Self::Virtual(VirtualGpu::Amd32) => "gfx1100",
        }
    }
}

impl FromStr for Arch {
    type Err = Error;

    fn from_str(name: &str) -> Result<Self, Error> {
        // The compiler checks the features that may follow an AMD processor.
        let processor = name.split(':').next().unwrap_or(name);
        if let Some(gpu) = VirtualGpu::ALL.into_iter().find(|gpu| gpu.name() == name) {
            Ok(Self::Virtual(gpu))
        } else if NVIDIA.contains(&name) {
            Ok(Self::Nvidia(name.into()))
        } else if AMD.contains(&processor) {
            Ok(Self::Amd(name.into()))
        } else {
            Err(Error::UnknownArch { name: name.into() })
        }
    }
}

impl fmt::Display for Arch {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        f.pad(match self {
            Self::Nvidia(name) | Self::Amd(name) => name,
            Self::Virtual(gpu) => gpu.name(),
        })
    }
}

/// The architectures of this machine's supported GPUs, without repeats, as their drivers report them.
pub fn installed_gpus(llvm: &Llvm) -> Vec<Arch> {
    // The tool fails when there is no driver, which means no usable GPU.
    let listing = Command::new(llvm.root().join("bin/offload-arch"))
        .output()
        .map(|output| output.stdout)
        .unwrap_or_default();
    let listing = String::from_utf8_lossy(&listing);
    distinct(listing.lines().filter_map(|name| name.parse().ok()))
}

fn distinct(archs: impl IntoIterator<Item = Arch>) -> Vec<Arch> {
    let mut seen = Vec::new();
    for arch in archs {
        if !seen.contains(&arch) {
            seen.push(arch);
        }
    }
    seen
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn a_list_keeps_its_order_and_drops_repeats() {
        assert_eq!(
            Arch::parse_list("sm_90, gfx90a:xnack+,sm_90").unwrap(),
            [
                Arch::Nvidia("sm_90".into()),
                Arch::Amd("gfx90a:xnack+".into())
            ]
        );
    }

    #[test]
    fn unknown_names_are_refused() {
        for list in ["", "sm_90,", "sm_61", "sm90", "gfx", "sm_90:xnack+"] {
            let error = Arch::parse_list(list).unwrap_err();
            assert!(matches!(error, Error::UnknownArch { .. }), "{list}");
        }
    }

    #[test]
    fn a_virtual_gpu_stands_alone() {
        assert!(Arch::parse_list("virtual64,virtual64").is_ok());
        for list in ["sm_90,virtual32", "virtual32,virtual64"] {
            let error = Arch::parse_list(list).unwrap_err();
            assert!(matches!(error, Error::VirtualNotAlone { .. }), "{list}");
        }
    }
}
