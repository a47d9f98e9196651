#include "cooker/scene/texture_checks.h"

#include <algorithm>

#include "base/text.h"
#include "cooker/scene/document.h"
#include "cooker/scene/value_checks.h"
#include "format/identifiers.h"

namespace content::checks {
namespace {

// Call it before a check can make a member null.
void ExactlyOne(JsonValue object, const std::vector<std::string>& keys, Problems& problems) {
  const auto given = std::count_if(keys.begin(), keys.end(), [&](const std::string& key) {
    return static_cast<bool>(Given(object, key));
  });
  if (given == 1 || !object.Is(Json::Kind::kObject)) return;
  problems.Fail(object.offset(), given == 0 ? "missing-key" : "invalid-value",
                Cat("it needs ", keys.size() > 1 ? "exactly one of " : "", Join(keys, ", ")));
}

void ListOf(JsonValue list, size_t least, size_t most, Check each, Problems& problems) {
  if (!Expect(
          list.Is(Json::Kind::kArray) && list.CountItems() >= least && list.CountItems() <= most,
          list, least == most ? Cat("a list of ", most) : Cat("a list of ", least, " to ", most),
          problems))
    return;
  for (const JsonValue item : list) each(item, problems);
}

void ImageReference(JsonValue value, Problems& problems) {
  Expect(value.string().starts_with('/') || Guid::Parse(value.string()), value,
         "an image's GUID, or its virtual path, such as /Content/art/Rock.tex", problems);
}

void SettingsObject(JsonValue value, Problems& problems) {
  Expect(value.Is(Json::Kind::kObject), value, "an object", problems);
}

void Channel(JsonValue value, Problems& problems) {
  if (value.Is(Json::Kind::kNumber)) {
    Expect(value.number() >= 0 && value.number() <= 1, value, "from 0 to 1", problems);
    return;
  }
  if (!value.Is(Json::Kind::kObject)) return ImageReference(value, problems);
  const auto letter = [](JsonValue word, Problems& found) {
    OneOf(word, {"r", "g", "b", "a"}, found);
  };
  ExactlyOne(value, {"image"}, problems);
  CheckObject(value, {{"image", ImageReference}, {"channel", letter}, {"invert", Flag}}, problems);
}

void Channels(JsonValue value, Problems& problems) {
  CheckObject(value, {{"r", Channel}, {"g", Channel}, {"b", Channel}, {"a", Channel}}, problems);
}

void PrefilterWord(JsonValue value, Problems& problems) { OneOf(value, {"none", "ggx"}, problems); }

void Cube(JsonValue value, Problems& problems) {
  const auto faces = [](JsonValue list, Problems& found) {
    ListOf(list, 6, 6, ImageReference, found);
  };
  const auto side = [](JsonValue number, Problems& found) { Whole(number, 1, 4096, found); };
  ExactlyOne(value, {"panorama", "faces"}, problems);
  CheckObject(value,
              {{"panorama", ImageReference},
               {"faces", faces},
               {"side", side},
               {"prefilter", PrefilterWord}},
              problems);
}

void Volume(JsonValue value, Problems& problems) {
  ExactlyOne(value, {"strip"}, problems);
  CheckObject(value, {{"strip", ImageReference}}, problems);
}

void Pivot(JsonValue value, Problems& problems) {
  Pair(value, problems);
  if (LengthOf(value) > 4)
    problems.Warn(value.offset(), "misspelling",
                  "a pivot is in shares of the image's size, and this seems to be in texels");
}

void SpriteEntry(JsonValue value, Problems& problems) {
  if (!value.Is(Json::Kind::kObject)) return ImageReference(value, problems);
  ExactlyOne(value, {"image"}, problems);
  CheckObject(value, {{"image", ImageReference}, {"name", Text}, {"pivot", Pivot}}, problems);
}

void Folder(JsonValue value, Problems& problems) {
  Expect(value.string().starts_with('/') && value.string().size() > 1, value,
         "a virtual folder, such as /Content/ui/icons", problems);
}

}  // namespace

void TextureRoot(JsonValue root, Problems& problems) {
  const auto layers = [](JsonValue list, Problems& found) {
    ListOf(list, 1, 2048, ImageReference, found);
  };
  ExactlyOne(root, {"channels", "cube", "array", "volume"}, problems);
  if (Given(root, "prefilter") && !Given(root, "cube"))
    problems.Fail(root.Find("prefilter").key_offset(), "misplaced-key",
                  "only a cube can be prefiltered");
  CheckObject(root,
              {{"$schema", Text},
               {"version", Version},
               {"guid", OwnGuid},
               {"channels", Channels},
               {"cube", Cube},
               {"prefilter", PrefilterWord},
               {"array", layers},
               {"volume", Volume},
               {"settings", SettingsObject}},
              problems);
}

void SpritesRoot(JsonValue root, Problems& problems) {
  const auto images = [](JsonValue list, Problems& found) {
    ListOf(list, 0, 20'000, SpriteEntry, found);
  };
  const auto folders = [](JsonValue list, Problems& found) {
    ListOf(list, 0, 1000, Folder, found);
  };
  const auto page_size = [](JsonValue number, Problems& found) { Whole(number, 16, 16384, found); };
  const auto padding = [](JsonValue number, Problems& found) { Whole(number, 0, 64, found); };
  CheckObject(root,
              {{"$schema", Text},
               {"version", Version},
               {"guid", OwnGuid},
               {"images", images},
               {"folders", folders},
               {"page_size", page_size},
               {"padding", padding},
               {"trim", Flag},
               {"align", Flag},
               {"pivot", Pivot},
               {"settings", SettingsObject}},
              problems);
}

}  // namespace content::checks
