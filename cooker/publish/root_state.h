// The publisher's record of one profile's root. It is committed to the catalog with each
// generation.

#ifndef CONTENT_COOKER_PUBLISH_ROOT_STATE_H_
#define CONTENT_COOKER_PUBLISH_ROOT_STATE_H_

#include <cstdint>
#include <string>
#include <vector>

#include "base/hash.h"
#include "format/identifiers.h"
#include "format/resource_table.h"

namespace content {

// One `.data` file. Generations share it by hard link, and it is only ever appended to.
struct DataState {
  std::string file;   // Its name among the stages; empty before there is one.
  uint64_t used = 0;  // Where the next payload goes.
  uint64_t live = 0;  // Bytes that current rows use.
  uint64_t capacity =
      0;  // Its size. Zero until it is first published; after that it cannot change.
  uint32_t row_count = 1;
  int64_t mtime_ns = 0;  // After our last write.
  Generation since;      // When it replaced the one before.

  void Fields(auto& f) { f(file, used, live, capacity, row_count, mtime_ns, since); }
};

// A folder that holds one whole generation: the live one, or a retired one to make the next from.
struct Stage {
  std::string name;
  Generation generation;
  Hash128 stamps;           // Of its index and tables, after our last write.
  int64_t verified_ns = 0;  // Its descriptors older than this are known to be right.
  int64_t listed_ns = 0;    // Its folders unchanged since before this are known to lack nothing.

  void Fields(auto& f) { f(name, generation, stamps, verified_ns, listed_ns); }
};

struct RootState {
  Generation generation;
  Hash128 digest;
  bool rebuilding = false;  // It lacks assets that it had, so it is published only when complete.

  // The index leaves room after its strings and its entries, so that it can be patched in place.
  uint32_t asset_count = 0;
  uint32_t slot_capacity = 0;
  uint64_t strings_used = 0;
  uint64_t strings_capacity = 0;
  Generation index_since;  // When that layout was made.

  PerKind<DataState> data;
  std::vector<Stage> stages;  // The live one first.

  Generation bodies_dropped;
  Generation history_dropped;

  void Fields(auto& f) {
    f(generation, digest, rebuilding, asset_count, slot_capacity, strings_used, strings_capacity,
      index_since, data, stages, bodies_dropped, history_dropped);
  }
};

// A name that no earlier catalog can have used.
std::string UniqueName(std::string_view extension);

}  // namespace content

#endif  // CONTENT_COOKER_PUBLISH_ROOT_STATE_H_
