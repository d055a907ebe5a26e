#include "driver/op/tiling_structs.h"

#include <fmt/format.h>

#include <algorithm>
#include <set>

#include "ascendc/host_api/tiling/template_argument.h"
#include "driver/op/tools.h"
#include "driver/rewrite/source.h"

namespace ascsim::op {
namespace {

// Natural alignment gives the layout that SaveToBuffer writes.
void DefineStruct(const TilingLayout& layout, std::set<std::string>& defined, std::string& text) {
  if (!defined.insert(layout.name).second) return;
  std::string fields;
  for (const TilingField& field : layout.fields) {
    if (field.nested != nullptr) DefineStruct(*field.nested, defined, text);
    fields += fmt::format("  {} {}{} = {{}};\n", field.type, field.name,
                          field.count != 0 ? fmt::format("[{}]", field.count) : "");
  }
  text += fmt::format("struct alignas(8) {} {{\n{}}};\n", layout.name, fields);
}

std::string KindName(const Model& model, uint64_t kind) {
  for (const auto& [value, name] :
       {std::pair(ASCENDC_TPL_AIV_ONLY, "AIV_ONLY"), std::pair(ASCENDC_TPL_AIC_ONLY, "AIC_ONLY"),
        std::pair(ASCENDC_TPL_MIX_AIV_1_0, "MIX_AIV_1_0"),
        std::pair(ASCENDC_TPL_MIX_AIC_1_0, "MIX_AIC_1_0"),
        std::pair(ASCENDC_TPL_MIX_AIC_1_1, "MIX_AIC_1_1"),
        std::pair(ASCENDC_TPL_MIX_AIC_1_2, "MIX_AIC_1_2"),
        std::pair(ASCENDC_TPL_AICORE, "AICORE")}) {
    if (static_cast<uint64_t>(value) == kind) return std::string("KERNEL_TYPE_") + name;
  }
  Refuse(model.definition, fmt::format("{} is no kernel type", kind));
}

// Every list of arguments that one selection allows, in the order of the declaration.
std::vector<std::vector<uint64_t>> Product(const Model& model, const TemplateParameters& declared,
                                           const TemplateParameters& selection) {
  std::vector<std::vector<uint64_t>> lists(1);
  for (const TemplateParameter& parameter : declared) {
    const auto selected = std::find_if(selection.begin(), selection.end(), [&](const auto& each) {
      return std::string_view(each.name) == parameter.name;
    });
    if (selected == selection.end())
      Refuse(model.definition, fmt::format("an ASCENDC_TPL_ARGS_SEL omits {}", parameter.name));
    for (const std::vector<uint64_t>& list : std::exchange(lists, {})) {
      for (const uint64_t value : selected->values) lists.emplace_back(list).push_back(value);
    }
  }
  return lists;
}

TemplateInstance InstanceOf(const Model& model, const TemplateParameters& declared,
                            const TemplateParameters& selection,
                            const std::vector<uint64_t>& values) {
  TemplateInstance instance{};
  try {
    instance.key = TemplateKey(declared, values);
  } catch (const std::invalid_argument& error) {
    Refuse(model.definition, fmt::format("in ASCENDC_TPL_SEL, {}", error.what()));
  }
  for (const TemplateParameter& each : selection) {
    if (each.kind == TemplateParameter::kKernelType)
      instance.kind = KindName(model, each.values[0]);
  }
  std::vector<std::string> arguments;
  for (size_t index = 0; index < values.size(); ++index) {
    const TemplateParameter::Kind kind = declared[index].kind;
    if (kind == TemplateParameter::kKernelTypeArgument)
      instance.kind = KindName(model, values[index]);
    arguments.push_back(kind == TemplateParameter::kElementType
                            ? Describe(static_cast<ge::DataType>(values[index])).kernel_type
                            : std::to_string(values[index]));
  }
  instance.arguments = fmt::format("<{}>", fmt::join(arguments, ", "));
  return instance;
}

}  // namespace

void CheckTilingClasses(const Registry& registry) {
  const std::vector<TilingClass>& classes = registry.tiling_classes;
  for (auto later = classes.begin(); later != classes.end(); ++later) {
    for (auto earlier = classes.begin(); earlier != later; ++earlier) {
      // The linker keeps one class of each name, and so one function for its layout.
      if (earlier->layout != later->layout ||
          fs::path(earlier->file).lexically_normal() == fs::path(later->file).lexically_normal()) {
        continue;
      }
      const bool differs = earlier->host_bytes != later->host_bytes;
      const std::string message = fmt::format(
          "{}:{}: {}: {}:{} also registers a tiling class named {}; these names are global, so "
          "classes with different fields need different names",
          later->file, later->line, differs ? "error" : "warning", earlier->file, earlier->line,
          later->name);
      if (differs) throw SourceError(message);
      fmt::print(stderr, "{}\n", message);
    }
  }
}

std::string DefaultTilingClass(const Registry& registry, const Model& model) {
  for (const TilingClass& each : registry.tiling_classes) {
    if (each.owner == model.name) return each.layout().name;
  }
  return "";
}

std::string KernelPrelude(const Registry& registry, const Model& model) {
  std::string text = "#include \"ascsim/op/kernel.h\"\n";
  // Macros, because kernels compare them in #if.
  for (const ElementType& type : kElementTypes)
    text += fmt::format("#define {} {}\n", type.name, static_cast<int>(type.value));
  for (const Layout& layout : kLayouts)
    text += fmt::format("#define {} {}\n", layout.name, static_cast<int>(layout.value));
  std::set<std::string> defined;
  for (const TilingClass& each : registry.tiling_classes) {
    const std::string owner = each.owner;
    if (owner == model.name || owner.rfind(model.name + "_", 0) == 0)
      DefineStruct(each.layout(), defined, text);
  }
  return text;
}

std::vector<TemplateInstance> TemplateInstances(const Registry& registry, const Model& model) {
  const auto found = std::find_if(
      registry.templates.begin(), registry.templates.end(),
      [&](const auto& each) { return each.op == model.name || each.op == model.entry; });
  if (found == registry.templates.end()) return {};
  std::vector<TemplateInstance> instances;
  std::set<uint64_t> keys;
  for (const TemplateParameters& selection : *found->selections) {
    for (const std::vector<uint64_t>& values : Product(model, *found->declared, selection)) {
      const TemplateInstance instance = InstanceOf(model, *found->declared, selection, values);
      if (keys.insert(instance.key).second) instances.push_back(instance);
    }
  }
  return instances;
}

}  // namespace ascsim::op
