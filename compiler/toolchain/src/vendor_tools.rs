//! What NVIDIA and AMD supply: the assembler, the linker and the maths libraries.

use std::path::{Path, PathBuf};
use std::process::Command;

use crate::error::Error;
use crate::paths::{path_from_env, tools_prefix};

const LIBDEVICE: &str = "nvvm/libdevice/libdevice.10.bc";

/// A CUDA toolkit, or as much of one as clang needs.
#[derive(Clone, Debug)]
pub struct Cuda {
    root: PathBuf,
}

impl Cuda {
    /// The toolkit in `CUDA_PATH`; or else the first of the tools prefix, the one whose `ptxas`
    /// is on `PATH`, and `/usr/local/cuda`.
    pub fn find() -> Result<Self, Error> {
        if let Some(root) = path_from_env("CUDA_PATH") {
            return Self::at(root);
        }
        let on_path = || {
            let ptxas = which::which("ptxas").ok()?.canonicalize().ok()?;
            Some(ptxas.parent()?.parent()?.to_owned())
        };
        let places = [
            Some(tools_prefix().join("cuda")),
            on_path(),
            Some("/usr/local/cuda".into()),
        ];
        Self::first_of(places.into_iter().flatten())
    }

    fn first_of(roots: impl IntoIterator<Item = PathBuf>) -> Result<Self, Error> {
        let mut incomplete = None;
        for root in roots.into_iter().filter(|root| root.is_dir()) {
            match Self::at(root) {
                Ok(cuda) => return Ok(cuda),
                Err(error) => incomplete = incomplete.or(Some(error)),
            }
        }
        Err(incomplete.unwrap_or(Error::NoCuda))
    }

    /// Checks the toolkit in `root`.
    pub fn at(root: PathBuf) -> Result<Self, Error> {
        let parts = ["bin/ptxas", "bin/nvlink", LIBDEVICE].map(|part| root.join(part));
        match parts.into_iter().find(|path| !path.is_file()) {
            Some(path) => Err(Error::CudaIncomplete { path }),
            None => Ok(Self { root }),
        }
    }

    /// Checks that the assembler can generate code for an architecture such as `sm_70`.
    pub fn check_knows(&self, arch: &str) -> Result<(), Error> {
        let ptxas = self.root.join("bin/ptxas");
        match Command::new(&ptxas)
            .args(["--gpu-name", arch, "--version"])
            .output()
        {
            Ok(output) if output.status.success() => Ok(()),
            Ok(_) => Err(Error::CudaLacksArch {
                ptxas,
                arch: arch.into(),
            }),
            Err(_) => Err(Error::CudaIncomplete { path: ptxas }),
        }
    }

    /// The value for clang's `--cuda-path`.
    pub fn root(&self) -> &Path {
        &self.root
    }

    /// NVIDIA's maths library, as bitcode.
    pub fn libdevice(&self) -> PathBuf {
        self.root.join(LIBDEVICE)
    }
}

/// The folder of AMD's device libraries (`ocml.bc` and the rest), which maths such as `sin`
/// needs: the first found under `ROCM_PATH`, the tools prefix and `/opt/rocm`.
pub fn rocm_bitcode() -> Option<PathBuf> {
    [
        path_from_env("ROCM_PATH"),
        Some(tools_prefix().join("rocm")),
        Some("/opt/rocm".into()),
    ]
    .into_iter()
    .flatten()
    .map(|root| root.join("amdgcn/bitcode"))
    // ROCm before 6.1 lacks the code object version that clang generates.
    .find(|folder| folder.join("oclc_abi_version_600.bc").is_file())
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn a_machine_without_a_toolkit_is_told_how_to_get_one() {
        let message = Cuda::first_of(["/no/such/cuda".into()])
            .unwrap_err()
            .to_string();
        assert!(
            message.contains("ptxas") && message.contains("`devicertl setup`"),
            "{message}"
        );
    }
}
