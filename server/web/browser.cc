#include "server/web/browser.h"

#include <nlohmann/json.hpp>

#include "absl/strings/numbers.h"
#include "base/path.h"
#include "base/status.h"
#include "base/text.h"
#include "container/extract/glb_writer.h"
#include "container/extract/texture_file.h"
#include "format/unknown_types.h"
#include "server/web/asset_facts.h"
#include "server/web/page_files.h"
#include "server/web/search.h"

namespace content {
namespace {

using Reply = absl::StatusOr<HttpReply>;
using Value = nlohmann::json;

constexpr size_t kMostShown = 500;

HttpReply AsReply(const Value& value) {
  return {"application/json", Bytes(value.dump(-1, ' ', false, Value::error_handler_t::replace))};
}

Value ValueOf(const AssetInfo& asset) {
  return {{"path", asset.path.str()},
          {"key", asset.key.ToString()},
          {"guid", asset.guid.empty() ? "" : asset.guid.ToString()},
          {"type", TypeLabel(asset.type)},
          {"source", asset.source},
          {"stale", asset.stale}};
}

Value ValueOf(const Diagnostic& found) {
  return {{"severity", SeverityName(found.severity)},
          {"code", found.code},
          {"source", found.source},
          {"message", found.message},
          {"line", found.line}};
}

template <class T>
Value Some(const std::vector<T>& items, size_t most = kMostShown) {
  Value shown = Value::array();
  for (size_t i = 0; i < std::min(items.size(), most); ++i) shown.push_back(ValueOf(items[i]));
  return {{"items", shown}, {"count", items.size()}};
}

Value ValueOf(const Listing& listing) {
  Value assets = Value::array();
  for (const AssetInfo& asset : listing.assets) assets.push_back(ValueOf(asset));
  return {{"assets", assets}, {"folders", listing.folders}, {"next", listing.next}};
}

Value PagesOf(const SpriteAtlas& atlas) {
  Value pages = Value::array();
  for (const AssetHandle& page : atlas.references.handles)
    pages.push_back({{"key", page.key.ToString()}, {"sprites", Value::array()}});
  for (const Sprite& sprite : atlas.sprites)
    pages[sprite.page]["sprites"].push_back(
        {sprite.name, sprite.x, sprite.y, sprite.width, sprite.height});
  return pages;
}

// The model that an asset is a part of, or else "".
std::string ModelOf(const AssetInfo& asset) {
  const std::string folder = DirName(asset.path.str());
  if (asset.type == AssetType::kModelNodes) return WithoutExtension(asset.path.str());
  return Extension(folder) == ".parts" ? WithoutExtension(folder) + ".model" : "";
}

// Every model, prototype and scene that needs it, after whatever else does so directly and is no
// part of one of those.
absl::StatusOr<std::vector<AssetInfo>> UsersOf(const Container& container, const AssetInfo& asset) {
  const auto is_whole = [](const AssetInfo& user) {
    return user.type == AssetType::kModel || user.type == AssetType::kScene;
  };
  ASSIGN_OR_RETURN(std::vector<AssetInfo> wholes, container.Closure(asset.key, {.reverse = true}));
  std::erase_if(wholes, std::not_fn(is_whole));
  std::set<std::string> paths;
  for (const AssetInfo& whole : wholes) paths.insert(whole.path.str());
  ASSIGN_OR_RETURN(std::vector<AssetInfo> users,
                   container.Closure(asset.key, {.reverse = true, .direct = true}));
  std::erase_if(users, [&](const AssetInfo& user) {
    return is_whole(user) || (paths.contains(ModelOf(user)) && ModelOf(user) != ModelOf(asset));
  });
  users.insert(users.end(), wholes.begin(), wholes.end());
  return users;
}

// What is drawn for an asset that cannot be seen alone: its model, or for a clip that of its rig.
absl::StatusOr<AssetInfo> AssetToDraw(const Container& container, const AssetInfo& asset) {
  std::string model =
      asset.type == AssetType::kMesh || IsMaterial(asset.type) ? "" : ModelOf(asset);
  if (IsClip(asset.type)) {
    ASSIGN_OR_RETURN(const auto needs, container.Closure(asset.key, {.direct = true}));
    for (const AssetInfo& need : needs) {
      if (need.type == AssetType::kSkeleton) model = ModelOf(need);
    }
  }
  return model.empty() || asset.type == AssetType::kModel ? asset : container.Find(model);
}

// One request's view of the project.
class Visit {
 public:
  Visit(Cooker& cooker, const Calls& calls, const HttpQuery& query)
      : cooker_(cooker), calls_(calls), query_(query) {}

  // To name another profile would have it cooked, and the page only reads.
  absl::Status Open() {
    const std::vector<std::string> profiles = cooker_.ActiveProfiles();
    profile_ = std::count(profiles.begin(), profiles.end(), query_.Text("profile")) > 0
                   ? query_.Text("profile")
                   : cooker_.options().profiles[0];
    ASSIGN_OR_RETURN(timeline_, cooker_.TimelineOf(profile_));
    snapshot_ = timeline_->Newest();
    sources_ = snapshot_->Sources();
    return absl::OkStatus();
  }

  // Waits a moment for a generation other than the one given.
  Reply State() {
    if (query_.Text("generation") == Cat(snapshot_->generation().number))
      snapshot_ = timeline_->WaitForOtherThan(snapshot_->source().history, snapshot_->generation(),
                                              std::chrono::milliseconds(700));
    ASSIGN_OR_RETURN(Overview overview, cooker_.Survey(profile_));
    std::erase_if(overview.diagnostics,
                  [](const Diagnostic& found) { return found.severity == Severity::kNote; });
    const auto warnings = std::stable_partition(
        overview.diagnostics.begin(), overview.diagnostics.end(),
        [](const Diagnostic& found) { return found.severity == Severity::kError; });
    Value mounts = Value::array();
    for (const SourceFolder& folder : overview.folders)
      mounts.push_back({{"id", kFirstLooseSource}, {"path", folder.path}, {"mount", folder.mount}});
    for (const MountedSource& mount : snapshot_->source().mounts->resolver.sources())
      mounts.push_back({{"id", mount.id}, {"path", mount.path}, {"mount", ""}});
    return AsReply({{"project", BaseName(cooker_.options().root)},
                    {"profile", profile_},
                    {"profiles", cooker_.ActiveProfiles()},
                    {"generation", snapshot_->generation().number},
                    {"digest", snapshot_->source().digest.ToHex()},
                    {"assets", snapshot_->source().asset_count},
                    {"manual", cooker_.options().mode != CookerOptions::Mode::kAutomatic},
                    {"queue", {{"items", overview.queue}, {"count", overview.pending}}},
                    {"problems", Some(overview.diagnostics)},
                    {"errors", warnings - overview.diagnostics.begin()},
                    {"mounts", mounts},
                    {"clients", calls_.Subscribers()}});
  }

  Reply List() {
    ASSIGN_OR_RETURN(const Listing listing,
                     sources_.List({query_.Text("folder"), false, query_.Text("after")}));
    return AsReply(ValueOf(listing));
  }

  Reply Search() {
    ASSIGN_OR_RETURN(const Listing found, SearchAssets(sources_, query_.Text("text"),
                                                       query_.Text("type"), query_.Text("after")));
    return AsReply(ValueOf(found));
  }

  Reply Sizes() {
    ASSIGN_OR_RETURN(const ContentStats stats, cooker_.Measure(profile_));
    Value folders = Value::array();
    for (const Tallied& folder : stats.folders) folders.push_back({folder.name, folder.amount});
    return AsReply(folders);
  }

  Reply Unused() {
    ASSIGN_OR_RETURN(const UnusedFiles unused,
                     cooker_.Unused(profile_, {}, Cooker::Look::kAsLastPublished));
    Value files = Value::array();
    for (const UnusedFiles::File& file : unused.files) files.push_back({file.path, file.size});
    return AsReply({{"files", files}, {"failing", unused.failing}});
  }

  // A source that has never cooked has a story but no asset.
  Reply Asset() {
    std::string name = query_.Text("name");
    if (!name.starts_with('/') && name.ends_with(kMetaExtension)) name = WithoutExtension(name);
    const absl::StatusOr<VirtualPathResolver::Match> match = sources_.Find(name);
    if (!absl::IsNotFound(match.status())) RETURN_IF_ERROR(match.status());
    ASSIGN_OR_RETURN(const Explanation why,
                     cooker_.Why(profile_, name, Cooker::Look::kAsLastPublished));
    Value reply = {{"asset", nullptr},
                   {"state", why.state},
                   {"source", why.source},
                   {"reason", why.reason},
                   {"generation", why.generation.number},
                   {"inputs", why.inputs},
                   {"settings", SettingsOf(why.source)},
                   {"renamed", why.renamed},
                   {"problems", Some(why.diagnostics)}};
    if (!match.ok()) return AsReply(reply);
    const MountedSource& source = sources_.sources()[match->source];
    if (match->asset.source.empty())
      reply.update(
          {{"state", "mounted"},
           {"reason", Cat("it is served from ", match->source == 0 ? "the base" : source.path)}});
    ASSIGN_OR_RETURN(const AssetFacts facts, FindFacts(*source.container, match->asset));
    ASSIGN_OR_RETURN(const auto needs,
                     source.container->Closure(match->asset.key, {.direct = true}));
    ASSIGN_OR_RETURN(const auto users, UsersOf(*source.container, match->asset));
    reply["asset"] = ValueOf(match->asset);
    reply["asset"].update({{"size", facts.size},
                           {"totalSize", facts.total_size},
                           {"version", facts.version.ToHex()},
                           {"facts", facts.lines},
                           {"lods", facts.lods},
                           {"mips", facts.mips},
                           {"text", facts.text},
                           {"isTextCut", facts.is_text_cut},
                           {"layers", facts.layers},
                           {"isCube", facts.is_cube},
                           {"isHdr", facts.is_hdr},
                           {"pages", facts.atlas ? PagesOf(*facts.atlas) : Value::array()},
                           {"needs", Some(needs, SIZE_MAX)},
                           {"users", Some(users, SIZE_MAX)}});
    return AsReply(reply);
  }

  Reply Model() {
    ASSIGN_OR_RETURN(const VirtualPathResolver::Match match, sources_.Find(query_.Text("name")));
    const Container& container = *sources_.sources()[match.source].container;
    const auto uri = [&](const AssetKey& key) {
      return Cat("api/texture?profile=", profile_, "&side=", query_.Number("side"),
                 "&name=", key.ToString());
    };
    GlbOptions options{.texture_uri = uri, .lod = query_.Number("lod"), .marks_roles = true};
    if (IsClip(match.asset.type)) options.only_clip = {match.asset.key, match.asset.type};
    ASSIGN_OR_RETURN(const AssetInfo drawn, AssetToDraw(container, match.asset));
    ASSIGN_OR_RETURN(std::string glb, WriteGlb(container, drawn, options));
    return HttpReply{"model/gltf-binary", Bytes(std::move(glb))};
  }

  // The mip that is named, or else the largest that fits the side.
  Reply Picture() {
    ASSIGN_OR_RETURN(const VirtualPathResolver::Match match, sources_.Find(query_.Text("name")));
    ASSIGN_OR_RETURN(const auto texture, ReadChecked(*sources_.sources()[match.source].container,
                                                     match.asset.key, DecodeTexture));
    const std::vector<Mip>& mips = texture.value.mips;
    size_t mip = query_.Number("mip");
    if (mip >= mips.size()) return absl::NotFoundError("the texture has no such mip");
    for (const uint64_t side = query_.Number("side");
         side != 0 && mip + 1 < mips.size() && std::max(mips[mip].width, mips[mip].height) > side;)
      ++mip;
    PictureOptions options{.mip = mip, .channels = query_.Text("channels"), .as_sheet = true};
    // Layers count from 1.
    if (query_.Number("layer") > 0) options.layer = query_.Number("layer") - 1;
    if (int stops = 0; absl::SimpleAtoi(query_.Text("stops"), &stops))
      options.exposure = std::ldexp(1.0, std::clamp(stops, -24, 24));
    ASSIGN_OR_RETURN(const Bytes png, WriteMipPng(texture, options));
    return HttpReply{"image/png", png};
  }

 private:
  Value SettingsOf(const std::string& source) {
    Value settings = Value::array();
    for (const SettingInUse& setting :
         cooker_.GetSettings(profile_, source, Cooker::Look::kAsLastPublished)
             .value_or(SourceSettings{})
             .settings)
      settings.push_back({{"name", setting.name},
                          {"value", setting.value},
                          {"help", setting.help},
                          {"origin", setting.origin},
                          {"place", setting.place}});
    return settings;
  }

  Cooker& cooker_;
  const Calls& calls_;
  const HttpQuery& query_;
  std::string profile_;
  const Timeline* timeline_ = nullptr;
  std::shared_ptr<const Snapshot> snapshot_;
  VirtualPathResolver sources_;
};
}  // namespace

HttpRoutes BrowserRoutes(Cooker& cooker, const Calls& calls) {
  HttpRoutes routes;
  const auto add_file = [&](const char* path, const char* file, const char* type) {
    routes[path] = [=](const HttpQuery& /*query*/) {
      return HttpReply{type, Bytes(PageFile(file), nullptr)};
    };
  };
  add_file("/", "index.html", "text/html; charset=utf-8");
  add_file("/app.css", "app.css", "text/css; charset=utf-8");
  add_file("/app.js", "app.js", "text/javascript; charset=utf-8");
  add_file("/icon.svg", "icon.svg", "image/svg+xml");
  const auto add = [&](const char* path, Reply (Visit::*answer)()) {
    routes[path] = [&cooker, &calls, answer](const HttpQuery& query) -> Reply {
      Visit visit(cooker, calls, query);
      RETURN_IF_ERROR(visit.Open());
      return (visit.*answer)();
    };
  };
  add("/api/state", &Visit::State);
  add("/api/list", &Visit::List);
  add("/api/search", &Visit::Search);
  add("/api/sizes", &Visit::Sizes);
  add("/api/unused", &Visit::Unused);
  add("/api/asset", &Visit::Asset);
  add("/api/model", &Visit::Model);
  add("/api/texture", &Visit::Picture);
  return routes;
}

}  // namespace content
