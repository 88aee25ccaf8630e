//! Compiling a crate, with the `core` that it uses, to unoptimised GPU bitcode.

use std::env;
use std::hash::{BuildHasher, BuildHasherDefault, DefaultHasher};
use std::path::{Path, PathBuf};
use std::process::Command;

use devicertl_abi::Release;

use crate::{Error, Target};

/// Where a build script with this `OUT_DIR` runs a nested cargo: beside the profiles' folders, so
/// that they all share one build of `core` for each GPU.
pub fn shared_target_dir(out_dir: &Path) -> PathBuf {
    out_dir
        .ancestors()
        .nth(4)
        .unwrap_or(out_dir)
        .join("devicertl-gpu")
}

fn rustc() -> Command {
    Command::new(env::var_os("RUSTC").unwrap_or("rustc".into()))
}

/// The Rust toolchain that runs the current build.
#[derive(Debug)]
pub struct Rustc {
    sysroot: PathBuf,
}

impl Rustc {
    /// Finds the toolchain, and checks that it has the source of `core`.
    pub fn find() -> Result<Self, Error> {
        let printed = rustc().args(["--print", "sysroot"]).output()?;
        let sysroot = PathBuf::from(String::from_utf8_lossy(&printed.stdout).trim());
        match sysroot.join("lib/rustlib/src/rust/library/core").is_dir() {
            true => Ok(Self { sysroot }),
            false => Err(Error::NoRustSource(sysroot.display().to_string())),
        }
    }

    /// Loads the toolchain's own LLVM into this process.
    pub fn load_llvm(&self) -> Result<(), Error> {
        let banner = rustc().arg("-vV").output()?.stdout;
        let release = String::from_utf8_lossy(&banner)
            .split_once("LLVM version: ")
            .and_then(|(_, version)| version.split('.').next()?.parse().ok())
            .and_then(Release::from_major)
            .ok_or_else(|| Error::WrongRust(self.sysroot.display().to_string()))?;
        let name = format!("libLLVM.so.{release}.1");
        let bundled = std::fs::read_dir(self.sysroot.join("lib"))?
            .flatten()
            .find(|file| file.file_name().to_string_lossy().starts_with(&name));
        // A distribution's Rust uses the system's LLVM.
        let library = bundled.map_or(name.into(), |file| file.path());
        Ok(devicertl_llvm::load(&library)?)
    }

    /// A cargo to run from a build script, free of the settings of the build around it.
    pub fn nested_cargo(&self, target_dir: &Path) -> Command {
        let mut cargo = Command::new(env::var_os("CARGO").unwrap_or("cargo".into()));
        for inherited in [
            "RUSTFLAGS",
            "CARGO_ENCODED_RUSTFLAGS",
            "RUSTC_WORKSPACE_WRAPPER",
            "CARGO_BUILD_TARGET",
            "CARGO_BUILD_BUILD_DIR",
        ] {
            cargo.env_remove(inherited);
        }
        cargo.env("CARGO_TARGET_DIR", target_dir);
        cargo
    }

    /// Compiles the library at `manifest` for `target`. Builds that share a `target_dir` share
    /// their `core`, which `rustc_flags` do not reach.
    pub fn compile(
        &self,
        target: &Target,
        manifest: &Path,
        cargo_flags: &[&str],
        rustc_flags: &[&str],
        target_dir: &Path,
    ) -> Result<Vec<u8>, Error> {
        let package = manifest.parent().and_then(Path::file_name);
        let package = package.unwrap_or_default().to_string_lossy();
        // Many crates' folders have the same name. And cargo keeps a build for each set of flags,
        // whose file it does not write again.
        let place = BuildHasherDefault::<DefaultHasher>::new().hash_one((
            manifest,
            cargo_flags,
            rustc_flags,
        ));
        let output = target_dir.join(format!("{package}-{place:016x}-{}.bc", target.name));
        let mut emit = std::ffi::OsString::from("--emit=llvm-bc=");
        emit.push(&output);
        // LLVM must not optimise before finishing has said what is convergent and what is shared.
        let flags = [
            &format!("-Ctarget-cpu={}", target.cpu),
            &format!("-Ctarget-feature={}", target.features),
            "-Cno-prepopulate-passes",
            "-Zmerge-functions=disabled",
            // It would copy a barrier into both arms of a branch: MIR has no `convergent`.
            "-Zmir-enable-passes=-JumpThreading",
            "-Clinker-plugin-lto",
        ];
        let result = self
            .nested_cargo(target_dir)
            // `-Zbuild-std` and the GPU intrinsics are unstable.
            .env("RUSTC_BOOTSTRAP", "1")
            .env("CARGO_ENCODED_RUSTFLAGS", flags.join("\x1f"))
            .env("CARGO_PROFILE_RELEASE_LTO", "fat")
            .env("CARGO_PROFILE_RELEASE_PANIC", "abort")
            .env("CARGO_PROFILE_RELEASE_DEBUG", "false")
            .env("CARGO_PROFILE_RELEASE_CODEGEN_UNITS", "1")
            .args(["rustc", "--release", "--lib", "--crate-type=staticlib"])
            .args([
                "-Zbuild-std=core,compiler_builtins",
                "--target",
                &target.triple,
            ])
            .args(cargo_flags)
            .arg("--manifest-path")
            .arg(manifest)
            .arg("--")
            .arg(emit)
            .args(rustc_flags)
            .output()?;
        if !result.status.success() {
            return Err(Error::Compile {
                package: package.into(),
                triple: target.triple.clone(),
                diagnostics: String::from_utf8_lossy(&result.stderr).into(),
            });
        }
        Ok(std::fs::read(output)?)
    }
}
