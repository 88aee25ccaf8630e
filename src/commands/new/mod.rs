//! `devicertl new`: a Cargo project with a Rust kernel.

use std::fs;
use std::path::{Path, PathBuf};
use std::process::ExitCode;

use anyhow::{Context, Result, ensure};
use clap::Args;

const FILES: [(&str, &str); 6] = [
    (".gitignore", "/target\n"),
    ("Cargo.toml", include_str!("template/Cargo.toml.in")),
    ("build.rs", include_str!("template/build.rs")),
    ("src/main.rs", include_str!("template/main.rs")),
    (
        "kernels/Cargo.toml",
        include_str!("template/kernels.toml.in"),
    ),
    ("kernels/src/lib.rs", include_str!("template/kernels.rs")),
];

/// Names that cargo refuses for a program, or that the project's own crates have.
const TAKEN_NAMES: [&str; 8] = [
    "build",
    "deps",
    "examples",
    "incremental",
    "kernels",
    "test",
    "devicertl",
    "std",
];

const EXAMPLES: &str = "\
It needs Rust with rust-src, and no GPU or vendor tools.

Example:
  devicertl new waves && cd waves && cargo run && cargo test";

#[derive(Args)]
#[command(after_help = EXAMPLES)]
pub struct New {
    /// The folder to make, whose name is the project's
    #[arg(value_name = "NAME")]
    folder: PathBuf,

    /// A checkout of devicertl, or its git URL [default: the source that this command was built from]
    #[arg(long, value_name = "PATH|URL")]
    source: Option<String>,
}

impl New {
    pub fn execute(self) -> Result<ExitCode> {
        let (folder, shown) = (std::path::absolute(&self.folder)?, self.folder.display());
        let name = folder.file_name().unwrap_or_default().to_string_lossy();
        let is_in_name = |it: char| it.is_ascii_alphanumeric() || "-_".contains(it);
        ensure!(
            name.starts_with(|it: char| it.is_ascii_alphabetic()) && name.chars().all(is_in_name),
            "`{name}` cannot name a package. Start with a letter, and use only letters, digits, `-` and `_`"
        );
        ensure!(
            !TAKEN_NAMES.contains(&&*name),
            "the name `{name}` is taken. Choose another"
        );
        ensure!(
            fs::symlink_metadata(&folder).is_err(),
            "{shown} exists. Choose another name"
        );
        let dependencies =
            dependencies(self.source.as_deref().unwrap_or(env!("CARGO_MANIFEST_DIR")))?;

        // The project appears whole, or not at all.
        let parent = folder.parent().unwrap_or(&folder);
        let scratch = tempfile::tempdir_in(parent)
            .with_context(|| format!("cannot write in {}", parent.display()))?;
        let draft = scratch.path().join(&*name);
        for (file, text) in FILES {
            let path = draft.join(file);
            fs::create_dir_all(path.with_file_name(""))?;
            fs::write(
                path,
                text.replace("@NAME@", &name)
                    .replace("@DEPENDENCIES@", &dependencies),
            )?;
        }
        fs::rename(draft, &folder).with_context(|| format!("cannot make {shown}"))?;
        eprintln!("devicertl: made {shown}. Try `cargo run` and `cargo test` in it");
        Ok(ExitCode::SUCCESS)
    }
}

/// The manifest's lines for devicertl's three crates.
fn dependencies(source: &str) -> Result<String> {
    let line = |name: &str| {
        let (key, place) = if source.contains("://") {
            ("git", source.into())
        } else {
            let folder = std::path::absolute(Path::new(source).join("crates").join(name))?;
            ensure!(
                folder.join("Cargo.toml").is_file(),
                "devicertl's source is not in {source}. Give --source a checkout of it, or its git URL"
            );
            ("path", folder.display().to_string())
        };
        // A JSON string is a TOML string too.
        Ok(format!(
            "devicertl-{name} = {{ {key} = {} }}\n",
            serde_json::to_string(&place)?
        ))
    };
    ["build", "host", "kernel"].into_iter().map(line).collect()
}
