#include "cooker/importers/image/exr.h"

#include <tinyexr.h>

#include <algorithm>
#include <array>
#include <exception>
#include <memory>
#include <new>
#include <string>

#include "base/archive.h"
#include "base/status.h"
#include "cooker/importers/image/image_faults.h"
#include "cooker/importers/texture/half.h"

namespace content {
namespace {

constexpr char kFormat[] = "EXR";
constexpr size_t kVersionSize = 8;

// No compression of EXR's shrinks data more than Deflate can.
constexpr uint64_t kMaxRatio = 1032;

absl::Status ToStatus(int code, const char* message) {
  const std::string reason = message == nullptr ? "no reason given" : message;
  FreeEXRErrorMessage(message);
  if (code == TINYEXR_SUCCESS) return absl::OkStatus();
  return DamagedImage(kFormat, reason.substr(0, reason.find('\n')));
}

// tinyexr's errors do not tell a cut-off header or another compression from damage.
absl::Status CheckAttributes(std::string_view bytes) {
  for (size_t at = kVersionSize; at < bytes.size();) {
    if (bytes[at] == '\0') return absl::OkStatus();
    const size_t name_end = std::min(bytes.find('\0', at), bytes.size());
    const size_t type_end = bytes.find('\0', name_end + 1);
    if (!Fits(type_end, 6, bytes.size())) break;
    if (bytes.substr(at, name_end - at) == "compression" &&
        LoadAt<uint8_t>(bytes, type_end + 5) > TINYEXR_COMPRESSIONTYPE_PIZ)
      return UnsupportedImage(kFormat, "has a lossy compression", "with ZIP or PIZ");
    at = type_end + 5 + LoadAt<uint32_t>(bytes, type_end + 1);
  }
  return CutOffImage(kFormat);
}

// The table of offsets runs up to the first chunk. Each chunk has its place, its size and its data.
absl::Status CheckChunks(std::string_view bytes, const EXRHeader& header) {
  const size_t place_size = header.tiled != 0 ? 16 : 4;
  uint64_t first = UINT64_MAX;
  for (size_t at = kVersionSize + header.header_len; at < first; at += sizeof(uint64_t)) {
    if (!Fits(at, sizeof(uint64_t), bytes.size())) return CutOffImage(kFormat);
    const auto chunk = LoadAt<uint64_t>(bytes, at);
    if (chunk <= at || !Fits(chunk, place_size + 4, bytes.size()) ||
        !Fits(chunk + place_size + 4, LoadAt<uint32_t>(bytes, chunk + place_size), bytes.size()))
      return CutOffImage(kFormat);
    first = std::min(first, chunk);
  }
  return absl::OkStatus();
}

absl::Status CheckLayout(std::string_view bytes, const EXRHeader& header) {
  const EXRBox2i& window = header.data_window;
  uint64_t width = std::max<int64_t>(int64_t{window.max_x} - window.min_x + 1, 0);
  uint64_t height = std::max<int64_t>(int64_t{window.max_y} - window.min_y + 1, 0);
  RETURN_IF_ERROR(CheckImageSides(width, height));
  if (header.num_channels < 1) return DamagedImage(kFormat, "it has no channel");
  for (int c = 0; c < header.num_channels; ++c) {
    const EXRChannelInfo& channel = header.channels[c];
    if (channel.pixel_type < 0 || channel.pixel_type > TINYEXR_PIXELTYPE_FLOAT)
      return DamagedImage(kFormat, "a channel has an unknown type");
    if (channel.x_sampling != 1 || channel.y_sampling != 1)
      return UnsupportedImage(kFormat, "has subsampled channels", "as RGB");
  }
  if (header.tiled != 0) {
    if (!CheckImageSides(header.tile_size_x, header.tile_size_y).ok())
      return DamagedImage(kFormat, "its tiles are empty or too large");
    width = AlignUp(width, header.tile_size_x);
    height = AlignUp(height, header.tile_size_y);
  }
  if (width * height * header.num_channels * sizeof(uint16_t) > bytes.size() * kMaxRatio)
    return CutOffImage(kFormat);
  return CheckChunks(bytes, header);
}

// The channel of each of red, green, blue and alpha, or -1.
std::array<int, 4> ChooseChannels(const EXRHeader& header) {
  const auto find = [&](const std::string& name) {
    for (int c = 0; c < header.num_channels; ++c) {
      if (header.channels[c].name == name) return c;
    }
    return -1;
  };
  std::string layer;
  for (int c = 0; find(layer + "R") < 0 && c < header.num_channels; ++c) {
    const std::string_view name = header.channels[c].name;
    if (name.ends_with(".R")) layer = name.substr(0, name.size() - 1);
  }
  if (header.num_channels > 1 && find(layer + "R") >= 0)
    return {find(layer + "R"), find(layer + "G"), find(layer + "B"), find(layer + "A")};
  const int grey = std::max(find("Y"), 0);
  return {grey, grey, grey, find("A") == grey ? -1 : find("A")};
}

float SampleAt(const unsigned char* plane, int type, size_t index) {
  if (type == TINYEXR_PIXELTYPE_HALF)
    return FromHalf(reinterpret_cast<const uint16_t*>(plane)[index]);
  if (type == TINYEXR_PIXELTYPE_FLOAT) return reinterpret_cast<const float*>(plane)[index];
  return static_cast<float>(reinterpret_cast<const uint32_t*>(plane)[index]);
}

// Copies as much of a rectangle of planes as lies inside the image.
void CopyPlanes(const EXRHeader& header, unsigned char** planes, uint64_t left, uint64_t top,
                size_t width, size_t height, SourceImage& image) {
  const std::array<int, 4> channels = ChooseChannels(header);
  for (size_t y = 0; y < height && top + y < image.height; ++y) {
    for (size_t x = 0; x < width && left + x < image.width; ++x) {
      std::array<float, 4> values = {0, 0, 0, 1};
      for (int c = 0; c < 4; ++c) {
        if (const int from = channels[c]; from >= 0)
          values[c] = SampleAt(planes[from], header.channels[from].pixel_type, y * width + x);
      }
      StoreHdrTexel(values, image.Texel((top + y) * image.width + left + x));
    }
  }
}

absl::StatusOr<SourceImage> Decode(std::string_view bytes) {
  const auto* data = reinterpret_cast<const unsigned char*>(bytes.data());
  RETURN_IF_ERROR(CheckAttributes(bytes));
  EXRVersion version;
  if (ParseEXRVersionFromMemory(&version, data, bytes.size()) != TINYEXR_SUCCESS)
    return DamagedImage(kFormat, "its version is unknown");
  if (version.multipart != 0 || version.non_image != 0)
    return UnsupportedImage(kFormat, "has several parts or deep pixels", "as one flat image");

  EXRHeader header;
  InitEXRHeader(&header);
  const std::unique_ptr<EXRHeader, decltype(&FreeEXRHeader)> header_owner(&header, FreeEXRHeader);
  const char* message = nullptr;
  int code = ParseEXRHeaderFromMemory(&header, &version, data, bytes.size(), &message);
  RETURN_IF_ERROR(ToStatus(code, std::exchange(message, nullptr)));
  RETURN_IF_ERROR(CheckLayout(bytes, header));
  // This is only the order of chunks in the file, but tinyexr would turn the image over for it.
  header.line_order = 0;

  EXRImage planes;
  InitEXRImage(&planes);
  const std::unique_ptr<EXRImage, decltype(&FreeEXRImage)> planes_owner(&planes, FreeEXRImage);
  code = LoadEXRImageFromMemory(&planes, &header, data, bytes.size(), &message);
  RETURN_IF_ERROR(ToStatus(code, message));
  SourceImage image = SourceImage::Blank(planes.width, planes.height, /*hdr=*/true);
  if (header.tiled == 0) CopyPlanes(header, planes.images, 0, 0, image.width, image.height, image);
  for (int i = 0; i < planes.num_tiles; ++i) {
    const EXRTile& tile = planes.tiles[i];
    const uint64_t width = header.tile_size_x;
    const uint64_t height = header.tile_size_y;
    CopyPlanes(header, tile.images, width * tile.offset_x, height * tile.offset_y, width, height,
               image);
  }
  return image;
}

}  // namespace

absl::StatusOr<SourceImage> DecodeExr(std::string_view bytes) {
  try {
    return Decode(bytes);
  } catch (const std::bad_alloc&) {
    return absl::ResourceExhaustedError("out of memory for the EXR");
  } catch (const std::exception& error) {
    return DamagedImage(kFormat, error.what());
  }
}

}  // namespace content
