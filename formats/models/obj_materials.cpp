#include "crashreel/formats/models/obj_materials.hpp"

#include <algorithm>

#include "crashreel/formats/files/input_file.hpp"
#include "crashreel/formats/tables/cells.hpp"
#include "crashreel/formats/tables/text.hpp"
#include "crashreel/formats/terrain/words.hpp"

namespace crashreel {
namespace {

// Removes up to `most` numbers from the start of the text.
std::vector<float> take_numbers(std::string_view& text, std::size_t most) {
  std::vector<float> numbers;
  for (std::size_t line = 0; numbers.size() < most;) {
    std::string_view rest = text;
    const std::string_view word = take_word(rest, line);
    const std::optional<double> number = number_with_any_mark(word);
    if (!number) break;
    numbers.push_back(static_cast<float>(std::clamp(*number, -1e9, 1e9)));
    text = rest;
  }
  return numbers;
}

// Options come first, and all that is left of the line is the name, which may hold spaces.
std::string read_map(std::string_view text, ObjMaterial& material, TextureSource& texture) {
  for (std::size_t line = 0;;) {
    std::string_view rest = text;
    const std::string_view option = take_word(rest, line);
    if (!option.starts_with('-') || trimmed(rest).empty()) return std::string(trimmed(text));
    const std::vector<float> numbers = take_numbers(rest, 3);
    for (std::size_t i = 0; i < std::min<std::size_t>(numbers.size(), 2); ++i) {
      if (option == "-s") material.scale.data()[i] = numbers[i];
      if (option == "-o") material.offset.data()[i] = numbers[i];
    }
    if (numbers.empty() && take_word(rest, line) == "on" && option == "-clamp") {
      texture.wrap = {Wrap::clamp, Wrap::clamp};
    }
    text = rest;
  }
}

}  // namespace

void read_obj_materials(const std::filesystem::path& path, ObjMaterials& materials) {
  const InputFile file(path);
  ObjMaterial unnamed;
  ObjMaterial* current = &unnamed;
  SurfaceDescription surface;
  TextureSource texture;
  std::size_t line = 0;
  for (std::string_view text = without_byte_order_mark(file.bytes()); !text.empty();) {
    std::string_view rest = take_line(text);
    const std::string_view word = take_word(rest, line);
    const std::string key = word.starts_with('#') ? "" : folded(word);
    if (key == "newmtl") {
      surface = {.name = trimmed(rest)};
      texture = {.folder = path.parent_path()};
      current = &materials[std::string(surface.name)];
    } else if (key == "mapkd") {
      texture.name = read_map(rest, *current, texture);
    } else if (key == "mapd") {
      texture.mask = read_map(rest, unnamed, texture);
      texture.alpha_cutoff = 0.5;
    } else if (const std::vector<float> numbers = take_numbers(rest, 3); !numbers.empty()) {
      const float first = numbers.front();
      if (key == "kd") {
        current->material.color =
            color_of_texel(opaque_pixel({first, numbers[numbers.size() / 2], numbers.back()}));
      }
      // Programs disagree on which way both run, but none means a wholly clear material.
      if ((key == "d" || key == "tr") && first > 0 && first < 1) {
        surface.opacity = key == "d" ? first : 1 - first;
      }
      if (key == "pm") surface.metallic = first;
      if (key == "pr") surface.roughness = first;
    }
    current->material.finish = finish_of(surface);
    if (!texture.name.empty()) current->texture = texture;
  }
}

}  // namespace crashreel
