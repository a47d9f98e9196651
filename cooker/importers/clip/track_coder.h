// Turns one track into a channel of a compressed clip.

#ifndef CONTENT_COOKER_IMPORTERS_CLIP_TRACK_CODER_H_
#define CONTENT_COOKER_IMPORTERS_CLIP_TRACK_CODER_H_

#include <span>
#include <string>
#include <vector>

#include "cooker/importers/clip/track.h"
#include "format/clip_keys.h"

namespace content {

class TrackCoder {
 public:
  // Takes linear or step keys. Where its times are among the clip's frames, it needs none of its
  // own.
  TrackCoder(Track track, const std::vector<float>& frames);

  // Adds a channel, with no node, whose keys are within the tolerance of the track's.
  void AddTo(double tolerance, CompressedClip& clip, std::string& buffer) const;

 private:
  // The keys as whole numbers of one step.
  struct Rounded {
    uint8_t step_number = 0;
    std::vector<ComponentCode> components;
    std::vector<uint32_t> numbers;
  };

  size_t coded_components() const { return is_rotation_ ? 3 : track_.components; }
  Rounded Round(std::span<const double> coded, double tolerance) const;
  std::vector<float> ValuesOf(const Rounded& rounded) const;
  std::vector<uint32_t> ChooseKeys(const Rounded& rounded, double tolerance) const;
  void WriteTimes(KeyLayout layout, const std::vector<uint32_t>& keys, std::string& buffer) const;

  Track track_;  // A rotation's values are relative to its base.
  const bool is_rotation_;
  bool is_on_frames_ = false;
  double spread_ = 0;  // How far it gets from its first key.
  ChannelCode code_;
  std::vector<double> first_;  // These two are what is rounded: for a constant, and for keys.
  std::vector<double> coded_;
};

}  // namespace content

#endif  // CONTENT_COOKER_IMPORTERS_CLIP_TRACK_CODER_H_
