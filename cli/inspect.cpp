#include <cstdio>
#include <nlohmann/json.hpp>

#include "crashreel/cli/command.hpp"
#include "crashreel/cli/inspection_text.hpp"
#include "crashreel/cli/progress_bar.hpp"
#include "crashreel/formats/pictures/provenance_reader.hpp"
#include "crashreel/jobs/inspection.hpp"
#include "crashreel/jobs/provenance.hpp"

namespace crashreel {
namespace {

std::string verification_text(const nlohmann::ordered_json& verified) {
  if (verified.is_null()) {
    return "verified: unknown. That version recorded no digest of the content, so a change to this "
           "file cannot be detected.\n";
  }
  if (verified == true) {
    return "verified: yes. The content and these settings match the digest in the file. This check "
           "finds changes; it is no signature, and does not prove who made the file.\n";
  }
  return "verified: no. The file has changed since crashreel wrote it, so the record above may not "
         "describe it.\n";
}

int run_inspect(const Arguments& arguments) {
  const auto print = [&](const nlohmann::ordered_json& facts, const std::string& text) {
    const std::string answer = arguments.has("json") ? json_text(facts) : text;
    std::fwrite(answer.data(), 1, answer.size(), stdout);
  };
  const std::vector<std::filesystem::path> inputs = arguments.inputs();
  if (holds_provenance(inputs.front())) {
    int status = 0;
    for (const auto& output : inputs) {
      const nlohmann::ordered_json record = checked_provenance(output);
      print(record, provenance_text(output, record) + verification_text(record["verified"]));
      if (record["verified"] == false) {
        print_notes({output.string() + ": this file has changed since crashreel wrote it"});
        status = 1;
      }
    }
    return status;
  }
  const Deck deck = load_deck(inputs, arguments.settings, {}, {}, false, reading_bar().reporter());
  print_notes(deck.notes);
  Notes camera_notes;
  const nlohmann::ordered_json facts = inspection(deck, camera_notes);
  print(facts, inspection_text(facts));
  print_notes(camera_notes);
  return 0;
}

}  // namespace

Command inspect_command() {
  return {
      .name = "inspect",
      .usage = "INPUT... [OPTION]...",
      .summary = "Print poses, the camera and events, or how an output was made.",
      .examples = {"crashreel inspect site.toml --time collision",
                   "crashreel inspect run.tape --time 2.5 --json", "crashreel inspect run.mp4"},
      .description =
          "For decks and tapes, prints each vehicle's pose and its wheels' clearances at one "
          "instant, the camera, the terrain and every event, in metres, seconds, degrees and ISO "
          "axes.\n"
          "For a file that crashreel wrote, prints the version, the settings and the SHA-256 of "
          "each input that made it. It also checks the digest of the file's content, and exits "
          "with 1 if the file has changed. That check is no signature.",
      .options =
          joined({{{"time", "T", "Seconds, or an event. The default is the start.", "output.time"},
                   {"json", "", "Print JSON."}},
                  inspect_options(),
                  camera_options(),
                  input_options()}),
      .run = run_inspect};
}

}  // namespace crashreel
