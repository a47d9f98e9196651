#include "cooker/publish/mounts.h"

#include <utility>

#include "base/archive.h"
#include "base/file_system.h"
#include "base/hash.h"
#include "base/path.h"
#include "base/status.h"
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

absl::Status OpenBase(const std::string& project, std::vector<std::string> paths, Mounts& mounts) {
  if (paths.empty()) return absl::OkStatus();
  for (std::string& path : paths) path = JoinPath(project, path);
  ASSIGN_OR_RETURN(std::shared_ptr<const Stack> base, Stack::Mount(paths));
  ASSIGN_OR_RETURN(mounts.base_copies, FindCopies(*base, base->assets()));
  mounts.base = std::move(base);
  return absl::OkStatus();
}

absl::StatusOr<std::shared_ptr<const StoredContainer>> MountAlone(const std::string& path) {
  ASSIGN_OR_RETURN(std::shared_ptr<const StoredContainer> container, StoredContainer::Mount(path));
  if (container->is_layer()) RETURN_IF_ERROR(Stack::Of({{container}}).status());
  return container;
}

}  // namespace

std::shared_ptr<const Mounts> OpenMounts(const std::string& project,
                                         const std::vector<std::string>& bases,
                                         const std::vector<std::string>& others,
                                         const std::shared_ptr<const Mounts>& earlier) {
  auto mounts = std::make_shared<Mounts>();
  for (const std::string& path : bases) mounts->base_stamps += StampOf(JoinPath(project, path));
  if (!bases.empty()) mounts->stamps = Serialize(mounts->base_stamps);
  for (const std::string& path : others) mounts->stamps += StampOf(JoinPath(project, path));
  if (earlier != nullptr && earlier->stamps == mounts->stamps) return earlier;
  if (const absl::Status status = OpenBase(project, bases, *mounts); !status.ok())
    mounts->faults.push_back(
        {Severity::kError, "mount-failed", "content.toml", std::string(status.message())});
  MountTable table;
  table.Add("the project's own root", false, false).IgnoreError();
  for (const std::string& written : others) {
    const std::string path = JoinPath(project, written);
    if (table.IdOf(path)) continue;
    const uint64_t version = HashBytes64(StampOf(path));
    absl::StatusOr<std::shared_ptr<const StoredContainer>> container = MountAlone(path);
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
