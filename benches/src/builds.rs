//! The ways in which each workload is built. A bundle has a folder of programs for each.

/// Clang with upstream's runtime.
pub const UPSTREAM: &str = "upstream";
/// The same with `-foffload-lto`.
pub const UPSTREAM_LTO: &str = "upstream-lto";
/// Clang with devicertl's runtime.
pub const CLANG: &str = "clang";
/// The same with `-foffload-lto`.
pub const CLANG_LTO: &str = "clang-lto";
/// `devicertl cc`: LTO and the pass.
pub const CC: &str = "cc";
/// The handwritten twins.
pub const CUDA: &str = "cuda";

/// The builds of the OpenMP workloads.
pub const OPENMP: [&str; 5] = [UPSTREAM, UPSTREAM_LTO, CLANG, CLANG_LTO, CC];

pub fn is_upstream(build: &str) -> bool {
    build.starts_with(UPSTREAM)
}

/// Whether a build is compared with the others, rather than being what they are compared with.
pub fn is_ours(build: &str) -> bool {
    !is_upstream(build) && build != CUDA
}

pub fn uses_lto(build: &str) -> bool {
    let unlabelled = build.split('+').next().unwrap_or_default();
    ![UPSTREAM, CLANG].contains(&unlabelled)
}

/// Sorts the usual builds first, and CUDA last.
pub fn order(build: &str) -> (bool, usize, String) {
    let usual = OPENMP.iter().position(|&name| name == build);
    (build == CUDA, usual.unwrap_or(OPENMP.len()), build.into())
}
