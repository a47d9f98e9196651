#include <algorithm>
#include <atomic>
#include <list>
#include <map>
#include <mutex>

#include "base/archive.h"
#include "base/file_system.h"
#include "base/path.h"
#include "base/status.h"
#include "base/text.h"
#include "server/team/object_store.h"

namespace content {
namespace {

// All that is ours lies below this, so that nothing else in the folder is ever dropped.
constexpr char kObjects[] = "contentd-objects";

uint64_t OnDisk(uint64_t size) { return AlignUp(size, 4096); }

class FolderStore : public ObjectStore {
 public:
  FolderStore(File folder, uint64_t cap) : folder_(std::move(folder)), cap_(cap) {}

  absl::Status Load() {
    RETURN_IF_ERROR(RemoveTree(PathOf("incoming")));
    std::vector<FolderEntry> files;
    for (std::vector<std::string> open = {""}; !open.empty();) {
      const std::string folder = std::move(open.back());
      open.pop_back();
      ASSIGN_OR_RETURN(const std::vector<FolderEntry> entries, ListFolderUnsorted(PathOf(folder)));
      for (const FolderEntry& entry : entries) {
        if (entry.stat.is_symlink) continue;
        if (entry.stat.kind == FileKind::kFolder) open.push_back(JoinPath(folder, entry.name));
        if (entry.stat.kind == FileKind::kRegular)
          files.push_back({JoinPath(folder, entry.name), entry.stat});
      }
    }
    std::sort(files.begin(), files.end(), [](const FolderEntry& a, const FolderEntry& b) {
      return a.stat.mtime_ns < b.stat.mtime_ns;
    });
    for (const FolderEntry& file : files) Remember(file.name, file.stat.size);
    return absl::OkStatus();
  }

  absl::StatusOr<bool> Has(const std::string& name) override {
    ASSIGN_OR_RETURN(const FileStat stat, Stat(PathOf(name)));
    return stat.exists();
  }

  absl::StatusOr<std::string> Get(const std::string& name) override {
    ASSIGN_OR_RETURN(std::string bytes, ReadFile(PathOf(name)));
    // The time of a file keeps the order of use across restarts.
    Touch(PathOf(name)).IgnoreError();
    const std::lock_guard lock(mutex_);
    if (const auto found = places_.find(name); found != places_.end())
      by_use_.splice(by_use_.end(), by_use_, found->second);
    return bytes;
  }

  absl::Status Put(const std::string& name, std::string_view bytes) override {
    if (OnDisk(bytes.size()) > cap_)
      return absl::OutOfRangeError(Cat("an object of ", bytes.size(),
                                       " bytes is larger than its whole store; raise --store-mb"));
    const std::string temporary = PathOf(Cat("incoming/", next_temporary_++));
    absl::Status status = MakeFolders(DirName(temporary));
    if (status.ok()) status = WriteFile(temporary, bytes);
    if (status.ok()) status = MakeFolders(DirName(PathOf(name)));
    const std::lock_guard lock(mutex_);
    if (status.ok()) status = Rename(temporary, PathOf(name), RenameMode::kReplace);
    if (status.ok()) {
      Remember(name, bytes.size());
      return status;
    }
    RemoveFile(temporary).IgnoreError();
    // The disk is smaller than the cap, so room is made for the next try.
    if (absl::IsResourceExhausted(status)) ShrinkTo(used_ - used_ / 8);
    return absl::ResourceExhaustedError(
        Cat("its store cannot be written: ", std::string(status.message())));
  }

  bool is_remote() const override { return false; }

 private:
  using Order = std::list<std::pair<std::string, uint64_t>>;

  std::string PathOf(const std::string& name) const { return JoinPath(folder_.path(), name); }

  void Remember(const std::string& name, uint64_t size) {
    if (const auto found = places_.find(name); found != places_.end()) Forget(found->second);
    const auto place = by_use_.emplace(by_use_.end(), name, OnDisk(size));
    places_[place->first] = place;
    used_ += place->second;
    ShrinkTo(cap_);
  }

  void Forget(Order::iterator place) {
    used_ -= place->second;
    places_.erase(place->first);
    by_use_.erase(place);
  }

  void ShrinkTo(uint64_t size) {
    for (; used_ > size; Forget(by_use_.begin()))
      RemoveFile(PathOf(by_use_.front().first)).IgnoreError();
  }

  const File folder_;  // Holds the lock.
  const uint64_t cap_;
  std::atomic<uint64_t> next_temporary_ = 0;

  std::mutex mutex_;  // Guards the rest.
  Order by_use_;
  std::map<std::string_view, Order::iterator> places_;
  uint64_t used_ = 0;
};
}  // namespace

absl::StatusOr<std::unique_ptr<ObjectStore>> OpenFolderStore(const std::string& folder,
                                                             uint64_t cap) {
  RETURN_IF_ERROR(MakeFolders(JoinPath(folder, kObjects)));
  ASSIGN_OR_RETURN(File objects, File::Open(JoinPath(folder, kObjects), File::Mode::kFolder));
  ASSIGN_OR_RETURN(const bool locked, objects.TryLock(File::Lock::kExclusive));
  if (!locked)
    return absl::AlreadyExistsError(
        Cat("another cook server has the store ", folder, "; only an S3 store can be shared"));
  auto store = std::make_unique<FolderStore>(std::move(objects), cap);
  RETURN_IF_ERROR(store->Load());
  return store;
}

}  // namespace content
