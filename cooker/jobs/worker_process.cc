#include "cooker/jobs/worker_process.h"

#include <poll.h>
#include <spawn.h>
#include <sys/socket.h>
#include <sys/wait.h>
#include <unistd.h>

#include <chrono>
#include <condition_variable>
#include <csignal>
#include <cstring>
#include <deque>
#include <fstream>
#include <future>
#include <thread>

#include "base/archive.h"
#include "base/status.h"
#include "base/text.h"
#include "cooker/jobs/result_check.h"
#include "cooker/jobs/worker_main.h"

namespace content {
namespace {

absl::Status OutOfMemory(const JobLimits& limits) {
  return ContentError("memory-limit",
                      Cat("its job ran out of memory, with a limit of ", limits.memory_mb,
                          " MB; make the source smaller, or raise job_memory_mb, and any "
                          "total_memory_mb, under [limits] in content.toml"));
}

absl::Status OutOfTime(const JobLimits& limits) {
  return ContentError(
      "time-limit",
      Cat("its job was stopped at the limit of ", limits.seconds,
          " seconds; raise job_seconds under [limits] in content.toml if it needs more"));
}

absl::Status Crashed(int wait_status) {
  const std::string how =
      WIFSIGNALED(wait_status)
          ? Cat("crashed with signal ", WTERMSIG(wait_status), " (",
                sigdescr_np(WTERMSIG(wait_status)) != nullptr ? sigdescr_np(WTERMSIG(wait_status))
                                                              : "unknown",
                ")")
          : Cat("exited with code ", WEXITSTATUS(wait_status));
  return ContentError(
      "importer-crashed",
      Cat("the importer ", how, "; export the source again, and report it if that does not help"));
}

// A worker dies with the thread that started it, so all are started by one that never ends.
int OnLastingThread(const std::function<int()>& work) {
  struct Errands {
    std::mutex mutex;
    std::condition_variable added;
    std::deque<std::packaged_task<int()>> queue;
  };
  static Errands* const errands = [] {
    auto* made = new Errands;
    std::thread([made] {
      for (std::unique_lock lock(made->mutex);; made->queue.pop_front()) {
        made->added.wait(lock, [&] { return !made->queue.empty(); });
        made->queue.front()();
      }
    }).detach();
    return made;
  }();
  std::unique_lock lock(errands->mutex);
  std::future<int> done = errands->queue.emplace_back(work).get_future();
  errands->added.notify_one();
  lock.unlock();
  return done.get();
}

absl::Status GaveWay() { return absl::AbortedError("the job gave way to another"); }

struct Memory {
  uint64_t peak = 0;
  uint64_t now = 0;
};

// Resident sizes, not an address-space limit: under one, a library that gets no memory would blame
// the file, and that error would be cached.
Memory MemoryOf(pid_t pid) {
  Memory memory;
  std::ifstream status(Cat("/proc/", pid, "/status"));
  for (std::string line; memory.now == 0 && std::getline(status, line);) {
    const auto bytes = [&] {
      return std::strtoull(line.c_str() + sizeof "VmHWM", nullptr, 10) << 10;
    };
    if (line.starts_with("VmHWM:")) memory.peak = bytes();
    if (line.starts_with("VmRSS:")) memory.now = bytes();
  }
  return memory;
}

absl::Status SendInput(WorkerChannel& channel,
                       const absl::StatusOr<std::optional<std::string>>& input) {
  if (input.ok())
    return *input ? channel.Send(Message::kBytes, **input) : channel.Send(Message::kAbsent, "");
  // A lost blob, which can be made again.
  if (absl::IsNotFound(input.status())) return input.status();
  return IsContentError(input.status())
             ? channel.Send(Message::kRefused, Serialize(ToDiagnostic(input.status())))
             : absl::AbortedError(input.status().message());
}

}  // namespace

// Asking the kernel takes as long as a small job does. In a moment, no process fills a gigabyte.
bool WorkerProcess::IsPastMemory(const JobLimits& limits) {
  constexpr uint64_t kAmpleMegabytes = 1024;
  const auto now = std::chrono::steady_clock::now();
  if (now > measured_at_ + std::chrono::milliseconds(20) ||
      peak_mb_ + kAmpleMegabytes > limits.memory_mb) {
    measured_at_ = now;
    peak_mb_ = MemoryOf(pid_).peak >> 20;
  }
  return peak_mb_ > limits.memory_mb;
}

absl::Status WorkerProcess::Converse(uint64_t source_size, const JobLimits& limits,
                                     const std::function<absl::Status(WorkerChannel&)>& talk) {
  RETURN_IF_ERROR(StartIfNeeded(limits));
  const auto deadline =
      std::chrono::steady_clock::now() + std::chrono::duration<double>(limits.seconds);
  const auto may_go_on = [&] {
    if (IsStopped()) return absl::CancelledError("the cook was stopped");
    if (std::chrono::steady_clock::now() > deadline) return OutOfTime(limits);
    const Memory memory = MemoryOf(pid_);
    if (memory.peak >> 20 > limits.memory_mb) return OutOfMemory(limits);
    return owner_.share == nullptr || owner_.share->Use(memory.now + source_size) ? absl::OkStatus()
                                                                                  : GaveWay();
  };
  WorkerChannel channel(socket_.get(), may_go_on, limits.memory_mb << 20);
  absl::Status status = talk(channel);
  if (absl::IsOutOfRange(status) || (status.ok() && IsPastMemory(limits)))
    status = OutOfMemory(limits);
  if (status.ok()) return status;
  const int wait_status = End();
  return absl::IsUnavailable(status) ? Crashed(wait_status) : status;
}

absl::StatusOr<ImportResult> WorkerProcess::Import(const Job& job, std::string_view source,
                                                   const ReadInput& read_input,
                                                   const JobLimits& limits,
                                                   const EarlierResult& earlier) {
  ImportResult result;
  RETURN_IF_ERROR(Converse(source.size(), limits, [&](WorkerChannel& channel) -> absl::Status {
    RETURN_IF_ERROR(channel.Send(Message::kImport, Serialize(job, uint64_t{owner_.most_threads})));
    RETURN_IF_ERROR(channel.Send(Message::kBytes, source));
    while (true) {
      ASSIGN_OR_RETURN(const Envelope message, channel.Receive());
      if (message.kind == Message::kNeedInput) {
        RETURN_IF_ERROR(SendInput(channel, read_input(message.body)));
      } else if (message.kind == Message::kEarlier) {
        RETURN_IF_ERROR(channel.Send(Message::kBytes, !earlier.find_like ? ""
                                                      : message.body.empty()
                                                          ? earlier.read_payload()
                                                          : earlier.find_like(message.body)));
      } else if (message.kind == Message::kThreads) {
        const uint64_t threads = owner_.share == nullptr ? 1 : owner_.share->ClaimThreads();
        RETURN_IF_ERROR(channel.Send(Message::kThreads, Serialize(threads)));
      } else {
        ASSIGN_OR_RETURN(result, channel.ReceiveResult(message));
        return absl::OkStatus();
      }
    }
  }));
  // A file may have taken the worker over, so its own word for the result would be worth nothing.
  const absl::Status checked = CheckResult(result);
  if (checked.ok()) return result;
  End();
  // A result that contradicts itself may be an earlier file's doing, so it is not cached.
  const Diagnostic refusal = ToDiagnostic(checked);
  if (refusal.code == "importer-crashed") return checked;
  return ImportResult{.diagnostics = {refusal}};
}

absl::StatusOr<std::string> WorkerProcess::Evaluate(const Kind& kind, std::string_view source,
                                                    const AskLink& answer,
                                                    const JobLimits& limits) {
  return RunWithQuestions(Message::kEvaluate, kind, source, answer, limits);
}

absl::StatusOr<std::optional<std::string>> WorkerProcess::Rename(const Kind& kind,
                                                                 std::string_view source,
                                                                 const Renaming& renaming,
                                                                 const JobLimits& limits) {
  const auto answer = [&](std::string_view path) { return Serialize(renaming(std::string(path))); };
  ASSIGN_OR_RETURN(const std::string result,
                   RunWithQuestions(Message::kRename, kind, source, answer, limits));
  return Deserialize<std::optional<std::string>>(result).value_or(std::nullopt);
}

absl::StatusOr<std::string> WorkerProcess::RunWithQuestions(Message request, const Kind& kind,
                                                            std::string_view source,
                                                            const AskLink& answer,
                                                            const JobLimits& limits) {
  std::string result;
  RETURN_IF_ERROR(Converse(source.size(), limits, [&](WorkerChannel& channel) -> absl::Status {
    RETURN_IF_ERROR(channel.Send(request, kind.name));
    RETURN_IF_ERROR(channel.Send(Message::kBytes, source));
    while (true) {
      ASSIGN_OR_RETURN(Envelope message, channel.Receive());
      if (message.kind != Message::kQuestion) {
        result = std::move(message.body);
        return absl::OkStatus();
      }
      RETURN_IF_ERROR(channel.Send(Message::kBytes, answer(message.body)));
    }
  }));
  return result;
}

absl::StatusOr<CommandEnd> WorkerProcess::RunCommand(const CommandRun& run) {
  RETURN_IF_ERROR(StartIfNeeded(run.limits));
  // The worker keeps the limits, and ends the command's processes when it reads the end of input.
  absl::Status ended_by_us;
  const auto end_for = [&](absl::Status why) {
    ended_by_us.Update(std::move(why));
    shutdown(socket_.get(), SHUT_WR);
  };
  WorkerChannel channel(socket_.get(), [&] {
    if (IsStopped()) end_for(absl::CancelledError("the cook was stopped"));
    return absl::OkStatus();
  });
  const absl::Status sent = channel.Send(Message::kCommand, Serialize(run));
  absl::StatusOr<Envelope> answer = sent.ok() ? channel.Receive() : sent;
  for (; answer.ok() && answer->kind == Message::kMemory; answer = channel.Receive()) {
    if (owner_.share != nullptr &&
        !owner_.share->Use(Deserialize<uint64_t>(answer->body).value_or(0)))
      end_for(GaveWay());
  }
  std::optional<CommandEnd> end =
      answer.ok() ? Deserialize<CommandEnd>(answer->body) : std::nullopt;
  if (!end || !ended_by_us.ok()) {
    const int wait_status = End();
    return ended_by_us.ok() ? Crashed(wait_status) : ended_by_us;
  }
  if (end->stopped == CommandEnd::Stopped::kNo) return *std::move(end);
  return end->stopped == CommandEnd::Stopped::kForTime ? OutOfTime(run.limits)
                                                       : OutOfMemory(run.limits);
}

absl::Status WorkerProcess::StartIfNeeded(const JobLimits& limits) {
  // An idle worker says nothing, so anything to read means that it was killed between jobs.
  if (pollfd idle{socket_.get(), POLLIN, 0};
      pid_ != 0 && (poll(&idle, 1, 0) != 0 || (limits.memory_mb < memory_mb_ &&
                                               MemoryOf(pid_).peak >> 20 > limits.memory_mb)))
    End();
  memory_mb_ = limits.memory_mb;
  return pid_ == 0 ? Start() : absl::OkStatus();
}

absl::Status WorkerProcess::Start() {
  int ends[2];
  if (socketpair(AF_UNIX, SOCK_STREAM | SOCK_CLOEXEC, 0, ends) != 0)
    return ErrnoError(errno, "start", "a worker");
  socket_ = Descriptor(ends[0]);
  const Descriptor theirs(ends[1]);
  // A large source or result then takes fewer turns between the two processes.
  constexpr int kBufferSize = 4 << 20;
  for (const int end : ends)
    setsockopt(end, SOL_SOCKET, SO_SNDBUF, &kBufferSize, sizeof kBufferSize);

  posix_spawn_file_actions_t actions;
  posix_spawn_file_actions_init(&actions);
  posix_spawn_file_actions_adddup2(&actions, theirs.get(), STDIN_FILENO);
  posix_spawn_file_actions_adddup2(&actions, STDERR_FILENO, STDOUT_FILENO);
  posix_spawn_file_actions_addclosefrom_np(&actions, STDERR_FILENO + 1);
  // A group of its own keeps a terminal's Ctrl-C from looking like a crash.
  posix_spawnattr_t attributes;
  posix_spawnattr_init(&attributes);
  posix_spawnattr_setflags(&attributes, POSIX_SPAWN_SETPGROUP);

  std::string name = "contentd-worker";
  std::string flag(kWorkerFlag);
  char* arguments[] = {name.data(), flag.data(), nullptr};
  const int error = OnLastingThread([&] {
    return posix_spawn(&pid_, program_.c_str(), &actions, &attributes, arguments, environ);
  });
  posix_spawnattr_destroy(&attributes);
  posix_spawn_file_actions_destroy(&actions);
  if (error == 0) return absl::OkStatus();
  pid_ = 0;
  return ErrnoError(error, "start the worker", program_);
}

int WorkerProcess::End() {
  int wait_status = 0;
  if (pid_ == 0) return wait_status;
  kill(pid_, SIGKILL);
  while (waitpid(pid_, &wait_status, 0) < 0 && errno == EINTR) {
  }
  pid_ = 0;
  socket_ = Descriptor();
  return wait_status;
}

}  // namespace content
