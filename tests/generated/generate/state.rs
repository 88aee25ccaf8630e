//! The generator's state: its random numbers, and the variables that it has made.

use fastrand::Rng;

use super::scope::Scope;
use crate::model::{Expr, Language, Op, Role, Routine, Shape, Stmt, Type, Var};

/// The code around a construct, which holds the variables that the construct's threads share.
pub struct Owner {
    pub scope: Scope,
    /// Gives the variables their first values.
    pub before: Vec<Stmt>,
    /// Records their last values.
    pub after: Vec<Stmt>,
}

impl Owner {
    pub fn new(scope: &Scope) -> Self {
        Self {
            scope: scope.clone(),
            before: Vec::new(),
            after: Vec::new(),
        }
    }
}

/// The length of `results` is known last, so statements name the array without it.
pub const RESULTS: Var = Var {
    id: 0,
    role: Role::Results,
    ty: Type::I64,
    shape: Shape::Heap(0),
};

pub struct Generator {
    pub rng: Rng,
    pub language: Language,
    pub is_amd: bool,
    /// How many more constructs, calls and serial loops the region may have.
    pub fuel: u32,
    /// How many elements of `results` are taken.
    pub cells: i64,
    /// The local variables of each open construct or function. The first is the host function.
    pub frames: Vec<Vec<Var>>,
    /// For each open function, the variables that it declares only for `private` clauses to name.
    pub privatised: Vec<Vec<Var>>,
    /// The first is the host.
    pub owners: Vec<Owner>,
    pub routines: Vec<Routine>,
    ids: u32,
}

impl Generator {
    pub fn new(language: Language, is_amd: bool, seed: u32, number: u32) -> Self {
        let mut rng = Rng::with_seed(u64::from(seed) << 32 | u64::from(number)).fork();
        Self {
            fuel: rng.u32(1..=5),
            rng,
            language,
            is_amd,
            cells: 0,
            frames: vec![Vec::new()],
            privatised: vec![Vec::new()],
            owners: vec![Owner::new(&Scope::host())],
            routines: Vec::new(),
            ids: 0,
        }
    }

    pub fn chance(&mut self, percent: u32) -> bool {
        self.rng.u32(..100) < percent
    }

    pub fn pick<T: Clone>(&mut self, choices: &[T]) -> T {
        choices[self.rng.u32(..choices.len() as u32) as usize].clone()
    }

    pub fn next_id(&mut self) -> u32 {
        self.ids += 1;
        self.ids
    }

    /// A variable that is declared nowhere yet.
    pub fn variable(&mut self, role: Role, ty: Type, shape: Shape) -> Var {
        let id = self.next_id();
        Var {
            id,
            role,
            ty,
            shape,
        }
    }

    pub fn local(&mut self, frame: usize, role: Role, ty: Type, shape: Shape) -> Var {
        let var = self.variable(role, ty, shape);
        self.frames[frame].push(var);
        var
    }

    /// A variable of an owner, all of whose elements start as `first`.
    pub fn owned(&mut self, owner: usize, role: Role, ty: Type, shape: Shape, first: Expr) -> Var {
        let var = self.local(self.owners[owner].scope.frame, role, ty, shape);
        self.owners[owner].before.push(Stmt::assign(var, first));
        var
    }

    /// The number, as a literal or in a variable that the host sets.
    pub fn size(&mut self, number: i64) -> Expr {
        match self.chance(50) {
            true => number.into(),
            false => (self.owned(0, Role::Size, Type::I32, Shape::Scalar, number.into())).into(),
        }
    }

    pub fn any_shape(&mut self) -> Shape {
        match self.chance(70) {
            true => Shape::Scalar,
            false => Shape::Array(self.pick(&[1, 2, 3, 3, 4, 5, 7, 8, 17, 40])),
        }
    }

    /// A type that holds every value exactly.
    pub fn wide_type(&mut self) -> Type {
        use Type::*;
        self.pick(&[I16, I32, I32, I64, F32, F64])
    }

    /// A number below 1,009 and not negative, which varies with the instance and with what the
    /// scope has computed.
    pub fn value(&mut self, scope: &Scope) -> Expr {
        let mut sum = scope.instance.clone() * self.rng.i64(2..200) + self.rng.i64(1..1009);
        if !scope.values.is_empty() && self.chance(60) {
            sum = sum + self.pick_recent(&scope.values);
        }
        if !scope.tables.is_empty() && self.chance(50) {
            let table = self.pick_recent(&scope.tables);
            let index = scope.instance.clone() * self.pick(&[1, 3, 37]) + self.rng.i64(0..300);
            sum = sum + table.wrapped(index).convert(table.ty, Type::I32);
        }
        sum % 1009
    }

    pub fn condition(&mut self, scope: &Scope) -> Expr {
        (self.value(scope) % 3).apply(Op::NotEqual, 0)
    }

    fn pick_recent<T: Clone>(&mut self, choices: &[T]) -> T {
        let skipped = if self.chance(50) {
            choices.len() - 1
        } else {
            0
        };
        self.pick(&choices[skipped..])
    }
}
