#include "cooker/jobs/confinement.h"

#include <linux/landlock.h>
#include <sys/prctl.h>
#include <sys/syscall.h>
#include <unistd.h>

#include <cerrno>
#include <cstdlib>
#include <future>

#include "base/file_system.h"
#include "base/status.h"

namespace content {
namespace {

constexpr char kVariable[] = "CONTENT_CONFINED_WORKER";

absl::Status ConfineThisThread() {
  // Every right of Landlock's first version, and no rule that grants one.
  const landlock_ruleset_attr rights{.handled_access_fs = (LANDLOCK_ACCESS_FS_MAKE_SYM << 1) - 1};
  const Descriptor rules(
      static_cast<int>(syscall(SYS_landlock_create_ruleset, &rights, sizeof rights, 0)));
  if (rules.valid() && prctl(PR_SET_NO_NEW_PRIVS, 1, 0, 0, 0) == 0 &&
      syscall(SYS_landlock_restrict_self, rules.get(), 0) == 0)
    return absl::OkStatus();
  return ErrnoError(errno, "confine workers with", "Landlock");
}

}  // namespace

absl::Status ConfineWorkers() {
  RETURN_IF_ERROR(std::async(std::launch::async, ConfineThisThread).get());
  setenv(kVariable, "1", 1);
  return absl::OkStatus();
}

absl::Status ConfineIfAsked() {
  return std::getenv(kVariable) == nullptr ? absl::OkStatus() : ConfineThisThread();
}

}  // namespace content
