#include <cstdio>

#include "base/json.h"
#include "base/status.h"
#include "base/text.h"
#include "client/wire.h"
#include "container/listing.h"
#include "contentctl/call.h"
#include "contentctl/commands.h"
#include "contentctl/describe.h"
#include "contentctl/output.h"
#include "contentctl/session.h"

namespace content {
namespace {

absl::Status PrintGraph(const Container& container, const AssetInfo& start,
                        std::vector<AssetInfo> assets, const ClosureQuery& query) {
  if (query.direct) assets.clear();
  assets.insert(assets.begin(), start);
  PrintLine("digraph dependencies {");
  PrintLine(Cat("  ", QuoteJson(start.path.str()), " [style=bold];"));
  for (const AssetInfo& asset : assets) {
    ASSIGN_OR_RETURN(const auto neighbours, container.Closure(asset.key, {query.reverse, true}));
    for (const AssetInfo& other : neighbours) {
      PrintLine(Cat("  ", QuoteJson((query.reverse ? other : asset).path.str()), " -> ",
                    QuoteJson((query.reverse ? asset : other).path.str()), ";"));
    }
  }
  PrintLine("}");
  return absl::OkStatus();
}

absl::StatusOr<Listing> ListAll(const Content& content, const ListQuery& query) {
  return ListEveryPage(query, [&](const ListQuery& page) { return content.resolver.List(page); });
}

// Nothing where the name is to stand for one asset.
absl::StatusOr<std::optional<std::vector<AssetInfo>>> UsersOfWholeSource(
    const Content& content, const Arguments& arguments) {
  if (!arguments.reverse || arguments.dot || content.session == nullptr) {
    if (arguments.whole_source != true) return std::nullopt;
    return absl::InvalidArgumentError(
        "--whole-source goes with --reverse, and not with --dot or --from");
  }
  const Session& session = *content.session;
  if (!arguments.whole_source.value_or(
          session.GetConfig().value_or(Config()).IsOn("deps-whole-source")))
    return std::nullopt;
  v1::GetClosureRequest request;
  request.mutable_view()->set_profile(arguments.profile);
  request.set_name(ToWire(session.Relative(arguments.operands[0])));
  request.set_reverse(true);
  request.set_direct(arguments.direct);
  request.set_whole_source(true);
  request.set_page_size(UINT32_MAX);
  const auto response =
      CallForAllPages(session.channel(), &v1::ContentService::Stub::GetClosure, request);
  if (absl::IsNotFound(response.status())) return std::nullopt;
  RETURN_IF_ERROR(response.status());
  return FromWire(response->assets());
}

}  // namespace

Outcome RunList(const Arguments& arguments) {
  ASSIGN_OR_RETURN(const Content content, Content::Open(arguments));
  const std::string prefix = arguments.operands.empty() ? "/" : arguments.operands[0];
  if (!prefix.starts_with('/'))
    return absl::InvalidArgumentError(
        prefix.ends_with(".pak")
            ? "to look into a pak, give it with --from"
            : "a prefix is the start of a virtual path, such as /Content/props");
  ASSIGN_OR_RETURN(Listing listing,
                   ListAll(content, {.prefix = prefix, .recursive = arguments.recursive}));
  // With one mount, its contents are what is wanted.
  if (arguments.operands.empty() && listing.assets.empty() && listing.folders.size() == 1) {
    ASSIGN_OR_RETURN(listing, ListAll(content, {.prefix = listing.folders[0], .recursive = false}));
  }
  if (arguments.json) {
    PrintJson({{"assets", ToJson(listing.assets)}, {"folders", listing.folders}});
    return Exit::kSuccess;
  }
  for (const std::string& folder : listing.folders) PrintLine(Cat("folder    ", folder));
  PrintAssets(listing.assets);
  if (listing.assets.empty() && listing.folders.empty())
    std::fputs(content.never_cooked ? "nothing is cooked yet; run contentctl cook\n"
                                    : "nothing is there\n",
               stderr);
  return Exit::kSuccess;
}

Outcome RunResolve(const Arguments& arguments) {
  ASSIGN_OR_RETURN(const Content content, Content::Open(arguments));
  std::vector<AssetInfo> assets;
  Diagnostics misses;
  ASSIGN_OR_RETURN(const auto found, content.FindAll(arguments.operands));
  for (size_t i = 0; i < found.size(); ++i) {
    if (const std::optional<Content::Found>& asset = found[i]) {
      assets.push_back(*asset);
    } else {
      misses.push_back(
          {Severity::kError, "no-such-asset", "", content.DescribeMiss(arguments.operands[i])});
    }
  }
  if (arguments.json) {
    PrintJson({{"assets", ToJson(assets)}, {"diagnostics", ToJson(misses)}});
  } else {
    for (const AssetInfo& asset : assets)
      PrintLine(
          Cat(asset.path.str(), "  ", asset.key.ToString(),
              asset.guid.empty() ? "" : Cat("  ", asset.guid.ToString(), "  ", asset.source)));
    PrintDiagnostics(misses);
  }
  return Judge(misses, false);
}

Outcome RunDeps(const Arguments& arguments) {
  ASSIGN_OR_RETURN(const Content content, Content::Open(arguments));
  ASSIGN_OR_RETURN(std::optional<std::vector<AssetInfo>> users,
                   UsersOfWholeSource(content, arguments));
  const ClosureQuery query{arguments.reverse, arguments.direct};
  Content::Found asset;
  if (!users) {
    ASSIGN_OR_RETURN(asset, content.Find(arguments.operands[0]));
    ASSIGN_OR_RETURN(users, asset.container->Closure(asset.key, query));
  }
  const std::vector<AssetInfo>& assets = *users;
  if (arguments.json) {
    PrintJson({{"assets", ToJson(assets)}});
  } else if (arguments.dot) {
    RETURN_IF_ERROR(PrintGraph(*asset.container, asset, assets, query));
  } else {
    PrintAssets(assets);
  }
  return Exit::kSuccess;
}

Outcome RunInspect(const Arguments& arguments) {
  ASSIGN_OR_RETURN(const Content content, Content::Open(arguments));
  ASSIGN_OR_RETURN(const Content::Found asset, content.Find(arguments.operands[0]));
  ASSIGN_OR_RETURN(const Output description, Describe(*asset.container, asset));
  if (arguments.json) {
    PrintJson(description);
  } else {
    PrintTree(description);
  }
  return Exit::kSuccess;
}

Outcome RunCat(const Arguments& arguments) {
  ASSIGN_OR_RETURN(const Content content, Content::Open(arguments));
  ASSIGN_OR_RETURN(const Content::Found asset, content.Find(arguments.operands[0]));
  ASSIGN_OR_RETURN(const Bytes descriptor, asset.container->ReadDescriptor(asset.key));
  std::fwrite(descriptor.view().data(), 1, descriptor.size(), stdout);
  return Exit::kSuccess;
}

}  // namespace content
