// Only `v` and `f` matter to a terrain. Mesh libraries hold floats, which are too coarse for map
// coordinates.

#include "crashreel/formats/tables/cells.hpp"
#include "crashreel/formats/tables/text.hpp"
#include "crashreel/formats/terrain/survey.hpp"
#include "crashreel/formats/terrain/words.hpp"

namespace crashreel {

void read_obj(std::string_view text, Survey& survey) {
  survey.kind = "OBJ";
  text = without_byte_order_mark(text);
  std::vector<std::uint32_t> corners;
  for (std::size_t line = 1; !text.empty(); ++line) {
    std::string_view rest = take_line(text);
    if (rest.starts_with('#')) read_unit_comment(rest, survey.units);
    rest = rest.substr(0, rest.find('#'));
    const std::string_view key = take_word(rest, line);
    if (key == "v") {
      Vec3 point;
      for (double& coordinate : point)
        coordinate = finite_number(take_word(rest, line), survey.file, line);
      survey.add_point(point, line);
    } else if (key == "f") {
      corners.clear();
      for (std::string_view word; !(word = take_word(rest, line)).empty();) {
        corners.push_back(take_obj_index(word, survey.points.size(), "points", survey.file, line));
      }
      survey.add_face(corners, line);
    }
  }
}

}  // namespace crashreel
