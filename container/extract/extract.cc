#include "container/extract/extract.h"

#include <unistd.h>

#include <algorithm>
#include <vector>

#include <utility>
#include "base/file_system.h"
#include "base/path.h"
#include "base/status.h"
#include "base/text.h"
#include "container/extract/checked_asset.h"
#include "container/extract/glb_writer.h"
#include "container/extract/texture_file.h"
#include "format/game_data.h"
#include "format/unknown_types.h"

namespace content {
namespace {

absl::Status CheckExtension(const AssetInfo& asset, const std::string& extension,
                            const std::vector<std::string>& allowed) {
  if (std::count(allowed.begin(), allowed.end(), extension) > 0) return absl::OkStatus();
  return absl::InvalidArgumentError(Cat(asset.path.str(), " can be extracted only as ",
                                        Join(allowed, " or "), "; give the file that ending"));
}

absl::Status WriteRaw(const Container& container, const AssetKey& key, const File& file) {
  ASSIGN_OR_RETURN(const auto raw, ReadChecked(container, key, DecodeRawAsset));
  uint64_t size = 0;
  return container.StreamPayload(raw.value.references.rows[0], [&](std::string_view chunk) {
    return file.WriteAt(std::exchange(size, size + chunk.size()), chunk);
  });
}

absl::Status WriteAsset(const Container& container, const AssetInfo& asset,
                        const std::string& extension, const File& file, Diagnostics* diagnostics) {
  switch (asset.type) {
    case AssetType::kModel:
    case AssetType::kScene:
    case AssetType::kMesh: {
      RETURN_IF_ERROR(CheckExtension(asset, extension, {".glb"}));
      ASSIGN_OR_RETURN(const std::string glb,
                       WriteGlb(container, asset, {.diagnostics = diagnostics}));
      return file.WriteAt(0, glb);
    }
    case AssetType::kTexture: {
      ASSIGN_OR_RETURN(const auto texture, ReadChecked(container, asset.key, DecodeTexture));
      RETURN_IF_ERROR(CheckExtension(asset, extension, ExtensionsFor(texture.value.format)));
      ASSIGN_OR_RETURN(const Bytes image, WriteTextureFile(texture, extension));
      return file.WriteAt(0, image.view());
    }
    case AssetType::kData: {
      RETURN_IF_ERROR(CheckExtension(asset, extension, {".json"}));
      ASSIGN_OR_RETURN(const auto data, ReadChecked(container, asset.key, DecodeDataAsset));
      return file.WriteAt(0, data.value.json + "\n");
    }
    case AssetType::kRaw:
      return WriteRaw(container, asset.key, file);
    default:
      return absl::InvalidArgumentError(
          Cat(asset.path.str(), " is of type ", TypeLabel(asset.type),
              ", which has no file of its own; extract a model or scene that uses it, or see it "
              "with contentctl inspect"));
  }
}

// The file that writing to `path` would change.
absl::StatusOr<std::string> TargetOf(const std::string& path) {
  ASSIGN_OR_RETURN(const FileStat present, Stat(path));
  if (present.kind == FileKind::kRegular) return RealPath(path);
  if (present.exists())
    return absl::InvalidArgumentError(Cat(path, " is not a regular file; name one to write"));
  ASSIGN_OR_RETURN(const FileStat folder, Stat(JoinPath(".", DirName(path))));
  if (path.empty() || folder.kind != FileKind::kFolder)
    return absl::InvalidArgumentError(
        Cat("cannot write \"", path, "\": name a file in a folder that exists"));
  return path;
}

}  // namespace

absl::Status ExtractToFile(const Container& container, const AssetInfo& asset,
                           const std::string& path, Diagnostics* diagnostics) {
  ASSIGN_OR_RETURN(const std::string target, TargetOf(path));
  const std::string temporary = JoinPath(DirName(target), Cat(".extract-", getpid(), ".tmp"));
  ASSIGN_OR_RETURN(const File file, File::Open(temporary, File::Mode::kTruncate));
  absl::Status status =
      WriteAsset(container, asset, AsciiLower(Extension(path)), file, diagnostics);
  if (status.ok()) status = file.Sync();
  if (status.ok()) status = Rename(temporary, target, RenameMode::kReplace);
  if (!status.ok()) RemoveFile(temporary).IgnoreError();
  return status;
}

}  // namespace content
