//! `__atomic_*` for objects that are too large, or too little aligned, for an instruction.
//!
//! A version number guards each group of addresses, and is odd while a thread writes there. Readers
//! take no lock. That matters for the loop that compilers put around a compare-and-exchange: the
//! many threads that fail in a round do so together, and not one after another.

use core::mem::MaybeUninit;
use core::sync::atomic::Ordering::{Relaxed, SeqCst};
use core::sync::atomic::{AtomicU8, AtomicU32, fence};

use crate::runtime::{active_lanes, ballot};

static VERSIONS: [AtomicU32; 64] = [const { AtomicU32::new(0) }; 64];

/// An atomic object of the program.
#[derive(Clone, Copy)]
struct Object<'a>(&'a [AtomicU8]);

impl Object<'_> {
    /// # Safety
    /// `address` has `bytes` bytes, which only atomic operations use.
    unsafe fn new(address: *mut u8, bytes: usize) -> Self {
        // SAFETY: the caller vouches for them.
        Self(unsafe { core::slice::from_raw_parts(address.cast(), bytes) })
    }

    fn bytes(self) -> impl Iterator<Item = (usize, u8)> {
        self.0.iter().map(|byte| byte.load(Relaxed)).enumerate()
    }

    /// Calls `read` until it has seen one state of the object. If it then says so, calls `write`
    /// while the object still has that state, and returns true.
    fn access(self, mut read: impl FnMut() -> bool, mut write: impl FnMut()) -> bool {
        let version = &VERSIONS[self.0.as_ptr().addr() / 16 % VERSIONS.len()];
        let mut attempt = || {
            let seen = Some(version.load(Relaxed)).filter(|seen| seen % 2 == 0)?;
            fence_all();
            let writes = read();
            fence_all();
            if !writes {
                return (version.load(Relaxed) == seen).then_some(false);
            }
            version
                .compare_exchange(seen, seen + 1, Relaxed, Relaxed)
                .ok()?;
            fence_all();
            write();
            fence_all();
            version.store(seen.wrapping_add(2), Relaxed);
            fence_all();
            Some(true)
        };
        // The vote keeps a lane that has the lock from waiting, in lockstep, for those that want it.
        let (lanes, mut outcome) = (active_lanes(), None);
        loop {
            outcome = outcome.or_else(&mut attempt);
            if ballot(lanes, outcome.is_none().into()) == 0 {
                return outcome == Some(true);
            }
        }
    }
}

/// Orders the object's bytes against its version, and the whole operation against the caller's
/// other accesses, whatever order the caller asked for. NVPTX drops the order of an exchange.
fn fence_all() {
    fence(SeqCst);
}

/// Replaces a 16-byte integer by what `update` makes of it, and returns the old one.
///
/// # Safety
/// As for [`Object::new`].
unsafe fn update(address: *mut u8, update: impl Fn(u128) -> u128) -> u128 {
    let mut old = 0_u128;
    let at = (&raw mut old).cast();
    // SAFETY: all three places have 16 bytes.
    unsafe {
        __atomic_load(16, address, at, 0);
        while !__atomic_compare_exchange(16, address, at, update(old).to_ne_bytes().as_ptr(), 0, 0)
        {
        }
    }
    old
}

macro_rules! updates {
    ($old:ident $operand:ident: $($name:ident $new:expr;)*) => {
        export! {$(
            fn $name(address: *mut u8, $operand: u128, _order: i32) -> u128 { update(address, |$old| $new) }
        )*}
    };
}

updates! { _old operand:
    __atomic_exchange_16 operand;
    __atomic_fetch_add_16 _old.wrapping_add(operand);
    __atomic_fetch_sub_16 _old.wrapping_sub(operand);
    __atomic_fetch_and_16 _old & operand;
    __atomic_fetch_or_16 _old | operand;
    __atomic_fetch_xor_16 _old ^ operand;
    __atomic_fetch_nand_16 !(_old & operand);
}

export! {
    fn __atomic_load(bytes: usize, address: *mut u8, result: *mut u8, _order: i32) {
        let object = Object::new(address, bytes);
        let read = || {
            object.bytes().for_each(|(at, byte)| *result.add(at) = byte);
            false
        };
        object.access(read, || {});
    }

    fn __atomic_store(bytes: usize, address: *mut u8, new: *const u8, _order: i32) {
        let object = Object::new(address, bytes);
        object.access(|| true, || (0..bytes).for_each(|at| object.0[at].store(*new.add(at), Relaxed)));
    }

    /// `old` may be the same place as `new`.
    fn __atomic_exchange(bytes: usize, address: *mut u8, new: *const u8, old: *mut u8, _order: i32) {
        let object = Object::new(address, bytes);
        let write = || {
            for (at, byte) in object.bytes() {
                object.0[at].store(*new.add(at), Relaxed);
                *old.add(at) = byte;
            }
        };
        object.access(|| true, write);
    }

    fn __atomic_compare_exchange(
        bytes: usize, address: *mut u8, expected: *mut u8, new: *const u8, _success: i32, _failure: i32,
    ) -> bool {
        let object = Object::new(address, bytes);
        let differs = || object.bytes().any(|(at, byte)| byte != *expected.add(at));
        let store = || (0..bytes).for_each(|at| object.0[at].store(*new.add(at), Relaxed));
        // A reader may have to start again, so it must not spoil `expected` before it is sure.
        let mut seen = MaybeUninit::<[u8; SMALL]>::uninit();
        let seen = seen.as_mut_ptr().cast::<u8>();
        if bytes <= SMALL {
            let read = || {
                object.bytes().for_each(|(at, byte)| *seen.add(at) = byte);
                (0..bytes).all(|at| *seen.add(at) == *expected.add(at))
            };
            let stored = object.access(read, store);
            if !stored {
                core::ptr::copy_nonoverlapping(seen, expected, bytes);
            }
            return stored;
        }
        let mut stored = false;
        object.access(|| true, || {
            stored = !differs();
            if stored { store() } else { object.bytes().for_each(|(at, byte)| *expected.add(at) = byte) }
        });
        stored
    }

    fn __atomic_load_16(address: *mut u8, order: i32) -> u128 {
        let mut value = 0_u128;
        __atomic_load(16, address, (&raw mut value).cast(), order);
        value
    }

    fn __atomic_store_16(address: *mut u8, new: u128, order: i32) {
        __atomic_store(16, address, (&raw const new).cast(), order)
    }

    fn __atomic_compare_exchange_16(address: *mut u8, expected: *mut u8, new: u128, success: i32, failure: i32) -> bool {
        __atomic_compare_exchange(16, address, expected, (&raw const new).cast(), success, failure)
    }

    fn __atomic_is_lock_free(bytes: usize, address: *const u8) -> bool {
        matches!(bytes, 1 | 2 | 4 | 8) && address.addr() & (bytes - 1) == 0
    }
}

/// The largest object whose compare-and-exchange fails without the lock.
const SMALL: usize = 32;
