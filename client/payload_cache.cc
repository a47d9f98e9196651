#include "client/payload_cache.h"

#include <algorithm>
#include <random>
#include <utility>
#include <vector>

#include "base/archive.h"
#include "base/hash.h"
#include "base/path.h"
#include "base/status.h"
#include "base/system.h"
#include "base/text.h"

namespace content {
namespace {

constexpr std::string_view kPayloadExtension = ".payload";
constexpr uint64_t kDiskBlock = 4096;

std::optional<Bytes> MapIfRight(const std::string& path, const ResourceRow& row) {
  const absl::StatusOr<Bytes> bytes = MapFile(path);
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
  if (AlignUp(row.size, kDiskBlock) > capacity_) return std::nullopt;
  MakeRoom(AlignUp(row.size, kDiskBlock));
  // One that a crash leaves behind is collected like any other.
  const std::string temporary =
      JoinPath(folder_, Cat("part-", std::random_device()(), kPayloadExtension));
  absl::Status fetched;
  const absl::Status made = WriteFileFrom(temporary, [&](const ChunkSink& write) {
    absl::Status written;
    const absl::Status status =
        fetch([&](std::string_view chunk) { return written = write(chunk); });
    if (written.ok()) fetched = status;
    return status;
  });
  // On Windows the move fails if another process has just mapped the same payload.
  if (!made.ok() || !MoveOver(temporary, PathOf(row)).ok()) RemoveFile(temporary).IgnoreError();
  RETURN_IF_ERROR(fetched);
  std::optional<Bytes> kept = MapIfRight(PathOf(row), row);
  if (!kept) RemoveFile(PathOf(row)).IgnoreError();
  return kept;
}

// The least lately used go first. Going well below the cap keeps the listing rare.
void PayloadCache::MakeRoom(uint64_t size) {
  const std::lock_guard lock(mutex_);
  if (used_ && *used_ + size <= capacity_) {
    *used_ += size;
    return;
  }
  std::vector<ListedFile> files = ListFiles(folder_);
  std::erase_if(files,
                [](const ListedFile& file) { return !file.name.ends_with(kPayloadExtension); });
  std::sort(files.begin(), files.end(),
            [](const ListedFile& a, const ListedFile& b) { return a.modified > b.modified; });
  const uint64_t room = used_ ? capacity_ - capacity_ / 8 : capacity_;
  uint64_t kept = size;
  for (const ListedFile& file : files) {
    const uint64_t blocks = AlignUp(file.size, kDiskBlock);
    if (kept + blocks <= room || !RemoveFile(JoinPath(folder_, file.name)).ok()) kept += blocks;
  }
  used_ = kept;
}

}  // namespace content
