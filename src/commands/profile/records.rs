//! Reads one process's records. `launch/src/profile/mod.rs` lists their fields.

use std::path::Path;
use std::str::FromStr;

use anyhow::{Context, Result};
use devicertl_abi::host::place_of_kernel;

/// A time on the host's clock, or a length of time.
pub type Nanoseconds = u64;

#[derive(Default)]
pub struct Process {
    pub id: u32,
    pub rank: Option<u32>,
    pub sites: Vec<Site>,
    pub constructs: Vec<Construct>,
    pub launches: Vec<Launch>,
    pub copies: Vec<Copy>,
}

/// A directive.
pub struct Site {
    pub kind: String,
    /// Its file and line, as far as the program knows them, and its function.
    pub place: String,
}

pub struct Construct {
    pub site: usize,
    pub thread: u32,
    pub start: Nanoseconds,
    pub end: Nanoseconds,
    pub is_offloaded: bool,
}

pub struct Launch {
    pub site: usize,
    pub device: u32,
    pub stream: u64,
    pub teams: u64,
    pub threads: u64,
    pub registers: u64,
    pub stack_bytes: u64,
    /// The teams that a multiprocessor can hold at once, or 0 on the virtual GPU.
    pub resident_teams: u64,
    pub multiprocessors: u64,
    pub threads_per_multiprocessor: u64,
    /// The kernel's start and length.
    pub time: Option<(Nanoseconds, Nanoseconds)>,
}

pub struct Copy {
    pub site: usize,
    pub thread: u32,
    pub is_to_device: bool,
    pub address: u64,
    pub bytes: u64,
    pub start: Nanoseconds,
    pub end: Nanoseconds,
    pub variable: Option<String>,
}

impl Launch {
    /// The share of a multiprocessor's threads that the kernel's resources let it use.
    pub fn occupancy(&self) -> Option<f64> {
        let threads = self.resident_teams * self.threads;
        (threads != 0).then(|| threads as f64 / self.threads_per_multiprocessor as f64)
    }
}

impl Site {
    pub fn name(&self) -> String {
        format!("{} {}", self.kind, self.place).trim_end().into()
    }
}

struct Fields<'a>(std::str::Split<'a, char>);

impl Fields<'_> {
    fn next<T: FromStr>(&mut self) -> Option<T> {
        self.0.next()?.parse().ok()
    }

    fn flag(&mut self) -> Option<bool> {
        self.next::<u8>().map(|flag| flag != 0)
    }
}

impl Process {
    pub fn read(file: &Path) -> Result<Self> {
        let bytes = std::fs::read(file)?;
        let mut process = Self::default();
        // A program that was killed may have left half a line.
        for line in String::from_utf8_lossy(&bytes).split_inclusive('\n') {
            let Some(line) = line.strip_suffix('\n') else {
                break;
            };
            process.add(Fields(line.split('\t'))).with_context(|| {
                format!("cannot read the record `{line}`. Link the program again with this release of devicertl")
            })?;
        }
        Ok(process)
    }

    /// Whether times mean anything, which they do not on the virtual GPU.
    pub fn is_timed(&self) -> bool {
        self.launches.is_empty() || self.launches.iter().any(|it| it.resident_teams != 0)
    }

    fn add(&mut self, mut fields: Fields) -> Option<()> {
        let known = self.sites.len();
        let site = |fields: &mut Fields| fields.next().filter(|&site| site < known);
        match fields.0.next()? {
            "process" => (self.id, self.rank) = (fields.next()?, fields.next()),
            "site" => {
                fields.next().filter(|&number: &usize| number == known)?;
                let (kind, kernel, source) = (fields.next()?, fields.0.next()?, fields.0.next()?);
                let place = place(kernel, source);
                self.sites.push(Site { kind, place });
            }
            "construct" => self.constructs.push(Construct {
                site: site(&mut fields)?,
                thread: fields.next()?,
                start: fields.next()?,
                end: fields.next()?,
                is_offloaded: fields.flag()?,
            }),
            "launch" => {
                fields
                    .next()
                    .filter(|&number: &usize| number == self.launches.len() + 1)?;
                self.launches.push(Launch {
                    site: site(&mut fields)?,
                    device: fields.next()?,
                    stream: fields.next()?,
                    teams: fields.next()?,
                    threads: fields.next()?,
                    registers: fields.next()?,
                    stack_bytes: fields.next()?,
                    resident_teams: fields.next()?,
                    multiprocessors: fields.next()?,
                    threads_per_multiprocessor: fields.next()?,
                    time: None,
                });
            }
            "kernel" => {
                let launch = self
                    .launches
                    .get_mut(fields.next::<usize>()?.checked_sub(1)?)?;
                launch.time = Some((fields.next()?, fields.next()?));
            }
            "copy" => self.copies.push(Copy {
                site: site(&mut fields)?,
                thread: fields.next()?,
                is_to_device: fields.flag()?,
                address: fields.next()?,
                bytes: fields.next()?,
                start: fields.next()?,
                end: fields.next()?,
                variable: variable(fields.0.next()?),
            }),
            _ => return None,
        }
        Some(())
    }
}

/// The fields of a location such as `;file;function;line;column;;`.
fn parts(location: &str) -> [Option<&str>; 3] {
    let mut parts = location.split(';').skip(1);
    [(); 3].map(|()| {
        parts
            .next()
            .filter(|it| !matches!(*it, "" | "unknown" | "0"))
    })
}

fn place(kernel: &str, source: &str) -> String {
    let [file, function, line] = parts(source);
    let in_kernel = place_of_kernel(kernel);
    let function = in_kernel.map(|it| it.0).or(function).map(readable);
    let line = in_kernel
        .map(|it| it.1.to_string())
        .or(line.map(Into::into));
    let file = file.and_then(|it| Path::new(it).file_name()?.to_str());
    match (file, line, function) {
        (Some(file), Some(line), Some(function)) if !function.contains('/') => {
            format!("{file}:{line} {function}")
        }
        (Some(file), Some(line), _) => format!("{file}:{line}"),
        (None, Some(line), Some(function)) => format!("{function}:{line}"),
        _ => String::new(),
    }
}

/// A function's name as its source has it, without parameters.
fn readable(symbol: &str) -> String {
    if let Some(fortran) = symbol.strip_prefix("_Q") {
        // Capitals mark the scopes, and the names are in lower case.
        return fortran
            .rsplit(char::is_uppercase)
            .next()
            .unwrap_or(fortran)
            .into();
    }
    let options = cpp_demangle::DemangleOptions::new()
        .no_params()
        .no_return_type();
    let parsed = symbol
        .starts_with("_Z")
        .then(|| cpp_demangle::Symbol::new(symbol).ok());
    let name = parsed
        .flatten()
        .and_then(|it| it.demangle_with_options(&options).ok());
    name.unwrap_or_else(|| symbol.into())
}

/// The name in clang's `;name;file;line;column;;`, or in flang's `;file;name;line;column;;`.
fn variable(location: &str) -> Option<String> {
    let [first, second, _] = parts(location);
    let is_file = |part: &str| part.contains(['.', '/']);
    let name = if second.is_some_and(is_file) {
        first
    } else {
        second
    };
    name.map(Into::into)
}
