// Refuses a region whose device version takes other variables than the host passes.
//
// clang parses the source once for each side, and lists a region's variables in the order in which it meets
// them. A `metadirective` or an `#if` can make the lists differ, and clang does not compare them. So the
// host's IR, which the device's compile is given, gets a line of text for each region.
#pragma once
#include "report.h"
#include <clang/AST/ASTConsumer.h>
#include <clang/AST/Attr.h>
#include <clang/AST/StmtOpenMP.h>
#include <llvm/IR/Constants.h>
#include <llvm/IR/Module.h>
#include <llvm/IRReader/IRReader.h>
#include <llvm/Support/SourceMgr.h>
#include <set>
#include <utility>

class RegionVariables {
  static constexpr StringRef NAME = "__devicertl_region_variables";

  CompilerInstance &compiler;
  // Each of the host's regions, as its place and then its variables.
  std::set<std::string> lines;
  // Most files have no region, so the host's IR is read at the first one.
  StringRef unread_host_ir = compiler.getLangOpts().OMPHostIRFile;

public:
  explicit RegionVariables(CompilerInstance &compiler) : compiler(compiler) {}

  void visit(OMPExecutableDirective &directive) {
    const CapturedStmt *region = directive.getCapturedStmt(llvm::omp::OMPD_target);
    if (cast<DeclContext>(region->getCapturedDecl())->isDependentContext()) return;
    if (!unread_host_ir.empty()) read(std::exchange(unread_host_ir, {}));
    PresumedLoc at = compiler.getSourceManager().getPresumedLoc(directive.getBeginLoc());
    std::string place = (at.getFilename() + (":" + Twine(at.getLine()) + ":\t")).str(), line = place;
    for (const CapturedStmt::Capture &capture : region->captures()) {
      if (capture.capturesVariable() || capture.capturesVariableByCopy()) line += capture.getCapturedVar()->getNameAsString();
      line += std::to_string(capture.getCaptureKind()) + " ";
    }
    if (!compiler.getLangOpts().OpenMPIsTargetDevice) lines.insert(line);
    else if (starts_a_line(place) && !(MAY_IGNORE_THE_LAST ? starts_a_line(line) : lines.count(line)))
      refuse(compiler, directive.getBeginLoc(), "a region that uses other variables on the device than on the host, or in another order",
             "a `metadirective` or an `#if` does this, so name them all at the start of the region, as in `(void)a, (void)b;`");
  }

  // The section keeps the text out of the object.
  void hand_to_device() {
    if (lines.empty() || compiler.getLangOpts().OpenMPIsTargetDevice) return;
    ASTContext &context = compiler.getASTContext();
    std::string text = llvm::join(lines, "\n");
    QualType type = context.getStringLiteralArrayType(context.CharTy.withConst(), text.size());
    auto *variable = VarDecl::Create(context, context.getTranslationUnitDecl(), {}, {}, &context.Idents.get(NAME), type, nullptr, SC_Static);
    variable->setInit(StringLiteral::Create(context, text, StringLiteralKind::Ordinary, /*Pascal=*/false, type, SourceLocation()));
    variable->addAttr(SectionAttr::CreateImplicit(context, "llvm.metadata"));
    variable->addAttr(UsedAttr::CreateImplicit(context));
    variable->addAttr(NoDebugAttr::CreateImplicit(context));
    compiler.getASTConsumer().HandleTopLevelDecl(DeclGroupRef(variable));
  }

private:
  // From LLVM 23 on, the launch environment follows the variables.
  static constexpr bool MAY_IGNORE_THE_LAST = LLVM_VERSION_MAJOR < 23;

  bool starts_a_line(const std::string &start) const {
    auto found = lines.lower_bound(start);
    return found != lines.end() && StringRef(*found).starts_with(start);
  }

  void read(StringRef file) {
    llvm::LLVMContext context;
    llvm::SMDiagnostic clang_reports_it;
    std::unique_ptr<llvm::Module> host = llvm::getLazyIRFileModule(file, clang_reports_it, context, /*ShouldLazyLoadMetadata=*/true);
    if (!host) return;
    for (const llvm::GlobalVariable &variable : host->globals())
      if (variable.getName().contains(NAME))
        for (StringRef line : llvm::split(cast<llvm::ConstantDataArray>(variable.getInitializer())->getAsCString(), '\n')) lines.insert(line.str());
  }
};
