//! Prints regions as a program that checks each against its serial version.
//!
//! The program runs every region, or the one whose number is its argument. It prints a line for
//! each wrong region, and `PASS` if there is none.

mod cxx;
mod fortran;
mod text;

use crate::model::{Language, Region};

pub fn program(language: Language, seed: u32, regions: &[Region]) -> String {
    match language {
        Language::Cxx => cxx::program(seed, regions),
        Language::Fortran => fortran::program(seed, regions),
    }
}
