// Finds the scalars that all teams of a region update together, such as a counter that hands out places.
// Such a scalar is `firstprivate` to the `target`, and shared in it. clang gives each team a copy.
#pragma once
#include "report.h"
#include <clang/AST/DynamicRecursiveASTVisitor.h>
#include <clang/AST/StmtOpenMP.h>
#include <llvm/Support/SaveAndRestore.h>

class LeagueScalars : public DynamicRecursiveASTVisitor {
  bool has_teams, is_synchronised = false;
  llvm::DenseSet<const Decl *> updated, entered;

  explicit LeagueScalars(bool has_teams) : has_teams(has_teams) {}

  void note(const Expr *target) {
    target = target->IgnoreParenImpCasts();
    auto *step = dyn_cast<UnaryOperator>(target);
    if (step && (step->getOpcode() == UO_AddrOf || step->getOpcode() == UO_Deref)) return note(step->getSubExpr());
    if (auto *name = dyn_cast<DeclRefExpr>(target); name && is_synchronised) updated.insert(name->getDecl());
  }

  bool traverse_synchronised(Stmt *statement) {
    llvm::SaveAndRestore outer(is_synchronised, true);
    return TraverseStmt(statement);
  }

public:
  static SmallVector<const VarDecl *> of(OMPExecutableDirective &target) {
    LeagueScalars walk(isOpenMPTeamsDirective(target.getDirectiveKind()));
    walk.TraverseStmt(target.getRawStmt());
    SmallVector<const VarDecl *> found;
    for (auto *clause : target.getClausesOfKind<OMPFirstprivateClause>()) {
      // A clause that the user wrote on a combined directive applies to its `teams` too.
      if (!walk.has_teams || (!clause->isImplicit() && target.getDirectiveKind() != llvm::omp::OMPD_target)) continue;
      for (const Expr *item : clause->varlist())
        if (auto *name = dyn_cast<DeclRefExpr>(item); name && walk.updated.contains(name->getDecl()) && item->getType()->isArithmeticType())
          found.push_back(cast<VarDecl>(name->getDecl()));
    }
    return found;
  }

  bool dataTraverseStmtPre(Stmt *statement) override {
    auto *directive = dyn_cast<OMPExecutableDirective>(statement);
    has_teams |= directive && isOpenMPTeamsDirective(directive->getDirectiveKind());
    if (is_synchronised) return true;
    auto *call = dyn_cast<CallExpr>(statement);
    auto *callee = call ? call->getDirectCallee() : nullptr;
    bool is_builtin = isa<AtomicExpr>(statement) || (callee && callee->getIdentifier() && callee->getName().starts_with("__sync_"));
    if (!is_builtin && !isa<OMPAtomicDirective, OMPCriticalDirective>(statement)) return true;
    traverse_synchronised(directive ? directive->getRawStmt() : statement);
    return false;
  }

  // A function that is given the scalar's address or a reference may update it, or hand it on.
  bool VisitCallExpr(CallExpr *call) override {
    const FunctionDecl *callee = call->getDirectCallee();
    if (const FunctionDecl *pattern = callee ? callee->getTemplateInstantiationPattern() : nullptr) callee = pattern;
    if (!callee || !callee->hasBody(callee)) return true;
    for (auto [argument, parameter] : llvm::zip(llvm::drop_begin(call->arguments(), isa<CXXOperatorCallExpr>(call) && isa<CXXMethodDecl>(callee)), callee->parameters())) {
      QualType type = parameter->getType();
      if (!type->isPointerOrReferenceType() || type->getPointeeType().isConstQualified()) continue;
      if (entered.insert(callee).second) {
        llvm::SaveAndRestore outer(is_synchronised, false);
        TraverseStmt(callee->getBody());
      }
      llvm::SaveAndRestore outer(is_synchronised, is_synchronised || updated.contains(parameter));
      note(argument);
    }
    return true;
  }

  bool VisitUnaryOperator(UnaryOperator *operation) override {
    if (operation->isIncrementDecrementOp() || operation->getOpcode() == UO_AddrOf) note(operation->getSubExpr());
    return true;
  }

  bool VisitAtomicExpr(AtomicExpr *operation) override {
    note(operation->getPtr());
    return true;
  }

  bool VisitBinaryOperator(BinaryOperator *operation) override {
    if (operation->isAssignmentOp()) note(operation->getLHS());
    return true;
  }
};
