#include "cooker/scene/value_checks.h"

#include <algorithm>
#include <cmath>
#include <limits>

#include "base/text.h"
#include "cooker/scene/document.h"
#include "format/identifiers.h"

namespace content::checks {

bool Expect(bool right, JsonValue value, std::string_view wanted, Problems& problems) {
  if (right) return true;
  problems.Fail(value.offset(), "invalid-value",
                Cat(value.key().empty() ? "this" : value.key(), " must be ", wanted));
  value.MakeNull();
  return false;
}

void CheckObject(JsonValue object, std::initializer_list<KnownKey> fields, Problems& problems) {
  if (!Expect(object.Is(Json::Kind::kObject), object, "an object", problems)) return;
  for (const JsonValue member : object) {
    const auto* field = std::find_if(fields.begin(), fields.end(), [&](const KnownKey& known) {
      return member.HasKey(known.key);
    });
    if (field != fields.end()) {
      if (!member.Is(Json::Kind::kNull)) field->check(member, problems);
      continue;
    }
    std::vector<std::string> keys;
    for (const KnownKey& known : fields) keys.emplace_back(known.key);
    const std::string hint = DidYouMean(member.key(), keys);
    problems.Fail(member.key_offset(), "unknown-key",
                  Cat("unknown key ", member.key(),
                      hint.empty() ? "; the keys here are " + Join(keys, ", ") : hint));
    member.MakeNull();
  }
}

bool IsFloat(JsonValue value) {
  return value.Is(Json::Kind::kNumber) &&
         std::abs(value.number()) <= std::numeric_limits<float>::max();
}

bool IsFloats(JsonValue value, size_t least, size_t most) {
  size_t count = 0;
  for (const JsonValue item : value) {
    if (!IsFloat(item) || ++count > most) return false;
  }
  return value.Is(Json::Kind::kArray) && count >= least;
}

void Anything(JsonValue /*value*/, Problems& /*problems*/) {}
void Text(JsonValue value, Problems& problems) {
  Expect(value.Is(Json::Kind::kString), value, "a string", problems);
}
void Flag(JsonValue value, Problems& problems) {
  Expect(value.Is(Json::Kind::kBool), value, "true or false", problems);
}
void Number(JsonValue value, Problems& problems) {
  Expect(IsFloat(value), value, "a number", problems);
}
void Pair(JsonValue value, Problems& problems) {
  Expect(IsFloats(value, 2, 2), value, "a list of 2 numbers", problems);
}
void OneOf(JsonValue value, const std::vector<std::string>& words, Problems& problems) {
  if (std::count(words.begin(), words.end(), value.string()) == 0)
    Expect(false, value,
           Cat("one of \"", Join(words, "\", \""), "\"", DidYouMean(value.string(), words)),
           problems);
}

void OwnGuid(JsonValue value, Problems& problems) {
  Expect(value.Is(Json::Kind::kString) && Guid::Parse(value.string()), value,
         "a string of 16 hex digits, not all zero", problems);
}

void Reference(JsonValue value, Problems& problems) {
  Expect(value.Is(Json::Kind::kString) &&
             (value.string().starts_with('/') || Guid::Parse(value.string())),
         value, "a GUID of 16 hex digits, or a virtual path such as /Content/props/Crate.model",
         problems);
}

void Version(JsonValue value, Problems& problems) {
  Expect(value.string().starts_with("0.") || value.number() == 1 || value.number() == 0.1, value,
         Cat("\"", kDocumentVersion, "\""), problems);
}

void Whole(JsonValue value, double least, double most, Problems& problems) {
  Expect(IsFloat(value) && value.number() >= least && value.number() <= most &&
             value.number() == std::floor(value.number()),
         value, Cat("a whole number from ", least, " to ", most), problems);
}

}  // namespace content::checks
