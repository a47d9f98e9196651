#include "client/daemon_container.h"

#include "base/archive.h"
#include "base/file_system.h"
#include "base/path.h"
#include "base/status.h"
#include "base/text.h"
#include "base/user_folders.h"
#include "client/wire.h"
#include "container/payload_range.h"

namespace content {
namespace {

using namespace std::chrono_literals;

// A fifth of a pin's default lease.
constexpr auto kRenewalInterval = 60s;
constexpr auto kHousekeepingDeadline = 2s;

std::string CacheFolder(const ClientOptions& options) {
  if (!options.cache_folder.empty()) return options.cache_folder;
  const std::string cache = UserFolder("XDG_CACHE_HOME", ".cache");
  return cache.empty() ? "" : JoinPath(cache, "payloads");
}

// A data file's name is random, so one that opens is the daemon's own.
std::optional<Bytes> MapIfHere(const std::string& path) {
  const absl::StatusOr<File> file = File::Open(path, File::Mode::kRead);
  const absl::StatusOr<Bytes> bytes = file.ok() ? file->Map() : file.status();
  return bytes.ok() ? std::optional(*bytes) : std::nullopt;
}

struct Pin {
  Pin(std::shared_ptr<Client::Connection> holder, v1::PinResponse given)
      : connection(std::move(holder)), response(std::move(given)) {
    connection->Hold(response.pin());
  }
  Pin(const Pin&) = delete;
  ~Pin() { connection->Release(response.pin()); }

  const std::shared_ptr<Client::Connection> connection;
  const v1::PinResponse response;
};

// One source of one generation.
class PinnedGeneration : public DaemonContent {
 public:
  PinnedGeneration(std::shared_ptr<const Pin> pin, SourceId source)
      : pin_(std::move(pin)), connection_(pin_->connection.get()) {
    view_.set_profile(connection_->options.profile);
    view_.set_source_id(source);
    *view_.mutable_generation() = pin_->response.generation();
    if (source == kFirstLooseSource && connection_->options.map_root)
      mapped_ = {
          {MapIfHere(pin_->response.buffers_file()), MapIfHere(pin_->response.textures_file())}};
  }

  GenerationId generation() const override {
    return {view_.generation().number(), view_.generation().history()};
  }

  std::vector<DaemonMount> mounts() const override {
    std::vector<DaemonMount> mounts;
    for (const v1::Source& source : pin_->response.sources()) {
      const auto id = static_cast<SourceId>(source.id());
      if (id != kFirstLooseSource)
        mounts.push_back({{id, BaseName(source.path()), source.path(),
                           std::make_shared<PinnedGeneration>(pin_, id)},
                          source.version()});
    }
    return mounts;
  }

  std::string name() const override { return connection_->channel.name; }

  absl::StatusOr<std::vector<std::optional<AssetInfo>>> Resolve(
      const std::vector<std::string>& names) const override {
    v1::ResolveRequest request;
    ToWire(names, request.mutable_names());
    ASSIGN_OR_RETURN(const v1::ResolveResponse response, Call(&Stub::Resolve, request));
    std::vector<std::optional<AssetInfo>> found;
    for (const v1::Asset& asset : response.assets())
      found.push_back(asset.path().empty() ? std::nullopt : std::optional(FromWire(asset)));
    found.resize(names.size());
    return found;
  }

  absl::StatusOr<Listing> List(const ListQuery& query) const override {
    v1::ListRequest request;
    request.set_prefix(ToWire(query.prefix));
    request.set_recursive(query.recursive);
    request.set_page_size(std::min<size_t>(query.limit, UINT32_MAX));
    request.set_page_token(query.after);
    ASSIGN_OR_RETURN(const v1::ListResponse response, Call(&Stub::List, request));
    return Listing{FromWire(response.assets()), FromWire(response.folders()),
                   response.next_page_token()};
  }

  absl::StatusOr<std::vector<AssetInfo>> Closure(const AssetKey& key,
                                                 const ClosureQuery& query) const override {
    v1::GetClosureRequest request;
    request.set_name(key.ToString());
    request.set_reverse(query.reverse);
    request.set_direct(query.direct);
    ASSIGN_OR_RETURN(const v1::GetClosureResponse response, Call(&Stub::GetClosure, request));
    return FromWire(response.assets());
  }

  absl::StatusOr<Bytes> ReadDescriptor(const AssetKey& key) const override {
    v1::ReadRequest request;
    request.set_name(key.ToString());
    ASSIGN_OR_RETURN(v1::ReadResponse whole, Read(request));
    return Bytes(std::move(*whole.mutable_data()));
  }

  absl::StatusOr<ResourceRow> ReadRow(const RowId& row) const override {
    v1::ReadRequest request;
    ToWire(row, request.mutable_resource());
    request.set_length(0);
    ASSIGN_OR_RETURN(const v1::ReadResponse whole, Read(request));
    return DecodeRow(row.kind, whole.resource().row());
  }

  absl::StatusOr<Bytes> ReadPayload(const RowId& row) const override {
    ASSIGN_OR_RETURN(const ResourceRow fields, ReadRow(row));
    if (const std::optional<Bytes>& data = mapped_[row.kind];
        data && Fits(fields.offset, fields.size, data->size()))
      return data->Slice(fields.offset, fields.size);
    if (fields.hash != 0 && fields.size != 0) {
      ASSIGN_OR_RETURN(const std::optional<Bytes> kept,
                       connection_->cache.Get(fields, [&](const ChunkSink& sink) {
                         return StreamPayload(row, sink);
                       }));
      if (kept) return *kept;
    }
    v1::ReadRequest request;
    ToWire(row, request.mutable_resource());
    ASSIGN_OR_RETURN(v1::ReadResponse whole, Read(request));
    if (whole.data().size() != whole.resource().size())
      return absl::UnavailableError(Cat("the payload of ", row.ToString(), " came cut off"));
    return Bytes(std::move(*whole.mutable_data()));
  }

  absl::StatusOr<Bytes> ReadPayloadRange(const RowId& row, uint64_t offset,
                                         uint64_t size) const override {
    v1::ReadRequest request;
    ToWire(row, request.mutable_resource());
    request.set_offset(offset);
    request.set_length(size);
    ASSIGN_OR_RETURN(v1::ReadResponse part, Read(request));
    RETURN_IF_ERROR(CheckRange(row, offset, size, offset + part.data().size()));
    return Bytes(std::move(*part.mutable_data()));
  }

  absl::Status StreamPayload(const RowId& row, const ChunkSink& sink) const override {
    v1::ReadRequest request;
    ToWire(row, request.mutable_resource());
    *request.mutable_view() = view_;
    grpc::ClientContext context;
    const auto stream = connection_->stub->Read(&context, request);
    absl::Status status;
    for (v1::ReadResponse chunk; status.ok() && stream->Read(&chunk);) status = sink(chunk.data());
    if (!status.ok()) context.TryCancel();
    status.Update(FromWire(stream->Finish()));
    return status;
  }

 private:
  using Stub = v1::ContentService::Stub;

  template <class Request, class Response>
  absl::StatusOr<Response> Call(grpc::Status (Stub::*method)(grpc::ClientContext*, const Request&,
                                                             Response*),
                                Request& request) const {
    *request.mutable_view() = view_;
    grpc::ClientContext context;
    Response response;
    RETURN_IF_ERROR(FromWire((*connection_->stub.*method)(&context, request, &response)));
    return response;
  }

  // The first message, with the data of them all.
  absl::StatusOr<v1::ReadResponse> Read(v1::ReadRequest& request) const {
    *request.mutable_view() = view_;
    grpc::ClientContext context;
    const auto stream = connection_->stub->Read(&context, request);
    v1::ReadResponse whole;
    if (stream->Read(&whole)) {
      for (v1::ReadResponse more; stream->Read(&more);) whole.mutable_data()->append(more.data());
    }
    RETURN_IF_ERROR(FromWire(stream->Finish()));
    return whole;
  }

  std::shared_ptr<const Pin> pin_;
  Client::Connection* connection_;
  v1::View view_;
  PerKind<std::optional<Bytes>> mapped_;
};

}  // namespace

absl::StatusOr<std::unique_ptr<DaemonContent>> PinGeneration(
    std::shared_ptr<Client::Connection> connection, const v1::View& view) {
  v1::PinRequest request;
  *request.mutable_view() = view;
  request.mutable_view()->set_profile(connection->options.profile);
  grpc::ClientContext context;
  v1::PinResponse response;
  RETURN_IF_ERROR(FromWire(connection->stub->Pin(&context, request, &response)));
  return std::make_unique<PinnedGeneration>(
      std::make_shared<const Pin>(std::move(connection), std::move(response)), kFirstLooseSource);
}

Client::Connection::Connection(Channel reached, ClientOptions wanted)
    : channel(std::move(reached)),
      options(std::move(wanted)),
      stub(v1::ContentService::NewStub(channel.grpc)),
      cache(CacheFolder(options), CacheFolder(options).empty() ? 0 : options.cache_bytes) {}

Client::Connection::~Connection() {
  {
    const std::lock_guard lock(mutex_);
    closed_ = true;
  }
  closing_.notify_all();
  if (renewer_.joinable()) renewer_.join();
}

void Client::Connection::Hold(uint64_t pin) {
  const std::lock_guard lock(mutex_);
  pins_.insert(pin);
  if (!renewer_.joinable()) renewer_ = std::thread(&Connection::RenewPins, this);
}

// A failure here or in renewing needs no answer: the pin expires, and a later read says so.
void Client::Connection::Release(uint64_t pin) {
  {
    const std::lock_guard lock(mutex_);
    pins_.erase(pin);
  }
  grpc::ClientContext context;
  context.set_deadline(std::chrono::system_clock::now() + kHousekeepingDeadline);
  v1::UnpinRequest request;
  request.set_pin(pin);
  v1::UnpinResponse response;
  stub->Unpin(&context, request, &response);
}

void Client::Connection::RenewPins() {
  std::unique_lock lock(mutex_);
  while (!closing_.wait_for(lock, kRenewalInterval, [&] { return closed_; })) {
    const std::set<uint64_t> pins = pins_;
    lock.unlock();
    for (const uint64_t pin : pins) {
      grpc::ClientContext context;
      context.set_deadline(std::chrono::system_clock::now() + kHousekeepingDeadline);
      v1::PinRequest request;
      request.set_pin(pin);
      v1::PinResponse response;
      stub->Pin(&context, request, &response);
    }
    lock.lock();
  }
}

}  // namespace content
