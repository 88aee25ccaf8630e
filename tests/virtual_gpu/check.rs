//! `--check` reports each mistake at its line, and nothing for a program that is right.

use std::process::Command;

use serde_json::Value;

use crate::program::{Outcome, Program, line_of};

/// Each case of `mistakes.c`: its name, the kind of its report, and more that the report says.
const MISTAKES: [(&str, &str, &str); 18] = [
    ("reduction", "race", "add `reduction(+: sum)`"),
    ("barrier", "race", "`marks`"),
    ("order", "race", "written earlier by thread 0 of team 0"),
    ("atomic", "race", "updated atomically"),
    ("critical", "race", "`sum`"),
    ("league", "race", "`sum`"),
    ("nowait", "race", "`depend(inout: out)`"),
    (
        "section",
        "out-of-bounds",
        "byte -4 of `heap`, which has 796",
    ),
    ("callee", "out-of-bounds", "byte 16 of `items`"),
    ("block", "out-of-bounds", "12 bytes are allocated here"),
    ("freed", "use-after-free", "freed here"),
    ("update", "out-of-bounds", "a copy of 800 bytes"),
    ("local", "uninitialised", "`best`"),
    ("summed", "uninitialised", "decides a reduction"),
    ("unwritten", "uninitialised", "the host reads `out`"),
    ("global", "stale-map", "`target update to(scale)`"),
    ("result", "stale-map", "the host reads its old copy of `in`"),
    ("device", "bad-address", "the memory of another device"),
];

const JSON: [(&str, &str); 3] = [
    ("DEVICERTL_FORMAT", "json"),
    ("DEVICERTL_DEVICES", "2"),
    ("PMIX_RANK", "3"),
];

fn findings(outcome: &Outcome) -> Vec<Value> {
    let lines = outcome.text.lines().filter(|line| line.starts_with('{'));
    lines
        .map(|line| serde_json::from_str(line).unwrap())
        .collect()
}

/// Whether `finding` is of that `kind`, with one of its two accesses at the line with `comment`.
fn is_at(finding: &Value, kind: &str, file: &str, comment: &str) -> bool {
    let mut places = finding["locations"].as_array().unwrap().iter().take(2);
    let place = |it: &Value| format!("{}:{}", it["file"].as_str().unwrap(), it["line"]);
    finding["kind"] == kind && places.any(|it| place(it).ends_with(&line_of(file, comment)))
}

fn check_c(arch: &str) {
    let program = Program::build("mistakes.c", arch, &["--check", "-O2"]);
    for seed in ["", "5"] {
        let outcome = program.run(seed, &[]);
        assert_eq!(
            (outcome.code, outcome.text.as_str()),
            (Some(0), "finished\n")
        );
    }
    for (case, kind, text) in MISTAKES {
        let outcome = program.run_with(&JSON, &[case]);
        outcome.assert(1, &[text]);
        let found = findings(&outcome);
        assert!(
            found
                .iter()
                .all(|it| is_at(it, kind, "mistakes.c", case) && it["rank"] == 3)
                && !found.is_empty(),
            "{case}: {}",
            outcome.text
        );
    }
    let source = "sum += in[i]; // reduction\n";
    program
        .run("", &["reduction"])
        .assert(1, &["error[race]: ", source, "finished", "found 1 problem"]);
}

#[test]
fn c_on_nvidia() {
    check_c("virtual32");
}

#[test]
fn c_on_amd() {
    check_c("virtual64");
}

#[test]
fn fortran_through_the_subcommand() {
    let mut check = Command::new(env!("CARGO_BIN_EXE_devicertl"));
    check.args(["check", "--format", "json", "mistakes.f90"]);
    let outcome = Outcome::of(
        check
            .current_dir(crate::program::FOLDER)
            .env_remove("DEVICERTL_ARCH"),
    );
    outcome.assert(1, &["add `reduction(+: total)`", "`target update to(a)`"]);
    let found = findings(&outcome);
    assert_eq!(found.len(), 2, "{}", outcome.text);
    for (kind, comment) in [("stale-map", "stale"), ("race", "race")] {
        assert!(
            found
                .iter()
                .any(|it| is_at(it, kind, "mistakes.f90", comment)),
            "{}",
            outcome.text
        );
    }
}

#[test]
fn flangs_own_code_has_no_races() {
    let program = Program::build("no_races.f90", "virtual32", &["--check"]);
    program.run("", &[]).assert(0, &["finished"]);
}

#[test]
fn a_real_gpu_is_refused() {
    let (outcome, _) = Program::try_build("mistakes.c", "gfx90a", &["--check"]);
    outcome.assert(1, &["only the virtual GPU can check"]);
}

/// The first reuses freed memory for a launch's packets. In the second, the compiler has every
/// thread of a team make one write.
#[test]
fn test_programs_have_no_findings() {
    for (name, arch) in [
        ("locks_and_critical.c", "virtual64"),
        ("lastprivate_combined.cpp", "virtual32"),
    ] {
        let flags = ["--check", "-O1", "-I../../programs/include"];
        let program = Program::build(&format!("../../programs/{name}"), arch, &flags);
        program.run("", &[]).assert(0, &["PASS"]);
    }
}
