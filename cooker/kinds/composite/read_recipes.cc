#include "cooker/kinds/composite/read_recipes.h"

#include <algorithm>
#include <map>

#include "base/path.h"
#include "base/text.h"
#include "cooker/kinds/image/image_kind.h"
#include "cooker/scene/document.h"

namespace content {
namespace {

JsonValue ImageOf(JsonValue entry) {
  return entry.Is(Json::Kind::kObject) ? entry.Find("image") : entry;
}

NamedImage FindOrNothing(JsonValue reference, ImageInputs& inputs, Problems& problems) {
  return inputs.Find(problems.ReferenceAt(reference), problems).value_or(NamedImage{});
}

void ReadChannels(JsonValue channels, ImageInputs& inputs, Problems& problems,
                  TextureRecipe& recipe) {
  constexpr std::string_view kLetters = "rgba";
  for (size_t c = 0; c < 4; ++c) {
    const JsonValue given = Given(channels, kLetters.substr(c, 1));
    ChannelRecipe& channel = recipe.channels[c];
    if (given.Is(Json::Kind::kNumber)) channel.constant = static_cast<float>(given.number());
    if (!given || given.Is(Json::Kind::kNumber)) continue;
    const NamedImage image = FindOrNothing(ImageOf(given), inputs, problems);
    channel.image =
        std::find_if(recipe.images.begin(), recipe.images.end(),
                     [&](const NamedImage& other) { return other.input == image.input; }) -
        recipe.images.begin();
    if (channel.image == recipe.images.size()) recipe.images.push_back(image);
    if (const JsonValue letter = Given(given, "channel"))
      channel.channel = kLetters.find(letter.string());
    channel.invert = given.Find("invert").boolean();
  }
}

class SpriteList {
 public:
  SpriteList(LinkContext& link, ImageInputs& inputs, Problems& problems, JsonValue pivot)
      : link_(link), inputs_(inputs), problems_(problems), pivot_(pivot) {}

  void AddImage(JsonValue entry) {
    const WrittenReference reference = problems_.ReferenceAt(ImageOf(entry));
    const std::optional<NamedImage> image = inputs_.Find(reference, problems_);
    if (!image) return;
    listed_.insert(image->label);
    const JsonValue name = Given(entry, "name");
    Add(name ? ToNfc(name.string()) : ToNfc(BaseName(WithoutExtension(image->label))), *image,
        Given(entry, "pivot"), reference.at);
  }

  // Without the images that have entries of their own.
  void AddFolder(JsonValue entry) {
    const std::string folder = NormalizePath(ToNfc(entry.string()));
    bool has_images = false;
    for (const SourceSummary& source : link_.SourcesBelow(folder)) {
      if (source.importer != kImageKind || AsciiLower(Extension(source.path)) == ".cube") continue;
      has_images = true;
      const std::optional<NamedImage> image =
          inputs_.Find({source.name.str(), entry.offset()}, problems_);
      if (image && listed_.insert(image->label).second)
        Add(WithoutExtension(source.name.str().substr(folder.size() + 1)), *image, {},
            entry.offset());
    }
    if (!has_images)
      problems_.Warn(entry.offset(), "no-effect", Cat("there is no image below ", folder));
  }

  std::vector<SpriteRecipe> Finish() && {
    if (by_name_.size() > kMaxSprites)
      problems_.Fail(0, "limit-exceeded",
                     Cat("it is past the limit of ", kMaxSprites, " sprites; split it"));
    std::vector<SpriteRecipe> sprites;
    sprites.reserve(by_name_.size());
    for (auto& [name, sprite] : by_name_) sprites.push_back(std::move(sprite));
    return sprites;
  }

 private:
  void Add(const std::string& name, const NamedImage& image, JsonValue pivot, uint32_t at) {
    SpriteRecipe sprite{name, image};
    size_t axis = 0;
    for (const JsonValue share : pivot ? pivot : pivot_)
      sprite.pivot[axis++] = static_cast<float>(share.number());
    const auto [other, is_new] = by_name_.emplace(name, std::move(sprite));
    if (!is_new)
      problems_.Fail(at, "name-conflict",
                     Cat(other->second.image.label, " and ", image.label,
                         " would both be the sprite ", name, "; list one in images, with a name"));
  }

  LinkContext& link_;
  ImageInputs& inputs_;
  Problems& problems_;
  const JsonValue pivot_;
  std::map<std::string, SpriteRecipe> by_name_;
  std::set<std::string> listed_;
};

}  // namespace

TextureRecipe ReadTextureRecipe(JsonValue root, ImageInputs& inputs, Problems& problems) {
  using Layout = TextureRecipe::Layout;
  const JsonValue cube = Given(root, "cube");
  TextureRecipe recipe{.side = static_cast<uint32_t>(cube.Find("side").number()),
                       .prefilter = cube.Find("prefilter").string() == "ggx" ||
                                    root.Find("prefilter").string() == "ggx"};
  ReadChannels(root.Find("channels"), inputs, problems, recipe);
  for (const auto& [layout, given] :
       {std::pair(Layout::kPanorama, Given(cube, "panorama")),
        std::pair(Layout::kFaces, Given(cube, "faces")),
        std::pair(Layout::kArray, Given(root, "array")),
        std::pair(Layout::kStrip, Given(root.Find("volume"), "strip"))}) {
    if (!given) continue;
    recipe.layout = layout;
    if (given.Is(Json::Kind::kString))
      recipe.images.push_back(FindOrNothing(given, inputs, problems));
    for (const JsonValue reference : given)
      recipe.images.push_back(FindOrNothing(reference, inputs, problems));
  }
  return recipe;
}

AtlasRecipe ReadAtlasRecipe(JsonValue root, LinkContext& link, ImageInputs& inputs,
                            Problems& problems) {
  SpriteList list(link, inputs, problems, Given(root, "pivot"));
  for (const JsonValue entry : root.Find("images")) list.AddImage(entry);
  for (const JsonValue entry : root.Find("folders")) list.AddFolder(entry);
  AtlasRecipe recipe{std::move(list).Finish()};
  if (const JsonValue size = Given(root, "page_size"))
    recipe.page_size = static_cast<uint32_t>(size.number());
  if (const JsonValue padding = Given(root, "padding"))
    recipe.padding = static_cast<uint32_t>(padding.number());
  if (const JsonValue align = Given(root, "align")) recipe.align = align.boolean();
  if (const JsonValue trim = Given(root, "trim")) recipe.trim = trim.boolean();
  return recipe;
}

}  // namespace content
