// Cooks one image and extracts it again, with no project.
// Usage: cook_and_extract [NAME=VALUE...] SOURCE OUTPUT...
// The names are usage, compression, quality, astc_block, and payload: a file that takes the place
// of what was cooked.

#include <algorithm>
#include <cstdio>
#include <initializer_list>
#include <map>
#include <string>
#include <vector>

#include "base/file_system.h"
#include "base/status.h"
#include "container/extract/extract.h"
#include "cooker/importers/image/image_importer.h"

namespace content {
namespace {

class OneTexture : public Container {
 public:
  explicit OneTexture(const ImportResult& result) : result_(result) {}

  std::string name() const override { return "one texture"; }
  absl::StatusOr<std::vector<std::optional<AssetInfo>>> Resolve(
      const std::vector<std::string>& names) const override {
    return std::vector<std::optional<AssetInfo>>(names.size());
  }
  absl::StatusOr<Listing> List(const ListQuery& /*query*/) const override { return Listing{}; }
  absl::StatusOr<Bytes> ReadDescriptor(const AssetKey& /*key*/) const override {
    return Bytes(result_.products[0].descriptor);
  }
  absl::StatusOr<ResourceRow> ReadRow(const RowId& /*row*/) const override {
    return result_.payloads[0].row;
  }
  absl::StatusOr<Bytes> ReadPayload(const RowId& /*row*/) const override {
    return Bytes(result_.payloads[0].bytes);
  }

 private:
  const ImportResult& result_;
};

// The names are in the enumeration's order. None means the first.
template <class T>
T Choice(const std::string& value, std::initializer_list<std::string_view> names) {
  if (value.empty()) return T{};
  const auto* const found = std::find(names.begin(), names.end(), value);
  CHECK(found != names.end());
  return static_cast<T>(found - names.begin());
}

absl::Status Run(const std::vector<std::string>& arguments) {
  std::map<std::string, std::string> options = {{"astc_block", "4"}};
  std::vector<std::string> files;
  for (const std::string& argument : arguments) {
    if (const size_t at = argument.find('='); at != std::string::npos) {
      options[argument.substr(0, at)] = argument.substr(at + 1);
    } else {
      files.push_back(argument);
    }
  }
  if (files.size() < 2) return absl::InvalidArgumentError("name a source and an output");
  const TextureSettings settings{
      .usage = Choice<TextureUsage>(options["usage"], {"color", "normal", "linear"}),
      .compression =
          Choice<Compression>(options["compression"], {"none", "bc", "bc1", "bc3", "bc7", "astc"}),
      .quality = Choice<Quality>(options["quality"], {"normal", "fast"}),
      .astc_block = static_cast<uint8_t>(std::stoi(options["astc_block"]))};
  ASSIGN_OR_RETURN(const std::string source, ReadFile(files[0]));
  ASSIGN_OR_RETURN(ImportResult result, ImportImage({source}, settings));
  if (options.contains("payload")) {
    ASSIGN_OR_RETURN(result.payloads[0].bytes, ReadFile(options["payload"]));
  }
  const VirtualPath path = VirtualPath::Trusted("/Content/Image.tex");
  for (size_t i = 1; i < files.size(); ++i)
    RETURN_IF_ERROR(ExtractToFile(OneTexture(result),
                                  {path, AssetKey::Of(path), AssetType::kTexture}, files[i]));
  return absl::OkStatus();
}

}  // namespace
}  // namespace content

int main(int argc, char** argv) {
  const absl::Status status = content::Run({argv + 1, argv + argc});
  if (!status.ok()) std::fprintf(stderr, "%s\n", status.ToString().c_str());
  return status.ok() ? 0 : 1;
}
