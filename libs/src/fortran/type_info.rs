//! flang's codes for intrinsic types, and the constant tables in which it describes derived types.

/// A `CFI_type_t`.
#[repr(transparent)]
#[derive(Clone, Copy, PartialEq, Eq)]
pub struct Code(i8);

impl Code {
    /// That of an unlimited polymorphic object that has no type yet.
    pub const OTHER: Self = Self(-1);
    pub const REAL_4: Self = Self(27);
    pub const REAL_8: Self = Self(28);
    pub const COMPLEX_4: Self = Self(34);
    pub const COMPLEX_8: Self = Self(35);
    pub const DERIVED: Self = Self(42);

    pub fn new(category: Category, kind: usize) -> Self {
        let doublings = kind.trailing_zeros() as i8;
        let precision = match kind {
            2..=4 => kind as i8 - 2,
            8 => 3,
            10 => 4,
            _ => 6,
        };
        Self(match category {
            Category::Integer => 7 + doublings,
            Category::Unsigned => 45 + doublings,
            Category::Real => 25 + precision,
            Category::Complex => 32 + precision,
            Category::Character if kind == 1 => 40,
            Category::Character => 42 + doublings,
            Category::Logical if kind == 1 => 39,
            Category::Logical => 12 + doublings,
            Category::Derived => 42,
        })
    }

    pub fn category(self) -> Category {
        match self.0 {
            12..=15 | 39 => Category::Logical,
            1..=24 => Category::Integer,
            25..=31 => Category::Real,
            32..=38 => Category::Complex,
            40 | 43 | 44 => Category::Character,
            45..=49 => Category::Unsigned,
            _ => Category::Derived,
        }
    }

    /// The base-2 logarithm of the bytes in one character.
    pub fn character_shift(self) -> u32 {
        (self.0 - 42).max(0) as u32
    }
}

/// flang's `TypeCategory`. Its tables hold it in a byte, and its calls in an `int`.
#[repr(u8)]
#[derive(Clone, Copy, PartialEq, Eq)]
pub enum Category {
    Integer,
    Unsigned,
    Real,
    Complex,
    Character,
    Logical,
    Derived,
}

impl Category {
    pub fn numbered(number: i32) -> Self {
        match number {
            0 => Self::Integer,
            1 => Self::Unsigned,
            2 => Self::Real,
            3 => Self::Complex,
            4 => Self::Character,
            5 => Self::Logical,
            _ => Self::Derived,
        }
    }
}

/// The dynamic type of an object, with its length.
#[derive(Clone, Copy)]
pub struct Type {
    pub code: Code,
    pub bytes: usize,
    pub derived: Option<&'static DerivedType>,
}

impl Type {
    /// For characters, this is the type of one.
    pub fn intrinsic(category: Category, kind: usize) -> Self {
        let part = match kind {
            3 => 2,
            10 => 16,
            _ => kind,
        };
        Self {
            code: Code::new(category, kind),
            bytes: part << u32::from(category == Category::Complex),
            derived: None,
        }
    }

    pub fn integer(kind: i32) -> Self {
        Self::intrinsic(Category::Integer, kind as usize)
    }

    /// `None` stands for `class(*)`.
    pub fn of_derived(derived: Option<&'static DerivedType>) -> Self {
        Self {
            code: derived.map_or(Code::OTHER, |_| Code::DERIVED),
            bytes: derived.map_or(0, |derived| derived.bytes),
            derived,
        }
    }

    pub fn with_bytes(self, bytes: usize) -> Self {
        Self { bytes, ..self }
    }

    pub fn is_character(self) -> bool {
        self.code.category() == Category::Character
    }

    /// Whether the types are the same, apart from their lengths.
    pub fn is_same_as(self, other: Self) -> bool {
        let address = |of: Self| of.derived.map(core::ptr::from_ref);
        self.code == other.code && (self.code != Code::DERIVED || address(self) == address(other))
    }
}

/// A pointer component in a table: a descriptor that has `REST` words after its first extent.
#[repr(C)]
struct Items<T, const REST: usize> {
    start: *const T,
    header: [usize; 2],
    lower_bound: i64,
    extent: usize,
    rest: [usize; REST],
}

impl<T, const REST: usize> Items<T, REST> {
    fn first(&self, count: usize) -> &[T] {
        match self.start.is_null() {
            true => &[],
            // SAFETY: flang wrote the table, and this file asks for no more than it has.
            false => unsafe { core::slice::from_raw_parts(self.start, count) },
        }
    }
}

/// `__fortran_type_info`'s `derivedtype`.
#[repr(C)]
pub struct DerivedType {
    bindings: [usize; 8],
    name: [usize; 3],
    pub(super) bytes: usize,
    uninstantiated: [usize; 5],
    parameters: [usize; 12],
    components: Items<Component, 3>,
    procedure_pointers: Items<ProcedurePointer, 3>,
    special_procedures: [usize; 8],
    /// Bits 1 and 2 stand for defined assignments, 5 for defined output, and those from 7 on for
    /// final subroutines.
    special_bits: u32,
    has_parent: bool,
    pub(super) needs_no_initialisation: bool,
    needs_no_destruction: bool,
    needs_no_finalisation: bool,
    has_no_defined_assignment: bool,
}

const _: () = assert!(size_of::<DerivedType>() == 440 && size_of::<Component>() == 256);

impl DerivedType {
    pub(super) fn components(&self) -> &[Component] {
        self.components.first(self.components.extent)
    }

    pub(super) fn procedure_pointers(&self) -> &[ProcedurePointer] {
        let pointers = &self.procedure_pointers;
        pointers.first(pointers.extent)
    }

    /// Whether its bits are all there is to copying or destroying an object.
    pub(super) fn is_plain(&self) -> bool {
        self.needs_no_destruction && self.has_no_defined_assignment
    }

    pub(super) fn defines_assignment(&self) -> bool {
        self.special_bits & 0b110 != 0
    }

    pub(super) fn defines_output(&self) -> bool {
        self.special_bits & 1 << 5 != 0
    }

    pub(super) fn has_final_subroutine(&self) -> bool {
        self.special_bits >> 7 != 0
    }

    /// Whether it is `ancestor`, or an extension of it.
    pub(super) fn extends(&self, ancestor: &Self) -> bool {
        core::iter::successors(Some(self), |of| {
            of.components().first().filter(|_| of.has_parent)?.derived
        })
        .any(|of| core::ptr::eq(of, ancestor))
    }
}

/// How a component holds its value.
#[derive(Clone, Copy, PartialEq, Eq)]
pub enum Genre {
    Data,
    Pointer,
    Allocatable,
}

/// A length or a bound. flang 22 compiles only those that are constant or deferred.
#[repr(C)]
struct Value {
    genre: u8,
    number: i64,
}

#[repr(C)]
pub struct Component {
    name: [usize; 3],
    genre: u8,
    category: Category,
    kind: u8,
    pub rank: u8,
    pub offset: usize,
    length: Value,
    pub derived: Option<&'static DerivedType>,
    rest_of_derived: [usize; 4],
    length_parameters: [usize; 8],
    bounds: Items<[Value; 2], 6>,
    /// The bits that it starts with, or null.
    pub initial: *const u8,
}

impl Component {
    pub fn genre(&self) -> Genre {
        match self.genre {
            1 => Genre::Data,
            2 | 5 => Genre::Pointer,
            _ => Genre::Allocatable,
        }
    }

    pub fn declared_type(&self) -> Type {
        let one = Type::intrinsic(self.category, self.kind.into());
        match self.category {
            Category::Derived => Type::of_derived(self.derived),
            Category::Character => one.with_bytes(one.bytes * self.length.number.max(0) as usize),
            _ => one,
        }
    }

    /// The elements of a data component.
    pub fn count(&self) -> usize {
        let bounds = self.bounds.first(self.rank.into()).iter();
        let extents = bounds.map(|[lower, upper]| (upper.number - lower.number + 1).max(0));
        extents.product::<i64>() as usize
    }
}

#[repr(C)]
pub struct ProcedurePointer {
    name: [usize; 3],
    pub offset: usize,
    pub initial: usize,
}
