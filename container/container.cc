#include "container/container.h"

#include <algorithm>
#include <map>

#include "base/hash.h"
#include "base/status.h"
#include "base/text.h"
#include "container/listing.h"
#include "container/payload_range.h"
#include "format/descriptor.h"

namespace content {
namespace {

using Graph = std::multimap<AssetKey, AssetKey>;

absl::StatusOr<std::vector<AssetHandle>> ReadDependencies(const Container& container,
                                                          const AssetInfo& asset) {
  ASSIGN_OR_RETURN(const Bytes descriptor, container.ReadDescriptor(asset.key));
  return DependenciesOf(asset.path, descriptor.view());
}

absl::StatusOr<Graph> ReadDependants(const Container& container) {
  Graph dependants;
  ASSIGN_OR_RETURN(const Listing all, container.ListAll());
  for (const AssetInfo& asset : all.assets) {
    ASSIGN_OR_RETURN(const auto handles, ReadDependencies(container, asset));
    for (const AssetHandle& handle : handles) dependants.emplace(handle.key, asset.key);
  }
  return dependants;
}

}  // namespace

absl::StatusOr<std::vector<AssetInfo>> Container::Closure(const AssetKey& key,
                                                          const ClosureQuery& query) const {
  Graph edges;
  if (query.reverse) {
    ASSIGN_OR_RETURN(edges, ReadDependants(*this));
  }
  ASSIGN_OR_RETURN(AssetInfo start, Find(key));
  std::vector<AssetInfo> found = {std::move(start)};
  std::map<AssetKey, bool> seen = {{key, true}};
  for (size_t i = 0; i < (query.direct ? 1 : found.size()); ++i) {
    if (!query.reverse) {
      ASSIGN_OR_RETURN(const auto handles, ReadDependencies(*this, found[i]));
      for (const AssetHandle& handle : handles) edges.emplace(found[i].key, handle.key);
    }
    for (auto [edge, end] = edges.equal_range(found[i].key); edge != end; ++edge) {
      if (std::exchange(seen[edge->second], true)) continue;
      ASSIGN_OR_RETURN(AssetInfo next, Find(edge->second));
      found.push_back(std::move(next));
    }
  }
  found.erase(found.begin());
  SortByPath(found);
  return found;
}

absl::StatusOr<AssetInfo> Container::Find(std::string_view name) const {
  ASSIGN_OR_RETURN(auto found, Resolve({std::string(name)}));
  if (found.empty() || !found[0])
    return absl::NotFoundError(Cat("no asset ", Printable(name), " in ", this->name()));
  return *std::move(found[0]);
}

absl::StatusOr<Listing> Container::ListAll(ListQuery query) const {
  return ListEveryPage(std::move(query), [this](const ListQuery& page) { return List(page); });
}

absl::StatusOr<std::vector<ResourceRow>> Container::ReadRows(const std::vector<RowId>& rows) const {
  std::vector<ResourceRow> read;
  for (const RowId& id : rows) {
    ASSIGN_OR_RETURN(const ResourceRow row, ReadRow(id));
    read.push_back(row);
  }
  return read;
}

absl::Status Container::StreamPayload(const RowId& row, const ChunkSink& sink) const {
  ASSIGN_OR_RETURN(const Bytes payload, ReadPayload(row));
  return sink(payload.view());
}

absl::StatusOr<Bytes> Container::ReadPayloadRange(const RowId& row, uint64_t offset,
                                                  uint64_t size) const {
  ASSIGN_OR_RETURN(const Bytes payload, ReadPayload(row));
  RETURN_IF_ERROR(CheckRange(row, offset, size, payload.size()));
  return payload.Slice(offset, size);
}

absl::StatusOr<uint64_t> Container::HashPayload(const RowId& row) const {
  Hasher hasher;
  RETURN_IF_ERROR(StreamPayload(row, hasher.Sink()));
  return hasher.Finish64();
}

void SortByPath(std::vector<AssetInfo>& assets) {
  std::sort(assets.begin(), assets.end(),
            [](const AssetInfo& a, const AssetInfo& b) { return a.path < b.path; });
}

}  // namespace content
