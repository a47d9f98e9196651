// The BC7 encoder on the real images in the folder that CONTENT_CORPUS names.

#include <cstdlib>
#include <string>

#include "base/file_system.h"
#include "base/path.h"
#include "cooker/importers/block/bc7.h"
#include "cooker/importers/image/image_importer.h"
#include "gtest/gtest.h"

namespace content {
namespace {

TEST(Bc7, EveryPathGivesTheSameBytesForPhotosWithAndWithoutAlpha) {
  const char* corpus = std::getenv("CONTENT_CORPUS");
  if (corpus == nullptr || *corpus == '\0') GTEST_SKIP() << "CONTENT_CORPUS is not set";
  if (EncoderPaths().size() == 1) GTEST_SKIP() << "this processor has no vector path";
  const std::string folder = JoinPath(corpus, "images/photo");
  const std::vector<FolderEntry> entries = *ListFolder(folder);
  ASSERT_FALSE(entries.empty());
  for (const FolderEntry& entry : entries) {
    const std::string file = *ReadFile(JoinPath(folder, entry.name));
    Payload photo = ImportImage({file}, {.mips = false, .max_size = 768})->payloads[0];
    // The lower half gets an alpha from elsewhere in the picture.
    const size_t half = photo.bytes.size() / 8 * 4;
    for (size_t i = 0; i < half; i += 4) photo.bytes[half + i + 3] = photo.bytes[i];
    const ImageView view{reinterpret_cast<const uint8_t*>(photo.bytes.data()), photo.row.width,
                         photo.row.height};
    for (const Quality quality : {Quality::kNormal, Quality::kFast}) {
      const std::string blocks = EncodeBc7(view, quality);
      for (const EncoderPath& path : EncoderPaths())
        EXPECT_TRUE(blocks == EncodeBc7(view, quality, 1, path)) << entry.name << ", " << path.name;
    }
  }
}

}  // namespace
}  // namespace content
