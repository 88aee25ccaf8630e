//! The iterations of an `omp.loop_nest`, numbered from 0 in the order of a serial run.

use crate::mlir::{Code, Op, Typed};

pub const NEST: &str = "omp.loop_nest";

/// One loop of the nest. Its numbers have 64 bits.
pub struct Level {
    /// The block argument that holds the loop variable's value.
    pub variable: Typed,
    pub first: String,
    pub step: String,
    pub count: String,
}

pub struct Iterations {
    /// From the outermost loop inwards.
    pub levels: Vec<Level>,
    pub count: String,
}

impl Iterations {
    /// Writes the code that counts them.
    pub fn of(nest: &Op, code: &mut Code) -> Self {
        let depth = nest.operands.len() / 3;
        let (zero, mut total) = (code.constant(0, "i64"), code.constant(1, "i64"));
        let mut levels = Vec::new();
        for (level, argument) in nest.entry().arguments.iter().enumerate() {
            let [first, last, step] =
                [0, 1, 2].map(|it| code.widen(&nest.operands[it * depth + level]));
            let span = code.arith("subi", &last, &first);
            let span = code.arith("addi", &span, &step);
            let count = code.arith("divsi", &span, &step);
            let count = code.arith("maxsi", &count, &zero);
            total = code.arith("muli", &total, &count);
            let variable = Typed {
                value: argument.value.clone(),
                of: nest.operands[level].of.clone(),
            };
            levels.push(Level {
                variable,
                first,
                step,
                count,
            });
        }
        Self {
            levels,
            count: total,
        }
    }

    /// The number of the iteration that the loop variables stand at.
    pub fn number(&self, code: &mut Code) -> String {
        self.levels
            .iter()
            .fold(code.constant(0, "i64"), |outer, level| {
                let value = code.widen(&level.variable);
                let offset = code.arith("subi", &value, &level.first);
                let steps = code.arith("divsi", &offset, &level.step);
                let before = code.arith("muli", &outer, &level.count);
                code.arith("addi", &before, &steps)
            })
    }

    /// Defines the loop variables' values for the iteration of this number.
    pub fn define_variables(&self, number: &str, code: &mut Code) {
        let mut rest = number.to_owned();
        for (depth, level) in self.levels.iter().enumerate().rev() {
            let mut steps = rest.clone();
            if depth > 0 {
                steps = code.arith("remui", &rest, &level.count);
                rest = code.arith("divui", &rest, &level.count);
            }
            let (Typed { value: name, of }, value) = (&level.variable, level.after(&steps, code));
            code.line(format!("{name} = fir.convert {value} : (i64) -> {of}"));
        }
    }
}

impl Level {
    /// The variable's value after so many steps.
    pub fn after(&self, steps: &str, code: &mut Code) -> String {
        let offset = code.arith("muli", steps, &self.step);
        code.arith("addi", &self.first, &offset)
    }
}
