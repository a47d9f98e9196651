#include "tests/daemon/running_daemon.h"

namespace content {
namespace {

std::unique_ptr<Daemon> StartIn(const ScratchProject& project, DaemonOptions options) {
  options.server.cooker.root = project.root();
  return Must(Daemon::Start(std::move(options)));
}

}  // namespace

RunningDaemon::RunningDaemon(const ScratchProject& project, DaemonOptions options)
    : daemon_(StartIn(project, std::move(options))),
      client_(Must(Client::ConnectToProject(project.root()))),
      thread_([this] { daemon_->Run(false); }) {}

RunningDaemon::~RunningDaemon() {
  daemon_->Stop();
  thread_.join();
}

DaemonOptions RunningDaemon::Automatic() {
  return {.server = {.cooker = {.mode = CookerOptions::Mode::kAutomatic}}};
}

void RunningDaemon::AwaitChange(GenerationId after, const std::string& path) const {
  const auto changes = client_.Subscribe(after);
  while (true) {
    for (const AssetInfo& asset : Must(changes->Next()).changed) {
      if (asset.path.str() == path) return;
    }
  }
}

std::unique_ptr<Process> SpawnDaemon(const ScratchProject& project,
                                     std::vector<std::string> flags) {
  flags.insert(flags.begin(), {kContentd, "--project", project.root()});
  auto daemon = std::make_unique<Process>(flags);
  EXPECT_TRUE(daemon->ReadLineWith("listening on").has_value());
  return daemon;
}

std::string ContentctlPath() { return Must(RealPath("contentctl/contentctl")); }

Finished Ctl(const ScratchProject& project, const std::vector<std::string>& arguments,
             std::vector<std::string> prefix) {
  prefix.insert(prefix.end(), {ContentctlPath(), "--project", project.root()});
  prefix.insert(prefix.end(), arguments.begin(), arguments.end());
  return RunToEnd(prefix);
}

Json CtlJson(const ScratchProject& project, std::vector<std::string> arguments, int exit_code) {
  arguments.insert(arguments.begin(), ContentctlPath());
  arguments.insert(arguments.end(), {"--project", project.root(), "--json"});
  const Finished finished = RunToEnd(arguments, false);
  EXPECT_EQ(finished.exit_code, exit_code) << arguments[1] << ": " << finished.output;
  return Must(ParseJson(finished.output));
}

std::vector<std::string> Strings(const Json* list, const std::string& key) {
  if (list == nullptr) return {"(no such list)"};
  std::vector<std::string> strings;
  for (const Json& item : list->items)
    strings.push_back(key.empty() ? item.string : item.Find(key)->string);
  return strings;
}

float ReachOf(const Container& content, const std::string& model) {
  const LoadedModel loaded = Must(LoadModel(content, model));
  const LoadedMesh& mesh = loaded.meshes.at(loaded.model.mesh_references[0].mesh.key);
  const VertexBuffer& vertices = mesh.mesh.submeshes[0].vertices;
  const std::string_view bytes = mesh.buffers[vertices.row].view();
  float reach = 0;
  for (size_t at = vertices.Find(Semantic::kPosition)->offset; at < bytes.size();
       at += vertices.stride)
    reach = std::max(reach, LoadAt<float>(bytes, at));
  return reach;
}

}  // namespace content
