//! From finished bitcode to what one GPU loads.

use std::collections::HashSet;
use std::fs;
use std::path::Path;
use std::process::Command;

use devicertl_bitcode::DYNAMIC_SHARED;
use devicertl_llvm::{Attribute, Module, Place, TargetMachine, Value};
use devicertl_retarget::Model;
use devicertl_toolchain::{Arch, Cuda, Llvm, Vendor};

use crate::entries::is_nvidia_kernel;
use crate::{Error, Problem, dimensions, maths};

/// Simplifies code for `check` without moving or adding an access.
const FOR_THE_CHECKER: &str =
    "cgscc(inline,function(sroa,instsimplify,simplifycfg<no-speculate-blocks>,dce)),globaldce";

/// Optimises for `arch`, and gives its code generator. `flat` are the entries that are only launched
/// in one dimension, unless all are.
pub fn optimise(
    module: &Module,
    arch: &Arch,
    flat: Option<&[Value]>,
    is_checked: bool,
) -> Result<TargetMachine, Error> {
    let (machine, is_virtual) = (machine(arch)?, matches!(arch, Arch::Virtual(_)));
    if !is_virtual {
        module.strip_debug_info();
    }
    maths::link(module, arch)?;
    module.verify()?;
    if !is_checked {
        // The runtime's code must be inlined into the entries first.
        dimensions::mark_as_pure(module);
        module.run_passes("thinlto-pre-link<O2>", Some(&machine))?;
        // LLVM threads no jumps if it knows of a GPU, and so each `for` would test its `Option` again.
        module.run_passes("function(jump-threading)", None)?;
    }
    dimensions::answer(module, |function| {
        flat.is_none_or(|flat| flat.contains(&function))
    });
    module.run_passes(
        if is_checked {
            FOR_THE_CHECKER
        } else {
            "default<O3>"
        },
        Some(&machine),
    )?;

    let is_supplied = |name: &str| {
        name.starts_with("llvm.")
            || name == DYNAMIC_SHARED
            || is_virtual && maths::is_the_vendors(name)
    };
    let mut symbols = module.functions().into_iter().chain(module.globals());
    match symbols.find(|symbol| symbol.is_declaration() && !is_supplied(&symbol.name())) {
        Some(symbol) => Err(Problem::Undefined(symbol.name()).into()),
        None => Ok(machine),
    }
}

fn machine(arch: &Arch) -> Result<TargetMachine, Error> {
    // `gfx90a:xnack+` is the processor `gfx90a` with the feature `+xnack`.
    let mut parts = arch.cpu().split(':');
    let cpu = parts.next().unwrap_or_default();
    let features: Vec<_> = parts
        .map(|part| part.split_at(part.len().saturating_sub(1)))
        .map(|(name, sign)| [sign, name].concat())
        .collect();
    Ok(TargetMachine::new(
        arch.vendor().triple(),
        cpu,
        &features.join(","),
        true,
    )?)
}

/// Whether any call is indirect or recursive, so that no compiler can say how deep the stack gets.
pub fn stack_is_unbounded(module: &Module) -> bool {
    // Strikes out functions that call only those already struck out.
    let mut unknown: HashSet<Value> = module.functions().into_iter().collect();
    loop {
        let is_known = |callee: Value| {
            callee.assembly_text().is_some() || callee.is_function() && !unknown.contains(&callee)
        };
        let calls_known = |function: &Value| {
            function
                .instructions()
                .into_iter()
                .filter_map(Value::callee)
                .all(is_known)
        };
        let known: HashSet<Value> = unknown.iter().copied().filter(calls_known).collect();
        if known.is_empty() {
            return !unknown.is_empty();
        }
        unknown = &unknown - &known;
    }
}

/// A cubin, an AMD code object, or an image for the virtual GPU.
pub fn image(module: Module, machine: &TargetMachine, arch: &Arch) -> Result<Vec<u8>, Error> {
    let name = arch.to_string();
    if let Some(model) = Model::ALL.into_iter().find(|model| model.name() == name) {
        return Ok(devicertl_retarget::retarget(module, model)?);
    }
    match arch.vendor() {
        Vendor::Nvidia => cubin(&module, machine, &name),
        Vendor::Amd => {
            let linker = Llvm::find()?.tool("ld.lld")?;
            convert(
                &linker,
                &["-shared", "--no-undefined"],
                &machine.object(&module)?,
            )
        }
    }
}

fn cubin(module: &Module, machine: &TargetMachine, gpu: &str) -> Result<Vec<u8>, Error> {
    let tools = Cuda::find()?.root().join("bin");
    let assemble = |flags: &[&str]| {
        let flags = [&["--gpu-name", gpu], flags].concat();
        convert(
            &tools.join("ptxas"),
            &flags,
            machine.assembly(module)?.as_bytes(),
        )
    };
    if !stack_is_unbounded(module) {
        return assemble(&[]);
    }
    // Left to itself, ptxas copies every function that a pointer might call into every kernel, and
    // each kernel takes the registers of the greediest. So functions are compiled once, under a
    // limit from which kernels are exempt.
    for kernel in module
        .functions()
        .into_iter()
        .filter(|&function| is_nvidia_kernel(function))
    {
        kernel.add_attribute(Place::Function, Attribute::Text("nvvm.maxnreg", "255"));
    }
    let object = assemble(&["--compile-only", "--maxrregcount", "40"])?;
    convert(&tools.join("nvlink"), &["--arch", gpu], &object)
}

/// What a tool makes of one file.
fn convert(tool: &Path, flags: &[&str], input: &[u8]) -> Result<Vec<u8>, Error> {
    let folder = tempfile::tempdir()?;
    fs::write(folder.path().join("kernels.o"), input)?;
    run(Command::new(tool)
        .current_dir(&folder)
        .args(flags)
        .args(["kernels.o", "-o", "image"]))?;
    Ok(fs::read(folder.path().join("image"))?)
}

/// Runs a tool, which must succeed, and gives what it printed.
pub fn run(command: &mut Command) -> Result<String, Error> {
    let tool = command.get_program().display().to_string();
    let output = match command.output() {
        Ok(output) if output.status.success() => {
            return Ok(String::from_utf8_lossy(&output.stdout).into());
        }
        Ok(output) => String::from_utf8_lossy(&output.stderr).into(),
        Err(error) => error.to_string(),
    };
    Err(Problem::Tool { tool, output }.into())
}
