#include "server/team/team_cache.h"

#include <algorithm>

#include "base/archive.h"
#include "base/log.h"
#include "base/status.h"
#include "base/text.h"

namespace content {
namespace {

// S3 limits the rate of requests for each prefix, and a folder is quicker with fewer files.
std::string NameOf(std::string_view kind, const Sha256Digest& key) {
  const std::string hex = ToHex(key);
  return Cat("v1/", kind, "/", hex.substr(0, 2), "/", hex);
}

// It follows the bytes, and ties them to their name.
std::string Seal(const Sha256Digest& key, std::string_view bytes) {
  return Serialize(HashBytes(Serialize(key, HashBytes(bytes))));
}
}  // namespace

absl::StatusOr<std::string> TeamCache::Get(std::string_view kind, const Sha256Digest& key) {
  ASSIGN_OR_RETURN(std::string bytes, store_->Get(NameOf(kind, key)));
  const size_t size = bytes.size() - std::min(bytes.size(), sizeof(Hash128));
  if (bytes.substr(size) != Seal(key, std::string_view(bytes).substr(0, size))) {
    LogWarning(Cat(NameOf(kind, key), " in the store is damaged"));
    return absl::NotFoundError("the object is damaged");
  }
  bytes.resize(size);
  return bytes;
}

absl::Status TeamCache::Put(std::string_view kind, const Sha256Digest& key,
                            std::string_view bytes) {
  return store_->Put(NameOf(kind, key), Cat(bytes, Seal(key, bytes)));
}

absl::StatusOr<bool> TeamCache::HasResult(const Sha256Digest& key) {
  return store_->Has(NameOf("results", key));
}

absl::StatusOr<InputLists> TeamCache::Candidates(const Sha256Digest& job) {
  const absl::StatusOr<std::string> bytes = Get("inputs", job);
  if (!bytes.ok() && !absl::IsNotFound(bytes.status())) return bytes.status();
  return Deserialize<InputLists>(bytes.value_or("")).value_or(InputLists{});
}

// Two servers that add to one list at once may lose an entry, which costs one cook.
absl::Status TeamCache::PutResult(const Sha256Digest& job, const InputStates& inputs,
                                  std::string_view blob) {
  constexpr size_t kMostLists = 8;
  RETURN_IF_ERROR(Put("results", ResultKey(job, inputs), blob));
  if (inputs.empty()) return absl::OkStatus();
  std::vector<std::string> names;
  for (const auto& [name, state] : inputs) names.push_back(name);
  ASSIGN_OR_RETURN(InputLists lists, Candidates(job));
  if (std::count(lists.begin(), lists.end(), names) > 0) return absl::OkStatus();
  lists.insert(lists.begin(), names);
  lists.resize(std::min(lists.size(), kMostLists));
  return Put("inputs", job, Serialize(lists));
}

}  // namespace content
