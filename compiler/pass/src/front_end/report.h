// The front end's remarks and errors.
#pragma once
#include <clang/Frontend/CompilerInstance.h>

using namespace clang;

// Shown by -Rpass=devicertl, as the pass's remarks are.
inline void remark(CompilerInstance &compiler, SourceLocation at, const Twine &text) {
  if (!compiler.getCodeGenOpts().OptimizationRemark.patternMatches("devicertl")) return;
  DiagnosticsEngine &diagnostics = compiler.getDiagnostics();
  diagnostics.Report(at, diagnostics.getCustomDiagID(DiagnosticsEngine::Remark, "%0 [-Rpass=devicertl]")) << text.str();
}

inline void refuse(CompilerInstance &compiler, SourceLocation at, const Twine &what, const Twine &advice) {
  DiagnosticsEngine &diagnostics = compiler.getDiagnostics();
  unsigned kind = diagnostics.getCustomDiagID(DiagnosticsEngine::Error, "devicertl: clang does not honour %0: %1");
  diagnostics.Report(at, kind) << what.str() << advice.str();
}
