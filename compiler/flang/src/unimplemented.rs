//! The line of a construct that flang has not implemented. flang often names a statement near it.

use std::fs;

use crate::mlir::position;

/// A word of flang's message, and the words by which the directive is then known.
const CULPRITS: [(&str, &[&str]); 6] = [
    ("lastprivate clause in constructs other", &["lastprivate"]),
    ("CONDITIONAL", &["conditional"]),
    ("with COLLAPSE", &["collapse"]),
    ("Depobj", &["depobj"]),
    ("METADIRECTIVE", &["metadirective"]),
    ("UtilityConstruct", &["error", "nothing"]),
];

/// A note that names the nearest such directive, for a line of flang's errors that needs one.
pub fn locate_unimplemented(error: &str) -> Option<String> {
    let (file, place) = position(error.strip_prefix("error: loc(")?)?;
    let named: usize = place.split(':').next()?.parse().ok()?;
    let (_, words) = CULPRITS.iter().find(|it| error.contains(it.0))?;
    let source = String::from_utf8_lossy(&fs::read(&file).ok()?).to_lowercase();
    let found = (1_usize..)
        .zip(source.lines())
        .filter_map(|(number, line)| {
            let directive = line.split_once("$omp")?.1;
            Some((number, words.iter().find(|&word| directive.contains(word))?))
        });
    let (number, word) = found.min_by_key(|it| it.0.abs_diff(named))?;
    Some(format!(
        "{file}:{number}: note: the nearest `{word}` is here"
    ))
}
