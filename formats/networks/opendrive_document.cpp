#include "crashreel/formats/networks/opendrive_document.hpp"

#include <fmt/core.h>

#include <cmath>

#include "crashreel/formats/tables/text.hpp"

namespace crashreel::opendrive {
namespace {

constexpr double most_points = 50e6;
constexpr double largest_size = 1000;

}  // namespace

std::optional<double> Document::optional(Node node, const char* attribute) {
  const double value = number(node, attribute, trimmed(text_of(node, attribute)));
  return std::isnan(value) ? std::nullopt : std::optional(value);
}

double Document::required(Node node, const char* attribute) {
  if (const std::optional<double> value = optional(node, attribute)) return *value;
  refuse(node, fmt::format("<{}> has no {}", node.name(), attribute),
         fmt::format("Add {}=\"...\", which OpenDRIVE requires.", attribute));
}

std::optional<double> Document::size(Node node, const char* attribute) {
  const double value = or_zero(node, attribute);
  if (value > largest_size) {
    refuse(node, fmt::format("{} is {:g} m, and the limit is 1000 m", attribute, value),
           "OpenDRIVE's lengths are in metres.");
  }
  return value >= 0.001 ? std::optional(value) : std::nullopt;
}

void Document::refuse(Node node, const std::string& problem, const std::string& cure) {
  throw Error(source_of(node), problem, cure);
}

void Document::count_points(double points, Node node) {
  points_ += points;
  if (points_ <= most_points) return;
  refuse(node, "the network needs more than the limit of 50 million points",
         "Check this element's numbers, or cut the network down to the roads around the scene.");
}

}  // namespace crashreel::opendrive
