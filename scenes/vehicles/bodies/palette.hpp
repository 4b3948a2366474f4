#pragma once

// The materials of every vehicle, beside its own paint.

#include "crashreel/scenes/geometry/mesh.hpp"

namespace crashreel::palette {

inline constexpr Material glass{rgb(0x121a22), Finish::glass};
inline constexpr Material trim{rgb(0x1c1d20), Finish::matte};
inline constexpr Material gloss_trim{rgb(0x0c0d0f), Finish::paint};
inline constexpr Material cladding{rgb(0x34363a), Finish::matte};
inline constexpr Material lining{rgb(0xa9a7a1), Finish::matte};
inline constexpr Material well{rgb(0x151618), Finish::matte};
inline constexpr Material floor{rgb(0x696b70), Finish::matte};
inline constexpr Material chassis{rgb(0x3a3b40), Finish::matte};
inline constexpr Material steel{rgb(0x9a9da2), Finish::metal};
inline constexpr Material bright_steel{rgb(0xb4b8be), Finish::metal};
inline constexpr Material alloy{rgb(0xdde0e5), Finish::metal};
inline constexpr Material rubber{rgb(0x2d2e30), Finish::rubber};
inline constexpr Material panel{rgb(0xf0f0ec), Finish::paint};
inline constexpr Material plate{rgb(0xf2f0e4), Finish::matte};
inline constexpr Material head_lamp{rgb(0xd3dce4), Finish::paint};
inline constexpr Material lit_head_lamp{rgb(0xfffdf4), Finish::lamp};
inline constexpr Material lamp_housing{rgb(0x3d444d), Finish::metal};
/// A head lamp and its housing together, from afar.
inline constexpr Material pale_lamp{rgb(0xaab3bc), Finish::paint};
inline constexpr Material tail_lamp{rgb(0x8e0f16), Finish::paint};
inline constexpr Material lit_tail_lamp{rgb(0xc01810), Finish::lamp};
/// What `tail_lamp` becomes under braking.
inline constexpr Material brake_lamp{rgb(0xff3222), Finish::lamp};
inline constexpr Material indicator{rgb(0x9a6420), Finish::paint};
inline constexpr Material lit_indicator{rgb(0xffb21a), Finish::lamp};

}  // namespace crashreel::palette
