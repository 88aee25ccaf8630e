//! What `devicertl fc` adds to flang.

use crate::shell::Shell;

/// All that `maths.f90` prints if no intrinsic is wrong.
const RIGHT: &str = "1000.000\n";

#[test]
fn maths_is_right_on_the_virtual_gpus() {
    let shell = Shell::new();
    for options in [
        "--arch virtual32 -O0",
        "--arch virtual32 -O2",
        "--arch virtual64 -O2",
    ] {
        assert_eq!(
            shell.ok(&format!("devicertl run {options} maths.f90")),
            RIGHT,
            "{options}"
        );
    }
}

#[test]
fn maths_links_for_real_gpus_with_and_without_debug_information() {
    let shell = Shell::new();
    for options in ["-O0", "-O2 -g"] {
        shell.ok(&format!(
            "devicertl fc --arch sm_90,gfx90a {options} maths.f90"
        ));
        shell.assert_has_our_runtime("a.out");
    }
}

#[test]
fn the_runtime_is_inlined_into_kernels() {
    let ptx = Shell::new().ok(
        r"printf '%s\n' 'real :: x(999)' '!$omp target teams distribute parallel do' \
            'do i = 1, 999; x(i) = i; end do' 'print *, x' end >plain.f90
        devicertl fc --arch sm_90 -O2 -c plain.f90
        devicertl fc --arch sm_90 -O2 plain.o -Wl,--save-temps
        cat $(grep -l '\.entry' *.s)",
    );
    let is_call = |word: &str| word == "call" || word.starts_with("call.");
    assert!(ptx.contains(".entry"), "{ptx}");
    assert!(!ptx.split_whitespace().any(is_call), "{ptx}");
}

#[test]
fn cmake_builds_modules_with_the_command_as_fc() {
    let output = Shell::new().ok(
        r"printf '%s\n' 'cmake_minimum_required(VERSION 3.24)' 'project(app Fortran)' \
            'add_executable(app maths.f90)' >CMakeLists.txt
        FC='devicertl fc --arch virtual32' cmake -B build >&2
        cmake --build build >&2
        build/app",
    );
    assert_eq!(output, RIGHT);
}
