#include "crashreel/formats/pictures/provenance_reader.hpp"

#include <algorithm>
#include <cstdint>
#include <cstring>
#include <map>
#include <nlohmann/json.hpp>
#include <pugixml.hpp>

#include "crashreel/formats/files/input_file.hpp"
#include "crashreel/formats/pictures/png_comment.hpp"

namespace crashreel {
namespace {

// Each reader returns nothing for a file that has no provenance, or is cut off within it.

std::string svg_provenance(std::string_view bytes) {
  constexpr std::string_view closing = "</metadata>";
  const std::size_t start = bytes.find(svg_provenance_mark);
  const std::size_t end = bytes.find(closing, start);
  if (end == std::string_view::npos) return {};
  pugi::xml_document element;
  element.load_buffer(&bytes[start], end + closing.size() - start);
  return element.child_value("metadata");
}

std::string pdf_keywords(std::string_view bytes) {
  // With the bracket, which is escaped within the text itself. Format 1 has no space before it.
  const std::size_t start =
      bytes.find('(', std::min(bytes.rfind("/Keywords("), bytes.rfind("/Keywords (")));
  if (start == std::string_view::npos) return {};
  std::string text;
  for (std::size_t i = start + 1; i + 1 < bytes.size(); ++i) {
    if (bytes[i] == ')') return text;
    if (bytes[i] == '\\') ++i;
    text += bytes[i];
  }
  return {};
}

/// It is spread over comments, since a line of DXF is short.
std::string dxf_provenance(std::string_view bytes) {
  constexpr std::string_view comment = "999\n";
  if (!bytes.starts_with(dxf_provenance_mark)) return {};
  bytes.remove_prefix(dxf_provenance_mark.size());
  std::string text;
  while (bytes.starts_with(comment)) {
    const std::size_t end = bytes.find('\n', comment.size());
    if (end == std::string_view::npos) return {};
    text += bytes.substr(comment.size(), end - comment.size());
    bytes.remove_prefix(end + 1);
  }
  return bytes.starts_with("0\n") ? text : "";
}

/// A saved terrain has it on one of its first lines.
template <const std::string_view& Mark>
std::string comment_provenance(std::string_view bytes) {
  const std::size_t start = bytes.substr(0, 200).find(Mark);
  const std::size_t end = bytes.find('\n', start);
  if (end == std::string_view::npos) return {};
  return std::string(bytes.substr(0, end).substr(start + Mark.size()));
}

std::string mp4_comment(std::string_view bytes) {
  constexpr std::string_view header("data\0\0\0\1\0\0\0\0", 12);
  const std::size_t start = bytes.find(header, bytes.find("\251cmt"));
  if (start == std::string_view::npos) return {};
  // The four bytes before the header give the box's length, which counts them and the header.
  std::size_t length = 0;
  for (const char byte : bytes.substr(start - 4, 4))
    length = length * 256 + static_cast<unsigned char>(byte);
  const std::string_view box = bytes.substr(start - 4, length);
  if (box.size() < length || length < 4 + header.size()) return {};
  return std::string(box.substr(4 + header.size()));
}

/// The JSON follows a header of 20 bytes, and the provenance is a string in its asset's extras.
std::string glb_extras(std::string_view bytes) {
  constexpr std::size_t header = 20;
  if (bytes.size() < header || !bytes.starts_with("glTF")) return {};
  std::uint32_t length = 0;
  std::memcpy(&length, &bytes[12], sizeof length);
  const auto content = nlohmann::json::parse(bytes.substr(header, length), nullptr, false);
  const nlohmann::json::json_pointer place("/asset/extras/provenance");
  return content.contains(place) && content[place].is_string() ? content[place].get<std::string>()
                                                               : "";
}

/// Other programs write comments and keywords too.
template <std::string (*Comment)(std::string_view)>
std::string if_provenance(std::string_view bytes) {
  const std::string comment = Comment(bytes);
  return comment.starts_with(R"({"crashreel")") ? comment : "";
}

const std::map<std::string, std::string (*)(std::string_view)> provenance_readers{
    {".svg", svg_provenance},
    {".pdf", if_provenance<pdf_keywords>},
    {".dxf", dxf_provenance},
    {".obj", comment_provenance<obj_provenance_mark>},
    {".xml", comment_provenance<xml_provenance_mark>},
    {".png", if_provenance<png_comment>},
    {".glb", if_provenance<glb_extras>},
    {".mp4", if_provenance<mp4_comment>}};

}  // namespace

bool holds_provenance(const std::filesystem::path& path) {
  const std::string extension = extension_of(path);
  if (extension != ".xml") return provenance_readers.contains(extension);
  return !comment_provenance<xml_provenance_mark>(InputFile(path).bytes()).empty();
}

std::string read_provenance(const std::filesystem::path& path) {
  const InputFile file(path);
  std::string text =
      holds_provenance(path) ? provenance_readers.at(extension_of(path))(file.bytes()) : "";
  if (!text.empty()) return text;
  const std::string extension = extension_of(path);
  if (extension == ".obj" || extension == ".glb" || extension == ".dxf") {
    throw Error(
        {path.string()},
        "this is a model or a drawing, which is neither a tape nor a file as crashreel "
        "wrote it",
        "Name it in a deck: as the `file` of [terrain] or of a [[model]], or as a vehicle's "
        "`model`. `crashreel terrain FILE` describes a survey in OBJ or DXF.");
  }
  throw Error({path.string()}, "this file holds no record of how crashreel made it",
              "Give a file as crashreel wrote it; other programs drop the record when they save.");
}

}  // namespace crashreel
