#include "container/canonical.h"

#include <algorithm>
#include <map>
#include <utility>

#include "base/archive.h"
#include "base/diagnostic.h"
#include "base/status.h"
#include "base/text.h"
#include "container/digest.h"
#include "format/descriptor.h"

namespace content {

absl::StatusOr<CanonicalContent> Canonicalise(const Container& container,
                                              std::vector<AssetInfo> assets) {
  SortByPath(assets);
  const auto same = [](const AssetInfo& a, const AssetInfo& b) { return a.path == b.path; };
  assets.erase(std::unique(assets.begin(), assets.end(), same), assets.end());
  CanonicalContent content{std::move(assets)};
  std::map<std::string, uint32_t> numbers;
  for (const ResourceKind kind : kResourceKinds) numbers[RowIdentity(RowZero(kind).row)] = 0;
  for (const AssetInfo& asset : content.assets) {
    ASSIGN_OR_RETURN(const Bytes original, container.ReadDescriptor(asset.key));
    ASSIGN_OR_RETURN(References references, ReadReferences(original.view()));
    std::vector<ResourceRow> rows;
    for (RowId& id : references.rows) {
      ASSIGN_OR_RETURN(rows.emplace_back(), ReadHashedRow(container, id));
      const auto [entry, is_new] =
          numbers.try_emplace(RowIdentity(rows.back()), content.rows[id.kind].size() + 1);
      if (is_new) content.rows[id.kind].push_back({id, rows.back()});
      id.index = entry->second;
    }
    content.descriptors.push_back(ReplaceReferences(original.view(), references));
    content.digest += ContentHash(asset.path, content.descriptors.back(), rows);
  }
  return content;
}

absl::StatusOr<std::string> WritePayloads(const Container& container,
                                          const CanonicalContent& content, ResourceKind kind,
                                          uint64_t start, const ChunkSink& sink) {
  std::string table;
  uint64_t end = start;
  const auto place = [&](ResourceRow row) {
    const uint64_t offset = AlignUp(end, PayloadAlignment(kind));
    const std::string padding(offset - end, '\0');
    if (row != ResourceRow{}) row.offset = offset;
    table += EncodeRow(row);
    end = offset + row.size;
    return sink(padding);
  };
  RETURN_IF_ERROR(place(RowZero(kind).row));
  RETURN_IF_ERROR(sink(RowZero(kind).bytes));
  for (const CanonicalContent::Row& row : content.rows[kind]) {
    Hasher hasher;
    RETURN_IF_ERROR(place(row.fields));
    RETURN_IF_ERROR(container.StreamPayload(row.from, hasher.Sink(sink)));
    if (hasher.Finish64() != row.fields.hash)
      return ContentError("payload-hash",
                          Cat(row.from.ToString(), " of ", container.name(), " is damaged"));
  }
  return table;
}

}  // namespace content
