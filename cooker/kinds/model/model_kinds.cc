#include "cooker/kinds/model/model_kinds.h"

#include "cooker/importers/gltf/gltf_importer.h"
#include "cooker/importers/model_importer.h"
#include "cooker/kinds/image/image_kind.h"
#include "cooker/kinds/model/link_model.h"

namespace content {
namespace {

constexpr char kBlendScript[] =
#include "cooker/kinds/model/export_blend.inc"
    ;

std::vector<Setting> ModelSettingRows() {
  return {
      Setting::Number("scale", 1, 1e-9, 1e9, "Multiplies every length in a model."),
      Setting::Word("up_axis", "auto", {"auto", "y", "z", "x"},
                    "The axis that points up, in the place of what the file says."),
      Setting::Flag("drop_degenerate", false, "Leaves out triangles that have no area."),
      Setting::List("skip", {std::begin(kSkippable), std::end(kSkippable)},
                    "Kinds of parts to leave out."),
      Setting::List("skip_nodes", {}, "Globs for the names of nodes to leave out.")
          .With(Setting::kNamesThings),
      Setting::Whole("lods", 0, 0, 8, "How many simpler levels of each mesh to make."),
      Setting::Flag("meshlets", false, "Also splits each mesh into meshlets."),
      Setting::Flag("quantise", false, "Stores vertices in fewer bits.").With(Setting::kLossy),
      Setting::Flag("pack_maps", false,
                    "Packs occlusion, roughness and metalness into one texture.")
          .With(Setting::kOnlyForLink),
      Setting::References("materials",
                          "Authored materials, by the name of the imported one that each replaces.")
          .With(Setting::kNamesThings),
  };
}

ModelSettings ReadSettings(const Settings& settings) {
  return {.scale = settings.Number("scale"),
          .up_axis = settings.Choice<UpAxis>("up_axis"),
          .drop_degenerate = settings.Flag("drop_degenerate"),
          .skip = settings.List("skip"),
          .skip_nodes = settings.List("skip_nodes"),
          .lods = static_cast<uint8_t>(settings.Number("lods")),
          .meshlets = settings.Flag("meshlets"),
          .quantise = settings.Flag("quantise")};
}

Kind AsModelKind(Kind kind) {
  kind.cooked_extension = ".model";
  kind.settings = ModelSettingRows();
  kind.embeds = kImageKind;
  kind.link = LinkModel;
  return kind;
}

}  // namespace

Kind GltfKind() {
  Kind kind = AsModelKind(
      {.name = "gltf", .version = GltfImporterVersion(), .extensions = {".gltf", ".glb"}});
  kind.import = [](const ImportRequest& request, const Settings& settings) {
    return ImportGltf(request, ReadSettings(settings));
  };
  return kind;
}

Kind BlendKind() {
  Kind kind = AsModelKind({.name = "blend"});
  kind.AddLaterExtensions({".blend"});
  kind.tool = {.name = "blender",
               .arguments = {"--background", "--factory-startup", "--disable-autoexec", "-noaudio",
                             "--python-exit-code", "1", "--python-expr", kBlendScript, "--",
                             "{input}", "{output}", "{depfile}"},
               .feeds = "gltf"};
  kind.version = HashBytes(kBlendScript).ToHex();
  return kind;
}

// Rules name it "assimp", also for the formats that have readers of our own.
Kind AssimpKind() {
  Kind kind = AsModelKind({.name = "assimp",
                           .version = OtherModelImporterVersion(),
                           .extensions = {".fbx", ".obj", ".dae", ".stl", ".ply", ".3ds"},
                           .needs_extension = true});
  kind.settings.push_back(Setting::Flag(
      "linear_colors", false, "Converts vertex colours from sRGB, in any format but glTF."));
  kind.import = [](const ImportRequest& request, const Settings& settings) {
    ModelSettings read = ReadSettings(settings);
    read.linear_colors = settings.Flag("linear_colors");
    return ImportOtherModel(request, read);
  };
  return kind;
}

}  // namespace content
