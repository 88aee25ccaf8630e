// LLVM's C API cannot add a pass to a pipeline.
#include <llvm/IR/Module.h>
#include <llvm/Passes/PassBuilder.h>
using namespace llvm;

struct DeviceRtlPass : PassInfoMixin<DeviceRtlPass> {
  bool (*edit)(LLVMModuleRef);
  PreservedAnalyses run(Module &module, ModuleAnalysisManager &) {
    return edit(wrap(&module)) ? PreservedAnalyses::none() : PreservedAnalyses::all();
  }
};

extern "C" void devicertl_add_passes(PassBuilder &builder, bool (*early)(LLVMModuleRef), bool (*late)(LLVMModuleRef)) {
  auto adding = [](auto edit) { return [=](ModulePassManager &passes, OptimizationLevel) { passes.addPass(DeviceRtlPass{{}, edit}); }; };
  builder.registerPipelineStartEPCallback(adding(early));
  builder.registerFullLinkTimeOptimizationLastEPCallback(adding(late));
}
