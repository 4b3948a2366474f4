#include "crashreel/formats/files/sha256.hpp"

#include <fmt/format.h>
#include <openssl/evp.h>
#include <openssl/sha.h>

#include <array>
#include <map>
#include <memory>
#include <mutex>
#include <stdexcept>
#include <tuple>

#include "crashreel/formats/files/mapped_pages.hpp"

namespace crashreel {
namespace {

class Sha256 {
 public:
  Sha256() { check(context_ && EVP_DigestInit_ex(context_.get(), EVP_sha256(), nullptr) == 1); }

  void add(std::string_view part) {
    check(EVP_DigestUpdate(context_.get(), part.data(), part.size()) == 1);
  }

  std::string finish() {
    std::array<unsigned char, SHA256_DIGEST_LENGTH> digest{};
    check(EVP_DigestFinal_ex(context_.get(), digest.data(), nullptr) == 1);
    return fmt::format("{:02x}", fmt::join(digest, ""));
  }

 private:
  static void check(bool succeeded) {
    if (!succeeded) throw std::runtime_error("OpenSSL could not compute a SHA-256");
  }

  std::unique_ptr<EVP_MD_CTX, decltype(&EVP_MD_CTX_free)> context_{EVP_MD_CTX_new(),
                                                                   EVP_MD_CTX_free};
};

}  // namespace

std::string sha256_of_parts(std::initializer_list<std::string_view> parts) {
  Sha256 digest;
  for (const std::string_view part : parts) digest.add(part);
  return digest.finish();
}

std::string sha256_of_file(const std::filesystem::path& path) {
  using Stamp = std::tuple<std::filesystem::path, std::filesystem::file_time_type, std::size_t>;
  static std::mutex mutex;
  static std::map<Stamp, std::string> known;

  const InputFile file(path);
  const Stamp stamp{std::filesystem::absolute(path), std::filesystem::last_write_time(path),
                    file.bytes().size()};
  const std::scoped_lock lock(mutex);
  std::string& found = known[stamp];
  if (!found.empty()) return found;
  constexpr std::size_t part_bytes = 8 << 20;
  Sha256 digest;
  for (std::size_t start = 0; start < file.bytes().size(); start += part_bytes) {
    const std::string_view part = file.bytes().substr(start, part_bytes);
    digest.add(part);
    release_pages(file, part);
  }
  return found = digest.finish();
}

}  // namespace crashreel
