#include "crashreel/formats/networks/network_file.hpp"

#include <fmt/format.h>

#include <algorithm>
#include <array>
#include <cctype>
#include <iterator>
#include <memory>
#include <string_view>

#include "crashreel/formats/files/gzip.hpp"
#include "crashreel/formats/files/input_file.hpp"
#include "crashreel/formats/networks/opendrive.hpp"
#include "crashreel/formats/networks/osm.hpp"
#include "crashreel/formats/networks/sumo.hpp"
#include "crashreel/formats/tables/text.hpp"
#include "crashreel/formats/tables/xml_file.hpp"

namespace crashreel {
namespace {

constexpr std::size_t largest_network_bytes = 1'000'000'000;

struct NetworkReader {
  NetworkFormat format{};
  std::string_view root{};     ///< The name of its XML's root element.
  std::string_view endings{};  ///< Of its files' names, separated by spaces.
  NetworkFile (*read)(std::string_view bytes, const std::filesystem::path& path,
                      const NetworkOptions& options) = nullptr;
};

constexpr auto network_readers = std::to_array<NetworkReader>({
    {NetworkFormat::opendrive, "OpenDRIVE", ".xodr .xodrz", read_opendrive},
    {NetworkFormat::sumo, "net", ".net.xml", read_sumo_network},
    {NetworkFormat::openstreetmap, "osm", ".osm .pbf .osm.bz2", read_openstreetmap},
});

const NetworkReader* network_reader(std::string_view bytes, const std::filesystem::path& path) {
  const std::string_view root = xml_root_name(bytes);
  std::string name = (extension_of(path) == ".gz" ? path.stem() : path.filename()).string();
  std::ranges::transform(name, name.begin(), [](unsigned char letter) {
    return static_cast<char>(std::tolower(letter));
  });
  const auto* found = std::ranges::find_if(network_readers, [&](const NetworkReader& reader) {
    if (!root.empty()) return root == reader.root;
    return std::ranges::any_of(words_of(reader.endings),
                               [&](std::string_view ending) { return name.ends_with(ending); });
  });
  return found != network_readers.end() ? found : nullptr;
}

template <class Counts>
std::string counted_things(const Counts& counts) {
  std::vector<std::string> parts;
  for (const auto& [noun, count] : counts) {
    if (count > 0) parts.push_back(fmt::format("{} {}{}", count, noun, count == 1 ? "" : "s"));
  }
  return fmt::format("{}", fmt::join(parts, ", "));
}

std::string network_summary(const std::filesystem::path& path, const NetworkFile& file) {
  std::string line =
      fmt::format("{}: {}, {}", path.string(), file.format, counted_things(file.counts));
  if (file.left_hand_traffic) line += "; left-hand traffic";
  const std::string left_out = counted_things(file.network.not_drawn);
  return left_out.empty() ? line : fmt::format("{}; not drawn: {}", line, left_out);
}

}  // namespace

std::optional<NetworkFormat> network_format(const std::filesystem::path& path) {
  if (std::error_code unknown; !std::filesystem::is_regular_file(path, unknown)) return {};
  const NetworkReader* reader = network_reader(InputFile(path).bytes(), path);
  return reader != nullptr ? std::optional(reader->format) : std::nullopt;
}

NetworkFile read_network(const std::filesystem::path& path, const NetworkOptions& options) {
  const InputFile input(path, options.named_at);
  if (input.bytes().size() > largest_network_bytes) {
    throw Error({path.string()}, "the network is larger than the limit of 1 GB",
                "Cut it down to the roads around the scene.");
  }
  const Unpacked content = gunzip(input.bytes(), path.string(), largest_network_bytes);
  const NetworkReader* reader = network_reader(content.bytes, path);
  if (reader == nullptr) {
    throw Error(options.named_at, fmt::format("{} is not a road network", path.string()),
                "Give OpenDRIVE (.xodr), a SUMO network (.net.xml) or OpenStreetMap (.osm, .pbf).");
  }
  NetworkFile file = reader->read(content.bytes, path, options);
  file.network.source = {path.string()};
  file.files.insert(file.files.begin(), path);
  file.notes.insert(file.notes.begin(), network_summary(path, file));
  return file;
}

void add_network(NetworkFile file, SiteLayout& layout) {
  layout.networks.push_back(std::make_shared<const RoadNetwork>(std::move(file.network)));
  const auto append = [&](auto... lists) {
    (std::ranges::move(file.layout.*lists, std::back_inserter(layout.*lists)), ...);
  };
  append(&SiteLayout::markings, &SiteLayout::areas, &SiteLayout::solids, &SiteLayout::barriers,
         &SiteLayout::props, &SiteLayout::signals, &SiteLayout::polylines, &SiteLayout::models,
         &SiteLayout::lamps);
}

}  // namespace crashreel
