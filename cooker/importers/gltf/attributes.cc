#include "cooker/importers/gltf/attributes.h"

#include <algorithm>
#include <charconv>
#include <optional>
#include <span>
#include <tuple>

#include "base/status.h"
#include "base/text.h"

namespace content::gltf {

namespace {

struct AttributeRule {
  Semantic semantic;
  bool has_sets;
  uint8_t fewest_components;
  uint8_t most_components;
};

constexpr AttributeRule kVertexRules[] = {
    {Semantic::kPosition, false, 3, 3}, {Semantic::kNormal, false, 3, 3},
    {Semantic::kTangent, false, 4, 4},  {Semantic::kTexCoord, true, 2, 2},
    {Semantic::kColor, true, 3, 4},     {Semantic::kJoints, true, 4, 4},
    {Semantic::kWeights, true, 4, 4},
};

constexpr AttributeRule kTargetRules[] = {
    {Semantic::kPosition, false, 3, 3},
    {Semantic::kNormal, false, 3, 3},
    {Semantic::kTangent, false, 3, 3},
};

// The set that `name` is of the rule's semantic, if it is one: 1 for "TEXCOORD_1".
std::optional<uint8_t> SetNamed(std::string_view name, const AttributeRule& rule) {
  const std::string_view semantic = SemanticName(rule.semantic);
  if (!name.starts_with(semantic)) return std::nullopt;
  uint8_t set = 0;
  if (name.size() > semantic.size())
    std::from_chars(name.data() + semantic.size() + 1, name.data() + name.size(), set);
  const bool matches = rule.has_sets ? name == Cat(semantic, "_", int{set}) : name == semantic;
  return matches ? std::optional(set) : std::nullopt;
}

absl::StatusOr<FloatArray> ReadArray(const Property& attribute, const DracoPrimitive& draco,
                                     Accessors& accessors) {
  const auto decoded = draco.attributes.find(attribute.key());
  if (decoded != draco.attributes.end()) return decoded->second;
  return accessors.ReadFloats(attribute);
}

absl::StatusOr<std::vector<SourceAttribute>> ReadByRules(const Property& attributes,
                                                         std::span<const AttributeRule> rules,
                                                         size_t vertex_count,
                                                         const DracoPrimitive& draco,
                                                         Accessors& accessors) {
  std::vector<SourceAttribute> result;
  for (const Property& attribute : attributes.Members()) {
    for (const AttributeRule& rule : rules) {
      const std::optional<uint8_t> set = SetNamed(attribute.key(), rule);
      if (!set || !attribute.present()) continue;
      ASSIGN_OR_RETURN(const FloatArray array, ReadArray(attribute, draco, accessors));
      if (array.components < rule.fewest_components || array.components > rule.most_components)
        return attribute.Reject("names an accessor of the wrong type");
      if (array.count() != vertex_count)
        return attribute.Reject(
            Cat("has ", array.count(), " values for ", vertex_count, " positions"));
      result.push_back({rule.semantic, *set, array.components, array.values});
    }
  }
  std::sort(result.begin(), result.end(), [](const SourceAttribute& a, const SourceAttribute& b) {
    return std::tie(a.semantic, a.set) < std::tie(b.semantic, b.set);
  });
  return result;
}

}  // namespace

absl::StatusOr<std::vector<SourceAttribute>> ReadAttributes(const Property& attributes,
                                                            const DracoPrimitive& draco,
                                                            Accessors& accessors) {
  ASSIGN_OR_RETURN(const FloatArray positions, ReadArray(attributes["POSITION"], draco, accessors));
  return ReadByRules(attributes, kVertexRules, positions.count(), draco, accessors);
}

absl::StatusOr<std::vector<SourceAttribute>> ReadMorphTarget(const Property& target,
                                                             size_t vertex_count,
                                                             Accessors& accessors) {
  return ReadByRules(target, kTargetRules, vertex_count, {}, accessors);
}

}  // namespace content::gltf
