// What a link can depend on besides files. Whoever changes what a topic stands for has those who
// mentioned it linked again. That is why a cook is never stale.

#ifndef CONTENT_COOKER_LINK_TOPICS_H_
#define CONTENT_COOKER_LINK_TOPICS_H_

#include <string>
#include <string_view>

#include "format/identifiers.h"

namespace content {

// A source at this path, its importer and usage, whether it fails, and what it exports.
std::string SourceTopic(std::string_view path);
// Who uses the image at this path and how, and which of them fail.
std::string UsersTopic(std::string_view path);
// Any source with the file name of this path, in any letter case.
std::string FileNameTopic(std::string_view path);
// Which source has this virtual path.
std::string NameTopic(std::string_view name);
// Which source or asset has this GUID.
std::string GuidTopic(Guid guid);

// Whether the root has the asset, with its type and GUID, and whether it is stale.
std::string AssetTopic(const AssetKey& key);
// The asset's bytes.
std::string ContentTopic(const AssetKey& key);
// What is loaded with the asset.
std::string NeedsTopic(const AssetKey& key);

// Any file in the source folders.
inline constexpr char kAnyFileTopic[] = "any file";

}  // namespace content

#endif  // CONTENT_COOKER_LINK_TOPICS_H_
