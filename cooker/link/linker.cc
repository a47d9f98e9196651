#include "cooker/link/linker.h"

#include <algorithm>

#include "base/log.h"
#include "base/path.h"
#include "base/status.h"
#include "base/text.h"
#include "cooker/link/catalog_lookup.h"
#include "cooker/project/part_guids.h"
#include "index/root_table.h"

namespace content {
namespace {

using namespace std::chrono_literals;

// How often a source may start afresh because its files changed under it. After that its result
// stands, so that a file that is written without end cannot hold up a barrier.
constexpr int kMostRestarts = 3;

// How long images that nothing uses wait for the models being imported, which may say their usage.
constexpr auto kUnusedImageDelay = 2s;
// Short, since the workers get no new jobs until those that they finished are delivered.
constexpr auto kTimeSlice = 3ms;
// Many sources may become ready to link at once, when an image that they share is done.
constexpr size_t kMostAwaitingLink = 256;

}  // namespace

// One pass of LinkSource over a task.
class Linker::Attempt : public LinkContext {
 public:
  Attempt(Linker& linker, LinkTask& task, const SourceRecord& source)
      : linker_(linker), task_(task), source_(source) {}

  const JobOutcome* Demand(const Importer& importer, const ImportSettings& settings,
                           const Hash128& blob) override {
    Job job{std::string(importer.name), importer.version, settings, blob};
    if (importer.needs_extension) job.extension = AsciiLower(Extension(source_.path));
    const Hash128 slot = HashBytes(Serialize(job));
    const auto [known, is_new] = task_.outcomes.try_emplace(slot);
    if (known->second != nullptr) used_.push_back(known->second);
    if (!is_new) return known->second.get();

    Ticket ticket = blob.empty() ? 0 : linker_.shared_out_[slot];
    if (ticket == 0) {
      if (blob.empty()) job.source = source_.hash;
      ticket = linker_.services_.pool.Submit(
          {job, blob.empty() ? source_.path : "", linker_.services_.project});
      if (!blob.empty()) linker_.shared_out_[slot] = ticket;
      linker_.out_[ticket] = {slot, importer.makes == Importer::Makes::kModel};
      if (linker_.out_[ticket].is_model) {
        ++linker_.models_out_;
        linker_.last_model_start_ = Clock::now();
      }
    }
    linker_.out_[ticket].sources.push_back(task_.source);
    task_.tickets.insert(ticket);
    if (task_.urgent) linker_.services_.pool.Prioritise(ticket);
    return nullptr;
  }

  void SetUses(const std::set<ImageUseRecord>& uses) override { linker_.SetUses(task_, uses); }

  bool WaitFor(const std::string& source) override {
    LinkTask* other = linker_.tasks_.Find(source);
    if (other == nullptr || linker_.Awaits(*other, task_.source)) return false;
    other->waiters.insert(task_.source);
    task_.awaited.insert(source);
    linker_.MakeUrgent(*other);
    return true;
  }

  // Every file that it and its jobs read, as they read it.
  RecordedInputs Inputs(const LinkOutput& output) const {
    RecordedInputs inputs = output.inputs;
    for (const auto& outcome : used_) inputs.insert(outcome->files.begin(), outcome->files.end());
    return inputs;
  }

  // Whether those files are still so, and the source's record is of the bytes that were read.
  bool IsCurrent(const LinkOutput& output) const {
    bool current = true;
    const auto check = [&](const RecordedInputs& files) {
      for (const auto& [path, hash] : files)
        current &= linker_.services_.scanner.CurrentHash(path) == hash &&
                   (path != source_.path || hash == source_.hash);
    };
    check(output.inputs);
    for (const auto& outcome : used_) check(outcome->files);
    return current;
  }

  // A result is of no use without the embedded images that it names, so it goes when they have.
  bool DiscardIncomplete() const {
    const bool lost = std::any_of(used_.begin(), used_.end(), [](const auto& outcome) {
      return outcome->files.empty() && absl::IsNotFound(outcome->failure);
    });
    if (lost) linker_.services_.store.Discard(used_[0]->result.id);
    return lost;
  }

  const std::vector<std::shared_ptr<const JobOutcome>>& used() const { return used_; }

 private:
  Linker& linker_;
  LinkTask& task_;
  const SourceRecord& source_;
  std::vector<std::shared_ptr<const JobOutcome>> used_;
};

Linker::Linker(const Services& services, const Profile& profile, ApplyDelta apply)
    : services_(services),
      profile_(profile),
      apply_(std::move(apply)),
      sources_(services.database),
      links_(services.database, profile.id),
      root_(services.database, profile.id, {kForever.number - 1}) {
  for (const LinkRecord& link : links_.Pending()) Enqueue(link.source, link.pending, 0);
}

void Linker::MarkPending(const std::string& source, const std::string& reason, Epoch epoch) {
  LinkTask* task = tasks_.Find(source);
  if (task == nullptr) {
    links_.MarkPending(source, reason);
    return Enqueue(source, reason, epoch);
  }
  if (task->started) task->again = std::min(task->again.value_or(epoch), epoch);
  if (epoch < task->epoch) tasks_.Update(*task, [&] { task->epoch = epoch; });
  if (task->started && task->tickets.empty()) resumable_.insert(source);
}

void Linker::Enqueue(const std::string& source, const std::string& reason, Epoch epoch) {
  const std::optional<SourceKind> kind = services_.project->Classify(source);
  const bool is_image = kind && kind->importer->makes == Importer::Makes::kTexture;
  tasks_.Add({.source = source,
              .reason = reason,
              .epoch = epoch,
              .unused_image = is_image && links_.UsagesOf(source).empty(),
              .authored = kind && DocumentKindOf(*kind->importer)});
}

void Linker::RetryFailed(Epoch epoch) {
  for (const LinkRecord& link : links_.WithDiagnostics()) {
    if (link.retry) MarkPending(link.source, "its last import did not finish", epoch);
  }
}

bool Linker::Hurry(const std::string& source, Epoch epoch) {
  std::vector<std::string> wanted = {source};
  for (const ImageUseRecord& use : links_.UsesBy(source)) wanted.push_back(use.image);
  bool pending = false;
  for (const std::string& path : wanted) {
    LinkTask* task = tasks_.Find(path);
    if (task == nullptr || task->epoch > epoch) continue;
    MakeUrgent(*task);
    pending = true;
  }
  return pending;
}

void Linker::MakeUrgent(LinkTask& task) {
  if (task.urgent) return;
  tasks_.Update(task, [&] { task.urgent = true; });
  for (const Ticket ticket : task.tickets) services_.pool.Prioritise(ticket);
}

void Linker::Deliver(Ticket ticket, const std::shared_ptr<const JobOutcome>& outcome) {
  const auto node = out_.extract(ticket);
  if (!node) return;
  const Demanded& demanded = node.mapped();
  shared_out_.erase(demanded.slot);
  if (demanded.is_model) --models_out_;
  if (outcome->ran) services_.imported.insert(demanded.sources[0]);
  for (const std::string& source : demanded.sources) {
    LinkTask* task = tasks_.Find(source);
    if (task == nullptr || task->tickets.erase(ticket) == 0) continue;
    task->outcomes[demanded.slot] = outcome;
    if (task->tickets.empty()) resumable_.insert(source);
  }
}

absl::StatusOr<Linker::Clock::time_point> Linker::Advance(Epoch now, Generation next) {
  const Clock::time_point end = Clock::now() + kTimeSlice;
  resumable_.insert(restarted_.begin(), restarted_.end());
  restarted_.clear();
  const size_t window = 4 * services_.pool.capacity();
  Clock::time_point wake = Clock::time_point::max();
  while (services_.database.status().ok()) {
    if (Clock::now() > end) return end;
    // Starting comes before linking, to keep the workers fed.
    LinkTask* task = tasks_.Next();
    if (task != nullptr && !task->urgent &&
        (out_.size() >= window || resumable_.size() >= kMostAwaitingLink))
      task = nullptr;
    if (task != nullptr && !task->urgent && task->unused_image &&
        (models_out_ > 0 || !resumable_.empty()) &&
        Clock::now() < last_model_start_ + kUnusedImageDelay) {
      wake = last_model_start_ + kUnusedImageDelay;
      task = nullptr;
    }
    if (task != nullptr) {
      tasks_.Update(*task, [&] { task->started = true; });
    } else if (!resumable_.empty()) {
      task = tasks_.Find(resumable_.extract(resumable_.begin()).value());
    } else {
      break;
    }
    if (task != nullptr && task->started && task->tickets.empty())
      RETURN_IF_ERROR(Resume(*task, now, next));
  }
  return restarted_.empty() ? wake : Clock::now();
}

absl::Status Linker::Resume(LinkTask& task, Epoch now, Generation next) {
  const std::optional<SourceRecord> before = sources_.Find(task.source);
  if (!before || !before->present()) return Retire(task);
  SourceRecord source = *before;
  Attempt attempt(*this, task, *before);
  task.awaited.clear();
  LinkOutput output =
      LinkSource({*services_.project, sources_, links_, root_, profile_.name}, attempt, source);
  if (output.waiting) return absl::OkStatus();

  const bool may_restart = task.restarts < kMostRestarts;
  const bool current = attempt.IsCurrent(output);
  if (may_restart && (!current || attempt.DiscardIncomplete())) {
    Restart(task);
    return absl::OkStatus();
  }
  const std::vector<AssetRecord> old_assets = root_.OfSource(task.source);
  ASSIGN_OR_RETURN(const std::optional<Hash128> damaged, apply_(output.delta));
  if (damaged) {
    // Each pass discards one of its results, so a store that cannot hold one is the only way past
    // this.
    if (task.restarts > kMostRestarts + std::ssize(attempt.used()))
      return absl::UnavailableError(
          "results do not read back from content/store as they were written");
    services_.store.Discard(*damaged);
    Restart(task);
    return absl::OkStatus();
  }
  SaveIdentity(*before, source);
  const bool has_news = Record(task, attempt, output, next);
  const Epoch epoch = task.epoch;
  const Epoch again = task.again.value_or(now + 1);
  Finish(before->path);
  if (has_news)
    Announce(SourceTopic(before->path), Cat(before->path, ", which it uses, changed"), epoch);
  AnnounceAssets(before->path, old_assets, epoch);
  // An input that cannot be read has no hash to agree on, and is left to the next retry.
  const bool all_ran = std::all_of(attempt.used().begin(), attempt.used().end(),
                                   [](const auto& outcome) { return outcome->failure.ok(); });
  if (!current && all_ran && !output.retry)
    MarkPending(before->path, "it changed while it was being imported", std::max(again, now));
  return absl::OkStatus();
}

void Linker::Restart(LinkTask& task) {
  ++task.restarts;
  task.again.reset();
  task.outcomes.clear();
  resumable_.erase(task.source);
  restarted_.push_back(task.source);
}

absl::Status Linker::Retire(LinkTask& task) {
  const std::string source = task.source;
  const Epoch epoch = task.epoch;
  const std::vector<AssetRecord> old_assets = root_.OfSource(source);
  RETURN_IF_ERROR(apply_({.source = source}).status());
  const LinkRecord old = links_.Find(source).value_or(LinkRecord{});
  for (const Hash128& id : old.results) services_.store.Release(id);
  SetUses(task, {});
  links_.SetInputs(source, {});
  links_.Erase(source);
  Finish(source);
  if (old.exports != Exports{}) Announce(SourceTopic(source), Cat(source, " was removed"), epoch);
  AnnounceAssets(source, old_assets, epoch);
  return absl::OkStatus();
}

void Linker::SetUses(LinkTask& task, const std::set<ImageUseRecord>& uses) {
  const std::vector<ImageUseRecord> old = links_.UsesBy(task.source);
  if (std::set(old.begin(), old.end()) == uses) return;
  std::map<std::string, std::map<TextureUsage, uint8_t>> before;
  for (const ImageUseRecord& use : old) before[use.image] = links_.UsagesOf(use.image);
  for (const ImageUseRecord& use : uses) before[use.image] = links_.UsagesOf(use.image);
  links_.SetUses(task.source, uses);
  for (const auto& [image, usages] : before) {
    if (links_.UsagesOf(image) != usages)
      MarkPending(image, Cat(task.source, " changed how it is used"), task.epoch);
    task.images_used_otherwise.insert(image);
  }
}

bool Linker::Awaits(const LinkTask& task, const std::string& source) const {
  std::set<std::string_view> seen = {task.source};
  for (std::vector<const LinkTask*> open = {&task}; !open.empty();) {
    const LinkTask* waiter = open.back();
    open.pop_back();
    for (const std::string& awaited : waiter->awaited) {
      if (const LinkTask* next = tasks_.Find(awaited);
          next != nullptr && seen.insert(awaited).second)
        open.push_back(next);
    }
  }
  return seen.contains(source);
}

void Linker::Announce(const std::string& topic, const std::string& reason, Epoch epoch) {
  for (const Dependant& dependant : LinkTable::Mentioning(services_.database, topic)) {
    if (dependant.profile != profile_.id) continue;
    const LinkTask* task = tasks_.Find(dependant.source);
    // One that waits is linked afresh when its wait ends.
    if (task != nullptr && !task->awaited.empty() && task->epoch <= epoch) continue;
    MarkPending(dependant.source, reason, epoch);
    followers_.insert(dependant.source);
  }
}

void Linker::AnnounceAssets(const std::string& source, const std::vector<AssetRecord>& before,
                            Epoch epoch) {
  std::map<AssetKey, const AssetRecord*> olds;
  for (const AssetRecord& old : before) olds[old.key] = &old;
  for (const AssetRecord& asset : root_.OfSource(source)) {
    const std::string reason = Cat(asset.path.str(), ", which it uses, changed");
    const AssetRecord* old = olds[asset.key];
    if (old == nullptr || std::tie(old->type, old->guid, old->stale, old->orphan) !=
                              std::tie(asset.type, asset.guid, asset.stale, asset.orphan)) {
      Announce(AssetTopic(asset.key), reason, epoch);
      Announce(GuidTopic(asset.guid), reason, epoch);
    }
    if (old == nullptr || old->content == asset.content) continue;
    Announce(ContentTopic(asset.key), reason, epoch);
    if (!LinkTable::Mentioning(services_.database, NeedsTopic(asset.key)).empty() &&
        StrongNeeds(root_, *old) != StrongNeeds(root_, asset))
      Announce(NeedsTopic(asset.key), reason, epoch);
  }
}

absl::Status Linker::LinkFollowers(Epoch now, Generation next) {
  while (!followers_.empty() && services_.database.status().ok()) {
    LinkTask* task = tasks_.Find(followers_.extract(followers_.begin()).value());
    if (task == nullptr || !task->authored || !task->awaited.empty()) continue;
    tasks_.Update(*task, [&] { task->started = true; });
    RETURN_IF_ERROR(Resume(*task, now, next));
  }
  return absl::OkStatus();
}

void Linker::SaveIdentity(const SourceRecord& before, SourceRecord& after) {
  if (after == before) return;
  after.meta_owed |= after.identity != before.identity;
  sources_.Put(after);
  sources_.SetGuids(after.path, AssetGuids(after.identity));
  sources_.OwnUncontested(after.path);
}

bool Linker::Record(LinkTask& task, const Attempt& attempt, LinkOutput& output, Generation next) {
  const LinkRecord old = links_.Find(task.source).value_or(LinkRecord{});
  const bool failed = output.delta.keep_as_stale;
  SortDiagnostics(output.diagnostics);
  LinkRecord link{.source = task.source,
                  .reason = task.reason,
                  .generation = next,
                  .failed = failed,
                  .retry = output.retry,
                  .diagnostics = output.diagnostics,
                  .exports = failed ? old.exports : output.exports};
  std::set<Hash128> results;
  for (const auto& outcome : attempt.used()) {
    link.retry |= !outcome->failure.ok();
    if (outcome->ran) link.microseconds += outcome->microseconds;
    for (const Hash128& id : ResultStore::FilesOf(outcome->job, outcome->result))
      results.insert(id);
  }
  if (link.microseconds == 0) link.microseconds = old.microseconds;
  link.results.assign(results.begin(), results.end());
  for (const Hash128& id : old.results) {
    if (!results.contains(id)) services_.store.Release(id);
  }
  links_.Put(link);
  links_.SetInputs(task.source, attempt.Inputs(output));
  links_.SetMentions(task.source, output.mentions);
  if (failed != old.failed) {
    for (const ImageUseRecord& use : links_.UsesBy(task.source))
      task.images_used_otherwise.insert(use.image);
  }

  for (const Diagnostic& diagnostic : link.diagnostics) {
    if (diagnostic.severity != Severity::kNote) LogWarning(FormatDiagnostic(diagnostic));
  }
  return link.exports != old.exports || failed != old.failed;
}

void Linker::Finish(const std::string& source) {
  const LinkTask task = tasks_.Remove(source);
  resumable_.erase(source);
  followers_.erase(source);
  for (const std::string& name : task.waiters) {
    LinkTask* waiter = tasks_.Find(name);
    if (waiter != nullptr && waiter->awaited.erase(source) > 0 && waiter->awaited.empty())
      resumable_.insert(name);
  }
  for (const std::string& image : task.images_used_otherwise)
    Announce(UsersTopic(image), Cat(source, " changed how it uses ", image), task.epoch);
}

}  // namespace content
