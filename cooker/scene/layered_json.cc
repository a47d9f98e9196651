#include "cooker/scene/layered_json.h"

#include <map>
#include <vector>

#include "base/text.h"

namespace content {

LayeredJson LayeredJson::Under(JsonValue own) const {
  if (!own || (own.Is(Json::Kind::kNull) && !top_.Is(Json::Kind::kNull))) return *this;
  LayeredJson merged(own);
  if (own.Is(Json::Kind::kObject) && top_.Is(Json::Kind::kObject))
    merged.below_ = std::make_shared<const LayeredJson>(*this);
  return merged;
}

LayeredJson LayeredJson::Find(std::string_view key) const {
  return below_ == nullptr ? top_.Find(key) : below_->Find(key).Under(top_.Find(key));
}

LayeredJson LayeredJson::Given(std::string_view key) const {
  LayeredJson member = Find(key);
  return member.top_.Is(Json::Kind::kNull) ? LayeredJson() : member;
}

float LayeredJson::NumberOr(std::string_view key, float fallback) const {
  const LayeredJson member = Given(key);
  return member ? static_cast<float>(member.top_.number()) : fallback;
}

void LayeredJson::ForEachItem(const std::function<void(const LayeredJson& item)>& visit) const {
  if (below_ == nullptr) {
    for (const JsonValue item : top_) visit(item);
    return;
  }
  std::map<std::string, JsonValue> added;
  for (const JsonValue member : top_) added.emplace(member.key(), member);
  below_->ForEachItem([&](const LayeredJson& inherited) {
    const auto own = added.extract(inherited.top_.key());
    visit(own ? inherited.Under(own.mapped()) : inherited);
  });
  for (const JsonValue member : top_) {
    if (added.contains(member.key())) visit(member);
  }
}

void LayeredJson::Override(JsonValue own, Problems& problems) {
  if (own.Is(Json::Kind::kNull) && !top_.Is(Json::Kind::kNull))
    problems.Fail(
        own.offset(), "removed-field",
        Cat(own.key(), " is inherited, and cannot be removed; give it a value, or leave it out"));
  if (own.Is(Json::Kind::kObject) && top_.Is(Json::Kind::kObject)) {
    std::map<std::string, JsonValue> members;
    for (const JsonValue member : own) members.emplace(member.key(), member);
    ForEachItem([&](LayeredJson inherited) {
      if (const auto found = members.find(inherited.top_.key()); found != members.end())
        inherited.Override(found->second, problems);
    });
  }
  *this = Under(own);
}

}  // namespace content
