#include "crashreel/formats/files/gzip.hpp"

#include <fmt/core.h>
#include <libdeflate.h>

#include <algorithm>
#include <new>

#include "crashreel/scenes/error.hpp"

namespace crashreel {

bool is_gzip(std::string_view bytes) { return bytes.starts_with("\x1f\x8b"); }

Unpacked gunzip(std::string_view packed, const std::string& file, std::size_t limit) {
  if (!is_gzip(packed)) return {.bytes = packed};
  const std::unique_ptr<libdeflate_decompressor, decltype(&libdeflate_free_decompressor)> inflater(
      libdeflate_alloc_decompressor(), libdeflate_free_decompressor);
  if (!inflater) throw std::bad_alloc();
  // Tables shrink to between a third and a twentieth. Pages that are never written cost nothing.
  std::size_t capacity = std::min(24 * packed.size(), limit);
  auto buffer = std::make_unique_for_overwrite<char[]>(capacity);
  std::size_t size = 0;
  // Some archivers pad the end with zeros.
  while (packed.find_first_not_of('\0') != packed.npos) {
    std::size_t read = 0;
    std::size_t written = 0;
    const libdeflate_result result =
        libdeflate_gzip_decompress_ex(inflater.get(), packed.data(), packed.size(),
                                      buffer.get() + size, capacity - size, &read, &written);
    if (result == LIBDEFLATE_SUCCESS) {
      packed.remove_prefix(read);
      size += written;
    } else if (result != LIBDEFLATE_INSUFFICIENT_SPACE) {
      throw Error({file}, "the gzip data is damaged or cut short", "Copy or pack the file again.");
    } else if (capacity == limit) {
      throw Error({file}, fmt::format("it unpacks to more than {} MiB", limit >> 20U),
                  "Unpack it with gunzip first: a plain file may be larger.");
    } else {
      capacity = std::min(8 * capacity, limit);
      auto larger = std::make_unique_for_overwrite<char[]>(capacity);
      std::copy_n(buffer.get(), size, larger.get());
      buffer = std::move(larger);
    }
  }
  const std::string_view bytes(buffer.get(), size);
  return {std::shared_ptr<const char[]>(std::move(buffer)), bytes};
}

}  // namespace crashreel
