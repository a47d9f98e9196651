#ifndef CONTENT_COOKER_IMPORTERS_COMPOSITE_RECTANGLE_PACKER_H_
#define CONTENT_COOKER_IMPORTERS_COMPOSITE_RECTANGLE_PACKER_H_

#include <cstdint>
#include <vector>

namespace content {

struct PackedRectangle {
  uint32_t width = 0;
  uint32_t height = 0;
  uint32_t page = 0;
  uint32_t x = 0;
  uint32_t y = 0;
};

// Gives each its page and place, without turning it. Each page is filled before the next, and the
// last is packed into a corner. None may be larger than a page.
void PackRectangles(std::vector<PackedRectangle>& rectangles, uint32_t page_side);

}  // namespace content

#endif  // CONTENT_COOKER_IMPORTERS_COMPOSITE_RECTANGLE_PACKER_H_
