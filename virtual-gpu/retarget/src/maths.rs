//! Answers the vendors' maths libraries and arithmetic intrinsics with the host's.

use devicertl_llvm::{Builder, Module, Opcode, TypeKind, Value};

use crate::formulas::{self, C_FUNCTIONS};
use crate::{Error, symbols};

/// The `double` functions of C's maths library. Each has a `float` twin that ends in `f`.
const C_MATHS: &str = "acos acosh asin asinh atan atan2 atanh cbrt ceil copysign cos cosh erf erfc \
    exp exp10 exp2 expm1 fabs fdim floor fma fmax fmin fmod frexp hypot ilogb j0 j1 jn ldexp lgamma \
    llrint llround log log10 log1p log2 logb lrint lround modf nan nearbyint nextafter pow remainder \
    remquo rint round roundeven scalbln scalbn sin sincos sinh sqrt tan tanh tgamma trunc y0 y1 yn";

/// The `double complex` functions that flang calls on AMD.
const C_COMPLEX: &str = "cabs carg ccos cexp clog conj cpow csin csqrt ctan ctanh";

/// What the host's back end may call on its own.
const C_MEMORY: [&str; 3] = ["memcpy", "memmove", "memset"];

const VENDOR_PREFIXES: [&str; 4] = ["__nv_", "__ocml_", "llvm.nvvm.", "llvm.amdgcn."];

fn is_c_maths(name: &str) -> bool {
    let mut names = C_MATHS.split(' ');
    names.any(|known| name == known || name.strip_suffix('f') == Some(known))
}

fn is_c_complex(name: &str) -> bool {
    C_COMPLEX.split(' ').any(|known| name == known)
}

/// Whether retargeted code may call this function of the host's C library.
fn host_defines(name: &str) -> bool {
    is_c_maths(name) || is_c_complex(name) || C_MEMORY.contains(&name)
}

/// Defines each of the vendors' functions that the host can stand in for.
pub fn map_to_host(module: &Module) -> Result<(), Error> {
    for function in symbols::definitions(module) {
        // The device's own `sin` may well call the vendor's, which now calls the host's.
        if host_defines(&function.name()) {
            function.set_name(&format!("{}.device", function.name()));
        }
    }
    for function in module
        .functions()
        .into_iter()
        .filter(|f| f.is_declaration())
    {
        let name = function.name();
        if let Some(types) = name.strip_prefix("llvm.fmuladd.") {
            // A GPU always fuses these.
            let fused = module.declare(&format!("llvm.fma.{types}"), function.value_type());
            function.replace_uses_with(fused);
        } else if let Some(name) = VENDOR_PREFIXES.iter().find_map(|p| name.strip_prefix(p)) {
            define(module, function, name)?;
        }
    }
    Ok(())
}

fn define(module: &Module, function: Value, name: &str) -> Result<(), Error> {
    let suffix = c_suffix(function);
    let stem = stem(name, suffix);
    // An instruction may differ from the C function of its name: AMD's `sin` takes turns.
    let is_instruction = name.contains('.') && !matches!(stem, "exp2" | "sqrt");
    let own_name = format!("{name}.host");
    let formula = formulas::find(name, function).or_else(|| formulas::find(stem, function));
    if let Some(formula) = formula {
        let text = fill_in(formula, function, &own_name, suffix.unwrap_or_default());
        module.link(module.context().parse(text.as_bytes())?)?;
    } else if let Some(suffix) = suffix.filter(|_| is_c_maths(stem) && !is_instruction) {
        let own = module.declare(&own_name, function.value_type());
        let (code, result) = (
            Builder::at_end(own.append_block("")),
            own.value_type().result(),
        );
        let value = code.call_named(
            module,
            &format!("{stem}{suffix}"),
            result,
            &own.parameters(),
        );
        code.finish_with(value);
    } else if is_c_complex(stem)
        && function
            .parameters()
            .iter()
            .all(|p| p.type_of().field(0).is_some())
    {
        define_complex(
            module,
            module.declare(&own_name, function.value_type()),
            stem,
        );
    }
    if let Some(own) = module.function(&own_name) {
        own.make_private();
        function.replace_uses_with(own);
        function.erase();
    }
    Ok(())
}

/// Defines `own` by C's function on `double complex`, which the host passes as two `double`s.
fn define_complex(module: &Module, own: Value, name: &str) {
    let (code, result) = (
        Builder::at_end(own.append_block("")),
        own.value_type().result(),
    );
    let double = module.context().double();
    let parts = own
        .parameters()
        .into_iter()
        .flat_map(|complex| [0, 1].map(|index| code.field(complex, index)));
    let parts: Vec<_> = parts
        .map(|part| code.convert(Opcode::LLVMFPExt, part, double))
        .collect();
    let value = match result.field(0) {
        None => code.convert(
            Opcode::LLVMFPTrunc,
            code.call_named(module, name, double, &parts),
            result,
        ),
        Some(real) => {
            let wide = code.call_named(
                module,
                name,
                module.context().structure(&[double; 2]),
                &parts,
            );
            (0..2).fold(result.undef(), |value, index| {
                code.with_field(
                    value,
                    index,
                    code.convert(Opcode::LLVMFPTrunc, code.field(wide, index), real),
                )
            })
        }
    };
    code.finish_with(value);
}

/// A module that defines `own_name`, with the signature of `function`, by `formula`.
fn fill_in(formula: &str, function: Value, own_name: &str, suffix: &str) -> String {
    let types: Vec<_> = function
        .parameters()
        .iter()
        .map(|p| p.type_of().to_string())
        .collect();
    let parameters: Vec<_> = types
        .iter()
        .zip('a'..)
        .map(|(of, name)| format!("{of} %{name}"))
        .collect();
    let result = function.value_type().result();
    let returned = if result.is_void() { "void" } else { "R %r" };
    let declarations = if formula.contains("F(") {
        C_FUNCTIONS
    } else {
        ""
    };
    let pi = if suffix.is_empty() {
        std::f64::consts::PI
    } else {
        std::f32::consts::PI.into()
    };
    let body = format!("{{ {formula}\n ret {returned} }} {declarations}")
        .replace("PI", &format!("{:#x}", pi.to_bits()))
        .replace('T', &types[0])
        .replace('P', &types[types.len() - 1])
        .replace('R', &result.to_string())
        .replace('F', suffix);
    format!(
        "define {result} @{own_name}({}) {body}",
        parameters.join(", ")
    )
}

/// How C names the functions on the type of the first real argument.
fn c_suffix(function: Value) -> Option<&'static str> {
    function
        .parameters()
        .iter()
        .find_map(|parameter| match parameter.type_of().kind() {
            TypeKind::LLVMFloatTypeKind => Some("f"),
            TypeKind::LLVMDoubleTypeKind => Some(""),
            _ => None,
        })
}

/// A function's name without its precision and type.
fn stem<'a>(name: &'a str, suffix: Option<&str>) -> &'a str {
    let name = name
        .trim_start_matches("fast_")
        .trim_start_matches("native_");
    let typed = ["_f32", "_f64", ".f32", ".f64", ".i32p", ".i64p"]
        .iter()
        .find_map(|of| name.split_once(of));
    match typed {
        Some((stem, _)) => stem,
        None => name
            .strip_suffix(suffix.unwrap_or_default())
            .unwrap_or(name),
    }
}
