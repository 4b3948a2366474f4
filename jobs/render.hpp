#pragma once

// What the commands `render`, `figure` and `inspect` do, for a loaded deck. Each takes its times,
// size and cameras from the deck, and throws `Error` for a fault that the user can mend.
//
//     const Deck deck = load_deck({"site.toml"});
//     const Studio studio(deck.scene.site);
//     render(deck, studio, "run.mp4");
//     write_figure(deck, studio, FigureKind::plan, "plan.pdf");

#include <filesystem>
#include <string>

#include "crashreel/formats/decks/deck.hpp"
#include "crashreel/renderer/studio.hpp"

#pragma GCC visibility push(default)
namespace crashreel {

/// Writes a movie (.mp4), a still (.png), a drawing (.svg, .pdf), an animated model (.glb) or
/// numbered frames (%04d.png), by the output's name. `studio` is of the deck's site. Returns notes
/// and warnings.
Notes render(const Deck& deck, const Studio& studio, const std::filesystem::path& output,
             const Progress& progress = {});

/// The text that `inspect --json` prints: the vehicles and the camera at the deck's time, the
/// terrain and the events, in metres, seconds, degrees and ISO axes. The camera's notes are added
/// to `notes`.
std::string inspect_json(const Deck& deck, Notes& notes);

/// Writes a figure as .pdf, .svg or .png, or a plan as .dxf, by the output's name. `studio` is of
/// the deck's site. Returns what the user should know about the figure.
Notes write_figure(const Deck& deck, const Studio& studio, FigureKind kind,
                   const std::filesystem::path& output);

}  // namespace crashreel
#pragma GCC visibility pop
