#include "cooker/project/settings.h"

#include <cmath>

#include "base/archive.h"
#include "base/text.h"

namespace content {
namespace {

absl::Status Needs(const Json& value, std::string_view what) {
  return absl::InvalidArgumentError(Cat("the setting ", value.key, " must be ", what));
}

bool IsNumberWithin(const Json& value, double low, double high) {
  return value.Is(Json::Kind::kNumber) && value.number >= low && value.number <= high;
}

std::optional<TextureUsage> ParseUsage(const std::string& name) {
  for (const TextureUsage usage :
       {TextureUsage::kColor, TextureUsage::kNormal, TextureUsage::kLinear}) {
    if (name == UsageName(usage)) return usage;
  }
  return name == "colour" ? std::optional(TextureUsage::kColor) : std::nullopt;
}

}  // namespace

void Settings::Override(const Settings& later) {
  if (later.scale) scale = later.scale;
  if (later.usage) usage = later.usage;
  if (later.mips) mips = later.mips;
  if (later.max_size) max_size = later.max_size;
}

absl::Status Settings::Set(const Json& value) {
  if (value.key == "scale") {
    if (!IsNumberWithin(value, 1e-9, 1e9)) return Needs(value, "a number from 1e-9 to 1e9");
    scale = value.number;
  } else if (value.key == "usage") {
    usage = ParseUsage(value.string);
    if (!usage) return Needs(value, R"("color", "normal" or "linear")");
  } else if (value.key == "mips") {
    if (!value.Is(Json::Kind::kBool)) return Needs(value, "true or false");
    mips = value.boolean;
  } else if (value.key == "max_size") {
    if (!IsNumberWithin(value, 1, kMaxTextureSide) || value.number != std::floor(value.number))
      return Needs(value, Cat("a whole number from 1 to ", kMaxTextureSide));
    max_size = static_cast<uint32_t>(value.number);
  } else {
    return absl::NotFoundError(Cat("unknown setting ", value.key,
                                   DidYouMean(value.key, {"scale", "usage", "mips", "max_size"})));
  }
  return absl::OkStatus();
}

ImportSettings Settings::ForModel() const { return {.model = {scale.value_or(1)}}; }

ImportSettings Settings::ForTexture(TextureUsage as) const {
  return {.texture = {as, mips.value_or(true), max_size.value_or(kMaxTextureSide)}};
}

std::vector<char> Settings::Pack() const {
  const std::string bytes = Serialize(*this);
  return {bytes.begin(), bytes.end()};
}

Settings Settings::Unpack(const std::vector<char>& packed) {
  return Deserialize<Settings>(AsBytes(packed)).value_or(Settings{});
}

}  // namespace content
