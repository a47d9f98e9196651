#include "cooker/importers/fbx/fbx_reader.h"

#include <set>

#include "base/json.h"
#include "base/status.h"
#include "base/text.h"
#include "cooker/importers/fbx/clips.h"
#include "cooker/importers/fbx/meshes.h"
#include "cooker/importers/source_check.h"

namespace content {
namespace {

void ReadUnitsAndAxes(const fbx::Document& document, SourceModel& model) {
  model.metres_per_unit = document.metres_per_unit();
  const fbx::Properties settings = document.settings();
  std::array<float, 9> to_y_up{};
  std::set<double> axes;
  size_t row = 0;
  for (const char* name : {"CoordAxis", "UpAxis", "FrontAxis"}) {
    const double axis = settings.Number(name, static_cast<double>(row));
    if ((axis != 0 && axis != 1 && axis != 2) || !axes.insert(axis).second) return;
    to_y_up[static_cast<size_t>(axis) * 3 + row++] =
        settings.Number(Cat(name, "Sign"), 1) < 0 ? -1 : 1;
  }
  model.to_y_up = to_y_up;
}

void ReportGeometry(const fbx::Object& geometry, const std::string& node, LeftOut& left_out) {
  if (geometry.kind.find("Nurb") != std::string_view::npos || geometry.kind == "Patch")
    left_out.Add("node", node,
                 "is a NURBS curve or surface, which was left out; convert it to "
                 "polygons before exporting");
  if (geometry.record->Child("Smoothness").At(0).whole > 0)
    left_out.Add("node", node,
                 "is a subdivision surface, and has only its cage; subdivide it "
                 "before exporting");
  if (!geometry.Attached("Deformer", "VertexCacheDeformer").empty())
    left_out.Add("node", node,
                 "has a vertex cache, which was left out; bake it to joints or blend "
                 "shapes before exporting");
}

// What no part of the reader takes.
void ReportUnread(const fbx::Hierarchy& hierarchy, fbx::Document& document) {
  LeftOut& left_out = document.left_out;
  std::set<const fbx::Object*> seen;
  for (const fbx::Node& node : hierarchy.nodes) {
    const fbx::Object& model = *node.model;
    for (const fbx::Object* geometry : model.Attached("Geometry")) {
      if (seen.insert(geometry).second) ReportGeometry(*geometry, model.name, left_out);
    }
  }
  for (const fbx::Object& object : document.objects()) {
    if (object.type == "Constraint")
      left_out.Add("constraint", object.name, "was not evaluated; bake the animation on export");
  }
}

}  // namespace

absl::StatusOr<SourceModel> ReadFbx(std::string_view bytes) {
  RETURN_IF_ERROR(CheckHasContent(bytes, "the file"));
  std::string storage;
  ASSIGN_OR_RETURN(fbx::File file, fbx::Parse(DecodeText(bytes, storage)));
  fbx::Document document(std::move(file), bytes.size());
  SourceModel model;
  ReadUnitsAndAxes(document, model);
  if (document.from_blender()) model.exporter = Exporter::kBlenderFbx;
  ASSIGN_OR_RETURN(fbx::Hierarchy hierarchy, fbx::ReadNodes(document, model));
  fbx::Takes takes;
  RETURN_IF_ERROR(fbx::ReadTakes(document, takes));
  RETURN_IF_ERROR(fbx::PlaceNodes(takes, document, hierarchy, model));
  ASSIGN_OR_RETURN(const auto shapes, fbx::ReadMeshes(hierarchy, document, model));
  RETURN_IF_ERROR(fbx::ReadClips(takes, hierarchy, shapes, document, model));
  ReportUnread(hierarchy, document);
  document.left_out.Report(model.diagnostics);
  return model;
}

}  // namespace content
