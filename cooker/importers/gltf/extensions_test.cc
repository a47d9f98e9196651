// Skins, morph targets, animations, cameras, lights, instancing and compression.

#include <draco/compression/encode.h>
#include <draco/mesh/triangle_soup_mesh_builder.h>
#include <meshoptimizer.h>

#include "base/text.h"
#include "cooker/importers/gltf/gltf_importer.h"
#include "cooker/importers/testing/gltf_sample.h"
#include "cooker/importers/testing/imported.h"
#include "cooker/importers/testing/pose.h"
#include "gmock/gmock.h"

namespace content {
namespace {

using ::testing::ElementsAre;
using ::testing::HasSubstr;

class GltfScenes : public ::testing::Test {
 protected:
  absl::StatusOr<ImportResult> Import() { return ImportGltf({.source = sample_.ToGlb()}); }
  void Animate(std::string_view path, std::string_view sampler) {
    sample_.Set("animations",
                Cat(R"([{"name":"Go","channels":[{"sampler":0,"target":{"node":0,"path":")", path,
                    R"("}}],"samplers":[{)", sampler, "}]}]"));
  }

  GltfSample sample_;
};

TEST_F(GltfScenes, EachInterpolationGivesItsOwnValue) {
  sample_.Add<float>("SCALAR", {0, 2})
      .Add<float>("VEC3", {0, 0, 0, 8, 0, 0})
      .Add<float>("VEC3", {9, 9, 9, 0, 0, 0, 4, 0, 0, 0, 0, 0, 8, 0, 0, 9, 9, 9});
  const auto halfway = [&](std::string_view sampler) {
    Animate("translation", Cat(R"("input":1,)", sampler));
    return PoseAt(Imported(Import()), "Go.clip", 1).corners[0];
  };
  EXPECT_THAT(halfway(R"("output":2)"), ElementsAre(4, 0, 0));
  EXPECT_THAT(halfway(R"("output":2,"interpolation":"STEP")"), ElementsAre(0, 0, 0));
  EXPECT_THAT(halfway(R"("output":3,"interpolation":"CUBICSPLINE")"), ElementsAre(5, 0, 0));
  Animate("translation", R"("input":1,"output":3)");
  EXPECT_EQ(Outcome(Import()), "invalid-gltf");
}

TEST_F(GltfScenes, QuantisedRotationsGetUnitLength) {
  sample_.Add<float>("SCALAR", {0}).Add<int8_t>("VEC4", {64, 64, -64, 64}, true);
  Animate("rotation", R"("input":1,"output":2)");
  const Imported imported(Import());
  EXPECT_THAT(imported.Values(imported.ClipNamed("Go.clip"), 0), ElementsAre(0.5, 0.5, -0.5, 0.5));
}

TEST_F(GltfScenes, ASkinPlacesVerticesByItsJointsAndBindMatrices) {
  sample_.Add<uint8_t>("VEC4", std::vector<uint8_t>(12))
      .Add<uint8_t>("VEC4", {255, 0, 0, 0, 255, 0, 0, 0, 255, 0, 0, 0}, true)
      .AddView(AsBytes(std::vector<float>{1, 0, 0, 0, 0, 1, 0, 0, 0, 0, 1, 0, 0, 0, -2, 1}))
      .AddAccessor(R"("bufferView":3,"type":"MAT4","componentType":5126,"count":1)")
      .SetPrimitive(R"("attributes":{"POSITION":0,"JOINTS_0":1,"WEIGHTS_0":2})")
      .Set("nodes", R"([{"mesh":0,"skin":0},{"translation":[0,0,7]}])");
  sample_.Set("skins", R"([{"joints":[1]}])");
  EXPECT_THAT(PoseAt(Imported(Import())).corners[1], ElementsAre(1, 0, 7));
  sample_.Set("skins", R"([{"joints":[1],"inverseBindMatrices":3}])");
  EXPECT_THAT(PoseAt(Imported(Import())).corners[1], ElementsAre(1, 0, 5));
  sample_.Set("skins", R"([{"joints":[1,0],"inverseBindMatrices":3}])");
  EXPECT_EQ(Outcome(Import()), "invalid-gltf");
}

TEST_F(GltfScenes, MorphTargetsHaveNamesAndWeightsAndMayBeSparse) {
  sample_.AddView("\x01")
      .AddView(AsBytes(std::vector<float>{0, 0, 8}))
      .AddAccessor(
          R"("type":"VEC3","componentType":5126,"count":3,"sparse":{"count":1,"indices":{"bufferView":1,"componentType":5121},"values":{"bufferView":2}})")
      .Set(
          "meshes",
          R"([{"weights":[1,0.5],"extras":{"targetNames":["Idle","Smile"]},"primitives":[{"attributes":{"POSITION":0},"targets":[{},{"POSITION":1}]}]}])");
  EXPECT_EQ(Imported(Import()).MeshNamed("Tri.mesh").targets[1].name, "Smile");
  EXPECT_THAT(PoseAt(Imported(Import())).corners[1], ElementsAre(1, 0, 4));
  sample_.Set("nodes", R"([{"mesh":0,"weights":[0,0.25]}])");
  EXPECT_THAT(PoseAt(Imported(Import())).corners[1], ElementsAre(1, 0, 2));
}

TEST_F(GltfScenes, ManyTargetsOfOneLargeAccessorAreRefused) {
  sample_.AddAccessor(R"("type":"VEC3","componentType":5126,"count":300000)")
      .SetPrimitive(Cat(R"("attributes":{"POSITION":1},"targets":[)",
                        Join(std::vector<std::string>(1000, R"({"POSITION":1})"), ","), "]"));
  EXPECT_EQ(Outcome(Import()), "limit-exceeded");
}

TEST_F(GltfScenes, NodesKeepCamerasLightsAndExtras) {
  sample_
      .Set(
          "cameras",
          R"([{"type":"perspective","perspective":{"yfov":0.5,"znear":1}},{"type":"orthographic","orthographic":{"xmag":6,"ymag":2,"znear":1,"zfar":9}}])")
      .Set(
          "extensions",
          R"({"KHR_lights_punctual":{"lights":[{"type":"spot","color":[1,0,0],"intensity":5,"range":3,"spot":{"innerConeAngle":0.25}}]}})")
      .Set(
          "nodes",
          R"([{"camera":0,"children":[1],"extras":{ "hp": [1, "x"] }},{"camera":1,"extensions":{"KHR_lights_punctual":{"light":0}}}])");
  const std::vector<NodeDetails> nodes = Imported(Import()).CompanionNamed().nodes;
  EXPECT_EQ(nodes[0].extras, R"({"hp":[1,"x"]})");
  EXPECT_EQ(Serialize(*nodes[0].camera), Serialize(Camera{.fov_y = 0.5F, .z_near = 1}));
  EXPECT_EQ(Serialize(*nodes[1].camera),
            Serialize(Camera{Projection::kOrthographic, 0, 2, 3, 1, 9}));
  EXPECT_EQ(Serialize(*nodes[1].light),
            Serialize(Light{LightKind::kSpot, {1, 0, 0}, 5, 3, 0.25F, 0.78539816F}));
  sample_.Set("extensions", "");
  EXPECT_EQ(Outcome(Import()), "invalid-gltf");
}

TEST_F(GltfScenes, InstancesBecomeChildrenThatShareTheMeshAndItsAnimation) {
  sample_.Add<float>("VEC3", {10, 0, 0, 20, 0, 0})
      .Add<float>("SCALAR", {1})
      .AddAccessor(R"("type":"SCALAR","componentType":5126,"count":1000000)")
      .SetPrimitive(R"("attributes":{"POSITION":0},"targets":[{"POSITION":0}])")
      .Set(
          "nodes",
          R"([{"mesh":0,"scale":[2,2,2],"extensions":{"EXT_mesh_gpu_instancing":{"attributes":{"TRANSLATION":1}}}}])");
  Animate("weights", R"("input":2,"output":2)");
  const Pose pose = PoseAt(Imported(Import()), "Go.clip");
  ASSERT_EQ(pose.triangles, 2);
  EXPECT_THAT(pose.corners[4], ElementsAre(44, 0, 0));
  sample_.Set("nodes",
              R"([{"mesh":0,"extensions":{"EXT_mesh_gpu_instancing":{"attributes":{"_ID":3}}}}])");
  EXPECT_EQ(Outcome(Import()), "limit-exceeded");
}

TEST_F(GltfScenes, AScenesRootMayBeTheChildOfANodeThatIsInNoScene) {
  sample_.Set("nodes", R"([{"name":"Tri","mesh":0},{"children":[0]}])")
      .Set("scenes", R"([{"nodes":[0]}])");
  EXPECT_THAT(Imported(Import()).NodePaths(), ElementsAre("Tri"));
  EXPECT_THAT(Imported(Import()).DiagnosticCodes(), ElementsAre());
  sample_.Set("nodes", R"([{"name":"Tri","mesh":0},{"children":[0],"scale":[2,2,2]}])");
  EXPECT_THAT(Imported(Import()).DiagnosticCodes(), ElementsAre("unsupported-feature"));
}

TEST_F(GltfScenes, ATexturesExtensionImageIsPreferredToItsFallback) {
  sample_.Set("materials", R"([{"emissiveTexture":{"index":0}}])")
      .Set("images", R"([{"uri":"plain"},{"uri":"better"}])");
  for (const char* name : {"EXT_texture_webp", "KHR_texture_basisu", "MSFT_texture_dds"}) {
    sample_.Set("extensionsRequired", Cat("[\"", name, "\"]"))
        .Set("textures", Cat(R"([{"source":0,"extensions":{")", name, R"(":{"source":1}}}])"));
    const std::vector<ImageUse> images = Imported(Import()).result().images;
    EXPECT_TRUE(images.at(0).is_spare);
    EXPECT_EQ(images.at(1).path, "better");
    EXPECT_EQ(images[1].fallback, 0);
  }
}

class GltfCompression : public GltfScenes {
 protected:
  // Makes the positions a compressed view, whose buffer holds no plain copy.
  absl::StatusOr<ImportResult> ImportMeshopt(std::string_view encoded, std::string_view members) {
    sample_ =
        GltfSample()
            .AddView(encoded)
            .AddView(
                "",
                Cat(R"("extensions":{"KHR_meshopt_compression":{"buffer":0,"byteOffset":36,"byteLength":)",
                    encoded.size(), R"(,"mode":"ATTRIBUTES",)", members, "}}"))
            .AddAccessor(R"("bufferView":2,"type":"VEC3","componentType":5126,"count":3)")
            .SetPrimitive(R"("attributes":{"POSITION":1})");
    return Import();
  }

  absl::StatusOr<ImportResult> ImportDraco(std::string_view encoded, int position_id = 0) {
    sample_ =
        GltfSample()
            .AddView(encoded)
            .AddAccessor(R"("type":"VEC3","componentType":5126,"count":3)")
            .AddAccessor(R"("type":"VEC3","componentType":5121,"normalized":true,"count":3)")
            .SetPrimitive(Cat(
                R"("attributes":{"POSITION":1,"COLOR_0":2},"extensions":{"KHR_draco_mesh_compression":{"bufferView":1,"attributes":{"COLOR_0":1,"POSITION":)",
                position_id, "}}}"));
    return Import();
  }

  std::string MeshoptTriangle() const {
    std::array<float, 9> filtered{};
    // Later versions of meshoptimizer also take a mode.
    [&]<class... Mode>(void (*encode)(void*, size_t, size_t, int, const float*, Mode...)) {
      encode(filtered.data(), 3, 12, 15, positions_.data(), Mode{}...);
    }(meshopt_encodeFilterExp);
    std::string bytes(meshopt_encodeVertexBufferBound(3, 12), '\0');
    bytes.resize(meshopt_encodeVertexBuffer(reinterpret_cast<unsigned char*>(bytes.data()),
                                            bytes.size(), filtered.data(), 3, 12));
    return bytes;
  }

  std::string DracoTriangle(int method) const {
    constexpr std::array<uint8_t, 3> kColor = {255, 51, 0};
    draco::TriangleSoupMeshBuilder builder;
    builder.Start(1);
    builder.AddAttribute(draco::GeometryAttribute::POSITION, 3, draco::DT_FLOAT32);
    builder.AddAttribute(draco::GeometryAttribute::COLOR, 3, draco::DT_UINT8);
    builder.SetAttributeValuesForFace(0, draco::FaceIndex(0), &positions_[0], &positions_[3],
                                      &positions_[6]);
    builder.SetPerFaceAttributeValueForFace(1, draco::FaceIndex(0), kColor.data());
    draco::Encoder encoder;
    encoder.SetEncodingMethod(method);
    draco::EncoderBuffer buffer;
    EXPECT_TRUE(encoder.EncodeMeshToBuffer(*builder.Finalize(), &buffer).ok());
    return {buffer.data(), buffer.size()};
  }

  void ExpectTriangle(const Imported& imported) {
    EXPECT_EQ(Distance(RigidPose(imported).corners, {{1, 2, 3}, {4, 5, 6}, {7, 8, 0}}), 0);
  }

  const std::array<float, 9> positions_ = {1, 2, 3, 4, 5, 6, 7, 8, 0};
};

TEST_F(GltfCompression, MeshoptViewsAreDecodedAndUnfiltered) {
  ExpectTriangle(Imported(
      ImportMeshopt(MeshoptTriangle(), R"("count":3,"byteStride":12,"filter":"EXPONENTIAL")")));
}

TEST_F(GltfCompression, BadOrNewerMeshoptDataIsRefused) {
  std::string bytes = MeshoptTriangle();
  EXPECT_EQ(Outcome(ImportMeshopt(bytes.substr(0, 9), R"("count":3,"byteStride":12)")),
            "invalid-gltf");
  EXPECT_EQ(Outcome(ImportMeshopt(bytes, R"("count":3,"byteStride":13)")), "invalid-gltf");
  EXPECT_EQ(Outcome(ImportMeshopt(bytes, R"("count":3,"byteStride":12,"filter":"QUATERNION")")),
            "invalid-gltf");
  EXPECT_EQ(Outcome(ImportMeshopt(bytes, R"("count":4000000000,"byteStride":12)")),
            "limit-exceeded");
  bytes[0] = '\xA1';
  const Diagnostic error =
      ToDiagnostic(ImportMeshopt(bytes, R"("count":3,"byteStride":12)").status());
  EXPECT_EQ(error.code, "unsupported-extension");
  EXPECT_THAT(error.message, HasSubstr("KHR_meshopt_compression"));
}

TEST_F(GltfCompression, DracoAttributesAreNormalisedAsTheirAccessorsSay) {
  for (const int method : {draco::MESH_SEQUENTIAL_ENCODING, draco::MESH_EDGEBREAKER_ENCODING}) {
    const Imported imported(ImportDraco(DracoTriangle(method)));
    ExpectTriangle(imported);
    EXPECT_THAT(imported.Corners(imported.MeshNamed("Tri.mesh"), 0, Semantic::kColor),
                ElementsAre(1, 0.2F, 0, 1, 0.2F, 0, 1, 0.2F, 0));
  }
}

TEST_F(GltfCompression, AnyChangedByteGivesSoundProductsOrAContentError) {
  for (const std::string& bytes :
       {DracoTriangle(draco::MESH_SEQUENTIAL_ENCODING),
        DracoTriangle(draco::MESH_EDGEBREAKER_ENCODING), MeshoptTriangle()}) {
    for (size_t at = 0; at < bytes.size(); ++at) {
      for (const char byte : {'\0', '\1', '\2', '\3', '\6', '\x7F', '\x80', '\xFF'}) {
        std::string changed = bytes;
        changed[at] = byte;
        const auto result =
            bytes.starts_with("DRACO")
                ? ImportDraco(changed)
                : ImportMeshopt(changed, R"("count":3,"byteStride":12,"filter":"EXPONENTIAL")");
        ASSERT_TRUE(IsContentError(result.status()) || Outcome(result) == "ok")
            << at << Outcome(result);
      }
    }
  }
}

TEST_F(GltfCompression, BadDracoDataIsRefused) {
  const std::string bytes = DracoTriangle(draco::MESH_SEQUENTIAL_ENCODING);
  for (size_t size = 0; size < bytes.size(); ++size)
    EXPECT_EQ(Outcome(ImportDraco(bytes.substr(0, size))), "invalid-gltf") << size;
  EXPECT_EQ(Outcome(ImportDraco(bytes, 7)), "invalid-gltf");
  EXPECT_EQ(Outcome(ImportDraco(bytes.substr(0, 12) + "\xFF\xFF\xFF\x7F" + bytes.substr(13))),
            "limit-exceeded");
}

}  // namespace
}  // namespace content
