//! Each vendor's record of its kernels, and of what they take.

use std::collections::{HashMap, HashSet};

use devicertl_abi::cubin::{INFO_SECTION, REGISTERS, STACK_BYTES, UNKNOWN, attributes};
use devicertl_abi::symbols::UNKNOWN_STACK_SUFFIX;
use devicertl_virtual_abi::ENTRY_SUFFIX;
use object::read::elf::{ElfFile64, SectionHeader};
use object::{LittleEndian, Object, ObjectSection, ObjectSymbol};
use serde::{Deserialize, Serialize};

use crate::Error;

pub(crate) type Elf<'a> = ElfFile64<'a, LittleEndian>;

/// What a kernel takes of a GPU. The virtual GPU's images record none of it.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq, Serialize)]
pub struct Resources {
    /// Registers for each thread; on AMD, vector registers.
    pub registers: Option<u64>,
    /// Static team-shared memory, with any that the driver reserves.
    pub shared_bytes: Option<u64>,
    /// Stack for each thread, unless it is known only at run time.
    pub stack_bytes: Option<u64>,
}

type Kernels = Vec<(String, Resources)>;

pub(crate) fn of_nvidia(elf: &Elf) -> Result<Kernels, Error> {
    const IS_KERNEL: u8 = 0x10;

    let records = elf
        .section_by_name(INFO_SECTION)
        .map(|section| section.data());
    let attributes: HashMap<_, _> = attributes(records.transpose()?.unwrap_or_default())
        .map(|attribute| ((attribute.kind, attribute.symbol), attribute.value))
        .collect();
    let unbounded: HashSet<_> = elf
        .symbols()
        .filter_map(|symbol| symbol.name().ok()?.strip_suffix(UNKNOWN_STACK_SUFFIX))
        .collect();
    let kernels = elf
        .symbols()
        .filter(|symbol| symbol.elf_symbol().st_other.0 & IS_KERNEL != 0);
    let describe = |symbol: object::read::elf::ElfSymbol64<LittleEndian>| {
        let name = symbol.name()?;
        let attribute = |kind| {
            let value = *attributes.get(&(kind, symbol.index().0))?;
            (value != UNKNOWN).then_some(value.into())
        };
        let shared = elf.section_by_name(&format!(".nv.shared.{name}"));
        let resources = Resources {
            registers: attribute(REGISTERS),
            shared_bytes: Some(shared.map_or(0, |section| section.size())),
            stack_bytes: attribute(STACK_BYTES).filter(|_| !unbounded.contains(name)),
        };
        Ok((name.into(), resources))
    };
    kernels.map(describe).collect()
}

#[derive(Deserialize)]
struct AmdMetadata {
    #[serde(rename = "amdhsa.kernels", default)]
    kernels: Vec<AmdKernel>,
}

#[derive(Deserialize)]
struct AmdKernel {
    #[serde(rename = ".name")]
    name: String,
    #[serde(rename = ".vgpr_count")]
    registers: u64,
    #[serde(rename = ".group_segment_fixed_size")]
    shared_bytes: u64,
    #[serde(rename = ".private_segment_fixed_size")]
    stack_bytes: u64,
    #[serde(rename = ".uses_dynamic_stack", default)]
    stack_is_dynamic: bool,
}

pub(crate) fn of_amd(elf: &Elf) -> Result<Kernels, Error> {
    const METADATA: u32 = 32;
    let mut kernels = Vec::new();
    for section in elf.elf_section_table().iter() {
        for note in section
            .notes(LittleEndian, elf.data())?
            .into_iter()
            .flatten()
        {
            let note = note?;
            if note.name() == b"AMDGPU" && note.n_type(LittleEndian).0 == METADATA {
                let metadata: AmdMetadata = rmp_serde::from_slice(note.desc())
                    .map_err(|error| Error::Damaged(format!("AMDGPU metadata: {error}")))?;
                kernels.extend(metadata.kernels);
            }
        }
    }
    let describe = |kernel: AmdKernel| {
        let resources = Resources {
            registers: Some(kernel.registers),
            shared_bytes: Some(kernel.shared_bytes),
            stack_bytes: (!kernel.stack_is_dynamic).then_some(kernel.stack_bytes),
        };
        (kernel.name, resources)
    };
    Ok(kernels.into_iter().map(describe).collect())
}

pub(crate) fn of_virtual(elf: &Elf) -> Kernels {
    let names = elf
        .dynamic_symbols()
        .filter_map(|symbol| symbol.name().ok()?.strip_suffix(ENTRY_SUFFIX));
    names
        .map(|name| (name.into(), Resources::default()))
        .collect()
}
