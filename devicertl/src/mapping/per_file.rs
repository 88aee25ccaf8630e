//! Per-file state: how the runtime works when a program has several copies of it.
//!
//! Without LTO, clang links a private copy of the runtime, variables included, into each source
//! file, and a kernel initialises only its own file's copy. So a kernel that may call into another
//! file also writes the team's shape to variables that the program has only once, and code in other
//! files reads those. A feature that needs more state either works without it, or stops the kernel
//! with a message.
//!
//! Code finds out whose kernel is running in one of three ways, of which the first two cost
//! nothing: its file has no kernel; the optimiser has inlined it into a kernel; or it reads
//! `leaving_kernel`.

use core::hint::select_unpredictable;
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

/// Every thread stores [`MARK`] here as its kernel starts. The optimiser believes that it was zero
/// before, so it folds a read to `MARK` only in the kernel itself. No read is left at run time.
#[unsafe(link_section = ".devicertl.shared.zero")]
static INLINED_MARK: TeamCell<u32> = TeamCell::uninit();

/// While a kernel that may leave its file runs: [`MARK`] mixed with the team's number, and the
/// address of its file's `FILE`.
#[unsafe(link_section = ".devicertl.shared")]
#[cfg_attr(
    feature = "exports",
    unsafe(export_name = "__devicertl_once_leaving_kernel")
)]
static LEAVING_KERNEL: TeamCell<[u32; 2]> = TeamCell::uninit();

fn is_copied_into_each_file() -> bool {
    unsafe extern "C" {
        safe static __devicertl_copied_into_each_file: bool;
    }
    cfg!(feature = "exports") && __devicertl_copied_into_each_file
}

/// A number that differs from file to file.
#[inline(always)]
fn own_file() -> u32 {
    static mut FILE: u8 = 0;
    (&raw const FILE).addr() as u32
}

/// Called by every thread, before anything else of its kernel.
#[inline(always)]
pub fn enter_kernel() {
    if is_copied_into_each_file() {
        // SAFETY: all threads store the same value, and none reads it at run time.
        unsafe { INLINED_MARK.set(MARK) }
    }
}

/// Records that the running kernel has initialised this copy of the runtime.
///
/// # Safety
/// One thread calls it, before the kernel's first barrier.
#[inline(always)]
pub unsafe fn mark_running(may_leave_file: bool) {
    // SAFETY: no other thread reads these before that barrier.
    unsafe {
        if is_copied_into_each_file() {
            kernel_mark().set(MaybeUninit::new(MARK));
            if may_leave_file {
                LEAVING_KERNEL.set([MARK ^ super::team(), own_file()]);
            }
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

/// Ends a kernel that may have left its file. `is_last` waits until the team has finished with the
/// runtime, and returns true on one thread.
#[inline(always)]
pub fn end_leaving_kernel(is_last: impl FnOnce() -> bool) {
    if is_copied_into_each_file() && is_last() {
        // SAFETY: no other thread reads it now. The store is volatile, as only a later kernel does.
        unsafe { LEAVING_KERNEL.at(0).address().write_volatile(0) }
    }
}

/// Whether this copy's file has a kernel. The optimiser folds it before it inlines anything.
#[inline(always)]
pub fn file_has_kernel() -> bool {
    // SAFETY: any bits are a `MaybeUninit`, and the one write precedes the first barrier.
    !is_copied_into_each_file() || freeze(unsafe { kernel_mark().get() }) == MARK
}

/// The file of the running kernel, unless this code is known to run in a kernel of its own file
/// that keeps to that file, or into which it was inlined.
#[inline(always)]
fn file_of_leaving_kernel() -> Option<u32> {
    unsafe extern "C" {
        /// Stands for `llvm.is.constant`, which must not be decided until the user's build.
        safe fn __devicertl_is_constant(value: u32) -> bool;
    }
    // SAFETY: to the optimiser it is initialised, and the value is used only if that knows it.
    let inlined = unsafe { INLINED_MARK.get() };
    if cfg!(feature = "exports") && __devicertl_is_constant(inlined) && inlined == MARK {
        return None;
    }
    // SAFETY: it is written before the kernel's first barrier.
    let words = [0, 1].map(|index| unsafe { LEAVING_KERNEL.at(index).get_maybe_unset() });
    // An optimiser that sees the whole program may find that no kernel writes it.
    let [mark, file] = words.map(freeze);
    (mark == MARK ^ super::team()).then_some(file)
}

/// Whether the running kernel is from this copy's file.
#[inline(always)]
pub fn runs_own_kernel() -> bool {
    !is_copied_into_each_file()
        || file_has_kernel() && file_of_leaving_kernel().is_none_or(|file| file == own_file())
}

/// Whether the running kernel has initialised this copy. `ompx_bare` kernels and the constructors
/// of globals initialise none.
#[inline(always)]
pub fn is_set_up() -> bool {
    // SAFETY: nothing writes the mark while this runs.
    let read_mark = || unsafe { running_mark().get_maybe_unset() };
    // In a kernel that did not write it, it holds what an earlier kernel left. If none writes it,
    // the optimiser knows it to be undefined.
    runs_own_kernel() && freeze(read_mark()) == MARK ^ super::team()
}

#[inline(always)]
fn file_copy_is_current() -> bool {
    is_copied_into_each_file() && file_has_kernel() && file_of_leaving_kernel().is_none()
}

/// A team's variable with a second copy for the whole program, which other files read.
pub struct Mirrored<T: 'static> {
    pub in_file: &'static TeamCell<T>,
    pub in_program: &'static TeamCell<T>,
}

impl<T> Mirrored<T> {
    /// The copy that this file's kernels use. It folds early, as the code that shapes a kernel
    /// needs, but is stale if the file has kernels and the running one is not among them.
    #[inline(always)]
    pub fn of_own_kernels(&self) -> &'static TeamCell<T> {
        if is_copied_into_each_file() && file_has_kernel() {
            self.in_file
        } else {
            self.in_program
        }
    }

    /// The copy that is up to date, whichever file's kernel is running.
    #[inline(always)]
    pub fn current(&self) -> &'static TeamCell<T> {
        if file_copy_is_current() {
            self.in_file
        } else {
            self.in_program
        }
    }

    /// Reads a `part` of the [`current`](Self::current) copy.
    ///
    /// # Safety
    /// As for [`TeamCell::get`].
    #[inline(always)]
    pub unsafe fn get<P: Copy>(&self, part: impl Fn(&TeamCell<T>) -> &TeamCell<P>) -> P {
        // SAFETY: the caller vouches for the copy that is chosen, and the other may be
        // uninitialised.
        unsafe {
            let read = |copy| part(copy).get_maybe_unset();
            // openmp-opt can fold a choice between values, but no load from a choice of addresses.
            select_unpredictable(
                file_copy_is_current(),
                read(self.in_file),
                read(self.in_program),
            )
            .assume_init()
        }
    }

    /// Calls `write` on this file's copy, and on the program's if the kernel may call other files.
    #[inline(always)]
    pub fn write(&self, may_leave_file: bool, write: impl Fn(&TeamCell<T>)) {
        if is_copied_into_each_file() {
            write(self.in_file);
        }
        if !is_copied_into_each_file() || may_leave_file {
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
