// Only `v` and `f` matter to a terrain. Mesh libraries hold floats, which are too coarse for map
// coordinates.

#include "crashreel/formats/terrain/obj_statements.hpp"
#include "crashreel/formats/terrain/survey.hpp"
#include "crashreel/formats/terrain/words.hpp"

namespace crashreel {

void read_obj(std::string_view text, Survey& survey) {
  survey.kind = "OBJ";
  std::vector<std::uint32_t> corners;
  const auto read_statement = [&](std::string_view key, std::string_view rest, std::size_t line) {
    rest = rest.substr(0, rest.find('#'));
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
  };
  for_each_obj_statement(text, survey.units, read_statement);
}

}  // namespace crashreel
