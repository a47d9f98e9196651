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
#include "container/extract/half.h"
#include "cooker/importers/image/image_faults.h"

namespace content {
namespace {

constexpr char kFormat[] = "EXR";
constexpr size_t kVersionSize = 8;

// No compression of EXR's shrinks data more than Deflate can.
constexpr uint64_t kMaxRatio = 1032;
// Room for the unused part of tiles.
constexpr uint64_t kSmallImageSize = uint64_t{16} << 20;

absl::Status ToStatus(int code, const char* message) {
  const std::string reason = message == nullptr ? "no reason given" : message;
  FreeEXRErrorMessage(message);
  if (code == TINYEXR_SUCCESS) return absl::OkStatus();
  return DamagedImage(kFormat, reason.substr(0, reason.find('\n')));
}

// tinyexr's errors do not tell a cut-off header or another compression from damage, and it asserts
// what the attributes about tiles say.
absl::Status CheckAttributes(std::string_view bytes, bool tiled) {
  bool has_tiles = false;
  for (size_t at = kVersionSize; at < bytes.size();) {
    if (bytes[at] == '\0')
      return has_tiles || !tiled ? absl::OkStatus()
                                 : DamagedImage(kFormat, "its tiles have no size");
    const size_t name_end = std::min(bytes.find('\0', at), bytes.size());
    const size_t type_end = bytes.find('\0', name_end + 1);
    if (!Fits(type_end, 5, bytes.size())) break;
    const auto size = LoadAt<uint32_t>(bytes, type_end + 1);
    if (!Fits(type_end + 5, size, bytes.size())) break;
    const std::string_view name = bytes.substr(at, name_end - at);
    const std::string_view value = bytes.substr(type_end + 5, size);
    has_tiles = has_tiles || name == "tiles";
    if ((name == "tiles" && size != 9) || (name == "compression" && size != 1) ||
        (name == "type" && !value.starts_with(tiled ? "tiledimage" : "scanlineimage")))
      return DamagedImage(kFormat, Cat("its attribute ", name, " is wrong"));
    if (name == "compression" && LoadAt<uint8_t>(value, 0) > TINYEXR_COMPRESSIONTYPE_PIZ)
      return UnsupportedImage(kFormat, "has a lossy compression", "with ZIP or PIZ");
    at = type_end + 5 + size;
  }
  return CutOffImage(kFormat);
}

// A PIZ chunk has a range of bitmap bytes, those bytes, a length, and that much Huffman data.
bool IsWholePiz(std::string_view data) {
  constexpr uint32_t kHuffmanHeaderSize = 20;
  ByteReader reader(data);
  std::array<uint16_t, 2> range{};
  uint32_t length = 0;
  reader(range);
  reader.Raw(std::max(range[1] - range[0] + 1, 0));
  reader(length);
  return length >= kHuffmanHeaderSize && length <= reader.remaining();
}

// tinyexr trusts each chunk's place and size, and leaves what no chunk covers uninitialised. The
// table of offsets starts with the chunks of the largest level, row by row.
absl::Status CheckChunks(std::string_view bytes, const EXRHeader& header, int width, int height,
                         uint64_t texel_size) {
  constexpr int kLinesByCompression[] = {1, 1, 1, 16, 32};
  const bool tiled = header.tiled != 0;
  const int across = tiled ? header.tile_size_x : width;
  const int down = tiled ? header.tile_size_y : kLinesByCompression[header.compression_type];
  ByteReader table(bytes);
  table.Raw(kVersionSize + header.header_len);
  for (int y = 0; y < height; y += down) {
    for (int x = 0; x < width; x += across) {
      const std::string place =
          tiled ? Serialize(x / across, y / down, 0, 0) : Serialize(header.data_window.min_y + y);
      uint64_t offset = 0;
      uint32_t size = 0;
      table(offset);
      ByteReader chunk(bytes);
      chunk.Raw(offset);
      const bool is_in_place = chunk.Raw(place.size()) == place;
      chunk(size);
      const std::string_view data = chunk.Raw(size);
      if (offset == 0 || !chunk.ok()) return CutOffImage(kFormat);
      const bool is_plain =
          size == texel_size * std::min(across, width - x) * std::min(down, height - y);
      if (!is_in_place || (!is_plain && header.compression_type == TINYEXR_COMPRESSIONTYPE_NONE) ||
          (!is_plain && header.compression_type == TINYEXR_COMPRESSIONTYPE_PIZ &&
           !IsWholePiz(data)))
        return DamagedImage(kFormat, "a chunk has the wrong place or size");
    }
  }
  return absl::OkStatus();
}

absl::Status CheckLayout(std::string_view bytes, const EXRHeader& header) {
  const EXRBox2i& window = header.data_window;
  const uint64_t width = std::max<int64_t>(int64_t{window.max_x} - window.min_x + 1, 0);
  const uint64_t height = std::max<int64_t>(int64_t{window.max_y} - window.min_y + 1, 0);
  RETURN_IF_ERROR(CheckImageSides(width, height));
  if (header.num_channels < 1) return DamagedImage(kFormat, "it has no channel");
  uint64_t texel_size = 0;
  for (int c = 0; c < header.num_channels; ++c) {
    const EXRChannelInfo& channel = header.channels[c];
    if (channel.pixel_type < 0 || channel.pixel_type > TINYEXR_PIXELTYPE_FLOAT)
      return DamagedImage(kFormat, "a channel has an unknown type");
    if (channel.x_sampling != 1 || channel.y_sampling != 1)
      return UnsupportedImage(kFormat, "has subsampled channels", "as RGB");
    texel_size += channel.pixel_type == TINYEXR_PIXELTYPE_HALF ? 2 : 4;
  }
  uint64_t stored = width * height;
  if (header.tiled != 0) {
    if (!CheckImageSides(header.tile_size_x, header.tile_size_y).ok())
      return DamagedImage(kFormat, "its tiles are empty or too large");
    stored = AlignUp(width, header.tile_size_x) * AlignUp(height, header.tile_size_y);
  }
  if (stored * texel_size > kSmallImageSize + bytes.size() * kMaxRatio) return CutOffImage(kFormat);
  return CheckChunks(bytes, header, width, height, texel_size);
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
  int best = 0;
  for (int c = 0; c < header.num_channels; ++c) {
    const std::string_view name = header.channels[c].name;
    if (name != "R" && !name.ends_with(".R")) continue;
    const std::string dotted = "." + AsciiLower(name);
    const bool is_whole = dotted.ends_with(".combined.r") || dotted.ends_with(".beauty.r") ||
                          dotted.ends_with(".rgba.r");
    const int rank = name == "R" ? 3 : is_whole ? 2 : 1;
    if (rank > best) layer = name.substr(0, name.size() - 1);
    best = std::max(best, rank);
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

absl::StatusOr<SourceImage> InDisplayWindow(SourceImage data, const EXRHeader& header,
                                            Diagnostics& notes) {
  const EXRBox2i& window = header.display_window;
  const int64_t width = std::max<int64_t>(int64_t{window.max_x} - window.min_x + 1, 0);
  const int64_t height = std::max<int64_t>(int64_t{window.max_y} - window.min_y + 1, 0);
  const int64_t left = int64_t{header.data_window.min_x} - window.min_x;
  const int64_t top = int64_t{header.data_window.min_y} - window.min_y;
  if (left == 0 && top == 0 && width == data.width && height == data.height) return data;
  RETURN_IF_ERROR(CheckImageSides(width, height));
  if (left < 0 || top < 0 || left + data.width > width || top + data.height > height)
    notes.push_back({Severity::kNote, "not-cooked", "",
                     "what the EXR has outside its display window was left out"});
  SourceImage image = data.BlankOfSize(width, height);
  const Rgba nothing = {0, 0, 0, ChooseChannels(header)[3] < 0 ? 1.0F : 0};
  for (int64_t i = 0; i < width * height; ++i) {
    const int64_t x = i % width - left;
    const int64_t y = i / width - top;
    image.Store(i, x >= 0 && x < data.width && y >= 0 && y < data.height
                       ? data.Load(y * data.width + x)
                       : nothing);
  }
  return image;
}

void NoteOtherChannels(const EXRHeader& header, Diagnostics& notes) {
  const std::array<int, 4> chosen = ChooseChannels(header);
  std::vector<std::string> others;
  for (int c = 0; c < header.num_channels; ++c) {
    if (std::count(chosen.begin(), chosen.end(), c) == 0)
      others.push_back(Printable(header.channels[c].name));
  }
  if (!others.empty())
    notes.push_back({Severity::kNote, "not-cooked", "",
                     Cat("the EXR's channels ", SomeOf(others), " were left out")});
}

absl::StatusOr<SourceImage> Decode(std::string_view bytes, Diagnostics& notes) {
  const auto* data = reinterpret_cast<const unsigned char*>(bytes.data());
  if (bytes.size() < kVersionSize) return CutOffImage(kFormat);
  EXRVersion version;
  if (ParseEXRVersionFromMemory(&version, data, bytes.size()) != TINYEXR_SUCCESS)
    return DamagedImage(kFormat, "its version is unknown");
  if (version.multipart != 0 || version.non_image != 0)
    return UnsupportedImage(kFormat, "has several parts or deep pixels", "as one flat image");
  RETURN_IF_ERROR(CheckAttributes(bytes, version.tiled != 0));

  EXRHeader header;
  InitEXRHeader(&header);
  const std::unique_ptr<EXRHeader, decltype(&FreeEXRHeader)> header_owner(&header, FreeEXRHeader);
  const char* message = nullptr;
  int code = ParseEXRHeaderFromMemory(&header, &version, data, bytes.size(), &message);
  RETURN_IF_ERROR(ToStatus(code, std::exchange(message, nullptr)));
  RETURN_IF_ERROR(CheckLayout(bytes, header));
  // This is only the order of chunks in the file, but tinyexr would turn the image over for it.
  header.line_order = 0;
  // So that it reads only the chunks that were checked.
  header.chunk_count = 0;
  header.tile_level_mode = TINYEXR_TILE_ONE_LEVEL;

  EXRImage planes;
  InitEXRImage(&planes);
  // On failure tinyexr frees the planes itself, as many as this says.
  planes.num_channels = header.num_channels;
  code = LoadEXRImageFromMemory(&planes, &header, data, bytes.size(), &message);
  RETURN_IF_ERROR(ToStatus(code, message));
  const std::unique_ptr<EXRImage, decltype(&FreeEXRImage)> planes_owner(&planes, FreeEXRImage);
  SourceImage image = SourceImage::Blank(planes.width, planes.height, /*hdr=*/true);
  if (header.tiled == 0) CopyPlanes(header, planes.images, 0, 0, image.width, image.height, image);
  for (int i = 0; i < planes.num_tiles; ++i) {
    const EXRTile& tile = planes.tiles[i];
    const uint64_t width = header.tile_size_x;
    const uint64_t height = header.tile_size_y;
    CopyPlanes(header, tile.images, width * tile.offset_x, height * tile.offset_y, width, height,
               image);
  }
  NoteOtherChannels(header, notes);
  ASSIGN_OR_RETURN(image, InDisplayWindow(std::move(image), header, notes));
  image.is_premultiplied = !image.IsOpaque();
  return image;
}

}  // namespace

absl::StatusOr<SourceImage> DecodeExr(std::string_view bytes, Diagnostics& notes) {
  try {
    return Decode(bytes, notes);
  } catch (const std::bad_alloc&) {
    return absl::ResourceExhaustedError("out of memory for the EXR");
  } catch (const std::exception& error) {
    return DamagedImage(kFormat, error.what());
  }
}

}  // namespace content
