#include "cooker/importers/fbx/geometry.h"

#include <algorithm>
#include <cmath>

#include "base/status.h"
#include "base/text.h"

namespace content::fbx {
namespace {

constexpr size_t kMostSets = 8;

class GeometryReader {
 public:
  GeometryReader(const Object& object, std::string_view node, Document& document)
      : record_(*object.record),
        is_line_(object.kind == "Line"),
        node_(node),
        document_(document) {}

  absl::StatusOr<Geometry> Read() {
    ASSIGN_OR_RETURN(const auto positions,
                     document_.Numbers(record_.Child(is_line_ ? "Points" : "Vertices")));
    geometry_.positions.resize(positions.size() / 3 * 3);
    std::transform(positions.begin(), positions.begin() + std::ssize(geometry_.positions),
                   geometry_.positions.begin(), ToFloat);
    RETURN_IF_ERROR(ReadFaces());
    RETURN_IF_ERROR(ReadNormals());
    RETURN_IF_ERROR(ReadUvSets());
    RETURN_IF_ERROR(ReadColorSets());
    RETURN_IF_ERROR(ReadSlots());
    return std::move(geometry_);
  }

 private:
  void Say(const std::string& cause) { document_.left_out.Add("mesh of the node", node_, cause); }

  // The last corner of each face, or of each run of lines, has its bits turned over.
  absl::Status ReadFaces() {
    ASSIGN_OR_RETURN(
        const auto corners,
        document_.Wholes(record_.Child(is_line_ ? "PointsIndex" : "PolygonVertexIndex")));
    Faces& faces = geometry_.faces;
    for (size_t i = 0; i < corners.size(); ++i) {
      const uint64_t vertex = corners[i] < 0 ? ~corners[i] : corners[i];
      if (vertex >= geometry_.vertex_count())
        return ContentError("index-out-of-range",
                            Cat(MeshLabel(node_), " uses vertex ", vertex, " and has only ",
                                geometry_.vertex_count(), "; export it again"));
      if (is_line_ && (i == 0 || corners[i - 1] < 0)) continue;
      if (is_line_) faces.vertices.push_back(corners[i - 1]);
      faces.vertices.push_back(vertex);
      if (is_line_ || corners[i] < 0 || i + 1 == corners.size()) faces.EndFace();
    }
    if (faces.size() == 0 && geometry_.vertex_count() > 0)
      Say("has vertices and no faces, and was left out; export as glTF to keep points and edges");
    return absl::OkStatus();
  }

  // In the order of their numbers.
  std::vector<const Record*> Elements(std::string_view name) {
    std::vector<const Record*> elements;
    for (const Record& child : record_.children) {
      if (child.name == name && child.TextOf("MappingInformationType") != "NoMappingInformation")
        elements.push_back(&child);
    }
    std::stable_sort(elements.begin(), elements.end(), [](const Record* a, const Record* b) {
      return a->At(0).whole < b->At(0).whole;
    });
    if (elements.size() > kMostSets) {
      Say("has over eight UV or colour sets, and the later ones were left out; delete some");
      elements.resize(kMostSets);
    }
    return elements;
  }

  // Empty if the element has no values. A corner that has none gets `otherwise`.
  absl::StatusOr<std::vector<float>> ReadCorners(const Record& element, const std::string& name,
                                                 size_t width, float otherwise = 0) {
    const Faces& faces = geometry_.faces;
    ASSIGN_OR_RETURN(const auto values,
                     document_.Numbers(element.Child(width == 2 ? name : name + "s")));
    if (values.empty()) return std::vector<float>();
    const Record& plain = element.Child(name + "Index");
    ASSIGN_OR_RETURN(auto indices,
                     document_.Wholes(plain.name.empty() ? element.Child(name + "sIndex") : plain));
    if (element.TextOf("ReferenceInformationType") == "Direct") indices.clear();
    const size_t count = indices.empty() ? values.size() / width : indices.size();
    const std::string_view mapping = element.TextOf("MappingInformationType");
    const bool by_vertex = mapping.starts_with("ByVert") || mapping == "ByControlPoint";
    // Some exporters say ByPolygon of values that are for each corner.
    const bool by_face = mapping == "ByPolygon" && count != faces.vertices.size();
    const bool by_corner = !by_face && !by_vertex && mapping != "AllSame";

    RETURN_IF_ERROR(document_.allowance.Take(faces.vertices.size() * width * sizeof(float)));
    std::vector<float> corners(faces.vertices.size() * width, otherwise);
    bool is_short = false;
    for (size_t corner = 0, face = 0; corner < faces.vertices.size(); ++corner) {
      if (corner == faces.starts[face + 1]) ++face;
      uint64_t at = by_corner ? corner : by_vertex ? faces.vertices[corner] : by_face ? face : 0;
      if (at < count && !indices.empty()) {
        if (indices[at] < 0) continue;
        at = indices[at];
      } else if (at >= count) {
        at = UINT64_MAX;
      }
      is_short |= at >= values.size() / width;
      for (size_t c = 0; c < width && at < values.size() / width; ++c)
        corners[corner * width + c] = ToFloat(values[at * width + c]);
    }
    if (is_short)
      Say("has too few normals, UVs or colours, so some corners have none; export it again");
    return corners;
  }

  absl::Status ReadNormals() {
    std::vector<float>& normals = geometry_.normals;
    if (const auto elements = Elements("LayerElementNormal"); !elements.empty()) {
      ASSIGN_OR_RETURN(normals, ReadCorners(*elements[0], "Normal", 3));
    }
    if (std::any_of(normals.begin(), normals.end(),
                    [](float value) { return std::isnormal(value); }))
      return absl::OkStatus();
    normals.clear();
    const auto elements = Elements("LayerElementSmoothing");
    return elements.empty() ? absl::OkStatus() : ReadSmoothing(*elements[0]);
  }

  // Each face has a bit for each group that it is in, or else each edge is smooth or hard.
  absl::Status ReadSmoothing(const Record& element) {
    const Faces& faces = geometry_.faces;
    ASSIGN_OR_RETURN(auto values, document_.Wholes(element.Child("Smoothing")));
    if (std::count(values.begin(), values.end(), 0) == std::ssize(values)) return absl::OkStatus();
    RETURN_IF_ERROR(document_.allowance.Take(faces.vertices.size() * 64));
    const std::string_view mapping = element.TextOf("MappingInformationType");
    if (mapping != "ByEdge") {
      values.resize(faces.size(), mapping == "AllSame" ? values[0] : 0);
      geometry_.normals = SmoothNormals(faces, geometry_.positions, [&](FaceEdge a, FaceEdge b) {
        return (values[a.face] & values[b.face]) != 0;
      });
      return absl::OkStatus();
    }
    ASSIGN_OR_RETURN(const auto edges, document_.Wholes(record_.Child("Edges")));
    std::vector<bool> is_smooth(faces.vertices.size());
    for (size_t i = 0; i < std::min(edges.size(), values.size()); ++i) {
      if (static_cast<uint64_t>(edges[i]) < is_smooth.size()) is_smooth[edges[i]] = values[i] != 0;
    }
    geometry_.normals = SmoothNormals(faces, geometry_.positions, [&](FaceEdge a, FaceEdge b) {
      return is_smooth[a.corner] || is_smooth[b.corner];
    });
    return absl::OkStatus();
  }

  absl::Status ReadUvSets() {
    for (const Record* element : Elements("LayerElementUV")) {
      ASSIGN_OR_RETURN(std::vector<float> uvs, ReadCorners(*element, "UV", 2));
      if (uvs.empty()) continue;
      for (size_t v = 1; v < uvs.size(); v += 2) uvs[v] = 1 - uvs[v];
      geometry_.uv_sets.push_back(std::move(uvs));
      geometry_.uv_names.push_back(element->TextOf("Name"));
    }
    return absl::OkStatus();
  }

  absl::Status ReadColorSets() {
    for (const Record* element : Elements("LayerElementColor")) {
      ASSIGN_OR_RETURN(std::vector<float> colors, ReadCorners(*element, "Color", 4, 1));
      for (float& value : colors) value = value > 0 ? std::min(value, 1.0F) : 0;
      if (!colors.empty()) geometry_.color_sets.push_back(std::move(colors));
    }
    return absl::OkStatus();
  }

  absl::Status ReadSlots() {
    std::vector<int64_t>& slots = geometry_.slots;
    if (const auto elements = Elements("LayerElementMaterial"); !elements.empty()) {
      ASSIGN_OR_RETURN(slots, document_.Wholes(elements[0]->Child("Materials")));
      if (elements[0]->TextOf("MappingInformationType") == "AllSame")
        slots.resize(std::min<size_t>(slots.size(), 1));
    }
    slots.resize(geometry_.faces.size(), slots.empty() ? 0 : int64_t{slots.back()});
    return absl::OkStatus();
  }

  const Record& record_;
  const bool is_line_;
  const std::string_view node_;
  Document& document_;
  Geometry geometry_;
};

}  // namespace

absl::StatusOr<Geometry> ReadGeometry(const Object& object, std::string_view node,
                                      Document& document) {
  return GeometryReader(object, node, document).Read();
}

}  // namespace content::fbx
