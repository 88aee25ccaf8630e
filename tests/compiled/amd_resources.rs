//! What the benchmark's kernels need of a gfx90a, and what they assume of it.

use std::collections::BTreeMap;
use std::fs;
use std::path::Path;
use std::process::Command;

use anyhow::{Context, Result};

use crate::extent::is_full;
use crate::image::Image;
use crate::runtime::{Runtime, Target};
use crate::tools::{DEVICERTL, output_of};

const BENCHES: &str = concat!(env!("CARGO_MANIFEST_DIR"), "/benches");

struct Kernel {
    /// Its entry in the code object's notes.
    metadata: String,
    /// The wavefronts of it that LLVM says a SIMD can hold.
    occupancy: String,
}

/// The first word after `label`.
fn word_after<'a>(text: &'a str, label: &str) -> Result<&'a str> {
    let word = text
        .split_once(label)
        .and_then(|(_, rest)| rest.split_whitespace().next());
    word.with_context(|| format!("no {label} in\n{text}"))
}

impl Kernel {
    fn resources(&self) -> Result<[String; 5]> {
        let field = |name: &str| word_after(&self.metadata, name).map(String::from);
        let unbounded = field(".uses_dynamic_stack:")? == "true";
        Ok([
            field(".vgpr_count:")?,
            field(".sgpr_count:")?,
            field(".group_segment_fixed_size:")?,
            field(".private_segment_fixed_size:")? + if unbounded { "+" } else { "" },
            // With an indirect call, LLVM prints a formula.
            self.occupancy
                .parse()
                .map_or("?".into(), |waves: u32| waves.to_string()),
        ])
    }
}

/// A workload's kernels, by the function and the line of each target region.
fn kernels(runtime: &Runtime, workload: &Path) -> Result<BTreeMap<String, Kernel>> {
    let program = runtime.path("program");
    // Upstream's folder has no pass, so there this is plain clang.
    let mut cc = Command::new(DEVICERTL);
    cc.env("DEVICERTL_LIBRARIES", runtime.path(""))
        .current_dir(BENCHES);
    cc.args(["cc", "--arch", "gfx90a", "-O2"]).arg(workload);
    cc.args(["measure/measure.c", "-l:libatomic.a", "-Xoffload-linker"]);
    cc.arg("-mllvm=-pass-remarks-analysis=kernel-resource-usage");
    let output = output_of(cc.arg("-o").arg(&program))?;
    let remarks = String::from_utf8([output.stdout, output.stderr].concat())?;
    let notes = Image::extract(&program, "gfx90a")?.shown_by("llvm-readelf", "--notes")?;
    let mut kernels = BTreeMap::new();
    for metadata in notes.split("\n  - .").skip(1) {
        let name = word_after(metadata, "\n    .name:")?;
        let remark = remarks.split_once(&format!("Name: {name}\n"));
        let (_, remark) = remark.with_context(|| format!("no remark on {name}"))?;
        let kernel = Kernel {
            metadata: metadata.into(),
            occupancy: word_after(remark, "Occupancy [waves/SIMD]:")?.into(),
        };
        // After `__omp_offloading_` come two numbers that stand for the file.
        kernels.insert(name.splitn(7, '_').last().unwrap_or(name).into(), kernel);
    }
    Ok(kernels)
}

/// Both runtimes give the same kernels, whose resources can be read. In full, it prints the table
/// in docs/amd.md.
#[test]
fn table() -> Result<()> {
    let runtimes = [Runtime::ours()?, Runtime::upstream()?];
    let mut files = Vec::new();
    for entry in fs::read_dir(format!("{BENCHES}/workloads"))? {
        files.push(entry?.path());
    }
    files.retain(|file| file.extension() == Some("c".as_ref()));
    files.retain(|file| is_full() || file.ends_with("barrier.c"));
    assert!(!files.is_empty());
    files.sort();
    println!(
        "| Workload | Kernel | VGPRs | SGPRs | LDS | Scratch | Waves |\n|---|---|---|---|---|---|---|"
    );
    for file in files {
        let workload = file.file_stem().unwrap_or_default().display();
        let ours = kernels(&runtimes[0], &file)?;
        let theirs = kernels(&runtimes[1], &file)?;
        assert!(!ours.is_empty() && ours.keys().eq(theirs.keys()));
        for (name, kernel) in ours.iter().filter(|it| !it.0.starts_with("fill_array")) {
            let pairs = kernel
                .resources()?
                .into_iter()
                .zip(theirs[name].resources()?);
            let cells: Vec<_> = pairs.map(|(a, b)| format!("{a} / {b}")).collect();
            let name = name.replace("_on_device", "");
            println!("| {workload} | `{name}` | {} |", cells.join(" | "));
        }
    }
    Ok(())
}

/// The runtime reads the hidden arguments by offset, and the plugin fills in only some of them.
#[test]
fn the_implicit_arguments_are_where_the_runtime_reads_them() -> Result<()> {
    let runtime = Runtime::ours()?;
    let kernels = kernels(&runtime, &Path::new(BENCHES).join("workloads/stream.c"))?;
    let triad = kernels.iter().find(|it| it.0.starts_with("triad"));
    let (_, Kernel { metadata, .. }) = triad.context("no triad")?;
    let offset = |argument: &str| -> Result<u32> {
        let (before, _) = metadata.split_once(argument).context("no such argument")?;
        let (_, rest) = before.rsplit_once(".offset:").context("no offset")?;
        Ok(rest.split_whitespace().next().unwrap_or_default().parse()?)
    };
    let start = offset("hidden_block_count_x")?;
    for (argument, expected) in [
        ("hidden_block_count_y", 4),
        ("hidden_block_count_z", 8),
        ("hidden_group_size_x", 12),
        ("hidden_group_size_y", 14),
        ("hidden_group_size_z", 16),
    ] {
        assert_eq!(offset(argument)? - start, expected, "{argument}");
    }
    Ok(())
}

#[test]
fn the_heap_sets_and_clears_bits_with_one_instruction() -> Result<()> {
    let runtime = Runtime::ours()?;
    let built = runtime.build(
        "../../programs/malloc_free_reuses_memory.c",
        Target::Amd,
        &[],
    )?;
    let code = Image::extract(&built.program, "gfx90a")?.shown_by("llvm-objdump", "-d")?;
    assert!(code.contains("_atomic_or") && code.contains("_atomic_and_x2"));
    Ok(())
}
