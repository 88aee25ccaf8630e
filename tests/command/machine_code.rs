//! What the link makes of a whole NVIDIA program.

use crate::shell::Shell;

#[test]
fn kernels_with_different_register_limits_link_unoptimised() {
    Shell::new().ok("devicertl cc --arch sm_90 -O0 two_limits.c
        devicertl cc --arch sm_90 -O1 --no-pass two_limits.c");
}

#[test]
fn a_plain_loop_builds_quietly_and_keeps_nothing_of_the_runtime() {
    let shell = Shell::new();
    let build =
        "devicertl cc --arch sm_90 -O2 -fPIC -shared stencil.c -o app -Wl,--save-temps 2>&1";
    assert_eq!(shell.ok(build), "");
    let ptx = shell.ok(r"sed -n '/\.entry .*_stencil_/,/^}/p' app.nvptx64.sm_90.s");
    assert!(ptx.contains("div.rn.f64"), "{ptx}");
    assert!(!ptx.contains("bar.") && !ptx.contains(".shared"), "{ptx}");
}

#[test]
fn an_optimised_program_is_assembled_whole() {
    let shell = Shell::new();
    shell.ok("devicertl cc --arch sm_90 -O2 sum.c -o app -Wl,--save-temps");
    // Relocatable code would have been assembled into a file of its own.
    assert!(shell.path("app.nvptx64.sm_90.s").exists());
    assert!(!shell.path("app.nvptx64.sm_90.cubin").exists());
}

#[test]
fn machine_code_is_linked_from_an_object_and_from_an_archive() {
    Shell::new().ok(
        r#"echo 'int seven = 7; int twice(int n) { return 2 * n; }' >part.c
        echo 'extern int seven; int twice(int);
            #pragma omp declare target(seven, twice)
            int main(void) { int n;
            #pragma omp target map(from: n)
            n = VALUE; return n; }' >app.c
        cuda=$(devicertl flags --arch sm_90 | grep -o -- '--cuda-path=[^ ]*')
        "$LLVM/bin/clang" --target=nvptx64-nvidia-cuda -march=sm_90 "$cuda" -c part.c -o device.o
        ar rc device.a device.o
        devicertl cc --arch sm_90 -DVALUE='twice(1)' app.c part.c -Xoffload-linker device.o
        devicertl cc --arch sm_90 -DVALUE='twice(1)' app.c part.c -Xoffload-linker device.a
        devicertl cc --arch sm_90 -DVALUE=seven app.c part.c -Xoffload-linker device.a \
            -v 2>&1 | grep -c 'bin/nvlink" '"#,
    );
}

#[test]
fn unoptimised_kernels_share_one_copy_of_the_runtime() {
    let shell = Shell::new();
    let loop_of = |limit| {
        format!(
            "#pragma omp target teams distribute parallel for schedule(dynamic) \
                reduction(+: n) thread_limit({limit})\nfor (int i = 0; i < 100; i++) n++;\n"
        )
    };
    let loops: String = (32..72).chain([1024]).map(loop_of).collect();
    let source = format!("int main(void) {{ int n = 0;\n{loops} return n; }}\n");
    std::fs::write(shell.path("app.c"), source).unwrap();
    let build = "devicertl cc --arch sm_90 -O0 app.c -o app -Wl,--save-temps 2>&1";
    assert_eq!(shell.ok(build), "");
    assert!(shell.path("app.nvptx64.sm_90.cubin").exists());
}

#[test]
fn nothing_is_lost_on_the_way_to_machine_code() {
    let shell = Shell::new();
    shell.ok("devicertl cc --arch sm_90 -O2 back_end.c -o app -Wl,--save-temps");
    let ptx = shell.ok(r"sed -n '/\.entry .*_shift_/,/^}/p' app.nvptx64.sm_90.s");
    assert!(ptx.contains("st.volatile"), "{ptx}");
}

#[test]
fn the_stack_of_a_kernel_includes_what_it_calls_through_a_pointer() {
    let output = Shell::new().ok(r#"echo '#pragma omp begin declare target
            static int deep(int n) { volatile int table[1000]; table[n] = 1; return table[n / 2]; }
            int (*volatile pointer)(int) = deep;
            #pragma omp end declare target
            int main(int n, char **arguments) {
            #pragma omp target map(n)
            n = pointer(n); return n; }' >app.c
        devicertl cc --arch sm_90 -O2 app.c -o app
        devicertl inspect app | awk '/_main_l/ { print ($NF >= 4000) }'"#);
    assert_eq!(output, "1\n");
}

#[test]
fn only_a_function_whose_stack_grows_has_a_frame_pointer_and_is_aligned_for_it() {
    let shell = Shell::new();
    shell.ok("devicertl fc --arch sm_90 -O0 -fPIC -shared frames.f90 -o app -Wl,--save-temps");
    let ptx = |name| {
        shell.ok(&format!(
            r"sed -n '/\.func {name}_($/,/^}}/p' app.nvptx64.sm_90.s"
        ))
    };
    let (fixed, growing) = (ptx("fixed"), ptx("growing"));
    assert!(
        fixed.contains("ret;") && !fixed.contains("stacksave"),
        "{fixed}"
    );
    let is_aligned = growing.contains(".local .align 16");
    assert!(growing.contains("stacksave") && is_aligned, "{growing}");
}

#[test]
fn nothing_is_spilled_through_a_frame_pointer_that_is_not_yet_set() {
    let output = Shell::new().ok(r#"programs=$CHECKOUT/tests/programs
        cuda=$(devicertl flags --arch sm_90 | sed -n 's/.*--cuda-path=\([^ ]*\).*/\1/p')
        early_spills() { "$cuda/bin/cuobjdump" -sass "$1" |
            awk '/Function : .*crowded/, /MOV R2, R1 /' | grep -c 'STL \[R2' || true; }
        devicertl cc --arch sm_90 -O2 --no-pass -I"$programs/include" "$programs/crowded_frame.c" \
            -o app -Wl,--save-temps
        early_spills app.nvptx64.sm_90.cubin; early_spills app.nvptx64.sm_90.img"#);
    // The first is as `ptxas` wrote it.
    let spills: Vec<_> = output.lines().collect();
    assert!(spills[0] != "0" && spills[1] == "0", "{output}");
}
