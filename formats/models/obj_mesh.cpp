// OBJ in double precision, which map coordinates need and mesh libraries lack.

#include <fmt/core.h>

#include <algorithm>

#include "crashreel/formats/models/mesh_import.hpp"
#include "crashreel/formats/models/named_file.hpp"
#include "crashreel/formats/models/obj_materials.hpp"
#include "crashreel/formats/models/texture_files.hpp"
#include "crashreel/formats/tables/text.hpp"
#include "crashreel/formats/terrain/map_units.hpp"
#include "crashreel/formats/terrain/obj_statements.hpp"
#include "crashreel/formats/terrain/words.hpp"
#include "crashreel/scenes/geometry/mesh_colors.hpp"

namespace crashreel {
namespace {

class ObjReader {
 public:
  ObjReader(const std::filesystem::path& path, ImportedMesh& imported)
      : path_(path), file_(path.string()), imported_(imported), mesh_(imported.mesh) {}

  void read(std::string_view text) {
    for_each_obj_statement(text, units_, [&](auto key, auto rest, std::size_t line) {
      line_ = line;
      read_statement(key, rest);
    });
    set_materials();
    set_corner_colors();
    imported_.unit = units_.plan;
  }

 private:
  // The faces from `first` on, which share a `usemtl`.
  struct Run {
    std::size_t first = 0;
    std::string material{};
    bool has_coordinates = true;
  };

  void read_statement(std::string_view key, std::string_view line) {
    if (key == "v") return read_point(line.substr(0, line.find('#')));
    if (key == "vt") return read_coordinates(line.substr(0, line.find('#')));
    if (key == "f") return read_face(line.substr(0, line.find('#')));
    if (key == "l") return read_line(line.substr(0, line.find('#')));
    if (key == "usemtl") runs_.push_back({mesh_.triangles.size(), std::string(trimmed(line))});
    if (key == "mtllib") read_libraries(trimmed(line));
    if (key == "o" || key == "g") start_part(trimmed(line), key == "o");
  }

  double number(std::string_view& text) {
    return finite_number(take_word(text, line_), file_, line_);
  }

  void read_point(std::string_view text) {
    for (double& coordinate : mesh_.points.emplace_back()) coordinate = number(text);
    // One more number is a weight, and three more are a colour.
    std::array<std::string_view, 3> words;
    for (std::string_view& word : words) word = take_word(text, line_);
    if (words.back().empty()) return;
    colors_.resize(mesh_.points.size(), Eigen::Vector3f::Constant(-1));
    for (std::size_t i = 0; i < 3; ++i) {
      colors_.back().data()[i] = static_cast<float>(std::clamp(number(words[i]), 0.0, 255.0));
    }
  }

  void read_coordinates(std::string_view text) {
    const double across = number(text);
    const double up = trimmed(text).empty() ? 0 : number(text);
    coordinates_.emplace_back(Vec2(across, up).cwiseMax(-1e6).cwiseMin(1e6).cast<float>());
  }

  // Returns whether every corner has texture coordinates.
  bool read_corners(std::string_view text) {
    corners_.clear();
    corner_coordinates_.clear();
    for (std::string_view word; !(word = take_word(text, line_)).empty();) {
      corners_.push_back(take_obj_index(word, mesh_.points.size(), "points", file_, line_));
      if (word.empty() || word.starts_with('/') || coordinates_.empty()) continue;
      corner_coordinates_.push_back(coordinates_[take_obj_index(
          word, coordinates_.size(), "texture coordinates", file_, line_)]);
    }
    return corner_coordinates_.size() == corners_.size();
  }

  void read_face(std::string_view text) {
    const bool textured = read_corners(text);
    if (corners_.size() < 3) {
      throw Error({file_, line_}, "a face has fewer than three corners",
                  "Export or copy the model again.");
    }
    if (runs_.back().has_coordinates != textured) {
      runs_.push_back({mesh_.triangles.size(), runs_.back().material, textured});
    }
    triangulate_face(mesh_.points, corners_, triangles_);
    if (textured) pad_face_arrays(mesh_, true);
    for (const auto& [a, b, c] : triangles_) {
      mesh_.triangles.push_back({corners_[a], corners_[b], corners_[c]});
      if (!textured) continue;
      mesh_.texture_coordinates.push_back(
          {corner_coordinates_[a], corner_coordinates_[b], corner_coordinates_[c]});
    }
    if (!mesh_.part_names.empty()) {
      mesh_.part_of.resize(mesh_.triangles.size(),
                           static_cast<std::uint16_t>(mesh_.part_names.size() - 1));
    }
    if (mesh_.triangles.size() > max_model_faces) check_face_count(mesh_.triangles.size(), {file_});
  }

  void read_line(std::string_view text) {
    read_corners(text);
    if (corners_.size() < 2) return;
    std::vector<Vec3>& seam = mesh_.seams.emplace_back();
    for (const std::uint32_t corner : corners_) seam.push_back(mesh_.points[corner]);
  }

  void start_part(std::string_view name, bool object) {
    if (object) object_ = name;
    if (mesh_.part_names.empty()) mesh_.part_names.emplace_back();
    mesh_.part_of.resize(mesh_.triangles.size());
    if (mesh_.part_names.size() >= max_model_materials) return;
    mesh_.part_names.push_back(object ? object_ : fmt::format("{} {}", object_, name));
  }

  // The line is one name with spaces in it, or else several names.
  void read_libraries(std::string_view names) {
    const auto read = [&](const std::optional<std::filesystem::path>& found) {
      if (!found || std::ranges::count(imported_.files, *found) > 0) return found.has_value();
      read_obj_materials(imported_.files.emplace_back(*found), library_);
      return true;
    };
    const std::filesystem::path folder = path_.parent_path();
    if (names.empty() || read(find_named_file(names, folder))) return;
    bool any = false;
    for (const std::string_view name : words_of(names)) any |= read(find_named_file(name, folder));
    // A model and its materials are often renamed together.
    if (any || read(find_named_file(path_.stem().string() + ".mtl", folder))) return;
    imported_.notes.push_back(located(
        {file_, line_}, fmt::format("{} is missing, so the model is drawn grey", excerpt(names))));
    library_missing_ = true;
  }

  void set_materials() {
    pad_face_arrays(mesh_);
    if (!coordinates_.empty() && library_missing_) mesh_.textures = {missing_texture()};
    const Source file{file_};
    for (std::size_t i = 0; i < runs_.size(); ++i) {
      const std::size_t end = i + 1 < runs_.size() ? runs_[i + 1].first : mesh_.triangles.size();
      if (end == runs_[i].first) continue;
      // Some scanners write one material, and no `usemtl`.
      const bool implied =
          runs_[i].material.empty() && library_.size() == 1 && library_.begin()->second.texture;
      const auto found = implied ? library_.begin() : library_.find(runs_[i].material);
      ObjMaterial own = found != library_.end() ? found->second : ObjMaterial{};
      if (own.texture && runs_[i].has_coordinates) {
        own.material.texture = imported_.add_texture(*own.texture, file);
        for (std::size_t face = runs_[i].first; face < end; ++face) {
          for (Eigen::Vector2f& corner : mesh_.texture_coordinates[face]) {
            corner = corner.cwiseProduct(own.scale) + own.offset;
            corner.y() = 1 - corner.y();
          }
        }
      }
      mesh_.material_of.resize(end, imported_.add_material(own.material, file));
    }
  }

  void set_corner_colors() {
    if (colors_.empty()) return;
    colors_.resize(mesh_.points.size(), Eigen::Vector3f::Constant(-1));
    const auto is_bytes = [](const Eigen::Vector3f& color) { return color.maxCoeff() > 2; };
    const float scale = std::ranges::any_of(colors_, is_bytes) ? 1.0F / 255 : 1;
    mesh_.corner_colors.resize(mesh_.triangles.size());
    for (std::size_t face = 0; face < mesh_.triangles.size(); ++face) {
      for (std::size_t i = 0; i < 3; ++i) {
        const Eigen::Vector3f color = colors_[mesh_.triangles[face][i]] * scale;
        mesh_.corner_colors[face][i] =
            opaque_pixel(color.x() < 0 ? mesh_.materials[mesh_.material_of[face]].color
                                       : Color{color.x(), color.y(), color.z()});
      }
    }
  }

  const std::filesystem::path& path_;
  std::string file_;
  ImportedMesh& imported_;
  Mesh& mesh_;
  std::size_t line_ = 1;
  MapUnits units_;
  ObjMaterials library_;
  bool library_missing_ = false;
  std::vector<Run> runs_{Run{}};
  std::string object_;
  std::vector<Eigen::Vector2f> coordinates_;
  std::vector<Eigen::Vector3f> colors_;  // Negative for a point that has none.
  // Of the face being read.
  std::vector<std::uint32_t> corners_;
  std::vector<Eigen::Vector2f> corner_coordinates_;
  std::vector<Triangle> triangles_;
};

}  // namespace

void import_obj(std::string_view text, const std::filesystem::path& path, ImportedMesh& imported) {
  if (text.empty()) throw Error({path.string()}, "the file is empty", "Copy or export it again.");
  ObjReader(path, imported).read(text);
}

}  // namespace crashreel
