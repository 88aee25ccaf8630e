//! Each example checks its own result. This runs them on both virtual GPUs.

use std::process::Command;

#[test]
fn the_examples_run() {
    for (example, result) in [
        (env!("CARGO_BIN_EXE_saxpy"), "y[99999] = 199999"),
        (env!("CARGO_BIN_EXE_dot"), "x . y = 10000100000"),
        (
            env!("CARGO_BIN_EXE_matmul"),
            "trace = 37444 in f32, 37444 in f64",
        ),
        (
            env!("CARGO_BIN_EXE_heat"),
            "the centre is at 24.9 after 502 steps",
        ),
        (
            env!("CARGO_BIN_EXE_nbody"),
            "the lowest body rose by 0.0047",
        ),
        (env!("CARGO_BIN_EXE_pipeline"), "cos(cos(cos(0))) = 0.8576"),
    ] {
        for device in ["virtual32", "virtual64"] {
            let output = Command::new(example).arg(device).output().unwrap();
            let printed = String::from_utf8_lossy(&output.stdout);
            assert!(output.status.success(), "{output:?}");
            assert!(
                printed.ends_with(&format!("({device})\n{result}\n")),
                "{printed}"
            );
        }
    }
}

/// Their indexing, division and `assert!` can panic. Formatting would make the stack unbounded.
#[test]
fn the_examples_link_for_real_gpus_and_format_nothing() {
    let program = std::fs::read(env!("CARGO_BIN_EXE_dot")).unwrap();
    let images = devicertl_image::in_program(&program).unwrap();
    for arch in ["sm_90", "gfx90a"] {
        let image = devicertl_image::best_fit(&images, arch).expect(arch);
        let kernels = image.contents().unwrap().unwrap().kernels;
        let names: Vec<_> = kernels
            .iter()
            .map(|it| it.name.trim_end_matches("_kernel"))
            .collect();
        let expected = "advance dot gravity heat map matmul_2 matmul saxpy";
        assert_eq!(names.join(" "), expected);
        for kernel in kernels {
            assert!(
                matches!(kernel.resources.stack_bytes, Some(..=64)),
                "{arch}: {kernel:?}"
            );
        }
    }
}
