#include "cooker/scan/quiet_folders.h"

#include <mutex>

#include "base/parallel.h"
#include "cooker/scan/hashing.h"

namespace content {

Hash128 ListingDigest(const std::vector<FolderEntry>& entries) {
  Hash128 digest;
  for (const FolderEntry& entry : entries) {
    const FileStamp stamp = StampOf(entry.stat);
    const Hash128 name = HashBytes(entry.name);
    const std::array<uint64_t, 7> words = {name.high,
                                           name.low,
                                           static_cast<uint64_t>(entry.stat.kind),
                                           stamp.size,
                                           static_cast<uint64_t>(stamp.mtime_ns),
                                           static_cast<uint64_t>(stamp.ctime_ns),
                                           stamp.inode};
    digest += HashBytes({reinterpret_cast<const char*>(words.data()), sizeof words});
  }
  return digest;
}

QuietFolders FindQuietFolders(const Project& project, const std::vector<ListingRecord>& listings) {
  constexpr size_t kFoldersAtOnce = 4;
  QuietFolders quiet;
  std::mutex mutex;
  InParallel(listings.size(), kFoldersAtOnce, [&](size_t begin, size_t end) {
    for (size_t i = begin; i < end; ++i) {
      auto entries = ListFolderUnsorted(project.Absolute(listings[i].folder));
      if (!entries.ok() || ListingDigest(*entries) != listings[i].digest) continue;
      std::erase_if(*entries,
                    [](const FolderEntry& entry) { return entry.stat.kind == FileKind::kRegular; });
      const std::lock_guard lock(mutex);
      quiet.emplace(listings[i].folder, *entries);
    }
  });
  return quiet;
}

}  // namespace content
