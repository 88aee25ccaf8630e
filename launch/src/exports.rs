//! The library's symbols, and how its copies in one process come to share one state.
//!
//! A program and each of its shared libraries may hold a copy. The first to be called leads, and
//! the others pass every call to it. They find it through an ELF note, which no version script or
//! `RTLD_LOCAL` can hide.

use core::arch::global_asm;
use core::ffi::c_char;
use core::ptr::null_mut;
use core::sync::atomic::{AtomicPtr, Ordering::Relaxed};

use devicertl_abi::allocators::Trait;
use devicertl_abi::environment::Ident;
use devicertl_abi::host::{Dependence, Descriptor, KernelArguments, Task, TaskRoutine};

use crate::regions::entry_points;
use crate::system::loaded;

const NOTE_NAME: &[u8] = b"devicertl";
/// Copies share their state only if this is the same. It changes whenever [`EntryPoints`] does.
const NOTE_TYPE: u32 = 1;

/// The leading copy's entry points, once this copy knows them. They are constant, so this orders nothing.
static LEADER: AtomicPtr<EntryPoints> = AtomicPtr::new(null_mut());

// The note holds the distance from itself to `LEADER`.
global_asm!(
    ".pushsection .note.devicertl, \"a\", %note",
    ".balign 4",
    ".long {name_bytes}, 4, {kind}",
    ".asciz \"devicertl\"",
    ".balign 4",
    ".long {leader} - .",
    ".popsection",
    name_bytes = const NOTE_NAME.len() + 1,
    kind = const NOTE_TYPE,
    leader = sym LEADER,
);

fn leader() -> &'static EntryPoints {
    // SAFETY: a copy that leads is never unloaded.
    unsafe { LEADER.load(Relaxed).as_ref() }.unwrap_or_else(elect)
}

#[cold]
fn elect() -> &'static EntryPoints {
    // The outer search only holds the loader's lock, so that two copies cannot both decide to lead.
    let leader = loaded::find(|_| {
        let leader = loaded::find(leader_known_to).unwrap_or(&OWN);
        LEADER.store((&raw const *leader).cast_mut(), Relaxed);
        Some(leader)
    });
    let leader = leader.unwrap_or(&OWN);
    loaded::pin(&raw const *leader as usize);
    leader
}

fn leader_known_to(object: &loaded::Object) -> Option<&'static EntryPoints> {
    let note = object.note(NOTE_NAME, NOTE_TYPE)?;
    let distance = i32::from_ne_bytes(note.try_into().ok()?);
    let address = note.as_ptr().addr().wrapping_add_signed(distance as isize);
    // SAFETY: the note leads to that copy's `LEADER`, which is null or as in `leader`.
    unsafe {
        (*(address as *const AtomicPtr<EntryPoints>))
            .load(Relaxed)
            .as_ref()
    }
}

macro_rules! export {
    ($($name:ident($($parameter:ident: $type:ty),*) $(-> $result:ty)?;)*) => {
        #[repr(C)]
        struct EntryPoints {
            $($name: unsafe extern "C" fn($($type),*) $(-> $result)?,)*
        }

        static OWN: EntryPoints = EntryPoints {
            $($name: entry_points::$name,)*
        };

        $(
            #[unsafe(export_name = concat!("__wrap_", stringify!($name)))]
            unsafe extern "C" fn $name($($parameter: $type),*) $(-> $result)? {
                // SAFETY: the compiler passes what the entry point takes.
                unsafe { (leader().$name)($($parameter),*) }
            }
        )*
    };
}
devicertl_abi::wrapped_entry_points!(export);
