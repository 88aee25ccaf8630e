//! `devices`, `run --device` and `inspect`.

use serde_json::Value;

use crate::shell::{SUM, Shell, assert_mentions};

/// Gives the machine one GPU: the virtual GPU's stand-in for NVIDIA's driver, under liboffload.
pub const ONE_GPU: &str = r#"devicertl install runtime >&2
    export LD_LIBRARY_PATH=$PWD/runtime/virtual DEVICERTL_ARCH=virtual64"#;

/// Hides any GPU that the machine has.
const NO_GPU: &str = "export CUDA_VISIBLE_DEVICES= ROCR_VISIBLE_DEVICES=";

#[test]
fn without_a_gpu_devices_says_why_and_lists_the_virtual_ones() {
    let outcome = Shell::new().run(&format!("{NO_GPU}; devicertl devices"));
    assert_eq!(outcome.code, Some(0));
    assert_mentions(
        &outcome.stderr,
        &["no usable GPU", "NVIDIA's driver", "AMD's"],
    );
    let uids = outcome
        .stdout
        .lines()
        .filter_map(|line| line.split_whitespace().nth(1));
    assert!(
        uids.eq(["UID", "virtual32", "virtual64", "virtual32-amd"]),
        "{}",
        outcome.stdout
    );
}

#[test]
fn a_gpu_is_described_and_can_be_chosen_by_index_or_uid() {
    let shell = Shell::new();
    let listing = shell.ok(&format!("{ONE_GPU}; devicertl devices --json"));
    let devices: Value = serde_json::from_str(&listing).unwrap();
    let (gpu, uid) = (&devices[0], devices[0]["uid"].as_str().unwrap());
    assert_eq!(gpu["index"], 0);
    assert_eq!(gpu["arch"], "virtual64");
    assert_eq!(gpu["warp_width"], 64);
    assert!(gpu["memory_bytes"].as_u64() > Some(0), "{gpu}");
    assert_eq!(devices[1]["index"], Value::Null);
    assert_eq!(devices[1]["uid"], "virtual32");

    for device in ["0", uid] {
        let output = shell.ok(&format!("{ONE_GPU}; devicertl run --device {device} uid.c"));
        assert_eq!(output, format!("{uid}\n"), "OpenMP has the same UID");
    }
    shell.refuses(
        &format!("{ONE_GPU}; devicertl run --device 3 sum.c"),
        &["no device `3`", uid, "virtual32"],
    );
}

#[test]
fn run_takes_a_virtual_gpu_and_refuses_what_is_not_there() {
    let shell = Shell::new();
    let outcome = shell.run("DEVICERTL_ARCH=sm_90 devicertl run --device virtual64 sum.c");
    assert_eq!(outcome.stdout, SUM);
    assert_mentions(&outcome.stderr, &["virtual GPU (virtual64)"]);
    shell.refuses(
        &format!("{NO_GPU}; devicertl run --device 0 sum.c"),
        &["no usable GPU", "virtual32"],
    );
    shell.refuses(
        "devicertl run --device GPU-7 sum.c",
        &["no device `GPU-7`", "virtual64"],
    );
}

/// The mode and the figures of the first kernel in the image for `arch`.
fn first_kernel<'a>(report: &'a str, arch: &str) -> [&'a str; 4] {
    let (_, image) = report.split_once(&format!("image {arch} ")).unwrap();
    let line = image
        .lines()
        .find(|line| line.contains("__omp_offloading"))
        .unwrap();
    Vec::from_iter(line.split_whitespace().skip(1))
        .try_into()
        .unwrap()
}

#[test]
fn inspect_agrees_with_the_vendors_own_tools() {
    let shell = Shell::new();
    shell.ok("devicertl cc --arch sm_90,gfx90a -O2 sum.c -Wl,--save-temps");
    let report = shell.ok(&format!("{NO_GPU}; devicertl inspect a.out"));
    let runtime = concat!("runtime: devicertl ", env!("CARGO_PKG_VERSION"));
    assert_eq!(report.matches(runtime).count(), 2, "{report}");
    assert_mentions(
        &report,
        &["runs here: no. It was built for", "no usable GPU"],
    );

    let [mode, registers, shared, stack] = first_kernel(&report, "sm_90");
    assert_eq!(mode, "spmd");
    let usage = shell
        .ok(r#""${DEVICERTL_TOOLS:-/opt/devicertl}/cuda/bin/cuobjdump" -res-usage *sm_90.img"#);
    assert_mentions(
        &usage,
        &[&format!("REG:{registers} STACK:{stack} SHARED:{shared} ")],
    );

    let [mode, registers, shared, stack] = first_kernel(&report, "gfx90a");
    assert_eq!(mode, "spmd");
    let notes = shell.ok(r#""$LLVM/bin/llvm-readelf" --notes *gfx90a*.img | tr -s ' '"#);
    for (key, value) in [
        ("vgpr_count", registers),
        ("group_segment_fixed_size", shared),
        ("private_segment_fixed_size", stack),
    ] {
        assert_mentions(&notes, &[&format!(".{key}: {value}\n")]);
    }
}

#[test]
fn inspect_knows_virtual_programs_objects_and_other_runtimes() {
    let shell = Shell::new();
    let report =
        shell.ok("devicertl cc --arch virtual64 -O2 sum.c; strip a.out; devicertl inspect a.out");
    assert_mentions(
        &report,
        &["runtime: devicertl", "runs here: yes, on virtual64"],
    );
    assert_eq!(first_kernel(&report, "virtual64"), ["spmd", "-", "-", "-"]);

    let report = shell.ok("devicertl cc --arch gfx90a -c sum.c; devicertl inspect sum.o");
    assert_mentions(
        &report,
        &["image gfx90a", "not linked yet", "runs here: no"],
    );

    let report = shell.ok(r#"mkdir upstream
        ln -s "${DEVICERTL_TOOLS:-/opt/devicertl}/upstream/amdgpu" upstream/amdgcn-amd-amdhsa
        DEVICERTL_LIBRARIES=upstream devicertl cc --arch gfx90a -O2 tiny.c; devicertl inspect a.out"#);
    assert_mentions(&report, &["runtime: not devicertl"]);
}

#[test]
fn inspect_refuses_truncated_and_foreign_files() {
    let shell = Shell::new();
    shell.ok("devicertl cc --arch gfx90a sum.c -o whole
        head -c 20 whole > stub; head -c -100 whole > cut; touch empty");
    for (file, reason) in [
        ("stub", "truncated or damaged"),
        ("cut", "truncated or damaged"),
        ("empty", "not a program"),
        ("sum.c", "not a program"),
        ("/bin/sh", "no GPU code"),
        ("/dev/zero", "not an ordinary file"),
        ("project", "not an ordinary file"),
        ("absent", "No such file"),
    ] {
        shell.refuses(&format!("devicertl inspect {file}"), &[file, reason]);
    }
}
