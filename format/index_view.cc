#include "format/index_view.h"

#include "base/archive.h"
#include "format/container_index.h"

namespace content {

std::optional<IndexView> IndexView::Of(std::string_view index) {
  constexpr size_t kMagicSize = 8;
  ByteReader reader(index);
  IndexHeader header;
  reader.Raw(kMagicSize);
  reader(header);
  const uint64_t entries_size = header.entry_count * kIndexEntrySize;
  if (!reader.ok() || !Fits(header.strings_offset, header.strings_size, index.size()) ||
      !Fits(header.entries_offset, entries_size, index.size()))
    return std::nullopt;
  return IndexView(index.substr(header.strings_offset, header.strings_size),
                   index.substr(header.entries_offset, entries_size));
}

size_t IndexView::size() const { return entries_.size() / kIndexEntrySize; }

IndexView::Entry IndexView::operator[](size_t position) const {
  constexpr size_t kFileAt = 16;
  constexpr size_t kSizeAt = 28;
  constexpr size_t kDigestAt = 36;
  const std::string_view entry = entries_.substr(position * kIndexEntrySize);
  const std::string_view rest =
      strings_.substr(std::min<size_t>(LoadAt<uint32_t>(entry, kFileAt), strings_.size()));
  return {rest.substr(0, rest.find('\0')), LoadAt<uint64_t>(entry, kSizeAt),
          LoadAt<Sha256Digest>(entry, kDigestAt)};
}

}  // namespace content
