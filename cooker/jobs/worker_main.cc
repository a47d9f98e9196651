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
#include "cooker/importers/registry.h"
#include "cooker/jobs/confinement.h"
#include "cooker/jobs/result_check.h"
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

absl::Status ServeJob(WorkerChannel& channel, const ImportFunction& import) {
  ASSIGN_OR_RETURN(const Envelope request, channel.Receive());
  if (request.kind == Message::kCommand)
    return channel.Send(
        Message::kCommand,
        Serialize(
            Supervise(Deserialize<CommandRun>(request.body).value_or(CommandRun{}), STDIN_FILENO)));
  ASSIGN_OR_RETURN(const Envelope source, channel.Receive());
  Job job;
  uint32_t threads = 1;
  ByteReader reader(request.body);
  reader(job, threads);
  CHECK(reader.ok());
  absl::StatusOr<ImportResult> result =
      import(job, {source.body, job.settings,
                   [&](const std::string& path) { return AskForInput(channel, path); },
                   job.extension, threads});
  // An importer's mistake must stop here, where it costs one source.
  const absl::Status status = result.ok() ? CheckResult(*result) : result.status();
  if (absl::IsResourceExhausted(status)) throw std::bad_alloc();
  return channel.SendResult(status.ok() ? *std::move(result)
                                        : ImportResult{.diagnostics = {ToDiagnostic(status)}});
}

}  // namespace

absl::StatusOr<ImportResult> ImportWithRegistry(const Job& job, const ImportRequest& request) {
  const Importer* importer = ImporterNamed(job.importer);
  CHECK(importer != nullptr && importer->version == job.version);
  return importer->import(request);
}

void ReuseFreedMemory() {
  mallopt(M_MMAP_THRESHOLD, 32 << 20);
  mallopt(M_TRIM_THRESHOLD, 64 << 20);
  mallopt(M_TOP_PAD, 1 << 20);
  // With more arenas than cores, what one waiting thread has freed is of no use to the next.
  mallopt(M_ARENA_MAX, static_cast<int>(CoreCount()));
}

int WorkerMain(const ImportFunction& import) {
  using Clock = std::chrono::steady_clock;
  constexpr std::chrono::milliseconds kLongJob(50);
  constexpr int kNiceness = 10;
  // If the parent died before this, the first Receive() fails.
  prctl(PR_SET_PDEATHSIG, SIGKILL);
  prctl(PR_SET_NAME, "contentd-worker");
  setpriority(PRIO_PROCESS, 0, getpriority(PRIO_PROCESS, 0) + kNiceness);
  const rlimit no_core{0, 0};
  setrlimit(RLIMIT_CORE, &no_core);

  ConfineIfAsked();
  ReuseFreedMemory();
  WorkerChannel channel(STDIN_FILENO);
  try {
    for (auto start = Clock::now(); ServeJob(channel, import).ok();) {
      // Only a long job can have taken much memory, and the next short one would take it back.
      if (Clock::now() - std::exchange(start, Clock::now()) > kLongJob) malloc_trim(0);
    }
  } catch (const std::bad_alloc&) {
    channel.Send(Message::kOutOfMemory, "").IgnoreError();
  }
  return 0;
}

}  // namespace content
