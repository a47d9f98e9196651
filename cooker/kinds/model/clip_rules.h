// Reads the entries of the setting clips.

#ifndef CONTENT_COOKER_KINDS_MODEL_CLIP_RULES_H_
#define CONTENT_COOKER_KINDS_MODEL_CLIP_RULES_H_

#include <vector>

#include "cooker/contract/settings.h"
#include "cooker/importers/importer.h"

namespace content {

Setting ClipsRow();
std::vector<ClipRule> ReadClipRules(const Settings& settings);

}  // namespace content

#endif  // CONTENT_COOKER_KINDS_MODEL_CLIP_RULES_H_
