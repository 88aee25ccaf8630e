//! A target region, in no particular language.

mod directive;
mod expr;
mod statement;

pub use directive::{Clause, Directive, Leaf};
pub use expr::{Expr, Op, Query, Role, Shape, Type, Var};
pub use statement::{Block, Loop, Region, Routine, Stmt, Update, Version};

#[derive(Clone, Copy, PartialEq, clap::ValueEnum)]
pub enum Language {
    #[value(name = "c++")]
    Cxx,
    Fortran,
}

impl Language {
    pub fn name(self) -> &'static str {
        match self {
            Self::Cxx => "c++",
            Self::Fortran => "fortran",
        }
    }
}
