#include "crashreel/formats/files/mapped_pages.hpp"

#include <sys/mman.h>

#include <functional>

namespace crashreel {

void release_pages(const InputFile& file, std::string_view part) {
  const std::string_view all = file.bytes();
  const std::less<> before;
  if (before(part.data(), all.data()) || !before(part.data(), all.data() + all.size())) return;
  // The kernel maps the pages around one that is read, so those before the part go as well.
  constexpr std::size_t huge_page = 2 << 20;
  const auto offset = static_cast<std::size_t>(part.data() - all.data());
  const std::size_t start = offset / huge_page * huge_page;
  madvise(const_cast<char*>(all.data() + start), offset - start + part.size(), MADV_DONTNEED);
}

}  // namespace crashreel
