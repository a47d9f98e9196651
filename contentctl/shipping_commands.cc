// export and pack.

#include <algorithm>

#include "absl/strings/str_replace.h"
#include "base/file_system.h"
#include "base/path.h"
#include "base/status.h"
#include "base/text.h"
#include "container/export.h"
#include "container/pack_blocks.h"
#include "contentctl/commands.h"
#include "contentctl/output.h"
#include "contentctl/progress.h"
#include "contentctl/shipper.h"

namespace content {
namespace {

// What one pak or export came to.
struct Shipped {
  Output json = {{"digest", nullptr}};
  std::string summary;
  Diagnostics diagnostics;
};

absl::StatusOr<Shipment> Plan(const Arguments& arguments, const Shipper& shipper,
                              const PakSettings& pak, Shipper::Purpose purpose,
                              Diagnostics& diagnostics) {
  absl::StatusOr<Shipment> shipment = shipper.Plan(pak, purpose, diagnostics);
  // They may be why a name is missing.
  if (!shipment.ok() && !arguments.json) PrintDiagnostics(shipper.cook_diagnostics());
  return shipment;
}

// Exit code 1 would say that the content has errors.
template <class T>
absl::StatusOr<T> OrCannotRun(absl::StatusOr<T> result) {
  return result.ok() ? std::move(result) : absl::FailedPreconditionError(result.status().message());
}

absl::Status CheckFiles(const PakSettings& pak, const std::vector<std::string>& mounted_bases) {
  if (const auto why = pak.Contradiction()) return absl::InvalidArgumentError(*why);
  if (pak.compress == false && !mounted_bases.empty())
    return absl::InvalidArgumentError("the project is a mod, and a layer is always compressed");
  for (const std::string& base : pak.bases) RETURN_IF_ERROR(OrCannotRun(RealPath(base)).status());
  if (!pak.like.empty() && !Exists(pak.like))
    return absl::InvalidArgumentError(
        Cat("there is no ", pak.like, " to be like; leave that out for a first release"));
  ASSIGN_OR_RETURN(const FileStat target, Stat(pak.path));
  for (const auto* bases : {&pak.bases, &mounted_bases}) {
    for (const std::string& base : *bases) {
      if (target.IsSameFile(Stat(base).value_or(FileStat{})))
        return absl::InvalidArgumentError(
            Cat(pak.path, " is a base of the layer; name another file"));
    }
  }
  return absl::OkStatus();
}

absl::StatusOr<WrittenPak> Write(const Shipper& shipper, const PakSettings& pak,
                                 const Shipment& shipment) {
  ProgressBar bar;
  const PackProgress progress = [&](uint64_t done, uint64_t total) {
    bar.ShowPacking(done, total);
  };
  if (shipment.layer.kind != LayerRecord::Kind::kWhole || !pak.like.empty() ||
      pak.compress.value_or(shipper.config().flags.at("pack-compress")))
    return WriteBlockPak(shipper.root(), shipment, pak.path,
                         {pak.like, shipper.threads(), progress});
  ASSIGN_OR_RETURN(const Hash128 digest,
                   WritePak(shipper.root(), shipment.Infos(), pak.path, progress));
  ASSIGN_OR_RETURN(const FileStat file, Stat(pak.path));
  return WrittenPak{digest, file.size};
}

std::string Describe(const PakSettings& pak, const Shipment& shipment, const WrittenPak& written) {
  const LayerRecord& layer = shipment.layer;
  std::string text =
      Cat(Counted(shipment.assets.size(), "asset"), " in ", FormatSize(written.size));
  if (layer.kind == LayerRecord::Kind::kPatch)
    text += Cat(", as a patch that adds ", shipment.assets.size() - shipment.replaced, ", changes ",
                shipment.replaced, " and removes ", layer.removed.size());
  if (layer.kind == LayerRecord::Kind::kAddOn)
    text += Cat(", as a layer that needs ", layer.needs.size(), " from its base");
  if (!pak.like.empty()) text += Cat("; ", FormatSize(written.wasted), " of it is wasted room");
  return text;
}

absl::StatusOr<Shipped> Pack(const Arguments& arguments, const Shipper& shipper,
                             const PakSettings& pak, Shipper::Purpose purpose) {
  std::vector<std::string> mounted = shipper.config().Bases();
  for (std::string& base : mounted) base = JoinPath(shipper.project(), base);
  RETURN_IF_ERROR(CheckFiles(pak, mounted));
  Shipped shipped;
  ASSIGN_OR_RETURN(const Shipment shipment,
                   Plan(arguments, shipper, pak, purpose, shipped.diagnostics));
  if (HasErrors(shipped.diagnostics)) return shipped;
  ASSIGN_OR_RETURN(const WrittenPak written, OrCannotRun(Write(shipper, pak, shipment)));
  constexpr const char* kKinds[] = {"whole", "patch", "add-on"};
  shipped.json = {{"digest", written.digest.ToHex()},
                  {"file", pak.path},
                  {"kind", kKinds[static_cast<size_t>(shipment.layer.kind)]},
                  {"asset_count", shipment.assets.size()},
                  {"removed_count", shipment.layer.removed.size()},
                  {"bytes", written.size},
                  {"wasted_bytes", written.wasted}};
  shipped.summary = Cat("packed to ", pak.path, ", digest ", written.digest.ToHex(), "\n",
                        Describe(pak, shipment, written));
  return shipped;
}

Exit Report(const Arguments& arguments, Shipped shipped, std::string_view failure) {
  const Exit exit = Judge(shipped.diagnostics, false);
  if (arguments.json) {
    shipped.json["diagnostics"] = ToJson(shipped.diagnostics);
    PrintJson(shipped.json);
    return exit;
  }
  PrintDiagnostics(shipped.diagnostics);
  if (exit != Exit::kSuccess) shipped.summary += Cat(failure, ": ", Tally(shipped.diagnostics));
  for (const std::string_view line : Split(shipped.summary, '\n')) {
    if (!line.empty()) PrintLine(line);
  }
  return exit;
}

PakSettings WithPathsFrom(const std::string& project, const std::string& profile, PakSettings pak) {
  const auto locate = [&](std::string& path) {
    path = JoinPath(project, absl::StrReplaceAll(path, {{"{profile}", profile}}));
  };
  locate(pak.path);
  if (!pak.like.empty()) locate(pak.like);
  std::for_each(pak.bases.begin(), pak.bases.end(), locate);
  return pak;
}

// In their order, until one has errors.
Outcome PackConfigured(const Arguments& arguments, const Shipper& shipper) {
  Shipped all{{{"paks", Output::array()}}};
  for (const Diagnostic& diagnostic : shipper.cook_diagnostics()) {
    if (diagnostic.source == kConfigFileName) all.diagnostics.push_back(diagnostic);
  }
  if (shipper.config().paks.empty() && !HasErrors(all.diagnostics))
    return absl::InvalidArgumentError(
        "name the file to write, or add [[pak]] tables to content.toml");
  std::vector<PakSettings> paks = shipper.config().paks;
  for (PakSettings& pak : paks) {
    if (arguments.pak.compress) pak.compress = arguments.pak.compress;
    if (const auto why = pak.Contradiction())
      return absl::InvalidArgumentError(Cat(pak.path, ": ", *why));
    pak = WithPathsFrom(shipper.project(), shipper.profile(), std::move(pak));
  }
  std::string failure = "nothing was packed";
  bool could_run = true;
  for (const PakSettings& pak : paks) {
    if (HasErrors(all.diagnostics)) break;
    failure = Cat("stopped at ", pak.path);
    const absl::StatusOr<Shipped> one =
        Pack(arguments, shipper, pak, Shipper::Purpose::kConfiguredPak);
    if (!one.ok()) {
      Diagnostic& why = all.diagnostics.emplace_back(ToDiagnostic(one.status(), pak.path));
      could_run = IsContentError(one.status()) || absl::IsNotFound(one.status());
      if (!IsContentError(one.status())) why.code = could_run ? "no-such-asset" : "cannot-run";
      break;
    }
    all.diagnostics.insert(all.diagnostics.end(), one->diagnostics.begin(), one->diagnostics.end());
    all.summary += one->summary + "\n";
    if (!HasErrors(one->diagnostics)) all.json["paks"].push_back(one->json);
  }
  SortDiagnostics(all.diagnostics);
  const Exit exit = Report(arguments, std::move(all), failure);
  return could_run ? exit : Exit::kCannotRun;
}

}  // namespace

Outcome RunExport(const Arguments& arguments) {
  ASSIGN_OR_RETURN(const Shipper shipper, Shipper::Cook(arguments));
  PakSettings choice = arguments.pak;
  choice.path = arguments.operands[0];
  Shipped shipped;
  ASSIGN_OR_RETURN(const Shipment shipment, Plan(arguments, shipper, choice,
                                                 Shipper::Purpose::kExport, shipped.diagnostics));
  if (!HasErrors(shipped.diagnostics)) {
    ASSIGN_OR_RETURN(const Hash128 digest,
                     OrCannotRun(ExportRoot(shipper.root(), shipment.Infos(), choice.path)));
    shipped.json["digest"] = digest.ToHex();
    shipped.summary = Cat("exported to ", choice.path, ", digest ", digest.ToHex());
  }
  return Report(arguments, std::move(shipped), "nothing was exported");
}

Outcome RunPack(const Arguments& arguments) {
  PakSettings pak = arguments.pak;
  if (const auto why = pak.Contradiction()) return absl::InvalidArgumentError(*why);
  if (arguments.operands.empty() &&
      !(pak.only.empty() && pak.except.empty() && pak.bases.empty() && pak.like.empty()))
    return absl::InvalidArgumentError("name the file to write, right after pack");
  ASSIGN_OR_RETURN(const Shipper shipper, Shipper::Cook(arguments));
  if (arguments.operands.empty()) return PackConfigured(arguments, shipper);
  pak.path = arguments.operands[0];
  ASSIGN_OR_RETURN(Shipped shipped, Pack(arguments, shipper, pak, Shipper::Purpose::kTypedPak));
  return Report(arguments, std::move(shipped), "nothing was packed");
}

}  // namespace content
