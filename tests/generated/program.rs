//! One program of generated regions: builds it, runs it, and finds which regions fail.

use std::env;
use std::fs;
use std::ops::Range;
use std::path::{Path, PathBuf};
use std::process::Command;

use anyhow::{Context, Result, bail, ensure};
use devicertl_toolchain::{Arch, Vendor};

use crate::model::Language;
use crate::{generate, print};

/// Every image that is linked with this runtime has this symbol.
const MARKER: &[u8] = b"__devicertl_version";

/// After these many seconds, a build or a run counts as hung.
const BUILD_LIMIT: &str = "300";
const RUN_LIMIT: &str = "30";

/// The compilers repeat these warnings so often that they would hide an error.
const NOISE: [&str; 2] = ["loop not vectorized", "in flang is still incomplete"];

#[derive(Clone)]
pub struct Program {
    pub command: PathBuf,
    pub language: Language,
    pub seed: u32,
    pub regions: Range<u32>,
    pub arch: String,
    /// Flags for the command, separated by spaces.
    pub flags: String,
}

impl Program {
    /// Such as `fortran.1.20-39.virtual32-O2-g`, for regions 20 to 39 of seed 1.
    pub fn name(&self) -> String {
        let (language, flags) = (self.language.name(), self.flags.replace([' ', '/'], ""));
        let (first, last) = (self.regions.start, self.regions.end - 1);
        format!(
            "{language}.{}.{first}-{last}.{}{flags}",
            self.seed, self.arch
        )
    }

    pub fn is_for_amd(&self) -> Result<bool> {
        let archs = Arch::parse_list(&self.arch)?;
        Ok(archs.iter().any(|it| it.vendor() == Vendor::Amd))
    }

    pub fn part(&self, regions: Range<u32>) -> Self {
        Self {
            regions,
            ..self.clone()
        }
    }

    /// The command that builds and runs one region alone.
    pub fn reproducer(&self, region: &str) -> String {
        let Self {
            seed, arch, flags, ..
        } = self;
        format!(
            "cargo test --test generated -- --language {} --seed {seed} --regions {region} \
             --arch {arch} --flags='{flags}' --keep target/generated",
            self.language.name()
        )
    }

    /// Writes the source and the executable into a folder, and returns the executable.
    pub fn build(&self, folder: &Path) -> Result<PathBuf> {
        // Without the host's copy of each region, clang has less to compile.
        let (subcommand, extension, flags): (_, _, &[&str]) = match self.language {
            Language::Cxx => ("c++", "cpp", &["-fopenmp-offload-mandatory", "-latomic"]),
            Language::Fortran => ("fc", "f90", &[]),
        };
        let executable = folder.join(self.name());
        let source = executable.with_added_extension(extension);
        let is_amd = self.is_for_amd()?;
        let generate = |number| generate::region(self.language, is_amd, self.seed, number);
        let regions: Vec<_> = self.regions.clone().map(generate).collect();
        fs::write(&source, print::program(self.language, self.seed, &regions))?;

        // flang writes the module's file into the current folder.
        let scratch = tempfile::tempdir()?;
        let mut compiler = limited(BUILD_LIMIT, &self.command);
        compiler
            .current_dir(&scratch)
            .args([subcommand, "--arch", &self.arch])
            .args(flags)
            .args(self.flags.split_whitespace())
            .args(["-fopenmp-version=52", "-w", "-fuse-ld=lld", "-o"])
            .args([&executable, &source]);
        output_of(&mut compiler).context("it does not build")?;
        let image = fs::read(&executable)?;
        ensure!(
            image.windows(MARKER.len()).any(|bytes| bytes == MARKER),
            "the program was linked with another device runtime"
        );
        Ok(executable)
    }

    /// Builds and runs the program. The error names each region that fails.
    pub fn check(&self, folder: &Path) -> Result<()> {
        let executable = match self.build(folder) {
            Ok(executable) => executable,
            Err(error) if self.regions.len() == 1 => bail!(self.report(self.regions.start, &error)),
            Err(error) => return self.check_halves(folder).and(Err(error)),
        };
        let Err(error) = run(&executable, None) else {
            return Ok(());
        };
        // A region that stops the program hides those after it, so each runs alone.
        let failure = |region| Some(self.report(region, &run(&executable, Some(region)).err()?));
        let reports: Vec<_> = self.regions.clone().filter_map(failure).collect();
        ensure!(reports.is_empty(), reports.join("\n"));
        Err(error.context("each region passes alone, but not all in one run"))
    }

    fn check_halves(&self, folder: &Path) -> Result<()> {
        let Range { start, end } = self.regions;
        let middle = start.midpoint(end);
        let check = |regions| self.part(regions).check(folder).err();
        let errors = [start..middle, middle..end].into_iter().filter_map(check);
        let reports: Vec<_> = errors.map(|error| format!("{error:#}")).collect();
        ensure!(reports.is_empty(), reports.join("\n"));
        Ok(())
    }

    fn report(&self, region: u32, error: &anyhow::Error) -> String {
        let (language, seed) = (self.language.name(), self.seed);
        let reproducer = self.reproducer(&region.to_string());
        format!("FAIL {language} seed {seed} region {region}: {error:#}\n  repeat: {reproducer}")
    }
}

fn run(executable: &Path, region: Option<u32>) -> Result<()> {
    let mut command = limited(RUN_LIMIT, executable);
    command.args(region.map(|it| it.to_string()));
    command.env("OMP_TARGET_OFFLOAD", "mandatory");
    if env::var_os("DEVICERTL_SEED").is_none() {
        command.env("DEVICERTL_SEED", "1");
    }
    let output = output_of(&mut command)?;
    ensure!(
        output.lines().any(|line| line == "PASS"),
        "it never said PASS\n{output}"
    );
    Ok(())
}

fn limited(seconds: &str, program: &Path) -> Command {
    let mut command = Command::new("timeout");
    command
        .args(["--verbose", "--signal=KILL", seconds])
        .arg(program);
    command
}

/// The first lines that a command wrote. It must succeed.
pub fn output_of(command: &mut Command) -> Result<String> {
    let output = command.output().with_context(|| format!("{command:?}"))?;
    let text = String::from_utf8_lossy(&[output.stdout, output.stderr].concat()).into_owned();
    let text = text
        .lines()
        .filter(|line| !NOISE.iter().any(|it| line.contains(it)))
        .take(20)
        .collect::<Vec<_>>()
        .join("\n");
    ensure!(output.status.success(), "{}\n{text}", output.status);
    Ok(text)
}
