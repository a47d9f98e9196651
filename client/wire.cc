#include "client/wire.h"

#include "base/text.h"

namespace content {

std::string ToWire(const std::string& text) { return IsUtf8(text) ? text : Printable(text); }

void ToWire(const AssetInfo& asset, v1::Asset* message) {
  message->set_path(asset.path.str());
  message->set_key(asset.key.ToString());
  if (!asset.guid.empty()) message->set_guid(asset.guid.ToString());
  message->set_type(static_cast<v1::AssetType>(asset.type));
  message->set_size(asset.size);
  message->set_source(ToWire(asset.source));
  message->set_stale(asset.stale);
}

void ToWire(const RowId& id, v1::ResourceId* message) {
  message->set_kind(id.kind == ResourceKind::kBuffer ? v1::RESOURCE_KIND_BUFFER
                                                     : v1::RESOURCE_KIND_TEXTURE);
  message->set_row(id.index);
}

void ToWire(const Diagnostic& diagnostic, v1::Diagnostic* message) {
  message->set_severity(static_cast<v1::Severity>(static_cast<int>(diagnostic.severity) + 1));
  message->set_code(diagnostic.code);
  message->set_source(ToWire(diagnostic.source));
  message->set_message(ToWire(diagnostic.message));
  message->set_line(diagnostic.line);
  message->set_column(diagnostic.column);
}

AssetInfo FromWire(const v1::Asset& message) {
  return {VirtualPath::Trusted(message.path()),
          AssetKey::Parse(message.key()).value_or(AssetKey{}),
          static_cast<AssetType>(message.type()),
          message.size(),
          Guid::Parse(message.guid()).value_or(Guid{}),
          message.source(),
          message.stale()};
}

absl::StatusOr<RowId> FromWire(const v1::ResourceId& message) {
  if (message.kind() == v1::RESOURCE_KIND_BUFFER)
    return RowId{ResourceKind::kBuffer, message.row()};
  if (message.kind() == v1::RESOURCE_KIND_TEXTURE)
    return RowId{ResourceKind::kTexture, message.row()};
  return absl::InvalidArgumentError("a resource needs its kind");
}

Diagnostic FromWire(const v1::Diagnostic& message) {
  Severity severity = Severity::kError;
  if (message.severity() == v1::SEVERITY_NOTE) severity = Severity::kNote;
  if (message.severity() == v1::SEVERITY_WARNING) severity = Severity::kWarning;
  return {severity,          message.code(), message.source(),
          message.message(), message.line(), message.column()};
}

}  // namespace content
