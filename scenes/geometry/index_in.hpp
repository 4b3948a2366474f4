#pragma once

#include <algorithm>
#include <cstdint>
#include <vector>

namespace crashreel {

/// The item's index in one of a mesh's lists, to which it is added if it is not there.
template <class Item>
std::uint16_t index_in(std::vector<Item>& list, const Item& item) {
  auto found = std::ranges::find(list, item);
  if (found == list.end()) found = list.insert(found, item);
  return static_cast<std::uint16_t>(found - list.begin());
}

}  // namespace crashreel
