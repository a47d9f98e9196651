#include "cooker/jobs/result_check.h"

#include <algorithm>
#include <set>

#include "base/status.h"
#include "format/animation.h"
#include "format/compressed_clip.h"
#include "format/descriptor.h"
#include "format/model_nodes.h"
#include "format/unknown_types.h"

namespace content {
namespace {

absl::Status Require(bool holds) {
  return holds ? absl::OkStatus()
               : ContentError("importer-crashed",
                              "the importer's result names something that it does not hold");
}

// `may_refer` is for handles whose type link is free to change.
absl::Status CheckSymbols(const ImportResult& result, const std::vector<AssetHandle>& handles,
                          bool may_refer = false) {
  return Require(std::all_of(handles.begin(), handles.end(), [&](const AssetHandle& handle) {
    const Symbol symbol = Symbol::FromKey(handle.key);
    if (!IsKnownType(handle.type)) return false;
    switch (symbol.kind) {
      case Symbol::Kind::kProduct:
        return symbol.index < result.products.size();
      case Symbol::Kind::kImage:
        return symbol.index < result.images.size();
      case Symbol::Kind::kReference:
        return symbol.index < result.references.size() &&
               (may_refer || IsMaterial(handle.type) || handle.type == AssetType::kTexture);
    }
    return false;
  }));
}

absl::Status CheckNodes(const ImportResult& result, const Product& product) {
  uint64_t last = 0;
  for (const Joint& joint : DecodeSkeleton(product.descriptor).value_or(Skeleton{}).joints)
    last = std::max(last, joint.node.value);
  for (const ClipChannel& channel : DecodeClip(product.descriptor).value_or(Clip{}).channels)
    last = std::max(last, channel.node.value);
  for (const ClipChannel& channel :
       DecodeCompressedClip(product.descriptor).value_or(CompressedClip{}).channels)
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
  const AssetType type = DecodeBlob(product.descriptor)->type;
  RETURN_IF_ERROR(CheckSymbols(result, references.handles,
                               type == AssetType::kData || type == AssetType::kRaw));
  RETURN_IF_ERROR(CheckSymbols(result, product.materials));
  RETURN_IF_ERROR(CheckNodes(result, product));
  if (!product.part.name.empty()) RETURN_IF_ERROR(CheckRelativePath(product.part.name));
  return CheckDescriptor(product.descriptor, rows);
}

// Each part becomes a file in one folder, and an entry in the meta.
absl::Status CheckPartNames(const ImportResult& result) {
  std::set<std::string_view> names = {kMissingTextureName};
  bool distinct = result.products.empty() || result.products[0].part.name.empty();
  for (const Product& product : result.products) distinct &= names.insert(product.part.name).second;
  return Require(distinct);
}

}  // namespace

absl::Status CheckResult(const ImportResult& result) {
  for (const Payload& payload : result.payloads)
    RETURN_IF_ERROR(Require(payload.row.size == payload.bytes.size() &&
                            payload.row.hash == HashBytes64(payload.bytes)));
  return CheckOutline(result);
}

absl::Status CheckOutline(const ImportResult& result) {
  for (const Payload& payload : result.payloads)
    RETURN_IF_ERROR(Require(payload.row.kind <= ResourceKind::kTexture));
  for (const ImageUse& use : result.images) {
    RETURN_IF_ERROR(Require(use.usage <= TextureUsage::kLinear &&
                            (!use.path.empty() || use.embedded < result.embedded.size())));
    RETURN_IF_ERROR(Require(use.fallback.value_or(0) < result.images.size()));
    if (use.path.empty()) RETURN_IF_ERROR(CheckRelativePath(use.part.name));
  }
  for (const Diagnostic& diagnostic : result.diagnostics)
    RETURN_IF_ERROR(Require(diagnostic.severity <= Severity::kError));
  RETURN_IF_ERROR(Require(!result.products.empty() || HasErrors(result.diagnostics)));
  for (const Product& product : result.products) RETURN_IF_ERROR(CheckProduct(result, product));
  return CheckPartNames(result);
}

}  // namespace content
