//! The CUDA twins, built on whichever machine has nvcc: the bundle's maker or its runner.

use std::fs;
use std::io::ErrorKind;
use std::path::Path;
use std::process::Command;
use std::thread;

use anyhow::Result;

use crate::builds::CUDA;
use crate::tool::{output_of, sources, stem};

/// Builds the twins that `bundle` lacks, for an architecture as nvcc names it.
pub fn build_missing(bundle: &Path, arch: &str) -> Result<()> {
    let folder = bundle.join("programs").join(CUDA);
    let mut missing = sources(&bundle.join("twins"), "cu")?;
    missing.retain(|source| !folder.join(stem(source)).exists());
    let nvcc = Command::new("nvcc").arg("--version").output();
    if !missing.is_empty() && nvcc.is_err_and(|error| error.kind() == ErrorKind::NotFound) {
        eprintln!("nvcc is not on PATH, so the CUDA twins are not built here");
        return Ok(());
    }
    fs::create_dir_all(&folder)?;
    let build = |source: &Path| {
        eprintln!("building {CUDA}/{}", stem(source));
        let mut nvcc = Command::new("nvcc");
        nvcc.args(["-O2", "-std=c++17", "-ldl", &format!("-arch={arch}")]);
        nvcc.arg(source).arg(bundle.join("measure/measure.c"));
        output_of(nvcc.arg("-o").arg(folder.join(stem(source)))).map(drop)
    };
    thread::scope(|scope| {
        let jobs: Vec<_> = missing.iter().map(|it| scope.spawn(|| build(it))).collect();
        jobs.into_iter()
            .try_for_each(|job| job.join().expect("building does not panic"))
    })
}
