//! flang's descriptor of an array or a scalar: C's `CFI_cdesc_t`, and then the derived type.

use core::ptr::{NonNull, null_mut};

use super::type_info::{Category, Code, DerivedType, Type};
use crate::stop::stop;
use crate::{bytes, runtime};

const VERSION: i32 = 20240719;
const HAS_ADDENDUM: u8 = 1;

pub const POINTER: u8 = 1;
pub const ALLOCATABLE: u8 = 2;

#[repr(C)]
#[derive(Clone, Copy)]
struct Header {
    base: *mut u8,
    element_bytes: usize,
    version: i32,
    rank: u8,
    code: Code,
    attribute: u8,
    extra: u8,
}

#[repr(C)]
#[derive(Clone, Copy)]
pub struct Dimension {
    pub lower: i64,
    pub extent: i64,
    /// In bytes.
    pub stride: i64,
}

/// The address of a descriptor.
///
/// Its base address is null, or that of the elements which it describes. Safe methods keep that
/// true: those that change the shape or the type also make the base null. None changes the rank.
#[repr(transparent)]
#[derive(Clone, Copy, PartialEq, Eq)]
pub struct Descriptor(NonNull<Header>);

impl Descriptor {
    /// The descriptor at `address`.
    ///
    /// # Safety
    /// One stands there, and lives as long as the result is used.
    pub unsafe fn at(address: *mut u8) -> Self {
        // SAFETY: the caller vouches for it.
        Self(unsafe { NonNull::new_unchecked(address.cast()) })
    }

    /// Writes the descriptor of an object that is not allocated.
    ///
    /// # Safety
    /// `address` has room for one of this rank and type.
    pub(super) unsafe fn establish(address: *mut u8, of: Type, rank: u8, attribute: u8) -> Self {
        let header = Header {
            base: null_mut(),
            element_bytes: 0,
            version: VERSION,
            rank,
            code: of.code,
            attribute,
            extra: u8::from(of.code.category() == Category::Derived),
        };
        // SAFETY: the caller vouches for the room.
        let new = unsafe {
            address.cast::<Header>().write(header);
            Self::at(address)
        };
        new.set_type(of);
        new.set_shape(|_| (1, 0));
        new
    }

    pub(super) fn address(self) -> *mut u8 {
        self.0.as_ptr().cast()
    }

    fn header(self) -> Header {
        // SAFETY: every descriptor has one.
        unsafe { self.0.read() }
    }

    /// The bytes of the descriptor itself.
    pub(super) fn size(self) -> usize {
        let addendum = self.addendum().map_or(0, |_| 16);
        size_of::<Header>() + self.rank() * size_of::<Dimension>() + addendum
    }

    pub(super) fn base(self) -> *mut u8 {
        self.header().base
    }

    pub(super) fn is_allocated(self) -> bool {
        !self.base().is_null()
    }

    pub(super) fn is_allocatable(self) -> bool {
        self.header().attribute == ALLOCATABLE
    }

    pub(super) fn set_attribute(self, attribute: u8) {
        // SAFETY: every descriptor has one.
        unsafe { (*self.0.as_ptr()).attribute = attribute };
    }

    pub(super) fn rank(self) -> usize {
        self.header().rank.into()
    }

    fn dimensions(self) -> *mut Dimension {
        self.0.as_ptr().wrapping_add(1).cast()
    }

    /// Dimensions count from 0.
    pub(super) fn dimension(self, index: usize) -> Dimension {
        if index >= self.rank() {
            stop!(
                "DIM=%d is not a dimension of an array of rank %d",
                index.wrapping_add(1),
                self.rank()
            );
        }
        // SAFETY: the descriptor has this dimension.
        unsafe { *self.dimensions().add(index) }
    }

    pub(super) fn all_dimensions(self) -> impl Iterator<Item = Dimension> {
        // SAFETY: the descriptor has these dimensions.
        (0..self.rank()).map(move |index| unsafe { *self.dimensions().add(index) })
    }

    pub(super) fn extent(self, index: usize) -> usize {
        self.dimension(index).extent.max(0) as usize
    }

    /// The product of the first `dimensions` extents.
    pub(super) fn count_in(self, dimensions: usize) -> usize {
        let first = self.all_dimensions().take(dimensions);
        first.map(|it| it.extent.max(0) as usize).product()
    }

    pub(super) fn count(self) -> usize {
        self.count_in(usize::MAX)
    }

    /// Whether there are no gaps between the elements in the first `dimensions`.
    pub(super) fn is_contiguous_in(self, dimensions: usize) -> bool {
        let mut expected = self.header().element_bytes as i64;
        let mut is_dense = true;
        for Dimension { extent, stride, .. } in self.all_dimensions().take(dimensions) {
            is_dense &= extent == 1 || stride == expected;
            expected *= extent;
        }
        is_dense || expected == 0
    }

    fn addendum(self) -> Option<*mut Option<&'static DerivedType>> {
        let after_dimensions = self.dimensions().wrapping_add(self.rank());
        (self.header().extra & HAS_ADDENDUM != 0).then_some(after_dimensions.cast())
    }

    pub(super) fn element_type(self) -> Type {
        let Header {
            code,
            element_bytes: bytes,
            ..
        } = self.header();
        let addendum = self
            .addendum()
            .filter(|_| code.category() == Category::Derived);
        Type {
            code,
            bytes,
            // SAFETY: the flag says that the addendum is there.
            derived: addendum.and_then(|addendum| unsafe { *addendum }),
        }
    }

    /// Makes the base null, without freeing anything.
    pub(super) fn disassociate(self) {
        // SAFETY: a null base describes nothing.
        unsafe { self.set_base(null_mut()) };
    }

    /// # Safety
    /// `base` is null, or has the elements that the descriptor describes.
    pub(super) unsafe fn set_base(self, base: *mut u8) {
        // SAFETY: every descriptor has one.
        unsafe { (*self.0.as_ptr()).base = base };
    }

    pub(super) fn set_type(self, new: Type) {
        self.disassociate();
        // SAFETY: the descriptor has these fields, and describes nothing now.
        unsafe {
            let header = self.0.as_ptr();
            ((*header).code, (*header).element_bytes) = (new.code, new.bytes);
            self.addendum().inspect(|&addendum| *addendum = new.derived);
        }
    }

    pub(super) fn set_dimension(self, index: usize, new: Dimension) {
        self.disassociate();
        self.dimension(index);
        // SAFETY: the descriptor has this dimension, and describes nothing now.
        unsafe { *self.dimensions().add(index) = new };
    }

    /// Lower bounds do not move any element. That of an empty dimension is 1.
    pub(super) fn set_lower_bounds(self, lower: impl Fn(usize) -> i64) {
        for (index, Dimension { extent, .. }) in self.all_dimensions().enumerate() {
            let lower = if extent == 0 { 1 } else { lower(index) };
            // SAFETY: the descriptor has this dimension.
            unsafe { (*self.dimensions().add(index)).lower = lower };
        }
    }

    /// Gives each dimension a lower bound and an extent, with the strides of a contiguous array.
    pub(super) fn set_shape(self, bounds: impl Fn(usize) -> (i64, i64)) {
        self.disassociate();
        let mut stride = self.header().element_bytes as i64;
        for index in 0..self.rank() {
            let (lower, extent) = Some(bounds(index)).filter(|it| it.1 > 0).unwrap_or((1, 0));
            // SAFETY: the descriptor has this dimension, and describes nothing now.
            unsafe {
                *self.dimensions().add(index) = Dimension {
                    lower,
                    extent,
                    stride,
                }
            };
            stride = stride.wrapping_mul(extent);
        }
    }

    /// Takes the bounds of `other`, which may be the same descriptor.
    pub(super) fn set_shape_like(self, other: Self) {
        self.set_shape(|index| (other.dimension(index).lower, other.dimension(index).extent));
    }

    /// Gives it contiguous memory for its bounds. The error is the size that `malloc` refused.
    pub(super) fn try_allocate(self) -> Result<(), usize> {
        self.set_shape_like(self);
        let extents = self.all_dimensions().map(|it| it.extent as usize);
        let bytes = extents.fold(self.header().element_bytes, usize::saturating_mul);
        // SAFETY: the block is null, or holds all the elements.
        unsafe { self.set_base(runtime::malloc(bytes.max(1))) };
        self.is_allocated().then_some(()).ok_or(bytes)
    }

    #[inline(never)]
    pub(super) fn allocate(self) {
        self.try_allocate()
            .unwrap_or_else(|bytes| bytes::out_of_memory(bytes));
    }

    /// Allocates an intrinsic function's result, whose rank flang has set.
    pub(super) fn create(self, of: Type, extent: impl Fn(usize) -> usize) {
        self.set_type(of);
        self.set_shape(|index| (1, extent(index) as i64));
        self.allocate();
    }

    /// Makes it describe the elements of `target`, with their bounds.
    pub(super) fn associate(self, target: Self) {
        let base = target.base();
        self.set_type(target.element_type());
        (0..self.rank()).for_each(|index| self.set_dimension(index, target.dimension(index)));
        // SAFETY: these are elements of the target.
        unsafe { self.set_base(base) };
    }
}
