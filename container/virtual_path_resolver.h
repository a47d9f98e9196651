// Names across several sources of content, in the order in which they were added. The first match
// wins.

#ifndef CONTENT_CONTAINER_VIRTUAL_PATH_RESOLVER_H_
#define CONTENT_CONTAINER_VIRTUAL_PATH_RESOLVER_H_

#include <cstdint>
#include <memory>
#include <optional>
#include <set>
#include <string>
#include <string_view>
#include <vector>

#include "base/diagnostic.h"
#include "container/container.h"

namespace content {

// Paks count from 0 and loose roots from kFirstLooseSource, each in the order of mounting.
using SourceId = uint16_t;
inline constexpr SourceId kFirstLooseSource = 0x8000;
inline constexpr SourceId kSyntheticSource = 0xFFFF;

struct MountedSource {
  SourceId id = 0;
  std::string name;  // For people.
  std::string path;  // Absolute, or a daemon's address.
  std::shared_ptr<const Container> container;
};

enum class Collision : uint8_t {
  kPathWithTwoKeys,    // Has the code `path-collision`.
  kKeyWithOtherBytes,  // `key-collision`
  kKeyWithEqualBytes,  // `duplicate-asset`
};

// A copy sees the sources as they were. Its constant calls are safe from several threads.
class VirtualPathResolver {
 public:
  void Add(MountedSource source) { sources_.push_back(std::move(source)); }
  const std::vector<MountedSource>& sources() const { return sources_; }

  struct Match {
    AssetInfo asset;
    size_t source = 0;  // A position in sources().
  };
  // Takes whatever Container::Resolve does.
  absl::StatusOr<std::vector<std::optional<Match>>> Resolve(
      const std::vector<std::string>& names) const;
  // NotFound gives the key, the path and the sources that were searched, in order. With `warnings`,
  // later sources are searched too, for the same path with another key.
  absl::StatusOr<Match> Find(std::string_view name, Diagnostics* warnings = nullptr) const;

  absl::StatusOr<AssetKey> KeyOf(std::string_view path, Diagnostics* warnings = nullptr) const;
  absl::StatusOr<VirtualPath> PathOf(const AssetKey& key) const;

  // From the sources' indexes.
  absl::StatusOr<Listing> List(const ListQuery& query) const;

  // In the order of sources, and then of paths. Kinds that are not among `errors` are warnings.
  absl::StatusOr<Diagnostics> FindCollisions(const std::set<Collision>& errors = {}) const;

 private:
  std::vector<MountedSource> sources_;
};

}  // namespace content

#endif  // CONTENT_CONTAINER_VIRTUAL_PATH_RESOLVER_H_
