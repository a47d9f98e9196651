#include <map>

#include "absl/strings/str_replace.h"
#include "base/archive.h"
#include "base/status.h"
#include "base/text.h"
#include "cooker/importers/mesh/model_products.h"
#include "cooker/importers/obj/obj_reader.h"
#include "cooker/importers/testing/imported.h"
#include "gmock/gmock.h"

namespace content {
namespace {

using testing::AnyOf;
using testing::Contains;
using testing::ElementsAre;
using testing::FloatNear;
using testing::IsEmpty;

// Two triangles at a right angle, that share the edge along X.
constexpr char kPoints[] = "v 0 0 0\nv 1 0 0\nv 0 1 0\nv 0 0 1\n";
constexpr char kPainted[] =
    "mtllib a.mtl\nv 0 0 0\nv 1 0 0\nv 0 1 0\nvt 0 0\nusemtl M\nf 1/1 2/1 -1/-1\n";

absl::StatusOr<ImportResult> Import(std::string_view obj, const std::string& mtl = "") {
  ASSIGN_OR_RETURN(SourceModel model, ReadObj({obj, [&](const std::string&) { return mtl; }}));
  return CookModel(std::move(model), {});
}

Imported Painted(const std::string& statements, const std::string& heading = "") {
  return Imported(Import(kPainted, Cat(heading, "newmtl M\n", statements)));
}

std::vector<float> Value(const Imported& imported, const std::string& name) {
  return imported.MaterialNamed("M.mat").FindParameter(name)->numbers;
}

std::string ImageOf(const Imported& imported, const std::string& name = "baseColorTexture") {
  const Material material = imported.MaterialNamed("M.mat");
  const MaterialTexture* map = material.FindTexture(name);
  return map == nullptr ? "" : imported.NameOf(material.references.handles[map->texture]);
}

TEST(Obj, FacesOfOneSmoothingGroupShareNormalsEvenAcrossMaterials) {
  const auto is_smooth = [](const std::string& first, const std::string& second) {
    const Imported imported(
        Import(Cat(kPoints, "o Fold\n", first, "\nf 1 2 3\n", second, "\nf 2 1 4\n")));
    const std::vector<float> normals =
        imported.Corners(imported.MeshNamed("Fold.mesh"), 0, Semantic::kNormal);
    return testing::Value(normals, Contains(FloatNear(0.7071F, 1e-4F)));
  };
  EXPECT_TRUE(is_smooth("s 1", ""));
  EXPECT_TRUE(is_smooth("S on", "usemtl Other"));
  EXPECT_FALSE(is_smooth("", ""));
  EXPECT_FALSE(is_smooth("s 1", "s 2"));
  EXPECT_FALSE(is_smooth("s off", ""));
}

TEST(Obj, CaseWhiteSpaceAndLineEndsChangeNothing) {
  const std::string mtl = "newmtl M\nKd 1 0 0\nmap_Ke -s 2 2 a b.png\n";
  const auto untidy = [](const std::string& text) {
    return "\xEF\xBB\xBF\t" + absl::StrReplaceAll(text, {{"\n", " \t\r\n  "},
                                                         {"1 0 0", "1\t \\\r\n0  0 # red"},
                                                         {"newmtl", "NewMtl"},
                                                         {"usemtl", "USEMTL "},
                                                         {"map_Ke", "MAP_KE"},
                                                         {"Kd", "kd"}});
  };
  const Imported clean(Import(kPainted, mtl));
  const Imported saved(Import(untidy(kPainted), untidy(mtl)));
  EXPECT_EQ(Serialize(saved.result().products), Serialize(clean.result().products));
  EXPECT_EQ(ImageOf(saved, "emissiveTexture"), "a b.png");
}

TEST(Obj, ABadLineIsNamed) {
  for (const char* line : {"f 1 2 9", "f 1 2 -5", "f 1/7 2/7 3/7", "f 1 2 x", "v 1 2"})
    EXPECT_EQ(ToDiagnostic(Import(Cat(kPoints, "f 1 2 3\n", line, "\nf 1 2 3\n")).status()).line, 6)
        << line;
}

TEST(Obj, EveryTruncationOfEitherFileIsTakenCleanly) {
  const std::string obj = kPainted;
  const std::string mtl =
      "newmtl M\nKd 1 0.5 0\nmap_Kd -o 0.5 0.5 -clamp on \\\n a.png\nd -halo 0.5\n";
  for (size_t size = 1; size < obj.size(); ++size)
    EXPECT_THAT(Outcome(Import(obj.substr(0, size), mtl)), AnyOf("ok", "invalid-model")) << size;
  for (size_t size = 0; size < mtl.size(); ++size)
    EXPECT_EQ(Outcome(Import(obj, mtl.substr(0, size))), "ok") << size;
}

TEST(Obj, AHugeIndexAllocatesNothing) {
  EXPECT_EQ(Outcome(Import(Cat(kPoints, "f 1 2 4000000000\n"))), "invalid-model");
}

TEST(Obj, FreeFormSurfacesAreReportedOnce) {
  const Imported imported(Import(Cat(kPoints, "f 1 2 3\ncurv 0 1 1 2\nsurf 0 1 0 1 1 2 3 4\n")));
  EXPECT_THAT(imported.DiagnosticCodes(), ElementsAre("unsupported-feature"));
}

TEST(Mtl, AMapsOptionsMayLeaveNumbersOut) {
  for (const char* options : {"-s 2", "-o 1 1", "-s 1 1 1 -o 0", "-mm 0 -blendu on", "-bm 2"}) {
    const Imported imported = Painted(Cat("map_Kd ", options, " 7.png "));
    EXPECT_EQ(ImageOf(imported), "7.png") << options;
    EXPECT_THAT(imported.DiagnosticCodes(), IsEmpty());
  }
  EXPECT_EQ(Painted("map_Kd -s 2 4 -o 0.5 0.25 a.png").MaterialNamed("M.mat").textures[0].transform,
            (UvTransform{.offset = {0.5, -3.25}, .scale = {2, 4}}));
  EXPECT_THAT(Value(Painted("norm -bm 0.25 a.png"), "normalTexture.scale"), ElementsAre(0.25));
}

TEST(Mtl, DissolveOutranksTransparencyInEitherOrder) {
  EXPECT_EQ(Value(Painted("d 1\nTr 1"), "baseColorFactor")[3], 1);
  EXPECT_EQ(Value(Painted("Tr 1\nd 1"), "baseColorFactor")[3], 1);
  EXPECT_EQ(Value(Painted("Tr 0.25"), "baseColorFactor")[3], 0.75);
  EXPECT_THAT(Painted("d 0").DiagnosticCodes(), ElementsAre("invisible-material"));
}

TEST(Mtl, OneNumberIsAGreyAndPbrKeysAreRead) {
  const Imported imported = Painted("Kd 0.5\nNs 900\nPr 0.25\nPm 1\naniso 0\nanisor 0\nPc 0\n");
  EXPECT_THAT(Value(imported, "baseColorFactor"), ElementsAre(0.5, 0.5, 0.5, 1));
  EXPECT_THAT(Value(imported, "roughnessFactor"), ElementsAre(0.25));
  EXPECT_THAT(Value(imported, "metallicFactor"), ElementsAre(1));
  EXPECT_THAT(imported.DiagnosticCodes(), IsEmpty());
  EXPECT_THAT(Painted("aniso 0.5").DiagnosticCodes(), ElementsAre("unsupported-feature"));
}

TEST(Mtl, BlendersReflectionMapIsMetalness) {
  const Imported imported = Painted("map_refl m.png\nNs 250", "# Blender MTL File: 'a.blend'\n");
  EXPECT_EQ(ImageOf(imported, "metallicTexture"), "m.png");
  EXPECT_THAT(Value(imported, "metallicFactor"), ElementsAre(1));
  EXPECT_THAT(Value(imported, "roughnessFactor"), ElementsAre(0.5));
  EXPECT_EQ(ImageOf(Painted("map_refl sky.png"), "reflectionTexture"), "sky.png");
}

TEST(Mtl, NamesThatAreNotUtf8AreReportedAndCommentsAreNot) {
  EXPECT_THAT(Painted("map_Kd b\xE4um.png").DiagnosticCodes(), ElementsAre("not-utf8"));
  EXPECT_THAT(Painted("# \xA9 1998").DiagnosticCodes(), IsEmpty());
}

}  // namespace
}  // namespace content
