//! A link that would give a wrong program stops, and says why, in every route.

use crate::shell::{Shell, assert_mentions};

/// Makes `app.o`, which calls the kernel of `tiny.c`, and defines `clang` as plain clang.
const CALLER: &str = r#"echo 'int tiny(void); int main(void) { return tiny(); }' >app.c
    devicertl flags --arch sm_90 >gpu.rsp; clang() { "$LLVM/bin/clang" @gpu.rsp "$@"; }
    clang -c app.c"#;

#[test]
fn an_object_that_was_compiled_for_another_gpu() {
    let shell = Shell::new();
    shell.ok("devicertl cc --arch sm_80 -c tiny.c -o tiny.obj");
    for link in ["devicertl cc --arch sm_90 tiny.obj", "clang tiny.obj"] {
        shell.refuses(
            &format!("{CALLER}; {link}"),
            &[
                "tiny.obj was compiled for sm_80",
                "is for sm_90",
                "the same --arch",
            ],
        );
    }
}

#[test]
fn an_archive_that_was_compiled_for_another_gpu() {
    let shell = Shell::new();
    shell.ok("devicertl cc --arch gfx90a -Dmain=tiny -c tiny.c; ar rc libtiny.a tiny.o; ar rcT thin.a tiny.o");
    for link in [
        "devicertl cc --arch sm_90 app.o libtiny.a",
        "devicertl cc --arch virtual32 -s app.o -L. -ltiny",
        "devicertl cc --arch sm_90,gfx942 -shared app.o thin.a",
        "clang app.o -L . -l:libtiny.a",
    ] {
        shell.refuses(
            &format!("{CALLER}; {link}"),
            &[
                "target region of tiny (line 7) has no GPU code",
                "(tiny.o) was compiled for gfx90a",
            ],
        );
    }
    let unused = "devicertl cc --arch virtual32 tiny.c libtiny.a; ./a.out";
    assert_eq!(shell.ok(unused), "device\n");
}

#[test]
fn a_kernel_that_no_compile_has_made() {
    let shell = Shell::new();
    for build in [
        "clang -x c - <tiny.c",
        "clang -E tiny.c -o tiny.i; clang tiny.i",
        "devicertl cc --arch sm_80 -flto -c tiny.c; clang -flto -fuse-ld=lld tiny.o",
    ] {
        shell.refuses(
            &format!("{CALLER}; {build}"),
            &["has no GPU code", "`devicertl cc`"],
        );
    }
}

#[test]
fn thin_lto_under_plain_clang() {
    let build = format!("{CALLER}; clang -foffload-lto=thin tiny.c");
    Shell::new().refuses(&build, &["without -foffload-lto=thin"]);
}

#[test]
fn fortran_that_plain_flang_has_compiled() {
    let shell = Shell::new();
    shell.refuses(
        r#"PATH=$PATH:${DEVICERTL_TOOLS:-/opt/devicertl}/cuda/bin
        "$LLVM/bin/flang" -fopenmp --offload-arch=sm_90 -c tiny.f90
        devicertl fc --arch sm_90 tiny.o"#,
        &["tiny.o has Fortran device code", "`devicertl fc`"],
    );
    let outcome = shell.run(r#"devicertl flags >gpu.rsp; "$LLVM/bin/flang" @gpu.rsp tiny.f90"#);
    assert_eq!(outcome.code, Some(1), "flang took the flags for clang");
}

#[test]
fn objects_of_another_llvm_release() {
    let shell = Shell::new();
    shell.ok(r#"devicertl cc --arch sm_90 -Dmain=tiny -c tiny.c
        sed -i "s/clang version $LLVM_MAJOR\./clang version 99./" tiny.o; ar rc libtiny.a tiny.o"#);
    for input in ["tiny.o", "libtiny.a"] {
        shell.refuses(
            &format!("{CALLER}; devicertl cc --arch sm_90 app.o {input}"),
            &[input, "compiled by LLVM 99", "Compile it again"],
        );
    }
}

#[test]
fn an_undefined_symbol_is_given_its_caller_and_a_reason() {
    let shell = Shell::new();
    shell.ok(
        r"printf '%s\n' 'namespace app { int on_host(int); }' 'int main(int n, char **) {' \
            '#pragma omp target map(n)' '{' 'n = app::on_host(n);' '}' 'return n; }' >calls.cpp",
    );
    for options in ["--arch sm_90", "--arch gfx90a -O2", "--arch virtual32"] {
        let outcome = shell.run(&format!(
            "devicertl c++ {options} -c calls.cpp; devicertl c++ {options} calls.o"
        ));
        assert_eq!(outcome.code, Some(1));
        assert_mentions(
            &outcome.stderr,
            &[
                "app::on_host(int), used in the target region of main",
                "calls.cpp:5",
                "`declare target`",
            ],
        );
    }
}
