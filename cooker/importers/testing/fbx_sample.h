// For tests: writes small FBX files as text.

#ifndef CONTENT_COOKER_IMPORTERS_TESTING_FBX_SAMPLE_H_
#define CONTENT_COOKER_IMPORTERS_TESTING_FBX_SAMPLE_H_

#include <map>
#include <string>
#include <vector>

namespace content {

// Objects are known by the ids that these give. It is in metres unless `settings_` is changed.
class FbxSample {
 public:
  static std::string P(const std::string& name, const std::string& values,
                       const std::string& type = "Vector3D", const std::string& flags = "A");
  static std::string Int(const std::string& name, int value);
  static std::string Real(const std::string& name, double value);
  static std::string Array(const std::string& name, const std::string& values);
  static std::string Ticks(double seconds);
  // The body of a curve. Each key is a time in seconds, and a value.
  static std::string Keys(const std::vector<std::pair<double, double>>& keys);

  int Add(const std::string& type, const std::string& name, const std::string& kind,
          const std::string& properties = "", const std::string& body = "");
  // Gives the child.
  int Attach(int child, int parent, const std::string& property = "");

  int Node(const std::string& name, const std::string& properties = "", int parent = 0);
  // Its corners are 1 along each axis.
  int Triangle(int node, const std::string& more = "");
  // Binds it at the origin.
  int Bind(int skin, int joint, const std::string& vertices, const std::string& weights);

  // These start a take with its first layer, and a further layer, for what is animated next.
  void Take(const std::string& name, double start, double stop);
  void Layer(const std::string& properties);
  // `curves` has a body for each axis. `defaults` has properties such as "d|X".
  void AddCurves(int object, const std::string& property,
                 const std::map<std::string, std::string>& curves,
                 const std::string& defaults = "");
  // Each has two values, for 0 and 1 seconds. The take is "Swing", unless there is one.
  void Animate(int object, const std::string& property,
               const std::map<std::string, std::pair<double, double>>& values);

  std::string Text() const;

 protected:
  std::string creator_ = "A test";
  std::string settings_ = Real("UnitScaleFactor", 100);

 private:
  std::string objects_;
  std::string connections_;
  int last_id_ = 100;
  int take_ = 0;
  int layer_ = 0;
};

}  // namespace content

#endif  // CONTENT_COOKER_IMPORTERS_TESTING_FBX_SAMPLE_H_
