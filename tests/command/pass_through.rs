//! The compiler's diagnostics and the program's input, output and status pass through unchanged.

use crate::shell::Shell;

#[test]
fn diagnostics_are_the_compilers_own() {
    let shell = Shell::new();
    shell.ok(r"echo 'int main(void) { int unused; return é; }' >bad.c
        printf 'integer :: i\ni = (\nend\n' >bad.f90");
    for (subcommand, compiler, args) in [
        ("cc", "clang", "-Wall bad.c"),
        ("cc", "clang", "--no-such-flag sum.c"),
        ("c++", "clang++", "absent.cpp"),
        ("fc", "flang", "bad.f90"),
        ("fc", "flang", "--no-such-flag maths.f90"),
    ] {
        let expected = shell.run(&format!(r#""$LLVM/bin/{compiler}" -c {args}"#));
        assert_eq!(expected.code, Some(1));
        let outcome = shell.run(&format!("devicertl {subcommand} --arch sm_90 -c {args}"));
        assert_eq!(outcome, expected);
    }
}

#[test]
fn queries_are_answered_by_the_compiler() {
    let shell = Shell::new();
    for query in ["--version", "-dumpmachine", "-v"] {
        let expected = shell.run(&format!(r#""$LLVM/bin/clang" {query}"#));
        assert_eq!(shell.run(&format!("devicertl cc {query}")), expected);
    }
}

#[test]
fn a_clean_build_says_nothing() {
    let output = Shell::new().ok(
        "devicertl cc --arch sm_90,gfx90a -Wall -O2 -g -fcf-protection -c sum.c 2>&1
        devicertl cc --arch sm_90,gfx90a sum.o 2>&1
        devicertl cc --arch virtual32 -Wall -O2 sum.c 2>&1",
    );
    assert_eq!(output, "");
}

#[test]
fn run_hands_over_arguments_input_and_status() {
    let shell = Shell::new();
    let outcome =
        shell.run("echo input | devicertl run --arch virtual32 echo.c -- 'a b' '' '$é' --help");
    assert_eq!(outcome.stdout, "[a b][][$é][--help]input\n");
    assert_eq!(outcome.code, Some(5));
    assert_eq!(shell.ok("ls -A tmp"), "", "temporary files were left");
}

#[test]
fn run_ends_with_the_programs_signal() {
    let script = "devicertl run --arch virtual32 -D SIGNAL=SIGTERM echo.c || kill -l $?";
    assert_eq!(Shell::new().ok(script), "TERM\n");
}

#[test]
fn run_stops_at_a_compiler_error() {
    let script = "echo 'int main(void) { return absent; }' >bad.c; devicertl run bad.c";
    Shell::new().refuses(script, &["bad.c:1:25: error: use of undeclared identifier"]);
}
