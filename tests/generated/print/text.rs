//! What the two printers have in common: indented lines, names and directives.

use crate::model::{Clause, Expr, Leaf, Op, Var, Version};

/// The text of one version of one region.
pub struct Text {
    pub region: u32,
    pub version: Version,
    pub depth: usize,
    pub lines: String,
}

impl Text {
    pub fn new(region: u32, version: Version) -> Self {
        Self {
            region,
            version,
            depth: 0,
            lines: String::new(),
        }
    }

    pub fn line(&mut self, line: impl AsRef<str>) {
        self.lines += &format!("{}{}\n", "  ".repeat(self.depth), line.as_ref());
    }

    pub fn open(&mut self, line: impl AsRef<str>) {
        self.line(line);
        self.depth += 1;
    }

    pub fn close(&mut self, line: impl AsRef<str>) {
        self.depth -= 1;
        self.line(line);
    }

    pub fn is_device(&self) -> bool {
        self.version == Version::Device
    }

    pub fn function_name(&self) -> String {
        let version = if self.is_device() { "device" } else { "serial" };
        format!("{version}_{}", self.region)
    }

    pub fn routine_name(&self, id: u32) -> String {
        format!("{}_routine{id}", self.function_name())
    }
}

/// How a language spells the parts of a directive.
pub trait Spelling {
    const FOR: &str;

    fn expr(&self, expr: &Expr) -> String;

    /// A variable as `map`, `to` and `from` name it.
    fn mapped(var: Var) -> String;

    fn reduction_identifier(op: Op) -> &'static str;

    fn name(leaves: &[Leaf]) -> String {
        let words = leaves.iter().map(|leaf| match leaf {
            Leaf::Target => "target",
            Leaf::Teams => "teams",
            Leaf::Distribute => "distribute",
            Leaf::Parallel => "parallel",
            Leaf::For => Self::FOR,
            Leaf::Simd => "simd",
            Leaf::Loop => "loop",
            Leaf::Sections => "sections",
            Leaf::Section => "section",
            Leaf::Single => "single",
            Leaf::Masked => "masked",
            Leaf::Critical(_) => "critical",
            Leaf::Ordered => "ordered",
            Leaf::Task => "task",
            Leaf::Taskloop => "taskloop",
            Leaf::Taskgroup => "taskgroup",
            Leaf::Taskwait => "taskwait",
            Leaf::Barrier => "barrier",
            Leaf::TargetData => "target data",
            Leaf::TargetEnterData => "target enter data",
            Leaf::TargetExitData => "target exit data",
            Leaf::TargetUpdate => "target update",
        });
        let name = words.collect::<Vec<_>>().join(" ");
        match leaves {
            [Leaf::Critical(Some(lock))] => format!("{name} ({lock})"),
            _ => name,
        }
    }

    /// The name and the clauses, without the sentinel.
    fn directive<'a>(
        &self,
        leaves: &[Leaf],
        clauses: impl IntoIterator<Item = &'a Clause>,
    ) -> String {
        let clauses = clauses.into_iter().map(|clause| match clause {
            Clause::Text(text) => text.clone(),
            Clause::Item(name @ ("map" | "to" | "from"), kind, var) => {
                format!("{name}({kind}{})", Self::mapped(*var))
            }
            Clause::Item(name, kind, var) => format!("{name}({kind}{var})"),
            Clause::Value(name, kind, value) => format!("{name}({kind}{})", self.expr(value)),
            Clause::Reduction(op, var) => {
                format!("reduction({}: {var})", Self::reduction_identifier(*op))
            }
            Clause::Linear(var, step) => format!("linear({var}: {step})"),
            Clause::Nowait => "nowait".into(),
        });
        clauses.fold(Self::name(leaves), |line, clause| line + " " + &clause)
    }

    /// Two operands around an operator. flang's parser is slow on parentheses, so few are used.
    fn infix(&self, op: Op, symbol: &str, [left, right]: &[Expr; 2]) -> String {
        let is_sum = matches!(op, Op::Add | Op::Sub);
        let left = match left {
            Expr::Binary(Op::Add | Op::Sub | Op::Mul | Op::Div, _) if is_sum => self.expr(left),
            _ => self.operand(left),
        };
        match (op, right) {
            (Op::Add, Expr::Int(number @ ..0)) => format!("{left} - {}", -number),
            (Op::Sub, Expr::Int(number @ ..0)) => format!("{left} + {}", -number),
            _ => format!("{left} {symbol} {}", self.operand(right)),
        }
    }

    /// An expression that is safe beside any operator.
    fn operand(&self, expr: &Expr) -> String;
}

pub fn list<T: ToString>(items: impl IntoIterator<Item = T>) -> String {
    let items: Vec<_> = items.into_iter().map(|it| it.to_string()).collect();
    items.join(", ")
}
