#include "container/pack.h"

#include <libdeflate.h>
#include <unistd.h>

#include <utility>

#include "base/archive.h"
#include "base/file_system.h"
#include "base/path.h"
#include "base/status.h"
#include "base/text.h"
#include "container/canonical.h"
#include "format/pak_layout.h"

namespace content {
namespace {

constexpr uint64_t kTableAlignment = 16;

class PakWriter {
 public:
  PakWriter(const File& file, const PackProgress& progress) : file_(file), progress_(progress) {}

  absl::Status Write(const Container& container, const CanonicalContent& content) {
    constexpr ResourceKind kOrder[] = {ResourceKind::kTexture, ResourceKind::kBuffer};
    PakLayout layout;
    PerKind<std::string> tables;
    for (const ResourceKind kind : kOrder) {
      for (const CanonicalContent::Row& row : content.rows[kind]) total_ += row.fields.size;
    }
    RETURN_IF_ERROR(Append(EncodePakHeader()));
    for (const ResourceKind kind : kOrder) {
      RETURN_IF_ERROR(Align(PayloadAlignment(kind)));
      const uint64_t start = size_;
      ASSIGN_OR_RETURN(tables[kind],
                       WritePayloads(container, content, kind, start,
                                     [&](std::string_view chunk) { return Append(chunk); }));
      layout.regions[kind] = {start, size_ - start};
    }
    for (const ResourceKind kind : kOrder) {
      RETURN_IF_ERROR(Align(kTableAlignment));
      layout.tables[kind] = {size_, tables[kind].size()};
      RETURN_IF_ERROR(Append(tables[kind]));
    }
    for (size_t i = 0; i < content.assets.size(); ++i) {
      const AssetInfo& asset = content.assets[i];
      layout.entries.push_back(
          {asset.key, asset.path, asset.type, {size_, content.descriptors[i].size()}});
      RETURN_IF_ERROR(Append(content.descriptors[i]));
    }
    RETURN_IF_ERROR(Align(kTableAlignment));
    return Finish(EncodePakTail(layout, size_));
  }

 private:
  absl::Status Append(std::string_view bytes) {
    if (bytes.empty()) return absl::OkStatus();
    if (progress_) progress_(std::min(size_, total_), total_);
    crc_ = libdeflate_crc32(crc_, bytes.data(), bytes.size());
    return file_.WriteAt(std::exchange(size_, size_ + bytes.size()), bytes);
  }

  absl::Status Align(uint64_t alignment) {
    return Append(std::string(AlignUp(size_, alignment) - size_, '\0'));
  }

  // The CRC is of every byte but its own four.
  absl::Status Finish(std::string_view tail) {
    RETURN_IF_ERROR(Append(tail.substr(0, tail.size() - kPakCrcFromEnd)));
    const uint64_t crc_at = std::exchange(size_, size_ + sizeof crc_);
    RETURN_IF_ERROR(Append(tail.substr(tail.size() - kPakCrcFromEnd + sizeof crc_)));
    return file_.WriteAt(crc_at, Serialize(crc_));
  }

  const File& file_;
  const PackProgress& progress_;
  uint64_t total_ = 0;
  uint64_t size_ = 0;
  uint32_t crc_ = 0;
};

absl::Status CheckIsPakOrNothing(const std::string& path) {
  ASSIGN_OR_RETURN(const FileStat stat, Stat(path));
  if (!stat.exists()) return absl::OkStatus();
  if (stat.kind == FileKind::kRegular) {
    ASSIGN_OR_RETURN(const File file, File::Open(path, File::Mode::kRead));
    if (stat.size == 0 || file.ReadAt(0, kPakMagic.size()).value_or("") == kPakMagic)
      return absl::OkStatus();
  }
  return absl::FailedPreconditionError(Cat(path, " is there, and is not a pak; name another file"));
}

}  // namespace

absl::StatusOr<Hash128> WritePak(const Container& container, std::vector<AssetInfo> assets,
                                 const std::string& path, const PackProgress& progress) {
  Hash128 digest;
  RETURN_IF_ERROR(ReplacePak(path, [&](const File& file) -> absl::Status {
    ASSIGN_OR_RETURN(const CanonicalContent content, Canonicalise(container, std::move(assets)));
    digest = content.digest;
    return PakWriter(file, progress).Write(container, content);
  }));
  return digest;
}

absl::Status ReplacePak(const std::string& path,
                        const std::function<absl::Status(const File& file)>& write) {
  RETURN_IF_ERROR(CheckIsPakOrNothing(path));
  const std::string target = RealPath(path).value_or(path);
  const std::string folder = JoinPath(".", DirName(target));
  RETURN_IF_ERROR(MakeFolders(folder));
  const std::string temporary = JoinPath(folder, Cat(".contentd-pack-", getpid()));
  ASSIGN_OR_RETURN(const File file, File::Open(temporary, File::Mode::kTruncate));
  absl::Status status = write(file);
  if (status.ok()) status = file.Sync();
  if (status.ok()) status = Rename(temporary, target, RenameMode::kReplace);
  if (status.ok()) status = SyncPath(folder);
  if (!status.ok()) RemoveFile(temporary).IgnoreError();
  return status;
}

}  // namespace content
