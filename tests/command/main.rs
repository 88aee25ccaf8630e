//! The command as users meet it: in a shell, under build systems, and from its packages.

mod adoption;
mod devices;
mod fortran;
mod missing;
mod options;
mod packages;
mod pass_through;
mod rust;
mod shell;
