#include "cooker/link/topics.h"

#include "base/path.h"
#include "base/text.h"

namespace content {

std::string SourceTopic(std::string_view path) { return Cat("source:", path); }
std::string UsersTopic(std::string_view path) { return Cat("users:", path); }
std::string FileNameTopic(std::string_view path) { return Cat("file:", FoldCase(BaseName(path))); }
std::string NameTopic(std::string_view name) { return Cat("name:", name); }
std::string GuidTopic(Guid guid) { return "guid:" + guid.ToString(); }
std::string AssetTopic(const AssetKey& key) { return "asset:" + key.ToString(); }
std::string ContentTopic(const AssetKey& key) { return "content:" + key.ToString(); }
std::string NeedsTopic(const AssetKey& key) { return "needs:" + key.ToString(); }

}  // namespace content
