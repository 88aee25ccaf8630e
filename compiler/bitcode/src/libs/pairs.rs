//! Wrappers that pass complex numbers and `div_t` as clang and flang do, which rustc cannot.
//!
//! `libs/` names such a function `__devicertl_pairs.NAME:RESULT:ARGUMENT…`, with Rust's types. It
//! takes pairs by reference, and writes its result through a first argument.

use std::fmt::Write;

use devicertl_abi::symbols::FLANG_COMPLEX_PREFIX;
use devicertl_llvm::Module;

use crate::{Error, Target};

const MARK: &str = "__devicertl_pairs.";

/// A scalar, or a pair of them, by LLVM's name for the scalar.
#[derive(Clone, Copy)]
struct Kind {
    scalar: &'static str,
    is_pair: bool,
}

impl Kind {
    fn of(rust: &str) -> Self {
        let (scalar, is_pair) = match rust.trim_start_matches(['&', ' ']) {
            "f32" => ("float", false),
            "f64" => ("double", false),
            "i32" => ("i32", false),
            "i64" => ("i64", false),
            "Complex32" => ("float", true),
            "Complex64" => ("double", true),
            "[i32; 2]" => ("i32", true),
            "[i64; 2]" => ("i64", true),
            other => panic!("a function in `pairs!` has the unknown type {other}"),
        };
        Self { scalar, is_pair }
    }

    fn bytes(self) -> u32 {
        if matches!(self.scalar, "float" | "i32") {
            4
        } else {
            8
        }
    }

    /// The type of the value, where one is passed or returned whole.
    fn whole(self, convention: Convention) -> String {
        match (self.is_pair, convention, self.bytes()) {
            (false, ..) => self.scalar.into(),
            (true, Convention::Registers, 4) => "[2 x i32]".into(),
            (true, Convention::FlangRegisters, 4) => "[2 x float]".into(),
            _ => format!("{{ {0}, {0} }}", self.scalar),
        }
    }
}

#[derive(Clone, Copy, PartialEq)]
enum Convention {
    /// clang's, where the target passes structures as `byval` pointers.
    Memory,
    /// clang's elsewhere: 8 bytes are packed into words, and 16 are passed as two scalars.
    Registers,
    /// flang's, where clang's is [`Self::Registers`]: the same, but two floats stay floats.
    FlangRegisters,
    /// What `devicertl fc` gives flang's code elsewhere: a pair is one value.
    Tuples,
}

/// Defines each marked function's C name, and the name that the pass gives flang's calls of it.
pub fn wrap_all(module: &Module, target: &Target) -> Result<(), Error> {
    let (clang, flang) = match target.passes_structures_in_memory {
        true => (Convention::Memory, Convention::Tuples),
        false => (Convention::Registers, Convention::FlangRegisters),
    };
    let (mut text, mut wrapped) = (String::new(), Vec::new());
    for function in module.functions() {
        let marked = function.name();
        let Some(signature) = marked.strip_prefix(MARK) else {
            continue;
        };
        let (name, types) = signature.split_once(':').unwrap_or_default();
        let kinds: Vec<_> = types.split(':').map(Kind::of).collect();
        let (inner, section) = (format!("__devicertl_{name}"), function.section());
        function.set_name(&inner);
        function.set_section("");
        wrapped.push(function);

        let parameter = |kind: &Kind| if kind.is_pair { "ptr" } else { kind.scalar };
        let parameters: Vec<_> = kinds[1..].iter().map(parameter).collect();
        _ = writeln!(
            text,
            "declare void @{inner}(ptr, {})",
            parameters.join(", ")
        );
        let mut define =
            |name: &str, convention| text += &wrapper(name, &inner, &section, &kinds, convention);
        if name.starts_with("_Fortran") {
            define(name, flang);
        } else {
            define(name, clang);
            if !kinds[0].scalar.starts_with('i') {
                define(&format!("{FLANG_COMPLEX_PREFIX}{name}"), flang);
            }
        }
    }
    module.link_portable(module.context().parse(text.as_bytes())?)?;
    wrapped
        .into_iter()
        .for_each(|function| function.inline_always());
    Ok(())
}

/// `kinds` has the result, and then the arguments.
fn wrapper(
    name: &str,
    inner: &str,
    section: &str,
    kinds: &[Kind],
    convention: Convention,
) -> String {
    let room = |name: &str| {
        format!(
            "%{name}.stack = alloca [2 x double], align 8, addrspace(5)
             %{name} = addrspacecast ptr addrspace(5) %{name}.stack to ptr\n"
        )
    };
    let (mut parameters, mut body, mut arguments) = (Vec::new(), room("result"), String::new());
    for (kind, a) in kinds[1..].iter().zip('a'..) {
        let (scalar, whole) = (kind.scalar, kind.whole(convention));
        if !kind.is_pair {
            parameters.push(format!("{scalar} %{a}"));
        } else if convention == Convention::Memory {
            parameters.push(format!("ptr byval({whole}) align {} %{a}", kind.bytes()));
        } else if convention != Convention::Tuples && kind.bytes() == 8 {
            parameters.push(format!("{scalar} %{a}.re, {scalar} %{a}.im"));
            body += &room(&a.to_string());
            _ = writeln!(
                body,
                "%{a}.second = getelementptr {scalar}, ptr %{a}, i32 1
                 store {scalar} %{a}.re, ptr %{a}
                 store {scalar} %{a}.im, ptr %{a}.second"
            );
        } else {
            parameters.push(format!("{whole} %{a}.value"));
            body += &room(&a.to_string());
            _ = writeln!(body, "store {whole} %{a}.value, ptr %{a}");
        }
        _ = write!(
            arguments,
            ", {} %{a}",
            if kind.is_pair { "ptr" } else { scalar }
        );
    }
    let (result, parameters) = (kinds[0].whole(convention), parameters.join(", "));
    format!(
        "define {result} @{name}({parameters}) nounwind section \"{section}\" {{
           {body}
           call void @{inner}(ptr %result{arguments})
           %value = load {result}, ptr %result
           ret {result} %value
         }}\n"
    )
}
