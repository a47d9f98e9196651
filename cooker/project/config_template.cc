#include "cooker/project/config_template.h"

#include <filesystem>

#include "base/path.h"
#include "base/text.h"
#include "cooker/project/project.h"

namespace content {
namespace {

// What cannot be read may hold some.
bool MayHoldMetas(const std::string& folder) {
  std::error_code error;
  for (std::filesystem::recursive_directory_iterator
           entry(folder, std::filesystem::directory_options::follow_directory_symlink, error),
       end;
       !error && entry != end; entry.increment(error)) {
    if (entry->path().string().ends_with(kMetaExtension)) return true;
  }
  return error && error != std::errc::no_such_file_or_directory;
}

}  // namespace

std::string ConfigTemplate(const std::string& root) {
  const int version = MayHoldMetas(JoinPath(root, SourceFolder().path)) ? 1 : kNewestConfigVersion;
  return Cat("# Every key is optional; the values shown are the defaults or examples.\n",
             "# The version chooses the defaults.\nversion = ", version, R"(

# Files that are not sources. Globs are as in .gitignore, relative to the source folder.
# exclude = ["wip/", "*_old.glb"]

# Where derived files go, if the project is on a network or a shared folder. Read at the start.
# content_folder = "content"

# Source folders. Where two give one virtual path, the first wins.
# [[source]]
# mount = "/Content"
# path = "assets"

# Roots and paks cooked elsewhere, to serve after this project's own.
# [[mount]]
# path = "../engine.pak"
# base = false                # True makes this project a mod of it.

# What contentctl pack writes when it is given no file.
# [[pak]]
# path = "build/game.pak"
# except = ["/Content/dlc"]

# Settings by glob. Later rules override earlier ones, and a meta overrides them all.
# [[rule]]
# match = ["ui/**"]
# settings = { mips = false, max_size = 2048 }

# Files to ship as they are, and JSON whose {"$ref": ...} are checked and followed.
# [[rule]]
# match = ["tables/*.dat"]
# importer = "raw"            # or "data"

# Your own importer. It runs only after contentctl cook --allow-commands.
# [[rule]]
# match = ["*.vert", "*.frag"]
# command = ["glslc", "-MD", "-MF", "{depfile}", "{input}", "-o", "{output}"]
# extension = ".spv"

# A command may feed an importer, and have settings of its own.
# [[rule]]
# match = ["*.svg"]
# command = ["python3", "{project}/tools/svg.py", "{input}", "{output}", "{settings}"]
# importer = "image"
# declare = { zoom = 1 }

# Another Blender than the one on PATH. It too must be allowed.
# [tools]
# blender = "/opt/blender/blender"

# Change the profile desktop, mobile or raw, or add one.
# [profile.handheld]
# inherits = "mobile"
# settings = { max_size = 1024, lods = 3 }

# Sizes that contentctl validate checks.
# [[budget]]
# match = ["props/**"]
# total_mb = 200
# each_mb = 8

# Raise or lower a warning, by its code.
# [severity]
# missing-texture = "error"

# What one import may use, and all of them together. The last two go by the machine's size.
# [limits]
# job_seconds = 300
# job_memory_mb = 8192
# total_threads = 8
# total_memory_mb = 16384

# Room for cached results that nothing uses at the moment, such as another branch's.
# [cache]
# size_mb = 2048

# Addresses that contentd serves beside the project's socket. Read when it starts.
# [server]
# listen = ["127.0.0.1:7460"]
# http = "127.0.0.1:7461"

# The team's cook servers. Each user's token goes in ~/.config/contentd/tokens, never here.
# [team]
# servers = ["cook.lan:7470"]
# certificate = "cook-server.pem"
)");
}

}  // namespace content
