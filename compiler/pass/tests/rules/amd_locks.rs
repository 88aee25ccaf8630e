//! Where lanes take turns and where they must not. tests/programs/lock_idioms.c runs such code.

use std::fs;

use super::{AMD, NVIDIA, Source};

const CODE: &str = r#"
#include <omp.h>
#pragma omp begin declare target
omp_lock_t lock;
int count;
_Noreturn void fail(void);
void other(void);

void plain(void) { omp_set_lock(&lock); count++; omp_unset_lock(&lock); other(); }
void calls_plain(void) { plain(); }
void nested(omp_lock_t *inner) {
  omp_set_lock(&lock); omp_set_lock(inner); omp_unset_lock(inner); omp_unset_lock(&lock); other();
}
void spins(void) { while (!omp_test_lock(&lock)) other(); count++; omp_unset_lock(&lock); }
void calls_spins(void) { spins(); }

void enter(void) { omp_set_lock(&lock); }
void leave(void) { omp_unset_lock(&lock); }
void uses_helpers(void) { enter(); count++; leave(); other(); }

void meet(void) { _Pragma("omp barrier") }
void across_barrier(omp_lock_t *own) { omp_set_lock(own); _Pragma("omp barrier") omp_unset_lock(own); }
void across_call(omp_lock_t *own) { omp_set_lock(own); meet(); omp_unset_lock(own); }
void meet_and_enter(void) { meet(); enter(); }
void calls_meet_and_enter(void) { meet_and_enter(); leave(); }

void checks(void) { omp_set_lock(&lock); if (count++ > 5) fail(); omp_unset_lock(&lock); }
void checks_unlocked(void) { if (count++ > 5) fail(); }
#ifdef UNCERTAIN
void several(omp_lock_t *locks, int n) {
  for (int i = 0; i < n; i++) omp_set_lock(&locks[i]);
  for (int i = 0; i < n; i++) omp_unset_lock(&locks[i]);
}
#endif
#pragma omp end declare target
"#;

const TURN: &str = "call void @llvm.amdgcn.wave.barrier";

fn linked(side: &[&str], flags: &[&str], pipeline: &str) -> String {
    let source = Source::new(&[]);
    fs::write(source.0.path().join("loops.c"), CODE).unwrap();
    source.optimise(&source.raw(side, flags), pipeline, true)
}

fn body<'a>(ir: &'a str, function: &str) -> &'a str {
    let is_it = |text: &&str| {
        text.lines()
            .next()
            .unwrap()
            .contains(&format!("@{function}("))
    };
    let text = ir.split("\ndefine ").skip(1).find(is_it).expect(function);
    text.split_once("\n}").unwrap().0
}

/// The blocks that were copied into turns.
fn in_turns(body: &str) -> String {
    let blocks = body.split("\n\n");
    blocks.filter(|block| block.starts_with("copy")).collect()
}

#[test]
fn a_turn_runs_from_the_acquire_to_its_release() {
    let ir = linked(AMD, &[], "lto<O0>");
    for (function, release) in [
        ("plain", "@omp_unset_lock"),
        ("nested", "@omp_unset_lock"),
        ("spins", "@omp_unset_lock"),
        ("uses_helpers", "@leave"),
    ] {
        let body = body(&ir, function);
        assert_eq!(body.matches(TURN).count(), 1, "{body}");
        assert!(in_turns(body).contains(release), "{body}");
        assert!(!in_turns(body).contains("@other"), "{body}");
    }
}

#[test]
fn a_function_that_releases_what_it_acquires_costs_its_callers_nothing() {
    let ir = linked(AMD, &[], "lto<O0>");
    for function in ["calls_plain", "calls_spins", "leave", "checks_unlocked"] {
        assert!(!body(&ir, function).contains(TURN), "{function}");
    }
}

#[test]
fn no_lane_reaches_a_barrier_alone() {
    let ir = linked(AMD, &[], "lto<O0>");
    for (function, barrier) in [
        ("across_barrier", "@__kmpc_barrier"),
        ("across_call", "@meet("),
        ("meet_and_enter", "@meet("),
        ("calls_meet_and_enter", "@meet_and_enter("),
    ] {
        let body = body(&ir, function);
        assert_eq!(body.matches(barrier).count(), 1, "{body}");
        assert!(!in_turns(body).contains(barrier), "{body}");
    }
}

#[test]
fn locks_are_counted_only_if_the_code_leaves_a_doubt() {
    let counts = |flags| linked(AMD, flags, "lto<O0>").contains("locks_held");
    assert!(!counts(&[]));
    assert!(counts(&["-DUNCERTAIN"]));
}

#[test]
fn a_lane_that_stops_the_kernel_stays_in_the_loop_of_turns() {
    let ir = linked(AMD, &["-O2"], "lto<O2>");
    let after_failing = |function| {
        let (_, rest) = body(&ir, function).rsplit_once("@fail(").unwrap();
        rest.lines().nth(1).unwrap().split_whitespace().next()
    };
    assert_eq!(after_failing("checks"), Some("br"));
    assert_eq!(after_failing("checks_unlocked"), Some("unreachable"));
}

#[test]
fn independent_lanes_take_no_turns() {
    assert!(!linked(NVIDIA, &[], "lto<O0>").contains("turns"));
}
