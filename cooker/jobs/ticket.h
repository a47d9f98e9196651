// How urgent a piece of work is. The pool, the budget and the work itself all look at one ticket.

#ifndef CONTENT_COOKER_JOBS_TICKET_H_
#define CONTENT_COOKER_JOBS_TICKET_H_

#include <atomic>
#include <cstdint>

namespace content {

// In order of weight.
struct Priority {
  bool asked_for = false;    // A client named it, or a publish waits for it.
  bool foreground = false;   // Its profile is the daemon's own, or a barrier waits for that.
  uint64_t epoch = 0;        // A later save comes first.
  bool blocks_link = false;  // Only orders the queue; it does not make work outrank other work.
};

// Thread-safe.
class Ticket {
 public:
  // Setting `stop` ends the work.
  Ticket(const Priority& priority, const std::atomic<bool>& stop)
      : order_(OrderOf(priority)), stop_(stop) {}

  // Never lowers it. For one thread.
  void Raise(const Priority& priority) {
    if (OrderOf(priority) > order_) order_ = OrderOf(priority);
  }

  uint64_t order() const { return order_; }
  // Work that outranks what is running need not wait for that to end.
  uint64_t rank() const { return order_ >> 1; }
  const std::atomic<bool>& stop() const { return stop_; }

 private:
  static uint64_t OrderOf(const Priority& priority) {
    return uint64_t{priority.asked_for} << 63 | uint64_t{priority.foreground} << 62 |
           priority.epoch << 1 | uint64_t{priority.blocks_link};
  }

  std::atomic<uint64_t> order_;
  const std::atomic<bool>& stop_;
};

}  // namespace content

#endif  // CONTENT_COOKER_JOBS_TICKET_H_
