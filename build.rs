//! Builds the device libraries and the plugins, and embeds them in the command.

use std::fmt::Write;
use std::hash::{DefaultHasher, Hash, Hasher};
use std::path::{Path, PathBuf};
use std::process::ExitCode;
use std::{env, fs, thread};

use anyhow::{Context, Result, ensure};
use devicertl_abi::Release;
use devicertl_bitcode::{
    Build, Rustc, Target, launch_library, libs_members, release_folder, runtime_files,
    shared_target_dir,
};

/// Each shared library that the command installs: its package, and its installed name.
const PLUGINS: [(&str, &str); 2] = [
    ("devicertl-pass", "libdevicertl_pass.so"),
    ("devicertl-virtual-driver", "virtual/libcuda.so"),
];

/// What the embedded files are made from. Each crate is named whole, so that its manifest counts.
const SOURCES: &[&str] = &[
    "Cargo.lock",
    "Cargo.toml",
    "abi",
    "devicertl",
    "libs/Cargo.toml",
    "libs/src",
    "launch",
    "packaging/device.rsp",
    "targets",
    "compiler/llvm",
    "compiler/pass",
    "compiler/toolchain",
    "virtual-gpu/simulator",
    "virtual-gpu/abi",
    "virtual-gpu/driver",
];

/// Relative paths and contents.
type Files = Vec<(String, Vec<u8>)>;

fn main() -> ExitCode {
    for folder in SOURCES {
        println!("cargo::rerun-if-changed={folder}");
    }
    match build() {
        Ok(()) => ExitCode::SUCCESS,
        Err(error) => {
            eprintln!("error: {error:#}");
            ExitCode::FAILURE
        }
    }
}

fn build() -> Result<()> {
    let out = PathBuf::from(env::var_os("OUT_DIR").context("cargo sets OUT_DIR")?);
    let work = shared_target_dir(&out);
    let rustc = Rustc::find()?;
    rustc.load_llvm()?;
    let mut files = vec![("device.rsp".into(), fs::read("packaging/device.rsp")?)];
    thread::scope(|scope| {
        let targets = Target::all().iter();
        let jobs: Vec<_> = targets
            .map(|target| scope.spawn(|| libraries(&rustc, target, &work)))
            .collect();
        files.extend(plugins(&rustc, &work.join("plugins"))?);
        let launch = launch_library(&rustc, "launch/Cargo.toml".as_ref(), &work.join("launch"))?;
        files.push(("libdevicertl_launch.a".into(), launch));
        for job in jobs {
            files.extend(job.join().expect("a library's build panicked")?);
        }
        anyhow::Ok(())
    })?;
    embed(&files, &out)
}

fn libraries(rustc: &Rustc, target: &Target, work: &Path) -> Result<Files> {
    let manifest = fs::canonicalize("devicertl/Cargo.toml")?;
    let bitcode = rustc.compile(target, &manifest, &["--features=exports"], &[], work)?;
    let manifest = fs::canonicalize("libs/Cargo.toml")?;
    let libs = rustc.compile(target, &manifest, &["--features=exports"], &[], work)?;
    let libs = libs_members(target, &libs, work)?;
    let mut files = Files::new();
    for release in Release::ALL {
        for (build, folder) in [(Build::Release, ""), (Build::Debug, "debug")] {
            let folder = release_folder(release).join(folder);
            for (name, contents) in runtime_files(target, &bitcode, release, build, &libs)? {
                files.push((folder.join(name).display().to_string(), contents));
            }
        }
    }
    Ok(files)
}

fn plugins(rustc: &Rustc, work: &Path) -> Result<Files> {
    let mut cargo = rustc.nested_cargo(work);
    cargo.args(["build", "--release", "--lib"]);
    cargo.args(PLUGINS.map(|(package, _)| format!("--package={package}")));
    let result = cargo.output()?;
    ensure!(
        result.status.success(),
        "{}",
        String::from_utf8_lossy(&result.stderr)
    );
    let read = |(package, name): (&str, &str)| {
        let built = work.join(format!("release/lib{}.so", package.replace('-', "_")));
        Ok((name.to_owned(), fs::read(built)?))
    };
    PLUGINS.into_iter().map(read).collect()
}

/// Writes the files under `out/files`, and the Rust table of them.
fn embed(files: &Files, out: &Path) -> Result<()> {
    let mut table = String::from("const FILES: &[(&str, &[u8])] = &[\n");
    for (name, contents) in files {
        let path = out.join("files").join(name);
        fs::create_dir_all(path.parent().unwrap_or(out))?;
        fs::write(&path, contents)?;
        writeln!(table, "    ({name:?}, include_bytes!({path:?})),")?;
    }
    let mut hasher = DefaultHasher::new();
    files.hash(&mut hasher);
    writeln!(
        table,
        "];\nconst FILES_ID: &str = \"{:016x}\";\nconst BITCODE_RELEASE: Release = Release::{:?};",
        hasher.finish(),
        devicertl_llvm::release()
    )?;
    Ok(fs::write(out.join("embedded.rs"), table)?)
}
