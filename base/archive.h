// Little-endian, unpadded encoding of plain data. A struct takes part by listing its members:
//
//   void Fields(auto& f) { f(name, size); }
//
// Strings, vectors and maps start with a u32 count, and an optional with a presence byte.

#ifndef CONTENT_BASE_ARCHIVE_H_
#define CONTENT_BASE_ARCHIVE_H_

#include <array>
#include <bit>
#include <cstdint>
#include <cstring>
#include <map>
#include <optional>
#include <span>
#include <string>
#include <string_view>
#include <type_traits>
#include <utility>
#include <vector>

namespace content {

static_assert(std::endian::native == std::endian::little);

template <class T>
concept Scalar = std::is_arithmetic_v<T> || std::is_enum_v<T>;

constexpr uint64_t AlignUp(uint64_t value, uint64_t alignment) {
  return (value + alignment - 1) / alignment * alignment;
}

// Whether [offset, offset + size) lies within `total` bytes. Cannot overflow.
constexpr bool Fits(uint64_t offset, uint64_t size, uint64_t total) {
  return offset <= total && size <= total - offset;
}

template <class T>
std::string_view AsBytes(const std::vector<T>& values) {
  return {reinterpret_cast<const char*>(values.data()), values.size() * sizeof(T)};
}

// Reads a possibly unaligned value. The caller has checked the range.
template <class T>
T LoadAt(std::string_view bytes, size_t offset) {
  T value;
  std::memcpy(&value, bytes.data() + offset, sizeof(T));
  return value;
}

// Reserved bytes: written as zeros, skipped on reading.
template <size_t N>
struct Reserved {
  std::array<uint8_t, N> bytes{};
  void Fields(auto& f) {
    std::array<uint8_t, N> zeros{};
    f(zeros);
  }
};

class ByteWriter {
 public:
  void operator()(const auto&... values) { (Write(values), ...); }

  void Raw(std::string_view bytes) { out_.append(bytes); }
  void PadTo(size_t size) {
    if (out_.size() < size) out_.resize(size);
  }
  size_t size() const { return out_.size(); }
  std::string Take() { return std::move(out_); }

 private:
  template <class T>
  void Write(const T& value) {
    if constexpr (Scalar<T>) {
      out_.append(reinterpret_cast<const char*>(&value), sizeof(T));
    } else {
      const_cast<T&>(value).Fields(*this);
    }
  }
  void Write(const std::string& text) {
    Write(static_cast<uint32_t>(text.size()));
    Raw(text);
  }
  template <class T, size_t N>
  void Write(const std::array<T, N>& values) {
    for (const T& value : values) Write(value);
  }
  template <class T>
  void Write(const std::vector<T>& values) {
    Write(static_cast<uint32_t>(values.size()));
    for (const T& value : values) Write(value);
  }
  template <class K, class V>
  void Write(const std::map<K, V>& values) {
    Write(static_cast<uint32_t>(values.size()));
    for (const auto& [key, value] : values) (*this)(key, value);
  }
  template <class T>
  void Write(const std::optional<T>& value) {
    Write(value.has_value());
    if (value) Write(*value);
  }

  std::string out_;
};

// Safe on any input. After a read past the end, ok() is false and every value read is zero.
// Memory grows only as elements are really read, so a huge count allocates nothing huge.
class ByteReader {
 public:
  explicit ByteReader(std::string_view bytes) : bytes_(bytes) {}

  void operator()(auto&... values) { (Read(values), ...); }

  std::string_view Raw(size_t size) {
    if (size > remaining()) ok_ = false;
    if (!ok_) return {};
    position_ += size;
    return bytes_.substr(position_ - size, size);
  }
  bool ok() const { return ok_; }
  size_t position() const { return position_; }
  size_t remaining() const { return bytes_.size() - position_; }

 private:
  template <class T>
  void Read(T& value) {
    if constexpr (Scalar<T>) {
      const std::string_view raw = Raw(sizeof(T));
      value = ok_ ? LoadAt<T>(raw, 0) : T{};
    } else {
      value.Fields(*this);
    }
  }
  void Read(bool& value) { value = Next<uint8_t>() != 0; }
  void Read(std::string& text) { text = Raw(Next<uint32_t>()); }
  template <class T, size_t N>
  void Read(std::array<T, N>& values) {
    for (T& value : values) Read(value);
  }
  template <class T>
  void Read(std::vector<T>& values) {
    values.clear();
    for (auto count = Next<uint32_t>(); count > 0 && ok_; --count) Read(values.emplace_back());
  }
  template <class K, class V>
  void Read(std::map<K, V>& values) {
    values.clear();
    for (auto count = Next<uint32_t>(); count > 0 && ok_; --count) Read(values[Next<K>()]);
  }
  template <class T>
  void Read(std::optional<T>& value) {
    value = Next<bool>() ? std::optional<T>(Next<T>()) : std::nullopt;
  }
  template <class T>
  T Next() {
    T value{};
    Read(value);
    return value;
  }

  std::string_view bytes_;
  size_t position_ = 0;
  bool ok_ = true;
};

std::string Serialize(const auto&... values) {
  ByteWriter writer;
  writer(values...);
  return writer.Take();
}

// Empty unless `bytes` holds exactly one T.
template <class T>
std::optional<T> Deserialize(std::string_view bytes) {
  ByteReader reader(bytes);
  T value{};
  reader(value);
  if (!reader.ok() || reader.remaining() != 0) return std::nullopt;
  return value;
}

}  // namespace content

#endif  // CONTENT_BASE_ARCHIVE_H_
