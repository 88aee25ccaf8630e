//! A plain `teams distribute parallel for` kernel pays nothing for the runtime.

use std::fs;
use std::process::Command;

use anyhow::{Context, Result};
use devicertl_abi::allocators::{HOST_ALLOCATORS, HostAllocator};
use devicertl_toolchain::{Cuda, Llvm};
use object::{Object, ObjectSection, ObjectSymbol, SymbolKind};

use crate::image::Image;
use crate::runtime::{Runtime, Target};
use crate::tools::output_of;

/// Room for the environments, source locations and the host's allocators, but for no heap or pool.
const SMALL: u64 = 4096 + (HOST_ALLOCATORS * size_of::<HostAllocator>()) as u64;

#[derive(Debug)]
struct Cost {
    functions: Vec<String>,
    largest_section: u64,
    registers: u32,
    shared_bytes: u32,
    stack_bytes: u32,
}

fn cost(runtime: &Runtime, target: Target) -> Result<Cost> {
    let llvm = Llvm::find()?;
    let built = runtime.build("plain.c", target, &[])?;
    let Image(image) = Image::extract(&built.program, target.arch())?;

    let (tool, option, [registers, shared, stack]) = match target {
        Target::Amd => (
            llvm.tool("llvm-readelf")?,
            "--notes",
            [
                ".vgpr_count:",
                ".group_segment_fixed_size:",
                ".private_segment_fixed_size:",
            ],
        ),
        _ => (
            Cuda::find()?.root().join("bin/cuobjdump"),
            "--dump-resource-usage",
            ["REG:", "SHARED:", "STACK:"],
        ),
    };
    let report = String::from_utf8(output_of(Command::new(tool).arg(option).arg(&image))?.stdout)?;
    let number = |label: &str| {
        let after = report.split_once(label).map(|(_, after)| after);
        let number = after.and_then(|after| after.split_whitespace().next()?.parse().ok());
        number.with_context(|| format!("no {label} in\n{report}"))
    };

    let bytes = fs::read(&image)?;
    let elf = object::File::parse(&*bytes)?;
    let functions = elf.symbols().filter(|it| it.kind() == SymbolKind::Text);
    let names = functions.map(|symbol| symbol.name().map(String::from));
    Ok(Cost {
        functions: names.collect::<Result<_, _>>()?,
        largest_section: elf.sections().map(|it| it.size()).max().unwrap_or(0),
        registers: number(registers)?,
        shared_bytes: number(shared)?,
        stack_bytes: number(stack)?,
    })
}

fn compare(target: Target) -> Result<()> {
    let ours = cost(&Runtime::ours()?, target)?;
    let theirs = cost(&Runtime::upstream()?, target)?;
    println!("ours: {ours:#?}\nupstream: {theirs:#?}");
    let only_the_kernel = matches!(&ours.functions[..], [kernel] if kernel.contains("triad"));
    assert!(only_the_kernel);
    assert_eq!(ours.stack_bytes, 0);
    // Without LTO another file may read the team's state, so the kernel must write it.
    let allowed = match target {
        Target::NvidiaWithoutLto => theirs.shared_bytes,
        _ => 0,
    };
    assert!(ours.shared_bytes <= allowed);
    assert!(ours.registers <= theirs.registers);
    assert!(ours.largest_section <= SMALL);
    Ok(())
}

#[test]
fn nvidia() -> Result<()> {
    compare(Target::Nvidia)
}

#[test]
fn nvidia_without_lto() -> Result<()> {
    compare(Target::NvidiaWithoutLto)
}

#[test]
fn amd() -> Result<()> {
    compare(Target::Amd)
}
