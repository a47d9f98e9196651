// The settings of every kind that makes textures.

#ifndef CONTENT_COOKER_KINDS_IMAGE_TEXTURE_SETTINGS_H_
#define CONTENT_COOKER_KINDS_IMAGE_TEXTURE_SETTINGS_H_

#include <string_view>
#include <vector>

#include "cooker/contract/settings.h"
#include "cooker/importers/importer.h"

namespace content {

std::vector<Setting> TextureSettingRows();

// Those of the job that makes one texture. `alpha_threshold` is what its materials have.
Settings TextureJobSettings(Settings settings, TextureUsage usage, uint8_t alpha_threshold);
// In the job.
TextureSettings ReadTextureSettings(const Settings& settings);

// What the name of a source with those settings suggests.
TextureUsage UsageByName(std::string_view path, const Settings& settings);
Settings WithConventionOfName(std::string_view path, Settings settings);

// Whether they ask for a block format by its name, and so accept what it loses.
bool NamesBlockFormat(const Settings& settings);

}  // namespace content

#endif  // CONTENT_COOKER_KINDS_IMAGE_TEXTURE_SETTINGS_H_
