//! What an earlier release compiled still links and runs, with the LLVM that it was compiled by.

use devicertl_toolchain::{Llvm, Release};

use crate::shell::Shell;

#[test]
fn objects_and_archives_of_the_first_release() {
    let shell = Shell::new();
    if Llvm::find().unwrap().release() != Release::Llvm22 {
        let link = r#"devicertl cc --arch sm_90 "$CHECKOUT"/tests/command/released/sm_90/main.o"#;
        shell.refuses(
            link,
            &["main.o was compiled by LLVM 22", "Compile it again"],
        );
        return;
    }
    for (real, simulated) in [("sm_90", "virtual32"), ("gfx90a", "virtual64")] {
        let output = shell.ok(&format!(
            r#"cp "$CHECKOUT"/tests/command/released/{real}/* .
            devicertl fc --arch {real} -O2 main.o -L. -lreleased -o real
            devicertl fc --arch {simulated} -O2 main.o -L. -lreleased
            ./a.out"#
        ));
        assert_eq!(output, "1 499500 5 100 385\n", "{simulated}");
        shell.assert_has_our_runtime("real");
    }
}
