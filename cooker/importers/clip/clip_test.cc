#include <gmock/gmock.h>

#include <cmath>
#include <random>

#include "cooker/importers/clip/compress.h"
#include "cooker/importers/clip/root_motion.h"
#include "format/clip_keys.h"
#include "format/pose.h"

namespace content {
namespace {

using testing::FloatNear;
using testing::Pointwise;

constexpr auto kMoves = AnimatedProperty::kTranslation;
constexpr auto kTurns = AnimatedProperty::kRotation;

NodeTree Chain(int count) {
  NodeTree tree{{}, std::vector<Transform>(count, {{0, 0.3F, 0}}), std::vector<double>(count)};
  for (int node = 0; node < count; ++node) tree.parents.push_back(node - 1);
  return tree;
}

Track Baked(uint32_t node, AnimatedProperty property, int frames, const auto& value_at) {
  Track track{node, property, Interpolation::kLinear, property == kTurns ? 4U : 3U};
  for (int frame = 0; frame < frames; ++frame) {
    for (const float value : value_at(track.times.emplace_back(static_cast<float>(frame) / 30)))
      track.values.push_back(value);
  }
  return track;
}

Quaternion Yaw(float angle) { return {0, std::sin(angle / 2), 0, std::cos(angle / 2)}; }

// It holds still for every other second.
std::vector<Track> Fidgets() {
  const auto wave = [](float time) { return std::max(std::sin(time * 3), 0.0F); };
  return {
      Baked(0, kMoves, 200,
            [&](float time) {
              return std::array{wave(time), 1.0F, time};
            }),
      Baked(1, kTurns, 200, [&](float time) { return Yaw(wave(time)); }),
      {2, kMoves, Interpolation::kStep, 3, {0.01F, 2.01F, 3.01F}, {0, 0, 0, 1, 2, 3, 0, 1, 0}},
      {2, AnimatedProperty::kWeights, Interpolation::kCubicSpline, 1, {0, 4}, {0, 0, 1, 0, 1, 0}}};
}

// Through its descriptor, as a game gets it.
Compressed Stored(const NodeTree& tree, const std::vector<Track>& tracks) {
  Compressed made = Compress(tree, tracks, 1e-4).value();
  made.clip.references.rows.emplace_back();
  for (size_t i = 0; i < tracks.size(); ++i) {
    made.clip.channels[i].node = {tracks[i].node + 1};
    made.clip.channels[i].node_name = "joint " + std::to_string(tracks[i].node);
  }
  made.clip = DecodeCompressedClip(EncodeCompressedClip(made.clip)).value();
  return made;
}

TEST(ClipTest, EachKindOfKeyComesBackWithinTheError) {
  const std::vector<Track> tracks = Fidgets();
  const Compressed made = Stored(Chain(3), tracks);
  EXPECT_EQ(made.clip.channels[3].node_name, "joint 2");
  EXPECT_EQ(made.clip.codes[1].layout, KeyLayout::kSomeFrames);
  EXPECT_EQ(made.clip.codes[2].layout, KeyLayout::kOwnTimes);
  const ExpandedClip expanded = Expand(made.clip, made.buffer).value();
  for (const ClipView& view :
       {ClipView(made.clip, made.buffer), ClipView(expanded.clip, expanded.buffer)}) {
    for (int step = -10; step < 700; ++step) {
      const float time = static_cast<float>(step) / 97;
      std::array<Transform, 3> pose;
      std::array<float, 1> weight{};
      view.Sample(time, std::array{0, 1, 2, 2}, pose);
      ASSERT_TRUE(view.SampleWeights(3, time, weight));
      ASSERT_THAT(pose[0].translation, Pointwise(FloatNear(1e-4), tracks[0].At(time))) << time;
      ASSERT_THAT(pose[1].rotation, Pointwise(FloatNear(1e-4), tracks[1].At(time))) << time;
      ASSERT_THAT(pose[2].translation, Pointwise(FloatNear(1e-4), tracks[2].At(time))) << time;
      ASSERT_THAT(weight, Pointwise(FloatNear(1e-4), tracks[3].At(time))) << time;
    }
  }
}

TEST(ClipTest, ConstantTracksTakeNoKeys) {
  const Compressed made = Stored(Chain(2), {Baked(0, kTurns, 5000, [](float) { return Yaw(1); }),
                                            Baked(1, kMoves, 5000, [](float) {
                                              return std::array{1.0F, 2.0F, 3.0F};
                                            })});
  EXPECT_EQ(made.buffer.size(), 8);
  EXPECT_LT(EncodeCompressedClip(made.clip).size(), 160);
}

TEST(ClipTest, AClipTooFarOutForFloatsIsNotCompressed) {
  EXPECT_FALSE(Compress(Chain(1),
                        {Baked(0, kMoves, 9,
                               [](float t) {
                                 return std::array{1e12F * t, 0.0F, 0.0F};
                               })},
                        1e-4));
}

TEST(ClipTest, DamagedBytesAreRefusedOrSampledWithinTheirBuffer) {
  const Compressed made = Stored(Chain(3), Fidgets());
  const std::string whole = EncodeCompressedClip(made.clip);
  std::mt19937 random(3);
  size_t refused = 0;
  for (int round = 0; round < 2000; ++round) {
    std::string descriptor = whole;
    descriptor[random() % descriptor.size()] = static_cast<char>(random());
    const absl::StatusOr<CompressedClip> clip = DecodeCompressedClip(descriptor);
    refused += clip.ok() ? 0 : 1;
    if (!clip.ok() || clip->buffer_size > 1 << 16) continue;
    std::vector<char> noise(clip->buffer_size);
    for (char& byte : noise) byte = static_cast<char>(random());
    const std::string_view buffer(noise.data(), noise.size());
    std::array<Transform, 3> pose;
    for (const float time : {-1e30F, 0.0F, 1e30F, NAN})
      ClipView(*clip, buffer).Sample(time, std::array{0, 1, 2, 2}, pose);
    EXPECT_TRUE(Expand(*clip, buffer).ok());
  }
  EXPECT_GT(refused, 100);
}

TEST(ClipTest, ACutOfAnyKindOfKeyMovesAsItsTakeDoes) {
  for (const Track& track : Fidgets()) {
    for (const float to : {2.7F, 9.0F}) {
      const Track cut = Cut(track, 0.55F, to);
      for (int step = 0; step < 50; ++step) {
        const float time = (to - 0.55F) * static_cast<float>(step) / 49;
        EXPECT_THAT(cut.At(time), Pointwise(FloatNear(1e-5), track.At(time + 0.55F))) << time;
      }
    }
  }
}

TEST(ClipTest, RootMotionAddsUpOverLoops) {
  // A quarter of a circle, with the hips off the origin.
  const auto turn = [](float time) { return time * std::numbers::pi_v<float> / 2; };
  std::vector<Track> tracks = {
      Baked(1, kMoves, 31,
            [&](float t) {
              return std::array{2 - std::cos(turn(t)), 1 + t, std::sin(turn(t))};
            }),
      Baked(1, kTurns, 31, [&](float t) { return Yaw(turn(t)); })};
  EXPECT_EQ(FindMovingRoot(Chain(3), tracks), 1);
  Clip clip{.duration = 1, .playback = {.loops = true}};
  clip.playback.root_motion = TakeOutRootMotion(Chain(3), 1, {true, false, true, true}, tracks);
  EXPECT_THAT(tracks[0].At(0.5), Pointwise(FloatNear(1e-5), {1.0F, 1.5F, 0.0F}));
  EXPECT_THAT(tracks[1].At(0.5), Pointwise(FloatNear(1e-5), Yaw(0)));
  for (const float time : {-1.0F, 0.5F, 2.0F, 6.5F}) {
    const Transform moved = ClipView(clip, "").SampleRootMotion(time);
    const glm::dvec4 hips = ToMatrix(moved) * glm::dvec4(1, 0, 0, 1);
    EXPECT_NEAR(hips.x, 2 - std::cos(turn(time)), 1e-4) << time;
    EXPECT_NEAR(hips.z, std::sin(turn(time)), 1e-4) << time;
  }
}

TEST(ClipTest, ABlendTakesTheShorterArc) {
  const std::array from = {Transform{{0, 0, 0}, Yaw(-3), {1, 1, 1}}};
  std::array to = {Transform{{4, 0, 0}, Yaw(3), {3, 1, 1}}};
  BlendPoses(from, to, 0.25, to);
  EXPECT_THAT(to[0].rotation,
              Pointwise(FloatNear(1e-5), Yaw(-3 - (2 * std::numbers::pi_v<float> - 6) / 4)));
  EXPECT_EQ(to[0].translation[0], 1);
  EXPECT_EQ(to[0].scale[0], 1.5);
}

}  // namespace
}  // namespace content
