#include "crashreel/formats/tapes/unread_formats.hpp"

#include <fmt/core.h>

#include <algorithm>
#include <array>
#include <boost/algorithm/string/case_conv.hpp>
#include <locale>
#include <string>

#include "crashreel/formats/files/input_file.hpp"
#include "crashreel/formats/tables/text.hpp"
#include "crashreel/scenes/error.hpp"

namespace crashreel {
namespace {

/// A file is of this format if it has all the signs that are given.
struct UnreadFormat {
  std::string_view what{};
  std::string_view cure{};
  std::string_view magic{};
  std::size_t offset = 0;    ///< Of `magic`.
  std::string_view holds{};  ///< Somewhere near the start.
  std::string_view named{};  ///< Part of the name of a binary file, in lower case.
};

constexpr std::string_view zip_magic = "PK\x03\x04";
constexpr std::string_view office_magic = "\xd0\xcf\x11\xe0";
constexpr std::string_view save_as_xlsx = "Save it as an Excel workbook (.xlsx) or as CSV.";
constexpr std::string_view unpack_it = "Unpack it, and name the tape inside. Only gzip is read.";
constexpr std::string_view export_mdf = "Export the position channels as CSV, as asammdf can.";
constexpr std::string_view export_ros2 =
    "Export the topic that holds the pose as CSV, as PlotJuggler can.";

constexpr auto unread_formats = std::to_array<UnreadFormat>({
    {.what = "a workbook with a password, or in Excel's old format",
     .cure = "Save it as an Excel workbook (.xlsx) with no password, or as CSV.",
     .magic = office_magic,
     .named = ".xlsx"},
    {.what = "a workbook in Excel's old format (.xls)",
     .cure = save_as_xlsx,
     .magic = office_magic,
     .named = ".xls"},
    {.what = "a binary Excel workbook (.xlsb)", .cure = save_as_xlsx, .named = ".xlsb"},
    {.what = "an OpenDocument spreadsheet",
     .cure = save_as_xlsx,
     .magic = zip_magic,
     .holds = "opendocument.spreadsheet"},
    {.what = "a Numbers spreadsheet", .cure = save_as_xlsx, .named = ".numbers"},
    {.what = "a PC-Crash project",
     .cure = "Export its diagrams of position and angles to Excel.",
     .named = ".pro"},
    {.what = "a Microsoft compound file, such as an old Excel workbook (.xls)",
     .cure = save_as_xlsx,
     .magic = office_magic},
    {.what = "an incomplete Excel workbook",
     .cure = "It may be cut short. Copy or save it again.",
     .magic = zip_magic,
     .named = ".xls"},
    {.what = "a zip archive", .cure = unpack_it, .magic = zip_magic},
    {.what = "a bzip2 archive", .cure = unpack_it, .magic = "1AY&SY", .offset = 4},
    {.what = "an xz archive", .cure = unpack_it, .magic = "\xfd\x37zXZ"},
    {.what = "a Zstandard archive", .cure = unpack_it, .magic = "\x28\xb5\x2f\xfd"},
    {.what = "a 7-Zip archive", .cure = unpack_it, .magic = "7z\xbc\xaf"},
    {.what = "a RAR archive", .cure = unpack_it, .magic = "Rar!\x1a"},
    {.what = "a tar archive",
     .cure = "Unpack it, and name the tape inside.",
     .magic = "ustar",
     .offset = 257,
     .named = ".t"},
    {.what = "a MATLAB MAT-file",
     .cure = "In MATLAB, put the columns in a table and save that with writetable(t, \"run.csv\").",
     .magic = "MATLAB ",
     .holds = " MAT-file"},
    {.what = "an HDF5 file",
     .cure = "Write its columns as CSV, with h5py and pandas or with MATLAB's h5read.",
     .magic = "\x89HDF"},
    {.what = "a Parquet file",
     .cure = "Convert it with pandas: read_parquet(FILE).to_csv(\"run.csv\", index=False).",
     .magic = "PAR1\x15"},
    {.what = "an Arrow (Feather) file",
     .cure = "Convert it with pandas: read_feather(FILE).to_csv(\"run.csv\", index=False).",
     .magic = "ARROW1"},
    {.what = "a NumPy array",
     .cure = "Convert it with numpy.savetxt(\"run.txt\", numpy.load(FILE)).",
     .magic = "\x93NUMPY"},
    {.what = "a ROS bag",
     .cure = "Export the topic that holds the pose: rostopic echo -b FILE -p TOPIC > run.csv.",
     .magic = "#ROSBAG V"},
    {.what = "an MCAP file, such as a ROS 2 bag", .cure = export_ros2, .magic = "\x89MCAP"},
    {.what = "a ROS 2 bag", .cure = export_ros2, .magic = "SQLite format 3", .named = ".db3"},
    {.what = "an SQLite database",
     .cure = "Export a table: sqlite3 -header -csv FILE \"select * from TABLE\" > run.csv.",
     .magic = "SQLite format 3"},
    {.what = "an ASAM MDF file", .cure = export_mdf, .magic = "MDF     "},
    {.what = "an unfinished ASAM MDF file", .cure = export_mdf, .magic = "UnFinMF "},
    {.what = "a TDMS file", .cure = "Export it as CSV, with DIAdem or npTDMS.", .magic = "TDSm"},
    {.what = "a PX4 log", .cure = "Convert it with ulog2csv.", .magic = "ULog\x01"},
    {.what = "a FIT file",
     .cure = "Convert it: gpsbabel -i garmin_fit -f FILE -o gpx -F run.gpx.",
     .magic = ".FIT",
     .offset = 8},
    {.what = "a Garmin TCX file",
     .cure = "Convert it: gpsbabel -i gtrnctr -f FILE -o gpx -F run.gpx.",
     .holds = "<TrainingCenterDatabase"},
    {.what = "a KML file",
     .cure = "If its track has times, convert it: gpsbabel -i kml -f FILE -o gpx -F run.gpx.",
     .holds = "<kml"},
    {.what = "an OpenSCENARIO scenario",
     .cure = "Play it and log the motion: esmini --osc FILE --csv_logger run.csv.",
     .holds = "<OpenSCENARIO"},
    {.what = "an esmini recording (.dat)",
     .cure = "Run the scenario again with --csv_logger run.csv.",
     .holds = ".xodr",
     .named = ".dat"},
    {.what = "an LS-DYNA d3plot",
     .cure = "Write a nodout file, with *DATABASE_NODOUT and *DATABASE_HISTORY_NODE, or save three "
             "nodes' coordinates as CSV from LS-PrePost.",
     .named = "d3plot"},
    {.what = "an LS-DYNA binout",
     .cure = "Extract its nodout file with LS-DYNA's l2a.",
     .named = "binout"},
    {.what = "the header of a CarSim ERD file",
     .cure = "Have CarSim write its output as .vs and .vsb, or as CSV.",
     .magic = "ERDFILE"},
    {.what = "a CarMaker result file",
     .cure = "Convert it to text with CarMaker's resutil.",
     .magic = "CM-ERG"},
    {.what = "an AiM log", .cure = "Export it as CSV from Race Studio.", .named = ".xrk"},
    {.what = "a PDF document",
     .cure = "Export the numbers as CSV from the program that printed it.",
     .magic = "%PDF-"},
});

}  // namespace

void refuse_unread_format(std::string_view bytes, const std::filesystem::path& path) {
  if (std::ranges::count(words_of(".obj .ply .stl .gltf .glb"), extension_of(path)) > 0) {
    throw Error({path.string()}, "this is a 3D model, which is not read as a tape",
                "Name it in a deck: as the `file` of [terrain] or of a [[model]], or as a "
                "vehicle's `model`.");
  }
  if (extension_of(path) == ".dxf") {
    throw Error({path.string()}, "this is a drawing, which is not read as a tape",
                "Name it in a deck, as the `file` of [terrain].");
  }
  const std::string_view start = bytes.substr(0, 4096);
  const std::string name = boost::to_lower_copy(path.filename().string(), std::locale::classic());
  // Text has no zeros, unless it is UTF-16 or a logger padded its end with them.
  const bool binary = start.substr(0, start.find_last_not_of('\0') + 1).find('\0') != start.npos &&
                      !start.starts_with("\xff\xfe") && !start.starts_with("\xfe\xff");
  for (const UnreadFormat& format : unread_formats) {
    if (start.substr(std::min(format.offset, start.size())).starts_with(format.magic) &&
        start.find(format.holds) != start.npos &&
        (format.named.empty() || (binary && name.find(format.named) != name.npos))) {
      throw Error({path.string()}, fmt::format("this is {}, which is not read", format.what),
                  std::string(format.cure));
    }
  }
}

}  // namespace crashreel
