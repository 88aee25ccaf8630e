//! The repairs of a device's code.

mod array_reductions;
mod combiner;
mod powers;
mod schedule;
mod sections;
mod spmd;
mod teams_reductions;

use std::collections::BTreeMap;

use devicertl_abi::Release;

use crate::iterations::NEST;
use crate::mlir::{Code, Context, Definitions, Module, Op};
use crate::outcome::Error;
use crate::{linear, loop_variables};

pub fn repair(module: &mut Module) -> Result<(), Error> {
    let is_from_llvm_23 = module.release() >= Some(Release::Llvm23);
    if is_from_llvm_23 {
        keep_copy_functions(&mut module.root);
        powers::call_our_own(&mut module.root, &module.context);
    }
    let rules = Rules {
        context: &module.context,
        is_for_amd: module.root.attributes.contains("target_triple = \"amdgcn"),
        is_from_llvm_23,
        declarations: module.reductions(),
        definitions: Definitions::within(&module.root),
    };
    let synchronising = spmd::synchronising_functions(&module.root);
    module.root.visit_mut(&mut |op| {
        if op.is("omp.target") {
            spmd::keep_only_if_right(op, &rules.definitions, &synchronising, rules.context);
            teams_reductions::keep_on_teams(op, rules.context);
        }
    });
    let functions = module.root.blocks_mut().flat_map(|it| &mut it.ops);
    functions
        .filter(|it| it.is("func.func"))
        .try_for_each(|function| {
            let is_on_device = !function.attributes.contains("device_type = (host)");
            rules.within(function, is_on_device)
        })
}

/// flang 23 empties every function that is not marked for the device, and forgets those of `workshare`.
fn keep_copy_functions(root: &mut Op) {
    for function in root.blocks_mut().flat_map(|it| &mut it.ops) {
        let is_copier = (function.symbol()).is_some_and(|it| it.starts_with("@_workshare_copy"));
        if is_copier && !function.attributes.contains("omp.declare_target") {
            function.attributes = combiner::ON_DEVICE.into();
        }
    }
}

struct Rules<'a> {
    context: &'a Context,
    declarations: BTreeMap<String, Op>,
    definitions: Definitions,
    is_for_amd: bool,
    is_from_llvm_23: bool,
}

impl Rules<'_> {
    /// Repairs the constructs in `parent`, outermost first, since `replace_uses` cannot see new code.
    fn within(&self, parent: &mut Op, is_on_device: bool) -> Result<(), Error> {
        let is_on_device = is_on_device || parent.is("omp.target");
        let is_in_parallel = parent.is("omp.parallel");
        // The outermost of a loop's constructs stands for them all.
        let has_own_constructs = is_on_device && (parent.is(NEST) || parent.leaf(NEST).is_none());
        for block in parent.blocks_mut() {
            let mut ops = std::mem::take(&mut block.ops).into_iter().peekable();
            while let Some(mut op) = ops.next() {
                if is_on_device && op.is("omp.teams") {
                    array_reductions::skip_team_copies(&mut op);
                }
                let ends_region =
                    is_in_parallel && ops.peek().is_some_and(|it| it.is("omp.terminator"));
                match has_own_constructs && op.name.starts_with("omp.") {
                    true => block.ops.extend(self.construct(op, ends_region)?),
                    false => block.ops.push(op),
                }
            }
            block
                .ops
                .iter_mut()
                .try_for_each(|op| self.within(op, is_on_device))?;
        }
        Ok(())
    }

    /// The construct, between the code that must run before and after it.
    fn construct(&self, mut op: Op, ends_region: bool) -> Result<Vec<Op>, Error> {
        let [mut before, mut after] = [(); 2].map(|()| Code::new(self.context, &op));
        if self.is_for_amd
            && (op.name.starts_with("omp.taskloop") || op.is("omp.task") && has_variables(&op))
        {
            return op.refuse(
                "flang crashes on `task` and `taskloop` for an AMD GPU. Use `do` or `sections`",
            );
        }
        if self.is_for_amd && op.is("omp.taskgroup") && !op.operands.is_empty() {
            return op.refuse(
                "flang crashes on `task_reduction` for an AMD GPU. Use a `reduction` on `parallel`",
            );
        }
        if op.is("omp.sections") {
            sections::turn_into_loop(&mut op, &mut before);
        }
        array_reductions::lower(&mut op, &self.declarations, &mut before, &mut after)?;
        if !op.is(NEST) && op.leaf(NEST).is_some() {
            if !ends_region {
                loop_variables::copy_out(&op, &mut after);
            }
            if self.is_from_llvm_23 {
                loop_variables::make_private(&mut op, self.context);
            }
            linear::lower(&mut op, &mut before);
            schedule::lower(&mut op, &self.definitions, &mut before)?;
        }
        let mut ending = after.take();
        // flang ends its own reductions with a barrier, but no other loop.
        let has_barrier = ending.is_empty() && !op.reductions().is_empty();
        if op.is("omp.wsloop") && !op.has("nowait") && !has_barrier && !ends_region {
            self.context.remark(
                &op,
                "added the barrier at the end of a worksharing construct",
            );
            after.line("omp.barrier");
            ending.extend(after.take());
        }
        before.extend([op].into_iter().chain(ending));
        Ok(before.take())
    }
}

fn has_variables(task: &Op) -> bool {
    let own = Definitions::within(task);
    let mut operands = task.all().into_iter().flat_map(|op| &op.operands);
    operands.any(|it| it.of.starts_with("!fir.") && own.of(&it.value).is_none())
}
