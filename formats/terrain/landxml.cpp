// LandXML writes the northing first.

#include <fmt/core.h>

#include <algorithm>
#include <cstdlib>
#include <pugixml.hpp>
#include <unordered_map>

#include "crashreel/formats/tables/line_counter.hpp"
#include "crashreel/formats/tables/text.hpp"
#include "crashreel/formats/tables/units.hpp"
#include "crashreel/formats/terrain/survey.hpp"
#include "crashreel/formats/terrain/words.hpp"

namespace crashreel {
namespace {

std::string_view local_name(pugi::xml_node node) {
  const std::string_view name = node.name();
  return name.substr(name.find(':') + 1);
}

// The elements at the end of a path of names, whatever their namespace.
std::vector<pugi::xml_node> elements_at(pugi::xml_node root,
                                        std::initializer_list<std::string_view> path) {
  std::vector<pugi::xml_node> found{root};
  for (const std::string_view name : path) {
    std::vector<pugi::xml_node> children;
    for (const pugi::xml_node parent : found) {
      for (const pugi::xml_node child : parent) {
        if (local_name(child) == name) children.push_back(child);
      }
    }
    found = std::move(children);
  }
  return found;
}

class LandXmlReader {
 public:
  LandXmlReader(std::string_view text, Survey& survey) : lines_(text), survey_(survey) {}

  void read_units(pugi::xml_node root) {
    for (const std::string_view system : {"Metric", "Imperial"}) {
      for (const pugi::xml_node units : elements_at(root, {"Units", system})) {
        const double plan = unit_in(units, "linearUnit");
        survey_.units.plan = plan;
        if (!units.attribute("elevationUnit")) continue;
        // The schema has only one foot for heights.
        const double height = unit_in(units, "elevationUnit");
        survey_.units.height = height == foot && plan == survey_foot ? plan : height;
      }
    }
  }

  // A grid that is turned against its system is a local one.
  void read_system(pugi::xml_node root) {
    for (const pugi::xml_node system : elements_at(root, {"CoordinateSystem"})) {
      if (system.attribute("rotationAngle").as_double() != 0) continue;
      const std::string_view code = trimmed(system.attribute("epsgCode").value());
      const int number = std::atoi(std::string(code.substr(code.find(':') + 1)).c_str());
      const std::string_view text = system.attribute("ogcWktCode").value();
      // Some programs write the code of the datum's degrees, which a surface is never in.
      if (number >= 2000 && number < 32767 && number != 4326 && number != 4269 && number != 4258) {
        survey_.units.system = fmt::format("EPSG:{}", number);
      } else if (text.starts_with("PROJ") || text.starts_with("COMP")) {
        survey_.units.system = text;
      }
    }
  }

  pugi::xml_node choose_surface(pugi::xml_node root, const std::string& wanted) {
    const std::vector<pugi::xml_node> surfaces = elements_at(root, {"Surfaces", "Surface"});
    std::vector<std::string> names;
    for (const pugi::xml_node surface : surfaces) {
      if (surface.attribute("name").value() == wanted && !wanted.empty()) return surface;
      names.push_back(excerpt(surface.attribute("name").value()));
    }
    names = first_few(std::move(names), 20);
    if (!wanted.empty()) {
      throw Error(
          {survey_.file}, "no surface is named " + excerpt(wanted),
          names.empty() ? "The file has no surfaces." : "Choose " + listed(names, "or") + ".");
    }
    if (names.size() > 1) {
      survey_.note(0, fmt::format("of the surfaces {}, the first was read; --surface (in a deck, "
                                  "[terrain] surface) chooses another",
                                  listed(names)));
    }
    return surfaces.empty() ? pugi::xml_node() : surfaces.front();
  }

  void read_definition(pugi::xml_node surface) {
    const std::vector<pugi::xml_node> points = elements_at(surface, {"Definition", "Pnts", "P"});
    std::unordered_map<std::string_view, std::uint32_t> index_of(points.size());
    for (const pugi::xml_node point : points) {
      const std::string_view id = trimmed(point.attribute("id").value());
      if (!index_of.emplace(id, survey_.points.size()).second && !id.empty()) {
        throw fault(point, "an earlier point also has the id " + excerpt(id));
      }
      add_point(point);
    }
    const std::vector<pugi::xml_node> faces = elements_at(surface, {"Definition", "Faces", "F"});
    std::vector<std::uint32_t> corners;
    for (const pugi::xml_node face : faces) {
      if (face.attribute("i").as_bool()) continue;
      corners.clear();
      std::size_t line = line_of(face);
      for (std::string_view ids = face.child_value(), id; !(id = take_word(ids, line)).empty();) {
        const auto found = index_of.find(id);
        if (found == index_of.end()) throw fault(face, "no point has the id " + excerpt(id));
        corners.push_back(found->second);
      }
      survey_.add_face(corners, line);
    }
    if (!faces.empty() && survey_.faces.empty()) throw fault(faces[0], "every face is invisible");
  }

  void read_source_data(pugi::xml_node root, pugi::xml_node surface) {
    for (const auto& lists :
         {elements_at(surface, {"SourceData", "Breaklines", "Breakline", "PntList3D"}),
          elements_at(surface, {"SourceData", "Contours", "Contour", "PntList2D"})}) {
      for (const pugi::xml_node list : lists) survey_.breaklines.push_back(points_in(list));
    }
    if (!survey_.points.empty()) return;
    for (const pugi::xml_node list :
         elements_at(surface, {"SourceData", "DataPoints", "PntList3D"})) {
      for (const Vec3& point : points_in(list)) survey_.add_point(point, line_of(list));
    }
    if (!survey_.points.empty()) return;
    read_cg_points(root);
  }

 private:
  // Groups of points may hold groups, to any depth.
  void read_cg_points(pugi::xml_node root) {
    std::size_t without_heights = 0;
    std::vector<pugi::xml_node> pending = elements_at(root, {"CgPoints"});
    std::ranges::reverse(pending);
    while (!pending.empty()) {
      const pugi::xml_node node = pending.back();
      pending.pop_back();
      if (local_name(node) == "CgPoints") {
        for (auto child = node.last_child(); !child.empty(); child = child.previous_sibling())
          pending.push_back(child);
      } else if (local_name(node) == "CgPoint") {
        // A point with no coordinates refers to another point.
        const std::size_t numbers = words_of(node.child_value(), " \t\r\n").size();
        if (numbers == 2) ++without_heights;
        if (numbers != 0 && numbers != 2) add_point(node);
      }
    }
    if (without_heights > 0)
      survey_.note(0, fmt::format("points with no height ({}) were left out", without_heights));
  }

  std::size_t line_of(pugi::xml_node node) { return lines_.line_at(node.offset_debug()); }

  Error fault(pugi::xml_node node, const std::string& problem) {
    return {{survey_.file, line_of(node)}, problem, "Correct it, or export the surface again."};
  }

  double unit_in(pugi::xml_node units, const char* attribute) {
    const std::string_view name = units.attribute(attribute).value();
    if (const auto unit = unit_factor(Quantity::length, name)) return *unit;
    throw fault(units, fmt::format("the {} {} is not known", attribute, excerpt(name)));
  }

  // A contour's list has no heights; its parent gives one for all.
  Breakline points_in(pugi::xml_node list) {
    Breakline points;
    std::size_t line = line_of(list);
    std::string_view text = list.child_value();
    const auto number = [&](std::string_view word) {
      return finite_number(word, survey_.file, line);
    };
    const bool level = local_name(list) == "PntList2D";
    for (std::string_view first; !(first = take_word(text, line)).empty();) {
      const double north = number(first);
      const double east = number(take_word(text, line));
      points.emplace_back(
          east, north,
          number(level ? list.parent().attribute("elev").value() : take_word(text, line)));
    }
    return points;
  }

  void add_point(pugi::xml_node node) {
    const Breakline points = points_in(node);
    if (points.size() != 1)
      throw fault(node, "a point must be a northing, an easting and a height");
    survey_.add_point(points[0], line_of(node));
  }

  LineCounter lines_;
  Survey& survey_;
};

}  // namespace

void read_landxml(std::string_view text, const std::string& surface_name, Survey& survey) {
  survey.kind = "LandXML";
  pugi::xml_document document;
  // Numbers are the same in every one-byte encoding, and converting would shift the lines.
  const bool wide = text.starts_with("\xff\xfe") || text.starts_with("\xfe\xff");
  const pugi::xml_parse_result parsed =
      document.load_buffer(text.data(), text.size(), pugi::parse_default | pugi::parse_embed_pcdata,
                           wide ? pugi::encoding_auto : pugi::encoding_utf8);
  if (!parsed) {
    throw Error({survey.file, LineCounter(text).line_at(parsed.offset)},
                fmt::format("the XML is broken or cut short: {}", parsed.description()),
                "Export the surface again.");
  }
  const pugi::xml_node root = document.document_element();
  if (local_name(root) != "LandXML") {
    throw Error({survey.file}, fmt::format("this is {}, not LandXML", excerpt(root.name())),
                "Export the surface as LandXML.");
  }
  LandXmlReader reader(text, survey);
  reader.read_units(root);
  reader.read_system(root);
  const pugi::xml_node surface = reader.choose_surface(root, surface_name);
  reader.read_definition(surface);
  reader.read_source_data(root, surface);
}

}  // namespace crashreel
