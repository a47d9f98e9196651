#include <glm/gtc/matrix_transform.hpp>

#include "base/text.h"
#include "cooker/importers/fbx/fbx_test.h"

namespace content {
namespace {

using testing::Contains;
using testing::ElementsAre;
using testing::HasSubstr;
using testing::IsEmpty;
using testing::UnorderedElementsAre;

using FbxNodes = FbxReading;

std::vector<Point> TriangleBy(const glm::dmat4& matrix) {
  std::vector<Point> corners;
  for (int axis = 0; axis < 3; ++axis) {
    const glm::dvec4 corner = matrix[axis] + matrix[3];
    corners.push_back({corner.x, corner.y, corner.z});
  }
  return corners;
}

glm::dmat4 Turn(char axis, double degrees) {
  return glm::rotate(glm::dmat4(1), glm::radians(degrees), glm::dmat3(1)[axis - 'X']);
}

glm::dmat4 Scale(double x, double y, double z) { return glm::scale(glm::dmat4(1), {x, y, z}); }

TEST_F(FbxNodes, AnglesAreAppliedInTheNodesOrder) {
  int order = 0;
  for (const std::string_view axes : {"XYZ", "XZY", "YZX", "YXZ", "ZXY", "ZYX"}) {
    FbxSample sample;
    sample.Triangle(
        sample.Node("Box", Int("RotationOrder", order++) + P("Lcl Rotation", "20,40,60")));
    glm::dmat4 expected(1);
    for (const char axis : axes) expected = Turn(axis, 20 * (axis - 'W')) * expected;
    EXPECT_THAT(PoseAt(Imported(Import(sample.Text()))).corners, AreAt(TriangleBy(expected)))
        << axes;
  }
}

TEST_F(FbxNodes, WithoutRotationActiveTheOrderAndPreRotationDoNotCount) {
  Triangle(Node("Box", Int("RotationActive", 0) + Int("RotationOrder", 5) +
                           P("PreRotation", "0,50,0") + P("Lcl Rotation", "20,0,60")));
  EXPECT_THAT(PoseAt(Cooked()).corners, AreAt(TriangleBy(Turn('Z', 60) * Turn('X', 20))));
}

TEST_F(FbxNodes, EachWayOfInheritingScaleHoldsAtRestAndBetweenKeys) {
  const auto expected = [](int way, double stretch, double degrees) {
    const glm::dmat4 above = Scale(stretch, 1, 1);
    const glm::dmat4 turn = Turn('Z', degrees);
    const std::array ways = {turn * above, above * turn, turn};
    return TriangleBy(glm::translate(glm::dmat4(1), {stretch, 0, 0}) * ways[way] * Scale(1, 2, 1));
  };
  for (const int way : {0, 1, 2}) {
    SCOPED_TRACE(way);
    FbxSample sample;
    const int arm = sample.Node("Arm", P("Lcl Scaling", "3,1,1"));
    const int hand = sample.Node("Hand",
                                 Int("InheritType", way) + P("Lcl Translation", "1,0,0") +
                                     P("Lcl Rotation", "0,0,30") + P("Lcl Scaling", "1,2,1"),
                                 arm);
    sample.Triangle(hand);
    sample.Animate(arm, "Lcl Scaling", {{"X", {1, 2}}});
    sample.Animate(hand, "Lcl Rotation", {{"Z", {0, 80}}});
    const Imported imported(Import(sample.Text()));
    EXPECT_THAT(imported.DiagnosticCodes(), IsEmpty());
    EXPECT_THAT(imported.NodePaths(), Contains("Arm/Hand"));
    EXPECT_THAT(PoseAt(imported).corners, AreAt(expected(way, 3, 30)));
    EXPECT_THAT(CornersAt(imported, 0.37), AreAt(expected(way, 1.37, 0.37 * 80), 3e-3));
  }
}

TEST_F(FbxNodes, NoNodeIsAddedWhereNothingShears) {
  Node("Hand", Int("InheritType", 2) + P("Lcl Rotation", "0,0,90"),
       Node("Arm", P("Lcl Scaling", "3,1,1")));
  EXPECT_THAT(Cooked().NodePaths(), ElementsAre("Arm", "Arm/Hand"));
}

TEST_F(FbxNodes, TwoNodesOfOneNameEachHaveTheirOwnKeys) {
  const int armature = Node("Root", P("Lcl Scaling", "100,100,100"));
  const int bone = Node("Root", "", armature);
  Triangle(bone);
  Animate(armature, "Lcl Scaling", {{"X", {100, 100}}});
  Animate(bone, "Lcl Scaling", {{"X", {1, 2}}});
  EXPECT_THAT(CornersAt(Cooked(), 1), AreAt(TriangleBy(Scale(200, 100, 100))));
}

TEST_F(FbxNodes, UserPropertiesOfEveryTypeAreExtras) {
  Node("Box",
       P("on", "1", "Bool", "U") + P("small", "-3", "Short", "U") +
           P("large", "5000000000", "ULongLong", "U") + P("mass", "2.5,0,9", "Number", "A+U") +
           P("tint", "1,0,0,0.5", "ColorAndAlpha", "U") + P("pick", "1, \"a~b\"", "Enum", "U") +
           P("far", "4, \"cm\"", "Distance", "U") +
           P("says", "\"&quot;hi&quot;\"", "KString", "U") + P("group", "", "Compound", "U"));
  EXPECT_EQ(Cooked().CompanionNamed().nodes[0].extras,
            R"({"on":true,"small":-3,"large":5000000000,"mass":2.5,"tint":[1,0,0,0.5],)"
            R"("pick":1,"far":4,"says":"\"hi\""})");
}

TEST_F(FbxNodes, EachThingThatGltfCannotHoldIsReportedOnce) {
  const int cloth = Triangle(Node("Cloth"));
  Attach(Add("Audio", "Music", "Clip", "", "Content: , \"UklGRg==\"\n"), Add("AudioLayer", "", ""));
  EXPECT_THAT(Said(), IsEmpty());
  for (const char* name : {"A", "B"}) {
    Attach(Add("Geometry", "", "NurbsSurface"), Node(name));
    Add("Constraint", name, "Parent-Child");
    Attach(Add("Deformer", name, "VertexCacheDeformer"), cloth);
    const int skin = Add("Deformer", "", "Skin", "", "SkinningType: \"DualQuaternion\"\n");
    Bind(Attach(skin, Triangle(Node(name))), Node("Bone"), "0,1,2", "1,1,1");
  }
  EXPECT_THAT(Said(),
              UnorderedElementsAre(HasSubstr("NURBS"), HasSubstr("constraint"),
                                   HasSubstr("vertex cache"), HasSubstr("dual quaternions")));
}

}  // namespace
}  // namespace content
