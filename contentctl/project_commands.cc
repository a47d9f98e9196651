#include <algorithm>
#include <csignal>
#include <cstdio>
#include <cstdlib>

#include "base/path.h"
#include "base/status.h"
#include "base/text.h"
#include "client/wire.h"
#include "contentctl/call.h"
#include "contentctl/commands.h"
#include "contentctl/output.h"
#include "contentctl/session.h"

namespace content {
namespace {

void PrintSome(std::string_view label, const std::vector<std::string>& items) {
  constexpr size_t kMostShown = 20;
  for (size_t i = 0; i < std::min(items.size(), kMostShown); ++i) PrintLine(Cat(label, items[i]));
  if (items.size() > kMostShown) PrintLine(Cat(label, "and ", items.size() - kMostShown, " more"));
}

std::string CountOf(const std::string& extension, size_t count) {
  return Cat(count, " ", extension.empty() ? "with no extension" : extension);
}

void PrintIgnored(const std::map<std::string, size_t>& ignored) {
  constexpr size_t kMostNamed = 4;
  std::vector<std::pair<std::string, size_t>> counts(ignored.begin(), ignored.end());
  std::stable_sort(counts.begin(), counts.end(),
                   [](const auto& a, const auto& b) { return a.second > b.second; });
  size_t total = 0;
  std::vector<std::string> named;
  for (const auto& [extension, count] : counts) {
    total += count;
    if (named.size() < kMostNamed) named.push_back(CountOf(extension, count));
  }
  if (total > 0)
    PrintLine(Cat("ignored ", Counted(total, "file"), ": ", Join(named, ", "),
                  counts.size() > kMostNamed ? " and others" : ""));
}

void PrintChange(const Change& change) {
  if (change.start_afresh)
    return PrintLine(Cat("generation ", change.generation.number, ": anything may have changed"));
  static constexpr size_t kMostNamed = 4;
  const auto describe = [](const std::vector<AssetInfo>& assets, std::string_view verb) {
    std::vector<std::string> paths;
    for (size_t i = 0; i < std::min(assets.size(), kMostNamed); ++i)
      paths.push_back(assets[i].path.str());
    if (assets.size() > kMostNamed) paths.emplace_back("...");
    return Cat(assets.size(), " ", verb, paths.empty() ? "" : Cat(" (", Join(paths, ", "), ")"));
  };
  PrintLine(Cat("generation ", change.generation.number, ": ", describe(change.changed, "changed"),
                ", ", describe(change.removed, "removed")));
}

Outcome WatchProblems(const Session& session, const Arguments& arguments) {
  grpc::ClientContext context;
  v1::SubscribeToStatusRequest request;
  request.set_profile(arguments.profile);
  v1::EditorService::Stub stub(session.channel().grpc);
  const auto stream = stub.SubscribeToStatus(&context, request);
  Diagnostics shown;
  for (v1::SubscribeToStatusResponse status; stream->Read(&status);) {
    const Diagnostics diagnostics = FromWire(status.diagnostics());
    if (arguments.json) {
      PrintJson({{"generation", status.generation().number()},
                 {"pending", status.totals().pending()},
                 {"diagnostics", ToJson(diagnostics)}},
                true);
      continue;
    }
    if (std::exchange(shown, diagnostics) != diagnostics) PrintDiagnostics(diagnostics);
    PrintLine(Cat("generation ", status.generation().number(), ": ", status.totals().pending(),
                  " pending, ", Tally(diagnostics)));
  }
  RETURN_IF_ERROR(FromWire(stream->Finish()));
  return Exit::kSuccess;
}

}  // namespace

Outcome RunCook(const Arguments& arguments) {
  ASSIGN_OR_RETURN(const auto session, Session::Open(arguments, Session::Need::kWriting));
  ASSIGN_OR_RETURN(ProjectState state,
                   session->Cook({.frozen = arguments.frozen, .jobs = arguments.jobs}));
  Diagnostics& diagnostics = state.report.diagnostics;
  const Exit exit = Judge(diagnostics, arguments.strict);
  if (arguments.json) {
    PrintJson({{"generation", state.generation.number},
               {"root", state.root},
               {"digest", state.digest},
               {"imported", state.report.imported},
               {"ignored", state.report.ignored},
               {"diagnostics", ToJson(diagnostics)}});
  } else {
    PrintDiagnostics(diagnostics);
    PrintIgnored(state.report.ignored);
    PrintLine(Cat("generation ", state.generation.number, ": ", Counted(state.asset_count, "asset"),
                  ", ", Counted(state.report.imported.size(), "source"), " imported, ",
                  Tally(diagnostics)));
  }
  return exit;
}

Outcome RunStatus(const Arguments& arguments) {
  ASSIGN_OR_RETURN(const auto session, Session::Open(arguments, Session::Need::kReading));
  ASSIGN_OR_RETURN(ProjectState state, session->Status(false));
  ProjectReport& report = state.report;
  if (arguments.json) {
    Output mounts = Output::array();
    for (const SourceFolder& mount : report.mounts)
      mounts.push_back({{"mount", mount.mount}, {"path", mount.path}, {"id", kFirstLooseSource}});
    for (size_t i = 1; i < state.sources.size(); ++i)
      mounts.push_back(
          {{"mount", nullptr}, {"path", state.sources[i].path}, {"id", state.sources[i].id}});
    PrintJson({{"generation", state.generation.number},
               {"daemon", session->has_daemon()},
               {"root", state.root},
               {"digest", state.digest},
               {"pending", report.pending},
               {"failing", report.failing},
               {"mounts", mounts},
               {"ignored", report.ignored},
               {"diagnostics", ToJson(report.diagnostics)}});
    return Judge(report.diagnostics, false);
  }
  PrintDiagnostics(report.diagnostics);
  PrintLine(state.generation.number == 0
                ? "never cooked"
                : Cat("generation ", state.generation.number, ": ",
                      Counted(state.asset_count, "asset"), " in ", state.root));
  PrintLine(session->has_daemon() ? "contentd is running" : "contentd is not running");
  for (const SourceFolder& mount : report.mounts)
    PrintLine(Cat("mount    ", mount.mount, " from ", mount.path, ", source id 0x",
                  absl::Hex(kFirstLooseSource)));
  for (size_t i = 1; i < state.sources.size(); ++i)
    PrintLine(
        Cat("mount    ", state.sources[i].path, ", source id 0x", absl::Hex(state.sources[i].id)));
  PrintSome("pending  ", report.pending);
  PrintSome("failing  ", report.failing);
  std::vector<std::string> ignored;
  for (const auto& [extension, count] : report.ignored)
    ignored.push_back(CountOf(extension, count));
  if (!ignored.empty()) PrintLine(Cat("not sources: ", Join(ignored, ", ")));
  PrintLine(Cat(report.pending.size(), " pending, ", Tally(report.diagnostics)));
  return Judge(report.diagnostics, false);
}

Outcome RunWhy(const Arguments& arguments) {
  if (!arguments.from.empty() || !arguments.pak.only.empty()) return RunWhyShipped(arguments);
  ASSIGN_OR_RETURN(const auto session, Session::Open(arguments, Session::Need::kReading));
  const std::string& name = arguments.operands[0];
  ASSIGN_OR_RETURN(const Explanation why, session->Explain(session->Relative(name)));
  if (arguments.json) {
    PrintJson({{"state", why.state},
               {"source", why.source.empty() ? Output() : Output(why.source)},
               {"reason", why.reason},
               {"generation", why.generation.number},
               {"inputs", why.inputs},
               {"diagnostics", ToJson(why.diagnostics)}});
  } else {
    const bool was_tried =
        why.state == "cooked" ||
        (why.state == "failing" && !why.diagnostics.empty() && why.source != kConfigFileName);
    PrintLine(was_tried ? Cat(name, " is ", why.state, ": its source was last ",
                              why.state == "cooked" ? "cooked" : "tried", " because ", why.reason)
                        : Cat(name, " is ", why.state, ": ", why.reason));
    if (!why.source.empty()) PrintLine(Cat("source  ", why.source));
    for (const std::string& input : why.inputs) {
      if (input != why.source) PrintLine(Cat("reads   ", input));
    }
    for (const Diagnostic& diagnostic : why.diagnostics) PrintLine(FormatDiagnostic(diagnostic));
  }
  return why.state == "missing" || why.state == "ignored" ? Exit::kContentErrors : Exit::kSuccess;
}

Outcome RunWatch(const Arguments& arguments) {
  for (const int signal : {SIGINT, SIGTERM})
    std::signal(signal, [](int /*signal*/) { std::_Exit(0); });
  std::signal(SIGPIPE, SIG_DFL);
  ASSIGN_OR_RETURN(const auto session, Session::Open(arguments, Session::Need::kDaemon));
  if (arguments.problems) return WatchProblems(*session, arguments);
  const Client client = session->client();
  ASSIGN_OR_RETURN(auto now, client.Open());
  const GenerationId start = std::exchange(now, nullptr)->generation();
  const std::unique_ptr<Subscription> changes = client.Subscribe(start);
  std::fputs(Cat("watching from generation ", start.number, "\n").c_str(), stderr);
  while (true) {
    ASSIGN_OR_RETURN(const Change change, changes->Next());
    if (arguments.json) {
      PrintJson({{"generation", change.generation.number},
                 {"changed", ToJson(change.changed)},
                 {"removed", ToJson(change.removed)},
                 {"start_afresh", change.start_afresh}},
                true);
    } else {
      PrintChange(change);
    }
  }
}

Outcome RunClean(const Arguments& arguments) {
  ASSIGN_OR_RETURN(const auto session,
                   Session::Open(arguments, arguments.dry_run ? Session::Need::kReading
                                                              : Session::Need::kCleaning));
  ASSIGN_OR_RETURN(const CleanReport report,
                   session->Clean({arguments.dry_run, arguments.unmanaged}));
  if (arguments.json) {
    PrintJson({{"trashed", report.trashed},
               {"pruned", report.pruned},
               {"freed_bytes", report.freed_bytes},
               {"dry_run", arguments.dry_run}});
    return Exit::kSuccess;
  }
  for (const std::string& path : report.trashed)
    PrintLine(Cat(arguments.dry_run ? "would move " : "moved ", path, " to .trash/"));
  for (const std::string& path : report.pruned)
    PrintLine(
        Cat(arguments.dry_run ? "would take" : "took", " the parts that are gone out of ", path));
  PrintLine(Cat(arguments.dry_run ? "would free " : "freed ", report.freed_bytes / 1024,
                " KiB of cached results"));
  return Exit::kSuccess;
}

}  // namespace content
