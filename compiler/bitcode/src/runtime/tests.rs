//! Each finishing rule, on a few lines of IR.

use devicertl_llvm::Context;

use super::{Build, Copies, finish_runtime};
use crate::{Error, Rustc, Target};

const NVPTX: &str = "nvptx64-nvidia-cuda";
const AMDGPU: &str = "amdgcn-amd-amdhsa";

fn try_finish(triple: &str, build: Build, copies: Copies, ir: &str) -> Result<String, Error> {
    Rustc::find()?.load_llvm()?;
    let target = Target::for_triple(triple).unwrap();
    let module = Context::create().parse(ir.as_bytes())?;
    module.set_target(&target.machine()?);
    finish_runtime(
        &module,
        target,
        devicertl_abi::Release::DEFAULT,
        build,
        copies,
    )?;
    Ok(module.to_string())
}

fn finished(triple: &str, ir: &str) -> String {
    try_finish(triple, Build::Release, Copies::One, ir).unwrap()
}

fn per_file(ir: &str) -> String {
    try_finish(NVPTX, Build::Release, Copies::PerFile, ir).unwrap()
}

/// Whether one line has all of `parts`.
fn has(ir: &str, parts: &[&str]) -> bool {
    ir.lines()
        .any(|line| parts.iter().all(|part| line.contains(part)))
}

#[track_caller]
fn assert_has(ir: &str, parts: &[&str]) {
    assert!(has(ir, parts), "no line has {parts:?}:\n{ir}");
}

#[track_caller]
fn assert_lacks(ir: &str, part: &str) {
    assert!(!has(ir, &[part]), "a line has {part}:\n{ir}");
}

#[test]
fn a_shared_static_moves_to_team_memory_and_starts_undefined() {
    let ir = r#"@cell = internal global i32 0, section ".devicertl.shared"
        @__devicertl_dynamic_shared = external global i8
        define ptr @fixed() { ret ptr @cell }
        define ptr @dynamic() { ret ptr @__devicertl_dynamic_shared }"#;
    let ir = finished(AMDGPU, ir);
    assert_has(&ir, &["@cell = internal addrspace(3) global i32 undef"]);
    assert_has(
        &ir,
        &["@__devicertl_dynamic_shared = external addrspace(3) global [0 x i8]"],
    );
}

#[test]
fn a_scope_takes_the_vendors_name_and_is_inlined() {
    let ir = r#"define internal void @scoped(ptr %p) noinline section ".devicertl.scope.device" {
          fence release
          %old = atomicrmw or ptr %p, i32 1 monotonic
          ret void }
        define void @entry(ptr %p) { call void @scoped(ptr %p) noinline
          ret void }"#;
    for (triple, scope) in [
        (NVPTX, r#"syncscope("device")"#),
        (AMDGPU, r#"syncscope("agent")"#),
    ] {
        let ir = finished(triple, ir);
        assert_has(&ir, &["fence", scope]);
        assert_has(
            &ir,
            &[
                "atomicrmw",
                scope,
                "!noalias.addrspace",
                "!amdgpu.no.remote.memory",
            ],
        );
        assert_lacks(&ir, "@scoped");
    }
}

#[test]
fn entry_points_are_hidden_convergent_and_for_any_gpu() {
    let ir = r#"define void @entry(ptr noundef %f, ptr %unused) "target-cpu"="sm_70" "target-features"="+ptx70" {
          call void %f()
          ret void }"#;
    let ir = finished(NVPTX, ir);
    assert_has(&ir, &["define hidden void @entry"]);
    assert_has(&ir, &["Function Attrs:", "convergent"]);
    for gone in ["target-cpu", "target-features", "noundef", "readnone"] {
        assert_lacks(&ir, gone);
    }
}

#[test]
fn sections_on_functions_become_attributes() {
    let ir = r#"define void @barrier() section ".devicertl.aligned_barrier" { ret void }
        define void @small(ptr %p) section ".devicertl.inline" { store i8 1, ptr %p
          ret void }"#;
    let ir = finished(NVPTX, ir);
    assert_has(&ir, &[r#""llvm.assume"="ompx_aligned_barrier""#]);
    assert_has(&ir, &["Function Attrs:", "alwaysinline"]);
    assert_lacks(&ir, ".devicertl.");
    assert_lacks(&ir, "memory(argmem");
}

#[test]
fn only_cold_private_functions_stay_out_of_line() {
    let out_of_line = |attributes: &str| {
        let ir = format!(
            "define internal void @helper(ptr %p) {attributes} {{ store volatile i8 1, ptr %p
               ret void }}
             define void @entry(ptr %p) {{ call void @helper(ptr %p)
               ret void }}"
        );
        let ir = finished(NVPTX, &ir);
        assert_has(&ir, &["call", "@helper"]);
        has(&ir, &["noinline"])
    };
    assert!(out_of_line("noinline cold") && !out_of_line("noinline"));
}

#[test]
fn stand_ins_become_intrinsics_and_freezes() {
    let ir = "declare ptr @__devicertl_generic.llvm.amdgcn.implicitarg.ptr()
        declare i32 @__devicertl_freeze(i32)
        define ptr @arguments() { %p = call ptr @__devicertl_generic.llvm.amdgcn.implicitarg.ptr()
          ret ptr %p }
        define i32 @frozen(i32 %x) { %y = call i32 @__devicertl_freeze(i32 %x)
          ret i32 %y }";
    let ir = finished(AMDGPU, ir);
    assert_has(
        &ir,
        &["call", "ptr addrspace(4) @llvm.amdgcn.implicitarg.ptr()"],
    );
    assert_has(&ir, &["freeze i32"]);
}

#[test]
fn a_library_default_is_weak_or_gives_way_to_the_driver() {
    let ir = "define ptr @__devicertl_default_malloc(i64 %n) { ret ptr null }";
    assert_has(&finished(AMDGPU, ir), &["define weak hidden", "@malloc("]);
    assert_lacks(&finished(NVPTX, ir), "malloc");
}

#[test]
fn the_build_decides_the_debug_flag() {
    let ir = "@__devicertl_debug_build = external global i8
        define i8 @entry() { %flag = load i8, ptr @__devicertl_debug_build
          ret i8 %flag }";
    assert_has(&finished(NVPTX, ir), &["ret i8 0"]);
    assert_has(
        &try_finish(NVPTX, Build::Debug, Copies::One, ir).unwrap(),
        &["ret i8 1"],
    );
}

#[test]
fn only_the_archive_defines_what_a_program_has_once() {
    let ir = "@__devicertl_once_x = global i32 0
        define ptr @entry() { ret ptr @__devicertl_once_x }";
    assert_has(
        &finished(NVPTX, ir),
        &["@__devicertl_once_x = hidden addrspace(1) global i32 0"],
    );
    assert_has(
        &per_file(ir),
        &["@__devicertl_once_x = external hidden addrspace(1) global i32"],
    );
}

#[test]
fn the_host_and_the_compiler_find_their_variables() {
    let ir = finished(NVPTX, "@__devicertl_version = constant i8 1");
    assert_has(
        &ir,
        &["@__omp_rtl_device_environment = weak protected addrspace(4) global"],
    );
    assert_has(
        &ir,
        &["@__omp_rtl_debug_kind = weak hidden", "constant i32 0"],
    );
    assert_has(
        &ir,
        &[
            "@llvm.used",
            "@__omp_rtl_device_environment",
            "@__devicertl_version",
        ],
    );
}

#[test]
fn assumptions_about_null_go_and_others_stay() {
    let ir = "declare void @llvm.assume(i1)
        define i32 @entry(ptr %p) { %q = load volatile ptr, ptr %p
          %set = icmp ne ptr %q, null
          call void @llvm.assume(i1 %set)
          %n = load volatile i32, ptr %p
          %small = icmp ult i32 %n, 9
          call void @llvm.assume(i1 %small)
          ret i32 %n }";
    let ir = finished(NVPTX, ir);
    assert_lacks(&ir, "icmp ne ptr");
    assert_has(&ir, &["icmp ult i32"]);
}

#[test]
fn a_shuffle_callback_is_always_inlined() {
    let ir = "define void @entry(ptr %f, ptr %list) { call void %f(ptr %list, i16 0, i16 1, i16 0)
          ret void }";
    assert_has(&finished(NVPTX, ir), &["attributes #", "alwaysinline"]);
}

#[test]
fn a_regions_body_or_its_variables_are_concealed() {
    let ir = "define void @__kmpc_parallel_60(ptr %0, i32 %1, i32 %2, i32 %3, i32 %4, ptr %body, ptr %6, ptr %shared) {
          call void %body(ptr %shared)
          ret void }";
    assert_has(&finished(NVPTX, ir), &["ptrtoint ptr %shared"]);
    assert_has(&per_file(ir), &["freeze ptr %body"]);
}

#[test]
fn the_generic_marker_becomes_a_call_that_openmp_opt_knows() {
    let ir = "declare void @__devicertl_stay_generic()
        define void @entry() { call void @__devicertl_stay_generic()
          ret void }";
    assert_has(
        &finished(NVPTX, ir),
        &["call void @__kmpc_push_num_threads("],
    );
}

#[test]
fn an_undefined_symbol_is_refused_by_name() {
    let ir = "declare void @malloc()
        define void @entry() { call void @malloc()
          ret void }";
    assert_has(&finished(NVPTX, ir), &["declare", "@malloc"]);
    let refused = try_finish(AMDGPU, Build::Release, Copies::One, ir);
    assert!(matches!(refused, Err(Error::Undefined(_, name)) if name == "malloc"));
}
