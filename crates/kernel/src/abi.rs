//! What kernels, `devicertl-build` and `devicertl-host` agree on. It may change in any release.

use core::marker::PhantomData;

pub use crate::kernel::Identity;
use crate::{Atomic, AtomicValue, Plain};

/// Ends the name of a kernel's entry, which could else be that of a C function such as `exp`.
pub const ENTRY_SUFFIX: &str = "_kernel";
/// Ends the name of the function that takes a kernel's packed arguments.
pub const BODY_SUFFIX: &str = ".body";
/// Ends the name of a kernel's [`Signature`].
pub const SIGNATURE_SUFFIX: &str = ".signature";
/// With a kernel's name after it, the image's property that holds the hash of its signature.
pub const SIGNATURE_PROPERTY: &str = "devicertl.kernel.";
/// With a crate's name after it, the image's property that lists the Cargo features of its GPU build.
pub const FEATURES_PROPERTY: &str = "devicertl.features.";
/// The image's property that lists the features which only the host's build may have.
pub const HOST_FEATURES_PROPERTY: &str = "devicertl.host-features";
/// The image's property that gives a stack size, if the compiler cannot work one out.
pub const STACK_PROPERTY: &str = "devicertl.stack";
/// The image's [`ConsoleLink`].
pub const CONSOLE_LINK: &str = "__devicertl_console";
/// A constant `bool` that the build defines: whether there is a [`Console`]. Under C there is none.
pub const HAS_CONSOLE: &str = "__devicertl_has_console";
/// What the build puts in the place of `core`'s function for an index that is out of bounds.
pub const OUT_OF_BOUNDS: &str = "__devicertl_out_of_bounds";
/// What the build puts in the place of `core`'s function for a failed `expect`.
pub const FIXED_PANIC: &str = "__devicertl_fixed_panic";
/// What the build puts in the place of `memcmp`.
pub const MEMCMP: &str = "__devicertl_memcmp";
/// Starts the names of the functions whose calls the build turns into atomic additions of floats.
pub const ATOMIC_ADD_PREFIX: &str = "__devicertl_atomic_add.";

/// The most 8-byte words of arguments: NVIDIA's limit is 4 KiB.
const MAX_WORDS: u64 = 512;

/// The FNV-1a hash of a text and some numbers.
pub const fn hash(text: &str, mut numbers: &[u64]) -> u64 {
    const fn mix(mut hash: u64, mut bytes: &[u8]) -> u64 {
        while let [byte, rest @ ..] = bytes {
            (hash, bytes) = ((hash ^ *byte as u64).wrapping_mul(0x100_0000_01b3), rest);
        }
        hash
    }
    let mut hash = mix(0xcbf2_9ce4_8422_2325, text.as_bytes());
    while let [number, rest @ ..] = numbers {
        (hash, numbers) = (mix(hash, &number.to_le_bytes()), rest);
    }
    hash
}

/// How one argument is packed: some addresses, and then other words.
#[derive(Clone, Copy)]
#[repr(C)]
pub struct Packing {
    /// The words that are addresses in device memory.
    pub addresses: u64,
    /// The words after them.
    pub others: u64,
    /// 1 if nothing writes through the addresses during the launch, and else 0.
    pub read_only: u64,
    /// A hash of the data's type, on which the host and the GPU must agree.
    pub form: u64,
}

impl Packing {
    pub(crate) const fn of<T: Plain>(addresses: u64, others: u64) -> Self {
        Self {
            addresses,
            others,
            read_only: 0,
            form: hash(
                "",
                &[size_of::<T>() as u64, align_of::<T>() as u64, T::FORM],
            ),
        }
    }
}

/// A kernel's parameters.
#[repr(C)]
pub struct Signature<const N: usize> {
    /// Tells this kernel from any other of its name.
    pub hash: u64,
    parameters: [Packing; N],
}

impl<const N: usize> Signature<N> {
    /// `declaration` is the kernel's path and parameter types, as text.
    pub const fn new(name: &str, declaration: &str, parameters: [Packing; N]) -> Self {
        let is_symbol = name.is_ascii() && !matches!(name.as_bytes(), [b'r', b'#', ..]);
        assert!(
            is_symbol,
            "a kernel's name has only ASCII letters, digits and underscores"
        );
        // The text alone is not enough: under `cfg`, an alias may be another type on the GPU.
        let (mut all, mut words, mut remaining) =
            (hash(declaration, &[]), 0, parameters.as_slice());
        while let [it, rest @ ..] = remaining {
            words += it.addresses + it.others;
            all = hash("", &[all, it.addresses, it.others, it.read_only, it.form]);
            remaining = rest;
        }
        assert!(
            words <= MAX_WORDS,
            "a kernel's arguments take at most 4 KiB: pass a slice"
        );
        Self {
            hash: all,
            parameters,
        }
    }
}

/// The packed arguments that are still to be read, during the launch `'a`.
pub struct Words<'a> {
    next: *const u64,
    launch: PhantomData<&'a ()>,
}

impl<'a> Words<'a> {
    /// Nothing that is read from them outlives `_launch`.
    pub fn new(first: *const u64, _launch: &'a ()) -> Self {
        Self {
            next: first,
            launch: PhantomData,
        }
    }

    /// # Safety
    /// The host packed a `T` here.
    pub(crate) unsafe fn take<T>(&mut self) -> T {
        let value = self.next.cast::<T>();
        self.next = self.next.wrapping_add(size_of::<T>().div_ceil(8));
        // SAFETY: as the caller promises.
        unsafe { value.read_unaligned() }
    }
}

/// A type that a kernel can take.
#[diagnostic::on_unimplemented(
    message = "a kernel cannot take a `{Self}`",
    note = "it can take plain data `T`, `&[T]`, `Partitioned<T>`, `&[Atomic<T>]` and `Reduction<T>`"
)]
pub trait Parameter<'a> {
    /// How the host packs it.
    const PACKING: Packing;

    /// # Safety
    /// The host packed an argument for this type here, and this thread receives it only once.
    unsafe fn receive(words: &mut Words<'a>) -> Self;
}

impl<'a, T: Plain> Parameter<'a> for T {
    const PACKING: Packing = Packing::of::<T>(0, size_of::<T>().div_ceil(8) as u64);

    unsafe fn receive(words: &mut Words<'a>) -> Self {
        // SAFETY: as the caller promises.
        unsafe { words.take() }
    }
}

impl<'a, T: Plain> Parameter<'a> for &'a [T] {
    const PACKING: Packing = Packing {
        read_only: 1,
        ..Packing::of::<T>(1, 1)
    };

    unsafe fn receive(words: &mut Words<'a>) -> Self {
        // SAFETY: the host lent a buffer, which nothing writes during the launch.
        unsafe { core::slice::from_raw_parts(words.take(), words.take()) }
    }
}

impl<'a, T: AtomicValue> Parameter<'a> for &'a [Atomic<T>] {
    const PACKING: Packing = Packing::of::<T>(1, 1);

    unsafe fn receive(words: &mut Words<'a>) -> Self {
        // SAFETY: the host lent a buffer to this parameter alone, so every access is atomic.
        unsafe { core::slice::from_raw_parts(words.take(), words.take()) }
    }
}

/// The result of a grid reduction, in host memory.
#[repr(C)]
pub struct Total<T> {
    /// Not zero once `value` is there.
    pub finished: u32,
    /// The result.
    pub value: T,
}

/// The work of a grid reduction, in device memory.
#[repr(C)]
pub struct Partials<T> {
    /// The teams whose value is there. It is zero between launches.
    pub arrived: u32,
    /// One for each team.
    pub values: [T; 0],
}

/// The most that a launch can print.
pub const TEXT_BYTES: usize = 1 << 20;

/// Where kernels leave text for the host, in host memory. Nothing here needs an atomic update,
/// which not every bus can do.
#[repr(C)]
pub struct Console {
    /// The first panic.
    pub panic: Panic,
    /// Not zero if `text` was used.
    pub printed: u32,
    /// What was printed, and zeros after it.
    pub text: [u8; TEXT_BYTES],
}

/// The device's side of a [`Console`].
#[repr(C)]
pub struct ConsoleLink {
    /// The console.
    pub console: *mut Console,
    /// The bytes of text that threads have claimed, which may be more than there are.
    pub reserved: u64,
    /// One more than the index of the thread that reports the panic, or zero.
    pub reporter: u64,
    /// Not zero once that thread has written it all.
    pub reported: u32,
}

impl ConsoleLink {
    /// As at the start of a launch.
    pub const fn to(console: *mut Console) -> Self {
        Self {
            console,
            reserved: 0,
            reporter: 0,
            reported: 0,
        }
    }
}

/// A panic, and where it happened.
#[allow(missing_docs)]
#[repr(C)]
pub struct Panic {
    pub kind: PanicKind,
    pub team: u32,
    pub thread: u32,
    pub line: u32,
    pub column: u32,
    pub index: usize,
    pub length: usize,
    pub file: Text<1024>,
    pub message: Text<4096>,
}

/// Which fields of a [`Panic`] say what happened.
#[derive(Clone, Copy, Default, PartialEq, Eq)]
#[repr(transparent)]
pub struct PanicKind(u32);

impl PanicKind {
    /// There was no panic.
    pub const NONE: Self = Self(0);
    /// `message`.
    pub const MESSAGE: Self = Self(1);
    /// `index` and `length`.
    pub const OUT_OF_BOUNDS: Self = Self(2);
}

/// Text, of which the start is kept.
#[repr(C)]
pub struct Text<const N: usize> {
    /// The length of the whole.
    pub length: usize,
    /// The start.
    pub bytes: [u8; N],
}
