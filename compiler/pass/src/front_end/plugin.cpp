// The part of the plugin that runs in clang's front end, for faults that leave no trace in the IR.
// clang has no C interface for this. Other tools load the plugin too, so build.rs makes clang's
// symbols weak.
#include "directives.h"
#include "syntax_tree.h"
#include <clang/Frontend/FrontendPluginRegistry.h>

// Its address is null in a tool that is not clang.
namespace clang {
[[gnu::weak]] std::string getClangFullVersion();
}

namespace {

struct Consumer : ASTConsumer {
  CompilerInstance &compiler;
  Directives directives;
  SyntaxTree tree;

  explicit Consumer(CompilerInstance &compiler) : compiler(compiler), directives(compiler), tree(compiler) {
    compiler.getPreprocessor().setTokenWatcher([this](const Token &token) { directives(token); });
  }

  bool HandleTopLevelDecl(DeclGroupRef declarations) override {
    for (Decl *declaration : declarations)
      if (may_have_directives(*declaration)) tree.walk(declaration);
    directives.has_read_one = false;
    return true;
  }

  void HandleTranslationUnit(ASTContext &) override {
    compiler.getPreprocessor().setTokenWatcher(nullptr);
    tree.region_variables.hand_to_device();
  }

  // Most of a C++ file is the standard library, which need not be walked.
  bool may_have_directives(const Decl &declaration) const {
    const SourceManager &sources = compiler.getSourceManager();
    SourceLocation end = sources.getExpansionLoc(declaration.getEndLoc());
    return directives.has_read_one || !sources.isInSystemHeader(end) || sources.isLoadedSourceLocation(end) ||
           directives.files.contains(sources.getFileID(end));
  }
};

struct Action : PluginASTAction {
  ActionType getActionType() override { return AddBeforeMainAction; }
  bool ParseArgs(const CompilerInstance &, const std::vector<std::string> &) override { return true; }

  std::unique_ptr<ASTConsumer> CreateASTConsumer(CompilerInstance &compiler, StringRef) override {
    const LangOptions &language = compiler.getLangOpts();
    if (language.OMPTargetTriples.empty() && !language.OpenMPIsTargetDevice) return std::make_unique<ASTConsumer>();
    return std::make_unique<Consumer>(compiler);
  }
};

} // namespace

void join_front_end(bool with_optimisations) {
  optimises = with_optimisations;
  if (!&getClangFullVersion) return;
  static FrontendPluginRegistry::Add<Action> added("devicertl", "repairs and refuses OpenMP that clang gets wrong");
}
