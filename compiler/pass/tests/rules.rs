//! Where the plugin fires and where it must not, with the real compiler and no GPU.
//! tests/programs/widened_loops.cpp runs the loops that it rewrites.

#[path = "rules/amd_locks.rs"]
mod amd_locks;
#[path = "rules/clang_repairs.rs"]
mod clang_repairs;
#[path = "rules/refusals.rs"]
mod refusals;
#[path = "rules/sharing.rs"]
mod sharing;

use std::path::PathBuf;
use std::process::Command;
use std::{env, fs};

use devicertl_abi::launch_hint::{LaunchHint, Work};
use devicertl_toolchain::{Llvm, Release};
use tempfile::TempDir;

const NVIDIA: &[&str] = &[
    "--offload-arch=sm_90",
    "--cuda-feature=+ptx80",
    "--offload-device-only",
];
const AMD: &[&str] = &["--offload-arch=gfx90a", "--offload-device-only"];
const HOST: &[&str] = &["--offload-arch=sm_90", "--offload-host-only"];

const COMBINED: &str = "target teams distribute parallel for";
const STORE: &str = "a[i] = i;";
const INNER_LOOP: &str = r#"{ _Pragma("omp parallel for") for (int j = 0; j < n; j++) a[j] = i; }"#;

fn tool(name: &str) -> Command {
    Command::new(Llvm::find().unwrap().tool(name).unwrap())
}

fn is_llvm_22() -> bool {
    Llvm::find().unwrap().release() == Release::Llvm22
}

fn output_of(command: &mut Command) -> String {
    let output = command.output().unwrap();
    let errors = String::from_utf8_lossy(&output.stderr);
    assert!(output.status.success(), "{command:?}\n{errors}");
    String::from_utf8(output.stdout).unwrap()
}

fn plugin() -> PathBuf {
    let test = env::current_exe().unwrap();
    test.with_file_name("libdevicertl_pass.so")
}

/// A file with one function for each loop, given by its directive and its body.
struct Source(TempDir);

impl Source {
    fn new(loops: &[(String, &str)]) -> Self {
        let mut text = String::from("#include <omp.h>\nvoid elsewhere(void);\n");
        for (number, (directive, body)) in loops.iter().enumerate() {
            text += &format!(
                "void loop{number}_(double *a, int n) {{ double s = 0, v[3], large[100];\n\
                 #pragma omp {directive}\nfor (int i = 0; i < n; i++) {body}\n}}\n"
            );
        }
        Self::of(&text)
    }

    fn of(text: &str) -> Self {
        let folder = TempDir::new().unwrap();
        fs::write(folder.path().join("loops.c"), text).unwrap();
        Self(folder)
    }

    fn clang(&self, side: &[&str]) -> Command {
        let mut clang = tool("clang");
        clang.current_dir(&self.0).args(side);
        clang.args(["-fopenmp", "-nogpulib", "-nogpuinc", "-w", "loops.c"]);
        clang
    }

    /// The front end's IR, before any pass.
    fn raw(&self, side: &[&str], flags: &[&str]) -> String {
        let emit = ["-S", "-emit-llvm", "-Xclang", "-disable-llvm-passes", "-o-"];
        // The rules need the `distribute` loop, which the plugin's front end keeps.
        let front_end = (!is_llvm_22()).then(|| format!("-fpass-plugin={}", plugin().display()));
        output_of(self.clang(side).args(flags).args(emit).args(front_end))
    }

    /// `opt` verifies what it writes.
    fn optimise(&self, ir: &str, pipeline: &str, with_plugin: bool) -> String {
        fs::write(self.0.path().join("input.ll"), ir).unwrap();
        let mut opt = tool("opt");
        if with_plugin {
            opt.arg("-load-pass-plugin").arg(plugin());
        }
        output_of(
            opt.current_dir(&self.0)
                .args(["-S", "-passes", pipeline, "input.ll"]),
        )
    }

    fn edit(&self, ir: &str) -> String {
        self.optimise(ir, "default<O0>", true)
    }
}

/// Whether a function that was outlined from loop `number` has one of the plugin's variables.
fn has_variable(ir: &str, number: usize, variable: &str) -> bool {
    ir.split("\ndefine ").skip(1).any(|function| {
        let (head, body) = function.split_once('\n').unwrap();
        head.contains(&format!("_loop{number}__")) && body.contains(variable)
    })
}

#[test]
fn only_the_compilers_own_chunk_is_widened() {
    let with = |clauses| format!("{COMBINED} {clauses}");
    let cases = [
        (with(""), true),
        (with("reduction(+:s)"), true),
        (with("simd num_teams(n) thread_limit(n)"), true),
        (with("lastprivate(s)"), true),
        (with("num_threads(n) reduction(+:s)"), true),
        (with("if(n > 9) reduction(+:s)"), true),
        (with("num_threads(n)"), false),
        (with("dist_schedule(static, 128) reduction(+:s)"), false),
        (with("schedule(static, 1)"), true),
        ("target teams loop".into(), true),
        (with("dist_schedule(static)"), false),
        (with("dist_schedule(static, 128)"), false),
        (with("dist_schedule(static, n)"), false),
        (with("schedule(static)"), false),
        (with("schedule(static, 2)"), false),
        (with("schedule(static, n)"), false),
        (with("schedule(dynamic)"), false),
        (with("schedule(guided)"), false),
        (with("schedule(runtime)"), false),
        ("target teams distribute".into(), false),
    ];
    let source = Source::new(&cases.clone().map(|(directive, _)| (directive, STORE)));
    for gpu in [NVIDIA, AMD] {
        for flags in [&["-O0"][..], &["-O2"], &["-O2", "-g"]] {
            let ir = source.edit(&source.raw(gpu, flags));
            for (number, (directive, expected)) in cases.iter().enumerate() {
                let widened = has_variable(&ir, number, "%devicertl.more");
                assert_eq!(widened, *expected, "{directive} with {gpu:?} {flags:?}");
            }
        }
    }
}

#[test]
fn only_cyclic_loops_are_flattened() {
    let cases = [
        ("", true),
        ("reduction(+:s) lastprivate(n)", true),
        ("schedule(static, 1)", true),
        ("schedule(static)", false),
        ("schedule(static, 2)", false),
        ("schedule(dynamic, 1)", false),
        ("schedule(static, 1) ordered", false),
    ];
    let loops = cases.map(|(clauses, _)| (format!("target parallel for {clauses}"), STORE));
    let source = Source::new(&loops);
    for gpu in [NVIDIA, AMD] {
        let ir = source.edit(&source.raw(gpu, &["-O2"]));
        for (number, (clauses, expected)) in cases.iter().enumerate() {
            let flattened = has_variable(&ir, number, "%devicertl.more");
            assert_eq!(flattened, *expected, "{clauses} with {gpu:?}");
        }
    }
    let host = source.edit(&source.raw(HOST, &["-O2"]));
    assert!(!host.contains("%devicertl."));
}

#[test]
fn a_second_run_changes_nothing() {
    let source = Source::new(&[
        (COMBINED.into(), STORE),
        (
            format!("{COMBINED} reduction(+:s) num_threads(n)"),
            "s += a[i];",
        ),
        ("target teams distribute".into(), INNER_LOOP),
    ]);
    // Printing and parsing reorders the predecessors that comments list.
    let code = |ir: &str| -> Vec<String> {
        let uncommented = |line: &str| line.split(';').next().unwrap().to_owned();
        ir.lines().map(uncommented).collect()
    };
    for side in [NVIDIA, AMD] {
        let raw = source.raw(side, &["-O2"]);
        let is_edited =
            |ir: &str| code(&source.edit(ir)) != code(&source.optimise(ir, "default<O0>", false));
        assert!(is_edited(&raw), "{side:?}");
        assert!(!is_edited(&source.edit(&raw)), "{side:?}");
        assert!(
            !is_edited(&source.optimise(&raw, "default<O2>", true)),
            "{side:?}"
        );
    }
}

#[test]
fn only_nvidias_default_limit_is_raised() {
    for (clauses, body, limit) in [
        ("", STORE, 256),
        ("thread_limit(100)", STORE, 100),
        ("", "a[i] = omp_get_thread_num();", 128),
    ] {
        let source = Source::new(&[(format!("{COMBINED} {clauses}"), body)]);
        let ir = source.edit(&source.raw(NVIDIA, &["-O2"]));
        assert!(ir.contains(&format!(r#""nvvm.maxntid"="{limit}""#)));
        assert!(ir.contains(&format!("i8 2, i32 1, i32 {limit}, ")));
    }
}

#[test]
fn a_shape_is_left_free_only_where_the_user_cannot_care() {
    let with = |clauses| format!("{COMBINED} {clauses}");
    let rows = || "target teams distribute".to_owned();
    let asks = "a[i] = omp_get_team_num();";
    let names_threads = r#"{ a[i] = 0; _Pragma("omp parallel num_threads(100)") a[i] = 1; }"#;
    let calls_out = r#"{ _Pragma("omp parallel") elsewhere(); }"#;
    let row_sum =
        r#"{ _Pragma("omp parallel for reduction(+:s)") for (int j = 0; j < n; j++) s += a[j]; }"#;
    let cases = [
        (with(""), STORE, Some(Work::LOOP)),
        (with("reduction(+:s)"), STORE, Some(Work::REDUCTION)),
        (rows(), INNER_LOOP, Some(Work::ROWS)),
        (rows(), row_sum, Some(Work::REDUCED_ROWS)),
        (with("num_teams(7)"), STORE, None),
        (with("thread_limit(100)"), STORE, None),
        (with("dist_schedule(static, 4096)"), STORE, None),
        (with(""), asks, None),
        (rows(), STORE, None),
        (rows(), names_threads, None),
        (rows(), calls_out, None),
    ];
    let source = Source::new(&cases.clone().map(|(directive, body, _)| (directive, body)));
    for flags in [&["-O0", "-g"][..], &["-O2"]] {
        let ir = source.edit(&source.raw(NVIDIA, flags));
        let linked = source.optimise(&ir, "lto<O0>", true);
        for (number, (directive, body, work)) in cases.iter().enumerate() {
            let is_hint = |line: &&str| {
                line.contains(&format!("_loop{number}__")) && line.contains(LaunchHint::SUFFIX)
            };
            let first_word = |line: &str| {
                let (word, _) = line.split_once("[i32 ")?.1.split_once(',')?;
                word.parse().ok().map(Work)
            };
            let found = linked.lines().find(is_hint).and_then(first_word);
            assert_eq!(found, *work, "{directive} {body} with {flags:?}");
        }
    }
}

#[test]
fn a_reductions_buffer_shrinks_only_to_fit_the_pool() {
    for (clauses, bytes, records) in [
        ("reduction(+:s)", 8, 1024),
        ("reduction(+:s, v)", 32, 256),
        ("reduction(+:s, v) num_teams(n)", 32, 1024),
        ("reduction(+:large)", 800, 1024),
    ] {
        let source = Source::new(&[(format!("{COMBINED} {clauses}"), STORE)]);
        let ir = source.edit(&source.raw(NVIDIA, &["-O2"]));
        if !is_llvm_22() {
            // The host allocates a record for each team.
            assert!(ir.contains(&format!("i32 {bytes} }}")), "{clauses}");
            continue;
        }
        assert!(
            ir.contains(&format!("i32 {bytes}, i32 {records} }}")),
            "{clauses}"
        );
        assert!(ir.contains(&format!("i32 {records}, i64 ")), "{clauses}");
    }
}

/// The virtual GPU cannot see this fault: its stacks are ordinary memory.
#[test]
fn a_structure_in_device_memory_is_not_read_as_stack() {
    let source = Source::of(
        "struct located { double value; long index; };
        static struct located higher(struct located a, struct located b) {
          return a.value > b.value || (a.value == b.value && a.index < b.index) ? a : b;
        }
        #pragma omp declare reduction(top : struct located : omp_out = higher(omp_out, omp_in))
        void find(struct located best) {
          #pragma omp target teams distribute parallel for reduction(top : best)
          for (int i = 0; i < 640; i++) best = higher(best, (struct located){i % 77, i});
        }",
    );
    let raw = source.raw(NVIDIA, &["-O2"]);
    let reads_stack = |with_plugin| {
        let ir = source.optimise(&raw, "default<O2>", with_plugin);
        let mut functions = ir.split("\ndefine ");
        let kernel = functions.find(|it| it.contains("ptx_kernel")).unwrap();
        let best = Llvm::find().unwrap().release().first_variable_position();
        kernel.contains(&format!("addrspacecast ptr %{best} to ptr addrspace(5)"))
    };
    assert!(reads_stack(false), "LLVM is mended: remove the rule");
    assert!(!reads_stack(true));
}

#[test]
fn a_constant_local_array_is_not_read_as_stack() {
    let table = "[] = {3, 1, 4, 1, 5, 9, 2, 6, 5, 3, 5, 8}";
    let bodies = [
        format!("{{ const double t{table}; a[i] = t[n + i]; }}"),
        format!("{{ double t{table}, u{table}; a[i] = (n & i ? t : u + 1)[i]; }}"),
        format!("{{ double t{table}; for (int k = 0; k < n; k++) a[i] += t[k]; }}"),
    ];
    let source = Source::new(&bodies.each_ref().map(|it| (COMBINED.into(), it.as_str())));
    let raw = source.raw(NVIDIA, &["-O2"]);
    let reads_stack = |with_plugin| {
        let ir = source.optimise(&raw, "default<O2>", with_plugin);
        ir.contains("load double, ptr addrspace(5)")
    };
    assert!(reads_stack(false), "LLVM is mended: remove the rule");
    assert!(!reads_stack(true));
}

#[test]
fn a_load_through_nested_pointer_loops_is_not_folded() {
    let ir = r#"target triple = "nvptx64-nvidia-cuda"
        define ptx_kernel void @walk(ptr %out, i1 %again) "kernel" {
        entry:
          %text = alloca [2 x i8]
          %second = getelementptr i8, ptr %text, i64 1
          store i8 7, ptr %text
          store i8 9, ptr %second
          br label %outer
        outer:
          %word = phi ptr [ %text, %entry ], [ %next, %latch ]
          br label %inner
        inner:
          %letter = phi ptr [ %word, %outer ], [ %letter, %inner ]
          %read = load i8, ptr %letter
          store volatile i8 %read, ptr %out
          %stays = load volatile i1, ptr %out
          br i1 %stays, label %inner, label %latch
        latch:
          %next = getelementptr i8, ptr %word, i64 1
          br i1 %again, label %outer, label %done
        done:
          ret void
        }
        !llvm.module.flags = !{!0, !1}
        !0 = !{i32 7, !"openmp", i32 51}
        !1 = !{i32 7, !"openmp-device", i32 51}"#;
    let is_folded = |with_plugin| {
        let optimised = Source::of("").optimise(ir, "openmp-opt", with_plugin);
        optimised.contains("store volatile i8 7")
    };
    assert!(is_folded(false), "LLVM is mended: remove the rule");
    assert!(!is_folded(true));
}

#[test]
fn a_teams_release_waits_for_its_stores_on_gfx9_if_a_wider_one_may_follow() {
    let waits = |processor: &str, scope: &str| {
        let ir = format!(
            r#"target triple = "amdgcn-amd-amdhsa"
            define void @publish(ptr %flag) "target-cpu"="{processor}" {{
              fence syncscope("workgroup") release
              store atomic i32 1, ptr %flag syncscope("{scope}") release, align 4
              ret void
            }}"#
        );
        let linked = Source::of("").optimise(&ir, "lto<O0>", true);
        linked.contains("call void @llvm.amdgcn.s.waitcnt(i32 3952)")
    };
    assert!(waits("gfx90a", "agent"));
    assert!(!waits("gfx90a", "workgroup") && !waits("gfx1100", "agent"));
}
