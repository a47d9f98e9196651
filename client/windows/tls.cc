#include "client/windows/tls.h"

#include <openssl/err.h>
#include <openssl/pem.h>
#include <openssl/ssl.h>
#include <openssl/x509v3.h>

#include <array>

#include "base/status.h"
#include "base/text.h"

namespace content {
namespace {

using Certificate = std::unique_ptr<X509, decltype(&X509_free)>;

// OpenSSL works on two buffers in memory, so that only the socket ever waits.
class TlsStream final : public ByteStream {
 public:
  TlsStream(SSL_CTX* context, std::unique_ptr<ByteStream> socket)
      : socket_(std::move(socket)), ssl_(SSL_new(context), SSL_free) {
    CHECK(ssl_ != nullptr);
    SSL_set_bio(ssl_.get(), BIO_new(BIO_s_mem()), BIO_new(BIO_s_mem()));
  }

  absl::Status ShakeHands(const std::string& host, const WaitLimit& limit) {
    SSL* ssl = ssl_.get();
    SSL_set_hostflags(ssl, X509_CHECK_FLAG_NO_PARTIAL_WILDCARDS);
    if (X509_VERIFY_PARAM_set1_ip_asc(SSL_get0_param(ssl), host.c_str()) != 1 &&
        (SSL_set1_host(ssl, host.c_str()) != 1 || SSL_set_tlsext_host_name(ssl, host.c_str()) != 1))
      return absl::UnavailableError("no certificate can have that name");
    const absl::Status status = Drive([&] { return SSL_connect(ssl); }, limit).status();
    if (!absl::IsUnavailable(status)) return status;
    const auto verdict = SSL_get_verify_result(ssl);
    if (verdict == X509_V_OK)
      return absl::UnavailableError(Cat("TLS could not begin (", std::string(status.message()),
                                        "); if it has no certificate, name none"));
    if (verdict == X509_V_ERR_HOSTNAME_MISMATCH || verdict == X509_V_ERR_IP_ADDRESS_MISMATCH)
      return absl::UnavailableError(
          Cat("its certificate is not for ", host, "; call it by a name that is in that"));
    return absl::UnavailableError(
        Cat("its certificate is not trusted (", X509_verify_cert_error_string(verdict),
            "); name the daemon's certificate.pem in the options, or in CONTENT_CERTIFICATE"));
  }

  absl::StatusOr<size_t> Receive(std::span<char> out, const WaitLimit& limit) override {
    return Drive([&] { return SSL_read(ssl_.get(), out.data(), static_cast<int>(out.size())); },
                 limit);
  }

  absl::Status Send(std::string_view bytes, const WaitLimit& limit) override {
    return Drive(
               [&] { return SSL_write(ssl_.get(), bytes.data(), static_cast<int>(bytes.size())); },
               limit)
        .status();
  }

 private:
  // Repeats an operation until it has had the bytes that it needs.
  absl::StatusOr<size_t> Drive(const std::function<int()>& operation, const WaitLimit& limit) {
    while (true) {
      ERR_clear_error();
      const int result = operation();
      const int error = SSL_get_error(ssl_.get(), result);
      if (error != SSL_ERROR_NONE && error != SSL_ERROR_WANT_READ) {
        const char* reason = ERR_reason_error_string(ERR_peek_last_error());
        return absl::UnavailableError(reason == nullptr ? "it closed the connection" : reason);
      }
      const int room = static_cast<int>(buffer_.size());
      for (int size = 0; (size = BIO_read(SSL_get_wbio(ssl_.get()), buffer_.data(), room)) > 0;)
        RETURN_IF_ERROR(socket_->Send({buffer_.data(), static_cast<size_t>(size)}, limit));
      if (error == SSL_ERROR_NONE) return result;
      ASSIGN_OR_RETURN(const size_t size, socket_->Receive(buffer_, limit));
      BIO_write(SSL_get_rbio(ssl_.get()), buffer_.data(), static_cast<int>(size));
    }
  }

  const std::unique_ptr<ByteStream> socket_;
  const std::unique_ptr<SSL, decltype(&SSL_free)> ssl_;
  std::array<char, 128 << 10> buffer_;
};

std::vector<Certificate> ReadAuthorities(const std::string& pem) {
  std::vector<Certificate> authorities;
  if (pem.empty()) {
    for (const std::string& der : SystemAuthorities()) {
      const auto* bytes = reinterpret_cast<const unsigned char*>(der.data());
      if (X509* one = d2i_X509(nullptr, &bytes, static_cast<int>(der.size())))
        authorities.emplace_back(one, X509_free);
    }
    return authorities;
  }
  const std::unique_ptr<BIO, decltype(&BIO_free)> text(
      BIO_new_mem_buf(pem.data(), static_cast<int>(pem.size())), BIO_free);
  char no_password[] = "";
  while (X509* one = PEM_read_bio_X509(text.get(), nullptr, nullptr, no_password))
    authorities.emplace_back(one, X509_free);
  return authorities;
}

}  // namespace

absl::StatusOr<TlsClient> TlsClient::Make(const std::string& trusted) {
  // A game may exit with a loader's threads still inside OpenSSL.
  OPENSSL_init_ssl(OPENSSL_INIT_NO_ATEXIT, nullptr);
  const std::vector<Certificate> authorities = ReadAuthorities(trusted);
  if (!trusted.empty() && authorities.empty())
    return absl::UnavailableError("the certificate's file is damaged");
  TlsClient client;
  client.context_.reset(SSL_CTX_new(TLS_client_method()), SSL_CTX_free);
  SSL_CTX* context = client.context_.get();
  constexpr unsigned char kProtocols[] = {2, 'h', '2'};
  CHECK(context != nullptr && SSL_CTX_set_min_proto_version(context, TLS1_2_VERSION) == 1 &&
        SSL_CTX_set_alpn_protos(context, kProtocols, sizeof kProtocols) == 0);
  SSL_CTX_set_verify(context, SSL_VERIFY_PEER, nullptr);
  for (const Certificate& one : authorities)
    X509_STORE_add_cert(SSL_CTX_get_cert_store(context), one.get());
  return client;
}

absl::StatusOr<std::unique_ptr<ByteStream>> TlsClient::Secure(std::unique_ptr<ByteStream> socket,
                                                              const std::string& host,
                                                              const WaitLimit& limit) const {
  auto stream = std::make_unique<TlsStream>(context_.get(), std::move(socket));
  RETURN_IF_ERROR(stream->ShakeHands(host, limit));
  return stream;
}

}  // namespace content
