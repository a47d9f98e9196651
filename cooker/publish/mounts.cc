#include "cooker/publish/mounts.h"

#include <utility>

#include "base/archive.h"
#include "base/file_system.h"
#include "base/hash.h"
#include "base/path.h"
#include "base/text.h"
#include "container/mount_table.h"
#include "container/stored_container.h"
#include "format/container_index.h"

namespace content {
namespace {

std::string StampOf(const std::string& path) {
  const FileStat stat = Stat(JoinPath(path, kIndexFileName)).value_or(FileStat{});
  const FileStat file = stat.exists() ? stat : Stat(path).value_or(FileStat{});
  return Serialize(path, file.inode, file.size, file.mtime_ns, file.ctime_ns);
}

}  // namespace

std::shared_ptr<const Mounts> OpenMounts(const std::string& project,
                                         const std::vector<std::string>& paths,
                                         const std::shared_ptr<const Mounts>& earlier) {
  auto mounts = std::make_shared<Mounts>();
  for (const std::string& path : paths) mounts->stamps += StampOf(JoinPath(project, path));
  if (earlier != nullptr && earlier->stamps == mounts->stamps) return earlier;
  MountTable table;
  table.Add("the project's own root", false, false).IgnoreError();
  for (const std::string& written : paths) {
    const std::string path = JoinPath(project, written);
    if (table.IdOf(path)) continue;
    const uint64_t version = HashBytes64(StampOf(path));
    absl::StatusOr<std::unique_ptr<StoredContainer>> container = StoredContainer::Mount(path);
    absl::StatusOr<MountedSource> source =
        container.ok() ? table.Add(path, Stat(path).value_or(FileStat{}).kind != FileKind::kFolder)
                       : container.status();
    if (!source.ok()) {
      mounts->faults.push_back(
          {Severity::kError, "mount-failed", written, std::string(source.status().message())});
      continue;
    }
    source->container = *std::move(container);
    mounts->versions[source->id] = version;
    mounts->resolver.Add(*std::move(source));
  }
  return mounts;
}

}  // namespace content
