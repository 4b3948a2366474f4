#include "crashreel/formats/clouds/scan_reader.hpp"

#include <exception>

#include "crashreel/formats/tables/cells.hpp"
#include "crashreel/formats/tables/text.hpp"
#include "crashreel/formats/terrain/other_formats.hpp"
#include "crashreel/formats/terrain/side_files.hpp"
#include "crashreel/formats/terrain/survey.hpp"
#include "crashreel/scenes/in_order.hpp"

namespace crashreel {
namespace {

bool is_e57(std::string_view bytes) { return bytes.starts_with("ASTM-E57"); }

bool is_pts(std::string_view bytes, const std::filesystem::path& path) {
  return extension_of(path) == ".pts" && starts_with_count(bytes);
}

bool ends_lines_in_returns(std::string_view bytes) {
  return trimmed(take_line(bytes)).find('\r') != std::string_view::npos;
}

ScanReader reader_for(const InputFile& input, const std::filesystem::path& path) {
  const std::string file = path.string();
  const std::string_view bytes = input.bytes();
  const std::string extension = extension_of(path);
  if (bytes.empty()) throw Error({file}, "the file is empty", "Copy or export it again.");
  if (is_las(bytes)) return open_las(input, file);
  if (is_e57(bytes)) {
    throw Error({file}, "this is an E57 scan, which is not read",
                "Convert it to LAS: pdal translate FILE scan.las --writers.las.scale_x=0.001 "
                "--writers.las.scale_y=0.001 --writers.las.scale_z=0.001, or open it in "
                "CloudCompare and save it as LAS.");
  }
  if (extension == ".las" || extension == ".laz") {
    throw Error({file}, "the file does not start with \"LASF\"", "Copy or export it again.");
  }
  if ((extension == ".ply" || extension == ".ptx") && ends_lines_in_returns(bytes)) {
    throw Error({file}, "the lines end in carriage returns alone",
                "Save it with Windows or Unix line endings.");
  }
  ScanReader reader = is_ply(bytes) || extension == ".ply" ? open_ply(input, file)
                      : extension == ".ptx"                ? open_ptx(input, file)
                      : is_pts(bytes, path)                ? open_pts(input, file)
                                                           : open_scan_table(input, file);
  if (!reader.units.plan && !reader.units.degrees) {
    reader.units = units_beside(path, reader.side_files);
  }
  return reader;
}

// A fault in the header is left for the reader to report.
std::optional<PlyContents> contents_if_ply(std::string_view bytes) {
  try {
    return is_ply(bytes) ? std::optional(ply_contents(bytes, "")) : std::nullopt;
  } catch (const Error&) {
    return PlyContents();
  }
}

bool is_readable(const std::filesystem::path& path) {
  std::error_code unknown;
  return std::filesystem::is_regular_file(path, unknown);
}

}  // namespace

ScanReader open_scan(const std::filesystem::path& path, const Source& named_at) {
  const InputFile input(path, named_at);
  try {
    return reader_for(input, path);
  } catch (const Error&) {
    if (!is_e57(input.bytes())) refuse_other_survey_format(path, "a scan");
    throw;
  }
}

void for_each_part(const ScanReader& reader, const Progress& progress,
                   const std::function<void(std::size_t)>& read_part) {
  const std::size_t megabytes = std::filesystem::file_size(reader.file) / 1'000'000 + 1;
  std::size_t done = 0;
  make_in_order(
      reader.parts,
      [&](std::size_t part) -> std::exception_ptr {
        try {
          read_part(part);
        } catch (const Error&) {
          return std::current_exception();
        }
        return nullptr;
      },
      [&](const std::exception_ptr& fault) {
        if (fault) std::rethrow_exception(fault);
        if (progress) progress(megabytes * ++done / reader.parts, megabytes);
      });
}

bool is_scan(const std::filesystem::path& path, bool columns_named) {
  if (!is_readable(path)) return false;
  const InputFile input(path);
  const std::string_view bytes = input.bytes();
  if (const auto ply = contents_if_ply(bytes)) {
    constexpr std::size_t most_surveyed_points = 10'000;
    return !ply->faces && (ply->colors || ply->intensities || ply->points > most_surveyed_points);
  }
  // These hold rows of numbers too.
  if (is_esri_grid(bytes) || extension_of(path) == ".obj") return false;
  return is_las(bytes) || is_e57(bytes) || extension_of(path) == ".ptx" ||
         (!columns_named && (is_pts(bytes, path) || is_scan_table(bytes)));
}

bool is_cloud_input(const std::filesystem::path& path) {
  const std::string extension = extension_of(path);
  if (extension == ".ply" && is_readable(path)) {
    return !contents_if_ply(InputFile(path).bytes()).value_or(PlyContents()).faces;
  }
  return extension == ".las" || extension == ".laz" || extension == ".pts" || extension == ".xyz" ||
         is_scan(path);
}

}  // namespace crashreel
