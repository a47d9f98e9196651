// Tangents as in glTF: the bitangent is cross(normal, xyz) * w, and points up the image.

#ifndef CONTENT_COOKER_IMPORTERS_MESH_TANGENTS_H_
#define CONTENT_COOKER_IMPORTERS_MESH_TANGENTS_H_

#include <cstdint>

#include "cooker/importers/mesh/streams.h"

namespace content {

// Adds the tangents that MikkTSpace defines, which is what normal maps are baked against. A vertex
// is split where its triangles mirror the UVs, or meet only at that point. Requires triangles with
// unit normals and that UV set.
void AddTangents(uint8_t uv_set, Primitive& primitive);

// Gives the source's own tangents, if there are any, unit length and a w of 1 or -1.
void RepairTangents(Primitive& primitive);

}  // namespace content

#endif  // CONTENT_COOKER_IMPORTERS_MESH_TANGENTS_H_
