//! The items of a `depend` clause.

/// One item, as the compiler writes it.
#[derive(Clone, Copy)]
#[repr(C)]
pub struct Dependence {
    address: usize,
    _bytes: usize,
    kind: u8,
}
static_assertions::const_assert_eq!(size_of::<Dependence>(), 24);

const IN: u8 = 1;
const INOUTSET: u8 = 8;
const ALL_MEMORY: u8 = 0x80;

impl Dependence {
    /// Whether tasks with these two items must run one after the other.
    pub fn conflicts_with(&self, other: &Self) -> bool {
        let overlap = self.address == other.address || (self.kind | other.kind) & ALL_MEMORY != 0;
        overlap && !(self.kind == other.kind && matches!(self.kind, IN | INOUTSET))
    }
}
