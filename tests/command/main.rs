//! The command as users meet it: in a shell, under build systems, and from its packages.

mod adoption;
mod command_line;
mod devices;
mod fortran;
mod fortran_refusals;
mod launch;
mod link;
mod machine_code;
mod missing;
mod mpi;
mod options;
mod packages;
mod pass_through;
mod released;
mod rust;
mod shell;
