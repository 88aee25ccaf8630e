// Refuses a `linear` pointer of a combined `target` whose last value the host may read.
// The kernel gets the pointer translated and by value, so the host's stays where it was.
#pragma once
#include "report.h"
#include <clang/AST/DynamicRecursiveASTVisitor.h>
#include <clang/AST/StmtOpenMP.h>

// Looks through a variable's function for what could show its value after a directive.
class LaterUses : public DynamicRecursiveASTVisitor {
  const VarDecl &variable;
  const OMPExecutableDirective &directive;
  const SourceManager &sources = variable.getASTContext().getSourceManager();

  LaterUses(const VarDecl &variable, const OMPExecutableDirective &directive) : variable(variable), directive(directive) {}

  bool holds(const Stmt &statement, SourceLocation at) const {
    CharSourceRange range = sources.getExpansionRange(statement.getSourceRange());
    return sources.isPointWithin(sources.getExpansionLoc(at), range.getBegin(), range.getEnd());
  }

public:
  static bool exist(const VarDecl &variable, const OMPExecutableDirective &directive) {
    if (!variable.hasLocalStorage() || variable.getType()->isReferenceType()) return true;
    Stmt *body = Decl::castFromDeclContext(variable.getDeclContext())->getBody();
    return !LaterUses(variable, directive).TraverseStmt(body);
  }

  bool dataTraverseStmtPre(Stmt *statement) override { return statement != &directive; }

  bool VisitDeclRefExpr(DeclRefExpr *name) override { return name->getDecl() != &variable; }

  // A loop around the directive reads the value in its next round.
  bool VisitStmt(Stmt *statement) override {
    bool is_loop = isa<ForStmt, WhileStmt, DoStmt, CXXForRangeStmt>(statement);
    return !is_loop || !holds(*statement, directive.getBeginLoc()) || holds(*statement, variable.getLocation());
  }
};

// Whether directives.h wrote the clause. Its tokens are in no file, and unlike those of a `_Pragma` or
// of `##` they expand from a single one.
inline bool is_added(const SourceManager &sources, const OMPMapClause &clause) {
  SourceLocation at = clause.getBeginLoc();
  if (!at.isMacroID() || !sources.isWrittenInScratchSpace(sources.getImmediateSpellingLoc(at)) || clause.varlist_empty()) return false;
  return sources.getImmediateExpansionRange(at).getBegin() == sources.getImmediateExpansionRange(at).getEnd();
}

inline void check_linear_pointers(CompilerInstance &compiler, OMPExecutableDirective &directive) {
  if (compiler.getLangOpts().OpenMP < 50) return;
  const SourceManager &sources = compiler.getSourceManager();
  auto variable_of = [](const Expr *item) {
    auto *name = dyn_cast<DeclRefExpr>(item);
    return name ? dyn_cast<VarDecl>(name->getDecl()) : nullptr;
  };
  for (auto *clause : directive.getClausesOfKind<OMPLinearClause>())
    for (const Expr *item : clause->varlist()) {
      const VarDecl *variable = variable_of(item);
      if (!variable || !item->getType()->isPointerType()) continue;
      // directives.h maps a variable whose type it cannot know yet, and a mapped pointer is not translated.
      bool is_mapped_by_us = false;
      for (auto *map : directive.getClausesOfKind<OMPMapClause>())
        is_mapped_by_us |= is_added(sources, *map) && variable_of(*map->varlist_begin()) == variable;
      if (is_mapped_by_us || LaterUses::exist(*variable, directive))
        refuse(compiler, item->getExprLoc(), "the last value of a `linear` pointer on `target`",
               "make an integer index `linear`, or a copy of the pointer that only this directive uses");
    }
}
