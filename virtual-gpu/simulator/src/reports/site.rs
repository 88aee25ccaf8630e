//! A place in the program's source, and what the program does there.

use std::fmt;
use std::path::Path;

use devicertl_abi::symbols::KERNEL_PREFIX;

/// A place in the source. What is not known is empty or 0.
#[derive(Clone, Debug, Default, PartialEq, Eq, Hash)]
pub struct Site {
    /// The file's whole path.
    pub file: String,
    /// The line, from 1.
    pub line: u32,
    /// The column, from 1.
    pub column: u32,
    /// The variable that is used or mapped there.
    pub variable: String,
    /// The operator, if the access is part of an update such as `x += y`.
    pub operator: String,
    /// Whether the address has an index that varies.
    pub is_indexed: bool,
    /// Whether it is outside any parallel region, where the source has one thread for each team.
    pub is_for_team: bool,
    /// The symbol of the function, if it is the runtime's and so has no lines.
    pub function: String,
}

impl Site {
    /// A whole line.
    pub fn at(file: impl Into<String>, line: u32) -> Self {
        Self {
            file: file.into(),
            line,
            ..Self::default()
        }
    }

    /// Reads a line of an image's table of sites.
    pub(crate) fn parse(text: &str) -> Self {
        let mut fields = text.split('\t');
        let [
            file,
            line,
            column,
            variable,
            operator,
            index,
            team,
            function,
        ] = [(); 8].map(|()| fields.next().unwrap_or_default());
        Self {
            file: file.into(),
            line: line.parse().unwrap_or(0),
            column: column.parse().unwrap_or(0),
            variable: variable.into(),
            operator: operator.into(),
            is_indexed: !index.is_empty(),
            is_for_team: !team.is_empty(),
            function: function.into(),
        }
    }
}

/// Such as `src/app.c:12:5`.
impl fmt::Display for Site {
    fn fmt(&self, formatter: &mut fmt::Formatter) -> fmt::Result {
        let (file, here) = (
            Path::new(&self.file),
            std::env::current_dir().unwrap_or_default(),
        );
        write!(
            formatter,
            "{}:{}",
            file.strip_prefix(here).unwrap_or(file).display(),
            self.line
        )?;
        match self.column {
            0 => Ok(()),
            column => write!(formatter, ":{column}"),
        }
    }
}

/// A symbol as the source spells it.
pub fn readable(symbol: &str) -> String {
    // A kernel is named for two numbers, the function that holds it, and its line.
    if let Some(rest) = symbol
        .strip_prefix(KERNEL_PREFIX)
        .and_then(|it| it.splitn(3, '_').nth(2))
    {
        let is_line =
            |&(at, _): &(usize, _)| rest[at + 2..].starts_with(|c: char| c.is_ascii_digit());
        let end = rest
            .rmatch_indices("_l")
            .find(is_line)
            .map_or(rest.len(), |(at, _)| at);
        return format!("a target region of {}", readable(&rest[..end]));
    }
    // flang puts each scope before a name, after a capital letter.
    if symbol.starts_with("_Q") {
        return symbol
            .rsplit(|c: char| c.is_ascii_uppercase())
            .next()
            .unwrap_or(symbol)
            .into();
    }
    // A short name such as `v` would be read as a mangled type.
    match symbol.starts_with('_') {
        true => addr2line::demangle_auto(symbol.into(), None).into(),
        false => symbol.into(),
    }
}

#[cfg(test)]
mod tests {
    #[test]
    fn symbols_read_as_in_the_source() {
        for (symbol, expected) in [
            (
                "__omp_offloading_fe00_98ca85_my_loop_l3_omp_outlined",
                "a target region of my_loop",
            ),
            (
                "__omp_offloading_1_2__QQmain_l5..omp_par.5",
                "a target region of main",
            ),
            ("_QMgridPstep", "step"),
            ("v", "v"),
            ("_ZN4Grid4stepEi", "Grid::step(int)"),
        ] {
            assert_eq!(super::readable(symbol), expected);
        }
    }
}
