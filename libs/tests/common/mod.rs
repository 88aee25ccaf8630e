//! What the comparisons with the host's libraries share.

use proptest::test_runner::{Config, RngSeed};

/// Every test draws the same cases on every run.
pub fn seeded(cases: u32) -> Config {
    Config {
        cases,
        rng_seed: RngSeed::Fixed(1),
        failure_persistence: None,
        ..Config::default()
    }
}

/// Our function, and the one of that name in the host's `library`. Only the number of the arguments counts.
macro_rules! twins {
    ($library:expr, $module:ident::$name:ident($($argument:expr),*)) => {{
        let ours: unsafe extern "C" fn($(twins!(@any $argument)),*) -> _ = $module::$name;
        #[allow(unused_unsafe)]
        // SAFETY: the host's function has the same type as ours.
        let hosts = unsafe { $library.get(stringify!($name)) };
        [ours, *hosts.unwrap()]
    }};
    (@any $argument:expr) => { _ };
}
pub(crate) use twins;
