#include "cooker/importers/block/astc.h"

#define ASTCENC_DYNAMIC_LIBRARY
#include <astcenc.h>
#include <dlfcn.h>

#include <algorithm>

#include "base/file_system.h"
#include "base/status.h"
#include "base/text.h"

namespace content {

AstcEncoder::AstcEncoder(TextureFormat format, Quality quality, const ThreadShare& threads)
    : format_(format), threads_(threads), context_(nullptr, astcenc_context_free) {
  astcenc_config config;
  CHECK(astcenc_config_init(IsSrgb(format) ? ASTCENC_PRF_LDR_SRGB : ASTCENC_PRF_LDR,
                            BlockSide(format), BlockSide(format), 1,
                            quality == Quality::kFast ? ASTCENC_PRE_FASTEST : ASTCENC_PRE_FAST,
                            ASTCENC_FLG_SELF_DECOMPRESS_ONLY, &config) == ASTCENC_SUCCESS);
  astcenc_context* context = nullptr;
  CHECK(astcenc_context_alloc(&config, threads_.most(), &context) == ASTCENC_SUCCESS);
  context_.reset(context);
}

std::string AstcEncoder::Encode(ImageView image) {
  constexpr astcenc_swizzle kAsItIs{ASTCENC_SWZ_R, ASTCENC_SWZ_G, ASTCENC_SWZ_B, ASTCENC_SWZ_A};
  constexpr size_t kBytesWorthAThread = 1024;
  void* slice = const_cast<uint8_t*>(image.texels);
  astcenc_image source{image.width, image.height, 1, ASTCENC_TYPE_U8, &slice};
  std::string blocks(MipSize(format_, image.width, image.height), '\0');
  auto* const target = reinterpret_cast<uint8_t*>(blocks.data());
  threads_.Run(blocks.size() / kBytesWorthAThread, [&](size_t thread) {
    CHECK(astcenc_compress_image(context_.get(), &source, &kAsItIs, target, blocks.size(),
                                 thread) == ASTCENC_SUCCESS);
  });
  astcenc_compress_reset(context_.get());
  return blocks;
}

// astcenc has no version to ask for, but the name of its shared library ends in one.
std::string AstcLibraryVersion() {
  Dl_info library{};
  const bool found = dladdr(reinterpret_cast<void*>(&astcenc_config_init), &library) != 0;
  const std::string file = found ? RealPath(library.dli_fname).value_or("") : "";
  const size_t at = file.rfind(".so.");
  return Cat("astcenc ", at == std::string::npos ? "of unknown version" : file.substr(at + 4));
}

}  // namespace content
