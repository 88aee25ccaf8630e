//! The constant from which the host learns how to launch a kernel.

use devicertl_abi::environment::{KernelEnvironment, Mode, Setting};
use devicertl_llvm::{Module, Value};

use super::queries::kernels;

/// The kernels that were compiled for all threads to run their bodies.
pub fn spmd_kernels(module: &Module) -> Vec<Value> {
    kernels_in(module, Mode::SPMD)
}

pub fn generic_kernels(module: &Module) -> Vec<Value> {
    kernels_in(module, Mode::GENERIC)
}

fn kernels_in(module: &Module, wanted: Mode) -> Vec<Value> {
    let mode = |kernel| Environment::of(module, kernel)?.mode();
    let mut kernels = kernels(module);
    kernels.retain(|&kernel| mode(kernel) == Some(wanted));
    kernels
}

/// A kernel's environment.
pub struct Environment(Value);

impl Environment {
    pub fn of(module: &Module, kernel: Value) -> Option<Self> {
        let global = module.global(&format!("{}{}", kernel.name(), KernelEnvironment::SUFFIX))?;
        global.initializer().map(|_| Self(global))
    }

    pub fn mode(&self) -> Option<Mode> {
        self.get(Setting::Mode).map(|mode| Mode(mode as u8))
    }

    pub fn get(&self, setting: Setting) -> Option<i64> {
        self.contents().operand(0).operand(setting as u32).as_int()
    }

    pub fn set(&self, setting: Setting, number: u64) {
        let settings = self.contents().operand(0);
        let number = settings.operand(setting as u32).type_of().constant(number);
        let settings = settings.with_field(setting as u32, number);
        self.0
            .set_initializer(self.contents().with_field(0, settings));
    }

    fn contents(&self) -> Value {
        self.0.initializer().expect("`of` saw it")
    }
}
