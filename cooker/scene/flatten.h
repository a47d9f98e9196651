// From a scene's or a prototype's text to its nodes, with every instance expanded.

#ifndef CONTENT_COOKER_SCENE_FLATTEN_H_
#define CONTENT_COOKER_SCENE_FLATTEN_H_

#include <cstddef>
#include <string>
#include <utility>

#include "base/diagnostic.h"
#include "cooker/scene/document.h"
#include "cooker/scene/lookup.h"
#include "format/scene.h"

namespace content {

inline constexpr size_t kMaxNesting = 64;

template <class T>
struct Cooked {
  T value;
  bool failed = false;      // Then the value is only as much as could be made out.
  Diagnostics diagnostics;  // Without a source.
};

// Sizes are counted before anything is expanded, so what is past a limit costs little.
Cooked<Scene> Flatten(const AuthoredFile& file, DocumentKind kind, Lookup& lookup);

// The message for files that lead back to `again`, which is among those being read.
std::string DescribeCycle(const std::vector<std::string>& being_read, const std::string& again);

}  // namespace content

#endif  // CONTENT_COOKER_SCENE_FLATTEN_H_
