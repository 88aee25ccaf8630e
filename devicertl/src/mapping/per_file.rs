//! Life with more than one copy of the runtime.
//!
//! Without LTO, clang gives each source file a private copy, variables included, and a kernel sets
//! up only its own file's. So a kernel that may leave its file also writes the team's shape to
//! variables that the program has once, and a file without kernels reads those. What needs more
//! than that does without, or stops.

use core::mem::MaybeUninit;

use super::storage::{TeamCell, team_cell};

/// No garbage is likely to have this value.
const MARK: u32 = 0xe86b_74a7;

team_cell! {
    /// Only a kernel writes it, and always [`MARK`], so the optimiser knows it in every file.
    kernel_mark: MaybeUninit<u32>
}
team_cell! {
    /// The same, in a way that the optimiser cannot know.
    running_mark: u32
}

fn is_copied_into_each_file() -> bool {
    unsafe extern "C" {
        safe static __devicertl_copied_into_each_file: bool;
    }
    cfg!(feature = "exports") && __devicertl_copied_into_each_file
}

/// Called by one thread, before the kernel's first barrier.
#[inline(always)]
pub fn mark_running() {
    if is_copied_into_each_file() {
        kernel_mark().set(MaybeUninit::new(MARK));
    }
    running_mark().set(MARK ^ super::team());
}

/// Called by one thread, if the kernel leaves state behind that another must not believe.
pub fn mark_ended() {
    running_mark().set(0);
}

/// Whether this copy's file has a kernel. It costs nothing once optimised.
#[inline(always)]
pub fn file_has_kernel() -> bool {
    #[allow(improper_ctypes, reason = "it is passed as the integer in it")]
    unsafe extern "C" {
        safe fn __devicertl_freeze(value: MaybeUninit<u32>) -> u32;
    }
    // An unoptimised host build drops the call only under a literal condition.
    !cfg!(feature = "exports")
        || !is_copied_into_each_file()
        || __devicertl_freeze(kernel_mark().get()) == MARK
}

/// Whether the running kernel has set up this copy. Bare kernels and constructors set up none.
#[inline(always)]
pub fn is_set_up() -> bool {
    file_has_kernel() && running_mark().get() == MARK ^ super::team()
}

/// A variable that files without kernels can read too.
pub struct Mirrored<T: 'static> {
    pub in_file: &'static TeamCell<T>,
    pub in_program: &'static TeamCell<T>,
}

impl<T> Mirrored<T> {
    #[inline(always)]
    pub fn cell(&self) -> &'static TeamCell<T> {
        if is_copied_into_each_file() && file_has_kernel() {
            self.in_file
        } else {
            self.in_program
        }
    }

    #[inline(always)]
    pub fn write(&self, may_leave_file: bool, write: impl Fn(&TeamCell<T>)) {
        write(self.cell());
        if is_copied_into_each_file() && may_leave_file {
            write(self.in_program);
        }
    }
}

/// Declares a function that gives a [`Mirrored`].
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
