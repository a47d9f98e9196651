#include "cooker/importers/mesh/geometry.h"

#include <meshoptimizer.h>

#include <algorithm>
#include <array>
#include <cmath>
#include <limits>
#include <numeric>
#include <utility>
#include <vector>

#include "base/archive.h"
#include "base/status.h"
#include "base/text.h"

namespace content {
namespace {

constexpr size_t kMaxStride = 256;   // meshoptimizer's limit.
constexpr size_t kNormalOffset = 3;  // In floats: normals follow positions.
constexpr uint32_t kUnused = UINT32_MAX;

using Vector = std::array<double, 3>;

struct Vertices {
  size_t width = 0;  // Floats in a vertex.
  std::vector<float> floats;

  size_t count() const { return floats.size() / width; }
  size_t stride() const { return width * sizeof(float); }
  float* operator[](size_t index) { return &floats[index * width]; }
};

// The source's attributes, and one without values for normals that must be made.
std::vector<SourceAttribute> AttributesToCook(const SourceGeometry& source) {
  std::vector<SourceAttribute> attributes = source.attributes;
  const bool has_normals = attributes.size() > 1 && attributes[1].semantic == Semantic::kNormal;
  if (source.topology == Topology::kTriangles && !has_normals) {
    // Tangents mean nothing without the normals that they were made for.
    std::erase_if(attributes,
                  [](const SourceAttribute& a) { return a.semantic == Semantic::kTangent; });
    attributes.insert(attributes.begin() + 1, {Semantic::kNormal, 0, 3});
  }
  return attributes;
}

VertexBuffer LayOut(const std::vector<SourceAttribute>& attributes) {
  VertexBuffer layout;
  for (const SourceAttribute& attribute : attributes) {
    layout.attributes.push_back({attribute.semantic, attribute.set, ComponentType::kFloat32,
                                 attribute.components, layout.stride});
    layout.stride += attribute.components * sizeof(float);
  }
  return layout;
}

// Both return the source vertex of each new one, and rewrite `indices` to name the new ones.
std::vector<uint32_t> PickEveryCorner(std::vector<uint32_t>& indices) {
  std::vector<uint32_t> picked = indices;
  std::iota(indices.begin(), indices.end(), 0);
  return picked;
}

std::vector<uint32_t> PickUsedVertices(std::vector<uint32_t>& indices) {
  const auto [lowest, highest] = std::minmax_element(indices.begin(), indices.end());
  const uint32_t first = *lowest;
  std::vector<uint32_t> renumbered(*highest - first + 1, kUnused);
  std::vector<uint32_t> picked;
  for (uint32_t& index : indices) {
    uint32_t& number = renumbered[index - first];
    if (number == kUnused) {
      number = picked.size();
      picked.push_back(index);
    }
    index = number;
  }
  return picked;
}

// Returns whether every value was finite; any other is left zero.
bool CopyAttribute(const SourceAttribute& attribute, const std::vector<uint32_t>& picked,
                   size_t offset, Vertices& vertices) {
  bool finite = true;
  for (size_t vertex = 0; vertex < picked.size(); ++vertex) {
    const float* from = &(*attribute.values)[size_t{picked[vertex]} * attribute.components];
    for (size_t c = 0; c < attribute.components; ++c) {
      // Adding zero turns -0 into 0, so that the two weld.
      if (std::isfinite(from[c])) {
        vertices[vertex][offset + c] = from[c] + 0.0F;
      } else {
        finite = false;
      }
    }
  }
  return finite;
}

absl::Status Interleave(const std::vector<SourceAttribute>& attributes,
                        const std::vector<uint32_t>& picked, std::string_view label,
                        Vertices& vertices, Diagnostics& warnings) {
  vertices.floats.resize(picked.size() * vertices.width);
  size_t offset = 0;
  for (const SourceAttribute& attribute : attributes) {
    if (attribute.values != nullptr && !CopyAttribute(attribute, picked, offset, vertices)) {
      if (attribute.semantic == Semantic::kPosition) {
        return ContentError(
            "invalid-position",
            Cat(label,
                " has a position that is NaN or infinite; delete that vertex and export again"));
      }
      warnings.push_back(
          {.severity = Severity::kWarning,
           .code = "invalid-attribute",
           .message = Cat(label, " has NaN or infinite ", SemanticName(attribute.semantic),
                          " values, which were replaced; recompute them and export again")});
    }
    offset += attribute.components;
  }
  return absl::OkStatus();
}

double LengthSquared(const Vector& v) { return v[0] * v[0] + v[1] * v[1] + v[2] * v[2]; }

// Straight up for a triangle with no area.
Vector FaceNormal(const float* a, const float* b, const float* c) {
  const Vector u = {double{b[0]} - a[0], double{b[1]} - a[1], double{b[2]} - a[2]};
  const Vector v = {double{c[0]} - a[0], double{c[1]} - a[1], double{c[2]} - a[2]};
  const Vector cross = {u[1] * v[2] - u[2] * v[1], u[2] * v[0] - u[0] * v[2],
                        u[0] * v[1] - u[1] * v[0]};
  return LengthSquared(cross) > 0 ? cross : Vector{0, 1, 0};
}

// Gives each normal unit length; a zero one becomes that of its first triangle. Those that are
// already right keep their exact bits.
void CompleteNormals(const std::vector<uint32_t>& indices, Vertices& vertices) {
  for (size_t corner = 0; corner < indices.size(); ++corner) {
    float* stored = vertices[indices[corner]] + kNormalOffset;
    Vector normal = {stored[0], stored[1], stored[2]};
    if (std::abs(LengthSquared(normal) - 1) < 1e-3) continue;
    if (LengthSquared(normal) == 0) {
      const uint32_t* face = &indices[corner - corner % 3];
      normal = FaceNormal(vertices[face[0]], vertices[face[1]], vertices[face[2]]);
    }
    const double length = std::sqrt(LengthSquared(normal));
    for (size_t c = 0; c < 3; ++c) stored[c] = static_cast<float>(normal[c] / length) + 0.0F;
  }
}

void Weld(std::vector<uint32_t>& indices, Vertices& vertices) {
  const size_t count = vertices.count();
  std::vector<uint32_t> remap(count);
  const size_t unique = meshopt_generateVertexRemap(
      remap.data(), nullptr, count, vertices.floats.data(), count, vertices.stride());
  if (unique == count) return;
  std::vector<float> welded(unique * vertices.width);
  meshopt_remapVertexBuffer(welded.data(), vertices.floats.data(), count, vertices.stride(),
                            remap.data());
  vertices.floats = std::move(welded);
  for (uint32_t& index : indices) index = remap[index];
}

void OrderTriangles(std::vector<uint32_t>& indices, Vertices& vertices) {
  meshopt_optimizeVertexCache(indices.data(), indices.data(), indices.size(), vertices.count());
  meshopt_optimizeVertexFetch(vertices.floats.data(), indices.data(), indices.size(),
                              vertices.floats.data(), vertices.count(), vertices.stride());
}

absl::StatusOr<Bounds> ScalePositions(double scale, std::string_view label, Vertices& vertices) {
  Bounds bounds;
  bounds.min.fill(std::numeric_limits<float>::max());
  bounds.max.fill(std::numeric_limits<float>::lowest());
  for (size_t vertex = 0, count = vertices.count(); vertex < count; ++vertex) {
    for (size_t c = 0; c < 3; ++c) {
      float& value = vertices[vertex][c];
      if (std::abs(value * scale) > std::numeric_limits<float>::max()) {
        return ContentError(
            "invalid-position",
            Cat(label, " is too large for 32-bit floats once scaled; lower the scale setting"));
      }
      value = static_cast<float>(value * scale);
      bounds.min[c] = std::min(bounds.min[c], value);
      bounds.max[c] = std::max(bounds.max[c], value);
    }
  }
  return bounds;
}

Payload IndexPayload(const std::vector<uint32_t>& indices, uint8_t index_size) {
  const ResourceRow row{.usage = BufferUsage::kIndex, .stride = index_size};
  if (index_size == 4) return Payload::Of(row, std::string(AsBytes(indices)));
  return Payload::Of(row,
                     std::string(AsBytes(std::vector<uint16_t>(indices.begin(), indices.end()))));
}

}  // namespace

absl::StatusOr<CookedGeometry> CookGeometry(const SourceGeometry& source, double scale,
                                            Diagnostics& warnings) {
  const std::vector<SourceAttribute> attributes = AttributesToCook(source);
  const bool triangles = source.topology == Topology::kTriangles;
  const bool flat = triangles && attributes[1].values == nullptr;
  CookedGeometry cooked{.submesh = {.topology = source.topology, .vertices = LayOut(attributes)}};
  Submesh& submesh = cooked.submesh;
  const uint32_t stride = submesh.vertices.stride;
  if (stride > kMaxStride) {
    return ContentError("limit-exceeded",
                        Cat(source.label, " has vertices of ", stride, " bytes, past the limit of ",
                            kMaxStride, "; remove some UV or colour sets"));
  }

  std::vector<uint32_t> indices = source.indices;
  const std::vector<uint32_t> picked = flat ? PickEveryCorner(indices) : PickUsedVertices(indices);
  if (std::max(picked.size() * stride, indices.size() * sizeof(uint32_t)) > UINT32_MAX) {
    return ContentError(
        "limit-exceeded",
        Cat(source.label, " needs a buffer past the limit of 4 GiB; split the mesh"));
  }
  Vertices vertices{.width = stride / sizeof(float)};
  RETURN_IF_ERROR(Interleave(attributes, picked, source.label, vertices, warnings));
  if (triangles) CompleteNormals(indices, vertices);
  Weld(indices, vertices);
  cooked.content = HashBytes(
      Serialize(source.topology, HashBytes(AsBytes(vertices.floats)), HashBytes(AsBytes(indices))));
  if (triangles) OrderTriangles(indices, vertices);
  ASSIGN_OR_RETURN(submesh.bounds, ScalePositions(scale, source.label, vertices));

  submesh.vertex_count = vertices.count();
  submesh.index_count = indices.size();
  // The index 65535 is never used, since some graphics APIs always take it for a restart.
  submesh.index_size = submesh.vertex_count <= UINT16_MAX ? 2 : 4;
  cooked.vertices = Payload::Of({.usage = BufferUsage::kVertex, .stride = stride},
                                std::string(AsBytes(vertices.floats)));
  cooked.indices = IndexPayload(indices, submesh.index_size);
  return cooked;
}

std::string GeometryLibraryVersion() { return Cat("meshoptimizer ", MESHOPTIMIZER_VERSION); }

}  // namespace content
