//! Whatever a line means to the compiler, its kernels reach the GPU.

use crate::shell::Shell;

/// Each script must leave an `a.out` from `tiny.c` or `tiny.f90`, whose kernel runs on the device.
fn all_offload(scripts: &[&str]) {
    let shell = Shell::new();
    for script in scripts {
        let output = shell.ok(&format!(
            "export DEVICERTL_ARCH=virtual32; rm -f a.out\n{{ {script}\n}} 2>&1\n./a.out"
        ));
        assert_eq!(output, "device\n", "{script}");
    }
}

#[test]
fn an_option_takes_a_value_only_if_the_compiler_says_so() {
    all_offload(&[
        "devicertl cc -Xclang=-Wall tiny.c",
        "DEVICERTL_ARCH=sm_80 devicertl cc -Xclang=-Wall --arch virtual32 tiny.c",
        "devicertl cc -c tiny.c --output --debug; devicertl cc --output=a.out ./--debug",
        "devicertl cc -isystem-after -c -Qunused-arguments tiny.c",
        "devicertl cc -c -- tiny.c; devicertl cc tiny.o",
    ]);
    Shell::new().refuses("devicertl cc tiny.c -o", &["argument to '-o' is missing"]);
}

#[test]
fn sources_that_can_be_read_only_once() {
    all_offload(&[
        "cat tiny.c | devicertl cc -x c -",
        "devicertl c++ -x c++ -c - -o piped.o <tiny.c; devicertl c++ piped.o",
        "devicertl cc -x c <(cat tiny.c)",
        "devicertl fc -ffree-form -x f95 - <tiny.f90",
    ]);
}

#[test]
fn the_preprocessors_output() {
    all_offload(&[
        "devicertl cc -E tiny.c -o tiny.i; devicertl cc -Wall -Werror -Dputs=absent tiny.i",
        "devicertl c++ -E -x c++ tiny.c | devicertl c++ --arch virtual64 -x c++-cpp-output -",
        "devicertl fc -E tiny.f90 >after.f90; devicertl fc after.f90",
    ]);
}

#[test]
fn precompiled_headers() {
    // The header has no guard, and the source does not compile without it.
    let write = r#"echo 'struct once { int i; }; enum { ONE = 1 };' >'é h.h'
        sed 's/on_host = 1/on_host = ONE/' tiny.c >uses.c"#;
    all_offload(&[
        &format!(
            "{write}; devicertl cc -x c-header 'é h.h' -o h.pch; devicertl cc -include-pch h.pch uses.c"
        ),
        "devicertl cc 'é h.h'; devicertl cc -include 'é h.h' uses.c",
        r"printf '%s\n' 'cmake_minimum_required(VERSION 3.18)' 'project(app C)' \
            'add_executable(a.out uses.c)' 'target_precompile_headers(a.out PRIVATE h.h)' >CMakeLists.txt
        mv 'é h.h' h.h; CC='devicertl cc' cmake . >log; cmake --build . >log",
    ]);
}

#[test]
fn temporary_files_can_be_kept() {
    all_offload(&[
        "devicertl cc -save-temps tiny.c; ls tiny-*nvptx64*.bc >/dev/null",
        "devicertl cc --arch virtual64 -save-temps=obj tiny.c",
        "devicertl fc -save-temps tiny.f90",
        "devicertl fc --arch virtual64 -save-temps tiny.f90",
    ]);
}

#[test]
fn thin_lto_becomes_full_lto() {
    all_offload(&[
        "devicertl cc -foffload-lto=thin -c tiny.c; devicertl cc -foffload-lto=thin tiny.o",
        "devicertl fc -flto=thin -fuse-ld=lld tiny.f90 2>warnings",
        "devicertl cc --arch virtual64 -foffload-lto=thin -flto=thin -fuse-ld=lld tiny.c",
    ]);
}

#[test]
fn flags_for_the_host_alone() {
    all_offload(&[
        "echo -fcf-protection -fveclib=libmvec >host.rsp
        devicertl cc @host.rsp tiny.c",
        "devicertl cc --config=./host.rsp tiny.c",
        r#"devicertl flags >gpu.rsp; "$LLVM/bin/clang" @gpu.rsp -Werror -fcf-protection tiny.c"#,
    ]);
}

#[test]
fn hardening_and_instrumentation_stay_on_the_host() {
    let shell = Shell::new();
    shell.ok(
        r#"printf '%s\n' '#include <string.h>' 'void copy(int n) { char a[9] = "", b[9];' \
            '#pragma omp target map(a, b)' '{ memcpy(b, a, n); a[n] += n; } }' >copy.c"#,
    );
    for (flags, mark) in [
        ("-O2 -Wp,-D_FORTIFY_SOURCE=3", "__memcpy_chk"),
        ("--coverage", "llvm_gcda"),
        ("-fprofile-generate", "__profc_"),
        ("-fprofile-instr-generate -fcoverage-mapping", "__profc_"),
        ("-fsanitize=undefined", "__ubsan_"),
    ] {
        let compile = format!("devicertl cc --arch sm_90 {flags} -S -emit-llvm copy.c -o -");
        let host = shell.ok(&format!("{compile} --offload-host-only"));
        let device = shell.ok(&format!("{compile} --offload-device-only"));
        assert!(host.contains(mark) && !device.contains(mark), "{flags}");
    }
}

#[test]
fn response_files_of_any_kind() {
    all_offload(&[
        "devicertl cc @<(echo --no-pass tiny.c)",
        "echo --no-pass tiny.c | iconv -t UTF-16 >wide.rsp; devicertl cc @wide.rsp",
        r"printf -- '-Inowhere/%0100000d\n' $(seq 40) >long.rsp; echo --no-pass >>long.rsp
        devicertl cc @long.rsp tiny.c",
    ]);
}
