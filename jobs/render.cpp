#include "crashreel/jobs/render.hpp"

#include <fmt/core.h>
#include <tbb/concurrent_queue.h>
#include <tbb/task_arena.h>

#include <algorithm>
#include <functional>
#include <future>
#include <iterator>

#include "crashreel/formats/files/input_file.hpp"
#include "crashreel/formats/movies/movie_writer.hpp"
#include "crashreel/formats/pictures/content_digest.hpp"
#include "crashreel/formats/pictures/pictures.hpp"
#include "crashreel/jobs/frame_names.hpp"
#include "crashreel/jobs/gltf_output.hpp"
#include "crashreel/jobs/provenance.hpp"
#include "crashreel/jobs/screen.hpp"
#include "crashreel/jobs/stale_frames.hpp"
#include "crashreel/jobs/timeline.hpp"
#include "crashreel/renderer/embedding.hpp"
#include "crashreel/scenes/in_order.hpp"

namespace crashreel {
namespace {

// Makes frames on all cores and passes them to `take` in order. The window is wider than the number
// of cores, so that they stay busy while the encoder waits.
template <class Make, class Take>
void make_frames(std::size_t count, const Progress& progress, const Make& make, const Take& take) {
  const auto window =
      static_cast<std::size_t>(std::min(tbb::this_task_arena::max_concurrency(), 12)) + 6;
  std::size_t done = 0;
  const auto take_and_report = [&](auto frame) {
    take(std::move(frame));
    if (progress) progress(++done, count);
  };
  make_in_order(count, make, take_and_report, window);
}

Notes write_movie(const Deck& deck, const Studio& studio, const std::filesystem::path& output,
                  const Progress& progress) {
  if (deck.output.size) check_movie_size(*deck.output.size);
  refuse_to_replace(output, deck.files);
  const std::vector<Instant> instants = movie_instants(deck.scene, deck.output);
  const Screen screen(deck, studio, true);
  check_movie_size(screen.size());  // It may be that of a backdrop.
  OutputFile file(output);
  // Loading libav* takes as long as preparing the site and painting the first frames.
  const auto writer = std::async(std::launch::async, [&] {
                        return open_movie(file, {screen.size(), deck.output.fps,
                                                 deck.output.quality, provenance(deck)});
                      }).share();

  tbb::concurrent_queue<YcbcrImage> spare_frames;
  const auto make = [&](std::size_t index) {
    YcbcrImage frame;
    if (!spare_frames.try_pop(frame)) frame = YcbcrImage(screen.size());
    screen.paint_rows(instants[index],
                      [&](int top, const Canvas& rows) { to_ycbcr(rows, top, frame); });
    return frame;
  };
  make_frames(instants.size(), progress, make, [&](YcbcrImage frame) {
    writer.get()->add(frame);
    spare_frames.push(std::move(frame));
  });
  writer.get()->finish();
  add_content_digest(file);
  file.commit();
  Notes notes = screen.notes();
  if (auto warning = playback_warning(screen.size(), deck.output.fps)) notes.push_back(*warning);
  return notes;
}

std::string picture_bytes(const Screen& screen, const Instant& instant,
                          const std::string& extension,
                          const std::function<std::string()>& record) {
  if (extension == ".png") {
    Image image(screen.size());
    screen.paint(instant, image.canvas());
    return encode_png(image, record());
  }
  const Drawing drawing = screen.draw(instant);
  return extension == ".svg" ? encode_svg(drawing, record()) : encode_pdf(drawing, record());
}

// Numbered frames are renamed into place only when all are written, so an earlier set is never half
// replaced.
Notes write_pictures(const Deck& deck, const Studio& studio, const std::filesystem::path& output,
                     const Progress& progress) {
  const bool numbered = is_numbered(output);
  const std::vector<Instant> instants = numbered
                                            ? movie_instants(deck.scene, deck.output)
                                            : std::vector{still_instant(deck.scene, deck.output)};
  const auto name_of = [&](std::size_t frame) {
    return numbered ? frame_name(output, frame) : output;
  };
  for (std::size_t frame = 0; frame < instants.size(); ++frame)
    refuse_to_replace(name_of(frame), deck.files);
  const auto record = std::async(std::launch::async, [&] { return provenance(deck); }).share();
  const Screen screen(deck, studio);

  std::vector<std::unique_ptr<OutputFile>> files;
  const auto make = [&](std::size_t frame) {
    auto file = std::make_unique<OutputFile>(name_of(frame));
    file->write(picture_bytes(screen, instants[frame], extension_of(output), [&] {
      return numbered ? provenance_of_frame(record.get(), frame) : record.get();
    }));
    // Only the first frame stays locked, since the number of open files is limited.
    if (frame > 0) file->unlock();
    return file;
  };
  make_frames(instants.size(), numbered ? progress : Progress(), make,
              [&](std::unique_ptr<OutputFile> file) { files.push_back(std::move(file)); });
  for (auto file = files.rbegin(); file != files.rend(); ++file) (*file)->commit();
  Notes notes = screen.notes();
  const auto cause = beyond_vectors(*deck.scene.site, deck.output.style.value_or(Style::shaded));
  if (cause && extension_of(output) != ".png") notes.push_back(embedding_note(*cause));
  if (numbered) {
    std::ranges::copy(remove_stale_frames(output, instants.size(), deck.files),
                      std::back_inserter(notes));
  }
  return notes;
}

}  // namespace

Notes render(const Deck& deck, const Studio& studio, const std::filesystem::path& output,
             const Progress& progress) {
  const std::string extension = extension_of(output);
  if (extension == ".mp4") return write_movie(deck, studio, output, progress);
  if (extension == ".glb") return write_gltf(deck, output, progress);
  if (extension == ".png" || extension == ".svg" || extension == ".pdf") {
    return write_pictures(deck, studio, output, progress);
  }
  refuse_to_replace(output, deck.files);
  throw Error(fmt::format("cannot tell what to write from the name {}", output.string()),
              "End it in .mp4, .png, .svg, .pdf or .glb. A name such as out/%04d.png gives "
              "numbered frames.");
}

}  // namespace crashreel
