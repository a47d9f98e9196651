#include "cooker/importers/mesh/streams.h"

#include <meshoptimizer.h>

#include <algorithm>
#include <numeric>
#include <tuple>
#include <utility>

namespace content {
namespace {

constexpr uint32_t kUnused = UINT32_MAX;

std::vector<float> Gather(const std::vector<float>& values, size_t components,
                          const std::vector<uint32_t>& picked) {
  std::vector<float> gathered(picked.size() * components);
  float* out = gathered.data();
  for (const uint32_t vertex : picked) {
    // Adding zero turns -0 into 0, so that the two weld.
    for (size_t c = 0; c < components; ++c) *out++ = values[vertex * components + c] + 0.0F;
  }
  return gathered;
}

// Returns the source vertex of each new one, and rewrites `indices` to name the new ones.
std::vector<uint32_t> PickUsedVertices(std::vector<uint32_t>& indices) {
  const auto [lowest, highest] = std::minmax_element(indices.begin(), indices.end());
  const uint32_t first = *lowest;
  std::vector<uint32_t> renumbered(*highest - first + 1, kUnused);
  std::vector<uint32_t> picked;
  for (uint32_t& index : indices) {
    uint32_t& number = renumbered[index - first];
    if (number == kUnused) {
      number = picked.size();
      picked.push_back(index);
    }
    index = number;
  }
  return picked;
}

}  // namespace

Stream* FindStream(Streams& streams, Semantic semantic, uint8_t set) {
  for (Stream& stream : streams) {
    if (stream.semantic == semantic && stream.set == set) return &stream;
  }
  return nullptr;
}

void PutStream(Streams& streams, Stream stream) {
  if (Stream* old = FindStream(streams, stream.semantic, stream.set)) {
    *old = std::move(stream);
    return;
  }
  const auto place = std::partition_point(streams.begin(), streams.end(), [&](const Stream& other) {
    return std::tie(other.semantic, other.set) < std::tie(stream.semantic, stream.set);
  });
  streams.insert(place, std::move(stream));
}

std::vector<uint32_t> NumberEqualVertices(std::span<const Stream* const> streams) {
  // meshoptimizer compares at most 16 streams, so each round refines the numbers of the last.
  constexpr size_t kRoundSize = 16;
  const size_t count = streams[0]->count();
  // It also wants indices of whole triangles.
  std::vector<uint32_t> all((count + 2) / 3 * 3);
  std::iota(all.begin(), all.begin() + static_cast<ptrdiff_t>(count), 0);
  std::vector<uint32_t> numbers;
  for (size_t next = 0; next < streams.size();) {
    const std::vector<uint32_t> earlier = std::exchange(numbers, std::vector<uint32_t>(count));
    std::vector<meshopt_Stream> round;
    if (!earlier.empty()) round.push_back({earlier.data(), sizeof(uint32_t), sizeof(uint32_t)});
    for (; next < streams.size() && round.size() < kRoundSize; ++next) {
      const size_t size = streams[next]->components * sizeof(float);
      round.push_back({streams[next]->values.data(), size, size});
    }

    if (meshopt_generateVertexRemapMulti(numbers.data(), all.data(), all.size(), count,
                                         round.data(), round.size()) == count)
      break;
  }
  return numbers;
}

Primitive::Primitive(const SourceGeometry& source)
    : topology(source.topology), indices(source.indices) {
  const std::vector<uint32_t> picked = PickUsedVertices(indices);
  const auto copy = [&](const std::vector<SourceAttribute>& from, Streams& to) {
    for (const SourceAttribute& a : from)
      to.push_back({a.semantic, a.set, a.components, Gather(*a.values, a.components, picked)});
  };
  copy(source.attributes, attributes);
  for (const std::vector<SourceAttribute>& target : source.targets)
    copy(target, targets.emplace_back());
}

std::vector<Stream*> Primitive::AllStreams() {
  std::vector<Stream*> all;
  for (Stream& stream : attributes) all.push_back(&stream);
  for (Streams& target : targets) {
    for (Stream& stream : target) all.push_back(&stream);
  }
  return all;
}

void Primitive::Pick(const std::vector<uint32_t>& picked) {
  for (Stream* stream : AllStreams())
    stream->values = Gather(stream->values, stream->components, picked);
}

void Primitive::Renumber(const std::vector<uint32_t>& numbers) {
  std::vector<uint32_t> picked;
  for (uint32_t vertex = 0; vertex < numbers.size(); ++vertex) {
    if (numbers[vertex] == kUnused) continue;
    if (numbers[vertex] >= picked.size()) picked.resize(numbers[vertex] + 1);
    picked[numbers[vertex]] = vertex;
  }
  Pick(picked);
  for (uint32_t& index : indices) index = numbers[index];
}

}  // namespace content
