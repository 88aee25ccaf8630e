// Keeps the `distribute` loop of a combined construct with a reduction, which LLVM 23 leaves out.
//
// clang then has the worksharing loop go round the whole grid. But `teams loop` may have no such loop,
// and only the `distribute` loop tells a team that it has the last iteration. The optimisations need
// the loop too, and make a better one of it.
#pragma once
#include "report.h"
#include <clang/AST/StmtOpenMP.h>
#include <llvm/Config/llvm-config.h>

// Whether the plugin runs its optimisations.
inline bool optimises;

inline void keep_distribute_loop(CompilerInstance &compiler, OMPExecutableDirective &directive) {
  OpenMPDirectiveKind kind = directive.getDirectiveKind();
  bool is_left_out = LLVM_VERSION_MAJOR >= 23 && compiler.getLangOpts().OpenMPIsTargetDevice && isOpenMPLoopBoundSharingDirective(kind) &&
                     directive.hasClausesOfKind<OMPReductionClause>() && !directive.hasClausesOfKind<OMPScheduleClause>();
  bool is_needed = optimises || isOpenMPGenericLoopDirective(kind) || directive.hasClausesOfKind<OMPLastprivateClause>() ||
                   directive.hasClausesOfKind<OMPLinearClause>();
  if (!is_left_out || !is_needed || directive.hasClausesOfKind<OMPDistScheduleClause>() || directive.hasClausesOfKind<OMPOrderedClause>() ||
      cast<DeclContext>(directive.getInnermostCapturedStmt()->getCapturedDecl())->isDependentContext())
    return;

  // Any `schedule` clause keeps the loop, and this one is a GPU's default.
  ASTContext &context = compiler.getASTContext();
  SourceLocation at = directive.getBeginLoc();
  Expr *one = IntegerLiteral::Create(context, llvm::APInt(32, 1), context.IntTy, at);
  SmallVector<OMPClause *> clauses(directive.clauses());
  clauses.push_back(new (context) OMPScheduleClause(at, at, at, at, at, OMPC_SCHEDULE_static, one, nullptr, OMPC_SCHEDULE_MODIFIER_unknown, at,
                                                    OMPC_SCHEDULE_MODIFIER_unknown, at));
  OMPChildren *old = directive.Data;
  void *room = context.Allocate(OMPChildren::size(clauses.size(), /*HasAssociatedStmt=*/true, old->getNumChildren()));
  directive.Data = OMPChildren::Create(room, clauses, old->getAssociatedStmt(), old->getNumChildren());
  llvm::copy(old->getChildren(), directive.Data->getChildren().begin());
  remark(compiler, at, "kept the `distribute` loop");
}
