#include "crashreel/formats/gltf/gltf_materials.hpp"

#include <fmt/core.h>
#include <png.h>

#include <algorithm>
#include <array>
#include <string>

#include "crashreel/formats/pictures/pictures.hpp"
#include "crashreel/scenes/geometry/texture.hpp"
#include "crashreel/scenes/light/srgb.hpp"

namespace crashreel {
namespace {

struct GltfFinish {
  const char* name = "";
  double metallic = 0;
  double roughness = 0.9;
};

GltfFinish gltf_finish(Finish finish) {
  switch (finish) {
    case Finish::matte:
      break;
    case Finish::paint:
      return {"paint", 0, 0.25};
    case Finish::glass:
      return {"glass", 0, 0.05};
    case Finish::metal:
      return {"metal", 0.6, 0.4};
    case Finish::lamp:
      return {"lamp", 0, 0.3};
    case Finish::rubber:
      return {"rubber", 0, 0.8};
    case Finish::foliage:
      return {"foliage", 0, 1};
    case Finish::retroreflective:
      return {"sheeting", 0, 0.5};
    case Finish::photographed:
      return {"unlit", 0, 1};
  }
  return {"matte"};
}

std::string png_with_alpha(const Image& image) {
  png_image header{};
  header.version = PNG_IMAGE_VERSION;
  header.width = static_cast<png_uint_32>(image.size.width);
  header.height = static_cast<png_uint_32>(image.size.height);
  header.format = PNG_FORMAT_BGRA;
  png_alloc_size_t size = PNG_IMAGE_PNG_SIZE_MAX(header);
  std::string png(size, 0);
  if (png_image_write_to_memory(&header, png.data(), &size, 0, image.pixels.data(), 0, nullptr) ==
      0) {
    throw Error("libpng could not write a texture", "Check its size.");
  }
  png.resize(size);
  return png;
}

int gltf_wrap(Wrap wrap) {
  constexpr std::array modes{TINYGLTF_TEXTURE_WRAP_REPEAT, TINYGLTF_TEXTURE_WRAP_CLAMP_TO_EDGE,
                             TINYGLTF_TEXTURE_WRAP_MIRRORED_REPEAT};
  return modes.at(static_cast<std::size_t>(wrap));
}

}  // namespace

int GltfMaterials::texture_index(const std::shared_ptr<const Texture>& texture) {
  tinygltf::Model& model = file_->model();
  const auto [found, is_new] = textures_.emplace(texture, static_cast<int>(model.textures.size()));
  if (!is_new) return found->second;
  Image image({texture->levels[0].width, texture->levels[0].height});
  std::copy_n(texture->pixels.begin(), image.pixels.size(), image.pixels.begin());
  tinygltf::Texture& added = model.textures.emplace_back();
  added.source = file_->add_png(texture->cut_out ? png_with_alpha(image) : encode_png(image));
  added.sampler = static_cast<int>(model.samplers.size());
  tinygltf::Sampler& sampler = model.samplers.emplace_back();
  sampler.magFilter = TINYGLTF_TEXTURE_FILTER_LINEAR;
  sampler.minFilter = TINYGLTF_TEXTURE_FILTER_LINEAR_MIPMAP_LINEAR;
  sampler.wrapS = gltf_wrap(texture->wrap[0]);
  sampler.wrapT = gltf_wrap(texture->wrap[1]);
  return found->second;
}

int GltfMaterials::index_of(Color color, Finish finish, float opacity,
                            const std::shared_ptr<const Texture>& texture) {
  const int picture = texture ? texture_index(texture) : -1;
  std::vector<tinygltf::Material>& all = file_->model().materials;
  const auto [found, is_new] = materials_.try_emplace(
      {color.red, color.green, color.blue, finish, opacity, picture}, static_cast<int>(all.size()));
  if (!is_new) return found->second;

  const GltfFinish look = gltf_finish(finish);
  const Rgb linear = to_linear(color).max(0).min(1);
  tinygltf::Material& material = all.emplace_back();
  material.name = fmt::format("{} #{:06x}", look.name, opaque_pixel(color) & 0xffffffU);
  tinygltf::PbrMetallicRoughness& surface = material.pbrMetallicRoughness;
  surface.baseColorFactor = {linear[0], linear[1], linear[2], opacity};
  surface.baseColorTexture.index = picture;
  surface.metallicFactor = look.metallic;
  surface.roughnessFactor = look.roughness;
  // A driver sees out through the back of the glass.
  material.doubleSided = finish != Finish::glass && opacity == 1;
  if (texture && texture->cut_out) material.alphaMode = "MASK";
  if (opacity < 1) material.alphaMode = "BLEND";
  if (finish == Finish::lamp) {
    material.emissiveFactor = {linear[0], linear[1], linear[2]};
    material.emissiveTexture.index = picture;
  }
  if (finish == Finish::photographed) {
    file_->use_extension("KHR_materials_unlit");
    material.extensions["KHR_materials_unlit"] = tinygltf::Value(tinygltf::Value::Object());
  }
  return found->second;
}

}  // namespace crashreel
