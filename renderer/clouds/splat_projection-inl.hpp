// Turns a node's ellipsoids into ellipses on the picture, nearest first.
#if defined(CRASHREEL_CLOUDS_SPLAT_PROJECTION_INL) == defined(HWY_TARGET_TOGGLE)
#ifdef CRASHREEL_CLOUDS_SPLAT_PROJECTION_INL
#undef CRASHREEL_CLOUDS_SPLAT_PROJECTION_INL
#else
#define CRASHREEL_CLOUDS_SPLAT_PROJECTION_INL
#endif

#include <optional>
#include <span>
#include <vector>

#include "crashreel/renderer/clouds/splat_tree.hpp"
#include "crashreel/renderer/clouds/splat_words-inl.hpp"
#include "crashreel/renderer/projection/projector.hpp"

HWY_BEFORE_NAMESPACE();
namespace crashreel::raster::HWY_NAMESPACE {

using clouds::SplatNode;

/// Every splat is blurred by this many pixels, so that none slips between two of them.
constexpr float splat_blur = 1.1F;

struct PixelWindow {
  int left = 0;
  int top = 0;
  int width = 0;
  int height = 0;
};

/// In squares of four pixels from a window's corner, the last ones included.
struct SquareRange {
  int left = 0;
  int right = 0;
  int top = 0;
  int bottom = 0;
};

struct SeenPart {
  SquareRange squares{};
  float nearest = 0;
  float farthest = 0;
};

/// Empty if nothing in the box can show in the window.
inline std::optional<SeenPart> seen_part(const Box3& box, const Projector& projector,
                                         const PixelWindow& window) {
  const Vec3 middle = projector.to_camera(box.center());
  const Vec3 reach = projector.rotation.cwiseAbs() * box.sizes() / 2;
  if (middle.z() + reach.z() < near_depth) return std::nullopt;
  const double nearest = std::max(middle.z() - reach.z(), near_depth);
  const double largest = projector.pixels_per_metre(nearest);
  const double smallest = projector.pixels_per_metre(middle.z() + reach.z());
  const auto range = [&](int axis, int start, int extent) -> std::pair<int, int> {
    const double low = middle[axis] - reach[axis];
    const double high = middle[axis] + reach[axis];
    const double origin = projector.centre[axis] - start;
    const double first = origin + std::min(low * largest, low * smallest) - splat_blur;
    const double last = origin + std::max(high * largest, high * smallest) + splat_blur;
    if (last < 0 || first >= extent) return {1, 0};
    return {static_cast<int>(std::max(first, 0.0)) / 4,
            static_cast<int>(std::min(last, extent - 1.0)) / 4};
  };
  const auto [left, right] = range(0, window.left, window.width);
  const auto [top, bottom] = range(1, window.top, window.height);
  if (left > right || top > bottom) return std::nullopt;
  return SeenPart{{left, right, top, bottom},
                  static_cast<float>(nearest),
                  static_cast<float>(middle.z() + reach.z())};
}

struct alignas(64) ProjectedGroup {
  static constexpr std::size_t size = 16;
  float x[size];  ///< From the middle of the window's first pixel.
  float y[size];
  float xx[size];  ///< xx·x² + xy·x·y + yy·y² is 1 at its rim.
  float xy[size];
  float yy[size];
  float depth[size];
  float depth_per_x[size];
  float depth_per_y[size];
  float thickness[size];  ///< Splats less than this behind it lie on the same surface.
  float density[size];
  float red[size];
  float green[size];
  float blue[size];
  std::int32_t axis[size];
  std::int32_t squares[size];  ///< A `SquareRange`, a byte to each side.
};

class ProjectedSplats {
 public:
  /// The numbers of the splats that show in the window, from front to back. `largest_dot` is a
  /// radius in pixels.
  std::span<const std::uint32_t> project(const SplatNode& node, const Projector& projector,
                                         const PixelWindow& window, const SeenPart& seen,
                                         double largest_dot) {
    if (order_.size() < node.count) {
      order_.resize(node.count);
      keys_.resize(node.count + ProjectedGroup::size);
      groups_.resize(node.count / ProjectedGroup::size + 1);
    }
    const double step = node.size / 256;
    const Setting setting{
        projector.rotation.cast<float>(),
        projector.to_camera(node.corner + Vec3::Constant(step / 2)).cast<float>(),
        projector.near_plane.cast<float>(),
        (projector.centre - Vec2(window.left + 0.5, window.top + 0.5)).cast<float>(),
        static_cast<float>(step),
        static_cast<float>(projector.scale),
        projector.orthographic,
        window,
        seen.nearest,
        (ranks - 1) / std::max(seen.farthest - seen.nearest, 1e-3F),
        static_cast<float>(largest_dot / projector.scale)};
    shown_ = 0;
    for (std::size_t first = 0; first < node.count; first += lanes)
      project_vector(node, first, setting);

    // A counting sort.
    const std::span<const std::int32_t> keys(keys_.data(), shown_);
    std::array<std::uint32_t, ranks + 1> starts{};
    for (const std::int32_t key : keys) ++starts[static_cast<std::size_t>(key & 255) + 1];
    for (std::size_t rank = 1; rank < ranks; ++rank) starts[rank] += starts[rank - 1];
    for (const std::int32_t key : keys)
      order_[starts[static_cast<std::size_t>(key & 255)]++] = static_cast<std::uint32_t>(key >> 8);
    return {order_.data(), shown_};
  }

  [[nodiscard]] const ProjectedGroup& group_of(std::uint32_t splat) const {
    return groups_[splat / ProjectedGroup::size];
  }

 private:
  static constexpr int ranks = 48;

  struct Setting {
    Eigen::Matrix3f rotation;
    Eigen::Vector3f corner;  // In camera axes.
    Eigen::Vector4f near_plane;
    Eigen::Vector2f centre;
    float step;  // Of a splat's place, in metres.
    float scale;
    bool orthographic;
    PixelWindow window;
    float nearest;
    float ranks_per_metre;
    float largest_dot;  // Its radius in metres, at a depth of one metre.
  };

  static HWY_INLINE Points turned(const Eigen::Matrix3f& rotation, const Points& vector) {
    const auto row = [&](int i) HWY_ATTR {
      return all(rotation(i, 0)) * vector.x + all(rotation(i, 1)) * vector.y +
             all(rotation(i, 2)) * vector.z;
    };
    return {row(0), row(1), row(2)};
  }

  static HWY_INLINE Floats radius_of(Ints words, const Setting& setting) {
    const Ints bits = hn::ShiftLeft<SplatNode::radius_shift>(hn::ShiftRight<24>(words) & all(255));
    return hn::BitCast(floats, bits + all(SplatNode::radius_bias)) *
           all(setting.step * 256 / SplatNode::cubes);
  }

  HWY_INLINE void add_keys(const SplatNode& node, std::size_t first, Mask shows, Floats depth,
                           const Setting& setting) {
    const Floats rank =
        between((depth - all(setting.nearest)) * all(setting.ranks_per_metre), 0, ranks - 1);
    const Ints number = counting_from(static_cast<int>(first));
    const auto kept =
        hn::And(hn::RebindMask(ints, shows), number < all(static_cast<int>(node.count)));
    hn::StoreU(hn::Compress(hn::ShiftLeft<8>(number) | truncated(rank), kept), ints,
               keys_.data() + shown_);
    shown_ += hn::CountTrue(ints, kept);
  }

  HWY_INLINE void project_vector(const SplatNode& node, std::size_t first, const Setting& setting) {
    ProjectedGroup& group = groups_[first / ProjectedGroup::size];
    const std::size_t lane = first % ProjectedGroup::size;
    const auto put = [&](float* to, Floats values)
                         HWY_ATTR { hn::Store(values, floats, to + lane); };
    const Ints where = hn::LoadU(ints, node.words.data() + first);
    const Ints color = hn::LoadU(ints, node.words.data() + node.count + first);
    const Ints form = hn::LoadU(ints, node.words.data() + 2 * node.count + first);
    const Floats zero = all(0.0F);
    const Floats one = all(1.0F);

    const Floats step = all(setting.step);
    Points at = turned(setting.rotation, {byte_of<0>(where) * step, byte_of<8>(where) * step,
                                          byte_of<16>(where) * step});
    at = {at.x + all(setting.corner.x()), at.y + all(setting.corner.y()),
          at.z + all(setting.corner.z())};
    Floats across = radius_of(where, setting);
    Floats along = radius_of(color, setting);
    Floats front = at.z;
    if (node.holds_dots) {
      const Floats distance = setting.orthographic ? one : hn::Max(at.z, all(0.01F));
      across = along = hn::Min(across, distance * all(setting.largest_dot));
      // Otherwise the ground would hide half of each dot that lies on it.
      front = at.z - all(4.0F) * across;
    }
    const Floats radius = hn::Max(across, along);
    // A splat that reaches the eye has no ellipse.
    const Floats nearest = setting.orthographic ? zero : radius;
    const Eigen::Vector4f& plane = setting.near_plane;
    auto shows = hn::And(
        at.z > nearest,
        all(plane[0]) * at.x + all(plane[1]) * at.y + all(plane[2]) * at.z + all(plane[3]) > zero);
    const Floats inverse = setting.orthographic ? one : one / hn::Max(at.z, radius);
    const Floats zoom = inverse * all(setting.scale);
    const Floats x = at.x * zoom + all(setting.centre.x());
    const Floats y = at.y * zoom + all(setting.centre.y());

    // The ellipsoid is round² I + extra a aᵀ. It is projected along the line of sight (u, v, 1).
    const Floats u = setting.orthographic ? zero : at.x * inverse;
    const Floats v = setting.orthographic ? zero : at.y * inverse;
    const Points axis = turned(setting.rotation, splat_axes(form));
    const Floats axis_x = axis.x - u * axis.z;
    const Floats axis_y = axis.y - v * axis.z;
    const Floats round = across * across * zoom;
    const Floats extra = (along * along * zoom - round) /
                         hn::Max(axis.x * axis.x + axis.y * axis.y + axis.z * axis.z, all(0.5F));
    const Floats sharp_xx = hn::Max((round * (one + u * u) + extra * axis_x * axis_x) * zoom, zero);
    const Floats sharp_yy = hn::Max((round * (one + v * v) + extra * axis_y * axis_y) * zoom, zero);
    const Floats xy = (round * u * v + extra * axis_x * axis_y) * zoom;
    const Floats blur = all(splat_blur * splat_blur);
    const Floats xx = sharp_xx + blur;
    const Floats yy = sharp_yy + blur;
    const Floats sharp_area = hn::Max(sharp_xx * sharp_yy - xy * xy, zero);
    const Floats per_area = one / (sharp_area + (sharp_xx + yy) * blur);
    const Floats depth_x = extra * axis.z * axis_x - round * u;
    const Floats depth_y = extra * axis.z * axis_y - round * v;
    put(group.x, x);
    put(group.y, y);
    put(group.xx, yy * per_area);
    put(group.xy, xy * per_area * all(-2.0F));
    put(group.yy, xx * per_area);
    put(group.depth, front);
    put(group.depth_per_x, (yy * depth_x - xy * depth_y) * per_area);
    put(group.depth_per_y, (xx * depth_y - xy * depth_x) * per_area);
    put(group.thickness,
        radius * hn::IfThenElse(hn::RebindMask(floats, form < all(0)), all(0.3F), all(2.5F)));
    // Blurring spreads a splat's cover and adds none, so a far wire is faint rather than thick.
    put(group.density, hn::Max(to_floats(hn::ShiftRight<24>(form) & all(127)) *
                                   all(SplatNode::density_step) * hn::Sqrt(sharp_area * per_area),
                               all(1e-3F)));
    put(group.red, byte_of<16>(color));
    put(group.green, byte_of<8>(color));
    put(group.blue, byte_of<0>(color));
    hn::Store(form, ints, group.axis + lane);

    const auto squares = [&](Floats middle, Floats half, int extent) HWY_ATTR {
      const Floats low = hn::Max(hn::Ceil(middle - half), zero);
      const Floats high = hn::Min(hn::Floor(middle + half), all(static_cast<float>(extent - 1)));
      shows = hn::And(shows, low <= high);
      return hn::ShiftRight<2>(truncated(hn::IfThenElseZero(shows, low))) |
             hn::ShiftLeft<8>(hn::ShiftRight<2>(truncated(hn::IfThenElseZero(shows, high))));
    };
    const Ints columns = squares(x, hn::Sqrt(xx), setting.window.width);
    const Ints rows = squares(y, hn::Sqrt(yy), setting.window.height);
    hn::Store(columns | hn::ShiftLeft<16>(rows), ints, group.squares + lane);
    add_keys(node, first, shows, at.z, setting);
  }

  std::vector<std::int32_t> keys_;  // Of each splat that shows: its number, then a byte of depth.
  std::size_t shown_ = 0;
  std::vector<ProjectedGroup> groups_;
  std::vector<std::uint32_t> order_;
};

}  // namespace crashreel::raster::HWY_NAMESPACE
HWY_AFTER_NAMESPACE();

#endif
