// The text of a `.meta` file.

#ifndef CONTENT_COOKER_IDENTITY_META_H_
#define CONTENT_COOKER_IDENTITY_META_H_

#include <optional>
#include <string>
#include <string_view>

#include "base/diagnostic.h"
#include "cooker/contract/kind.h"
#include "index/source_table.h"

namespace content {

inline constexpr char kGoneKey[] = "gone";

struct Meta {
  Identity identity;
  SettingValues settings;
  std::string settings_text;  // As they are written; empty if there are none.
};

// Adds all that is wrong to `diagnostics`, under the name `path`, and gives nothing if any of that
// is an error. Every key is optional. Settings are checked only with a `source`, whose rule may
// declare some.
std::optional<Meta> ParseMeta(std::string_view bytes, const std::string& path,
                              const KindTable& kinds, Diagnostics& diagnostics,
                              const SourceKind* source = nullptr);

// `previous`, a meta that parses or "" for a new one, with the identity set. Settings, unknown
// keys, comments and line ends stay as they are. A new one gets `settings`, which is JSON.
std::string WriteMeta(const Identity& identity, std::string_view previous,
                      std::string_view settings = "");

}  // namespace content

#endif  // CONTENT_COOKER_IDENTITY_META_H_
