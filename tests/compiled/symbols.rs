//! The libraries are valid, and define every entry point in `symbols.tsv` with its type.

use std::collections::BTreeMap;
use std::fs;
use std::path::Path;

use anyhow::{Context as _, Result};
use devicertl_llvm::{Context, Linkage, Module, Value};
use devicertl_toolchain::{Llvm, Vendor};
use object::read::archive::ArchiveFile;

use crate::runtime::Runtime;

const LIBRARIES: [(Vendor, &str); 4] = [
    (Vendor::Nvidia, "libomptarget-nvptx.bc"),
    (Vendor::Nvidia, "libompdevice.a"),
    (Vendor::Amd, "libomptarget-amdgpu.bc"),
    (Vendor::Amd, "amdgcn-amd-amdhsa/libompdevice.a"),
];

/// A row of `symbols.tsv`.
struct Entry {
    name: &'static str,
    signature: &'static str,
    /// Which of upstream 22's libraries define it: `both`, `amdgpu` or `none`.
    upstream: &'static str,
}

impl Entry {
    fn all() -> impl Iterator<Item = Self> {
        include_str!("symbols.tsv").lines().skip(1).map(|row| {
            let cells: Vec<_> = row.split('\t').collect();
            Self {
                name: cells[0],
                signature: cells[1],
                upstream: cells[3],
            }
        })
    }

    /// CUDA's driver has `malloc`, `free` and `vprintf`.
    fn comes_with(&self, vendor: Vendor) -> bool {
        vendor == Vendor::Nvidia && self.upstream == "amdgpu"
    }

    fn declaration(&self) -> String {
        let Self {
            name, signature, ..
        } = self;
        match signature.split_once(" (") {
            Some((result, parameters)) => format!("declare {result} @{name}({parameters}\n"),
            None => format!("@{name} = external {signature}\n"),
        }
    }
}

/// The modules of a bitcode file or an archive, each of which passes LLVM's verifier.
struct Library {
    context: Context,
    modules: Vec<Module>,
}

impl Library {
    fn read(path: &Path) -> Result<Self> {
        devicertl_llvm::load(&Llvm::find()?.library())?;
        let bytes = fs::read(path).with_context(|| path.display().to_string())?;
        let mut members = vec![&*bytes];
        if let Ok(archive) = ArchiveFile::parse(&*bytes) {
            let contents = archive.members().map(|member| member?.data(&*bytes));
            members = contents.collect::<Result<_, _>>()?;
        }
        let context = Context::create();
        let mut modules = Vec::new();
        for member in members {
            let module = context.parse(member)?;
            module.verify()?;
            modules.push(module);
        }
        Ok(Self { context, modules })
    }

    fn symbols(&self) -> impl Iterator<Item = Value> {
        let modules = self.modules.iter();
        modules.flat_map(|module| [module.functions(), module.globals()].concat())
    }

    fn exports(&self) -> BTreeMap<String, Value> {
        let local = [Linkage::LLVMInternalLinkage, Linkage::LLVMPrivateLinkage];
        let exported = self
            .symbols()
            .filter(|symbol| !symbol.is_declaration() && !local.contains(&symbol.linkage()));
        exported.map(|symbol| (symbol.name(), symbol)).collect()
    }

    /// What must agree between a declaration and a definition. The host reads and writes variables
    /// as bytes, so their field types are free.
    fn shape(&self, symbol: Value) -> String {
        if symbol.is_function() {
            return symbol.value_type().to_string();
        }
        let bytes = self.modules[0].size_of(symbol.value_type());
        match symbol.name() == devicertl_abi::symbols::DEVICE_ENVIRONMENT {
            true => format!("{bytes} bytes at a {}", symbol.type_of()),
            false => format!("{bytes} bytes"),
        }
    }

    /// The listed symbols that are missing or have another type, and what is wrong with each.
    fn faults(&self, vendor: Vendor) -> Result<BTreeMap<&'static str, String>> {
        let text: String = Entry::all().map(|entry| entry.declaration()).collect();
        let listed = self.context.parse(text.as_bytes())?;
        let exports = self.exports();
        let mut faults = BTreeMap::new();
        for entry in Entry::all() {
            let declared = listed.function(entry.name).or(listed.global(entry.name));
            let wanted = self.shape(declared.context(entry.name)?);
            match exports.get(entry.name).map(|&symbol| self.shape(symbol)) {
                Some(found) if found != wanted => {
                    faults.insert(entry.name, format!("is {found}, not {wanted}"))
                }
                None if !entry.comes_with(vendor) => faults.insert(entry.name, "missing".into()),
                _ => None,
            };
        }
        Ok(faults)
    }
}

#[test]
fn every_listed_symbol_is_defined_with_its_type() -> Result<()> {
    let runtime = Runtime::ours()?;
    for build in ["", "debug"] {
        for (vendor, file) in LIBRARIES {
            let faults = Library::read(&runtime.path(build).join(file))?.faults(vendor)?;
            assert!(faults.is_empty(), "{build}/{file}: {faults:#?}");
        }
    }
    Ok(())
}

#[test]
fn the_list_covers_upstream_and_says_what_it_lacks() -> Result<()> {
    let runtime = Runtime::upstream()?;
    let lacking = Entry::all().filter(|entry| entry.upstream == "none");
    let lacking = lacking.map(|it| (it.name, "missing".into())).collect();
    for (vendor, file) in LIBRARIES {
        let library = Library::read(&runtime.path(file))?;
        let mut faults = library.faults(vendor)?;
        // Upstream's returns nothing, against the C standard.
        assert!(faults.remove("memset").is_some(), "{file}");
        assert_eq!(faults, lacking, "{file}");
        let mut unlisted: Vec<_> = library.exports().into_keys().collect();
        let internals = ["_Z", "llvm.", "BumpAllocator", "IsSPMDMode"];
        unlisted.retain(|name| !internals.iter().any(|start| name.starts_with(start)));
        unlisted.retain(|name| Entry::all().all(|entry| entry.name != name));
        assert!(unlisted.is_empty(), "{file}: {unlisted:?}");
    }
    Ok(())
}

#[test]
fn nothing_of_rust_leaks_into_a_program() -> Result<()> {
    let runtime = Runtime::ours()?;
    for (vendor, file) in LIBRARIES.into_iter().filter(|it| it.1.ends_with(".a")) {
        let library = Library::read(&runtime.path(file))?;
        let exports = library.exports();
        let is_provided = |name: &str| {
            name.starts_with("llvm.")
                || exports.contains_key(name)
                || Entry::all().any(|entry| entry.name == name && entry.comes_with(vendor))
        };
        for symbol in library.symbols() {
            let name = symbol.name();
            let unresolved = symbol.is_declaration() && symbol.is_function() && !is_provided(&name);
            assert!(!unresolved, "{file} needs {name}");
            let from_core = name.contains("4core3fmt") || name.contains("4core9panicking");
            assert!(!from_core, "{file} has {name}");
        }
    }
    Ok(())
}
