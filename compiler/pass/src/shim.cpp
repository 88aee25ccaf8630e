// LLVM's C API cannot add a pass to a pipeline.
#include <llvm/IR/Module.h>
#include <llvm/Passes/PassBuilder.h>
using namespace llvm;

using Edit = bool (*)(LLVMModuleRef);

struct DeviceRtlPass : PassInfoMixin<DeviceRtlPass> {
  Edit edit;
  PreservedAnalyses run(Module &module, ModuleAnalysisManager &) {
    return edit(wrap(&module)) ? PreservedAnalyses::none() : PreservedAnalyses::all();
  }
};

extern "C" void devicertl_add_passes(PassBuilder &builder, Edit early, Edit optimised, Edit link, Edit late) {
  auto adding = [](auto edit) { return [=](ModulePassManager &passes, auto...) { passes.addPass(DeviceRtlPass{{}, edit}); }; };
  builder.registerPipelineStartEPCallback(adding(early));
  builder.registerOptimizerLastEPCallback(adding(optimised));
  builder.registerFullLinkTimeOptimizationEarlyEPCallback(adding(link));
  builder.registerFullLinkTimeOptimizationLastEPCallback(adding(late));
}
