#include "cooker/importers/fbx/shapes.h"

#include <algorithm>
#include <cmath>

#include "base/status.h"
#include "base/text.h"

namespace content::fbx {
namespace {

// Maya puts the deformer's name in front of each channel's.
std::string NameOf(const Object& channel, const Object& deformer) {
  const std::string prefix = deformer.name + ".";
  return channel.name.substr(channel.name.starts_with(prefix) ? prefix.size() : 0);
}

// Version 7100 keeps each shape inside its mesh, with a property of the same name.
absl::Status AddInnerShapes(const Object& geometry, Document& document, Shapes& shapes) {
  const Properties properties(*geometry.record, nullptr);
  for (const Record& shape : geometry.record->children) {
    if (shape.name != "Shape") continue;
    const std::string_view name = shape.At(0).text;
    RETURN_IF_ERROR(document.allowance.Take(sizeof(ShapeChannel) + name.size() +
                                            properties.own().children.size()));
    shapes.channels.push_back(
        {&geometry, name, properties.Number(name, 0), {{}, {100, shapes.list.size()}}});
    shapes.list.push_back({&geometry, &shape});
    shapes.targets.push_back({std::string(name)});
  }
  return absl::OkStatus();
}

absl::Status ReadStops(size_t index, Document& document, Shapes& all) {
  ShapeChannel& channel = all.channels[index];
  if (!channel.stops.empty()) return absl::OkStatus();
  const std::vector<const Object*> shapes = channel.object->Attached("Geometry");
  ASSIGN_OR_RETURN(std::vector<double> percents,
                   document.Numbers(channel.object->record->Child("FullWeights")));
  // Blender has a weight for each vertex there.
  if (shapes.size() == 1 && (percents.size() > 1 || document.from_blender()))
    all.list[index].mask = std::exchange(percents, {});
  channel.stops = {{}};
  for (size_t i = 0; i < shapes.size(); ++i) {
    RETURN_IF_ERROR(document.allowance.Take(sizeof(Shape) + all.targets[index].name.size()));
    const double even = 100.0 * static_cast<double>(i + 1) / static_cast<double>(shapes.size());
    const double percent = i < percents.size() && std::isnormal(percents[i]) ? percents[i] : even;
    const bool is_full = i + 1 == shapes.size();
    channel.stops.push_back({percent, is_full ? index : all.list.size()});
    if (is_full) {
      all.list[index].record = shapes[i]->record;
    } else {
      all.list.push_back({all.list[index].geometry, shapes[i]->record});
      all.targets.push_back({Cat(all.targets[index].name, "@", percent)});
    }
  }
  if (shapes.empty()) channel.stops.push_back({100, index});
  std::stable_sort(channel.stops.begin(), channel.stops.end(),
                   [](const auto& a, const auto& b) { return a.percent < b.percent; });
  return absl::OkStatus();
}

}  // namespace

// Past either end, the nearest two stops go on.
void ShapeChannel::SetWeights(double at_percent, float* weights) const {
  const auto to = std::partition_point(stops.begin() + 1, stops.end() - 1,
                                       [&](const Stop& stop) { return stop.percent < at_percent; });
  const Stop& from = to[-1];
  const double share =
      to->percent > from.percent ? (at_percent - from.percent) / (to->percent - from.percent) : 1;
  for (const Stop& stop : stops) {
    if (stop.target) weights[*stop.target] = 0;
  }
  if (from.target) weights[*from.target] = ToFloat(1 - share);
  if (to->target) weights[*to->target] = ToFloat(share);
}

absl::StatusOr<Shapes> ReadShapes(const std::vector<const Object*>& geometries,
                                  Document& document) {
  Shapes shapes;
  for (const Object* geometry : geometries) {
    RETURN_IF_ERROR(AddInnerShapes(*geometry, document, shapes));
    for (const Object* deformer : geometry->Attached("Deformer", "BlendShape")) {
      RETURN_IF_ERROR(document.allowance.Take(deformer->sources.size() * sizeof(ShapeChannel)));
      for (const Object* channel : deformer->Attached("Deformer", "BlendShapeChannel")) {
        const double stored = channel->record->Child("DeformPercent").At(0).number;
        RETURN_IF_ERROR(document.allowance.Take(channel->name.size() + channel->sources.size()));
        shapes.channels.push_back(
            {channel, "DeformPercent",
             Properties(*channel->record, nullptr)
                 .Number("DeformPercent", std::abs(stored) < 1e30 ? stored : 0)});
        shapes.list.push_back({geometry});
        shapes.targets.push_back({NameOf(*channel, *deformer)});
      }
    }
  }
  for (size_t i = 0; i < shapes.channels.size(); ++i)
    RETURN_IF_ERROR(ReadStops(i, document, shapes));
  std::vector<float> weights(shapes.targets.size());
  for (const ShapeChannel& channel : shapes.channels)
    channel.SetWeights(channel.percent, weights.data());
  for (size_t i = 0; i < weights.size(); ++i)
    shapes.targets[i].weight = std::isfinite(weights[i]) ? weights[i] : 0;
  return shapes;
}

}  // namespace content::fbx
