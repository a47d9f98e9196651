// What a file has and the model cannot, as one diagnostic for each cause.

#ifndef CONTENT_COOKER_IMPORTERS_TO_GLTF_LEFT_OUT_H_
#define CONTENT_COOKER_IMPORTERS_TO_GLTF_LEFT_OUT_H_

#include <map>
#include <string>
#include <string_view>

#include "base/diagnostic.h"

namespace content {

class LeftOut {
 public:
  // `cause` follows the subject, as in "is a NURBS surface, which was left out; convert it". `kind`
  // is such as "node".
  void Add(std::string_view kind, std::string_view name, const std::string& cause);
  void Report(Diagnostics& diagnostics) const;

 private:
  struct Subjects {
    std::string first;
    bool has_others = false;
  };
  std::map<std::string, Subjects> causes_;
};

}  // namespace content

#endif  // CONTENT_COOKER_IMPORTERS_TO_GLTF_LEFT_OUT_H_
