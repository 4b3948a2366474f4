// CarSim, TruckSim and BikeSim write two files. The .vs is JSON that names the channels and gives
// the time step. The .vsb has six 32-bit words, of which the last two are the bytes in a number and
// the count of channels, and then the rows.

#include <fmt/format.h>

#include <algorithm>
#include <cstdint>
#include <cstring>
#include <iterator>
#include <nlohmann/json.hpp>

#include "crashreel/formats/files/gzip.hpp"
#include "crashreel/formats/tables/csv_line.hpp"
#include "crashreel/formats/tapes/readers.hpp"

namespace crashreel {
namespace {

struct CarsimHeader {
  std::string headings{};  ///< As a line of CSV, with the time first.
  std::size_t channels = 0;
  double start = 0;
  double step = 0;
};

std::string carsim_heading(const std::string& name, const std::string& unit) {
  std::string heading = heading_text(name, unit == "-" ? "" : unit);
  std::ranges::replace_if(
      heading, [](char letter) { return letter < ' ' || letter == ',' || letter == '"'; }, ' ');
  return heading;
}

CarsimHeader read_carsim_header(std::string_view text, const std::string& file) {
  // Titles are in the Windows code page, which JSON forbids. Names and units are ASCII.
  std::string ascii(text.substr(std::min(text.find('{'), text.size())));
  std::ranges::replace_if(
      ascii, [](unsigned char byte) { return byte > 127; }, '?');
  try {
    const nlohmann::json whole = nlohmann::json::parse(ascii);
    const nlohmann::json& group = whole.at("VsChannelGroup");
    CarsimHeader header{carsim_heading(group.value("XLabel", "Time"), group.value("XUnits", "s")),
                        group.at("Channels").size(), group.at("XStart").get<double>(),
                        group.at("XStep").get<double>()};
    for (const nlohmann::json& channel : group.at("Channels")) {
      header.headings += "," + carsim_heading(channel.at("Name Aliases").at(0).get<std::string>(),
                                              channel.value("Units", ""));
    }
    return header;
  } catch (const nlohmann::json::exception& fault) {
    const std::string_view cause = fault.what();
    throw Error({file},
                fmt::format("this is not a whole CarSim header:{}",
                            cause.substr(cause.find(']') + 1).substr(0, 120)),
                "Use the .vs file as CarSim wrote it.");
  }
}

template <class Number>
Number stored_at(std::string_view bytes, std::size_t offset) {
  Number number{};
  std::memcpy(&number, bytes.data() + offset, sizeof number);
  return number;
}

}  // namespace

std::string carsim_as_table(std::string_view header_text, const std::string& header_file,
                            std::string_view rows, const std::string& rows_file) {
  constexpr std::size_t first_row = 24;
  const CarsimHeader header = read_carsim_header(header_text, header_file);
  const std::size_t size = rows.size() < first_row ? 0 : stored_at<std::uint32_t>(rows, 16);
  if ((size != 4 && size != 8) || header.channels == 0 ||
      stored_at<std::uint32_t>(rows, 20) != header.channels) {
    throw Error(
        {rows_file},
        fmt::format("it does not hold the {} channels that {} names", header.channels, header_file),
        "Keep the .vs and the .vsb of one run together.");
  }
  if (rows.size() > max_unpacked_bytes / 4) {
    throw Error({rows_file}, fmt::format("it is larger than {} MiB", max_unpacked_bytes >> 22U),
                "Have CarSim write fewer channels, or CSV.");
  }
  rows.remove_prefix(first_row);
  const std::size_t row_size = size * header.channels;
  if (rows.size() % row_size != 0) {
    throw Error({rows_file}, fmt::format("it ends within row {}", rows.size() / row_size + 1),
                "It was cut short. Copy it again, or let the run finish.");
  }
  fmt::memory_buffer table;
  const auto out = fmt::appender(table);
  fmt::format_to(out, "{}\n", header.headings);
  for (std::size_t row = 0; row < rows.size() / row_size; ++row) {
    fmt::format_to(out, "{:.14g}", header.start + static_cast<double>(row) * header.step);
    for (std::size_t at = row * row_size; at < (row + 1) * row_size; at += size) {
      fmt::format_to(out, ",{}",
                     size == 4 ? double{stored_at<float>(rows, at)} : stored_at<double>(rows, at));
    }
    table.push_back('\n');
  }
  return fmt::to_string(table);
}

}  // namespace crashreel
