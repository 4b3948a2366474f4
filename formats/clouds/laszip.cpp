#include "crashreel/formats/clouds/laszip.hpp"

#include <dlfcn.h>
#include <fmt/core.h>

#include <cstddef>
#include <cstdlib>
#include <type_traits>
#include <utility>

#include "crashreel/formats/tables/text.hpp"
#include "crashreel/scenes/error.hpp"

namespace crashreel {
namespace {

static_assert(offsetof(LaszipPoint, extended_class) == 23 && offsetof(LaszipPoint, color) == 40);

// The functions of laszip_api.h that reading needs. Each returns 0 if it succeeds.
struct Laszip {
  int (*create)(void**) = nullptr;
  int (*destroy)(void*) = nullptr;
  int (*get_error)(void*, char**) = nullptr;
  int (*decompress_selective)(void*, std::uint32_t) = nullptr;
  int (*open_reader)(void*, const char*, int*) = nullptr;
  int (*close_reader)(void*) = nullptr;
  int (*get_point_pointer)(void*, LaszipPoint**) = nullptr;
  int (*seek_point)(void*, std::int64_t) = nullptr;
  int (*read_point)(void*) = nullptr;
  std::string fault{};  // Why it could not be loaded.
};

Laszip load_laszip() {
  const char* const named = std::getenv("CRASHREEL_LASZIP");
  void* const library =
      dlopen(named != nullptr && *named != 0 ? named : "liblaszip.so.8", RTLD_LAZY);
  if (library == nullptr) return {.fault = dlerror()};
  Laszip api;
  const auto find = [&](auto& function, const char* name) {
    function = reinterpret_cast<std::remove_reference_t<decltype(function)>>(dlsym(library, name));
    if (function == nullptr) api.fault = fmt::format("the library has no {}", name);
  };
  find(api.destroy, "laszip_destroy");
  find(api.get_error, "laszip_get_error");
  find(api.decompress_selective, "laszip_decompress_selective");
  find(api.open_reader, "laszip_open_reader");
  find(api.close_reader, "laszip_close_reader");
  find(api.get_point_pointer, "laszip_get_point_pointer");
  find(api.seek_point, "laszip_seek_point");
  find(api.read_point, "laszip_read_point");
  find(api.create, "laszip_create");
  return api;
}

const Laszip& laszip() {
  static const Laszip api = load_laszip();
  return api;
}

}  // namespace

bool laszip_is_installed() { return laszip().fault.empty(); }

LazDecoder::LazDecoder(std::string file, std::uint64_t first_point) : file_(std::move(file)) {
  const Laszip& api = laszip();
  if (!laszip_is_installed()) {
    throw Error({file_},
                "the points are compressed (LAZ), and LASzip 3 cannot be loaded: " + api.fault,
                "Install it (micromamba create -p DIR -c conda-forge laszip), and set "
                "CRASHREEL_LASZIP=DIR/lib/liblaszip.so.8, or put that file where the system's "
                "loader looks. Or unpack the scan: pdal translate FILE scan.las.");
  }
  void* handle = nullptr;
  if (api.create(&handle) != 0) throw std::bad_alloc();
  handle_.reset(handle, [](void* open) {
    laszip().close_reader(open);
    laszip().destroy(open);
  });
  // Height, class, flags, intensity and colour. Formats 6 to 10 can skip the rest.
  constexpr std::uint32_t wanted_layers = 0x10f;
  int compressed = 0;
  check(api.decompress_selective(handle, wanted_layers));
  check(api.open_reader(handle, file_.c_str(), &compressed));
  check(api.get_point_pointer(handle, &point_));
  if (first_point > 0) check(api.seek_point(handle, static_cast<std::int64_t>(first_point)));
}

const LaszipPoint& LazDecoder::next() {
  check(laszip().read_point(handle_.get()));
  return *point_;
}

void LazDecoder::check(int status) const {
  if (status == 0) return;
  char* message = nullptr;
  laszip().get_error(handle_.get(), &message);
  throw Error({file_},
              "the LAZ file is damaged or cut short; LASzip says " +
                  excerpt(message != nullptr ? message : ""),
              "Copy or export it again.");
}

}  // namespace crashreel
