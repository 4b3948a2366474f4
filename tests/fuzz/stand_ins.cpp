// What the readers ask of the outside world, cut down to the current folder.

#include <cctype>
#include <fstream>

#include "crashreel/formats/backdrops/footage.hpp"
#include "crashreel/formats/files/input_file.hpp"
#include "crashreel/formats/files/mapped_pages.hpp"
#include "crashreel/formats/modules/gdal/gdal.hpp"
#include "crashreel/formats/modules/gdal/workbook.hpp"
#include "crashreel/renderer/cameras/camera.hpp"

namespace crashreel {

// The sanitiser sees a read past the end of an allocation, but not of a mapped file.
InputFile::InputFile(const std::filesystem::path& path, const Source& named_at) {
  std::error_code cause;
  const std::filesystem::path name = path.lexically_normal();
  if (name.has_parent_path() || (size_ = std::filesystem::file_size(name, cause), cause)) {
    throw Error(named_at, "cannot read " + path.string(), "Name a file of this folder.");
  }
  char* const bytes = new char[size_];
  data_.reset(bytes, std::default_delete<char[]>());
  std::ifstream(name, std::ios::binary).read(bytes, static_cast<std::streamsize>(size_));
}

void release_pages(const InputFile&, std::string_view) {}

std::string extension_of(const std::filesystem::path& path) {
  std::string extension = path.extension().string();
  for (char& letter : extension)
    letter = static_cast<char>(std::tolower(static_cast<unsigned char>(letter)));
  return extension;
}

void* module_symbol(const char* module, const char* symbol) {
  if (std::string_view(symbol) == "crashreel_open_workbook")
    return reinterpret_cast<void*>(&crashreel_open_workbook);
  if (std::string_view(module) == "gdal") return reinterpret_cast<void*>(&crashreel_gdal);
  throw Error({module}, "this module is not fuzzed", "Its parsers are another project's.");
}

Size footage_size(const std::filesystem::path&, const Source&) { return {640, 360}; }

std::vector<std::string> built_in_cameras() { return {"pan", "chase", "side", "driver"}; }

}  // namespace crashreel
