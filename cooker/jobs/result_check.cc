#include "cooker/jobs/result_check.h"

#include <algorithm>

#include "base/status.h"
#include "format/animation.h"
#include "format/descriptor.h"
#include "format/model_nodes.h"

namespace content {
namespace {

absl::Status Require(bool holds) {
  return holds ? absl::OkStatus()
               : ContentError("importer-crashed",
                              "the importer's result names something that it does not hold");
}

absl::Status CheckSymbols(const ImportResult& result, const std::vector<AssetHandle>& handles) {
  return Require(std::all_of(handles.begin(), handles.end(), [&](const AssetHandle& handle) {
    const Symbol symbol = Symbol::FromKey(handle.key);
    return symbol.index <
           (symbol.kind == Symbol::Kind::kImage ? result.images.size() : result.products.size());
  }));
}

absl::Status CheckNodes(const ImportResult& result, const Product& product) {
  uint64_t last = 0;
  for (const Joint& joint : DecodeSkeleton(product.descriptor).value_or(Skeleton{}).joints)
    last = std::max(last, joint.node.value);
  for (const ClipChannel& channel : DecodeClip(product.descriptor).value_or(Clip{}).channels)
    last = std::max(last, channel.node.value);
  if (!product.companion.empty()) {
    ASSIGN_OR_RETURN(const ModelNodes companion, DecodeModelNodes(product.companion));
    RETURN_IF_ERROR(CheckDescriptor(product.companion, {}));
    RETURN_IF_ERROR(CheckSymbols(result, companion.references.handles));
    for (const NodeDetails& node : companion.nodes) last = std::max(last, node.guid.value);
  }
  return Require(last <= result.nodes.size());
}

absl::Status CheckProduct(const ImportResult& result, const Product& product) {
  ASSIGN_OR_RETURN(const References references, ReadReferences(product.descriptor));
  std::vector<ResourceRow> rows;
  for (const RowId& row : references.rows) {
    RETURN_IF_ERROR(Require(row.index < result.payloads.size()));
    rows.push_back(result.payloads[row.index].row);
  }
  RETURN_IF_ERROR(CheckSymbols(result, references.handles));
  RETURN_IF_ERROR(CheckSymbols(result, product.materials));
  RETURN_IF_ERROR(CheckNodes(result, product));
  if (!product.part.name.empty()) RETURN_IF_ERROR(CheckRelativePath(product.part.name));
  return CheckDescriptor(product.descriptor, rows);
}
}  // namespace

absl::Status CheckResult(const ImportResult& result) {
  for (const Payload& payload : result.payloads)
    RETURN_IF_ERROR(Require(payload.row.size == payload.bytes.size()));
  return CheckOutline(result);
}

absl::Status CheckOutline(const ImportResult& result) {
  for (const Payload& payload : result.payloads)
    RETURN_IF_ERROR(Require(payload.row.kind <= ResourceKind::kTexture));
  for (const ImageUse& use : result.images) {
    RETURN_IF_ERROR(Require(use.usage <= TextureUsage::kLinear &&
                            (!use.path.empty() || use.embedded < result.embedded.size())));
    if (use.path.empty()) RETURN_IF_ERROR(CheckRelativePath(use.part.name));
  }
  for (const Product& product : result.products) RETURN_IF_ERROR(CheckProduct(result, product));
  return absl::OkStatus();
}

}  // namespace content
