//! Seeded arrays with descriptors, which may be strided, reversed or empty.

use devicertl_libs::fortran::Descriptor;
use proptest::prelude::*;

/// A `CFI_type_t`, and the bytes of an element.
pub type Type = (u8, usize);

pub const INTEGER: Type = (9, 4);
pub const LONG: Type = (10, 8);
pub const DOUBLE: Type = (28, 8);
pub const COMPLEX: Type = (35, 16);
pub const LOGICAL: Type = (14, 4);
pub const INTEGERS: &[Type] = &[(7, 1), (8, 2), INTEGER, LONG];
pub const REALS: &[Type] = &[(27, 4), DOUBLE];
pub const COMPLEXES: &[Type] = &[(34, 8), COMPLEX];
pub const LOGICALS: &[Type] = &[(39, 1), LOGICAL];
pub const TEXTS: &[Type] = &[(40, 1), (40, 3), (44, 8)];

const ALLOCATABLE: u64 = 2;
const WORDS: usize = 2048;

/// An array's memory and descriptor. Its base is set when the descriptor is asked for, so a clone is
/// an array of its own.
#[derive(Clone)]
pub struct Array {
    memory: Vec<u64>,
    offset: usize,
    words: Vec<u64>,
}

impl std::fmt::Debug for Array {
    fn fmt(&self, formatter: &mut std::fmt::Formatter) -> std::fmt::Result {
        write!(
            formatter,
            "{:x?} {:?}",
            &self.words[1..],
            self.clone().contents()
        )
    }
}

/// Small whole numbers, so that sums and products are exact in any order.
fn element((code, bytes): Type, random: u64) -> Vec<u8> {
    let number = |at: u32| (random >> (8 * at)) as u8 as i64 % 5 - 2;
    let parts = |each: &dyn Fn(i64) -> Vec<u8>| (0..4).flat_map(|at| each(number(at))).collect();
    let mut all: Vec<u8> = match code {
        27 | 34 => parts(&|it| (it as f32).to_le_bytes().into()),
        28 | 35 => parts(&|it| (it as f64).to_le_bytes().into()),
        14 | 39 => i64::from(number(0) >= 0).to_le_bytes().into(),
        40 => parts(&|it| vec![b"  abc"[(it + 2) as usize]]),
        44 => parts(&|it| vec![b"  abc"[(it + 2) as usize], 0, 0, 0]),
        _ => number(0).to_le_bytes().into(),
    };
    all.truncate(bytes);
    all
}

impl Array {
    /// An allocatable that is not allocated, as flang passes for a result.
    pub fn result((code, bytes): Type, rank: usize) -> Self {
        let header = 20240719 | (rank as u64) << 32 | u64::from(code) << 40 | ALLOCATABLE << 48;
        let mut words = vec![0, bytes as u64, header];
        words.resize(3 + 3 * rank + 2, 0);
        Self {
            memory: Vec::new(),
            offset: 0,
            words,
        }
    }

    /// `seed` chooses the values, the lower bounds and the strides.
    pub fn new(of: Type, shape: &[usize], mut seed: u64) -> Self {
        let mut random = || {
            seed = seed
                .wrapping_mul(6364136223846793005)
                .wrapping_add(1442695040888963407);
            seed >> 24
        };
        let mut array = Self::result(of, shape.len());
        array.words[2] &= !(ALLOCATABLE << 48);
        let mut span = of.1;
        for (dimension, &extent) in array.words[3..].chunks_mut(3).zip(shape) {
            let step = [1, 1, 2, -1][random() as usize % 4];
            let lower = if extent == 0 { 1 } else { random() % 3 };
            dimension.copy_from_slice(&[lower, extent as u64, (step * span as i64) as u64]);
            array.offset += if step < 0 {
                span * extent.saturating_sub(1)
            } else {
                0
            };
            span *= extent.max(1) * step.unsigned_abs() as usize;
        }
        let mut bytes: Vec<_> = (0..span / of.1 + 4)
            .flat_map(|_| element(of, random()))
            .collect();
        bytes.resize(bytes.len().next_multiple_of(8), 0);
        array.memory = bytes
            .chunks(8)
            .map(|word| u64::from_le_bytes(word.try_into().unwrap()))
            .collect();
        assert!(array.memory.len() <= WORDS);
        array
    }

    pub fn integers(values: &[usize]) -> Self {
        let mut array = Self::new(LONG, &[values.len()], 0);
        array.memory = values
            .iter()
            .map(|&value| value as u64)
            .chain([0])
            .collect();
        (array.offset, array.words[5]) = (0, 8);
        array
    }

    pub fn descriptor(&mut self) -> Descriptor {
        if !self.memory.is_empty() {
            self.words[0] = (self.memory.as_mut_ptr().expose_provenance() + self.offset) as u64;
        }
        // SAFETY: the words are a descriptor, and the tests keep the array alive.
        unsafe { Descriptor::at(self.words.as_mut_ptr().cast()) }
    }

    /// The same memory seen from a few elements further on, or with the first dimension reversed.
    pub fn overlapping(&mut self, shift: usize, reverses: bool) -> Self {
        self.descriptor();
        let mut view = Self {
            memory: Vec::new(),
            ..self.clone()
        };
        view.words[0] += shift as u64 * view.words[1];
        if reverses {
            let reach = view.words[5].wrapping_mul(view.words[4].saturating_sub(1));
            (view.words[0], view.words[5]) = (
                view.words[0].wrapping_add(reach),
                view.words[5].wrapping_neg(),
            );
        }
        view
    }

    /// Each dimension's lower bound and extent, and each element's bytes.
    pub fn contents(&mut self) -> (Vec<(u64, u64)>, Vec<Vec<u8>>) {
        self.descriptor();
        let dimensions = self.words[3..].chunks_exact(3);
        let mut addresses = vec![self.words[0]];
        for dimension in dimensions.clone() {
            let moved = |at: u64| {
                addresses
                    .iter()
                    .map(move |it| it.wrapping_add(at.wrapping_mul(dimension[2])))
            };
            addresses = (0..dimension[1]).flat_map(moved).collect();
        }
        let is_floating = (27..=35).contains(&((self.words[2] >> 40) as u8));
        let read = |address: u64| {
            // SAFETY: the array has this element.
            let bytes =
                unsafe { std::slice::from_raw_parts(address as *const u8, self.words[1] as usize) };
            // The sign of a zero depends on the order of the operations.
            let is_minus_zero = |word: &[u8]| is_floating && word == [0, 0, 0, 0x80];
            bytes
                .chunks(4)
                .flat_map(|word| if is_minus_zero(word) { &[0; 4] } else { word })
                .copied()
                .collect()
        };
        (
            dimensions.map(|it| (it[0], it[1])).collect(),
            addresses.into_iter().map(read).collect(),
        )
    }
}

pub fn one_of(kinds: &[&[Type]]) -> impl Strategy<Value = Type> + use<> {
    prop::sample::select(kinds.concat())
}

/// A shape of rank 1 to 3, and one of its dimensions, counted from 1.
pub fn shape_and_dim() -> impl Strategy<Value = (Vec<usize>, i32)> {
    let extent = prop_oneof![1 => Just(0), 9 => 1..4_usize];
    (prop::collection::vec(extent, 1..4), 0..6_usize).prop_map(|(shape, pick)| {
        let dim = pick % shape.len() + 1;
        (shape, dim as i32)
    })
}

pub fn without(shape: &[usize], dim: i32) -> Vec<usize> {
    [&shape[..dim as usize - 1], &shape[dim as usize..]].concat()
}
