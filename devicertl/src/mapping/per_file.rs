//! Per-file state: how the runtime works when a program has several copies of it.
//!
//! Without LTO, clang links a private copy of the runtime, variables included, into each source
//! file, and a kernel initialises only its own file's copy. So a kernel that may call into another
//! file also writes the team's shape to variables that the program has only once, and code in a
//! file without kernels reads those. A feature that needs more state either works without it, or
//! stops the kernel with a message.

use core::mem::MaybeUninit;

use super::storage::{TeamCell, team_cell};
use crate::arch::freeze;

/// A value that uninitialised memory is unlikely to hold.
const MARK: u32 = 0xe86b_74a7;

team_cell! {
    /// Kernels store [`MARK`] here and nothing else writes it. So the optimiser folds a read to
    /// `MARK` in a file that has a kernel, and to something else in a file that has none.
    kernel_mark: MaybeUninit<u32>
}
team_cell! {
    /// The running kernel stores [`MARK`] mixed with its team's number, which cannot be folded.
    running_mark: u32
}

fn is_copied_into_each_file() -> bool {
    unsafe extern "C" {
        safe static __devicertl_copied_into_each_file: bool;
    }
    cfg!(feature = "exports") && __devicertl_copied_into_each_file
}

/// Records that the running kernel has initialised this copy of the runtime.
///
/// # Safety
/// One thread calls it, before the kernel's first barrier.
#[inline(always)]
pub unsafe fn mark_running() {
    // SAFETY: no other thread reads these before that barrier.
    unsafe {
        if is_copied_into_each_file() {
            kernel_mark().set(MaybeUninit::new(MARK));
        }
        running_mark().set(MARK ^ super::team());
    }
}

/// Keeps a later kernel, which inherits this team-shared memory, from trusting what is left in it.
///
/// # Safety
/// One thread calls it, when the others have finished with the runtime.
pub unsafe fn mark_ended() {
    // SAFETY: no other thread reads it now.
    unsafe { running_mark().set(0) }
}

/// Whether this copy's file has a kernel. It costs nothing once optimised.
#[inline(always)]
pub fn file_has_kernel() -> bool {
    // SAFETY: any bits are a `MaybeUninit`, and the one write precedes the first barrier.
    !is_copied_into_each_file() || freeze(unsafe { kernel_mark().get() }) == MARK
}

/// Whether the running kernel has initialised this copy. `ompx_bare` kernels and the constructors
/// of globals initialise none.
#[inline(always)]
pub fn is_set_up() -> bool {
    // SAFETY: nothing writes the mark while this runs. In a kernel that did not write it, it holds
    // what an earlier kernel left, and the optimiser cannot tell, because the file has a store.
    file_has_kernel() && unsafe { running_mark().get() } == MARK ^ super::team()
}

/// A team's variable with a second copy for the whole program, which files without kernels read.
pub struct Mirrored<T: 'static> {
    pub in_file: &'static TeamCell<T>,
    pub in_program: &'static TeamCell<T>,
}

impl<T> Mirrored<T> {
    /// The copy that code in this file reads.
    #[inline(always)]
    pub fn cell(&self) -> &'static TeamCell<T> {
        if is_copied_into_each_file() && file_has_kernel() {
            self.in_file
        } else {
            self.in_program
        }
    }

    /// Calls `write` on this file's copy, and on the program's if the kernel may call other files.
    #[inline(always)]
    pub fn write(&self, may_leave_file: bool, write: impl Fn(&TeamCell<T>)) {
        write(self.cell());
        if is_copied_into_each_file() && may_leave_file {
            write(self.in_program);
        }
    }
}

/// Declares a [`Mirrored`] variable, as a function that returns it.
macro_rules! mirrored_cell {
    ($(#[$doc:meta])* $name:ident: $type:ty) => {
        $(#[$doc])*
        #[inline(always)]
        fn $name() -> $crate::mapping::per_file::Mirrored<$type> {
            use $crate::mapping::storage::TeamCell;
            #[unsafe(link_section = ".devicertl.shared")]
            static IN_FILE: TeamCell<$type> = TeamCell::uninit();
            #[unsafe(link_section = ".devicertl.shared")]
            #[cfg_attr(
                feature = "exports",
                unsafe(export_name = concat!("__devicertl_once_", stringify!($name)))
            )]
            static IN_PROGRAM: TeamCell<$type> = TeamCell::uninit();
            $crate::mapping::per_file::Mirrored { in_file: &IN_FILE, in_program: &IN_PROGRAM }
        }
    };
}
pub(crate) use mirrored_cell;
