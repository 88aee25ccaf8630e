//! Names for the locks of `critical` that NVIDIA's assembler accepts.

use devicertl_llvm::Module;

use crate::ir::queries::is_nvidia;

/// PTX allows no dots in a name. clang's spelling also lets C and Fortran share a named `critical`.
pub fn rename(module: &Module) -> bool {
    let locks = module.globals().into_iter().filter(|_| is_nvidia(module));
    let renamed = locks.filter_map(|lock| {
        let name = lock
            .name()
            .strip_prefix(".gomp_critical_user_")?
            .replace('.', "$");
        lock.set_name(&format!("_gomp_critical_user_{name}"));
        Some(())
    });
    renamed.count() > 0
}
