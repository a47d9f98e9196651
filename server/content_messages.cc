#include "server/content_messages.h"

#include <algorithm>

#include "base/status.h"

namespace content {
namespace {

// A notice of more would pass the 4 MB that gRPC clients take by default.
constexpr size_t kMostNoticeBytes = 3 << 20;

void Summarise(const CookReply& reply, auto* response) {
  Name(*reply.snapshot, response->mutable_generation());
  response->set_root(ToWire(reply.snapshot->source().root));
  response->set_digest(reply.snapshot->source().digest.ToHex());
  response->set_asset_count(reply.snapshot->source().asset_count);
  const ProjectReport& report = reply.report;
  ToWire(report.diagnostics, response->mutable_diagnostics());
  for (const auto& [extension, count] : report.ignored)
    (*response->mutable_ignored())[ToWire(extension)] = count;
  const auto count = [&](Severity severity) {
    return std::count_if(report.diagnostics.begin(), report.diagnostics.end(),
                         [&](const Diagnostic& found) { return found.severity == severity; });
  };
  v1::Totals& totals = *response->mutable_totals();
  totals.set_diagnostics(report.diagnostics.size());
  totals.set_errors(count(Severity::kError));
  totals.set_warnings(count(Severity::kWarning));
  totals.set_imported(report.imported.size());
  if constexpr (requires { response->pending(); }) {
    totals.set_pending(report.pending.size());
    totals.set_failing(report.failing.size());
  }
}

}  // namespace

void Name(const Snapshot& snapshot, v1::Generation* generation) {
  generation->set_number(snapshot.generation().number);
  generation->set_history(snapshot.source().history);
}

void ListSources(const Snapshot& snapshot, Repeated<v1::Source>& sources) {
  v1::Source* own = sources.Add();
  own->set_id(kFirstLooseSource);
  own->set_path(ToWire(snapshot.source().root));
  const Mounts& mounts = *snapshot.source().mounts;
  for (const MountedSource& mount : mounts.resolver.sources()) {
    v1::Source* source = sources.Add();
    source->set_id(mount.id);
    source->set_path(ToWire(mount.path));
    source->set_version(mounts.versions.at(mount.id));
  }
}

void Describe(const RowId& id, const ResourceRow& row, v1::Resource* resource) {
  ToWire(id, resource->mutable_id());
  resource->set_size(row.size);
  resource->set_hash(row.hash);
  resource->set_row(EncodeRow(row));
}

void Describe(const AssetInfo& asset, const MountedSource& source, v1::Asset* message) {
  ToWire(asset, message);
  if (source.id != kFirstLooseSource) message->set_source_id(source.id);
}

void Describe(const CookReply& reply, v1::CookResponse& response) {
  Summarise(reply, &response);
  ToWire(reply.report.imported, response.mutable_imported());
}

void Describe(const CookReply& reply, v1::GetStatusResponse& response) {
  Summarise(reply, &response);
  ToWire(reply.report.pending, response.mutable_pending());
  ToWire(reply.report.failing, response.mutable_failing());
  ListSources(*reply.snapshot, *response.mutable_sources());
  for (const SourceFolder& folder : reply.report.mounts) {
    v1::Mount* mount = response.add_mounts();
    mount->set_virtual_root(folder.mount);
    mount->set_path(folder.path);
    mount->set_id(kFirstLooseSource);
  }
}

absl::StatusOr<v1::SubscribeResponse> NoticeAfter(const v1::Generation& known,
                                                  const Snapshot& newest) {
  constexpr uint64_t kMostOneByOne = 16;
  v1::SubscribeResponse notice;
  Name(newest, notice.mutable_generation());
  const Generation since{known.number()};
  const bool can_tell = known.history() == newest.source().history &&
                        since >= newest.source().history_start && since < newest.generation();
  if (can_tell) {
    const Generation until = newest.generation().number - since.number <= kMostOneByOne
                                 ? since.Next()
                                 : newest.generation();
    ASSIGN_OR_RETURN(const Snapshot::Changes changes, newest.ChangesBetween(since, until));
    notice.mutable_generation()->set_number(until.number);
    ToWire(changes.changed, notice.mutable_changed());
    ToWire(changes.removed, notice.mutable_removed());
  }
  if (!can_tell || notice.ByteSizeLong() > kMostNoticeBytes) {
    notice.clear_changed();
    notice.clear_removed();
    notice.set_start_afresh(true);
  }
  return notice;
}

}  // namespace content
