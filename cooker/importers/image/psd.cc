#include "cooker/importers/image/psd.h"

#include <algorithm>

#include "base/status.h"
#include "cooker/importers/image/image_faults.h"

namespace content {
namespace {

constexpr char kFormat[] = "PSD";

enum Mode : uint8_t { kGrey = 1, kIndexed = 2, kRgb = 3 };

// Big-endian. Past the end it gives zeros, and says so.
class Reader {
 public:
  explicit Reader(std::string_view bytes) : rest_(bytes) {}

  bool ok() const { return ok_; }
  size_t remaining() const { return rest_.size(); }

  std::string_view Take(uint64_t size) {
    ok_ &= size <= rest_.size();
    const std::string_view taken = rest_.substr(0, ok_ ? size : 0);
    rest_.remove_prefix(ok_ ? size : rest_.size());
    return taken;
  }

  uint64_t Number(size_t size) {
    uint64_t number = 0;
    for (const char byte : Take(size)) number = number << 8 | static_cast<uint8_t>(byte);
    return number;
  }

  // One that starts with its length.
  std::string_view Section(size_t length_size = 4) { return Take(Number(length_size)); }

 private:
  std::string_view rest_;
  bool ok_ = true;
};

// Without "Maximize Compatibility", Photoshop writes a blank in its place.
bool HasMergedImage(std::string_view resources) {
  constexpr uint64_t kVersionInfo = 1057;
  for (Reader reader(resources); reader.Take(4).size() == 4;) {
    const uint64_t id = reader.Number(2);
    reader.Take(reader.Number(1) | 1);
    const std::string_view data = reader.Section();
    reader.Take(data.size() % 2);
    if (id == kVersionInfo && data.size() > 4) return data[4] != 0;
  }
  return true;
}

// A negative count of layers says so. In a 16-bit file, that count is in a tagged block.
bool HasTransparency(std::string_view layers, size_t length_size) {
  Reader reader(layers);
  std::string_view info = reader.Section(length_size);
  const size_t deep = layers.find("8BIMLr16");
  if (info.empty() && deep != std::string_view::npos)
    info = Reader(layers.substr(deep + 8)).Section(length_size);
  return !info.empty() && (info[0] & 0x80) != 0;
}

// PackBits.
bool Unpack(std::string_view packed, size_t size, std::string& row) {
  row.clear();
  for (Reader reader(packed); row.size() < size && reader.remaining() > 0;) {
    const uint64_t code = reader.Number(1);
    if (code < 128) row += reader.Take(code + 1);
    if (code > 128) row.append(257 - code, static_cast<char>(reader.Number(1)));
  }
  return row.size() >= size;
}

// Photoshop lays the merged image over white.
void RemoveWhite(SourceImage& image, size_t index) {
  const int64_t full = image.full();
  const int64_t alpha = image.Sample(index, 3);
  for (int c = 0; c < 3 && alpha > 0; ++c)
    image.SetSample(
        index, c,
        std::clamp<int64_t>(((image.Sample(index, c) + alpha - full) * full + alpha / 2) / alpha, 0,
                            full));
}

struct Layout {
  uint64_t channels = 0;
  uint64_t kept = 0;  // The first of those.
  size_t sample_size = 1;
  size_t count_size = 2;  // Of a packed row's length.
};

// Plane i goes to channel i of each texel.
absl::StatusOr<SourceImage> ReadPlanes(Reader& reader, uint64_t width, uint64_t height,
                                       const Layout& layout) {
  constexpr uint64_t kBestRatio = 64;
  const uint64_t compression = reader.Number(2);
  if (compression > 1) return UnsupportedImage(kFormat, "has its merged image zipped", "again");
  Reader counts(reader.Take(compression * layout.channels * height * layout.count_size));
  const size_t row_size = width * layout.sample_size;
  if (!reader.ok() ||
      layout.kept * height * row_size > reader.remaining() * (compression == 1 ? kBestRatio : 1))
    return CutOffImage(kFormat);
  SourceImage image = SourceImage::Blank(width, height, false, layout.sample_size == 2);
  std::string row;
  for (uint64_t line = 0; line < layout.kept * height; ++line) {
    const std::string_view stored =
        reader.Take(compression == 1 ? counts.Number(layout.count_size) : row_size);
    if (!reader.ok()) return CutOffImage(kFormat);
    if (compression == 0) row = stored;
    if (compression == 1 && !Unpack(stored, row_size, row))
      return DamagedImage(kFormat, "a row is too short");
    Reader samples(row);
    for (size_t x = 0; x < width; ++x)
      image.SetSample(line % height * width + x, line / height, samples.Number(layout.sample_size));
  }
  return image;
}

}  // namespace

absl::StatusOr<SourceImage> DecodePsd(std::string_view bytes, Diagnostics& notes) {
  Reader reader(bytes.substr(kPsdSignature.size()));
  const bool is_large = reader.Number(2) == 2;
  reader.Take(6);
  const uint64_t channels = reader.Number(2);
  const uint64_t height = reader.Number(4);
  const uint64_t width = reader.Number(4);
  const uint64_t depth = reader.Number(2);
  const uint64_t mode = reader.Number(2);
  const std::string_view palette = reader.Section();
  const std::string_view resources = reader.Section();
  const std::string_view layers = reader.Section(is_large ? 8 : 4);
  if (!reader.ok()) return CutOffImage(kFormat);
  if ((depth != 8 && depth != 16) || mode < kGrey || mode > kRgb ||
      (mode == kIndexed && depth != 8))
    return UnsupportedImage(kFormat, "is in another colour mode or depth",
                            "as RGB, grey or indexed, with 8 or 16 bits a channel");
  if (!HasMergedImage(resources))
    return UnsupportedImage(kFormat, "has only its layers", "with Maximize Compatibility on");
  const uint64_t colors = mode == kRgb ? 3 : 1;
  if (channels < colors || (mode == kIndexed && palette.size() < 768))
    return DamagedImage(kFormat, "it lacks some of its colours");
  RETURN_IF_ERROR(CheckImageSides(width, height));
  const bool has_alpha = channels > colors;
  if (channels > colors + 1)
    notes.push_back({Severity::kNote, "not-cooked", "",
                     "the PSD has several channels beside its colours; the first is the alpha, and "
                     "the others were left out"});

  ASSIGN_OR_RETURN(SourceImage image, ReadPlanes(reader, width, height,
                                                 {channels, colors + (has_alpha ? 1 : 0), depth / 8,
                                                  is_large ? 4U : 2U}));
  const bool is_over_white = has_alpha && HasTransparency(layers, is_large ? 8 : 4);
  for (size_t i = 0; i < width * height; ++i) {
    image.SetSample(i, 3, has_alpha ? image.Sample(i, colors) : image.full());
    const size_t first = image.Sample(i, 0);
    for (size_t c = 0; c < 3 && mode != kRgb; ++c)
      image.SetSample(i, c, mode == kGrey ? first : static_cast<uint8_t>(palette[c * 256 + first]));
    if (is_over_white) RemoveWhite(image, i);
  }
  return image;
}

}  // namespace content
