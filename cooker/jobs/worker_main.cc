#include "cooker/jobs/worker_main.h"

#include <malloc.h>
#include <sys/prctl.h>
#include <sys/resource.h>
#include <unistd.h>

#include <chrono>
#include <csignal>
#include <new>

#include "base/archive.h"
#include "base/parallel.h"
#include "base/status.h"
#include "cooker/contract/job.h"
#include "cooker/jobs/confinement.h"
#include "cooker/jobs/supervise.h"
#include "cooker/jobs/worker_channel.h"

namespace content {
namespace {

absl::StatusOr<std::optional<std::string>> AskForInput(WorkerChannel& channel,
                                                       const std::string& path) {
  RETURN_IF_ERROR(channel.Send(Message::kNeedInput, path));
  ASSIGN_OR_RETURN(Envelope answer, channel.Receive());
  if (answer.kind == Message::kAbsent) return std::nullopt;
  if (answer.kind == Message::kBytes) return std::move(answer.body);
  const Diagnostic refusal = Deserialize<Diagnostic>(answer.body).value_or(Diagnostic{});
  return ContentError(refusal.code, refusal.message);
}

// With no parent there is nobody to work for.
std::string Ask(WorkerChannel& channel, Message kind, std::string_view question) {
  absl::StatusOr<Envelope> answer =
      channel.Send(kind, question).ok() ? channel.Receive() : absl::UnavailableError("");
  if (!answer.ok()) _exit(0);
  return std::move(answer->body);
}

absl::Status ServeImport(WorkerChannel& channel, const KindTable& kinds, std::string_view request) {
  ASSIGN_OR_RETURN(const Envelope source, channel.Receive());
  Job job;
  uint64_t most_threads = 1;
  ByteReader reader(request);
  reader(job, most_threads);
  const Kind* kind = kinds.Named(job.importer);
  CHECK(reader.ok() && kind != nullptr && kind->version == job.version);
  const ThreadShare threads(most_threads, [&] {
    return Deserialize<uint64_t>(Ask(channel, Message::kThreads, "")).value_or(1);
  });
  absl::StatusOr<ImportResult> result = kind->import(
      {source.body,
       [&](const std::string& path) { return AskForInput(channel, path); },
       job.extension,
       threads,
       {[&](std::string_view finding) { return Ask(channel, Message::kEarlier, finding); },
        [&] { return Ask(channel, Message::kEarlier, ""); }}},
      Settings(kinds.settings(), job.settings));
  if (absl::IsResourceExhausted(result.status())) throw std::bad_alloc();
  if (!result.ok()) result = ImportResult{.diagnostics = {ToDiagnostic(result.status())}};
  return channel.SendResult(*result);
}

// The text of a large document is copied several times on its way. If freed blocks stayed in the
// heap, as they do for importers, all the copies would count against its limit.
void FreeLargeBlocksAtOnce(std::string_view document) {
  constexpr int kLarge = 1 << 20;
  if (document.size() > kLarge) mallopt(M_MMAP_THRESHOLD, kLarge);
}

absl::Status ServeEvaluation(WorkerChannel& channel, const Kind* kind) {
  CHECK(kind != nullptr);
  ASSIGN_OR_RETURN(const Envelope source, channel.Receive());
  FreeLargeBlocksAtOnce(source.body);
  return channel.Send(Message::kBytes, kind->evaluate(source.body, [&](std::string_view question) {
    return Ask(channel, Message::kQuestion, question);
  }));
}

absl::Status ServeRenaming(WorkerChannel& channel, const Kind* kind) {
  CHECK(kind != nullptr);
  ASSIGN_OR_RETURN(const Envelope source, channel.Receive());
  FreeLargeBlocksAtOnce(source.body);
  std::map<std::string, std::string> answers;
  const auto renaming = [&](const std::string& path) {
    const auto [entry, is_new] = answers.try_emplace(path);
    if (is_new) entry->second = Ask(channel, Message::kQuestion, path);
    return Deserialize<std::optional<std::string>>(entry->second).value_or(std::nullopt);
  };
  return channel.Send(Message::kBytes, Serialize(kind->rename(source.body, renaming)));
}

absl::Status ServeCommand(WorkerChannel& channel, std::string_view request) {
  const std::optional<CommandRun> run = Deserialize<CommandRun>(request);
  CHECK(run.has_value());
  // If the parent has gone, Supervise sees that too.
  const auto report = [&](uint64_t bytes) {
    channel.Send(Message::kMemory, Serialize(bytes)).IgnoreError();
  };
  return channel.Send(Message::kCommand, Serialize(Supervise(*run, STDIN_FILENO, report)));
}

absl::Status ServeJob(WorkerChannel& channel, const KindTable& kinds) {
  ASSIGN_OR_RETURN(const Envelope request, channel.Receive());
  if (request.kind == Message::kCommand) return ServeCommand(channel, request.body);
  if (request.kind == Message::kImport) return ServeImport(channel, kinds, request.body);
  const Kind* kind = kinds.Named(request.body);
  absl::Status status = request.kind == Message::kRename ? ServeRenaming(channel, kind)
                                                         : ServeEvaluation(channel, kind);
  ReuseFreedMemory();
  return status;
}

}  // namespace

void ReuseFreedMemory() {
  mallopt(M_MMAP_THRESHOLD, 32 << 20);
  mallopt(M_TRIM_THRESHOLD, 64 << 20);
  mallopt(M_TOP_PAD, 1 << 20);
  // With more arenas than cores, what one waiting thread has freed is of no use to the next.
  mallopt(M_ARENA_MAX, static_cast<int>(CoreCount()));
}

int WorkerMain(const KindTable& kinds) {
  using Clock = std::chrono::steady_clock;
  constexpr std::chrono::milliseconds kLongJob(50);
  constexpr int kNiceness = 10;
  // If the parent died before this, the first Receive() fails.
  prctl(PR_SET_PDEATHSIG, SIGKILL);
  prctl(PR_SET_NAME, "contentd-worker");
  setpriority(PRIO_PROCESS, 0, getpriority(PRIO_PROCESS, 0) + kNiceness);
  const rlimit no_core{0, 0};
  setrlimit(RLIMIT_CORE, &no_core);

  if (const absl::Status confined = ConfineIfAsked(); !confined.ok()) {
    std::fprintf(stderr, "contentd-worker: %s\n", std::string(confined.message()).c_str());
    return 1;
  }
  ReuseFreedMemory();
  WorkerChannel channel(STDIN_FILENO);
  try {
    for (auto start = Clock::now(); ServeJob(channel, kinds).ok();) {
      // Only a long job can have taken much memory, and the next short one would take it back.
      if (Clock::now() - std::exchange(start, Clock::now()) > kLongJob) malloc_trim(0);
    }
  } catch (const std::bad_alloc&) {
    channel.Send(Message::kOutOfMemory, "").IgnoreError();
  }
  return 0;
}

}  // namespace content
