#include "cooker/identity/adoption.h"

#include <algorithm>
#include <map>

#include "base/file_system.h"
#include "base/path.h"
#include "cooker/identity/trash.h"

namespace content {
namespace {

size_t SharedEnd(std::string_view a, std::string_view b) {
  return std::mismatch(a.rbegin(), a.rend(), b.rbegin(), b.rend()).first - a.rbegin();
}

std::optional<SourceRecord> FindByContent(const SourceTable& sources, const SourceRecord& arrival,
                                          bool same_name) {
  if (arrival.hash.empty() || arrival.hash == HashBytes("")) return std::nullopt;
  const auto likeness = [&](const SourceRecord& source) {
    return std::make_tuple(SharedEnd(source.path, arrival.path),
                           source.state == SourceState::kOnlyMeta, source.absent_since);
  };
  std::optional<SourceRecord> best;
  for (SourceRecord& absent : sources.AbsentWithHash(arrival.hash)) {
    // One whose GUID is in use has moved on with its meta.
    if (absent.identity.guid.empty() || sources.IsTaken(absent.identity.guid) ||
        absent.importer != arrival.importer)
      continue;
    if (same_name && absent.file_name != arrival.file_name) continue;
    if (!best || likeness(absent) > likeness(*best)) best = std::move(absent);
  }
  return best;
}

void Inherit(const Project& project, SourceTable& sources, const SourceRecord& past,
             SourceRecord& arrival) {
  arrival.identity = past.identity;
  arrival.seen_parts = past.seen_parts;
  arrival.seen_nodes = past.seen_nodes;
  const std::string meta =
      past.state == SourceState::kOnlyMeta ? MetaPath(past.path) : TrashPath(MetaPath(past.path));
  arrival.meta_from = Exists(project.Absolute(meta)) ? meta : "";
  if (past.path != arrival.path) sources.Erase(past.path);
}

}  // namespace

std::vector<std::string> Adopt(const Project& project, SourceTable& sources,
                               std::vector<SourceRecord>& arrivals) {
  std::vector<std::string> origins(arrivals.size());
  const auto try_each = [&](const auto& find_past) {
    for (size_t i = 0; i < arrivals.size(); ++i) {
      if (!origins[i].empty()) continue;
      const std::optional<SourceRecord> past = find_past(arrivals[i]);
      if (!past) continue;
      origins[i] = past->path;
      Inherit(project, sources, *past, arrivals[i]);
    }
  };
  try_each([&](const SourceRecord& arrival) { return FindByContent(sources, arrival, true); });
  try_each([&](const SourceRecord& arrival) { return FindByContent(sources, arrival, false); });

  // The record may have just gone to a file of its content, and its trashed meta with it.
  std::set<std::string> taken(origins.begin(), origins.end());
  try_each([&](SourceRecord& arrival) -> std::optional<SourceRecord> {
    if (taken.contains(arrival.path)) {
      arrival.identity = {};
      arrival.seen_parts = arrival.seen_nodes = {};
      return std::nullopt;
    }
    if (arrival.identity.guid.empty() &&
        !Exists(project.Absolute(TrashPath(MetaPath(arrival.path)))))
      return std::nullopt;
    return arrival;
  });

  std::map<std::string, int> unmanaged;
  for (size_t i = 0; i < arrivals.size(); ++i)
    unmanaged[arrivals[i].file_name] += origins[i].empty() ? 1 : 0;
  try_each([&](const SourceRecord& arrival) -> std::optional<SourceRecord> {
    const std::vector<std::string> metas =
        sources.WithFileName(arrival.file_name, SourceState::kOnlyMeta);
    return metas.size() == 1 && unmanaged[arrival.file_name] == 1 ? sources.Find(metas[0])
                                                                  : std::nullopt;
  });
  return origins;
}

}  // namespace content
