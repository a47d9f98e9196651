#include "client/fetcher.h"

#include <algorithm>

#include "base/status.h"
#include "base/text.h"

namespace content {
namespace {

using namespace std::chrono_literals;

// An urgent job waits for the call in progress. With less urgent ones, it goes in a batch an eighth
// of this size.
constexpr size_t kMostJobs = 2048;
constexpr size_t kMostPayloadBytes = 8 << 20;
constexpr size_t kMostBytesAhead = 64 << 20;

// Whether a failure is that of a daemon which is away, or has moved on.
bool MayPass(const absl::Status& status) {
  return absl::IsUnavailable(status) || absl::IsFailedPrecondition(status) ||
         absl::IsCancelled(status) || absl::IsDeadlineExceeded(status);
}

size_t SizeOf(const AssetParts& parts) {
  size_t size = sizeof parts + parts.descriptor.size();
  for (const std::optional<Bytes>& payload : parts.payloads) size += payload ? payload->size() : 0;
  return size;
}

}  // namespace

Fetcher::Fetcher(std::shared_ptr<const Container> container, std::chrono::milliseconds patience,
                 Workers& workers)
    : patience_(std::min<std::chrono::milliseconds>(patience, 24h * 365)),
      workers_(workers),
      container_(std::move(container)),
      thread_(&Fetcher::Run, this) {}

Fetcher::~Fetcher() {
  {
    const std::lock_guard lock(mutex_);
    stop_ = true;
  }
  wake_.notify_all();
  limits_.CancelAll();
  thread_.join();
}

void Fetcher::Use(std::shared_ptr<const Container> container) {
  const std::lock_guard lock(mutex_);
  container_.swap(container);
  ++containers_;
}

void Fetcher::Find(WorkTicket ticket, std::string name, Found found) {
  Push(kName, {std::move(ticket), {.name = std::move(name), .found = std::move(found)}});
}

void Fetcher::Fetch(WorkTicket ticket, ReadOrder order, bool with_needs, Fetched fetched) {
  Push(kDescriptor,
       {std::move(ticket),
        {.with_needs = with_needs, .order = std::move(order), .fetched = std::move(fetched)}});
}

void Fetcher::Push(Stage stage, Entry entry) {
  {
    const std::lock_guard lock(mutex_);
    queues_[stage].Push(std::move(entry));
  }
  wake_.notify_one();
}

// Nothing once it is to stop.
std::optional<Fetcher::Stage> Fetcher::Take(Batch& batch,
                                            std::shared_ptr<const Container>& container) {
  std::unique_lock lock(mutex_);
  const auto has_work = [&] {
    return stop_ || std::any_of(queues_.begin(), queues_.end(),
                                [](const auto& queue) { return !queue.empty(); });
  };
  const bool was_idle = !wake_.wait_for(lock, 2s, has_work);
  if (was_idle) {
    ahead_.clear();
    ahead_bytes_ = 0;
    away_since_.reset();
    wake_.wait(lock, has_work);
  }
  if (stop_) return std::nullopt;
  if (std::exchange(in_use_, containers_) != containers_) {
    ahead_.clear();
    ahead_bytes_ = 0;
  }
  container = container_;

  const auto urgency = [&](Stage stage) {
    return queues_[stage].empty() ? INT64_MIN : queues_[stage].Top().ticket.priority.get();
  };
  Stage best = kName;
  for (const Stage stage : {kDescriptor, kPayloads})
    best = urgency(stage) > urgency(best) ? stage : best;
  TakeBatch(queues_[best], batch);
  return best;
}

void Fetcher::TakeBatch(PriorityQueue<Job>& queue, Batch& batch) {
  const int highest = queue.Top().ticket.priority.get();
  size_t bytes = 0;
  while (!queue.empty()) {
    const Job& next = queue.Top().work;
    const bool is_less_urgent = queue.Top().ticket.priority.get() < highest;
    const size_t share = is_less_urgent ? 8 : 1;
    if (next.reading) {
      for (const PayloadRange& range : next.reading->missing()) bytes += range.size;
    }
    if (!batch.empty() && (next.goes_alone || batch[0].work.goes_alone ||
                           batch.size() >= kMostJobs / share || bytes > kMostPayloadBytes / share))
      return;
    batch.emplace_back(queue.Pop()).work.with_needs &= !is_less_urgent;
  }
}

Fetcher::Clock::time_point Fetcher::LastMoment(const Job& job) const {
  return job.failing_since.value_or(std::max(job.since, away_since_.value_or(Clock::now()))) +
         patience_;
}

void Fetcher::Run() {
  limits_.ApplyToThisThread();
  while (true) {
    Batch batch;
    std::shared_ptr<const Container> container;
    const std::optional<Stage> stage = Take(batch, container);
    if (!stage) return;
    std::erase_if(batch, [](const Entry& entry) { return entry.ticket.wanted.expired(); });
    if (batch.empty()) continue;

    const Clock::time_point started = Clock::now();
    Clock::time_point last = Clock::time_point::max();
    for (const Entry& entry : batch) last = std::min(last, LastMoment(entry.work));
    limits_.set_timeout(std::max(std::chrono::ceil<std::chrono::milliseconds>(last - started),
                                 away_since_ ? 100ms : 5000ms));

    const BatchReader one_by_one(*container);
    const auto* own = dynamic_cast<const BatchReader*>(container.get());
    const BatchReader& reader = own == nullptr ? one_by_one : *own;
    const absl::Status status = stage == kName         ? FindNames(*container, batch)
                                : stage == kDescriptor ? ReadDescriptors(*container, reader, batch)
                                                       : ReadPayloads(reader, batch);
    if (status.ok()) {
      away_since_.reset();
    } else {
      AfterFailure(*stage, status, started, batch);
    }
  }
}

void Fetcher::AfterFailure(Stage stage, const absl::Status& status, Clock::time_point started,
                           Batch& batch) {
  if (!MayPass(status)) {
    for (Entry& entry : batch) {
      if (std::exchange(entry.work.goes_alone, true)) {
        Fail(entry.work, status);
      } else {
        Push(stage, std::move(entry));
      }
    }
    return;
  }
  const bool others_succeed = !away_since_;
  const Clock::time_point since = away_since_.value_or(
      absl::IsDeadlineExceeded(status) ? std::max(started, Clock::now() - limits_.timeout())
                                       : Clock::now());
  away_since_ = since;
  for (Entry& entry : batch) {
    Job& job = entry.work;
    job.goes_alone |= others_succeed && job.failing_since;
    job.failing_since = job.failing_since.value_or(std::max(job.since, since));
    Push(stage, std::move(entry));
  }
  GiveUpOverdue(status);
  std::unique_lock lock(mutex_);
  wake_.wait_for(lock, 50ms, [&] { return stop_; });
}

// In every queue, since the most urgent jobs may keep the others from ever being tried.
void Fetcher::GiveUpOverdue(const absl::Status& status) {
  Batch overdue;
  {
    const std::lock_guard lock(mutex_);
    for (PriorityQueue<Job>& queue : queues_) {
      for (PriorityQueue<Job> all = std::exchange(queue, {}); !all.empty();) {
        if (LastMoment(all.Top().work) <= Clock::now()) {
          overdue.push_back(all.Pop());
        } else {
          queue.Push(all.Pop());
        }
      }
    }
  }
  for (Entry& entry : overdue) Fail(entry.work, status);
}

void Fetcher::Fail(Job& job, const absl::Status& status) {
  if (job.found) return job.found(status);
  job.fetched(status);
}

absl::Status Fetcher::FindNames(const Container& container, Batch& batch) {
  std::vector<std::string> names;
  names.reserve(batch.size());
  for (const Entry& entry : batch) names.push_back(entry.work.name);
  ASSIGN_OR_RETURN(auto found, container.Resolve(names));
  found.resize(batch.size());
  for (size_t i = 0; i < batch.size(); ++i) {
    const std::optional<AssetInfo>& asset = found[i];
    batch[i].work.found(asset ? std::optional(asset->key) : std::nullopt);
  }
  return absl::OkStatus();
}

absl::Status Fetcher::ReadDescriptors(const Container& container, const BatchReader& reader,
                                      Batch& batch) {
  std::multimap<AssetKey, Entry> waiting;
  std::array<std::vector<AssetKey>, 2> keys;  // Without their needs, and with.
  workers_.GiveTogether([&] {
    for (Entry& entry : std::exchange(batch, {})) {
      const AssetKey key = entry.work.order.key;
      if (auto ahead = ahead_.extract(key)) {
        ahead_bytes_ -= SizeOf(ahead.mapped());
        Begin(reader, std::move(entry), std::move(ahead.mapped()));
        continue;
      }
      keys[entry.work.with_needs ? 1 : 0].push_back(key);
      waiting.emplace(key, std::move(entry));
    }
  });
  const auto receive = [&](AssetParts parts) {
    const AssetKey key = parts.info.key;
    const size_t size = SizeOf(parts);
    if (auto asked = waiting.extract(key)) {
      while (auto again = waiting.extract(key)) Begin(reader, std::move(again.mapped()), parts);
      Begin(reader, std::move(asked.mapped()), std::move(parts));
    } else if (ahead_bytes_ + size <= kMostBytesAhead &&
               ahead_.try_emplace(key, std::move(parts)).second) {
      ahead_bytes_ += size;
    }
  };
  const BatchReader::PartsSink sink = [&](std::vector<AssetParts> some) {
    workers_.GiveTogether([&] {
      for (AssetParts& parts : some) receive(std::move(parts));
    });
  };
  absl::Status status;
  for (const size_t with_needs : {0, 1}) {
    if (status.ok() && !keys[with_needs].empty())
      status = reader.ReadAssets(keys[with_needs], with_needs == 1, sink);
  }
  for (auto& [key, entry] : waiting) {
    if (status.ok()) {
      entry.work.fetched(
          absl::NotFoundError(Cat("no asset ", key.ToString(), " in ", container.name())));
    } else {
      batch.push_back(std::move(entry));
    }
  }
  return status;
}

void Fetcher::Begin(const BatchReader& reader, Entry entry, AssetParts parts) {
  Job& job = entry.work;
  AssetReading reading(job.order, std::move(parts));
  for (size_t i = 0; i < reading.missing().size(); ++i) {
    std::optional<Bytes> bytes = reader.ReadAtOnce(reading.missing()[i]);
    if (!bytes) {
      job.reading = std::move(reading);
      job.read_from = in_use_;
      job.failing_since.reset();
      return Push(kPayloads, std::move(entry));
    }
    reading.Supply(i, *std::move(bytes));
  }
  job.fetched(std::move(reading));
}

absl::Status Fetcher::ReadPayloads(const BatchReader& reader, Batch& batch) {
  std::vector<PayloadRange> ranges;
  for (Entry& entry : std::exchange(batch, {})) {
    std::optional<AssetReading>& reading = entry.work.reading;
    if (reading && entry.work.read_from == in_use_) {
      ranges.insert(ranges.end(), reading->missing().begin(), reading->missing().end());
      batch.push_back(std::move(entry));
    } else {
      // Its rows are of another generation.
      reading.reset();
      Push(kDescriptor, std::move(entry));
    }
  }
  ASSIGN_OR_RETURN(std::vector<Bytes> payloads, reader.ReadRanges(ranges));
  auto next = payloads.begin();
  for (Entry& entry : batch) {
    std::optional<AssetReading>& reading = entry.work.reading;
    if (!reading) continue;
    for (size_t i = 0; i < reading->missing().size(); ++i) reading->Supply(i, std::move(*next++));
    entry.work.fetched(*std::move(reading));
  }
  return absl::OkStatus();
}

}  // namespace content
