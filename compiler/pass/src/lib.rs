//! An LLVM plugin for clang, flang and the linker, which does what a device runtime cannot.
//!
//! - `repair` makes programs right that the compilers would get wrong under any runtime.
//! - `amd_locks` lets the lanes of an AMD wavefront contend for a lock.
//! - `optimise` makes programs fast. Only this part can be switched off.
//! - `front_end/`, in C++, repairs or refuses what clang gets wrong before there is any IR.
//! - `check` prepares a file for `devicertl check`.
//! - `ir` has the queries and small edits that the others share.
//!
//! `rules` lists what runs when. `docs/pass.md` shows each rule's effect.

mod amd_locks;
mod check;
mod ir;
mod optimise;
mod plugin;
mod repair;
mod rules;
mod shim;
