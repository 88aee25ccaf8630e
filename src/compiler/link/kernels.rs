//! Checks that a linked program has the kernel of each of its target regions.
//!
//! The linker does not: it leaves out device code that is for another GPU, and the program then
//! crashes, or quietly runs on the host.

use std::collections::HashSet;
use std::ffi::CStr;
use std::fs;

use anyhow::{Result, bail};
use devicertl_abi::symbols::{ENTRY_NAMES_SECTION, KERNEL_PREFIX};
use devicertl_image::Image;
use memchr::memmem;
use object::{Object, ObjectSection};

use super::inputs::Inputs;
use crate::compiler::job::Job;

/// Fails, and deletes what `link` wrote, if a kernel is missing from it.
pub fn check(link: &Job, inputs: &Inputs) -> Result<()> {
    // The output may be a device, such as /dev/null.
    let output = link.values_of("-o").last();
    let Some(output) = output.filter(|path| fs::metadata(path).is_ok_and(|it| it.is_file())) else {
        return Ok(());
    };
    let Some(kernel) = missing_kernel(&fs::read(output)?, inputs) else {
        return Ok(());
    };
    fs::remove_file(output)?;
    let cause = inputs.mismatch_of(&kernel).unwrap_or(
        "Its file was compiled for another GPU, or for the host alone, as plain clang does with \
         standard input and preprocessed files. Compile it again with `devicertl cc`, and the same --arch"
            .into(),
    );
    bail!("{} has no GPU code. {cause}", describe(&kernel))
}

fn missing_kernel(program: &[u8], inputs: &Inputs) -> Option<String> {
    let file = object::File::parse(program).ok()?;
    let names = file.section_by_name(ENTRY_NAMES_SECTION)?.data().ok()?;
    let names = kernel_names(names).filter(|name| region(name).is_some());
    let mut images = devicertl_image::in_program(program).ok()?;
    images.retain(|image| inputs.virtual_gpu.is_some() || inputs.wants(image.arch()));
    // Bitcode, which libomptarget compiles at run time, does not end its names.
    if images.iter().any(Image::is_bitcode) {
        return None;
    }
    let defined = images
        .iter()
        .map(|image| kernel_names(image.code).collect());
    let defined: Vec<HashSet<_>> = defined.collect();
    let mut missing =
        names.filter(|name| defined.is_empty() || defined.iter().any(|it| !it.contains(name)));
    missing.next().map(String::from)
}

/// The C strings in `bytes` that start as a kernel's name does.
fn kernel_names(bytes: &[u8]) -> impl Iterator<Item = &str> {
    let starts = memmem::find_iter(bytes, KERNEL_PREFIX);
    starts.filter_map(|start| {
        CStr::from_bytes_until_nul(&bytes[start..])
            .ok()?
            .to_str()
            .ok()
    })
}

/// The function and the line of the target region that a kernel is made from.
fn region(kernel: &str) -> Option<(&str, u32)> {
    // The first two parts stand for the file.
    let place = kernel.strip_prefix(KERNEL_PREFIX)?.splitn(3, '_').nth(2)?;
    let (function, line) = place.rsplit_once("_l")?;
    Some((function, line.split('_').next()?.parse().ok()?))
}

/// Names a kernel as its author knows it, and any other function by its symbol.
pub fn describe(function: &str) -> String {
    match region(function) {
        Some((parent, line)) => format!("the target region of {parent} (line {line})"),
        None => function.into(),
    }
}
