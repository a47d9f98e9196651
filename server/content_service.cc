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
#include "server/lent_buffers.h"
#include "server/reply_pages.h"
#include "server/scene_message.h"
#include "server/services.h"

namespace content {
namespace {

using namespace std::chrono_literals;
using Context = grpc::ServerContext;
using SnapshotPointer = std::shared_ptr<const Snapshot>;

constexpr uint64_t kChunkSize = 1 << 20;

// A notice of more would pass the 4 MB that gRPC clients take by default.
constexpr size_t kMostNoticeBytes = 3 << 20;

void Name(const Snapshot& snapshot, v1::Generation* generation) {
  generation->set_number(snapshot.generation().number);
  generation->set_history(snapshot.source().history);
}

void Describe(const RowId& id, const ResourceRow& row, v1::Resource* resource) {
  ToWire(id, resource->mutable_id());
  resource->set_size(row.size);
  resource->set_hash(row.hash);
  resource->set_row(EncodeRow(row));
}

void Summarise(const CookReply& reply, auto* response) {
  Name(*reply.snapshot, response->mutable_generation());
  response->set_root(ToWire(reply.snapshot->source().root));
  response->set_digest(reply.snapshot->source().digest.ToHex());
  response->set_asset_count(reply.snapshot->source().asset_count);
  const ProjectReport& report = reply.report;
  ToWire(report.diagnostics, response->mutable_diagnostics());
  for (const auto& [extension, count] : report.ignored)
    (*response->mutable_ignored())[ToWire(extension)] = count;
  const auto count = [&](Severity severity) {
    return std::count_if(report.diagnostics.begin(), report.diagnostics.end(),
                         [&](const Diagnostic& found) { return found.severity == severity; });
  };
  v1::Totals& totals = *response->mutable_totals();
  totals.set_diagnostics(report.diagnostics.size());
  totals.set_errors(count(Severity::kError));
  totals.set_warnings(count(Severity::kWarning));
  totals.set_imported(report.imported.size());
  if constexpr (requires { response->pending(); }) {
    totals.set_pending(report.pending.size());
    totals.set_failing(report.failing.size());
  }
}

void ListSources(const Snapshot& snapshot, auto* response) {
  v1::Source* own = response->add_sources();
  own->set_id(kFirstLooseSource);
  own->set_path(ToWire(snapshot.source().root));
  const Mounts& mounts = *snapshot.source().mounts;
  for (const MountedSource& mount : mounts.resolver.sources()) {
    v1::Source* source = response->add_sources();
    source->set_id(mount.id);
    source->set_path(ToWire(mount.path));
    source->set_version(mounts.versions.at(mount.id));
  }
}

// The sources that one request may read.
struct Scope {
  struct Found {
    AssetInfo asset;
    MountedSource source;
  };

  absl::StatusOr<Found> Find(const std::string& name) const {
    ASSIGN_OR_RETURN(VirtualPathResolver::Match match, resolver.Find(name));
    return Found{std::move(match.asset), resolver.sources()[match.source]};
  }

  SnapshotPointer snapshot;
  VirtualPathResolver resolver;
};

void Describe(const AssetInfo& asset, const MountedSource& source, v1::Asset* message) {
  ToWire(asset, message);
  if (source.id != kFirstLooseSource) message->set_source_id(source.id);
}

// Paths of the project's own root are found in memory, and only the other names are looked up.
absl::Status ResolvePacked(const Scope& scope, const Repeated<std::string>& names,
                           v1::ResolveResponse& response) {
  const KeyTable* table = scope.resolver.sources()[0].id == kFirstLooseSource
                              ? scope.snapshot->source().keys.get()
                              : nullptr;
  std::vector<AssetIdentity> found(names.size());
  std::vector<std::string> others;
  if (table != nullptr) found = table->Find({names.begin(), names.end()});
  for (int i = 0; i < names.size(); ++i) {
    if (found[i].type == AssetType::kNone) others.push_back(names[i]);
  }
  ASSIGN_OR_RETURN(const auto matches, scope.resolver.Resolve(others));
  auto match = matches.begin();
  for (AssetIdentity& asset : found) {
    if (asset.type == AssetType::kNone) {
      const auto& other = *match++;
      asset = other ? AssetIdentity{other->asset.key, other->asset.guid, other->asset.type}
                    : AssetIdentity{};
    }
    response.mutable_keys()->append(asset.key.view());
    response.add_guids(asset.guid.value);
    response.add_types(static_cast<v1::AssetType>(asset.type));
  }
  return absl::OkStatus();
}

// Sends descriptors and payloads in chunks, so that memory does not grow with their size.
template <class Response>
class ChunkWriter {
 public:
  ChunkWriter(const Snapshot& snapshot, const MountedSource& source, Leases& leases,
              Context& context, auto& stream)
      : snapshot_(snapshot),
        source_(source),
        write_([&leases, &context, &stream](const grpc::ByteBuffer& bytes) {
          return leases.WriteOrCancel([&] { return stream.Write(bytes); },
                                      [&] { context.TryCancel(); });
        }) {
    Name(snapshot, message_.mutable_generation());
  }

  absl::Status SendDescriptor(const AssetInfo& asset, const Bytes& bytes, uint64_t offset = 0,
                              uint64_t length = UINT64_MAX) {
    Describe(asset, source_, message_.mutable_asset());
    return SendBytes(bytes, offset, length);
  }

  absl::Status SendPayload(const RowId& id, const ResourceRow& row, uint64_t offset,
                           uint64_t length) {
    Describe(id, row, message_.mutable_resource());
    return SendRange(row.size, offset, length, [&](uint64_t at, uint64_t size, std::string& data) {
      if (source_.container.get() == &snapshot_) return snapshot_.ReadRange(row, at, size, data);
      const absl::StatusOr<Bytes> part = source_.container->ReadPayloadRange(id, at, size);
      if (part.ok()) data = part->view();
      return part.status();
    });
  }

  Response& message() { return message_; }

 private:
  absl::Status SendBytes(const Bytes& bytes, uint64_t offset, uint64_t length) {
    return SendRange(bytes.size(), offset, length,
                     [&](uint64_t at, uint64_t size, std::string& data) {
                       data = bytes.view().substr(at, size);
                       return absl::OkStatus();
                     });
  }

  absl::Status SendRange(uint64_t total, uint64_t offset, uint64_t length, const auto& read) {
    if (offset > total)
      return absl::OutOfRangeError(Cat("offset ", offset, " is past the end, at ", total));
    const uint64_t end = offset + std::min(length, total - offset);
    do {
      const std::shared_ptr<std::string> data = buffers_.Take();
      RETURN_IF_ERROR(read(offset, std::min(kChunkSize, end - offset), *data));
      message_.set_offset(offset);
      offset += data->size();
      Count(Counter::kBytesSent, data->size());
      if (!write_(WithData(message_, Response::kDataFieldNumber, data)))
        return absl::CancelledError("the client has gone");
    } while (offset < end);
    return absl::OkStatus();
  }

  const Snapshot& snapshot_;
  const MountedSource& source_;
  const std::function<bool(const grpc::ByteBuffer&)> write_;
  LentBuffers buffers_;
  Response message_;
};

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
    if (request.packed()) return ResolvePacked(scope, request.names(), response);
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
    ListSources(*snapshot, &response);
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
    Summarise(reply, &response);
    ToWire(reply.report.imported, response.mutable_imported());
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
    Summarise(reply, &response);
    ToWire(reply.report.pending, response.mutable_pending());
    ToWire(reply.report.failing, response.mutable_failing());
    ListSources(*reply.snapshot, &response);
    for (const SourceFolder& folder : reply.report.mounts) {
      v1::Mount* mount = response.add_mounts();
      mount->set_virtual_root(folder.mount);
      mount->set_path(folder.path);
      mount->set_id(kFirstLooseSource);
    }
    pages_.Cut(response);
    return absl::OkStatus();
  }

  // Nothing is queued for a subscriber: each notice is worked out from where it stands.
  static absl::StatusOr<v1::SubscribeResponse> NoticeAfter(const v1::Generation& known,
                                                           const Snapshot& newest) {
    constexpr uint64_t kMostOneByOne = 16;
    v1::SubscribeResponse notice;
    Name(newest, notice.mutable_generation());
    const Generation since{known.number()};
    const bool can_tell = known.history() == newest.source().history &&
                          since >= newest.source().history_start && since < newest.generation();
    if (can_tell) {
      const Generation until = newest.generation().number - since.number <= kMostOneByOne
                                   ? since.Next()
                                   : newest.generation();
      ASSIGN_OR_RETURN(const Snapshot::Changes changes, newest.ChangesBetween(since, until));
      notice.mutable_generation()->set_number(until.number);
      ToWire(changes.changed, notice.mutable_changed());
      ToWire(changes.removed, notice.mutable_removed());
    }
    if (!can_tell || notice.ByteSizeLong() > kMostNoticeBytes) {
      notice.clear_changed();
      notice.clear_removed();
      notice.set_start_afresh(true);
    }
    return notice;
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
