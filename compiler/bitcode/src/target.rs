//! The GPU targets, as the files in `targets/` describe them.

use std::sync::LazyLock;

use devicertl_llvm::TargetMachine;
use serde::Deserialize;

use crate::Error;

/// One vendor's GPUs.
#[derive(Debug, Deserialize)]
#[serde(deny_unknown_fields)]
pub struct Target {
    /// The name of its file in `targets/`.
    pub name: String,
    /// The LLVM and Rust target triple.
    pub triple: String,
    /// The processor that rustc compiles for.
    pub cpu: String,
    /// The features that rustc compiles for.
    pub features: String,
    /// The runtime's bitcode file.
    pub library: String,
    /// The runtime's archive.
    pub archive: String,
    pub(crate) copied_into_each_file: bool,
    pub(crate) passes_structures_in_memory: bool,
    pub(crate) imports: Vec<String>,
    pub(crate) address_spaces: AddressSpaces,
    pub(crate) scopes: Scopes,
}

#[derive(Debug, Deserialize)]
pub(crate) struct AddressSpaces {
    /// Where clang puts its own variables.
    pub compiler: u32,
    pub global: u32,
    pub shared: u32,
    pub constant: u32,
}

/// LLVM's names for the sets of threads that an atomic or a fence concerns.
#[derive(Debug, Deserialize)]
pub(crate) struct Scopes {
    pub warp: String,
    pub team: String,
    pub device: String,
}

static TARGETS: LazyLock<[Target; 2]> = LazyLock::new(|| {
    [
        include_str!("../../../targets/nvptx.toml"),
        include_str!("../../../targets/amdgpu.toml"),
    ]
    .map(|text| basic_toml::from_str(text).expect("the files in targets/ are well-formed"))
});

impl Target {
    /// Every target.
    pub fn all() -> &'static [Target] {
        &*TARGETS
    }

    /// The target with this triple.
    pub fn for_triple(triple: &str) -> Option<&'static Target> {
        Self::all().iter().find(|target| target.triple == triple)
    }

    /// A code generator that assumes no particular GPU.
    pub(crate) fn machine(&self) -> Result<TargetMachine, Error> {
        Ok(TargetMachine::new(&self.triple, "", "", true)?)
    }
}
