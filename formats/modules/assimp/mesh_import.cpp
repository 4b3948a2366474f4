#include "crashreel/formats/models/mesh_import.hpp"

#include <assimp/BaseImporter.h>
#include <assimp/MemoryIOWrapper.h>
#include <assimp/importerdesc.h>
#include <assimp/postprocess.h>
#include <assimp/scene.h>
#include <fmt/core.h>

#include <algorithm>
#include <assimp/Importer.hpp>
#include <cmath>
#include <cstring>
#include <map>

#include "crashreel/formats/files/input_file.hpp"
#include "crashreel/formats/models/gltf_document.hpp"
#include "crashreel/formats/models/named_file.hpp"
#include "crashreel/formats/modules/assimp/gltf_material.hpp"
#include "crashreel/formats/tables/text.hpp"
#include "crashreel/scenes/geometry/mesh_colors.hpp"
#include "crashreel/scenes/light/srgb.hpp"

namespace crashreel {
namespace {

// Limits assimp to reading regular files.
class LocalFiles : public Assimp::IOSystem {
 public:
  explicit LocalFiles(std::filesystem::path model) : model_(std::move(model)) {}

  std::map<std::filesystem::path, InputFile> opened;

  bool Exists(const char* name) const override { return find(name).has_value(); }
  [[nodiscard]] char getOsSeparator() const override { return '/'; }
  Assimp::IOStream* Open(const char* name, const char* /*mode*/) override {
    const std::optional<std::filesystem::path> found = find(name);
    if (!found) return nullptr;
    const std::filesystem::path path = found->lexically_normal();
    std::string_view bytes = opened.try_emplace(path, *found).first->second.bytes();
    if (extension_of(path) != ".bin") bytes = without_byte_order_mark(bytes);
    return new Assimp::MemoryIOStream(reinterpret_cast<const std::uint8_t*>(bytes.data()),
                                      bytes.size());
  }
  void Close(Assimp::IOStream* stream) override { delete stream; }

 private:
  // assimp puts the model's folder before the names of its buffers.
  [[nodiscard]] std::optional<std::filesystem::path> find(std::string_view name) const {
    if (name == model_.native()) return model_;
    const std::filesystem::path folder = model_.parent_path();
    if (const std::string start = (folder / "").string(); name.starts_with(start)) {
      name.remove_prefix(start.size());
    }
    return find_named_file(name, folder);
  }

  std::filesystem::path model_;
};

// Left to itself, assimp picks one of fifty readers by what a file holds.
void keep_one_reader(Assimp::Importer& importer, const std::string& extension, bool gltf) {
  const Assimp::BaseImporter* wanted = importer.GetImporter(extension.c_str());
  for (std::size_t i = importer.GetImporterCount(); i-- > 0;) {
    Assimp::BaseImporter* reader = importer.GetImporter(i);
    if (gltf ? std::strstr(reader->GetInfo()->mName, "glTF2") != nullptr : reader == wanted)
      continue;
    importer.UnregisterLoader(reader);
    delete reader;
  }
}

class MeshGatherer {
 public:
  MeshGatherer(const aiScene& scene, const Source& file, ImportedMesh& imported)
      : scene_(scene), file_(file), imported_(imported), mesh_(imported.mesh) {}

  void add_stl() {
    for (const aiMesh* part : std::span(scene_.mMeshes, scene_.mNumMeshes)) {
      add_part(*part, Eigen::Affine3d::Identity(), {}, false);
    }
  }

  // assimp's nodes are the document's, in the same order, under one more if it has several roots.
  void add_gltf(const GltfDocument& document, const std::vector<GltfMaterial>& materials) {
    struct Waiting {
      const aiNode* node = nullptr;
      std::size_t index = 0;
      Eigen::Affine3d parent{};
      std::string parent_name{};
    };
    const GltfNode top{.children = document.roots};
    std::vector<Waiting> waiting{{scene_.mRootNode,
                                  document.roots.size() == 1 ? document.roots[0] : SIZE_MAX,
                                  Eigen::Affine3d::Identity()}};
    imported_.unlit = true;
    while (!waiting.empty()) {
      const auto [node, index, parent, parent_name] = waiting.back();
      waiting.pop_back();
      const GltfNode& own = index < document.nodes.size() ? document.nodes[index] : top;
      const Eigen::Affine3d to_model = parent * own.to_parent;
      for (const unsigned number : std::span(node->mMeshes, node->mNumMeshes)) {
        const aiMesh& part = *scene_.mMeshes[number];
        add_part(part, to_model, materials[part.mMaterialIndex], true);
        imported_.unlit &= materials[part.mMaterialIndex].unlit;
      }
      if (node->mNumMeshes > 0) {
        end_part(fmt::format("{} {} {}", parent_name, node->mName.C_Str(),
                             scene_.mMeshes[node->mMeshes[0]]->mName.C_Str()));
      }
      for (auto i = std::min<std::size_t>(node->mNumChildren, own.children.size()); i-- > 0;) {
        waiting.push_back({node->mChildren[i], own.children[i], to_model, node->mName.C_Str()});
      }
    }
  }

 private:
  void end_part(const std::string& name) {
    if (mesh_.part_names.size() < max_model_materials) mesh_.part_names.push_back(name);
    mesh_.part_of.resize(mesh_.triangles.size(),
                         static_cast<std::uint16_t>(mesh_.part_names.size() - 1));
  }

  void add_part(const aiMesh& part, const Eigen::Affine3d& to_model, GltfMaterial looks,
                bool gltf) {
    check_face_count(mesh_.triangles.size() + mesh_.seams.size() + part.mNumFaces, file_);
    const auto first = static_cast<std::uint32_t>(mesh_.points.size());
    Box3 as_stored;
    for (const aiVector3D& point : std::span(part.mVertices, part.mNumVertices)) {
      as_stored.extend(Vec3(point.x, point.y, point.z));
      mesh_.points.emplace_back(to_model * Vec3(point.x, point.y, point.z));
    }
    const double scale = to_model.linear().norm() / std::sqrt(3.0);
    check_single_precision({as_stored.min() * scale, as_stored.max() * scale}, file_);

    const bool textured = looks.texture && part.HasTextureCoords(looks.coordinate_set);
    if (textured) looks.material.texture = imported_.add_texture(*looks.texture, file_);
    if (textured || part.HasVertexColors(0)) pad_face_arrays(mesh_, textured, !textured);
    const auto coordinates = [&](unsigned corner) {
      const aiVector3D& given = part.mTextureCoords[looks.coordinate_set][corner];
      const Eigen::Vector2f own = looks.to_texture * Eigen::Vector2f(given.x, given.y);
      return own.allFinite() ? own : Eigen::Vector2f(0, 0);
    };
    const auto color = [&](unsigned corner) {
      const aiColor4D& given = part.mColors[0][corner];
      return opaque_pixel(gltf ? to_srgb(looks.factor * Eigen::Array3f(given.r, given.g, given.b))
                               : Color{given.r, given.g, given.b});
    };
    const bool mirrored = to_model.linear().determinant() < 0;
    for (const aiFace& face : std::span(part.mFaces, part.mNumFaces)) {
      const unsigned* corners = face.mIndices;
      if (face.mNumIndices == 2) {
        mesh_.seams.push_back({mesh_.points[first + corners[0]], mesh_.points[first + corners[1]]});
      }
      if (face.mNumIndices != 3) continue;
      const auto [a, b, c] =
          Triangle{corners[0], corners[mirrored ? 2 : 1], corners[mirrored ? 1 : 2]};
      mesh_.triangles.push_back({first + a, first + b, first + c});
      if (textured) {
        mesh_.texture_coordinates.push_back({coordinates(a), coordinates(b), coordinates(c)});
      } else if (part.HasVertexColors(0)) {
        mesh_.corner_colors.push_back({color(a), color(b), color(c)});
      }
    }
    mesh_.material_of.resize(mesh_.triangles.size(), imported_.add_material(looks.material, file_));
    pad_face_arrays(mesh_);
  }

  const aiScene& scene_;
  const Source& file_;
  ImportedMesh& imported_;
  Mesh& mesh_;
};

}  // namespace

extern "C" void crashreel_import_mesh(const std::filesystem::path& path, ImportedMesh& imported) {
  const std::string extension = extension_of(path);
  const bool gltf = extension.starts_with(".gl");
  const Source file{path.string()};
  const GltfDocument document =
      gltf ? read_gltf_document(InputFile(path).bytes(), file) : GltfDocument{};
  Assimp::Importer importer;
  auto* files = new LocalFiles(path);  // The importer owns it.
  importer.SetIOHandler(files);
  keep_one_reader(importer, extension, gltf);
  const aiScene* scene =
      importer.ReadFile(path.string(), aiProcess_ValidateDataStructure | aiProcess_Triangulate);
  if (scene == nullptr) {
    throw Error(file, fmt::format("cannot read the model: {}", importer.GetErrorString()),
                "Export it again without compression, and keep any buffers beside it.");
  }
  MeshGatherer gatherer(*scene, file, imported);
  if (gltf) {
    gatherer.add_gltf(document, gltf_materials(*scene, path.parent_path()));
    imported.unit = 1;
    imported.offset = document.center;
  } else {
    gatherer.add_stl();
  }
  for (const auto& [opened, bytes] : files->opened) {
    if (opened != path.lexically_normal()) imported.files.push_back(opened);
  }
}

}  // namespace crashreel
