//! The text of a directive, for the little that flang has dropped even from its FIR.

use std::collections::HashSet;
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

/// The variables that a directive's text has in clauses of one kind, such as `private`.
pub fn listed(directive: &str, clause: &str) -> HashSet<String> {
    let text = squeezed(directive);
    let start = format!("{clause}(");
    let lists = text.match_indices(&start).filter_map(|(at, _)| {
        let is_whole = !text[..at].ends_with("first") && !text[..at].ends_with("last");
        is_whole.then(|| text[at + start.len()..].split(')').next())?
    });
    lists
        .flat_map(|list| list.split(','))
        .map(Into::into)
        .collect()
}

/// The text without blanks and continuation marks, up to a comment: what follows cannot be told from that.
pub fn squeezed(directive: &str) -> String {
    let code = directive.split('!').next().unwrap_or_default();
    code.replace(|it: char| it.is_whitespace() || it == '&', "")
}
