// Keeps one profile's root on disk in step with the catalog.
//
//   cooked/desktop -> .desktop/<stage>      the live root
//   cooked/.desktop/<stage>, <name>.data    stages, and the data files that they share
//
// A publish is Prepare(), the catalog's commit, then Swap(). Prepare() leaves a whole, synced
// stage, so the commit is the point of no return: after a crash before it the old generation
// stands, and after it Recover() finishes the swap. After any failure, make a new Publisher.

#ifndef CONTENT_COOKER_PUBLISH_PUBLISHER_H_
#define CONTENT_COOKER_PUBLISH_PUBLISHER_H_

#include <memory>
#include <string>

#include "cooker/publish/root_editor.h"
#include "cooker/publish/snapshot.h"
#include "cooker/publish/stage_audit.h"

namespace content {

class Publisher {
 public:
  Publisher(Catalog& catalog, const Profile& profile, const std::string& cooked_folder,
            bool watch_stages);

  // Finishes or undoes whatever an earlier run left half done.
  absl::Status Recover();

  // Whether the data files hold what the catalog says. If not, editor().Clear() and link
  // everything.
  bool PayloadsAreSound();

  // Whether the live root is whole. If not, the next publish writes one afresh.
  bool Audit(StageAudit::Depth depth);

  // What the next generation is a layer of.
  void UseBase(const Mounts& mounts);

  // `oldest` is the oldest generation that anyone may still read. A first generation with no
  // assets is made only `even_if_empty`.
  absl::Status Prepare(Generation oldest, bool even_if_empty);
  absl::Status Swap();

  // In the place of Prepare(), for a root that is being rebuilt and is not complete. The commit
  // then holds a half-made generation, which the next Publisher is told of and must make again.
  void Postpone();
  bool was_left_unfinished() const { return unfinished_; }

  // Brings a retired stage up to date if it is missing or far behind, so that the next publish is
  // quick. The catalog's commit and Swap() follow, as after Prepare().
  absl::Status PrepareSpare();
  bool NeedsSpare() const;

  // Gives up every retired stage that nobody holds. The same follow.
  void DropSpares();

  // Makes the table of keys, unless it is there. Only right after a commit.
  void PrepareKeys();
  const std::shared_ptr<const KeyTable>& keys() const { return keys_; }

  RootEditor& editor() { return editor_; }
  RootState& state() { return state_; }
  const std::string& link() const { return link_; }
  std::shared_ptr<const Snapshot> MakeSnapshot(std::shared_ptr<CatalogReaders> readers,
                                               std::shared_ptr<const Mounts> mounts);

 private:
  // No list of changes reaches back past another base.
  struct BaseState {
    std::string stamps;
    Generation since;

    void Fields(auto& f) { f(stamps, since); }
  };

  std::string BaseProperty() const { return "base of " + profile_.name; }
  std::string UnfinishedProperty() const { return "unfinished " + profile_.name; }
  std::string PathOf(const std::string& name) const;
  RootTable PublishedTable() const { return {catalog_.database(), profile_.id, state_.generation}; }
  absl::StatusOr<Stage> WriteNewestStage(std::set<std::string> unsynced);
  absl::StatusOr<Stage> TakeRetiredStage(std::optional<File>& lock);
  absl::Status PointLinkAt(const Stage& stage);
  void UpdateKeys(bool afresh);
  void CollectHistory(Generation oldest);
  void CollectFiles();

  Catalog& catalog_;
  Profile profile_;
  std::string link_;
  std::string folder_;
  RootState state_;
  BaseState base_;
  RootEditor editor_;
  StageAudit audit_;
  std::shared_ptr<const KeyTable> keys_;  // Null until there is time to make it.
  bool unfinished_ = false;
  bool rewrite_ = false;    // The live stage is not whole.
  std::string unswapped_;   // The stage that Prepare() or PrepareSpare() wrote.
  bool spare_lags_ = true;  // So far that catching up would delay a save.
};

}  // namespace content

#endif  // CONTENT_COOKER_PUBLISH_PUBLISHER_H_
