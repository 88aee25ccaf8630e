//! What each vendor intrinsic means to the simulator, and the refusal of all others.

use std::collections::BTreeMap;

use devicertl_llvm::{Linkage, Module, Opcode, Value};
use devicertl_virtual_abi::Op;

use crate::{Error, check, symbols};

/// How the names of the vendors' intrinsics and library functions start.
const VENDORS: [&str; 6] = [
    "llvm.nvvm.",
    "llvm.amdgcn.",
    "llvm.read_register",
    "__nv_",
    "__ocml_",
    "__ockl_",
];

/// What stands in for a call.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Meaning {
    /// An operation, on a constant if there is one and then the call's arguments.
    Simulated(Op, Option<u64>),
    /// A fence for the whole system.
    Fence,
    /// A hint that changes no result. It gives its argument back, if it gives anything.
    Hint,
}

use Meaning::{Fence, Hint, Simulated};

const fn op(op: Op) -> Option<Meaning> {
    Some(Simulated(op, None))
}

const fn op_with(op: Op, constant: u64) -> Option<Meaning> {
    Some(Simulated(op, Some(constant)))
}

/// The meaning of `instruction`, if it is a call of something that only a GPU has.
pub fn meaning(instruction: Value) -> Option<Meaning> {
    let (callee, result) = (instruction.callee()?, instruction.type_of());
    let meaning = match callee.assembly_text() {
        // Empty assembly only holds the optimiser back, which has already run.
        Some(text) if text.trim().is_empty() => {
            let types: Vec<_> = instruction
                .arguments()
                .iter()
                .map(|a| a.type_of())
                .collect();
            return (result.is_void() || types == [result]).then_some(Hint);
        }
        Some(text) => of_assembly(&text)?,
        None if callee.is_function() && callee.is_declaration() => of_function(&callee.name())?,
        None => return None,
    };
    let scalars = instruction
        .arguments()
        .into_iter()
        .all(|a| a.type_of().fits_a_word());
    (scalars && (result.is_void() || result.fits_a_word())).then_some(meaning)
}

fn of_function(name: &str) -> Option<Meaning> {
    if let Some(name) = name.strip_prefix("llvm.nvvm.") {
        return of_nvidia(name);
    }
    if let Some(name) = name.strip_prefix("llvm.amdgcn.") {
        return of_amd(name);
    }
    match name {
        "llvm.trap" | "llvm.debugtrap" | "llvm.ubsantrap" => op(Op::Trap),
        "llvm.readcyclecounter" | "llvm.readsteadycounter" => op(Op::Clock),
        "vprintf" => op(Op::Print),
        "malloc" => op(Op::Allocate),
        "free" => op(Op::Free),
        _ => check::op_named(name).and_then(op),
    }
}

fn of_nvidia(name: &str) -> Option<Meaning> {
    if let Some(register) = name.strip_prefix("read.ptx.sreg.") {
        return of_special_register(register);
    }
    match name
        .trim_end_matches(".i32")
        .trim_end_matches(".i64")
        .trim_end_matches(".f32")
    {
        "barrier.cta.sync.all" => op(Op::Barrier),
        "barrier.cta.sync.aligned.all" => op(Op::AlignedBarrier),
        "barrier.cta.sync.count" | "barrier.cta.sync.aligned.count" => op(Op::CountedBarrier),
        "barrier.cta.red.popc.aligned.all" => op(Op::BarrierCount),
        "barrier.cta.red.and.aligned.all" => op(Op::BarrierAll),
        "barrier.cta.red.or.aligned.all" => op(Op::BarrierAny),
        "bar.warp.sync" => op(Op::SyncWarp),
        "activemask" => op(Op::ActiveMask),
        "shfl.sync.idx" => op(Op::ShuffleIndex),
        "shfl.sync.up" => op(Op::ShuffleUp),
        "shfl.sync.down" => op(Op::ShuffleDown),
        "shfl.sync.bfly" => op(Op::ShuffleButterfly),
        "vote.ballot.sync" => op(Op::Ballot),
        "vote.all.sync" => op(Op::VoteAll),
        "vote.any.sync" => op(Op::VoteAny),
        "vote.uni.sync" => op(Op::VoteAlike),
        "match.any.sync" => op(Op::MatchAny),
        "isspacep.shared" => op(Op::IsShared),
        "isspacep.local" => op(Op::IsPrivate),
        "isspacep.global" => op(Op::IsGlobal),
        "nanosleep" => op(Op::Sleep),
        "exit" => op(Op::Exit),
        "membar.cta" | "membar.gl" | "membar.sys" => Some(Fence),
        _ => None,
    }
}

fn of_special_register(name: &str) -> Option<Meaning> {
    match name.split_once(['.', '_']).unwrap_or((name, "")) {
        ("tid", name) => op_with(Op::ThreadId, axis(name)?),
        ("ntid", name) => op_with(Op::TeamSize, axis(name)?),
        ("ctaid", name) => op_with(Op::TeamId, axis(name)?),
        ("nctaid", name) => op_with(Op::GridSize, axis(name)?),
        ("laneid", "") => op(Op::LaneId),
        ("warpid", "") => op(Op::WarpId),
        ("warpsize", "") => op(Op::Width),
        ("smid", "") => op(Op::Multiprocessor),
        ("nsmid", "") => op(Op::Multiprocessors),
        ("gridid", "") => op(Op::LaunchId),
        ("lanemask", "lt") => op_with(Op::LaneMask, 0b001),
        ("lanemask", "eq") => op_with(Op::LaneMask, 0b010),
        ("lanemask", "le") => op_with(Op::LaneMask, 0b011),
        ("lanemask", "gt") => op_with(Op::LaneMask, 0b100),
        ("lanemask", "ge") => op_with(Op::LaneMask, 0b110),
        ("dynamic", "smem_size") => op(Op::DynamicSharedBytes),
        ("clock" | "clock64", "") | ("globaltimer", "" | "lo") => op(Op::Clock),
        _ => None,
    }
}

fn of_amd(name: &str) -> Option<Meaning> {
    match name.rsplit_once('.').unwrap_or_default() {
        ("workitem.id", name) => op_with(Op::ThreadId, axis(name)?),
        ("workgroup.id", name) => op_with(Op::TeamId, axis(name)?),
        ("mbcnt", "lo") => op_with(Op::CountLanesBelow, 0),
        ("mbcnt", "hi") => op_with(Op::CountLanesBelow, 32),
        ("ballot", _) => op_with(Op::Ballot, u64::MAX),
        ("readlane", _) => op(Op::ReadLane),
        ("readfirstlane", _) => op(Op::ReadFirstLane),
        _ => match name {
            "wavefrontsize" => op(Op::Width),
            "dispatch.id" => op(Op::LaunchId),
            "dispatch.ptr" => op(Op::DispatchPacket),
            "implicitarg.ptr" => op(Op::ImplicitArguments),
            "is.shared" => op(Op::IsShared),
            "is.private" => op(Op::IsPrivate),
            "ds.bpermute" => op(Op::Permute),
            "s.barrier" => op_with(Op::Barrier, 0),
            "wave.barrier" => op(Op::Turn),
            // The virtual GPU's host polls, so nothing sends it an interrupt.
            "s.sleep" | "s.sendmsg" => op(Op::Sleep),
            "s.memtime" | "s.memrealtime" => op(Op::Clock),
            "endpgm" => op(Op::Exit),
            "s.waitcnt" | "s.setprio" | "s.nop" | "sched.barrier" => Some(Hint),
            _ => None,
        },
    }
}

fn axis(name: &str) -> Option<u64> {
    ["x", "y", "z"]
        .iter()
        .position(|&axis| axis == name)
        .map(|index| index as u64)
}

/// Single PTX instructions that sleep or read a special register.
fn of_assembly(text: &str) -> Option<Meaning> {
    let instruction = text.trim().trim_end_matches(';');
    let words = instruction
        .split([' ', '\t', ','])
        .filter(|word| !word.is_empty());
    match words.collect::<Vec<_>>()[..] {
        ["nanosleep.u32", _] => op(Op::Sleep),
        ["activemask.b32", "$0"] => op(Op::ActiveMask),
        [
            "mov.u32" | "mov.b32" | "mov.u64" | "mov.b64",
            "$0",
            register,
        ] => of_special_register(register.strip_prefix('%')?),
        _ => None,
    }
}

/// Fails with everything in the module that neither the simulator nor the host supplies.
pub fn refuse_the_unknown(module: &Module) -> Result<(), Error> {
    let mut unknown = BTreeMap::new();
    for instruction in symbols::definitions(module)
        .into_iter()
        .flat_map(Value::instructions)
    {
        if let Some(what) = not_modelled(instruction) {
            unknown.entry(what).or_insert_with(|| place_of(instruction));
        }
    }
    let assembly = module.assembly();
    if !assembly.trim().is_empty() {
        unknown.insert(
            format!("the assembly `{}`", assembly.trim()),
            "outside any function".into(),
        );
    }
    let lines = unknown
        .iter()
        .map(|(what, place)| format!("{what}, {place}"));
    match unknown.is_empty() {
        true => Ok(()),
        false => Err(Error::NotModelled(lines.collect())),
    }
}

/// Fails with every symbol that a real GPU would lack. The host's function of the same name is no
/// substitute: it may take its arguments in another way, and it would hide the error.
pub fn refuse_the_undefined(module: &Module) -> Result<(), Error> {
    let symbols = module.functions().into_iter().chain(module.globals());
    let undefined: Vec<_> = symbols.filter_map(undefined_use).collect();
    match undefined.is_empty() {
        true => Ok(()),
        false => Err(Error::Undefined(undefined)),
    }
}

fn not_modelled(instruction: Value) -> Option<String> {
    if instruction.opcode() == Some(Opcode::LLVMIntToPtr) {
        // AMD's pointers to shared and private memory have 32 bits; here they have 64.
        let is_narrow = instruction.operand(0).type_of() != instruction.context().int(64);
        let space = instruction.type_of().address_space()?;
        return (is_narrow && space != 0)
            .then(|| format!("a 32-bit address in address space {space}"));
    }
    let callee = instruction
        .callee()
        .filter(|_| meaning(instruction).is_none())?;
    if let Some(text) = callee.assembly_text() {
        return Some(format!("the inline assembly `{}`", text.trim()));
    }
    let name = callee.name();

    let is_vendors = VENDORS.iter().any(|prefix| name.starts_with(prefix));
    (is_vendors && callee.is_function() && callee.is_declaration()).then_some(name)
}

fn undefined_use(symbol: Value) -> Option<String> {
    let name = symbol.name();
    let is_supplied =
        name.starts_with("llvm.") || VENDORS.iter().any(|prefix| name.starts_with(prefix));
    if !symbol.is_declaration() || is_supplied {
        return None;
    }
    if symbol.linkage() == Linkage::LLVMExternalWeakLinkage {
        // Else the host program's symbol of that name would be found.
        symbol.replace_uses_with(symbol.type_of().zero());
    }
    let user = symbol
        .users()
        .into_iter()
        .find(|&user| meaning(user).is_none())?;
    Some(match user.opcode() {
        Some(_) => format!("{name}, used {}", place_of(user)),
        None => name,
    })
}

/// Where an instruction is, for a message.
fn place_of(instruction: Value) -> String {
    let function = instruction.block().function().name();
    match instruction.source_line() {
        None => format!("in {function}"),
        Some((file, line)) => format!("in {function} at {file}:{line}"),
    }
}
