#include "cooker/importers/assimp/fbx_records.h"

#include <libdeflate.h>

#include <algorithm>
#include <array>
#include <charconv>
#include <cstring>
#include <memory>

#include "base/archive.h"
#include "base/diagnostic.h"
#include "base/status.h"
#include "base/text.h"
#include "cooker/importers/source_check.h"

namespace content::assimp {
namespace {

constexpr std::string_view kBinaryMagic = "Kaydara FBX Binary";
constexpr size_t kVersionOffset = 23;
constexpr int kMaxDepth = 64;
constexpr size_t kMatrixSize = 16;

absl::Status Damaged(std::string_view cause) {
  return ContentError("invalid-model",
                      Cat("the FBX file is damaged: ", cause, "; export it again"));
}

absl::Status CutOff() { return TruncatedError("the FBX file ends inside a record"); }

absl::Status CheckVersion(int64_t version) {
  if (version >= 7000) return absl::OkStatus();
  return ContentError("unsupported-version",
                      Cat("the file is FBX ", version,
                          ", and only FBX 7 can be read; export it as FBX 2011 or later"));
}

class BinaryReader {
 public:
  BinaryReader(std::string_view file, uint32_t version) : file_(file), is_wide_(version >= 7500) {}

  // Reads up to `end`, or through the empty record that closes a list.
  absl::Status ReadList(size_t end, int depth, FbxRecord& parent) {
    if (depth > kMaxDepth) return Damaged("its records are nested too deeply");
    while (at_ < end) {
      const uint64_t record_end = Size();
      const uint64_t count = Size();
      Size();
      const std::string_view name = Take(Read<uint8_t>());
      if (ran_out_ || record_end > file_.size()) return CutOff();
      if (record_end == 0) return absl::OkStatus();
      FbxRecord& record = parent.children.emplace_back(FbxRecord{name});
      for (uint64_t i = 0; i < count && at_ < record_end && !ran_out_; ++i)
        RETURN_IF_ERROR(ReadValue(record));
      if (ran_out_ || at_ > record_end || record_end > end)
        return Damaged(Cat("the record ", Printable(name), " has the wrong length"));
      RETURN_IF_ERROR(ReadList(record_end, depth + 1, record));
      at_ = record_end;
    }
    return depth == 0 ? CutOff() : absl::OkStatus();
  }

 private:
  std::string_view Take(size_t size) {
    ran_out_ |= size > file_.size() - at_;
    if (ran_out_) return {};
    at_ += size;
    return file_.substr(at_ - size, size);
  }

  template <class T>
  T Read() {
    const std::string_view bytes = Take(sizeof(T));
    return ran_out_ ? T{} : LoadAt<T>(bytes, 0);
  }

  uint64_t Size() { return is_wide_ ? Read<uint64_t>() : Read<uint32_t>(); }

  absl::Status ReadValue(FbxRecord& record) {
    const auto whole = [&](int64_t value) {
      record.values.push_back({.number = static_cast<double>(value), .id = value});
    };
    switch (Read<char>()) {
      case 'B':
      case 'C':
      case 'Z':
        whole(Read<uint8_t>());
        break;
      case 'Y':
        whole(Read<int16_t>());
        break;
      case 'I':
        whole(Read<int32_t>());
        break;
      case 'L':
        whole(Read<int64_t>());
        break;
      case 'F':
        record.values.push_back({.number = Read<float>()});
        break;
      case 'D':
        record.values.push_back({.number = Read<double>()});
        break;
      case 'R':
      case 'S':
        record.values.push_back({true, Take(Read<uint32_t>())});
        break;
      case 'b':
      case 'c':
        return ReadArray(1, record);
      case 'f':
      case 'i':
        return ReadArray(4, record);
      case 'd':
      case 'l':
        return ReadArray(8, record);
      default:
        return Damaged(Cat("the record ", Printable(record.name), " has a value of no known type"));
    }
    return absl::OkStatus();
  }

  absl::Status ReadArray(uint64_t element_size, FbxRecord& record) {
    constexpr uint64_t kBestDeflateRatio = 1032;
    const uint64_t count = Read<uint32_t>();
    const bool is_deflated = Read<uint32_t>() != 0;
    const std::string_view stored = Take(Read<uint32_t>());
    if (count * element_size > stored.size() * (is_deflated ? kBestDeflateRatio : 1))
      return Damaged(Cat("the array ", Printable(record.name), " claims ", count,
                         " values, more than it can hold"));
    if (record.name != "Transform" || count != kMatrixSize || element_size != sizeof(double))
      return absl::OkStatus();
    std::array<double, kMatrixSize> matrix{};
    if (is_deflated) {
      const std::unique_ptr<libdeflate_decompressor, void (*)(libdeflate_decompressor*)> inflater(
          libdeflate_alloc_decompressor(), libdeflate_free_decompressor);
      if (inflater == nullptr) return absl::ResourceExhaustedError("out of memory");
      if (libdeflate_zlib_decompress(inflater.get(), stored.data(), stored.size(), matrix.data(),
                                     sizeof matrix, nullptr) != LIBDEFLATE_SUCCESS)
        return Damaged("a matrix cannot be inflated");
    } else {
      std::memcpy(matrix.data(), stored.data(), sizeof matrix);
    }
    for (const double number : matrix) record.values.push_back({.number = number});
    return absl::OkStatus();
  }

  std::string_view file_;
  bool is_wide_;
  size_t at_ = kVersionOffset + sizeof(uint32_t);
  bool ran_out_ = false;
};

class TextReader {
 public:
  explicit TextReader(std::string_view text) : rest_(text) {}

  // Reads through the closing brace, or at the top to the end of the file.
  absl::Status ReadList(int depth, FbxRecord& parent) {
    if (depth > kMaxDepth) return Damaged("its records are nested too deeply");
    for (std::string_view token = Next(); !token.empty(); token = Next()) {
      if (token == "}") return depth == 0 ? Damaged("a brace closes nothing") : absl::OkStatus();
      if (token[0] != '"' && token.back() == ':') {
        parent.children.push_back({token.substr(0, token.size() - 1)});
      } else if (parent.children.empty()) {
        return depth == 0 ? ContentError("invalid-model",
                                         "the file is not FBX; export it again, or give it the "
                                         "extension of its format")
                          : Damaged("a value belongs to no record");
      } else if (token == "{") {
        RETURN_IF_ERROR(ReadList(depth + 1, parent.children.back()));
      } else if (token[0] == '*') {
        RETURN_IF_ERROR(ReadArray(ValueOf(token.substr(1)).number, parent.children.back()));
      } else {
        parent.children.back().values.push_back(ValueOf(token));
      }
    }
    return depth == 0 ? absl::OkStatus() : CutOff();
  }

 private:
  static FbxValue ValueOf(std::string_view token) {
    if (token.starts_with('"')) return {true, token.substr(1, token.size() - 2)};
    FbxValue value;
    std::from_chars(token.data(), token.data() + token.size(), value.number);
    std::from_chars(token.data(), token.data() + token.size(), value.id);
    return value;
  }

  std::string_view Take(size_t size) {
    const std::string_view taken = rest_.substr(0, size);
    rest_.remove_prefix(taken.size());
    return taken;
  }

  // Empty at the end.
  std::string_view Next() {
    while (true) {
      Take(rest_.find_first_not_of(" \t\r\n,"));
      if (!rest_.starts_with(';')) break;
      Take(rest_.find('\n'));
    }
    if (rest_.starts_with('{') || rest_.starts_with('}')) return Take(1);
    const size_t end =
        rest_.starts_with('"') ? rest_.find('"', 1) : rest_.find_first_of(" \t\r\n,{}:");
    const bool takes_end =
        end != std::string_view::npos && (rest_[end] == '"' || rest_[end] == ':');
    return Take(takes_end ? end + 1 : end);
  }

  absl::Status ReadArray(double count, FbxRecord& record) {
    const size_t end = rest_.find('}');
    if (end == std::string_view::npos) return CutOff();
    if (count > static_cast<double>(end))
      return Damaged(
          Cat("the array ", Printable(record.name), " claims more values than it holds"));
    TextReader array(Take(end));
    Take(1);
    if (record.name != "Transform" || count != kMatrixSize || array.Next() != "{" ||
        array.Next() != "a:")
      return absl::OkStatus();
    for (size_t i = 0; i < kMatrixSize; ++i) record.values.push_back(ValueOf(array.Next()));
    return absl::OkStatus();
  }

  std::string_view rest_;
};

}  // namespace

const FbxRecord& FbxRecord::Child(std::string_view wanted) const {
  static const auto* const none = new FbxRecord;
  const auto found = std::find_if(children.begin(), children.end(),
                                  [&](const FbxRecord& child) { return child.name == wanted; });
  return found == children.end() ? *none : *found;
}

const FbxValue& FbxRecord::At(size_t index) const {
  static constexpr FbxValue kNone;
  return index < values.size() ? values[index] : kNone;
}

absl::StatusOr<FbxRecord> ParseFbx(std::string_view file) {
  FbxRecord root;
  if (file.starts_with(kBinaryMagic.substr(0, file.size()))) {
    if (file.size() < kVersionOffset + sizeof(uint32_t)) return CutOff();
    const auto version = LoadAt<uint32_t>(file, kVersionOffset);
    RETURN_IF_ERROR(CheckVersion(version));
    RETURN_IF_ERROR(BinaryReader(file, version).ReadList(file.size(), 0, root));
    return root;
  }
  const absl::Status status = TextReader(file).ReadList(0, root);
  const FbxRecord& version = root.Child("FBXHeaderExtension").Child("FBXVersion");
  if (!version.values.empty()) RETURN_IF_ERROR(CheckVersion(version.At(0).id));
  RETURN_IF_ERROR(status);
  if (root.Child("Connections").name.empty())
    return TruncatedError("the FBX file ends before its Connections");
  return root;
}

absl::StatusOr<std::string> WithObjectsLabelled(std::string_view file) {
  ASSIGN_OR_RETURN(const FbxRecord root, ParseFbx(file));
  const FbxRecord& objects = root.Child("Objects");
  std::string copy(file);
  if (objects.name.empty() || !objects.values.empty()) return copy;
  const size_t at = objects.name.data() + objects.name.size() - file.data();
  if (!file.starts_with(kBinaryMagic)) return copy.insert(at + 1, R"( 0, "-", "-")");

  const std::string text = Cat("S", Serialize(uint32_t{1}), "-");
  const std::string label = Cat("L", Serialize(int64_t{0}), text, text);
  // A record's name follows its end, the count and the size of its values, and the name's size.
  const size_t width = LoadAt<uint32_t>(file, kVersionOffset) >= 7500 ? 8 : 4;
  const auto add = [&](const FbxRecord& record, size_t field, uint32_t amount) {
    const size_t offset = record.name.data() - file.data() - 1 - (3 - field) * width;
    copy.replace(offset, 4, Serialize(LoadAt<uint32_t>(file, offset) + amount));
  };
  add(objects, 1, 3);
  add(objects, 2, label.size());
  for (std::vector<const FbxRecord*> left = {&root}; !left.empty();) {
    const FbxRecord* parent = left.back();
    left.pop_back();
    for (const FbxRecord& record : parent->children) {
      if (record.name.data() >= objects.name.data()) add(record, 0, label.size());
      left.push_back(&record);
    }
  }
  return copy.insert(at, label);
}

}  // namespace content::assimp
