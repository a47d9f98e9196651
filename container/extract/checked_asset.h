// A decoded descriptor that agrees with its rows, so that its offsets into payloads can be trusted.

#ifndef CONTENT_CONTAINER_EXTRACT_CHECKED_ASSET_H_
#define CONTENT_CONTAINER_EXTRACT_CHECKED_ASSET_H_

#include <string_view>
#include <utility>
#include <vector>

#include "base/diagnostic.h"
#include "container/container.h"
#include "format/descriptor.h"

namespace content {

template <class T>
struct CheckedAsset {
  const Container* container = nullptr;
  T value;
  std::vector<ResourceRow> rows;

  // Takes a position in value.references.rows.
  absl::StatusOr<Bytes> ReadPayload(uint32_t position) const {
    absl::StatusOr<Bytes> bytes = container->ReadPayload(value.references.rows[position]);
    if (bytes.ok() && bytes->size() != rows[position].size)
      return ContentError("row-mismatch", "a payload does not have the size that its row gives");
    return bytes;
  }
};

template <class T>
absl::StatusOr<CheckedAsset<T>> ReadChecked(const Container& container, const AssetKey& key,
                                            absl::StatusOr<T> (*decode)(std::string_view)) {
  const absl::StatusOr<Bytes> descriptor = container.ReadDescriptor(key);
  if (!descriptor.ok()) return descriptor.status();
  absl::StatusOr<T> value = decode(descriptor->view());
  if (!value.ok()) return value.status();
  absl::StatusOr<std::vector<ResourceRow>> rows = container.ReadRows(value->references.rows);
  if (!rows.ok()) return rows.status();
  if (absl::Status status = CheckDescriptor(descriptor->view(), *rows); !status.ok()) return status;
  return CheckedAsset<T>{&container, *std::move(value), *std::move(rows)};
}

}  // namespace content

#endif  // CONTENT_CONTAINER_EXTRACT_CHECKED_ASSET_H_
