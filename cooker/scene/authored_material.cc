#include "cooker/scene/authored_material.h"

#include <algorithm>
#include <deque>
#include <map>
#include <set>
#include <utility>
#include <vector>

#include "base/text.h"
#include "cooker/contract/products.h"
#include "cooker/scene/resolver.h"
#include "cooker/scene/usage_guess.h"

namespace content {
namespace {

struct Slot {
  MaterialTexture binding;
  WrittenReference reference;  // Empty while no texture is bound.
  std::optional<TextureUsage> usage;
};

// A material whose references are still as they were written.
struct Values {
  Material material;  // Without textures and references.
  JsonValue shader;   // If it is a reference.
  std::map<std::string, JsonValue> asset_parameters;
  std::vector<Slot> slots;
  LayeredJson extras;
  std::shared_ptr<const std::string> text;  // Of a cooked parent, as if it were written.
  std::shared_ptr<JsonDocument> document;
};

Values ValuesOfImported(Material material) {
  Values values;
  for (const MaterialTexture& texture : std::exchange(material.textures, {}))
    values.slots.push_back(
        {texture, {material.references.handles[texture.texture].key.ToString()}});
  material.references = {};
  values.material = std::move(material);
  return values;
}

// A material of a mod's base may have been authored, with references of its own.
Values ValuesOfCooked(Material material) {
  std::set<std::string> weak;
  for (const uint32_t position : material.references.weak)
    weak.insert(material.references.handles[position].key.ToString());
  const auto written = [&](const std::string& key) {
    return Cat(R"({"$ref":)", QuoteJson(key), R"(,"weak":)", weak.contains(key) ? "true" : "false",
               "}");
  };
  std::vector<std::string> members;
  for (const MaterialParameter& parameter : material.parameters) {
    if (parameter.type == ParameterType::kAsset && !parameter.text.empty())
      members.push_back(Cat(QuoteJson(parameter.name), ":", written(parameter.text)));
  }
  const std::vector<AssetHandle>& handles = material.references.handles;
  const bool names_shader =
      std::any_of(handles.begin(), handles.end(),
                  [&](const AssetHandle& one) { return one.key.ToString() == material.shader; });
  const auto text = std::make_shared<const std::string>(
      Cat("{", names_shader ? Cat(R"("shader":)", written(material.shader), ",") : "",
          R"("parameters":{)", Join(members, ","), R"(},"extras":)",
          material.extras.empty() ? "null" : material.extras, "}"));
  auto parsed = JsonDocument::Parse(*text);
  material.extras.clear();
  Values values = ValuesOfImported(std::move(material));
  if (!parsed.ok()) return values;
  values.text = text;
  values.document = *std::move(parsed);
  for (const JsonValue member : values.document->root().Find("parameters"))
    values.asset_parameters[member.key()] = member;
  values.shader = values.document->root().Find("shader");
  values.extras = Given(values.document->root(), "extras");
  return values;
}

MaterialParameter ParameterOf(JsonValue member) {
  if (member.Find("$ref")) return {member.key(), ParameterType::kAsset};
  JsonValue value = member.Is(Json::Kind::kObject) ? member.Find("value") : member;
  if (value.Is(Json::Kind::kString))
    return {member.key(), ParameterType::kText, {}, value.string()};
  if (value.Is(Json::Kind::kBool))
    return {member.key(), ParameterType::kBool, {value.boolean() ? 1.0F : 0.0F}};
  MaterialParameter parameter{member.key()};
  if (member.Is(Json::Kind::kObject) && member.Find("type").string() == "int")
    parameter.type = ParameterType::kInteger;
  if (value.Is(Json::Kind::kNumber)) parameter.numbers = {static_cast<float>(value.number())};
  for (const JsonValue item : value) parameter.numbers.push_back(static_cast<float>(item.number()));
  return parameter;
}

std::string TypeName(const MaterialParameter& parameter) {
  constexpr const char* kNames[] = {"a number", "true or false", "a string", "a whole number",
                                    "a $ref"};
  return parameter.numbers.size() > 1 ? Cat("a list of ", parameter.numbers.size(), " numbers")
                                      : kNames[static_cast<size_t>(parameter.type)];
}

// The position of a word among those that AuthoredDocument allows for the key.
template <class Enum>
void ReadWord(JsonValue object, std::string_view key, std::initializer_list<std::string_view> words,
              Enum& value) {
  if (const JsonValue word = Given(object, key))
    value = static_cast<Enum>(std::find(words.begin(), words.end(), word.string()) - words.begin());
}

void ReadPair(JsonValue object, std::string_view key, std::array<float, 2>& pair) {
  size_t i = 0;
  for (const JsonValue item : object.Find(key)) pair.at(i++) = static_cast<float>(item.number());
}

void OverrideSlot(JsonValue fields, Slot& slot) {
  if (fields.Is(Json::Kind::kString)) slot.reference = {fields.string(), fields.offset()};
  if (const JsonValue asset = Given(fields, "asset"))
    slot.reference = {asset.string(), asset.offset()};
  if (Given(fields, "usage"))
    ReadWord(fields, "usage", {"color", "normal", "linear"}, slot.usage.emplace());
  MaterialTexture& binding = slot.binding;
  binding.uv_set = static_cast<uint8_t>(LayeredJson(fields).NumberOr("uv_set", binding.uv_set));
  for (Wrap* wrap : {&binding.sampler.wrap_u, &binding.sampler.wrap_v})
    ReadWord(fields, "wrap", {"repeat", "clamp", "mirror"}, *wrap);
  for (Filter* filter : {&binding.sampler.magnify, &binding.sampler.minify, &binding.sampler.mip})
    ReadWord(fields, "filter", {"linear", "nearest"}, *filter);
  ReadPair(fields, "offset", binding.transform.offset);
  ReadPair(fields, "scale", binding.transform.scale);
  binding.transform.rotation = LayeredJson(fields).NumberOr("rotation", binding.transform.rotation);
}

// Lays one file over what it inherits. A `closed` list takes no new names.
class Overrider {
 public:
  Overrider(Values& values, bool closed, Problems& problems)
      : values_(values), closed_(closed), problems_(problems) {}

  void Apply(JsonValue root) {
    Material& material = values_.material;
    ReadWord(root, "alpha_mode", {"opaque", "mask", "blend"}, material.alpha_mode);
    material.alpha_cutoff = LayeredJson(root).NumberOr("alpha_cutoff", material.alpha_cutoff);
    if (const JsonValue sided = Given(root, "double_sided"))
      material.double_sided = sided.boolean();
    if (const JsonValue parameters = Given(root, "parameters")) {
      for (const JsonValue member : parameters) SetParameter(member);
    }
    if (const JsonValue textures = Given(root, "textures")) {
      for (const JsonValue member : textures) SetTexture(member);
    }
    if (const JsonValue extras = Given(root, "extras")) values_.extras.Override(extras, problems_);
  }

 private:
  // Null if it cannot be added.
  template <class T>
  T* FindOrAdd(std::vector<T>& list, JsonValue member, const auto& name_of, T added) {
    std::vector<std::string> names;
    for (T& item : list) {
      if (name_of(item) == member.key()) return &item;
      if (closed_) names.push_back(name_of(item));
    }
    if (!closed_) return &list.emplace_back(std::move(added));
    problems_.Fail(
        member.key_offset(), "unknown-key",
        Cat("the parent has no ", member.key(), " to override", DidYouMean(member.key(), names)));
    return nullptr;
  }

  void SetParameter(JsonValue member) {
    if (member.Is(Json::Kind::kNull)) return;
    MaterialParameter own = ParameterOf(member);
    MaterialParameter* held = FindOrAdd(
        values_.material.parameters, member,
        [](const MaterialParameter& parameter) { return parameter.name; }, own);
    if (held == nullptr) return;
    if (held->type == ParameterType::kInteger && member.Is(Json::Kind::kNumber) &&
        member.number() == std::floor(own.numbers[0]))
      own.type = held->type;
    if (held->type != own.type || held->numbers.size() != own.numbers.size())
      return problems_.Fail(
          member.offset(), "invalid-value",
          Cat(member.key(), " must be ", TypeName(*held), ", as it is in the parent"));
    if (own.type == ParameterType::kAsset) values_.asset_parameters[member.key()] = member;
    *held = std::move(own);
  }

  void SetTexture(JsonValue member) {
    Slot* slot = FindOrAdd(
        values_.slots, member, [](const Slot& held) { return held.binding.name; },
        Slot{{member.key()}});
    if (slot == nullptr) return;
    if (member.Is(Json::Kind::kNull) && !slot->reference.text.empty())
      problems_.Fail(
          member.offset(), "removed-field",
          Cat(member.key(),
              " is inherited, and cannot be removed; give it a texture, or leave it out"));
    OverrideSlot(member, *slot);
  }

  Values& values_;
  bool closed_;
  Problems& problems_;
};

class MaterialReader {
 public:
  explicit MaterialReader(Lookup& lookup) : lookup_(lookup) {}

  Values Read(const std::string& source, AuthoredDocument& document) {
    being_read_.push_back(source);
    const JsonValue parent = Given(document.root(), "parent");
    const JsonValue shader = Given(document.root(), "shader");
    std::optional<Values> inherited =
        parent ? ReadParent(parent, document.problems()) : std::nullopt;
    if (parent && shader)
      document.problems().Fail(shader.key_offset(), "misplaced-key",
                               "an instance has its parent's shader; give a shader or a parent");
    if (document.root().Is(Json::Kind::kObject) && !parent && !shader && !document.failed())
      document.problems().Fail(document.root().offset(), "missing-key",
                               "a material needs a shader, or a parent");
    const bool closed = inherited.has_value();
    Values values = std::move(inherited).value_or(Values{});
    if (shader) values.material.shader = shader.string();
    if (shader.Find("$ref")) values.shader = shader;
    Overrider(values, closed, document.problems()).Apply(document.root());
    being_read_.pop_back();
    return values;
  }

 private:
  std::optional<Values> ReadParent(JsonValue reference, Problems& problems) {
    Resolver resolver(lookup_, problems);
    const std::optional<AuthoredFile> file =
        lookup_.ReadAuthored(reference.string(), DocumentKind::kMaterial);
    if (!file) {
      const std::optional<Target> target =
          resolver.FindBase(reference, AssetType::kMaterialTemplate);
      if (!target) return std::nullopt;
      return (target->source.empty() ? ValuesOfCooked
                                     : ValuesOfImported)(lookup_.ReadMaterial(*target));
    }
    if (std::count(being_read_.begin(), being_read_.end(), file->source) > 0) {
      refusal_ = Diagnostic{.code = "reference-cycle",
                            .message = DescribeCycle(being_read_, file->source)};
    } else if (being_read_.size() > kMaxNesting) {
      refusal_ = Diagnostic{
          .code = "limit-exceeded",
          .message = Cat("materials are nested past the limit of ", kMaxNesting, " levels")};
    } else {
      AuthoredDocument& document = parents_.emplace_back(DocumentKind::kMaterial, file->bytes);
      Values values = Read(file->source, document);
      for (Slot& slot : values.slots) slot.reference.at = kInherited;
      if (!document.failed()) return values;
    }
    if (refusal_) {
      problems.Fail(reference.offset(), refusal_->code, refusal_->message);
    } else {
      resolver.RefuseFailingBase(reference, file->source);
    }
    return std::nullopt;
  }

  Lookup& lookup_;
  std::deque<AuthoredDocument> parents_;  // Inherited values lie in them.
  std::vector<std::string> being_read_;
  std::optional<Diagnostic> refusal_;
};

uint8_t AlphaThresholdOf(const Material& material) {
  if (material.alpha_mode == AlphaMode::kMask) return AlphaThreshold(material.alpha_cutoff);
  return material.alpha_mode == AlphaMode::kBlend ? kBlendedAlpha : 0;
}

AssetHandle TextureFor(const Slot& slot, uint8_t alpha_threshold, Lookup& lookup,
                       Resolver& resolver) {
  std::optional<TextureUsage> usage = slot.usage;
  if (const TextureUsage guess = GuessUsage(slot.binding.name);
      !usage && guess != TextureUsage::kColor)
    usage = guess;
  const Target target = resolver.Check(
      slot.reference, lookup.FindTexture(slot.reference.text, usage, alpha_threshold),
      AssetType::kTexture);
  return target.handle ? *target.handle : lookup.StandIn(AssetType::kTexture);
}

}  // namespace

Cooked<Material> CookMaterial(const AuthoredFile& file, Lookup& lookup) {
  AuthoredDocument document(DocumentKind::kMaterial, file.bytes);
  MaterialReader reader(lookup);
  Values values = reader.Read(file.source, document);
  Material& material = values.material;
  Resolver resolver(lookup, document.problems());
  const JsonValue parent = Given(document.root(), "parent");
  material.is_instance = static_cast<bool>(parent);
  if (parent && !document.failed()) {
    if (const auto target = resolver.FindBase(parent, AssetType::kMaterialTemplate))
      resolver.handles().Add(target->handle.value_or(AssetHandle{}));
  }
  if (values.shader) material.shader = resolver.Follow(values.shader);
  for (MaterialParameter& parameter : material.parameters) {
    if (parameter.type == ParameterType::kAsset)
      parameter.text = resolver.Follow(values.asset_parameters[parameter.name]);
  }
  for (const Slot& slot : values.slots) {
    if (slot.reference.text.empty()) continue;
    material.textures.emplace_back(slot.binding).texture =
        resolver.handles().Add(TextureFor(slot, AlphaThresholdOf(material), lookup, resolver));
  }
  if (values.extras) material.extras = resolver.WithKeys(values.extras);
  material.references = resolver.handles().Finish();
  return {std::move(material), document.failed(), document.diagnostics()};
}

}  // namespace content
