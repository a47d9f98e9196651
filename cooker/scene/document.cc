#include "cooker/scene/document.h"

#include <algorithm>
#include <charconv>
#include <cmath>
#include <vector>

#include "base/text.h"
#include "cooker/scene/texture_checks.h"
#include "cooker/scene/value_checks.h"
#include "format/identifiers.h"

namespace content {
namespace checks {
namespace {

void Amount(JsonValue value, Problems& problems) {
  Expect(IsFloat(value) && value.number() >= 0, value, "a number that is not negative", problems);
}
void Triple(JsonValue value, Problems& problems) {
  Expect(IsFloats(value, 3, 3), value, "a list of 3 numbers", problems);
}

void Angle(JsonValue value, Problems& problems) {
  Expect(IsFloat(value) && value.number() >= 0 && value.number() <= 3.1416, value,
         "an angle in radians, from 0 to pi", problems);
}

// A game's own JSON, in which only references mean anything to us.
void FreeForm(JsonValue value, Problems& problems) {
  if (!value.Find("$ref")) {
    for (const JsonValue item : value) FreeForm(item, problems);
    return;
  }
  for (const JsonValue member : value) {
    if (member.Is(Json::Kind::kNull)) continue;
    (member.key() == "$ref"   ? Reference
     : member.key() == "weak" ? Flag
                              : FreeForm)(member, problems);
  }
}

void Rotation(JsonValue value, Problems& problems) {
  if (!Expect(IsFloats(value, 4, 4), value, "a quaternion: a list of 4 numbers, XYZW", problems))
    return;
  const double length = LengthOf(value);
  if (length == 0) {
    value.MakeNull();
    return problems.Fail(value.offset(), "zero-quaternion",
                         "a rotation cannot be all zero; no rotation is [0, 0, 0, 1]");
  }
  if (std::abs(length - 1) > 1e-3)
    problems.Warn(value.offset(), "unnormalised-quaternion",
                  Cat("the rotation has the length ", length, ", and is normalised"));
}

void Misspelt(uint32_t at, std::string_view wrong, std::string_view right, Problems& problems) {
  problems.Warn(at, "misspelling", Cat(wrong, " is taken to mean ", right));
}

void CameraFields(JsonValue value, Problems& problems) {
  const auto projection = [](JsonValue word, Problems& found) {
    if (word.string() == "pespective")
      return Misspelt(word.offset(), "pespective", "perspective", found);
    OneOf(word, {"perspective", "orthographic"}, found);
  };
  CheckObject(value,
              {{"projection", projection},
               {"fov_y", Angle},
               {"half_height", Amount},
               {"aspect", Amount},
               {"near", Amount},
               {"far", Amount}},
              problems);
}

void LightFields(JsonValue value, Problems& problems) {
  if (const JsonValue wrong = value.Find("intencity"); wrong && !value.Find("intensity")) {
    Misspelt(wrong.key_offset(), "intencity", "intensity", problems);
    wrong.RenameKey("intensity");
  }
  if (value.key() == "directional_light") {
    CheckObject(value, {{"color", Triple}, {"intensity", Amount}}, problems);
  } else if (value.key() == "point_light") {
    CheckObject(value, {{"color", Triple}, {"intensity", Amount}, {"range", Amount}}, problems);
  } else {
    CheckObject(value,
                {{"color", Triple},
                 {"intensity", Amount},
                 {"range", Amount},
                 {"inner_angle", Angle},
                 {"outer_angle", Angle}},
                problems);
  }
}

void MeshFields(JsonValue value, Problems& problems) {
  const auto materials = [](JsonValue list, Problems& found) {
    if (!list.Is(Json::Kind::kArray)) return Reference(list, found);
    for (const JsonValue item : list) {
      if (!item.Is(Json::Kind::kNull)) Reference(item, found);
    }
  };
  CheckObject(value, {{"asset", Reference}, {"casts_shadows", Flag}, {"materials", materials}},
              problems);
}

void NodeFields(JsonValue node, Problems& problems) {
  CheckObject(node,
              {{"name", Text},
               {"guid", OwnGuid},
               {"parent", Text},
               {"position", Triple},
               {"rotation", Rotation},
               {"scale", Triple},
               {"mesh", MeshFields},
               {"camera", CameraFields},
               {"point_light", LightFields},
               {"directional_light", LightFields},
               {"spot_light", LightFields},
               {"prototype", Reference},
               {"extras", FreeForm}},
              problems);
  JsonValue first;
  for (const JsonValue member : node) {
    if (member.Is(Json::Kind::kNull) ||
        std::count(std::begin(kComponents), std::end(kComponents), member.key()) == 0)
      continue;
    if (first && first.key() != member.key())
      problems.Fail(member.key_offset(), "several-components",
                    Cat("the node has both ", first.key(), " and ", member.key(),
                        "; give one of them to a child"));
    first = member;
  }
}

void Nodes(JsonValue list, Problems& problems) {
  if (!Expect(list.Is(Json::Kind::kArray), list, "a list of nodes", problems)) return;
  if (list.CountItems() > kMaxFlattenedNodes) {
    problems.Fail(list.offset(), "limit-exceeded",
                  "it has more than the limit of a million nodes; split it");
    return list.MakeNull();
  }
  for (const JsonValue node : list) NodeFields(node, problems);
}

void TypedValue(const std::string& type, JsonValue value, Problems& problems) {
  constexpr double kExactInFloat = 1 << 24;
  if (type == "float") return Number(value, problems);
  if (type == "bool") return Flag(value, problems);
  if (type == "string") return Text(value, problems);
  if (type == "int") {
    Expect(IsFloat(value) && value.number() == std::floor(value.number()) &&
               std::abs(value.number()) <= kExactInFloat,
           value, "a whole number of at most 16777216", problems);
    return;
  }
  const size_t count = type == "mat4" ? 16 : type == "mat3" ? 9 : type.back() - '0';
  Expect(IsFloats(value, count, count), value, Cat("a list of ", count, " numbers"), problems);
}

void Parameter(JsonValue value, Problems& problems) {
  if (value.Find("$ref"))
    return CheckObject(value, {{"$ref", Reference}, {"weak", Flag}}, problems);
  if (!value.Is(Json::Kind::kObject)) {
    Expect(IsFloat(value) || IsFloats(value, 1, 16) || value.Is(Json::Kind::kBool) ||
               value.Is(Json::Kind::kString),
           value, "a number, a list of up to 16 numbers, true or false, a string, or an object",
           problems);
    return;
  }
  if (!Expect(Given(value, "type") && Given(value, "value"), value,
              "an object with a type and a value, or with a $ref", problems))
    return;
  const auto type = [](JsonValue word, Problems& found) {
    OneOf(word, {"float", "int", "bool", "string", "vec2", "vec3", "vec4", "mat3", "mat4"}, found);
  };
  CheckObject(value, {{"type", type}, {"value", Anything}}, problems);
  for (const JsonValue member : value) {
    if (member.key() == "value" && Given(value, "type"))
      TypedValue(value.Find("type").string(), member, problems);
  }
  if (!Given(value, "type") || !Given(value, "value")) value.MakeNull();
}

void Shader(JsonValue value, Problems& problems) {
  if (value.Find("$ref")) return Parameter(value, problems);
  Expect(value.Is(Json::Kind::kString), value, "a string, or an object with a $ref", problems);
}

void TextureFields(JsonValue value, Problems& problems) {
  if (!value.Is(Json::Kind::kObject)) return Reference(value, problems);
  const auto usage = [](JsonValue word, Problems& found) {
    OneOf(word, {"color", "normal", "linear"}, found);
  };
  const auto wrap = [](JsonValue word, Problems& found) {
    OneOf(word, {"repeat", "clamp", "mirror"}, found);
  };
  const auto filter = [](JsonValue word, Problems& found) {
    OneOf(word, {"linear", "nearest"}, found);
  };
  const auto uv_set = [](JsonValue set, Problems& found) { Whole(set, 0, 7, found); };
  CheckObject(value,
              {{"asset", Reference},
               {"usage", usage},
               {"uv_set", uv_set},
               {"wrap", wrap},
               {"filter", filter},
               {"offset", Pair},
               {"rotation", Number},
               {"scale", Pair}},
              problems);
}

template <Check kEach>
void Named(JsonValue object, Problems& problems) {
  if (!Expect(object.Is(Json::Kind::kObject), object, "an object", problems)) return;
  for (const JsonValue member : object) {
    if (!member.Is(Json::Kind::kNull)) kEach(member, problems);
  }
}

// Whether a later contentd wrote it.
bool IsNewer(JsonValue version) {
  if (version.Is(Json::Kind::kNumber)) return version.number() > 1;
  const std::string text = version.string();
  const std::vector<std::string_view> numbers = Split(text, '.');
  std::pair<uint64_t, uint64_t> parsed;
  std::from_chars(numbers[0].begin(), numbers[0].end(), parsed.first);
  if (numbers.size() > 1) std::from_chars(numbers[1].begin(), numbers[1].end(), parsed.second);
  return parsed > std::pair<uint64_t, uint64_t>(0, 1);
}

void Misplaced(JsonValue value, Problems& problems) {
  problems.Fail(value.key_offset(), "misplaced-key",
                value.key() == "inherits" ? "only a prototype can inherit; a scene can instance one"
                                          : "only a scene can have an environment");
  value.MakeNull();
}

void Environment(JsonValue value, Problems& problems) {
  CheckObject(value, {{"luminance", Triple}, {"extras", FreeForm}}, problems);
}

void CheckRoot(DocumentKind kind, JsonValue root, Problems& problems) {
  if (kind == DocumentKind::kData) return FreeForm(root, problems);
  if (const JsonValue version = root.Find("version"); IsNewer(version)) {
    problems.Fail(
        version.offset(), "newer-version",
        Cat("this contentd knows only version ", kDocumentVersion, " of the file; upgrade it"));
    root.MakeNull();
  } else if (kind == DocumentKind::kTexture) {
    TextureRoot(root, problems);
  } else if (kind == DocumentKind::kSprites) {
    SpritesRoot(root, problems);
  } else if (kind == DocumentKind::kMaterial) {
    const auto alpha_mode = [](JsonValue word, Problems& found) {
      OneOf(word, {"opaque", "mask", "blend"}, found);
    };
    CheckObject(root,
                {{"$schema", Text},
                 {"version", Version},
                 {"guid", OwnGuid},
                 {"shader", Shader},
                 {"parent", Reference},
                 {"alpha_mode", alpha_mode},
                 {"alpha_cutoff", Amount},
                 {"double_sided", Flag},
                 {"parameters", Named<Parameter>},
                 {"textures", Named<TextureFields>},
                 {"extras", FreeForm}},
                problems);
  } else {
    const bool is_scene = kind == DocumentKind::kScene;
    CheckObject(root,
                {{"$schema", Text},
                 {"version", Version},
                 {"guid", OwnGuid},
                 {"environment", is_scene ? Environment : Misplaced},
                 {"inherits", is_scene ? Misplaced : Reference},
                 {"nodes", Nodes}},
                problems);
  }
}

void CheckKeysAndStrings(JsonValue value, Problems& problems) {
  if (!IsUtf8(value.string()) || !IsUtf8(value.key()))
    problems.Fail(value.offset(), "invalid-value", "the text is not UTF-8; save the file as UTF-8");
  constexpr size_t kMostRepeats = 1000;
  for (const JsonValue member : value.RepeatedMembers(kMostRepeats))
    problems.Fail(member.key_offset(), "repeated-key",
                  Cat("the key ", member.key(), " is repeated; keep one"));
  for (const JsonValue item : value) CheckKeysAndStrings(item, problems);
}

}  // namespace
}  // namespace checks

AuthoredDocument::AuthoredDocument(DocumentKind kind, std::string_view bytes)
    : text_(DecodeText(bytes, decoded_)) {
  absl::StatusOr<std::unique_ptr<JsonDocument>> json = JsonDocument::Parse(text_);
  if (!json.ok()) {
    unreadable_ = {ToDiagnostic(json.status())};
    return;
  }
  json_ = *std::move(json);
  problems_ = Problems(json_.get());
  checks::CheckKeysAndStrings(root(), problems_);
  checks::CheckRoot(kind, root(), problems_);
}

JsonValue Given(JsonValue object, std::string_view key) {
  const JsonValue member = object.Find(key);
  return member.Is(Json::Kind::kNull) ? JsonValue() : member;
}

double LengthOf(JsonValue vector) {
  double squares = 0;
  for (const JsonValue item : vector) squares += item.number() * item.number();
  return std::sqrt(squares);
}

}  // namespace content
