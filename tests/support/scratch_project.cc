#include "tests/support/scratch_project.h"

#include <cstdlib>
#include <filesystem>
#include <random>

#include "base/path.h"
#include "base/text.h"
#include "container/digest.h"
#include "container/export.h"
#include "container/loose_root.h"
#include "container/pack.h"
#include "container/validate.h"
#include "cooker/fresh_cook.h"
#include "cooker/identity/meta.h"

namespace content {

void MustBeOk(const absl::Status& status) {
  if (status.ok()) return;
  ADD_FAILURE() << status.message();
  std::abort();
}

int Knob(const char* name, int fallback) {
  const char* value = std::getenv(name);
  return value == nullptr ? fallback : static_cast<int>(std::strtol(value, nullptr, 10));
}

std::map<std::string, std::string> ReadTree(const std::string& folder) {
  std::map<std::string, std::string> files;
  for (const auto& entry : std::filesystem::recursive_directory_iterator(folder)) {
    if (entry.is_regular_file())
      files[entry.path().string().substr(folder.size() + 1)] = Must(ReadFile(entry.path()));
  }
  return files;
}

std::vector<std::string> Codes(const Diagnostics& diagnostics, Severity least) {
  std::vector<std::string> codes;
  for (const Diagnostic& diagnostic : diagnostics) {
    if (diagnostic.severity >= least) codes.push_back(Cat(diagnostic.code, " ", diagnostic.source));
  }
  return codes;
}

ScratchProject::ScratchProject(const std::string& name, Place place) {
  const char* memory = std::getenv("TMPDIR");
  folder_ = JoinPath(place == Place::kDisk || memory == nullptr ? testing::TempDir() : memory,
                     "scratch-XXXXXX");
  folder_ = Must(RealPath(mkdtemp(folder_.data())));
  root_ = JoinPath(folder_, name);
  MustBeOk(MakeFolders(Path("assets")));
}

ScratchProject::~ScratchProject() { RemoveTree(folder_).IgnoreError(); }

std::string ScratchProject::Path(const std::string& path) const {
  return NormalizePath(JoinPath(root_, path));
}

// These go round the file-system seam, so that a test's own work is neither counted nor failed.
void ScratchProject::Write(const std::string& path, const std::string& bytes) const {
  std::filesystem::create_directories(DirName(Path(path)));
  std::FILE* file = std::fopen(Path(path).c_str(), "wbe");
  ASSERT_NE(file, nullptr) << path;
  std::fwrite(bytes.data(), 1, bytes.size(), file);
  std::fclose(file);
}

void ScratchProject::Move(const std::string& from, const std::string& to) const {
  std::filesystem::create_directories(DirName(Path(to)));
  std::filesystem::rename(Path(from), Path(to));
}

void ScratchProject::Copy(const std::string& from, const std::string& to) const {
  std::filesystem::create_directories(DirName(Path(to)));
  std::filesystem::copy(Path(from), Path(to), std::filesystem::copy_options::recursive);
}

void ScratchProject::Remove(const std::string& path) const {
  // A daemon may be writing there meanwhile.
  std::error_code error;
  do {
    std::filesystem::remove_all(Path(path), error);
  } while (error == std::errc::directory_not_empty ||
           (error == std::errc::no_such_file_or_directory && Exists(Path(path))));
  EXPECT_FALSE(Exists(Path(path))) << path << ": " << error.message();
}
std::string ScratchProject::Read(const std::string& path) const {
  return Must(ReadFile(Path(path)));
}
bool ScratchProject::Has(const std::string& path) const { return Exists(Path(path)); }

Identity ScratchProject::IdentityOf(const std::string& source) const {
  Diagnostics diagnostics;
  const std::optional<Meta> meta =
      ParseMeta(Read(MetaPath(source)), source, AllKinds(), diagnostics);
  EXPECT_TRUE(meta && !meta->identity.guid.empty()) << source;
  return meta.value_or(Meta{}).identity;
}

void ScratchProject::Generate(int sources, int seed) const {
  std::mt19937 random(seed);
  const int images = std::max(sources / 10, 1);
  const auto image_path = [](size_t index) {
    return Cat("textures/set", index / 50, "/image", index, ".png");
  };
  for (int i = 0; i < images; ++i) Write("assets/" + image_path(i), MakePng(seed + i));
  for (int i = 0; i < sources - images; ++i) {
    const std::string stem = Cat("assets/props/area", i / 400, "/room", i / 20, "/prop", i);
    const TestModel model{.parts = {{"Body", seed + i}},
                          .color_image = "../../../" + image_path(random() % images),
                          .bin = i % 4 == 0 ? BaseName(stem) + ".bin" : ""};
    Write(stem + ".gltf", MakeGltf(model));
    if (!model.bin.empty()) Write(stem + ".bin", MakeBin(model));
  }
}

std::unique_ptr<Cooker> ScratchProject::StartCooker() const { return Must(Cooker::Start({root_})); }

ProjectReport ScratchProject::Cook(CookRequest request) const {
  const std::unique_ptr<Cooker> cooker = StartCooker();
  return Must(cooker->Cook(std::move(request))).report;
}

Hash128 ScratchProject::Digest() const {
  for (const Diagnostic& fault : Must(ValidateRoot(live_root())))
    ADD_FAILURE() << FormatDiagnostic(fault);
  const auto root = LooseRoot::Mount(live_root());
  return root.ok() ? Must(ContentDigest(**root)) : Hash128{};
}

std::vector<std::string> ScratchProject::AssetPaths() const {
  const auto root = Must(LooseRoot::Mount(live_root()));
  std::vector<std::string> paths;
  for (const IndexEntry& entry : root->index().entries) paths.push_back(entry.path.str());
  return paths;
}

void ScratchProject::ExpectSameAsCleanCook(const Diagnostics& diagnostics) const {
  const auto errors_of = [](const Diagnostics& all) {
    std::vector<std::string> errors;
    for (const Diagnostic& diagnostic : all) {
      if (diagnostic.severity != Severity::kError) continue;
      // Only a catalog with a history can say where an asset went.
      const std::string text = FormatDiagnostic(diagnostic);
      errors.push_back(diagnostic.code == "unresolved-reference"
                           ? text.substr(0, std::min(text.find("; "), text.rfind(" [")))
                           : text);
    }
    return errors;
  };
  MustBeOk(WithFreshCook(root_, "", [&](const Container& clean, const Diagnostics& errors) {
    EXPECT_EQ(errors_of(diagnostics), errors_of(errors));
    if (!errors.empty()) return absl::OkStatus();
    const auto live = Must(LooseRoot::Mount(live_root()));
    const Difference difference = Must(Diff(*live, clean));
    for (const auto* assets : {&difference.added, &difference.changed, &difference.removed}) {
      for (const AssetInfo& asset : *assets)
        ADD_FAILURE() << asset.path.str() << " differs from a clean cook";
    }
    EXPECT_EQ(Must(ContentDigest(*live)), Must(ContentDigest(clean)));
    Must(ExportRoot(*live, Must(live->ListAll()).assets, Path("../live")));
    Must(ExportRoot(clean, Must(clean.ListAll()).assets, Path("../clean")));
    EXPECT_TRUE(ReadTree(Path("../live")) == ReadTree(Path("../clean"))) << "the exports differ";
    Must(WritePak(*live, Must(live->ListAll()).assets, Path("../live.pak")));
    Must(WritePak(clean, Must(clean.ListAll()).assets, Path("../clean.pak")));
    EXPECT_TRUE(Read("../live.pak") == Read("../clean.pak")) << "the paks differ";
    return absl::OkStatus();
  }));
}

}  // namespace content
