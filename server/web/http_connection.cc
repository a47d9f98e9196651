#include "server/web/http_connection.h"

#include <fcntl.h>
#include <poll.h>

namespace content {
namespace {

constexpr std::chrono::seconds kForRequest(5);
constexpr std::chrono::seconds kForEachWrite(20);
constexpr size_t kLongestHead = 32 << 10;
}  // namespace

HttpConnection::HttpConnection(Descriptor socket, SSL_CTX* tls, const std::atomic<bool>& stopping)
    : socket_(std::move(socket)),
      tls_(tls == nullptr ? nullptr : SSL_new(tls), SSL_free),
      stopping_(stopping) {
  fcntl(socket_.get(), F_SETFL, O_NONBLOCK);
  if (tls == nullptr) return;
  if (tls_ == nullptr || SSL_set_fd(tls_.get(), socket_.get()) != 1) {
    socket_ = Descriptor();
  } else {
    SSL_set_accept_state(tls_.get());
  }
}

size_t HttpConnection::Transfer(char* bytes, size_t size, bool sending) {
  constexpr int kTickMilliseconds = 100;
  const int most = static_cast<int>(std::min<size_t>(size, INT_MAX));
  while (socket_.valid() && Clock::now() < deadline_ && (sending || !stopping_)) {
    pollfd wanted{socket_.get(), static_cast<int16_t>(sending ? POLLOUT : POLLIN), 0};
    if (tls_ != nullptr) {
      ERR_clear_error();
      const int count =
          sending ? SSL_write(tls_.get(), bytes, most) : SSL_read(tls_.get(), bytes, most);
      if (count > 0) return count;
      const int error = SSL_get_error(tls_.get(), count);
      if (error != SSL_ERROR_WANT_READ && error != SSL_ERROR_WANT_WRITE) break;
      wanted.events = error == SSL_ERROR_WANT_READ ? POLLIN : POLLOUT;
    } else {
      const ssize_t count = sending ? send(socket_.get(), bytes, most, MSG_NOSIGNAL)
                                    : recv(socket_.get(), bytes, most, 0);
      if (count > 0) return count;
      if (count == 0 || (errno != EAGAIN && errno != EINTR)) break;
    }
    poll(&wanted, 1, kTickMilliseconds);
  }
  return 0;
}

bool HttpConnection::Fill() {
  if (taken_ < received_.size()) return true;
  received_.resize(4096);
  received_.resize(Transfer(received_.data(), received_.size(), false));
  taken_ = 0;
  return !received_.empty();
}

bool HttpConnection::AwaitRequest() {
  deadline_ = Clock::now() + kForRequest;
  if (!Fill()) return false;
  deadline_ = Clock::now() + kForRequest;
  allowance_ = kLongestHead;
  return true;
}

ssize_t HttpConnection::read(char* bytes, size_t size) {
  if (allowance_ == 0 || !Fill()) return -1;
  const size_t count = received_.copy(bytes, std::min(size, allowance_), taken_);
  taken_ += count;
  allowance_ -= count;
  return static_cast<ssize_t>(count);
}

ssize_t HttpConnection::write(const char* bytes, size_t size) {
  constexpr size_t kPiece = 1 << 20;
  // After a stop, a reply has only the time that it had already.
  if (!stopping_) deadline_ = Clock::now() + kForEachWrite;
  const size_t count = Transfer(const_cast<char*>(bytes), std::min(size, kPiece), true);
  return count == 0 ? -1 : static_cast<ssize_t>(count);
}

}  // namespace content
