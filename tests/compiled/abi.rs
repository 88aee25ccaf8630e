//! The `abi` crate says what clang really emits, for `kernels/abi.c`.
//!
//! A release that is newer than the installed one is checked on its IR in `recorded/`, which
//! `scripts/check-llvm` writes.

use std::path::PathBuf;
use std::process::Command;
use std::{env, fs};

use anyhow::{Context as _, Result};
use devicertl_abi::entry_points::*;
use devicertl_abi::environment::{Configuration, Ident, KernelEnvironment, Mode, Setting};
use devicertl_abi::host::KernelArguments;
use devicertl_abi::{Release, schedule, symbols};
use devicertl_llvm::{Context, Module, Opcode, Value};
use devicertl_toolchain::Llvm;

use crate::runtime::KERNELS;
use crate::tools::output_of;

fn record(release: Release, side: &str) -> PathBuf {
    format!("{KERNELS}/../recorded/llvm-{release}-{side}.ll").into()
}

/// Checks the IR of the `host` or the `device`, from each release.
fn for_each_release(side: &str, check: impl Fn(Module, Release) -> Result<()>) -> Result<()> {
    let llvm = Llvm::find()?;
    devicertl_llvm::load(&llvm.library())?;
    for release in Release::ALL.into_iter().filter(|&it| it >= llvm.release()) {
        let text = match release == llvm.release() {
            true => emitted(&llvm, side)?,
            false => fs::read(record(release, side))?,
        };
        println!("LLVM {release}");
        check(Context::create().parse(&text)?, release)?;
    }
    Ok(())
}

/// The IR of one side, before any pass has run.
fn emitted(llvm: &Llvm, side: &str) -> Result<Vec<u8>> {
    let mut clang = Command::new(llvm.tool("clang")?);
    clang.args(["-fopenmp", "--offload-arch=sm_90", "-nogpuinc", "-g1"]);
    clang.args(["-fopenmp-target-debug=3", "-fno-discard-value-names"]);
    clang.args(["-S", "-emit-llvm", "-Xclang", "-disable-llvm-passes"]);
    clang.args(["-fdebug-compilation-dir=.", "abi.c", "-o", "-"]);
    clang.arg(format!("--offload-{side}-only"));
    Ok(output_of(clang.current_dir(KERNELS))?.stdout)
}

/// The first call of a function whose name starts with `callee`, in one whose name has `caller`.
fn call(module: &Module, caller: &str, callee: &str) -> Result<Value> {
    let is_callee = |called: Value| called.name().starts_with(callee);
    let mut functions = module.functions();
    functions.retain(|function| function.name().contains(caller));
    let mut instructions = functions.into_iter().flat_map(Value::instructions);
    let found = instructions.find(|it| it.callee().is_some_and(is_callee));
    found.with_context(|| format!("{caller} does not call {callee}"))
}

fn number(call: Value, position: u32) -> Option<i64> {
    call.operand(position).as_int()
}

/// The name that clang gave the variable to which an argument points.
fn variable(call: Value, position: u32) -> String {
    call.operand(position).name()
}

fn environment(module: &Module, kernel: &str) -> Result<Value> {
    let is_it = |name: String| name.contains(kernel) && name.ends_with(KernelEnvironment::SUFFIX);
    let global = module.globals().into_iter().find(|it| is_it(it.name()));
    global
        .and_then(Value::initializer)
        .context("no environment")
}

fn setting(environment: Value, setting: Setting) -> Option<i64> {
    let configuration = environment.operand(KernelEnvironment::CONFIGURATION_FIELD);
    number(configuration, setting as u32)
}

#[test]
fn the_release_is_clangs() -> Result<()> {
    let llvm = Llvm::find()?;
    let mut clang = Command::new(llvm.tool("clang")?);
    let version = String::from_utf8(output_of(clang.arg("-dumpversion"))?.stdout)?;
    assert!(
        version.starts_with(&format!("{}.", llvm.release())),
        "{version}"
    );
    if env::var_os("DEVICERTL_TEST_RECORD").is_some() {
        for side in ["host", "device"] {
            let module = {
                devicertl_llvm::load(&llvm.library())?;
                Context::create().parse(&emitted(&llvm, side)?)?
            };
            fs::write(record(llvm.release(), side), for_older_readers(&module))?;
        }
    }
    Ok(())
}

/// The module's text, without the debug information and the attributes, whose syntax changes.
fn for_older_readers(module: &Module) -> String {
    module.strip_debug_info();
    let text = module.to_string();
    let is_kept = |line: &&str| !["attributes #", ";"].iter().any(|it| line.starts_with(it));
    text.split_inclusive('\n').filter(is_kept).collect()
}

#[test]
fn the_kernel_environment_has_its_layout() -> Result<()> {
    for_each_release("device", |module, release| {
        let (spmd, generic) = (
            environment(&module, "spmd")?,
            environment(&module, "generic")?,
        );
        let bytes = |value: Value| module.size_of(value.type_of()) as usize;
        let configuration = spmd.operand(KernelEnvironment::CONFIGURATION_FIELD);
        let shared = &configuration.operands()[..=Setting::ReductionRecordBytes as usize];
        let shared_bytes: usize = shared.iter().copied().map(bytes).sum();
        assert_eq!(shared_bytes.next_multiple_of(4), size_of::<Configuration>());
        let before_mode = &configuration.operands()[..Setting::Mode as usize];
        let mode_offset: usize = before_mode.iter().copied().map(bytes).sum();
        assert_eq!(mode_offset, KernelEnvironment::MODE_OFFSET);

        let reduce = call(&module, "spmd", teams_reduce::name(release))?;
        for (kernel, field, expected) in [
            (spmd, Setting::Mode, Some(Mode::SPMD.0.into())),
            (generic, Setting::Mode, Some(Mode::GENERIC.0.into())),
            (spmd, Setting::NeedsStateMachine, Some(0)),
            (generic, Setting::NeedsStateMachine, Some(1)),
            (spmd, Setting::MayNest, Some(1)),
            (spmd, Setting::MinThreads, Some(1)),
            (spmd, Setting::MaxThreads, Some(96)),
            (spmd, Setting::MinTeams, Some(11)),
            (spmd, Setting::MaxTeams, Some(11)),
            (spmd, Setting::ReductionRecordBytes, Some(24)),
        ] {
            assert_eq!(setting(kernel, field), expected, "{field:?}");
        }

        if release == Release::Llvm22 {
            let records = number(reduce, teams_reduce::RECORDS);
            assert_eq!(setting(spmd, Setting::ReductionRecords), records);
        } else {
            assert_eq!(configuration.operands().len(), shared.len());
            let init = call(&module, "spmd", static_init::FOR)?;
            let found = number(init, static_init::SCHEDULE);
            assert_eq!(found, Some(schedule::ROUND_THE_GRID.into()));
        }
        let parameters = call(&module, "spmd", TARGET_INIT)?
            .block()
            .function()
            .parameters();
        let position = release.launch_environment_position(parameters.len());
        assert_eq!(parameters[position].name(), "dyn_ptr");

        let ident = spmd.operand(KernelEnvironment::IDENT_FIELD).initializer();
        let ident = ident.context("no ident")?;
        assert_eq!(bytes(ident), size_of::<Ident>());
        let source = ident.operand(Ident::SOURCE_FIELD).initializer();
        assert!(source.context("no text")?.to_string().contains("abi.c;"));
        Ok(())
    })
}

#[test]
fn schedules_have_their_numbers() -> Result<()> {
    use schedule::*;
    const DISPATCH: &str = "__kmpc_dispatch_init_";
    for_each_release("device", |module, _| {
        let [int, unsigned, long, unsigned_long] = LOOP_TYPES;
        let mut modifiers = 0;
        for (function, prefix, suffix, expected) in [
            ("blocks", static_init::FOR, int, STATIC),
            ("chunks", static_init::FOR, unsigned, STATIC_CHUNKED),
            ("simd_chunks", static_init::FOR, long, SIMD_STATIC_CHUNKED),
            (
                "team_blocks",
                static_init::DISTRIBUTE,
                unsigned_long,
                DISTRIBUTE,
            ),
            (
                "team_chunks",
                static_init::DISTRIBUTE,
                int,
                DISTRIBUTE_CHUNKED,
            ),
            ("dynamic", DISPATCH, long, DYNAMIC),
            ("guided", DISPATCH, unsigned_long, GUIDED),
            ("runtime", DISPATCH, int, RUNTIME),
            ("automatic", DISPATCH, int, AUTO),
            ("ordered", DISPATCH, int, DYNAMIC + ORDERED),
            ("monotonic", DISPATCH, int, DYNAMIC),
        ] {
            let call = call(&module, function, prefix)?;
            assert_eq!(
                call.callee().map(Value::name),
                Some([prefix, suffix].concat())
            );
            let found = number(call, static_init::SCHEDULE).context(function)? as i32;
            assert_eq!(found & !MODIFIERS, expected, "{function}");
            modifiers |= found & MODIFIERS;
        }
        assert_eq!(modifiers, MODIFIERS);
        Ok(())
    })
}

#[test]
fn entry_points_take_their_arguments_where_stated() -> Result<()> {
    for_each_release("device", |module, release| {
        let init = call(&module, "chunks", static_init::FOR)?;
        assert_eq!(number(init, static_init::CHUNK), Some(7));
        for (position, name) in [
            (static_init::IS_LAST, ".omp.is_last"),
            (static_init::LOWER, ".omp.lb"),
            (static_init::UPPER, ".omp.ub"),
            (static_init::STRIDE, ".omp.stride"),
        ] {
            assert!(variable(init, position).starts_with(name), "{name}");
        }

        let region = call(&module, "generic", parallel::NAME)?;
        assert_eq!(number(region, parallel::CONDITION), Some(1));
        assert_eq!(number(region, parallel::NUM_THREADS), Some(13));
        assert_eq!(number(region, parallel::COUNT), Some(2));
        assert!(variable(region, parallel::BODY).ends_with("omp_outlined"));
        assert!(variable(region, parallel::WRAPPER).ends_with("wrapper"));
        assert!(variable(region, parallel::SHARED_VARIABLES).starts_with("captured_vars"));
        for (name, list) in [
            (parallel_reduce::NAME, parallel_reduce::LIST),
            (teams_reduce::name(release), teams_reduce::list(release)),
        ] {
            assert!(variable(call(&module, "spmd", name)?, list).contains("red_list"));
        }

        let start = call(&module, "generic", TARGET_INIT)?.users()[0];
        assert_eq!(number(start, 1), Some(RUN_BODY.into()));
        for name in [
            TARGET_DEINIT,
            ALLOC_SHARED,
            FREE_SHARED,
            GET_SHARED_VARIABLES,
            MASTER,
        ] {
            assert!(name.starts_with(PREFIX));
            call(&module, "generic", name)?;
        }
        call(&module, "spmd", HARDWARE_THREADS)?;
        call(
            &module,
            reduction_callbacks::SHUFFLE,
            reduction_callbacks::SHUFFLE_INT32,
        )?;
        for name in [
            reduction_callbacks::TO_RECORD,
            reduction_callbacks::FROM_RECORD,
        ] {
            assert!(
                module
                    .functions()
                    .iter()
                    .any(|it| it.name().starts_with(name))
            );
        }
        Ok(())
    })
}

#[test]
fn the_host_launches_as_stated() -> Result<()> {
    for_each_release("host", |module, release| {
        let launch = call(&module, "spmd", target_kernel::NAME)?;
        assert_eq!(number(launch, target_kernel::TEAMS), Some(11));
        assert!(variable(launch, target_kernel::REGION_ID).ends_with(".region_id"));
        let stored = |field: u32| {
            let mut places = launch.operand(target_kernel::ARGUMENTS).users().into_iter();
            let is_field = |it: &Value| it.opcode() == Some(Opcode::LLVMGetElementPtr);
            let place = places.find(|it| is_field(it) && number(*it, 2) == Some(field.into()));
            Some(place?.users().first()?.operand(0))
        };
        let text = |field| {
            stored(field)
                .map(|value| value.to_string())
                .unwrap_or_default()
        };
        let version = stored(target_kernel::field::VERSION).and_then(Value::as_int);
        assert_eq!(version, Some(KernelArguments::version_of(release).into()));
        assert!(text(target_kernel::field::TEAMS).contains("[i32 11, i32 0, i32 0]"));
        assert!(text(target_kernel::field::THREADS).contains("[i32 96, i32 0, i32 0]"));
        assert_eq!(number(launch, target_kernel::THREADS), Some(96));
        assert!(text(target_kernel::field::TRIP_COUNT).contains("i64"));

        for fork in [host::FORK_TEAMS, host::FORK_CALL] {
            assert!(
                call(&module, "spmd", fork)?
                    .operand(host::FORK_BODY)
                    .is_function()
            );
        }
        call(&module, "spmd", host::REDUCE)?;
        call(&module, "spmd", host::PUSH_NUM)?;
        call(&module, "generic", host::PUSH_NUM_THREADS)?;
        Ok(())
    })
}

#[test]
fn clang_defines_the_settings() -> Result<()> {
    for_each_release("device", |module, _| {
        let [debug, others @ ..] = symbols::COMPILER_SETTINGS.map(|name| {
            let setting = module.global(name);
            setting.and_then(|setting| setting.initializer()?.as_int())
        });
        assert_eq!((debug, others), (Some(3), [Some(0); 4]));
        Ok(())
    })
}
