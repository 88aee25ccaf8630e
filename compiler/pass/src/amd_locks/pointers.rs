//! Lets the study of calls follow a lock routine that the program calls through a pointer.

use devicertl_llvm::{Attribute, Builder, Module, Place, Value};

use super::calls::{has_its_address_taken, is_the_users, lock_routine};

/// Gives the program, in place of each lock routine's address, that of a helper which calls it.
/// The helper counts as the user's code, so it is treated like any other that sets or unsets a lock.
pub fn wrap_lock_routines(module: &Module) {
    let functions = module.functions();
    let Some(&model) = functions.iter().find(|&&function| is_the_users(function)) else {
        return;
    };
    for routine in functions {
        if lock_routine(routine).is_some() && has_its_address_taken(routine) {
            wrap(module, routine, model);
        }
    }
}

/// `model` is a function of the user's, which says what GPU the helper is for.
fn wrap(module: &Module, routine: Value, model: Value) {
    let name = format!("{}.by_pointer", routine.name());
    let helper = module.declare(&name, routine.value_type());
    helper.make_private();
    for flag in ["convergent", "nounwind"] {
        helper.add_attribute(Place::Function, Attribute::Flag(flag));
    }
    for key in ["target-cpu", "target-features"] {
        if let Some(value) = model.text_attribute(key) {
            helper.add_attribute(Place::Function, Attribute::Text(key, &value));
        }
    }
    let direct_calls = routine.calls();
    routine.replace_uses_with(helper);
    for call in direct_calls {
        call.set_operand(call.arguments().len() as u32, routine);
    }
    let code = Builder::at_end(helper.append_block(""));
    let result = code.call(routine, &helper.parameters());
    match result.type_of().is_void() {
        true => code.finish(),
        false => code.finish_with(result),
    }
}
