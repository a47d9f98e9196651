#include "cooker/project/settings.h"

#include <algorithm>
#include <cmath>

#include "base/archive.h"
#include "base/status.h"
#include "base/text.h"

namespace content {
namespace {

absl::Status Needs(const Json& value, std::string_view what) {
  return absl::InvalidArgumentError(Cat("the setting ", value.key, " must be ", what));
}

bool IsNumberWithin(const Json& value, double low, double high) {
  return value.Is(Json::Kind::kNumber) && value.number >= low && value.number <= high;
}

absl::Status ReadBool(const Json& value, std::optional<bool>& setting) {
  if (!value.Is(Json::Kind::kBool)) return Needs(value, "true or false");
  setting = value.boolean;
  return absl::OkStatus();
}

// Each is in the order of its enumeration.
std::vector<std::string> WordsFor(UpAxis /*kind*/) { return {"auto", "y", "z", "x"}; }
std::vector<std::string> WordsFor(TextureUsage /*kind*/) { return {"color", "normal", "linear"}; }
std::vector<std::string> WordsFor(Compression /*kind*/) {
  return {"none", "auto", "bc1", "bc3", "bc7"};
}
std::vector<std::string> WordsFor(Quality /*kind*/) { return {"normal", "fast"}; }

template <class T>
std::string TextOf(const T& value) {
  if constexpr (std::is_enum_v<T>) {
    return WordsFor(value).at(static_cast<size_t>(value));
  } else if constexpr (std::is_same_v<T, bool>) {
    return value ? "true" : "false";
  } else if constexpr (std::is_arithmetic_v<T>) {
    return Cat(value);
  } else {
    return Join(value, ", ");
  }
}

template <class Enum>
absl::Status ReadWord(const Json& value, std::optional<Enum>& setting) {
  const std::vector<std::string> words = WordsFor(Enum{});
  const std::string word = value.string == "colour" ? "color" : AsciiLower(value.string);
  const auto found = std::find(words.begin(), words.end(), word);
  if (found == words.end()) return Needs(value, Cat("one of \"", Join(words, "\", \""), "\""));
  setting = static_cast<Enum>(found - words.begin());
  return absl::OkStatus();
}

// One string stands for a list of one.
absl::Status ReadTexts(const Json& value, std::optional<std::vector<std::string>>& setting) {
  std::vector<std::string> texts;
  for (const Json& item : value.Is(Json::Kind::kArray) ? value.items : std::vector{value}) {
    if (!item.Is(Json::Kind::kString)) return Needs(value, "a list of strings");
    texts.push_back(item.string);
  }
  setting = std::move(texts);
  return absl::OkStatus();
}

absl::Status ReadScale(const Json& value, Settings& settings) {
  if (!IsNumberWithin(value, 1e-9, 1e9)) return Needs(value, "a number from 1e-9 to 1e9");
  settings.scale = value.number;
  return absl::OkStatus();
}

absl::Status ReadWhole(const Json& value, uint32_t low, uint32_t high,
                       std::optional<uint32_t>& setting) {
  if (!IsNumberWithin(value, low, high) || value.number != std::floor(value.number))
    return Needs(value, Cat("a whole number from ", low, " to ", high));
  setting = static_cast<uint32_t>(value.number);
  return absl::OkStatus();
}

absl::Status ReadAstcBlock(const Json& value, Settings& settings) {
  return value.number == 4 || value.number == 6 || value.number == 8
             ? ReadWhole(value, 4, 8, settings.astc_block)
             : Needs(value, "4, 6 or 8");
}

absl::Status ReadAlphaCutoff(const Json& value, Settings& settings) {
  if (!IsNumberWithin(value, 0, 1)) return Needs(value, "a number from 0 to 1");
  settings.alpha_cutoff = value.number;
  return absl::OkStatus();
}

absl::Status ReadSkip(const Json& value, Settings& settings) {
  RETURN_IF_ERROR(ReadTexts(value, settings.skip));
  const std::vector<std::string> known(std::begin(kSkippable), std::end(kSkippable));
  for (const std::string& kind : settings.skip.value_or(known)) {
    if (std::count(known.begin(), known.end(), kind) == 0)
      return Needs(value, Cat("a list of some of ", Join(known, ", "), DidYouMean(kind, known)));
  }
  return absl::OkStatus();
}

absl::Status ReadMaterials(const Json& value, Settings& settings) {
  constexpr std::string_view kWanted = "a table from names of materials to GUIDs or virtual paths";
  if (!value.Is(Json::Kind::kObject)) return Needs(value, kWanted);
  for (const Json& binding : value.items) {
    if (!binding.Is(Json::Kind::kString) ||
        !(binding.string.starts_with('/') || Guid::Parse(binding.string)))
      return Needs(value, kWanted);
    settings.materials[ToNfc(binding.key)] = binding.string;
  }
  return absl::OkStatus();
}

using Reader = absl::Status (*)(const Json& value, Settings& settings);

const std::pair<std::string_view, Reader> kReaders[] = {
    {"scale", ReadScale},
    {"up_axis", [](const Json& value, Settings& to) { return ReadWord(value, to.up_axis); }},
    {"drop_degenerate",
     [](const Json& value, Settings& to) { return ReadBool(value, to.drop_degenerate); }},
    {"skip", ReadSkip},
    {"skip_nodes", [](const Json& value, Settings& to) { return ReadTexts(value, to.skip_nodes); }},
    {"materials", ReadMaterials},
    {"usage", [](const Json& value, Settings& to) { return ReadWord(value, to.usage); }},
    {"mips", [](const Json& value, Settings& to) { return ReadBool(value, to.mips); }},
    {"max_size", [](const Json& value,
                    Settings& to) { return ReadWhole(value, 1, kMaxTextureSide, to.max_size); }},
    {"compression",
     [](const Json& value, Settings& to) { return ReadWord(value, to.compression); }},
    {"quality", [](const Json& value, Settings& to) { return ReadWord(value, to.quality); }},
    {"astc_block", ReadAstcBlock},
    {"alpha_cutoff", ReadAlphaCutoff},
    {"lods", [](const Json& value, Settings& to) { return ReadWhole(value, 0, 8, to.lods); }},
    {"meshlets", [](const Json& value, Settings& to) { return ReadBool(value, to.meshlets); }},
    {"quantise", [](const Json& value, Settings& to) { return ReadBool(value, to.quantise); }},

    {"directx_normals",
     [](const Json& value, Settings& to) { return ReadBool(value, to.directx_normals); }},
};

template <class T>
void Take(std::optional<T>& setting, const std::optional<T>& later) {
  if (later) setting = later;
}

}  // namespace

void Settings::Override(const Settings& later) {
  Take(scale, later.scale);
  Take(usage, later.usage);
  Take(mips, later.mips);
  Take(max_size, later.max_size);
  Take(directx_normals, later.directx_normals);
  Take(compression, later.compression);
  Take(quality, later.quality);
  Take(astc_block, later.astc_block);
  Take(alpha_cutoff, later.alpha_cutoff);
  Take(lods, later.lods);
  Take(meshlets, later.meshlets);
  Take(quantise, later.quantise);
  Take(up_axis, later.up_axis);

  Take(drop_degenerate, later.drop_degenerate);
  Take(skip, later.skip);
  Take(skip_nodes, later.skip_nodes);
  for (const auto& [name, reference] : later.materials) materials[name] = reference;
  if (later.command.empty()) return;
  command = later.command;
  extension = later.extension;
}

absl::Status Settings::Set(const Json& value) {
  std::vector<std::string> names;
  for (const auto& [name, read] : kReaders) {
    if (name == value.key) return read(value, *this);
    names.emplace_back(name);
  }
  return absl::NotFoundError(Cat("unknown setting ", value.key, DidYouMean(value.key, names)));
}

ImportSettings Settings::ForModel() const {
  const std::vector<std::string> none;
  return {.model = {scale.value_or(1), up_axis.value_or(UpAxis::kAsRecorded),
                    drop_degenerate.value_or(false), skip.value_or(none), skip_nodes.value_or(none),
                    static_cast<uint8_t>(lods.value_or(0)), meshlets.value_or(false),
                    quantise.value_or(false)}};
}

// What has no effect is left out, so that profiles share whatever they can.
ImportSettings Settings::ForTexture(TextureUsage as, uint8_t alpha_threshold) const {
  TextureSettings texture{as, mips.value_or(true), max_size.value_or(kMaxTextureSide),
                          as == TextureUsage::kNormal && directx_normals.value_or(false),
                          compression.value_or(Compression::kNone)};
  if (texture.compression != Compression::kNone)
    texture.quality = quality.value_or(Quality::kNormal);
  if (texture.compression == Compression::kAstc)
    texture.astc_block = static_cast<uint8_t>(astc_block.value_or(4));
  if (as == TextureUsage::kColor)
    texture.alpha_threshold =
        alpha_cutoff ? AlphaThreshold(static_cast<float>(*alpha_cutoff)) : alpha_threshold;
  return {.texture = texture};
}

std::vector<std::array<std::string, 2>> Settings::List() const {
  std::vector<std::array<std::string, 2>> lines;
  const auto add = [&](const char* name, const auto& setting) {
    if (setting) lines.push_back({name, TextOf(*setting)});
  };
  add("scale", scale);
  add("up_axis", up_axis);
  add("drop_degenerate", drop_degenerate);
  add("skip", skip);
  add("skip_nodes", skip_nodes);
  add("lods", lods);
  add("meshlets", meshlets);
  add("quantise", quantise);
  add("usage", usage);
  add("mips", mips);
  add("max_size", max_size);
  add("directx_normals", directx_normals);
  add("compression", compression);
  add("quality", quality);
  add("astc_block", astc_block);
  add("alpha_cutoff", alpha_cutoff);

  for (const auto& [name, reference] : materials) lines.push_back({"materials." + name, reference});
  if (!command.empty()) lines.push_back({"command", Join(command, " ")});
  return lines;
}

std::vector<char> Settings::Pack() const {
  const std::string bytes = Serialize(*this);
  return {bytes.begin(), bytes.end()};
}

Settings Settings::Unpack(const std::vector<char>& packed) {
  return Deserialize<Settings>(AsBytes(packed)).value_or(Settings{});
}

}  // namespace content
