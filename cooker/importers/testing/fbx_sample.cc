#include "cooker/importers/testing/fbx_sample.h"

#include <cmath>

#include "base/text.h"

namespace content {

std::string FbxSample::P(const std::string& name, const std::string& values,
                         const std::string& type, const std::string& flags) {
  return Cat("P: \"", name, "\", \"", type, "\", \"\", \"", flags, "\",", values, "\n");
}

std::string FbxSample::Int(const std::string& name, int value) {
  return P(name, Cat(value), "int");
}

std::string FbxSample::Real(const std::string& name, double value) {
  return P(name, Cat(value), "double");
}

std::string FbxSample::Array(const std::string& name, const std::string& values) {
  return Cat(name, ": *", Split(values, ',').size(), " {\na: ", values, "\n}\n");
}

std::string FbxSample::Ticks(double seconds) { return Cat(std::llround(seconds * 46186158000)); }

std::string FbxSample::Keys(const std::vector<std::pair<double, double>>& keys) {
  std::vector<std::string> times;
  std::vector<std::string> values;
  for (const auto& [time, value] : keys) {
    times.push_back(Ticks(time));
    values.push_back(Cat(value));
  }
  return Array("KeyTime", Join(times, ",")) + Array("KeyValueFloat", Join(values, ","));
}

int FbxSample::Add(const std::string& type, const std::string& name, const std::string& kind,
                   const std::string& properties, const std::string& body) {
  objects_ += Cat(type, ": ", ++last_id_, ", \"", type, "::", name, "\", \"", kind,
                  "\" {\nProperties70: {\n", properties, "}\n", body, "}\n");
  return last_id_;
}

int FbxSample::Attach(int child, int parent, const std::string& property) {
  connections_ += property.empty()
                      ? Cat("C: \"OO\",", child, ",", parent, "\n")
                      : Cat("C: \"OP\",", child, ",", parent, ", \"", property, "\"\n");
  return child;
}

int FbxSample::Node(const std::string& name, const std::string& properties, int parent) {
  return Attach(Add("Model", name, "Mesh", properties), parent);
}

int FbxSample::Triangle(int node, const std::string& more) {
  return Attach(
      Add("Geometry", "", "Mesh", "",
          Array("Vertices", "1,0,0,0,1,0,0,0,1") + Array("PolygonVertexIndex", "0,1,-3") + more),
      node);
}

int FbxSample::Bind(int skin, int joint, const std::string& vertices, const std::string& weights) {
  const int cluster = Add("Deformer", "", "Cluster", "",
                          Array("Indexes", vertices) + Array("Weights", weights) +
                              Array("Transform", "1,0,0,0,0,1,0,0,0,0,1,0,0,0,0,1"));
  Attach(joint, cluster);
  return Attach(cluster, skin);
}

void FbxSample::Take(const std::string& name, double start, double stop) {
  take_ = Add("AnimationStack", name, "",
              P("LocalStart", Ticks(start), "KTime") + P("LocalStop", Ticks(stop), "KTime"));
  Layer("");
}

void FbxSample::Layer(const std::string& properties) {
  layer_ = Attach(Add("AnimationLayer", "", "", properties), take_);
}

void FbxSample::AddCurves(int object, const std::string& property,
                          const std::map<std::string, std::string>& curves,
                          const std::string& defaults) {
  const int group =
      Attach(Attach(Add("AnimationCurveNode", "", "", defaults), layer_), object, property);
  for (const auto& [axis, body] : curves)
    Attach(Add("AnimationCurve", "", "", "", body), group, "d|" + axis);
}

void FbxSample::Animate(int object, const std::string& property,
                        const std::map<std::string, std::pair<double, double>>& values) {
  if (take_ == 0) Take("Swing", 0, 1);
  std::map<std::string, std::string> curves;
  for (const auto& [axis, ends] : values) curves[axis] = Keys({{0, ends.first}, {1, ends.second}});
  AddCurves(object, property, curves);
}

std::string FbxSample::Text() const {
  return Cat("; FBX 7.4.0 project file\nFBXHeaderExtension: {\nFBXVersion: 7400\nCreator: \"",
             creator_, "\"\n}\nGlobalSettings: {\nProperties70: {\n", settings_,
             "}\n}\nObjects: {\n", objects_, "}\nConnections: {\n", connections_, "}\n");
}

}  // namespace content
