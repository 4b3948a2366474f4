#pragma once

// Puts a frame together: for each pane its backdrop and the scene, and then the overlay. Movies,
// stills, vector pictures and the views in figures are all made here.

#include <memory>
#include <string>
#include <vector>

#include "crashreel/renderer/cameras/camera.hpp"
#include "crashreel/renderer/studio.hpp"

namespace crashreel {

/// One camera's part of the frame, at one instant.
struct Pane {
  std::string camera{};
  View view{};
  int left = 0;
  int top = 0;
  bool film_only = false;  ///< It shows its backdrop, and nothing of the scene.
  bool no_film = false;    ///< The time is outside its film's span, so the backdrop is plain grey.
  std::shared_ptr<const Image> backdrop{};  ///< Of the view's size, or null.
  double distortion = 0;                    ///< Of the backdrop's lens, as in `Camera`.

  [[nodiscard]] Box2 area() const {
    return {Vec2(left, top), Vec2(left + view.size.width, top + view.size.height)};
  }
};

/// `photograph` is the camera's backdrop at this time, or null if it has none then.
Pane pane_of(const Camera& camera, double time, std::shared_ptr<const Image> photograph);

/// Everything that one frame shows.
struct Composition {
  Size size{};
  std::vector<Pane> panes{};  ///< At least one. What they leave uncovered is dark grey.
  /// At least one. The vehicles of any after the first are laid over it in turn, as in a strobe,
  /// which needs panes with no backdrop.
  std::vector<Moment> moments{};
  Treatment treatment{};
  Drawing overlay{};         ///< In the frame's pixels.
  bool embed_views = false;  ///< `draw_frame` paints each pane, and embeds its pixels.
};

/// The canvas has the frame's size.
void paint_frame(const Studio& studio, const Composition& frame, const Canvas& canvas);

/// The same pixels, from the top down. A frame that is one shaded view is never held whole in
/// memory, which is quicker. Any other is painted in `buffer`, which is resized if need be.
void paint_frame_rows(const Studio& studio, const Composition& frame, Image& buffer,
                      const TakeRows& take);

Drawing draw_frame(const Studio& studio, const Composition& frame);

}  // namespace crashreel
