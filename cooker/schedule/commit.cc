#include "cooker/schedule/commit.h"

#include <algorithm>

#include "base/log.h"
#include "base/status.h"
#include "base/text.h"
#include "cooker/contract/names.h"
#include "cooker/link/link_context.h"

namespace content {
namespace {

// How often a source may start afresh because its files changed under it. After that its result
// stands, so that a file that is written without end cannot hold up a barrier.
constexpr int kMostRestarts = 3;

// Up to this much is hashed or copied sooner than another thread could be asked to.
constexpr uint64_t kQuickBytes = 256 << 10;

void RunCopies(std::vector<PayloadCopy>& copies, const ResultStore& store) {
  for (PayloadCopy& copy : copies) {
    copy.Run([&](const PayloadSource& from, const ChunkSink& sink) {
      return store.StreamPayload(from.result, from.payload, sink);
    });
  }
}

}  // namespace

void Arrival::DoSlowWork(const Project& project, const ResultStore& store) {
  if (!files_to_hash.empty()) hashed = HashFiles(project, std::exchange(files_to_hash, {}));
  RunCopies(copies, store);
}

Committer::Committer(Database& database, ProfileId profile, SourceTracker& sources,
                     TaskQueue& tasks, RootEditor& editor, ResultStore& store)
    : database_(database),
      profile_(profile),
      sources_(sources),
      invalidator_(sources.invalidator()),
      tasks_(tasks),
      editor_(editor),
      store_(store),
      links_(database, profile) {}

absl::StatusOr<Committer::Verdict> Committer::Commit(Task& task, Arrival& arrival) {
  ASSIGN_OR_RETURN(const bool was_damaged, DiscardDamaged(task, arrival));
  if (was_damaged) return Verdict::kImportAgain;
  if (IsOutdated(task, arrival)) return Verdict::kLinkAgain;
  const std::optional<bool> is_current = FilesAreCurrent(arrival);
  if (!is_current) return Verdict::kSlowWork;
  if (task.restarts < kMostRestarts && (!*is_current || DiscardIncomplete(arrival.linked)))
    return Verdict::kImportAgain;

  ASSIGN_OR_RETURN(auto copies, editor_.ReservePayloads(arrival.linked.delta));
  if (!copies) return Verdict::kAfterACopy;
  arrival.copies = *std::move(copies);
  uint64_t bytes = 0;
  for (const PayloadCopy& copy : arrival.copies) bytes += copy.source.payload.row.size;
  if (bytes > kQuickBytes) return Verdict::kSlowWork;
  RunCopies(arrival.copies, store_);
  TakeCopies(arrival);
  ASSIGN_OR_RETURN(const bool is_damaged, DiscardDamaged(task, arrival));
  if (is_damaged) return Verdict::kImportAgain;

  Apply(task, arrival, *is_current);
  return Verdict::kCommitted;
}

bool Committer::IsOutdated(const Task& task, const Arrival& arrival) {
  const RecentTopics& recent = invalidator_.recent();
  return task.outdated || recent.AnyChangedSince(arrival.since, arrival.linked.topics) ||
         recent.AnyChangedSince(arrival.since, arrival.linked.passing_topics) ||
         SourceTable(database_).Find(task.source) != arrival.facts->source;
}

// Whether every file that it and its jobs read is still so, and the source's record is of the bytes
// that were read. Nothing if large ones must be hashed first.
std::optional<bool> Committer::FilesAreCurrent(Arrival& arrival) {
  const SourceRecord& source = arrival.facts->source;
  Scanner& scanner = sources_.scanner();
  if (arrival.hashed) scanner.Remember(*arrival.hashed);
  bool is_current = true;
  const auto check = [&](const RecordedInputs& files) {
    for (const auto& [path, hash] : files) {
      const auto now = scanner.CurrentHash(path, arrival.hashed ? UINT64_MAX : kQuickBytes);
      is_current &= now == hash && (path != source.path || hash == source.hash);
      if (!now)
        arrival.files_to_hash.push_back(
            {path, Stat(sources_.project().Absolute(path)).value_or(FileStat{})});
    }
  };
  check(arrival.linked.inputs);
  for (const auto& outcome : arrival.linked.outcomes) check(outcome->files);
  return arrival.files_to_hash.empty() ? std::optional(is_current) : std::nullopt;
}

// A result is of no use without the blobs that it names, so it goes when one has.
bool Committer::DiscardIncomplete(const Linked& linked) {
  const auto is_lost = [&](const auto& outcome) {
    return !outcome->files.contains(linked.source.path) && absl::IsNotFound(outcome->failure);
  };
  if (!linked.lost_blob && std::none_of(linked.outcomes.begin(), linked.outcomes.end(), is_lost))
    return false;
  for (const auto& outcome : linked.outcomes) {
    if (!outcome->result.embedded.empty()) store_.Discard(outcome->result.id);
  }
  return true;
}

void Committer::TakeCopies(Arrival& arrival) { editor_.AddPayloads(arrival.copies); }

// Goes through the copies that are back, and says whether a result in the store was damaged.
absl::StatusOr<bool> Committer::DiscardDamaged(const Task& task, Arrival& arrival) {
  bool damaged = false;
  for (const PayloadCopy& copy : std::exchange(arrival.copies, {})) {
    if (!absl::IsDataLoss(copy.status)) {
      RETURN_IF_ERROR(copy.status);
      continue;
    }
    // Each pass discards its damaged results, so only a store that cannot hold one gets past this.
    if (task.restarts > kMostRestarts + std::ssize(arrival.linked.outcomes))
      return absl::UnavailableError(
          "results do not read back from content/store as they were written");
    store_.Discard(copy.source.result);
    damaged = true;
  }
  return damaged;
}

void Committer::Apply(Task& task, Arrival& arrival, bool is_current) {
  Linked& linked = arrival.linked;
  const std::string source = task.source;
  const std::vector<AssetChange> changes = editor_.Apply(linked.delta);
  if (linked.uses) SetUses(task, *linked.uses);
  SaveIdentity(arrival.facts->source, linked.source);
  const bool has_news = Record(task, linked);
  const Epoch epoch = task.epoch;
  const Epoch again = std::max(task.again.value_or(sources_.epoch() + 1), sources_.epoch());
  End(source);
  if (has_news)
    invalidator_.AnnounceIn(profile_, SourceTopic(source), Cat(source, ", which it uses, changed"),
                            epoch);
  Announce(changes, epoch);
  // An input that cannot be read has no hash to agree on, and is left to the next retry.
  const bool all_ran = std::all_of(linked.outcomes.begin(), linked.outcomes.end(),
                                   [](const auto& outcome) { return outcome->failure.ok(); });
  if (!is_current && all_ran && !linked.retry)
    invalidator_.MarkPending(profile_, source, "it changed while it was being imported", again);
}

void Committer::Retire(Task& task) {
  const std::string source = task.source;
  const Epoch epoch = task.epoch;
  const std::vector<AssetChange> changes = editor_.Apply({.source = source});
  const LinkRecord old = links_.Find(source).value_or(LinkRecord{});
  for (const Hash128& id : old.results) store_.Release(id);
  SetUses(task, {});
  links_.SetInputs(source, {});
  links_.Erase(source);
  End(source);
  if (!old.exports.empty())
    invalidator_.AnnounceIn(profile_, SourceTopic(source), Cat(source, " was removed"), epoch);
  Announce(changes, epoch);
}

bool Committer::SetUses(Task& task, const std::set<ImageUseRecord>& uses) {
  const std::vector<ImageUseRecord> old = links_.UsesBy(task.source);
  if (std::set(old.begin(), old.end()) == uses) return false;
  std::map<std::string, std::map<TextureUsage, uint8_t>> before;
  for (const ImageUseRecord& use : old) before[use.image] = links_.UsagesOf(use.image);
  for (const ImageUseRecord& use : uses) before[use.image] = links_.UsagesOf(use.image);
  links_.SetUses(task.source, uses);
  for (const auto& [image, usages] : before) {
    if (links_.UsagesOf(image) != usages)
      invalidator_.MarkPending(profile_, image, Cat(task.source, " changed how it is used"),
                               task.epoch);
    task.images_used_otherwise.insert(image);
  }
  return true;
}

void Committer::SaveIdentity(const SourceRecord& before, SourceRecord& after) {
  if (after == before) return;
  after.meta_unwritten |= after.identity != before.identity;
  SourceTable sources(database_);
  sources.PutIdentity(after);
  for (const Guid guid : sources.SetGuids(after.path, AssetGuids(after.identity)))
    invalidator_.recent().NoteChange(GuidTopic(guid));
  sources.OwnUncontested(after.path);
}

// Returns whether what it exports, or whether it fails, has changed.
bool Committer::Record(Task& task, const Linked& linked) {
  const LinkRecord old = links_.Find(task.source).value_or(LinkRecord{});
  const bool failed = linked.delta.keep_as_stale;
  LinkRecord link{.source = task.source,
                  .reason = task.reason,
                  .generation = editor_.next_generation(),
                  .failed = failed,
                  .retry = linked.retry,
                  .diagnostics = linked.diagnostics,
                  .exports = failed && !linked.exports_if_failed ? old.exports : linked.exports};
  std::set<Hash128> results;
  RecordedInputs inputs = linked.inputs;
  for (const auto& outcome : linked.outcomes) {
    link.retry |= !outcome->failure.ok();
    if (outcome->ran) link.microseconds += outcome->microseconds;
    inputs.insert(outcome->files.begin(), outcome->files.end());
    for (const Hash128& id : ResultStore::FilesOf(outcome->job, outcome->result))
      results.insert(id);
  }
  if (link.microseconds == 0) link.microseconds = old.microseconds;
  link.results.assign(results.begin(), results.end());
  for (const Hash128& id : old.results) {
    if (!results.contains(id)) store_.Release(id);
  }
  links_.Put(link);
  links_.SetInputs(task.source, inputs);
  links_.SetTopics(task.source, linked.topics);
  if (failed != old.failed) {
    for (const ImageUseRecord& use : links_.UsesBy(task.source))
      task.images_used_otherwise.insert(use.image);
  }

  for (const Diagnostic& diagnostic : link.diagnostics) {
    if (diagnostic.severity != Severity::kNote) LogWarning(FormatDiagnostic(diagnostic));
  }
  return link.exports != old.exports || failed != old.failed;
}

void Committer::End(const std::string& source) {
  const Task task = tasks_.Remove(source);
  for (const std::string& name : task.waiters) {
    Task* waiter = tasks_.Find(name);
    if (waiter != nullptr && waiter->awaited.erase(source) > 0 && waiter->awaited.empty() &&
        waiter->jobs_out.empty())
      tasks_.SetState(*waiter, Task::State::kReady);
  }
  for (const std::string& image : task.images_used_otherwise)
    invalidator_.AnnounceIn(profile_, UsersTopic(image),
                            Cat(source, " changed how it uses ", image), task.epoch);
}

void Committer::Announce(const std::vector<AssetChange>& changes, Epoch epoch) {
  const auto seen = [](const AssetRecord& asset) {
    return std::tie(asset.type, asset.guid, asset.stale, asset.orphan, asset.source, asset.exports);
  };
  const RootTable root = editor_.table();
  const auto needs = [&](const AssetRecord& asset) {
    return StrongNeeds(asset, root.Descriptor(asset).value_or(""));
  };
  for (const auto& [before, after] : changes) {
    const std::string reason = Cat(after.path.str(), ", which it uses, changed");
    if (!before || seen(*before) != seen(after)) {
      invalidator_.AnnounceIn(profile_, AssetTopic(after.key), reason, epoch);
      invalidator_.AnnounceIn(profile_, GuidTopic(after.guid), reason, epoch);
    }
    if (!before || before->content == after.content) continue;
    invalidator_.AnnounceIn(profile_, ContentTopic(after.key), reason, epoch);
    // The descriptors are read only if someone in the catalog cares. A running link may, too.
    invalidator_.recent().NoteChange(NeedsTopic(after.key));
    if (!LinkTable::DependantsOf(database_, NeedsTopic(after.key)).empty() &&
        needs(*before) != needs(after))
      invalidator_.AnnounceIn(profile_, NeedsTopic(after.key), reason, epoch);
  }
}

}  // namespace content
