#include "cooker/project/authored_guid.h"

#include "base/diagnostic.h"
#include "base/file_system.h"
#include "base/json.h"
#include "base/status.h"

namespace content {

absl::StatusOr<std::string> ReadDocumentFile(const std::string& path) {
  ASSIGN_OR_RETURN(const File file, File::Open(path, File::Mode::kRead));
  ASSIGN_OR_RETURN(const FileStat stat, file.Stat());
  if (stat.size > uint64_t{256} << 20)
    return ContentError(
        "limit-exceeded",
        "it is past the limit of 256 MiB for JSON; split it, or put it under a raw rule");
  return file.ReadAll();
}

std::optional<Guid> ReadAuthoredGuid(const std::string& path) {
  const absl::StatusOr<Json> root = ParseJson(DecodeText(ReadDocumentFile(path).value_or("")));
  if (!root.ok() || !root->Is(Json::Kind::kObject)) return std::nullopt;
  const Json* guid = root->Find("guid");
  if (guid == nullptr || guid->Is(Json::Kind::kNull)) return Guid{};
  return guid->Is(Json::Kind::kString) ? Guid::Parse(guid->string) : std::nullopt;
}

}  // namespace content
