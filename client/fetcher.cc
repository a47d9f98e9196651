#include "client/fetcher.h"

#include <algorithm>

#include "base/status.h"
#include "base/text.h"

namespace content {
namespace {

using namespace std::chrono_literals;

// An urgent job waits for at most one batch.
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

Fetcher::Fetcher(std::shared_ptr<const Container> container, std::chrono::milliseconds patience)
    : patience_(std::min<std::chrono::milliseconds>(patience, 24h * 365)),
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
  PriorityQueue<Job>& queue = queues_[best];
  size_t bytes = 0;
  do {
    const Job& job = batch.emplace_back(queue.Pop()).work;
    if (job.goes_alone) break;
    if (!job.reading) continue;
    for (const PayloadRange& range : job.reading->missing()) bytes += range.size;
  } while (!queue.empty() && !queue.Top().work.goes_alone && batch.size() < kMostJobs &&
           bytes < kMostPayloadBytes);
  return best;
}

Fetcher::Clock::time_point Fetcher::LastMoment(const Job& job) const {
  return std::max(job.since, away_since_.value_or(Clock::now())) + patience_;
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
                                 away_since_ ? 100ms : 1000ms));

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
  const bool may_pass = MayPass(status);
  if (may_pass && !away_since_)
    away_since_ = absl::IsDeadlineExceeded(status)
                      ? std::max(started, Clock::now() - limits_.timeout())
                      : Clock::now();
  for (Entry& entry : batch) {
    Job& job = entry.work;
    if (may_pass ? Clock::now() < LastMoment(job) : !std::exchange(job.goes_alone, true)) {
      Push(stage, std::move(entry));
    } else if (stage == kName) {
      job.found(status);
    } else {
      job.fetched(status);
    }
  }
  std::unique_lock lock(mutex_);
  if (may_pass) wake_.wait_for(lock, 50ms, [&] { return stop_; });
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
  const BatchReader::PartsSink sink = [&](AssetParts parts) {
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
