#include "crashreel/jobs/render.hpp"

#include <sys/prctl.h>

#include "crashreel/cli/command.hpp"
#include "crashreel/cli/progress_bar.hpp"
#include "crashreel/formats/files/input_file.hpp"

namespace crashreel {
namespace {

int run_render(const Arguments& arguments) {
  const std::vector<std::filesystem::path> inputs = arguments.inputs();
  const std::filesystem::path output = arguments.output();
  if (!arguments.has("bare")) start_loading_fonts();
  const Deck deck = load_deck(inputs, arguments.settings, {}, {}, false, reading_bar().reporter());
  print_notes(deck.notes);

  // x264 asks for huge pages and gains nothing from them, but a virtual machine that has given its
  // free ones back to its host takes tenths of a second to get them again.
  if (extension_of(output) == ".mp4") prctl(PR_SET_THP_DISABLE, 1, 0, 0, 0);
  ProgressBar bar("frames");
  const Notes notes = render(deck, Studio(deck.scene.site), output, bar.reporter());
  bar.wipe();
  print_notes(notes);
  return 0;
}

}  // namespace

Command render_command() {
  return {
      .name = "render",
      .usage = "INPUT... -o OUT [OPTION]...",
      .summary = "Make a movie, a still, a drawing or numbered frames.",
      .examples = {"crashreel render run.tape -o run.mp4",
                   "crashreel render site.toml run.csv --units ft,deg --time rollover -o roll.png",
                   "crashreel render site.toml --style hidden-line --time 2.5 -o view.pdf"},
      .description =
          "An INPUT is a deck (.toml) or a tape. Several tapes are several vehicles, and a deck "
          "with no vehicle gives a still of its site.\n"
          "The name of OUT says what is made: a movie (.mp4), a still (.png), a drawing (.svg or "
          ".pdf), a 3D animation (.glb), or numbered frames (frames/%04d.png).",
      .options = joined({{output_option("The file to write. Missing folders are made.")},
                         frame_options(),
                         picture_options(),
                         camera_options(),
                         input_options()}),
      .run = run_render};
}

}  // namespace crashreel
