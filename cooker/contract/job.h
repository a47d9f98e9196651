// What link asks to have run, and what comes back.

#ifndef CONTENT_COOKER_CONTRACT_JOB_H_
#define CONTENT_COOKER_CONTRACT_JOB_H_

#include <map>
#include <memory>
#include <string>
#include <vector>

#include "cooker/contract/products.h"
#include "index/setting_values.h"

namespace content {

// Everything that an import starts from. With the inputs that it goes on to read, it decides the
// result.
struct Job {
  std::string importer;  // Its kind's name.
  std::string version;
  SettingValues settings;
  Hash128 source;
  std::string extension;  // Only for a kind that needs it.

  void Fields(auto& f) { f(importer, version, settings, source, extension); }
};

// Files by name, each with the hash that it had; an empty hash means that it was absent.
using RecordedInputs = std::map<std::string, Hash128>;

struct StoredPayload {
  ResourceRow row;
  Hash128 identity;     // Of the row's fields and the bytes.
  uint64_t offset = 0;  // Among the result's payloads.

  void Fields(auto& f) { f(row, identity, offset); }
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
  std::vector<std::string> references;
  std::vector<std::string> findings;  // Of a command that keeps its files: the name of each blob.
  Diagnostics diagnostics;

  void Fields(auto& f) {
    f(id, inputs, products, payloads, images, embedded, nodes, references, findings, diagnostics);
  }
};

struct JobOutcome {
  Job job;               // With the hash of the source as it was really read.
  absl::Status failure;  // A crash, a limit or an I/O error. NotFound when a blob is gone.
  JobResult result;
  RecordedInputs files;  // All that it depended on, the source too, relative to the project.
  uint64_t microseconds = 0;
  bool ran = false;  // The importer ran: no store had the result.
  bool from_team = false;
  std::shared_ptr<void> hold;  // While this lives, the store keeps the result's files.
};

}  // namespace content

#endif  // CONTENT_COOKER_CONTRACT_JOB_H_
