#include "index/link_table.h"

#define SELECT_LINKS                                                                           \
  "SELECT source, pending, reason, generation, failed, retry, microseconds, has_diagnostics, " \
  "diagnostics, results, exports FROM links "
#define SELECT_LINK_ID "SELECT id FROM links WHERE profile = ?1 AND source = ?2"

namespace content {

std::optional<LinkRecord> LinkTable::Find(std::string_view source) const {
  return db_.One<LinkRecord>(SELECT_LINKS "WHERE profile = ? AND source = ?", profile_, source);
}

LinkSummary LinkTable::Summary(std::string_view source) const {
  return db_
      .One<LinkSummary>("SELECT failed, exports FROM links WHERE profile = ? AND source = ?",
                        profile_, source)
      .value_or(LinkSummary{});
}

std::vector<LinkRecord> LinkTable::Pending() const {
  return db_.All<LinkRecord>(
      SELECT_LINKS "INDEXED BY links_pending WHERE profile = ? AND pending != ''", profile_);
}

std::vector<LinkRecord> LinkTable::WithDiagnostics() const {
  return db_.All<LinkRecord>(
      SELECT_LINKS "INDEXED BY links_with_diagnostics WHERE profile = ? AND has_diagnostics",
      profile_);
}

std::vector<LinkRecord> LinkTable::Slowest(size_t count) const {
  return db_.All<LinkRecord>(
      SELECT_LINKS "WHERE profile = ? AND microseconds > 0 ORDER BY microseconds DESC LIMIT ?",
      profile_, count);
}

std::vector<std::vector<Hash128>> LinkTable::AllResults() const {
  return db_.All<std::vector<Hash128>>("SELECT results FROM links WHERE profile = ?", profile_);
}

void LinkTable::Put(const LinkRecord& link) {
  db_.Run("REPLACE INTO links VALUES (?,?,?,?,?,?,?,?,?,?,?,CAST(? AS BLOB),(" SELECT_LINK_ID "))",
          profile_, link);
}

void LinkTable::Erase(std::string_view source) {
  SetTopics(source, {});
  db_.Run("DELETE FROM links WHERE profile = ? AND source = ?", profile_, source);
}

void LinkTable::MarkPending(std::string_view source, std::string_view reason) {
  db_.Run(
      "INSERT OR FAIL INTO links (profile, source, pending) VALUES (?1, ?2, ?3) ON CONFLICT DO "
      "UPDATE SET "
      "pending = ?3 WHERE pending = ''",
      profile_, source, reason);
}

std::vector<std::string> LinkTable::InputsOf(std::string_view source) const {
  return db_.All<std::string>("SELECT path FROM inputs WHERE profile = ? AND source = ?", profile_,
                              source);
}

void LinkTable::SetInputs(std::string_view source, const std::map<std::string, Hash128>& inputs) {
  // An ignored file that is known to be read has a 2, which keeps it out of files_ignored.
  const auto mark = [&](const std::string& path, int ignored) {
    if (path != source)
      db_.Run("UPDATE files SET ignored = ?2 WHERE path = ?1 AND ignored = 3 - ?2", path, ignored);
  };
  for (const std::string& path : InputsOf(source)) {
    if (inputs.contains(path)) continue;
    db_.Run("DELETE FROM inputs WHERE profile = ? AND source = ? AND path = ?", profile_, source,
            path);
    mark(path, 1);
  }
  for (const auto& [path, hash] : inputs) {
    db_.Run(
        "INSERT OR FAIL INTO inputs VALUES (?,?,?,?) ON CONFLICT DO UPDATE SET hash = ?4 WHERE "
        "hash != ?4",
        profile_, source, path, hash);
    mark(path, 2);
  }
}

void LinkTable::SetTopics(std::string_view source, const std::set<uint64_t>& topics) {
  const std::optional<int64_t> link = db_.One<int64_t>(SELECT_LINK_ID, profile_, source);
  if (!link) return;
  // Most stay from one link to the next, and each that is written dirties a page of its own.
  std::set<uint64_t> added = topics;
  for (const uint64_t topic : db_.All<uint64_t>("SELECT topic FROM topics WHERE link = ?", *link)) {
    if (added.erase(topic) == 0)
      db_.Run("DELETE FROM topics WHERE link = ? AND topic = ?", *link, topic);
  }
  for (const uint64_t topic : added)
    db_.Run("INSERT OR FAIL INTO topics VALUES (?,?)", *link, topic);
}

std::vector<ImageUseRecord> LinkTable::UsesBy(std::string_view source) const {
  return db_.All<ImageUseRecord>(
      "SELECT image, usage, threshold FROM image_uses WHERE profile = ? AND source = ?", profile_,
      source);
}

std::vector<std::string> LinkTable::UsersOf(std::string_view image) const {
  return db_.All<std::string>(
      "SELECT DISTINCT source FROM image_uses INDEXED BY image_uses_by_image WHERE profile = ? AND "
      "image = ?",
      profile_, image);
}

void LinkTable::SetUses(std::string_view source, const std::set<ImageUseRecord>& uses) {
  db_.Run("DELETE FROM image_uses WHERE profile = ? AND source = ?", profile_, source);
  for (const ImageUseRecord& use : uses)
    db_.Run("INSERT OR FAIL INTO image_uses VALUES (?,?,?,?,?)", profile_, source, use);
}

std::map<TextureUsage, uint8_t> LinkTable::UsagesOf(std::string_view image) const {
  // One seek for each usage, however many models share the image.
  std::map<TextureUsage, uint8_t> usages;
  while (const auto use = db_.One<ImageUseRecord>(
             "SELECT image, usage, threshold FROM image_uses INDEXED BY image_uses_by_image WHERE "
             "profile = ? AND image = ? AND usage < ? ORDER BY usage DESC, threshold DESC LIMIT 1",
             profile_, image, usages.empty() ? UINT8_MAX : static_cast<int>(usages.begin()->first)))
    usages[use->usage] = use->alpha_threshold;
  return usages;
}

bool LinkTable::HasUserThatDoesNotFail(std::string_view image, TextureUsage usage) const {
  return db_
      .One<int>(
          "SELECT 1 FROM image_uses INDEXED BY image_uses_by_image CROSS JOIN links USING "
          "(profile, source) WHERE profile = ? AND image = ? AND usage = ? AND NOT failed LIMIT 1",
          profile_, image, usage)
      .has_value();
}

bool LinkTable::IsRead(Database& database, std::string_view path) {
  return database.One<int>("SELECT 1 FROM inputs WHERE path = ?", path).has_value();
}

bool LinkTable::HasTopic(uint64_t topic) const {
  return db_
      .One<int>(
          "SELECT 1 FROM topics CROSS JOIN links ON id = link WHERE topic = ? AND profile = ?",
          topic, profile_)
      .has_value();
}

std::vector<Dependant> LinkTable::ReadersOf(Database& database, std::string_view path) {
  return database.All<Dependant>("SELECT profile, source, hash FROM inputs WHERE path = ?", path);
}

std::vector<Dependant> LinkTable::DependantsOf(Database& database, uint64_t topic) {
  return database.All<Dependant>(
      "SELECT profile, source, NULL FROM topics CROSS JOIN links ON id = link WHERE topic = ?",
      topic);
}

}  // namespace content
