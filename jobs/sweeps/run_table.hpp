#pragma once

#include <filesystem>
#include <map>
#include <string>
#include <string_view>

#include "crashreel/jobs/sweeps/runs.hpp"

namespace crashreel {

/// Whether the line has a cell that heads a column of tapes.
bool is_header_of_runs(std::string_view line);

/// A name as a list or a table holds it, relative to that file. Empty for a blank or a comment.
std::filesystem::path listed_path(std::string_view name, const std::filesystem::path& list);

using TapesByName = std::map<std::string, std::filesystem::path>;

/// Adds a run for each row, which names its tape by its path or by one of the names of `given`.
void add_run_table(const std::filesystem::path& file, const TapesByName& given, RunList& study);

/// Adds a table of columns as a run, with its parameters.
void add_run_in_memory(const Input& input, RunList& study);

}  // namespace crashreel
