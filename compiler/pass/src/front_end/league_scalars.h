// Finds the scalars that all teams of a region update together, such as a counter that hands out places.
// Such a scalar is `firstprivate` to the `target`, and shared in it. clang gives each team a copy.
#pragma once
#include "report.h"
#include <clang/AST/DynamicRecursiveASTVisitor.h>
#include <clang/AST/StmtOpenMP.h>
#include <llvm/Support/SaveAndRestore.h>

class LeagueScalars : public DynamicRecursiveASTVisitor {
  bool has_teams, is_synchronised = false;
  // The variables that are updated under synchronisation, that are accessed without it, and whose address is given away.
  llvm::DenseSet<const Decl *> updated, accessed, escaped, entered;

  explicit LeagueScalars(bool has_teams) : has_teams(has_teams) {}

  // The variable that an expression is, points to, or is reached through.
  static const Decl *named(const Expr *target) {
    target = target->IgnoreParenImpCasts();
    auto *step = dyn_cast<UnaryOperator>(target);
    if (step && (step->getOpcode() == UO_AddrOf || step->getOpcode() == UO_Deref)) return named(step->getSubExpr());
    auto *name = dyn_cast<DeclRefExpr>(target);
    return name ? name->getDecl() : nullptr;
  }

  void note(const Expr *target) { (is_synchronised ? updated : accessed).insert(named(target)); }

  // Code that cannot be seen, as in another file, may update what it is given. If the region also accesses
  // the scalar without synchronisation, that update would be a race.
  bool may_be_updated(const Decl *variable) const {
    return updated.contains(variable) || (escaped.contains(variable) && !accessed.contains(variable));
  }

  void pass(const Expr *argument, const FunctionDecl *callee, const ParmVarDecl &parameter) {
    QualType type = parameter.getType();
    if (!type->isPointerOrReferenceType()) return;
    bool is_libraries = !callee->hasBody() && callee->getASTContext().getSourceManager().isInSystemHeader(callee->getLocation());
    bool only_reads = type->getPointeeType().isConstQualified();
    if (!only_reads && callee->hasBody() && entered.insert(callee).second) {
      llvm::SaveAndRestore outer(is_synchronised, false);
      TraverseStmt(callee->getBody());
    }
    if (!only_reads && (is_synchronised || updated.contains(&parameter))) updated.insert(named(argument));
    (only_reads || is_libraries || accessed.contains(&parameter) ? accessed : escaped).insert(named(argument));
  }

  void pass_all(ArrayRef<Expr *> arguments, const FunctionDecl *callee) {
    if (const FunctionDecl *pattern = callee->getTemplateInstantiationPattern()) callee = pattern;
    if (const FunctionDecl *definition = callee->getDefinition()) callee = definition;
    for (auto [argument, parameter] : llvm::zip(arguments, callee->parameters())) pass(argument, callee, *parameter);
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
        if (auto *name = dyn_cast<DeclRefExpr>(item); name && walk.may_be_updated(name->getDecl()) && item->getType()->isArithmeticType())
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

  bool VisitCallExpr(CallExpr *call) override {
    const FunctionDecl *callee = call->getDirectCallee();
    ArrayRef<Expr *> arguments(call->getArgs(), call->getNumArgs());
    if (callee) pass_all(arguments.drop_front(isa<CXXOperatorCallExpr>(call) && isa<CXXMethodDecl>(callee)), callee);
    for (const Expr *argument : arguments)
      if (!callee && argument->isLValue()) escaped.insert(named(argument));
    return true;
  }

  bool VisitCXXConstructExpr(CXXConstructExpr *call) override {
    pass_all({call->getArgs(), call->getNumArgs()}, call->getConstructor());
    return true;
  }

  bool VisitVarDecl(VarDecl *variable) override {
    QualType type = variable->getType();
    if (type->isReferenceType() && !type->getPointeeType().isConstQualified() && variable->hasInit()) escaped.insert(named(variable->getInit()));
    return true;
  }

  bool VisitImplicitCastExpr(ImplicitCastExpr *read) override {
    if (!is_synchronised && read->getCastKind() == CK_LValueToRValue && read->getType()->isArithmeticType()) accessed.insert(named(read));
    return true;
  }

  bool VisitUnaryOperator(UnaryOperator *operation) override {
    if (operation->isIncrementDecrementOp()) note(operation->getSubExpr());
    if (operation->getOpcode() == UO_AddrOf) (is_synchronised ? updated : escaped).insert(named(operation));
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
