//! The call that opens a parallel region.

use devicertl_abi::entry_points::GET_SHARED_VARIABLES;
use devicertl_abi::entry_points::parallel::{BODY, BODY_VARIABLES, NAME, PARAMETERS, WRAPPER};
use devicertl_llvm::{Attribute, Builder, Linkage, Module, Place, Type, Value, Visibility};

use super::queries::calls_in;

/// Whether a generic kernel's workers have a way to run the region.
pub fn has_wrapper(call: Value) -> bool {
    call.operand(WRAPPER) != call.context().pointer(0).zero()
}

/// The parallel regions in `function` that a worker has no way to run.
pub fn closed_regions(function: Value) -> Vec<Value> {
    let mut regions = calls_in(function, NAME);
    // The link may have dropped arguments from a call.
    regions.retain(|&it| it.arguments().len() == PARAMETERS && !has_wrapper(it));
    regions
}

/// Gives a region what a worker calls, which fetches the shared variables and runs the region's body.
pub fn add_wrapper(module: &Module, region: Value) {
    let (context, body) = (module.context(), region.operand(BODY));
    let (int, pointer) = (context.int(32), context.pointer(0));
    let name = format!("{}.wrapper", body.name());
    let wrapper = add_function(module, &name, &[context.int(16), int], body);
    let code = Builder::at_end(wrapper.append_block(""));
    let [thread, list] = [int, pointer].map(|of| code.cast(code.alloca(of), pointer));
    code.store(wrapper.parameters()[1], thread);
    code.call_named(module, GET_SHARED_VARIABLES, context.void(), &[list]);
    let list = code.load(pointer, list);
    let parameters = body.parameters().into_iter().skip(BODY_VARIABLES as usize);
    let shared = (0..).zip(parameters).map(|(at, parameter)| {
        code.load(
            parameter.type_of(),
            code.element(pointer, list, int.constant(at)),
        )
    });
    let arguments: Vec<_> = [thread, thread].into_iter().chain(shared).collect();
    code.call(body, &arguments);
    code.finish();
    region.set_operand(WRAPPER, wrapper);
}

/// A new, empty, internal function that returns nothing, for the same processor as `model`.
pub fn add_function(module: &Module, name: &str, parameters: &[Type], model: Value) -> Value {
    let function = module.declare(name, module.context().void().function(parameters));
    function.set_linkage(
        Linkage::LLVMInternalLinkage,
        Visibility::LLVMDefaultVisibility,
    );
    copy_processor(function, model);
    function.add_attribute(Place::Function, Attribute::Flag("convergent"));
    function
}

/// Has `function` compiled for the same processor as `model`.
pub fn copy_processor(function: Value, model: Value) {
    for key in ["target-cpu", "target-features"] {
        if let Some(value) = model.text_attribute(key) {
            function.add_attribute(Place::Function, Attribute::Text(key, &value));
        }
    }
}
