//! Each primitive of the runtime's back ends becomes the instructions in `instructions.txt`.

use std::collections::{BTreeMap, BTreeSet};
use std::path::Path;

use devicertl_bitcode::{Rustc, Target, finish};
use devicertl_llvm::{Attribute, Context, Linkage, Module, Place, TargetMachine, Visibility};

const EXPECTED: &str = include_str!("instructions.txt");

/// What one GPU must make of one probe.
struct Expectation {
    probe: &'static str,
    gpus: Vec<&'static str>,
    most_instructions: usize,
    /// In this order, with others allowed between them.
    instructions: Vec<&'static str>,
}

fn expectations() -> Vec<Expectation> {
    let (mut all, mut probe) = (Vec::new(), "");
    let lines = EXPECTED.lines();
    for line in lines.filter(|line| !line.is_empty() && !line.starts_with('#')) {
        let Some((head, instructions)) = line.split_once(": ") else {
            probe = line;
            continue;
        };
        let mut gpus: Vec<_> = head.split_whitespace().collect();
        all.push(Expectation {
            probe,
            most_instructions: gpus.pop().unwrap().parse().expect(line),
            gpus,
            instructions: instructions.split("; ").collect(),
        });
    }
    all
}

fn words(instruction: &str) -> Vec<&str> {
    let words = instruction.split(|c: char| c.is_whitespace() || ",;".contains(c));
    words.filter(|word| !word.is_empty()).collect()
}

/// Whether `actual` has the opcode of `expected`, and all of its other words.
fn is_like(actual: &str, expected: &str) -> bool {
    let (actual, expected) = (words(actual), words(expected));
    actual.first() == expected.first() && expected.iter().all(|word| actual.contains(word))
}

/// The instructions of each exported function, in either vendor's assembly.
fn functions(assembly: &str) -> BTreeMap<&str, Vec<&str>> {
    let is_instruction = |line: &&str| line.starts_with(|c: char| c.is_lowercase() || c == '@');
    let read = |symbol| {
        let (name, rest) = str::split_once(symbol, '\n')?;
        let (body, _) = rest.split_once("\n.Lfunc_end").or(rest.split_once("\n}"))?;
        let indented = body.lines().filter_map(|line| line.strip_prefix('\t'));
        Some((name, indented.filter(is_instruction).collect()))
    };
    let symbols = assembly.split(".globl\t").skip(1);
    symbols.filter_map(read).collect()
}

fn finished_probes(target: &Target) -> Module {
    let rustc = Rustc::find().unwrap();
    rustc.load_llvm().unwrap();
    let manifest = Path::new(env!("CARGO_MANIFEST_DIR")).join("tests/probes/Cargo.toml");
    // The build script has compiled `core` there.
    let shared = Path::new(env!("CARGO_TARGET_TMPDIR")).with_file_name("devicertl-gpu");
    let bitcode = rustc.compile(target, &manifest, &[], &[], &shared).unwrap();
    let module = Context::create().parse(&bitcode).unwrap();
    finish(&module, target).unwrap();
    // As in the runtime library, the host may write the RPC client, and no primitive stays a call.
    let mut clients = module.globals();
    clients.retain(|variable| variable.name().ends_with("6CLIENT"));
    clients[0].set_linkage(
        Linkage::LLVMExternalLinkage,
        Visibility::LLVMHiddenVisibility,
    );
    for function in module
        .functions()
        .into_iter()
        .filter(|f| !f.is_declaration())
    {
        function.remove_attribute(Place::Function, "noinline");
        function.add_attribute(Place::Function, Attribute::Flag("alwaysinline"));
    }
    module
}

fn check(triple: &str, gpus: &[(&str, &str)]) {
    let probes = finished_probes(Target::for_triple(triple).unwrap());
    let mut faults = String::new();
    for &(gpu, features) in gpus {
        let machine = TargetMachine::new(triple, gpu, features, true).unwrap();
        let module = probes.clone();
        module.run_passes("default<O2>", Some(&machine)).unwrap();
        let assembly = machine.assembly(&module).unwrap();
        let mut expected = expectations();
        expected.retain(|it| it.gpus.contains(&gpu));
        for (probe, code) in functions(&assembly) {
            let holds = |it: &Expectation| {
                let mut rest = code.iter();
                code.len() <= it.most_instructions
                    && (it.instructions.iter()).all(|next| rest.any(|line| is_like(line, next)))
            };
            let at = expected.iter().position(|it| it.probe == probe);
            if !at.is_some_and(|at| holds(&expected.remove(at))) {
                faults += &format!("{probe} {gpu} {}: {}\n", code.len(), code.join("; "));
            }
        }
        faults.extend(expected.iter().map(|it| format!("{} is gone\n", it.probe)));
    }
    assert!(faults.is_empty(), "not as expected:\n{faults}");
}

#[test]
fn nvidia() {
    check(
        "nvptx64-nvidia-cuda",
        &[("sm_70", "+ptx70"), ("sm_90", "+ptx78")],
    );
}

#[test]
fn amd() {
    check(
        "amdgcn-amd-amdhsa",
        &[("gfx90a", ""), ("gfx942", ""), ("gfx1100", "")],
    );
}

#[test]
fn every_primitive_has_a_probe() {
    let sources = [
        (
            include_str!("../../../devicertl/src/arch/gpu.rs"),
            "pub trait Gpu {",
        ),
        (
            include_str!("../../../devicertl/src/arch/scope.rs"),
            "pub trait Scope {",
        ),
    ];
    let probes: BTreeSet<_> = expectations().iter().map(|it| it.probe).collect();
    for (source, start) in sources {
        let (_, rest) = source.split_once(start).unwrap();
        let (items, _) = rest.split_once("\n}").unwrap();
        for item in items.split(" fn ").skip(1) {
            let name = item.split(['(', '<']).next().unwrap();
            // These are written in terms of the others, and no target has its own.
            if ["print", "one_lane_at_a_time"].contains(&name) {
                continue;
            }
            let forms = ["", "_", "_x", "_team"].map(|suffix| format!("{name}{suffix}"));
            assert!(forms.iter().any(|form| probes.contains(&**form)), "{name}");
        }
    }
}
