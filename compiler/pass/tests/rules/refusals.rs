//! What clang would compile wrongly, and the plugin therefore refuses with its name and line.
//! `implied_clauses.cpp` in tests/programs runs what the plugin's front end repairs.

use super::{AMD, NVIDIA, Source, plugin};

/// Compiles C++ that has a case on each line. A line that ends in `// TEXT` must get an error with
/// that text, and no other line may get one.
fn check(side: &[&str], cases: &str) {
    let source = Source::of(&format!(
        "#include <omp.h>\n#define OMP(...) _Pragma(#__VA_ARGS__)\n{cases}"
    ));
    let mut clang = source.clang(&[side, &["-xc++"]].concat());
    clang.arg(format!("-fpass-plugin={}", plugin().display()));
    clang.args([
        "-fopenmp-version=60",
        "-gline-tables-only",
        "-S",
        "-emit-llvm",
    ]);
    let output = clang.output().unwrap();
    let messages = String::from_utf8(output.stderr).unwrap();
    assert!(!output.status.success());
    for (number, case) in (3..).zip(cases.lines()) {
        let place = format!("loops.c:{number}:");
        let error = (messages.lines()).find(|it| it.contains(&place) && it.contains("error: "));
        match (case.split_once("// "), error) {
            (Some((_, text)), Some(error)) if error.contains(text) => {}
            (None, None) => {}
            _ => panic!("{case}\n{messages}"),
        }
    }
}

#[test]
fn a_clause_that_clang_would_drop_is_refused() {
    check(
        NVIDIA,
        r"void strict() { OMP(omp target parallel num_threads(strict : 4)) {} } // num_threads(strict:)
        void strict_on_host() { OMP(omp parallel num_threads(strict : 4)) {} }
        void moves(int *a) { OMP(omp target update to(iterator(i = 0 : 4) : a[i])) } // `iterator`
        void maps(int **a) { OMP(omp target map(iterator(i = 0 : 4), to : a[i][0 : 1])) {} } // `iterator`
        void waits(int c) { OMP(omp target parallel) OMP(omp single nowait(c)) {} } // `nowait`
        void waits_or_not() { OMP(omp target parallel) OMP(omp single nowait(true)) {} }
        const omp_alloctrait_t traits[1] = {}; omp_allocator_handle_t own;
        void allocates() { OMP(omp target uses_allocators(traits(traits) : own)) {} } // `uses_allocators`
        void graph() { OMP(omp target) OMP(omp taskgraph) {} } // `taskgraph`
        void hangs() { OMP(omp target) OMP(omp task transparent(omp_impex)) {} } // `transparent`
        void opens() { OMP(omp target) { omp_interop_t o; OMP(omp interop init(target : o)) } } // `interop`
        int mine; OMP(omp threadprivate(mine))
        OMP(omp begin declare target) int own_value() { return mine; } OMP(omp end declare target) // threadprivate
        void points(int *p) { auto f = [&] { return *p; }; OMP(omp target) OMP(omp parallel) f(); } // reference to `p`
        int tile[4]; OMP(omp groupprivate(tile))
        void group() { OMP(omp target teams) tile[0] = 1; } // `groupprivate`
        void calls(int k) { auto f = [&] { return k; }; OMP(omp target teams) OMP(omp parallel) f(); } // reference to `k`
        void calls_directly(int k) { auto f = [&] { return k; }; OMP(omp target teams) f(); }
        void calls_a_copy(int k) { auto f = [=] { return k; }; OMP(omp target teams) OMP(omp parallel) f(); }
        int *steps(int *p) { OMP(omp target simd linear(p)) for (int i = 0; i < 9; i++) *p++ = i; return p; } // `linear` pointer
        void steps_again(int *p) { while (1) OMP(omp target simd linear(p)) for (int i = 0; i < 9; i++) *p++ = i; } // `linear` pointer
        void steps_a_copy(int *a) { while (1) { int *p = a; OMP(omp target simd linear(p)) for (int i = 0; i < 9; i++) *p++ = i; } }
        template <class T> void steps_any(T p) { OMP(omp target simd linear(p)) for (int i = 0; i < 9; i++) p++; } template void steps_any(int *); // `linear` pointer
        void steps_mapped(int *p) { OMP(omp target simd linear(p) map(p[:9])) for (int i = 0; i < 9; i++) *p++ = i; }
        void chooses(int c) { OMP(omp target) { OMP(omp metadirective when(user = {condition(c)} : parallel)) {} } } // `condition`
        void chooses_now() { OMP(omp target) { OMP(omp metadirective when(user = {condition(1)} : parallel)) {} } }
        void picks(int d) { OMP(omp metadirective when(target_device = {device_num(d)} : target)) {} } // `device_num`",
    );
}

#[test]
fn code_that_the_pass_cannot_repair_is_refused() {
    for side in [NVIDIA, AMD] {
        check(
            side,
            r"struct Wide { Wide() { OMP(omp parallel) {} } };
            void makes(Wide w) { OMP(omp target private(w)) OMP(omp parallel) (void)&w; } // at line 4: a constructor",
        );
    }
}

#[test]
fn a_region_whose_variables_differ_between_the_sides_is_refused() {
    for side in [NVIDIA, AMD] {
        check(
            side,
            r"#if defined(__NVPTX__) || defined(__AMDGPU__)
            #define ON_DEVICE(...) __VA_ARGS__
            #else
            #define ON_DEVICE(...)
            #endif
            void differs(int *p, int n) { OMP(omp target) { ON_DEVICE(n++;) *p = n; } } // another order
            void swaps(int *p, int *q) { OMP(omp target) { ON_DEVICE((void)q;) *p = *q; } } // another order
            void agrees(int *p, int n) { OMP(omp target) { *p = n; ON_DEVICE(n++;) } }",
        );
    }
}
