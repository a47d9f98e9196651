// A source's settings, as rules in content.toml and then its meta give them.

#ifndef CONTENT_COOKER_PROJECT_SETTINGS_H_
#define CONTENT_COOKER_PROJECT_SETTINGS_H_

#include <optional>
#include <string>
#include <vector>

#include <map>
#include "absl/status/status.h"
#include "base/json.h"
#include "cooker/importers/importer.h"

namespace content {

// What one rule or meta sets.
struct Settings {
  std::optional<double> scale;
  std::optional<TextureUsage> usage;
  std::optional<bool> mips;
  std::optional<uint32_t> max_size;
  std::optional<bool> directx_normals;
  std::optional<Compression> compression;
  std::optional<Quality> quality;
  std::optional<uint32_t> astc_block;
  std::optional<double> alpha_cutoff;
  std::optional<uint32_t> lods;
  std::optional<bool> meshlets;
  std::optional<bool> quantise;
  std::optional<UpAxis> up_axis;
  std::optional<bool> drop_degenerate;
  std::optional<std::vector<std::string>> skip;
  std::optional<std::vector<std::string>> skip_nodes;
  // References to authored materials, by the name of the imported one that each takes the place of.
  std::map<std::string, std::string> materials;

  // Only a rule can give these.
  std::vector<std::string> command;
  std::string extension;  // Added to the name of what the command makes.

  // Takes whatever `later` sets.
  void Override(const Settings& later);

  // Sets the one that `value.key` names. NotFound for an unknown key, InvalidArgument for a bad
  // value.
  absl::Status Set(const Json& value);

  ImportSettings ForModel() const;
  // `alpha_threshold` is what its materials have.
  ImportSettings ForTexture(TextureUsage as, uint8_t alpha_threshold) const;

  // The name and the value of each that is set, for people.
  std::vector<std::array<std::string, 2>> List() const;

  std::vector<char> Pack() const;
  static Settings Unpack(const std::vector<char>& packed);

  void Fields(auto& f) {
    f(scale, usage, mips, max_size, directx_normals, compression, quality, astc_block, alpha_cutoff,
      lods, meshlets, quantise, up_axis, drop_degenerate, skip, skip_nodes, materials, command,
      extension);
  }
};

}  // namespace content

#endif  // CONTENT_COOKER_PROJECT_SETTINGS_H_
