// Cooks once, and then says what each pak or export is to hold and what stands in its way.

#ifndef CONTENT_CONTENTCTL_SHIPPER_H_
#define CONTENT_CONTENTCTL_SHIPPER_H_

#include <memory>
#include <string>
#include <vector>

#include "container/shipment.h"
#include "contentctl/choice.h"

namespace content {

class Shipper {
 public:
  static absl::StatusOr<Shipper> Cook(const Arguments& arguments);

  const Config& config() const { return config_; }
  // Empty for a daemon named with --server.
  const std::string& project() const { return content_.session->project(); }
  const Container& root() const { return *content_.resolver.sources()[0].container; }
  const Diagnostics& cook_diagnostics() const { return diagnostics_; }
  const std::string& profile() const { return profile_; }
  size_t threads() const { return threads_; }

  enum class Purpose : uint8_t { kExport, kTypedPak, kConfiguredPak };

  // Sets `diagnostics` to what bears on it.
  absl::StatusOr<Shipment> Plan(const PakSettings& pak, Purpose purpose,
                                Diagnostics& diagnostics) const;

 private:
  struct Choice;

  Shipper() = default;
  absl::StatusOr<Choice> Choose(const PakSettings& pak, Purpose purpose, bool with_base) const;
  absl::Status CheckRemovals(const PakSettings& pak, const Stack& base, const Shipment& patch,
                             Diagnostics& diagnostics) const;
  absl::Status CheckCopies(const PakSettings& pak, const Stack& base, const Shipment& shipment,
                           Diagnostics& diagnostics) const;
  Diagnostics Relevant(const Choice& choice, const Shipment& shipment) const;

  Content content_;
  Config config_;
  std::string profile_;
  Diagnostics diagnostics_;
  std::vector<AssetInfo> all_;
  size_t threads_ = 1;
};

}  // namespace content

#endif  // CONTENT_CONTENTCTL_SHIPPER_H_
