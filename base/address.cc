#include "base/address.h"

#include <algorithm>
#include <charconv>

#include "base/text.h"

namespace content {

std::optional<HostAndPort> HostAndPort::Parse(std::string_view text) {
  const size_t colon = text.rfind(':');
  if (colon == std::string_view::npos) return std::nullopt;
  std::string_view host = text.substr(0, colon);
  const bool bracketed = host.starts_with('[') && host.ends_with(']');
  if (bracketed) host = host.substr(1, host.size() - 2);
  HostAndPort address{std::string(host)};
  const char* end = text.data() + text.size();
  const auto parsed = std::from_chars(text.data() + colon + 1, end, address.port);
  if (parsed.ec != std::errc() || parsed.ptr != end || host.empty() ||
      host.find_first_of(bracketed ? "/ " : "/ :") != std::string_view::npos)
    return std::nullopt;
  return address;
}

bool HostAndPort::is_loopback() const {
  const auto is_byte = [](std::string_view digits) {
    uint8_t value = 0;
    std::from_chars(digits.data(), digits.data() + digits.size(), value);
    return digits == Cat(int{value});
  };
  const std::vector<std::string_view> bytes = Split(host, '.');
  return AsciiLower(host) == "localhost" || host == "::1" ||
         (bytes.size() == 4 && bytes[0] == "127" &&
          std::all_of(bytes.begin(), bytes.end(), is_byte));
}

std::string HostAndPort::ToString() const {
  return host.find(':') == std::string::npos ? Cat(host, ":", port) : Cat("[", host, "]:", port);
}

}  // namespace content
