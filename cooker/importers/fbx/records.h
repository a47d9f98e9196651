// The tree of records in an FBX 7 file, binary or text. Safe on any input.

#ifndef CONTENT_COOKER_IMPORTERS_FBX_RECORDS_H_
#define CONTENT_COOKER_IMPORTERS_FBX_RECORDS_H_

#include <cstdint>
#include <string_view>
#include <vector>

#include "absl/status/statusor.h"
#include "cooker/importers/to_gltf/allowance.h"

namespace content::fbx {

struct Value {
  enum class Kind : uint8_t { kAbsent, kNumber, kText, kArray };

  Kind kind = Kind::kAbsent;
  char element = 0;  // Of a binary array: its type's letter.
  bool is_deflated = false;
  bool is_big_endian = false;
  std::string_view text;  // Or an array as it is stored. It points into the file.
  double number = 0;
  int64_t whole = 0;  // A number exactly, a letter's code, or an array's length.
};

struct Record {
  std::string_view name;
  std::vector<Value> values;
  std::vector<Record> children;

  // These give an empty one for what is absent.
  const Record& Child(std::string_view wanted) const;
  const Value& At(size_t index) const;
  std::string_view TextOf(std::string_view child) const { return Child(child).At(0).text; }
};

struct File {
  Record root;
  int64_t version = 0;
  bool is_text = false;
};

// Refuses other versions, a file that is cut off, and an array that claims more than it can hold.
absl::StatusOr<File> Parse(std::string_view bytes);

// A record's array, or else its plain values. T is double or int64_t.
template <class T>
absl::StatusOr<std::vector<T>> ReadArray(const Record& record, Allowance& allowance);

absl::Status Damaged(std::string_view cause);

}  // namespace content::fbx

#endif  // CONTENT_COOKER_IMPORTERS_FBX_RECORDS_H_
