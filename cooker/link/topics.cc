#include "cooker/link/topics.h"

#include "base/archive.h"
#include "base/hash.h"
#include "base/path.h"
#include "base/text.h"

namespace content {

Topic SourceTopic(std::string_view path) { return HashBytes64(Cat("source:", path)); }
Topic UsersTopic(std::string_view path) { return HashBytes64(Cat("users:", path)); }
Topic FileNameTopic(std::string_view path) {
  return HashBytes64(Cat("file:", FoldCase(BaseName(path))));
}
Topic NameTopic(std::string_view name) { return HashBytes64(Cat("name:", name)); }
Topic FolderTopic(std::string_view folder) { return HashBytes64(Cat("folder:", folder)); }
Topic GuidTopic(Guid guid) { return HashBytes64("guid:" + guid.ToString()); }
Topic AssetTopic(const AssetKey& key) { return HashBytes64("asset:" + key.ToString()); }
Topic ContentTopic(const AssetKey& key) { return HashBytes64("content:" + key.ToString()); }
Topic NeedsTopic(const AssetKey& key) { return HashBytes64("needs:" + key.ToString()); }
Topic SettingUsedTopic(std::string_view setting, std::string_view entry) {
  return HashBytes64(Cat("used:", setting, ":", entry));
}
Topic ToolTopic(std::string_view tool) { return HashBytes64(Cat("tool:", tool)); }
Topic ToolTopic(std::string_view tool, const FoundCommand& found) {
  return ToolTopic(Cat(tool, ":", Serialize(found)));
}
Topic GlobUsedTopic(std::string_view glob) { return HashBytes64(Cat("glob:", glob)); }
Topic AnyFileTopic() { return HashBytes64("any file"); }

}  // namespace content
