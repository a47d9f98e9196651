#include <bit>
#include <cmath>
#include <numbers>

#include "base/text.h"
#include "cooker/importers/fbx/fbx_test.h"

namespace content {
namespace {

using testing::ElementsAre;
using testing::HasSubstr;
using testing::IsEmpty;

constexpr uint32_t kConstant = 0x2;
constexpr uint32_t kConstantNext = 0x102;
constexpr uint32_t kUser = 0x408;
constexpr uint32_t kAutomatic = 0x108;
constexpr uint32_t kTension = 0x208;
constexpr uint32_t kWeighted = 0x3000000;

class FbxClips : public FbxReading {
 protected:
  FbxClips() { Triangle(node_); }

  // For all of a curve's keys. `packed` has the weights, and then the velocities.
  static std::string Tangents(uint32_t flags, float out = 0, float next_in = 0,
                              std::array<uint32_t, 2> packed = {}) {
    return Array("KeyAttrFlags", Cat(flags)) + Array("KeyAttrRefCount", "99") +
           Array("KeyAttrDataFloat",
                 Cat(std::bit_cast<int32_t>(out), ",", std::bit_cast<int32_t>(next_in), ",",
                     packed[0], ",", packed[1]));
  }

  static std::string After(char letter, int repeats = -1) {
    return Cat("Post-Extrapolation: {\nType: ", std::string(1, letter), "\nRepetition: ", repeats,
               "\n}\n");
  }

  // How far the node has gone along X at each time, in a take with that one curve.
  std::vector<double> Slide(const std::string& curve, const std::vector<double>& times,
                            double start = 0, double stop = 4) const {
    FbxSample sample = *this;
    sample.Take("Swing", start, stop);
    sample.AddCurves(node_, "Lcl Translation", {{"X", curve}});
    const Imported imported(Import(sample.Text()));
    EXPECT_THAT(imported.DiagnosticCodes(), IsEmpty());
    std::vector<double> found;
    found.reserve(times.size());
    for (const double time : times) found.push_back(CornersAt(imported, time)[0][0] - 1);
    return found;
  }

  static auto Are(const std::vector<double>& values) {
    return testing::Pointwise(testing::DoubleNear(1e-4), values);
  }

  const int node_ = Node("Box");
};

TEST_F(FbxClips, ACubicCurveIsWithinTheStatedErrorAtEveryTime) {
  std::vector<double> times;
  std::vector<double> hermite;
  for (int i = 0; i <= 500; ++i) {
    const double t = times.emplace_back(i / 500.0);
    hermite.push_back(3 * t * (1 - t) * (1 - t) + 2 * t * t * (3 - 2 * t) + 4 * t * t * (1 - t));
  }
  EXPECT_THAT(Slide(Keys({{0, 0}, {1, 2}}) + Tangents(kUser, 3, -4), times), Are(hermite));
}

TEST_F(FbxClips, WeightsStretchTheHandles) {
  // The handles are at 0.9 and 0.8 of the time, so the Bezier's middle is at 0.7625.
  const std::string tangents = Tangents(kUser | kWeighted, 0, 0, {9000 | 2000 << 16});
  EXPECT_THAT(Slide(Keys({{0, 0}, {1, 1}}) + tangents, {0.7625}), Are({0.5}));
}

TEST_F(FbxClips, AutomaticAndTensionTangentsComeFromTheNeighbours) {
  const std::string keys = Keys({{0, 0}, {1, 1}, {2, 4}, {3, 9}});
  EXPECT_THAT(Slide(keys + Tangents(kAutomatic), {1.5}), Are({2.25}));
  EXPECT_THAT(Slide(keys + Tangents(kTension), {1.5}), Are({2.25}));
  EXPECT_THAT(Slide(keys + Tangents(kTension, 1), {1.5}), Are({2.5}));
}

TEST_F(FbxClips, StepsStaySteps) {
  const std::string keys = Keys({{0, 0}, {1, 5}, {2, 7}});
  EXPECT_THAT(Slide(keys + Tangents(kConstant), {0.99999, 1, 1.9}), Are({0, 5, 5}));
  EXPECT_THAT(Slide(keys + Tangents(kConstantNext), {0, 0.001, 1.5}), Are({0, 5, 7}));
  Take("Swing", 0, 2);
  AddCurves(node_, "Lcl Translation", {{"X", keys + Tangents(kConstant)}});
  const Clip clip = Cooked().ClipNamed("Swing.clip");
  EXPECT_EQ(clip.channels[0].interpolation, Interpolation::kStep);
  EXPECT_EQ(clip.channels[0].key_count, 3);
}

TEST_F(FbxClips, AStepBesideASmoothAxisIsSudden) {
  Take("Swing", 0, 2);
  AddCurves(node_, "Lcl Translation",
            {{"X", Keys({{0, 0}, {1, 5}}) + Tangents(kConstant)}, {"Y", Keys({{0, 0}, {2, 2}})}});
  EXPECT_THAT(CornersAt(Cooked(), 0.999)[0], Are({1, 0.999, 0}));
  EXPECT_THAT(CornersAt(Cooked(), 1)[0], Are({6, 1, 0}));
}

TEST_F(FbxClips, ACurveGoesOnAsItsExtrapolationSays) {
  const std::string keys = Keys({{0, 0}, {1, 2}});
  const std::vector<double> times = {1.25, 2.25, 3.25};
  EXPECT_THAT(Slide(keys, times), Are({2, 2, 2}));
  EXPECT_THAT(Slide(keys + After('K'), times), Are({2.5, 4.5, 6.5}));
  EXPECT_THAT(Slide(keys + After('R'), times), Are({0.5, 0.5, 0.5}));
  EXPECT_THAT(Slide(keys + After('M'), times), Are({1.5, 0.5, 1.5}));
  EXPECT_THAT(Slide(keys + After('A', 2), times), Are({2.5, 4.5, 6}));
  EXPECT_THAT(Slide(keys + "Pre-Extrapolation: {\nType: R\n}\n", {0.25, 1.75}, -2),
              Are({0.5, 1.5}));
}

TEST_F(FbxClips, ATakeMayBeginAndEndBetweenKeys) {
  EXPECT_THAT(Slide(Keys({{0, 0}, {4, 8}}), {0, 0.5, 1, 9}, 1.5, 2.5), Are({3, 4, 5, 5}));
}

TEST_F(FbxClips, SeveralTurnsBetweenTwoKeysAreAllMade) {
  Animate(node_, "Lcl Rotation", {{"Z", {0, 720}}});
  const Imported imported = Cooked();
  for (const double time : {0.1, 0.25, 0.6}) {
    const double angle = time * 4 * std::numbers::pi;
    EXPECT_THAT(CornersAt(imported, time)[0], Are({std::cos(angle), std::sin(angle), 0}));
  }
}

TEST_F(FbxClips, AnAxisWithNoCurveHasTheTakesValueAndElseTheNodes) {
  const int child = Node("Child", P("Lcl Translation", "0,7,8"));
  Triangle(child);
  Take("Swing", 0, 1);
  AddCurves(child, "Lcl Translation", {{"X", Keys({{0, 0}, {1, 1}})}}, Real("d|Y", 3));
  EXPECT_THAT(CornersAt(Cooked(), 1)[3], Are({2, 3, 8}));
}

TEST_F(FbxClips, LayersAddOrOverrideByTheirWeightUnlessTheyAreMuted) {
  Animate(node_, "Lcl Translation", {{"X", {0, 4}}});
  Layer(Real("Weight", 50));
  Animate(node_, "Lcl Translation", {{"X", {0, 2}}});
  Layer(Int("Mute", 1));
  Animate(node_, "Lcl Translation", {{"X", {0, 100}}});
  EXPECT_THAT(CornersAt(Cooked(), 1)[0], Are({6, 0, 0}));
  Layer(Int("BlendMode", 2) + Real("Weight", 25));
  Animate(node_, "Lcl Translation", {{"X", {9, 9}}});
  EXPECT_THAT(CornersAt(Cooked(), 1)[0], Are({7, 0, 0}));
}

TEST_F(FbxClips, ALayersRotationTurnsWhatIsBelowIt) {
  Animate(node_, "Lcl Rotation", {{"X", {90, 90}}});
  Layer("");
  Animate(node_, "Lcl Rotation", {{"Z", {0, 90}}});
  EXPECT_THAT(CornersAt(Cooked(), 1)[0], Are({0, 0, 1}));
}

TEST_F(FbxClips, AVelocityIsReportedOnlyWhereAKeyHasOne) {
  constexpr uint32_t kVelocity = 0x10000000;
  Take("Swing", 0, 1);
  const std::string keys = Keys({{0, 0}, {1, 1}});
  AddCurves(node_, "Lcl Translation", {{"X", keys + Tangents(kUser | kVelocity)}});
  EXPECT_THAT(Said(), IsEmpty());
  AddCurves(node_, "Lcl Scaling", {{"X", keys + Tangents(kUser | kVelocity, 0, 0, {0, 500})}});
  EXPECT_THAT(Said(), ElementsAre(HasSubstr("velocity")));
}

TEST_F(FbxClips, AnotherPropertyIsReportedOnlyIfItChanges) {
  Animate(node_, "Visibility", {{"Visibility", {1, 1}}});
  EXPECT_THAT(Said(), IsEmpty());
  Animate(Node("Lamp"), "Visibility", {{"Visibility", {1, 0}}});
  EXPECT_THAT(Said(), ElementsAre(HasSubstr("Lamp.Visibility")));
}

TEST_F(FbxClips, ATinyCurveThatRepeatsForYearsIsRefused) {
  Take("Swing", 0, 1e8);
  AddCurves(node_, "Lcl Translation", {{"X", Keys({{0, 0}, {0.01, 1}}) + After('M')}});
  EXPECT_EQ(Outcome(Import(Text())), "limit-exceeded");
}

}  // namespace
}  // namespace content
