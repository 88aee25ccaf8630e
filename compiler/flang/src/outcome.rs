//! What a repair gives its caller.

/// A file's FIR after its repairs.
#[derive(Debug)]
pub struct Repaired {
    /// The text to give to flang.
    pub fir: String,
    /// The repairs that it needed.
    pub remarks: Vec<Remark>,
}

/// One repair, at one place in the user's source.
#[derive(Debug)]
pub struct Remark {
    /// `file:line:column`.
    pub place: String,
    /// What was done there.
    pub text: &'static str,
}

/// Why a file cannot be compiled.
#[derive(Debug, thiserror::Error)]
pub enum Error {
    /// The program has something that flang gets wrong, and that has no repair.
    #[error("{place}: {reason}")]
    Refused {
        /// `file:line:column`.
        place: String,
        /// The construct or clause, and what to write in its place.
        reason: &'static str,
    },
    /// The text is not what the supported flang prints.
    #[error("cannot read flang's FIR at `{0}`. `devicertl doctor` shows which flang is needed")]
    Unreadable(String),
}
