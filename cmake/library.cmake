# Only these are installed. Each exports its declarations with `#pragma GCC visibility`, and may
# include only the others, the standard library and Eigen.
set(public_headers
  scenes/error.hpp
  scenes/space.hpp
  scenes/image.hpp
  scenes/geometry/mesh.hpp
  scenes/site.hpp
  scenes/motion/motion.hpp
  scenes/scene.hpp
  scenes/spec.hpp
  scenes/events/events.hpp
  renderer/drawing/drawing.hpp
  renderer/cameras/camera.hpp
  renderer/studio.hpp
  formats/decks/deck.hpp
  formats/files/output_file.hpp
  formats/pictures/pictures.hpp
  jobs/screen.hpp
  jobs/render.hpp
  jobs/loaded_scene.hpp
  jobs/sweeps/sweep.hpp
  scenes/motion/tape.hpp)

# The four layers are compiled once, and their objects are linked in two ways.
set(layers scenes renderer formats jobs)

# The command, the modules and the tests link this archive, and so can call private code.
add_library(crashreel_private STATIC)
target_link_options(crashreel_private INTERFACE LINKER:--gc-sections)

# Other programs link this, which exports only what the public headers declare.
add_library(crashreel SHARED)
add_library(crashreel::crashreel ALIAS crashreel)
target_link_options(crashreel PRIVATE LINKER:-Bsymbolic-functions LINKER:--gc-sections
  LINKER:--version-script=${CMAKE_CURRENT_LIST_DIR}/exports.map)
set_target_properties(crashreel PROPERTIES LINK_DEPENDS ${CMAKE_CURRENT_LIST_DIR}/exports.map)
# Structs change between minor versions, so a program must not load another's library.
# A wheel has its own, and cannot hold the links that versions need.
if(NOT SKBUILD)
  set_target_properties(crashreel PROPERTIES VERSION ${PROJECT_VERSION}
    SOVERSION ${PROJECT_VERSION_MAJOR}.${PROJECT_VERSION_MINOR})
endif()

foreach(library crashreel crashreel_private)
  target_link_libraries(${library} PRIVATE ${layers} PUBLIC Eigen3::Eigen)
  target_compile_features(${library} PUBLIC cxx_std_20)
  target_compile_definitions(${library} PUBLIC ${eigen_layout})
  foreach(layer IN LISTS layers)
    target_include_directories(${library} PUBLIC $<BUILD_INTERFACE:${PROJECT_BINARY_DIR}/include/${layer}>)
  endforeach()
endforeach()
