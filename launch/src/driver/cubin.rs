//! What the tools have recorded in an image.

use alloc::vec::Vec;

use devicertl_abi::cubin::{INFO_SECTION, STACK_BYTES, UNKNOWN, attributes};
use object::elf::{FileHeader64, SHT_SYMTAB};
use object::read::elf::{FileHeader, SectionHeader};
use object::{LittleEndian, SymbolIndex};

type Header = FileHeader64<LittleEndian>;

pub struct Facts {
    /// The names of the kernels that `nvlink` found may recurse.
    pub recursive_kernels: Vec<Vec<u8>>,
    pub may_print: bool,
}

/// # Safety
/// `image` is an ELF file, whose sections lie before the end of their headers, or is PTX.
pub unsafe fn read(image: *const u8) -> Option<Facts> {
    // SAFETY: as the caller promises. Either kind of image is longer than a header.
    let (header, file) = unsafe {
        let start = core::slice::from_raw_parts(image, size_of::<Header>());
        let header = Header::parse(start).ok()?;
        let table_bytes = usize::from(header.e_shnum.get(LittleEndian))
            * usize::from(header.e_shentsize.get(LittleEndian));
        let bytes = header.e_shoff.get(LittleEndian) as usize + table_bytes;
        (header, core::slice::from_raw_parts(image, bytes))
    };
    let sections = header.sections(LittleEndian, file).ok()?;
    let (_, info) = sections.section_by_name(LittleEndian, INFO_SECTION.as_bytes())?;
    let symbols = sections.symbols(LittleEndian, file, SHT_SYMTAB).ok()?;
    let name = |index| {
        symbols
            .symbol_name(LittleEndian, symbols.symbol(SymbolIndex(index)).ok()?)
            .ok()
    };
    let unknown = attributes(info.data(LittleEndian, file).ok()?)
        .filter(|attribute| attribute.kind == STACK_BYTES && attribute.value == UNKNOWN);
    Some(Facts {
        recursive_kernels: unknown
            .filter_map(|it| name(it.symbol))
            .map(Vec::from)
            .collect(),
        may_print: (0..symbols.len()).any(|index| name(index) == Some(b"vprintf")),
    })
}
