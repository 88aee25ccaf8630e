//! The release archive and the Debian package, unpacked and used with no Rust and no checkout.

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
        clang -fopenmp --offload-arch=sm_90 sum.c -o nvidia
        clang -fopenmp --offload-arch=gfx90a -O2 sum.c -o amd \
            --rocm-path="${DEVICERTL_TOOLS:-/opt/devicertl}/rocm"
        export PKG_CONFIG_PATH=$HOME/root/usr/lib/pkgconfig
        pkg-config --define-variable=arch=sm_80 --libs devicertl >flags.rsp
        clang @flags.rsp -O2 sum.c -o by-pkg-config
        cd project
        CC=clang cmake . -DWITH_PACKAGE=ON -DCMAKE_PREFIX_PATH="$HOME/root/usr" -DDEVICERTL_ARCH=sm_90"#);
    for program in ["nvidia", "amd", "by-pkg-config"] {
        shell.assert_has_our_runtime(program);
    }
}
