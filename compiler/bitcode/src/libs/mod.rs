//! Turns the crate in `libs/` into members of the runtime's archive.
//!
//! A linker takes a member whole, and without optimisation it compiles all of it. So each source
//! file is a member, with its own copy of the private functions that it calls. Every definition is
//! weak, and gives way to the program's own.

mod pairs;
mod pointer_phis;

use std::collections::{BTreeMap, BTreeSet};
use std::fs;
use std::hash::{BuildHasher, BuildHasherDefault, DefaultHasher};
use std::path::Path;

use devicertl_llvm::{Attribute, Builder, Context, Linkage, Module, Place, Value, Visibility};

use crate::finish::redeclare;
use crate::{Error, Target, finish};

/// Starts the section of each exported symbol. The Rust module's path follows.
const MEMBER: &str = ".devicertl.member.devicertl_libs::";

/// What the libraries take from the runtime or the driver.
const IMPORTS: [&str; 7] = [
    "llvm.",
    "__devicertl_",
    "__kmpc_",
    "omp",
    "malloc",
    "free",
    "vprintf",
];

const PANIC: &str = "__devicertl_libs_panic";
const DESTRUCTOR: &str = "__devicertl_destroy_statics";

/// Members of an archive: their file names and their bitcode.
pub type Members = Vec<(String, Vec<u8>)>;

/// The members for `target`, from the bitcode that rustc wrote for the crate. They take seconds to
/// make, so they are kept under `target_dir` until that bitcode or these rules change.
pub fn libs_members(
    target: &Target,
    unoptimised: &[u8],
    target_dir: &Path,
) -> Result<Members, Error> {
    let rules = [
        include_str!("mod.rs"),
        include_str!("pairs.rs"),
        include_str!("pointer_phis.rs"),
        include_str!("../finish.rs"),
    ];
    let hasher = BuildHasherDefault::<DefaultHasher>::new();
    let key = hasher.hash_one((unoptimised, rules, format!("{target:?}")));
    let folder = target_dir.join(format!("libs-{}", target.name));
    // The index is written last, so that an interrupted build is not taken for a whole one.
    let index = folder.join(format!("{key:016x}"));
    if let Ok(names) = fs::read_to_string(&index) {
        let read = |name: &str| Ok((name.to_owned(), fs::read(folder.join(name))?));
        return names.lines().map(read).collect();
    }
    let members = make(target, unoptimised)?;
    _ = fs::remove_dir_all(&folder);
    fs::create_dir_all(&folder)?;
    for (name, bitcode) in &members {
        fs::write(folder.join(name), bitcode)?;
    }
    let names: Vec<_> = members.iter().map(|(name, _)| name.as_str()).collect();
    fs::write(index, names.join("\n"))?;
    Ok(members)
}

fn make(target: &Target, unoptimised: &[u8]) -> Result<Members, Error> {
    let module = Context::create().parse(unoptimised)?;
    pairs::wrap_all(&module, target)?;
    let mut exports = BTreeMap::<_, BTreeSet<_>>::new();
    for symbol in symbols(&module).filter(|it| !it.is_declaration()) {
        if let Some(path) = symbol.section().strip_prefix(MEMBER) {
            let name = format!("{}.bc", path.replace("::", "-"));
            exports.entry(name).or_default().insert(symbol.name());
            symbol.set_section("");
            symbol.set_linkage(
                Linkage::LLVMWeakAnyLinkage,
                Visibility::LLVMHiddenVisibility,
            );
        } else {
            symbol.make_private();
        }
    }
    drop_panic_messages(&module);
    finish(&module, target)?;
    module.context().discard_value_names();
    // With no target's costs: GPUs' thresholds for inlining are high, and every user's link would pay
    // for the copies.
    module.run_passes("thinlto-pre-link<O2>", None)?;
    keep_shared_code_out_of_line(&module);
    inline_stops(&module);
    pointer_phis::hide_offsets(&module);
    let member = |(name, exports)| Ok((name, extract(&module, &exports, target)?.bitcode()));
    exports.into_iter().map(member).collect()
}

fn symbols(module: &Module) -> impl Iterator<Item = Value> {
    module.functions().into_iter().chain(module.globals())
}

/// Sends each of `core`'s panics straight to the crate's own, so that no formatting code is kept.
fn drop_panic_messages(module: &Module) {
    let Some(panic) = module.function(PANIC) else {
        return;
    };
    let is_panic =
        |it: &Value| it.has_attribute(Place::Function, "noreturn") && it.name().contains("4core");
    for call in module
        .functions()
        .into_iter()
        .filter(is_panic)
        .flat_map(Value::calls)
    {
        Builder::before(call).call(panic, &[]);
        call.erase();
    }
}

/// What has not been inlined by now is large. rustc drops `#[inline(never)]` for AMD, whose linker
/// would copy it into each caller.
fn keep_shared_code_out_of_line(module: &Module) {
    for function in module.functions() {
        if function.is_private() && function.calls().len() > 1 {
            function.remove_attribute(Place::Function, "alwaysinline");
            function.add_attribute(Place::Function, Attribute::Flag("noinline"));
        }
    }
}

/// LLVM inlines nothing that ends a kernel, and the call would give a check a stack frame.
fn inline_stops(module: &Module) {
    for function in module.functions() {
        let is_exported = !function.is_declaration() && !function.is_private();
        if is_exported && function.has_attribute(Place::Function, "noreturn") {
            function.inline_always();
        }
    }
}

/// The part of `libs` that defines `exports`.
fn extract(libs: &Module, exports: &BTreeSet<String>, target: &Target) -> Result<Module, Error> {
    let member = libs.clone();
    for symbol in symbols(&member).filter(|it| !it.is_declaration() && !it.is_private()) {
        let name = symbol.name();
        if exports.contains(&name) {
            continue;
        } else if symbol.is_function() {
            symbol.set_name("");
            symbol.replace_uses_with(member.declare(&name, symbol.value_type()));
            symbol.erase();
        } else {
            let space = symbol.type_of().address_space().unwrap_or_default();
            redeclare(&member, symbol, symbol.value_type(), space);
        }
    }
    member.run_passes("globaldce", None)?;
    let is_known = |name: &String| {
        IMPORTS.iter().any(|start| name.starts_with(start))
            || name == "memcmp"
            || libs.function(name).is_some_and(|it| !it.is_declaration())
    };
    let declared = symbols(&member).filter(|it| it.is_declaration());
    if let Some(stray) = declared.map(Value::name).find(|name| !is_known(name)) {
        return Err(Error::Undefined(target.name.clone(), stray));
    }
    if exports.contains(DESTRUCTOR) {
        let space = target.address_spaces.compiler;
        let list = format!(
            "declare void @{DESTRUCTOR}()
             @llvm.global_dtors = appending addrspace({space}) global [1 x {{ i32, ptr, ptr }}]
               [{{ i32, ptr, ptr }} {{ i32 65535, ptr @{DESTRUCTOR}, ptr null }}]"
        );
        let bitcode = Context::create().parse(list.as_bytes())?.bitcode();
        member.link_portable(member.context().parse(&bitcode)?)?;
    }
    member.verify()?;
    Ok(member)
}
