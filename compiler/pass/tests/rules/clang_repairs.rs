//! Where the repairs of clang's code fire, and where they must cost nothing.
//! Programs in tests/programs run the results.

use std::collections::BTreeSet;

use super::{AMD, NVIDIA, Source, output_of, plugin};

/// Compiles C++ whose lines each hold a case, and checks that a remark with `text` is given on
/// exactly those lines that end in `// yes`.
fn fires_where_marked(text: &str, cases: &str) {
    let source = Source::of(&format!("#define OMP(...) _Pragma(#__VA_ARGS__)\n{cases}"));
    let lines = (2..).zip(cases.lines());
    let marked: BTreeSet<u32> = lines
        .filter(|it| it.1.ends_with("// yes"))
        .map(|it| it.0)
        .collect();
    for side in [NVIDIA, AMD] {
        let mut clang = source.clang(&[side, &["-xc++"]].concat());
        clang.arg(format!("-fpass-plugin={}", plugin().display()));
        let output = clang
            .args(["-S", "-emit-llvm", "-Rpass=devicertl"])
            .output()
            .unwrap();
        let remarks = String::from_utf8(output.stderr).unwrap();
        assert!(output.status.success(), "{remarks}");
        let line = |remark: &str| remark.split(':').nth(1).unwrap().parse().unwrap();
        let found = remarks
            .lines()
            .filter(|it| it.contains("remark: ") && it.contains(text));
        assert_eq!(
            found.map(line).collect::<BTreeSet<u32>>(),
            marked,
            "{remarks}"
        );
    }
}

#[test]
fn only_a_variable_whose_copies_would_differ_is_shared() {
    fires_where_marked(
        "one copy",
        r"#define LOOP for (int i = 0; i < n; i++)
        #define SPLIT(...) OMP(omp target teams __VA_ARGS__) OMP(omp distribute parallel for) LOOP
        #define BOTH(...) OMP(omp target teams distribute parallel for __VA_ARGS__) LOOP
        void unknown(int &); const int &least(const int &a, const int &b) { return a < b ? a : b; }
        struct Quiet { int a; Quiet() : a(1) {} Quiet(const Quiet &q) : a(q.a) {} int get() const { return a; } };
        struct Loud { Loud(); };
        void reads(int n, int *p) { SPLIT() p[i] = least(n, i); }
        void reads_in_lambda(int n, int *p) { SPLIT() { int own; [&] { own = n; }(); p[i] = own; } }
        void copies(int n, int *p, Quiet q) { BOTH(firstprivate(q)) p[i] = q.get(); }
        void reduces(int n, int s) { int r[9]; BOTH(reduction(+ : s, r[1 : 3])) s++, r[1]++; }
        void generic(int n, int s) { OMP(omp target teams distribute lastprivate(s)) LOOP s = i; }
        void writes(int n, int s) { SPLIT(firstprivate(s)) { OMP(omp atomic) s++; } } // yes
        void writes_in_lambda(int n, int s) { SPLIT(firstprivate(s)) [&] { s = 1; }(); } // yes
        void escapes(int n, int s) { SPLIT(firstprivate(s)) unknown(s); } // yes
        void keeps_last(int n, int s) { BOTH(lastprivate(s) map(s)) s = i; } // yes
        void has_effects(int n, Loud l) { SPLIT(private(l)) {} } // yes",
    );
}

#[test]
fn restrict_is_kept_unless_threads_synchronise_and_write() {
    fires_where_marked(
        "noalias",
        r"#define LOOP(...) OMP(omp target teams distribute parallel for __VA_ARGS__) for (int i = 0; i < 9; i++)
        void streams(int *__restrict a, int *__restrict b) { LOOP() a[i] = b[i]; }
        void reduces(int *__restrict a, int s) { LOOP(reduction(+ : s)) s += a[i]++; }
        void reads(int *__restrict a, int *b) { LOOP() { OMP(omp critical) *b += a[i]; } }
        void locks(int *__restrict a) { LOOP() { OMP(omp critical) ++*a; } } // yes",
    );
}

#[test]
fn only_what_workers_may_use_leaves_the_stack() {
    fires_where_marked(
        "globalized a local",
        r"struct S { int a; void serial() { a++; } void unknown(); void region() { OMP(omp parallel) a = 1; } };
        void serial() { OMP(omp target) { S s; s.serial(); } }
        void in_loop() { OMP(omp target parallel for) for (int i = 0; i < 9; i++) { S s; s.unknown(); } }
        void region() { OMP(omp target) { S s; s.region(); } } // yes
        void unknown() { OMP(omp target) { S s; s.unknown(); } } // yes",
    );
}

#[test]
fn an_atomic_update_keeps_its_ordering_in_ptx() {
    let cases = [
        ("update", "*p += 1", "atom"),
        ("update release", "*p += 1", "fence atom"),
        ("capture acquire", "v = (*p)++", "atom fence"),
        ("capture acq_rel", "v = *p |= 1", "fence atom fence"),
        ("update seq_cst", "*p -= 1", "fence.sc atom fence"),
        (
            "compare acq_rel",
            "*p = *p < v ? v : *p",
            "fence atom fence",
        ),
    ];
    let function = |(number, (clauses, statement, _))| {
        format!(
            "int f{number}(int *p, int v) {{\n#pragma omp atomic {clauses}\n{statement}; return v; }}\n"
        )
    };
    let functions: String = cases.iter().copied().enumerate().map(function).collect();
    let source = Source::of(&format!(
        "#pragma omp begin declare target\n{functions}#pragma omp end declare target"
    ));
    for level in ["-O0", "-O2"] {
        let mut clang = source.clang(NVIDIA);
        clang.arg(format!("-fpass-plugin={}", plugin().display()));
        let ptx = output_of(clang.args([level, "-S", "-o-"]));
        let step = |line: &str| {
            ["fence.sc", "fence", "atom"]
                .into_iter()
                .find(|it| line.trim().starts_with(it))
        };
        let steps = |body: &str| body.lines().filter_map(step).collect::<Vec<_>>().join(" ");
        let found: Vec<_> = ptx.split(".visible .func").skip(1).map(steps).collect();
        assert_eq!(found, cases.map(|it| it.2), "{ptx}");
    }
}

#[test]
fn only_the_release_of_stack_memory_is_removed() {
    fires_where_marked(
        "removed the release",
        r#"OMP(omp begin declare target)
        extern "C" void __kmpc_free_shared(void *, unsigned long);
        void on_stack(int n) { __kmpc_free_shared(__builtin_alloca(n), n); } // yes
        void unknown(void *block) { __kmpc_free_shared(block, 8); }
        OMP(omp end declare target)"#,
    );
}
