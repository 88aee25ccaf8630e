// Repairs or refuses, before any code is written for it, what LLVM 22 parses and then ignores, gets
// wrong or crashes on.
#pragma once
#include "report.h"
#include <clang/AST/Attr.h>
#include <clang/AST/DeclOpenMP.h>
#include <clang/AST/DynamicRecursiveASTVisitor.h>
#include <clang/AST/StmtOpenMP.h>
#include <clang/Sema/SemaOpenMP.h>
#include <llvm/Support/SaveAndRestore.h>

class SyntaxTree : public DynamicRecursiveASTVisitor {
  CompilerInstance &compiler;
  // Whether the walk is in a target region or in a function that is declared for the device.
  bool is_on_device = false;
  size_t selectors_seen = 0;
  SmallVector<SourceRange> device_code;

public:
  explicit SyntaxTree(CompilerInstance &compiler) : compiler(compiler) {}

  // Called for each declaration at the top level.
  void walk(Decl *declaration) {
    TraverseDecl(declaration);
    check_selectors();
    device_code.clear();
  }

  bool TraverseDecl(Decl *declaration) override {
    auto *function = dyn_cast_or_null<FunctionDecl>(declaration);
    bool is_for_device = function && OMPDeclareTargetDeclAttr::isDeclareTargetDeclaration(function);
    if (is_for_device) device_code.push_back(function->getSourceRange());
    llvm::SaveAndRestore outer(is_on_device, is_on_device || is_for_device);
    return DynamicRecursiveASTVisitor::TraverseDecl(declaration);
  }

  bool dataTraverseStmtPre(Stmt *statement) override {
    auto *directive = dyn_cast<OMPExecutableDirective>(statement);
    if (!directive) return true;
    bool is_target = isOpenMPTargetExecutionDirective(directive->getDirectiveKind());
    llvm::SaveAndRestore outer(is_on_device, is_on_device || is_target);
    if (is_on_device || isOpenMPTargetDataManagementDirective(directive->getDirectiveKind())) check(*directive);
    if (is_target) {
      const CapturedStmt *region = directive->getInnermostCapturedStmt();
      device_code.push_back({directive->getBeginLoc(), region->getEndLoc()});
      check_captures(*directive);
    }
    if (directive->hasAssociatedStmt()) TraverseStmt(directive->getRawStmt());
    return false;
  }

  bool VisitVarDecl(VarDecl *variable) override {
    align_as_allocated(variable);
    return true;
  }

  // clang ignores `groupprivate`. A scalar that a region captures is one for each team all the same.
  bool VisitDeclRefExpr(DeclRefExpr *name) override {
    bool is_captured_scalar = name->refersToEnclosingVariableOrCapture() && name->getType()->isScalarType();
    if (is_on_device && name->getDecl()->hasAttr<OMPGroupPrivateDeclAttr>() && !is_captured_scalar)
      refuse(compiler, name->getLocation(), "`groupprivate`", "declare the variable in `teams`, or `allocate` it with omp_pteam_mem_alloc");
    return true;
  }

private:
  std::optional<bool> truth(const Expr *condition) {
    bool value;
    if (condition->isValueDependent() || !condition->EvaluateAsBooleanCondition(value, compiler.getASTContext())) return {};
    return value;
  }

  void check(OMPExecutableDirective &directive) {
    for (OMPClause *const &clause : directive.clauses()) {
      SourceLocation at = clause->getBeginLoc();
      if (auto *nowait = dyn_cast<OMPNowaitClause>(clause)) {
        honour_nowait(directive, nowait->getCondition(), const_cast<OMPClause *&>(clause));
      } else if (auto *threads = dyn_cast<OMPNumThreadsClause>(clause)) {
        if (threads->getModifier() == OMPC_NUMTHREADS_strict)
          refuse(compiler, at, "`num_threads(strict:)` for a GPU", "remove `strict`, and check omp_get_num_threads() in the region");
      } else if (auto *allocators = dyn_cast<OMPUsesAllocatorsClause>(clause)) {
        for (unsigned index = 0; index < allocators->getNumberOfAllocators(); index++)
          if (allocators->getAllocatorData(index).AllocatorTraits)
            refuse(compiler, at, "`uses_allocators` with traits", "call omp_init_allocator in the region");
      } else if (isa<OMPAllocateClause>(clause)) {
        align_private_copies(directive);
      } else if (has_iterator<OMPToClause>(clause) || has_iterator<OMPFromClause>(clause) || has_iterator<OMPMapClause>(clause)) {
        refuse(compiler, at, "`iterator` in `map`, `to` or `from`", "name an array section, or put the directive in a loop");
      } else if (auto *to = dyn_cast<OMPToClause>(clause)) {
        mark_gaps(to->getComponentsRef(), to->getComponentListSizesRef());
      } else if (auto *from = dyn_cast<OMPFromClause>(clause)) {
        mark_gaps(from->getComponentsRef(), from->getComponentListSizesRef());
      }
    }
  }

  template <class Clause> static bool has_iterator(OMPClause *clause) {
    auto *found = dyn_cast<Clause>(clause);
    return found && found->getIteratorModifier();
  }

  // clang takes a section to have no gaps if only the run tells: from its stride, or from the length of
  // a row. Each item's parts are listed from right to left, and the last one has the mark.
  void mark_gaps(MutableArrayRef<OMPClauseMappableExprCommon::MappableComponent> parts, ArrayRef<unsigned> ends) {
    auto is_variable = [&](const Expr *it) { return it && !it->isValueDependent() && !it->isIntegerConstantExpr(compiler.getASTContext()); };
    unsigned start = 0;
    for (unsigned end : ends) {
      for (auto &part : parts.slice(start, end - start)) {
        auto *section = dyn_cast<ArraySectionExpr>(part.getAssociatedExpression());
        if (!section) continue;
        bool is_row = isa<ArraySectionExpr>(section->getBase()->IgnoreParenImpCasts()) &&
                      ArraySectionExpr::getBaseOriginalType(section->getBase())->isConstantArrayType();
        if (is_variable(section->getStride()) || (is_row && is_variable(section->getLength())))
          parts[end - 1].AssociatedExpressionNonContiguousPr.setInt(true);
      }
      start = end;
    }
  }

  // clang takes every `nowait(condition)` as true. A target task may always run at once, so there
  // waiting is right for either value.
  void honour_nowait(OMPExecutableDirective &directive, const Expr *condition, OMPClause *&clause) {
    if (!condition || condition->isValueDependent() || truth(condition) == true) return;
    OpenMPDirectiveKind kind = directive.getDirectiveKind();
    SourceLocation at = clause->getBeginLoc();
    if (!truth(condition) && !isOpenMPTargetExecutionDirective(kind) && !isOpenMPTargetDataManagementDirective(kind))
      return refuse(compiler, at, "`nowait` with a condition that is not constant", "write `nowait`, and a `barrier` under an `if`");
    // A directive's clauses cannot be fewer, so one that has no effect takes the place.
    clause = new (compiler.getASTContext()) OMPMergeableClause(at, clause->getEndLoc());
    remark(compiler, at, "made the directive wait, since its `nowait` may be false");
  }

  void check_captures(OMPExecutableDirective &directive) {
    const CapturedStmt *target = directive.getCapturedStmt(llvm::omp::OMPD_target);
    for (const CapturedStmt::Capture &capture : target->captures()) {
      if (!capture.capturesVariable() && !capture.capturesVariableByCopy()) continue;
      const VarDecl *variable = capture.getCapturedVar();
      if (capture.capturesVariableByCopy() && !variable->getType()->isPointerType() && is_mapped(directive, variable))
        capture_by_reference(directive, variable);
      const CXXRecordDecl *type = variable->getType().getNonReferenceType()->getAsCXXRecordDecl();
      if (type && type->isLambda()) check_lambda(directive, *type, capture.getLocation());
    }
  }

  // If a construct with `default(firstprivate)` is the first to name a mapped scalar, clang has the
  // kernel take its value, while the host passes its address.
  void capture_by_reference(OMPExecutableDirective &directive, const VarDecl *variable) {
    Stmt *level = directive.getAssociatedStmt();
    for (int left = SemaOpenMP::getOpenMPCaptureLevels(directive.getDirectiveKind()); left > 0; left--) {
      auto *region = cast<CapturedStmt>(level);
      for (auto [capture, field, value] : llvm::zip(region->captures(), region->getCapturedRecordDecl()->fields(), region->capture_inits())) {
        if (!capture.capturesVariableByCopy() || capture.getCapturedVar() != variable) continue;
        capture.VarAndKind.setInt(CapturedStmt::VCK_ByRef);
        field->setType(compiler.getASTContext().getLValueReferenceType(field->getType()));
        value = value->IgnoreImpCasts();
      }
      level = region->getCapturedStmt();
    }
    remark(compiler, directive.getBeginLoc(), "passed the mapped `" + variable->getName() + "` by reference");
  }

  static bool is_mapped(OMPExecutableDirective &directive, const VarDecl *variable) {
    for (const OMPMapClause *map : directive.getClausesOfKind<OMPMapClause>())
      for (const Expr *item : map->varlist())
        if (auto *name = dyn_cast<DeclRefExpr>(item); name && name->getDecl() == variable && !map->isImplicit()) return true;
    return false;
  }

  // clang takes a lambda's references to the device only for the directive in which it is called. In
  // `target teams` it then points them at variables that are zero; in `target` it leaves the host's
  // addresses, which the host can translate for mapped data, but not for a pointer to that data.
  void check_lambda(OMPExecutableDirective &directive, const CXXRecordDecl &lambda, SourceLocation at) {
    const CapturedStmt *target = directive.getCapturedStmt(llvm::omp::OMPD_target);
    for (const LambdaCapture &capture : lambda.captures()) {
      auto *variable = capture.getCaptureKind() == LCK_ByRef ? dyn_cast<VarDecl>(capture.getCapturedVar()) : nullptr;
      if (!variable || !target->capturesVariable(variable) || directive.getInnermostCapturedStmt()->capturesVariable(variable)) continue;
      return refuse(compiler, at, "a lambda's reference to `" + variable->getName() + "` in a construct inside this `target`",
                    "capture by value, or combine the directives into one");
    }
  }

  // On a GPU clang ignores the `align` of `allocate`, but not the variable's own alignment.
  void align_as_allocated(VarDecl *variable) {
    auto *allocated = variable->getAttr<OMPAllocateDeclAttr>();
    Expr *alignment = allocated ? allocated->getAlignment() : nullptr;
    if (!alignment || alignment->isValueDependent() || !compiler.getLangOpts().OpenMPIsTargetDevice) return;
    ASTContext &context = compiler.getASTContext();
    if (context.getDeclAlign(variable).getQuantity() >= alignment->EvaluateKnownConstInt(context).getExtValue()) return;
    variable->addAttr(AlignedAttr::CreateImplicit(context, /*IsAlignmentExpr=*/true, alignment));
    remark(compiler, variable->getLocation(), "aligned a variable as its `allocate` asks");
  }

  void align_private_copies(OMPExecutableDirective &directive) {
    auto align = [&](auto copies) {
      for (const Expr *copy : copies)
        if (auto *name = dyn_cast_or_null<DeclRefExpr>(copy)) align_as_allocated(const_cast<VarDecl *>(cast<VarDecl>(name->getDecl())));
    };
    for (auto *clause : directive.getClausesOfKind<OMPPrivateClause>()) align(clause->private_copies());
    for (auto *clause : directive.getClausesOfKind<OMPFirstprivateClause>()) align(clause->private_copies());
    for (auto *clause : directive.getClausesOfKind<OMPLastprivateClause>()) align(clause->private_copies());
    for (auto *clause : directive.getClausesOfKind<OMPReductionClause>()) align(clause->privates());
  }

  // The parser chooses a metadirective's variant at once, and takes what it cannot know as false. Only
  // the context's private list still has the selectors.
  void check_selectors() {
    const auto &all = compiler.getASTContext().OMPTraitInfoVector;
    for (; selectors_seen < all.size(); selectors_seen++)
      for (const OMPTraitSet &set : all[selectors_seen]->Sets)
        for (const OMPTraitSelector &selector : set.Selectors) {
          const Expr *value = selector.ScoreOrCondition;
          if (selector.Kind == llvm::omp::TraitSelector::user_condition && value && !truth(value) && is_in_device_code(value->getExprLoc()))
            refuse(compiler, value->getExprLoc(), "a `metadirective` whose `condition` is not constant", "choose the directive with an `if` statement");
        }
  }

  bool is_in_device_code(SourceLocation at) const {
    const SourceManager &sources = compiler.getSourceManager();
    return llvm::any_of(device_code, [&](SourceRange range) {
      CharSourceRange lines = sources.getExpansionRange(range);
      return sources.isPointWithin(sources.getExpansionLoc(at), lines.getBegin(), lines.getEnd());
    });
  }
};
