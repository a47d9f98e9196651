#ifndef CONTENT_BASE_VERSION_H_
#define CONTENT_BASE_VERSION_H_

namespace content {

inline constexpr char kVersion[] = "0.2.0";

}  // namespace content

#endif  // CONTENT_BASE_VERSION_H_
