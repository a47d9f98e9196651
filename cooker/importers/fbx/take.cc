#include "cooker/importers/fbx/take.h"

#include <algorithm>
#include <cmath>

#include "base/status.h"
#include "cooker/importers/fbx/rotation.h"

namespace content::fbx {
namespace {

// Keeps the sign.
glm::dvec3 Power(glm::dvec3 scale, double exponent) {
  for (int c = 0; c < 3; ++c)
    scale[c] = exponent <= 0 ? 1 : std::copysign(std::pow(std::abs(scale[c]), exponent), scale[c]);
  return scale;
}

glm::dvec3 Blend(const Layer& layer, double weight, std::string_view property,
                 const glm::dvec3& below, const glm::dvec3& value, int order) {
  if (layer.is_base || layer.blend == Layer::Blend::kReplace) return value;
  const bool adds = layer.blend == Layer::Blend::kAdd;
  if (property == kScaleProperty && layer.multiplies_scale)
    return Power(below, adds ? 1 : 1 - weight) * Power(value, weight);
  if (property == kRotationProperty && layer.turns_whole) {
    const glm::dquat from = FromAngles(below, order);
    const glm::dquat to = adds ? from * FromAngles(value, order) : FromAngles(value, order);
    return ToAngles(glm::slerp(from, to, weight), order);
  }
  return below * (adds ? 1 : 1 - weight) + value * weight;
}

// "d|Y" is the second, and a property of one number has its own name there.
size_t ComponentOf(std::string_view name) {
  if (name == "d|Y" || name == "Y") return 1;
  return name == "d|Z" || name == "Z" ? 2 : 0;
}

class TakeReader {
 public:
  TakeReader(Document& document, Takes& takes) : document_(document), takes_(takes) {}

  absl::Status Read(const Object& stack) {
    Take& take = takes_.list.emplace_back(Take{stack.name});
    const std::vector<const Object*> layers = stack.Attached("AnimationLayer");
    const auto is_on = [&](const Object* layer, const char* name) {
      return document_.PropertiesOf(*layer, "FbxAnimLayer").Number(name, 0) != 0;
    };
    const bool has_solo = std::any_of(layers.begin(), layers.end(),
                                      [&](const Object* layer) { return is_on(layer, "Solo"); });
    for (const Object* layer : layers) {
      const bool is_base = layer == layers[0];
      if (is_on(layer, "Mute") || (has_solo && !is_base && !is_on(layer, "Solo"))) continue;
      RETURN_IF_ERROR(ReadLayer(*layer, is_base, take));
    }
    SetSpan(stack, take);
    return absl::OkStatus();
  }

 private:
  absl::StatusOr<Track::InLayer> ReadCurves(const Object& group) {
    Track::InLayer read;
    const Record& defaults = group.record->Child("Properties70");
    RETURN_IF_ERROR(
        document_.allowance.Take(sizeof read * (1 + group.sources.size() + group.targets.size() +
                                                defaults.children.size())));
    for (const Record& property : defaults.children) {
      if (property.At(0).text.starts_with("d|") && property.values.size() > kValueAt)
        read.defaults[ComponentOf(property.At(0).text)] = property.At(kValueAt).number;
    }
    for (const auto& [object, property] : group.sources) {
      if (object->type != "AnimationCurve") continue;
      const auto [entry, is_new] = takes_.curves.try_emplace(object);
      if (is_new) {
        ASSIGN_OR_RETURN(entry->second, Curve::Read(*object, document_));
      }
      if (!entry->second.empty()) read.curves[ComponentOf(property)] = &entry->second;
    }
    return read;
  }

  absl::Status ReadLayer(const Object& object, bool is_base, Take& take) {
    RETURN_IF_ERROR(document_.allowance.Take(sizeof(Layer) * (1 + object.sources.size())));
    const Properties properties = document_.PropertiesOf(object, "FbxAnimLayer");
    Layer& layer = take.layers.emplace_back(Layer{
        .blend = static_cast<Layer::Blend>(std::clamp(properties.Number("BlendMode", 0), 0.0, 2.0)),
        .is_base = is_base,
        .percent = properties.Number("Weight", 100),
        .turns_whole = properties.Number("RotationAccumulationMode", 0) == 0,
        .multiplies_scale = properties.Number("ScaleAccumulationMode", 0) == 0});
    for (const auto& [group, animated] : object.sources) {
      if (group->type != "AnimationCurveNode") continue;
      ASSIGN_OR_RETURN(Track::InLayer read, ReadCurves(*group));
      if (animated == "Weight") layer.percent_curve = read.curves[0];
      if (!animated.empty()) continue;
      read.layer = &layer;
      for (const auto& [target, property] : group->targets) {
        if (property.empty() || target->type == "AnimationLayer") continue;
        Track& track = take.tracks[{target, property}];
        track.property = property;
        track.layers.push_back(read);
      }
    }
    return absl::OkStatus();
  }

  void SetSpan(const Object& stack, Take& take) const {
    double first = INFINITY;
    double last = -INFINITY;
    for (const auto& [animated, track] : take.tracks) {
      for (const Curve* curve : track.curves()) {
        first = std::min(first, curve->first_time());
        last = std::max(last, curve->last_time());
      }
    }
    const Properties properties = document_.PropertiesOf(stack, "FbxAnimStack");
    const double rate = TicksPerSecond(document_);
    take.start = properties.Number("LocalStart", 0) / rate;
    take.stop = properties.Number("LocalStop", 0) / rate;
    if (take.stop <= take.start && std::isfinite(first) && take.start == 0) {
      take.start = first;
      take.stop = std::isfinite(last) ? last : first;
    }
    take.stop = std::max(take.start, std::min(take.stop, last));
  }

  Document& document_;
  Takes& takes_;
};

}  // namespace

glm::dvec3 Track::At(double time, glm::dvec3 rest, int order) const {
  glm::dvec3 result = rest;
  for (const auto& [layer, curves, defaults] : layers) {
    // What leaves the layers below as they are.
    glm::dvec3 value = result;
    if (!layer->is_base && layer->blend == Layer::Blend::kAdd)
      value = glm::dvec3(property == kScaleProperty && layer->multiplies_scale ? 1 : 0);
    for (int c = 0; c < 3; ++c)
      value[c] = curves[c] != nullptr ? curves[c]->At(time) : defaults[c].value_or(value[c]);
    const double percent = layer->percent_curve ? layer->percent_curve->At(time) : layer->percent;
    result = Blend(*layer, std::clamp(percent / 100, 0.0, 1.0), property, result, value, order);
  }
  return result;
}

std::vector<const Curve*> Track::curves() const {
  std::vector<const Curve*> all;
  for (const InLayer& one : layers) {
    all.insert(all.end(), one.curves.begin(), one.curves.end());
    all.push_back(one.layer->percent_curve);
  }
  std::erase(all, nullptr);
  return all;
}

bool Track::varies() const {
  const std::vector<const Curve*> all = curves();
  return std::any_of(all.begin(), all.end(), [](const Curve* curve) { return curve->varies(); });
}

const Track* Take::Find(const Object* object, std::string_view property) const {
  const auto found = tracks.find({object, property});
  return found == tracks.end() ? nullptr : &found->second;
}

absl::Status ReadTakes(Document& document, Takes& takes) {
  TakeReader reader(document, takes);
  for (const Object& object : document.objects()) {
    if (object.type == "AnimationStack") RETURN_IF_ERROR(reader.Read(object));
  }
  return absl::OkStatus();
}

}  // namespace content::fbx
