//! Calls of the C library's complex functions from Fortran.
//!
//! From Fortran a complex number arrives as one value, where clang passes two words or a pointer.
//! The device's library has each function in both forms, under two names.

use devicertl_abi::symbols::FLANG_COMPLEX_PREFIX;
use devicertl_llvm::{Module, Type, TypeKind, Value};

use crate::ir::queries::is_gpu;
use crate::ir::remark::edit_each;

/// Each has a `float` twin that ends in `f`.
const FUNCTIONS: &str = "cabs carg conj csqrt cexp clog cpow csin ccos ctan csinh ccosh ctanh casin \
    cacos catan casinh cacosh catanh";

/// Renames the functions that `module` calls in flang's way.
pub fn name_flangs_forms(module: &Module) -> bool {
    let functions = module.functions().into_iter();
    let declared = functions.filter(|&it| is_gpu(module) && it.is_declaration() && is_flangs(it));
    declared.fold(false, |_, function| {
        edit_each(
            function.calls(),
            "called the library's form for flang",
            |_| Some(()),
        );
        function.set_name(&format!("{FLANG_COMPLEX_PREFIX}{}", function.name()));
        true
    })
}

fn is_flangs(function: Value) -> bool {
    let is_pair = |of: Type| match of.kind() {
        TypeKind::LLVMArrayTypeKind => of.to_string().contains("float"),
        kind => kind == TypeKind::LLVMStructTypeKind,
    };
    let name = function.name();
    let is_known = |known| name == known || name.strip_suffix('f') == Some(known);
    match name.as_str() {
        "__divsc3" => is_pair(function.value_type().result()),
        _ => {
            FUNCTIONS.split(' ').any(is_known)
                && function.parameters().iter().any(|it| is_pair(it.type_of()))
        }
    }
}
