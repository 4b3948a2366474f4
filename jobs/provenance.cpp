#include "crashreel/jobs/provenance.hpp"

#include <fmt/format.h>

#include <algorithm>
#include <boost/algorithm/string/replace.hpp>
#include <nlohmann/json.hpp>

#include "crashreel/formats/decks/settings.hpp"
#include "crashreel/formats/files/input_file.hpp"
#include "crashreel/formats/pictures/content_digest.hpp"
#include "crashreel/formats/pictures/provenance_reader.hpp"

namespace crashreel {

std::string crashreel_version() { return CRASHREEL_VERSION; }

std::string provenance(const Deck& deck) {
  nlohmann::ordered_json record{{"crashreel", crashreel_version()},
                                {"format", provenance_format},
                                {"content_sha256", digest_placeholder},
                                {"settings", nlohmann::ordered_json::object()},
                                {"inputs", nlohmann::ordered_json::array()}};
  for (const Setting& setting : in_fixed_order(deck.settings)) {
    std::string value = setting.value;
    for (const auto& file : deck.files) {
      if (file.is_absolute()) boost::replace_all(value, file.string(), file.filename().string());
    }
    record["settings"][full_key(setting)] = value;
  }
  for (const auto& file : deck.files) {
    record["inputs"].push_back(
        {{"name", file.filename().string()}, {"sha256", sha256_of_file(file)}});
  }
  for (const auto& [name, sha256] : deck.memory_inputs) {
    record["inputs"].push_back({{"name", name}, {"sha256", sha256}, {"in_memory", true}});
  }
  return record.dump(-1, ' ', true, nlohmann::json::error_handler_t::replace);
}

std::string provenance_of_frame(std::string record, std::size_t frame) {
  record.insert(record.size() - 1, fmt::format(R"(,"frame":{})", frame));
  return record;
}

nlohmann::ordered_json checked_provenance(const std::filesystem::path& output) {
  const std::string text = read_provenance(output);
  nlohmann::ordered_json record = nlohmann::ordered_json::parse(text, nullptr, false);
  const auto is_input = [](const auto& input) {
    return input.contains("name") && input.contains("sha256");
  };
  if (!record.contains("crashreel") || !record["crashreel"].is_string() ||
      !record.contains("settings") || !record.contains("inputs") ||
      !std::all_of(record["inputs"].begin(), record["inputs"].end(), is_input)) {
    throw Error({output.string()}, "its record of how it was made is damaged",
                "Inspect the file as crashreel wrote it.");
  }
  if (!record.contains("format") && !record.contains("content_sha256")) {
    record["format"] = 1;
    record["verified"] = nullptr;
    return record;
  }
  record.emplace("format", nullptr);
  const nlohmann::ordered_json digest = record["content_sha256"];
  record["verified"] = digest.is_string() &&
                       content_matches(InputFile(output).bytes(), text, digest.get<std::string>());
  return record;
}

}  // namespace crashreel
