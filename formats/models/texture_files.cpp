#include "crashreel/formats/models/texture_files.hpp"

#include <fmt/core.h>
#include <tbb/parallel_for.h>

#include <algorithm>
#include <stdexcept>

#include "crashreel/formats/files/input_file.hpp"
#include "crashreel/formats/models/named_file.hpp"
#include "crashreel/formats/models/texture_image.hpp"
#include "crashreel/formats/tables/text.hpp"
#include "crashreel/scenes/light/srgb.hpp"

namespace crashreel {
namespace {

struct LoadedTexture {
  std::shared_ptr<const Texture> texture{};
  std::vector<std::filesystem::path> files{};
  std::string problem{};
};

Image read_texture_file(const std::string& name, const std::filesystem::path& folder,
                        LoadedTexture& loaded) {
  const std::optional<std::filesystem::path> path = find_named_file(name, folder);
  if (!path) throw std::runtime_error("is missing");
  return decode_texture_image(InputFile(loaded.files.emplace_back(*path)).bytes());
}

// A mask gives its own alpha if it has any, and otherwise its brightness.
void apply_mask(Image& image, const Image& mask) {
  const bool has_alpha = std::ranges::min(mask.pixels) < 0xff000000U;
  for (int y = 0; y < image.size.height; ++y) {
    const Pixel* const masks = mask.row(y * mask.size.height / image.size.height);
    Pixel* const row = image.canvas().row(y);
    for (int x = 0; x < image.size.width; ++x) {
      const Pixel value = masks[x * mask.size.width / image.size.width];
      row[x] = (row[x] & 0xffffffU) | ((has_alpha ? value : value << 16U) & 0xff000000U);
    }
  }
}

void apply_tint(Image& image, Color tint) {
  std::array<Pixel, 256> tinted{};
  for (Pixel code = 0; code < tinted.size(); ++code) {
    tinted[code] = opaque_pixel(to_srgb(to_linear(rgb(code * 0x010101U)) * to_linear(tint)));
  }
  for (Pixel& pixel : image.pixels) {
    pixel = (pixel & 0xff000000U) | (tinted[pixel >> 16U & 255U] & 0xff0000U) |
            (tinted[pixel >> 8U & 255U] & 0xff00U) | (tinted[pixel & 255U] & 0xffU);
  }
}

LoadedTexture load_texture(const TextureSource& source) {
  LoadedTexture loaded;
  std::string name = source.name;
  try {
    Image image = source.embedded ? decode_texture_image(*source.embedded)
                                  : read_texture_file(name, source.folder, loaded);
    if (!source.mask.empty()) {
      name = source.mask;
      apply_mask(image, read_texture_file(name, source.folder, loaded));
    }
    if (source.tint != white) apply_tint(image, source.tint);
    loaded.texture =
        std::make_shared<Texture>(make_texture(std::move(image), source.wrap, source.alpha_cutoff));
  } catch (const std::runtime_error& error) {
    loaded.texture = missing_texture();
    loaded.problem = fmt::format(
        "the texture {} {}, so its faces are drawn plain; put it beside the model as PNG or JPEG",
        excerpt(name.substr(name.find_last_of("/\\") + 1)), error.what());
  }
  return loaded;
}

}  // namespace

std::shared_ptr<const Texture> missing_texture() {
  Texture texture = make_texture(Image({1, 1}, opaque_pixel(plain_model_color)));
  texture.missing = true;
  return std::make_shared<Texture>(std::move(texture));
}

void load_textures(ImportedMesh& imported, const Source& model) {
  std::vector<LoadedTexture> all(imported.textures.size());
  tbb::parallel_for(std::size_t{0}, all.size(),
                    [&](std::size_t i) { all[i] = load_texture(imported.textures[i]); });
  Mesh& mesh = imported.mesh;
  for (Material& material : mesh.materials) {
    if (material.texture == no_texture) continue;
    const Texture& texture = *all[material.texture].texture;
    const bool unhelpful = material.color == white || material.color == black;
    if (!texture.missing || unhelpful) material.color = texture.mean;
    if (texture.missing) material.texture = no_texture;
  }
  // Any that the mesh already has only mark a missing list of materials, so they go last.
  auto next = mesh.textures.begin();
  for (const LoadedTexture& loaded : all) {
    next = std::next(mesh.textures.insert(next, loaded.texture));
    imported.files.insert(imported.files.end(), loaded.files.begin(), loaded.files.end());
    const std::string note = located(model, loaded.problem);
    if (!loaded.problem.empty() && std::ranges::count(imported.notes, note) == 0) {
      imported.notes.push_back(note);
    }
  }
  const auto is_plain = [](const Material& material) { return material.texture == no_texture; };
  if (std::ranges::all_of(mesh.materials, is_plain)) mesh.texture_coordinates = {};
}

}  // namespace crashreel
