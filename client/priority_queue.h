// Work that waits, the most urgent first, whose priorities can change meanwhile.

#ifndef CONTENT_CLIENT_PRIORITY_QUEUE_H_
#define CONTENT_CLIENT_PRIORITY_QUEUE_H_

#include <algorithm>
#include <atomic>
#include <cstdint>
#include <memory>
#include <utility>
#include <vector>

namespace content {

// Copies share one value, which any thread may read.
class LoadPriority {
 public:
  explicit LoadPriority(int value = 0) : value_(std::make_shared<std::atomic<int>>(value)) {}

  int get() const { return *value_; }
  void Set(int value) const {
    if (value_->exchange(value) != value) ++Changes();
  }

  // Of all priorities. Work passes from queue to queue, so each watches this and sorts itself
  // again.
  static std::atomic<uint64_t>& Changes() {
    static std::atomic<uint64_t> changes = 0;
    return changes;
  }

 private:
  std::shared_ptr<std::atomic<int>> value_;
};

// Work is dropped once `wanted` has expired. Only the loader's own thread keeps that alive.
struct WorkTicket {
  std::weak_ptr<const void> wanted;
  LoadPriority priority;
};

// Among equals, the first to come. Its owner guards it.
template <class T>
class PriorityQueue {
 public:
  struct Entry {
    WorkTicket ticket;
    T work;
  };

  bool empty() const { return heap_.empty(); }

  void Push(Entry entry) {
    const int priority = entry.ticket.priority.get();
    heap_.push_back({priority, ++count_, std::make_unique<Entry>(std::move(entry))});
    std::push_heap(heap_.begin(), heap_.end());
  }

  // These require that it is not empty. They give unwanted work too, to be destroyed outside a
  // lock.
  const Entry& Top() {
    if (const uint64_t changes = LoadPriority::Changes();
        std::exchange(changes_seen_, changes) != changes) {
      for (Place& place : heap_) place.priority = place.entry->ticket.priority.get();
      std::make_heap(heap_.begin(), heap_.end());
    }
    return *heap_.front().entry;
  }

  Entry Pop() {
    Top();
    std::pop_heap(heap_.begin(), heap_.end());
    Entry entry = std::move(*heap_.back().entry);
    heap_.pop_back();
    return entry;
  }

 private:
  struct Place {
    int priority = 0;
    uint64_t order = 0;
    std::unique_ptr<Entry> entry;

    bool operator<(const Place& other) const {
      return priority != other.priority ? priority < other.priority : order > other.order;
    }
  };

  std::vector<Place> heap_;
  uint64_t count_ = 0;
  uint64_t changes_seen_ = 0;
};

}  // namespace content

#endif  // CONTENT_CLIENT_PRIORITY_QUEUE_H_
