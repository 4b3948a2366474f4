#pragma once

#include <string>

#include "crashreel/formats/decks/deck.hpp"
#include "crashreel/jobs/sweeps/results.hpp"

namespace crashreel {

std::string results_csv(const Results& results);

/// The same columns, with numbers as numbers.
std::vector<TapeColumn> result_columns(const Results& results);

}  // namespace crashreel
