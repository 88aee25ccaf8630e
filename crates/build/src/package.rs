//! The user's crate, and cargo's builds of it.

use std::cell::RefCell;
use std::collections::HashMap;
use std::collections::hash_map::Entry;
use std::path::{Path, PathBuf};
use std::{env, fs};

use devicertl_bitcode::{Rustc, Target};
use devicertl_llvm::{Context, Module};
use devicertl_toolchain::Vendor;
use serde::Deserialize;

use crate::codegen::run;
use crate::profile::Profile;
use crate::rules::{self, Caller};
use crate::{Error, Problem};

/// A library crate.
pub struct Package {
    rustc: Rustc,
    manifest: PathBuf,
    pub library: String,
    /// The features that a GPU's build leaves out.
    pub host_features: Vec<String>,
    /// The features of a GPU's build, if they are not the default ones.
    pub features: Option<Vec<String>>,
    target_dir: PathBuf,
    profile: Profile,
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
    #[serde(default)]
    metadata: Metadata,
}

#[derive(Default, Deserialize)]
struct Metadata {
    #[serde(default)]
    devicertl: Settings,
}

#[derive(Default, Deserialize)]
#[serde(deny_unknown_fields, rename_all = "kebab-case")]
struct Settings {
    #[serde(default)]
    host_features: Vec<String>,
}

impl Package {
    /// The crate in `folder`, to be built under `target_dir`.
    pub fn open(folder: &Path, target_dir: PathBuf, profile: Profile) -> Result<Self, Error> {
        let manifest = std::path::absolute(folder.join("Cargo.toml"))?;
        let unreadable = |reason: String| Problem::Manifest {
            path: manifest.clone(),
            reason,
        };
        let text = fs::read_to_string(&manifest).map_err(|error| unreadable(error.to_string()))?;
        let names: Manifest =
            basic_toml::from_str(&text).map_err(|error| unreadable(error.to_string()))?;
        let mut host_features = names.package.metadata.devicertl.host_features;
        // What `default` enables is listed by itself.
        host_features.extend(["default", "std"].map(String::from));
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
            host_features,
            features: None,
            target_dir,
            profile,
            bitcode: RefCell::default(),
        })
    }

    /// Takes the features with which the package of this build script depends on the crate.
    pub fn follow_dependent(&mut self) -> Result<(), Error> {
        let own_features = env::var("CARGO_CFG_FEATURE").unwrap_or_default();
        let folder = self.manifest.with_file_name("").canonicalize()?;
        for edges in ["normal", "normal,dev"] {
            let mut cargo = self.rustc.nested_cargo(&self.target_dir);
            cargo.args([
                "tree",
                "--prefix=none",
                "--format={f} {p}",
                "--edges",
                edges,
            ]);
            let tree = run(cargo.args(["--no-default-features", "--features", &own_features]))?;
            // A local package's line is `FEATURES NAME VERSION (FOLDER)`.
            let is_ours = |line: &&str| {
                let path = line.split_once(" (").and_then(|it| it.1.strip_suffix(')'));
                path.is_some_and(|it| fs::canonicalize(it).is_ok_and(|it| it == folder))
            };
            if let Some((list, _)) = tree.lines().find(is_ours).and_then(|it| it.split_once(' ')) {
                let all = list.split_terminator(',').map(String::from);
                self.features = Some(all.filter(|it| !self.host_features.contains(it)).collect());
                break;
            }
        }
        Ok(())
    }

    /// The crate and all that it uses, finished but not optimised.
    pub fn compile(&self, vendor: Vendor, caller: Caller) -> Result<Module, Error> {
        let target = target_of(vendor);
        let mut compiled = self.bitcode.borrow_mut();
        let bitcode = match compiled.entry(vendor) {
            Entry::Occupied(known) => known.into_mut(),
            Entry::Vacant(unknown) => {
                let list = self.features.as_ref().map(|it| it.join(","));
                let chosen = list
                    .iter()
                    .flat_map(|it| ["--no-default-features", "--features", it]);
                unknown.insert(self.rustc.compile(
                    target,
                    &self.manifest,
                    &chosen.collect::<Vec<_>>(),
                    self.profile.rustc_flags(),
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
