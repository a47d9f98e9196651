// An input is a GLB, or JSON that may be followed by a zero byte and the file that its URIs name.

#include <cstdint>
#include <cstdio>
#include <optional>
#include <string>
#include <string_view>

#include "base/status.h"
#include "cooker/importers/gltf/gltf_importer.h"
#include "cooker/importers/testing/imported.h"

// NOLINTNEXTLINE(readability-identifier-naming): libFuzzer's name.
extern "C" int LLVMFuzzerTestOneInput(const uint8_t* data, size_t size) {
  const std::string_view input(reinterpret_cast<const char*>(data), size);
  const size_t split = input.starts_with('{') ? input.find('\0') : std::string_view::npos;
  const content::ImportRequest request{
      .source = input.substr(0, split),
      .read_input = [&](const std::string&) -> std::optional<std::string> {
        if (split == std::string_view::npos) return std::nullopt;
        return std::string(input.substr(split + 1));
      }};
  // The size picks the settings, so that every byte is left to the file.
  content::ModelSettings settings;
  if (size % 2 == 1)
    settings = {.scale = 100, .up_axis = content::UpAxis::kZ, .drop_degenerate = true};
  if (size % 5 == 1) settings.skip_nodes = {"*1"};
  if (size % 3 == 1)
    settings.skip = {std::string(content::kSkippable[size / 3 % std::size(content::kSkippable)])};

  const auto result = content::ImportGltf(request, settings);
  if (content::IsContentError(result.status())) return 0;
  const std::string outcome = content::Outcome(result);
  if (outcome != "ok") std::fprintf(stderr, "%s\n", outcome.c_str());
  CHECK(outcome == "ok");
  return 0;
}
