//! The launch library, on a driver that does all work as late as it may and logs what it is asked.

use std::sync::{Arc, Mutex, Weak};

use devicertl_toolchain::{Llvm, Release};

use crate::shell::{Shell, assert_mentions};

/// `lazy PROGRAM` runs a program on that driver, and `count TEXT` counts the log's lines that start so.
const FUNCTIONS: &str = r#"
    lazy() { LAZY_LOG=$log DEVICERTL_LAUNCH=fast LD_PRELOAD=./lazy/libcuda.so "$@"; }
    count() { grep -c "^$1" "$log" || true; }
    log=$(mktemp)
    sources=$CHECKOUT/tests/launch
"#;

/// The tests that run at one time share a shell, which the last of them removes.
fn shell() -> Arc<Shell> {
    static SHARED: Mutex<Weak<Shell>> = Mutex::new(Weak::new());
    let mut shared = SHARED.lock().unwrap();
    let shell = shared.upgrade().unwrap_or_else(|| Arc::new(prepare()));
    *shared = Arc::downgrade(&shell);
    shell
}

fn release() -> Release {
    Llvm::find().unwrap().release()
}

fn prepare() -> Shell {
    let shell = Shell::new();
    // The virtual GPU's driver takes another name, so that the lazy one can have its own.
    shell.ok(&format!(
        r#"{FUNCTIONS}
        devicertl cc --arch virtual32 -O2 -g "$sources/steps.c" -o steps
        devicertl install libraries
        mkdir lazy
        LC_ALL=C sed 's/libcuda\.so/libvgpu.so/g' libraries/virtual/libcuda.so > lazy/libvgpu.so
        cc -std=gnu17 -O1 -fPIC -shared "$sources/lazy_driver.c" -o lazy/libcuda.so \
            -Wl,-soname,libcuda.so,--no-as-needed,-rpath,'$ORIGIN' lazy/libvgpu.so"#
    ));
    shell
}

#[track_caller]
fn ok(script: &str) -> String {
    shell().ok(&format!("{FUNCTIONS}{script}"))
}

#[test]
fn nothing_is_used_before_it_has_been_waited_for() {
    let output = ok(r#"programs=$CHECKOUT/tests/programs
        build() { devicertl "$1" --arch virtual32 -O2 -I"$programs/include" "$programs/$2" -o "$2.out"; }
        build cc launch_mapping.c; DEVICERTL_DEVICES=2 lazy ./launch_mapping.c.out
        test "$(count pieces)" -gt 100
        build c++ launch_nowait.cpp; lazy ./launch_nowait.cpp.out
        build fc fortran_descriptors.f90; lazy ./fortran_descriptors.f90.out"#);
    assert_eq!(output.matches("PASS").count(), 3, "{output}");
}

#[test]
fn only_a_gpu_that_is_used_is_opened() {
    let output = ok(
        r#"DEVICERTL_DEVICES=3 lazy ./steps second copy; grep open "$log"
        : > "$log"; PMI_RANK=1 lazy ./steps; count open
        lazy ./steps; count open"#,
    );
    assert_eq!(output, "open 1\n0\n1\n");
}

#[test]
fn the_pool_keeps_what_is_reused_and_gives_it_back_for_more() {
    let output = ok(
        r#"LAZY_MEMORY=$((65 << 20)) lazy ./steps temporaries everything
        count "allocate $((2 << 20))"; count "allocate $((64 << 20))""#,
    );
    assert_eq!(output, "2\n1\n");
}

#[test]
fn a_reduction_copies_nothing_after_its_first_launches() {
    let output = ok(&format!(
        "lazy ./steps reduce; count launch; count 'to host'; count 'to device {}$'",
        release().launch_environment_bytes()
    ));
    // An environment names its reduction buffer. LLVM 23's is so small that the pool has two of its size.
    let environments = 1 + u8::from(release() == Release::Llvm23);
    assert_eq!(output, format!("20\n1\n{environments}\n"));
}

#[test]
fn a_descriptor_that_repeats_stays_on_the_device() {
    let output = ok(
        r#"devicertl fc --arch virtual32 -O2 "$sources/dummy.f90" -o dummy
        lazy ./dummy; count 'to device'; count pieces"#,
    );
    // These are the kernel's environment, the array, the first launch's descriptor, which flang 22
    // sends in two parts, and the one that stays.
    let copies = 4 + u8::from(release() == Release::Llvm22);
    assert_eq!(output, format!("20\n{copies}\n0\n"));
}

#[test]
fn a_passive_wait_sleeps_at_once() {
    let output = ok(r#"OMP_WAIT_POLICY=passive lazy ./steps copy; count sleep
        OMP_WAIT_POLICY=active lazy ./steps copy; count sleep"#);
    let sleeps: Vec<u32> = output.lines().map(|it| it.parse().unwrap()).collect();
    assert!(sleeps[0] >= 5 && sleeps[1] == 0, "{output}");
}

#[test]
fn shared_libraries_have_one_queue_and_export_nothing_of_it() {
    let output = ok(
        r#"devicertl cc --arch virtual32 -O2 -fPIC -shared "$sources/queue.c" -o libone.so
        devicertl cc --arch virtual32 -O2 -fPIC -shared "$sources/queue.c" -o libtwo.so -fuse-ld=lld
        lazy ./steps libraries; count launch
        nm -D --defined-only libone.so libtwo.so | grep -c wrap || true"#,
    );
    assert_eq!(output, "20\n0\n");
}

#[test]
fn a_users_rust_library_links_beside_it_and_unwinds() {
    let output = ok(
        r#"echo '#[unsafe(no_mangle)] extern "C" fn catches() -> bool {
            std::panic::catch_unwind(|| std::panic::resume_unwind(Box::new(1))).is_err() }' > user.rs
        RUSTUP_HOME=${RUSTUP_HOME:-$CARGO_HOME/../.rustup} rustc --crate-type staticlib user.rs
        echo '_Bool catches(void); __attribute__((destructor)) void f(void) { if (!catches()) __builtin_trap(); }' > user.c
        devicertl cc --arch virtual32 -O1 sum.c user.c libuser.a -lm -o with-rust; lazy ./with-rust"#,
    );
    assert_eq!(output, crate::shell::SUM);
}

#[test]
fn only_a_kernel_with_an_unbounded_stack_gets_a_larger_one_by_any_route() {
    let output = ok(
        r#"stack() { DEVICERTL_ARCH=virtual32 LAZY_HARDWARE=0 lazy "$@"; grep stack "$log" || echo none; }
        devicertl cc --arch sm_90 -O2 "$sources/stack.c" --output=deep
        stack ./deep; stack ./deep recursion; stack ./deep alloca
        LIBOMPTARGET_STACK_SIZE=4096 stack ./deep recursion
        devicertl flags --arch sm_90 > flags
        "$LLVM/bin/clang" @flags -O2 -fPIC -shared "$sources/stack.c" -o libdeep.so
        cc ./libdeep.so -Wl,--allow-shlib-undefined -o from-library; stack ./from-library recursion
        DEVICERTL_ARCH=virtual32 LAZY_HARDWARE=700 lazy ./deep 2>&1 || echo failed"#,
    );
    let sizes = "none\nstack 16384\nstack 16384\nstack 4096\nstack 16384\n";
    assert!(output.starts_with(sizes), "{output}");
    assert_mentions(&output, &["at line 8, in main, used an address", "failed"]);
    assert!(!output.contains("omptarget"), "{output}");
}

#[test]
fn a_profile_counts_each_region_and_names_a_repeated_copy() {
    let shell = shell();
    let outcome = shell.run("devicertl profile -o one -- ./steps copy fork reduce fail");
    assert_eq!(outcome.code, Some(7));
    let table = std::fs::read_to_string(shell.path("one.txt")).unwrap();
    assert!(outcome.stderr.starts_with(&table), "{outcome:?}");
    let words = table.split_whitespace().collect::<Vec<_>>().join(" ");
    let row = "5 5 2 x 32 20.0 KiB 20.0 KiB target steps.c:22 copy_at_each_launch";
    let cause = "`values` (4.0 KiB) is copied to the device and back in 5 of 5 calls";
    assert_mentions(&words, &[row, cause, "20 20 2 x 32", "no times"]);

    let trace = std::fs::read(shell.path("one.json")).unwrap();
    let trace: serde_json::Value = serde_json::from_slice(&trace).unwrap();
    let events = trace["traceEvents"].as_array().unwrap().iter();
    let regions = events.filter(|it| it["name"].as_str().unwrap().starts_with("target"));
    assert_eq!(regions.count(), 25);
}

#[test]
fn each_rank_has_its_own_profile() {
    let shell = shell();
    let output = ok(
        r#"for rank in 0 1; do PMI_RANK=$rank devicertl profile -o each -- ./steps copy; done
        devicertl profile -o all -- bash -c 'PMI_RANK=0 ./steps copy & PMI_RANK=1 ./steps reduce; wait'
        echo each.* all.*"#,
    );
    let files = ["each", "all"].map(|it| format!("{it}.0.json {it}.0.txt {it}.1.json {it}.1.txt"));
    assert_eq!(output, files.join(" ") + "\n");
    shell.refuses("devicertl profile -- true", &["true recorded nothing"]);
    shell.refuses(
        "devicertl profile -o missing/x -- true",
        &["cannot write in missing"],
    );
}

#[test]
fn a_fortran_loops_private_array_is_not_copied_back() {
    let output =
        ok(r#"devicertl fc --arch virtual32 -Rpass=devicertl -c "$sources/private.f90" 2>&1"#);
    // The host's code and the device's each say so.
    let remarks = output.matches("dropped the copy back of a `private` array");
    assert_eq!(remarks.count(), 2, "{output}");
}
