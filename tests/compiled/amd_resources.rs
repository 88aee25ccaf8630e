//! What the benchmark's kernels need of a gfx90a, and what they assume of it.

use std::collections::BTreeMap;
use std::fs;
use std::path::Path;

use anyhow::{Context, Result};

use crate::image::Image;
use crate::runtime::{Runtime, Target};

const BENCHES: &str = concat!(env!("CARGO_MANIFEST_DIR"), "/benches");

/// A kernel's entry in the code object's metadata.
struct Kernel(String);

impl Kernel {
    fn field(&self, name: &str) -> &str {
        let rest = self.0.split_once(&format!("\n    .{name}:"));
        let value = rest.and_then(|(_, rest)| rest.split_whitespace().next());
        value.expect("every kernel's metadata has this field")
    }

    fn resources(&self) -> [String; 4] {
        let fields = [
            "vgpr_count",
            "sgpr_count",
            "group_segment_fixed_size",
            "private_segment_fixed_size",
        ];
        let mut resources = fields.map(|name| self.field(name).to_owned());
        if self.field("uses_dynamic_stack") == "true" {
            resources[3].push('+');
        }
        resources
    }
}

fn image(runtime: &Runtime, workload: &Path) -> Result<Image> {
    let measure = format!("{BENCHES}/measure/measure.c");
    let source = workload.to_str().context("a workload's path is text")?;
    let built = runtime.build(source, Target::Amd, &[&measure, "-l:libatomic.a"])?;
    Image::extract(&built.program, "gfx90a")
}

/// By the function and the line of each target region.
fn kernels(image: &Image) -> Result<BTreeMap<String, Kernel>> {
    let notes = image.shown_by("llvm-readelf", "--notes")?;
    let kernels = notes.split("\n  - .").skip(1).map(|it| Kernel(it.into()));
    let named = kernels.map(|kernel| {
        // After `__omp_offloading_` come two numbers that stand for the file.
        let name = kernel
            .field("name")
            .splitn(7, '_')
            .last()
            .unwrap_or_default();
        (name.to_owned(), kernel)
    });
    Ok(named.collect())
}

#[test]
#[ignore = "prints the table in docs/amd.md"]
fn table() -> Result<()> {
    let runtimes = [Runtime::ours()?, Runtime::upstream()?];
    let mut files = Vec::new();
    for entry in fs::read_dir(format!("{BENCHES}/workloads"))? {
        files.push(entry?.path());
    }
    files.retain(|file| file.extension() == Some("c".as_ref()));
    files.sort();
    println!("| Workload | Kernel | VGPRs | SGPRs | LDS | Scratch |\n|---|---|---|---|---|---|");
    for file in files {
        let workload = file.file_stem().unwrap_or_default().display();
        let ours = kernels(&image(&runtimes[0], &file)?)?;
        let theirs = kernels(&image(&runtimes[1], &file)?)?;
        assert!(!ours.is_empty() && ours.keys().eq(theirs.keys()));
        for (name, kernel) in ours.iter().filter(|it| !it.0.starts_with("fill_array")) {
            let pairs = kernel.resources().into_iter().zip(theirs[name].resources());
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
    let image = image(&runtime, &Path::new(BENCHES).join("workloads/stream.c"))?;
    let kernels = kernels(&image)?;
    let triad = kernels.iter().find(|it| it.0.starts_with("triad"));
    let (_, Kernel(metadata)) = triad.context("no triad")?;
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
