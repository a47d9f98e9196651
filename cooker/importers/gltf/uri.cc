#include "cooker/importers/gltf/uri.h"

#include <charconv>
#include <cstdint>

#include "absl/strings/ascii.h"
#include "absl/strings/escaping.h"
#include "base/status.h"
#include "base/text.h"

namespace content::gltf {
namespace {

// In lower case, or "". A drive letter looks like a scheme of one letter.
std::string SchemeOf(std::string_view uri) {
  size_t size = 0;
  while (size < uri.size() && absl::ascii_isalnum(uri[size])) ++size;
  return uri.substr(size).starts_with(':') ? AsciiLower(uri.substr(0, size)) : "";
}

}  // namespace

std::string PercentDecode(std::string_view text) {
  std::string decoded;
  for (size_t at = 0; at < text.size(); ++at) {
    const char* digits = text.data() + at + 1;
    uint8_t byte = 0;
    if (text[at] == '%' && at + 2 < text.size() &&
        std::from_chars(digits, digits + 2, byte, 16).ptr == digits + 2) {
      decoded += static_cast<char>(byte);
      at += 2;
    } else {
      decoded += text[at];
    }
  }
  return decoded;
}

bool IsDataUri(std::string_view uri) { return SchemeOf(uri) == "data"; }

absl::StatusOr<std::string> DecodeDataUri(const Property& uri) {
  const std::string_view text = uri.String();
  if (const size_t comma = text.find(','); comma != std::string_view::npos) {
    const std::string_view data = text.substr(comma + 1);
    if (!AsciiLower(text.substr(0, comma)).ends_with(";base64")) return PercentDecode(data);
    std::string bytes;
    if (absl::Base64Unescape({data.data(), data.size()}, &bytes) ||
        absl::Base64Unescape(PercentDecode(data), &bytes))
      return bytes;
  }
  return uri.Error("invalid-uri", "is a data URI that is not valid base64; export the file again");
}

absl::StatusOr<std::string> DecodeFileUri(const Property& uri) {
  const std::string_view text = uri.String();
  const std::string scheme = SchemeOf(text);
  if ((scheme.size() > 1 && scheme != "file") || text.starts_with("//")) {
    return uri.Error("invalid-uri", Cat("is \"", Printable(TruncateUtf8(text, 200)),
                                        "\", and nothing is read from the network; put the file "
                                        "beside the model and name it by a relative path"));
  }
  std::string path = PercentDecode(text);
  if (path.empty() || path.find('\0') != std::string::npos) {
    return uri.Error("invalid-uri", "names no file; export the model again");
  }
  return path;
}

bool IsAbsolute(std::string_view path) {
  return path.starts_with('/') || path.starts_with('\\') || !SchemeOf(path).empty();
}

}  // namespace content::gltf
