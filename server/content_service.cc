#include <algorithm>
#include <set>

#include "base/metrics/metrics.h"
#include "base/path.h"
#include "base/status.h"
#include "base/text.h"
#include "client/grpc_status.h"
#include "client/wire.h"
#include "content/v1/content.grpc.pb.h"
#include "format/descriptor.h"
#include "server/access/grpc_host.h"
#include "server/batch_reads.h"
#include "server/chunk_writer.h"
#include "server/content_messages.h"
#include "server/reply_pages.h"
#include "server/scene_message.h"
#include "server/scope.h"
#include "server/services.h"

namespace content {
namespace {

using namespace std::chrono_literals;
using Context = grpc::ServerContext;
using SnapshotPointer = std::shared_ptr<const Snapshot>;

template <class Request>
using ChunkStream = grpc::ServerSplitStreamer<Request, grpc::ByteBuffer>;

class ContentService final : public v1::ContentService::Service {
 public:
  ContentService(Cooker& cooker, Leases& leases, Guard& guard)
      : cooker_(cooker), leases_(leases), guard_(guard) {
    SendAsBytes<v1::ReadRequest>("Read");
    SendAsBytes<v1::ReadClosureRequest>("ReadClosure");
  }

  grpc::Status Resolve(Context* context, const v1::ResolveRequest* request,
                       v1::ResolveResponse* response) override {
    return ToWire(Answer(*context, *request, *response));
  }
  grpc::Status List(Context* context, const v1::ListRequest* request,
                    v1::ListResponse* response) override {
    return ToWire(Answer(*context, *request, *response));
  }
  grpc::Status GetClosure(Context* context, const v1::GetClosureRequest* request,
                          v1::GetClosureResponse* response) override {
    return ToWire(Answer(*context, *request, *response));
  }
  grpc::Status ReadAssets(Context* context, const v1::ReadAssetsRequest* request,
                          grpc::ServerWriter<v1::ReadAssetsResponse>* stream) override {
    return ToWire(AnswerBatch(*context, *request, *stream, SendAssets));
  }
  grpc::Status ReadRanges(Context* context, const v1::ReadRangesRequest* request,
                          grpc::ServerWriter<v1::ReadRangesResponse>* stream) override {
    return ToWire(AnswerBatch(*context, *request, *stream, SendRanges));
  }
  grpc::Status FlattenScene(Context* context, const v1::FlattenSceneRequest* request,
                            v1::FlattenSceneResponse* response) override {
    return ToWire(Answer(*context, *request, *response));
  }
  grpc::Status Pin(Context* context, const v1::PinRequest* request,
                   v1::PinResponse* response) override {
    return ToWire(Answer(*context, *request, *response));
  }
  grpc::Status Cook(Context* context, const v1::CookRequest* request,
                    v1::CookResponse* response) override {
    return ToWire(Answer(*context, *request, *response));
  }
  grpc::Status GetStatus(Context* context, const v1::GetStatusRequest* request,
                         v1::GetStatusResponse* response) override {
    return ToWire(Answer(*context, *request, *response));
  }
  grpc::Status Subscribe(Context* context, const v1::SubscribeRequest* request,
                         grpc::ServerWriter<v1::SubscribeResponse>* stream) override {
    return ToWire(Answer(*context, *request, *stream));
  }
  grpc::Status Unpin(Context* /*context*/, const v1::UnpinRequest* request,
                     v1::UnpinResponse* /*response*/) override {
    leases_.Unpin(request->pin());
    return grpc::Status::OK;
  }

 private:
  // As the generated code does for a split stream, but the replies come serialised.
  template <class Request>
  void SendAsBytes(const std::string& method) {
    const auto answer = [this](Context* context, ChunkStream<Request>* stream) {
      Request request;
      return ToWire(stream->Read(&request) ? Answer(*context, request, *stream)
                                           : absl::InvalidArgumentError("there is no request"));
    };
    MarkMethodStreamed(
        Request::descriptor()
            ->file()
            ->FindServiceByName("ContentService")
            ->FindMethodByName(method)
            ->index(),
        new grpc::internal::SplitServerStreamingHandler<Request, grpc::ByteBuffer>(answer));
  }

  absl::StatusOr<CookReply> Await(Context& context, CookRequest request) {
    request.cancelled = [&] { return context.IsCancelled(); };
    return cooker_.Cook(std::move(request));
  }

  absl::StatusOr<SnapshotPointer> SnapshotFor(Context& context, const v1::View& view,
                                              std::vector<std::string> names = {}) {
    if (view.wait() != v1::WAIT_UNSPECIFIED) {
      if (view.has_generation())
        return absl::InvalidArgumentError("a view cannot both wait and name a generation");
      if (view.wait() != v1::WAIT_NAMED) names.clear();
      ASSIGN_OR_RETURN(const CookReply reply, Await(context, {.profile = view.profile(),
                                                              .only_barrier = true,
                                                              .assets = std::move(names)}));
      return reply.snapshot;
    }
    ASSIGN_OR_RETURN(const Timeline* timeline, cooker_.TimelineOf(view.profile()));
    if (!view.has_generation()) return timeline->Newest();
    const v1::Generation& wanted = view.generation();
    SnapshotPointer snapshot = timeline->At({wanted.number()});
    if (snapshot != nullptr &&
        (wanted.history() == 0 || wanted.history() == snapshot->source().history))
      return snapshot;
    return absl::FailedPreconditionError(Cat("generation ", wanted.number(),
                                             " is not kept; the newest is ",
                                             timeline->Newest()->generation().number));
  }

  absl::StatusOr<Scope> ScopeFor(Context& context, const v1::View& view,
                                 std::vector<std::string> names = {}) {
    Scope scope;
    ASSIGN_OR_RETURN(scope.snapshot, SnapshotFor(context, view, std::move(names)));
    const VirtualPathResolver all = scope.snapshot->Sources();
    for (const MountedSource& source : all.sources()) {
      if (!view.has_source_id() || view.source_id() == source.id) scope.resolver.Add(source);
    }
    if (scope.resolver.sources().empty())
      return absl::InvalidArgumentError(Cat("no source has the id ", view.source_id()));
    return scope;
  }

  absl::Status Answer(Context& context, const v1::ResolveRequest& request,
                      v1::ResolveResponse& response) {
    const bool hurries = request.view().wait() == v1::WAIT_NAMED;
    ASSIGN_OR_RETURN(const Scope scope,
                     ScopeFor(context, request.view(),
                              hurries ? FromWire(request.names()) : std::vector<std::string>()));
    Name(*scope.snapshot, response.mutable_generation());
    if (request.packed()) return scope.ResolvePacked(request.names(), response);
    ASSIGN_OR_RETURN(const auto matches, scope.resolver.Resolve(FromWire(request.names())));
    for (const auto& match : matches) {
      v1::Asset* message = response.add_assets();
      if (match) Describe(match->asset, scope.resolver.sources()[match->source], message);
    }
    return absl::OkStatus();
  }

  absl::Status Answer(Context& context, const v1::ListRequest& request,
                      v1::ListResponse& response) {
    ASSIGN_OR_RETURN(const Scope scope, ScopeFor(context, request.view()));
    const size_t limit = request.page_size() == 0 ? 1000 : std::min(request.page_size(), 2000U);
    ASSIGN_OR_RETURN(
        const Listing listing,
        scope.resolver.List({request.prefix(), request.recursive(), request.page_token(), limit}));
    Name(*scope.snapshot, response.mutable_generation());
    for (const AssetInfo& asset : listing.assets) {
      // Only the project's own assets know their sources.
      ASSIGN_OR_RETURN(const Scope::Found found, asset.source.empty()
                                                     ? scope.Find(asset.path.str())
                                                     : Scope::Found{asset, {kFirstLooseSource}});
      Describe(asset, found.source, response.add_assets());
    }
    ToWire(listing.folders, response.mutable_folders());
    response.set_next_page_token(listing.next);
    return absl::OkStatus();
  }

  absl::Status Answer(Context& context, const v1::GetClosureRequest& request,
                      v1::GetClosureResponse& response) {
    ASSIGN_OR_RETURN(const Scope scope, ScopeFor(context, request.view(), {request.name()}));
    std::optional<std::vector<AssetInfo>> closure;
    MountedSource source{kFirstLooseSource};
    if (request.whole_source() && request.reverse()) {
      ASSIGN_OR_RETURN(closure, cooker_.UsersOf(request.view().profile(), *scope.snapshot,
                                                NormalizePath(request.name()), request.direct()));
    }
    if (!closure) {
      ASSIGN_OR_RETURN(const Scope::Found found, scope.Find(request.name()));
      source = found.source;
      ASSIGN_OR_RETURN(closure, source.container->Closure(found.asset.key,
                                                          {request.reverse(), request.direct()}));
    }
    Name(*scope.snapshot, response.mutable_generation());
    size_t bytes = 0;
    for (const AssetInfo& asset : *closure) {
      if (!request.page_token().empty() && asset.path.str() <= request.page_token()) continue;
      const auto count = static_cast<uint32_t>(response.assets_size());
      if (request.page_size() != 0 && (count == request.page_size() || bytes > kPageBytes)) {
        response.set_next_page_token(response.assets().rbegin()->path());
        break;
      }
      v1::Asset* message = response.add_assets();
      Describe(asset, source, message);
      if (request.page_size() != 0) bytes += message->ByteSizeLong() + sizeof(uint32_t);
    }
    return absl::OkStatus();
  }

  absl::Status Answer(Context& context, const v1::ReadRequest& request,
                      ChunkStream<v1::ReadRequest>& stream) {
    const v1::ResourceKind kind = request.resource().kind();
    if (!request.has_name() && kind != v1::RESOURCE_KIND_BUFFER &&
        kind != v1::RESOURCE_KIND_TEXTURE)
      return absl::InvalidArgumentError("give a name, or a resource with its kind");
    ASSIGN_OR_RETURN(const Scope scope, ScopeFor(context, request.view(),
                                                 request.has_name() ? std::vector{request.name()}
                                                                    : std::vector<std::string>()));
    const uint64_t length = request.has_length() ? request.length() : UINT64_MAX;
    if (request.has_name()) {
      ASSIGN_OR_RETURN(const Scope::Found found, scope.Find(request.name()));
      ASSIGN_OR_RETURN(const Bytes descriptor,
                       found.source.container->ReadDescriptor(found.asset.key));
      return ChunkWriter<v1::ReadResponse>(*scope.snapshot, found.source, leases_, context, stream)
          .SendDescriptor(found.asset, descriptor, request.offset(), length);
    }
    const MountedSource& source = scope.resolver.sources()[0];
    ASSIGN_OR_RETURN(const RowId id, FromWire(request.resource()));
    ASSIGN_OR_RETURN(const ResourceRow row, source.container->ReadRow(id));
    return ChunkWriter<v1::ReadResponse>(*scope.snapshot, source, leases_, context, stream)
        .SendPayload(id, row, request.offset(), length);
  }

  absl::Status Answer(Context& context, const v1::ReadClosureRequest& request,
                      ChunkStream<v1::ReadClosureRequest>& stream) {
    ASSIGN_OR_RETURN(const Scope scope, ScopeFor(context, request.view(), {request.name()}));
    ASSIGN_OR_RETURN(const Scope::Found first, scope.Find(request.name()));
    const Container& container = *first.source.container;
    ASSIGN_OR_RETURN(std::vector<AssetInfo> assets, container.Closure(first.asset.key, {}));
    assets.insert(assets.begin(), first.asset);
    ChunkWriter<v1::ReadClosureResponse> writer(*scope.snapshot, first.source, leases_, context,
                                                stream);
    std::set<RowId> rows;
    for (const AssetInfo& asset : assets) {
      ASSIGN_OR_RETURN(const Bytes descriptor, container.ReadDescriptor(asset.key));
      ASSIGN_OR_RETURN(const References references, ReadReferences(descriptor.view()));
      rows.insert(references.rows.begin(), references.rows.end());
      RETURN_IF_ERROR(writer.SendDescriptor(asset, descriptor));
    }
    const std::set<uint64_t> had(request.have_hashes().begin(), request.have_hashes().end());
    for (const RowId& id : rows) {
      ASSIGN_OR_RETURN(const ResourceRow row, container.ReadRow(id));
      const bool skipped = row.hash != 0 && had.contains(row.hash);
      writer.message().set_skipped(skipped);
      RETURN_IF_ERROR(writer.SendPayload(id, row, 0, skipped ? 0 : row.size));
    }
    return absl::OkStatus();
  }

  template <class Response>
  absl::Status AnswerBatch(Context& context, const auto& request,
                           grpc::ServerWriter<Response>& stream, const auto& send_all) {
    ASSIGN_OR_RETURN(const Scope scope, ScopeFor(context, request.view()));
    return send_all(*scope.resolver.sources()[0].container, request, [&](Response& message) {
      Name(*scope.snapshot, message.mutable_generation());
      Count(Counter::kBytesSent, message.ByteSizeLong());
      return leases_.WriteOrCancel([&] { return stream.Write(message); },
                                   [&] { context.TryCancel(); })
                 ? absl::OkStatus()
                 : absl::CancelledError("the client has gone");
    });
  }

  absl::Status Answer(Context& context, const v1::FlattenSceneRequest& request,
                      v1::FlattenSceneResponse& response) {
    if (request.view().has_generation())
      return absl::InvalidArgumentError("a scene is resolved against the newest generation only");
    ASSIGN_OR_RETURN(SnapshotPointer snapshot, SnapshotFor(context, request.view()));
    ASSIGN_OR_RETURN(
        const ScenePreview preview,
        cooker_.Preview(request.view().profile(), request.source(), request.text(), snapshot));
    Name(*snapshot, response.mutable_generation());
    return DescribePreview(preview, *snapshot->WithBase(), response);
  }

  absl::Status Answer(Context& context, const v1::PinRequest& request, v1::PinResponse& response) {
    const std::chrono::seconds time(request.seconds() == 0 ? 300
                                                           : std::min(request.seconds(), 3600U));
    uint64_t pin = request.pin();
    SnapshotPointer snapshot = leases_.Renew(pin, time);
    if (pin == 0) {
      ASSIGN_OR_RETURN(snapshot, SnapshotFor(context, request.view()));
      ASSIGN_OR_RETURN(pin,
                       leases_.Pin(snapshot, time, request.while_running() ? context.peer() : ""));
    }
    if (snapshot == nullptr) return absl::FailedPreconditionError("the pin has expired");
    Name(*snapshot, response.mutable_generation());
    response.set_pin(pin);
    response.set_seconds(time.count());
    ListSources(*snapshot, *response.mutable_sources());
    if (snapshot->source().mounts->base != nullptr) return absl::OkStatus();
    if (const auto& file = snapshot->source().data[ResourceKind::kBuffer])
      response.set_buffers_file(ToWire(file->path()));
    if (const auto& file = snapshot->source().data[ResourceKind::kTexture])
      response.set_textures_file(ToWire(file->path()));
    return absl::OkStatus();
  }

  absl::Status Answer(Context& context, const v1::CookRequest& request,
                      v1::CookResponse& response) {
    if (!request.page_token().empty()) return pages_.Fetch(request.page_token(), response);
    constexpr uint32_t kMostJobs = 256;
    ASSIGN_OR_RETURN(const CookReply reply,
                     Await(context, {.profile = request.profile(),
                                     .frozen = request.frozen(),
                                     .jobs = std::min(request.jobs(), kMostJobs),
                                     .hash_everything = request.hash_everything()}));
    Describe(reply, response);
    pages_.Cut(response);
    return absl::OkStatus();
  }

  absl::Status Answer(Context& context, const v1::GetStatusRequest& request,
                      v1::GetStatusResponse& response) {
    if (!request.page_token().empty()) return pages_.Fetch(request.page_token(), response);
    bool hashes = request.hash_everything();
    if (request.after_catching_up() && cooker_.options().mode == CookerOptions::Mode::kAutomatic)
      RETURN_IF_ERROR(Await(context, {.profile = request.profile(),
                                      .only_barrier = true,
                                      .hash_everything = std::exchange(hashes, false)})
                          .status());
    ASSIGN_OR_RETURN(const CookReply reply, cooker_.Status(request.profile(), hashes));
    Describe(reply, response);
    pages_.Cut(response);
    return absl::OkStatus();
  }

  absl::Status Answer(Context& context, const v1::SubscribeRequest& request,
                      grpc::ServerWriter<v1::SubscribeResponse>& stream) {
    ASSIGN_OR_RETURN(const Timeline* timeline, cooker_.TimelineOf(request.profile()));
    v1::SubscribeResponse notice;
    const auto send = [&] {
      return leases_.WriteOrCancel([&] { return stream.Write(notice); },
                                   [&] { context.TryCancel(); });
    };
    if (request.has_after()) {
      *notice.mutable_generation() = request.after();
      if (request.after().history() == 0)
        notice.mutable_generation()->set_history(timeline->Newest()->source().history);
    } else {
      Name(*timeline->Newest(), notice.mutable_generation());
      if (!send()) return absl::OkStatus();
    }
    while (!context.IsCancelled()) {
      const v1::Generation known = notice.generation();
      SnapshotPointer newest = timeline->WaitForOtherThan(known.history(), {known.number()}, 1s);
      // A profile goes on cooking for as long as anyone follows it.
      RETURN_IF_ERROR(cooker_.TimelineOf(request.profile()).status());
      if (timeline->closed()) return absl::UnavailableError("contentd is stopping");
      RETURN_IF_ERROR(CheckStillAdmitted(guard_, context));
      if (newest->generation().number == known.number() &&
          newest->source().history == known.history())
        continue;
      ASSIGN_OR_RETURN(notice, NoticeAfter(known, *std::exchange(newest, nullptr)));
      if (!send()) break;
    }
    return absl::OkStatus();
  }

  Cooker& cooker_;
  Leases& leases_;
  Guard& guard_;
  ReplyPages pages_;
};

}  // namespace

std::shared_ptr<grpc::Service> MakeContentService(Cooker& cooker, Leases& leases, Guard& guard) {
  return std::make_shared<ContentService>(cooker, leases, guard);
}

}  // namespace content
