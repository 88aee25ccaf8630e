//! The constant from which the host learns how to launch a kernel.

use devicertl_llvm::{Module, Value, llvm};

use crate::reach::kernels;

// The values of [`Setting::Mode`].
pub const GENERIC: i64 = 1;
const SPMD: i64 = 2;
pub const GENERIC_MADE_SPMD: i64 = 3;

/// The kernels that were compiled for all threads to run their bodies.
pub fn spmd_kernels(module: &Module) -> Vec<Value> {
    let mode = |kernel| Environment::of(module, kernel)?.get(Setting::Mode);
    let mut kernels = kernels(module);
    kernels.retain(|&kernel| mode(kernel) == Some(SPMD));
    kernels
}

/// A number in the environment's first member, with its position there.
#[derive(Clone, Copy)]
pub enum Setting {
    Mode = 2,
    MaxThreads = 4,
    MaxTeams = 6,
    ReductionRecordBytes = 7,
    ReductionRecords = 8,
}

/// A kernel's environment.
pub struct Environment(Value);

impl Environment {
    pub fn of(module: &Module, kernel: Value) -> Option<Self> {
        let global = module.global(&format!("{}_kernel_environment", kernel.name()))?;
        global.initializer().map(|_| Self(global))
    }

    pub fn get(&self, setting: Setting) -> Option<i64> {
        self.contents().operand(0).operand(setting as u32).as_int()
    }

    pub fn set(&self, setting: Setting, number: u64) {
        let settings = self.contents().operand(0);
        let number = settings.operand(setting as u32).type_of().constant(number);
        let settings = with_field(settings, setting as usize, number);
        self.0
            .set_initializer(with_field(self.contents(), 0, settings));
    }

    fn contents(&self) -> Value {
        self.0.initializer().expect("`of` saw it")
    }
}

/// A constant structure with one field replaced.
fn with_field(structure: Value, index: usize, value: Value) -> Value {
    let mut fields = structure.operands();
    fields[index] = value;
    Value(llvm!(core::LLVMConstNamedStruct(
        structure.type_of().0,
        fields.as_mut_ptr().cast(),
        fields.len() as u32
    )))
}
