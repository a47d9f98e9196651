// Checks of the values in authored files. One that fails is reported, and becomes null.

#ifndef CONTENT_COOKER_SCENE_VALUE_CHECKS_H_
#define CONTENT_COOKER_SCENE_VALUE_CHECKS_H_

#include <initializer_list>
#include <string>
#include <string_view>
#include <vector>

#include "base/json_document.h"
#include "cooker/scene/problems.h"

namespace content::checks {

using Check = void (*)(JsonValue value, Problems& problems);

struct KnownKey {
  std::string_view key;
  Check check;
};

// Returns whether it is `right`.
bool Expect(bool right, JsonValue value, std::string_view wanted, Problems& problems);
void CheckObject(JsonValue object, std::initializer_list<KnownKey> fields, Problems& problems);
void OneOf(JsonValue value, const std::vector<std::string>& words, Problems& problems);
void Whole(JsonValue value, double least, double most, Problems& problems);

bool IsFloat(JsonValue value);
bool IsFloats(JsonValue value, size_t least, size_t most);

void Anything(JsonValue value, Problems& problems);
void Text(JsonValue value, Problems& problems);
void Flag(JsonValue value, Problems& problems);
void Number(JsonValue value, Problems& problems);
void Pair(JsonValue value, Problems& problems);
void OwnGuid(JsonValue value, Problems& problems);
void Reference(JsonValue value, Problems& problems);
void Version(JsonValue value, Problems& problems);

}  // namespace content::checks

#endif  // CONTENT_COOKER_SCENE_VALUE_CHECKS_H_
