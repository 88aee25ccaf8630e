//! The source languages, and the compiler for each.

use std::path::{Path, PathBuf};

use anyhow::Result;
use devicertl_toolchain::Llvm;

/// A source language, which picks the compiler.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Language {
    C,
    Cxx,
    Fortran,
}

impl Language {
    /// The language of a source file, by its extension.
    pub fn of(file: &Path) -> Option<Self> {
        let extension = file.extension()?.to_str()?;
        match extension.to_ascii_lowercase().as_str() {
            "c" if extension == "c" => Some(Self::C),
            "c" | "cc" | "cp" | "cpp" | "cxx" | "c++" => Some(Self::Cxx),
            "f" | "for" | "fpp" | "f90" | "f95" | "f03" | "f08" => Some(Self::Fortran),
            _ => None,
        }
    }

    /// The compiler driver for this language.
    pub fn compiler(self, llvm: &Llvm) -> Result<PathBuf> {
        Ok(llvm.tool(match self {
            Self::C => "clang",
            Self::Cxx => "clang++",
            Self::Fortran => "flang",
        })?)
    }
}
