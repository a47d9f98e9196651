#include <functional>
#include <string>
#include <vector>

#include "base/archive.h"
#include "base/diagnostic.h"
#include "format/animation.h"
#include "format/descriptor.h"
#include "format/game_data.h"
#include "format/material.h"
#include "format/scene.h"
#include "gmock/gmock.h"

namespace content {
namespace {

const AssetKey kSomeKey = AssetKey::Of(VirtualPath::Trusted("/C/a"));
const References kOneBuffer{.rows = {{ResourceKind::kBuffer, 1}}};
constexpr ResourceRow kStorageRow{.size = 16, .usage = BufferUsage::kStorage, .stride = 4};

Skeleton SomeSkeleton() { return {.joints = {{"hip", Guid{1}, 1}, {"root", Guid{2}}}}; }
Clip SomeClip() {
  return {kOneBuffer, 1, "walk", {{.node_name = "hip", .key_count = 1, .values_at = 1}}};
}

Scene SomeScene() {
  return {{{{kSomeKey, AssetType::kMesh},
            {kSomeKey, AssetType::kMaterialInstance},
            {kSomeKey, AssetType::kSkeleton}},
           {},
           {2}},
          "{}",
          {{0, {1}}},
          {{}, {0, 0}},
          {{.name = "a", .camera = Camera{}, .light = Light{}},
           {.instance = 0, .skin = NodeSkin{2, {0}}, .morph_weights = {1}, .extras = "1"}}};
}

std::string BrokenRuleOf(std::string_view descriptor) {
  const absl::StatusOr<References> references = ReadReferences(descriptor);
  const absl::Status status =
      references.ok()
          ? CheckDescriptor(descriptor, std::vector(references->rows.size(), kStorageRow))
          : references.status();
  return status.ok() ? "" : ToDiagnostic(status).code;
}

template <class T>
void ExpectEachRefused(const T& good, std::string (*encode)(const T&), const std::string& rule,
                       std::initializer_list<void (*)(T&)> changes) {
  for (const auto change : changes) {
    T value = good;
    change(value);
    EXPECT_EQ(BrokenRuleOf(encode(value)), rule);
  }
}

TEST(DescriptorTypes, EveryTruncationIsRefusedAndNoChangedByteIsAnythingButARule) {
  const Material instance{.references = {{{kSomeKey, AssetType::kMaterialTemplate}}},
                          .is_instance = true,
                          .extras = "{}"};
  for (const std::string& bytes : {EncodeSkeleton(SomeSkeleton()), EncodeClip(SomeClip()),
                                   EncodeScene(SomeScene()), EncodeRawAsset({kOneBuffer, 16}),
                                   EncodeDataAsset({.json = "[]"}), EncodeMaterial(instance)}) {
    ASSERT_EQ(BrokenRuleOf(bytes), "");
    for (size_t size = 0; size < bytes.size(); ++size) {
      std::string cut = bytes.substr(0, size);
      EXPECT_THAT(BrokenRuleOf(cut), testing::StartsWith("blob-"));
      if (size >= 64) cut.replace(12, 4, Serialize(static_cast<uint32_t>(size - 64)));
      EXPECT_THAT(BrokenRuleOf(cut), testing::StartsWith("blob-"));
      for (const char value : {'\0', '\2', '\xFF'})
        EXPECT_NE(BrokenRuleOf(std::string(bytes).replace(size, 1, 1, value)), "io-error");
    }
  }
}

TEST(DescriptorTypes, EachBadIndexIsRefused) {
  ExpectEachRefused<Skeleton>(
      SomeSkeleton(), EncodeSkeleton, "skeleton-fields",
      {[](Skeleton& s) { s.joints[1].parent = 0; }, [](Skeleton& s) { s.joints[1].parent = 2; }});
  ExpectEachRefused<Clip>(
      SomeClip(), EncodeClip, "clip-fields",
      {[](Clip& c) { c.channels[0].components = 4; }, [](Clip& c) { c.references = {}; }});
  ExpectEachRefused<Clip>(
      SomeClip(), EncodeClip, "row-mismatch",
      {[](Clip& c) { c.channels[0].values_at = 2; },
       [](Clip& c) { c.channels[0].interpolation = Interpolation::kCubicSpline; }});
  ExpectEachRefused<Scene>(
      SomeScene(), EncodeScene, "scene-fields",
      {[](Scene& s) { s.nodes[0].parent = 1; }, [](Scene& s) { s.nodes[1].mesh_reference = 1; },
       [](Scene& s) { s.meshes[0].materials = {0}; }, [](Scene& s) { s.details.pop_back(); }});
  ExpectEachRefused<Scene>(SomeScene(), EncodeScene, "nodes-fields",
                           {[](Scene& s) { s.details[1].instance = 1; },
                            [](Scene& s) {
                              s.details[1].skin = NodeSkin{2, {2}};
                            },
                            [](Scene& s) { s.details[0].prototype = 0; }});
  ExpectEachRefused<Scene>(SomeScene(), EncodeScene, "blob-reference",
                           {[](Scene& s) { s.references.weak = {3}; }});
  EXPECT_EQ(BrokenRuleOf(EncodeRawAsset({kOneBuffer, 15})), "row-mismatch");
  EXPECT_EQ(BrokenRuleOf(EncodeMaterial({.is_instance = true})), "material-fields");
}

TEST(DescriptorTypes, TheyKeepTheirLayouts) {
  const auto data = [](const std::string& descriptor) { return descriptor.substr(64); };
  const std::string one_buffer = Serialize(0U, 1U, 0U, 1U, 0U);
  EXPECT_EQ(data(EncodeRawAsset({kOneBuffer, 16})), one_buffer);
  EXPECT_EQ(data(EncodeDataAsset({.json = "[]"})), Serialize(0U, 0U, 0U, 2U) + "[]");
  EXPECT_EQ(data(EncodeClip(SomeClip())), one_buffer + Serialize(4U) + "walk" + Serialize(1U, 3U) +
                                              "hip" +
                                              Serialize(uint64_t{0}, uint16_t{0}, 3U, 1U, 0U, 1U));
  const std::string rest = Serialize(0.F, 0.F, 0.F, 0.F, 0.F, 0.F, 1.F, 1.F, 1.F, 1.F);
  EXPECT_EQ(
      data(EncodeSkeleton({.joints = {{"", Guid{7}}}})),
      Serialize(0U, 0U, 0U, 1U, 0U, uint64_t{7}, -1) + rest + Serialize(Joint{}.inverse_bind));
  EXPECT_EQ(data(EncodeScene({.nodes = {{}}, .details = {{"", Guid{7}}}})),
            Serialize(0U, 0U, 0U, 0U, 0U, 1U, -1, -1) + rest +
                Serialize(1U, 0U, uint64_t{7}, -1, -1, 1U, 0U, 0U));
}

}  // namespace
}  // namespace content
