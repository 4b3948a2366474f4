#include "crashreel/formats/tapes/record_file.hpp"

#include <fmt/core.h>

#include "crashreel/formats/files/gzip.hpp"
#include "crashreel/formats/files/input_file.hpp"
#include "crashreel/formats/tables/text.hpp"
#include "crashreel/formats/tapes/amendments.hpp"
#include "crashreel/formats/tapes/nodout.hpp"
#include "crashreel/formats/tapes/readers.hpp"
#include "crashreel/formats/tapes/recorder_table.hpp"
#include "crashreel/formats/tapes/unread_formats.hpp"

namespace crashreel {
namespace {

Unpacked unpacked_file(const std::filesystem::path& path, const Source& named_at) {
  const auto file = std::make_shared<InputFile>(path, named_at);
  Unpacked content = gunzip(file->bytes(), path.string());
  if (!content.owner) content.owner = file;
  return content;
}

/// CarSim's .vs for its .vsb, and the reverse.
std::filesystem::path carsim_partner(const std::filesystem::path& path, bool is_header,
                                     const Source& named_at) {
  const std::filesystem::path stem = path.parent_path() / tape_stem(path);
  for (const std::string_view ending :
       words_of(is_header ? ".vsb .VSB .vsb.gz" : ".vs .VS .vs.gz")) {
    std::filesystem::path partner = stem;
    partner += ending;
    if (std::error_code unknown; std::filesystem::exists(partner, unknown)) return partner;
  }
  throw Error(named_at.line > 0 ? named_at : Source{path.string()},
              fmt::format("CarSim's output is two files, and {}{} is missing", stem.string(),
                          is_header ? ".vsb" : ".vs"),
              "Keep the .vs and the .vsb of a run together, or name the run's CSV.");
}

TapeRecord read_carsim_pair(const std::filesystem::path& path, std::string_view bytes,
                            const TapeOptions& options, const Source& named_at) {
  const bool is_header = tape_extension(path) == ".vs";
  const std::filesystem::path partner = carsim_partner(path, is_header, named_at);
  const Unpacked other = unpacked_file(partner, named_at);
  const std::string table = is_header ? carsim_as_table(bytes, path, other.bytes, partner)
                                      : carsim_as_table(other.bytes, partner, bytes, path);
  TapeRecord record = read_text_record(table, path.string(), options);
  record.other_files.push_back(partner);
  return record;
}

using TextReader = TapeRecord (*)(std::string_view, const std::string&, const TapeOptions&);

/// Null for a table.
TextReader own_reader_of(std::string_view text, const std::string& file,
                         const TapeOptions& options) {
  if (trimmed(without_byte_order_mark(text)).starts_with('<')) {
    return is_sumo(text) ? read_sumo_record : read_gpx_record;
  }
  if (is_nodout(text)) return read_nodout_record;
  if (is_nmea(text, file)) return read_nmea_record;
  return options.columns.empty() && is_sumo_table(text) ? read_sumo_table_record : nullptr;
}

}  // namespace

std::string tape_stem(const std::filesystem::path& path) {
  return (extension_of(path) == ".gz" ? path.stem() : path).stem().string();
}

std::string tape_extension(const std::filesystem::path& path) {
  return extension_of(extension_of(path) == ".gz" ? path.stem() : path);
}

TapeRecord read_text_record(std::string_view text, const std::string& file,
                            const TapeOptions& options) {
  // Any kind of file may have its speed left out, whether that is one channel or three.
  TapeOptions others = options;
  const bool no_speed = std::erase_if(others.columns, [](const auto& column) {
                          return column.first == "speed" && column.second.value.empty();
                        }) > 0;
  TapeRecord record;
  if (const TextReader read = own_reader_of(text, file, others)) {
    record = read(text, file, others);
  } else if (std::optional<TapeRecord> recorder = read_recorder_record(text, file, options)) {
    record = *std::move(recorder);
  } else {
    const std::optional<std::string> widened = with_added_entities(text);
    record = read_table_record(widened ? *widened : text, file, options);
    if (record.dialect->amend != nullptr) record.dialect->amend(text, options, record);
  }
  for (const char* name : {"speed", "vx", "vy", "vz"}) {
    if (no_speed && !others.columns.contains(name)) record.channels.erase(name);
  }
  return record;
}

TapeRecord read_record(const std::filesystem::path& path, const TapeOptions& options,
                       const Source& named_at) {
  const Unpacked file = unpacked_file(path, named_at);
  if (is_workbook(file.bytes)) return read_workbook_record(file.bytes, path.string(), options);
  refuse_unread_format(file.bytes, path);
  if (options.sheet) {
    throw Error(options.sheet->source, fmt::format("{} is not a workbook", path.string()),
                "Leave `sheet` out.");
  }
  if (tape_extension(path) == ".vs" || tape_extension(path) == ".vsb")
    return read_carsim_pair(path, file.bytes, options, named_at);
  return read_text_record(file.bytes, path.string(), options);
}

}  // namespace crashreel
