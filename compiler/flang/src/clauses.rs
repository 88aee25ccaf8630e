//! Where each OpenMP operation keeps its clauses.
//!
//! An operation's operands come in groups, one for each clause, whose sizes a property gives. The
//! clauses that make new variables also give the region's first block an argument for each.

use std::ops::Range;

use crate::mlir::{Op, Typed, list};

const SIZES: &str = "operandSegmentSizes";
/// The clauses that have block arguments, in the order of those.
const WITH_ARGUMENTS: [&str; 6] = [
    "has_device_addr",
    "host_eval",
    "in_reduction",
    "map",
    "private",
    "reduction",
];

/// The groups that an operation has in some release. One with `+` before it is there from LLVM 23.
fn all_groups(name: &str) -> std::str::SplitWhitespace<'static> {
    let names = match name {
        "omp.target" => {
            "allocate allocator depend +iterated_depend device +groupprivate has_device_addr host_eval if \
             in_reduction is_device_ptr map +iterated_map private thread_limit"
        }
        "omp.teams" => {
            "allocate allocator +groupprivate if fewest_teams num_teams private reduction thread_limit"
        }
        "omp.parallel" => "allocate allocator if num_threads private reduction",
        "omp.distribute" => "allocate allocator chunk private",
        "omp.wsloop" => "allocate allocator linear linear_step private reduction chunk",
        "omp.simd" => "aligned if linear linear_step nontemporal private reduction",
        "omp.sections" => "allocate allocator private reduction",
        "omp.task" => {
            "+iterated_affinity +affinity allocate allocator depend +iterated_depend final if \
             in_reduction priority private detach"
        }
        "omp.target_update" | "omp.target_enter_data" | "omp.target_exit_data" => {
            "depend +iterated_depend device if map +iterated_map"
        }
        "omp.map.info" => "variable pointer members bounds",
        _ => "",
    };
    names.split_whitespace()
}

/// The groups that `op` has. The number of their sizes tells the release.
fn groups(op: &Op) -> impl Iterator<Item = &'static str> + use<> {
    let has_all = op.sizes().len() == all_groups(&op.name).count();
    all_groups(&op.name).filter(move |it| has_all || !it.starts_with('+'))
}

/// One item of a `reduction` clause.
#[derive(Clone)]
pub struct Reduction {
    pub original: Typed,
    /// The block argument that stands for the private copy.
    pub private: String,
    /// The symbol of its `omp.declare_reduction`.
    pub declaration: String,
    pub is_by_reference: bool,
}

impl Op {
    fn sizes(&self) -> Vec<usize> {
        list(self.property(SIZES))
            .iter()
            .filter_map(|it| it.parse().ok())
            .collect()
    }

    fn span(&self, clause: &str) -> Range<usize> {
        let mut start = 0;
        for (name, size) in groups(self).zip(self.sizes()) {
            if name == clause {
                return start..start + size;
            }
            start += size;
        }
        0..0
    }

    pub fn clause(&self, name: &str) -> &[Typed] {
        &self.operands[self.span(name)]
    }

    pub fn clause_mut(&mut self, name: &str) -> &mut [Typed] {
        let span = self.span(name);
        &mut self.operands[span]
    }

    fn first_argument(&self, clause: &str) -> usize {
        let earlier = WITH_ARGUMENTS.iter().take_while(|&&it| it != clause);
        earlier.map(|it| self.span(it).len()).sum()
    }

    /// Each operand of a clause, with the block argument that stands for it.
    pub fn bindings(&self, clause: &str) -> Vec<(Typed, String)> {
        let first = self.first_argument(clause);
        let argument = |index: usize| self.entry().arguments[first + index].value.clone();
        self.clause(clause)
            .iter()
            .cloned()
            .zip((0..).map(argument))
            .collect()
    }

    pub fn take_clause(&mut self, clause: &str) -> Vec<Typed> {
        let taken = self.clause(clause).to_vec();
        taken.iter().for_each(|_| self.remove_operand(clause, 0));
        taken
    }

    /// Takes `variable` out of the `linear` clause, if it is there.
    pub fn remove_linear(&mut self, variable: &Typed) {
        if let Some(index) = self.clause("linear").iter().position(|it| it == variable) {
            self.remove_operand("linear", index);
            self.remove_operand("linear_step", index);
        }
    }

    /// Makes it another construct, which must have all of its clauses.
    pub fn rename(&mut self, name: &str) {
        let old = Self {
            regions: Vec::new(),
            ..self.clone()
        };
        self.name = name.into();
        let sizes: Vec<_> = groups(self)
            .map(|it| old.span(it).len().to_string())
            .collect();
        self.set(SIZES, format!("array<i32: {}>", sizes.join(", ")));
    }

    fn remove_operand(&mut self, clause: &str, index: usize) {
        self.operands.remove(self.span(clause).start + index);
        self.resize(clause, -1);
    }

    /// Adds an operand to a clause that has no block arguments.
    pub fn add_operand(&mut self, clause: &str, operand: Typed) {
        self.operands.insert(self.span(clause).end, operand);
        self.resize(clause, 1);
    }

    fn resize(&mut self, clause: &str, change: isize) {
        let sizes = groups(self).zip(self.sizes());
        let sizes: Vec<_> = sizes
            .map(|(name, size)| {
                (size as isize + if name == clause { change } else { 0 }).to_string()
            })
            .collect();
        self.set(SIZES, format!("array<i32: {}>", sizes.join(", ")));
    }

    /// The sizes for an undeferred task with this data construct's dependences, and no other clause.
    pub fn sizes_of_waiting_task(&self) -> String {
        let is_newer = groups(self).any(|it| it.starts_with('+'));
        let names = all_groups("omp.task").filter(|it| is_newer || !it.starts_with('+'));
        let size = |name| match name {
            "depend" => self.span(name).len().to_string(),
            _ => usize::from(name == "if").to_string(),
        };
        format!("array<i32: {}>", Vec::from_iter(names.map(size)).join(", "))
    }

    /// The type of what a map names.
    pub fn mapped_type(&self) -> Option<&str> {
        // LLVM 23 has renamed the property, and has another for what a descriptor points to.
        ["var_type", "var_ptr_ptr_type", "var_ptr_type"]
            .iter()
            .find_map(|it| self.property(it))
    }

    pub fn reductions(&self) -> Vec<Reduction> {
        let properties = list(self.property("reduction_syms"))
            .into_iter()
            .zip(list(self.property("reduction_byref")));
        let reduction = |((original, private), (declaration, by_reference))| Reduction {
            original,
            private,
            declaration,
            is_by_reference: by_reference == "true",
        };
        self.bindings("reduction")
            .into_iter()
            .zip(properties)
            .map(reduction)
            .collect()
    }

    /// Takes an item out of the `reduction` clause, and has the region use `replacement` for it.
    pub fn remove_reduction(&mut self, private: &str, replacement: &str) {
        let mut items = self.reductions();
        let Some(index) = items.iter().position(|it| it.private == private) else {
            return;
        };
        items.remove(index);
        let position = self.first_argument("reduction") + index;
        self.entry_mut().arguments.remove(position);
        self.replace_uses(private, replacement);
        self.remove_operand("reduction", index);
        self.set_reductions(&items);
    }

    pub fn set_reductions(&mut self, items: &[Reduction]) {
        self.take("reduction_syms");
        self.take("reduction_byref");
        if !items.is_empty() {
            let joined = |text: fn(&Reduction) -> String| {
                items.iter().map(text).collect::<Vec<_>>().join(", ")
            };
            self.set(
                "reduction_syms",
                format!("[{}]", joined(|it| it.declaration.clone())),
            );
            self.set(
                "reduction_byref",
                format!("array<i1: {}>", joined(|it| it.is_by_reference.to_string())),
            );
        }
    }

    /// Whether it is one construct of several that share a loop, or the `parallel` among them.
    pub fn is_composite(&self) -> bool {
        self.attributes.contains("omp.composite")
    }

    /// The construct `name` among those that share this loop, from here inwards.
    pub fn leaf(&self, name: &str) -> Option<&Op> {
        match self.is(name) {
            true => Some(self),
            false => Some(self).filter(|it| it.wraps_loop())?.entry().ops[0].leaf(name),
        }
    }

    pub fn leaf_mut(&mut self, name: &str) -> Option<&mut Op> {
        match self.is(name) {
            true => Some(self),
            false => Some(self).filter(|it| it.wraps_loop())?.entry_mut().ops[0].leaf_mut(name),
        }
    }

    fn wraps_loop(&self) -> bool {
        ["omp.distribute", "omp.wsloop", "omp.simd"].contains(&&*self.name)
    }
}
