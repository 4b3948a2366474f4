#include "crashreel/formats/gltf/glb_file.hpp"

#include <algorithm>
#include <array>
#include <cstring>
#include <functional>
#include <nlohmann/json.hpp>
#include <sstream>
#include <string_view>
#include <utility>

#include "crashreel/scenes/error.hpp"

namespace crashreel {
namespace {

// The format's own lengths have 32 bits, and many readers take them as signed.
constexpr std::size_t largest_glb_bytes = 2'000'000'000;

tinygltf::Accessor accessor_of(int component, std::size_t width, std::size_t components) {
  constexpr std::array types{TINYGLTF_TYPE_SCALAR, TINYGLTF_TYPE_VEC2, TINYGLTF_TYPE_VEC3,
                             TINYGLTF_TYPE_VEC4};
  tinygltf::Accessor accessor;
  accessor.componentType = component;
  accessor.type = types.at(width - 1);
  accessor.count = components / width;
  return accessor;
}

template <class Item>
int appended(std::vector<Item>& list, Item item) {
  list.push_back(std::move(item));
  return static_cast<int>(list.size()) - 1;
}

}  // namespace

Eigen::Quaterniond y_up_rotation(const Mat3& rotation) {
  const Eigen::Quaterniond ours(rotation);
  return Eigen::Quaterniond(ours.w(), ours.x(), ours.z(), -ours.y()).normalized();
}

std::string json_safe(const std::string& text) {
  using nlohmann::json;
  return json::parse(json(text).dump(-1, ' ', false, json::error_handler_t::replace));
}

GlbFile::GlbFile() {
  model_.buffers.emplace_back();
  model_.scenes.emplace_back();
  model_.defaultScene = 0;
}

int GlbFile::add_node(const std::string& name, int parent) {
  tinygltf::Node added;
  added.name = json_safe(name);
  const int index = appended(model_.nodes, std::move(added));
  (parent == no_gltf_node ? model_.scenes[0].nodes : node(parent).children).push_back(index);
  return index;
}

void GlbFile::place(int index, const Transform& to_parent) {
  const Vec3& at = to_parent.translation();
  const Eigen::Quaterniond turn = y_up_rotation(to_parent.linear());
  node(index).translation = {at.x(), at.z(), -at.y()};
  node(index).rotation = {turn.x(), turn.y(), turn.z(), turn.w()};
}

int GlbFile::add_view(std::span<const std::byte> data, int target) {
  std::vector<unsigned char>& buffer = model_.buffers[0].data;
  if (buffer.size() + data.size() > largest_glb_bytes) {
    throw Error("the glTF file would be larger than the limit of 2 GB",
                "Crop the terrain or the models, or choose a part with --from and --to.");
  }
  tinygltf::BufferView view;
  view.buffer = 0;
  view.byteOffset = buffer.size();
  view.byteLength = data.size();
  view.target = target;
  buffer.resize((buffer.size() + data.size() + 3) / 4 * 4);
  std::memcpy(&buffer[view.byteOffset], data.data(), data.size());
  return appended(model_.bufferViews, std::move(view));
}

int GlbFile::add_accessor(std::span<const std::byte> data, int target,
                          tinygltf::Accessor accessor) {
  const std::size_t hash =
      std::hash<std::string_view>()({reinterpret_cast<const char*>(data.data()), data.size()});
  for (auto [same, end] = accessors_by_hash_.equal_range(hash); same != end; ++same) {
    const tinygltf::Accessor& old = model_.accessors[static_cast<std::size_t>(same->second)];
    const tinygltf::BufferView& view = model_.bufferViews[static_cast<std::size_t>(old.bufferView)];
    if (old.type == accessor.type && old.componentType == accessor.componentType &&
        view.target == target && view.byteLength == data.size() &&
        std::memcmp(&model_.buffers[0].data[view.byteOffset], data.data(), data.size()) == 0) {
      return same->second;
    }
  }
  accessor.bufferView = add_view(data, target);
  return accessors_by_hash_.emplace(hash, appended(model_.accessors, std::move(accessor)))->second;
}

int GlbFile::add_floats(std::span<const float> values, std::size_t width, int target) {
  tinygltf::Accessor accessor = accessor_of(TINYGLTF_COMPONENT_TYPE_FLOAT, width, values.size());
  // Positions and times must state their bounds.
  if (width == (target == 0 ? 1U : 3U)) {
    const auto first = values.first(width);
    accessor.minValues = accessor.maxValues = std::vector<double>(first.begin(), first.end());
    for (std::size_t i = 0; i < values.size(); ++i) {
      accessor.minValues[i % width] = std::min<double>(accessor.minValues[i % width], values[i]);
      accessor.maxValues[i % width] = std::max<double>(accessor.maxValues[i % width], values[i]);
    }
  }
  return add_accessor(std::as_bytes(values), target, std::move(accessor));
}

int GlbFile::add_attribute(std::span<const float> values, std::size_t width) {
  return add_floats(values, width, TINYGLTF_TARGET_ARRAY_BUFFER);
}

int GlbFile::add_colors(std::span<const std::uint16_t> values) {
  tinygltf::Accessor accessor =
      accessor_of(TINYGLTF_COMPONENT_TYPE_UNSIGNED_SHORT, 4, values.size());
  accessor.normalized = true;
  return add_accessor(std::as_bytes(values), TINYGLTF_TARGET_ARRAY_BUFFER, std::move(accessor));
}

int GlbFile::add_indices(std::span<const std::uint32_t> indices) {
  constexpr int target = TINYGLTF_TARGET_ELEMENT_ARRAY_BUFFER;
  // The largest value of each width is reserved.
  if (std::ranges::max(indices) >= 0xffff) {
    return add_accessor(std::as_bytes(indices), target,
                        accessor_of(TINYGLTF_COMPONENT_TYPE_UNSIGNED_INT, 1, indices.size()));
  }
  const std::vector<std::uint16_t> narrow(indices.begin(), indices.end());
  return add_accessor(std::as_bytes(std::span(narrow)), target,
                      accessor_of(TINYGLTF_COMPONENT_TYPE_UNSIGNED_SHORT, 1, indices.size()));
}

int GlbFile::add_png(const std::string& png) {
  tinygltf::Image image;
  image.mimeType = "image/png";
  image.bufferView = add_view(std::as_bytes(std::span(png)), 0);
  return appended(model_.images, std::move(image));
}

void GlbFile::animate(int index, const std::string& path, const Keyframes& keys) {
  // One animation holds every channel, so that a viewer plays them together.
  if (model_.animations.empty()) model_.animations.emplace_back().name = "motion";
  tinygltf::AnimationSampler sampler;
  sampler.input = add_floats(keys.times, 1, 0);
  sampler.output =
      add_floats(keys.values, path == "weights" ? 1 : keys.values.size() / keys.times.size(), 0);
  sampler.interpolation = keys.stepped ? "STEP" : "LINEAR";
  tinygltf::AnimationChannel& channel = model_.animations[0].channels.emplace_back();
  channel.sampler = appended(model_.animations[0].samplers, std::move(sampler));
  channel.target_node = index;
  channel.target_path = path;
}

void GlbFile::use_extension(const std::string& name) {
  if (std::ranges::count(model_.extensionsUsed, name) == 0) model_.extensionsUsed.push_back(name);
}

std::string GlbFile::bytes() {
  if (model_.bufferViews.empty()) model_.buffers.clear();
  tinygltf::TinyGLTF writer;
  writer.SetImageWriter(nullptr, nullptr);  // The images are in the buffer already.
  std::ostringstream stream;
  if (!writer.WriteGltfSceneToStream(&model_, stream, false, true)) {
    throw Error("tinygltf could not write the scene", "Check that there is enough memory.");
  }
  return std::move(stream).str();
}

}  // namespace crashreel
