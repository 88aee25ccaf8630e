//! The release archive and the Debian package, unpacked and used with no Rust and no checkout.

use devicertl_toolchain::{Llvm, newer_libomp};

use crate::shell::{SUM, Shell};

#[test]
fn the_packages_work_on_their_own() {
    let shell = Shell::new();
    shell.ok(
        r#"DPKG_DEB_COMPRESSOR_TYPE=none "$CHECKOUT/scripts/package" out "$HOME/bin/devicertl""#,
    );
    shell.ok("rm bin/devicertl");

    let from_archive = shell.ok("tar -xf out/*-linux.tar.gz; cd devicertl-*
        bin/devicertl run --arch virtual32 share/doc/devicertl/examples/sum.c");
    assert_eq!(from_archive, SUM);

    // The package goes over a private LLVM, so that the system stays as it is.
    shell.copy_llvm();
    shell.ok(r#"mkdir -p root/usr/lib; mv llvm root/usr/lib/llvm-$LLVM_MAJOR
        dpkg-deb --extract out/*.deb root
        PATH=$HOME/root/usr/lib/llvm-$LLVM_MAJOR/bin:$PATH:${DEVICERTL_TOOLS:-/opt/devicertl}/cuda/bin
        clang -fopenmp --offload-arch=sm_90 -Wall -Werror -fcf-protection sum.c -o nvidia
        clang --driver-mode=g++ -fopenmp --offload-arch=gfx90a -O2 -x c++ sum.c -o amd \
            --rocm-path="${DEVICERTL_TOOLS:-/opt/devicertl}/rocm"
        export PKG_CONFIG_PATH=$HOME/root/usr/lib/pkgconfig
        pkg-config --define-variable=arch=sm_80 --libs devicertl >flags.rsp
        clang @flags.rsp -O2 sum.c -o by-pkg-config
        cd project
        CC=clang cmake . -DWITH_PACKAGE=ON -DCMAKE_PREFIX_PATH="$HOME/root/usr" -DDEVICERTL_ARCH=sm_90"#);
    for program in ["nvidia", "amd", "by-pkg-config"] {
        shell.assert_has_our_runtime(program);
        shell.assert_has_launch_library(program);
    }

    // Debian 12's own libomp is too old, and the portable flags cannot name another.
    let rpaths = |program| {
        shell.ok(&format!(
            "readelf -d {program} | grep -c 'PATH.*libomp' || true"
        ))
    };
    let expected = u8::from(newer_libomp(&Llvm::find().unwrap()).is_some());
    for program in ["nvidia", "by-pkg-config"] {
        assert_eq!(rpaths(program), format!("{expected}\n"), "{program}");
    }

    let installed = "PATH=$HOME/root/usr/bin:$HOME/root/usr/lib/llvm-$LLVM_MAJOR/bin:$PATH";
    let in_package = |script: &str| {
        format!(
            "{installed}; DEVICERTL_LLVM=$HOME/root/usr/lib/llvm-$LLVM_MAJOR\nexport DEVICERTL_LLVM\n{script}"
        )
    };
    // No GPU has the intrinsic with which clang counts a scan's rounds, so only a repair links this.
    shell.ok(&in_package(
        r#"clang -fopenmp --offload-arch=sm_90 "$CHECKOUT"/tests/programs/scan.c -o scan \
            --cuda-path="${DEVICERTL_TOOLS:-/opt/devicertl}/cuda" \
            -I"$CHECKOUT"/tests/programs/include -lm"#,
    ));
    let other_builds = shell.ok(&in_package(
        "clang -Wall -Werror tiny.c -fopenmp -o host 2>&1; OMP_TARGET_OFFLOAD=default ./host
        echo 'end' >empty.f90; flang empty.f90 -o host 2>&1
        devicertl run --arch virtual32 tiny.c; devicertl run --arch virtual64 tiny.f90",
    ));
    assert_eq!(other_builds, "host\ndevice\ndevice\n");
    shell.refuses(
        &in_package(r#"flang -fopenmp --offload-arch=gfx90a tiny.f90 --rocm-path="${DEVICERTL_TOOLS:-/opt/devicertl}/rocm""#),
        &["Fortran device code", "`devicertl fc`"],
    );
}
