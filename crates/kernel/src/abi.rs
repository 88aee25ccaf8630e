//! What kernels, `devicertl-build` and `devicertl-host` agree on. It may change in any release.

use core::marker::PhantomData;

pub use crate::kernel::{Code, Identity};
use crate::{Atomic, AtomicValue, Element};

/// Ends the name of a kernel's entry, which could else be that of a C function such as `exp`.
pub const ENTRY_SUFFIX: &str = "_kernel";
/// Ends the name of an [`Instance`].
pub const INSTANCE_SUFFIX: &str = ".instance";
/// With a kernel's signature after it, the image's property that describes it: its entry, the
/// dimensions that it tells apart and the most threads that a team may have, with spaces.
pub const KERNEL_PROPERTY: &str = "devicertl.kernel.";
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
/// Starts the names of the vendor's maths functions. Then come C's name, a dot and the type.
pub const MATH_PREFIX: &str = "__devicertl_math.";
/// Each call of this stands for a variable in team-shared memory, of a given size and alignment.
pub const TEAM_MEMORY: &str = "__devicertl_team_memory";
/// A kernel that may call this tells the dimensions of its launch apart.
pub const HAS_DIMENSIONS: &str = "__devicertl_has_dimensions";
/// The runtime calls this to ask whether the launch is sure to have one dimension.
pub const IS_FLAT: &str = "__devicertl_is_flat";
/// The alignment of the team-shared memory whose size a launch chooses.
pub const SHARED_ALIGNMENT: usize = 16;

/// The most parameters of a kernel.
const MAX_PARAMETERS: usize = 12;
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
    /// For a parameter of this `kind` that holds `T`s.
    pub(crate) const fn of<T: Element>(kind: &str, addresses: u64, others: u64) -> Self {
        let layout = [
            size_of::<T>() as u64,
            align_of::<T>() as u64,
            T::ELEMENT_FORM,
        ];
        Self {
            addresses,
            others,
            read_only: 0,
            form: hash(kind, &layout),
        }
    }

    pub(crate) const fn read_only(self) -> Self {
        Self {
            read_only: 1,
            ..self
        }
    }
}

/// A kernel's name and parameters.
#[derive(Clone, Copy)]
#[repr(C)]
pub struct Parameters {
    /// Of the parameters' types.
    pub hash: u64,
    /// Those after the last have no words.
    pub packings: [Packing; MAX_PARAMETERS],
    /// The start of the name, and zeros after it.
    pub name: [u8; 128],
}

impl Parameters {
    /// `types` are the parameters' types, as text.
    pub const fn new(name: &str, types: &str, packings: &[Packing]) -> Self {
        let is_symbol = name.is_ascii() && !matches!(name.as_bytes(), [b'r', b'#', ..]);
        assert!(
            is_symbol,
            "a kernel's name has only ASCII letters, digits and underscores"
        );
        assert!(
            packings.len() <= MAX_PARAMETERS,
            "a kernel has at most 12 parameters: pass a struct"
        );
        let nothing = Packing {
            addresses: 0,
            others: 0,
            read_only: 0,
            form: 0,
        };
        let mut all = Self {
            hash: hash(types, &[]),
            packings: [nothing; _],
            name: [0; _],
        };
        let kept = if name.len() < all.name.len() {
            name.len()
        } else {
            all.name.len()
        };
        all.name
            .split_at_mut(kept)
            .0
            .copy_from_slice(name.as_bytes().split_at(kept).0);
        all.packings
            .split_at_mut(packings.len())
            .0
            .copy_from_slice(packings);

        // The text alone is not enough: under `cfg`, an alias may be another type on the GPU.
        let (mut words, mut remaining) = (0, packings);
        while let [it, rest @ ..] = remaining {
            words += it.addresses + it.others;
            all.hash = hash(
                "",
                &[all.hash, it.addresses, it.others, it.read_only, it.form],
            );
            remaining = rest;
        }
        assert!(
            words <= MAX_WORDS,
            "a kernel's arguments take at most 4 KiB: pass a slice"
        );
        all
    }
}

/// A function that takes a kernel's packed arguments, and runs it.
pub type Body = unsafe extern "C" fn(*const u64);

/// A kernel that is to be in the image.
#[repr(C)]
pub struct Instance {
    /// Its code.
    pub body: Body,
    /// All else.
    pub description: Description,
}

/// What the build must know of an [`Instance`]. Any bytes are one.
#[repr(C)]
pub struct Description {
    /// Tells it from every other.
    pub signature: u64,
    /// The most threads that a team may have, or 0.
    pub max_threads: u64,
    /// Its name and parameters.
    pub parameters: Parameters,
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
    note = "it can take plain data `T`, `&[T]`, `Partitioned<T>`, `View<T>`, `PartitionedView<T>`, \
            `&[Atomic<T>]`, `&[team::Cell<T>]` and `Reduction<T>`"
)]
pub trait Parameter<'a> {
    /// How the host packs it.
    const PACKING: Packing;

    /// # Safety
    /// The host packed an argument for this type here, and this thread receives it only once.
    unsafe fn receive(words: &mut Words<'a>) -> Self;
}

impl<'a, T: Element> Parameter<'a> for T {
    const PACKING: Packing = Packing::of::<T>("value", 0, size_of::<T>().div_ceil(8) as u64);

    unsafe fn receive(words: &mut Words<'a>) -> Self {
        // SAFETY: as the caller promises.
        unsafe { words.take() }
    }
}

impl<'a, T: Element> Parameter<'a> for &'a [T] {
    const PACKING: Packing = Packing::of::<T>("slice", 1, 1).read_only();

    unsafe fn receive(words: &mut Words<'a>) -> Self {
        // SAFETY: the host lent a buffer, which nothing writes during the launch.
        unsafe { core::slice::from_raw_parts(words.take(), words.take()) }
    }
}

impl<'a, T: AtomicValue> Parameter<'a> for &'a [Atomic<T>] {
    const PACKING: Packing = Packing::of::<T>("atomics", 1, 1);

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
