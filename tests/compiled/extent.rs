//! How much the slow tests cover.

/// Whether to take every program and GPU, which needs minutes, in place of a sample.
pub fn is_full() -> bool {
    std::env::var_os("DEVICERTL_TEST_FULL").is_some()
}
