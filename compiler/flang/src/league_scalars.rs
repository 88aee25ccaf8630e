//! Scalars that all teams of a region update together, such as a counter that hands out places.
//!
//! Such a scalar is `firstprivate` to the `target`, and shared in it. flang passes it by value, so
//! each team has a copy. The host and the device must agree on this repair.

use std::collections::{HashMap, HashSet};

use crate::mapped::{Mapped, mapped};
use crate::maps::{FLAGS, MAP, is_copied};
use crate::mlir::{Code, Context, Definitions, Module, Op};

pub fn repair(module: &mut Module) {
    let definitions = Definitions::within(&module.root);
    let functions = module
        .root
        .children()
        .filter(|it| it.is_function_with_body());
    let mut procedures = Procedures {
        defined: functions
            .filter_map(|it| Some((it.symbol()?, it)))
            .collect(),
        known: HashMap::new(),
        definitions: &definitions,
    };
    let has_teams = |op: &&Op| op.is("omp.target") && op.children().any(|it| it.is("omp.teams"));
    let mut shared = HashSet::new();
    for target in module.root.all().into_iter().filter(has_teams) {
        let uses = procedures.uses_in(target);
        for Mapped {
            map,
            argument,
            private,
            ..
        } in mapped(target)
        {
            let how = uses.get(&*private.unwrap_or(argument));
            if matches!(how, Some(Use::Escapes | Use::Updated))
                && definitions.of(&map.value).is_some_and(is_copied)
            {
                shared.insert(map.value);
            }
        }
    }
    let (context, is_for_device) = (&module.context, module.is_for_device());
    module.root.visit_mut(&mut |op| {
        let variables = mapped(op).into_iter();
        for variable in variables.filter(|it| shared.contains(&it.map.value)) {
            // A deferred region would make its copy too late. A target task may always run at once.
            op.take("nowait");
            match variable.private {
                Some(private) if is_for_device => op.replace_uses(&private, &variable.argument),
                // The host's version of the region is given the original.
                None if !is_for_device => work_on_a_copy(op, &variable, context),
                _ => {}
            }
        }
        if op.is(MAP) && shared.contains(&op.results) {
            context.remark(op, "gave all teams one copy of a scalar that they update");
            op.set("map_capture_type", "#omp<variable_capture_kind(ByRef)>");
            // libomptarget then makes a new copy, whether or not the variable is present.
            op.set("map_type", format!("{FLAGS}to|priv>"));
        }
    });
}

fn work_on_a_copy(target: &mut Op, variable: &Mapped, context: &Context) {
    let (mut code, of) = (Code::new(context, target), variable.map.pointee());
    let copy = code.value(format!("fir.alloca {of}"));
    let value = code.load(&variable.argument, of);
    code.store(&value, &copy, of);
    target.replace_uses(&variable.argument, &copy);
    target.entry_mut().ops.splice(0..0, code.take());
}

/// What code does with a variable. Of several uses the greatest counts.
#[derive(Clone, Copy, PartialEq, Eq, PartialOrd, Ord)]
enum Use {
    /// A procedure of another file gets it, and may update it.
    Escapes,
    /// It is read or written without synchronisation, so such an update would be a race.
    Accessed,
    /// It is written in a way that other teams may see without a race.
    Updated,
}

struct Procedures<'a> {
    defined: HashMap<String, &'a Op>,
    /// How each uses its arguments. It is empty for one that is being looked through.
    known: HashMap<&'a str, Vec<Option<Use>>>,
    definitions: &'a Definitions,
}

impl<'a> Procedures<'a> {
    fn uses_in(&mut self, code: &'a Op) -> HashMap<&'a str, Use> {
        let mut found = HashMap::new();
        for op in code.all() {
            for (address, how) in self.uses_by(op) {
                let known = found
                    .entry(self.definitions.variable(address))
                    .or_insert(how);
                *known = how.max(*known);
            }
        }
        found
    }

    fn uses_by(&mut self, op: &'a Op) -> Vec<(&'a str, Use)> {
        match &*op.name {
            "omp.atomic.update" | "omp.atomic.write" => vec![(op.operand(0), Use::Updated)],
            "omp.critical" => {
                let changes = op.all().into_iter().flat_map(|it| match &*it.name {
                    "fir.store" => &it.operands[1..],
                    "fir.call" => &it.operands[..],
                    _ => &[],
                });
                changes.map(|it| (&*it.value, Use::Updated)).collect()
            }
            "fir.load" => vec![(op.operand(0), Use::Accessed)],
            "fir.store" => vec![(op.operand(1), Use::Accessed)],
            "fir.call" => {
                let uses = self.arguments_of(op);
                let arguments = op.operands.iter().zip(uses);
                arguments
                    .filter_map(|(it, how)| Some((&*it.value, how?)))
                    .collect()
            }
            _ => Vec::new(),
        }
    }

    fn arguments_of(&mut self, call: &'a Op) -> Vec<Option<Use>> {
        let callee = call.property("callee").unwrap_or_default();
        let Some(&function) = self.defined.get(callee) else {
            // A pure procedure has no `atomic` or `critical`, and nor has flang's library.
            let is_pure = call
                .property("procedure_attrs")
                .is_some_and(|it| it.contains("pure"));
            let how = match is_pure || callee.starts_with("@_Fortran") {
                true => Use::Accessed,
                false => Use::Escapes,
            };
            return vec![Some(how); call.operands.len()];
        };
        if !self.known.contains_key(callee) {
            self.known.insert(callee, Vec::new());
            let uses = self.uses_in(function);
            let dummies = function.entry().arguments.iter();
            self.known.insert(
                callee,
                dummies.map(|it| uses.get(&*it.value).copied()).collect(),
            );
        }
        self.known[callee].clone()
    }
}
