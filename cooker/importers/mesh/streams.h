// One primitive's vertices while they are worked on: an array for each attribute.

#ifndef CONTENT_COOKER_IMPORTERS_MESH_STREAMS_H_
#define CONTENT_COOKER_IMPORTERS_MESH_STREAMS_H_

#include <cstdint>
#include <span>
#include <vector>

#include "cooker/importers/mesh/source_model.h"
#include "cooker/importers/mesh/vector.h"

namespace content {

struct Stream {
  Semantic semantic = Semantic::kPosition;
  uint8_t set = 0;
  uint8_t components = 3;
  std::vector<float> values;

  float* operator[](size_t vertex) { return &values[vertex * components]; }
  const float* operator[](size_t vertex) const { return &values[vertex * components]; }
  Vector VectorAt(size_t vertex) const { return Vector::At((*this)[vertex]); }
  size_t count() const { return values.size() / components; }
};

// In order of semantic and set.
using Streams = std::vector<Stream>;

Stream* FindStream(Streams& streams, Semantic semantic, uint8_t set = 0);

// Takes the place of any stream of the same semantic and set.
void PutStream(Streams& streams, Stream stream);

// Numbers the vertices from zero, giving one number to those that are equal in all of `streams`.
std::vector<uint32_t> NumberEqualVertices(std::span<const Stream* const> streams);

struct Primitive {
  // Copies the vertices that the indices use, in order of first use.
  explicit Primitive(const SourceGeometry& source);

  const Stream& positions() const { return attributes[0]; }
  size_t vertex_count() const { return positions().count(); }

  // The attributes, and then those of each morph target.
  std::vector<Stream*> AllStreams();

  // Makes vertex i a copy of the present vertex picked[i]. The caller renumbers the indices.
  void Pick(const std::vector<uint32_t>& picked);

  // Gives vertex i the number numbers[i], or drops it if that is UINT32_MAX.
  void Renumber(const std::vector<uint32_t>& numbers);

  Topology topology;
  Streams attributes;
  std::vector<Streams> targets;
  std::vector<uint32_t> indices;
};

}  // namespace content

#endif  // CONTENT_COOKER_IMPORTERS_MESH_STREAMS_H_
