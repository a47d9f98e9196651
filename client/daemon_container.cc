#include "client/daemon_container.h"

#include "base/archive.h"
#include "base/byte_source.h"
#include "base/path.h"
#include "base/status.h"
#include "base/system.h"
#include "base/text.h"
#include "client/batch_reader.h"
#include "client/daemon_call.h"
#include "client/wire.h"
#include "container/payload_range.h"
#include "format/descriptor.h"

namespace content {
namespace {

// A file in the cache costs more than fetching a payload of this size does.
constexpr uint32_t kLargestUncached = 16 << 10;
// A payload over this goes to the cache as it comes.
constexpr uint32_t kLargestInMemory = 8 << 20;

// A data file's name is random, so one that opens is the daemon's own.
std::optional<Bytes> MapIfHere(const std::string& path) {
  const absl::StatusOr<Bytes> bytes = MapFile(path);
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
class PinnedGeneration : public DaemonContent, public BatchReader {
 public:
  PinnedGeneration(std::shared_ptr<const Pin> pin, SourceId source)
      : BatchReader(static_cast<const Container&>(*this)),
        pin_(std::move(pin)),
        connection_(pin_->connection.get()) {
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

  std::string name() const override { return connection_->transport->name(); }

  absl::StatusOr<std::vector<std::optional<AssetInfo>>> Resolve(
      const std::vector<std::string>& names) const override {
    v1::ResolveRequest request;
    ToWire(names, request.mutable_names());
    v1::ResolveResponse response;
    RETURN_IF_ERROR(Ask("Resolve", request, response));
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
    v1::ListResponse response;
    RETURN_IF_ERROR(Ask("List", request, response));
    return Listing{FromWire(response.assets()), FromWire(response.folders()),
                   response.next_page_token()};
  }

  absl::StatusOr<std::vector<AssetInfo>> Closure(const AssetKey& key,
                                                 const ClosureQuery& query) const override {
    v1::GetClosureRequest request;
    request.set_name(key.ToString());
    request.set_reverse(query.reverse);
    request.set_direct(query.direct);
    v1::GetClosureResponse response;
    RETURN_IF_ERROR(Ask("GetClosure", request, response));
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
    if (std::optional<Bytes> mapped = ReadAtOnce({row, fields, 0, fields.size}))
      return *std::move(mapped);
    if (IsWorthCaching(fields)) {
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
    DaemonCall stream(*connection_, "Read");
    stream.Send(request);
    for (v1::ReadResponse chunk; stream.Read(chunk);) RETURN_IF_ERROR(sink(chunk.data()));
    return stream.Finish();
  }

  absl::Status ReadAssets(const std::vector<AssetKey>& keys, bool with_needs,
                          const PartsSink& sink) const override {
    v1::ReadAssetsRequest request;
    *request.mutable_view() = view_;
    request.mutable_keys()->assign(AsBytes(keys));
    request.set_with_needs(with_needs);
    if (!mapped_[ResourceKind::kBuffer]) request.set_largest_payload(kLargestUncached);
    DaemonCall stream(*connection_, "ReadAssets");
    stream.Send(request);
    for (v1::ReadAssetsResponse message; stream.Read(message);) {
      std::vector<AssetParts> some;
      some.reserve(message.items_size());
      for (v1::ReadAssetsResponse::Item& item : *message.mutable_items()) {
        ASSIGN_OR_RETURN(some.emplace_back(), PartsOf(item));
      }
      sink(std::move(some));
    }
    // The first release has neither of these calls.
    const absl::Status status = stream.Finish();
    return absl::IsUnimplemented(status) ? BatchReader::ReadAssets(keys, with_needs, sink) : status;
  }

  std::optional<Bytes> ReadAtOnce(const PayloadRange& range) const override {
    const std::optional<Bytes>& data = mapped_[range.id.kind];
    if (!data || !Fits(range.row.offset, range.row.size, data->size())) return std::nullopt;
    return data->Slice(range.row.offset + range.offset, range.size);
  }

  absl::StatusOr<std::vector<Bytes>> ReadRanges(
      const std::vector<PayloadRange>& ranges) const override {
    std::vector<Bytes> payloads(ranges.size());
    std::vector<size_t> to_fetch;
    for (size_t i = 0; i < ranges.size(); ++i) {
      const PayloadRange& range = ranges[i];
      if (const auto kept =
              IsWorthCaching(range.row) ? connection_->cache.Find(range.row) : std::nullopt) {
        payloads[i] = kept->Slice(range.offset, range.size);
      } else if (range.offset + range.size == range.row.size &&
                 (range.size > kLargestInMemory ||
                  (range.offset > 0 && IsWorthCaching(range.row)))) {
        // With its largest mip a texture comes whole, so that the cache has it.
        ASSIGN_OR_RETURN(const Bytes whole, ReadPayload(range.id));
        payloads[i] = whole.Slice(range.offset, range.size);
      } else {
        to_fetch.push_back(i);
      }
    }
    const absl::Status status =
        to_fetch.empty() ? absl::OkStatus() : Fetch(ranges, to_fetch, payloads);
    if (absl::IsUnimplemented(status)) return BatchReader::ReadRanges(ranges);
    RETURN_IF_ERROR(status);
    return payloads;
  }

 private:
  bool IsWorthCaching(const ResourceRow& row) const {
    return row.hash != 0 && row.size > kLargestUncached && connection_->options.cache_bytes != 0;
  }

  absl::StatusOr<AssetParts> PartsOf(v1::ReadAssetsResponse::Item& item) const {
    const AssetKey key = AssetKey::FromBytes(item.key()).value_or(AssetKey{});
    if (item.descriptor_bytes().empty()) return ReadParts(*this, key);
    AssetParts parts{{VirtualPath::Trusted(std::move(*item.mutable_path())),
                      key,
                      static_cast<AssetType>(item.type()),
                      item.descriptor_bytes().size(),
                      {item.guid()},
                      std::move(*item.mutable_source()),
                      item.stale()},
                     Bytes(std::move(*item.mutable_descriptor_bytes()))};
    ASSIGN_OR_RETURN(parts.references, ReadReferences(parts.descriptor.view()));
    const std::vector<RowId>& ids = parts.references.rows;
    for (int i = 0; i < std::ssize(ids); ++i) {
      ASSIGN_OR_RETURN(parts.rows.emplace_back(),
                       DecodeRow(ids[i].kind, i < item.rows_size() ? item.rows(i) : ""));
      if (i >= item.payloads_size()) continue;
      std::optional<Bytes>& payload = parts.payloads.emplace_back();
      if (item.payloads(i).size() != parts.rows[i].size) continue;
      ASSIGN_OR_RETURN(payload, MakeBytes(item.payloads(i).size(), 1, [&](char* out) {
                         item.payloads(i).copy(out, std::string::npos);
                         return absl::OkStatus();
                       }));
    }
    return parts;
  }

  absl::Status Fetch(const std::vector<PayloadRange>& ranges, const std::vector<size_t>& chosen,
                     std::vector<Bytes>& payloads) const {
    v1::ReadRangesRequest request;
    *request.mutable_view() = view_;
    for (const size_t i : chosen) {
      v1::ReadRangesRequest::Range& range = *request.add_ranges();
      ToWire(ranges[i].id, range.mutable_resource());
      range.set_offset(ranges[i].offset);
      range.set_length(ranges[i].size);
    }
    DaemonCall stream(*connection_, "ReadRanges");
    stream.Send(request);
    v1::ReadRangesResponse message;
    std::string_view left;
    for (const size_t i : chosen) {
      const PayloadRange& range = ranges[i];
      ASSIGN_OR_RETURN(payloads[i],
                       MakeBytes(range.size, PayloadAlignment(range.id.kind), [&](char* out) {
                         for (size_t done = 0; done < range.size;) {
                           if (left.empty() && !stream.Read(message)) {
                             RETURN_IF_ERROR(stream.Finish());
                             return absl::UnavailableError(
                                 Cat("the payload of ", range.id.ToString(), " came cut off"));
                           }
                           if (left.empty()) left = message.data();
                           const size_t count = left.copy(out + done, range.size - done);
                           left.remove_prefix(count);
                           done += count;
                         }
                         return absl::OkStatus();
                       }));
      if (range.size != range.row.size || !IsWorthCaching(range.row)) continue;
      const auto give = [&](const ChunkSink& sink) { return sink(payloads[i].view()); };
      ASSIGN_OR_RETURN(const std::optional<Bytes> kept, connection_->cache.Get(range.row, give));
      if (kept) payloads[i] = *kept;
    }
    while (stream.Read(message)) {
    }
    return stream.Finish();
  }

  absl::Status Ask(const char* method, auto& request, WireMessage& response) const {
    *request.mutable_view() = view_;
    return DaemonCall(*connection_, method).Ask(request, response);
  }

  // The first message, with the data of them all.
  absl::StatusOr<v1::ReadResponse> Read(v1::ReadRequest& request) const {
    *request.mutable_view() = view_;
    DaemonCall stream(*connection_, "Read");
    stream.Send(request);
    v1::ReadResponse whole;
    if (stream.Read(whole)) {
      for (v1::ReadResponse more; stream.Read(more);) whole.mutable_data()->append(more.data());
    }
    RETURN_IF_ERROR(stream.Finish());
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
  request.set_while_running(true);
  v1::PinResponse response;
  RETURN_IF_ERROR(view.wait() == v1::WAIT_UNSPECIFIED
                      ? DaemonCall(*connection, "Pin").Ask(request, response)
                      : DaemonCall(*connection, "Pin").AskAndWait(request, response));
  return std::make_unique<PinnedGeneration>(
      std::make_shared<const Pin>(std::move(connection), std::move(response)), kFirstLooseSource);
}

}  // namespace content
