#pragma once

// A glTF binary as it is put together. Callers give places in our axes, and this turns them to
// glTF's, in which y is up.

#include <tiny_gltf.h>

#include <cstddef>
#include <cstdint>
#include <span>
#include <string>
#include <unordered_map>
#include <vector>

#include "crashreel/scenes/space.hpp"

namespace crashreel {

inline constexpr int no_gltf_node = -1;

/// Our (x, y, z) is glTF's (x, z, -y).
inline Eigen::Vector3f y_up(const Vec3& v) { return Vec3(v.x(), v.z(), -v.y()).cast<float>(); }
Eigen::Quaterniond y_up_rotation(const Mat3& rotation);

/// The text with any bytes that are not UTF-8 replaced, since JSON cannot hold them.
std::string json_safe(const std::string& text);

template <class Numbers>
tinygltf::Value gltf_numbers(const Numbers& numbers) {
  tinygltf::Value::Array array;
  for (const double number : numbers) array.emplace_back(number);
  return tinygltf::Value(std::move(array));
}

/// The keys of one property of a node.
struct Keyframes {
  std::vector<float> times{};
  std::vector<float> values{};
  bool stepped = false;  ///< Each value holds until the next. Otherwise they are interpolated.
};

class GlbFile {
 public:
  GlbFile();

  [[nodiscard]] tinygltf::Model& model() { return model_; }
  [[nodiscard]] tinygltf::Node& node(int index) {
    return model_.nodes[static_cast<std::size_t>(index)];
  }

  /// A child of `parent`, or with `no_gltf_node` a top-level node.
  int add_node(const std::string& name, int parent);
  void place(int index, const Transform& to_parent);

  // Each of these returns an accessor. Equal data is stored once.

  /// `width` floats for each vertex.
  int add_attribute(std::span<const float> values, std::size_t width);
  /// Linear red, green, blue and alpha for each vertex, in 65,535ths.
  int add_colors(std::span<const std::uint16_t> values);
  int add_indices(std::span<const std::uint32_t> indices);

  /// Returns the image.
  int add_png(const std::string& png);

  /// `path` is "translation", "rotation", "scale" or "weights".
  void animate(int index, const std::string& path, const Keyframes& keys);

  void use_extension(const std::string& name);

  [[nodiscard]] std::string bytes();

 private:
  int add_view(std::span<const std::byte> data, int target);
  int add_accessor(std::span<const std::byte> data, int target, tinygltf::Accessor accessor);
  int add_floats(std::span<const float> values, std::size_t width, int target);

  tinygltf::Model model_;
  std::unordered_multimap<std::size_t, int> accessors_by_hash_;
};

}  // namespace crashreel
