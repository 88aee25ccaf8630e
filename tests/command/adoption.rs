//! An existing project, with a static and a shared library, adopts the runtime.

use devicertl_abi::Release;

use crate::shell::{SUM, Shell};

/// Builds the project in `project/` with `script`, first for the virtual GPU, where it is run, and
/// then for two real GPUs. The script finds them in `ARCH`.
fn builds_for_every_gpu(script: &str) {
    for arch in ["virtual32", "sm_90,gfx90a"] {
        let shell = Shell::new();
        shell.ok(&format!("ARCH={arch}; cd project\n{script}"));
        for file in ["project/app", "project/libshared.so"] {
            shell.assert_has_our_runtime(file);
            shell.assert_has_launch_library(file);
        }
        match arch {
            "virtual32" => assert_runs(&shell),
            _ => drop(shell.ok("grep -q sm_90 project/app; grep -q gfx90a project/app")),
        }
    }
}

/// The sum of the squares below 1000. A kernel that ran on the host would make it zero.
fn assert_runs(shell: &Shell) {
    assert_eq!(shell.ok("project/app"), "332833500\n");
}

#[test]
fn make_with_the_command_as_cc() {
    builds_for_every_gpu(r#"make CC="devicertl cc --arch $ARCH""#);
}

#[test]
fn cmake_with_the_package() {
    builds_for_every_gpu(
        r#"devicertl install ~/prefix
        CC=$LLVM/bin/clang cmake . -DWITH_PACKAGE=ON -DCMAKE_PREFIX_PATH="$HOME/prefix" \
            -DDEVICERTL_ARCH="${ARCH/,/;}"
        cmake --build ."#,
    );
}

#[test]
fn make_with_pkg_config() {
    builds_for_every_gpu(
        r#"devicertl install ~/prefix --arch $ARCH
        export PKG_CONFIG_PATH=~/prefix/pkgconfig
        CC=$LLVM/bin/clang CFLAGS=$(pkg-config --cflags devicertl) \
            LDFLAGS=$(pkg-config --libs devicertl) make"#,
    );
}

#[test]
fn each_way_to_link_has_the_launch_library() {
    let shell = Shell::new();
    shell.ok(r#"devicertl cc --arch sm_90 -c tiny.c
        devicertl cc --arch sm_90 tiny.o --output=by-cc
        devicertl fc --arch sm_90 tiny.o -o by-fc
        devicertl flags --arch sm_90 >gpu.rsp; "$LLVM/bin/clang" @gpu.rsp tiny.o -o by-flags
        cp "$(readlink bin/devicertl)" copy; ./copy install prefix; rm copy; mv prefix moved
        PATH=$PATH:${DEVICERTL_TOOLS:-/opt/devicertl}/cuda/bin
        "$LLVM/bin/clang" --config=moved/devicertl.cfg --offload-arch=sm_90 tiny.o -o by-folder"#);
    for program in ["by-cc", "by-fc", "by-flags", "by-folder"] {
        shell.assert_has_launch_library(program);
    }
}

#[test]
fn cmake_with_the_command_as_cc() {
    let shell = Shell::new();
    shell.ok("cd project; CC='devicertl cc --arch virtual64' cmake .; cmake --build .");
    assert_runs(&shell);
}

#[test]
fn the_cmake_package_serves_fortran_and_precompiled_headers() {
    let output = Shell::new().ok(
        r#"printf '%s\n' 'cmake_minimum_required(VERSION 3.24)' 'project(app C Fortran)' \
            'find_package(devicertl REQUIRED)' 'link_libraries(devicertl::devicertl)' \
            'add_executable(c tiny.c)' 'target_precompile_headers(c PRIVATE <stdio.h>)' \
            'add_executable(fortran tiny.f90)' >CMakeLists.txt
        devicertl install prefix
        CC=$LLVM/bin/clang FC='devicertl fc' cmake . -DCMAKE_PREFIX_PATH="$HOME/prefix" \
            -DDEVICERTL_ARCH=virtual64 >&2
        cmake --build . >&2
        ./c; ./fortran; devicertl inspect fortran | grep -o '^image [^ ]*'"#,
    );
    assert_eq!(output, "device\ndevice\nimage virtual64\n");
}

#[test]
fn the_cmake_package_refuses_another_compiler() {
    let outcome = Shell::new().run(
        r#"devicertl install prefix; cd project
        CC=gcc cmake . -DWITH_PACKAGE=ON -DCMAKE_PREFIX_PATH="$HOME/prefix""#,
    );
    assert_eq!(outcome.code, Some(1));
    assert!(
        outcome
            .stderr
            .contains(&format!("CC=clang-{}", Release::DEFAULT)),
        "{outcome:?}"
    );
}

#[test]
fn arch_overrides_the_gpu_in_a_projects_own_flags() {
    let output = Shell::new().ok(
        "DEVICERTL_ARCH=virtual32 devicertl cc -O2 -fopenmp -fopenmp-targets=amdgcn-amd-amdhsa \
             -Xopenmp-target=amdgcn-amd-amdhsa -march=gfx942 sum.c
        ./a.out",
    );
    assert_eq!(output, SUM);
}

#[test]
fn a_relocatable_link_holds_finished_device_code() {
    let shell = Shell::new();
    shell.ok(r#"devicertl cc --arch sm_90 -O2 -r sum.c -o whole.o
        gcc whole.o -L"$LLVM/lib" -lomp -lomptarget"#);
    shell.assert_has_our_runtime("a.out");
}

#[test]
fn sources_and_response_files_saved_on_windows() {
    let output = Shell::new().ok(r#"windows() { printf '\xef\xbb\xbf'; sed 's/$/\r/'; }
        windows <sum.c >'la süm.c'
        printf '%s\n' '--arch virtual32' '-O2 @inner.rsp' | windows >outer.rsp
        printf '%s\n' '"la süm.c"' '-o la\ süm' | windows >inner.rsp
        devicertl cc @outer.rsp
        './la süm'"#);
    assert_eq!(output, SUM);
}

#[test]
fn another_runtime_in_llvms_own_folders_is_not_linked() {
    let shell = Shell::new();
    shell.copy_llvm();
    shell.ok(r#"upstream=${DEVICERTL_TOOLS:-/opt/devicertl}/upstream
        ln -s "$upstream/nvptx" llvm/lib/nvptx64-nvidia-cuda
        ln -s "$upstream/amdgpu" llvm/lib/amdgcn-amd-amdhsa
        export DEVICERTL_LLVM=llvm
        devicertl cc --arch sm_90 -O2 sum.c -o nvidia
        devicertl cc --arch gfx90a -O2 sum.c -o amd
        devicertl fc --arch sm_90 -O2 maths.f90 -o fortran"#);
    for program in ["nvidia", "amd", "fortran"] {
        shell.assert_has_our_runtime(program);
    }
}
