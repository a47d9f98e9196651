// The test programs are also their own workers, with an importer that misbehaves on request.
#include <gtest/gtest.h>
#include <sys/statvfs.h>
#include <unistd.h>

#include <csignal>
#include <fstream>

#include "cooker/jobs/worker_main.h"
#include "cooker/kinds/all_kinds.h"

namespace content {
namespace {

absl::StatusOr<ImportResult> ImportOrMisbehave(const Kind& kind, const ImportRequest& request,
                                               const Settings& settings) {
  const auto asks = [&](std::string_view word) {
    return request.source.find(word) != std::string_view::npos;
  };
  if (asks("test:crash")) raise(SIGKILL);
  while (asks("test:hang")) pause();
  if (asks("test:hog")) {
    const std::string hoard(size_t{600} << 20, 'x');
    while (hoard.back() == 'x') pause();
  }
  // Waits until the test has opened and closed the FIFO that follows.
  if (constexpr std::string_view kGate = "test:gate:"; asks(kGate)) {
    const std::string_view rest = request.source.substr(request.source.find(kGate) + kGate.size());
    std::ifstream(std::string(rest.substr(0, rest.find('"')))).get();
  }
  absl::StatusOr<ImportResult> result = kind.import(request, settings);
  if (asks("test:lie") && result.ok()) result->payloads.clear();
  return result;
}

KindTable MisbehavingKinds() {
  KindTable kinds;
  for (const Kind& kind : AllKinds().all()) {
    Kind wrapped = kind;
    if (kind.import) wrapped.import = std::bind_front(ImportOrMisbehave, kind);
    kinds.Add(std::move(wrapped));
  }
  return kinds;
}

}  // namespace

}  // namespace content

int main(int argc, char** argv) {
  if (argc == 2 && argv[1] == content::kWorkerFlag)
    return content::WorkerMain(content::MisbehavingKinds());
  // For the loops that cook thousands of times, which would otherwise mostly wait for syncs.
  struct statvfs memory {};
  if (statvfs("/dev/shm", &memory) == 0 && memory.f_bavail * memory.f_frsize > (1U << 30))
    setenv("TMPDIR", "/dev/shm", 1);
  // Permission to run commands is then recorded with the test's own files.
  setenv("XDG_STATE_HOME", testing::TempDir().c_str(), 1);
  testing::InitGoogleTest(&argc, argv);
  return RUN_ALL_TESTS();
}
