//! Rust outside this workspace: a Cargo project of its own, and a crate that C calls.

use crate::devices::ONE_GPU;
use crate::shell::{Shell, assert_mentions};

/// The builds share this checkout's target folder, and so its `core` for each GPU.
const TARGET: &str = concat!(env!("CARGO_TARGET_TMPDIR"), "/..");

#[test]
fn a_project_of_its_own_builds_for_every_gpu_and_runs() {
    let shell = Shell::new();
    let build = format!(
        r#"CARGO_TARGET_DIR="{TARGET}" cargo build --offline --manifest-path histogram/Cargo.toml"#
    );
    let program = format!(r#""{TARGET}/debug/histogram""#);
    shell.ok(&format!(
        r#"cp -R "$CHECKOUT/examples/rust-project" histogram
        cp "$CHECKOUT/Cargo.lock" histogram
        sed -i "s|\.\./\.\./crates|$CHECKOUT/crates|" histogram/Cargo.toml
        {build}"#
    ));
    let report = shell.ok(&format!("devicertl inspect {program}"));
    assert_mentions(
        &report,
        &[
            "image sm_90",
            "image gfx90a",
            "runtime: devicertl",
            "histogram_kernel  bare",
            "runs here: yes",
        ],
    );
    for device in ["virtual32", "virtual64"] {
        assert_mentions(
            &shell.ok(&format!("{program} {device}")),
            &[device, "4000 times the letter o"],
        );
    }
    let through_liboffload = shell.ok(&format!("{ONE_GPU}; {program} 0"));
    assert_mentions(
        &through_liboffload,
        &["on Virtual GPU (virtual64)", "4000 times"],
    );

    let tuned = shell.ok(&format!(
        r#"mkdir histogram/src/bin
        cp "$CHECKOUT/tests/command/sources/many_programs.rs" histogram/src/bin
        printf '[features]\ntuned = []\nstd = []\nextra = []\n' >> histogram/kernels/Cargo.toml
        echo '#[cfg(feature = "std")] extern crate std;
            #[kernel] pub fn is_tuned(out: &[Atomic<u32>]) {{ out[0].store(cfg!(feature = "tuned").into()) }}
        ' >> histogram/kernels/src/lib.rs
        sed -i 's|path = "kernels"|&, features = ["tuned", "std"]|' histogram/Cargo.toml
        export DEVICERTL_ARCH=virtual64; {build}; {ONE_GPU}; "{TARGET}/debug/many_programs""#
    ));
    assert_eq!(tuned, "128 tuned launches\n");
    let unforeseen = shell.run(&format!(
        "export DEVICERTL_ARCH=virtual64; {build} --features histogram-kernels/extra && {program} virtual64"
    ));
    assert_mentions(&unforeseen.stderr, &["has the feature `extra`"]);

    let edited = shell.run(&format!(
        r#"echo '#[cfg(target_arch = "nvptx64")] compile_error!("edited");' >> histogram/kernels/src/lib.rs
        {build}"#
    ));
    assert_mentions(
        &edited.stderr,
        &["could not build kernels for nvptx64", "error: edited"],
    );
}

#[test]
fn a_new_project_runs_without_tools_and_has_builds_that_find_mistakes() {
    let shell = Shell::new();
    // At this level the simulator is the one that the other project has built.
    let cargo = format!(
        r#"cd waves; export CARGO_TARGET_DIR="{TARGET}"
        run() {{ cargo --offline --config profile.dev.package.devicertl-simulator.opt-level=0 "$@"; }}"#
    );
    let output = shell.ok(&format!(
        r#"devicertl new waves; cp "$CHECKOUT/Cargo.lock" waves; {cargo}
        run run; devicertl inspect "$CARGO_TARGET_DIR/debug/waves"
        echo without tools; export CUDA_PATH=/nowhere DEVICERTL_LLVM=/nowhere; touch build.rs
        run run; run test; devicertl inspect "$CARGO_TARGET_DIR/debug/waves""#
    ));
    let (with_tools, without) = output.split_once("without tools").unwrap();
    assert_mentions(
        with_tools,
        &["[5.0, 13.0] on Virtual", "image sm_90", "image gfx90a"],
    );
    assert_mentions(without, &["[5.0, 13.0] on Virtual", "1 passed"]);
    assert!(
        !without.contains("image sm_") && !without.contains("image gfx"),
        "{without}"
    );
    shell.refuses("devicertl new waves", &["waves exists"]);
    shell.refuses("devicertl new 'a b'", &["cannot name a package"]);
    shell.refuses("devicertl new other --source .", &["--source"]);

    shell.ok(r#"cat mistakes_in_kernels.rs >> waves/kernels/src/lib.rs; cp mistakes.rs waves/src/main.rs"#);
    let run = |profile| {
        shell.run(&format!(
            "{cargo}; DEVICERTL_ARCH=virtual32 DEVICERTL_KERNELS={profile} run run"
        ))
    };
    let checked = run("check");
    assert_mentions(&checked.stderr, &["error[race]", "// race"]);
    let found = [
        "0: kernel `mistake` failed",
        "error[out-of-bounds]",
        "// bounds",
        "4: ok",
    ];
    assert_mentions(&checked.stdout, &found);
    let panics = [
        "0: ok",
        "add with overflow",
        "assertion failed: out.is_empty()",
        "4: ok",
    ];
    assert_mentions(&run("debug").stdout, &panics);
    assert_eq!(run("release").stdout, "0: ok\n1: ok\n2: ok\n3: ok\n4: ok\n");
    assert_mentions(
        &run("fast").stderr,
        &["must be `release`, `debug` or `check`"],
    );
}

#[test]
fn c_calls_rust_from_a_target_region() {
    let shell = Shell::new();
    let build = |arch| {
        format!(
            r#"export DEVICERTL_ARCH={arch} example=$CHECKOUT/examples/rust-in-c
            devicertl rust --target-dir "{TARGET}/devicertl-gpu" "$example" -o collatz.a
            devicertl cc -O2 "$example/main.c" collatz.a"#
        )
    };
    let report = shell.ok(&format!(
        "{}; devicertl inspect a.out",
        build("sm_90,gfx90a")
    ));
    assert_eq!(report.matches("runtime: devicertl").count(), 2, "{report}");
    for arch in ["virtual64", "virtual32"] {
        let output = shell.ok(&format!("{}; ./a.out", build(arch)));
        assert_eq!(
            output,
            "longest on the GPU: 178 steps\nfrom 27 on the host: 111 steps\n"
        );
        let panicked = shell.run("./a.out 0");
        assert_ne!(panicked.code, Some(0));
        assert_mentions(
            &panicked.stdout,
            &[
                "panicked at",
                "src/lib.rs:11",
                "the sequence never leaves 0",
            ],
        );
    }
}

#[test]
fn a_folder_without_a_crate_is_refused() {
    Shell::new().refuses(
        "devicertl rust --arch virtual32 project -o a.out",
        &["project/Cargo.toml", "library crate"],
    );
}
