#include "cooker/importers/block/bc7.h"

#include <limits>
#include <vector>

#include "cooker/importers/block/bc7_block.h"
#include "cooker/importers/block/bc7_task.h"

namespace content {
namespace {

constexpr float kNever = std::numeric_limits<float>::infinity();

constexpr Bc7Effort kFastEffort{.two_subsets = 700,
                                .separate_channel = 700,
                                .three_subsets = kNever,
                                .partitions = 1,
                                .refinements = 1};
constexpr Bc7Effort kNormalEffort{.two_subsets = 20,
                                  .separate_channel = 12,
                                  .three_subsets = 200,
                                  .partitions = 2,
                                  .refinements = 1};

enum class TileKind { kFlat, kOpaque, kTranslucent };

TileKind KindOf(const Tile& tile) {
  uint32_t in_all = ~0U;
  uint32_t in_any = 0;
  for (const uint32_t texel : tile) {
    in_all &= texel;
    in_any |= texel;
  }
  if (in_all == in_any) return TileKind::kFlat;
  return in_all >> 24 == 0xFF ? TileKind::kOpaque : TileKind::kTranslucent;
}

void EncodeRun(std::span<const Tile> tiles, Bc7SearchFunction search, const Bc7Effort& effort,
               uint8_t* blocks) {
  std::vector<TileKind> kinds(tiles.size());
  for (size_t i = 0; i < tiles.size(); ++i) {
    kinds[i] = KindOf(tiles[i]);
    if (kinds[i] == TileKind::kFlat)
      PackBc7Block(FlatBc7Block(tiles[i][0]), blocks + i * kBc7BlockSize);
  }
  std::vector<Bc7Task> tasks;
  tasks.reserve(tiles.size());
  for (const TileKind kind : {TileKind::kOpaque, TileKind::kTranslucent}) {
    tasks.clear();
    for (size_t i = 0; i < tiles.size(); ++i) {
      if (kinds[i] == kind) tasks.push_back({tiles[i]});
    }
    search(tasks.data(), tasks.size(), kind == TileKind::kOpaque, effort);
    for (size_t i = 0, task = 0; i < tiles.size(); ++i) {
      if (kinds[i] == kind) PackBc7Block(tasks[task++].block, blocks + i * kBc7BlockSize);
    }
  }
}

}  // namespace

std::string EncodeBc7(ImageView image, Quality quality, const ThreadShare& threads,
                      const EncoderPath& path) {
  const Bc7Effort& effort = quality == Quality::kFast ? kFastEffort : kNormalEffort;
  return EncodeTiles(image, kBc7BlockSize, threads,
                     [&](std::span<const Tile> tiles, uint8_t* blocks) {
                       EncodeRun(tiles, path.bc7, effort, blocks);
                     });
}

}  // namespace content
