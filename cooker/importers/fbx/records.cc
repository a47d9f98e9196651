#include "cooker/importers/fbx/records.h"

#include <libdeflate.h>

#include <algorithm>
#include <bit>
#include <charconv>
#include <cmath>
#include <cstring>
#include <memory>

#include "base/diagnostic.h"
#include "base/status.h"
#include "base/text.h"
#include "cooker/importers/source_check.h"

namespace content::fbx {
namespace {

constexpr std::string_view kBinaryMagic = "Kaydara FBX Binary";
constexpr size_t kByteOrderOffset = 22;
constexpr size_t kHeaderSize = 27;
constexpr int kMaxDepth = 64;

absl::Status CutOff() { return TruncatedError("the FBX file ends inside a record"); }

absl::Status CheckVersion(int64_t version) {
  if (version >= 7000) return absl::OkStatus();
  return ContentError("unsupported-version",
                      Cat("the file is FBX ", version,
                          ", and only FBX 7 can be read; export it as FBX 2011 or later"));
}

absl::Status ClaimsTooMuch(const Record& record) {
  return Damaged(Cat("the array ", Printable(record.name), " claims more values than it holds"));
}

template <class T>
T Load(const char* bytes, bool is_big_endian) {
  std::array<char, sizeof(T)> copy;
  std::memcpy(copy.data(), bytes, sizeof(T));
  if (is_big_endian) std::reverse(copy.begin(), copy.end());
  return std::bit_cast<T>(copy);
}

int64_t Whole(double number) { return std::abs(number) < 9e18 ? static_cast<int64_t>(number) : 0; }

Value NumberValue(auto number) {
  Value value{.kind = Value::Kind::kNumber, .number = static_cast<double>(number)};
  value.whole =
      std::is_integral_v<decltype(number)> ? static_cast<int64_t>(number) : Whole(value.number);
  return value;
}

size_t SizeOfElement(char type) {
  if (type == 'b' || type == 'c') return 1;
  if (type == 'f' || type == 'i') return 4;
  return type == 'd' || type == 'l' ? 8 : 0;
}

class BinaryReader {
 public:
  explicit BinaryReader(std::string_view file)
      : file_(file), is_big_endian_(file[kByteOrderOffset] != 0), version_(Read<uint32_t>()) {}

  uint32_t version() const { return version_; }

  // Reads up to `end`, or through the empty record that closes a list.
  absl::Status ReadList(size_t end, int depth, Record& parent) {
    if (depth > kMaxDepth) return Damaged("its records are nested too deeply");
    while (at_ < end) {
      const uint64_t record_end = Size();
      const uint64_t count = Size();
      Size();
      const std::string_view name = Take(Read<uint8_t>());
      if (ran_out_ || record_end > file_.size()) return CutOff();
      if (record_end == 0) return absl::OkStatus();
      Record& record = parent.children.emplace_back(Record{name});
      record.values.reserve(std::min<uint64_t>(count, 8));
      for (uint64_t i = 0; i < count && at_ < record_end && !ran_out_; ++i) {
        ASSIGN_OR_RETURN(record.values.emplace_back(), ReadValue(record));
      }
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
    return ran_out_ ? T{} : Load<T>(bytes.data(), is_big_endian_);
  }

  uint64_t Size() { return version_ >= 7500 ? Read<uint64_t>() : Read<uint32_t>(); }

  absl::StatusOr<Value> ReadValue(const Record& record) {
    const char type = Read<char>();
    if (type == 'B' || type == 'C' || type == 'Z') return NumberValue(Read<uint8_t>());
    if (type == 'Y') return NumberValue(Read<int16_t>());
    if (type == 'I') return NumberValue(Read<int32_t>());
    if (type == 'L') return NumberValue(Read<int64_t>());
    if (type == 'F') return NumberValue(Read<float>());
    if (type == 'D') return NumberValue(Read<double>());
    if (type == 'R' || type == 'S')
      return Value{.kind = Value::Kind::kText, .text = Take(Read<uint32_t>())};
    if (SizeOfElement(type) == 0)
      return Damaged(Cat("the record ", Printable(record.name), " has a value of no known type"));

    constexpr uint64_t kBestDeflateRatio = 1032;
    const uint32_t count = Read<uint32_t>();
    Value array{Value::Kind::kArray, type, Read<uint32_t>() != 0, is_big_endian_};
    array.text = Take(Read<uint32_t>());
    array.whole = count;
    if (count * SizeOfElement(type) >
        array.text.size() * (array.is_deflated ? kBestDeflateRatio : 1))
      return ClaimsTooMuch(record);
    return array;
  }

  std::string_view file_;
  size_t at_ = kByteOrderOffset + 1;
  bool ran_out_ = false;
  const bool is_big_endian_;
  const uint32_t version_;
};

Value ValueOfToken(std::string_view token) {
  if (token.starts_with('"'))
    return {.kind = Value::Kind::kText, .text = token.substr(1, token.size() - 2)};
  const char* const end = token.data() + token.size();
  const char* const start = token.data() + (token.starts_with('+') ? 1 : 0);
  int64_t whole = 0;
  if (const auto read = std::from_chars(start, end, whole);
      read.ptr == end && read.ec == std::errc() && (whole != 0 || *start != '-'))
    return NumberValue(whole);
  double number = 0;
  const char* stop = std::from_chars(start, end, number).ptr;
  if (stop == start) return NumberValue(token.size() == 1 ? token[0] : 0);
  // Microsoft's library prints NaN as 1.#QNAN.
  return NumberValue(stop != end && *stop == '#' ? NAN : number);
}

class TextReader {
 public:
  explicit TextReader(std::string_view text) : rest_(text) {}

  // Reads through the closing brace, or at the top to the end of the file.
  absl::Status ReadList(int depth, Record& parent) {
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
        RETURN_IF_ERROR(SkipArray(ValueOfToken(token.substr(1)).whole, parent.children.back()));
      } else {
        parent.children.back().values.push_back(ValueOfToken(token));
      }
    }
    return depth == 0 ? absl::OkStatus() : CutOff();
  }

  // Empty at the end.
  std::string_view Next() {
    const auto is_gap = [](char c) { return static_cast<unsigned char>(c) <= ' ' || c == ','; };
    while (true) {
      Take(std::find_if_not(rest_.begin(), rest_.end(), is_gap) - rest_.begin());
      if (!rest_.starts_with(';')) break;
      Take(rest_.find_first_of("\r\n"));
    }
    if (rest_.starts_with('{') || rest_.starts_with('}')) return Take(1);
    if (rest_.starts_with('"')) return Take(std::min(rest_.find('"', 1), rest_.size()) + 1);
    const auto end = std::find_if(rest_.begin(), rest_.end(), [&](char c) {
      return is_gap(c) || c == '{' || c == '}' || c == ':';
    });
    return Take(end - rest_.begin() + (end != rest_.end() && *end == ':' ? 1 : 0));
  }

 private:
  std::string_view Take(size_t size) {
    const std::string_view taken = rest_.substr(0, size);
    rest_.remove_prefix(taken.size());
    return taken;
  }

  absl::Status SkipArray(int64_t count, Record& record) {
    const size_t end = rest_.find('}');
    if (end == std::string_view::npos) return CutOff();
    if (static_cast<uint64_t>(count) > end) return ClaimsTooMuch(record);
    const std::string_view body = Take(end + 1).substr(0, end);
    record.values.push_back({.kind = Value::Kind::kArray,
                             .text = body.substr(std::min(body.find(':'), end - 1) + 1),
                             .whole = count});
    return absl::OkStatus();
  }

  std::string_view rest_;
};

template <class T>
T As(const Value& value) {
  return std::is_integral_v<T> ? static_cast<T>(value.whole) : static_cast<T>(value.number);
}

absl::StatusOr<std::string> Inflate(const Record& record, size_t size) {
  const std::unique_ptr<libdeflate_decompressor, void (*)(libdeflate_decompressor*)> inflater(
      libdeflate_alloc_decompressor(), libdeflate_free_decompressor);
  if (inflater == nullptr) return absl::ResourceExhaustedError("out of memory");
  const std::string_view stored = record.At(0).text;
  std::string bytes(size, '\0');
  if (libdeflate_zlib_decompress(inflater.get(), stored.data(), stored.size(), bytes.data(), size,
                                 nullptr) != LIBDEFLATE_SUCCESS)
    return Damaged(Cat("the array ", Printable(record.name), " cannot be inflated"));
  return bytes;
}

template <class Stored, class T>
void Convert(const char* bytes, bool is_big_endian, std::vector<T>& numbers) {
  for (size_t i = 0; i < numbers.size(); ++i)
    numbers[i] = As<T>(NumberValue(Load<Stored>(bytes + i * sizeof(Stored), is_big_endian)));
}

}  // namespace

const Record& Record::Child(std::string_view wanted) const {
  static const auto* const none = new Record;
  const auto found = std::find_if(children.begin(), children.end(),
                                  [&](const Record& child) { return child.name == wanted; });
  return found == children.end() ? *none : *found;
}

const Value& Record::At(size_t index) const {
  static constexpr Value kNone;
  return index < values.size() ? values[index] : kNone;
}

absl::Status Damaged(std::string_view cause) {
  return ContentError("invalid-model",
                      Cat("the FBX file is damaged: ", cause, "; export it again"));
}

absl::StatusOr<File> Parse(std::string_view bytes) {
  File file;
  if (bytes.starts_with(kBinaryMagic.substr(0, bytes.size()))) {
    if (bytes.size() < kHeaderSize) return CutOff();
    BinaryReader reader(bytes);
    file.version = reader.version();
    RETURN_IF_ERROR(CheckVersion(file.version));
    RETURN_IF_ERROR(reader.ReadList(bytes.size(), 0, file.root));
    return file;
  }
  file.is_text = true;
  const absl::Status status = TextReader(bytes).ReadList(0, file.root);
  const Value& version = file.root.Child("FBXHeaderExtension").Child("FBXVersion").At(0);
  file.version = version.whole;
  // A file that was cut off inside that number has not said its version.
  if (file.version >= 1000 || (status.ok() && version.kind != Value::Kind::kAbsent))
    RETURN_IF_ERROR(CheckVersion(file.version));
  RETURN_IF_ERROR(status);
  if (file.root.Child("Connections").name.empty() ||
      bytes.substr(0, bytes.find_last_not_of(" \t\r\n") + 1).ends_with("Connections:"))
    return TruncatedError("the FBX file ends before its Connections");
  return file;
}

template <class T>
absl::StatusOr<std::vector<T>> ReadArray(const Record& record, Allowance& allowance) {
  const Value& array = record.At(0);
  const bool is_array = array.kind == Value::Kind::kArray;
  const size_t count = is_array ? array.whole : record.values.size();
  RETURN_IF_ERROR(allowance.Take(count * sizeof(T)));
  std::vector<T> numbers(count);
  if (!is_array) {
    std::transform(record.values.begin(), record.values.end(), numbers.begin(), As<T>);
  } else if (array.element == 0) {
    TextReader reader(array.text);
    for (T& number : numbers) {
      const std::string_view token = reader.Next();
      if (token.empty()) return ClaimsTooMuch(record);
      number = As<T>(ValueOfToken(token));
    }
  } else {
    std::string inflated;
    if (array.is_deflated && count > 0) {
      ASSIGN_OR_RETURN(inflated, Inflate(record, count * SizeOfElement(array.element)));
    }
    const char* bytes = array.is_deflated ? inflated.data() : array.text.data();
    if (SizeOfElement(array.element) == 1) Convert<uint8_t>(bytes, false, numbers);
    if (array.element == 'i') Convert<int32_t>(bytes, array.is_big_endian, numbers);
    if (array.element == 'l') Convert<int64_t>(bytes, array.is_big_endian, numbers);
    if (array.element == 'f') Convert<float>(bytes, array.is_big_endian, numbers);
    if (array.element == 'd') Convert<double>(bytes, array.is_big_endian, numbers);
  }
  return numbers;
}

template absl::StatusOr<std::vector<double>> ReadArray(const Record&, Allowance&);
template absl::StatusOr<std::vector<int64_t>> ReadArray(const Record&, Allowance&);

}  // namespace content::fbx
