//! Each missing thing gets one message, with the cause and the fix.

use devicertl_toolchain::{Llvm, Release};

use crate::shell::{SUM, Shell, assert_mentions};

#[test]
fn no_clang() {
    let shell = Shell::new();
    for subcommand in ["cc sum.c", "run sum.c", "flags"] {
        shell.refuses(
            &format!("unset DEVICERTL_LLVM; PATH=$HOME/bin; devicertl {subcommand}"),
            &[
                &format!("clang {} was not found on PATH", Release::choices()),
                &format!("apt install clang-{}", Release::DEFAULT),
            ],
        );
    }
}

#[test]
fn a_clang_that_cannot_read_the_bitcode() {
    Shell::new().refuses(
        r"printf '#!/bin/sh\necho Debian clang version 19.1.7\n' >bin/clang; chmod +x bin/clang
        unset DEVICERTL_LLVM; PATH=$HOME/bin; devicertl cc sum.c",
        &[
            "version 19",
            &format!(
                "cannot read the runtime's LLVM {} bitcode",
                Release::DEFAULT
            ),
            &format!("apt install clang-{}", Release::DEFAULT),
        ],
    );
}

#[test]
fn a_part_of_llvm() {
    for (part, build, package) in [
        ("bin/flang", "fc --arch sm_90 maths.f90", "flang-N"),
        ("bin/ld.lld", "cc --arch gfx90a sum.c", "lld-N"),
        (
            "bin/clang-linker-wrapper",
            "cc --arch sm_90 sum.c",
            "clang-tools-N",
        ),
        (
            "lib/libomptarget.so",
            "cc --arch virtual32 sum.c",
            "liboffload-N-dev",
        ),
        ("lib/libomp.so", "cc --arch sm_90 sum.c", "libomp-N-dev"),
    ] {
        let shell = Shell::new();
        shell.copy_llvm();
        shell.ok(&format!("rm llvm/{part}"));
        let package = package.replace('N', &Llvm::find().unwrap().release().to_string());
        let words = [part, &format!("apt install {package}")];
        shell.refuses(&format!("DEVICERTL_LLVM=llvm devicertl {build}"), &words);
        assert_mentions(
            &shell.run("DEVICERTL_LLVM=llvm devicertl doctor").stdout,
            &words,
        );
    }
}

#[test]
fn a_cuda_tool() {
    let shell = Shell::new();
    for tool in ["bin/ptxas", "bin/nvlink", "nvvm/libdevice/libdevice.10.bc"] {
        let words = [tool, "`devicertl setup`"];
        shell.refuses("CUDA_PATH=cuda devicertl cc --arch sm_90 sum.c", &words);
        assert_mentions(&shell.run("CUDA_PATH=cuda devicertl doctor").stdout, &words);
        shell.ok(&format!("install -D /dev/null cuda/{tool}"));
    }
}

#[test]
fn an_assembler_that_does_not_know_the_gpu() {
    Shell::new().refuses(
        "for tool in bin/{ptxas,nvlink} nvvm/libdevice/libdevice.10.bc; do
            install -D /bin/false cuda/$tool
        done
        devicertl fc --arch sm_70 --cuda-path=cuda maths.f90",
        &["ptxas does not know sm_70", "CUDA 12"],
    );
}

#[test]
fn the_virtual_gpu_needs_no_vendors_tools() {
    let script = "DEVICERTL_TOOLS=none CUDA_PATH=none devicertl run --arch virtual32 sum.c";
    assert_eq!(Shell::new().ok(script), SUM);
}

#[test]
fn amd_needs_rocm_only_for_maths() {
    if std::path::Path::new("/opt/rocm").exists() {
        assert!(
            std::env::var_os("CI").is_none(),
            "/opt/rocm cannot be hidden"
        );
        return eprintln!("skipped: /opt/rocm cannot be hidden");
    }
    let shell = Shell::new();
    let without_rocm = "DEVICERTL_TOOLS=none ROCM_PATH=none devicertl";
    shell.ok(&format!("{without_rocm} cc --arch gfx90a -O2 sum.c -o sum"));
    shell.assert_has_our_runtime("sum");
    let outcome = shell.run(&format!("{without_rocm} fc --arch gfx90a -O2 maths.f90"));
    assert_eq!(outcome.code, Some(1));
    assert_mentions(
        &outcome.stderr,
        &["AMD's device libraries", "`devicertl setup`"],
    );
    shell.ok(&format!(
        r#"rocm=${{DEVICERTL_TOOLS:-/opt/devicertl}}/rocm
        {without_rocm} fc --arch gfx90a --rocm-path="$rocm" -O2 maths.f90"#
    ));
}

#[test]
fn an_architecture_that_cannot_be_built_for() {
    let shell = Shell::new();
    shell.refuses(
        "devicertl cc --arch sm90 sum.c",
        &[
            "unknown architecture `sm90`",
            "sm_90",
            "gfx90a",
            "virtual32",
        ],
    );
    shell.refuses(
        "devicertl run --arch sm_90,virtual32 sum.c",
        &["Build once for each"],
    );
    shell.copy_llvm();
    shell.refuses(
        "rm llvm/bin/offload-arch; DEVICERTL_LLVM=llvm devicertl cc --arch native sum.c",
        &["no supported GPU", "--arch sm_90"],
    );
}

#[test]
fn a_file_that_is_no_source() {
    let shell = Shell::new();
    shell.refuses("devicertl run absent.c", &["cannot read absent.c"]);
    shell.refuses("devicertl run project", &["project is a folder"]);
    shell.refuses(
        "devicertl run project/Makefile",
        &["not a C, C++ or Fortran source"],
    );
    shell.refuses("echo @self >self; devicertl cc @self", &["includes itself"]);
}

#[test]
fn a_folder_that_cannot_be_written() {
    let shell = Shell::new();
    shell.refuses(
        "XDG_DATA_HOME=sum.c devicertl cc sum.c",
        &["cannot write", "XDG_DATA_HOME"],
    );
    shell.refuses("devicertl install sum.c", &["cannot write", "sum.c"]);
}

#[test]
fn doctor_passes_a_whole_installation() {
    let report = Shell::new().ok("devicertl doctor");
    for check in [
        "compiler",
        "Fortran",
        "linker",
        "offloading",
        "libomp",
        "CUDA tools",
    ] {
        assert_mentions(&report, &[&format!("ok       {check}")]);
    }
    assert_mentions(&report, &["driver"]);
}

#[test]
fn doctor_finds_an_old_libomp() {
    let shell = Shell::new();
    shell.copy_llvm();
    let outcome = shell.run(
        r#"rm llvm/lib/libomp.so
        echo 'int omp_get_num_devices;' | "$LLVM/bin/clang" -shared -xc - -o llvm/lib/libomp.so
        DEVICERTL_LLVM=llvm DEVICERTL_TOOLS=none devicertl doctor"#,
    );
    assert_eq!(outcome.code, Some(1));
    assert_mentions(
        &outcome.stdout,
        &[
            "PROBLEM  libomp",
            "older than the compiler",
            "`devicertl setup`",
        ],
    );
}
