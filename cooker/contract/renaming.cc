#include "cooker/contract/renaming.h"

#include <algorithm>

#include "base/text.h"

namespace content {

std::optional<std::string> RenameInJson(
    std::string_view bytes, const std::function<std::vector<JsonValue>(JsonValue root)>& find,
    const Renaming& renaming) {
  std::string storage;
  const std::string_view text = DecodeText(bytes, storage);
  const auto document = JsonDocument::Parse(text);
  if (!document.ok()) return std::nullopt;
  std::vector<JsonValue> found = find((*document)->root());
  std::erase_if(found, [](JsonValue value) { return !value.Is(Json::Kind::kString); });
  std::sort(found.begin(), found.end(),
            [](JsonValue a, JsonValue b) { return a.offset() < b.offset(); });
  std::string rewritten;
  size_t copied = 0;
  for (const JsonValue reference : found) {
    const std::optional<std::string> path =
        reference.offset() < copied ? std::nullopt : renaming(ToNfc(reference.string()));
    if (!path) continue;
    rewritten += Cat(text.substr(copied, reference.offset() - copied), QuoteJson(*path));
    copied = reference.end_offset();
  }
  return copied == 0 ? std::string(bytes)
                     : EncodeTextLike(Cat(rewritten, text.substr(copied)), bytes);
}

}  // namespace content
