// A folder of cooked files. Where the system can, it holds a shared lock on the folder for as long
// as it lives, which keeps the cooker from reusing or removing that generation. Payloads are
// mapped, and outlive the lock.

#ifndef CONTENT_CONTAINER_LOOSE_ROOT_H_
#define CONTENT_CONTAINER_LOOSE_ROOT_H_

#include <memory>
#include <string>
#include <vector>

#include "base/diagnostic.h"
#include "base/system.h"
#include "container/stored_container.h"
#include "format/container_index.h"

namespace content {

class LooseRoot : public StoredContainer {
 public:
  // Makes the mount-time checks, and fails with a ContentError for the first broken rule.
  static absl::StatusOr<std::unique_ptr<LooseRoot>> Mount(const std::string& path);

  // Adds every broken rule to `faults` and opens whatever is sound. Fails only if `path` is no
  // folder.
  static absl::StatusOr<std::unique_ptr<LooseRoot>> Examine(const std::string& path,
                                                            Diagnostics& faults);

  std::string name() const override { return folder_.path(); }

  absl::StatusOr<Bytes> ReadDescriptor(const AssetKey& key) const override;

  std::string DescriptorFile(const AssetInfo& asset) const override;

  // Its entries are in path order.
  const ContainerIndex& index() const { return index_; }

  Diagnostic Locate(Diagnostic fault) const override;

 private:
  explicit LooseRoot(HeldFolder folder) : folder_(std::move(folder)) {}

  void Load(Diagnostics& faults);
  void LoadResources(ResourceKind kind, Diagnostics& faults);
  absl::StatusOr<Bytes> ReadListed(const std::string& path, bool map) const;

  HeldFolder folder_;
  ContainerIndex index_;
};

}  // namespace content

#endif  // CONTENT_CONTAINER_LOOSE_ROOT_H_
