// A value of one file, laid over those that it inherits. Objects merge by key, and anything else is
// replaced. Nothing is copied, so the documents must outlive it.

#ifndef CONTENT_COOKER_SCENE_LAYERED_JSON_H_
#define CONTENT_COOKER_SCENE_LAYERED_JSON_H_

#include <functional>
#include <memory>
#include <string>
#include <string_view>

#include "base/json_document.h"
#include "cooker/scene/problems.h"

namespace content {

class LayeredJson {
 public:
  // NOLINTNEXTLINE(google-explicit-constructor): one layer is just its value.
  LayeredJson(JsonValue value = {}) : top_(value) {}

  // It has the kind and the position, and all of the value unless that is an object.
  JsonValue top() const { return top_; }
  explicit operator bool() const { return static_cast<bool>(top_); }

  LayeredJson Find(std::string_view key) const;
  // The same, unless the member is null.
  LayeredJson Given(std::string_view key) const;
  float NumberOr(std::string_view key, float fallback) const;

  // Elements, or members with the inherited ones first.
  void ForEachItem(const std::function<void(const LayeredJson& item)>& visit) const;

  // Null cannot remove what is inherited, and is reported.
  void Override(JsonValue own, Problems& problems);

 private:
  LayeredJson Under(JsonValue own) const;

  JsonValue top_;
  std::shared_ptr<const LayeredJson> below_;  // Only where both are objects.
};

}  // namespace content

#endif  // CONTENT_COOKER_SCENE_LAYERED_JSON_H_
