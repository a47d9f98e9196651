#include "client/payload_cache.h"

#include <algorithm>
#include <random>
#include <utility>
#include <vector>

#include "base/archive.h"
#include "base/file_system.h"
#include "base/hash.h"
#include "base/path.h"
#include "base/status.h"
#include "base/text.h"

namespace content {
namespace {

constexpr std::string_view kPayloadExtension = ".payload";
constexpr uint64_t kDiskBlock = 4096;

std::optional<Bytes> MapIfRight(const std::string& path, const ResourceRow& row) {
  const absl::StatusOr<File> file = File::Open(path, File::Mode::kRead);
  const absl::StatusOr<Bytes> bytes = file.ok() ? file->Map() : file.status();
  return bytes.ok() && bytes->size() == row.size && HashBytes64(bytes->view()) == row.hash
             ? std::optional(*bytes)
             : std::nullopt;
}

}  // namespace

std::string PayloadCache::PathOf(const ResourceRow& row) const {
  return JoinPath(folder_,
                  Cat(absl::Hex(row.hash, absl::kZeroPad16), "-", row.size, kPayloadExtension));
}

std::optional<Bytes> PayloadCache::Find(const ResourceRow& row) const {
  std::optional<Bytes> kept = capacity_ == 0 ? std::nullopt : MapIfRight(PathOf(row), row);
  if (kept) Touch(PathOf(row)).IgnoreError();
  return kept;
}

absl::StatusOr<std::optional<Bytes>> PayloadCache::Get(
    const ResourceRow& row, const std::function<absl::Status(const ChunkSink&)>& fetch) {
  if (std::optional<Bytes> kept = Find(row)) return kept;
  if (AlignUp(row.size, kDiskBlock) > capacity_ || !MakeFolders(folder_).ok()) return std::nullopt;
  MakeRoom(AlignUp(row.size, kDiskBlock));
  // One that a crash leaves behind is collected like any other.
  const std::string temporary =
      JoinPath(folder_, Cat("part-", std::random_device()(), kPayloadExtension));
  const absl::StatusOr<File> file = File::Open(temporary, File::Mode::kTruncate);
  if (!file.ok()) return std::nullopt;
  uint64_t size = 0;
  absl::Status written;
  const absl::Status fetched = fetch([&](std::string_view chunk) {
    return written = file->WriteAt(std::exchange(size, size + chunk.size()), chunk);
  });
  std::optional<Bytes> bytes = fetched.ok() ? MapIfRight(temporary, row) : std::nullopt;
  if (!bytes || !Rename(temporary, PathOf(row), RenameMode::kReplace).ok())
    RemoveFile(temporary).IgnoreError();
  if (written.ok()) RETURN_IF_ERROR(fetched);
  return bytes;
}

// The least lately used go first. Going well below the cap keeps the listing rare.
void PayloadCache::MakeRoom(uint64_t size) {
  const std::lock_guard lock(mutex_);
  if (used_ && *used_ + size <= capacity_) {
    *used_ += size;
    return;
  }
  std::vector<FolderEntry> files = ListFolder(folder_).value_or(std::vector<FolderEntry>());
  std::erase_if(files,
                [](const FolderEntry& file) { return !file.name.ends_with(kPayloadExtension); });
  std::sort(files.begin(), files.end(), [](const FolderEntry& a, const FolderEntry& b) {
    return a.stat.mtime_ns > b.stat.mtime_ns;
  });
  const uint64_t room = used_ ? capacity_ - capacity_ / 8 : capacity_;
  uint64_t kept = size;
  for (const FolderEntry& file : files) {
    const uint64_t blocks = AlignUp(file.stat.size, kDiskBlock);
    if (kept + blocks <= room || !RemoveFile(JoinPath(folder_, file.name)).ok()) kept += blocks;
  }
  used_ = kept;
}

}  // namespace content
