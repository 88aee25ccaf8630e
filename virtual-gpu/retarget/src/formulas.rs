//! The vendors' functions that C's library lacks, as LLVM IR.
//!
//! A formula takes `%a`, `%b` and `%c`, and gives `%r`. `T` is the type of the first argument,
//! `P` that of the last, and `R` that of the result. `F` is `f` for `float`, as in C's names.

use devicertl_llvm::Value;

/// What formulas may call, beyond LLVM's intrinsics.
pub const C_FUNCTIONS: &str = "declare T @cbrtF(T) declare T @hypotF(T, T) declare T @erfcF(T)";

/// The formula for `function`, whose name without its vendor's prefix is `name`.
pub fn find(name: &str, function: Value) -> Option<&'static str> {
    let formula = || {
        real(name, function.parameters().len())
            .or(integer(name))
            .or(conversion(name))
    };
    function.parameters().first().and_then(|_| formula())
}

fn real(name: &str, arguments: usize) -> Option<&'static str> {
    Some(match (name, arguments) {
        ("sincos", 2) => "%x = call T @llvm.cos(T %a) store T %x, P %b %r = call T @llvm.sin(T %a)",
        ("sincospi", 2) => {
            "%x = fmul T %a, PI %y = call T @llvm.cos(T %x) store T %y, P %b %r = call T @llvm.sin(T %x)"
        }
        ("sincospi", 3) => {
            "%x = fmul T %a, PI %y = call T @llvm.sin(T %x) store T %y, P %b
             %z = call T @llvm.cos(T %x) store T %z, P %c"
        }
        ("sinpi", _) => "%x = fmul T %a, PI %r = call T @llvm.sin(T %x)",
        ("cospi", _) => "%x = fmul T %a, PI %r = call T @llvm.cos(T %x)",
        ("powi" | "pown", _) => "%x = sitofp P %b to T %r = call T @llvm.pow(T %a, T %x)",
        ("rsqrt" | "rsq" | "frsqrt_rn", _) => "%x = call T @llvm.sqrt(T %a) %r = fdiv T 1.0, %x",
        ("rcbrt", _) => "%x = call T @cbrtF(T %a) %r = fdiv T 1.0, %x",
        ("rhypot", _) => "%x = call T @hypotF(T %a, T %b) %r = fdiv T 1.0, %x",
        ("norm3d" | "len3", _) => "%x = call T @hypotF(T %a, T %b) %r = call T @hypotF(T %x, T %c)",
        ("normcdf" | "ncdf", _) => {
            "%x = call T @llvm.sqrt(T 0.5) %y = fmul T %a, %x %z = fneg T %y
             %w = call T @erfcF(T %z) %r = fmul T %w, 0.5"
        }
        // AMD's instruction, unlike its library's function, takes the logarithm to base 2.
        ("log.f32", _) => "%r = call T @llvm.log2(T %a)",
        ("rcp" | "frcp_rn" | "drcp_rn", _) => "%r = fdiv T 1.0, %a",
        ("fadd_rn" | "dadd_rn" | "add_rte", _) => "%r = fadd T %a, %b",
        ("fsub_rn" | "dsub_rn" | "sub_rte", _) => "%r = fsub T %a, %b",
        ("fmul_rn" | "dmul_rn" | "mul_rte", _) => "%r = fmul T %a, %b",
        ("fdivide" | "fdiv_rn" | "ddiv_rn" | "div_rte", _) => "%r = fdiv T %a, %b",
        ("fsqrt_rn" | "dsqrt_rn" | "sqrt_rte", _) => "%r = call T @llvm.sqrt(T %a)",
        ("fmaf_rn" | "fma_rn" | "fma_rte", _) => "%r = call T @llvm.fma(T %a, T %b, T %c)",
        ("saturate", _) => {
            "%x = call T @llvm.maxnum(T %a, T 0.0) %r = call T @llvm.minnum(T %x, T 1.0)"
        }
        ("isnan" | "isnand", _) => "%x = fcmp uno T %a, 0.0 %r = zext i1 %x to R",
        ("isinf" | "isinfd", _) => {
            "%x = call i1 @llvm.is.fpclass(T %a, i32 516) %r = zext i1 %x to R"
        }
        ("isfinite" | "isfinited" | "finite", _) => {
            "%x = call i1 @llvm.is.fpclass(T %a, i32 504) %r = zext i1 %x to R"
        }
        ("signbit" | "signbitd", _) => {
            "%x = call T @llvm.copysign(T 1.0, T %a) %y = fcmp olt T %x, 0.0 %r = zext i1 %y to R"
        }
        _ => return None,
    })
}

fn integer(name: &str) -> Option<&'static str> {
    Some(match name {
        "abs" | "llabs" => "%r = call T @llvm.abs(T %a, i1 false)",
        "min" | "llmin" => "%r = call T @llvm.smin(T %a, T %b)",
        "max" | "llmax" => "%r = call T @llvm.smax(T %a, T %b)",
        "umin" | "ullmin" => "%r = call T @llvm.umin(T %a, T %b)",
        "umax" | "ullmax" => "%r = call T @llvm.umax(T %a, T %b)",
        "brev" | "brevll" => "%r = call T @llvm.bitreverse(T %a)",
        "popc" => "%r = call T @llvm.ctpop(T %a)",
        "popcll" => "%x = call T @llvm.ctpop(T %a) %r = trunc T %x to R",
        "clz" => "%r = call T @llvm.ctlz(T %a, i1 false)",
        "clzll" => "%x = call T @llvm.ctlz(T %a, i1 false) %r = trunc T %x to R",
        "ffs" | "ffsll" => {
            "%x = call T @llvm.cttz(T %a, i1 false) %y = trunc T %x to i8 %z = zext i8 %y to R
             %w = add R %z, 1 %none = icmp eq T %a, 0 %r = select i1 %none, R 0, R %w"
        }
        "mulhi" => {
            "%x = sext T %a to i64 %y = sext T %b to i64 %z = mul i64 %x, %y
             %w = lshr i64 %z, 32 %r = trunc i64 %w to T"
        }
        "umulhi" => "%r = call T @llvm.umul.fix(T %a, T %b, i32 32)",
        "umul64hi" => "%r = call T @llvm.umul.fix(T %a, T %b, i32 64)",
        "match.all.sync" => {
            "%same = call i32 @llvm.nvvm.match.any.sync.P(i32 %a, P %b)
             %all = call i32 @llvm.nvvm.vote.ballot.sync(i32 %a, i1 true)
             %alike = icmp eq i32 %same, %all %mask = select i1 %alike, i32 %a, i32 0
             %x = insertvalue R poison, i32 %mask, 0 %r = insertvalue R %x, i1 %alike, 1"
        }
        _ => return None,
    })
}

fn conversion(name: &str) -> Option<&'static str> {
    Some(match name {
        "float_as_int" | "float_as_uint" | "int_as_float" | "uint_as_float" | "double_as_longlong"
        | "longlong_as_double" => "%r = bitcast T %a to R",
        "double2loint" => "%x = bitcast T %a to <2 x R> %r = extractelement <2 x R> %x, i32 0",
        "double2hiint" => "%x = bitcast T %a to <2 x R> %r = extractelement <2 x R> %x, i32 1",
        "hiloint2double" => {
            "%x = insertelement <2 x T> poison, T %b, i32 0 %y = insertelement <2 x T> %x, T %a, i32 1
             %r = bitcast <2 x T> %y to R"
        }
        "double2float_rn" => "%r = fptrunc T %a to R",
        "int2float_rn" | "int2double_rn" | "ll2float_rn" | "ll2double_rn" => "%r = sitofp T %a to R",
        "uint2float_rn" | "uint2double_rn" | "ull2float_rn" | "ull2double_rn" => "%r = uitofp T %a to R",
        _ => match name.strip_prefix("float2").or(name.strip_prefix("double2"))? {
            "int_rz" | "ll_rz" => "%r = call R @llvm.fptosi.sat(T %a)",
            "uint_rz" | "ull_rz" => "%r = call R @llvm.fptoui.sat(T %a)",
            "int_rn" | "ll_rn" => "%x = call T @llvm.rint(T %a) %r = call R @llvm.fptosi.sat(T %x)",
            "int_rd" | "ll_rd" => "%x = call T @llvm.floor(T %a) %r = call R @llvm.fptosi.sat(T %x)",
            "int_ru" | "ll_ru" => "%x = call T @llvm.ceil(T %a) %r = call R @llvm.fptosi.sat(T %x)",
            _ => return None,
        },
    })
}
