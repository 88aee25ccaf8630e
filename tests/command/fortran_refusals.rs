//! The constructs and clauses that flang cannot honour on a GPU. Each stops the compile with its name
//! and line. tests/programs/fortran_constructs.f90 runs the others.

use std::fs;

use devicertl_toolchain::{Llvm, Release};

use crate::shell::{Shell, assert_mentions};

const LOOP: &str = "do i = 1, 9; s = s + i; end do";

/// A directive, the code after it, and the word by which the error names it.
const IN_A_REGION: &[(&str, &str, &str)] = &[
    ("assume no_openmp", "s = 1\n!$omp end assume", "ASSUME"),
    ("atomic compare", "if (s == 0) s = 4", "ATOMIC COMPARE"),
    ("depobj(object) depend(in: s)", "", "depobj"),
    ("error at(execution)", "", "error"),
    ("flush acq_rel", "", "ACQ_REL"),
    ("metadirective default(barrier)", "", "metadirective"),
    ("nothing", "", "nothing"),
    (
        "parallel private(s) allocate(s)",
        "!$omp end parallel",
        "allocate",
    ),
    (
        "parallel do lastprivate(conditional: s)",
        LOOP,
        "conditional",
    ),
    (
        "parallel do collapse(2)",
        "do i = 1, 9; do s = 1, i; end do; end do",
        "collapse",
    ),
    (
        "parallel do reduction(+: sized)",
        LOOP,
        "dynamically-shaped",
    ),
    (
        "parallel do reduction(inscan, +: s)",
        "do i = 1, 9\n!$omp scan inclusive(s)\nend do",
        "reduction with modifier",
    ),
    ("taskloop", LOOP, "`taskloop` for an AMD GPU"),
    ("task", "s = 1\n!$omp end task", "`task`"),
    ("scope", "!$omp end scope", "Scope"),
    ("task affinity(s)", "!$omp end task", "AFFINITY"),
    (
        "taskgroup task_reduction(+: s)",
        "!$omp end taskgroup",
        "task_reduction",
    ),
    ("taskloop reduction(+: s)", LOOP, "reduction"),
    ("taskwait depend(in: s)", "", "DEPEND"),
    ("teams distribute lastprivate(s)", LOOP, "lastprivate"),
    (
        "teams if(s > 0)",
        "s = 1\n!$omp end teams",
        "`if` on `teams`",
    ),
    ("unroll partial(4)", LOOP, "PARTIAL"),
];

/// The same, for what needs another enclosing construct or none. That comes first.
const ELSEWHERE: &[(&str, &str, &str, &str)] = &[
    (
        "!$omp target\n!$omp parallel private(s)",
        "single",
        "!$omp end single copyprivate(s)\n!$omp end parallel\n!$omp end target",
        "copyprivate",
    ),
    (
        "!$omp target parallel do ordered(1)\ndo i = 1, 9",
        "ordered depend(source)",
        "end do",
        "ordered",
    ),
    (
        "!$omp target simd\ndo i = 1, 9",
        "ordered simd",
        "!$omp end ordered\nend do",
        "SIMD",
    ),
    (
        "",
        "target in_reduction(+: s)",
        "!$omp end target",
        "IN_REDUCTION",
    ),
    (
        "",
        "target teams ompx_bare num_teams(1) thread_limit(1)",
        "!$omp end target teams",
        "bare",
    ),
    ("", "target update to(sized(1:9:2))", "", "stride"),
    (
        "",
        "target uses_allocators(omp_default_mem_alloc)",
        "!$omp end target",
        "uses_allocators",
    ),
];

/// Those that flang 23 honours, as fortran_newer_constructs.f90 and fortran_task_reductions.f90 show.
const FROM_LLVM_23: [&str; 7] = [
    "atomic compare",
    "nothing",
    "scope",
    "task affinity(s)",
    "taskloop reduction(+: s)",
    "unroll partial(4)",
    "ordered simd",
];

#[test]
fn what_is_not_honoured_is_refused_with_its_name_and_line() {
    let shell = Shell::new();
    let in_a_region = IN_A_REGION.iter().map(|&(directive, after, name)| {
        (
            "!$omp target",
            directive,
            format!("{after}\n!$omp end target"),
            name,
        )
    });
    let elsewhere = ELSEWHERE
        .iter()
        .map(|&(before, directive, after, name)| (before, directive, after.into(), name));
    for (before, directive, after, name) in in_a_region.chain(elsewhere) {
        if FROM_LLVM_23.contains(&directive) && Llvm::find().unwrap().release() >= Release::Llvm23 {
            continue;
        }
        let head = format!(
            "subroutine p(n, sized)\ninteger :: n, i, s, sized(n)\ninteger(8) :: object\n{before}\n"
        );
        fs::write(
            shell.path("p.f90"),
            format!("{head}!$omp {directive}\n{after}\nend\n"),
        )
        .unwrap();
        let outcome = shell.run("devicertl fc --arch sm_90,gfx90a -fopenmp-version=52 -c p.f90");
        assert_eq!(outcome.code, Some(1), "{directive}\n{}", outcome.stderr);
        // flang puts the file's name in quotes in some messages.
        let line = format!("p.f90:{}:", head.lines().count() + 1);
        let message = outcome.stderr.replace('"', "").to_lowercase();
        assert_mentions(&message, &[&line, &name.to_lowercase()]);
        assert!(!shell.path("p.o").exists(), "{directive}");
    }
}

#[test]
fn a_procedure_that_flang_leaves_on_the_host_is_refused() {
    let shell = Shell::new();
    let source = "subroutine g\nend\nsubroutine p\nexternal g\n!$omp target\ncall apply(g)\n!$omp end target\nend\n";
    fs::write(shell.path("p.f90"), source).unwrap();
    shell.refuses(
        "devicertl fc --arch sm_90 -c p.f90",
        &["p.f90:6:", "declare target"],
    );
}

#[test]
fn a_thread_limit_that_an_older_version_drops_is_refused() {
    let shell = Shell::new();
    let source = "subroutine p\n!$omp target teams num_teams(2) thread_limit(4)\ncall work\n!$omp end target teams\nend\n";
    fs::write(shell.path("p.f90"), source).unwrap();
    shell.refuses(
        "devicertl fc --arch sm_90 -fopenmp-version=45 -c p.f90",
        &["p.f90:2:", "thread_limit", "-fopenmp-version=51"],
    );
}
