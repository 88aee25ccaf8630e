//! The rules that move variables to where a region's threads can reach them.
//! `scan.c`, `lambdas_by_value.cpp` and `fortran_serial_code.f90` in tests/programs run the results.

use std::fs;

use super::{AMD, NVIDIA, Source, output_of, tool};

fn allocations(ir: &str) -> usize {
    ir.matches("call align 16 ptr @__kmpc_alloc_shared(")
        .count()
}

/// The blocks that the plugin adds to C code, on its first run and on a second.
fn added(side: &[&str], code: &str) -> [usize; 2] {
    let source = Source::of(&format!(
        "#pragma omp begin declare target\n{code}\n#pragma omp end declare target"
    ));
    let raw = source.raw(side, &["-O2"]);
    let once = source.edit(&raw);
    let twice = source.edit(&once);
    [(&once, &raw), (&twice, &once)].map(|(after, before)| allocations(after) - allocations(before))
}

#[test]
fn only_a_structure_that_a_region_uses_is_moved() {
    let function = |in_region| {
        format!(
            r#"struct row {{ long cells[20]; }};
            void f(long *out, struct row row) {{
              out[0] = row.cells[0];
              _Pragma("omp parallel for") for (int i = 0; i < 20; i++) out[i] += {in_region};
            }}"#
        )
    };
    for side in [NVIDIA, AMD] {
        assert_eq!(added(side, &function("row.cells[i]")), [1, 0]);
        assert_eq!(added(side, &function("i")), [0, 0]);
    }
}

#[test]
fn only_clangs_own_logarithm_and_buffer_are_replaced() {
    let source = Source::of(
        r#"void f(int *a, int n, int sum) {
          _Pragma("omp target") _Pragma("omp parallel for reduction(inscan, + : sum)")
          for (int i = 0; i < n; i++) { sum += a[i]; _Pragma("omp scan inclusive(sum)") a[i] = sum; }
          _Pragma("omp target parallel") _Pragma("omp master")
          a[0] = (unsigned)__builtin_elementwise_ceil(__builtin_elementwise_log2((double)(unsigned long)n));
        }"#,
    );
    let logarithms = |ir: &str| ir.matches("call double @llvm.log2").count();
    for side in [NVIDIA, AMD] {
        let raw = source.raw(side, &["-O2"]);
        let buffers = |ir: &str| ir.matches("call ptr @__kmpc_aligned_alloc(").count();
        assert_eq!((logarithms(&raw), buffers(&raw)), (2, 0));
        let once = source.edit(&raw);
        for ir in [&once, &source.edit(&once)] {
            assert_eq!((logarithms(ir), buffers(ir)), (1, 1));
        }
    }
}

#[test]
fn only_flangs_serial_code_around_a_region_becomes_generic() {
    let source = Source::of("");
    let edited = |directives: [&str; 2]| {
        let [outer, inner] = directives;
        let text = format!(
            "subroutine f(a)\nreal :: a(9, 9)\n!$omp target teams {outer}\ndo j = 1, 9\n{inner}\n\
             do i = 1, 9\na(i, j) = i\nend do\nend do\nend"
        );
        fs::write(source.0.path().join("loops.f90"), text).unwrap();
        let mut flang = tool("flang");
        flang.current_dir(&source.0).args(AMD);
        let raw = output_of(flang.args([
            "-fopenmp",
            "-nogpulib",
            "-S",
            "-emit-llvm",
            "-o-",
            "loops.f90",
        ]));
        source.edit(&raw)
    };
    let wrappers = |ir: &str| ir.matches(".wrapper(i16").count();
    let nested = edited(["distribute", "!$omp parallel do"]);
    assert!(nested.contains("{ i8 1, i8 1, i8 1, i32 1, i32 320,"));
    assert_eq!(
        [&nested, &source.edit(&nested)].map(|ir| wrappers(ir)),
        [1, 1]
    );
    for untouched in ["distribute parallel do", "distribute"] {
        let ir = edited([untouched, ""]);
        assert_eq!((wrappers(&ir), allocations(&ir)), (0, 0), "{untouched}");
    }
}
