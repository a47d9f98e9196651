#include "cooker/jobs/confinement.h"

#include <linux/landlock.h>
#include <sys/prctl.h>
#include <sys/syscall.h>
#include <unistd.h>

#include <cstdlib>

#include "base/file_system.h"

namespace content {
namespace {

constexpr char kVariable[] = "CONTENT_CONFINED_WORKER";
}  // namespace

void ConfineWorkers() { setenv(kVariable, "1", 1); }

void ConfineIfAsked() {
  if (std::getenv(kVariable) == nullptr) return;
  // Every right of Landlock's first version, and no rule that grants one.
  const landlock_ruleset_attr rights{.handled_access_fs = (LANDLOCK_ACCESS_FS_MAKE_SYM << 1) - 1};
  const Descriptor rules(
      static_cast<int>(syscall(SYS_landlock_create_ruleset, &rights, sizeof rights, 0)));
  if (rules.valid() && prctl(PR_SET_NO_NEW_PRIVS, 1, 0, 0, 0) == 0)
    syscall(SYS_landlock_restrict_self, rules.get(), 0);
}

}  // namespace content
