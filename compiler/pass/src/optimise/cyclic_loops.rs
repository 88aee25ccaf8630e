//! One loop for a cyclic `for`.
//!
//! On a GPU a plain `for` is cyclic, yet clang writes it in the chunked form, with a loop around
//! each single iteration. That form is never unrolled.

use devicertl_abi::entry_points::{LOOP_TYPES, static_init};
use devicertl_llvm::Module;

use crate::ir::queries::{calls_of, is_gpu};
use crate::ir::remark::edit_each;
use crate::ir::static_loop::{Init, StaticLoop};

pub fn flatten_all(module: &Module) -> bool {
    let inits = LOOP_TYPES.map(|it| calls_of(module, &format!("{}{it}", static_init::FOR)));
    let remark = "made one loop of a cyclic schedule's two";
    is_gpu(module) && edit_each(inits.concat(), remark, |call| flatten(Init(call)))
}

fn flatten(init: Init) -> Option<()> {
    let found = StaticLoop::around(init).filter(|it| init.is_cyclic() && !it.is_strided())?;
    found.rewrite_with_own_stride();
    Some(())
}
