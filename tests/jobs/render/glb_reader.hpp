#pragma once

// Reads a glTF binary by the specification alone, with none of the code that wrote it.

#include <algorithm>
#include <cstdint>
#include <cstring>
#include <nlohmann/json.hpp>
#include <string>
#include <vector>

#include "crashreel/scenes/space.hpp"
#include "support.hpp"

namespace crashreel::testing {

class GlbReader {
 public:
  using Json = nlohmann::json;

  explicit GlbReader(const std::filesystem::path& path) : bytes_(read_text(path)) {
    const auto length = read<std::uint32_t>(12);
    json = Json::parse(bytes_.substr(20, length));
    binary_ = 28 + length;
    parents_.assign(json["nodes"].size(), -1);
    for (std::size_t node = 0; node < parents_.size(); ++node) {
      for (const Json& child : json["nodes"][node].value("children", Json::array())) {
        parents_[child.get<std::size_t>()] = static_cast<int>(node);
      }
    }
  }

  [[nodiscard]] std::vector<std::size_t> named(const std::string& name) const {
    std::vector<std::size_t> found;
    for (std::size_t node = 0; node < parents_.size(); ++node) {
      if (json["nodes"][node]["name"] == name) found.push_back(node);
    }
    return found;
  }

  /// From the node's glTF axes to the site's own coordinates, with z up.
  [[nodiscard]] Eigen::Affine3d to_site(std::size_t node, double time) const {
    const auto turn = property(node, "rotation", time, {0, 0, 0, 1});
    const Eigen::Affine3d local =
        Eigen::Translation3d(Vec3(property(node, "translation", time, {0, 0, 0}).data())) *
        Eigen::Quaterniond(turn.data()).normalized() *
        Eigen::Scaling(Vec3(property(node, "scale", time, {1, 1, 1}).data()));
    if (parents_[node] >= 0) return to_site(static_cast<std::size_t>(parents_[node]), time) * local;
    const std::vector<double> origin = json["scenes"][0]["extras"]["origin"];
    return Eigen::Translation3d(Vec3(origin.data())) * Eigen::AngleAxisd(pi / 2, Vec3::UnitX()) *
           local;
  }

  [[nodiscard]] bool is_shown(std::size_t node, double time) const {
    return to_site(node, time).linear().determinant() > 0.5;
  }

  /// The corners of the node's triangles, three by three, on the site and with morph targets
  /// applied.
  [[nodiscard]] std::vector<Vec3> corners(std::size_t node, double time) const {
    const Eigen::Affine3d placed = to_site(node, time);
    const std::vector<double> weights = property(node, "weights", time, {});
    std::vector<Vec3> all;
    for (const Json& primitive : item("meshes", json["nodes"][node]["mesh"])["primitives"]) {
      std::vector<double> places = numbers(primitive["attributes"]["POSITION"]);
      for (std::size_t target = 0; target < weights.size(); ++target) {
        if (weights[target] == 0) continue;
        const std::vector<double> shifts = numbers(primitive["targets"][target]["POSITION"]);
        for (std::size_t i = 0; i < places.size(); ++i) places[i] += weights[target] * shifts[i];
      }
      for (const double index : numbers(primitive["indices"])) {
        all.push_back(placed * Vec3(&places[3 * static_cast<std::size_t>(index)]));
      }
    }
    return all;
  }

  Json json{};

 private:
  template <class Number>
  [[nodiscard]] Number read(std::size_t at) const {
    Number number{};
    std::memcpy(&number, &bytes_.at(at), sizeof number);
    return number;
  }

  [[nodiscard]] const Json& item(const char* list, const Json& index) const {
    return json[list][index.get<std::size_t>()];
  }

  [[nodiscard]] std::vector<double> numbers(const Json& index) const {
    const Json& accessor = item("accessors", index);
    const std::string type = accessor["type"];
    const std::size_t width = type == "SCALAR" ? 1 : std::stoul(type.substr(3));
    const std::size_t start =
        binary_ + item("bufferViews", accessor["bufferView"]).value("byteOffset", std::size_t{0});
    const int component = accessor["componentType"];
    std::vector<double> values(width * accessor["count"].get<std::size_t>());
    for (std::size_t i = 0; i < values.size(); ++i) {
      if (component == 5126) values[i] = read<float>(start + 4 * i);
      if (component == 5125) values[i] = read<std::uint32_t>(start + 4 * i);
      if (component == 5123) values[i] = read<std::uint16_t>(start + 2 * i);
    }
    return values;
  }

  [[nodiscard]] std::vector<double> sampled(const Json& sampler, double time) const {
    const std::vector<double> times = numbers(sampler["input"]);
    const std::vector<double> values = numbers(sampler["output"]);
    const std::size_t width = values.size() / times.size();
    std::size_t key = 0;
    while (key + 1 < times.size() && times[key + 1] <= time) ++key;
    const bool blends = sampler["interpolation"] == "LINEAR" && key + 1 < times.size();
    const double share =
        blends ? std::max(0.0, time - times[key]) / (times[key + 1] - times[key]) : 0;
    std::vector<double> value;
    for (std::size_t i = key * width; i < (key + 1) * width; ++i) {
      value.push_back(blends ? values[i] + share * (values[i + width] - values[i]) : values[i]);
    }
    return value;
  }

  [[nodiscard]] std::vector<double> property(std::size_t node, const char* path, double time,
                                             const std::vector<double>& otherwise) const {
    if (json.contains("animations")) {
      const Json& animation = json["animations"][0];
      for (const Json& channel : animation["channels"]) {
        if (channel["target"]["node"] != node || channel["target"]["path"] != path) continue;
        return sampled(animation["samplers"][channel["sampler"].get<std::size_t>()], time);
      }
    }
    return json["nodes"][node].value(path, otherwise);
  }

  std::string bytes_;
  std::size_t binary_ = 0;
  std::vector<int> parents_;
};

}  // namespace crashreel::testing
