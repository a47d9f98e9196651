#include "client/pak_data.h"

#include "base/text.h"

namespace content {

PakData PakData::InMemory(std::string name, Bytes bytes) {
  PakData pak;
  pak.name_ = std::move(name);
  pak.bytes_ = std::move(bytes);
  return pak;
}

PakData PakData::InFile(const std::string& path, uint64_t offset, uint64_t size) {
  PakData pak;
  pak.name_ = Cat(path, "@", offset);
  pak.path_ = path;
  pak.offset_ = offset;
  if (size != 0) pak.size_ = size;
  return pak;
}

PakData PakData::ReadThrough(std::string name, uint64_t size, Read read) {
  PakData pak;
  pak.name_ = std::move(name);
  pak.size_ = size;
  pak.read_ = std::move(read);
  return pak;
}

}  // namespace content
