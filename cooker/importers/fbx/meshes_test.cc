#include <set>

#include "base/text.h"
#include "cooker/importers/fbx/fbx_test.h"

namespace content {
namespace {

class FbxMeshes : public FbxReading {
 protected:
  static std::string Element(const std::string& name, const std::string& mapping,
                             const std::string& body) {
    return Cat("LayerElement", name, ": 0 {\nMappingInformationType: \"", mapping, "\"\n", body,
               "}\n");
  }

  // Two triangles at a right angle, facing +Z and +Y, that share the edge along X.
  int Fold(const std::string& more, const std::string& name = "Fold") {
    return Attach(Add("Geometry", "", "Mesh", "",
                      Array("Vertices", "0,0,0,1,0,0,0,1,0,0,0,1") +
                          Array("PolygonVertexIndex", "0,1,-3,1,0,-4") + more),
                  Node(name));
  }

  int Channel(int geometry, const std::string& name, double percent, const std::string& body = "") {
    return Attach(Add("Deformer", name, "BlendShapeChannel", Real("DeformPercent", percent), body),
                  Attach(Add("Deformer", "", "BlendShape"), geometry));
  }

  void Shape(int channel, const std::string& vertices, const std::string& offsets,
             const std::string& more = "") {
    Attach(Add("Geometry", "", "Shape", "",
               Array("Indexes", vertices) + Array("Vertices", offsets) + more),
           channel);
  }

  // With the first target fully applied, if there is one.
  static std::vector<Point> NormalsOf(const Imported& imported, const std::string& name = "Fold") {
    const Mesh mesh = imported.MeshNamed(name + ".mesh");
    std::vector<float> values = imported.Corners(mesh, 0, Semantic::kNormal);
    if (!mesh.targets.empty()) {
      const std::vector<float> turns = imported.Displacements(mesh, 0, 0, Semantic::kNormal);
      std::transform(turns.begin(), turns.end(), values.begin(), values.begin(), std::plus());
    }
    std::vector<Point> normals;
    for (size_t i = 0; i < values.size(); i += 3)
      normals.push_back({values[i], values[i + 1], values[i + 2]});
    return normals;
  }
};

TEST_F(FbxMeshes, SmoothingByGroupOrByEdgeGivesTheNormals) {
  const std::string edges = Array("Edges", "0,1,2,4,5");
  Fold(Element("Smoothing", "ByPolygon", Array("Smoothing", "3,6")), "Shared");
  Fold(Element("Smoothing", "ByPolygon", Array("Smoothing", "1,2")), "Apart");
  Fold(edges + Element("Smoothing", "ByEdge", Array("Smoothing", "1,0,0,0,0")), "Soft");
  Fold(edges + Element("Smoothing", "ByEdge", Array("Smoothing", "0,1,1,1,1")), "Hard");
  const Imported imported = Cooked();
  for (const char* name : {"Shared", "Soft"})
    EXPECT_THAT(NormalsOf(imported, name), AreAt({{0, 0, 1}, {0, 1, 0}, {0, 0.7071, 0.7071}}));
  for (const char* name : {"Apart", "Hard"})
    EXPECT_THAT(NormalsOf(imported, name), AreAt({{0, 0, 1}, {0, 1, 0}}));
}

TEST_F(FbxMeshes, SeveralSkinsAndBlendShapesAllDeformOneMesh) {
  const int body = Triangle(Node("Body"));
  Bind(Attach(Add("Deformer", "", "Skin"), body), Node("A", P("Lcl Translation", "2,0,0")), "0,1",
       "1,0.5");
  Bind(Attach(Add("Deformer", "", "Skin"), body), Node("B", P("Lcl Translation", "0,0,4")), "1,2",
       "0.5,1");
  Shape(Channel(body, "Up", 100), "0", "0,1,0");
  Shape(Channel(body, "Out", 50), "0", "0,0,1");
  EXPECT_THAT(PoseAt(Cooked()).corners, AreAt({{3, 1, 0.5}, {1, 1, 2}, {0, 0, 5}}));
}

TEST_F(FbxMeshes, ASliderPassesThroughItsInBetweens) {
  const int channel = Channel(Triangle(Node("Lid")), "Blink", 0, Array("FullWeights", "25,100"));
  Shape(channel, "0", "0,0,1");
  Shape(channel, "0", "3,0,1");
  Animate(channel, "DeformPercent", {{"DeformPercent", {0, 100}}});
  const Imported imported = Cooked();
  EXPECT_EQ(imported.MeshNamed("Lid.mesh").targets.at(0).name, "Blink");
  EXPECT_EQ(imported.MeshNamed("Lid.mesh").targets.at(1).name, "Blink@25");
  for (const auto& [time, x, z] : {std::tuple(0.125, 1, 0.5), {0.25, 1, 1}, {0.5, 2, 1}, {1, 4, 1}})
    EXPECT_THAT(CornersAt(imported, time), AreAt({{1.0 * x, 0, z}, {0, 1, 0}, {0, 0, 1}}, 3e-3));
}

TEST_F(FbxMeshes, AShapeMayHaveAWeightForEachVertex) {
  Shape(Channel(Triangle(Node("Face")), "Smile", 100, Array("FullWeights", "100,25")), "0,1",
        "0,0,4,0,0,4");
  EXPECT_THAT(PoseAt(Cooked()).corners, AreAt({{1, 0, 4}, {0, 1, 1}, {0, 0, 1}}));
}

TEST_F(FbxMeshes, AShapeWithNoNormalsTurnsThemAsItsFacesTurnAndKeepsHardEdges) {
  const int fold = Fold(Element("Normal", "ByPolygon", Array("Normals", "0,0,1,0,1,0")));
  Shape(Channel(fold, "Lean", 0), "2", "0,0,1");
  EXPECT_THAT(NormalsOf(Cooked()), AreAt({{0, -0.7071, 0.7071}, {0, 1, 0}}));
}

TEST_F(FbxMeshes, AShapesOwnNormalsCountWhereAVertexHasOne) {
  const int fold = Fold(Element("Normal", "ByPolygon", Array("Normals", "0,0,1,0,1,0")));
  Shape(Channel(fold, "Shade", 0), "0,2", "0,0,0,0,0,0", Array("Normals", "9,9,9,1,0,-1"));
  EXPECT_THAT(NormalsOf(Cooked()), AreAt({{1, 0, 0}, {0, 0, 1}, {0, 1, 0}}));
}

TEST_F(FbxMeshes, Version7100HasItsShapesInsideTheMesh) {
  Attach(Add("Geometry", "", "Mesh", Real("Up", 50),
             Array("Vertices", "1,0,0,0,1,0,0,0,1") + Array("PolygonVertexIndex", "0,1,-3") +
                 "Shape: \"Up\" {\n" + Array("Indexes", "1") + Array("Vertices", "0,2,0") + "}\n"),
         Node("Old"));
  EXPECT_THAT(PoseAt(Cooked()).corners, AreAt({{1, 0, 0}, {0, 2, 0}, {0, 0, 1}}));
}

}  // namespace
}  // namespace content
