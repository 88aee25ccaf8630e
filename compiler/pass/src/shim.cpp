// What LLVM's C API cannot do: add a pass to a pipeline, report through the compiler, and edit a compile unit.
#include <llvm/IR/DIBuilder.h>
#include <llvm/IR/DebugInfo.h>
#include <llvm/IR/DiagnosticInfo.h>
#include <llvm/IR/Module.h>
#include <llvm/MC/TargetRegistry.h>
#include <llvm/Passes/PassBuilder.h>
#include <llvm/Passes/StandardInstrumentations.h>
#include <llvm/Target/TargetMachine.h>
using namespace llvm;

using Run = bool (*)(size_t stage, LLVMModuleRef);

// NVIDIA's back end would call a library to convert between `__int128` and a float, and has none.
static void expand_wide_conversions() {
  *static_cast<cl::opt<unsigned> *>(cl::getRegisteredOptions()["expand-fp-convert-bits"]) = 64;
}

struct DeviceRtlPass : PassInfoMixin<DeviceRtlPass> {
  Run rules;
  size_t stage;
  PreservedAnalyses run(Module &module, ModuleAnalysisManager &) {
    if (module.getTargetTriple().isNVPTX()) expand_wide_conversions();
    return rules(stage, wrap(&module)) ? PreservedAnalyses::none() : PreservedAnalyses::all();
  }
};

// In plugin.rs.
extern "C" void devicertl_before_openmp_opt(Module *, Function *);
extern "C" void devicertl_after_openmp_opt(Module *);
// Only openmp-opt's run on the whole module analyses kernels.
extern "C" void devicertl_before_kernel_analysis(Module *);
extern "C" void devicertl_after_kernel_analysis(Module *);
extern "C" bool devicertl_must_keep_barriers(const Module *);

static void allow_barrier_removal(const Module &module) {
  static auto *keeps = static_cast<cl::opt<bool> *>(cl::getRegisteredOptions()["openmp-opt-disable-barrier-elimination"]);
  static bool is_asked_for = *keeps;
  *keeps = is_asked_for || devicertl_must_keep_barriers(&module);
}

// openmp-opt runs again once the runtime is inlined, only to tidy up. On a function of thousands of blocks,
// as nested reductions of arrays make, that takes many minutes.
static bool is_worth_running(StringRef pass, Any unit) {
  auto is_huge = [](const Function &it) { return it.size() > 2000 && it.getParent()->getTargetTriple().isGPU(); };
  if (pass == "OpenMPOptCGSCCPass")
    return none_of(*any_cast<const LazyCallGraph::SCC *>(unit), [&](auto &node) { return is_huge(node.getFunction()); });
  if (pass != "OpenMPOptPass") return true;
  const Module &module = *any_cast<const Module *>(unit);
  return module.getFunction("__kmpc_target_init") || none_of(module, is_huge);
}

// No extension point lies next to openmp-opt's runs.
static void watch_openmp_opt(PassInstrumentationCallbacks &callbacks) {
  auto edited = std::make_shared<Module *>();
  callbacks.registerShouldRunOptionalPassCallback(is_worth_running);
  callbacks.registerBeforeNonSkippedPassCallback([=](StringRef pass, Any unit) {
    auto prepare = [&](const Function &function) {
      *edited = const_cast<Module *>(function.getParent());
      allow_barrier_removal(**edited);
      devicertl_before_openmp_opt(*edited, const_cast<Function *>(&function));
    };
    if (pass == "OpenMPOptPass") for_each(*any_cast<const Module *>(unit), prepare);
    if (pass == "OpenMPOptPass" && *edited) devicertl_before_kernel_analysis(*edited);
    if (pass == "OpenMPOptCGSCCPass")
      for (auto &node : *any_cast<const LazyCallGraph::SCC *>(unit)) prepare(node.getFunction());
  });
  auto restore = [=](StringRef pass, auto &&...) {
    if (pass == "OpenMPOptPass" && *edited) devicertl_after_kernel_analysis(*edited);
    if (pass.starts_with("OpenMPOpt") && *edited) devicertl_after_openmp_opt(std::exchange(*edited, nullptr));
  };
  callbacks.registerAfterPassCallback(restore, /*ToFront=*/true);
  callbacks.registerAfterPassInvalidatedCallback(restore, /*ToFront=*/true);
}

static void add_passes(PassBuilder &builder, Run rules) {
  if (auto *callbacks = builder.getPassInstrumentationCallbacks()) watch_openmp_opt(*callbacks);
  auto adding = [=](size_t stage) { return [=](ModulePassManager &passes, auto...) { passes.addPass(DeviceRtlPass{{}, rules, stage}); }; };
  builder.registerPipelineStartEPCallback(adding(0));
  builder.registerOptimizerLastEPCallback(adding(1));
  builder.registerFullLinkTimeOptimizationEarlyEPCallback(adding(2));
  builder.registerFullLinkTimeOptimizationEarlyEPCallback([=](ModulePassManager &passes, OptimizationLevel level) {
    if (level == OptimizationLevel::O0) return;
    adding(level == OptimizationLevel::O1 ? 4 : level == OptimizationLevel::O3 ? 6 : 5)(passes);
  });
  builder.registerFullLinkTimeOptimizationLastEPCallback(adding(3));
}

// Runs a pipeline for the processor that `kernel` is for, as the linker would, with openmp-opt watched.
static void run_pipeline(Function &kernel, const char *start, size_t length) {
  Module &module = *kernel.getParent();
  auto setting = [&](StringRef key) { return kernel.getFnAttribute(key).getValueAsString(); };
  std::string unused;
  auto *target = TargetRegistry::lookupTarget(module.getTargetTriple(), unused);
  std::unique_ptr<TargetMachine> machine(target->createTargetMachine(module.getTargetTriple(), setting("target-cpu"), setting("target-features"), {}, std::nullopt));
  PassInstrumentationCallbacks callbacks;
  OptNoneInstrumentation skipper(/*DebugLogging=*/false);
  skipper.registerCallbacks(callbacks);
  watch_openmp_opt(callbacks);
  PassBuilder builder(machine.get(), {}, std::nullopt, &callbacks);
  LoopAnalysisManager loops;
  FunctionAnalysisManager functions;
  CGSCCAnalysisManager components;
  ModuleAnalysisManager modules;
  builder.registerLoopAnalyses(loops);
  builder.registerFunctionAnalyses(functions);
  builder.registerCGSCCAnalyses(components);
  builder.registerModuleAnalyses(modules);
  builder.crossRegisterProxies(loops, functions, components, modules);
  ModulePassManager passes;
  cantFail(builder.parsePassPipeline(passes, StringRef(start, length)));
  passes.run(module, modules);
}

static DILocation *location_of(Value *site) {
  auto *instruction = dyn_cast<Instruction>(site);
  return instruction ? instruction->getDebugLoc().get() : nullptr;
}

// `kind` is a `Kind` of ir/remark.rs.
static void report(int kind, Function &function, DILocation *line, const char *start, size_t length) {
  auto at = line ? DiagnosticLocation(DebugLoc(line)) : DiagnosticLocation(function.getSubprogram());
  StringRef text(start, length);
  auto &context = function.getContext();
  if (kind == 0) context.diagnose(OptimizationRemark("devicertl", "Applied", at, &function.front()) << text);
  if (kind == 1) context.diagnose(OptimizationRemarkMissed("devicertl", "Missed", at, &function.front()) << text);
  if (kind == 2) context.diagnose(DiagnosticInfoUnsupported(function, text, at));
}

static bool has_only_line_tables(Module &module) {
  return any_of(module.debug_compile_units(), [](auto *unit) { return unit->getEmissionKind() == DICompileUnit::LineTablesOnly; });
}

static void keep_only_line_directives(Module &module) {
  DebugInfoFinder found;
  found.processModule(module);
  auto *old = *found.compile_units().begin();
  module.getNamedMetadata("llvm.dbg.cu")->clearOperands();
  auto *unit = DIBuilder(module).createCompileUnit(old->getSourceLanguage(), old->getFile(), old->getProducer(), old->isOptimized(), "", 0, "", DICompileUnit::DebugDirectivesOnly);
  for (auto *function : found.subprograms())
    if (function->getUnit()) function->replaceUnit(unit);
}

// In front_end/plugin.cpp.
void join_front_end(bool with_optimisations);

// The `Shim` of shim.rs. build.rs names the table after the release.
static void *const functions[] = {
    (void *)add_passes,           (void *)run_pipeline,
    (void *)location_of,          (void *)report,
    (void *)has_only_line_tables, (void *)keep_only_line_directives,
    (void *)join_front_end,
};
const void *TABLE = functions;
