// For tests: an import's result, checked as link and `validate` would check it, and decoded.

#ifndef CONTENT_COOKER_IMPORTERS_TESTING_IMPORTED_H_
#define CONTENT_COOKER_IMPORTERS_TESTING_IMPORTED_H_

#include <cstdint>
#include <string>
#include <string_view>
#include <vector>

#include "absl/status/statusor.h"
#include "base/bytes.h"
#include "cooker/importers/importer.h"
#include "format/animation.h"
#include "format/material.h"
#include "format/mesh.h"
#include "format/model.h"
#include "format/model_nodes.h"

namespace content {

// "ok" for a result that keeps the importers' contract, the code of a ContentError, or else what is
// wrong.
std::string Outcome(const absl::StatusOr<ImportResult>& result);

// Ends the program unless the outcome is "ok", and when asked for a part that is not there.
class Imported {
 public:
  explicit Imported(absl::StatusOr<ImportResult> result);

  const ImportResult& result() const { return result_; }

  // Those of the parts with that ending, in order.
  std::vector<std::string> Names(std::string_view suffix) const;
  std::vector<std::string> NodePaths() const;
  std::vector<std::string> DiagnosticCodes() const;

  // The main asset's name is "".
  const Product& Part(std::string_view name) const;
  const std::string& NameOf(const AssetHandle& handle) const;
  Model ModelNamed(std::string_view name = "") const;
  ModelNodes CompanionNamed(std::string_view name = "") const;
  Mesh MeshNamed(std::string_view name) const;
  Material MaterialNamed(std::string_view name) const;
  Skeleton SkeletonNamed(std::string_view name) const;
  Clip ClipNamed(std::string_view name) const;

  std::vector<float> Times(const Clip& clip, size_t channel) const;
  std::vector<float> Values(const Clip& clip, size_t channel) const;

  // They last as long as this does.
  std::vector<Bytes> PayloadsOf(const Mesh& mesh) const;

  // An attribute's values at each corner of a submesh, in the order of drawing.
  std::vector<float> Corners(const Mesh& mesh, size_t submesh,
                             Semantic semantic = Semantic::kPosition, uint8_t set = 0) const;

  // The same, of what a morph target adds.
  std::vector<float> Displacements(const Mesh& mesh, size_t submesh, size_t target,
                                   Semantic semantic = Semantic::kPosition) const;

 private:
  std::string_view BytesOf(const References& references, uint32_t row) const;
  std::vector<float> Gather(const Mesh& mesh, const Submesh& submesh, const VertexBuffer& buffer,
                            const VertexAttribute* attribute) const;

  ImportResult result_;
};

}  // namespace content

#endif  // CONTENT_COOKER_IMPORTERS_TESTING_IMPORTED_H_
