// What a link can depend on besides files. Whoever changes what a topic stands for has those who
// looked it up linked again. That is why a cook is never stale.

#ifndef CONTENT_COOKER_LINK_TOPICS_H_
#define CONTENT_COOKER_LINK_TOPICS_H_

#include <cstdint>
#include <string_view>

#include "cooker/contract/command_settings.h"
#include "format/identifiers.h"

namespace content {

// A hash, which the catalog stores. A collision costs one needless link.
using Topic = uint64_t;

// A source at this path, its kind and shared settings, whether it fails, and what it exports.
Topic SourceTopic(std::string_view path);
// Who uses the image at this path and how, and which of them fail.
Topic UsersTopic(std::string_view path);
// Any source with the file name of this path, in any letter case.
Topic FileNameTopic(std::string_view path);
// Which source has this virtual path.
Topic NameTopic(std::string_view name);
// Which sources have virtual paths anywhere below this folder.
Topic FolderTopic(std::string_view folder);
// Which source or asset has this GUID.
Topic GuidTopic(Guid guid);

// Whether the root has the asset, with its type, GUID and exports, and whether it is stale.
Topic AssetTopic(const AssetKey& key);
// The asset's bytes.
Topic ContentTopic(const AssetKey& key);
// What is loaded with the asset.
Topic NeedsTopic(const AssetKey& key);

// Nothing changes this one. A link records it to say that this entry of a setting named something.
Topic SettingUsedTopic(std::string_view setting, std::string_view entry);

// A link that needs a kind's tool records the first, and the second with what it found.
Topic ToolTopic(std::string_view tool);
Topic ToolTopic(std::string_view tool, const FoundCommand& found);
// Nothing changes this one either. It says that a glob of content.toml matched a command's output.
Topic GlobUsedTopic(std::string_view glob);

// Any file in the source folders.
Topic AnyFileTopic();

}  // namespace content

#endif  // CONTENT_COOKER_LINK_TOPICS_H_
