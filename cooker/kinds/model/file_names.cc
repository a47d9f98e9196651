#include "cooker/kinds/model/file_names.h"

#include "absl/strings/str_replace.h"
#include "base/json.h"
#include "base/path.h"
#include "base/text.h"
#include "cooker/importers/gltf/uri.h"
#include "cooker/importers/obj/libraries.h"
#include "cooker/importers/obj/statements.h"

namespace content {
namespace {

std::optional<std::string> RenameUri(const std::string& uri, const Renaming& renaming) {
  const std::optional<std::string> path =
      gltf::IsDataUri(uri) ? std::nullopt : renaming(gltf::PercentDecode(uri));
  if (!path) return std::nullopt;
  return absl::StrReplaceAll(*path, {{"%", "%25"},
                                     {" ", "%20"},
                                     {"#", "%23"},
                                     {"?", "%3F"},
                                     {"&", "%26"},
                                     {"<", "%3C"},
                                     {":", "%3A"}});
}

std::optional<std::string> RenameInGltf(std::string_view bytes, const Renaming& renaming) {
  const auto find = [](JsonValue root) {
    std::vector<JsonValue> uris;
    for (const JsonValue list : {root.Find("buffers"), root.Find("images")}) {
      for (const JsonValue item : list) uris.push_back(item.Find("uri"));
    }
    return uris;
  };
  return RenameInJson(bytes, find,
                      [&](const std::string& uri) { return RenameUri(uri, renaming); });
}

std::string RenameInCollada(std::string text, const Renaming& renaming) {
  for (const std::string_view tag : {"<init_from>", "<ref>"}) {
    for (size_t at = text.find(tag); at != std::string::npos; at = text.find(tag, at)) {
      at += tag.size();
      const std::string uri = text.substr(at, text.find('<', at) - at);
      if (const auto now = RenameUri(std::string(obj::Unquoted(uri)), renaming))
        text.replace(at, uri.size(), *now);
    }
  }
  return text;
}

// Each option has one word, and perhaps more numbers.
std::string_view MapPath(obj::Words words) {
  while (words.Rest().starts_with('-')) {
    words.Next();
    words.Next();
    while (words.Number()) continue;
  }
  return words.Rest();
}

std::string RenameInObj(std::string_view text, const Renaming& renaming) {
  std::string rewritten;
  size_t copied = 0;
  for (const std::string_view line : Split(text, '\n')) {
    obj::Words words(line.substr(0, line.find('\r')));
    const std::string keyword = AsciiLower(words.Next());
    const bool is_map = keyword.starts_with("map_") || keyword == "bump" || keyword == "norm" ||
                        keyword == "disp" || keyword == "refl";
    if (!is_map && keyword != "mtllib") continue;
    const std::string_view written = is_map ? MapPath(words) : words.Rest();
    const std::vector<std::string> before =
        is_map ? std::vector{std::string(obj::Unquoted(written))} : obj::NamesOnLine(written);
    std::vector<std::string> names = before;
    for (std::string& name : names) name = renaming(name).value_or(name);
    if (written.empty() || names == before) continue;
    const size_t at = written.data() - text.data();
    rewritten += Cat(text.substr(copied, at - copied), Join(names, " "));
    copied = at + written.size();
  }
  return Cat(rewritten, text.substr(copied));
}

}  // namespace

std::optional<std::string> RenameModelFiles(std::string_view path, std::string_view bytes,
                                            const Renaming& renaming) {
  const std::string extension = AsciiLower(Extension(path));
  if (extension == ".gltf") return bytes.empty() ? "" : RenameInGltf(bytes, renaming);
  if (extension == ".dae")
    return EncodeTextLike(RenameInCollada(DecodeText(bytes), renaming), bytes);
  if (extension != ".obj" && extension != ".mtl") return std::nullopt;
  return EncodeTextLike(RenameInObj(DecodeText(bytes), renaming), bytes);
}

}  // namespace content
