#include "container/extract/extract.h"

#include <gmock/gmock.h>
#include <spng.h>

#include <cerrno>
#include <map>

#include "base/archive.h"
#include "base/file_system.h"
#include "base/json.h"
#include "base/path.h"
#include "base/status.h"
#include "base/text.h"
#include "container/extract/glb_writer.h"
#include "format/animation.h"
#include "format/game_data.h"
#include "format/material.h"
#include "format/mesh.h"
#include "format/scene.h"
#include "format/texture.h"

namespace content {
namespace {

using ::testing::ElementsAre;
using ::testing::HasSubstr;

AssetKey Key(std::string_view name) {
  return AssetKey::Of(VirtualPath::Trusted(Cat("/Content/", name)));
}

class MemoryContainer : public Container {
 public:
  AssetHandle Put(std::string_view name, std::string descriptor) {
    const AssetHandle handle{Key(name), DecodeBlob(descriptor)->type};
    assets_[handle.key] = {{VirtualPath::Trusted(Cat("/Content/", name)), handle.key, handle.type},
                           Bytes(std::move(descriptor))};
    return handle;
  }
  RowId Put(const ResourceRow& row, std::string_view bytes) {
    payloads_.push_back(Payload::Of(row, std::string(bytes)));
    return {row.kind, static_cast<uint32_t>(payloads_.size() - 1)};
  }

  std::string name() const override { return "memory"; }
  absl::StatusOr<std::vector<std::optional<AssetInfo>>> Resolve(
      const std::vector<std::string>& names) const override {
    return std::vector<std::optional<AssetInfo>>{assets_.at(*AssetKey::Parse(names[0])).first};
  }
  absl::StatusOr<Listing> List(const ListQuery& /*query*/) const override { return Listing{}; }
  absl::StatusOr<Bytes> ReadDescriptor(const AssetKey& key) const override {
    if (!assets_.contains(key)) return absl::NotFoundError("no asset");
    return assets_.at(key).second;
  }
  absl::StatusOr<ResourceRow> ReadRow(const RowId& row) const override {
    return payloads_[row.index].row;
  }
  absl::StatusOr<Bytes> ReadPayload(const RowId& row) const override {
    return Bytes(payloads_[row.index].bytes);
  }

 private:
  std::map<AssetKey, std::pair<AssetInfo, Bytes>> assets_;
  std::vector<Payload> payloads_;
};

class Glb {
 public:
  explicit Glb(const std::string& file) {
    CHECK(file.starts_with("glTF") && LoadAt<uint32_t>(file, 8) == file.size());
    const size_t size = LoadAt<uint32_t>(file, 12);
    root_ = *ParseJson(file.substr(20, size));
    buffer_ = file.substr(std::min(file.size(), 28 + size));
  }

  // The JSON at a path such as "nodes/0/name", with single quotes and no spaces, or "".
  std::string operator[](std::string_view path) const {
    const Json* at = &root_;
    for (const std::string_view step : Split(path, '/')) {
      if (at->Is(Json::Kind::kArray)) {
        const size_t index = std::stoul(std::string(step));
        at = index < at->items.size() ? &at->items[index] : nullptr;
      } else {
        at = at->Find(step);
      }
      if (at == nullptr) return "";
    }
    std::string text = WriteJson(*at);
    std::erase(text, ' ');
    std::replace(text.begin(), text.end(), '"', '\'');
    return text;
  }

  // The bytes of the view that the object at that path names.
  std::string View(const std::string& path) const {
    const std::string view = "bufferViews/" + (*this)[path + "/bufferView"];
    return buffer_.substr(std::stoul((*this)[view + "/byteOffset"]),
                          std::stoul((*this)[view + "/byteLength"]));
  }

  template <class T = float>
  std::vector<T> Values(const std::string& path) const {
    const std::string bytes = View("accessors/" + (*this)[path]);
    std::vector<T> values(bytes.size() / sizeof(T));
    std::memcpy(values.data(), bytes.data(), bytes.size());
    return values;
  }

 private:
  Json root_;
  std::string buffer_;
};

std::string DecodePng(const std::string& file) {
  spng_ctx* context = spng_ctx_new(0);
  size_t size = 0;
  spng_set_png_buffer(context, file.data(), file.size());
  spng_decoded_image_size(context, SPNG_FMT_RGBA8, &size);
  std::string texels(size, '\0');
  spng_decode_image(context, texels.data(), size, SPNG_FMT_RGBA8, 0);
  spng_ctx_free(context);
  return texels;
}

class Extract : public ::testing::Test {
 protected:
  void SetUp() override { ASSERT_TRUE(RemoveTree(folder_).ok() && MakeFolders(folder_).ok()); }

  RowId Floats(const std::vector<float>& values, uint32_t stride,
               BufferUsage usage = BufferUsage::kVertex) {
    return root_.Put({.usage = usage, .stride = stride}, AsBytes(values));
  }

  AssetHandle Image(std::string_view name, TextureFormat format, uint32_t width, uint16_t mips,
                    std::string_view bytes) {
    const ResourceRow row{.kind = ResourceKind::kTexture,
                          .width = width,
                          .height = 1,
                          .layers = 1,
                          .mips = mips,
                          .format = format};
    return root_.Put(name, EncodeTexture(DescribeTexture(row, root_.Put(row, bytes).index,
                                                         TextureUsage::kColor)));
  }

  // With positions, a second UV set and one morph target.
  AssetHandle Triangle(uint16_t last_index = 1) {
    const RowId indices = root_.Put({.usage = BufferUsage::kIndex, .stride = 2},
                                    Serialize(std::array<uint16_t, 3>{0, 2, last_index}));
    const VertexAttribute position{.components = 3};
    const VertexAttribute uv{Semantic::kTexCoord, 1, ComponentType::kFloat32, 2, 12};
    return root_.Put(
        "Sail.mesh",
        EncodeMesh(
            {.references = {.rows = {indices,
                                     Floats({0, 0, 0, 4, 5, 1, 0, 0, 6, 7, 0, -2, 0, 8, 9}, 20),
                                     Floats({0, 0, 1, 0, 0, 2, 0, 0, 3}, 12)}},
             .submeshes = {{.vertex_count = 3,
                            .index_count = 3,
                            .vertices = {1, 20, {position, uv}},
                            .targets = {{2, 12, {position}}}}},
             .targets = {{"Full", 0.5F}}}));
  }

  void ModelWith(const Material& material) {
    root_.Put("Boat.model",
              EncodeModel({.nodes = {{.mesh_reference = 0}},
                           .mesh_references = {{Triangle(), 0, 1}},
                           .material_slots = {root_.Put("Cloth.mat", EncodeMaterial(material))}}));
    root_.Put("Boat.model.nodes", EncodeModelNodes({.nodes = {{"Boat"}}}));
  }

  absl::Status To(std::string_view name, std::string_view file) {
    return ExtractToFile(root_, *root_.Find(Key(name)), JoinPath(folder_, file));
  }

  std::string FileOf(std::string_view name, std::string_view file) {
    EXPECT_EQ(To(name, file), absl::OkStatus());
    return ReadFile(JoinPath(folder_, file)).value_or("");
  }

  MemoryContainer root_;
  const std::string folder_ = JoinPath(::testing::TempDir(), "extract");
};

TEST_F(Extract, AMeshKeepsItsAttributesIndicesAndMorphTargets) {
  Triangle();
  const Glb glb(FileOf("Sail.mesh", "a.GLB"));
  const std::string primitive = "meshes/0/primitives/0/";
  EXPECT_THAT(glb.Values(primitive + "attributes/POSITION"),
              ElementsAre(0, 0, 0, 1, 0, 0, 0, -2, 0));
  EXPECT_EQ(glb["accessors/" + glb[primitive + "attributes/POSITION"] + "/min"], "[0,-2,0]");
  EXPECT_THAT(glb.Values(primitive + "attributes/TEXCOORD_1"), ElementsAre(4, 5, 6, 7, 8, 9));
  EXPECT_THAT(glb.Values<uint16_t>(primitive + "indices"), ElementsAre(0, 2, 1));
  EXPECT_THAT(glb.Values(primitive + "targets/0/POSITION"), ElementsAre(0, 0, 1, 0, 0, 2, 0, 0, 3));
  EXPECT_EQ(glb["meshes/0/weights"], "[0.5]");
  EXPECT_EQ(glb["meshes/0/extras/targetNames"], "['Full']");
}

TEST_F(Extract, AMaterialsValuesGoWhereGltfHasThem) {
  const AssetHandle parent = root_.Put("Base.mat", EncodeMaterial({}));
  ModelWith(
      {.references = {.handles = {parent, Image("Weave.tex", TextureFormat::kRgba8, 1, 1, "rgba")}},
       .is_instance = true,
       .alpha_mode = AlphaMode::kMask,
       .alpha_cutoff = 0.25F,
       .shader = "cloth",
       .parameters = {{.name = "metallicFactor", .numbers = {0}},
                      {.name = "normalTexture.scale", .numbers = {2}},
                      {"KHR_materials_unlit", ParameterType::kBool, {1}},
                      {.name = "KHR_materials_ior.ior", .numbers = {1.25F}},
                      {.name = "baseColorFactor", .numbers = {1, 2}}},
       .textures = {{"normalTexture", 1, 1, {.wrap_v = Wrap::kClamp, .mip = Filter::kNone}},
                    {"KHR_materials_sheen.sheenColorTexture", 1, 0, {}, {.rotation = 1}}}});
  const Glb glb(FileOf("Boat.model", "a.glb"));
  EXPECT_EQ(glb["materials/0"],
            "{'alphaCutoff':0.25,'alphaMode':'MASK','extensions':{'KHR_materials_ior':{'ior':1.25},"
            "'KHR_materials_sheen':{'sheenColorTexture':{'extensions':{'KHR_texture_transform':"
            "{'offset':[0,0],'rotation':1,'scale':[1,1]}},'index':1}},'KHR_materials_unlit':{}},"
            "'extras':{'parameters':{'baseColorFactor':[1,2]},'shader':'cloth'},'name':'Cloth',"
            "'normalTexture':{'index':0,'scale':2,'texCoord':1},"
            "'pbrMetallicRoughness':{'metallicFactor':0}}");
  EXPECT_EQ(glb["samplers/0"], "{'magFilter':9729,'minFilter':9729,'wrapS':10497,'wrapT':33071}");
  EXPECT_EQ(glb["extensionsUsed/3"], "'KHR_texture_transform'");
  EXPECT_EQ(DecodePng(glb.View("images/0")), "rgba");
  EXPECT_EQ(glb["images/1"], "");
}

TEST_F(Extract, ATextureNamedByAUriIsNotRead) {
  ModelWith({.references = {.handles = {{Key("Absent.tex"), AssetType::kTexture}}},
             .textures = {{"baseColorTexture"}}});
  const AssetInfo model = *root_.Find(Key("Boat.model"));
  EXPECT_TRUE(absl::IsNotFound(WriteGlb(root_, model).status()));
  const Glb glb(*WriteGlb(root_, model, {[](const AssetKey&) { return "a%20b.webp"; }}));
  EXPECT_EQ(glb["images"], "[{'uri':'a%20b.webp'}]");
  EXPECT_EQ(glb["textures/0/extensions"], "{'EXT_texture_webp':{'source':0}}");
}

TEST_F(Extract, AScenesInstancesShareGeometryAndAreEachSkinnedAndAnimated) {
  const AssetHandle clip = root_.Put(
      "Wave.clip",
      EncodeClip(
          {.references = {.rows = {Floats({0, 2, 1, 2, 3, 4, 5, 6}, 4, BufferUsage::kStorage)}},
           .name = "Wave",
           .channels = {{.node = {7}, .key_count = 2, .values_at = 2},
                        {.node = {8}, .key_count = 2},
                        {"", {7}, AnimatedProperty::kWeights, Interpolation::kStep, 1, 2}}}));
  const AssetHandle skeleton = root_.Put("Rig.skeleton", EncodeSkeleton({.joints = {{"Mast"}}}));
  const NodeDetails sail{.guid = {7}, .instance = 0, .skin = NodeSkin{1, {0}}};
  root_.Put("Bay.scene",
            EncodeScene({.references = {.handles = {Triangle(), skeleton, clip, clip}},
                         .environment = R"({"fog": 1})",
                         .meshes = {SceneMesh{}},
                         .nodes = {{.transform = {.translation = {1, 2, 3}}}, {0, 0}, {}, {2, 0}},
                         .details = {{.name = "A", .light = Light{.range = 4}, .extras = "[1]"},
                                     sail,
                                     {.camera = Camera{.fov_y = 1, .z_near = 2}},
                                     {.guid = {7}, .instance = 2, .skin = NodeSkin{1, {2}}}}}));
  const Glb glb(FileOf("Bay.scene", "a.glb"));
  EXPECT_EQ(glb["scenes"], "[{'extras':{'environment':{'fog':1}},'name':'Bay','nodes':[0,2]}]");
  EXPECT_EQ(glb["nodes"],
            "[{'children':[1],'extensions':{'KHR_lights_punctual':{'light':0}},'extras':[1],"
            "'name':'A','translation':[1,2,3]},{'mesh':0,'skin':0},{'camera':0,'children':[3]},"
            "{'mesh':0,'skin':1}]");
  EXPECT_EQ(glb["cameras/0/perspective"], "{'yfov':1,'znear':2}");
  EXPECT_EQ(glb["extensions/KHR_lights_punctual/lights/0/range"], "4");
  EXPECT_EQ(glb["skins/1/joints"], "[2]");
  EXPECT_EQ(glb["animations/0/channels"],
            "[{'sampler':0,'target':{'node':1,'path':'translation'}},"
            "{'sampler':0,'target':{'node':3,'path':'translation'}},"
            "{'sampler':1,'target':{'node':1,'path':'weights'}},"
            "{'sampler':1,'target':{'node':3,'path':'weights'}}]");
  EXPECT_THAT(glb.Values("animations/0/samplers/0/output"), ElementsAre(1, 2, 3, 4, 5, 6));
  EXPECT_EQ(glb["animations/1"], "");
}

TEST_F(Extract, APngHasTheLargestMipAndADdsHasAll) {
  Image("A.tex", TextureFormat::kRgba8Srgb, 2, 2, "last............rgbaRGBA");
  EXPECT_EQ(DecodePng(FileOf("A.tex", "a.png")), "rgbaRGBA");
  const std::string dds = FileOf("A.tex", "a.dds");
  EXPECT_EQ(dds.substr(148), "rgbaRGBAlast");
  EXPECT_EQ(dds.substr(84, 4), "DX10");
  EXPECT_EQ(LoadAt<uint32_t>(dds, 28), 2);
  EXPECT_EQ(LoadAt<uint32_t>(dds, 128), 29);
}

TEST_F(Extract, HdrColourIsClippedAndEncodedForAPng) {
  const std::array<uint16_t, 4> half_two_minus_one_half = {0x3800, 0x4000, 0xBC00, 0x3800};
  Image("A.tex", TextureFormat::kRgba16F, 1, 1, Serialize(half_two_minus_one_half));
  EXPECT_EQ(DecodePng(FileOf("A.tex", "a.png")), std::string("\xBC\xFF\0\x80", 4));
}

TEST_F(Extract, WholeFilesRawAssetsAndDataComeOutAsTheyAre) {
  Image("A.tex", TextureFormat::kKtx2File, 4, 1, "a whole file");
  EXPECT_EQ(FileOf("A.tex", "a.ktx2"), "a whole file");
  EXPECT_THAT(To("A.tex", "a.png").ToString(), HasSubstr("only as .ktx2"));
  const std::string sound = std::string(size_t{9} << 20, 's') + "end";
  root_.Put("A.ogg", EncodeRawAsset({{.rows = {root_.Put({.usage = BufferUsage::kStorage}, sound)}},
                                     sound.size()}));
  EXPECT_TRUE(FileOf("A.ogg", "any.name") == sound);
  root_.Put("A.data", EncodeDataAsset({.json = "[1]"}));
  EXPECT_EQ(FileOf("A.data", "a.json"), "[1]\n");
}

TEST_F(Extract, AWrongTypeEndingOrPlaceIsRefusedAndLeavesNothing) {
  ModelWith({});
  EXPECT_THAT(To("Boat.model", "a.png").ToString(), HasSubstr("only as .glb"));
  EXPECT_THAT(To("Cloth.mat", "a.glb").ToString(), HasSubstr("no file of its own"));
  EXPECT_TRUE(absl::IsInvalidArgument(To("Boat.model", "absent/a.glb")));
  EXPECT_TRUE(absl::IsInvalidArgument(To("Boat.model", "")));
  Triangle(/*last_index=*/3);
  EXPECT_EQ(ToDiagnostic(To("Boat.model", "a.glb")).code, "mesh-index");
  EXPECT_TRUE(ListFolder(folder_)->empty());
}

TEST_F(Extract, AFullDiskLeavesTheEarlierFile) {
  struct FullDisk : FileObserver {
    int Before(FileOperation operation, const std::string& /*path*/) override {
      return operation == FileOperation::kSync ? ENOSPC : 0;
    }
  } disk;
  Triangle();
  ASSERT_TRUE(WriteFile(JoinPath(folder_, "a.glb"), "earlier").ok());
  SetFileObserver(&disk);
  EXPECT_FALSE(To("Sail.mesh", "a.glb").ok());
  SetFileObserver(nullptr);
  EXPECT_EQ(*ReadFile(JoinPath(folder_, "a.glb")), "earlier");
  EXPECT_EQ(ListFolder(folder_)->size(), 1);
}

}  // namespace
}  // namespace content
