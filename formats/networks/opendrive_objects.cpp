#include <algorithm>
#include <array>
#include <cmath>
#include <map>
#include <memory>
#include <utility>

#include "crashreel/formats/networks/center_lines.hpp"
#include "crashreel/formats/networks/opendrive_marks.hpp"
#include "crashreel/formats/networks/opendrive_roadside.hpp"
#include "crashreel/formats/networks/opendrive_sampling.hpp"
#include "crashreel/formats/tables/number.hpp"
#include "crashreel/formats/tables/text.hpp"
#include "crashreel/formats/terrain/map_units.hpp"
#include "crashreel/scenes/roadside/extrusion.hpp"

namespace crashreel::opendrive {
namespace {

constexpr Color steel_color = rgb(0x9aa1a6);
constexpr Color rail_color = rgb(0xc3c9cd);
constexpr Color foliage_color = rgb(0x4c6b38);
constexpr double storey_height = 3.2;

/// An object, or one of its repeats. A size that the file does not give is 0.
struct Instance {
  double s = 0;
  double t = 0;
  double z_offset = 0;
  double length = 0;
  double width = 0;
  double radius = 0;
  double height = 0;
};

struct InstanceField {
  const char* name = "";
  double Instance::*field = nullptr;
  bool is_size = true;
};

/// A `<repeat>` has each of these twice, as in tStart and tEnd.
constexpr auto instance_fields =
    std::to_array<InstanceField>({{"t", &Instance::t, false},
                                  {"zOffset", &Instance::z_offset, false},
                                  {"length", &Instance::length},
                                  {"width", &Instance::width},
                                  {"radius", &Instance::radius},
                                  {"height", &Instance::height}});

Instance read_instance(Document& file, Node node, const std::string& suffix, Instance instance) {
  for (const auto& [name, field, is_size] : instance_fields) {
    const std::string attribute = name + suffix;
    const char* const key = attribute.c_str();
    instance.*field =
        (is_size ? file.size(node, key) : file.optional(node, key)).value_or(instance.*field);
  }
  return instance;
}

Instance instance_between(Instance from, const Instance& to, double s) {
  const double share = to.s > from.s ? (s - from.s) / (to.s - from.s) : 0;
  for (const InstanceField& each : instance_fields) {
    from.*each.field = std::lerp(from.*each.field, to.*each.field, share);
  }
  from.s = s;
  return from;
}

/// RoadRunner gives the size of a signal's post or arm only in its name: "Signal_Post_30ft".
double length_in_name(std::string_view name) {
  for (const std::string_view word : words_of(name, "_ ")) {
    if (!word.ends_with("ft")) continue;
    return std::clamp(parse_number(word.substr(0, word.size() - 2)).value_or(0), 0.0, 100.0) * foot;
  }
  return 0;
}

struct Outline {
  std::vector<Vec3> corners{};  ///< On the road's surface.
  std::map<std::string_view, Vec3> by_id{};
  double height = 0;
  bool closed = true;
};

class ObjectReader {
 public:
  ObjectReader(Roadside& roadside, Node node)
      : roadside_(roadside),
        file_(roadside.file),
        layout_(roadside.result.layout),
        node_(node),
        description_(node),
        heading_(file_.or_zero(node, "hdg")) {}

  void read() {
    const Instance own = read_instance(file_, node_, "", {.s = file_.required(node_, "s")});
    if (!node_.child("repeat")) return add(own);
    for (const Node repeat : node_.children("repeat")) {
      Instance from = read_instance(file_, repeat, "Start", own);
      Instance to = read_instance(file_, repeat, "End", own);
      from.s = file_.required(repeat, "s");
      to.s = from.s + file_.required(repeat, "length");
      const double last = std::min(to.s, roadside_.road.length);
      const double distance = file_.or_zero(repeat, "distance");
      if (distance <= 0) {
        add_continuous(from, to, std::max(from.s, 0.0), last);
        continue;
      }
      const double count = std::max(std::floor((last - from.s) / distance + 1e-6) + 1, 0.0);
      file_.count_points(40 * count, repeat);
      for (int index = 0; index < count; ++index) {
        add(instance_between(from, to, from.s + index * distance));
      }
    }
  }

 private:
  [[nodiscard]] bool is_paint() const {
    return description_.has({"crosswalk", "roadmark", "parkingspace", "stopline", "stencil"});
  }

  [[nodiscard]] Vec3 local_point(const Instance& at, double u, double v) const {
    return roadside_.surface_from(at.s, at.t, Eigen::Rotation2Dd(heading_) * Vec2(u, v));
  }

  Outline read_outline(const Instance& at, Node node) {
    Outline outline{.closed = node.attribute("closed").as_bool(true)};
    for (const Node corner : node.children()) {
      const std::string_view kind = corner.name();
      if (kind != "cornerRoad" && kind != "cornerLocal") continue;
      const Vec3 point =
          kind == "cornerRoad"
              ? roadside_.road.point(file_.required(corner, "s"), file_.required(corner, "t"))
              : local_point(at, file_.required(corner, "u"), file_.required(corner, "v"));
      if (!(point.norm() < 1e8)) {
        file_.refuse(corner, "the corner is out of range", "Check its coordinates.");
      }
      outline.by_id[text_of(corner, "id")] = point;
      outline.height = std::max(outline.height, file_.size(corner, "height").value_or(0));
      if (outline.corners.empty() || (point - outline.corners.back()).norm() > 1e-3) {
        outline.corners.push_back(point);
      }
    }
    std::vector<Vec3>& corners = outline.corners;
    file_.count_points(static_cast<double>(corners.size()), node);
    if (corners.size() > 2 && (corners.front() - corners.back()).norm() < 1e-3) corners.pop_back();
    if (outline.height == 0) outline.height = at.height;
    return outline;
  }

  /// Its own outlines, or else its box, if it has one.
  std::vector<Outline> outlines_of(const Instance& at) {
    std::vector<Outline> outlines;
    for (const Node parent : {node_, node_.child("outlines")}) {
      for (const Node node : parent.children("outline")) {
        Outline outline = read_outline(at, node);
        if (outline.corners.size() > 1 && node.attribute("outer").as_bool(true)) {
          outlines.push_back(std::move(outline));
        }
      }
    }
    if (outlines.empty() && at.length > 0 && at.width > 0) {
      const double u = at.length / 2;
      const double v = at.width / 2;
      outlines.push_back({.corners = {local_point(at, -u, -v), local_point(at, u, -v),
                                      local_point(at, u, v), local_point(at, -u, v)},
                          .height = at.height});
    }
    return outlines;
  }

  /// Lines along the outline's edges. Returns whether the object has any.
  bool add_edge_markings(const Outline& outline) {
    static const std::map<std::string_view, std::size_t> sides{
        {"right", 0}, {"front", 1}, {"left", 2}, {"rear", 3}};
    bool any = false;
    for (const Node marking : node_.child("markings").children("marking")) {
      RoadMark mark{.width = file_.size(marking, "width").value_or(RoadMark{}.width),
                    .color = mark_color(marking)};
      const auto dash = file_.size(marking, "lineLength");
      const auto gap = file_.size(marking, "spaceLength");
      if (dash && gap) mark.dash = {*dash, *gap};
      for (const Node reference : marking.children("cornerReference")) {
        const auto corner = outline.by_id.find(text_of(reference, "id"));
        if (corner != outline.by_id.end()) mark.points.push_back(corner->second);
      }
      const auto side = sides.find(text_of(marking, "side"));
      if (outline.by_id.empty() && side != sides.end()) {
        mark.points = {outline.corners[side->second], outline.corners[(side->second + 1) % 4]};
      }
      if (mark.points.size() < 2) continue;
      roadside_.paint.marks.push_back(std::move(mark));
      any = true;
    }
    return any;
  }

  void add_paint(const Instance& at) {
    const bool outlined = node_.child("outline") || node_.child("outlines");
    if (!outlined && roadside_.paint_arrow(description_, {at.s, at.t}, heading_,
                                           at.length > 0 ? at.length : 5)) {
      return;
    }
    const std::vector<Outline> outlines = outlines_of(at);
    // The box of a symbol or a word is not its shape.
    const bool boxed_symbol =
        description_.has({"stencil"}) || (!outlined && description_.has({"arrow", "text"}));
    if (outlines.empty() || boxed_symbol) return roadside_.leave_out("painted symbol");
    for (const Outline& outline : outlines) {
      if (add_edge_markings(outline)) continue;
      std::vector<Vec3> corners = outline.corners;
      if (description_.has({"crosswalk"}) && corners.size() == 4) {
        roadside_.paint_zebra(corners);
      } else if (description_.has({"crosswalk", "parkingspace"}) || corners.size() < 3) {
        corners.push_back(outline.corners.front());
        roadside_.paint.marks.push_back({corners});
      } else {
        roadside_.paint.shapes.push_back({corners});
      }
    }
  }

  void add_prop(const Instance& at, PropKind kind) {
    PropSpec prop{
        .kind = kind, .at = roadside_.foot(at.s, at.t), .source = roadside_.count_object(node_)};
    if (at.height > 0) prop.height = std::clamp(at.height, 0.05, 200.0);
    layout_.props.push_back(std::move(prop));
  }

  /// An upright box or cylinder. Repeats of one size share a mesh.
  void add_block(const Instance& at, const std::string& name, Color color, double sideways = 0) {
    MeshPtr& mesh = blocks_[{at.z_offset, at.length, at.width, at.radius, at.height}];
    if (!mesh) {
      const Vec2 middle(0, sideways);
      const Vec2 half(at.length / 2, at.width / 2);
      Mesh block;
      add_prism(block,
                at.radius > 0 ? circle_section(middle, at.radius, 12)
                              : rectangle_section(middle - half, middle + half),
                at.z_offset, at.z_offset + at.height, {color});
      mesh = std::make_shared<Mesh>(finish_mesh(std::move(block)));
      file_.count_points(200, node_);
    }
    layout_.models.push_back({.name = name,
                              .mesh = mesh,
                              .at = roadside_.foot(at.s, at.t),
                              .heading = roadside_.road.frame_at(at.s).heading + heading_,
                              .source = roadside_.count_object(node_)});
  }

  void add_post(Instance at) {
    if (at.height == 0) at.height = length_in_name(text_of(node_, "name"));
    if (at.height == 0) return roadside_.leave_out("unsized object");
    if (at.radius == 0 && (at.length == 0 || at.width == 0)) at.radius = 0.04 + 0.008 * at.height;
    add_block(at, "post", description_.has({"guide", "delineator"}) ? road_paint : steel_color);
  }

  void add_street_lamp(const Instance& at) {
    const double height = at.height > 0 ? at.height : length_in_name(text_of(node_, "name"));
    if (height < 2 || height > 100 || at.z_offset > 1) return add_post(at);
    LampSpec lamp{
        .at = roadside_.foot(at.s, at.t), .post = true, .source = roadside_.count_object(node_)};
    if (lamp.at.z) {
      *lamp.at.z += at.z_offset + height;
    } else {
      lamp.height = height;
    }
    layout_.lamps.push_back(std::move(lamp));
  }

  void add_mast_arm(const Instance& at) {
    const double reach = length_in_name(text_of(node_, "name"));
    if (reach == 0) return roadside_.leave_out("unsized object");
    add_block({at.s, at.t, at.z_offset + 0.9, 0.14, reach, 0, 0.14}, "mast arm", steel_color,
              reach / 2);
  }

  void add_solid(const Instance& at, const Outline& outline) {
    SolidSpec solid{
        .name = "obstacle", .height = outline.height, .source = roadside_.count_object(node_)};
    const std::optional<double> z = roadside_.foot(at.s, at.t).z;
    for (const Vec3& corner : outline.corners) solid.outline.push_back({in_plan(corner), z});
    if (description_.has({"building"})) {
      solid.name = "building";
      solid.storeys = static_cast<int>(outline.height / storey_height);
    } else if (description_.has({"vegetation", "bush", "hedge"})) {
      solid.name = "vegetation";
      solid.color = foliage_color;
    }
    try {
      checked_polygon(plan_of(outline.corners), {}, {});
      layout_.solids.push_back(std::move(solid));
    } catch (const Error&) {
      roadside_.leave_out("self-crossing outline");
    }
  }

  void add_body(const Instance& at) {
    const std::vector<Outline> outlines = outlines_of(at);
    if (outlines.empty() && at.radius > 0 && at.height > 0) {
      return add_block(at, "obstacle",
                       description_.has({"vegetation"}) ? foliage_color : SolidSpec{}.color);
    }
    if (outlines.empty()) roadside_.leave_out("unsized object");
    for (const Outline& outline : outlines) {
      if (description_.has({"island"}) && outline.corners.size() > 2) {
        roadside_.paint.areas.push_back({Paving::sidewalk, outline.corners, outline.height});
      } else if (outline.height < 0.01) {
        roadside_.leave_out("unsized object");
      } else if (!outline.closed || outline.corners.size() < 3) {
        std::vector<SitePoint> path;
        for (const Vec3& corner : outline.corners) path.push_back({in_plan(corner)});
        add_barrier(path, {.height = outline.height});
      } else {
        add_solid(at, outline);
      }
    }
  }

  void add(const Instance& at) {
    if (!(std::abs(at.t) + std::abs(at.z_offset) < 1e4 && std::abs(at.s) < 1e7)) {
      file_.refuse(node_, "the object is over 10 km from its road", "Check s, t and zOffset.");
    }
    if (is_paint()) return add_paint(at);
    if (description_.has({"mastarm"})) return add_mast_arm(at);
    if (description_.has({"streetlamp", "streetlight"})) return add_street_lamp(at);
    if (text_of(node_, "type") == "tree" ||
        (description_.has({"tree"}) && !description_.has({"street"}))) {
      return add_prop(at, PropKind::tree);
    }
    if (description_.has({"trafficcone"})) return add_prop(at, PropKind::cone);
    if (description_.has({"pole", "signalpost", "guidepost", "signpost", "bollard"})) {
      return add_post(at);
    }
    // The box of an unknown thing, such as a gantry, would hide and stop what the thing does not.
    const bool fills_its_box = description_.has(
        {"building", "obstacle", "barrier", "railing", "vegetation", "island", "wall"});
    if (fills_its_box || node_.child("outline") || node_.child("outlines")) return add_body(at);
    roadside_.leave_out("unknown object");
  }

  void add_barrier(std::vector<SitePoint> path, const Instance& size) {
    BarrierSpec barrier{
        .path = std::move(path), .faces_left = size.t < 0, .source = roadside_.count_object(node_)};
    const double bottom = std::clamp(size.z_offset, -20.0, 20.0);
    const double height = std::min(size.height, 50.0);
    const double half = std::min(size.width / 2, 50.0);
    const bool rail = description_.has({"rail"});
    const auto corner = [&](double offset, double share) {
      return Vec2(offset, bottom + height * share);
    };
    if (description_.has({"fence", "hedge"})) {
      barrier.profile = description_.has({"fence"}) ? BarrierProfile::fence : BarrierProfile::hedge;
      if (height > 0) barrier.height = std::clamp(height, 0.3, 10.0);
    } else if (height < 0.01 || (rail && bottom < 0.1 && std::abs(height - 0.8) <= 0.1)) {
      barrier.profile = rail ? BarrierProfile::w_beam : BarrierProfile::new_jersey;
    } else if (rail && bottom >= 0.1 && half < 0.1) {
      // The beam alone: its posts are another object.
      barrier.section = {corner(0.05, 0), corner(0.09, 0.25), corner(0.05, 0.5), corner(0.09, 0.75),
                         corner(0.05, 1)};
      barrier.color = rail_color;
    } else if (description_.has({"jersey"})) {
      const double toe = half > 0 ? half : 0.305;
      barrier.section = {corner(toe, 0), corner(toe, 0.09), corner(0.41 * toe, 0.41),
                         corner(0.25 * toe, 1)};
    } else {
      barrier.section = {corner(half > 0 ? half : 0.1, 0), corner(half > 0 ? half : 0.1, 1)};
      if (description_.has({"vegetation"})) barrier.color = foliage_color;
    }
    layout_.barriers.push_back(std::move(barrier));
  }

  /// A repeat with no distance is one unbroken thing, from `first` to `last`.
  void add_continuous(const Instance& from, const Instance& to, double first, double last) {
    if (last - first < 0.01) return;
    const Road& road = roadside_.road;
    const auto t_at = [&](double s) { return instance_between(from, to, s).t; };
    const std::vector<Station> stations =
        sample_stations(file_, node_, road.breaks(first, last), [&](double s) {
          return Station{s, {road.point(s, t_at(s))}};
        });
    const Instance middle = instance_between(from, to, (first + last) / 2);
    if (is_paint()) {
      RoadMark& mark = roadside_.paint.marks.emplace_back();
      if (middle.width > 0) mark.width = middle.width;
      for (const Station& station : stations) mark.points.push_back(station.points[0]);
    } else if (middle.height > 0 || description_.has({"rail", "barrier", "fence", "hedge"})) {
      std::vector<SitePoint> path;
      for (const Station& station : stations) {
        const SitePoint point = roadside_.foot(station.s, t_at(station.s));
        if (path.empty() || (point.place - path.back().place).norm() > 0.05) path.push_back(point);
      }
      if (path.size() > 1) add_barrier(std::move(path), middle);
    } else {
      roadside_.leave_out("unsized object");
    }
  }

  Roadside& roadside_;
  Document& file_;
  SiteLayout& layout_;
  Node node_;
  Description description_;
  double heading_;
  std::map<std::array<double, 5>, MeshPtr> blocks_;
};

}  // namespace

void add_objects(Roadside& roadside) {
  for (const Node node : roadside.road.node.child("objects").children()) {
    const std::string_view kind = node.name();
    if (kind == "object") ObjectReader(roadside, node).read();
    if (kind == "tunnel") roadside.leave_out("tunnel roof");
  }
}

}  // namespace crashreel::opendrive
