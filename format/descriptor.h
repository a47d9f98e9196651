// What can be done with a descriptor of any type.

#ifndef CONTENT_FORMAT_DESCRIPTOR_H_
#define CONTENT_FORMAT_DESCRIPTOR_H_

#include <span>
#include <string>
#include <string_view>
#include <vector>

#include "absl/status/statusor.h"
#include "base/bytes.h"
#include "base/hash.h"
#include "format/blob.h"

namespace content {

// The handles and rows written in the descriptor, in order, with repeats.
absl::StatusOr<References> ReadReferences(std::string_view descriptor);

// The descriptor with other references. There must be as many of each as ReadReferences gave.
std::string ReplaceReferences(std::string_view descriptor, const References& references);

// The descriptor with each row's number as `renumber` gives it, in order.
absl::StatusOr<Bytes> RenumberRows(Bytes descriptor,
                                   const std::function<uint32_t(const RowId& row)>& renumber);

// Whether a handle of one type may lead to an asset of the other. A stale asset may name a template
// that has become an instance, or a clip that has been compressed, and both are read alike.
inline bool AreAlike(AssetType a, AssetType b) {
  return a == b || (IsMaterial(a) && IsMaterial(b)) || (IsClip(a) && IsClip(b));
}

// The assets that it needs directly, each once: its handles, and a Model's companion.
absl::StatusOr<std::vector<AssetHandle>> DependenciesOf(const VirtualPath& path,
                                                        std::string_view descriptor);

// Decodes it fully, and compares it with `rows`, those of its references in order.
absl::Status CheckDescriptor(std::string_view descriptor, std::span<const ResourceRow> rows);

// An asset's share of the content digest, which is the sum of these. It does not depend on row
// numbers or offsets. The descriptor must be valid.
Hash128 ContentHash(const VirtualPath& path, std::string_view descriptor,
                    std::span<const ResourceRow> rows);

}  // namespace content

#endif  // CONTENT_FORMAT_DESCRIPTOR_H_
