// For each source in one profile: how its last link went, and everything that link depended on.

#ifndef CONTENT_INDEX_LINK_TABLE_H_
#define CONTENT_INDEX_LINK_TABLE_H_

#include <map>
#include <optional>
#include <set>
#include <string>
#include <utility>
#include <vector>

#include "base/diagnostic.h"
#include "format/texture.h"
#include "index/catalog.h"

namespace content {

struct LinkRecord {
  std::string source;
  std::string pending;  // Why it must be linked again; empty when it is up to date.
  std::string reason;   // Why it last was.
  Generation generation;
  bool failed = false;
  bool retry = false;         // What went wrong may not go wrong again.
  uint64_t microseconds = 0;  // That its jobs took when they last ran.
  Diagnostics diagnostics;
  std::vector<Hash128> results;  // What it uses in the store.
  std::string exports;           // For other sources' links, in a form that its kind chooses.

  void Fields(auto& f) {
    bool has_diagnostics = !diagnostics.empty();
    f(source, pending, reason, generation, failed, retry, microseconds, has_diagnostics,
      diagnostics, results, exports);
  }
};

// What other sources' links read of one.
struct LinkSummary {
  bool failed = false;
  std::string exports;

  void Fields(auto& f) { f(failed, exports); }
};

// A source whose link, in some profile, read a file or asked about a topic.
struct Dependant {
  ProfileId profile = 0;
  std::string source;
  Hash128 hash;  // Of the file, as it was read; empty if it was absent.

  void Fields(auto& f) { f(profile, source, hash); }
};

struct ImageUseRecord {
  std::string image;
  TextureUsage usage = TextureUsage::kColor;
  uint8_t alpha_threshold = 0;

  auto operator<=>(const ImageUseRecord&) const = default;
  void Fields(auto& f) { f(image, usage, alpha_threshold); }
};

class LinkTable {
 public:
  LinkTable(Database& database, ProfileId profile) : db_(database), profile_(profile) {}

  std::optional<LinkRecord> Find(std::string_view source) const;
  LinkSummary Summary(std::string_view source) const;
  std::vector<LinkRecord> Pending() const;
  std::vector<LinkRecord> WithDiagnostics() const;
  std::vector<LinkRecord> Slowest(size_t count) const;
  std::vector<std::vector<Hash128>> AllResults() const;
  void Put(const LinkRecord& link);
  void Erase(std::string_view source);

  // Adds the source if it is unknown. An earlier reason stays.
  void MarkPending(std::string_view source, std::string_view reason);

  std::vector<std::string> InputsOf(std::string_view source) const;
  void SetInputs(std::string_view source, const std::map<std::string, Hash128>& inputs);
  void SetTopics(std::string_view source, const std::set<uint64_t>& topics);
  bool HasTopic(uint64_t topic) const;

  std::vector<ImageUseRecord> UsesBy(std::string_view source) const;
  std::vector<std::string> UsersOf(std::string_view image) const;
  void SetUses(std::string_view source, const std::set<ImageUseRecord>& uses);
  // Each with the highest alpha threshold that any user has.
  std::map<TextureUsage, uint8_t> UsagesOf(std::string_view image) const;
  bool HasUserThatDoesNotFail(std::string_view image, TextureUsage usage) const;

  // These span all profiles.
  static bool IsRead(Database& database, std::string_view path);
  static std::vector<Dependant> ReadersOf(Database& database, std::string_view path);
  static std::vector<Dependant> DependantsOf(Database& database, uint64_t topic);

 private:
  Database& db_;
  ProfileId profile_;
};

}  // namespace content

#endif  // CONTENT_INDEX_LINK_TABLE_H_
