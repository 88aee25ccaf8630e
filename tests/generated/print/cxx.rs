//! The C++ printer.

use super::text::{Spelling, Text, list};
use crate::model::{
    Block, Directive, Expr, Loop, Op, Region, Role, Shape, Stmt, Type, Update, Var, Version,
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
            let parameters = routine.parameters.iter().map(|&var| match var.shape {
                Shape::Scalar if var.may_be_copied() => format!("{} {var}", type_name(var.ty)),
                Shape::Scalar => format!("{} &{var}", type_name(var.ty)),
                Shape::Array(length) => format!("{} (&{var})[{length}]", type_name(var.ty)),
                Shape::Heap(_) => format!("{} *{var}", type_name(var.ty)),
            });
            self.pragma("begin declare target");
            let name = self.0.routine_name(routine.id);
            self.0.open(format!("void {name}({}) {{", list(parameters)));
            self.block(&routine.body, "{}");
            self.0.close("}");
            self.pragma("end declare target");
        }
        self.0
            .open(format!("void {}(long *results) {{", self.0.function_name()));
        self.block(&region.body, "{}");
        self.0.close("}\n");
    }

    /// A function's variables need an initialiser, because constructs copy some before any is set.
    fn block(&mut self, block: &Block, initialiser: &str) {
        for var in &block.locals {
            let ty = type_name(var.ty);
            self.0.line(match var.shape {
                Shape::Scalar => format!("{ty} {var}{initialiser};"),
                Shape::Array(length) => format!("{ty} {var}[{length}]{initialiser};"),
                Shape::Heap(length) => format!("{ty} {var}_array[{length}], *{var} = {var}_array;"),
            });
        }
        block.statements.iter().for_each(|it| self.statement(it));
    }

    fn braces(&mut self, head: String, body: &Block) {
        self.0.open(head + "{");
        self.block(body, "");
        self.0.close("}");
    }

    fn statement(&mut self, statement: &Stmt) {
        match statement {
            Stmt::Assign(Expr::Var(array), value) if array.shape != Shape::Scalar => {
                let value = self.expr(value);
                self.0
                    .line(format!("for (auto &element : {array}) element = {value};"));
            }
            Stmt::Assign(target, value) => {
                self.0
                    .line(format!("{} = {};", self.expr(target), self.expr(value)));
            }
            Stmt::Update(update) => self.update(update),
            Stmt::If(condition, body) => {
                self.braces(
                    format!("if ({}) ", self.expr(condition)),
                    &body.clone().into(),
                );
            }
            Stmt::Loop(header, body) => self.braces(self.loop_head(header), body),
            Stmt::Construct(directive, body) => {
                self.standalone(directive);
                match directive.takes_loop() {
                    true => self.block(body, ""),
                    false => self.braces(String::new(), body),
                }
            }
            Stmt::Standalone(directive) => self.standalone(directive),
            Stmt::Call(id, arguments) => {
                self.0.line(format!(
                    "{}({});",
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

    fn loop_head(&self, header: &Loop) -> String {
        let Loop { var, step, .. } = *header;
        let ty = if var.role == Role::I {
            format!("{} ", type_name(var.ty))
        } else {
            String::new()
        };
        let (first, limit) = (self.expr(&header.first), self.operand(&header.limit));
        // The variable's number picks among the ways to write the same loop.
        let test = match (step > 0, var.id % 2) {
            (true, 0) => format!("{var} <= {limit}"),
            (true, _) => format!("{var} < {limit} + 1"),
            (false, 0) => format!("{var} >= {limit}"),
            (false, _) => format!("{limit} - 1 < {var}"),
        };
        let increment = match step {
            1 => format!("{var}++"),
            -1 => format!("--{var}"),
            ..=0 => format!("{var} -= {}", -step),
            _ => format!("{var} += {step}"),
        };
        format!("for ({ty}{var} = {first}; {test}; {increment}) ")
    }

    fn update(&mut self, update: &Update) {
        let (target, value) = (self.expr(&update.target), self.operand(&update.value));
        let operator = operator(update.op);
        let (kind, code) = match (update.op, update.capture) {
            (_, Some(old)) => (
                "capture",
                format!("{{ {old} = {target}; {target} {operator}= {value}; }}"),
            ),
            (Op::Min, _) => (
                "compare",
                format!("if ({target} > {value}) {{ {target} = {value}; }}"),
            ),
            (Op::Max, _) => (
                "compare",
                format!("if ({target} < {value}) {{ {target} = {value}; }}"),
            ),
            (Op::And | Op::Or | Op::Eqv | Op::Neqv, _) => {
                ("update", format!("{target} = {target} {operator} {value};"))
            }
            _ => ("update", format!("{target} {operator}= {value};")),
        };
        if let Some(order) = update.atomic {
            self.pragma(format!("atomic {kind} {order}").trim_end());
        }
        self.0.line(code);
    }

    fn standalone(&mut self, directive: &Directive) {
        self.pragma(&self.directive(&directive.leaves, &directive.clauses));
    }

    fn pragma(&mut self, text: &str) {
        if self.0.is_device() {
            self.0.line(format!("#pragma omp {text}"));
        }
    }
}

impl Spelling for Printer {
    const FOR: &str = "for";

    fn expr(&self, expr: &Expr) -> String {
        match expr {
            Expr::Int(number) => number.to_string(),
            Expr::Var(var) => var.to_string(),
            Expr::Element(var, index) => format!("{var}[{}]", self.expr(index)),
            Expr::Query(query) if self.0.is_device() => format!("{}()", query.routine()),
            Expr::Query(query) => query.serial_answer().to_string(),
            Expr::Binary(op, parts) => self.infix(*op, operator(*op), parts),
            Expr::Select(parts) => {
                let [condition, yes, no] = parts.each_ref().map(|it| self.expr(it));
                format!("({condition} ? {yes} : {no})")
            }
            Expr::Convert(ty, value) => format!("({}){}", type_name(*ty), self.operand(value)),
            Expr::Complex(ty, parts) => {
                format!(
                    "make<{}>({})",
                    type_name(*ty),
                    list(parts.iter().map(|it| self.expr(it)))
                )
            }
            Expr::RealPart(value) => format!("__real__ {}", self.operand(value)),
            Expr::ImaginaryPart(value) => format!("__imag__ {}", self.operand(value)),
        }
    }

    fn operand(&self, expr: &Expr) -> String {
        match expr {
            Expr::Binary(..) | Expr::Int(..0) => format!("({})", self.expr(expr)),
            _ => self.expr(expr),
        }
    }

    fn mapped(var: Var) -> String {
        match var.shape {
            Shape::Heap(length) => format!("{var}[0:{length}]"),
            _ => var.to_string(),
        }
    }

    fn reduction_identifier(op: Op) -> &'static str {
        match op {
            Op::Eqv => "eqv",
            Op::Neqv => "^",
            _ => operator(op),
        }
    }
}

fn operator(op: Op) -> &'static str {
    match op {
        Op::Add => "+",
        Op::Sub => "-",
        Op::Mul => "*",
        Op::Div => "/",
        Op::Mod => "%",
        Op::Min => "min",
        Op::Max => "max",
        Op::BitAnd => "&",
        Op::BitOr => "|",
        Op::BitXor => "^",
        Op::ShiftLeft => "<<",
        Op::And => "&&",
        Op::Or => "||",
        Op::Eqv | Op::Equal => "==",
        Op::Neqv | Op::NotEqual => "!=",
        Op::Less => "<",
        Op::AtMost => "<=",
    }
}

fn type_name(ty: Type) -> &'static str {
    match ty {
        Type::Bool => "bool",
        Type::I8 => "signed char",
        Type::I16 => "short",
        Type::I32 => "int",
        Type::I64 => "long",
        Type::U32 => "unsigned",
        Type::U64 => "unsigned long",
        Type::F32 => "float",
        Type::F64 => "double",
        Type::ComplexF32 => "_Complex float",
        Type::ComplexF64 => "_Complex double",
    }
}
