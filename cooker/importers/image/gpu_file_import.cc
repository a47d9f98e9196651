#include "cooker/importers/image/gpu_file_import.h"

#include <libdeflate.h>
#include <zstd.h>

#include <algorithm>
#include <memory>

#include "base/archive.h"
#include "base/status.h"
#include "base/text.h"
#include "container/extract/block_decoder.h"
#include "cooker/importers/image/gpu_files.h"
#include "cooker/importers/image/gpu_texels.h"
#include "cooker/importers/image/image_faults.h"
#include "cooker/importers/texture/texture_product.h"

namespace content {
namespace {

constexpr uint32_t kZstdScheme = 2;
constexpr uint32_t kZlibScheme = 3;

// A file whose header has been checked.
class GpuFile {
 public:
  static absl::StatusOr<GpuFile> Open(std::string_view bytes, TextureUsage usage) {
    GpuFile file;
    file.bytes_ = bytes;
    ASSIGN_OR_RETURN(file.row_, file.is_dds() ? DescribeDds(bytes) : DescribeKtx2(bytes));
    file.texture_ = {.width = file.row_.width,
                     .height = file.row_.height,
                     .usage = usage,
                     .layers = file.row_.layers};
    file.texels_ =
        file.is_dds() ? TexelsOfDds(bytes, usage == TextureUsage::kColor) : TexelsOfKtx2(bytes);
    if (!(file.is_dds() ? file.ReadDdsShape() : file.ReadKtx2Shape()) ||
        uint64_t{file.row_.width} * file.row_.height * file.row_.layers > kMaxTexels)
      file.texels_.reset();
    return file;
  }

  const char* name() const { return is_dds() ? "DDS" : "KTX2"; }
  const ResourceRow& row() const { return row_; }
  // With no format and no mips.
  const Texture& texture() const { return texture_; }
  // Nothing if it can only be passed on whole.
  const std::optional<FileTexels>& texels() const { return texels_; }
  std::string family() const {
    return is_dds() ? BlockFamilyOfDds(bytes_) : BlockFamilyOfKtx2(bytes_);
  }
  bool is_basis() const { return !is_dds() && Field(12) == 0; }

  uint32_t WidthAt(size_t level) const { return std::max(row_.width >> level, 1U); }
  uint32_t HeightAt(size_t level) const { return std::max(row_.height >> level, 1U); }
  uint64_t LayerSize(size_t level) const {
    return texels_->SizeOf(WidthAt(level), HeightAt(level));
  }

  // All its layers.
  absl::StatusOr<std::string> ReadMip(size_t level) const {
    return is_dds() ? ReadDdsMip(level) : ReadKtx2Mip(level);
  }

  absl::StatusOr<SourceImage> Decode(std::string_view layer, size_t level) const {
    ASSIGN_OR_RETURN(SourceImage image,
                     DecodeFileTexels(*texels_, layer, WidthAt(level), HeightAt(level)));
    image.is_premultiplied = texture_.is_premultiplied;
    return image;
  }

  absl::StatusOr<SourceImage> DecodeLargest() const {
    ASSIGN_OR_RETURN(const std::string bytes, ReadMip(0));
    return Decode(bytes, 0);
  }

 private:
  bool is_dds() const { return bytes_.starts_with(kDdsSignature); }
  bool is_dx10() const { return bytes_.substr(84, 4) == "DX10"; }
  uint32_t Field(size_t offset) const { return LoadAt<uint32_t>(bytes_, offset); }

  // False for arrays of cubes or of volumes, and for parts of cubes.
  bool SetShape(bool is_cube, uint32_t depth, bool is_array) {
    texture_.shape = is_cube     ? TextureShape::kCube
                     : depth > 1 ? TextureShape::kVolume
                     : is_array  ? TextureShape::kArray
                                 : TextureShape::kFlat;
    return is_cube ? row_.layers == 6 && row_.width == row_.height && depth <= 1
                   : depth <= 1 || depth == row_.layers;
  }

  bool ReadDdsShape() {
    const std::string_view code = bytes_.substr(84, 4);
    texture_.is_premultiplied =
        code == "DXT2" || code == "DXT4" || (is_dx10() && (Field(144) & 7) == 2);
    if (is_dx10())
      return SetShape((Field(136) & 4) != 0, Field(132) == 4 ? Field(24) : 1, Field(140) > 1);
    return SetShape((Field(112) & 0xFC00) != 0, (Field(112) & 0x200000) != 0 ? Field(24) : 1,
                    false);
  }

  bool ReadKtx2Shape() {
    constexpr size_t kFlagsAt = 15;
    const std::string_view description = bytes_.substr(Field(48), Field(52));
    texture_.is_premultiplied = description.size() > kFlagsAt && (description[kFlagsAt] & 1) != 0;
    const std::string_view notes = bytes_.substr(Field(56), Field(60));
    const auto is_unusual = [&](std::string_view key, std::string_view usual) {
      const size_t at = notes.find(key);
      return at != std::string_view::npos &&
             !notes.substr(std::min(at + key.size() + 1, notes.size())).starts_with(usual);
    };
    const uint32_t scheme = Field(44);
    return SetShape(Field(36) == 6, Field(28), Field(32) > 0) &&
           (scheme == 0 || scheme == kZstdScheme || scheme == kZlibScheme) &&
           !is_unusual("KTXorientation", Field(24) == 0 ? "r" : "rd") &&
           !is_unusual("KTXswizzle", "rgba");
  }

  absl::StatusOr<std::string> ReadDdsMip(size_t level) const {
    const bool is_volume = texture_.shape == TextureShape::kVolume;
    const auto size_at = [&](size_t mip) {
      return LayerSize(mip) * (is_volume ? texture_.LayersAt(mip) : 1);
    };
    uint64_t before = is_dx10() ? 148 : 128;
    uint64_t chain = 0;
    for (size_t mip = 0; mip < row_.mips; ++mip) {
      chain += size_at(mip);
      if (mip < level) before += size_at(mip);
    }
    std::string layers;
    for (size_t layer = 0; layer < (is_volume ? 1 : row_.layers); ++layer) {
      if (!Fits(before + layer * chain, size_at(level), bytes_.size())) return CutOffImage(name());
      layers += bytes_.substr(before + layer * chain, size_at(level));
    }
    return layers;
  }

  absl::StatusOr<std::string> ReadKtx2Mip(size_t level) const {
    const auto [offset, stored_size, claimed] =
        LoadAt<std::array<uint64_t, 3>>(bytes_, 80 + 24 * level);
    const std::string_view stored = bytes_.substr(offset, stored_size);
    const uint64_t size = LayerSize(level) * texture_.LayersAt(level);
    // Neither compressor does better.
    constexpr uint64_t kBestRatio = 1 << 15;
    if ((Field(44) == 0 ? stored_size : claimed) != size || size > stored_size * kBestRatio)
      return DamagedImage(name(), "a mip has the wrong size");
    if (Field(44) == 0) return std::string(stored);
    std::string layers(size, '\0');
    const std::unique_ptr<libdeflate_decompressor, decltype(&libdeflate_free_decompressor)>
        inflater(libdeflate_alloc_decompressor(), libdeflate_free_decompressor);
    if (inflater == nullptr) return absl::ResourceExhaustedError("out of memory for the KTX2");
    if (Field(44) == kZstdScheme
            ? ZSTD_decompress(layers.data(), size, stored.data(), stored.size()) != size
            : libdeflate_zlib_decompress(inflater.get(), stored.data(), stored.size(),
                                         layers.data(), size, nullptr) != LIBDEFLATE_SUCCESS)
      return DamagedImage(name(), "a mip cannot be expanded");
    return layers;
  }

  std::string_view bytes_;
  ResourceRow row_;
  Texture texture_;
  std::optional<FileTexels> texels_;
};

// The settings that a texture of that size and format, with the file's own texels, goes against.
std::vector<std::string> UnmetSettings(const GpuFile& file, const ResourceRow& row,
                                       const TextureSettings& settings) {
  std::vector<std::string> names;
  if (std::max(row.width, row.height) > settings.max_size) names.emplace_back("max_size");
  if (settings.flip_green && settings.usage == TextureUsage::kNormal)
    names.emplace_back("directx_normals");
  if (settings.premultiply && !file.texture().is_premultiplied) names.emplace_back("premultiply");
  if (settings.whole_blocks &&
      (row.width % BlockSide(row.format) != 0 || row.height % BlockSide(row.format) != 0))
    names.emplace_back("whole_blocks");
  return names;
}

// Mips past `max_size` are left out, as long as there is another.
size_t FirstMip(const GpuFile& file, const TextureSettings& settings) {
  size_t first = 0;
  while (first + 1 < file.row().mips &&
         std::max(file.WidthAt(first), file.HeightAt(first)) > settings.max_size)
    ++first;
  return first;
}

// Empty if it is not to be.
std::string WhyEncodeAgain(const GpuFile& file, const TextureSettings& settings) {
  if (!settings.convert_files || !file.texels() || file.texture().shape != TextureShape::kFlat)
    return "";
  if (file.texels()->has_blocks() &&
      (settings.compression == Compression::kNone ||
       (settings.compression == Compression::kAstc) != (file.family() == "ASTC")))
    return "this profile";
  const size_t first = settings.unpack_files ? FirstMip(file, settings) : 0;
  return Join(UnmetSettings(file,
                            {.width = file.WidthAt(first),
                             .height = file.HeightAt(first),
                             .format = file.texels()->format},
                            settings),
              " and ");
}

absl::StatusOr<ImportResult> EncodeAgain(const GpuFile& file, const std::string& why,
                                         TextureSettings settings, const ThreadShare& threads) {
  ASSIGN_OR_RETURN(SourceImage image, file.DecodeLargest());
  settings.mips &= file.row().mips > 1;
  if (!file.texels()->has_blocks()) settings.compression = Compression::kNone;
  // It is to be sampled as the file would have been, and to have the usage that it has elsewhere.
  const TextureUsage usage = settings.usage;
  if (usage == TextureUsage::kColor && !image.hdr && !file.texels()->is_srgb)
    settings.usage = TextureUsage::kLinear;
  if (usage == TextureUsage::kLinear && file.texels()->is_srgb)
    settings.usage = TextureUsage::kColor;
  ImportResult result = CookTexture(std::move(image), settings, threads);
  Texture texture = *DecodeTexture(result.products[0].descriptor);
  texture.usage = usage;
  result.products[0].descriptor = EncodeTexture(texture);
  std::erase(result.findings, kNoNormalsFinding);
  result.findings.emplace_back(kEncodedAgainFinding);
  if (settings.compression != Compression::kNone)
    result.diagnostics.push_back(
        {Severity::kNote, "encoded-again", "",
         Cat("its ", file.family(), " blocks are decoded and encoded again for ", why,
             ", with new mips; a PNG would lose less")});
  return result;
}

// Texels that have no format of ours get the smallest that holds them.
absl::StatusOr<std::string> Widen(const GpuFile& file, std::string_view stored, size_t level,
                                  TextureFormat& format) {
  std::string layers;
  for (size_t at = 0; at < stored.size(); at += file.LayerSize(level)) {
    ASSIGN_OR_RETURN(const SourceImage image,
                     file.Decode(stored.substr(at, file.LayerSize(level)), level));
    format = image.hdr                ? TextureFormat::kRgba16F
             : image.deep             ? TextureFormat::kRgba16
             : file.texels()->is_srgb ? TextureFormat::kRgba8Srgb
                                      : TextureFormat::kRgba8;
    layers += image.texels;
  }
  return layers;
}

absl::StatusOr<ImportResult> UnpackFile(const GpuFile& file, const TextureSettings& settings) {
  const size_t first = FirstMip(file, settings);
  Texture texture = file.texture();
  texture.width = file.WidthAt(first);
  texture.height = file.HeightAt(first);
  texture.layers = texture.LayersAt(first);
  texture.format = file.texels()->format;
  texture.filter = settings.filter;
  std::vector<std::string> mips;
  for (size_t level = first; level < (settings.mips ? file.row().mips : first + 1); ++level) {
    ASSIGN_OR_RETURN(mips.emplace_back(), file.ReadMip(level));
    if (file.texels()->format != TextureFormat::kNone) continue;
    ASSIGN_OR_RETURN(mips.back(), Widen(file, mips.back(), level, texture.format));
  }
  ImportResult result = TextureOfMips(std::move(texture), std::move(mips));
  if (file.texels()->block_bytes == 4 * file.texels()->values)
    result.diagnostics.push_back(
        {Severity::kNote, "bits-lost", "",
         "its floats of 32 bits become floats of 16; set unpack_files = false to keep them"});
  return result;
}

bool HasOtherGamma(const FileTexels& texels, TextureUsage usage) {
  if (texels.is_srgb) return usage != TextureUsage::kColor;
  return usage == TextureUsage::kColor && !texels.are_floats && !IsPackedHdr(texels.format);
}

ImportResult WholeFile(std::string_view bytes, const GpuFile& file) {
  ImportResult result;
  result.payloads.push_back(Payload::Of(file.row(), std::string(bytes)));
  result.products.push_back(
      {.descriptor = EncodeTexture(DescribeTexture(file.row(), 0, file.texture().usage))});
  if (file.is_basis())
    result.diagnostics.push_back({Severity::kNote, "needs-transcoding", "",
                                  "it is Basis Universal, and passes through for the game to "
                                  "transcode; save it as PNG to have it encoded for each profile"});
  return result;
}

absl::StatusOr<ImportResult> KeepTexels(std::string_view bytes, const GpuFile& file,
                                        const TextureSettings& settings) {
  const std::optional<FileTexels>& texels = file.texels();
  const bool unpacks = settings.unpack_files && texels &&
                       (texels->format != TextureFormat::kNone || !texels->has_blocks());
  ASSIGN_OR_RETURN(ImportResult result,
                   unpacks ? UnpackFile(file, settings) : WholeFile(bytes, file));
  for (const std::string& setting : UnmetSettings(file, result.payloads[0].row, settings))
    result.diagnostics.push_back(
        {Severity::kWarning, "setting-not-applied", "",
         Cat("a ", TextureFormatName(file.row().format),
             unpacks ? " file keeps its texels" : " file passes through untouched", ", so ",
             setting, " has no effect; change the file itself, or save it as PNG")});
  if (settings.unpack_files && !unpacks && !file.is_basis())
    result.diagnostics.push_back({Severity::kNote, "setting-not-applied", "",
                                  "no descriptor can tell its format, shape or orientation, so "
                                  "unpack_files has no effect, and the game gets the whole file"});
  return result;
}

}  // namespace

bool IsGpuFile(std::string_view bytes) {
  return bytes.starts_with(kDdsSignature) || bytes.starts_with(kKtx2Signature);
}

absl::StatusOr<ImportResult> ImportGpuFile(std::string_view bytes, const TextureSettings& settings,
                                           const ThreadShare& threads) {
  ASSIGN_OR_RETURN(const GpuFile file, GpuFile::Open(bytes, settings.usage));
  const std::string why = WhyEncodeAgain(file, settings);
  ASSIGN_OR_RETURN(ImportResult result, why.empty() ? KeepTexels(bytes, file, settings)
                                                    : EncodeAgain(file, why, settings, threads));
  if (file.texels() && result.payloads[0].row.format != file.row().format &&
      HasOtherGamma(*file.texels(), settings.usage))
    result.diagnostics.push_back(
        {Severity::kNote, "setting-not-applied", "",
         Cat("its usage is ", UsageName(settings.usage), ", but the file says that it is ",
             file.texels()->is_srgb ? "" : "not ", "sRGB, and is believed")});
  if (!file.family().empty()) result.findings.push_back(kBlocksFinding + file.family());
  return result;
}

absl::StatusOr<SourceImage> DecodeGpuFile(std::string_view bytes) {
  ASSIGN_OR_RETURN(const GpuFile file, GpuFile::Open(bytes, TextureUsage::kColor));
  if (!file.texels() || file.texture().shape != TextureShape::kFlat)
    return UnsupportedImage(file.name(), "is not one image of plain, BC or ASTC texels", "as PNG");
  return file.DecodeLargest();
}

}  // namespace content
