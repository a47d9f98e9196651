#include "cooker/importers/assimp/load.h"

#include <assimp/MemoryIOWrapper.h>
#include <assimp/config.h>
#include <assimp/scene.h>

#include <algorithm>
#include <assimp/Importer.hpp>
#include <map>
#include <span>
#include <utility>

#include "absl/strings/str_replace.h"
#include "base/json.h"
#include "base/path.h"
#include "base/status.h"
#include "base/text.h"
#include "cooker/importers/assimp/collada.h"
#include "cooker/importers/assimp/whole_file.h"
#include "cooker/importers/source_check.h"

namespace content::assimp {
namespace {

using FileMap = std::map<std::string, std::string_view>;

// The files that are given, and any other through `read_input`.
class InputSystem : public Assimp::IOSystem {
 public:
  InputSystem(FileMap given, const ReadInput& read_input)
      : given_(std::move(given)), read_input_(read_input) {}

  bool Exists(const char* name) const override { return Find(name).has_value(); }
  char getOsSeparator() const override { return '/'; }
  Assimp::IOStream* Open(const char* name, const char* mode) override {
    const std::optional<std::string_view> bytes = mode[0] == 'r' ? Find(name) : std::nullopt;
    if (!bytes) return nullptr;
    return new Assimp::MemoryIOStream(reinterpret_cast<const uint8_t*>(bytes->data()),
                                      bytes->size());
  }
  void Close(Assimp::IOStream* stream) override { delete stream; }
  bool CreateDirectory(const std::string& /*path*/) override { return false; }
  bool ChangeDirectory(const std::string& /*path*/) override { return false; }
  bool DeleteFile(const std::string& /*path*/) override { return false; }

  // The first refusal.
  const absl::Status& status() const { return status_; }

 private:
  std::optional<std::string_view> Find(std::string name) const {
    std::replace(name.begin(), name.end(), '\\', '/');
    name = NormalizePath(name);
    if (const auto given = given_.find(name); given != given_.end()) return given->second;
    if (name.empty() || name.starts_with('/')) return std::nullopt;
    // The file may really say "source", so that is tried after the namesake.
    if (name.starts_with("source.") || name.starts_with("source_")) {
      if (const auto namesake =
              Read(Cat(kSourceStem, name.substr(std::string_view("source").size()))))
        return namesake;
    }
    return Read(name);
  }

  std::optional<std::string_view> Read(const std::string& path) const {
    const auto [entry, is_new] = read_.try_emplace(path);
    if (is_new) {
      absl::StatusOr<std::optional<std::string>> bytes = read_input_(path);
      status_.Update(bytes.status());
      if (bytes.ok()) entry->second = *std::move(bytes);
    }
    return entry->second;
  }

  const FileMap given_;
  const ReadInput& read_input_;
  mutable std::map<std::string, std::optional<std::string>> read_;
  mutable absl::Status status_;
};

enum class Pass : uint8_t { kFirst, kColladaIds };

absl::StatusOr<std::shared_ptr<const aiScene>> Run(const ImportRequest& request,
                                                   std::string_view source, Pass pass) {
  const std::string name = "source" + request.extension;
  // A new one for each file, since assimp's readers keep state from one to the next.
  Assimp::Importer importer;
  auto* inputs = new InputSystem({{name, source}}, request.read_input);
  importer.SetIOHandler(inputs);
  importer.SetPropertyBool(AI_CONFIG_IMPORT_NO_SKELETON_MESHES, true);
  importer.SetPropertyBool(AI_CONFIG_IMPORT_COLLADA_USE_COLLADA_NAMES, pass != Pass::kColladaIds);
  const bool is_read = importer.ReadFile(name, 0) != nullptr;
  RETURN_IF_ERROR(inputs->status());
  if (is_read && importer.GetScene()->mRootNode != nullptr)
    return std::shared_ptr<const aiScene>(importer.GetOrphanedScene());
  const std::string cause = absl::StrReplaceAll(importer.GetErrorString(), {{name, "the file"}});
  if (cause.find("bad_alloc") != std::string::npos) return absl::ResourceExhaustedError(cause);
  return ContentError("invalid-model",
                      Cat("assimp cannot read the file (", Printable(TruncateUtf8(cause, 300)),
                          "); export it again, or as glTF"));
}

// Whether each name that a bone or an animation uses is that of exactly one node.
bool NamesSuffice(const aiScene& scene) {
  std::map<std::string_view, int> counts;
  for (std::vector<const aiNode*> left = {scene.mRootNode}; !left.empty();) {
    const aiNode* node = left.back();
    left.pop_back();
    if (node != scene.mRootNode) ++counts[node->mName.C_Str()];
    left.insert(left.end(), node->mChildren, node->mChildren + node->mNumChildren);
  }
  for (const aiMesh* mesh : std::span(scene.mMeshes, scene.mNumMeshes)) {
    for (const aiBone* bone : std::span(mesh->mBones, mesh->mNumBones)) {
      if (counts[bone->mName.C_Str()] != 1) return false;
    }
  }
  for (const aiAnimation* animation : std::span(scene.mAnimations, scene.mNumAnimations)) {
    for (const aiNodeAnim* channel : std::span(animation->mChannels, animation->mNumChannels)) {
      if (counts[channel->mNodeName.C_Str()] != 1) return false;
    }
  }
  return true;
}

// assimp takes line ends at the start of binary data for the header's, so a byte goes before them.
std::string MendedPly(std::string_view file) {
  std::string mended(file);
  const size_t end = file.find('\n', file.find("end_header"));
  const std::string_view header = file.substr(0, end);
  const size_t first = header.find("\nelement");
  if (end == std::string_view::npos || first == std::string_view::npos ||
      header.find("format binary") == std::string_view::npos ||
      file.substr(end + 1, 1).find_first_of("\r\n") == std::string_view::npos)
    return mended;
  mended.insert(end + 1, "-");
  mended.insert(first, "\nelement edge 1\nproperty uchar padding");
  return mended;
}

bool HasByteOrderMark(std::string_view file) {
  return file.starts_with("\xEF\xBB\xBF") || file.starts_with("\xFF\xFE") ||
         file.starts_with("\xFE\xFF");
}

}  // namespace

absl::StatusOr<Loaded> Load(const ImportRequest& request) {
  RETURN_IF_ERROR(CheckHasContent(request.source, "the file"));
  Loaded loaded{.extension = request.extension};
  const std::string decoded = HasByteOrderMark(request.source) ? DecodeText(request.source) : "";
  ASSIGN_OR_RETURN(std::string_view source,
                   WholeFile(decoded.empty() ? request.source : decoded, request.extension));
  std::string mended;
  if (request.extension == ".ply") source = mended = MendedPly(source);
  if (request.extension == ".dae") source = mended = MendedCollada(source, loaded.cameras);
  ASSIGN_OR_RETURN(loaded.scene, Run(request, source, Pass::kFirst));
  if (request.extension == ".dae") {
    loaded.is_one_take = source.find("<animation_clip") == std::string_view::npos;
    if (!NamesSuffice(*loaded.scene)) {
      ASSIGN_OR_RETURN(loaded.scene, Run(request, source, Pass::kColladaIds));
    }
  }
  return loaded;
}

}  // namespace content::assimp
