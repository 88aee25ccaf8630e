//! `random_number` and `random_seed`. All threads of a device draw from one sequence.

use super::File;
use super::array::Array;
use super::descriptor::Descriptor;
use super::element::Number;
use super::type_info::Code;
use crate::random::Generator;
use crate::runtime;

const DEFAULT_STATE: u64 = 0;

static GENERATOR: Generator = Generator::new(DEFAULT_STATE);

/// The state is two integers of 32 bits.
const SEED_SIZE: usize = 2;

export! {
    fn _FortranARandomNumber(harvest: Descriptor, _: File, _: i32) {
        let harvest = Array::of(harvest);
        for (place, bits) in harvest.elements().zip(GENERATOR.draw(harvest.count())) {
            match place.code() {
                Code::REAL_4 => ((bits >> 40) as f32 / (1 << 24) as f32).store(place),
                _ => ((bits >> 11) as f64 / (1_u64 << 53) as f64).store(place),
            }
        }
    }

    fn _FortranARandomInit(repeatable: bool, _image_distinct: bool) {
        GENERATOR.set_state(if repeatable { DEFAULT_STATE } else { runtime::seconds().to_bits() })
    }

    fn _FortranARandomSeedDefaultPut() { GENERATOR.set_state(DEFAULT_STATE) }

    /// An argument that is absent may be null, or have a null base.
    fn _FortranARandomSeed(size: Option<Descriptor>, put: Option<Descriptor>, get: Option<Descriptor>, _: File, _: i32) {
        let present = |argument: Option<Descriptor>| argument.filter(|it| it.is_allocated()).map(Array::of);
        if let Some(size) = present(size) {
            size.at(0).set_integer(SEED_SIZE as i64);
        } else if let Some(put) = present(put) {
            let halves = put.elements().take(SEED_SIZE).enumerate();
            GENERATOR.set_state(halves.map(|(index, half)| u64::from(half.integer() as u32) << (32 * index)).sum());
        } else if let Some(get) = present(get) {
            let (state, halves) = (GENERATOR.state(), get.elements().take(SEED_SIZE).enumerate());
            halves.for_each(|(index, half)| half.set_integer(((state >> (32 * index)) as i32).into()));
        } else {
            GENERATOR.set_state(DEFAULT_STATE);
        }
    }
    fn _FortranARandomSeedSize(size: Option<Descriptor>, file: File, line: i32) { _FortranARandomSeed(size, None, None, file, line) }
    fn _FortranARandomSeedPut(put: Option<Descriptor>, file: File, line: i32) { _FortranARandomSeed(None, put, None, file, line) }
    fn _FortranARandomSeedGet(get: Option<Descriptor>, file: File, line: i32) { _FortranARandomSeed(None, None, get, file, line) }
}
