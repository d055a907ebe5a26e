#include "driver/op/interface.h"

#include <fmt/format.h>

#include <algorithm>
#include <cctype>
#include <set>

namespace ascsim::op {
namespace {

std::string CamelCase(const ge::AscendString& name) {
  std::string camel;
  bool capital = false;
  for (const char c : std::string_view(name.GetString())) {
    if (c != '_') camel += capital ? static_cast<char>(std::toupper(c)) : c;
    capital = c == '_';
  }
  return camel;
}

std::string TypeOf(const Parameter& parameter, bool is_output) {
  const Passing passing = is_output ? Passing::kTensor : parameter.passing;
  if (passing == Passing::kScalar) return "aclScalar";
  if (passing == Passing::kScalarList) return "aclScalarList";
  if (passing == Passing::kArray) {
    const ge::DataType type = parameter.types.empty() ? ge::DT_INT64 : parameter.types.front();
    if (type == ge::DT_FLOAT) return "aclFloatArray";
    return type == ge::DT_BOOL ? "aclBoolArray" : "aclIntArray";
  }
  return parameter.presence == Presence::kDynamic ? "aclTensorList" : "aclTensor";
}

std::string TypeOf(const Attribute& attribute) {
  switch (attribute.type) {
    case AttributeType::kBool:
      return "bool ";
    case AttributeType::kInt:
      return "int64_t ";
    case AttributeType::kFloat:
      return "double ";
    case AttributeType::kString:
      return "char *";
    case AttributeType::kBoolList:
      return "const aclBoolArray *";
    case AttributeType::kFloatList:
      return "const aclFloatArray *";
    default:
      return "const aclIntArray *";
  }
}

// The parameters of one version of GetWorkspaceSize, and what it hands to the runtime.
class ParameterList {
 public:
  ParameterList(const Definition& definition, uint32_t version, const std::string& hand_written)
      : version_(version) {
    const auto& [inputs, outputs] = definition.signature;
    const auto find = [](const std::vector<Parameter>& list, const Parameter& like) {
      return std::find_if(list.begin(), list.end(),
                          [&](const Parameter& each) { return each.name == like.name; });
    };
    const auto optional = [](const Parameter& each) {
      return each.presence == Presence::kOptional ? "Optional" : "";
    };
    for (const Parameter& input : inputs) {
      const bool in_place = find(outputs, input) != outputs.end();
      Add(input.version, (in_place ? "" : "const ") + TypeOf(input, false) + " *",
          CamelCase(input.name) + (in_place ? "Ref" : optional(input)));
    }
    for (const Attribute& attribute : definition.attributes) {
      const bool single =
          attribute.type == AttributeType::kFloat &&
          hand_written.find("float " + CamelCase(attribute.name) + ",") != std::string::npos;
      const std::string type = single ? "float " : TypeOf(attribute);
      const bool may_be_null = !attribute.required && type.back() == '*';
      Add(attribute.version, type, CamelCase(attribute.name) + (may_be_null ? "Optional" : ""));
    }
    for (const Parameter& output : outputs) {
      if (const auto input = find(inputs, output); input != inputs.end()) {
        arguments.push_back(std::string(arguments[input - inputs.begin()]));
        continue;
      }
      Add(output.version, "const " + TypeOf(output, true) + " *",
          (outputs.size() == 1 ? "out" : CamelCase(output.name) + "Out") + optional(output));
    }
  }

  std::string declarations;
  std::string conversions;
  std::vector<std::string> arguments;

 private:
  void Add(uint32_t since, const std::string& type, std::string name) {
    if (since > version_) {
      arguments.emplace_back("nullptr");
      return;
    }
    while (!taken_.insert(name).second) name += '_';
    declarations += fmt::format("\n    {}{},", type, name);
    if (type == "float ") {
      conversions += fmt::format("  const double ascsim_wide_{0} = {0};\n", name);
      name.insert(0, "ascsim_wide_");
    }
    arguments.push_back(type.back() == '*' ? name : '&' + name);
  }

  uint32_t version_;
  // The function's own names, and the keywords that make plausible parameters.
  std::set<std::string> taken_ = {
      "workspaceSize", "executor", "and",     "auto",     "bool",     "case",     "char",
      "class",         "const",    "default", "double",   "explicit", "float",    "int",
      "long",          "new",      "not",     "operator", "or",       "register", "restrict",
      "short",         "signed",   "static",  "switch",   "template", "unsigned", "xor"};
};

uint32_t LastVersion(const Model& model) {
  uint32_t last = 0;
  for (const Parameter& each : model.parameters) last = std::max(last, each.version);
  for (const Attribute& each : model.definition.attributes) last = std::max(last, each.version);
  if (last > model.parameters.size() + model.definition.attributes.size())
    Refuse(model.definition, "its versions must count up from 1 without a gap");
  return last;
}

// Defines ascsim_<entry>::kOperator.
std::string Tables(const Model& model, const KernelPlan& kernels, bool chip_named) {
  std::string text = fmt::format("namespace ascsim_{} {{\n", model.entry);
  for (const KernelUnit& unit : kernels.units) {
    for (const std::string& symbol : unit.symbols)
      text += fmt::format("extern \"C\" void {}(uint8_t* const*);\n", symbol);
  }
  text += fmt::format("const ascsim::op::Element kElements[][{}] = {{\n", model.parameters.size());
  for (const Combination& combination : model.combinations) {
    text += "{";
    for (const auto& [type, format] : combination)
      text += fmt::format("{{{}, {}}}, ", static_cast<int>(type), static_cast<int>(format));
    text += "},\n";
  }
  text += "};\nconst ascsim::op::Kernel kKernels[] = {\n";
  for (const KernelEntry& entry : kernels.entries) {
    text += fmt::format("{{kElements[{}], {}, {}U, {}}},\n", entry.combination, !entry.key,
                        entry.key.value_or(0), entry.symbol);
  }
  return text + fmt::format(
                    "}};\nconst ascsim::op::Operator kOperator = {{{}, "
                    "{}, {}, {}, {}, {}, ascsim::op::Registered, kKernels, {}}};\n"
                    "const bool kAnnounced = ascsim::op::Announce(kOperator);\n}}\n",
                    Literal(model.name), Literal(model.chip->name), chip_named,
                    Literal(model.config), Literal(kernels.source.file), kernels.source.line,
                    kernels.entries.size());
}

}  // namespace

Interface InterfaceOf(const Model& model, const KernelPlan& kernels, bool chip_named,
                      const std::string& hand_written) {
  Interface result{"aclnn_" + model.entry + ".h", "", Tables(model, kernels, chip_named), {}};
  std::string declarations;
  for (uint32_t version = 0, last = LastVersion(model); version <= last; ++version) {
    const std::string name =
        "aclnn" + model.name + (version > 0 ? fmt::format("V{}", version) : "");
    const ParameterList parameters(model.definition, version, hand_written);
    const std::string prepare = fmt::format(
        "aclnnStatus {}GetWorkspaceSize({}\n    uint64_t *workspaceSize,\n    aclOpExecutor "
        "**executor)",
        name, parameters.declarations);
    const std::string execute = fmt::format(
        "aclnnStatus {}(\n    void *workspace,\n    uint64_t workspaceSize,\n    aclOpExecutor "
        "*executor,\n    aclrtStream stream)",
        name);
    declarations +=
        fmt::format("ACL_FUNC_VISIBILITY {};\n\nACL_FUNC_VISIBILITY {};\n\n", prepare, execute);
    result.definitions += fmt::format(
        "{0} {{\n{4}  const void* const ascsim_arguments[] = {{{1}}};\n"
        "  return ascsim::op::Prepare(ascsim_{2}::kOperator, __func__, ascsim_arguments, "
        "workspaceSize, executor);\n}}\n"
        "{3} {{\n  return ascsim::op::Execute(ascsim_{2}::kOperator, __func__, workspace, "
        "workspaceSize, executor, stream);\n}}\n",
        prepare, fmt::join(parameters.arguments, ", "), model.entry, execute,
        parameters.conversions);
    result.functions.insert(result.functions.end(), {name + "GetWorkspaceSize", name});
  }
  std::string guard = "ACLNN_" + model.entry + "_H_";
  for (char& c : guard) c = static_cast<char>(std::toupper(c));
  result.header = fmt::format(
      "/* Written by `ascsim op build` from the definition of {0}. */\n"
      "#ifndef {1}\n#define {1}\n\n#include \"aclnn/aclnn_base.h\"\n\n"
      "#ifdef __cplusplus\nextern \"C\" {{\n#endif\n\n{2}#ifdef "
      "__cplusplus\n}}\n#endif\n\n#endif\n",
      model.name, guard, declarations);
  return result;
}

}  // namespace ascsim::op
