// The tree of records in an FBX 7 file, binary or text, without its bulk. Safe on any input.

#ifndef CONTENT_COOKER_IMPORTERS_ASSIMP_FBX_RECORDS_H_
#define CONTENT_COOKER_IMPORTERS_ASSIMP_FBX_RECORDS_H_

#include <cstdint>
#include <string_view>
#include <vector>

#include <string>
#include "absl/status/statusor.h"

namespace content::assimp {

struct FbxValue {
  bool is_text = false;
  std::string_view text;  // Points into the file.
  double number = 0;
  int64_t id = 0;  // A whole number, exactly.
};

struct FbxRecord {
  std::string_view name;
  // Of arrays only matrices are kept, each as its sixteen numbers.
  std::vector<FbxValue> values;
  std::vector<FbxRecord> children;

  // These give an empty one for what is absent.
  const FbxRecord& Child(std::string_view wanted) const;
  const FbxValue& At(size_t index) const;
};

// Refuses other versions, a file that is cut off, and an array that claims more than it can hold.
absl::StatusOr<FbxRecord> ParseFbx(std::string_view file);

// The file with an id, a name and a class on its Objects record. When asked for unused materials,
// assimp takes that record for an object, and fails if it lacks them.
absl::StatusOr<std::string> WithObjectsLabelled(std::string_view file);

}  // namespace content::assimp

#endif  // CONTENT_COOKER_IMPORTERS_ASSIMP_FBX_RECORDS_H_
