//! Answers the vendors' maths libraries with the host's.

use devicertl_llvm::{IntPredicate, Module, Opcode, Type, TypeKind, Value, llvm};

use crate::ir::{self, Writer};

/// The `double` functions of C's maths library. Each has a `float` twin that ends in `f`.
const C_MATHS: &str = "acos acosh asin asinh atan atan2 atanh cbrt ceil copysign cos cosh erf erfc \
    exp exp10 exp2 expm1 fabs fdim floor fma fmax fmin fmod frexp hypot ilogb j0 j1 jn ldexp lgamma \
    llrint llround log log10 log1p log2 logb lrint lround modf nan nearbyint nextafter pow remainder \
    remquo rint round roundeven scalbln scalbn sin sincos sinh sqrt tan tanh tgamma trunc y0 y1 yn";

/// What the host's back end may call on its own.
const C_MEMORY: [&str; 3] = ["memcpy", "memmove", "memset"];

/// Integer functions of NVIDIA's library, and the LLVM intrinsics that do the same.
const INTEGER_FUNCTIONS: [(&str, &str); 8] = [
    ("__nv_min", "smin.i32"),
    ("__nv_max", "smax.i32"),
    ("__nv_umin", "umin.i32"),
    ("__nv_umax", "umax.i32"),
    ("__nv_llmin", "smin.i64"),
    ("__nv_llmax", "smax.i64"),
    ("__nv_ullmin", "umin.i64"),
    ("__nv_ullmax", "umax.i64"),
];

fn is_c_maths(name: &str) -> bool {
    C_MATHS
        .split(' ')
        .any(|known| name == known || name.strip_suffix('f') == Some(known))
}

/// Whether an image may leave this function for the host's C library to define.
pub fn host_defines(name: &str) -> bool {
    is_c_maths(name) || C_MEMORY.contains(&name)
}

/// Defines each function of libdevice and OCML that the host's library can stand in for.
pub fn map_to_host(module: &Module) {
    for function in ir::definitions(module) {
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
        } else if name.starts_with("__nv_") || name.starts_with("__ocml_") {
            let block = ir::add_block(function);
            let writer = Writer::at_end(block);
            match (Body {
                module,
                writer: &writer,
                function,
            })
            .compute(&name)
            {
                Some(result) => {
                    writer.ret(Some(result).filter(|_| !ir::is_void(ir::return_type(function))));
                    ir::hide(function);
                }
                None => llvm!(core::LLVMDeleteBasicBlock(block.0)),
            }
        }
    }
}

/// The body of a vendor's function, while it is written.
struct Body<'a> {
    module: &'a Module,
    writer: &'a Writer,
    function: Value,
}

impl Body<'_> {
    /// The function's result, if it is known.
    fn compute(&self, name: &str) -> Option<Value> {
        let (writer, result) = (self.writer, ir::return_type(self.function));
        let arguments = self.function.parameters();
        let &x = arguments.first()?;
        if let Some((_, intrinsic)) = INTEGER_FUNCTIONS.iter().find(|entry| entry.0 == name) {
            return Some(self.intrinsic(intrinsic, result, &arguments));
        }
        if matches!(name, "__nv_abs" | "__nv_llabs") {
            let wraps = result.context().int(1).zero();
            return Some(self.intrinsic(&format!("abs.{result}"), result, &[x, wraps]));
        }
        let real = arguments
            .iter()
            .map(|a| a.type_of())
            .find(|&of| suffix(of).is_some())?;
        let number = |value: f64| Value(llvm!(core::LLVMConstReal(real.0, value)));
        let c = |stem: &str, result: Type, with: &[Value]| {
            let name = format!("{stem}{}", suffix(real).unwrap_or_default());
            writer.call_named(self.module, &name, result, with)
        };
        let inverse = |of| writer.binary(Opcode::LLVMFDiv, number(1.0), of);
        let times_pi = || writer.binary(Opcode::LLVMFMul, x, number(std::f64::consts::PI));
        let is_class = |classes: u64| {
            let (context, bits) = (real.context(), self.module.size_of(real) * 8);
            let with = [x, context.int(32).constant(classes)];
            let found = self.intrinsic(&format!("is.fpclass.f{bits}"), context.int(1), &with);
            writer.cast(Opcode::LLVMZExt, found, result)
        };
        Some(match stem(name, real)? {
            // OCML's returns the sine.
            "sincos" if arguments.len() == 2 => {
                writer.store(c("cos", real, &[x]), arguments[1], 0);
                c("sin", real, &[x])
            }
            "powi" | "pown" => c(
                "pow",
                real,
                &[x, writer.cast(Opcode::LLVMSIToFP, arguments[1], real)],
            ),
            "rsqrt" => inverse(c("sqrt", real, &[x])),
            "rcbrt" => inverse(c("cbrt", real, &[x])),
            "rhypot" => inverse(c("hypot", real, &arguments)),
            "sinpi" => c("sin", real, &[times_pi()]),
            "cospi" => c("cos", real, &[times_pi()]),
            "fdivide" => writer.binary(Opcode::LLVMFDiv, x, arguments[1]),
            "isnan" | "isnand" => is_class(0x003),
            "isinf" | "isinfd" => is_class(0x204),
            "isfinite" | "isfinited" | "finite" => is_class(0x1f8),
            "signbit" | "signbitd" => {
                let sign = writer
                    .word
                    .constant(1 << (self.module.size_of(real) * 8 - 1));
                let set = writer.compare(IntPredicate::LLVMIntUGE, writer.widen(x), sign);
                writer.cast(Opcode::LLVMZExt, set, result)
            }
            stem if is_c_maths(stem) => c(stem, result, &arguments),
            _ => return None,
        })
    }

    fn intrinsic(&self, name: &str, result: Type, with: &[Value]) -> Value {
        self.writer
            .call_named(self.module, &format!("llvm.{name}"), result, with)
    }
}

/// How C names the functions of this type.
fn suffix(real: Type) -> Option<&'static str> {
    match real.kind() {
        TypeKind::LLVMFloatTypeKind => Some("f"),
        TypeKind::LLVMDoubleTypeKind => Some(""),
        _ => None,
    }
}

/// A function's name without its vendor, precision and type.
fn stem(name: &str, real: Type) -> Option<&str> {
    if let Some(name) = name.strip_prefix("__nv_") {
        return name.trim_start_matches("fast_").strip_suffix(suffix(real)?);
    }
    let (name, _type) = name.strip_prefix("__ocml_")?.rsplit_once('_')?;
    Some(name.trim_start_matches("native_"))
}
