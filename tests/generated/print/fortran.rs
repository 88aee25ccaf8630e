//! The Fortran printer.

use super::text::{Spelling, Text, list};
use crate::model::{
    Block, Clause, Directive, Expr, Leaf, Op, Region, Role, Shape, Stmt, Type, Update, Var, Version,
};

pub fn function(region: &Region, version: Version) -> String {
    let mut printer = Printer(Text::new(region.number, version));
    printer.region(region);
    printer.0.lines
}

struct Printer(Text);

impl Printer {
    fn region(&mut self, region: &Region) {
        for routine in &region.routines {
            let parameters = routine.parameters.iter().map(|&var| match var.role {
                Role::Results => region.results,
                _ => var,
            });
            let name = self.0.routine_name(routine.id);
            self.subroutine(name, &parameters.collect::<Vec<_>>(), &routine.body, true);
        }
        self.subroutine(
            self.0.function_name(),
            &[region.results],
            &region.body,
            false,
        );
    }

    fn subroutine(&mut self, name: String, parameters: &[Var], body: &Block, is_routine: bool) {
        self.0
            .open(format!("subroutine {name}({})", list(parameters)));
        if is_routine {
            self.sentinel("declare target");
        }
        for &var in parameters.iter().chain(&body.loop_variables()) {
            self.0
                .line(format!("{} :: {}", type_name(var.ty), with_bounds(var)));
        }
        self.declarations_and_statements(body);
        self.0.close("end subroutine\n");
    }

    fn declarations_and_statements(&mut self, block: &Block) {
        let is_allocatable = |var: &&Var| matches!(var.shape, Shape::Heap(_));
        for var in &block.locals {
            self.0.line(match is_allocatable(&var) {
                true => format!("{}, allocatable :: {var}(:)", type_name(var.ty)),
                false => format!("{} :: {}", type_name(var.ty), with_bounds(*var)),
            });
        }
        for &var in block.locals.iter().filter(is_allocatable) {
            self.0.line(format!("allocate ({})", with_bounds(var)));
        }
        block.statements.iter().for_each(|it| self.statement(it));
    }

    fn block(&mut self, block: &Block) {
        if block.locals.is_empty() {
            return self.declarations_and_statements(block);
        }
        self.0.open("block");
        self.declarations_and_statements(block);
        self.0.close("end block");
    }

    fn statement(&mut self, statement: &Stmt) {
        match statement {
            Stmt::Assign(target, value) => {
                self.0
                    .line(format!("{} = {}", self.expr(target), self.expr(value)));
            }
            Stmt::Update(update) => self.update(update),
            Stmt::If(condition, body) => {
                self.0.open(format!("if ({}) then", self.expr(condition)));
                body.iter().for_each(|it| self.statement(it));
                self.0.close("end if");
            }
            Stmt::Loop(header, body) => {
                let (first, limit) = (self.expr(&header.first), self.expr(&header.limit));
                let step = if header.step == 1 {
                    String::new()
                } else {
                    format!(", {}", header.step)
                };
                self.0
                    .open(format!("do {} = {first}, {limit}{step}", header.var));
                self.block(body);
                self.0.close("end do");
            }
            Stmt::Construct(directive, body) => self.construct(directive, body),
            Stmt::Standalone(directive) => {
                self.sentinel(&self.directive(&directive.leaves, &directive.clauses));
            }
            Stmt::Call(id, arguments) => {
                self.0.line(format!(
                    "call {}({})",
                    self.0.routine_name(*id),
                    list(arguments)
                ));
            }
            Stmt::Only(version, statement) if *version == self.0.version => {
                self.statement(statement)
            }
            Stmt::Only(..) => {}
        }
    }

    fn construct(&mut self, directive: &Directive, body: &Block) {
        let Directive { leaves, clauses } = directive;
        let (closing, opening): (Vec<_>, Vec<_>) = (clauses.iter())
            .partition(|it| matches!(it, Clause::Nowait | Clause::Item("copyprivate", ..)));
        self.sentinel(&self.directive(leaves, opening));
        let indent = usize::from(!directive.takes_loop());
        self.0.depth += indent;
        self.block(body);
        self.0.depth -= indent;
        if !directive.has(Leaf::Section) {
            self.sentinel(&format!("end {}", self.directive(leaves, closing)));
        }
    }

    fn update(&mut self, update: &Update) {
        let target = self.expr(&update.target);
        let parts = [update.target.clone(), update.value.clone()];
        let value = self.expr(&Expr::Binary(update.op, Box::new(parts)));
        if let Some(order) = update.atomic {
            let kind = if update.capture.is_some() {
                "capture"
            } else {
                "update"
            };
            self.sentinel(format!("atomic {kind} {order}").trim_end());
        }
        if let Some(old) = update.capture {
            self.0.line(format!("{old} = {target}"));
        }
        self.0.line(format!("{target} = {value}"));
        // Without it, flang's parser may take a later construct's for this one's.
        if update.atomic.is_some() {
            self.sentinel("end atomic");
        }
    }

    fn sentinel(&mut self, text: &str) {
        if self.0.is_device() {
            self.0.line(format!("!$omp {text}"));
        }
    }
}

impl Spelling for Printer {
    const FOR: &str = "do";

    fn expr(&self, expr: &Expr) -> String {
        let arguments = |parts: &[Expr]| list(parts.iter().map(|it| self.expr(it)));
        match expr {
            Expr::Int(number) if i32::try_from(*number).is_err() => format!("{number}_8"),
            Expr::Int(number) => number.to_string(),
            Expr::Var(var) => var.to_string(),
            Expr::Element(var, index) => {
                format!(
                    "{var}({})",
                    self.expr(&(*index.clone() + lower_bound(*var)))
                )
            }
            Expr::Query(query) if self.0.is_device() => format!("{}()", query.routine()),
            Expr::Query(query) => query.serial_answer().to_string(),
            Expr::Binary(op, parts) => match operator(*op) {
                name if is_function(*op) => {
                    format!("{name}({})", arguments(&parts[..]))
                }
                symbol => self.infix(*op, symbol, parts),
            },
            Expr::Select(parts) => format!(
                "merge({}, {})",
                arguments(&parts[1..]),
                self.expr(&parts[0])
            ),
            Expr::Convert(ty @ (Type::F32 | Type::F64), value) => {
                format!("real({}, {})", self.expr(value), kind(*ty))
            }
            Expr::Convert(ty, value) => format!("int({}, {})", self.expr(value), kind(*ty)),
            Expr::Complex(ty, parts) => format!("cmplx({}, {})", arguments(&parts[..]), kind(*ty)),
            Expr::RealPart(value) => format!("real({})", self.expr(value)),
            Expr::ImaginaryPart(value) => format!("aimag({})", self.expr(value)),
        }
    }

    fn operand(&self, expr: &Expr) -> String {
        match expr {
            Expr::Binary(op, _) if is_function(*op) => self.expr(expr),
            Expr::Binary(..) | Expr::Int(..0) => format!("({})", self.expr(expr)),
            _ => self.expr(expr),
        }
    }

    fn mapped(var: Var) -> String {
        var.to_string()
    }

    fn reduction_identifier(op: Op) -> &'static str {
        operator(op)
    }
}

/// Some arrays start at 1 and some at 0, which flang treats differently.
fn lower_bound(var: Var) -> i64 {
    (!var.id.is_multiple_of(4)).into()
}

fn with_bounds(var: Var) -> String {
    match (var.length(), lower_bound(var)) {
        (None, _) => var.to_string(),
        (Some(length), 1) => format!("{var}({length})"),
        (Some(length), _) => format!("{var}(0:{})", length - 1),
    }
}

fn operator(op: Op) -> &'static str {
    match op {
        Op::Add => "+",
        Op::Sub => "-",
        Op::Mul => "*",
        Op::Div => "/",
        Op::Mod => "mod",
        Op::Min => "min",
        Op::Max => "max",
        Op::BitAnd => "iand",
        Op::BitOr => "ior",
        Op::BitXor => "ieor",
        Op::ShiftLeft => "ishft",
        Op::And => ".and.",
        Op::Or => ".or.",
        Op::Eqv => ".eqv.",
        Op::Neqv => ".neqv.",
        Op::Equal => "==",
        Op::NotEqual => "/=",
        Op::Less => "<",
        Op::AtMost => "<=",
    }
}

fn is_function(op: Op) -> bool {
    operator(op).starts_with(char::is_alphabetic)
}

fn kind(ty: Type) -> u8 {
    match ty {
        Type::I8 => 1,
        Type::I16 => 2,
        Type::Bool | Type::I32 | Type::U32 | Type::F32 | Type::ComplexF32 => 4,
        Type::I64 | Type::U64 | Type::F64 | Type::ComplexF64 => 8,
    }
}

fn type_name(ty: Type) -> String {
    let name = match ty {
        Type::Bool => "logical",
        Type::F32 | Type::F64 => "real",
        Type::ComplexF32 | Type::ComplexF64 => "complex",
        _ => "integer",
    };
    format!("{name}({})", kind(ty))
}
