#include "cooker/importers/image/cube_lut.h"

#include <cmath>

#include "absl/strings/ascii.h"
#include "absl/strings/numbers.h"
#include "absl/strings/str_split.h"
#include "base/json.h"
#include "base/status.h"
#include "base/text.h"
#include "cooker/importers/source_check.h"

namespace content {
namespace {

using LutWords = std::vector<absl::string_view>;

class LutReader {
 public:
  absl::Status ReadLine(const LutWords& words, uint32_t line) {
    line_ = line;
    const std::string keyword = absl::AsciiStrToUpper(words[0]);
    if (!absl::ascii_isalpha(keyword[0])) return ReadEntry(words);
    if (keyword == "LUT_3D_SIZE" || keyword == "LUT_1D_SIZE")
      return ReadSize(words, keyword[4] == '3');
    if (!keyword.starts_with("DOMAIN_") && !keyword.ends_with("_INPUT_RANGE"))
      return absl::OkStatus();
    for (size_t i = 1; i < words.size(); ++i) {
      const float usual = keyword == "DOMAIN_MAX" || (keyword[0] == 'L' && i == 2) ? 1 : 0;
      float value = 0;
      has_other_domain_ |= !absl::SimpleAtof(words[i], &value) || value != usual;
    }
    return absl::OkStatus();
  }

  absl::StatusOr<TextureLayers> Finish(Diagnostics& warnings) && {
    if (total_ == 0 || read_ < total_)
      return TruncatedError(Cat("the table ends after ", read_, " of its ", total_, " entries"));
    if (has_other_domain_)
      warnings.push_back(
          {Severity::kWarning, "unsupported-feature", "",
           "the table's domain is not 0 to 1, and is left out; scale what you look up in it"});
    return std::move(table_);
  }

 private:
  absl::Status Fault(std::string_view message) const {
    return ContentError("invalid-image", message, line_, 1);
  }

  absl::Status ReadSize(const LutWords& words, bool is_volume) {
    const uint32_t most = is_volume ? 256 : kMaxTextureSide;
    uint32_t side = 0;
    if (total_ != 0) return Fault("it has a second table; bake the two into one");
    if (words.size() != 2 || !absl::SimpleAtoi(words[1], &side) || side < 2 || side > most)
      return Fault(Cat("the size must be from 2 to ", most));
    const uint32_t others = is_volume ? side : 1;
    table_ = {std::vector(others, SourceImage::Blank(side, others, /*hdr=*/true)),
              is_volume ? TextureShape::kVolume : TextureShape::kFlat};
    total_ = side * others * others;
    return absl::OkStatus();
  }

  absl::Status ReadEntry(const LutWords& words) {
    Rgba color = {0, 0, 0, 1};
    for (size_t c = 0; c < 3; ++c) {
      if (words.size() != 3 || !absl::SimpleAtof(words[c], &color[c]) || !std::isfinite(color[c]))
        return Fault("an entry must be three numbers, with points for decimals");
    }
    if (read_ == total_) return Fault("it has more entries than its size says");
    const size_t in_slice = table_.images[0].count();
    table_.images[read_ / in_slice].Store(read_ % in_slice, color);
    ++read_;
    return absl::OkStatus();
  }

  TextureLayers table_;
  size_t total_ = 0;
  size_t read_ = 0;
  uint32_t line_ = 0;
  bool has_other_domain_ = false;
};

}  // namespace

bool LooksLikeCubeLut(std::string_view bytes) {
  const std::string start = AsciiLower(DecodeText(bytes.substr(0, 64 << 10)));
  return start.find("lut_3d_size") != std::string::npos ||
         start.find("lut_1d_size") != std::string::npos;
}

absl::StatusOr<TextureLayers> DecodeCubeLut(std::string_view bytes, Diagnostics& warnings) {
  const std::string text = DecodeText(bytes);
  LutReader reader;
  uint32_t number = 0;
  for (const absl::string_view line :
       absl::StrSplit(text, text.find('\n') == std::string::npos ? '\r' : '\n')) {
    ++number;
    const LutWords words =
        absl::StrSplit(line.substr(0, line.find('#')), absl::ByAnyChar(" \t\r"), absl::SkipEmpty());
    if (!words.empty()) RETURN_IF_ERROR(reader.ReadLine(words, number));
  }
  return std::move(reader).Finish(warnings);
}

}  // namespace content
