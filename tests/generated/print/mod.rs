//! Prints regions as a program that checks each against its serial version.
//!
//! The program runs every region, or the one whose number is its argument. It prints a line for
//! each wrong region, and `PASS` if there is none.

mod cxx;
mod fortran;
mod text;

use crate::model::{Language, Region, Version};

pub fn program(language: Language, seed: u32, regions: &[Region]) -> String {
    let (function, template, call, end): (fn(_, _) -> String, _, _, _) = match language {
        Language::Cxx => (cxx::function, include_str!("template.cpp"), "", ";"),
        Language::Fortran => (fortran::function, include_str!("template.f90"), "call ", ""),
    };
    let (mut functions, mut checks) = (String::new(), String::new());
    for region in regions {
        functions.extend([Version::Device, Version::Serial].map(|it| function(region, it)));
        let (number, cells) = (region.number, region.results.length().unwrap());
        checks +=
            &format!("  {call}check({number}, {cells}, device_{number}, serial_{number}){end}\n");
    }
    template
        .replace("@SEED@", &seed.to_string())
        .replace("@FUNCTIONS@\n", &functions)
        .replace("@CHECKS@\n", &checks)
}
