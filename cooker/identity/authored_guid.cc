#include "cooker/identity/authored_guid.h"

#include "base/json_document.h"
#include "cooker/project/project.h"

namespace content {

std::optional<Guid> ReadAuthoredGuid(const std::string& path) {
  const std::string bytes = ReadDocumentFile(path).value_or("");
  std::string storage;
  const absl::StatusOr<OuterMember> guid = FindOuterMember(DecodeText(bytes, storage), "guid");
  if (!guid.ok() || !guid->in_object) return std::nullopt;
  if (guid->value.empty() || guid->value == "null") return Guid{};
  return guid->value.starts_with('"') ? Guid::Parse(ParseJson(guid->value)->string) : std::nullopt;
}

}  // namespace content
