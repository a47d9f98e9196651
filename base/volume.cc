#include "base/volume.h"

#include <linux/magic.h>
#include <sys/vfs.h>
#include <unistd.h>

#include <algorithm>

namespace content {

bool IsOnNetwork(const std::string& path) {
  constexpr int64_t kVirtualBox = 0x786F4256;
  constexpr int64_t kTypes[] = {NFS_SUPER_MAGIC,  SMB_SUPER_MAGIC,  CIFS_SUPER_MAGIC,
                                SMB2_SUPER_MAGIC, FUSE_SUPER_MAGIC, V9FS_MAGIC,
                                CEPH_SUPER_MAGIC, AFS_SUPER_MAGIC,  kVirtualBox};
  struct statfs info {};
  return statfs(path.c_str(), &info) == 0 &&
         std::count(std::begin(kTypes), std::end(kTypes), info.f_type) > 0;
}

uint64_t FreeBytes(const std::string& path) {
  struct statfs info {};
  if (statfs(path.c_str(), &info) != 0 || info.f_blocks == 0) return UINT64_MAX;
  return (geteuid() == 0 ? info.f_bfree : info.f_bavail) * info.f_bsize;
}

}  // namespace content
