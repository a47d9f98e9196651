#include "cooker/identity/adoption.h"

#include <map>

#include "base/file_system.h"
#include "base/path.h"
#include "cooker/identity/departures.h"

namespace content {
namespace {

using Past = std::optional<SourceRecord>;

class Adoption {
 public:
  Adoption(IdentityPass& pass, std::vector<SourceRecord>& arrivals)
      : pass_(pass), arrivals_(arrivals), origins_(arrivals.size()) {}

  std::vector<std::string> Run() && {
    const bool remembers = !pass_.options.tree_alone;
    const bool has_absent = pass_.sources.HasAbsent();
    if (has_absent) {
      std::set<std::string_view> afresh;
      for (const SourceRecord& arrival : arrivals_) afresh.insert(arrival.path);
      adopters_ = pass_.sources.Adopters();
      std::erase_if(adopters_, [&](const auto& entry) { return afresh.contains(entry.second); });
    }
    if (remembers) TryEach([&](const SourceRecord& arrival) { return Committed(arrival); });
    for (const bool same_name : {true, false}) {
      if (remembers && has_absent)
        TryEach([&](const SourceRecord& arrival) { return ByContent(arrival, same_name); });
    }
    if (has_absent) TryEach([&](const SourceRecord& arrival) { return ByStem(arrival); });
    if (remembers) TryEach([&](const SourceRecord& arrival) { return ByPath(arrival); });
    if (has_absent) ByFileNames();
    return std::move(origins_);
  }

 private:
  void TryEach(const std::function<Past(const SourceRecord&)>& find_past) {
    for (size_t i = 0; i < arrivals_.size(); ++i) {
      const bool is_open = origins_[i].empty() && !not_moved_.contains(arrivals_[i].path);
      const Past past = is_open ? find_past(arrivals_[i]) : std::nullopt;
      if (!past) continue;
      origins_[i] = past->path;
      adopters_[MetaPath(past->path)] = arrivals_[i].path;
      Inherit(pass_, *past, arrivals_[i]);
    }
  }

  // One whose GUID is in use has moved on with its meta.
  bool IsFree(const SourceRecord& past) const {
    return !adopters_.contains(MetaPath(past.path)) &&
           (pass_.options.tree_alone || past.identity.guid.empty() ||
            !pass_.sources.IsTaken(past.identity.guid));
  }

  bool HasMoved(const SourceRecord& past) {
    return pass_.options.tree_alone ? past.state == SourceState::kOnlyMeta
                                    : WasRemovedByAPerson(pass_, past);
  }

  Past Committed(const SourceRecord& arrival) {
    const std::optional<Meta> meta = pass_.git.MetaOf(GitFiles::Place::kHead, arrival.path);
    if (!meta || meta->identity.guid.empty()) return std::nullopt;
    SourceRecord past = meta->identity.guid == arrival.identity.guid
                            ? arrival
                            : SourceRecord{.path = arrival.path, .identity = meta->identity};
    if (IsFree(past)) return past;
    // It has been here all along, and its GUIDs have gone on with a copy.
    not_moved_.insert(arrival.path);
    return std::nullopt;
  }

  // A move ends before it is committed, so a file that comes after that is new.
  bool LeftBefore(const SourceRecord& absent, const SourceRecord& arrival) {
    return !absent.just_left && absent.file_name != arrival.file_name &&
           pass_.git.IsInHead(MetaPath(absent.path)) && !pass_.git.IsInHead(absent.path) &&
           !pass_.git.IsInHead(arrival.path);
  }

  Past ByContent(const SourceRecord& arrival, bool same_name) {
    if (arrival.hash.empty() || arrival.hash == HashBytes("")) return std::nullopt;
    const auto likeness = [&](const SourceRecord& source) {
      return std::make_tuple(SharedEnd(source.path, arrival.path),
                             source.state == SourceState::kOnlyMeta, source.absent_since);
    };
    Past best;
    for (SourceRecord& absent : pass_.sources.AbsentWithHash(arrival.hash)) {
      if (absent.identity.guid.empty() || absent.importer != arrival.importer ||
          (same_name && absent.file_name != arrival.file_name) ||
          (best && likeness(absent) <= likeness(*best)) || !IsFree(absent))
        continue;
      // A file that is back may now be taking the place of another format of it. One that
      // was deleted with its meta a while ago has not moved.
      if (absent.path == arrival.path
              ? !ByStem(arrival)
              : (absent.just_left || !MetaLeftBy(pass_.project, absent).empty()) &&
                    HasMoved(absent) && !LeftBefore(absent, arrival))
        best = std::move(absent);
    }
    return best;
  }

  Past ByStem(const SourceRecord& arrival) {
    const auto rank = [](const SourceRecord& source) {
      return std::pair(source.identity.suffix.empty(), source.absent_since);
    };
    Past best;
    for (SourceRecord& other : pass_.sources.WithStem(WithoutExtension(arrival.path))) {
      if (other.present() ||
          (other.identity.guid.empty() && other.state != SourceState::kOnlyMeta) ||
          !AreFormatsOfOneThing(pass_.project, other.path, arrival.path) ||
          Exists(pass_.project.Absolute(other.path)) || !IsFree(other))
        continue;
      const bool is_better = (!best || (!pass_.options.tree_alone && rank(other) > rank(*best))) &&
                             (arrival.identity.guid.empty() || rank(other) > rank(arrival));
      if (is_better && HasMoved(other)) best = std::move(other);
    }
    return best;
  }

  Past ByPath(const SourceRecord& arrival) {
    const bool has_past =
        !arrival.identity.guid.empty() || !MetaLeftBy(pass_.project, arrival).empty();
    return has_past && IsFree(arrival) ? Past(arrival) : std::nullopt;
  }

  void ByFileNames() {
    std::map<std::string, int> unmanaged;
    for (size_t i = 0; i < arrivals_.size(); ++i)
      unmanaged[arrivals_[i].file_name] += origins_[i].empty() ? 1 : 0;
    TryEach([&](const SourceRecord& arrival) {
      std::vector<std::string> paths =
          pass_.sources.WithFileName(arrival.file_name, SourceState::kOnlyMeta);
      std::erase_if(paths, [&](const auto& path) { return adopters_.contains(MetaPath(path)); });
      const Past past = paths.size() == 1 && unmanaged[arrival.file_name] == 1
                            ? pass_.sources.Find(paths[0])
                            : std::nullopt;
      return past && HasMoved(*past) ? past : std::nullopt;
    });
  }

  IdentityPass& pass_;
  std::vector<SourceRecord>& arrivals_;
  std::vector<std::string> origins_;
  std::set<std::string> not_moved_;
  std::map<std::string, std::string> adopters_;
};

}  // namespace

std::vector<std::string> Adopt(IdentityPass& pass, std::vector<SourceRecord>& arrivals) {
  return arrivals.empty() ? std::vector<std::string>() : Adoption(pass, arrivals).Run();
}

void Inherit(IdentityPass& pass, const SourceRecord& past, SourceRecord& heir) {
  heir.meta_from = MetaLeftBy(pass.project, past);
  if (pass.options.tree_alone) return;
  const bool has_moved = past.path != heir.path;
  heir.identity = past.identity;
  heir.seen_parts = past.seen_parts;
  heir.seen_nodes = past.seen_nodes;
  // Deleting a meta is how people get its settings back to the defaults.
  heir.meta_settings = has_moved ? past.meta_settings : "";
  heir.meta_wait = MetaWait::kIfCommitted;
  heir.has_new_guids = past.has_new_guids;
  heir.arrived_at = past.arrived_at;
  if (has_moved && past.state == SourceState::kDeparted) pass.sources.Erase(past.path);
}

}  // namespace content
