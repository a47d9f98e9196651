// ASTC, through astcenc.

#ifndef CONTENT_COOKER_IMPORTERS_BLOCK_ASTC_H_
#define CONTENT_COOKER_IMPORTERS_BLOCK_ASTC_H_

#include <cstddef>
#include <memory>
#include <string>

#include "cooker/importers/block/tiles.h"
#include "cooker/importers/importer.h"
#include "format/resource_table.h"

struct astcenc_context;

namespace content {

// Making one takes milliseconds, so it serves every mip of a texture. Normal quality is astcenc's
// -fast, and fast quality its -fastest.
class AstcEncoder {
 public:
  // Requires an ASTC format.
  AstcEncoder(TextureFormat format, Quality quality, const ThreadShare& threads);

  std::string Encode(ImageView image);

 private:
  TextureFormat format_;
  ThreadShare threads_;
  std::unique_ptr<astcenc_context, void (*)(astcenc_context*)> context_;
};

std::string AstcLibraryVersion();

}  // namespace content

#endif  // CONTENT_COOKER_IMPORTERS_BLOCK_ASTC_H_
