//! Says who uses each symbol that device code lacks, and why nothing defines it.
//!
//! The vendors' linkers name only a temporary file.

use std::ffi::OsStr;
use std::path::Path;
use std::process::Command;

use anyhow::{Error, anyhow};
use devicertl_abi::symbols::FROM_THE_DRIVER;
use devicertl_llvm::{Context, Linkage, Module, Value};
use devicertl_toolchain::{Llvm, Vendor};

use super::inputs::Inputs;
use super::{device_code, kernels};
use crate::compiler::job::{self, Job};

/// What to tell a user who has no ROCm bitcode.
pub const NO_AMD_MATHS: &str = "maths such as `sin` on AMD GPUs needs AMD's device libraries (6.1 or \
    later). Install them with `devicertl setup`, or set ROCM_PATH";

const NOT_FOR_THE_DEVICE: &str = "no file in this link defines it for the device. Put its definition \
    under `declare target`, compile that file with devicertl, and link its object or static library";

/// After `link` has failed for real GPUs: the error, if undefined device symbols are the cause.
pub fn find(llvm: &Llvm, link: &Job, inputs: &Inputs, scratch: &Path) -> Option<Error> {
    // Machine code may define what the bitcode lacks.
    if inputs.objects.iter().any(|object| object.has_machine_code) {
        return None;
    }
    let mut uses = Vec::new();
    for vendor in [Vendor::Nvidia, Vendor::Amd] {
        let flag = format!("--device-linker={}=", vendor.triple());
        let is_runtime =
            |arg: &OsStr| arg == "-lompdevice" || Path::new(arg).ends_with("libompdevice.a");
        if link.joined_values(&flag).any(is_runtime) {
            // The user has seen its diagnostics.
            job::output(&mut device_code::job(link, vendor, scratch).command()).ok()?;
            if let Some(bitcode) = device_code::take(scratch).ok()? {
                devicertl_llvm::load(&llvm.library()).ok()?;
                uses.extend(undefined_uses(
                    &Context::create().parse(&bitcode).ok()?,
                    vendor,
                ));
            }
        }
    }
    uses.sort();
    uses.dedup();
    (!uses.is_empty()).then(|| explain(llvm, &uses))
}

/// Lines of the form `SYMBOL, used in FUNCTION at FILE:LINE`, as the virtual GPU gives them.
fn undefined_uses(module: &Module, vendor: Vendor) -> Vec<String> {
    let is_undefined = |symbol: &Value| {
        let name = symbol.name();
        let is_supplied = name.starts_with("llvm.")
            || vendor == Vendor::Nvidia && FROM_THE_DRIVER.contains(&&*name);
        // Dynamic team-shared memory is declared with no size, and the launch supplies it.
        let is_dynamic = !symbol.is_function() && symbol.type_of().address_space() == Some(3);
        symbol.is_declaration()
            && symbol.linkage() != Linkage::LLVMExternalWeakLinkage
            && !is_supplied
            && !is_dynamic
    };
    let first_use = |symbol: Value| {
        let (name, users) = (symbol.name(), symbol.users());
        let Some(user) = users.iter().rfind(|user| user.opcode().is_some()) else {
            return (!users.is_empty()).then_some(name);
        };
        let line = user
            .source_line()
            .map(|(file, line)| format!(" at {file}:{line}"));
        Some(format!(
            "{name}, used in {}{}",
            user.block().function().name(),
            line.unwrap_or_default()
        ))
    };
    let symbols = module.functions().into_iter().chain(module.globals());
    symbols.filter(is_undefined).filter_map(first_use).collect()
}

/// The error for these uses, with a reason under each.
pub fn explain(llvm: &Llvm, uses: &[String]) -> Error {
    let mut text = String::from("undefined in device code:");
    for line in uses {
        let (symbol, place) = line.split_once(", used in ").unwrap_or((line, ""));
        text += &format!("\n  {}", demangled(llvm, symbol));
        if !place.is_empty() {
            let (function, source) = place.split_at(place.find(" at ").unwrap_or(place.len()));
            text += &format!(
                ", used in {}{source}",
                demangled(llvm, &kernels::describe(function))
            );
        }
        text += &format!(":\n    {}", reason(symbol));
    }
    anyhow!(text)
}

fn reason(symbol: &str) -> &'static str {
    match symbol {
        _ if symbol.starts_with("__ocml_") => NO_AMD_MATHS,
        _ => devicertl_abi::unavailable::reason(symbol).unwrap_or(NOT_FOR_THE_DEVICE),
    }
}

/// `text`, with its C++ symbols as they are written in source.
fn demangled(llvm: &Llvm, text: &str) -> String {
    let word = |word: &str| {
        let tool = llvm
            .tool("llvm-cxxfilt")
            .ok()
            .filter(|_| word.starts_with("_Z"))?;
        let output = job::output(Command::new(tool).arg(word)).ok()?;
        Some(
            String::from_utf8_lossy(&output.stdout)
                .trim_end()
                .to_owned(),
        )
    };
    let words: Vec<_> = text
        .split(' ')
        .map(|it| word(it).unwrap_or(it.into()))
        .collect();
    words.join(" ")
}
