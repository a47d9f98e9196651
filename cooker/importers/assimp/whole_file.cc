#include "cooker/importers/assimp/whole_file.h"

#include <algorithm>
#include <charconv>
#include <cstdint>
#include <string>
#include <vector>

#include "base/archive.h"
#include "base/diagnostic.h"
#include "base/status.h"
#include "base/text.h"
#include "cooker/importers/source_check.h"

namespace content::assimp {
namespace {

constexpr size_t kAbsent = std::string_view::npos;

absl::Status NotOfFormat(std::string_view format) {
  return ContentError(
      "invalid-model",
      Cat("the file is not ", format, "; export it again, or give it the extension of its format"));
}

uint64_t CountAt(std::string_view text) {
  uint64_t count = 0;
  const auto read = std::from_chars(text.data(), text.data() + text.size(), count);
  return read.ec == std::errc::result_out_of_range ? UINT64_MAX : count;
}

absl::Status CheckCollada(std::string_view file) {
  if (file.find("<COLLADA") == kAbsent) return NotOfFormat("COLLADA");
  if (file.rfind("</COLLADA") == kAbsent) return TruncatedError("the file ends before </COLLADA>");
  constexpr std::string_view kCount = " count=";
  for (size_t at = file.find(kCount); at != kAbsent; at = file.find(kCount, at + 1)) {
    const uint64_t count = CountAt(file.substr(std::min(file.size(), at + kCount.size() + 1)));
    if (count > file.size())
      return ContentError("invalid-model",
                          Cat("an element claims ", count,
                              " values, more than the file can hold; export it again"));
  }
  return absl::OkStatus();
}

// A binary file may start with "solid" too, and may have padding after its last triangle.
absl::StatusOr<std::string_view> WholeStl(std::string_view file) {
  constexpr size_t kHeaderSize = 84;
  constexpr uint64_t kTriangleSize = 50;
  const uint64_t count = file.size() < kHeaderSize ? 0 : LoadAt<uint32_t>(file, kHeaderSize - 4);
  const uint64_t size = kHeaderSize + count * kTriangleSize;
  if (size == file.size()) return file;
  const std::string_view text =
      file.substr(std::min(file.size(), file.find_first_not_of(" \t\r\n")));
  if (text.starts_with("solid") && text.substr(0, 2 * kHeaderSize).find('\0') == kAbsent) {
    const size_t end = text.rfind("endsolid");
    if (end == kAbsent) return TruncatedError("the file ends before endsolid");
    return text;
  }
  if (size > file.size())
    return TruncatedError(
        Cat("the file has ", file.size(), " bytes, and its header announces ", size));
  return file.substr(0, size);
}

struct PlyProperty {
  size_t count_size = 0;  // Zero unless it is a list.
  size_t size = 0;
};

struct PlyElement {
  std::string_view name;
  uint64_t count = 0;
  std::vector<PlyProperty> properties;
};

size_t SizeOfPlyType(std::string_view type) {
  if (type.ends_with("char") || type.ends_with("int8")) return 1;
  if (type.ends_with("short") || type.ends_with("int16")) return 2;
  return type == "double" || type == "float64" ? 8 : 4;
}

std::string_view TakeLine(std::string_view& text) {
  const std::string_view line = text.substr(0, text.find('\n'));
  text.remove_prefix(std::min(text.size(), line.size() + 1));
  return line;
}

std::vector<std::string_view> Words(std::string_view line) {
  std::vector<std::string_view> words;
  for (size_t at = line.find_first_not_of(" \t\r"); at != kAbsent;
       at = line.find_first_not_of(" \t\r", at + words.back().size()))
    words.push_back(line.substr(at, line.find_first_of(" \t\r", at) - at));
  return words;
}

// These take one element from `body`, if it is there.
bool TakeTextElement(const PlyElement& element, std::string_view& body) {
  std::vector<std::string_view> words;
  while (words.empty() && !body.empty()) words = Words(TakeLine(body));
  size_t at = 0;
  for (const PlyProperty& property : element.properties) {
    if (at >= words.size()) return false;
    at += 1 + (property.count_size == 0 ? 0 : std::min<uint64_t>(CountAt(words[at]), words.size()));
  }
  return at <= words.size();
}

bool TakeBinaryElement(const PlyElement& element, bool is_big_endian, std::string_view& body) {
  for (const PlyProperty& property : element.properties) {
    if (property.count_size > body.size()) return false;
    uint64_t count = property.count_size == 0 ? 1 : 0;
    for (size_t i = 0; i < property.count_size; ++i)
      count =
          count << 8 | static_cast<uint8_t>(body[is_big_endian ? i : property.count_size - 1 - i]);
    body.remove_prefix(property.count_size);
    if (count > body.size() / property.size) return false;
    body.remove_prefix(count * property.size);
  }
  return true;
}

absl::Status CheckPly(std::string_view file) {
  if (AsciiLower(TakeLine(file).substr(0, 3)) != "ply") return NotOfFormat("PLY");
  std::vector<PlyElement> elements;
  std::string_view format;
  while (true) {
    if (file.empty()) return TruncatedError("the file ends before end_header");
    const std::vector<std::string_view> words = Words(TakeLine(file));
    if (!words.empty() && words[0] == "end_header") break;
    if (words.size() < 3) continue;
    if (words[0] == "format") format = words[1];
    if (words[0] == "element") elements.push_back({words[1], CountAt(words[2])});
    if (words[0] != "property" || elements.empty()) continue;
    elements.back().properties.push_back(
        words[1] == "list" && words.size() > 3
            ? PlyProperty{SizeOfPlyType(words[2]), SizeOfPlyType(words[3])}
            : PlyProperty{0, SizeOfPlyType(words[1])});
  }
  for (const PlyElement& element : elements) {
    for (uint64_t i = 0; i < element.count; ++i) {
      if (!element.properties.empty() &&
          (format == "ascii" ? TakeTextElement(element, file)
                             : TakeBinaryElement(element, format == "binary_big_endian", file)))
        continue;
      return TruncatedError(Cat("the file holds ", i, " of the ", element.count, " ",
                                Printable(element.name), " elements that it announces"));
    }
  }
  return absl::OkStatus();
}

absl::Status Check3ds(std::string_view file) {
  if (!file.starts_with("MM")) return NotOfFormat("3DS");
  if (file.size() < 6 || LoadAt<uint32_t>(file, 2) > file.size())
    return TruncatedError("the file ends inside its main chunk");
  return absl::OkStatus();
}

}  // namespace

absl::StatusOr<std::string_view> WholeFile(std::string_view file, std::string_view extension) {
  if (extension == ".stl") return WholeStl(file);
  if (extension == ".dae") RETURN_IF_ERROR(CheckCollada(file));
  if (extension == ".ply") RETURN_IF_ERROR(CheckPly(file));
  if (extension == ".3ds") RETURN_IF_ERROR(Check3ds(file));
  return file;
}

}  // namespace content::assimp
