#include "cooker/importers/mesh/clip_plan.h"

#include <fnmatch.h>

#include <algorithm>
#include <cmath>
#include <map>
#include <set>

#include "base/text.h"
#include "cooker/importers/mesh/part_names.h"

namespace content {
namespace {

constexpr std::string_view kTakeFinding = "take ";

// As the file has it, without its object, or as it is in a path.
bool Matches(const std::string& glob, const std::string& take) {
  const std::string name = CleanName(take, "");
  for (const std::string& form : {name, WithoutNamespace(name), CleanName(take, "<>:\"/\\|?*")}) {
    if (glob == form || fnmatch(glob.c_str(), form.c_str(), 0) == 0) return true;
  }
  return false;
}

void Override(ClipRule& rule, const ClipRule& later) {
  const auto take = [&](auto ClipRule::*member) {
    if (later.*member) rule.*member = later.*member;
  };
  take(&ClipRule::skip), take(&ClipRule::rename), take(&ClipRule::loop),
      take(&ClipRule::root_motion);
  take(&ClipRule::root), take(&ClipRule::error), take(&ClipRule::from), take(&ClipRule::to);
  rule.events.insert(rule.events.end(), later.events.begin(), later.events.end());
  rule.cuts.insert(rule.cuts.end(), later.cuts.begin(), later.cuts.end());
}

bool HaveSameKeys(const SourceAnimation& a, const SourceAnimation& b) {
  const auto are_close = [](const std::vector<float>& x, const std::vector<float>& y) {
    return std::equal(x.begin(), x.end(), y.begin(), y.end(), [](float p, float q) {
      return std::abs(p - q) <= 1e-6F * std::max(1.0F, std::abs(p));
    });
  };
  return std::equal(a.channels.begin(), a.channels.end(), b.channels.begin(), b.channels.end(),
                    [&](const SourceChannel& x, const SourceChannel& y) {
                      return x.node == y.node && x.property == y.property &&
                             x.interpolation == y.interpolation && are_close(*x.times, *y.times) &&
                             are_close(*x.values, *y.values);
                    });
}

// Blender writes "Run", "Armature|Run", "Run_Armature" and "Run.001" for one action.
std::string ActionOf(const std::string& take, const std::set<std::string>& objects) {
  const std::string name = WithoutCopyNumber(WithoutNamespace(take));
  for (size_t at = name.find('_'); at != std::string::npos; at = name.find('_', at + 1)) {
    if (objects.contains(name.substr(at + 1))) return WithoutCopyNumber(name.substr(0, at));
  }
  return name;
}

// Of takes with the same action, keys and rule, the one with the shortest name stays.
void DropDuplicates(const SourceModel& model, std::vector<PlannedClip>& takes,
                    Diagnostics& diagnostics) {
  constexpr size_t kMostCompared = 16;
  std::set<std::string> objects;
  for (const SourceNode& node : model.nodes) {
    if (!node.is_bone && !node.children.empty()) objects.insert(node.name);
  }
  std::vector<PlannedClip*> by_length;
  for (PlannedClip& take : takes) {
    if (!take.rule.skip.value_or(false) && !model.animations[take.take].channels.empty())
      by_length.push_back(&take);
  }
  std::stable_sort(
      by_length.begin(), by_length.end(),
      [](const PlannedClip* a, const PlannedClip* b) { return a->name.size() < b->name.size(); });
  std::map<std::string, std::vector<const PlannedClip*>> kept;
  std::vector<std::string> dropped;
  for (PlannedClip* take : by_length) {
    std::vector<const PlannedClip*>& others = kept[ActionOf(take->name, objects)];
    if (std::any_of(others.begin(), others.end(), [&](const PlannedClip* other) {
          return (take->rule == other->rule || take->rule == ClipRule{}) &&
                 HaveSameKeys(model.animations[take->take], model.animations[other->take]);
        })) {
      take->rule = {.skip = true};
      dropped.push_back(Printable(take->name));
    } else if (others.size() < kMostCompared) {
      others.push_back(take);
    }
  }
  if (!dropped.empty())
    diagnostics.push_back(
        {Severity::kNote, "duplicate-clip", "",
         Cat("left out, as each repeats a take of the same action: ", SomeOf(dropped))});
}

// A new name must not take the path of a clip that has it from the file.
void KeepNamesOfTakes(const SourceModel& model, std::vector<PlannedClip>& clips,
                      Diagnostics& diagnostics) {
  const auto is_as_written = [&](const PlannedClip& clip) {
    return clip.name == model.animations[clip.take].name;
  };
  std::set<std::string> taken;
  for (const PlannedClip& clip : clips) {
    if (is_as_written(clip)) taken.insert(FoldCase(clip.name));
  }
  for (PlannedClip& clip : clips) {
    if (is_as_written(clip) || !taken.contains(FoldCase(clip.name))) continue;
    const std::string wanted = clip.name;
    for (int number = 2; taken.contains(FoldCase(clip.name)); ++number)
      clip.name = Cat(wanted, "_", number);
    diagnostics.push_back(
        {Severity::kWarning, "name-taken", "",
         Cat("a take is called ", wanted, " already, so the setting clips makes ", clip.name)});
  }
}

}  // namespace

std::string ClipFinding(std::string_view glob) { return Cat("clips ", glob); }

std::vector<std::string> FindTakeNames(const std::vector<std::string>& findings) {
  std::vector<std::string> names;
  for (const std::string& finding : findings) {
    if (finding.starts_with(kTakeFinding)) names.push_back(finding.substr(kTakeFinding.size()));
  }
  return names;
}

std::vector<PlannedClip> PlanClips(const SourceModel& model, const ModelSettings& settings,
                                   Diagnostics& diagnostics, std::vector<std::string>& findings) {
  std::vector<ClipRule> rules = settings.clips;
  std::stable_sort(rules.begin(), rules.end(), [](const ClipRule& a, const ClipRule& b) {
    return Specificity(a.name) < Specificity(b.name);
  });
  std::set<std::string> found;
  std::vector<PlannedClip> takes;
  for (uint32_t i = 0; i < model.animations.size(); ++i) {
    PlannedClip& take = takes.emplace_back(PlannedClip{i, model.animations[i].name});
    const std::string name = take.name.empty() ? Cat("Clip", i) : take.name;
    for (const ClipRule& rule : rules) {
      found.insert(Cat(kTakeFinding, WithoutNamespace(CleanName(name, ""))));
      if (!Matches(rule.name, name)) continue;
      // Whoever names a take wants it, whatever a glob skips.
      if (rule.name.find_first_of("*?[") == std::string::npos) take.rule.skip.reset();
      Override(take.rule, rule);
      found.insert(ClipFinding(rule.name));
    }
  }
  findings.insert(findings.end(), found.begin(), found.end());
  if (settings.drop_duplicate_clips && takes.size() > 1) DropDuplicates(model, takes, diagnostics);

  std::vector<PlannedClip> clips;
  for (PlannedClip& take : takes) {
    const std::vector<ClipRule> cuts = std::exchange(take.rule.cuts, {});
    if (!take.rule.skip.value_or(!cuts.empty()))
      clips.push_back({take.take, take.rule.rename.value_or(take.name), take.rule});
    for (const ClipRule& cut : cuts) {
      if (cut.skip.value_or(false)) continue;
      PlannedClip& clip = clips.emplace_back(PlannedClip{take.take, cut.name, take.rule, true});
      // The take's own events belong to the cuts that they fall in.
      std::erase_if(clip.rule.events, [&](const ClipEvent& event) {
        return event.time < cut.from.value_or(0) || event.time > cut.to.value_or(INFINITY);
      });
      Override(clip.rule, cut);
    }
  }
  KeepNamesOfTakes(model, clips, diagnostics);
  return clips;
}

}  // namespace content
