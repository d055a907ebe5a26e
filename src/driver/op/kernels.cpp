#include "driver/op/kernels.h"

#include <fmt/format.h>

#include <algorithm>
#include <cctype>
#include <map>

#include "driver/compiler.h"
#include "driver/op/kernel_scan.h"
#include "driver/op/tiling_structs.h"
#include "support/files.h"

namespace ascsim::op {
namespace {

void RunCompiler(const Command& arguments) {
  CompileOptions options = CompileOptions::Parse(arguments);
  options.rewrite.device_only = true;
  Compiler compiler(options);
  compiler.Prepare();
  compiler.Build(options.output);
}

// One way into the kernel.
struct Variant {
  std::optional<uint64_t> key;
  std::string kind;
  std::string template_arguments{};
};

class Planner {
 public:
  Planner(const Project& project, const Registry& registry, const Model& model,
          const Command& user_flags, const fs::path& scratch)
      : model_(model),
        stem_(scratch / model.entry),
        tiling_class_(DefaultTilingClass(registry, model)),
        instances_(TemplateInstances(registry, model)),
        constant_keys_(project.NeedsConstantKeys()),
        plan_{project.FindKernel(model.name, model.entry), {}, {}} {
    WriteFileAtomically(stem_ + ".h", KernelPrelude(registry, model));
    // The library announces the chip for the operators that a program calls, not each object.
    flags_ = {"--soc", model.chip->name,        "-UASCSIM_SOC_NAME",
              "-I",    project.kernel_folder(), "-fPIC"};
    Append(flags_, project.KernelFlags(model.name, model.config, scratch));
    Append(flags_, user_flags);
    Append(flags_, {"-include", stem_ + ".h", "-x", "asc"});
  }

  KernelPlan Run() {
    std::map<std::string, std::vector<KernelEntry>> entries_by_text;
    for (size_t index = 0; index < model_.combinations.size(); ++index) {
      const Combination& combination = model_.combinations[index];
      if (!model_.Builds(combination)) {
        plan_.entries.push_back({index, std::nullopt, "nullptr"});
        continue;
      }
      const std::string text = Preprocess(combination);
      const KernelScan scan = Scan(text);
      // The scan sees neither the cube side nor the branches that a constant key opens, and they
      // may use the types.
      const bool hides_text = constant_keys_ || HasCubeSide(scan);
      auto& entries = entries_by_text[hides_text ? std::to_string(index) : text];
      if (entries.empty()) entries = AddUnits(combination, scan);
      for (const KernelEntry& entry : entries)
        plan_.entries.push_back({index, entry.key, entry.symbol});
    }
    return plan_;
  }

 private:
  Command FlagsFor(const Combination& combination) const {
    Command flags = flags_;
    for (size_t index = 0; index < combination.size(); ++index) {
      std::string name = model_.parameters[index].name.GetString();
      const auto earlier = model_.parameters.begin() + static_cast<ptrdiff_t>(index);
      const auto same = [&](const Parameter& each) { return each.name == earlier->name; };
      if (std::any_of(model_.parameters.begin(), earlier, same)) name += "_ref";
      for (char& c : name) c = static_cast<char>(std::toupper(c));
      const ElementType type = Describe(combination[index].first);
      Append(flags,
             {fmt::format("-DDTYPE_{}={}", name, type.kernel_type),
              fmt::format("-DORIG_DTYPE_{}={}", name, type.name),
              fmt::format("-DFORMAT_{}={}", name, static_cast<int>(combination[index].second))});
    }
    return flags;
  }

  std::string LabelOf(const Combination& combination) const {
    std::vector<std::string> types;
    for (size_t index = 0; index < combination.size(); ++index) {
      types.push_back(fmt::format("{} {}", model_.parameters[index].name.GetString(),
                                  Describe(combination[index].first).name));
    }
    return fmt::format("{} ({})", model_.entry, fmt::join(types, ", "));
  }

  std::string Preprocess(const Combination& combination) const {
    Command arguments = FlagsFor(combination);
    Append(arguments,
           {"-DASCSIM_OPERATOR_SCAN", "-w", "-E", plan_.source.file, "-o", stem_ + ".scan"});
    RunCompiler(arguments);
    return ReadFile(stem_ + ".scan");
  }

  std::vector<Variant> VariantsOf(const KernelScan& scan) const {
    std::vector<Variant> variants;
    // The host may declare template arguments for another chip's kernel.
    if (scan.is_template && !instances_.empty()) {
      for (const TemplateInstance& each : instances_)
        variants.push_back(
            {each.key, each.kind.empty() ? scan.default_kind : each.kind, each.arguments});
      return variants;
    }
    if (scan.has_symbolic_keys && constant_keys_) {
      Refuse(model_.definition,
             "its kernel uses the tiling key as a constant, so each TILING_KEY_IS needs a number");
    }
    std::set<uint64_t> keys = scan.keys;
    for (const auto& [key, kind] : scan.kinds) keys.insert(key);
    if (keys.empty() && !scan.has_symbolic_keys) keys = {0};
    for (const uint64_t key : keys)
      variants.push_back(
          {key, scan.kinds.count(key) != 0 ? scan.kinds.at(key) : scan.default_kind});
    if (scan.has_symbolic_keys) variants.push_back({std::nullopt, scan.default_kind});
    return variants;
  }

  // A kernel of the same name and line, which sets up the workspace and calls the user's.
  std::string Wrapper(const std::string& symbol, const KernelScan& scan,
                      const Variant& variant) const {
    const std::vector<std::string>& names = scan.parameters;
    std::vector<std::string> unpacked;
    while (unpacked.size() < names.size())
      unpacked.push_back(fmt::format("ascsim_arguments[{}]", unpacked.size()));
    return fmt::format(
        "#line {line} {file}\n"
        "namespace {symbol}_scope {{ __global__ __aicore__ void {entry}(GM_ADDR {declared}) {{ "
        "{kind} if ({workspace} != nullptr) {{ ::AscendC::SetSysWorkspaceForce({workspace}); "
        "{workspace} = ::AscendC::GetUserWorkspace({workspace}); }} "
        "::{entry}{template}({names}); }} }} "
        "extern \"C\" void {symbol}(uint8_t* const* ascsim_arguments) {{ "
        "{symbol}_scope::{entry}({unpacked}); }}\n",
        fmt::arg("line", plan_.source.line), fmt::arg("file", Literal(plan_.source.file)),
        fmt::arg("symbol", symbol), fmt::arg("entry", model_.entry),
        fmt::arg("declared", fmt::to_string(fmt::join(names, ", GM_ADDR "))),
        fmt::arg("kind",
                 variant.kind.empty() ? "" : "KERNEL_TASK_TYPE_DEFAULT(" + variant.kind + ");"),
        fmt::arg("workspace", names[names.size() - 2]),
        fmt::arg("template", variant.template_arguments),
        fmt::arg("names", fmt::to_string(fmt::join(names, ", "))),
        fmt::arg("unpacked", fmt::to_string(fmt::join(unpacked, ", "))));
  }

  void AddUnit(const Combination& combination, const KernelScan& scan,
               const std::vector<Variant>& variants, std::vector<KernelEntry>& entries) {
    const std::string stem = fmt::format("{}.{}", stem_, plan_.units.size());
    KernelUnit unit{LabelOf(combination), FlagsFor(combination), {}, stem + ".o"};
    std::string text = "#include \"kernel_operator.h\"\n";
    std::map<std::string, std::string> symbols;  // Keys of one kind share a wrapper.
    for (const Variant& variant : variants) {
      std::string& symbol = symbols[variant.kind + variant.template_arguments];
      if (symbol.empty()) {
        symbol = fmt::format("ascsim_{}_{}x{}", model_.entry, plan_.units.size(), symbols.size());
        unit.symbols.push_back(symbol);
        text += Wrapper(symbol, scan, variant);
      }
      entries.push_back({0, variant.key, symbol});
    }
    WriteFileAtomically(stem + ".asc", text);
    if (constant_keys_) {
      unit.arguments.push_back(fmt::format("-DTILING_KEY_VAR={}UL", *variants.front().key));
      unit.label += fmt::format(" with the tiling key {}", *variants.front().key);
    }
    const std::string& tiling = scan.tiling_struct.empty() ? tiling_class_ : scan.tiling_struct;
    Append(unit.arguments,
           {"-DASCSIM_DEFAULT_TILING=" + tiling, "-include", plan_.source.file, stem + ".asc"});
    plan_.units.push_back(unit);
  }

  KernelScan Scan(const std::string& text) const {
    const std::vector<Parameter>& outputs = model_.definition.signature.outputs;
    const bool returns_shapes = std::any_of(
        outputs.begin(), outputs.end(), [](const auto& each) { return each.shape_from_kernel; });
    return ScanKernel(text, plan_.source.file, model_.entry,
                      model_.parameters.size() + (returns_shapes ? 3 : 2), !tiling_class_.empty());
  }

  bool HasCubeSide(const KernelScan& scan) const {
    const std::vector<Variant> variants = VariantsOf(scan);
    return std::any_of(variants.begin(), variants.end(), [](const Variant& variant) {
      return HasCubeCores(FindKernelKind(variant.kind).value_or(KernelKind::kVector));
    });
  }

  std::vector<KernelEntry> AddUnits(const Combination& combination, const KernelScan& scan) {
    const std::vector<Variant> variants = VariantsOf(scan);
    std::vector<KernelEntry> entries;
    if (constant_keys_) {
      for (const Variant& variant : variants) AddUnit(combination, scan, {variant}, entries);
    } else {
      AddUnit(combination, scan, variants, entries);
    }
    return entries;
  }

  const Model& model_;
  std::string stem_;  // Of this operator's scratch files.
  std::string tiling_class_;
  std::vector<TemplateInstance> instances_;
  bool constant_keys_;
  Command flags_;
  KernelPlan plan_;
};

}  // namespace

KernelPlan PlanKernels(const Project& project, const Registry& registry, const Model& model,
                       const Command& user_flags, const fs::path& scratch) {
  return Planner(project, registry, model, user_flags, scratch).Run();
}

void CompileKernel(const KernelUnit& unit) {
  const std::string open = unit.object.string() + ".open";
  Command arguments = unit.arguments;
  Append(arguments, {"-c", "-o", open});
  try {
    RunCompiler(arguments);
  } catch (const CompilerFailure&) {
    fmt::print(stderr, "ascsim: error: the kernel {} does not compile\n", unit.label);
    throw;
  }
  Seal({open}, unit.symbols, unit.object);
}

}  // namespace ascsim::op
