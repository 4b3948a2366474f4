#include "crashreel/formats/models/model_file.hpp"

#include <fmt/core.h>

#include <algorithm>
#include <cmath>
#include <memory>

#include "crashreel/formats/clouds/scan_reader.hpp"
#include "crashreel/formats/files/input_file.hpp"
#include "crashreel/formats/files/module.hpp"
#include "crashreel/formats/models/completeness.hpp"
#include "crashreel/formats/models/mesh_import.hpp"
#include "crashreel/formats/models/texture_files.hpp"
#include "crashreel/formats/tables/cells.hpp"
#include "crashreel/formats/tables/text.hpp"
#include "crashreel/formats/terrain/dxf.hpp"
#include "crashreel/formats/terrain/survey.hpp"
#include "crashreel/scenes/geometry/mesh_colors.hpp"
#include "crashreel/scenes/light/srgb.hpp"

namespace crashreel {
namespace {

constexpr double model_crease = radians(35);
// Of a model that is held whole, and not cut into pieces.
constexpr std::size_t max_modelled_faces = 5'000'000;

template <class Visit>
void for_each_point(Mesh& mesh, const Visit& visit) {
  std::ranges::for_each(mesh.points, visit);
  for (auto& seam : mesh.seams) std::ranges::for_each(seam, visit);
}

void check_coordinates(Mesh& mesh, const Source& file) {
  if (mesh.triangles.empty() && mesh.seams.empty()) {
    throw Error(file, "the model has no faces or lines",
                "Export a mesh or a drawing. Give a point cloud in [[cloud]].");
  }
  for_each_point(mesh, [&](const Vec3& point) {
    if (!(point.array().abs() < 1e11).all()) {
      throw Error(file, "the model has a coordinate that is not a usable number",
                  "Export it again.");
    }
    mesh.bounds.extend(point);
  });
}

Vec3 face_normal(const Mesh& mesh, std::uint32_t face) {
  return area_normal(mesh.points, mesh.triangles[face]);
}

// A closed mesh is drawn from outside only, so one that is inside out must be turned.
Mesh finish_outward(Mesh mesh) {
  mesh = finish_mesh(std::move(mesh), model_crease);
  double volume = 0;
  for (std::uint32_t face = 0; mesh.closed && face < mesh.triangles.size(); ++face) {
    volume += face_normal(mesh, face).dot(mesh.points[mesh.triangles[face][0]] - mesh.points[0]);
  }
  if (volume >= 0) return mesh;
  const auto reverse = [](auto& faces) {
    for (auto& corners : faces) std::swap(corners[1], corners[2]);
  };
  reverse(mesh.triangles);
  reverse(mesh.texture_coordinates);
  reverse(mesh.corner_colors);
  mesh.normals.clear();
  return finish_mesh(std::move(mesh), model_crease);
}

// Glass is drawn opaque from outside, where its tint lies over a dark interior.
void darken_glass(Material& material) {
  if (material.finish != Finish::glass) return;
  constexpr float lightest = 0.03F;
  const Rgb tint = to_linear(material.color);
  if (tint.minCoeff() > lightest) material.color = to_srgb(tint * (lightest / tint.minCoeff()));
}

// Its first point has a colour, or it names materials and has texture coordinates.
bool is_colored_obj(std::string_view text) {
  const std::size_t start = text.starts_with("v ") ? 0 : text.find("\nv ");
  if (start == std::string_view::npos || text.find("\nf ") == std::string_view::npos) return false;
  std::string_view points = text.substr(start + 1);
  const std::string_view first = take_line(points);
  return words_of(first.substr(0, first.find('#'))).size() >= 6 ||
         (text.find("mtllib ") != std::string_view::npos &&
          text.find("\nvt ") != std::string_view::npos);
}

bool is_colored_ply(std::string_view bytes, const std::string& file) {
  if (!is_ply(bytes)) return false;
  const PlyContents contents = ply_contents(bytes, file);
  const std::string_view header = bytes.substr(0, bytes.find("end_header"));
  return contents.faces && (contents.colors || header.find("TextureFile") != header.npos);
}

// A vehicle is longer than it is wide. A person is not, but is tall.
bool lies_across(const Box3& bounds) {
  const Vec3 size = bounds.sizes();
  return size.y() > 1.5 * size.x() && size.z() < 0.85 * size.y();
}

}  // namespace

UpAxis usual_up_axis(const std::filesystem::path& path) {
  const std::string extension = extension_of(path);
  return extension == ".gltf" || extension == ".glb" ? UpAxis::y : UpAxis::z;
}

bool is_colored_mesh(const std::filesystem::path& path, const Source& named_at) {
  const std::string extension = extension_of(path);
  if (extension == ".obj") return is_colored_obj(InputFile(path, named_at).bytes());
  if (extension == ".ply") return is_colored_ply(InputFile(path, named_at).bytes(), path.string());
  return usual_up_axis(path) == UpAxis::y;
}

ImportedMesh import_model(const std::filesystem::path& path, const Source& named_at) {
  const std::string extension = extension_of(path);
  const Source file{path.string()};
  ImportedMesh imported{.files = {path}};
  Mesh& mesh = imported.mesh;
  if (extension == ".dxf") {
    Dxf drawing = read_dxf(path, named_at);
    for (Polyline& line : drawing.lines) mesh.seams.push_back(std::move(line.points));
    for (const auto& [a, b, c] : drawing.faces) mesh.add_face({a, b, c}, {plain_model_color});
    imported.unit = drawing.unit;
    imported.notes = std::move(drawing.notes);
  } else if (extension == ".obj") {
    import_obj(InputFile(path, named_at).bytes(), path, imported);
  } else if (extension == ".ply") {
    import_ply(InputFile(path, named_at).bytes(), path, imported);
  } else if (extension == ".stl" || extension == ".gltf" || extension == ".glb") {
    const InputFile input(path, named_at);
    if (extension == ".stl") check_stl_complete(input.bytes(), file.file);
    module_function<decltype(crashreel_import_mesh)>("assimp", "crashreel_import_mesh")(path,
                                                                                        imported);
  } else {
    throw Error(named_at, fmt::format("{} is not a kind of model that can be read", path.string()),
                "Export it as OBJ, STL, PLY, glTF, GLB or DXF.");
  }
  check_coordinates(mesh, file);
  load_textures(imported, file);
  return imported;
}

void transform_model(Mesh& mesh, const Eigen::Affine3d& transform) {
  mesh.bounds.setEmpty();
  for_each_point(mesh, [&](Vec3& point) {
    point = transform * point;
    mesh.bounds.extend(point);
  });
}

Eigen::Affine3d upright_turn(UpAxis up, bool is_map) {
  if (up == UpAxis::z) return Eigen::Affine3d::Identity();
  return Eigen::Affine3d(is_map ? Mat3{{1, 0, 0}, {0, 0, -1}, {0, 1, 0}}
                                : Mat3{{0, 0, 1}, {1, 0, 0}, {0, 1, 0}});
}

ModelFile finish_model(ImportedMesh imported, bool photographed) {
  Mesh& mesh = imported.mesh;
  if (photographed) {
    for (Material& material : mesh.materials) material.finish = Finish::photographed;
    mesh.part_of = {};
  } else {
    if (mesh.triangles.size() > max_modelled_faces) {
      throw Error({imported.files[0].string()},
                  fmt::format("the model has over {} faces", max_modelled_faces),
                  "Simplify it, or if it is photogrammetry of the site, set photographed = true.");
    }
    set_mean_colors(mesh);
    std::ranges::for_each(mesh.materials, darken_glass);
    mesh = finish_outward(std::move(mesh));
  }
  return {std::make_shared<Mesh>(std::move(mesh)), imported.unit, imported.files, imported.notes};
}

ModelFile read_model(const std::filesystem::path& path, const Source& named_at,
                     std::optional<UpAxis> up, std::optional<Vec3> front) {
  ImportedMesh imported = import_model(path, named_at);
  const Eigen::Affine3d upright = upright_turn(up.value_or(usual_up_axis(path)), false);
  transform_model(imported.mesh, upright);
  if (!front && lies_across(imported.mesh.bounds)) {
    // Older glTF models face +x, and Blender's face -y.
    const bool y_up = !upright.linear().isIdentity();
    front = y_up ? Vec3(1, 0, 0) : Vec3(0, -1, 0);
    imported.notes.push_back(located(
        {path.string()}, fmt::format("the model lies across the usual axis, so it is taken to face "
                                     "{}; `model_front` turns it",
                                     y_up ? "x" : "-y")));
  }
  if (front) {
    const Vec3 way = upright * *front;
    if (way.z() != 0) {
      throw Error(named_at, "`model_front` is the model's vertical axis",
                  "Name another, or set `model_up`.");
    }
    transform_model(imported.mesh, Eigen::Affine3d(Mat3{
                                       {way.x(), way.y(), 0}, {-way.y(), way.x(), 0}, {0, 0, 1}}));
  }
  return finish_model(std::move(imported));
}

}  // namespace crashreel
