//! Types, variables and expressions.

use std::{fmt, ops};

/// Fortran has no unsigned types, and prints them as the signed ones.
#[derive(Clone, Copy, PartialEq, Eq, PartialOrd, Ord)]
pub enum Type {
    Bool,
    I8,
    I16,
    I32,
    I64,
    U32,
    U64,
    F32,
    F64,
    ComplexF32,
    ComplexF64,
}

impl Type {
    pub fn is_complex(self) -> bool {
        matches!(self, Self::ComplexF32 | Self::ComplexF64)
    }
}

#[derive(Clone, Copy, PartialEq, Eq, PartialOrd, Ord)]
pub enum Shape {
    Scalar,
    Array(i64),
    /// An array that C++ reaches through a pointer, and that Fortran allocates.
    Heap(i64),
}

/// What a variable is for. It gives the variable its name.
#[derive(Clone, Copy, Debug, PartialEq, Eq, PartialOrd, Ord)]
pub enum Role {
    Results,
    Input,
    /// A number that the host sets, so that device code cannot fold it.
    Size,
    /// The variable of a loop that declares it.
    I,
    /// The variable of a loop that is declared outside the loop.
    J,
    /// The number of an instance of a loop's body.
    K,
    Weight,
    Local,
    Total,
    First,
    Last,
    Linear,
    Previous,
    Table,
    Chain,
}

#[derive(Clone, Copy, PartialEq, Eq, PartialOrd, Ord)]
pub struct Var {
    pub id: u32,
    pub role: Role,
    pub ty: Type,
    pub shape: Shape,
}

impl Var {
    /// The number of elements, if it is an array.
    pub fn length(self) -> Option<i64> {
        match self.shape {
            Shape::Scalar => None,
            Shape::Array(length) | Shape::Heap(length) => Some(length),
        }
    }

    /// The element that a non-negative `index` selects, wrapping around. A scalar is its own element.
    pub fn wrapped(self, index: Expr) -> Expr {
        match self.length() {
            Some(length) => self.at(index % length),
            None => self.into(),
        }
    }

    pub fn at(self, index: impl Into<Expr>) -> Expr {
        Expr::Element(self, Box::new(index.into()))
    }

    /// Whether routines and tasks only read it, so that a copy serves them.
    pub fn may_be_copied(self) -> bool {
        matches!(self.role, Role::Size | Role::I | Role::K | Role::Weight)
    }
}

impl fmt::Display for Var {
    fn fmt(&self, f: &mut fmt::Formatter) -> fmt::Result {
        let role = format!("{:?}", self.role).to_lowercase();
        match self.role {
            Role::Results | Role::Input => f.write_str(&role),
            _ => write!(f, "{role}{}", self.id),
        }
    }
}

#[derive(Clone, Copy, PartialEq)]
pub enum Op {
    Add,
    Sub,
    Mul,
    Div,
    Mod,
    Min,
    Max,
    BitAnd,
    BitOr,
    BitXor,
    ShiftLeft,
    And,
    Or,
    Eqv,
    Neqv,
    Equal,
    NotEqual,
    Less,
    AtMost,
}

#[derive(Clone, Copy)]
pub enum Query {
    ThreadNum,
    NumThreads,
    TeamNum,
    NumTeams,
    Level,
}

impl Query {
    pub fn routine(self) -> &'static str {
        match self {
            Self::ThreadNum => "omp_get_thread_num",
            Self::NumThreads => "omp_get_num_threads",
            Self::TeamNum => "omp_get_team_num",
            Self::NumTeams => "omp_get_num_teams",
            Self::Level => "omp_get_level",
        }
    }

    pub fn serial_answer(self) -> i64 {
        matches!(self, Self::NumThreads | Self::NumTeams).into()
    }
}

/// Arithmetic is in `I32` unless an operand is converted. Indices start at 0.
#[derive(Clone)]
pub enum Expr {
    Int(i64),
    Var(Var),
    Element(Var, Box<Expr>),
    Query(Query),
    Binary(Op, Box<[Expr; 2]>),
    /// A condition, its value if true, and its value if false.
    Select(Box<[Expr; 3]>),
    Convert(Type, Box<Expr>),
    /// A complex number, from two integers.
    Complex(Type, Box<[Expr; 2]>),
    RealPart(Box<Expr>),
    ImaginaryPart(Box<Expr>),
}

impl Expr {
    pub fn apply(self, op: Op, right: impl Into<Self>) -> Self {
        match (op, self, right.into()) {
            (Op::Add | Op::Sub, it, Self::Int(0)) | (Op::Add, Self::Int(0), it) => it,
            (Op::Mul | Op::Div, it, Self::Int(1)) | (Op::Mul, Self::Int(1), it) => it,
            (Op::Add, Self::Int(left), Self::Int(right)) => Self::Int(left + right),
            (Op::Mul, Self::Int(left), Self::Int(right)) => Self::Int(left * right),
            (Op::Mod, Self::Int(left), Self::Int(right)) => Self::Int(left % right),
            (Op::Add, Self::Binary(Op::Add, sum), Self::Int(last))
                if matches!(sum[1], Self::Int(_)) =>
            {
                let [left, middle] = *sum;
                left + (middle + last)
            }
            (op, left, right) => Self::Binary(op, Box::new([left, right])),
        }
    }

    pub fn equals(self, other: impl Into<Self>) -> Self {
        self.apply(Op::Equal, other)
    }

    pub fn select(self, if_true: impl Into<Self>, if_false: impl Into<Self>) -> Self {
        Self::Select(Box::new([self, if_true.into(), if_false.into()]))
    }

    /// Converts an expression that has the type `from`.
    pub fn convert(self, from: Type, to: Type) -> Self {
        match from == to {
            true => self,
            false => Self::Convert(to, Box::new(self)),
        }
    }

    /// Converts an `I32`.
    pub fn to(self, ty: Type) -> Self {
        match ty {
            Type::Bool => (self % 2).equals(1),
            _ if ty.is_complex() => Self::Complex(ty, Box::new([self, 1.into()])),
            _ => self.convert(Type::I32, ty),
        }
    }

    pub fn visit(&self, visitor: &mut impl FnMut(Var)) {
        match self {
            Self::Int(_) | Self::Query(_) => {}
            Self::Var(var) => visitor(*var),
            Self::Element(var, index) => {
                visitor(*var);
                index.visit(visitor);
            }
            Self::Binary(_, parts) | Self::Complex(_, parts) => {
                parts.iter().for_each(|part| part.visit(visitor));
            }
            Self::Select(parts) => parts.iter().for_each(|part| part.visit(visitor)),
            Self::Convert(_, it) | Self::RealPart(it) | Self::ImaginaryPart(it) => {
                it.visit(visitor)
            }
        }
    }
}

impl From<i64> for Expr {
    fn from(value: i64) -> Self {
        Self::Int(value)
    }
}

impl From<Var> for Expr {
    fn from(var: Var) -> Self {
        Self::Var(var)
    }
}

impl From<Query> for Expr {
    fn from(query: Query) -> Self {
        Self::Query(query)
    }
}

macro_rules! operators {
    ($($name:ident $method:ident $op:ident),*) => {$(
        impl<T: Into<Expr>> ops::$name<T> for Expr {
            type Output = Self;
            fn $method(self, right: T) -> Self {
                self.apply(Op::$op, right)
            }
        }
    )*};
}
operators!(Add add Add, Sub sub Sub, Mul mul Mul, Div div Div, Rem rem Mod);
