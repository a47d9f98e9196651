// What a link takes and gives, as values.

#ifndef CONTENT_COOKER_LINK_LINKED_H_
#define CONTENT_COOKER_LINK_LINKED_H_

#include <map>
#include <memory>
#include <optional>
#include <set>
#include <string>
#include <variant>
#include <vector>

#include "cooker/contract/job.h"
#include "cooker/contract/outputs.h"
#include "cooker/link/topics.h"
#include "index/link_table.h"
#include "index/source_table.h"

namespace content {

// All that a link knows of its own source in one profile.
struct SourceFacts {
  SourceRecord source;  // It is present.
  std::string profile;
  // In that profile. Nothing if content.toml no longer has it.
  std::optional<SettingValues> settings;
  std::map<TextureUsage, uint8_t> usages;  // As LinkTable::UsagesOf.
  // Of the jobs that earlier Needs named, by the same keys.
  std::map<Hash128, std::shared_ptr<const JobOutcome>> outcomes;
  // Sources that earlier Needs named, and that there is no use in waiting for.
  std::set<std::string> not_coming;
  std::set<std::string> linked_again;  // As earlier Needs asked.
  // What is read in the place of the source's file, if a command has made it.
  std::optional<OutputFile> output;
};

// How a source uses images. With nothing, that stays as it was.
using ImageUses = std::optional<std::set<ImageUseRecord>>;

// What must be done before the source can be linked.
struct Needs {
  // A job's `source` is a blob in the store, or empty for the source's own file.
  std::map<Hash128, Job> jobs;
  std::map<Hash128, OutputFile> outputs;  // For those of them whose blobs a command wrote.
  std::set<std::string> sources;
  std::set<std::string> to_link_again;  // Those of them whose blobs the store has lost.
  ImageUses uses;  // An image makes a texture for a usage only once it knows of it.
};

// A payload in the store. With no result, it is the fallback texture.
struct PayloadSource {
  Hash128 result;
  StoredPayload payload;
};

struct LinkedAsset {
  VirtualPath path;
  Guid guid;
  bool is_main = false;
  std::string descriptor;               // Its keys are real; its row numbers are not yet.
  std::vector<PayloadSource> payloads;  // One for each of its rows, in order.
  std::string exports;

  // These follow from the rest. They take time in proportion to the descriptor, so link has them.
  AssetType type = AssetType::kNone;
  Hash128 content;
  std::vector<AssetHandle> needs;
  Sha256Digest digest{};  // Only with no payloads, since row numbers change it.
};

// What becomes of one source's assets.
struct RootDelta {
  std::string source;
  bool keep_as_stale = false;       // It failed: the last good ones stay.
  std::vector<LinkedAsset> assets;  // Otherwise these replace them all.
};

struct Linked {
  RootDelta delta;
  SourceRecord source;  // With the GUIDs of the parts that it has now.
  ImageUses uses;
  std::string exports;
  bool exports_if_failed = false;  // Otherwise a failure keeps those of the last good link.
  Diagnostics diagnostics;
  bool retry = false;      // What went wrong may not go wrong again.
  bool lost_blob = false;  // The store no longer has an output that it was to read.

  // Everything that it was made from, beside its facts.
  std::set<Topic> topics;
  std::set<Topic> passing_topics;  // These matter only until it is committed.
  RecordedInputs inputs;           // Files that the link itself read, relative to the project.
  std::vector<std::shared_ptr<const JobOutcome>> outcomes;
};

using LinkResult = std::variant<Needs, Linked>;

}  // namespace content

#endif  // CONTENT_COOKER_LINK_LINKED_H_
