#include "cooker/scan/hashing.h"

#include <algorithm>

#include "base/parallel.h"

namespace content {

FileStamp StampOf(const FileStat& stat) {
  if (stat.kind != FileKind::kRegular) return {.inode = stat.inode};
  return {stat.size, stat.mtime_ns, stat.ctime_ns, stat.inode};
}

bool IsTrustworthy(const FileStat& stat) {
  constexpr int64_t kSecond = 1'000'000'000;
  const int64_t tick = stat.ctime_ns % (kSecond / 100) == 0 ? 2 * kSecond : kSecond / 100;
  const int64_t now = FileClockNow();
  const auto is_fresh = [&](int64_t time) {
    return time >= now - tick && time <= now + 2 * kSecond;
  };
  return !is_fresh(stat.ctime_ns) && !is_fresh(stat.mtime_ns);
}

HashedFiles HashFiles(const Project& project, const std::vector<FolderEntry>& files) {
  // Opening a file costs about as much as reading kOpening bytes of it.
  constexpr uint64_t kOpening = 32 << 10;
  constexpr uint64_t kWorthAThread = 2 << 20;
  std::vector<HashedFile> hashed;
  uint64_t work = 1;
  for (const FolderEntry& file : files) {
    hashed.push_back({StampOf(file.stat), IsTrustworthy(file.stat), Hash128{}});
    work += kOpening + file.stat.size;
  }
  InParallel(files.size(), std::max<size_t>(kWorthAThread * files.size() / work, 1),
             [&](size_t begin, size_t end) {
               for (size_t i = begin; i < end; ++i)
                 hashed[i].hash = HashFile(project.Absolute(files[i].name));
             });
  HashedFiles by_path;
  for (size_t i = 0; i < files.size(); ++i) by_path.emplace(files[i].name, std::move(hashed[i]));
  return by_path;
}

}  // namespace content
