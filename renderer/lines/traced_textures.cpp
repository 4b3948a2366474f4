#include "crashreel/renderer/lines/traced_textures.hpp"

#include <algorithm>
#include <cmath>
#include <optional>
#include <span>
#include <utility>

#include "crashreel/renderer/lines/links.hpp"
#include "crashreel/scenes/geometry/texture.hpp"

namespace crashreel::lines {
namespace {

using Palette = std::vector<Eigen::Vector3f>;

Eigen::Vector3f texel_channels(Pixel pixel) {
  const Color color = color_of_texel(pixel);
  return {color.red, color.green, color.blue};
}

std::size_t nearest_in(const Palette& palette, const Eigen::Vector3f& color) {
  const auto nearest = std::ranges::min_element(
      palette, {}, [&](const Eigen::Vector3f& entry) { return (entry - color).squaredNorm(); });
  return static_cast<std::size_t>(nearest - palette.begin());
}

// The commonest colours that are unlike each other, each moved to the mean of the texels that are
// nearest to it.
Palette palette_of(const Texture& texture) {
  constexpr std::size_t most_colors = 16;
  constexpr float least_apart = 0.12F;
  // Rarer colours are mostly the blends at the edges between others.
  constexpr float least_share = 0.002F;
  const auto [start, width, height] = finest_level_within(texture, 256 * 256);
  // Each bin has the sums of red, green and blue, and then their count.
  std::vector<Eigen::Vector4f> bins(4096, Eigen::Vector4f::Zero());
  for (int i = start; i < start + width * height; ++i) {
    const Pixel pixel = texture.pixels[static_cast<std::size_t>(i)];
    if (pixel >> 24U < 128) continue;
    bins[(pixel >> 12U & 0xf00U) | (pixel >> 8U & 0xf0U) | (pixel >> 4U & 0xfU)] +=
        texel_channels(pixel).homogeneous();
  }
  std::erase_if(bins, [](const Eigen::Vector4f& bin) { return bin.w() == 0; });
  if (bins.empty()) return {{texture.mean.red, texture.mean.green, texture.mean.blue}};
  std::ranges::stable_sort(bins, std::greater{},
                           [](const Eigen::Vector4f& bin) { return bin.w(); });

  Palette palette{bins.front().hnormalized()};
  const float least = std::min(least_share * static_cast<float>(width * height), bins[0].w() / 50);
  for (const Eigen::Vector4f& bin : bins) {
    if (palette.size() == most_colors || bin.w() < least) break;
    const Eigen::Vector3f color = bin.hnormalized();
    if ((palette[nearest_in(palette, color)] - color).norm() > least_apart)
      palette.push_back(color);
  }
  std::vector<Eigen::Vector4f> sums(palette.size(), Eigen::Vector4f::Zero());
  for (const Eigen::Vector4f& bin : bins) sums[nearest_in(palette, bin.hnormalized())] += bin;
  for (std::size_t i = 0; i < palette.size(); ++i) palette[i] = sums[i].hnormalized();
  return palette;
}

// Which colour of a palette each screen point of one face has.
class FacePalette {
 public:
  FacePalette(const FaceFragment& fragment, const Texture& texture, const Palette& palette,
              const Projector& projector, double cell)
      : fragment_(fragment), texture_(texture), palette_(palette), projector_(projector) {
    // The level's texels are no larger than a cell.
    const Piece& piece = fragment.piece;
    Piece in_texels;
    for (const Vec3& corner : piece)
      in_texels.push_back(
          at_height(coordinates(corner).cwiseProduct(size_of(0)).cast<double>(), 0));
    double texels = cell * cell * std::abs(picture_area(in_texels)) / picture_area(piece);
    for (; texels > 4 && level_ + 1 < texture.levels.size(); texels /= 4) ++level_;
  }

  // The filter is bilinear, so that outlines are smooth where texels are large.
  [[nodiscard]] std::size_t at(const Vec3& screen_point) const {
    const Eigen::Array2f size = size_of(level_);
    const Eigen::Array2f place = coordinates(screen_point).array() * size - 0.5F;
    const Eigen::Array2f first = place.floor();
    const Eigen::Array2f past = place - first;
    const auto texel = [&](float x, float y) {
      return texel_channels(texel_at(texture_, (first + Eigen::Array2f(x, y)) / size, level_));
    };
    const auto row = [&](float y) -> Eigen::Vector3f {
      return texel(0.5F, y) * (1 - past.x()) + texel(1.5F, y) * past.x();
    };
    return nearest_in(palette_, row(0.5F) * (1 - past.y()) + row(1.5F) * past.y());
  }

  // Where the colour changes between two points. It is the same whichever comes first.
  [[nodiscard]] Vec3 change_between(Vec3 from, Vec3 to) const {
    if (grid_point(in_plan(to)) < grid_point(in_plan(from))) std::swap(from, to);
    const std::size_t color = at(from);
    for (int halvings = 0; halvings < 4; ++halvings) {
      const Vec3 middle = (from + to) / 2;
      (at(middle) == color ? from : to) = middle;
    }
    return (from + to) / 2;
  }

 private:
  [[nodiscard]] Eigen::Vector2f size_of(std::size_t level) const {
    return Eigen::Vector2i(texture_.levels[level].width, texture_.levels[level].height)
        .cast<float>();
  }

  [[nodiscard]] Eigen::Vector2f coordinates(const Vec3& screen_point) const {
    const Eigen::Vector3f shares =
        fragment_.shares(projector_.from_screen(screen_point)).cast<float>();
    const auto& [a, b, c] = fragment_.body->mesh->texture_coordinates[fragment_.face];
    return a * shares[0] + b * shares[1] + c * shares[2];
  }

  const FaceFragment& fragment_;
  const Texture& texture_;
  const Palette& palette_;
  const Projector& projector_;
  std::size_t level_ = 0;
};

// Cuts a piece at each multiple of `cell` along an axis, and visits the parts in order with the
// place where each begins.
template <class Visit>
void slice(Piece rest, int axis, double cell, const Visit& visit) {
  double line = std::floor(extent_of(rest).low[static_cast<std::size_t>(axis)] / cell) * cell;
  for (; !rest.empty(); line += cell) {
    HalfSpace beyond(0, 0, 0, -(line + cell));
    beyond[axis] = 1;
    if (const Piece part = cut_off(rest, beyond); !part.empty()) visit(part, line);
  }
}

// As in marching squares, each run of corners of one colour gets the part of the cell that is
// nearest to them.
template <class Emit>
void split_cell(const Piece& cell, std::span<const std::size_t> colors, const FacePalette& face,
                const Emit& emit) {
  const std::size_t count = cell.size();
  boost::container::small_vector<std::size_t, 8> starts;
  Piece changes;
  for (std::size_t i = 0; i < count; ++i) {
    const std::size_t before = (i + count - 1) % count;
    if (colors[i] == colors[before]) continue;
    starts.push_back(i);
    changes.push_back(face.change_between(cell[before], cell[i]));
  }
  for (std::size_t run = 0; run < starts.size(); ++run) {
    const std::size_t next = (run + 1) % starts.size();
    Piece part{changes[run]};
    for (std::size_t i = starts[run]; i != starts[next]; i = (i + 1) % count)
      part.push_back(cell[i]);
    part.push_back(changes[next]);
    if (starts.size() > 2) part.push_back(middle_of(changes));
    emit(part, colors[starts[run]]);
  }
}

// Cells of one colour that follow each other are given as one piece.
template <class Emit>
void trace_row(const Piece& row, double side, const FacePalette& face, const Emit& emit) {
  std::optional<std::size_t> run_color;
  Piece rest = row;
  slice(row, 0, side, [&](const Piece& cell, double left) {
    boost::container::small_vector<std::size_t, 8> colors;
    for (const Vec3& corner : cell) colors.push_back(face.at(corner));
    const bool plain = std::ranges::count(colors, colors[0]) == std::ssize(colors);
    if (plain && run_color == colors[0]) return;
    const Piece run = cut_off(rest, HalfSpace(1, 0, 0, -left));
    if (run_color) emit(run, *run_color);
    run_color = plain ? std::optional(colors[0]) : std::nullopt;
    if (!plain) split_cell(cell, {colors.data(), colors.size()}, face, emit);
  });
  if (run_color) emit(rest, *run_color);
}

}  // namespace

TextureTracer::TextureTracer(const Projector& projector, double area) : projector_(projector) {
  constexpr double most_cells = 30'000;
  // Whole quarters of a pixel, so that the cells' corners are grid points.
  cell_ = std::max(std::ceil(4 * std::sqrt(std::max(area, 0.0) / most_cells)) / 4, 1.0);
}

void TextureTracer::trace(const FaceFragment& fragment, const Texture& texture,
                          const std::function<void(const Piece&, Color)>& emit) {
  Palette& palette = palettes_[&texture];
  if (palette.empty()) palette = palette_of(texture);
  const FacePalette face(fragment, texture, palette, projector_, cell_);
  const auto emit_entry = [&](const Piece& piece, std::size_t entry) {
    if (!piece.empty()) emit(piece, {palette[entry].x(), palette[entry].y(), palette[entry].z()});
  };
  slice(fragment.piece, 1, cell_,
        [&](const Piece& row, double /*top*/) { trace_row(row, cell_, face, emit_entry); });
}

}  // namespace crashreel::lines
