#pragma once

// What the reader of each format gives to `read_model`.

#include <array>
#include <span>
#include <string>
#include <string_view>

#include "crashreel/formats/models/model_file.hpp"
#include "crashreel/scenes/geometry/texture.hpp"

namespace crashreel {

inline constexpr Color plain_model_color = rgb(0xb4b8bc);
inline constexpr std::size_t max_model_faces = 30'000'000;
inline constexpr std::size_t max_model_materials = 30'000;

/// A texture as a model's file describes it.
struct TextureSource {
  std::string name{};                             ///< Of its file, as it is written.
  std::filesystem::path folder{};                 ///< Of the file that names it.
  std::shared_ptr<const std::string> embedded{};  ///< Its bytes, if the model holds them.
  std::array<Wrap, 2> wrap{};
  Color tint = white;      ///< What its colours are multiplied by.
  float alpha_cutoff = 0;  ///< As for `make_texture`.
  std::string mask{};      ///< The name of a second file, which gives its alpha.

  bool operator==(const TextureSource&) const = default;
};

struct ImportedMesh {
  /// Unfinished, in the file's own axes, with its nodes in place. Its materials' textures are
  /// indices into `textures`.
  Mesh mesh{};
  std::vector<TextureSource> textures{};
  bool unlit = false;  ///< The file says that its colours already hold the light.
  std::optional<double> unit{};
  std::optional<Vec3> offset{};  ///< East, north and up, where the file itself gives one.
  std::vector<std::filesystem::path> files{};  ///< The model, then what it names.
  Notes notes{};

  /// Each returns its index in the list, and throws `Error` if the list is full.
  std::uint16_t add_texture(const TextureSource& texture, const Source& file);
  std::uint16_t add_material(const Material& material, const Source& file);
};

/// Throws `Error` past `max_model_faces`.
void check_face_count(std::size_t faces, const Source& file);

/// Throws `Error` if points that are held in single precision lie too far out for it.
void check_single_precision(const Box3& bounds, const Source& file);

/// How a material describes its surface, in the terms of glTF.
struct SurfaceDescription {
  std::string_view name{};
  float opacity = 1;
  float metallic = 0;
  float roughness = 1;
};

Finish finish_of(const SurfaceDescription& surface);

/// Sets `triangles` to those of a face, which may be concave, as indices into `corners`.
void triangulate_face(const std::vector<Vec3>& points, std::span<const std::uint32_t> corners,
                      std::vector<Triangle>& triangles);

/// These throw `Error`.
void import_obj(std::string_view text, const std::filesystem::path& path, ImportedMesh& imported);
void import_ply(std::string_view bytes, const std::filesystem::path& path, ImportedMesh& imported);
/// The assimp module's reader of glTF and STL.
extern "C" void crashreel_import_mesh(const std::filesystem::path& path, ImportedMesh& imported);

}  // namespace crashreel
