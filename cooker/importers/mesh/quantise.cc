#include "cooker/importers/mesh/quantise.h"

#include <algorithm>
#include <cmath>
#include <optional>
#include <utility>

namespace content {
namespace {

// Over this many repeats, 16 bits would be out by more than half a texel of 2048.
constexpr float kMaxUvSpan = 32;

// The least and the greatest of each component.
struct Range {
  void Add(const Stream& stream) {
    for (size_t at = 0; at < stream.values.size(); ++at) {
      const size_t c = at % stream.components;
      const float value = stream.values[at];
      if (c == components) low[c] = high[components++] = value;
      low[c] = std::min(low[c], value);
      high[c] = std::max(high[c], value);
    }
  }
  float Span() const {
    return std::max({high[0] - low[0], high[1] - low[1], high[2] - low[2], high[3] - low[3]});
  }

  size_t components = 0;
  std::array<float, 4> low{};
  std::array<float, 4> high{};
};

Range RangeOf(const Stream& stream) {
  Range range;
  range.Add(stream);
  return range;
}

VertexAttribute AttributeOf(const Stream& stream, ComponentType type,
                            std::optional<Quantisation> quantisation = {}) {
  return {stream.semantic, stream.set, type, stream.components, 0, quantisation};
}

VertexAttribute Exact(const Stream& stream) {
  return AttributeOf(stream, stream.semantic == Semantic::kJoints ? ComponentType::kUint16
                                                                  : ComponentType::kFloat32);
}

// Positions have one scale for all axes, so that it can join a matrix without bending normals.
VertexAttribute OnGrid(const Stream& stream, const Range& range) {
  Quantisation grid{.offset = range.low};
  for (size_t c = 0; c < stream.components; ++c) {
    grid.scale[c] =
        stream.semantic == Semantic::kPosition ? range.Span() : range.high[c] - range.low[c];
    if (!std::isfinite(grid.offset[c] + grid.scale[c])) return Exact(stream);
  }
  return AttributeOf(stream, ComponentType::kUnorm16, grid);
}

VertexAttribute ChooseForVertices(const Stream& stream, const Range& positions) {
  const Range range = RangeOf(stream);
  const float lowest = *std::min_element(range.low.begin(), range.low.end());
  const float highest = *std::max_element(range.high.begin(), range.high.end());
  switch (stream.semantic) {
    case Semantic::kPosition:
      return OnGrid(stream, positions);
    case Semantic::kNormal:
    case Semantic::kTangent:
      return AttributeOf(stream, ComponentType::kSnorm8, Quantisation{});
    case Semantic::kTexCoord:
      return range.Span() <= kMaxUvSpan ? OnGrid(stream, range) : Exact(stream);
    case Semantic::kColor:
      return lowest >= 0 && highest <= 1
                 ? AttributeOf(stream, ComponentType::kUnorm8, Quantisation{})
                 : Exact(stream);
    case Semantic::kJoints:
      return highest <= UINT8_MAX ? AttributeOf(stream, ComponentType::kUint8) : Exact(stream);
    case Semantic::kWeights:
      break;
  }
  // With 8 bits, a joint that moves a metre would put a vertex millimetres out.
  return AttributeOf(stream, ComponentType::kUnorm16, Quantisation{});
}

// With no offset, a vertex that the target leaves alone stays exactly where it is.
VertexAttribute ChooseForTarget(const Stream& stream, const Range& positions) {
  const bool is_position = stream.semantic == Semantic::kPosition;
  const Range range = is_position ? positions : RangeOf(stream);
  Quantisation reach;
  for (size_t c = 0; c < stream.components; ++c)
    reach.scale[c] = std::max(std::abs(range.low[c]), std::abs(range.high[c]));
  if (!std::isfinite(*std::max_element(reach.scale.begin(), reach.scale.end())))
    return Exact(stream);
  return AttributeOf(stream, is_position ? ComponentType::kSnorm16 : ComponentType::kSnorm8, reach);
}

StoredStream Round(const Stream& stream, const VertexAttribute& attribute) {
  StoredStream stored{attribute, stream.values};
  if (!attribute.quantisation) return stored;
  const Quantisation& grid = *attribute.quantisation;
  for (size_t at = 0; at < stored.numbers.size(); ++at) {
    const size_t c = at % stream.components;
    const double share =
        grid.scale[c] == 0 ? 0 : (double{stream.values[at]} - grid.offset[c]) / grid.scale[c];
    stored.numbers[at] = std::round(std::clamp(share, -1.0, 1.0) * ComponentUnit(attribute.type));
  }
  return stored;
}

// Rounds each vertex's running total in place of its weights, so that they sum to exactly one.
void RoundWeightsTogether(const Streams& streams, std::vector<StoredStream>& stored) {
  const auto each_weight = [&](size_t vertex, const auto& visit) {
    for (size_t i = 0; i < streams.size(); ++i) {
      if (streams[i].semantic != Semantic::kWeights) continue;
      for (size_t at = 4 * vertex; at < 4 * vertex + 4; ++at)
        visit(streams[i].values[at], stored[i].numbers[at]);
    }
  };
  if (streams.back().semantic != Semantic::kWeights) return;
  const double unit = ComponentUnit(stored.back().attribute.type);
  for (size_t vertex = 0, count = streams[0].count(); vertex < count; ++vertex) {
    double total = 0;
    each_weight(vertex, [&](float weight, float&) { total += weight; });
    double sum = 0;
    double given = 0;
    each_weight(vertex, [&](float weight, float& number) {
      sum += weight;
      number = std::round(sum / total * unit) - given;
      given += number;
    });
  }
}

// Gives the stream the values that are read from what is stored, and records how far they moved.
void ReadBack(StoredStream& stored, Stream& stream) {
  if (!stored.attribute.quantisation) return;
  double worst = 0;
  for (size_t first = 0; first < stream.values.size(); first += stream.components) {
    double squared = 0;
    for (size_t c = 0; c < stream.components; ++c) {
      const float read = stored.attribute.ValueOf(c, stored.numbers[first + c]);
      const double moved = double{std::exchange(stream.values[first + c], read)} - read;
      squared += moved * moved;
    }
    worst = std::max(worst, squared);
  }
  stored.attribute.quantisation->error = RoundedUp(std::sqrt(worst));
}

std::vector<StoredStream> QuantiseBuffer(Streams& streams, const Range& positions,
                                         VertexAttribute (*choose)(const Stream&, const Range&)) {
  std::vector<StoredStream> stored;
  stored.reserve(streams.size());
  for (const Stream& stream : streams) stored.push_back(Round(stream, choose(stream, positions)));
  RoundWeightsTogether(streams, stored);
  for (size_t i = 0; i < streams.size(); ++i) ReadBack(stored[i], streams[i]);
  return stored;
}

}  // namespace

StoredBuffers StoreExactly(Primitive primitive) {
  StoredBuffers buffers;
  const auto add = [&](Streams& streams) {
    std::vector<StoredStream>& buffer = buffers.emplace_back();
    for (Stream& stream : streams) buffer.push_back({Exact(stream), std::move(stream.values)});
  };
  add(primitive.attributes);
  for (Streams& target : primitive.targets) add(target);
  return buffers;
}

std::vector<StoredBuffers> Quantise(std::span<Primitive> primitives) {
  Range positions;
  std::vector<Range> moves;
  for (Primitive& primitive : primitives) {
    positions.Add(primitive.positions());
    moves.resize(primitive.targets.size());
    for (size_t i = 0; i < moves.size(); ++i) {
      if (const Stream* move = FindStream(primitive.targets[i], Semantic::kPosition))
        moves[i].Add(*move);
    }
  }
  std::vector<StoredBuffers> all;
  for (Primitive& primitive : primitives) {
    StoredBuffers& buffers = all.emplace_back();
    buffers.push_back(QuantiseBuffer(primitive.attributes, positions, ChooseForVertices));
    for (size_t i = 0; i < moves.size(); ++i)
      buffers.push_back(QuantiseBuffer(primitive.targets[i], moves[i], ChooseForTarget));
  }
  return all;
}

}  // namespace content
