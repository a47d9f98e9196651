#include "cooker/importers/gltf/accessors.h"

#include <algorithm>
#include <limits>
#include <string_view>
#include <type_traits>
#include <utility>

#include "base/archive.h"
#include "base/status.h"

namespace content::gltf {
namespace {

enum Component : uint32_t {
  kInt8 = 5120,
  kUint8 = 5121,
  kInt16 = 5122,
  kUint16 = 5123,
  kUint32 = 5125,
  kFloat = 5126,
};

struct Layout {
  uint32_t component = kFloat;
  uint8_t components = 1;
  bool normalized = false;
  size_t count = 0;
};

// Zero for a number that is no component type.
size_t SizeOf(uint32_t component) {
  if (component == kInt8 || component == kUint8) return 1;
  if (component == kInt16 || component == kUint16) return 2;
  return component == kUint32 || component == kFloat ? 4 : 0;
}

bool IsIndexType(uint32_t component) {
  return component == kUint8 || component == kUint16 || component == kUint32;
}

// Zero for the small matrices, whose columns are padded and which nothing in glTF uses.
uint8_t ComponentsOf(std::string_view type) {
  if (type == "SCALAR") return 1;
  if (type == "VEC2" || type == "VEC3" || type == "VEC4") return type[3] - '0';
  return type == "MAT4" ? 16 : 0;
}

absl::StatusOr<Layout> ReadLayout(const Property& accessor) {
  const Layout layout{accessor["componentType"].Required().Unsigned(),
                      ComponentsOf(accessor["type"].Required().String()),
                      accessor["normalized"].Bool(false), accessor["count"].Required().Unsigned()};
  if (SizeOf(layout.component) == 0)
    return accessor["componentType"].Reject("is no component type");
  if (layout.components == 0) return accessor["type"].Reject("is not a type that its use allows");
  RETURN_IF_ERROR(accessor.status());
  return layout;
}

template <class From, class To>
void Convert(std::string_view bytes, size_t stride, const Layout& layout, To* out) {
  for (size_t element = 0; element < layout.count; ++element) {
    for (size_t c = 0; c < layout.components; ++c, ++out) {
      // NOLINTNEXTLINE(bugprone-signed-char-misuse): these are numbers, not characters.
      *out = static_cast<To>(LoadAt<From>(bytes, element * stride + c * sizeof(From)));
      if constexpr (std::is_integral_v<From> && std::is_floating_point_v<To>) {
        if (layout.normalized)
          *out = std::max(*out / static_cast<To>(std::numeric_limits<From>::max()), To{-1});
      }
    }
  }
}

// `owner` has the bufferView and the byteOffset: an accessor, or its sparse indices or values.
template <class T>
absl::StatusOr<std::vector<T>> ReadElements(const Property& owner, const Layout& layout,
                                            Buffers& buffers) {
  const Property view = owner["bufferView"].Required().ElementOf("bufferViews");
  const size_t size = SizeOf(layout.component) * layout.components;
  const size_t offset = owner["byteOffset"].Unsigned();
  const size_t given_stride = view["byteStride"].Unsigned();
  const size_t stride = given_stride == 0 ? size : given_stride;
  ASSIGN_OR_RETURN(const Bytes data, buffers.ReadView(view));
  if (stride < size) return view["byteStride"].Reject("is less than the size of an element");
  if (!Fits(offset, layout.count == 0 ? 0 : (layout.count - 1) * stride + size, data.size())) {
    return owner.Reject("has more elements than its buffer view holds");
  }
  RETURN_IF_ERROR(buffers.Reserve(layout.count * layout.components * sizeof(T), owner));
  std::vector<T> values(layout.count * layout.components);
  auto* convert = Convert<float, T>;
  if (layout.component == kInt8) convert = Convert<int8_t, T>;
  if (layout.component == kUint8) convert = Convert<uint8_t, T>;
  if (layout.component == kInt16) convert = Convert<int16_t, T>;
  if (layout.component == kUint16) convert = Convert<uint16_t, T>;
  if (layout.component == kUint32) convert = Convert<uint32_t, T>;
  convert(data.view().substr(offset), stride, layout, values.data());
  return values;
}

template <class T>
absl::Status ApplySparse(const Property& sparse, const Layout& layout, Buffers& buffers,
                         std::vector<T>& values) {
  Layout changed = layout;
  changed.count = sparse["count"].Required().Unsigned();
  const Property indices = sparse["indices"].Required();
  const Layout index_layout{.component = indices["componentType"].Unsigned(),
                            .count = changed.count};
  if (!IsIndexType(index_layout.component))
    return indices["componentType"].Reject("must be an unsigned integer type");
  ASSIGN_OR_RETURN(const auto targets, ReadElements<uint32_t>(indices, index_layout, buffers));
  ASSIGN_OR_RETURN(const auto changes,
                   ReadElements<T>(sparse["values"].Required(), changed, buffers));
  for (size_t i = 0; i < targets.size(); ++i) {
    if (targets[i] >= layout.count)
      return indices.Reject("names an element past the accessor's count");
    std::copy_n(&changes[i * layout.components], layout.components,
                &values[size_t{targets[i]} * layout.components]);
  }
  return absl::OkStatus();
}

template <class T>
absl::StatusOr<std::vector<T>> Decode(const Property& accessor, const Layout& layout,
                                      Buffers& buffers) {
  std::vector<T> values;
  if (accessor["bufferView"].present()) {
    ASSIGN_OR_RETURN(values, ReadElements<T>(accessor, layout, buffers));
  } else {
    RETURN_IF_ERROR(buffers.Reserve(layout.count * layout.components * sizeof(T), accessor));
    values.resize(layout.count * layout.components);
  }
  if (accessor["sparse"].present())
    RETURN_IF_ERROR(ApplySparse(accessor["sparse"], layout, buffers, values));
  return values;
}

}  // namespace

absl::StatusOr<FloatArray> Accessors::ReadFloats(const Property& reference) {
  const Property accessor = reference.Required().ElementOf("accessors");
  ASSIGN_OR_RETURN(const Layout layout, ReadLayout(accessor));
  const uint32_t index = reference.Unsigned();
  if (const auto known = decoded_.find(index); known != decoded_.end()) return known->second;
  ASSIGN_OR_RETURN(std::vector<float> values, Decode<float>(accessor, layout, buffers_));
  return decoded_[index] = {layout.components,
                            std::make_shared<const std::vector<float>>(std::move(values))};
}

absl::StatusOr<std::vector<uint32_t>> Accessors::ReadIndices(const Property& reference) {
  const Property accessor = reference.Required().ElementOf("accessors");
  ASSIGN_OR_RETURN(const Layout layout, ReadLayout(accessor));
  if (layout.components != 1 || !IsIndexType(layout.component))
    return accessor.Reject("holds indices, so it must be of unsigned scalars");
  return Decode<uint32_t>(accessor, layout, buffers_);
}

}  // namespace content::gltf
