//! openmp-opt rewrites kernels for this runtime wherever it does for upstream's.

use std::collections::BTreeSet;

use anyhow::Result;

use crate::runtime::{Runtime, Target};

#[derive(Clone, Copy, Debug, PartialEq, Eq, PartialOrd, Ord)]
enum Rewrite {
    Spmd,
    StateMachine,
    ToStack,
    ToSharedMemory,
}

impl Rewrite {
    fn of(remark: &str) -> Option<Self> {
        match remark.split_once("[OMP")?.1.get(..3)? {
            "110" => Some(Self::ToStack),
            "111" => Some(Self::ToSharedMemory),
            "120" => Some(Self::Spmd),
            "131" | "132" => Some(Self::StateMachine),
            _ => None,
        }
    }

    /// The rewrite that gives faster code still, if there is one.
    fn better(self) -> Self {
        match self {
            Self::Spmd | Self::StateMachine => Self::Spmd,
            Self::ToStack | Self::ToSharedMemory => Self::ToStack,
        }
    }
}

/// Each rewrite, with its `line:column`.
fn rewrites(runtime: &Runtime, target: Target) -> Result<BTreeSet<(String, Rewrite)>> {
    let remarks = ["-Rpass=openmp-opt", "-Rpass-analysis=openmp-opt"];
    let built = runtime.build("optimisable.c", target, &remarks)?;
    let found = built.diagnostics.lines().filter_map(|line| {
        let place = line.split_once("optimisable.c:")?.1.split_once(": ")?.0;
        Some((place.into(), Rewrite::of(line)?))
    });
    Ok(found.collect())
}

fn compare(target: Target) -> Result<()> {
    let ours = rewrites(&Runtime::ours()?, target)?;
    let mut theirs = rewrites(&Runtime::upstream()?, target)?;
    for rewrite in ALL {
        let fired = theirs.iter().any(|(_, found)| found == rewrite);
        assert!(fired, "no kernel gives {rewrite:?} a chance");
    }
    theirs.retain(|(place, rewrite)| {
        let matched = |rewrite| ours.contains(&(place.clone(), rewrite));
        !matched(*rewrite) && !matched(rewrite.better())
    });
    assert!(theirs.is_empty(), "only for upstream: {theirs:?}");
    Ok(())
}

const ALL: &[Rewrite] = &[
    Rewrite::Spmd,
    Rewrite::StateMachine,
    Rewrite::ToStack,
    Rewrite::ToSharedMemory,
];

#[test]
fn nvidia() -> Result<()> {
    compare(Target::Nvidia)
}

#[test]
fn nvidia_without_lto() -> Result<()> {
    compare(Target::NvidiaWithoutLto)
}

#[test]
fn amd() -> Result<()> {
    compare(Target::Amd)
}
