#include "crashreel/formats/models/model_place.hpp"

#include <fmt/core.h>

#include "crashreel/formats/files/input_file.hpp"
#include "crashreel/formats/tables/cells.hpp"
#include "crashreel/formats/tables/text.hpp"
#include "crashreel/formats/tables/xml_file.hpp"
#include "crashreel/formats/terrain/scene_map.hpp"
#include "crashreel/formats/terrain/side_files.hpp"
#include "crashreel/formats/terrain/words.hpp"

namespace crashreel {
namespace {

// Two or three numbers.
Vec3 offset_in(std::string_view text, const Source& source) {
  std::vector<std::string_view> words = words_of(text, " \t\r\n,;");
  if (words.size() != 2 && words.size() != 3) {
    throw Error(source, excerpt(text) + " is not the model's offset", "Give its x, y and z.");
  }
  words.resize(3, "0");
  const auto number = [&](std::size_t i) {
    return finite_number(words[i], source.file, source.line);
  };
  return {number(0), number(1), number(2)};
}

bool is_local_file(const std::filesystem::path& path) {
  std::error_code absent;
  return std::filesystem::is_regular_file(path, absent);
}

bool read_pix4d_offset(const std::filesystem::path& model, ModelPlace& place) {
  const std::string stem = model.stem().string();
  const std::string project = stem.substr(0, stem.find("_simplified_3d_mesh"));
  for (const char* folder : {"", "../../1_initial/params"}) {
    const std::filesystem::path start = model.parent_path() / folder / project;
    const std::filesystem::path path = start.string() + "_offset.xyz";
    if (!is_local_file(path)) continue;
    place.offset = offset_in(without_byte_order_mark(InputFile(path).bytes()), {path.string(), 1});
    if (place.units.system.empty())
      place.units = units_beside(start.string() + "_wkt.prj", place.files);
    place.files.push_back(path);
    return true;
  }
  return false;
}

// Its first line is such as "WGS84 UTM 32N", and its second the offset.
bool read_odm_offset(const std::filesystem::path& model, ModelPlace& place) {
  if (!model.stem().string().starts_with("odm_textured_model")) return false;
  for (const char* folder : {"", "../odm_georeferencing"}) {
    const auto path = model.parent_path() / folder / "odm_georeferencing_model_geo.txt";
    if (!is_local_file(path)) continue;
    const InputFile file(path);
    std::string_view text = without_byte_order_mark(file.bytes());
    std::string system(trimmed(take_line(text)));
    if (system.starts_with("WGS84 UTM ")) {
      system =
          fmt::format("+proj=utm +zone={}{} +datum=WGS84", system.substr(10, system.size() - 11),
                      system.ends_with('S') ? " +south" : "");
    }
    place.units = named_system(system, {path.string(), 1});
    place.offset = offset_in(take_line(text), {path.string(), 2});
    place.files.push_back(path);
    return true;
  }
  return false;
}

// Each tile has a folder of its own, one or two below the file.
bool read_tile_metadata(const std::filesystem::path& model, ModelPlace& place) {
  for (const char* folder : {"", "..", "../.."}) {
    const std::filesystem::path path = model.parent_path() / folder / "metadata.xml";
    if (!is_local_file(path)) continue;
    const InputFile file(path);
    if (xml_root_name(file.bytes()) != "ModelMetadata") continue;
    XmlFile xml(file.bytes(), {path.string(), 1}, "ModelMetadata");
    const pugi::xml_node system = xml.root().child("SRS");
    const pugi::xml_node origin = xml.root().child("SRSOrigin");
    const std::string_view name = trimmed(system.child_value());
    if (name.starts_with("ENU:")) {
      place.origin_degrees = in_plan(offset_in(name.substr(4), xml.source_of(system))).reverse();
      place.units.plan = 1;
    } else if (!name.empty() && !folded(name).starts_with("local")) {
      place.units = named_system(std::string(name), xml.source_of(system));
    }
    place.offset =
        origin.empty() ? Vec3::Zero() : offset_in(origin.child_value(), xml.source_of(origin));
    place.files.push_back(path);
    return true;
  }
  return false;
}

}  // namespace

ModelPlace read_model_place(const std::filesystem::path& model) {
  ModelPlace place;
  place.units = units_beside(model, place.files);
  if (read_pix4d_offset(model, place) || read_odm_offset(model, place) ||
      read_tile_metadata(model, place)) {
    place.notes.push_back(located(
        {model.string()},
        fmt::format("{} gives its offset, [{}, {}, {}]", place.files.back().filename().string(),
                    place.offset->x(), place.offset->y(), place.offset->z())));
  }
  return place;
}

}  // namespace crashreel
