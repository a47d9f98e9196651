// What the browser says of an asset, from its cooked bytes.

#ifndef CONTENT_SERVER_WEB_ASSET_FACTS_H_
#define CONTENT_SERVER_WEB_ASSET_FACTS_H_

#include <array>
#include <optional>
#include <string>
#include <vector>

#include "base/hash.h"
#include "container/container.h"
#include "format/sprites.h"

namespace content {

struct AssetFacts {
  uint64_t size = 0;        // Of its descriptor and its payloads.
  uint64_t total_size = 0;  // With all that it needs; shared payloads count once.
  Hash128 version;          // Changes when it, or anything that it needs, does.
  std::vector<std::array<std::string, 2>> lines;  // Each a label and a value.
  size_t lods = 0;                                // The most that any of its meshes has.
  std::vector<std::array<uint32_t, 2>> mips;
  uint32_t layers = 1;
  bool is_cube = false;
  bool is_hdr = false;
  std::optional<SpriteAtlas> atlas;
  std::string text;  // The start of it, if it is text. JSON is indented.
  bool is_text_cut = false;
};

absl::StatusOr<AssetFacts> FindFacts(const Container& container, const AssetInfo& asset);

}  // namespace content

#endif  // CONTENT_SERVER_WEB_ASSET_FACTS_H_
