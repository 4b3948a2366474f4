// PLY meshes, with colours at their points or faces, or with textures as MeshLab and Metashape
// write them.

#include <fmt/core.h>

#include <algorithm>

#include "crashreel/formats/clouds/ply_rows.hpp"
#include "crashreel/formats/models/mesh_import.hpp"
#include "crashreel/formats/tables/cells.hpp"
#include "crashreel/formats/tables/text.hpp"
#include "crashreel/formats/terrain/words.hpp"
#include "crashreel/scenes/geometry/bounds.hpp"
#include "crashreel/scenes/geometry/mesh_colors.hpp"

namespace crashreel {
namespace {

using PlyColumns = std::span<const PlyColumn>;

// `names` are folded, with spaces between them.
std::optional<std::size_t> ply_column(PlyColumns columns, std::string_view names,
                                      bool list = false) {
  const auto found = std::ranges::find_if(columns, [&](const PlyColumn& column) {
    return column.list == list && std::ranges::count(words_of(names), folded(column.name)) > 0;
  });
  if (found == columns.end()) return {};
  return static_cast<std::size_t>(found - columns.begin());
}

std::optional<std::size_t> ply_column(PlyColumns columns, PlyField field) {
  const auto found = std::ranges::find(columns, field, &PlyColumn::field);
  if (found == columns.end()) return {};
  return static_cast<std::size_t>(found - columns.begin());
}

// Empty if the rows have no colour.
std::function<Pixel(const PlyRow&)> ply_color_reader(PlyColumns columns) {
  const auto red = ply_column(columns, PlyField::red);
  const auto green = ply_column(columns, PlyField::green);
  const auto blue = ply_column(columns, PlyField::blue);
  if (!red || !green || !blue) return {};
  const PlyColumn& type = columns[*red];
  const double full = type.fractional ? 1 : type.bytes == 2 ? 65535 : 255;
  return [=](const PlyRow& row) {
    const auto part = [&](std::size_t i) {
      return static_cast<float>(std::clamp(row[i][0] / full, 0.0, 1.0));
    };
    return opaque_pixel({part(*red), part(*green), part(*blue)});
  };
}

Eigen::Vector2f ply_coordinates(double across, double up) {
  const Vec2 given(across, 1 - up);
  return (given.array().abs() < 1e6).all() ? given.cast<float>() : Eigen::Vector2f(0, 0).eval();
}

class PlyMeshReader {
 public:
  PlyMeshReader(const std::filesystem::path& path, ImportedMesh& imported)
      : path_(path), file_{path.string()}, imported_(imported), mesh_(imported.mesh) {}

  void read(std::string_view bytes) {
    imported_.add_material({plain_model_color}, file_);
    read_texture_names(bytes.substr(0, bytes.find("end_header")));
    read_ply_rows(bytes, file_.file, [&](std::string_view element, PlyColumns columns) {
      if (element == "vertex") return point_reader(columns);
      return element == "face" ? face_reader(columns) : TakePlyRow();
    });
    if (single_precision_) check_single_precision(bounding_box(mesh_.points), file_);
  }

 private:
  void read_texture_names(std::string_view header) {
    for (std::size_t line = 0; !header.empty();) {
      std::string_view rest = take_line(header);
      if (take_word(rest, line) != "comment" || folded(take_word(rest, line)) != "texturefile")
        continue;
      const TextureSource source{std::string(trimmed(rest)), path_.parent_path()};
      textured_.push_back(imported_.add_material(
          {plain_model_color, Finish::matte, imported_.add_texture(source, file_)}, file_));
    }
  }

  TakePlyRow point_reader(PlyColumns columns) {
    const std::array axes{ply_column(columns, PlyField::x).value(),
                          ply_column(columns, PlyField::y).value(),
                          ply_column(columns, PlyField::z).value()};
    single_precision_ =
        columns[axes[0]].fractional && columns[axes[0]].bytes == 4 && columns[axes[0]].binary;
    return [this, axes, color = ply_color_reader(columns),
            across = ply_column(columns, "s u textureu"),
            up = ply_column(columns, "t v texturev")](const PlyRow& row) {
      mesh_.points.emplace_back(row[axes[0]][0], row[axes[1]][0], row[axes[2]][0]);
      if (color) colors_.push_back(color(row));
      if (across && up) coordinates_.push_back(ply_coordinates(row[*across][0], row[*up][0]));
    };
  }

  TakePlyRow face_reader(PlyColumns columns) {
    const auto indices = ply_column(columns, "vertexindices vertexindex", true);
    if (!indices) return {};
    return [this, indices, color = ply_color_reader(columns),
            coordinates = ply_column(columns, "texcoord", true),
            texture = ply_column(columns, "texnumber")](const PlyRow& row) {
      read_corners(row[*indices], row.line);
      const std::span<const double> own =
          coordinates ? row[*coordinates] : std::span<const double>();
      const double number = texture ? row[*texture][0] : 0;
      const bool has_own = own.size() == 2 * corners_.size();
      const bool textured = number >= 0 && number < static_cast<double>(textured_.size()) &&
                            (has_own || !coordinates_.empty());
      const auto coordinates_at = [&](std::size_t i) {
        return has_own ? ply_coordinates(own[2 * i], own[2 * i + 1]) : coordinates_[corners_[i]];
      };
      const auto color_at = [&](std::size_t i) {
        return colors_.empty() ? color(row) : colors_[corners_[i]];
      };
      const bool colored = !textured && (color || !colors_.empty());
      pad_face_arrays(mesh_, textured, colored);
      for (const auto& [a, b, c] : triangles_) {
        mesh_.triangles.push_back({corners_[a], corners_[b], corners_[c]});
        mesh_.material_of.push_back(textured ? textured_[static_cast<std::size_t>(number)] : 0);
        if (textured) {
          mesh_.texture_coordinates.push_back(
              {coordinates_at(a), coordinates_at(b), coordinates_at(c)});
        }
        if (colored) mesh_.corner_colors.push_back({color_at(a), color_at(b), color_at(c)});
      }
      pad_face_arrays(mesh_);
      check_face_count(mesh_.triangles.size(), file_);
    };
  }

  void read_corners(std::span<const double> indices, std::size_t line) {
    const auto fault = [&](const std::string& problem) {
      return Error({file_.file, line}, problem, "Export the mesh again.");
    };
    if (indices.size() < 3) throw fault("a face has fewer than three corners");
    corners_.clear();
    for (const double index : indices) {
      if (!(index >= 0 && index < static_cast<double>(mesh_.points.size()))) {
        throw fault(fmt::format("a face names vertex {}, of {}", index, mesh_.points.size()));
      }
      corners_.push_back(static_cast<std::uint32_t>(index));
    }
    triangulate_face(mesh_.points, corners_, triangles_);
  }

  const std::filesystem::path& path_;
  Source file_;
  ImportedMesh& imported_;
  Mesh& mesh_;
  bool single_precision_ = false;
  std::vector<std::uint16_t> textured_;  // The material of each texture.
  std::vector<Pixel> colors_;
  std::vector<Eigen::Vector2f> coordinates_;
  // Of the face being read.
  std::vector<std::uint32_t> corners_;
  std::vector<Triangle> triangles_;
};

}  // namespace

void import_ply(std::string_view bytes, const std::filesystem::path& path, ImportedMesh& imported) {
  PlyMeshReader(path, imported).read(bytes);
}

}  // namespace crashreel
