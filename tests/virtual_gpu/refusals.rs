//! What the simulator lacks stops the link, by name and line.

use crate::program::{Program, line_of};

const FILE: &str = "not_modelled.c";

fn assert_refused(arch: &str, flags: &[&str], things: &[(&str, &str)]) {
    let (outcome, program) = Program::try_build(FILE, arch, flags);
    assert!(outcome.code != Some(0) && !program.path().exists());
    for (name, comment) in things {
        let place = line_of(FILE, comment);
        let mut lines = outcome.text.lines();
        assert!(
            lines.any(|line| line.contains(name) && line.trim_end_matches(':').ends_with(&place)),
            "{}",
            outcome.text
        );
    }
}

#[test]
fn nvidias_other_intrinsics_and_assembly() {
    let things = [
        ("llvm.nvvm.read.ptx.sreg.pm0", "nvidia intrinsic"),
        ("`pmevent 3;`", "nvidia assembly"),
    ];
    assert_refused("virtual32", &["-O2"], &things);
}

#[test]
fn amds_other_intrinsics_and_assembly() {
    let things = [
        ("llvm.amdgcn.ds.permute", "amd intrinsic"),
        ("`s_icache_inv`", "amd assembly"),
    ];
    assert_refused("virtual64", &["-O0"], &things);
}

#[test]
fn an_undefined_function() {
    assert_refused(
        "virtual32",
        &["-DUNDEFINED"],
        &[
            ("defined_nowhere", "undefined"),
            ("erfc", "the host has it"),
        ],
    );
}

#[test]
fn more_shared_memory_than_the_real_gpu_has() {
    let (outcome, _) = Program::try_build("much_shared.c", "virtual32", &["-O1"]);
    outcome.assert(1, &["bytes of team-shared variables", "allows 49152"]);
    Program::build("much_shared.c", "virtual64", &["-O1"]);
}
