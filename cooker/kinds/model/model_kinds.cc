#include "cooker/kinds/model/model_kinds.h"

#include "base/json.h"
#include "base/text.h"
#include "cooker/importers/gltf/gltf_importer.h"
#include "cooker/importers/model_importer.h"
#include "cooker/kinds/image/image_kind.h"
#include "cooker/kinds/model/clip_rules.h"
#include "cooker/kinds/model/file_names.h"
#include "cooker/kinds/model/link_model.h"
#include "cooker/kinds/model/rig_link.h"

namespace content {
namespace {

constexpr char kBlendScript[] =
#include "cooker/kinds/model/export_blend.inc"
    ;

std::vector<std::string> Roles() { return {std::begin(kRoles), std::end(kRoles)}; }

absl::Status CheckRole(JsonValue role) {
  const std::vector<std::string> roles = Roles();
  if (std::count(roles.begin(), roles.end(), AsciiLower(role.string())) > 0)
    return absl::OkStatus();
  return absl::InvalidArgumentError("the role must be one of " + Join(roles, ", "));
}

std::map<std::string, std::string> ReadRoles(const Settings& settings) {
  std::map<std::string, std::string> roles = settings.Entries("roles");
  for (auto& [glob, role] : roles) role = AsciiLower(ParseJson(role).value_or(Json{}).string);
  return roles;
}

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
      Setting::Flag("bake_transforms", false,
                    "Moves an exporter's scale and quarter turn from root nodes into vertices, "
                    "skins and keys."),
      Setting::Flag("pad_indices", false, "Pads each index buffer to a multiple of four bytes."),
      Setting::Flag("flat_lods", false,
                    "Lets generated levels cross hard edges, so that flat-shaded meshes get them."),
      Setting::Flag(
          "node_roles", false,
          "Finds colliders, sockets, levels and hidden nodes, by Unreal's and Godot's names."),
      Setting::Table("roles", CheckRole, Cat(R"({"enum": [")", Join(Roles(), R"(", ")"), R"("]})"),
                     "The roles of nodes, by globs for their names.")
          .With(Setting::kNamesThings),
      Setting::Reference("skeleton",
                         "Another model, whose skeleton this one's clips and skins use.")
          .With(Setting::kSeenByOthers),
      Setting::List(kRigSetting, {}, "That model's nodes.").With(Setting::kInternal),
      ClipsRow(),
      Setting::Flag("drop_duplicate_clips", false,
                    "Cooks a take once where the exporter wrote it twice."),
      Setting::Flag(
          "named_clips", false,
          "Loads and ships a clip only where something names it, and not with its model."),
      Setting::Flag("compress_clips", false,
                    "Stores clips in as few bits and keys as clip_error allows.")
          .With(Setting::kLossy),
      Setting::Number("clip_error", 1e-4, 1e-6, 1,
                      "How far, in metres, a compressed clip may move a point 3 cm from a joint."),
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
          .quantise = settings.Flag("quantise"),
          .flat_lods = settings.Flag("flat_lods"),
          .pad_indices = settings.Flag("pad_indices"),
          .bake_transforms = settings.Flag("bake_transforms"),
          .node_roles = settings.Flag("node_roles"),
          .roles = ReadRoles(settings),
          .rig = RigIn(settings),
          .clips = ReadClipRules(settings),
          .drop_duplicate_clips = settings.Flag("drop_duplicate_clips"),
          .named_clips = settings.Flag("named_clips"),
          .compress_clips = settings.Flag("compress_clips"),
          .clip_error = settings.Number("clip_error")};
}

Kind AsModelKind(Kind kind) {
  kind.cooked_extension = ".model";
  kind.settings = ModelSettingRows();
  kind.embeds = kImageKind;
  kind.link = LinkModel;
  kind.rename_files = RenameModelFiles;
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
