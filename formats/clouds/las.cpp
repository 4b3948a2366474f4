// LAS 1.0 to 1.4 and LAZ, after the ASPRS specification. All of it is little-endian.

#include <fmt/core.h>

#include <algorithm>
#include <array>
#include <bit>
#include <cstring>
#include <map>

#include "crashreel/formats/clouds/laszip.hpp"
#include "crashreel/formats/clouds/scan_reader.hpp"
#include "crashreel/formats/files/mapped_pages.hpp"

namespace crashreel {
namespace {

static_assert(std::endian::native == std::endian::little);

// By point format. An offset of 0 means that it has no colours.
constexpr std::array<std::size_t, 11> shortest_las_records{20, 28, 26, 34, 57, 63,
                                                           30, 36, 38, 59, 67};
constexpr std::array<std::size_t, 11> las_color_offsets{0, 0, 20, 28, 0, 28, 0, 30, 30, 0, 30};
constexpr std::size_t las_part_points = 200'000;
constexpr std::uint16_t laszip_record = 22204;

// A view of the file's bytes, with bounds-checked reads.
struct LasBytes {
  std::string_view bytes{};
  const std::string& file;

  [[nodiscard]] LasBytes part(std::uint64_t offset, std::uint64_t size) const {
    if (offset > bytes.size() || size > bytes.size() - offset) {
      throw Error({file}, "the LAS file is cut short", "Copy or export it again.");
    }
    return {bytes.substr(offset, size), file};
  }

  template <class Number>
  [[nodiscard]] Number at(std::uint64_t offset) const {
    Number number;
    std::memcpy(&number, part(offset, sizeof number).bytes.data(), sizeof number);
    return number;
  }

  template <class Number>
  [[nodiscard]] Vec3 three_at(std::uint64_t offset) const {
    const auto [x, y, z] = at<std::array<Number, 3>>(offset);
    return Vec3(x, y, z);
  }
};

std::optional<double> unit_of_epsg_code(std::uint16_t code) {
  if (code < 9001 || code > 9003) return {};
  return std::array{1.0, foot, survey_foot}[code - 9001U];
}

MapUnits units_of_geotiff_keys(const LasBytes& directory) {
  enum : std::uint16_t {
    model = 1024,
    plan_system = 3072,
    plan_unit = 3076,
    height_system = 4096,
    height_unit = 4099
  };
  std::map<std::uint16_t, std::uint16_t> keys;
  for (std::size_t i = 1; i <= directory.at<std::uint16_t>(6); ++i) {
    const auto [key, elsewhere, count, value] = directory.at<std::array<std::uint16_t, 4>>(8 * i);
    if (elsewhere == 0) keys[key] = value;
  }
  const auto system = [&](std::uint16_t key) {
    const bool listed = keys[key] > 0 && keys[key] < 32767;
    return listed ? units_of_system(fmt::format("EPSG:{}", keys[key])) : MapUnits();
  };
  MapUnits units{unit_of_epsg_code(keys[plan_unit]), unit_of_epsg_code(keys[height_unit]),
                 keys[model] == 2};
  if (!units.degrees) {
    const MapUnits listed = system(plan_system);
    if (!units.plan) units.plan = listed.plan;
    // The key for the unit overrules the system's own, which then no longer describes the points.
    if (listed.plan && same_unit(*listed.plan, *units.plan)) units.system = listed.system;
  }
  if (!units.height) units.height = system(height_system).height;
  return units;
}

using LasRecords = std::map<std::uint16_t, std::string_view>;

// The variable-length records follow the header; the extended ones of 1.4 follow the points.
// Returns those of the coordinate system and of LASzip, by number.
LasRecords las_records(const LasBytes& file, bool extended_header) {
  LasRecords records;
  const auto gather = [&](std::uint64_t offset, std::uint32_t count, bool extended) {
    for (; count > 0; --count) {
      const LasBytes head = file.part(offset, extended ? 60 : 54);
      const std::uint64_t size = extended ? head.at<std::uint64_t>(20) : head.at<std::uint16_t>(20);
      const std::string_view body = file.part(offset + head.bytes.size(), size).bytes;
      const std::string_view owner = head.bytes.substr(2);
      if (owner.starts_with("LASF_Projection") || owner.starts_with("laszip encoded")) {
        records[head.at<std::uint16_t>(18)] = body;
      }
      offset += head.bytes.size() + size;
    }
  };
  gather(file.at<std::uint16_t>(94), file.at<std::uint32_t>(100), false);
  if (extended_header) gather(file.at<std::uint64_t>(235), file.at<std::uint32_t>(243), true);
  return records;
}

MapUnits las_units(const LasBytes& file, LasRecords& records) {
  const std::string_view text = records[2112];
  const std::string_view keys = records[34735];
  const bool text_rules = (file.at<std::uint16_t>(6) & 16U) != 0;
  if (!keys.empty() && (text.empty() || !text_rules))
    return units_of_geotiff_keys({keys, file.file});
  return units_of_system(std::string(text.substr(0, text.find('\0'))));
}

// The fields of a point record that are used.
struct LasRecord {
  std::array<std::int32_t, 3> steps{};
  std::array<std::uint16_t, 3> color{};
  std::uint16_t intensity = 0;
  std::uint8_t las_class = 0;
  bool withheld = false;
};

struct LasLayout {
  std::size_t format = 0;
  std::size_t length = 0;  // Of a record.
  std::size_t count = 0;
  std::size_t part_points = las_part_points;
  Vec3 scale = Vec3::Ones();
  Vec3 offset = Vec3::Zero();

  [[nodiscard]] bool extended() const { return format >= 6; }
  [[nodiscard]] std::size_t points_of(std::size_t part) const {
    return std::min(part_points, count - part * part_points);
  }

  [[nodiscard]] LasRecord record_at(const char* bytes) const {
    LasRecord record;
    std::memcpy(&record.steps, bytes, sizeof record.steps);
    std::memcpy(&record.intensity, bytes + 12, sizeof record.intensity);
    if (const std::size_t at = las_color_offsets[format]; at > 0) {
      std::memcpy(&record.color, bytes + at, sizeof record.color);
    }
    const auto flags = static_cast<std::uint8_t>(bytes[15]);
    record.withheld = (flags & (extended() ? 4U : 128U)) != 0;
    record.las_class = static_cast<std::uint8_t>(extended() ? bytes[16] : flags & 31);
    return record;
  }

  [[nodiscard]] LasRecord record_of(const LaszipPoint& point) const {
    const auto short_class = static_cast<std::uint8_t>(point.class_and_flags & 31U);
    return {point.steps, point.color, point.intensity,
            extended() ? point.extended_class : short_class, (point.class_and_flags & 128U) != 0};
  }

  template <class Next>
  void pass_on(std::size_t part, Next next_record, const TakePoints& take) const {
    std::vector<ScanPoint> batch(std::min(points_of(part), scan_batch_points));
    for (std::size_t left = points_of(part); left > 0;) {
      std::size_t filled = 0;
      for (; left > 0 && filled < batch.size(); --left) {
        const LasRecord record = next_record();
        if (record.withheld) continue;
        ScanPoint& point = batch[filled++];
        for (std::size_t axis = 0; axis < 3; ++axis) {
          const auto index = static_cast<Eigen::Index>(axis);
          point.place[index] = record.steps[axis] * scale[index] + offset[index];
          point.color[axis] = record.color[axis];
        }
        point.intensity = record.intensity;
        point.las_class = record.las_class;
      }
      take(std::span(batch).first(filled));
    }
  }
};

LasLayout las_layout(const LasBytes& file, bool extended_header) {
  // LASzip sets the top two bits of the format.
  LasLayout layout{.format = file.at<std::uint8_t>(104) & 63U,
                   .length = file.at<std::uint16_t>(105),
                   .count = file.at<std::uint32_t>(107),
                   .scale = file.three_at<double>(131),
                   .offset = file.three_at<double>(155)};
  if (layout.format >= shortest_las_records.size() ||
      layout.length < shortest_las_records[layout.format]) {
    throw Error(
        {file.file},
        fmt::format("point format {} of {} bytes is not one of LAS", layout.format, layout.length),
        "Export the points as LAS 1.2 or 1.4.");
  }
  if (!layout.scale.allFinite() || !layout.offset.allFinite()) {
    throw Error({file.file}, "the header's scale or offset is not a number", "Export it again.");
  }
  if (extended_header && layout.count == 0) layout.count = file.at<std::uint64_t>(247);
  return layout;
}

// LAZ is packed in chunks, which a table at its end lists, and a decoder can start at any of them.
std::size_t laz_part_points(const LasBytes& file, const LasBytes& record, std::size_t count) {
  if (record.bytes.empty()) {
    throw Error({file.file}, "the points are marked as compressed, but LASzip's record is missing",
                "Copy or export it again.");
  }
  constexpr std::uint16_t unchunked = 1;
  if (record.at<std::uint16_t>(0) == unchunked) return std::max<std::size_t>(count, 1);
  auto table = file.at<std::uint64_t>(file.at<std::uint32_t>(96));
  // A writer that could not seek leaves the table's place at the very end.
  if (table == UINT64_MAX) table = file.at<std::uint64_t>(file.bytes.size() - 8);
  const std::size_t chunks = file.part(table, 8).at<std::uint32_t>(4);
  const std::size_t chunk_points = record.at<std::uint32_t>(12);
  if (chunks > file.bytes.size() / 20 || count > chunks * chunk_points) {
    throw Error({file.file}, "the LAZ file's table of chunks does not match its points",
                "Copy or export it again.");
  }
  // COPC's chunks vary in size. Long parts keep down what is decoded twice.
  if (chunk_points == UINT32_MAX || chunk_points == 0) return 5 * las_part_points;
  return (las_part_points + chunk_points - 1) / chunk_points * chunk_points;
}

}  // namespace

ScanReader open_las(const InputFile& input, const std::string& file) {
  const LasBytes bytes{input.bytes(), file};
  const bool extended_header = bytes.at<std::uint8_t>(25) >= 4;
  const bool compressed = bytes.at<std::uint8_t>(104) >= 64;
  LasLayout layout = las_layout(bytes, extended_header);
  LasRecords records = las_records(bytes, extended_header);
  ScanReader reader{.file = file,
                    .format = compressed ? "LAZ" : "LAS",
                    .count = layout.count,
                    .units = las_units(bytes, records)};
  if (compressed) {
    layout.part_points = laz_part_points(bytes, {records[laszip_record], file}, layout.count);
    reader.read = [file, layout](std::size_t part, const TakePoints& take) {
      LazDecoder decoder(file, part * layout.part_points);
      layout.pass_on(
          part, [&] { return layout.record_of(decoder.next()); }, take);
    };
  } else {
    const std::size_t size = std::min(layout.count, input.bytes().size()) * layout.length;
    const std::string_view all = bytes.part(bytes.at<std::uint32_t>(96), size).bytes;
    reader.read = [input, all, layout](std::size_t part, const TakePoints& take) {
      const std::size_t part_bytes = layout.part_points * layout.length;
      const std::string_view own = all.substr(part * part_bytes, part_bytes);
      std::size_t next = 0;
      layout.pass_on(
          part, [&] { return layout.record_at(&own[layout.length * next++]); }, take);
      release_pages(input, own);
    };
  }
  reader.parts = layout.count == 0 ? 0 : (layout.count - 1) / layout.part_points + 1;
  return reader;
}

}  // namespace crashreel
