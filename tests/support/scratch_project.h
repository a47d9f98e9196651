#ifndef CONTENT_TESTS_SUPPORT_SCRATCH_PROJECT_H_
#define CONTENT_TESTS_SUPPORT_SCRATCH_PROJECT_H_

#include <gmock/gmock.h>
#include <gtest/gtest.h>

#include <map>
#include <memory>
#include <string>
#include <vector>

#include "cooker/cooker.h"
#include "cooker/kinds/all_kinds.h"
#include "tests/support/sources.h"

namespace content {

// Ends the test program, with the message, if there is no value.
void MustBeOk(const absl::Status& status);
template <class T>
T Must(absl::StatusOr<T> result) {
  MustBeOk(result.status());
  return *std::move(result);
}

// From the environment variable of that name, for a longer run or another seed.
int Knob(const char* name, int fallback);

// Every file below a folder, by relative path.
std::map<std::string, std::string> ReadTree(const std::string& folder);

// "code source" for each diagnostic of at least that severity.
std::vector<std::string> Codes(const Diagnostics& diagnostics, Severity least = Severity::kWarning);

// A project with an empty assets/, in a folder that goes when this does. Paths are relative to it.
class ScratchProject {
 public:
  enum class Place : uint8_t { kDisk, kMemoryIfAny };

  explicit ScratchProject(const std::string& name = "game", Place place = Place::kDisk);
  explicit ScratchProject(Place place) : ScratchProject("game", place) {}
  ScratchProject(const ScratchProject&) = delete;
  ~ScratchProject();

  const std::string& root() const { return root_; }
  std::string Path(const std::string& path) const;
  std::string live_root() const { return Path("content/cooked/desktop"); }

  // These make the folders that they need.
  void Write(const std::string& path, const std::string& bytes) const;
  void Move(const std::string& from, const std::string& to) const;
  void Copy(const std::string& from, const std::string& to) const;
  void Remove(const std::string& path) const;
  std::string Read(const std::string& path) const;
  bool Has(const std::string& path) const;
  Identity IdentityOf(const std::string& source) const;

  // Models, with their own buffers or none, that share images, in nested folders.
  void Generate(int sources, int seed) const;

  std::unique_ptr<Cooker> StartCooker() const;

  // As `contentctl cook` does with no daemon.
  ProjectReport Cook(CookRequest request = {}) const;

  // Of the live root on disk, which must be valid.
  Hash128 Digest() const;
  std::vector<std::string> AssetPaths() const;

  // Expects a cook with no catalog and no store to give those errors, and with none the live root's
  // content.
  void ExpectSameAsCleanCook(const Diagnostics& diagnostics = {}) const;

 private:
  std::string folder_;
  std::string root_;
};

}  // namespace content

#endif  // CONTENT_TESTS_SUPPORT_SCRATCH_PROJECT_H_
