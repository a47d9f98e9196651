#include "cooker/importers/mesh/geometry.h"

#include <meshoptimizer.h>

#include <algorithm>
#include <cmath>
#include <utility>

#include "base/status.h"
#include "base/text.h"
#include "cooker/importers/mesh/normals.h"
#include "cooker/importers/mesh/packing.h"
#include "cooker/importers/mesh/skin_weights.h"
#include "cooker/importers/mesh/tangents.h"

namespace content {
namespace {

bool IsFinite(const Stream& stream) {
  return std::all_of(stream.values.begin(), stream.values.end(),
                     [](float value) { return std::isfinite(value); });
}

absl::Status ReplaceInvalidValues(std::string_view label, Primitive& primitive,
                                  Diagnostics& warnings) {
  for (Stream* stream : primitive.AllStreams()) {
    if (IsFinite(*stream)) continue;
    if (stream->semantic == Semantic::kPosition)
      return ContentError(
          "invalid-position",
          Cat(label,
              " has a position that is NaN or infinite; delete that vertex and export again"));
    std::replace_if(
        stream->values.begin(), stream->values.end(),
        [](float value) { return !std::isfinite(value); }, 0.0F);
    warnings.push_back(
        {.severity = Severity::kWarning,
         .code = "invalid-attribute",
         .message = Cat(label, " has NaN or infinite ", SemanticName(stream->semantic),
                        " values, which were replaced; recompute them and export again")});
  }
  return absl::OkStatus();
}

// A skin or a morph target may open a triangle that has no area at rest. So where there is one,
// only a triangle with two corners that always move together is dropped.
void DropDegenerateTriangles(Primitive& primitive) {
  std::vector<const Stream*> placing;
  for (const Stream* stream : primitive.AllStreams()) {
    if (stream->semantic == Semantic::kPosition || stream->semantic >= Semantic::kJoints)
      placing.push_back(stream);
  }
  const std::vector<uint32_t> places = NumberEqualVertices(placing);
  const Stream& positions = primitive.positions();
  std::vector<uint32_t> kept;
  for (size_t first = 0; first < primitive.indices.size(); first += 3) {
    const uint32_t* v = &primitive.indices[first];
    const Vector origin = positions.VectorAt(v[0]);
    const bool degenerate =
        placing.size() == 1
            ? (positions.VectorAt(v[1]) - origin).Cross(positions.VectorAt(v[2]) - origin).IsZero()
            : places[v[0]] == places[v[1]] || places[v[1]] == places[v[2]] ||
                  places[v[2]] == places[v[0]];
    if (!degenerate) kept.insert(kept.end(), v, v + 3);
  }
  primitive.indices = std::move(kept);
}

// A morph target can displace only what the source's vertices have.
void DropStrayDisplacements(Primitive& primitive) {
  for (Streams& target : primitive.targets)
    std::erase_if(target, [&](const Stream& s) {
      return FindStream(primitive.attributes, s.semantic, s.set) == nullptr;
    });
}

void CompleteTangents(std::string_view label, std::optional<uint8_t> uv_set, Primitive& primitive,
                      Diagnostics& warnings) {
  RepairTangents(primitive);
  if (!uv_set || primitive.topology != Topology::kTriangles ||
      FindStream(primitive.attributes, Semantic::kTangent) != nullptr)
    return;
  if (FindStream(primitive.attributes, Semantic::kTexCoord, *uv_set) != nullptr)
    return AddTangents(*uv_set, primitive);
  warnings.push_back(
      {.severity = Severity::kWarning,
       .code = "missing-uv-set",
       .message =
           Cat(label, " has no UV set ", int{*uv_set},
               ", so it lacks the tangents that its material needs; unwrap it and export again")});
}

void WeldAndOrder(Primitive& primitive) {
  const std::vector<Stream*> streams = primitive.AllStreams();
  primitive.Renumber(NumberEqualVertices(streams));
  if (primitive.topology != Topology::kTriangles) return;
  std::vector<uint32_t>& indices = primitive.indices;
  std::vector<uint32_t> numbers(primitive.vertex_count());
  meshopt_optimizeVertexCache(indices.data(), indices.data(), indices.size(), numbers.size());
  meshopt_optimizeVertexFetchRemap(numbers.data(), indices.data(), indices.size(), numbers.size());
  primitive.Renumber(numbers);
}

}  // namespace

absl::StatusOr<Primitive> CookGeometry(const SourceGeometry& source, const GeometryOptions& options,
                                       Diagnostics& warnings) {
  const std::string& label = source.label;
  if (source.indices.size() * sizeof(uint32_t) > UINT32_MAX) return BufferTooLarge(label);
  Primitive primitive(source);
  primitive.targets.resize(options.target_count);
  RETURN_IF_ERROR(ReplaceInvalidValues(label, primitive, warnings));
  RETURN_IF_ERROR(CompleteSkinWeights(label, primitive, warnings));
  if (options.drop_degenerate && primitive.topology == Topology::kTriangles)
    DropDegenerateTriangles(primitive);
  if (primitive.indices.empty()) return primitive;

  DropStrayDisplacements(primitive);
  CompleteNormals(primitive);
  DropStrayDisplacements(primitive);  // Flat normals take the tangents away.
  CompleteTangents(label, options.tangent_uv_set, primitive, warnings);
  BakePrimitive(options.conversion, primitive);
  for (const Stream* stream : primitive.AllStreams()) {
    if (stream->semantic == Semantic::kPosition && !IsFinite(*stream))
      return ContentError(
          "invalid-position",
          Cat(label, " is too large for 32-bit floats once scaled; lower the scale setting"));
  }
  WeldAndOrder(primitive);
  for (Streams& target : primitive.targets) {
    if (target.empty())
      target.push_back({.values = std::vector<float>(primitive.positions().values.size())});
  }
  return primitive;
}

std::string GeometryLibraryVersion() {
  return Cat("geometry 3, meshoptimizer ", MESHOPTIMIZER_VERSION);
}

}  // namespace content
