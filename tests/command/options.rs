//! The command's own options and help.

use crate::shell::{SUM, Shell, assert_mentions};

#[test]
fn run_says_where_it_runs() {
    let shell = Shell::new();
    shell.copy_llvm();
    let outcome = shell.run("rm llvm/bin/offload-arch; DEVICERTL_LLVM=llvm devicertl run sum.c");
    assert_eq!(outcome.stdout, SUM);
    assert_mentions(
        &outcome.stderr,
        &["virtual GPU (virtual32)", "no GPU was found"],
    );
}

#[test]
fn heap_size_sets_what_fits() {
    let shell = Shell::new();
    for (options, mebibytes, expected) in [
        ("--arch virtual32", 300, "null\n"),
        ("--arch virtual32 --heap-size 512MiB", 300, "fits\n"),
        ("--arch virtual64 --heap-size=4M", 8, "null\n"),
    ] {
        let output = shell.ok(&format!("devicertl run {options} heap.c -- {mebibytes}"));
        assert_eq!(output, expected, "{options}");
    }
}

#[test]
fn heap_size_reaches_the_images_of_real_gpus() {
    let sizes = Shell::new().ok(
        r#"devicertl cc --arch sm_90,gfx90a --heap-size 3MiB -O2 heap.c -Wl,--save-temps
        "$LLVM/bin/llvm-readelf" --symbols *.img | awk '$NF == "__devicertl_heap" { print $3 }'"#,
    );
    assert_eq!(sizes, "3145728\n3145728\n");
}

#[test]
fn a_bad_heap_size_is_refused() {
    let shell = Shell::new();
    shell.refuses("devicertl cc --heap-size big sum.c", &["such as", "2GiB"]);
    for size in ["0", "2TiB"] {
        shell.refuses(
            &format!("devicertl cc --heap-size {size} sum.c"),
            &["1 MiB to 64 GiB"],
        );
    }
}

#[test]
fn only_the_debug_runtime_traces() {
    let shell = Shell::new();
    let trace = |options| {
        let run = "LIBOMPTARGET_DEVICE_RTL_DEBUG=2 devicertl run --arch virtual32";
        shell.ok(&format!("{run} {options} heap.c -- 1"))
    };
    assert_eq!(trace(""), "fits\n");
    assert_mentions(&trace("--debug"), &["omp_alloc"]);
    assert_mentions(&trace("-X -fopenmp-target-debug=2"), &["omp_alloc"]);
}

#[test]
fn the_optimisations_can_be_switched_off_but_not_the_repairs() {
    let shell = Shell::new();
    for (command, optimises) in [
        ("cc -### sum.c", true),
        ("cc -### sum.c --no-pass", false),
        ("cc -### sum.c --no-pass --pass", true),
        ("fc -v -c maths.f90", true),
        ("fc -v -c maths.f90 --no-pass", false),
        ("flags", true),
        ("flags --pass", true),
        ("flags --pass --no-pass", false),
    ] {
        let output = shell.ok(&format!("devicertl {command} --arch sm_90 2>&1"));
        let loads =
            ["pass", "repairs"].map(|name| output.contains(&format!("libdevicertl_{name}.so")));
        assert_eq!(loads, [optimises, !optimises], "{command}");
    }
}

#[test]
fn lto_cannot_be_switched_off() {
    Shell::new().refuses("devicertl cc -fno-offload-lto sum.c", &["Remove the flag"]);
}

#[test]
fn every_subcommands_help_has_an_example() {
    let shell = Shell::new();
    let help = shell.ok("devicertl --help");
    let listing = help.lines().skip_while(|line| *line != "Commands:").skip(1);
    let names: Vec<_> = listing
        .map_while(|line| line.split_whitespace().next())
        .collect();
    assert!(names.contains(&"run"), "{help}");
    for name in names.into_iter().filter(|&name| name != "help") {
        let help = shell.ok(&format!("devicertl {name} --help"));
        assert_mentions(&help, &["Example", &format!("devicertl {name}")]);
    }
}

#[test]
fn bash_completes_subcommands_and_options() {
    let output = Shell::new().ok(r#"source <(devicertl completions bash)
        tab() {
            COMP_WORDS=("$@") COMP_CWORD=$(($# - 1))
            _devicertl devicertl "${COMP_WORDS[-1]}" "${COMP_WORDS[-2]}"
            echo "${COMPREPLY[@]}"
        }
        tab devicertl doc; tab devicertl run --se; tab devicertl cc --hea"#);
    assert_eq!(output, "doctor\n--seed\n--heap-size\n");
}
