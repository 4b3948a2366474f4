#pragma once

#include <filesystem>
#include <initializer_list>
#include <string>
#include <string_view>

namespace crashreel {

/// The SHA-256 of the parts, one after another, as 64 hexadecimal digits.
std::string sha256_of_parts(std::initializer_list<std::string_view> parts);

inline std::string sha256_of(std::string_view bytes) { return sha256_of_parts({bytes}); }

/// A file that has not changed is read only once in a process, and never held whole in memory.
std::string sha256_of_file(const std::filesystem::path& path);

}  // namespace crashreel
