#include "cooker/importers/composite/rectangle_packer.h"

#include <algorithm>
#include <cmath>
#include <numeric>
#include <tuple>

namespace content {
namespace {

// Keeps every largest rectangle that is free, as in Jylänki's MaxRects.
class FreeSpace {
 public:
  explicit FreeSpace(uint32_t side) : free_{{0, 0, side, side}} {}

  // Takes the free one that leaves the least on its tighter side.
  bool Place(PackedRectangle& rectangle) {
    const Area* best = nullptr;
    std::pair<uint32_t, uint32_t> least;
    for (const Area& area : free_) {
      if (area.left + rectangle.width > area.right || area.top + rectangle.height > area.bottom)
        continue;
      const std::pair<uint32_t, uint32_t> spare = std::minmax(
          {area.right - area.left - rectangle.width, area.bottom - area.top - rectangle.height});
      if (best != nullptr && spare >= least) continue;
      best = &area;
      least = spare;
    }
    if (best == nullptr) return false;
    rectangle.x = best->left;
    rectangle.y = best->top;
    Take({best->left, best->top, best->left + rectangle.width, best->top + rectangle.height});
    return true;
  }

 private:
  struct Area {
    uint32_t left, top, right, bottom;

    bool Holds(const Area& other) const {
      return left <= other.left && top <= other.top && right >= other.right &&
             bottom >= other.bottom;
    }
  };

  void Take(Area taken) {
    std::vector<Area> rests;
    std::erase_if(free_, [&](const Area& area) {
      if (area.left >= taken.right || area.right <= taken.left || area.top >= taken.bottom ||
          area.bottom <= taken.top)
        return false;
      if (area.left < taken.left) rests.push_back({area.left, area.top, taken.left, area.bottom});
      if (area.right > taken.right)
        rests.push_back({taken.right, area.top, area.right, area.bottom});
      if (area.top < taken.top) rests.push_back({area.left, area.top, area.right, taken.top});
      if (area.bottom > taken.bottom)
        rests.push_back({area.left, taken.bottom, area.right, area.bottom});
      return true;
    });
    for (auto rest = rests.begin(); rest != rests.end(); ++rest) {
      const auto holds = [&](const Area& other) { return other.Holds(*rest); };
      if (std::none_of(rest + 1, rests.end(), holds) &&
          std::none_of(free_.begin(), free_.end(), holds))
        free_.push_back(*rest);
    }
  }

  std::vector<Area> free_;
};

// Returns those that did not fit.
std::vector<PackedRectangle*> FillPage(const std::vector<PackedRectangle*>& waiting, uint32_t page,
                                       uint32_t side) {
  FreeSpace space(side);
  std::vector<PackedRectangle*> rest;
  for (PackedRectangle* rectangle : waiting) {
    rectangle->page = page;
    if (!space.Place(*rectangle)) rest.push_back(rectangle);
  }
  return rest;
}

}  // namespace

void PackRectangles(std::vector<PackedRectangle>& rectangles, uint32_t page_side) {
  std::vector<PackedRectangle*> waiting;
  waiting.reserve(rectangles.size());
  for (PackedRectangle& rectangle : rectangles) waiting.push_back(&rectangle);
  std::stable_sort(waiting.begin(), waiting.end(),
                   [](const PackedRectangle* a, const PackedRectangle* b) {
                     return std::tie(a->height, a->width) > std::tie(b->height, b->width);
                   });
  for (uint32_t page = 0; !waiting.empty(); ++page) {
    double area = 0;
    for (const PackedRectangle* rectangle : waiting)
      area += static_cast<double>(rectangle->width) * rectangle->height;
    for (auto side = static_cast<uint32_t>(std::sqrt(area)); side < page_side;
         side += side / 16 + 1) {
      if (FillPage(waiting, page, side).empty()) return;
    }
    waiting = FillPage(waiting, page, page_side);
  }
}

}  // namespace content
