//! The text of a directive, for the little that flang has dropped even from its FIR.

use std::fs;

use crate::mlir::{Op, position};

/// The directive that `op` came from and any that follow at once, in lower case and without sentinels.
pub fn directive(op: &Op) -> String {
    let read = |(file, position): (String, &str)| {
        let first = position
            .split(':')
            .next()?
            .parse::<usize>()
            .ok()?
            .checked_sub(1)?;
        let source = fs::read(file).ok()?;
        let lines = source
            .split(|&it| it == b'\n')
            .skip(first)
            .map(String::from_utf8_lossy);
        Some(
            lines
                .map_while(|it| Some(it.to_lowercase().split_once("$omp")?.1.trim().to_owned()))
                .collect(),
        )
    };
    position(&op.location).and_then(read).unwrap_or_default()
}
