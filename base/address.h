#ifndef CONTENT_BASE_ADDRESS_H_
#define CONTENT_BASE_ADDRESS_H_

#include <cstdint>
#include <optional>
#include <string>
#include <string_view>

namespace content {

struct HostAndPort {
  std::string host;  // An IPv6 address is without its brackets.
  uint16_t port = 0;

  // From "host:port" or "[address]:port".
  static std::optional<HostAndPort> Parse(std::string_view text);

  bool is_loopback() const;
  std::string ToString() const;
};

}  // namespace content

#endif  // CONTENT_BASE_ADDRESS_H_
