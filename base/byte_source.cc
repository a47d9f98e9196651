#include "base/byte_source.h"

#include <algorithm>
#include <mutex>
#include <new>
#include <vector>

#include "base/archive.h"
#include "base/status.h"
#include "base/system.h"
#include "base/text.h"

namespace content {
namespace {

// Enough for any of the processor's types. More is not worth a copy.
constexpr size_t kLeastAlignment = 16;

}  // namespace

// Counts the holders of each stretch of a mapping. A fault brings in the pages around it, so a
// stretch is that many.
class ByteSource::Pages {
 public:
  explicit Pages(Bytes mapping)
      : mapping_(std::move(mapping)),
        holders_(StretchOf(mapping_.view().data() + mapping_.size()) + 1) {}

  void Hold(std::string_view part) {
    const std::lock_guard lock(mutex_);
    for (size_t i = StretchOf(&part.front()); i <= StretchOf(&part.back()); ++i) ++holders_[i];
  }

  void Release(std::string_view part) {
    const std::lock_guard lock(mutex_);
    size_t first = StretchOf(&part.front());
    size_t end = StretchOf(&part.back()) + 1;
    for (size_t i = first; i < end; ++i) --holders_[i];
    while (first < end) {
      size_t stop = first;
      while (stop < end && holders_[stop] == 0) ++stop;
      if (stop > first)
        ReleaseMappedPages(
            mapping_.view().substr(OffsetOf(first), OffsetOf(stop) - OffsetOf(first)));
      first = stop + 1;
    }
  }

 private:
  static constexpr size_t kStretch = 64 << 10;

  size_t Lead() const { return reinterpret_cast<uintptr_t>(mapping_.view().data()) % kStretch; }
  size_t StretchOf(const char* byte) const {
    return (byte - mapping_.view().data() + Lead()) / kStretch;
  }
  size_t OffsetOf(size_t stretch) const { return stretch == 0 ? 0 : stretch * kStretch - Lead(); }

  const Bytes mapping_;
  std::mutex mutex_;
  std::vector<uint32_t> holders_;
};

absl::StatusOr<ByteSource> ByteSource::Map(const std::string& path, uint64_t offset,
                                           std::optional<uint64_t> size) {
  ASSIGN_OR_RETURN(const Bytes whole, MapFile(path));
  if (!Fits(offset, size.value_or(0), whole.size()))
    return absl::OutOfRangeError(Cat(size.value_or(0), " bytes at offset ", offset,
                                     " pass the end of ", path, ", at ", whole.size()));
  ByteSource source(whole.Slice(offset, size.value_or(SIZE_MAX)));
  source.pages_ = std::make_shared<Pages>(whole);
  return source;
}

absl::StatusOr<Bytes> ByteSource::Read(uint64_t offset, uint64_t size, size_t alignment) const {
  if (size == 0) return Bytes();
  CHECK(Fits(offset, size, size_));
  if (read_)
    return MakeBytes(size, alignment, [&](char* out) { return read_(offset, {out, size}); });
  Bytes part = bytes_.Slice(offset, size);
  const std::string_view view = part.view();
  if (pages_ != nullptr) {
    pages_->Hold(view);
    part = {view,
            std::shared_ptr<const void>(view.data(), [pages = pages_, view](const void* /*start*/) {
              pages->Release(view);
            })};
  }
  if (reinterpret_cast<uintptr_t>(view.data()) % std::min(alignment, kLeastAlignment) == 0)
    return part;
  return MakeBytes(size, alignment, [&](char* out) {
    view.copy(out, size);
    return absl::OkStatus();
  });
}

absl::Status ByteSource::Stream(uint64_t offset, uint64_t size, const ChunkSink& sink) const {
  constexpr uint64_t kChunk = 1 << 20;
  for (uint64_t done = 0; done < size; done += kChunk) {
    ASSIGN_OR_RETURN(const Bytes chunk, Read(offset + done, std::min(kChunk, size - done)));
    RETURN_IF_ERROR(sink(chunk.view()));
  }
  return absl::OkStatus();
}

absl::StatusOr<Bytes> MakeBytes(size_t size, size_t alignment,
                                const std::function<absl::Status(char* out)>& fill) {
  const std::align_val_t aligned{std::max(alignment, kLeastAlignment)};
  const std::shared_ptr<char> memory(static_cast<char*>(operator new(size, aligned, std::nothrow)),
                                     [aligned](char* held) { operator delete(held, aligned); });
  if (memory == nullptr)
    return absl::ResourceExhaustedError(Cat("there is no memory for ", size, " bytes"));
  RETURN_IF_ERROR(fill(memory.get()));
  return Bytes({memory.get(), size}, memory);
}

}  // namespace content
