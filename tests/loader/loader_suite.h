#ifndef CONTENT_TESTS_LOADER_LOADER_SUITE_H_
#define CONTENT_TESTS_LOADER_LOADER_SUITE_H_

#include <filesystem>
#include <functional>
#include <memory>
#include <string>
#include <vector>

#include "client/asset_loader.h"
#include "gmock/gmock.h"
#include "tests/support/process.h"

namespace content {

inline constexpr char kYard[] = "/Content/scenes/Yard.scene";
inline constexpr char kCrate[] = "/Content/props/Crate.model";
inline constexpr char kLid[] = "/Content/props/Crate.parts/Lid.mesh";
inline constexpr char kSound[] = "/Content/audio/Creak.wav";

AssetKey KeyOf(const std::string& path);
std::vector<std::string> PathsOf(const std::vector<AssetInfo>& assets);
void PollUntil(AssetLoader& loader, const std::function<bool()>& done);
float WidthOfLid(const Asset& crate);

// A copy of the example project, in a folder that goes when this does.
class ExampleProject {
 public:
  ExampleProject();
  ExampleProject(const ExampleProject&) = delete;
  ~ExampleProject();

  std::string Path(const std::string& path = ".") const { return folder_ + "/" + path; }
  void Write(const std::string& path, const std::string& bytes) const;
  void ScaleCrate(int scale) const;
  // Runs contentctl in the project's folder.
  Finished Ctl(std::vector<std::string> arguments) const;
  // Expects it to succeed.
  void Pack(std::vector<std::string> arguments) const;
  std::string Read(const std::string& path) const;

  std::unique_ptr<Process> daemon;

 private:
  std::string folder_;
};

struct KindOfSource {
  std::string name;
  SourceId first_id = 0;
  std::function<absl::StatusOr<SourceId>(AssetLoader& loader, ExampleProject& project)> mount;
};

inline void PrintTo(const KindOfSource& kind, std::ostream* out) { *out << kind.name; }

class LoaderSuite : public testing::TestWithParam<KindOfSource> {
 protected:
  SourceId Mount(ExampleProject& project) { return GetParam().mount(*loader_, project).value(); }

  ExampleProject project_;
  std::unique_ptr<AssetLoader> loader_ = std::make_unique<AssetLoader>();
};

}  // namespace content

#endif  // CONTENT_TESTS_LOADER_LOADER_SUITE_H_
