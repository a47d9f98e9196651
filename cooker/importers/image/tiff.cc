#include "cooker/importers/image/tiff.h"

#include <tiffio.h>

#include <algorithm>
#include <cstdio>
#include <memory>
#include <vector>

#include "base/status.h"
#include "cooker/importers/image/image_faults.h"

namespace content {
namespace {

constexpr char kFormat[] = "TIFF";

// libtiff, reading from memory.
class TiffFile {
 public:
  explicit TiffFile(std::string_view bytes) : bytes_(bytes) {
    const std::unique_ptr<TIFFOpenOptions, decltype(&TIFFOpenOptionsFree)> options(
        TIFFOpenOptionsAlloc(), TIFFOpenOptionsFree);
    TIFFOpenOptionsSetErrorHandlerExtR(options.get(), NoteError, this);
    TIFFOpenOptionsSetWarningHandlerExtR(options.get(), NoteError, nullptr);
    tiff_.reset(TIFFClientOpenExt(
        "it", "rm", this, Read, [](thandle_t, void*, tmsize_t) { return tmsize_t{0}; }, Seek,
        [](thandle_t) { return 0; },
        [](thandle_t self) -> toff_t { return static_cast<TiffFile*>(self)->bytes_.size(); },
        nullptr, nullptr, options.get()));
  }
  TiffFile(const TiffFile&) = delete;

  TIFF* get() const { return tiff_.get(); }
  absl::Status Fault() const {
    return ran_out_ ? CutOffImage(kFormat) : DamagedImage(kFormat, error_);
  }

  template <class T = uint16_t>
  T Field(uint32_t tag) const {
    T value = 0;
    TIFFGetFieldDefaulted(get(), tag, &value);
    return value;
  }

 private:
  static tmsize_t Read(thandle_t handle, void* out, tmsize_t size) {
    TiffFile& self = *static_cast<TiffFile*>(handle);
    const size_t given =
        self.bytes_.copy(static_cast<char*>(out), size, std::min(self.at_, self.bytes_.size()));
    self.at_ += given;
    self.ran_out_ |= given < static_cast<size_t>(size);
    return static_cast<tmsize_t>(given);
  }

  static toff_t Seek(thandle_t handle, toff_t offset, int from) {
    TiffFile& self = *static_cast<TiffFile*>(handle);
    return self.at_ = offset + (from == SEEK_CUR   ? self.at_
                                : from == SEEK_END ? self.bytes_.size()
                                                   : 0);
  }

  static int NoteError(TIFF* /*tiff*/, void* self, const char* /*module*/, const char* format,
                       va_list arguments) {
    char text[200];
    if (self != nullptr && std::vsnprintf(text, sizeof text, format, arguments) > 0)
      static_cast<TiffFile*>(self)->error_ = text;
    return 1;
  }

  std::string_view bytes_;
  size_t at_ = 0;
  bool ran_out_ = false;
  std::string error_ = "its fields make no sense";
  std::unique_ptr<TIFF, decltype(&TIFFClose)> tiff_{nullptr, TIFFClose};
};

// Sample i goes to channel i of each texel. The library's own way to
// RGBA would multiply colours by alpha.
absl::Status ReadSamples(const TiffFile& file, size_t kept, SourceImage& image) {
  TIFF* tiff = file.get();
  const bool is_tiled = TIFFIsTiled(tiff) != 0;
  const bool is_planar = file.Field(TIFFTAG_PLANARCONFIG) == PLANARCONFIG_SEPARATE;
  const size_t sample_size = file.Field(TIFFTAG_BITSPERSAMPLE) / 8;
  const size_t step = sample_size * (is_planar ? 1 : file.Field(TIFFTAG_SAMPLESPERPIXEL));
  const size_t across = is_tiled ? file.Field<uint32_t>(TIFFTAG_TILEWIDTH) : image.width;
  const size_t down = is_tiled ? file.Field<uint32_t>(TIFFTAG_TILELENGTH)
                               : std::min(file.Field<uint32_t>(TIFFTAG_ROWSPERSTRIP), image.height);
  RETURN_IF_ERROR(CheckImageSides(across, down));
  if (across * down * step > std::max<size_t>(image.texels.size() * 4, 64 << 20))
    return file.Fault();
  std::vector<uint8_t> block(across * down * step);
  const auto read = [&](size_t x, size_t y, size_t plane) {
    const size_t rows = std::min(down, image.height - y);
    const auto size = static_cast<tmsize_t>(across * (is_tiled ? down : rows) * step);
    if ((is_tiled
             ? TIFFReadEncodedTile(tiff, TIFFComputeTile(tiff, x, y, 0, plane), block.data(), size)
             : TIFFReadEncodedStrip(tiff, TIFFComputeStrip(tiff, y, plane), block.data(), size)) <
        size)
      return false;
    for (size_t row = 0; row < rows; ++row) {
      for (size_t column = 0; column < std::min(across, image.width - x); ++column) {
        uint8_t* texel = image.Texel((y + row) * image.width + x + column) + plane * sample_size;
        const uint8_t* samples = &block[(row * across + column) * step];
        std::copy_n(samples, (is_planar ? 1 : kept) * sample_size, texel);
      }
    }
    return true;
  };
  for (size_t plane = 0; plane < (is_planar ? kept : 1); ++plane) {
    for (size_t y = 0; y < image.height; y += down) {
      for (size_t x = 0; x < image.width; x += across) {
        if (!read(x, y, plane)) return file.Fault();
      }
    }
  }
  return absl::OkStatus();
}

absl::Status ReadRgbOrGrey(const TiffFile& file, SourceImage& image) {
  const uint16_t model = file.Field(TIFFTAG_PHOTOMETRIC);
  const size_t colors = model == PHOTOMETRIC_RGB ? 3 : 1;
  const size_t samples = file.Field(TIFFTAG_SAMPLESPERPIXEL);
  if (samples < colors) return file.Fault();
  RETURN_IF_ERROR(ReadSamples(file, std::min(samples, colors + 1), image));
  uint16_t count = 0;
  const uint16_t* extras = nullptr;
  TIFFGetFieldDefaulted(file.get(), TIFFTAG_EXTRASAMPLES, &count, &extras);
  const bool is_multiplied = count > 0 && extras[0] == EXTRASAMPLE_ASSOCALPHA;
  const uint32_t full = image.full();
  for (size_t i = 0; i < image.count(); ++i) {
    const uint32_t alpha = samples > colors ? image.Sample(i, colors) : full;
    const uint32_t grey =
        model == PHOTOMETRIC_MINISWHITE ? full - image.Sample(i, 0) : image.Sample(i, 0);
    for (size_t c = 0; c < 3; ++c) {
      const uint32_t value = colors == 1 ? grey : image.Sample(i, c);
      image.SetSample(i, c,
                      is_multiplied && alpha > 0 ? std::min(value * full / alpha, full) : value);
    }
    image.SetSample(i, 3, alpha);
  }
  return absl::OkStatus();
}

SourceImage Transposed(const SourceImage& image) {
  SourceImage turned = image.BlankOfSize(image.height, image.width);
  for (size_t y = 0; y < image.height; ++y) {
    for (size_t x = 0; x < image.width; ++x)
      std::copy_n(image.Texel(y * image.width + x), image.texel_size(),
                  turned.Texel(x * image.height + y));
  }
  return turned;
}

}  // namespace

bool IsTiff(std::string_view bytes) {
  using std::string_view_literals::operator""sv;
  const std::string_view start = bytes.substr(0, 4);
  return start == "II*\0"sv || start == "MM\0*"sv || start == "II+\0"sv || start == "MM\0+"sv;
}

absl::StatusOr<SourceImage> DecodeTiff(std::string_view bytes, Diagnostics& notes) {
  const TiffFile file(bytes);
  if (file.get() == nullptr) return file.Fault();
  const auto width = file.Field<uint32_t>(TIFFTAG_IMAGEWIDTH);
  const auto height = file.Field<uint32_t>(TIFFTAG_IMAGELENGTH);
  const uint16_t bits = file.Field(TIFFTAG_BITSPERSAMPLE);
  const uint16_t orientation = file.Field(TIFFTAG_ORIENTATION);
  RETURN_IF_ERROR(CheckImageSides(width, height));
  if (bits > 16 || file.Field(TIFFTAG_SAMPLEFORMAT) != SAMPLEFORMAT_UINT)
    return UnsupportedImage(kFormat, "has floating-point, signed or 32-bit samples",
                            "with 8 or 16 bits a channel, or as EXR");
  // No coding in common use does better, even on one colour.
  constexpr uint64_t kMostTexelsPerByte = 1 << 15;
  if (uint64_t{width} * height > bytes.size() * kMostTexelsPerByte) return CutOffImage(kFormat);

  const bool is_plain =
      file.Field(TIFFTAG_PHOTOMETRIC) <= PHOTOMETRIC_RGB && (bits == 8 || bits == 16);
  SourceImage image = SourceImage::Blank(width, height, false, is_plain && bits == 16);
  image.lost_bits = bits > 8 && !image.deep;
  if (is_plain) {
    RETURN_IF_ERROR(ReadRgbOrGrey(file, image));
  } else if (TIFFReadRGBAImageOriented(file.get(), width, height,
                                       reinterpret_cast<uint32_t*>(image.texels.data()),
                                       orientation, /*stop_on_error=*/1) == 0) {
    return file.Fault();
  }
  if (orientation >= ORIENTATION_LEFTTOP) image = Transposed(image);
  const int corner = (orientation - 1) % 4;
  image.Mirror(corner == 1 || corner == 2, corner >= 2);
  if (file.Field(TIFFTAG_PHOTOMETRIC) == PHOTOMETRIC_PALETTE &&
      file.Field(TIFFTAG_SAMPLESPERPIXEL) > 1)
    notes.push_back({Severity::kNote, "not-cooked", "",
                     "the TIFF has a palette, so its alpha was left out; save it as RGB"});
  if (TIFFLastDirectory(file.get()) == 0)
    notes.push_back({Severity::kNote, "not-cooked", "",
                     "the TIFF has several images, and all but the first were left out"});
  return image;
}

std::string TiffLibraryVersion() {
  const std::string_view text = TIFFGetVersion();
  return std::string(text.substr(0, text.find('\n')));
}

}  // namespace content
