//! Catches objects that are left from a build for another GPU.
//!
//! The linker would take them, and the program would then quietly run on the host.

use std::fs;
use std::path::PathBuf;

use anyhow::{Result, ensure};
use devicertl_image::Image;

use crate::build::Build;

/// Fails if an object among `files` has device code, but none for the build's GPUs.
pub fn check(files: &[PathBuf], build: &Build) -> Result<()> {
    let is_object = |file: &&PathBuf| file.extension().is_some_and(|end| end == "o");
    for object in files.iter().filter(is_object) {
        // The linker reports a file that is missing or damaged.
        let contents = fs::read(object).unwrap_or_default();
        let images = devicertl_image::in_program(&contents).unwrap_or_default();
        let compiled: Vec<_> = images.iter().map(Image::arch).collect();
        let is_wanted = |name: &&str| {
            build
                .archs
                .iter()
                .any(|arch| processor(arch.cpu()) == processor(name))
        };
        ensure!(
            compiled.is_empty() || compiled.iter().any(is_wanted),
            "{} was compiled for {}, but this link is for {}. Compile it again, with the same --arch",
            object.display(),
            compiled.join(", "),
            build.arch_names()
        );
    }
    Ok(())
}

/// An architecture without AMD's features, as in `gfx90a:xnack+`.
fn processor(arch: &str) -> &str {
    arch.split_once(':')
        .map_or(arch, |(processor, _)| processor)
}
