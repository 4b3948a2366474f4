#include "crashreel/formats/models/gltf_document.hpp"

#include <fmt/core.h>

#include <array>
#include <cstring>
#include <nlohmann/json.hpp>

#include "crashreel/formats/tables/text.hpp"

namespace crashreel {
namespace {

std::string_view json_of_gltf(std::string_view bytes) {
  constexpr std::size_t head = 20;
  if (!bytes.starts_with("glTF") || bytes.size() < head) return bytes;
  std::uint32_t length = 0;
  std::memcpy(&length, bytes.data() + 12, sizeof length);
  return bytes.substr(head, length);
}

GltfNode gltf_node(const nlohmann::json& json) {
  GltfNode node{.children = json.value("children", std::vector<std::size_t>())};
  if (json.contains("matrix")) {
    node.to_parent.matrix() = Eigen::Matrix4d(json["matrix"].get<std::array<double, 16>>().data());
    return node;
  }
  node.to_parent.translate(Vec3(json.value("translation", std::array{0.0, 0.0, 0.0}).data()))
      .rotate(Eigen::Quaterniond(json.value("rotation", std::array{0.0, 0.0, 0.0, 1.0}).data())
                  .normalized())
      .scale(Vec3(json.value("scale", std::array{1.0, 1.0, 1.0}).data()));
  return node;
}

}  // namespace

GltfDocument read_gltf_document(std::string_view bytes, const Source& file) try {
  const auto json = nlohmann::json::parse(json_of_gltf(bytes));
  for (const std::string& name : json.value("extensionsRequired", std::vector<std::string>())) {
    if (name.ends_with("_meshopt_compression") || name == "KHR_mesh_quantization" ||
        name == "EXT_mesh_gpu_instancing") {
      throw Error(file, fmt::format("the model needs {}, which is not read", excerpt(name)),
                  "Export it again with Draco or no compression, as Blender does.");
    }
  }
  GltfDocument document;
  if (json.contains("nodes")) {
    for (const nlohmann::json& node : json["nodes"]) document.nodes.push_back(gltf_node(node));
  }
  document.roots = json.at("scenes")
                       .at(json.value("scene", std::size_t{0}))
                       .value("nodes", std::vector<std::size_t>());
  const nlohmann::json::json_pointer center("/extensions/CESIUM_RTC/center");
  if (json.contains(center))
    document.center = Vec3(json[center].get<std::array<double, 3>>().data());
  return document;
} catch (const nlohmann::json::exception&) {
  throw Error(file, "cannot read the model: it is cut short, or is not glTF 2.0 with a scene",
              "Export or copy it again.");
}

}  // namespace crashreel
