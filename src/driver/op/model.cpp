#include "driver/op/model.h"

#include <fmt/format.h>
#include <strings.h>

#include <algorithm>
#include <cctype>
#include <set>

#include "ascsim/op/resolve.h"
#include "driver/compile_options.h"
#include "driver/rewrite/source.h"

namespace ascsim::op {
namespace {

constexpr size_t kMaxCombinations = 4096;

std::string SnakeCase(const std::string& name) {
  std::string snake;
  for (size_t at = 0; at < name.size(); ++at) {
    const bool starts_word = at > 0 && std::isupper(name[at]) != 0 && name[at - 1] != '_' &&
                             (std::isupper(name[at - 1]) == 0 || std::islower(name[at + 1]) != 0);
    if (starts_word) snake += '_';
    snake += static_cast<char>(std::tolower(name[at]));
  }
  return snake;
}

// A config names a family, or with an underscore a series within one, such as ascend910_93.
bool Covers(std::string_view config, const Chip& chip) {
  return strcasecmp(config.data(), chip.architecture->family) == 0 ||
         (config.find('_') != std::string_view::npos &&
          strncasecmp(config.data(), chip.name, config.size()) == 0);
}

const Config* ConfigFor(const Definition& definition, const Chip& chip) {
  for (const Config& config : definition.configs) {
    if (Covers(config.soc.GetString(), chip)) return &config;
  }
  return nullptr;
}

std::string ConfigNames(const Definition& definition) {
  std::vector<const char*> names;
  names.reserve(definition.configs.size());
  for (const Config& config : definition.configs) names.push_back(config.soc.GetString());
  return fmt::to_string(fmt::join(names, ", "));
}

const Chip* FirstChipFor(const std::vector<Definition>& definitions) {
  for (const Chip& chip : AllChips()) {
    const auto suits = [&](const Definition& each) { return ConfigFor(each, chip) != nullptr; };
    if (std::all_of(definitions.begin(), definitions.end(), suits)) return &chip;
  }
  return nullptr;
}

void CheckName(const Definition& definition, const ge::AscendString& name) {
  const std::string text = name.GetString();
  const auto allowed = [](unsigned char c) { return std::isalnum(c) != 0 || c == '_'; };
  if (text.empty() || std::isdigit(text[0]) != 0 || !std::all_of(text.begin(), text.end(), allowed))
    Refuse(definition, fmt::format("\"{}\" is not a valid name for a parameter", text));
}

void Check(const Model& model) {
  const Definition& definition = model.definition;
  if (definition.tiling == nullptr)
    Refuse(definition, "there is no tiling function; call AICore().SetTiling");
  for (const Parameter& parameter : model.parameters) CheckName(definition, parameter.name);
  for (const Attribute& attribute : definition.attributes) {
    CheckName(definition, attribute.name);
    const char* name = attribute.name.GetString();
    if (attribute.type == AttributeType::kUnset)
      Refuse(definition, fmt::format("the attribute {} has no type, such as Int()", name));
    if (attribute.type == AttributeType::kIntListList)
      Refuse(definition, fmt::format("aclnn cannot pass the ListListInt attribute {}", name));
  }
}

// One column of the table of combinations: the types or the formats of one parameter.
struct Column {
  std::vector<int32_t> values;
  bool crossed;
  ge::AscendString follows;
  std::string label;
};

std::vector<Column> ColumnsOf(const Model& model) {
  std::vector<Column> columns;
  for (const Parameter& each : model.parameters) {
    const std::string name = each.name.GetString();
    Column types{{each.types.begin(), each.types.end()},
                 each.types_crossed,
                 each.types_from,
                 "types of " + name};
    Column formats{{each.formats.begin(), each.formats.end()},
                   each.formats_crossed,
                   each.formats_from,
                   "formats of " + name};
    if (types.values.empty() && types.follows == "") {
      types.follows = each.scalar_type_from;
      types.crossed = true;
      if (each.scalar_type != ge::DT_UNDEFINED) types.values = {each.scalar_type};
      if (types.values.empty() && types.follows == "")
        Refuse(model.definition, name + " has no DataType");
    }
    if (formats.values.empty()) formats = {{ge::FORMAT_ND}, true, formats.follows, formats.label};
    columns.insert(columns.end(), {types, formats});
  }
  return columns;
}

using Row = std::vector<int32_t>;

std::vector<Row> ListedRows(const Model& model, const std::vector<Column>& columns) {
  std::vector<Row> rows(1, Row(columns.size()));
  const Column* first = nullptr;
  for (size_t index = 0; index < columns.size(); ++index) {
    const Column& column = columns[index];
    if (column.crossed || column.follows != "") continue;
    if (first == nullptr) {
      first = &column;
      rows.resize(column.values.size(), Row(columns.size()));
    }
    if (column.values.size() != rows.size()) {
      Refuse(model.definition,
             fmt::format("the {} number {}, but the {} number {}; each list needs one entry for "
                         "each combination",
                         column.label, column.values.size(), first->label, rows.size()));
    }
    for (size_t row = 0; row < rows.size(); ++row) rows[row][index] = column.values[row];
  }
  return rows;
}

// The earlier input's column of the same kind.
size_t Followed(const Model& model, const Column& column, size_t index) {
  const size_t inputs = std::min(index / 2, model.definition.signature.inputs.size());
  for (size_t input = 0; input < inputs; ++input) {
    if (model.parameters[input].name == column.follows) return 2 * input + index % 2;
  }
  Refuse(model.definition, fmt::format("the {} follow {}, which is not an earlier input",
                                       column.label, column.follows.GetString()));
}

std::vector<Combination> CombinationsOf(const Model& model) {
  const std::vector<Column> columns = ColumnsOf(model);
  std::vector<Row> rows = ListedRows(model, columns);
  for (size_t index = 0; index < columns.size(); ++index) {
    const Column& column = columns[index];
    if (column.follows != "") {
      for (Row& row : rows) row[index] = row[Followed(model, column, index)];
    } else if (column.crossed) {
      if (rows.size() * column.values.size() > kMaxCombinations) {
        Refuse(model.definition,
               fmt::format("its lists make more than {} combinations", kMaxCombinations));
      }
      for (Row& row : std::exchange(rows, {})) {
        for (const int32_t value : column.values) rows.emplace_back(row)[index] = value;
      }
    }
  }
  std::vector<Combination> combinations;
  for (const Row& row : rows) {
    Combination combination;
    for (size_t at = 0; at < row.size(); at += 2) {
      combination.emplace_back(static_cast<ge::DataType>(row[at]),
                               static_cast<ge::Format>(row[at + 1]));
    }
    if (std::count(combinations.begin(), combinations.end(), combination) == 0)
      combinations.push_back(combination);
  }
  return combinations;
}

Model ModelOf(const Definition& definition, const Registry& registry, const Chip* chip) {
  if (definition.configs.empty())
    Refuse(definition, "it names no chip; call AICore().AddConfig(\"ascend910b\")");
  if (chip == nullptr) chip = FirstChipFor({definition});
  if (chip == nullptr) {
    Refuse(definition, fmt::format("it is for {}, which ascsim does not simulate; --soc chooses "
                                   "one of {}",
                                   ConfigNames(definition), ChipNames()));
  }
  const Config* config = ConfigFor(definition, *chip);
  if (config == nullptr) {
    fmt::print(
        stderr, "{}:{}: warning: {} is defined for {}; a real {} would not find its kernel\n",
        definition.file, definition.line, definition.name, ConfigNames(definition), chip->name);
    config = &definition.configs.front();
  }
  const char* soc = config->soc.GetString();
  Model model{Resolve(definition, registry, soc),
              definition.name,
              SnakeCase(definition.name),
              chip,
              soc,
              {},
              {}};
  const Signature& signature = model.definition.signature;
  model.parameters = signature.inputs;
  model.parameters.insert(model.parameters.end(), signature.outputs.begin(),
                          signature.outputs.end());
  if (model.parameters.empty()) Refuse(definition, "it has no inputs and no outputs");
  Check(model);
  model.combinations = CombinationsOf(model);
  return model;
}

void RequireSomethingToBuild(const Model& model) {
  std::set<std::string> taken;
  for (const Combination& combination : model.combinations) {
    if (model.Builds(combination)) return;
    taken.insert(Describe(combination.front().first).name);
  }
  throw UsageError(fmt::format("--dtype leaves {} no kernel: its {} takes {}", model.name,
                               model.parameters.front().name.GetString(), fmt::join(taken, ", ")));
}

}  // namespace

void Refuse(const Definition& definition, const std::string& message) {
  throw SourceError(fmt::format("{}:{}: error: operator {}: {}", definition.file, definition.line,
                                definition.name, message));
}

const Chip& ChipOrFamily(const std::string& name) {
  if (const Chip* chip = FindChip(name)) return *chip;
  for (const Chip& chip : AllChips()) {
    if (Covers(name, chip)) return chip;
  }
  throw UsageError(fmt::format("unknown chip {}; the chips are {}", name, ChipNames()));
}

bool Model::Builds(const Combination& combination) const {
  return built_types.empty() ||
         std::count(built_types.begin(), built_types.end(), combination.front().first) != 0;
}

std::vector<ge::DataType> TypesNamed(const std::vector<std::string>& names) {
  std::vector<ge::DataType> types;
  for (const std::string& name : names) {
    const auto* found = std::find_if(std::begin(kElementTypes), std::end(kElementTypes),
                                     [&](const ElementType& type) {
                                       return strcasecmp(type.name, name.c_str()) == 0 ||
                                              strcasecmp(type.name, ("DT_" + name).c_str()) == 0;
                                     });
    if (found == std::end(kElementTypes)) {
      throw UsageError(fmt::format(
          "unknown type {}; name it as the definition does, such as float16 for DT_FLOAT16", name));
    }
    types.push_back(found->value);
  }
  return types;
}

std::vector<Model> ModelsOf(const Registry& registry, const Chip* chosen,
                            const std::vector<ge::DataType>& built_types) {
  std::vector<Definition> definitions;
  definitions.reserve(registry.operators.size());
  for (const auto define : registry.operators) definitions.push_back(define());
  const Chip* common = chosen != nullptr ? chosen : FirstChipFor(definitions);
  std::vector<Model> models;
  for (const Definition& definition : definitions) {
    Model model = ModelOf(definition, registry, common);
    model.built_types = built_types;
    RequireSomethingToBuild(model);
    for (const Model& earlier : models) {
      if (earlier.entry != model.entry) continue;
      Refuse(definition, fmt::format("{}:{} already adds {}", earlier.definition.file,
                                     earlier.definition.line, earlier.name));
    }
    models.push_back(std::move(model));
  }
  return models;
}

}  // namespace ascsim::op
