//! The LLVM installation that holds clang, flang and the host's offload runtime.

use std::path::{Path, PathBuf};
use std::process::Command;

use devicertl_abi::Release;

use crate::error::Error;
use crate::paths::path_from_env;

/// An installation of LLVM that has clang.
#[derive(Clone, Debug)]
pub struct Llvm {
    root: PathBuf,
    release: Release,
}

impl Llvm {
    /// The installation in `DEVICERTL_LLVM`, or else that of a clang on `PATH`, of the oldest release
    /// that is there. A name with the release in it comes before plain `clang`.
    pub fn find() -> Result<Self, Error> {
        if let Some(root) = path_from_env("DEVICERTL_LLVM") {
            let place = format!("in DEVICERTL_LLVM ({})", root.display());
            return Self::first_of(vec![root.join("bin/clang")], place);
        }
        Self::first_of(on_path(), "on PATH".into())
    }

    /// An installation of `release`, in `DEVICERTL_LLVM` or on `PATH`.
    pub fn of_release(release: Release) -> Option<Self> {
        let named = path_from_env("DEVICERTL_LLVM").map(|root| root.join("bin/clang"));
        let candidates = named.into_iter().chain(on_path());
        (candidates.filter_map(|clang| Self::around(&clang))).find(|it| it.release == release)
    }

    /// The installation whose `bin/` and `lib/` are in `root`.
    pub fn at(root: &Path) -> Result<Self, Error> {
        Self::first_of(
            vec![root.join("bin/clang")],
            format!("in {}", root.display()),
        )
    }

    fn first_of(candidates: Vec<PathBuf>, place: String) -> Result<Self, Error> {
        let known = candidates.iter().filter_map(|clang| Self::around(clang));
        if let Some(llvm) = known.min_by_key(Self::release) {
            return Ok(llvm);
        }
        let other_version = candidates.into_iter().find_map(|clang| {
            let major =
                major_version(&clang).filter(|&major| Release::from_major(major).is_none())?;
            Some(Error::WrongClang { clang, major })
        });
        Err(other_version.unwrap_or(Error::NoClang { place }))
    }

    /// The installation that `clang` belongs to, if it is a known release. The versioned
    /// resource folder tells, which is far quicker than starting clang to ask.
    fn around(clang: &Path) -> Option<Self> {
        let clang = clang.canonicalize().ok()?;
        let name = clang.file_name()?.to_str()?;
        let root = clang.parent()?.parent()?;
        let release = Release::ALL.into_iter().rfind(|release| {
            let is_clang = name == "clang" || name == format!("clang-{release}");
            is_clang && root.join(format!("lib/clang/{release}")).is_dir()
        })?;
        let root = root.into();
        Some(Self { root, release })
    }

    /// Its release.
    pub fn release(&self) -> Release {
        self.release
    }

    /// The folder that holds `bin/` and `lib/`.
    pub fn root(&self) -> &Path {
        &self.root
    }

    /// A program in `bin/`, such as `clang`, `flang`, `ld.lld` or `llvm-ar`.
    pub fn tool(&self, name: &str) -> Result<PathBuf, Error> {
        let package = match name {
            "clang" | "clang++" => "clang",
            "flang" => "flang",
            "ld.lld" => "lld",
            _ if name.starts_with("clang-") || name == "offload-arch" => "clang-tools",
            _ => "llvm",
        };
        self.part(
            &format!("bin/{name}"),
            format!("{package}-{}", self.release),
        )
    }

    /// The shared libLLVM.
    pub fn library(&self) -> PathBuf {
        self.root.join(format!("lib/libLLVM.so.{}.1", self.release))
    }

    /// libomptarget, the host's half of OpenMP offloading.
    pub fn libomptarget(&self) -> Result<PathBuf, Error> {
        self.part("lib/libomptarget.so", self.offload_package())
    }

    /// liboffload, which launches kernels without OpenMP.
    pub fn liboffload(&self) -> Result<PathBuf, Error> {
        self.part("lib/libLLVMOffload.so", self.offload_package())
    }

    /// The libomp that clang links by default. It may be older than clang: see
    /// [`libomp_is_current`](crate::libomp_is_current).
    pub fn libomp(&self) -> Result<PathBuf, Error> {
        self.part("lib/libomp.so", format!("libomp-{}-dev", self.release))
    }

    fn offload_package(&self) -> String {
        format!("liboffload-{}-dev", self.release)
    }

    fn part(&self, relative: &str, package: String) -> Result<PathBuf, Error> {
        let path = self.root.join(relative);
        if path.exists() {
            return Ok(path);
        }
        // LLVM's own builds keep the runtimes in a folder named after the host.
        let host_folder = format!("lib/{}-unknown-linux-gnu/", std::env::consts::ARCH);
        let per_target = self.root.join(relative.replacen("lib/", &host_folder, 1));
        if per_target.exists() {
            return Ok(per_target);
        }
        Err(Error::LlvmIncomplete { path, package })
    }
}

fn on_path() -> Vec<PathBuf> {
    let names = Release::ALL.map(|release| format!("clang-{release}"));
    let names = names.into_iter().chain(["clang".into()]);
    names
        .filter_map(|name| which::which_all(name).ok())
        .flatten()
        .collect()
}

fn major_version(clang: &Path) -> Option<u32> {
    let output = Command::new(clang).arg("--version").output().ok()?;
    let banner = String::from_utf8(output.stdout).ok()?;
    let (_, version) = banner.split_once("clang version ")?;
    version.split('.').next()?.parse().ok()
}
