#pragma once

// What objects and signals share: where they stand, and the paint that some of them are.

#include <initializer_list>
#include <map>
#include <string>
#include <string_view>
#include <vector>

#include "crashreel/formats/networks/network_file.hpp"
#include "crashreel/formats/networks/opendrive_road.hpp"

namespace crashreel::opendrive {

/// An element's type, subtype and name, folded and joined. Editors often say only in the name
/// what a thing is.
class Description {
 public:
  explicit Description(Node node);
  [[nodiscard]] bool has(std::initializer_list<std::string_view> any_of) const;

 private:
  std::string words_;
};

/// The stretch of t that a road's travelled lanes cover at one s.
struct Carriageway {
  double right = HUGE_VAL;
  double left = -HUGE_VAL;

  [[nodiscard]] bool is_empty() const { return right >= left; }
};

/// One road, and the result that its objects and signals are added to.
struct Roadside {
  Document& file;
  const Road& road;
  NetworkFile& result;
  NetworkRoad paint{};  ///< It is in no junction, so it is always drawn.

  /// Where a thing stands. Only on the lanes of a network with heights is that at the road's own
  /// height; elsewhere it is on the ground.
  [[nodiscard]] SitePoint foot(double s, double t) const;
  /// Of the lanes on one side: 1 for the left, -1 for the right and 0 for both.
  [[nodiscard]] Carriageway carriageway(double s, int side = 0) const;
  /// The surface at a place that is given along and across the road from (s, t), without bending.
  [[nodiscard]] Vec3 surface_from(double s, double t, const Vec2& offset) const;

  /// Bars across a strip, whose corners start along one of its short sides or one of its long ones.
  void paint_zebra(std::vector<Vec3> corners);
  /// Paints nothing, and returns false, unless the description names an arrow's directions.
  bool paint_arrow(const Description& description, const Vec2& s_and_t, double heading,
                   double length);

  void leave_out(const std::string& noun) const { ++result.network.not_drawn[noun]; }
  /// Counts an object toward the limit, and returns its line.
  [[nodiscard]] Source count_object(Node node) const;
};

bool keeps_left(const Road& road);

void add_objects(Roadside& roadside);

/// A post and arm at the kerb that could carry a signal head. The file itself has none.
struct Mast {
  std::size_t signal = 0;
  SitePoint foot{};
  double arm = 0;
};

/// Gives the heads their masts, except where one would stand in another road's lanes.
void add_masts(const std::vector<Mast>& masts, NetworkFile& result);

/// `roads` are all the network's, since a signal may stand beside another road than its own.
void add_signals(Roadside& roadside, const std::map<std::string_view, const Road*>& roads,
                 std::vector<Mast>& masts);

}  // namespace crashreel::opendrive
