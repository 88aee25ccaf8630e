// Walks the syntax tree before any code is written for it. Each directive is repaired, and what LLVM 22
// would still ignore or crash on is refused.
#pragma once
#include "linear_pointers.h"
#include "region_variables.h"
#include "repairs.h"
#include <clang/AST/DeclOpenMP.h>
#include <clang/AST/DynamicRecursiveASTVisitor.h>
#include <llvm/Support/SaveAndRestore.h>

class SyntaxTree : public DynamicRecursiveASTVisitor {
  CompilerInstance &compiler;
  Repairs repairs{compiler};
  // Whether the walk is in a target region or in a function that is declared for the device.
  bool is_on_device = false;
  bool has_unified_memory = compiler.getLangOpts().OpenMPForceUSM;
  size_t selectors_seen = 0;
  SmallVector<SourceRange> device_code;

public:
  RegionVariables region_variables{compiler};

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
    bool concerns_device = is_on_device || isOpenMPTargetDataManagementDirective(directive->getDirectiveKind());
    // A function that a region calls is compiled for the device without being declared so.
    if (concerns_device || compiler.getLangOpts().OpenMPIsTargetDevice) repairs.apply(*directive);
    if (concerns_device) check(*directive);
    if (is_target) {
      const CapturedStmt *region = directive->getInnermostCapturedStmt();
      device_code.push_back({directive->getBeginLoc(), region->getEndLoc()});
      check_captures(*directive);
      check_linear_pointers(compiler, *directive);
      region_variables.visit(*directive);
    }
    if (directive->hasAssociatedStmt()) TraverseStmt(directive->getRawStmt());
    return false;
  }

  bool VisitVarDecl(VarDecl *variable) override {
    repairs.align_as_allocated(variable);
    repairs.note_alignment(variable);
    repairs.hide_from_debugger(variable);
    return true;
  }

  bool VisitOMPRequiresDecl(OMPRequiresDecl *directive) override {
    has_unified_memory |= llvm::any_of(directive->clauselists(), llvm::IsaPred<OMPUnifiedSharedMemoryClause>);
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
  void check(OMPExecutableDirective &directive) {
    if (isa<OMPInteropDirective>(directive)) refuse(compiler, directive.getBeginLoc(), "`interop` on a GPU", "move it to the host");
    for (OMPClause *clause : directive.clauses()) {
      SourceLocation at = clause->getBeginLoc();
      if (auto *nowait = dyn_cast<OMPNowaitClause>(clause)) {
        const Expr *condition = nowait->getCondition();
        if (condition && !condition->isValueDependent() && !truth(compiler, condition))
          refuse(compiler, at, "`nowait` with a condition that is not constant", "write `nowait`, and a `barrier` under an `if`");
      } else if (auto *threads = dyn_cast<OMPNumThreadsClause>(clause)) {
        if (threads->getModifier() == OMPC_NUMTHREADS_strict)
          refuse(compiler, at, "`num_threads(strict:)` for a GPU", "remove `strict`, and check omp_get_num_threads() in the region");
      } else if (auto *allocators = dyn_cast<OMPUsesAllocatorsClause>(clause)) {
        for (unsigned index = 0; index < allocators->getNumberOfAllocators(); index++)
          if (allocators->getAllocatorData(index).AllocatorTraits)
            refuse(compiler, at, "`uses_allocators` with traits", "call omp_init_allocator in the region");
      } else if (has_iterator<OMPToClause>(clause) || has_iterator<OMPFromClause>(clause) || has_iterator<OMPMapClause>(clause)) {
        refuse(compiler, at, "`iterator` in `map`, `to` or `from`", "name an array section, or put the directive in a loop");
      }
    }
  }

  template <class Clause> static bool has_iterator(OMPClause *clause) {
    auto *found = dyn_cast<Clause>(clause);
    return found && found->getIteratorModifier();
  }

  void check_captures(OMPExecutableDirective &directive) {
    const CapturedStmt *target = directive.getCapturedStmt(llvm::omp::OMPD_target);
    for (const CapturedStmt::Capture &capture : target->captures()) {
      if (!capture.capturesVariable() && !capture.capturesVariableByCopy()) continue;
      const VarDecl *variable = capture.getCapturedVar();
      const CXXRecordDecl *type = variable->getType().getNonReferenceType()->getAsCXXRecordDecl();
      if (type && type->isLambda()) check_lambda(directive, *type, capture.getLocation());
    }
  }

  // clang takes a lambda's references to the device only for the directive in which it is called. In
  // `target teams` it then points them at variables that are zero; in `target` it leaves the host's
  // addresses, which the host can translate for mapped data, but not for a pointer to that data.
  void check_lambda(OMPExecutableDirective &directive, const CXXRecordDecl &lambda, SourceLocation at) {
    const CapturedStmt *target = directive.getCapturedStmt(llvm::omp::OMPD_target);
    for (const LambdaCapture &capture : lambda.captures()) {
      auto *variable = capture.getCaptureKind() == LCK_ByRef ? dyn_cast<VarDecl>(capture.getCapturedVar()) : nullptr;
      if (!variable || directive.getInnermostCapturedStmt()->capturesVariable(variable)) continue;
      if (!target->capturesVariable(variable) && (has_unified_memory || !variable->getType()->isPointerType())) continue;
      return refuse(compiler, at, "a lambda's reference to `" + variable->getName() + "` in this `target` region",
                    "capture by value, or call the lambda in one combined directive");
    }
  }

  // The parser chooses a metadirective's variant at once, and takes what it cannot know as false. Only
  // the context's private list still has the selectors.
  void check_selectors() {
    const auto &all = compiler.getASTContext().OMPTraitInfoVector;
    for (; selectors_seen < all.size(); selectors_seen++)
      for (const OMPTraitSet &set : all[selectors_seen]->Sets)
        for (const OMPTraitSelector &selector : set.Selectors) {
          const Expr *value = selector.ScoreOrCondition;
          if (selector.Kind == llvm::omp::TraitSelector::user_condition && value && !truth(compiler, value) && is_in_device_code(value->getExprLoc()))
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
