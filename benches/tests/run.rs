//! The runner and its report, on programs that use the real measuring loop but no GPU.

use std::fs;
use std::path::Path;
use std::process::Command;

use devicertl_toolchain::Llvm;
use serde_json::{Value, json};
use tempfile::TempDir;

/// Each build is the name of its folder and the C expression that it measures, which should be 7.
const PROGRAM: &str = r#"
#include "measure.h"
#include <stdio.h>
#include <stdlib.h>
#include <unistd.h>
int main(void) {
  int calls = 0, result;
  MEASURE_RESULT("first", result, (calls++, 7), result == 7);
  MEASURE_RESULT("second", result, (calls++, WORK), result / 2 == 3);
}"#;

struct Outcome {
    succeeded: bool,
    /// Standard output, with single spaces.
    tables: String,
    errors: String,
    folder: TempDir,
}

fn bench(folder: TempDir, args: &[&str]) -> Outcome {
    let mut runner = Command::new(env!("CARGO_BIN_EXE_devicertl-bench"));
    let output = runner.current_dir(&folder).args(args).output().unwrap();
    let tables = String::from_utf8(output.stdout).unwrap();
    Outcome {
        succeeded: output.status.success(),
        tables: tables.split_whitespace().collect::<Vec<_>>().join(" "),
        errors: String::from_utf8(output.stderr).unwrap(),
        folder,
    }
}

fn run(builds: &[(&str, &str)]) -> Outcome {
    let folder = TempDir::new().unwrap();
    let source = folder.path().join("work.c");
    fs::write(&source, PROGRAM).unwrap();
    let measure = Path::new(env!("CARGO_MANIFEST_DIR")).join("measure");
    for (build, work) in builds {
        let programs = folder.path().join("programs").join(build);
        fs::create_dir_all(&programs).unwrap();
        let mut clang = Command::new(Llvm::find().unwrap().tool("clang").unwrap());
        clang.args([&source, &measure.join("measure.c")]);
        clang
            .arg(format!("-DWORK=({work})"))
            .arg("-I")
            .arg(&measure);
        let status = clang.arg("-o").arg(programs.join("work")).status();
        assert!(status.unwrap().success());
    }
    bench(folder, &["run", "--bundle=.", "--turns=2", "--timeout=5"])
}

#[test]
fn every_build_takes_its_turns_and_upstream_may_be_wrong() {
    let outcome = run(&[
        ("upstream", "0"),
        ("upstream-lto", "abort(), 7"),
        ("cc", "7"),
    ]);
    assert!(outcome.succeeded, "{}", outcome.errors);
    assert!(outcome.tables.contains("| second | wrong |"));
    assert!(outcome.tables.contains("Failed: work in upstream-lto"));
    let json = fs::read(outcome.folder.path().join("results.json")).unwrap();
    let results: Value = serde_json::from_slice(&json).unwrap();
    let samples = results["cases"][1]["builds"]["cc"]["call_us"].as_array();
    assert!((2..=18).contains(&samples.unwrap().len()));
}

#[test]
fn any_fault_of_ours_fails_the_run() {
    let outcome = run(&[
        ("cc", "0"),
        ("cc+varies", "6 + calls % 2"),
        ("clang", "exit(3), 7"),
        ("clang-lto", "pause(), 7"),
    ]);
    assert!(!outcome.succeeded);
    for fault in [
        "second in cc: wrong",
        "second in cc+varies: bits vary",
        "work in clang: it ended with exit status: 3",
        "work in clang-lto: no answer",
    ] {
        assert!(outcome.errors.contains(fault), "{}", outcome.errors);
    }
}

#[test]
fn ratios_are_to_upstreams_faster_right_build() {
    let build = |times: &[f64], correct| json!({"call_us": times, "kernel_us": [], "kernels": [], "correct": correct});
    let case = |name, lto_is_right| {
        json!({"name": name, "builds": {
            "upstream": build(&[900.0, 100.0, 90.0], true),
            "upstream-lto": build(&[60.0], lto_is_right),
            "cc": build(&[20.0], true),
            "cuda": build(&[15.0], true),
        }})
    };
    let cases = [case("a", true), case("b", false)];
    let results = json!({"cases": cases, "failures": [], "build_seconds": {}});
    let folder = TempDir::new().unwrap();
    fs::write(folder.path().join("old.json"), results.to_string()).unwrap();
    let outcome = bench(folder, &["report", "old.json"]);
    assert!(
        outcome
            .tables
            .contains("| a | 60.0 | 20.0 (3.00×) | 15.0 | 75% |")
    );
    assert!(
        outcome
            .tables
            .contains("| b | 100 | 20.0 (5.00×) | 15.0 | 75% |")
    );
    let chart = fs::read_to_string(outcome.folder.path().join("results.svg"));
    assert!(chart.unwrap().contains(">5.00×<"));
}

#[test]
fn the_first_releases_results_still_open() {
    let results = concat!(env!("CARGO_MANIFEST_DIR"), "/tests/results-0.1.0.json");
    let outcome = bench(TempDir::new().unwrap(), &["report", results]);
    assert!(outcome.succeeded, "{}", outcome.errors);
    let (calls, kernels) = outcome.tables.split_once("# Kernel time").unwrap();
    assert!(calls.contains("| dot_2^16 | 114 |"), "{calls}");
    assert!(
        kernels.contains("| dot_2^16 | 30.9 | 10.6 (2.92×) |"),
        "{kernels}"
    );
}

#[test]
fn bad_requests_are_refused_by_name() {
    for (args, words) in [
        (&["run", "--bundle=nowhere"][..], "nowhere"),
        (&["report", "missing.json"], "missing.json"),
        (&["bundle", "out", "--arch=virtual32"], "real GPU"),
        (&["bundle", "out", "--arch=sm_90", "--only=typo"], "typo"),
    ] {
        let outcome = bench(TempDir::new().unwrap(), args);
        assert!(!outcome.succeeded && outcome.errors.contains(words));
        assert_eq!(fs::read_dir(&outcome.folder).unwrap().count(), 0);
    }
}
