//! The user's crate, and cargo's builds of it.

use std::cell::RefCell;
use std::collections::HashMap;
use std::collections::hash_map::Entry;
use std::fs;
use std::path::{Path, PathBuf};

use devicertl_bitcode::{Rustc, Target};
use devicertl_llvm::{Context, Module};
use devicertl_toolchain::Vendor;
use serde::Deserialize;

use crate::codegen::run;
use crate::rules::{self, Caller};
use crate::{Error, Problem};

/// A library crate.
pub struct Package {
    rustc: Rustc,
    manifest: PathBuf,
    library: String,
    target_dir: PathBuf,
    /// One run of rustc serves all of a vendor's GPUs.
    bitcode: RefCell<HashMap<Vendor, Vec<u8>>>,
}

#[derive(Deserialize)]
struct Manifest {
    package: Named,
    #[serde(default)]
    lib: Named,
}

#[derive(Default, Deserialize)]
struct Named {
    name: Option<String>,
}

impl Package {
    /// The crate in `folder`, to be built under `target_dir`.
    pub fn open(folder: &Path, target_dir: PathBuf) -> Result<Self, Error> {
        let manifest = std::path::absolute(folder.join("Cargo.toml"))?;
        let unreadable = |reason: String| Problem::Manifest {
            path: manifest.clone(),
            reason,
        };
        let text = fs::read_to_string(&manifest).map_err(|error| unreadable(error.to_string()))?;
        let names: Manifest =
            basic_toml::from_str(&text).map_err(|error| unreadable(error.to_string()))?;
        let library = names
            .lib
            .name
            .or(names.package.name)
            .unwrap_or_default()
            .replace('-', "_");
        let rustc = Rustc::find()?;
        rustc.load_llvm()?;
        Ok(Self {
            rustc,
            manifest,
            library,
            target_dir,
            bitcode: RefCell::default(),
        })
    }

    /// The crate and all that it uses, finished but not optimised.
    pub fn compile(&self, vendor: Vendor, caller: Caller) -> Result<Module, Error> {
        let target = target_of(vendor);
        let mut compiled = self.bitcode.borrow_mut();
        let bitcode = match compiled.entry(vendor) {
            Entry::Occupied(known) => known.into_mut(),
            Entry::Vacant(unknown) => {
                // The virtual GPU's reports name source lines.
                let flags = ["-Cdebuginfo=line-tables-only"];
                unknown.insert(self.rustc.compile(
                    target,
                    &self.manifest,
                    &[],
                    &flags,
                    &self.target_dir,
                )?)
            }
        };
        let module = Context::create().parse(bitcode)?;
        rules::apply(&module, target, caller)?;
        Ok(module)
    }

    /// Builds a static library for this machine.
    pub fn compile_for_host(&self) -> Result<PathBuf, Error> {
        let mut cargo = self.rustc.nested_cargo(&self.target_dir);
        cargo.args([
            "rustc",
            "--release",
            "--lib",
            "--crate-type=staticlib",
            "--manifest-path",
        ]);
        run(cargo.arg(&self.manifest))?;
        Ok(self
            .target_dir
            .join(format!("release/lib{}.a", self.library)))
    }

    /// The local files that went into the build for `vendor`, as cargo lists them for `make`.
    pub fn sources(&self, vendor: Vendor) -> Result<Vec<PathBuf>, Error> {
        let list = format!("{}/release/lib{}.d", vendor.triple(), self.library);
        let rule = fs::read_to_string(self.target_dir.join(list))?.replace("\\ ", "\0");
        let files = rule
            .split_whitespace()
            .skip(1)
            .map(|file| file.replace('\0', " ").into());
        Ok(files.chain([self.manifest.clone()]).collect())
    }
}

pub fn target_of(vendor: Vendor) -> &'static Target {
    Target::for_triple(vendor.triple()).expect("every vendor has a target")
}
