#include "client/windows/http2.h"

#include <nghttp2/nghttp2.h>

#include "base/status.h"

namespace content {
namespace {

constexpr size_t kBufferSize = 256 << 10;
constexpr size_t kMostHeaders = 64;

std::string_view AsText(const uint8_t* bytes, size_t size) {
  return {reinterpret_cast<const char*>(bytes), size};
}

absl::Status Checked(int64_t result) {
  return result < 0 ? absl::UnavailableError(nghttp2_strerror(static_cast<int>(result)))
                    : absl::OkStatus();
}

}  // namespace

struct Http2Connection::Callbacks {
  static Http2Connection& Of(void* user) { return *static_cast<Http2Connection*>(user); }

  static int OnFrame(nghttp2_session* /*session*/, const nghttp2_frame* frame, void* user) {
    Http2Connection& connection = Of(user);
    connection.is_established_ = true;
    const nghttp2_frame_hd& head = frame->hd;
    if (head.stream_id == connection.request_id_ && head.type <= NGHTTP2_HEADERS &&
        (head.flags & NGHTTP2_FLAG_END_STREAM) != 0)
      connection.response_.has_ended = true;
    return 0;
  }

  static int OnHeader(nghttp2_session* /*session*/, const nghttp2_frame* frame, const uint8_t* name,
                      size_t name_size, const uint8_t* value, size_t value_size, uint8_t /*flags*/,
                      void* user) {
    auto& headers = Of(user).response_.headers;
    if (frame->hd.stream_id == Of(user).request_id_ && headers.size() < kMostHeaders)
      headers.emplace(AsText(name, name_size), AsText(value, value_size));
    return 0;
  }

  static int OnData(nghttp2_session* /*session*/, uint8_t /*flags*/, int32_t id,
                    const uint8_t* data, size_t size, void* user) {
    if (id == Of(user).request_id_) Of(user).response_.body += AsText(data, size);
    return 0;
  }

  static int OnClose(nghttp2_session* /*session*/, int32_t id, uint32_t /*error*/, void* user) {
    if (id == Of(user).request_id_) Of(user).response_.has_ended = true;
    return 0;
  }

  static ssize_t GiveBody(nghttp2_session* /*session*/, int32_t id, uint8_t* out, size_t room,
                          uint32_t* flags, nghttp2_data_source* /*source*/, void* user) {
    Http2Connection& connection = Of(user);
    // An earlier request was refused before all of it had gone.
    if (id != connection.request_id_) return NGHTTP2_ERR_TEMPORAL_CALLBACK_FAILURE;
    const size_t size =
        connection.request_body_.copy(reinterpret_cast<char*>(out), room, connection.request_sent_);
    connection.request_sent_ += size;
    if (connection.request_sent_ == connection.request_body_.size())
      *flags |= NGHTTP2_DATA_FLAG_EOF;
    return static_cast<ssize_t>(size);
  }
};

Http2Connection::Http2Connection(std::unique_ptr<ByteStream> stream)
    : stream_(std::move(stream)), buffer_(kBufferSize) {
  nghttp2_session_callbacks* callbacks = nullptr;
  CHECK(nghttp2_session_callbacks_new(&callbacks) == 0);
  nghttp2_session_callbacks_set_on_frame_recv_callback(callbacks, Callbacks::OnFrame);
  nghttp2_session_callbacks_set_on_header_callback(callbacks, Callbacks::OnHeader);
  nghttp2_session_callbacks_set_on_data_chunk_recv_callback(callbacks, Callbacks::OnData);
  nghttp2_session_callbacks_set_on_stream_close_callback(callbacks, Callbacks::OnClose);
  CHECK(nghttp2_session_client_new(&session_, callbacks, this) == 0);
  nghttp2_session_callbacks_del(callbacks);

  constexpr int32_t kWindow = 1 << 30;
  constexpr nghttp2_settings_entry kSettings[] = {{NGHTTP2_SETTINGS_ENABLE_PUSH, 0},
                                                  {NGHTTP2_SETTINGS_INITIAL_WINDOW_SIZE, kWindow},
                                                  {NGHTTP2_SETTINGS_MAX_FRAME_SIZE, 1 << 20}};
  CHECK(nghttp2_submit_settings(session_, 0, kSettings, std::size(kSettings)) == 0 &&
        nghttp2_session_set_local_window_size(session_, 0, 0, kWindow) == 0);
}

Http2Connection::~Http2Connection() { nghttp2_session_del(session_); }

absl::Status Http2Connection::Request(
    const std::vector<std::pair<std::string, std::string>>& headers, std::string body) {
  const auto bytes = [](const std::string& text) {
    return reinterpret_cast<uint8_t*>(const_cast<char*>(text.data()));
  };
  std::vector<nghttp2_nv> pairs;
  pairs.reserve(headers.size());
  for (const auto& [name, value] : headers)
    pairs.push_back({bytes(name), bytes(value), name.size(), value.size(), 0});
  request_body_ = std::move(body);
  request_sent_ = 0;
  response_ = {};
  const nghttp2_data_provider provider{.read_callback = Callbacks::GiveBody};
  request_id_ =
      nghttp2_submit_request(session_, nullptr, pairs.data(), pairs.size(), &provider, nullptr);
  return Checked(request_id_);
}

absl::Status Http2Connection::Flush(const WaitLimit& limit) {
  std::string frames;
  while (true) {
    const uint8_t* data = nullptr;
    const ssize_t size = nghttp2_session_mem_send(session_, &data);
    RETURN_IF_ERROR(Checked(size));
    if (size == 0) break;
    frames += AsText(data, size);
  }
  if (!frames.empty()) RETURN_IF_ERROR(stream_->Send(frames, limit));
  return response_.has_ended || nghttp2_session_want_read(session_) != 0
             ? absl::OkStatus()
             : absl::UnavailableError("it does not speak HTTP/2");
}

absl::Status Http2Connection::Receive(const WaitLimit& limit) {
  ASSIGN_OR_RETURN(const size_t size, stream_->Receive(buffer_, limit));
  return Checked(
      nghttp2_session_mem_recv(session_, reinterpret_cast<const uint8_t*>(buffer_.data()), size));
}

}  // namespace content
