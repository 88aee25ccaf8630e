//! Each fault ends the program with a report that names its kernel, team, thread, line and seed.

use crate::program::{Program, line_of};

/// Each case of `faults.c` that every virtual GPU reports, with the start of the report.
const FAULTS: [(&str, &str); 14] = [
    ("trap", "trap: "),
    ("doomed", "trap: "),
    ("flag", "deadlock: "),
    ("volatile", "deadlock: "),
    ("escaped", "deadlock: "),
    ("barrier", "divergent barrier: "),
    (
        "shuffle",
        "shuffle from an inactive lane: lane 6 reads lane 7",
    ),
    ("recursion", "stack overflow: "),
    ("frame", "stack overflow: "),
    ("unmapped", "is not in device memory"),
    ("private", "is on the stack of another thread"),
    ("misaligned", "misaligned address: "),
    ("freed", "use after free: "),
    ("division", "trap: an integer division by zero"),
];

fn assert_reports(program: &Program, arch: &str, case: &str, start: &str, thread: &str) {
    let place = format!("{} in ", line_of("faults.c", case));
    let kernel = ["kernel __omp_offloading_", &format!(" on {arch}\n")];
    let rest = [
        start,
        &format!("team 2 of 4, thread {thread}"),
        &place,
        "DEVICERTL_SEED=7",
    ];
    program
        .run("7", &[case])
        .assert(1, &[&kernel[..], &rest].concat());
}

fn check(arch: &str, level: &str) {
    let program = &Program::build("faults.c", arch, &[level, "-Wno-alloca"]);
    // A deadlock is reported after a second's sleep, so the cases run side by side.
    std::thread::scope(|scope| {
        for (case, start) in FAULTS {
            scope.spawn(move || assert_reports(program, arch, case, start, "70 of 128"));
        }
        scope.spawn(|| {
            program
                .run("", &["flag"])
                .assert(1, &["deadlock: ", "team 2 of 4", "no seed"])
        });

        let past_the_end =
            "a copy of 4 bytes starts at byte 97 of a device allocation that has 100";
        program.run("7", &["copy"]).assert(1, &[past_the_end]);
        let barriers = [
            "wait at different barriers",
            &line_of("faults.c", "barriers"),
        ];
        program.run("7", &["barriers"]).assert(1, &barriers);

        if arch == "virtual32" {
            program.run("7", &["heap"]).assert(0, &["survived with 0"]);
            let larger = [("LIBOMPTARGET_HEAP_SIZE", "10000000")];
            program
                .run_with(&larger, &["heap"])
                .assert(0, &["survived with 1"]);
            // More teams wait than can be in flight.
            program
                .run("", &["grid"])
                .assert(1, &["deadlock: ", " of 3000, thread "]);
            assert_reports(program, arch, "mask", "deadlock: a lane waits", "70 of 128");
            program.run("7", &["lock"]).assert(0, &["survived with 2"]);
            program.run("7", &["trap"]).assert(1, &["last words\n"]);
        } else {
            // The lane that has the lock cannot go on while the other spins.
            assert_reports(
                program,
                arch,
                "lock",
                "masked off until the rest of the wavefront",
                "7",
            );
        }
        program
            .run_with(&[("LIBOMPTARGET_STACK_SIZE", "2000000")], &["frame"])
            .assert(0, &["survived with 1"]);
    });
}

#[test]
fn independent_lanes() {
    check("virtual32", "-O2");
}

#[test]
fn independent_lanes_unoptimised() {
    check("virtual32", "-O0");
}

#[test]
fn wavefronts_of_64() {
    check("virtual64", "-O2");
}

#[test]
fn wavefronts_of_64_unoptimised() {
    check("virtual64", "-O0");
}

#[test]
fn wavefronts_of_32() {
    check("virtual32-amd", "-O2");
}
