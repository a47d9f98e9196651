#include "cooker/schedule/open_project.h"

#include "base/path.h"
#include "base/status.h"
#include "index/migrations.h"

namespace content {

absl::StatusOr<std::unique_ptr<OpenProject>> OpenProject::Open(const Surroundings& surroundings) {
  const bool read_only = surroundings.read_only;
  std::string path = surroundings.paths.catalog_path();
  std::unique_ptr<TemporaryFolder> copy;
  if (read_only && NeedsMigration(path)) {
    // The release that wrote it can then still open it.
    ASSIGN_OR_RETURN(copy, TemporaryFolder::Make());
    path = JoinPath(copy->path(), BaseName(path));
    RETURN_IF_ERROR(CopyCatalog(surroundings.paths.catalog_path(), path));
  }
  ASSIGN_OR_RETURN(std::unique_ptr<Catalog> catalog,
                   read_only && !Exists(path) ? Catalog::OpenInMemory() : Catalog::Open(path));
  // A command soon gives its memory back, so it may hold all of a large cook's indexes.
  if (surroundings.watch == nullptr) catalog->SetCacheSize(256);
  return std::unique_ptr<OpenProject>(
      new OpenProject(surroundings, std::move(catalog), path, std::move(copy)));
}

OpenProject::OpenProject(const Surroundings& surroundings, std::unique_ptr<Catalog> opened,
                         const std::string& path, std::unique_ptr<TemporaryFolder> copy)
    : surroundings_(surroundings),
      copy_(std::move(copy)),
      shared_(new SharedCatalog{.catalog = std::move(opened)}),
      readers_(std::make_shared<CatalogReaders>(path, catalog().history())),
      sources_(surroundings.paths, catalog(), surroundings.watch, surroundings.read_only),
      background_(std::make_unique<Background>(surroundings.workers, surroundings.wake)) {}

OpenProject::~OpenProject() {
  background_.reset();
  const auto lock = Lock();
  shared_->catalog.reset();
}

ReadCatalog OpenProject::ReadUncommitted() const {
  return [shared = shared_](const std::function<void(Database&)>& read) {
    const std::lock_guard lock(shared->mutex);
    if (shared->catalog == nullptr)
      return absl::UnavailableError("the catalog was closed; ask again");
    read(shared->catalog->database());
    return shared->catalog->status();
  };
}

absl::Status OpenProject::TakeUp(const std::string& name, Timeline& timeline) {
  if (profiles_.contains(name)) return absl::OkStatus();
  OpenProfile open{{0, name}, &timeline};
  for (const Profile& known : catalog().Profiles()) {
    if (known.name == name) open.profile = known;
  }
  if (open.profile.id == 0) open.profile.id = catalog().AddProfile(name);
  CheckProfile(sources_.project(), open.profile, catalog(), sources_.invalidator(),
               sources_.epoch());
  open.publisher = std::make_unique<Publisher>(
      catalog(), open.profile, sources_.project().cooked_folder(), surroundings_.watch != nullptr);
  if (!surroundings_.read_only) RETURN_IF_ERROR(open.publisher->Recover());
  open.runner = std::make_unique<LinkRunner>(
      LinkRunner::Services{catalog().database(), ReadUncommitted(), sources_, *background_,
                           surroundings_.workers, surroundings_.store, surroundings_.team,
                           surroundings_.imported},
      open.profile, open.publisher->editor());
  RETURN_IF_ERROR(catalog().status());
  // Those who followed a lost catalog must not be told that everything is gone.
  RootState& state = open.publisher->state();
  if (const auto last = timeline.Newest();
      last != nullptr && last->source().asset_count > 0 && state.generation == Generation{}) {
    state.rebuilding = true;
  } else {
    timeline.Publish(open.publisher->MakeSnapshot(readers_, sources_.configuration().mounts));
  }
  if (open.publisher->was_left_unfinished()) {
    open.publisher->editor().Clear();
    sources_.invalidator().MarkAllPending(open.profile.id, "the root was being rebuilt", 0);
  }
  profiles_.emplace(name, std::move(open));
  return catalog().status();
}

}  // namespace content
