//! What programs see of the virtual GPU.

use std::collections::HashSet;

use crate::program::{ARCHS, Program};

#[test]
fn a_seed_gives_the_same_run_and_another_seed_another() {
    for arch in &ARCHS[..2] {
        let program = Program::build("order.c", arch, &["-O2", "-g"]);
        let mut orders = HashSet::new();
        for seed in ["0", "1", "2", "18446744073709551615"] {
            let outcome = program.run(seed, &[]);
            outcome.assert(0, &[]);
            assert_eq!(outcome, program.run(seed, &[]));
            let order = outcome.text.lines().next().unwrap().split_whitespace();
            let order: Vec<u32> = order.map(|thread| thread.parse().unwrap()).collect();
            assert_eq!(HashSet::<&u32>::from_iter(&order).len(), 512);
            orders.insert(order);
        }
        assert_eq!(orders.len(), 4);
        let team_changes = |order: &Vec<u32>| order.chunk_by(|a, b| a / 128 == b / 128).count();
        assert!(
            orders.iter().any(|order| team_changes(order) > 4),
            "teams never overlap"
        );
        program
            .run("seven", &[])
            .assert(1, &["DEVICERTL_SEED is `seven`"]);
    }
}

#[test]
fn lanes_teams_and_memory_behave_as_on_a_gpu() {
    for (arch, width) in ARCHS
        .into_iter()
        .zip(["-DWIDTH=32", "-DWIDTH=64", "-DWIDTH=32"])
    {
        for level in ["-O0", "-O2"] {
            let program =
                Program::build("hardware.c", arch, &[level, width, "-fopenmp-extensions"]);
            let printed = if arch == "virtual32" {
                "ok   2.5 1099511627776\n"
            } else {
                ""
            };
            for seed in ["", "1", "2"] {
                program
                    .run(seed, &[])
                    .assert(0, &["failed line: 0\n", printed]);
            }
        }
    }
}

#[test]
fn unified_shared_memory_opens_the_hosts() {
    Program::build("unified.c", "virtual32", &[])
        .run("", &[])
        .assert(0, &["42\n"]);
}

#[test]
fn the_maths_libraries_work() {
    for arch in &ARCHS[..2] {
        Program::build("maths.cpp", arch, &["-O1"])
            .run("", &[])
            .assert(0, &["89 of 89\n89 of 89\n"]);
        Program::build("vendor_maths.c", arch, &["-O1"])
            .run("", &[])
            .assert(0, &["failed line: 0\n"]);
    }
}

#[test]
fn fortrans_complex_functions_work_on_amd() {
    Program::build("complex.f90", "virtual64", &["-O1"])
        .run("", &[])
        .assert(0, &["8 agree"]);
}

#[test]
fn the_host_stays_as_it_is() {
    let program = Program::build("host.c", "virtual32", &["-O1"]);
    program.run("1", &[]).assert(0, &["released"]);

    let crash = program.run("1", &["crash"]);
    assert!(
        crash.code.is_none() && !crash.text.contains("virtual GPU"),
        "{crash:?}"
    );

    // A real driver on the library path must not take the stand-in's place.
    let folder = tempfile::tempdir().unwrap();
    std::fs::write(folder.path().join("libcuda.so"), "another driver").unwrap();
    let path = [("LD_LIBRARY_PATH", folder.path().to_str().unwrap())];
    program.run_with(&path, &[]).assert(0, &["released"]);
}
