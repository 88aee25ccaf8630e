//! Compiles the plugin's C++ once for each release of LLVM whose headers are on this machine.

use std::error::Error;
use std::path::{Path, PathBuf};
use std::process::Command;
use std::{env, thread};

use devicertl_toolchain::{Llvm, Release, tools_prefix};

type Result<T> = std::result::Result<T, Box<dyn Error + Send + Sync>>;

fn main() -> Result<()> {
    println!("cargo::rerun-if-changed=src/shim.cpp");
    println!("cargo::rerun-if-changed=src/front_end");
    let llvm = Llvm::find().map_err(|error| error.to_string())?;
    let (release, out) = (llvm.release(), PathBuf::from(env::var("OUT_DIR")?));
    if headers_of(release).is_none() {
        return Err(format!(
            "the headers of LLVM and clang are not in {}. Install llvm-{release}-dev and \
             libclang-{release}-dev, or run scripts/setup",
            llvm.root().join("include").display()
        )
        .into());
    }
    let mut library = cc::Build::new();
    thread::scope(|scope| {
        let jobs = Release::ALL.map(|release| {
            let (llvm, out) = (&llvm, out.join(release.to_string()));
            scope.spawn(move || compile(llvm, release, &out))
        });
        for job in jobs {
            library.object(job.join().expect("a compile panicked")?);
        }
        Result::Ok(())
    })?;
    library.cpp(true).compile("shim");
    Ok(())
}

/// The folder of an installed release, or of the one that `scripts/setup --llvm` put in the tools prefix.
fn headers_of(release: Release) -> Option<PathBuf> {
    let installed = Llvm::of_release(release).map(|llvm| llvm.root().into());
    let for_tests = tools_prefix().join(format!("unstable/usr/lib/llvm-{release}"));
    let folders = installed.into_iter().chain([for_tests]);
    let has_all = |it: &PathBuf| {
        ["llvm/Passes", "clang/AST"]
            .iter()
            .all(|part| it.join(part).exists())
    };
    folders.map(|root| root.join("include")).find(has_all)
}

/// An object whose only global symbol is the release's table, which is empty without its headers.
fn compile(llvm: &Llvm, release: Release, out: &Path) -> Result<PathBuf> {
    std::fs::create_dir_all(out)?;
    let table = format!("devicertl_shim_{release}");
    let mut build = cc::Build::new();
    build
        .cpp(true)
        .std("c++17")
        .flag("-fno-rtti")
        .flag("-fno-exceptions")
        .flag("-fvisibility=hidden")
        .flag_if_supported("-fno-gnu-unique")
        .define("TABLE", &*table)
        .warnings(false)
        .debug(false)
        .out_dir(out);
    let Some(headers) = headers_of(release) else {
        let source = out.join("none.cpp");
        std::fs::write(&source, "const void *TABLE = nullptr;")?;
        return Ok(build.file(source).try_compile_intermediates()?.remove(0));
    };
    build.include(headers);
    // It uses a few private members of clang's classes. None of it is worth the time to optimise.
    let mut front_end = build.clone();
    front_end.flag("-fno-access-control").opt_level(0);
    let mut objects = front_end
        .file("src/front_end/plugin.cpp")
        .try_compile_intermediates()?;
    objects.extend(build.file("src/shim.cpp").try_compile_intermediates()?);

    // The releases' inline functions have the same names, and must not be merged.
    let object = out.join(format!("{table}.o"));
    let mut join = Command::new("ld");
    run(join
        .args(["-r", "--force-group-allocation", "-o"])
        .arg(&object)
        .args(objects))?;
    // A tool has only its own release's symbols, and the linker has none of clang's.
    let mut edit = Command::new(
        llvm.tool("llvm-objcopy")
            .map_err(|error| error.to_string())?,
    );
    edit.args([
        "--wildcard",
        "--weaken-symbol=*clang*",
        "--weaken-symbol=*llvm*",
    ]);
    run(edit.args(["--keep-global-symbol", &table]).arg(&object))?;
    Ok(object)
}

fn run(tool: &mut Command) -> Result<()> {
    match tool.status()?.success() {
        true => Ok(()),
        false => Err(format!("{tool:?} failed").into()),
    }
}
