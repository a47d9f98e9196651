#include "server/access/self_signed.h"

#include <arpa/inet.h>
#include <openssl/pem.h>
#include <openssl/rand.h>
#include <openssl/x509v3.h>

#include <memory>

#include "base/text.h"

namespace content {
namespace {

template <class T>
using Owned = std::unique_ptr<T, void (*)(T*)>;

std::string Written(const auto& write) {
  const Owned<BIO> out(BIO_new(BIO_s_mem()), BIO_free_all);
  char* text = nullptr;
  if (write(out.get()) != 1) return "";
  const auto size = static_cast<size_t>(BIO_get_mem_data(out.get(), &text));
  return {text, size};
}

bool AddExtension(X509* certificate, int kind, const std::string& value) {
  const Owned<X509_EXTENSION> extension(X509V3_EXT_conf_nid(nullptr, nullptr, kind, value.c_str()),
                                        X509_EXTENSION_free);
  return extension != nullptr && X509_add_ext(certificate, extension.get(), -1) == 1;
}
}  // namespace

absl::StatusOr<TlsKeys> MakeSelfSigned(std::vector<std::string> hosts) {
  constexpr int kDay = 24 * 3600;
  hosts.insert(hosts.end(), {"localhost", "127.0.0.1", "::1"});
  for (std::string& host : hosts) {
    in6_addr ip{};
    const bool is_ip =
        inet_pton(AF_INET, host.c_str(), &ip) == 1 || inet_pton(AF_INET6, host.c_str(), &ip) == 1;
    if (!is_ip && (host.empty() ||
                   AsciiLower(host).find_first_not_of("abcdefghijklmnopqrstuvwxyz0123456789.-_*") !=
                       std::string::npos))
      return absl::InvalidArgumentError(
          Cat(host, " is no host name or IP address; leave any port out"));
    host.insert(0, is_ip ? "IP:" : "DNS:");
  }
  const Owned<EVP_PKEY> key(EVP_EC_gen("P-256"), EVP_PKEY_free);
  const Owned<X509> owned(X509_new(), X509_free);
  X509* certificate = owned.get();
  uint64_t serial = 0;
  bool made =
      key != nullptr && RAND_bytes(reinterpret_cast<unsigned char*>(&serial), sizeof serial) == 1;
  // Clients find a certificate that they trust by its name, so no two may share one.
  const std::string name = Cat("contentd ", absl::Hex(serial));
  X509_set_version(certificate, X509_VERSION_3);
  ASN1_INTEGER_set_uint64(X509_get_serialNumber(certificate), serial);
  X509_gmtime_adj(X509_getm_notBefore(certificate), -kDay);
  X509_time_adj_ex(X509_getm_notAfter(certificate), 3650, 0, nullptr);
  X509_NAME_add_entry_by_txt(X509_get_subject_name(certificate), "CN", MBSTRING_ASC,
                             reinterpret_cast<const unsigned char*>(name.c_str()), -1, -1, 0);
  X509_set_issuer_name(certificate, X509_get_subject_name(certificate));
  made = made && X509_set_pubkey(certificate, key.get()) == 1 &&
         AddExtension(certificate, NID_subject_alt_name, Join(hosts, ",")) &&
         AddExtension(certificate, NID_basic_constraints, "critical,CA:FALSE") &&
         AddExtension(certificate, NID_ext_key_usage, "serverAuth") &&
         X509_sign(certificate, key.get(), EVP_sha256()) > 0;
  if (!made) return absl::InternalError("OpenSSL could not make the certificate");
  return TlsKeys{Written([&](BIO* out) { return PEM_write_bio_X509(out, certificate); }),
                 Written([&](BIO* out) {
                   return PEM_write_bio_PrivateKey(out, key.get(), nullptr, nullptr, 0, nullptr,
                                                   nullptr);
                 })};
}

bool IsMatched(const TlsKeys& pair) {
  const auto reading = [](const std::string& text) {
    return Owned<BIO>(BIO_new_mem_buf(text.data(), static_cast<int>(text.size())), BIO_free_all);
  };
  char no_password[] = "";
  const Owned<X509> certificate(
      PEM_read_bio_X509(reading(pair.certificate).get(), nullptr, nullptr, no_password), X509_free);
  const Owned<EVP_PKEY> key(
      PEM_read_bio_PrivateKey(reading(pair.key).get(), nullptr, nullptr, no_password),
      EVP_PKEY_free);
  return certificate != nullptr && key != nullptr &&
         X509_check_private_key(certificate.get(), key.get()) == 1;
}

}  // namespace content
