// Metas, and content.toml with its globs.

#include <cstdint>
#include <optional>
#include <string>
#include <string_view>

#include "base/status.h"
#include "base/text.h"
#include "cooker/identity/meta.h"
#include "cooker/kinds/all_kinds.h"
#include "cooker/project/config.h"
#include "cooker/project/glob.h"

namespace content {
namespace {

void ReadMeta(std::string_view bytes) {
  Diagnostics diagnostics;
  const std::optional<Meta> meta = ParseMeta(bytes, "a.meta", AllKinds(), diagnostics);
  CHECK(meta.has_value() != HasErrors(diagnostics));
  if (!meta) return;
  CHECK(AllKinds().settings().Check(meta->settings).ok());
  const Identity other{.guid = Guid{1}, .parts = {{"A.mesh", Guid{2}}}};
  for (const Identity& identity : {meta->identity, other}) {
    const auto again = ParseMeta(WriteMeta(identity, bytes), "a.meta", AllKinds(), diagnostics);
    CHECK(again && again->settings == meta->settings);
    // A name that is not UTF-8 is no part's, and is written with escapes.
    CHECK(again->identity == identity || !IsUtf8(DecodeText(bytes)));
  }
}

void ReadConfig(std::string_view bytes) {
  Diagnostics diagnostics;
  const std::optional<Config> config = ParseConfig(bytes, AllKinds(), diagnostics);
  CHECK(config.has_value() != HasErrors(diagnostics));
  if (!config) return;
  constexpr std::string_view kPath = "props/old/aaaaaaaaaaaaaaaaaaaaaaaaaaaaaaaa.glb";
  MatchesGlobs(config->exclude, kPath);
  for (const Rule& rule : config->rules) MatchesGlobs(rule.match, kPath);
}

}  // namespace

extern "C" int LLVMFuzzerTestOneInput(const uint8_t* data, size_t size) {
  const std::string_view bytes(reinterpret_cast<const char*>(data), size);
  ReadMeta(bytes);
  ReadConfig(bytes);
  return 0;
}

}  // namespace content
