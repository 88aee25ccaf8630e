//! Gives a task's routine the type by which the runtime calls it. LLVM 22 needs it.
//!
//! flang's has no result. NVIDIA's tools find what a pointer may call by its type, so they would leave
//! the routine's registers and stack out of the kernel's.

use devicertl_abi::entry_points::task;
use devicertl_llvm::{Builder, Module};

use crate::ir::queries::{calls_of, is_gpu};
use crate::ir::region::copy_processor;
use crate::ir::remark::edit_each;

pub fn add_results(module: &Module) -> bool {
    let creations = calls_of(module, task::ALLOCATE).into_iter();
    let remark = "gave a task's routine the type by which it is called";
    edit_each(creations.filter(|_| is_gpu(module)), remark, |creation| {
        // Where the file has its own copy of the runtime, the optimiser may have removed arguments.
        creation.callee()?.is_declaration().then_some(())?;
        let routine = creation.operand(task::ROUTINE);
        (routine.is_function() && routine.value_type().result().is_void()).then_some(())?;
        let (word, pointer) = (module.context().int(32), module.context().pointer(0));
        let name = format!("{}.task", routine.name());
        let entry = module.declare(&name, word.function(&[word, pointer]));
        if entry.is_declaration() {
            entry.make_private();
            copy_processor(entry, routine);
            // The routine of a task that shares nothing has only the first parameter.
            let arguments = &entry.parameters()[..routine.parameters().len()];
            let code = Builder::at_end(entry.append_block(""));
            code.call(routine, arguments);
            code.finish_with(word.zero());
        }
        creation.set_operand(task::ROUTINE, entry);
        Some(())
    })
}
