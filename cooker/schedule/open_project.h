// The stages of a cook over one open catalog. All of their state is in the catalog's transaction or
// can be made from it. So the answer to any failure is to destroy this and open another, just as
// after a crash.
//
// It belongs to the scheduler's thread, which holds the catalog's lock whenever it uses it. Other
// threads read between two of its steps, and so never see a commit half done.

#ifndef CONTENT_COOKER_SCHEDULE_OPEN_PROJECT_H_
#define CONTENT_COOKER_SCHEDULE_OPEN_PROJECT_H_

#include <map>
#include <memory>
#include <mutex>
#include <set>
#include <string>

#include "base/temporary_folder.h"
#include "cooker/publish/publisher.h"
#include "cooker/publish/timeline.h"
#include "cooker/schedule/link_runner.h"

namespace content {

// What outlives an OpenProject.
struct Surroundings {
  const Project& paths;    // Its configuration is not used.
  bool read_only = false;  // Nothing is written or committed.
  SourceWatch* watch = nullptr;
  ResultStore& store;
  WorkerPool& workers;
  const std::shared_ptr<Team>& team;
  std::set<std::string>& imported;
  std::function<void()> wake;
};

struct OpenProfile {
  Profile profile;
  Timeline* timeline = nullptr;
  std::unique_ptr<Publisher> publisher;
  std::unique_ptr<LinkRunner> runner;

  // A root that is being rebuilt is published only when it is complete.
  bool can_publish() const { return !publisher->state().rebuilding || runner->tasks().empty(); }
};

class OpenProject {
 public:
  // DataLoss, from this or from any stage, means that the catalog must be destroyed first.
  static absl::StatusOr<std::unique_ptr<OpenProject>> Open(const Surroundings& surroundings);
  ~OpenProject();

  std::unique_lock<std::mutex> Lock() { return std::unique_lock(shared_->mutex); }

  // Starts keeping a profile's root, and puts its last generation on `timeline`.
  absl::Status TakeUp(const std::string& name, Timeline& timeline);

  // Reads what is not committed too, under the lock. It fails once this is gone.
  ReadCatalog ReadUncommitted() const;
  const std::shared_ptr<CatalogReaders>& readers() const { return readers_; }

  const Surroundings& surroundings() const { return surroundings_; }
  Catalog& catalog() { return *shared_->catalog; }
  SourceTracker& sources() { return sources_; }
  Background& background() { return *background_; }
  std::map<std::string, OpenProfile>& profiles() { return profiles_; }

 private:
  struct SharedCatalog {
    std::mutex mutex;  // Guards the next one.
    std::unique_ptr<Catalog> catalog;
  };

  OpenProject(const Surroundings& surroundings, std::unique_ptr<Catalog> opened,
              const std::string& path, std::unique_ptr<TemporaryFolder> copy);

  const Surroundings surroundings_;
  const std::unique_ptr<TemporaryFolder> copy_;  // Holds the catalog, if only a copy may change.
  const std::shared_ptr<SharedCatalog> shared_;
  const std::shared_ptr<CatalogReaders> readers_;
  SourceTracker sources_;
  std::map<std::string, OpenProfile> profiles_;
  std::unique_ptr<Background> background_;
};

}  // namespace content

#endif  // CONTENT_COOKER_SCHEDULE_OPEN_PROJECT_H_
