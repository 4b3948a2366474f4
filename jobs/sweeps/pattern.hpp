#pragma once

#include <filesystem>
#include <optional>
#include <string>
#include <vector>

#include "crashreel/renderer/figures/figure_kinds.hpp"

namespace crashreel {

/// The name of an output with placeholders in braces, such as "out/{tape}-{camera}.mp4". A figure's
/// kind comes first, as in "plan:out/{tape}.pdf".
class Pattern {
 public:
  /// A placeholder may hold one of `names`, or the last part of a dotted one. Throws `Error`.
  Pattern(const std::string& text, const std::vector<std::string>& names);

  /// `values` are in the order of the names. None can change the folder that a name is in.
  [[nodiscard]] std::filesystem::path filled(const std::vector<std::string>& values) const;

  /// The deepest folder that holds every output.
  [[nodiscard]] std::filesystem::path folder() const;
  [[nodiscard]] std::optional<FigureKind> figure() const { return figure_; }
  /// Whether the output is a movie, a glTF animation or numbered frames.
  [[nodiscard]] bool moves() const;

 private:
  std::optional<FigureKind> figure_;
  std::filesystem::path written_;
  std::vector<std::string> literals_;  ///< Before, between and after the placeholders.
  std::vector<std::size_t> places_;
};

}  // namespace crashreel
