// Edits of a parsed directive, each for a fault of LLVM 22's code generation.
#pragma once
#include "distribute_loops.h"
#include "league_scalars.h"
#include "report.h"
#include <clang/AST/Attr.h>
#include <clang/AST/StmtOpenMP.h>
#include <clang/Sema/SemaOpenMP.h>

// The value of a condition, if it is a constant.
inline std::optional<bool> truth(CompilerInstance &compiler, const Expr *condition) {
  bool value;
  if (condition->isValueDependent() || !condition->EvaluateAsBooleanCondition(value, compiler.getASTContext())) return {};
  return value;
}

class Repairs {
  CompilerInstance &compiler;

public:
  explicit Repairs(CompilerInstance &compiler) : compiler(compiler) {}

  void apply(OMPExecutableDirective &directive) {
    OpenMPDirectiveKind kind = directive.getDirectiveKind();
    bool has_league_scalars = isOpenMPTargetExecutionDirective(kind) && share_among_teams(directive);
    for (OMPClause *const &clause : directive.clauses()) {
      if (auto *nowait = dyn_cast<OMPNowaitClause>(clause); nowait && (has_league_scalars || must_wait(directive, nowait->getCondition()))) {
        remark(compiler, clause->getBeginLoc(), "made the directive wait in spite of its `nowait`");
        // A directive's clauses cannot be fewer, so one that has no effect takes the place.
        const_cast<OMPClause *&>(clause) = new (compiler.getASTContext()) OMPMergeableClause(clause->getBeginLoc(), clause->getEndLoc());
      }
      if (auto *to = dyn_cast<OMPToClause>(clause)) mark_gaps(to->getComponentsRef(), to->getComponentListSizesRef());
      if (auto *from = dyn_cast<OMPFromClause>(clause)) mark_gaps(from->getComponentsRef(), from->getComponentListSizesRef());
      if (auto *linear = dyn_cast<OMPLinearClause>(clause)) widen_steps(*linear);
      if (auto *reduction = dyn_cast<OMPReductionClause>(clause)) {
        combine_flags_under_lock(*reduction);
        if (reduction->getModifier() == OMPC_REDUCTION_inscan)
          for (Expr *buffer : reduction->copy_array_temps())
            if (auto *name = dyn_cast_or_null<DeclRefExpr>(buffer)) hide_from_debugger(cast<VarDecl>(name->getDecl()));
      }
    }
    if (isOpenMPTargetExecutionDirective(kind)) pass_mapped_by_reference(directive);
    if (isOpenMPTaskLoopDirective(kind)) bound_empty_loop(cast<OMPLoopDirective>(directive));
    if (auto *loop = dyn_cast<OMPLoopDirective>(&directive)) finish_dependent_counters(*loop);
    for (VarDecl *copy : private_copies(directive)) {
      align_as_allocated(copy);
      note_alignment(copy);
      separate_from_original(directive, *copy);
    }
    keep_distribute_loop(compiler, directive);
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

  // clang aligns a globalized variable as `new` would. `over_aligned.rs` reads this note of what it needs.
  void note_alignment(VarDecl *variable) {
    ASTContext &context = compiler.getASTContext();
    if (!compiler.getLangOpts().OpenMPIsTargetDevice || !variable->isLocalVarDecl() || !variable->hasLocalStorage()) return;
    QualType type = variable->getType();
    auto is_dependent = [](const AlignedAttr *it) { return it->isAlignmentDependent(); };
    if (variable->isInvalidDecl() || type->isDependentType() || type->isUndeducedType() || type->isReferenceType() ||
        llvm::any_of(variable->specific_attrs<AlignedAttr>(), is_dependent)) return;
    CharUnits needed = context.getDeclAlign(variable);
    if (needed > context.toCharUnitsFromBits(context.getTargetInfo().getNewAlign()))
      variable->addAttr(AnnotateAttr::CreateImplicit(context, "devicertl.align=" + std::to_string(needed.getQuantity()), nullptr, 0));
  }

  // With -g, clang crashes on an array of run-time length that it globalizes.
  void hide_from_debugger(VarDecl *variable) {
    if (variable->getType()->isVariableArrayType() && compiler.getLangOpts().OpenMPIsTargetDevice)
      variable->addAttr(NoDebugAttr::CreateImplicit(compiler.getASTContext()));
  }

private:
  static SmallVector<VarDecl *> private_copies(OMPExecutableDirective &directive) {
    SmallVector<VarDecl *> found;
    auto add = [&](auto copies) {
      for (const Expr *copy : copies)
        if (auto *name = dyn_cast_or_null<DeclRefExpr>(copy); name && isa<VarDecl>(name->getDecl()))
          found.push_back(const_cast<VarDecl *>(cast<VarDecl>(name->getDecl())));
    };
    for (auto *clause : directive.getClausesOfKind<OMPPrivateClause>()) add(clause->private_copies());
    for (auto *clause : directive.getClausesOfKind<OMPFirstprivateClause>()) add(clause->private_copies());
    for (auto *clause : directive.getClausesOfKind<OMPLastprivateClause>()) add(clause->private_copies());
    for (auto *clause : directive.getClausesOfKind<OMPReductionClause>()) add(clause->privates());
    for (auto *clause : directive.getClausesOfKind<OMPLinearClause>()) add(clause->privates());
    if (auto *loop = dyn_cast<OMPLoopDirective>(&directive)) add(loop->private_counters());
    return found;
  }

  // On a GPU a private copy takes the memory that its function has globalized for the original. That is
  // meant for an original outside the function. For one inside, the two become the same variable.
  void separate_from_original(OMPExecutableDirective &directive, VarDecl &copy) {
    auto *link = copy.getAttr<OMPReferencedVarAttr>();
    if (!link || !compiler.getLangOpts().OpenMPIsTargetDevice) return;
    OpenMPDirectiveKind kind = directive.getDirectiveKind();
    SmallVector<OpenMPDirectiveKind> regions;
    getOpenMPCaptureRegions(regions, kind);
    bool is_inline = regions.front() == llvm::omp::OMPD_unknown;
    bool is_of_teams = isa<CapturedDecl>(cast<DeclRefExpr>(link->getRef())->getDecl()->getDeclContext());
    if (is_inline || (isOpenMPDistributeDirective(kind) && !isOpenMPTeamsDirective(kind) && is_of_teams))
      copy.dropAttr<OMPReferencedVarAttr>();
  }

  // clang takes every `nowait(condition)` as true, and has a deferred region read a `firstprivate` array
  // or object only when it runs. A target task may always run at once, so there waiting is never wrong.
  bool must_wait(OMPExecutableDirective &directive, const Expr *condition) {
    OpenMPDirectiveKind kind = directive.getDirectiveKind();
    if (condition && condition->isValueDependent()) return false;
    std::optional<bool> defers = condition ? truth(compiler, condition) : true;
    if (!isOpenMPTargetExecutionDirective(kind)) return defers ? !*defers : isOpenMPTargetDataManagementDirective(kind);
    const CapturedStmt *target = directive.getCapturedStmt(llvm::omp::OMPD_target);
    for (const CapturedStmt::Capture &capture : target->captures())
      if (capture.capturesVariable() && names<OMPFirstprivateClause>(directive, capture.getCapturedVar())) return true;
    return defers != true;
  }

  // Whether the user wrote a clause of this kind that has the whole variable in its list.
  template <class Clause> static bool names(OMPExecutableDirective &directive, const VarDecl *variable) {
    for (const Clause *clause : directive.getClausesOfKind<Clause>())
      for (const Expr *item : clause->varlist())
        if (auto *name = dyn_cast<DeclRefExpr>(item); name && name->getDecl() == variable && !clause->isImplicit()) return true;
    return false;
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

  // If a construct with `default(firstprivate)` is the first to name a mapped scalar, clang has the
  // kernel take its value, while the host passes its address.
  void pass_mapped_by_reference(OMPExecutableDirective &directive) {
    for (const CapturedStmt::Capture &capture : directive.getCapturedStmt(llvm::omp::OMPD_target)->captures()) {
      const VarDecl *variable = capture.capturesVariableByCopy() ? capture.getCapturedVar() : nullptr;
      if (variable && !variable->getType()->isPointerType() && names<OMPMapClause>(directive, variable)) capture_by_reference(directive, variable);
    }
  }

  // For a `firstprivate` variable that is captured by reference, the host makes a copy in device memory.
  // The kernel must then use that copy, and not make its own.
  bool share_among_teams(OMPExecutableDirective &directive) {
    if (cast<DeclContext>(directive.getInnermostCapturedStmt()->getCapturedDecl())->isDependentContext()) return false;
    SmallVector<const VarDecl *> shared = LeagueScalars::of(directive);
    for (const VarDecl *variable : shared) capture_by_reference(directive, variable);
    if (shared.empty() || !compiler.getLangOpts().OpenMPIsTargetDevice) return !shared.empty();
    for (OMPClause *const &clause : directive.clauses()) {
      auto *old = dyn_cast<OMPFirstprivateClause>(clause);
      if (!old) continue;
      SmallVector<Expr *> items, copies, values;
      for (auto [item, copy, value] : llvm::zip(old->varlist(), old->private_copies(), old->inits()))
        if (auto *name = dyn_cast<DeclRefExpr>(item); !name || !llvm::is_contained(shared, name->getDecl()))
          items.push_back(item), copies.push_back(copy), values.push_back(value);
      const_cast<OMPClause *&>(clause) = OMPFirstprivateClause::Create(compiler.getASTContext(), old->getBeginLoc(), old->getLParenLoc(), old->getEndLoc(),
                                                                      items, copies, values, old->getPreInitStmt());
    }
    return true;
  }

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
    remark(compiler, directive.getBeginLoc(), "passed `" + variable->getName() + "` by reference");
  }

  // clang multiplies the iteration's number by the step in the number's type. If that is unsigned and
  // narrower than the variable, a negative step becomes a large positive one.
  void widen_steps(OMPLinearClause &clause) {
    for (auto [variable, update, last] : llvm::zip(clause.varlist(), clause.updates(), clause.finals()))
      if (update && last && compiler.getASTContext().getTypeSize(variable->getType()) == 64 && widen_product(update) | widen_product(last))
        remark(compiler, variable->getExprLoc(), "multiplied a `linear` step in 64 bits");
  }

  bool widen_product(Stmt *statement) {
    ASTContext &context = compiler.getASTContext();
    auto *whole = dyn_cast<Expr>(statement);
    auto *product = dyn_cast_or_null<BinaryOperator>(whole ? whole->IgnoreParens() : nullptr);
    if (!product || product->getOpcode() != BO_Mul)
      return llvm::count_if(statement->children(), [&](Stmt *child) { return child && widen_product(child); });
    auto *step = dyn_cast<ImplicitCastExpr>(product->getRHS());
    if (!context.hasSameType(product->getType(), context.UnsignedIntTy) || !step || step->getCastKind() != CK_IntegralCast) return false;
    step->setType(context.LongTy);
    product->setLHS(ImplicitCastExpr::Create(context, context.LongTy, CK_IntegralCast, product->getLHS(), nullptr, VK_PRValue, {}));
    for (; whole != product; whole = cast<ParenExpr>(whole)->getSubExpr()) whole->setType(context.LongTy);
    product->setType(context.LongTy);
    return true;
  }

  // clang tests whether a `taskloop` has iterations only in its tasks. With an unsigned count, an empty
  // loop's last iteration is the largest number, and the runtime would make tasks for them all.
  void bound_empty_loop(OMPLoopDirective &loop) {
    auto *name = dyn_cast_or_null<DeclRefExpr>(loop.getUpperBoundVariable());
    if (!name || !name->getType()->isUnsignedIntegerType() || truth(compiler, loop.getPreCond())) return;
    ASTContext &context = compiler.getASTContext();
    auto *last = cast<VarDecl>(name->getDecl());
    QualType type = last->getInit()->getType();
    Expr *first = IntegerLiteral::Create(context, llvm::APInt(context.getIntWidth(type), 0), type, {});
    last->setInit(new (context) ConditionalOperator(loop.getPreCond(), {}, last->getInit(), {}, first, type, VK_PRValue, OK_Ordinary));
    remark(compiler, loop.getBeginLoc(), "kept an empty `taskloop` to one task");
  }

  // Where a collapsed loop's bounds depend on an outer loop, clang computes its variable's last value as
  // if they did not. The loops are run again without their body, which the optimiser reduces to a formula.
  void finish_dependent_counters(OMPLoopDirective &loop) {
    ASTContext &context = compiler.getASTContext();
    for (auto [depth, counter, condition, last] : llvm::enumerate(loop.counters(), loop.finals_conditions(), loop.finals())) {
      auto *name = dyn_cast_or_null<DeclRefExpr>(counter);
      if (!condition || !name || !last || !names<OMPLastprivateClause>(loop, cast<VarDecl>(name->getDecl()))) continue;
      SmallVector<ForStmt *> headers;
      OMPLoopBasedDirective::doForAllLoops(loop.getRawStmt(), /*TryImperfectlyNestedLoops=*/true, depth + 1, [&](unsigned, Stmt *it) {
        headers.push_back(dyn_cast<ForStmt>(it));
        return false;
      });
      Stmt *nest = new (context) NullStmt(SourceLocation());
      for (ForStmt *header : llvm::reverse(headers)) {
        if (!header || !isa_and_nonnull<Expr>(header->getInit()))
          return refuse(compiler, loop.getBeginLoc(), "`lastprivate` on a loop that depends on another", "declare all the loops' variables before them");
        nest = new (context) ForStmt(context, header->getInit(), header->getCond(), nullptr, header->getInc(), nest, {}, {}, {});
      }
      loop.getFinals()[depth] = new (context) StmtExpr(CompoundStmt::Create(context, {nest}, {}, {}, {}), context.VoidTy, {}, {}, /*TemplateDepth=*/0);
      remark(compiler, name->getLocation(), "corrected the last value of `" + name->getDecl()->getName() + "`");
    }
  }

  // For an array of `bool`, the host's version of a reduction has an atomic instruction that is not valid.
  // clang uses a lock for an operation in parentheses.
  void combine_flags_under_lock(OMPReductionClause &clause) {
    ASTContext &context = compiler.getASTContext();
    for (auto [copy, operation] : llvm::zip(clause.privates(), clause.getReductionOps()))
      if (copy && operation && isa<BinaryOperator>(operation) && copy->getType()->isArrayType() && context.getBaseElementType(copy->getType())->isBooleanType())
        operation = new (context) ParenExpr({}, {}, operation);
  }
};
