#include "cooker/importers/obj/obj_reader.h"

#include <algorithm>
#include <charconv>
#include <cmath>
#include <numeric>

#include "base/json.h"
#include "base/status.h"
#include "base/text.h"
#include "cooker/importers/obj/libraries.h"
#include "cooker/importers/obj/statements.h"
#include "cooker/importers/source_check.h"
#include "cooker/importers/to_gltf/faces.h"

namespace content {
namespace {

constexpr uint32_t kNone = UINT32_MAX;

// Faces in a row that have one material.
struct Run {
  std::string material;
  Faces faces;
  std::vector<uint32_t> uvs;      // At each corner, or kNone.
  std::vector<uint32_t> normals;  // Likewise.
  std::vector<int64_t> groups;    // For each face; 0 is flat.
};

struct Object {
  std::string name;
  std::vector<Run> runs;
};

bool HasAny(const std::vector<uint32_t>& indices) {
  return std::any_of(indices.begin(), indices.end(), [](uint32_t i) { return i != kNone; });
}

class ObjReader {
 public:
  explicit ObjReader(const ReadInput& read_input)
      : libraries_(read_input, model_.diagnostics, left_out_) {}

  absl::StatusOr<SourceModel> Read(std::string_view text) {
    for (obj::Statements statements(text); statements.Next();) {
      line_ = statements.line();
      RETURN_IF_ERROR(ReadStatement(statements.keyword(), statements.words()));
    }
    if (!has_faces_ && !has_free_form_) AddCloud();
    if (!has_faces_)
      return ContentError("invalid-model",
                          "the file holds no faces, lines or points; export it again with a mesh "
                          "selected, or exclude it if it is no model");
    for (size_t list = 0; list < highest_.size(); ++list) {
      line_ = highest_[list].line;
      if (highest_[list].count > CountOf(list)) return NoSuchElement(list);
    }
    for (const Object& object : objects_) AddNode(object);
    left_out_.Report(model_.diagnostics);
    return std::move(model_);
  }

 private:
  absl::Status Fault(std::string_view cause) const {
    return ContentError("invalid-model", Cat(cause, "; export it again"), line_, 1);
  }

  absl::Status NoSuchElement(size_t list) const {
    constexpr const char* kNames[] = {"vertex", "texture coordinate", "normal"};
    return Fault(Cat("this line names a ", kNames[list], " that the file does not have"));
  }

  // Positions, UVs and normals, in the order in which a corner names them.
  size_t CountOf(size_t list) const {
    return std::array{positions_.size() / 3, uvs_.size() / 2, normals_.size() / 3}[list];
  }

  absl::Status ReadStatement(const std::string& keyword, obj::Words& words) {
    if (keyword == "v") return ReadVertex(words);
    if (keyword == "vt") return ReadNumbers(words, 1, 2, uvs_);
    if (keyword == "vn") return ReadNumbers(words, 3, 3, normals_);
    if (keyword == "f" || keyword == "fo" || keyword == "l" || keyword == "p")
      return ReadFace(keyword[0], words);
    if (keyword == "mtllib") return libraries_.Add(words.Rest());
    if (keyword == "usemtl") material_ = words.Rest();
    if (keyword == "s") ReadSmoothing(AsciiLower(words.Next()));
    if (keyword == "o" && !words.Rest().empty()) return SelectObject(std::string(words.Next()));
    if (keyword == "g" && std::exchange(group_name_, words.Rest()) != words.Rest())
      return AddObject(group_name_);
    if (keyword == "curv" || keyword == "surf") {
      has_free_form_ = true;
      left_out_.Add("file", "",
                    "has free-form curves or surfaces (NURBS), which were left out; convert them "
                    "to polygons before exporting");
    }
    return absl::OkStatus();
  }

  absl::Status ReadNumbers(obj::Words& words, size_t least, size_t count,
                           std::vector<float>& list) {
    for (size_t i = 0; i < count; ++i) {
      const std::optional<float> number = words.Number();
      if (!number && i < least) return Fault(Cat("this line needs ", Counted(least, "number")));
      list.push_back(number.value_or(0));
    }
    return absl::OkStatus();
  }

  // A fourth number alone is a weight, which only curves use.
  absl::Status ReadVertex(obj::Words& words) {
    RETURN_IF_ERROR(ReadNumbers(words, 3, 3, positions_));
    const std::array color = {words.Number(), words.Number(), words.Number()};
    if (!color[2]) return absl::OkStatus();
    colors_.resize(positions_.size() - 3, 1);
    for (const std::optional<float>& value : color)
      colors_.push_back(*value > 0 ? std::min(*value, 1.0F) : 0);
    return absl::OkStatus();
  }

  void ReadSmoothing(const std::string& word) {
    smoothing_ = word == "on" ? 1 : 0;
    std::from_chars(word.data(), word.data() + word.size(), smoothing_);
  }

  absl::Status SelectObject(const std::string& name) {
    const auto known = by_name_.find(name);
    if (known == by_name_.end()) return AddObject(name);
    current_ = known->second;
    return absl::OkStatus();
  }

  absl::Status AddObject(const std::string& name) {
    if (objects_.size() == kMaxNodes)
      return ContentError("limit-exceeded", Cat("the model is past the limit of ", kMaxNodes,
                                                " nodes; split it into several files"));
    current_ = objects_.size();
    by_name_.try_emplace(name, current_);
    objects_.push_back({name});
    return absl::OkStatus();
  }

  using Corner = std::array<uint32_t, 3>;

  // A positive number may name what comes later in the file.
  absl::StatusOr<Corner> ReadCorner(std::string_view word) {
    Corner corner = {kNone, kNone, kNone};
    for (size_t list = 0; list < corner.size(); ++list) {
      const std::string_view digits = word.substr(0, word.find('/'));
      word.remove_prefix(std::min(word.size(), digits.size() + 1));
      if (digits.empty() && list > 0) continue;
      int64_t number = 0;
      const char* const end = digits.data() + digits.size();
      if (std::from_chars(digits.data() + (digits.starts_with('+') ? 1 : 0), end, number).ptr !=
          end)
        return Fault("this line has a corner that is not a number");
      if (number == 0 && list > 0) continue;
      if (number < 0) number += static_cast<int64_t>(CountOf(list)) + 1;
      if (number <= 0 || number >= kNone) return NoSuchElement(list);
      corner[list] = number - 1;
      if (corner[list] >= highest_[list].count) highest_[list] = {corner[list] + 1, line_};
    }
    return corner;
  }

  absl::Status ReadFace(char kind, obj::Words& words) {
    corners_.clear();
    for (std::string_view word = words.Next(); !word.empty(); word = words.Next()) {
      ASSIGN_OR_RETURN(corners_.emplace_back(), ReadCorner(word));
    }
    const size_t size = std::min(corners_.size(), kind == 'f' ? SIZE_MAX : kind == 'l' ? 2 : 1);
    for (size_t first = 0; size > 0 && first + size <= corners_.size(); ++first)
      AddFace(std::span(corners_).subspan(first, size));
    return absl::OkStatus();
  }

  void AddFace(std::span<const Corner> corners) {
    has_faces_ = true;
    if (objects_.empty()) objects_.emplace_back();
    std::vector<Run>& runs = objects_[current_].runs;
    if (runs.empty() || runs.back().material != material_) runs.push_back({material_});
    Run& run = runs.back();
    for (const auto& [vertex, uv, normal] : corners) {
      run.faces.vertices.push_back(vertex);
      run.uvs.push_back(uv);
      run.normals.push_back(normal);
    }
    run.faces.EndFace();
    run.groups.push_back(smoothing_);
  }

  void AddCloud() {
    const bool has_normals = normals_.size() == positions_.size();
    for (uint32_t v = 0; v < CountOf(0); ++v) {
      const Corner corner = {v, kNone, has_normals ? v : kNone};
      AddFace({&corner, 1});
    }
  }

  // For each corner of all its runs; nothing if no face needs them. A group goes across materials.
  std::vector<float> NormalsFromGroups(const Object& object) const {
    Faces all;
    std::vector<int64_t> groups;
    bool is_needed = false;
    for (const Run& run : object.runs) {
      for (size_t face = 0; face < run.faces.size(); ++face)
        is_needed |= run.groups[face] != 0 && run.normals[run.faces.starts[face]] == kNone;
    }
    if (!is_needed) return {};
    for (const Run& run : object.runs) {
      for (size_t face = 0; face < run.faces.size(); ++face)
        all.starts.push_back(all.vertices.size() + run.faces.starts[face + 1]);
      all.vertices.insert(all.vertices.end(), run.faces.vertices.begin(), run.faces.vertices.end());
      groups.insert(groups.end(), run.groups.begin(), run.groups.end());
    }
    return SmoothNormals(all, positions_, [&](FaceEdge a, FaceEdge b) {
      return groups[a.face] != 0 && groups[a.face] == groups[b.face];
    });
  }

  std::vector<SourceAttribute> AttributesOf(const Run& run, std::span<const float> smooth) const {
    static constexpr float kZeros[3] = {};
    const size_t count = run.faces.vertices.size();
    const auto vertex = [&](size_t corner) { return size_t{run.faces.vertices[corner]} * 3; };
    std::vector<SourceAttribute> attributes = {MakeAttribute(
        Semantic::kPosition, 0, 3, count, [&](size_t c) { return &positions_[vertex(c)]; })};
    if (HasAny(run.normals) || !smooth.empty())
      attributes.push_back(MakeAttribute(Semantic::kNormal, 0, 3, count, [&](size_t c) {
        const float* normal = run.normals[c] != kNone ? &normals_[size_t{run.normals[c]} * 3]
                              : smooth.empty()        ? kZeros
                                                      : &smooth[c * 3];
        return std::isfinite(normal[0] + normal[1] + normal[2]) ? normal : kZeros;
      }));
    if (HasAny(run.uvs))
      attributes.push_back(MakeAttribute(Semantic::kTexCoord, 0, 2, count, [&](size_t c) {
        const float* uv = run.uvs[c] == kNone ? kZeros : &uvs_[size_t{run.uvs[c]} * 2];
        return std::array{uv[0], 1 - uv[1]};
      }));
    if (!colors_.empty())
      attributes.push_back(MakeAttribute(Semantic::kColor, 0, 4, count, [&](size_t c) {
        std::array<float, 4> color = {1, 1, 1, 1};
        if (vertex(c) < colors_.size()) std::copy_n(&colors_[vertex(c)], 3, color.begin());
        return color;
      }));
    return attributes;
  }

  void AddNode(const Object& object) {
    SourceNode node{.name = object.name};
    SourceMesh mesh{.name = object.name};
    const std::vector<float> normals = NormalsFromGroups(object);
    std::span<const float> smooth = normals;
    for (const Run& run : object.runs) {
      PrimitiveLists lists(
          {.label = MeshLabel(node.name), .attributes = AttributesOf(run, smooth)});
      std::vector<uint32_t> corners(run.faces.vertices.size());
      std::iota(corners.begin(), corners.end(), 0);
      const std::vector<uint32_t>& starts = run.faces.starts;
      for (size_t face = 0; face < run.faces.size(); ++face)
        lists.Add(std::span(corners).subspan(starts[face], starts[face + 1] - starts[face]));
      if (!smooth.empty()) smooth = smooth.subspan(corners.size() * 3);
      const auto [material, is_new] = materials_.try_emplace(run.material);
      if (is_new) material->second = surfaces_.Add(libraries_.Find(run.material));
      AddPrimitives(lists.MoveTo(model_), material->second, model_, mesh);
    }
    if (!mesh.primitives.empty()) {
      node.mesh = model_.meshes.size();
      model_.meshes.push_back(std::move(mesh));
    }
    model_.nodes.push_back(std::move(node));
  }

  struct Need {
    uint32_t count = 0;
    uint32_t line = 0;
  };

  SourceModel model_;
  LeftOut left_out_;
  obj::Libraries libraries_;
  SurfaceList surfaces_{model_};
  std::map<std::string, std::optional<uint32_t>> materials_;

  std::vector<float> positions_;
  std::vector<float> colors_;  // As far as the last vertex that has one.
  std::vector<float> uvs_;
  std::vector<float> normals_;
  std::array<Need, 3> highest_;
  std::vector<Object> objects_;
  std::map<std::string, size_t> by_name_;
  bool has_faces_ = false;
  bool has_free_form_ = false;

  // What holds for the line being read.
  uint32_t line_ = 0;
  size_t current_ = 0;
  std::string group_name_;
  std::string material_;
  int64_t smoothing_ = 0;
  std::vector<Corner> corners_;
};

}  // namespace

absl::StatusOr<SourceModel> ReadObj(const ImportRequest& request) {
  RETURN_IF_ERROR(CheckHasContent(request.source, "the file"));
  std::string storage;
  return ObjReader(request.read_input).Read(DecodeText(request.source, storage));
}

}  // namespace content
