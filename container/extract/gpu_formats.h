// The numbers that DDS and KTX2 files have for our formats.

#ifndef CONTENT_CONTAINER_EXTRACT_GPU_FORMATS_H_
#define CONTENT_CONTAINER_EXTRACT_GPU_FORMATS_H_

#include <cstdint>

#include "format/resource_table.h"

namespace content {

struct GpuFormat {
  TextureFormat format;
  uint32_t dxgi;  // Zero if it has none.
  uint32_t vulkan;
};

inline constexpr GpuFormat kGpuFormats[] = {
    {TextureFormat::kR8, 61, 9},        {TextureFormat::kR16, 56, 70},
    {TextureFormat::kRgba8, 28, 37},    {TextureFormat::kRgba8Srgb, 29, 43},
    {TextureFormat::kRgba16, 11, 91},   {TextureFormat::kRgba16F, 10, 97},
    {TextureFormat::kRgb9e5, 67, 123},  {TextureFormat::kBc1, 71, 133},
    {TextureFormat::kBc1Srgb, 72, 134}, {TextureFormat::kBc2, 74, 135},
    {TextureFormat::kBc2Srgb, 75, 136}, {TextureFormat::kBc3, 77, 137},
    {TextureFormat::kBc3Srgb, 78, 138}, {TextureFormat::kBc4, 80, 139},
    {TextureFormat::kBc5, 83, 141},     {TextureFormat::kBc6h, 95, 143},
    {TextureFormat::kBc7, 98, 145},     {TextureFormat::kBc7Srgb, 99, 146},
    {TextureFormat::kAstc4x4, 0, 157},  {TextureFormat::kAstc4x4Srgb, 0, 158},
    {TextureFormat::kAstc6x6, 0, 165},  {TextureFormat::kAstc6x6Srgb, 0, 166},
    {TextureFormat::kAstc8x8, 0, 171},  {TextureFormat::kAstc8x8Srgb, 0, 172},
};

// All zero if no row has that value there.
template <class T>
GpuFormat GpuFormatWith(T GpuFormat::*column, T value) {
  for (const GpuFormat& row : kGpuFormats) {
    if (row.*column == value && value != T{}) return row;
  }
  return {};
}

}  // namespace content

#endif  // CONTENT_CONTAINER_EXTRACT_GPU_FORMATS_H_
