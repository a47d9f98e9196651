// A pak of version 2. The input is its blocks' size as a u16, the blocks, and the directory as it
// is before compression. Hashes are made right, so that the fuzzer gets past them.

#include <cstdint>
#include <string_view>

#include "base/archive.h"
#include "base/status.h"
#include "base/text.h"
#include "container/block_pak.h"
#include "container/validate.h"

namespace content {
namespace {

void ReadAll(std::string pak) {
  Diagnostics faults;
  const std::shared_ptr<BlockPak> opened =
      BlockPak::FromBytes("a.pak", Bytes(std::move(pak)), faults);
  for (const ResourceKind kind : kResourceKinds) {
    for (uint32_t index = 0; index < opened->RowCount(kind); ++index) {
      const absl::StatusOr<Bytes> whole = opened->ReadPayload({kind, index});
      if (!whole.ok()) continue;
      const size_t third = whole->size() / 3;
      CHECK(opened->ReadPayloadRange({kind, index}, third, third).value().view() ==
            whole->view().substr(third, third));
    }
  }
  CHECK(ValidateStack({{opened}}, faults).ok());
  std::vector<Layer> twice;
  AddLayer(opened, twice);
  AddLayer(opened, twice);
  CHECK(ValidateContent(Stack(twice, faults)).ok());
}

}  // namespace

extern "C" int LLVMFuzzerTestOneInput(const uint8_t* data, size_t size) {
  const std::string_view input(reinterpret_cast<const char*>(data), size);
  ReadAll(Cat(EncodeBlockPakHeader(), input));

  ByteReader reader(input);
  uint16_t blocks_size = 0;
  reader(blocks_size);
  const std::string body = Cat(EncodeBlockPakHeader(), reader.Raw(blocks_size));
  PakDirectory directory;
  reader(directory);
  for (PakBlock& block : directory.blocks) {
    if (Fits(block.offset, block.stored_size, body.size()))
      block.hash = HashBytes64(std::string_view(body).substr(block.offset, block.stored_size));
  }
  std::string end = Serialize(directory);
  end += Serialize(static_cast<uint32_t>(end.size()), static_cast<uint32_t>(end.size()));
  ReadAll(Cat(body, end, Serialize(HashBytes64(end)), kPakEndMagic));
  return 0;
}

}  // namespace content
