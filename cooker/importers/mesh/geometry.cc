#include "cooker/importers/mesh/geometry.h"

#include <meshoptimizer.h>

#include <algorithm>
#include <cmath>
#include <cstring>
#include <utility>

#include "base/archive.h"
#include "base/status.h"
#include "base/text.h"
#include "cooker/importers/mesh/normals.h"
#include "cooker/importers/mesh/skin_weights.h"
#include "cooker/importers/mesh/tangents.h"

namespace content {
namespace {

constexpr size_t kMaxStride = 2048;  // What every graphics API allows.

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

Bounds BoundsOf(const Stream& positions) {
  Bounds bounds;
  for (size_t c = 0; c < 3; ++c) {
    bounds.min[c] = bounds.max[c] = positions.values[c];
    for (size_t at = c; at < positions.values.size(); at += 3) {
      bounds.min[c] = std::min(bounds.min[c], positions.values[at]);
      bounds.max[c] = std::max(bounds.max[c], positions.values[at]);
    }
  }
  return bounds;
}

absl::Status TooLarge(std::string_view label) {
  return ContentError("limit-exceeded",
                      Cat(label, " needs a buffer past the limit of 4 GiB; split the mesh"));
}

absl::StatusOr<Payload> Interleave(std::string_view label, const Streams& streams,
                                   VertexBuffer& layout) {
  for (const Stream& stream : streams) {
    const ComponentType type =
        stream.semantic == Semantic::kJoints ? ComponentType::kUint16 : ComponentType::kFloat32;
    layout.attributes.push_back(
        {stream.semantic, stream.set, type, stream.components, layout.stride});
    layout.stride += stream.components * ComponentSize(type);
  }
  const size_t count = streams[0].count();
  if (layout.stride > kMaxStride)
    return ContentError("limit-exceeded",
                        Cat(label, " has vertices of ", layout.stride, " bytes, past the limit of ",
                            kMaxStride, "; remove some UV or colour sets"));
  if (count * layout.stride > UINT32_MAX) return TooLarge(label);

  std::string bytes(count * layout.stride, '\0');
  for (size_t i = 0; i < streams.size(); ++i) {
    const VertexAttribute& attribute = layout.attributes[i];
    const std::vector<float>& values = streams[i].values;
    std::vector<uint16_t> narrow;
    if (attribute.type == ComponentType::kUint16) narrow.assign(values.begin(), values.end());
    const std::string_view from = narrow.empty() ? AsBytes(values) : AsBytes(narrow);
    const size_t size = from.size() / count;
    for (size_t vertex = 0; vertex < count; ++vertex)
      std::memcpy(&bytes[vertex * layout.stride + attribute.offset], &from[vertex * size], size);
  }
  return Payload::Of({.usage = BufferUsage::kVertex, .stride = layout.stride}, std::move(bytes));
}

Payload IndexPayload(const std::vector<uint32_t>& indices, uint8_t index_size) {
  const ResourceRow row{.usage = BufferUsage::kIndex, .stride = index_size};
  if (index_size == 4) return Payload::Of(row, std::string(AsBytes(indices)));
  return Payload::Of(row,
                     std::string(AsBytes(std::vector<uint16_t>(indices.begin(), indices.end()))));
}

absl::Status Pack(std::string_view label, Primitive& primitive, CookedGeometry& cooked) {
  Submesh& submesh = cooked.submesh;
  submesh.topology = primitive.topology;
  submesh.bounds = BoundsOf(primitive.positions());
  submesh.vertex_count = primitive.vertex_count();
  submesh.index_count = primitive.indices.size();
  // The index 65535 is never used, since some graphics APIs always take it for a restart.
  submesh.index_size = submesh.vertex_count <= UINT16_MAX ? 2 : 4;
  cooked.indices = IndexPayload(primitive.indices, submesh.index_size);
  ASSIGN_OR_RETURN(cooked.vertices, Interleave(label, primitive.attributes, submesh.vertices));
  for (Streams& target : primitive.targets) {
    if (target.empty())
      target.push_back({.values = std::vector<float>(primitive.positions().values.size())});
    ASSIGN_OR_RETURN(cooked.targets.emplace_back(),
                     Interleave(label, std::exchange(target, {}), submesh.targets.emplace_back()));
  }
  return absl::OkStatus();
}

}  // namespace

absl::StatusOr<CookedGeometry> CookGeometry(const SourceGeometry& source,
                                            const GeometryOptions& options, Diagnostics& warnings) {
  const std::string& label = source.label;
  if (source.indices.size() * sizeof(uint32_t) > UINT32_MAX) return TooLarge(label);
  Primitive primitive(source);
  primitive.targets.resize(options.target_count);
  RETURN_IF_ERROR(ReplaceInvalidValues(label, primitive, warnings));
  CookedGeometry cooked;
  ASSIGN_OR_RETURN(cooked.joints_needed, CompleteSkinWeights(label, primitive, warnings));
  if (options.drop_degenerate && primitive.topology == Topology::kTriangles)
    DropDegenerateTriangles(primitive);
  if (primitive.indices.empty()) return cooked;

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
  RETURN_IF_ERROR(Pack(label, primitive, cooked));
  return cooked;
}

std::string GeometryLibraryVersion() {
  return Cat("geometry 2, meshoptimizer ", MESHOPTIMIZER_VERSION);
}

}  // namespace content
