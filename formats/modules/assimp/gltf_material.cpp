#include "crashreel/formats/modules/assimp/gltf_material.hpp"

#include <assimp/GltfMaterial.h>

#include <algorithm>
#include <cmath>
#include <map>

#include "crashreel/scenes/light/srgb.hpp"

namespace crashreel {
namespace {

// Faces are opaque or not there, so a blended texture is cut out where it is nearly clear.
constexpr float blended_cutoff = 0.2F;

Wrap wrap_of(aiTextureMapMode mode) {
  if (mode == aiTextureMapMode_Clamp) return Wrap::clamp;
  return mode == aiTextureMapMode_Mirror ? Wrap::mirror : Wrap::repeat;
}

// assimp turns v upward, and restates KHR_texture_transform about the picture's centre. This undoes
// both.
Eigen::Affine2f texture_transform(const aiMaterial& material) {
  aiUVTransform given;
  material.Get(AI_MATKEY_UVTRANSFORM(aiTextureType_DIFFUSE, 0), given);
  const Eigen::Vector2f scale(given.mScaling.x, given.mScaling.y);
  const float cosine = std::cos(given.mRotation);
  const float sine = -std::sin(given.mRotation);
  const Eigen::Vector2f offset(given.mTranslation.x - scale.x() * (1 + sine - cosine) / 2,
                               1 - given.mTranslation.y + scale.y() * (sine + cosine - 3) / 2);
  return Eigen::Translation2f(offset) * Eigen::Rotation2Df(given.mRotation) *
         Eigen::Scaling(scale) * Eigen::Translation2f(0, 1) * Eigen::Scaling(1.0F, -1.0F);
}

GltfMaterial gltf_material(const aiMaterial& material) {
  aiColor4D base(1, 1, 1, 1);
  aiString alpha_mode;
  float transmission = 0;
  int shading = 0;
  const std::string name = material.GetName().C_Str();
  SurfaceDescription surface{.name = name};
  material.Get(AI_MATKEY_COLOR_DIFFUSE, base);
  material.Get(AI_MATKEY_GLTF_ALPHAMODE, alpha_mode);
  material.Get(AI_MATKEY_METALLIC_FACTOR, surface.metallic);
  material.Get(AI_MATKEY_ROUGHNESS_FACTOR, surface.roughness);
  material.Get(AI_MATKEY_TRANSMISSION_FACTOR, transmission);
  material.Get(AI_MATKEY_SHADING_MODEL, shading);
  const std::string_view mode = alpha_mode.C_Str();
  surface.opacity = (mode == "BLEND" ? base.a : 1) * (1 - transmission);
  // With a picture of them, the two factors are only upper bounds. Most such surfaces have a sheen.
  if (material.GetTextureCount(aiTextureType_METALNESS) > 0) {
    surface.metallic = 0;
    surface.roughness /= 2;
  }
  GltfMaterial result{.factor = Eigen::Array3f(base.r, base.g, base.b).max(0).min(1),
                      .unlit = shading == aiShadingMode_Unlit};
  result.material = {color_of_texel(opaque_pixel(to_srgb(result.factor))), finish_of(surface)};

  aiString path;
  std::array<aiTextureMapMode, 3> wraps{};
  if (material.GetTexture(aiTextureType_DIFFUSE, 0, &path, nullptr, &result.coordinate_set, nullptr,
                          nullptr, wraps.data()) != aiReturn_SUCCESS) {
    // Where a file gives no material, assimp makes up a white one.
    if (name.empty() && result.factor.isOnes()) result.material = {plain_model_color};
    return result;
  }
  float cutoff = 0.5;
  material.Get(AI_MATKEY_GLTF_ALPHACUTOFF, cutoff);
  const bool blended = mode == "BLEND" && result.material.finish != Finish::glass;
  result.texture = {.name = path.C_Str(),
                    .wrap = {wrap_of(wraps[0]), wrap_of(wraps[1])},
                    .tint = result.material.color,
                    .alpha_cutoff = mode == "MASK" ? cutoff / std::max(base.a, 1e-3F)
                                    : blended      ? blended_cutoff
                                                   : 0};
  result.to_texture = texture_transform(material);
  return result;
}

}  // namespace

std::vector<GltfMaterial> gltf_materials(const aiScene& scene,
                                         const std::filesystem::path& folder) {
  std::vector<GltfMaterial> materials;
  std::map<const aiTexture*, std::shared_ptr<const std::string>> copies;
  for (const aiMaterial* material : std::span(scene.mMaterials, scene.mNumMaterials)) {
    std::optional<TextureSource>& texture =
        materials.emplace_back(gltf_material(*material)).texture;
    if (!texture) continue;
    texture->folder = folder;
    const aiTexture* embedded =
        texture->name.starts_with('*') ? scene.GetEmbeddedTexture(texture->name.c_str()) : nullptr;
    if (embedded == nullptr) continue;
    auto& copy = copies[embedded];
    if (!copy) {
      copy = std::make_shared<std::string>(reinterpret_cast<const char*>(embedded->pcData),
                                           embedded->mWidth);
    }
    texture->embedded = copy;
    texture->name = embedded->mFilename.length > 0 ? embedded->mFilename.C_Str()
                                                   : "image " + texture->name.substr(1);
  }
  return materials;
}

}  // namespace crashreel
