// Macros for passing failures up. Include this from source files only.

#ifndef CONTENT_BASE_STATUS_H_
#define CONTENT_BASE_STATUS_H_

#include <cstdio>
#include <cstdlib>
#include <utility>

#include "absl/status/status.h"
#include "absl/status/statusor.h"
#include "absl/strings/str_cat.h"

#define RETURN_IF_ERROR(expression)                                         \
  do {                                                                      \
    if (absl::Status failure = (expression); !failure.ok()) return failure; \
  } while (false)

#define CONTENT_JOIN_EXPANDED(a, b) a##b
#define CONTENT_JOIN(a, b) CONTENT_JOIN_EXPANDED(a, b)

// NOLINTBEGIN(bugprone-macro-parentheses): the target may be a declaration.
#define ASSIGN_OR_RETURN(target, ...)                                                         \
  auto CONTENT_JOIN(result_, __LINE__) = (__VA_ARGS__);                                       \
  if (!CONTENT_JOIN(result_, __LINE__).ok()) return CONTENT_JOIN(result_, __LINE__).status(); \
  target = *std::move(CONTENT_JOIN(result_, __LINE__))
// NOLINTEND(bugprone-macro-parentheses)

// For our own mistakes, never for bad input. Stays on in optimised builds.
#define CHECK(condition)                                                                 \
  do {                                                                                   \
    if (!(condition)) {                                                                  \
      std::fprintf(stderr, "%s:%d: check failed: %s\n", __FILE__, __LINE__, #condition); \
      std::abort();                                                                      \
    }                                                                                    \
  } while (false)

#endif  // CONTENT_BASE_STATUS_H_
