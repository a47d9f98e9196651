#ifndef CONTENT_COOKER_JOBS_JOB_H_
#define CONTENT_COOKER_JOBS_JOB_H_

#include <map>
#include <memory>
#include <string>
#include <vector>

#include "cooker/importers/importer.h"
#include "cooker/project/config.h"

namespace content {

// Everything that an import starts from. With the inputs that it goes on to read, it decides the
// result.
struct Job {
  std::string importer;
  std::string version;
  ImportSettings settings;
  Hash128 source;
  std::string extension;  // Only for an importer that needs it.

  void Fields(auto& f) { f(importer, version, settings, source, extension); }
};

// Files by name, each with the hash that it had; an empty hash means that it was absent.
using RecordedInputs = std::map<std::string, Hash128>;

// Streams the bytes of a result's payloads. It is called once for each, in order.
using ReadPayload = std::function<absl::Status(const Payload& payload, const ChunkSink& sink)>;

using StreamBytes = std::function<absl::Status(const ChunkSink& sink)>;

// A payload as it came from the team. Its hash is what the server says, and is checked as it is
// unpacked.
struct PackedPayload {
  Hash128 hash;
  uint64_t packed_size = 0;
  StreamBytes unpack;
};

struct StoredPayload {
  ResourceRow row;
  Hash128 identity;     // Of the row's fields and the bytes.
  uint64_t offset = 0;  // Among the result's payloads.
  bool apart = false;   // Its bytes are not in the result's file; see result_store.h.

  void Fields(auto& f) { f(row, identity, offset, apart); }
};

// An ImportResult as the store keeps it, with the bulk left on disk. A failed import has no
// products.
struct JobResult {
  Hash128 id;
  RecordedInputs inputs;  // Relative to the source's folder.
  std::vector<Product> products;
  std::vector<StoredPayload> payloads;
  std::vector<ImageUse> images;
  std::vector<Hash128> embedded;  // The sources of further jobs, as blobs in the store.
  std::vector<PartIdentity> nodes;
  Diagnostics diagnostics;
  std::shared_ptr<const PackedPayload> packed;  // Keeps that in memory. It is not stored.

  void Fields(auto& f) { f(id, inputs, products, payloads, images, embedded, nodes, diagnostics); }
};

struct CommandRun {
  std::vector<std::string> arguments;  // The first is the program's path.
  std::string folder;
  JobLimits limits;

  void Fields(auto& f) { f(arguments, folder, limits); }
};

struct CommandEnd {
  enum class Stopped : uint8_t { kNo, kForTime, kForMemory };
  Stopped stopped = Stopped::kNo;
  int wait_status = 0;
  std::string output;  // The start of what it wrote to standard output and standard error.

  void Fields(auto& f) { f(stopped, wait_status, output); }
};

// The answer for an input that is not within the source folders.
absl::Status OutsideSources(const std::string& name);

// Runs jobs somewhere that a crash does not reach us from.
class JobRunner {
 public:
  virtual ~JobRunner() = default;

  // What is wrong with the content comes back as a result with diagnostics and no products. A
  // failure is a crash, a limit or an I/O error, which another try might not meet.
  virtual absl::StatusOr<ImportResult> Run(const Job& job, std::string_view source,
                                           const ReadInput& read_input,
                                           const JobLimits& limits) = 0;
  // Being stopped at a limit is a failure.
  virtual absl::StatusOr<CommandEnd> RunCommand(const CommandRun& run) = 0;
};

}  // namespace content

#endif  // CONTENT_COOKER_JOBS_JOB_H_
