#include "cooker/scene/document.h"

#include <algorithm>
#include <charconv>
#include <cmath>
#include <initializer_list>
#include <limits>
#include <set>
#include <vector>

#include "base/text.h"
#include "format/identifiers.h"

namespace content {
namespace {

using Kind = Json::Kind;
using Check = void (*)(Json& value, Problems& problems);

struct Field {
  std::string_view key;
  Check check;
};

// Returns whether it is `right`. If not, the value becomes null.
bool Expect(bool right, Json& value, std::string_view wanted, Problems& problems) {
  if (right) return true;
  problems.Fail(value.begin, "invalid-value",
                Cat(value.key.empty() ? "this" : value.key, " must be ", wanted));
  value.kind = Kind::kNull;
  value.items.clear();
  return false;
}

void CheckObject(Json& object, std::initializer_list<Field> fields, Problems& problems) {
  if (!Expect(object.Is(Kind::kObject), object, "an object", problems)) return;
  for (Json& member : object.items) {
    const auto* field = std::find_if(fields.begin(), fields.end(),
                                     [&](const Field& known) { return known.key == member.key; });
    if (field != fields.end()) {
      if (!member.Is(Kind::kNull)) field->check(member, problems);
      continue;
    }
    std::vector<std::string> keys;
    for (const Field& known : fields) keys.emplace_back(known.key);
    const std::string hint = DidYouMean(member.key, keys);
    problems.Fail(member.key_begin, "unknown-key",
                  Cat("unknown key ", member.key,
                      hint.empty() ? "; the keys here are " + Join(keys, ", ") : hint));
    member.kind = Kind::kNull;
  }
}

bool IsFloat(const Json& value) {
  return value.Is(Kind::kNumber) && std::abs(value.number) <= std::numeric_limits<float>::max();
}

bool IsFloats(const Json& value, size_t least, size_t most) {
  return value.Is(Kind::kArray) && value.items.size() >= least && value.items.size() <= most &&
         std::all_of(value.items.begin(), value.items.end(), IsFloat);
}

void Anything(Json& /*value*/, Problems& /*problems*/) {}
void Text(Json& value, Problems& problems) {
  Expect(value.Is(Kind::kString), value, "a string", problems);
}
void Flag(Json& value, Problems& problems) {
  Expect(value.Is(Kind::kBool), value, "true or false", problems);
}
void Number(Json& value, Problems& problems) {
  Expect(IsFloat(value), value, "a number", problems);
}
void Amount(Json& value, Problems& problems) {
  Expect(IsFloat(value) && value.number >= 0, value, "a number that is not negative", problems);
}
void Pair(Json& value, Problems& problems) {
  Expect(IsFloats(value, 2, 2), value, "a list of 2 numbers", problems);
}
void Triple(Json& value, Problems& problems) {
  Expect(IsFloats(value, 3, 3), value, "a list of 3 numbers", problems);
}

void Angle(Json& value, Problems& problems) {
  Expect(IsFloat(value) && value.number >= 0 && value.number <= 3.1416, value,
         "an angle in radians, from 0 to pi", problems);
}

void OneOf(Json& value, const std::vector<std::string>& words, Problems& problems) {
  Expect(std::count(words.begin(), words.end(), value.string) > 0, value,
         Cat("one of \"", Join(words, "\", \""), "\"", DidYouMean(value.string, words)), problems);
}

void OwnGuid(Json& value, Problems& problems) {
  Expect(value.Is(Kind::kString) && Guid::Parse(value.string), value,
         "a string of 16 hex digits, not all zero", problems);
}

void Reference(Json& value, Problems& problems) {
  Expect(value.Is(Kind::kString) && (value.string.starts_with('/') || Guid::Parse(value.string)),
         value, "a GUID of 16 hex digits, or a virtual path such as /Content/props/Crate.model",
         problems);
}

// A game's own JSON, in which only references mean anything to us.
void FreeForm(Json& value, Problems& problems) {
  if (value.Find("$ref") == nullptr) {
    for (Json& item : value.items) FreeForm(item, problems);
    return;
  }
  for (Json& member : value.items) {
    if (member.Is(Kind::kNull)) continue;
    (member.key == "$ref" ? Reference : member.key == "weak" ? Flag : FreeForm)(member, problems);
  }
}

void Rotation(Json& value, Problems& problems) {
  if (!Expect(IsFloats(value, 4, 4), value, "a quaternion: a list of 4 numbers, XYZW", problems))
    return;
  double length = 0;
  for (const Json& item : value.items) length += item.number * item.number;
  length = std::sqrt(length);
  if (length == 0) {
    value.kind = Kind::kNull;
    return problems.Fail(value.begin, "zero-quaternion",
                         "a rotation cannot be all zero; no rotation is [0, 0, 0, 1]");
  }
  if (std::abs(length - 1) > 1e-3)
    problems.Warn(value.begin, "unnormalised-quaternion",
                  Cat("the rotation has the length ", length, ", and is normalised"));
  for (Json& item : value.items) item.number /= length;
}

void Respell(std::string& word, uint32_t at, std::string_view wrong, std::string_view right,
             Problems& problems) {
  if (word != wrong) return;
  problems.Warn(at, "misspelling", Cat(wrong, " is taken to mean ", right));
  word = right;
}

void CameraFields(Json& value, Problems& problems) {
  const auto projection = [](Json& word, Problems& found) {
    Respell(word.string, word.begin, "pespective", "perspective", found);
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

void LightFields(Json& value, Problems& problems) {
  if (value.Find("intensity") == nullptr) {
    for (Json& member : value.items)
      Respell(member.key, member.key_begin, "intencity", "intensity", problems);
  }
  if (value.key == "directional_light") {
    CheckObject(value, {{"color", Triple}, {"intensity", Amount}}, problems);
  } else if (value.key == "point_light") {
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

void MeshFields(Json& value, Problems& problems) {
  const auto materials = [](Json& list, Problems& found) {
    if (!list.Is(Kind::kArray)) return Reference(list, found);
    for (Json& item : list.items) {
      if (!item.Is(Kind::kNull)) Reference(item, found);
    }
  };
  CheckObject(value, {{"asset", Reference}, {"casts_shadows", Flag}, {"materials", materials}},
              problems);
}

void NodeFields(Json& node, Problems& problems) {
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
  const Json* first = nullptr;
  for (const Json& member : node.items) {
    if (member.Is(Kind::kNull) ||
        std::count(std::begin(kComponents), std::end(kComponents), member.key) == 0)
      continue;
    if (first != nullptr && first->key != member.key)
      problems.Fail(member.key_begin, "several-components",
                    Cat("the node has both ", first->key, " and ", member.key,
                        "; give one of them to a child"));
    first = &member;
  }
}

void Nodes(Json& list, Problems& problems) {
  if (!Expect(list.Is(Kind::kArray), list, "a list of nodes", problems)) return;
  for (Json& node : list.items) NodeFields(node, problems);
}

void TypedValue(const std::string& type, Json& value, Problems& problems) {
  constexpr double kExactInFloat = 1 << 24;
  if (type == "float") return Number(value, problems);
  if (type == "bool") return Flag(value, problems);
  if (type == "string") return Text(value, problems);
  if (type == "int") {
    Expect(IsFloat(value) && value.number == std::floor(value.number) &&
               std::abs(value.number) <= kExactInFloat,
           value, "a whole number of at most 16777216", problems);
    return;
  }
  const size_t count = type == "mat4" ? 16 : type == "mat3" ? 9 : type.back() - '0';
  Expect(IsFloats(value, count, count), value, Cat("a list of ", count, " numbers"), problems);
}

void Parameter(Json& value, Problems& problems) {
  if (value.Find("$ref") != nullptr)
    return CheckObject(value, {{"$ref", Reference}, {"weak", Flag}}, problems);
  if (!value.Is(Kind::kObject)) {
    Expect(IsFloat(value) || IsFloats(value, 1, 16) || value.Is(Kind::kBool) ||
               value.Is(Kind::kString),
           value, "a number, a list of up to 16 numbers, true or false, a string, or an object",
           problems);
    return;
  }
  if (!Expect(Given(value, "type") != nullptr && Given(value, "value") != nullptr, value,
              "an object with a type and a value, or with a $ref", problems))
    return;
  const auto type = [](Json& word, Problems& found) {
    OneOf(word, {"float", "int", "bool", "string", "vec2", "vec3", "vec4", "mat3", "mat4"}, found);
  };
  CheckObject(value, {{"type", type}, {"value", Anything}}, problems);
  for (Json& member : value.items) {
    if (member.key == "value" && Given(value, "type") != nullptr)
      TypedValue(value.Find("type")->string, member, problems);
  }
  if (Given(value, "type") == nullptr || Given(value, "value") == nullptr) value.kind = Kind::kNull;
}

void TextureFields(Json& value, Problems& problems) {
  if (!value.Is(Kind::kObject)) return Reference(value, problems);
  const auto usage = [](Json& word, Problems& found) {
    OneOf(word, {"color", "normal", "linear"}, found);
  };
  const auto wrap = [](Json& word, Problems& found) {
    OneOf(word, {"repeat", "clamp", "mirror"}, found);
  };
  const auto filter = [](Json& word, Problems& found) {
    OneOf(word, {"linear", "nearest"}, found);
  };
  const auto uv_set = [](Json& set, Problems& found) {
    Expect(
        IsFloat(set) && set.number >= 0 && set.number <= 7 && set.number == std::floor(set.number),
        set, "a whole number from 0 to 7", found);
  };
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
void Named(Json& object, Problems& problems) {
  if (!Expect(object.Is(Kind::kObject), object, "an object", problems)) return;
  for (Json& member : object.items) {
    if (!member.Is(Kind::kNull)) kEach(member, problems);
  }
}

// Whether a later contentd wrote it.
bool IsNewer(const Json& version) {
  if (version.Is(Kind::kNumber)) return version.number > 1;
  const std::vector<std::string_view> numbers = Split(version.string, '.');
  std::pair<uint64_t, uint64_t> parsed;
  std::from_chars(numbers[0].begin(), numbers[0].end(), parsed.first);
  if (numbers.size() > 1) std::from_chars(numbers[1].begin(), numbers[1].end(), parsed.second);
  return parsed > std::pair<uint64_t, uint64_t>(0, 1);
}

void Version(Json& value, Problems& problems) {
  Expect(value.string.starts_with("0.") || value.number == 1 || value.number == 0.1, value,
         Cat("\"", kDocumentVersion, "\""), problems);
}

void Misplaced(Json& value, Problems& problems) {
  problems.Fail(value.key_begin, "misplaced-key",
                value.key == "inherits" ? "only a prototype can inherit; a scene can instance one"
                                        : "only a scene can have an environment");
  value.kind = Kind::kNull;
}

void Environment(Json& value, Problems& problems) {
  CheckObject(value, {{"luminance", Triple}, {"extras", FreeForm}}, problems);
}

void CheckRoot(DocumentKind kind, Json& root, Problems& problems) {
  if (kind == DocumentKind::kData) return FreeForm(root, problems);
  if (const Json* version = root.Find("version"); version != nullptr && IsNewer(*version)) {
    problems.Fail(
        version->begin, "newer-version",
        Cat("this contentd knows only version ", kDocumentVersion, " of the file; upgrade it"));
    root = {};
  } else if (kind == DocumentKind::kMaterial) {
    const auto alpha_mode = [](Json& word, Problems& found) {
      OneOf(word, {"opaque", "mask", "blend"}, found);
    };
    CheckObject(root,
                {{"$schema", Text},
                 {"version", Version},
                 {"guid", OwnGuid},
                 {"shader", Text},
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

void CheckKeysAndStrings(const Json& value, Problems& problems) {
  if (!IsUtf8(value.string) || !IsUtf8(value.key))
    problems.Fail(value.begin, "invalid-value", "the text is not UTF-8; save the file as UTF-8");
  std::set<std::string_view> keys;
  for (const Json& item : value.items) {
    if (value.Is(Kind::kObject) && !keys.insert(item.key).second)
      problems.Fail(item.key_begin, "repeated-key",
                    Cat("the key ", item.key, " is repeated; keep one"));
    CheckKeysAndStrings(item, problems);
  }
}

}  // namespace

AuthoredDocument ReadDocument(DocumentKind kind, std::string_view bytes) {
  AuthoredDocument document{.text = DecodeText(bytes)};
  absl::StatusOr<Json> root = ParseJson(document.text);
  if (!root.ok()) {
    document.unreadable = {ToDiagnostic(root.status())};
    return document;
  }
  document.root = *std::move(root);
  CheckKeysAndStrings(document.root, document.problems);
  CheckRoot(kind, document.root, document.problems);
  return document;
}

const Json* Given(const Json& object, std::string_view key) {
  const Json* member = object.Find(key);
  return member == nullptr || member->Is(Kind::kNull) ? nullptr : member;
}

float NumberOr(const Json& object, std::string_view key, float fallback) {
  const Json* member = Given(object, key);
  return member == nullptr ? fallback : static_cast<float>(member->number);
}

}  // namespace content
