#include "crashreel/jobs/sweeps/job_cache.hpp"

#include <algorithm>
#include <boost/algorithm/string/erase.hpp>
#include <fstream>
#include <nlohmann/json.hpp>
#include <set>

#include "crashreel/formats/decks/memory_inputs.hpp"
#include "crashreel/formats/decks/settings.hpp"
#include "crashreel/formats/files/output_file.hpp"
#include "crashreel/formats/files/relative_path.hpp"
#include "crashreel/jobs/frame_names.hpp"
#include "crashreel/jobs/provenance.hpp"
#include "crashreel/renderer/figures/figure_kinds.hpp"

namespace crashreel {
namespace {

/// Format 1 is still read. It lacks the results that are text, and its outputs have no content
/// digest. A record in an unknown format is ignored, so its output is made again.
constexpr int record_format = 2;

std::string digest_if_readable(const std::filesystem::path& file) {
  try {
    return sha256_of_file(file);
  } catch (const Error&) {
    return "unreadable";
  }
}

/// Strips the folders of these files from a message, since records must hold no absolute path.
std::string without_folders(std::string message, const std::vector<std::filesystem::path>& files) {
  // The longest first, since one folder may hold another.
  std::set<std::string, std::greater<>> folders;
  for (const auto& file : files) {
    if (file.is_absolute() && file.parent_path() != "/") folders.insert(file.parent_path() / "");
  }
  for (const std::string& folder : folders) boost::erase_all(message, folder);
  return message;
}

}  // namespace

std::filesystem::path record_file(const SweepPlan& plan, const std::filesystem::path& output) {
  const std::string digest = sha256_of(seen_from(plan.folder(), output).string());
  return plan.folder() / records_folder / (digest.substr(0, 32) + ".json");
}

CacheEntry::CacheEntry(const SweepPlan& plan, const Job& job, const JobOutput& output)
    : output_(output.path),
      has_file_(!output.numbers_only),
      file_(record_file(plan, output.path)),
      named_inputs_(files_among(plan.study().decks)) {
  if (!named_inputs_.empty()) base_ = named_inputs_.front().parent_path();
  std::vector<std::string> parts;
  for (const auto& deck : named_inputs_) parts.push_back(seen_from(base_, deck));
  if (job.run->tape) {
    named_inputs_.push_back(*job.run->tape);
    parts.push_back(job.run->tape->filename());
  }
  for (const auto& input : named_inputs_) parts.push_back(digest_if_readable(input));
  std::ranges::copy(plan.study().deck_digests, std::back_inserter(parts));
  if (job.run->table) parts.push_back(job.run->table->name + job.run->table_digest);
  if (output.figure)
    parts.emplace_back(figure_kind_names[static_cast<std::size_t>(*output.figure)]);
  for (const Setting& setting : output.settings) {
    parts.push_back(full_key(setting) + "=" + setting.value);
  }
  if (output.numbers_only) std::ranges::copy(plan.request().measures, std::back_inserter(parts));
  for (const std::string& part : parts) key_parts_ += '\0' + part;
}

// Stored records hold this digest, so what goes into it must not change.
std::string CacheEntry::cache_key(const std::string& version) const {
  return sha256_of(R"({"crashreel":")" + version + R"(","settings":{},"inputs":[]})" + key_parts_);
}

std::optional<std::uintmax_t> CacheEntry::output_bytes(std::size_t frames) const {
  std::uintmax_t bytes = 0;
  for (std::size_t frame = 0; has_file_ && frame < std::max<std::size_t>(frames, 1); ++frame) {
    std::error_code absent;
    bytes += std::filesystem::file_size(frames > 0 ? frame_name(output_, frame) : output_, absent);
    if (absent) return std::nullopt;
  }
  return bytes;
}

std::optional<OutputRecord> CacheEntry::read() const {
  std::ifstream stream(file_);
  if (!stream) return std::nullopt;
  try {
    const auto stored = nlohmann::json::parse(stream);
    const std::string version = stored.value("version", "0.1.0");
    const int format = stored.at("format");
    if (format < 1 || format > record_format || stored.at("recipe") != cache_key(version))
      return std::nullopt;
    const bool is_current = format == record_format && version == crashreel_version();
    for (const auto& [name, digest] : stored.at("inputs").items()) {
      if (digest != digest_if_readable(base_ / name)) return std::nullopt;
    }
    OutputRecord record{stored.at("failed"),   stored.at("message"), stored.at("title"),
                        stored.at("measures"), stored.at("frames"),  is_current ? "" : version};
    if (record.failed || output_bytes(record.frames) == stored.at("bytes").get<std::uintmax_t>()) {
      return record;
    }
  } catch (const nlohmann::json::exception&) {
    // A damaged record is treated as missing.
  }
  return std::nullopt;
}

bool CacheEntry::is_done() const {
  const std::optional<OutputRecord> record = read();
  return record && !record->failed && record->other_version.empty();
}

void CacheEntry::write(const OutputRecord& record,
                       const std::vector<std::filesystem::path>& inputs) const {
  std::vector<std::filesystem::path> named = named_inputs_;
  named.push_back(output_);
  nlohmann::json stored{{"format", record_format},
                        {"output", output_.filename().string()},
                        {"version", crashreel_version()},
                        {"recipe", cache_key(crashreel_version())},
                        {"inputs", nlohmann::json::object()},
                        {"failed", record.failed},
                        {"message", without_folders(record.message, named)},
                        {"title", record.title},
                        {"measures", record.measures},
                        {"frames", record.frames},
                        {"bytes", output_bytes(record.frames).value_or(0)}};
  for (const auto& input : inputs) {
    if (std::ranges::find(named_inputs_, input) != named_inputs_.end()) continue;
    stored["inputs"][seen_from(base_, input).string()] = digest_if_readable(input);
  }
  write_file(file_, stored.dump(1, ' ', false, nlohmann::json::error_handler_t::replace) + "\n");
}

void CacheEntry::erase() const {
  std::error_code absent;
  std::filesystem::remove(file_, absent);
}

}  // namespace crashreel
