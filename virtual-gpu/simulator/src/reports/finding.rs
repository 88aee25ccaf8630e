//! What `devicertl check` reports, as text in the manner of rustc or as JSON.

use std::collections::HashSet;
use std::fmt::{self, Write};
use std::sync::{LazyLock, Mutex, PoisonError};

use serde_json::json;

use crate::reports::site::{Site, readable};

/// The variables in which MPI's launchers give a process its rank.
const RANKS: [&str; 4] = [
    "OMPI_COMM_WORLD_RANK",
    "PMIX_RANK",
    "PMI_RANK",
    "SLURM_PROCID",
];

/// A kind, and the file and line of each of the first two labels.
type Identity = (&'static str, Vec<(String, u32)>);

static SEEN: LazyLock<Mutex<HashSet<Identity>>> = LazyLock::new(Mutex::default);

/// One mistake.
#[derive(Clone, Debug, Default)]
pub struct Finding {
    /// Such as `race`.
    pub kind: &'static str,
    pub message: String,
    pub variable: String,
    /// What happened at each place. The first is where the mistake is.
    pub labels: Vec<(Site, String)>,
    /// The function and the place of each call that the thread is in, from the innermost.
    pub calls: Vec<(String, Site)>,
    pub notes: Vec<String>,
    pub help: String,
}

/// The findings that this process has printed.
pub fn count() -> usize {
    SEEN.lock().unwrap_or_else(PoisonError::into_inner).len()
}

/// Whether `DEVICERTL_FORMAT` asks for JSON.
pub fn wants_json() -> bool {
    std::env::var_os("DEVICERTL_FORMAT").is_some_and(|format| format == "json")
}

fn rank() -> Option<u64> {
    RANKS
        .iter()
        .find_map(|name| std::env::var(name).ok()?.parse().ok())
}

impl Finding {
    pub fn new(kind: &'static str, variable: &str, message: String) -> Self {
        Self {
            kind,
            message,
            variable: variable.into(),
            ..Self::default()
        }
    }

    /// Adds a label, if there is a `site` whose line is known. A function of the runtime gets a note.
    pub fn label<'a>(mut self, site: impl Into<Option<&'a Site>>, text: impl Into<String>) -> Self {
        match site.into() {
            Some(site) if site.line != 0 && !site.file.is_empty() => {
                self.labels.push((site.clone(), text.into()))
            }
            Some(site) if !site.function.is_empty() => {
                self.notes
                    .push(format!("{}, in {}", text.into(), readable(&site.function)));
            }
            _ => {}
        }
        self
    }

    pub fn help(self, help: impl Into<String>) -> Self {
        Self {
            help: help.into(),
            ..self
        }
    }

    /// Prints it, unless one of its kind has been printed for the same lines.
    pub fn print(&self) {
        let lines = self
            .labels
            .iter()
            .take(2)
            .map(|(site, _)| (site.file.clone(), site.line));
        let mut lines: Vec<_> = lines.collect();
        lines.sort();
        if SEEN
            .lock()
            .unwrap_or_else(PoisonError::into_inner)
            .insert((self.kind, lines))
        {
            // One write keeps the reports of several ranks apart.
            let text = self.render() + "\n";
            eprint!("{text}");
        }
    }

    /// The report in the format that was asked for.
    pub fn render(&self) -> String {
        if wants_json() {
            self.json().to_string()
        } else {
            self.to_string()
        }
    }

    fn json(&self) -> serde_json::Value {
        let place = |site: &Site, key: &str, text: &str| json!({"file": site.file, "line": site.line, "column": site.column, key: text});
        json!({
            "kind": self.kind,
            "message": self.message,
            "variable": self.variable,
            "rank": rank(),
            "locations": Vec::from_iter(self.labels.iter().map(|(site, text)| place(site, "label", text))),
            "calls": Vec::from_iter(self.calls.iter().map(|(name, site)| place(site, "function", name))),
            "notes": self.notes,
            "help": self.help,
        })
    }
}

impl fmt::Display for Finding {
    fn fmt(&self, out: &mut fmt::Formatter) -> fmt::Result {
        writeln!(out, "error[{}]: {}", self.kind, self.message)?;
        let widths = self
            .labels
            .iter()
            .map(|(site, _)| site.line.to_string().len());
        let margin = " ".repeat(widths.max().unwrap_or(1));
        let mut shown: Option<&Site> = None;
        for (site, text) in &self.labels {
            let source = std::fs::read(&site.file).unwrap_or_default();
            let source = String::from_utf8_lossy(&source);
            let source = source
                .lines()
                .nth(site.line as usize - 1)
                .unwrap_or_default();
            if shown.is_none_or(|last| (&last.file, last.line) != (&site.file, site.line)) {
                let arrow = if shown.is_none() { "-->" } else { ":::" };
                writeln!(out, "{margin}{arrow} {site}\n{margin} |")?;
                writeln!(out, "{:>1$} | {source}", site.line, margin.len())?;
            }
            let indent = source.len() - source.trim_start().len();
            let column = (site.column as usize).checked_sub(1).unwrap_or(indent);
            write!(out, "{margin} | ")?;
            for byte in source.bytes().take(column) {
                out.write_char(if byte == b'\t' { '\t' } else { ' ' })?;
            }
            writeln!(out, "^ {text}")?;
            shown = Some(site);
        }
        for (function, site) in &self.calls {
            writeln!(out, "{margin} = in {function} at {site}")?;
        }
        let rank = rank().map(|rank| format!("in MPI rank {rank}"));
        for note in self.notes.iter().chain(&rank) {
            writeln!(out, "{margin} = note: {note}")?;
        }
        match self.help.as_str() {
            "" => Ok(()),
            help => writeln!(out, "{margin} = help: {help}"),
        }
    }
}
