#include "driver/rewrite/binding.h"

#include <fmt/core.h>

#include <map>
#include <nlohmann/json.hpp>
#include <optional>
#include <set>

#include "driver/process.h"
#include "driver/rewrite/members.h"

namespace ascsim {
namespace {

using OrderedJson = nlohmann::ordered_json;

// With its namespaces. A kernel inside a class has none that is sure to be accessible.
std::optional<std::string> QualifiedName(const Source& source, const Function& kernel) {
  size_t first = NameOf(source, kernel);
  std::string name(source[first].text);
  for (; source[first - 1].Is("::") && IsName(source[first - 2]); first -= 2)
    name.insert(0, fmt::format("{}::", source[first - 2].text));
  for (size_t at = kernel.first - 1; at < source.size(); --at) {
    if (source[at].Is("}")) {
      at = source.Partner(at);
    } else if (source[at].Is("{") && !source[at - 2].Is("extern")) {
      size_t keyword = at;
      while (!source[keyword].Is("namespace")) {
        if (EndsStatement(source[--keyword])) return std::nullopt;
      }
      std::string scope;
      for (size_t part = keyword + 1; part < at && !source[part].Is("__attribute__"); ++part)
        scope += source[part].text;
      if (!scope.empty()) name.insert(0, scope + "::");
    }
  }
  return name;
}

OrderedJson TemplateParameters(const Source& source, const Function& kernel) {
  size_t open = kernel.first;
  while (!source[open - 1].Is("template") || open == kernel.first) ++open;
  OrderedJson parameters = OrderedJson::array();
  for (size_t at = open; !source[at].Is(">") && !source[at + 1].Is(">");) {
    const size_t first = ++at;
    size_t equals = Source::kNone;
    for (; !source[at].IsAnyOf({",", ">"}); at = SkipGroup(source, at, kernel.parameters) + 1) {
      if (at >= kernel.parameters) return parameters;
      if (source[at].Is("=")) equals = std::min(equals, at);
    }
    const size_t end = std::min(equals, at);
    const bool named = end > first + 1 && IsName(source[end - 1]);
    const bool is_type = source[first].IsAnyOf({"typename", "class"}) && end <= first + 2;
    parameters.push_back(
        {{"name", named ? source[end - 1].text : ""},
         {"is_type", is_type},
         {"default", end == at ? OrderedJson() : OrderedJson(source.Spell(end + 1, at))}});
  }
  return parameters;
}

OrderedJson Declaration(const Source& source, const Function& kernel, const std::string& name) {
  OrderedJson parameters = OrderedJson::array();
  for (const Parameter& parameter : ParametersOf(source, kernel))
    parameters.push_back({{"name", parameter.use}, {"spelling", parameter.spelling}});
  return {{"name", name},
          {"overloaded", false},
          {"parameters", parameters},
          {"template",
           IsTemplate(source, kernel) ? TemplateParameters(source, kernel) : OrderedJson()}};
}

bool IsSpecialisation(const OrderedJson& declaration) {
  return declaration["template"] == OrderedJson::array();
}

std::map<std::string, OrderedJson> Declarations(const Source& source,
                                                const std::vector<Function>& kernels) {
  std::map<std::string, OrderedJson> declared;
  for (const Function& kernel : kernels) {
    const std::optional<std::string> name = QualifiedName(source, kernel);
    if (!name) continue;
    const OrderedJson declaration = Declaration(source, kernel, *name);
    const auto [entry, fresh] = declared.emplace(*name, declaration);
    if (fresh || IsSpecialisation(declaration)) continue;
    const bool overloaded = !IsSpecialisation(entry->second);
    entry->second = declaration;
    entry->second["overloaded"] = overloaded;
  }
  return declared;
}

// C++17 cannot list a struct's members, but it can ask whether a struct has one of a given name.
std::string MemberProbes(const std::set<std::string>& names) {
  std::string probes;
  for (const std::string& name : names) {
    probes += fmt::format(
        "    ascsim_visit(\"{0}\", [](auto* ascsim_struct) -> decltype(&::std::remove_pointer_t<"
        "decltype(ascsim_struct)>::{0}) {{ return &::std::remove_pointer_t<"
        "decltype(ascsim_struct)>::{0}; }});\n",
        name);
  }
  return fmt::format(
      "struct AscsimMembers {{\n  template <typename AscsimVisit>\n"
      "  static void ForEach([[maybe_unused]] AscsimVisit ascsim_visit) {{\n{}  }}\n}};\n",
      probes);
}

std::string JsonLiteral(const OrderedJson& value) {
  return Literal(value.dump(-1, ' ', false, OrderedJson::error_handler_t::replace));
}

}  // namespace

std::string BindKernels(const Source& source, const std::vector<Function>& kernels,
                        const BindingRequest& request, bool is_extra_side) {
  std::string text = "\n# 1 \"<binding>\"\n";
  if (is_extra_side) {
    // An instance registers its body once it exists.
    for (size_t index = 0; index < request.instances.size(); ++index) {
      text += fmt::format("__attribute__((used)) static auto* const ascsim_instance_{} = &::{};\n",
                          index, request.instances[index]);
    }
    return text;
  }
  OrderedJson declared = OrderedJson::array();
  std::vector<std::string> bound = request.instances;
  for (const auto& [name, declaration] : Declarations(source, kernels)) {
    declared.push_back(declaration);
    if (declaration["template"].is_null() && declaration["overloaded"] == false)
      bound.push_back(name);
  }
  std::string mentions;
  for (const Function& kernel : kernels) mentions += source.Spell(kernel.first, kernel.body) + ' ';
  std::string calls;
  for (const std::string& kernel : bound) {
    mentions += kernel + ' ';
    calls += fmt::format("  ascsim_writer.Kernel({}, &::{});\n", JsonLiteral(kernel), kernel);
  }
  calls += "  ascsim_writer.BeginTypes();\n";
  for (const std::string& type : request.types) {
    mentions += type + ' ';
    calls += fmt::format("  ascsim_writer.NamedType<{}>({});\n", type, JsonLiteral(type));
  }
  return text + MemberProbes(PossibleMembers(source, mentions)) +
         fmt::format(
             "extern \"C\" __attribute__((visibility(\"default\")))\n"
             "void ascsim_describe(::ascsim::binding::Sink ascsim_sink) {{\n"
             "  ::ascsim::binding::Writer<AscsimMembers> ascsim_writer(ascsim_sink, {});\n"
             "{}  ascsim_writer.End();\n}}\n",
             JsonLiteral(declared), calls);
}

}  // namespace ascsim
